/* Picks a map's schedule for the device and the shape. */
#include "base/settings.h"
#include "launch/launch.h"

/* Outputs that will not be in the cache when they are next read are better written past it. */
static bool should_stream(const Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    size_t element_bytes = 0;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        if (!brt_is_elementwise(parameter))
            continue;
        element_bytes += BRT_SIZE_OF(parameter->type);
        for (unsigned j = 0; j < kernel->parameter_count && parameter->role == BRT_ROLE_OUTPUT; j++)
            if (j == i ? parameter->uses & BRT_USE_READS
                       : launch->bindings[j].view.storage == launch->bindings[i].view.storage)
                return false;
    }
    return element_bytes * (size_t)brt_volume(launch->geometry[BRT_SLOT_COUNT]) >
           launch->device->cache_bytes;
}

static bool is_exclusive(const Launch *launch)
{
    for (unsigned d = launch->kernel->exclusive_rank; d < BRT_MAX_RANK; d++)
        if (launch->geometry[BRT_SLOT_COUNT][d] > 1)
            return false;
    return true;
}

/* Vector loads of gathers start at the tile's position along x or along y. */
static bool gathers_align(const Launch *launch, unsigned width)
{
    int64_t starts = launch->geometry[BRT_SLOT_ORIGIN][0] | launch->geometry[BRT_SLOT_ORIGIN][1];
    for (const brt_site *site = launch->kernel->sites;
         site < launch->kernel->sites + launch->kernel->site_count; site++) {
        const View *view =
            brt_is_gather(launch->kernel, site) ? &launch->bindings[site->parameter].view : NULL;
        for (unsigned d = 0; view && site->follows_position && d < site->rank; d++)
            starts |= d ? view->stride[d] : view->offset;
    }
    return starts % width == 0;
}

static bool slots_align(const Launch *launch, const brt_schedule *schedule)
{
    int64_t starts = 0;
    for (unsigned i = 0; i < schedule->slot_count; i++)
        starts |= schedule->slots[i].aligns ? brt_slot_value(launch, schedule->slots[i]) : 0;
    return starts % BRT_STAGED_CHUNK == 0;
}

static bool is_aligned(const Launch *launch, const brt_schedule *schedule)
{
    unsigned width = schedule->block[0];
    bool aligns_loads =
        launch->device->runs_gpu_schedules || schedule->plan == BRT_PLAN_THREAD_BINS;
    bool moves_back = schedule->plan == BRT_PLAN_STAGED || schedule->plan == BRT_PLAN_PANELS;
    return (!moves_back || launch->geometry[BRT_SLOT_COUNT][0] % width == 0) &&
           brt_tiles_align(launch, BRT_ROLE_OUTPUT, width) && slots_align(launch, schedule) &&
           (!aligns_loads || (brt_tiles_align(launch, BRT_ROLE_INPUT, width) &&
                              (schedule->block[1] == 1 || gathers_align(launch, width))));
}

/* A larger tile saves work, but on a GPU it must leave enough work-items to go round. */
static bool fills_device(const Launch *launch, const brt_schedule *schedule)
{
    enum { ITEMS_PER_UNIT = 448, STAGED_ITEMS_PER_UNIT = 112, FIRST_STAGED_ITEMS_PER_UNIT = 16 };
    int64_t wanted = schedule->plan != BRT_PLAN_STAGED      ? ITEMS_PER_UNIT
                     : schedule[-1].plan == BRT_PLAN_STAGED ? STAGED_ITEMS_PER_UNIT
                                                            : FIRST_STAGED_ITEMS_PER_UNIT;
    int64_t items =
        brt_volume(launch->geometry[BRT_SLOT_COUNT]) / schedule->block[0] / schedule->block[1];
    return !launch->device->is_gpu || schedule->block[0] * schedule->block[1] == 1 ||
           brt_settings()->schedule_class || items >= launch->device->units * wanted;
}

int64_t brt_bin_count(const Launch *launch)
{
    size_t room = launch->device->runs_gpu_schedules ? BRT_GPU_BIN_BYTES : BRT_CPU_BIN_BYTES;
    int64_t count = 0;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const View *view = &launch->bindings[i].view;
        if (launch->kernel->parameters[i].uses & BRT_USE_BINNED && brt_view_bytes(view) <= room)
            count += brt_volume(view->extent) * (int64_t)brt_width_of(view->storage->type);
    }
    return count;
}

static bool has_enough_updates(const Launch *launch)
{
    int64_t bins = brt_bin_count(launch);
    return bins && brt_volume(launch->geometry[BRT_SLOT_COUNT]) >= INSTANCES_PER_BIN * bins;
}

static bool suits(const Launch *launch, const brt_schedule *schedule)
{
    const brt_device *device = launch->device;
    const int64_t *count = launch->geometry[BRT_SLOT_COUNT];
    const int64_t width = schedule->block[0], height = schedule->block[1];
    bool is_staged = schedule->plan == BRT_PLAN_STAGED;
    bool fits = count[0] >= width * (is_staged ? BRT_STAGED_COLUMNS : 1) &&
                count[1] >= height * (is_staged ? BRT_STAGED_ROWS : 1);
    bool on_gpu = device->runs_gpu_schedules, fills = fills_device(launch, schedule);
    if (device->float_lanes < schedule->least_lanes)
        return false;
    switch (schedule->plan) {
    case BRT_PLAN_WIDE:
        return on_gpu && fits &&
               (launch->kernel->traits & BRT_TRAIT_LOOPS || height > 1
                    ? fills
                    : is_aligned(launch, schedule));
    case BRT_PLAN_STAGED:
        return on_gpu && fits &&
               device->max_group >= (size_t)BRT_STAGED_COLUMNS * BRT_STAGED_ROWS &&
               schedule->shared_bytes <= device->shared_bytes && fills;
    case BRT_PLAN_LANES: return !on_gpu && ((height == 1 && !schedule->least_lanes) || fits);
    case BRT_PLAN_PANELS: return !on_gpu && fits;
    case BRT_PLAN_GROUP_BINS:
        return on_gpu && schedule->shared_bytes <= device->shared_bytes &&
               has_enough_updates(launch);
    case BRT_PLAN_THREAD_BINS: return !on_gpu && !device->is_gpu && has_enough_updates(launch);
    default: return false;
    }
}

const brt_schedule *brt_choose_schedule(Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    const brt_schedule *plain = &kernel->schedules[0],
                       *schedule = plain + kernel->schedule_count - 1;
    const unsigned rare = FLAG(RESIZED) | FLAG(CHECK_GATHER) | FLAG(EXCLUSIVE);
    launch->flags |= (is_exclusive(launch) ? FLAG(EXCLUSIVE) : 0) |
                     (brt_settings()->checks_gathers ? FLAG(CHECK_GATHER) : 0);
    if (brt_settings()->plain || (launch->flags ^ FLAG(EXCLUSIVE)) & plain->flags & rare)
        return plain;
    while (schedule > plain && !suits(launch, schedule))
        schedule--;
    if (is_aligned(launch, schedule))
        launch->flags |= FLAG(ALIGNED) | (should_stream(launch) ? FLAG(STREAMING) : 0);
    return schedule;
}
