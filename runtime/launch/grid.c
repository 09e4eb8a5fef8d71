/* Turns a domain into OpenCL launches. compiler/schedule/grid.c is the other half: it turns each
   work-item back into positions. */
#include "launch/slices.h"

#include <string.h>

enum {
    MOST_GROUPS_ACROSS = 65535, /* along y and z, on NVIDIA's GPUs */
    MOST_WORK_ITEMS = 1 << 30,  /* in one launch, as some drivers count them in 32 bits */
    CHUNKS_PER_UNIT = 16,       /* evens out the load on a CPU */
    UNEVEN_CHUNKS_PER_UNIT = 64,
    SLICED_CHUNKS_PER_UNIT = 1024,
    LIGHT_CHUNK = 1 << 14, /* the fewest instances without loops that are worth a thread */
};

/* The box [origin, origin + count), and how much of it one work-group covers. */
typedef struct {
    int64_t origin[BRT_MAX_RANK], count[BRT_MAX_RANK], cover[BRT_MAX_RANK];
    size_t local[3];
} Grid;

const brt_schedule *brt_find_schedule(const brt_kernel *kernel, brt_plan plan)
{
    for (unsigned i = 0; i < kernel->schedule_count; i++)
        if (kernel->schedules[i].plan == plan)
            return &kernel->schedules[i];
    return NULL;
}

bool brt_tiles_align(const Launch *launch, brt_role role, unsigned width)
{
    const int64_t *origin = launch->geometry[BRT_SLOT_ORIGIN],
                  *count = launch->geometry[BRT_SLOT_COUNT];
    bool is_reduced = role == BRT_ROLE_INPUT && launch->kernel->traits & BRT_TRAIT_REDUCES;
    int64_t starts = 0;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const View *view = &launch->bindings[i].view;
        if (launch->kernel->parameters[i].role != role)
            continue;
        int64_t first = view->offset + origin[0];
        for (int d = 1; d < BRT_MAX_RANK; d++) {
            first += origin[d] * view->stride[d];
            starts |= (is_reduced ? view->extent[d] : count[d]) > 1 ? view->stride[d] : 0;
        }
        starts |= first;
    }
    return starts % width == 0;
}

static int64_t log2_up(int64_t n)
{
    return n <= 1 ? 0 : 64 - __builtin_clzll((unsigned long long)n - 1);
}

static size_t group_size(const Variant *variant)
{
    /* In a larger group, PoCL hides variables from a debugger. */
    size_t size = variant->flags & FLAG(DEBUG) ? 1 : BRT_WORK_GROUP;
    while (size > variant->max_group && size > 1)
        size /= 2;
    return size;
}

static void plan_tiles(Launch *launch, const Variant *variant, Grid *grid)
{
    enum {
        PATCH_SHIFT = 5,
        SQUARE_SHIFT = 3,
        PATCH_ROWS = 8,
        LEAST_GROUP = 32,
        GROUPS_PER_UNIT = 2
    };
    const unsigned *block = variant->schedule->block;
    int64_t size = (int64_t)group_size(variant);
    /* A few long work-items should still reach every multiprocessor, and evenly. */
    while (launch->device->is_gpu && launch->kernel->traits & BRT_TRAIT_LOOPS &&
           size > LEAST_GROUP &&
           brt_volume(grid->count) <
               size * block[0] * block[1] * launch->device->units * GROUPS_PER_UNIT)
        size /= 2;
    grid->local[0] = (size_t)size;
    int64_t shift = brt_min(log2_up(brt_divide_up(grid->count[0], block[0])), log2_up(size));
    /* Neighbouring rows tend to gather the same elements. */
    if (launch->kernel->traits & BRT_TRAIT_POSITION &&
        grid->count[1] >= PATCH_ROWS * (int64_t)block[1])
        shift = brt_min(shift, launch->kernel->traits & BRT_TRAIT_TRANSPOSES && block[1] > 1
                                   ? SQUARE_SHIFT
                                   : PATCH_SHIFT);
    launch->geometry[BRT_SLOT_CHUNK][0] = shift;
    grid->cover[0] = (int64_t)block[0] << shift;
    grid->cover[1] = block[1] * (size >> shift);
}

