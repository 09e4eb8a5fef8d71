#include "schedule/tiles.h"

#include "schedule/bins.h"
#include "schedule/exits.h"
#include "schedule/grid.h"
#include "schedule/pieces.h"
#include "schedule/rows.h"
#include "schedule/shared_loop.h"

enum {
    CACHE_LINE = 64,
    GPU_ACCESS_BYTES = 16,
    MOST_WIDENED = 40000, /* values in a tile; beyond that the driver's build takes too long */
};

void add_schedule(Arena *arena, Kernel *kernel, brt_plan plan, Tile tile, Routine *routine)
{
    if (routine)
        vec_push(arena, kernel->schedules, (Schedule){plan, {tile.width, tile.height}, routine});
}

void add_cover(Arena *arena, Kernel *kernel, brt_plan plan, const Cover *cover)
{
    add_schedule(arena, kernel, plan, cover->tile,
                 (plan == BRT_PLAN_LANES ? grid_of_chunks : grid_of_tiles)(arena, cover));
}

void add_row_of_instances(Arena *arena, Kernel *kernel, brt_plan plan, Instance instance, Tile tile)
{
    Cover cover = {tile, instance, instance, {ONE_INSTANCE}, kernel->traits & BRT_TRAIT_UNEVEN};
    Tile *rest = cover.rest_tiles;
    if (tile.lanes > 1)
        *rest++ = tile;
    /* What a wide tile leaves over may be too much work to do without lanes. */
    if (tile.lanes > 1 && tile.width > tile.lanes &&
        (kernel->traits & BRT_TRAIT_LOOPS || tile.width > cpu_tile(kernel, instance.routine).width))
        *rest++ = (Tile){tile.lanes, 1, tile.lanes};
    *rest = ONE_INSTANCE;
    add_cover(arena, kernel, plan, &cover);
}

/* The fewest instances that make each of their own elements a whole number of `bytes`, but no more
   than keep the largest within four times that. */
static unsigned width_for(const Kernel *kernel, unsigned bytes)
{
    unsigned width = 1, largest = 1;
    vec_each (parameter, kernel->parameters) {
        if (parameter->role != BRT_ROLE_INPUT &&
            (kernel->traits & BRT_TRAIT_REDUCES || parameter->role != BRT_ROLE_OUTPUT))
            continue;
        while (width * parameter->type->size % bytes)
            width *= 2;
        if (parameter->type->size > largest)
            largest = parameter->type->size;
    }
    while (width > 1 && width * largest > 4 * bytes)
        width /= 2;
    return width;
}

static bool is_affordable(const Routine *routine, Tile tile)
{
    return can_widen(routine, tile) &&
           (size_t)routine->value_count * (tile.width / tile.lanes) * tile.height <= MOST_WIDENED;
}

Tile gpu_tile(const Kernel *kernel, const Routine *routine)
{
    Tile tile = {width_for(kernel, GPU_ACCESS_BYTES), 1, 1};
    return is_affordable(routine, tile) ? tile : ONE_INSTANCE;
}

Tile cpu_tile(const Kernel *kernel, const Routine *routine)
{
    /* Whole cache lines can be written without being read first. */
    unsigned width =
        kernel->traits & (BRT_TRAIT_LOOPS | BRT_TRAIT_REDUCES) ? 1 : width_for(kernel, CACHE_LINE);
    Tile tile = {width < BRT_CPU_LANES ? BRT_CPU_LANES : width, 1, BRT_CPU_LANES};
    if (!is_affordable(routine, tile))
        tile.width = tile.lanes;
    return is_affordable(routine, tile) ? tile : ONE_INSTANCE;
}

static void mark_chunked(void *context, Value *value)
{
    const Kernel *kernel = context;
    Offset offsets[MAX_RANK];
    if (is_neighbour_load(value, offsets) && offsets[0].axis >= 0)
        kernel->sites.items[value->site->number]->shown.follows_position = true;
}

static bool add_stencil(Arena *arena, Kernel *kernel, Instance rolled)
{
    enum { MOST_SLOW_STEPS = 4 }; /* more hide the loads, and their copies are slow to build */
    Instance unrolled = instance_of(arena, unroll_short_loops(arena, rolled.routine), false);
    Profile profile = profile_of(&unrolled);
    const Tile gpu = {4, 4, 1}, row = {BRT_CPU_LANES, 1, BRT_CPU_LANES},
               cpu = {BRT_CPU_LANES, profile.transposes ? 16 : 2, BRT_CPU_LANES};
    if ((profile.neighbours < 2 && !profile.transposes) || profile.diverges ||
        profile.slow_steps > MOST_SLOW_STEPS || !is_affordable(unrolled.routine, gpu))
        return false;
    unrolled.load = load_neighbour;
    ir_walk(unrolled.routine, mark_chunked, kernel);
    kernel->traits |= profile.transposes ? BRT_TRAIT_TRANSPOSES : 0;
    add_cover(arena, kernel, BRT_PLAN_WIDE, &(Cover){gpu, unrolled, rolled, {ONE_INSTANCE}});
    add_cover(arena, kernel, BRT_PLAN_LANES, &(Cover){cpu, unrolled, rolled, {row, ONE_INSTANCE}});
    kernel_remark(arena, kernel,
                  "gathers at fixed offsets: away from the edges, tiles of %ux%u (GPU) and %ux%u "
                  "(CPU) share loads and need no clamps",
                  gpu.width, gpu.height, cpu.width, cpu.height);
    return true;
}

