#include "device/profile.h"

#include "base/clock.h"
#include "base/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PENDING = 1024 };

typedef struct {
    Activity activity;
    double queued_at;
    cl_event event;
} Pending;

struct Timings {
    double busy_until;
    unsigned count;
    Pending pending[MOST_PENDING];
};

typedef struct {
    Activity activity;
    uint64_t calls;
    double seconds, bytes;
} Row;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Row *rows;
static size_t row_count;
static FILE *trace;
static double origin;

bool brt_is_profiling(void)
{
    return brt_settings()->profiles || brt_settings()->trace_path;
}

static Row *row_of(const Activity *activity)
{
    for (Row *row = rows; row < rows + row_count; row++)
        if (strcmp(row->activity.name, activity->name) == 0 &&
            strcmp(row->activity.detail, activity->detail) == 0)
            return row;
    Row *more = realloc(rows, (row_count + 1) * sizeof *rows);
    if (!more)
        return NULL;
    rows = more;
    rows[row_count] = (Row){*activity};
    return &rows[row_count++];
}

/* Each device has a track for its queue, and one for the host's waits. */
static void write_event(const brt_device *device, bool on_host, const Activity *activity,
                        double began, double seconds)
{
    static bool is_named[MAX_DEVICES][2];
    unsigned track = 2 * device->number + on_host + 1;
    if (!is_named[device->number][on_host]) {
        fprintf(trace,
                ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%u,\"args\":{"
                "\"name\":\"%s",
                getpid(), track, on_host ? "host, for " : "");
        for (const char *c = device->name; *c; c++)
            fputc(*c < ' ' || *c == '"' || *c == '\\' ? '_' : *c, trace);
        fputs("\"}}", trace);
        is_named[device->number][on_host] = true;
    }
    /* Whole numbers, since the program's locale may have a decimal comma. */
    fprintf(trace,
            ",\n{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,\"ts\":%.0fe-3,\"dur\":%.0fe-3,"
            "\"args\":{\"schedule\":\"%s\",\"bytes\":%zu}}",
            activity->name, getpid(), track, 1e9 * (began - origin), 1e9 * seconds,
            activity->detail, activity->bytes);
}

static void record(const brt_device *device, bool on_host, const Activity *activity, double began,
                   double seconds)
{
    pthread_mutex_lock(&lock);
    Row *row = row_of(activity);
    if (row) {
        row->calls += !activity->continues;
        row->bytes += activity->continues ? 0 : (double)activity->bytes;
        row->seconds += seconds;
    }
    if (trace && device && seconds > 0)
        write_event(device, on_host, activity, began, seconds);
    pthread_mutex_unlock(&lock);
}

/* In seconds since the command was queued; 0 if its queue keeps no times. */
static double time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong queued, then;
    if (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED, sizeof queued, &queued, NULL) !=
            CL_SUCCESS ||
        clGetEventProfilingInfo(event, moment, sizeof then, &then, NULL) != CL_SUCCESS)
        return 0;
    return 1e-9 * (double)(int64_t)(then - queued);
}

void brt_collect_times(brt_device *device)
{
    Timings *timings = device->timings;
    for (unsigned i = 0; timings && i < timings->count; i++) {
        const Pending *pending = &timings->pending[i];
        if (!pending->event)
            continue;
        if (clWaitForEvents(1, &pending->event) == CL_SUCCESS) {
            double start = time_of(pending->event, CL_PROFILING_COMMAND_START);
            double seconds = time_of(pending->event, CL_PROFILING_COMMAND_END) - start;
            /* Two clocks are involved, and a timeline's events must not overlap. */
            double began = pending->queued_at + start;
            began = began > timings->busy_until ? began : timings->busy_until;
            timings->busy_until = began + seconds + 2e-9;
            record(device, false, &pending->activity, began, seconds);
        }
        RELEASE(clReleaseEvent, pending->event);
    }
    if (timings)
        timings->count = 0;
}

cl_event *brt_time_command(brt_device *device, Activity activity)
{
    if (!brt_is_profiling() ||
        (!device->timings && !(device->timings = calloc(1, sizeof *device->timings))))
        return NULL;
    if (device->timings->count == MOST_PENDING)
        brt_collect_times(device);
    Pending *pending = &device->timings->pending[device->timings->count++];
    *pending = (Pending){activity, brt_seconds()};
    return &pending->event;
}

void brt_time_host(const brt_device *device, Activity activity, double began)
{
    if (brt_is_profiling())
        record(device, true, &activity, began, brt_seconds() - began);
}

void brt_count_unneeded(const char *kernel)
{
    if (brt_is_profiling())
        record(NULL, true, &(Activity){kernel, "skipped: never read"}, 0, 0);
}

static int by_time(const void *a, const void *b)
{
    double first = ((const Row *)a)->seconds, second = ((const Row *)b)->seconds;
    return (first < second) - (first > second);
}

static void print_table(void)
{
    fprintf(stderr, "brook: profile\n%9s %12s %9s  %-22s %s\n", "calls", "ms", "GB/s", "schedule",
            "name");
    if (!rows)
        return;
    qsort(rows, row_count, sizeof *rows, by_time);
    for (const Row *row = rows; row < rows + row_count; row++) {
        char rate[32] = "-";
        if (row->seconds > 0 && row->bytes > 0)
            snprintf(rate, sizeof rate, "%.1f", 1e-9 * row->bytes / row->seconds);
        fprintf(stderr, "%9llu %12.3f %9s  %-22s %s\n", (unsigned long long)row->calls,
                1e3 * row->seconds, rate, row->activity.detail, row->activity.name);
    }
}

static void warn_of_trace(void)
{
    brt_warn("cannot write BRT_TRACE, '%s': %s", brt_settings()->trace_path, strerror(errno));
}

static void report(void)
{
    pthread_mutex_lock(&lock);
    if (brt_settings()->profiles)
        print_table();
    bool failed = trace && (fputs("\n]\n", trace) < 0) | (fclose(trace) != 0);
    trace = NULL;
    pthread_mutex_unlock(&lock);
    if (failed)
        warn_of_trace();
}

static void start(void)
{
    const char *path = brt_settings()->trace_path;
    origin = brt_seconds();
    if (path && (trace = fopen(path, "we")))
        fprintf(
            trace,
            "[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"brook\"}}",
            getpid());
    else if (path)
        warn_of_trace();
    if (atexit(report) != 0)
        brt_warn("cannot report the profile at exit");
}

void brt_start_profile(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (brt_is_profiling())
        pthread_once(&once, start);
}