static int64_t chunk_of(const Launch *launch, int64_t instances)
{
    int64_t chunks = brt_slice_length(launch) > 0                ? SLICED_CHUNKS_PER_UNIT
                     : launch->kernel->traits & BRT_TRAIT_UNEVEN ? UNEVEN_CHUNKS_PER_UNIT
                                                                 : CHUNKS_PER_UNIT;
    int64_t chunk = brt_divide_up(instances, launch->device->units * chunks);
    if (launch->kernel->traits & BRT_TRAIT_REDUCES)
        return brt_max(chunk, LIGHT_CHUNK / brt_volume(launch->geometry[BRT_SLOT_SPAN]));
    return launch->kernel->traits & BRT_TRAIT_LOOPS ? chunk : brt_max(chunk, LIGHT_CHUNK);
}

static void set_chunk(int64_t chunk[2], const brt_schedule *schedule, Grid *grid, int64_t columns,
                      int64_t rows)
{
    for (int d = 0; d < 2; d++)
        chunk[d] = grid->cover[d] =
            brt_divide_up(d ? rows : columns, schedule->block[d]) * schedule->block[d];
}

static void plan_chunks(Launch *launch, const brt_schedule *schedule, Grid *grid)
{
    int64_t chunk = chunk_of(launch, brt_volume(grid->count));
    set_chunk(launch->geometry[BRT_SLOT_CHUNK], schedule, grid, brt_min(chunk, grid->count[0]),
              brt_max(1, chunk / grid->count[0]));
}

/* On a GPU, few groups with long chunks, unless they may differ in length or must be sliced. */
static void plan_bins(Launch *launch, const Variant *variant, Grid *grid)
{
    enum { GROUPS_PER_UNIT = 6, LOOPING_GROUPS_PER_UNIT = 64 };
    int64_t instances = brt_volume(grid->count), chunk = chunk_of(launch, instances);
    if (variant->schedule->plan == BRT_PLAN_GROUP_BINS) {
        int64_t groups =
            (int64_t)launch->device->units *
            (launch->kernel->traits & BRT_TRAIT_LOOPS ? LOOPING_GROUPS_PER_UNIT : GROUPS_PER_UNIT);
        int64_t round =
            (int64_t)(grid->local[0] = group_size(variant)) * variant->schedule->block[0];
        chunk =
            brt_slice_length(launch) > 0 ? round : brt_divide_up(instances, groups * round) * round;
        launch->geometry[BRT_SLOT_CHUNK][0] =
            brt_min(log2_up(brt_divide_up(grid->count[0], variant->schedule->block[0])),
                    log2_up((int64_t)grid->local[0]));
    }
    if (!(launch->kernel->traits & BRT_TRAIT_LOOPS))
        chunk = brt_max(chunk, INSTANCES_PER_BIN * brt_bin_count(launch));
    set_chunk(launch->geometry[BRT_SLOT_SPAN], variant->schedule, grid,
              brt_min(chunk, grid->count[0]), brt_max(1, chunk / grid->count[0]));
}

/* As many rows as one panel may serve, in equal parts. */
static void plan_panels(Launch *launch, const brt_schedule *schedule, Grid *grid)
{
    int64_t rows = brt_divide_up(grid->count[1], brt_divide_up(grid->count[1], BRT_PANEL_ROWS));
    set_chunk(launch->geometry[BRT_SLOT_CHUNK], schedule, grid,
              brt_max(1, chunk_of(launch, brt_volume(grid->count)) / rows), rows);
}

/* The launch runs over row-major numbers. */
static void flatten(Grid *grid)
{
    int64_t volume = brt_volume(grid->count);
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        grid->origin[d] = 0;
        grid->count[d] = d ? 1 : volume;
    }
}

static brt_status plan_groups(const Launch *launch, const Variant *variant, Grid *grid)
{
    const unsigned *group = launch->kernel->group;
    size_t size = (size_t)group[0] * group[1] * group[2];
    if (size > variant->max_group)
        return brt_fail(BRT_ERROR_UNSUPPORTED,
                        "its groups hold %zu instances, but %s allows it %zu", size,
                        launch->device->name, variant->max_group);
    for (int d = 0; d < 3; d++) {
        if (group[d] > launch->device->max_items[d])
            return brt_fail(BRT_ERROR_UNSUPPORTED, "its groups span %u along %c, but %s allows %zu",
                            group[d], "xyz"[d], launch->device->name, launch->device->max_items[d]);
        grid->cover[d] = (int64_t)(grid->local[d] = group[d]);
    }
    if (size == group[0])
        flatten(grid);
    return BRT_OK;
}

