#include "launch/slices.h"

#include "base/clock.h"
#include "base/settings.h"

#include <stdio.h>
#include <unistd.h>

static const double DEFAULT_SLICE = 0.2, BAR_DELAY = 0.3;

enum { FIRST_GROUPS_PER_GPU_UNIT = 2, MOST_GROUPS_PER_GPU_UNIT = 8 };
enum { MOST_GROWTH = 8, BAR_WIDTH = 40 };

typedef struct {
    brt_progress_handler *handler;
    void *context;
} Watcher;

static pthread_mutex_t watcher_lock = PTHREAD_MUTEX_INITIALIZER;
static Watcher watcher;
static atomic_bool is_watched;

void brt_set_progress_handler(brt_progress_handler *handler, void *context)
{
    pthread_mutex_lock(&watcher_lock);
    watcher = (Watcher){handler, context};
    atomic_store(&is_watched, handler != NULL);
    pthread_mutex_unlock(&watcher_lock);
}

static bool has_audience(void)
{
    return atomic_load(&is_watched) || brt_settings()->shows_progress;
}

double brt_slice_length(const Launch *launch)
{
    if (brt_settings()->slice_ms >= 0)
        return 1e-3 * (double)brt_settings()->slice_ms;
    bool may_be_long = launch->kernel->traits & BRT_TRAIT_LOOPS;
    return may_be_long && (launch->device->may_have_watchdog || has_audience()) ? DEFAULT_SLICE : 0;
}

/* Stands for all that may decide how long the launch takes. Of a float only the magnitude counts,
   or a time step would make every call a stranger. */
static uint64_t signature_of(const Launch *launch, const brt_schedule *schedule)
{
    uint64_t signature = 1;
    for (const brt_slot *slot = schedule->slots; slot < schedule->slots + schedule->slot_count;
         slot++) {
        if (slot->kind != BRT_SLOT_VALUE && slot->kind != BRT_SLOT_EXTENT &&
            slot->kind != BRT_SLOT_SPAN)
            continue;
        uint64_t value = (uint64_t)brt_slot_value(launch, *slot);
        brt_scalar scalar = slot->kind == BRT_SLOT_VALUE
                                ? BRT_SCALAR_OF(launch->kernel->parameters[slot->parameter].type)
                                : BRT_SCALAR_LONG;
        value >>= scalar == BRT_SCALAR_FLOAT ? 23 : scalar == BRT_SCALAR_DOUBLE ? 52 : 0;
        signature = (signature ^ value) * 0x100000001b3;
    }
    for (int d = 0; d < 2; d++)
        signature = (signature ^ (uint64_t)launch->geometry[BRT_SLOT_CHUNK][d]) * 0x100000001b3;
    return signature;
}

/* Aims below the length, since instances need not all take equally long. A GPU runs groups in waves
   of up to eight for each unit, and a slice that ends in a partial wave leaves it idle. */
static void set_budget(Slicer *slicer, double seconds_per_group, double most)
{
    const brt_device *device = slicer->launch->device;
    double groups = 0.8 * slicer->length / (seconds_per_group + 1e-12);
    int64_t budget = (int64_t)(groups < most ? groups : most), wave = device->units;
    while (device->is_gpu && wave < (int64_t)device->units * MOST_GROUPS_PER_GPU_UNIT &&
           2 * wave <= budget)
        wave *= 2;
    slicer->budget = brt_max(budget / wave, 1) * wave;
}

brt_status brt_begin_slices(Slicer *slicer, const Launch *launch, Variant *variant, int64_t groups)
{
    const brt_device *device = launch->device;
    *slicer = (Slicer){launch, variant, brt_slice_length(launch), groups, .budget = groups};
    if (slicer->length == 0)
        return BRT_OK;
    slicer->budget = (int64_t)device->units * (device->is_gpu ? FIRST_GROUPS_PER_GPU_UNIT : 1);
    slicer->signature = signature_of(launch, variant->schedule);
    if (slicer->signature == variant->timed_signature)
        set_budget(slicer, variant->seconds_per_group, 1e15);
    /* The clock must not count what was queued before. */
    if (slicer->budget < groups)
        TRY(brt_waited(launch->device, OPENCL(clFinish, device->queue)));
    slicer->began = slicer->slice_began = brt_seconds();
    return BRT_OK;
}

static void show_progress(Slicer *slicer)
{
    const char *name = slicer->launch->kernel->name;
    double fraction = (double)slicer->done / (double)slicer->total;
    pthread_mutex_lock(&watcher_lock);
    Watcher current = watcher;
    pthread_mutex_unlock(&watcher_lock);
    if (current.handler)
        current.handler(name, fraction, current.context);
    slicer->shows_bar |= brt_settings()->shows_progress &&
                         slicer->slice_began - slicer->began > BAR_DELAY && isatty(STDERR_FILENO);
    if (slicer->shows_bar)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%%s", name, BAR_WIDTH, (int)(fraction * BAR_WIDTH),
                "########################################", 100 * fraction,
                slicer->done < slicer->total ? "" : "\n");
}

brt_status brt_end_slice(Slicer *slicer, int64_t groups)
{
    brt_device *device = slicer->launch->device;
    slicer->done += groups;
    if (slicer->length == 0 ||
        (slicer->done == slicer->total && (groups == slicer->total || !has_audience())))
        return BRT_OK;
    TRY(brt_waited(device, OPENCL(clFinish, device->queue)));
    double ended = brt_seconds();
    slicer->variant->timed_signature = slicer->signature;
    slicer->variant->seconds_per_group = (ended - slicer->began) / (double)slicer->done;
    set_budget(slicer, (ended - slicer->slice_began) / (double)groups,
               (double)MOST_GROWTH * (double)brt_max(groups, slicer->budget));
    slicer->slice_began = ended;
    show_progress(slicer);
    return BRT_OK;
}