static void add_shared_loop(Arena *arena, Kernel *kernel, Instance instance, Profile profile)
{
    enum { MOST_CARRIED = 6, AVX512_COPIES = 4 };
    GatherLoop found = find_gather_loop(arena, instance.routine, instance.variance);
    const Tile small = {4, 4, 1}, large = {8, 8, 1};
    /* At the edges these tiles overlap, and would repeat an update. */
    if (found.loop &&
        (found.carried > MOST_CARRIED || ir_count(instance.routine->body, IR_UPDATE) ||
         !is_affordable(instance.routine, large)))
        found = (GatherLoop){.obstacle =
                                 "it is too large, or has local arrays, atomic updates or printf"};
    if (!found.loop) {
        if (profile.has_varying_access)
            kernel_remark(arena, kernel, "no tiles, since %s", found.obstacle);
        return;
    }
    add_schedule(arena, kernel, BRT_PLAN_STAGED, small,
                 grid_of_stages(arena, instance.routine, small));
    if (profile.carried <= 1 && profile.size <= LIGHT / 2)
        add_schedule(arena, kernel, BRT_PLAN_STAGED, large,
                     grid_of_stages(arena, instance.routine, large));
    Schedule gpu = vec_last(kernel->schedules);
    if (gpu.plan == BRT_PLAN_STAGED)
        kernel_remark(
            arena, kernel,
            "GPU: tiles of %ux%u in registers, and %zu gathers staged through local memory",
            gpu.block[0], gpu.block[1], found.loads.count);
    else
        kernel_remark(arena, kernel,
                      "GPU: no tiles, since the loop's gathers would not fit in local memory");

    /* Twelve of AVX2's sixteen registers, or twenty-four of AVX-512's thirty-two. */
    Tile tile = {BRT_CPU_LANES, MOST_CARRIED / (found.carried ? found.carried : 1), BRT_CPU_LANES};
    add_schedule(arena, kernel, BRT_PLAN_PANELS, tile,
                 grid_of_panels(arena, instance.routine, tile));
    if (vec_last(kernel->schedules).plan == BRT_PLAN_PANELS)
        kernel_remark(arena, kernel,
                      "CPU: tiles of %ux%u in registers, over panels packed for the cache",
                      tile.width, tile.height);
    tile.width *= AVX512_COPIES;
    Routine *wider = grid_of_panels(arena, instance.routine, tile);
    add_schedule(arena, kernel, BRT_PLAN_PANELS, tile, wider);
    if (wider)
        vec_last(kernel->schedules).least_lanes = BRT_CPU_LANES;
}

static void add_bins(Arena *arena, Kernel *kernel, Instance instance, Profile profile)
{
    enum { SCALAR_COPIES = 4 };
    /* Updates go one by one, so lanes pay only if there is other work. */
    Tile cpu = {SCALAR_COPIES, 1, 1};
    if (profile.size > LIGHT / 4 || kernel->traits & BRT_TRAIT_LOOPS ||
        !is_affordable(instance.routine, cpu))
        cpu = cpu_tile(kernel, instance.routine);
    Tile gpu = profile.size > LIGHT || kernel->traits & BRT_TRAIT_LOOPS
                   ? ONE_INSTANCE
                   : gpu_tile(kernel, instance.routine);
    add_schedule(arena, kernel, BRT_PLAN_GROUP_BINS, gpu,
                 grid_of_bins(arena, kernel, instance, gpu, true));
    add_schedule(arena, kernel, BRT_PLAN_THREAD_BINS, cpu,
                 grid_of_bins(arena, kernel, instance, cpu, false));
    vec_each (parameter, kernel->parameters)
        if (parameter->uses & BRT_USE_BINNED)
            kernel_remark(arena, kernel,
                          "updates of '%s' are accumulated apart first, if it is small",
                          parameter->name);
}

void add_tuned_schedules(Arena *arena, Kernel *kernel, const Routine *routine)
{
    Instance instance = instance_of(arena, routine, false);
    Profile profile = profile_of(&instance);
    if (profile.diverges)
        instance = instance_of(arena, simplify_exits(arena, routine), false);
    add_gpu_rows(arena, kernel, instance, profile);
    if (profile.diverges) {
        instance = instance_of(arena, share_counters(arena, instance.routine), false);
        profile = profile_of(&instance);
    }
    kernel->traits |= profile.is_uneven ? BRT_TRAIT_UNEVEN : 0;
    add_cpu_rows(arena, kernel, instance, profile);
    bool is_stencil = profile.has_varying_access && add_stencil(arena, kernel, instance);
    if (!is_stencil && kernel->traits & BRT_TRAIT_LOOPS && kernel->sites.count)
        add_shared_loop(arena, kernel, instance, profile);
    if (mark_binned_arrays(arena, kernel, routine))
        add_bins(arena, kernel, instance, profile);
}