static brt_status plan_grid(Launch *launch, const Variant *variant, Grid *grid)
{
    int64_t *chunk = launch->geometry[BRT_SLOT_CHUNK];
    *grid = (Grid){.cover = {1, 1, 1, 1}, .local = {1, 1, 1}};
    memcpy(grid->origin, launch->geometry[BRT_SLOT_ORIGIN], sizeof grid->origin);
    memcpy(grid->count, launch->geometry[BRT_SLOT_COUNT], sizeof grid->count);
    switch (variant->schedule->plan) {
    case BRT_PLAN_PLAIN:
    case BRT_PLAN_WIDE: plan_tiles(launch, variant, grid); break;
    case BRT_PLAN_LANES: plan_chunks(launch, variant->schedule, grid); break;
    case BRT_PLAN_PANELS: plan_panels(launch, variant->schedule, grid); break;
    case BRT_PLAN_STAGED:
        grid->local[0] = (size_t)BRT_STAGED_COLUMNS * BRT_STAGED_ROWS;
        grid->cover[0] = (int64_t)variant->schedule->block[0] * BRT_STAGED_COLUMNS;
        grid->cover[1] = (int64_t)variant->schedule->block[1] * BRT_STAGED_ROWS;
        break;
    case BRT_PLAN_GROUP_BINS:
    case BRT_PLAN_THREAD_BINS: plan_bins(launch, variant, grid); break;
    case BRT_PLAN_PIECE: break;
    case BRT_PLAN_GROUPS: return plan_groups(launch, variant, grid);
    case BRT_PLAN_TEAM_ROWS:
        flatten(grid);
        grid->local[0] = group_size(variant);
        chunk[0] = brt_min(chunk[0], log2_up((int64_t)grid->local[0]));
        /* NOLINTNEXTLINE(*BitwiseShift): both bounds are logarithms. */
        grid->cover[0] = (int64_t)grid->local[0] >> chunk[0];
        break;
    case BRT_PLAN_LANE_ROWS:
        flatten(grid);
        chunk[0] = grid->cover[0] = chunk_of(launch, grid->count[0]);
        break;
    }
    return BRT_OK;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* PoCL hands each thread a run of consecutive groups, and the long instances tend to lie together.
   With hops near the golden section, every such run samples the whole domain. */
static int64_t hop_among(const Launch *launch, int64_t groups)
{
    if (!(launch->kernel->traits & BRT_TRAIT_UNEVEN) || launch->device->is_gpu)
        return 1;
    int64_t hop = groups * 382 / 1000;
    while (common_divisor(groups, hop) > 1)
        hop++;
    return hop;
}

/* Sets START and END to the largest box of at most `budget` work-groups that begins with group
   number `first`, and returns how many it holds. */
static int64_t take_box(Launch *launch, const Grid *grid, int64_t first, int64_t budget,
                        size_t global[3])
{
    int64_t taken[BRT_MAX_RANK], total = 1;
    bool rows_are_whole = true;
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        int64_t groups = brt_divide_up(grid->count[d], grid->cover[d]), at = first % groups;
        int64_t most =
            d == 0 ? budget : brt_min(budget / total, MOST_GROUPS_ACROSS / (d == 3 ? taken[2] : 1));
        taken[d] = rows_are_whole ? brt_max(1, brt_min(groups - at, most)) : 1;
        rows_are_whole &= taken[d] == groups;
        total *= taken[d];
        first /= groups;
        launch->geometry[BRT_SLOT_HOP][d] = hop_among(launch, taken[d]);
        launch->geometry[BRT_SLOT_START][d] = grid->origin[d] + at * grid->cover[d];
        launch->geometry[BRT_SLOT_END][d] =
            grid->origin[d] + brt_min((at + taken[d]) * grid->cover[d], grid->count[d]);
    }
    launch->geometry[BRT_SLOT_CHUNK][2] = taken[2];
    taken[2] *= taken[3];
    for (int d = 0; d < 3; d++)
        global[d] = (size_t)taken[d] * grid->local[d];
    return total;
}

