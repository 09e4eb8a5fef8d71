#include "base/settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static Settings settings;

static void reject(const char *name, const char *value, const char *expected)
{
    static char message[256];
    snprintf(message, sizeof message, "%s is '%.64s', but must be %s", name, value, expected);
    settings.invalid = message;
}

/* Returns the value's index among the choices, or -1. */
static int choice(const char *name, const char *const choices[], const char *expected)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return -1;
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            return i;
    reject(name, value, expected);
    return -1;
}

static long number(const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return -1;
    char *end;
    long result = strtol(value, &end, 10);
    if (*end || result < 0)
        reject(name, value, "a number from 0 up");
    return result;
}

/* A launcher's own variable comes before that of the batch system it runs under. */
static long local_rank(void)
{
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
    long rank = -1;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES && rank < 0; i++)
        rank = number(NAMES[i]);
    return rank < 0 ? 0 : rank;
}

static void read_settings(void)
{
    static const char *const RUNTIMES[] = {"cpu", "gpu", "cal", "ogl", "gles", "dx9", "ctm", NULL};
    static const char *const SCHEDULES[] = {"plain", "cpu", "gpu", NULL};
    static const char *const CHECKS[] = {"gather", NULL};
    static const char *const POLICIES[] = {"always", "never", NULL};
    int runtime = choice("BRT_RUNTIME", RUNTIMES, "cpu or gpu");
    int schedule = choice("BRT_SCHEDULE", SCHEDULES, "plain, cpu or gpu");
    settings.device_class = runtime == 0 ? CLASS_CPU : runtime > 0 ? CLASS_GPU : CLASS_ANY;
    settings.prefers_gpu = runtime > 1;
    settings.adapter = number("BRT_ADAPTER");
    settings.plain = schedule == 0;
    settings.schedule_class = schedule == 1 ? CLASS_CPU : schedule == 2 ? CLASS_GPU : CLASS_ANY;
    settings.lanes = number("BRT_LANES");
    settings.checks_gathers = choice("BRT_CHECK", CHECKS, "gather") == 0;
    settings.slice_ms = number("BRT_SLICE_MS");
    settings.shows_progress = number("BRT_PROGRESS") > 0;
    int policy = choice("BRT_FUSE", POLICIES, "always or never");
    settings.fusion = settings.plain || policy == 1 ? FUSE_NEVER
                      : policy == 0                 ? FUSE_ALWAYS
                                                    : FUSE_WHEN_EARNED;
    settings.local_rank = local_rank();
    settings.profiles = number("BRT_PROFILE") > 0;
    const char *trace = getenv("BRT_TRACE");
    settings.trace_path = trace && *trace ? trace : NULL;
    settings.logs = number("BRT_LOG_LEVEL") > 0;
}

const Settings *brt_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_read; /* every launch asks several times */
    if (!atomic_load_explicit(&is_read, memory_order_acquire)) {
        pthread_once(&once, read_settings);
        atomic_store_explicit(&is_read, true, memory_order_release);
    }
    return &settings;
}