static bool can_fault(const Launch *launch, const brt_schedule *schedule)
{
    const brt_kernel *kernel = launch->kernel;
    if (!schedule->slot_count ||
        schedule->slots[schedule->slot_count - 1].kind != BRT_SLOT_FAULT_INDEX)
        return false;
    for (const brt_site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++) {
        bool is_checked =
            site->check == BRT_CHECK_ALWAYS ||
            (site->check == BRT_CHECK_UNLESS_INSIDE && !(launch->flags & FLAG(INSIDE)));
        if (is_checked && (!brt_is_gather(kernel, site) || launch->flags & FLAG(CHECK_GATHER)))
            return true;
    }
    return false;
}

static brt_status watch(Launch *launch)
{
    Watch *made;
    TRY(brt_new_watch(launch->device, launch->kernel, &made));
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        memcpy(made->extents[i], launch->bindings[i].view.extent, sizeof made->extents[i]);
    launch->watch = launch->device->watch_count;
    launch->suspects |= (uint64_t)1 << (launch->watch - 1);
    return BRT_OK;
}

bool brt_is_flat(const Launch *launch)
{
    const int64_t *origin = launch->geometry[BRT_SLOT_ORIGIN],
                  *count = launch->geometry[BRT_SLOT_COUNT];
    const int64_t *block = launch->geometry[BRT_SLOT_BLOCK]; /* of a reduction, else zeros */
    return origin[2] + count[2] == 1 && origin[3] + count[3] == 1 && block[2] * block[3] <= 1;
}

brt_status brt_enqueue(Launch *launch, const brt_schedule *schedule)
{
    Variant *variant;
    TRY(brt_find_variant(launch, schedule, &variant));
    return brt_enqueue_variant(launch, variant);
}

static brt_status enqueue_box(const Launch *launch, Variant *variant, bool is_repeat,
                              bool continues)
{
    TRY(brt_set_arguments(launch, variant, is_repeat));
    return OPENCL(clEnqueueNDRangeKernel, launch->device->queue, variant->kernel, 3, NULL,
                  variant->global, variant->local, 0, NULL,
                  brt_time_launch(launch, variant, continues));
}

static brt_status enqueue_grid(Launch *launch, Variant *variant)
{
    Grid grid;
    Slicer slicer;
    variant->last_plan = 0;
    TRY(plan_grid(launch, variant, &grid));
    memcpy(variant->local, grid.local, sizeof grid.local);
    int64_t groups = 1, taken = 0,
            most = MOST_WORK_ITEMS / (int64_t)(grid.local[0] * grid.local[1] * grid.local[2]);
    for (int d = 0; d < BRT_MAX_RANK; d++)
        groups *= brt_divide_up(grid.count[d], grid.cover[d]);
    TRY(brt_begin_slices(&slicer, launch, variant, groups));
    while (slicer.done < groups) {
        taken = take_box(launch, &grid, slicer.done, brt_min(slicer.budget, most), variant->global);
        TRY(enqueue_box(launch, variant, false, slicer.done > 0));
        TRY(brt_end_slice(&slicer, taken));
    }
    variant->last_plan = taken == groups && slicer.length == 0 && !launch->watch ? launch->plan : 0;
    return BRT_OK;
}

brt_status brt_enqueue_variant(Launch *launch, Variant *variant)
{
    /* The passes of one reduction share a record. */
    if (!launch->watch && can_fault(launch, variant->schedule))
        TRY(watch(launch));
    brt_log_launch(launch, variant);
    bool is_repeat = launch->plan && launch->plan == variant->last_plan && variant->has_arguments &&
                     !launch->watch && brt_slice_length(launch) == 0;
    TRY(is_repeat ? enqueue_box(launch, variant, true, false) : enqueue_grid(launch, variant));
    /* Even without outputs, there is something to wait for. */
    launch->device->last_launch = ++launch->device->issued;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (launch->bindings[i].view.storage)
            launch->bindings[i].view.storage->buffer.last_use = launch->device->issued;
    launch->device->unflushed++;
    return BRT_OK;
}
