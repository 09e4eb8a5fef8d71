#include "schedule/rows.h"

#include "schedule/pieces.h"
#include "schedule/tiles.h"
#include "schedule/walks.h"

enum {
    CACHE_WAYS = 8,
    SCATTERED_COST = 10, /* in values */
};

/* A GPU hides the wait for a load only behind the loads of later rounds. */
static void unroll_innermost(void *context, Value *value)
{
    enum { ROUNDS = 8 };
    (void)context;
    if (value->opcode == IR_LOOP)
        value->unroll = ir_count(value->blocks[1], IR_LOOP) ? 0 : ROUNDS;
}

static void add_unrolled_row(Arena *arena, Kernel *kernel, Instance instance, unsigned width)
{
    add_row_of_instances(arena, kernel, BRT_PLAN_WIDE, instance, (Tile){width, 1, 1});
    ir_walk(vec_last(kernel->schedules).routine, unroll_innermost, NULL);
}

/* Instances that leave loops at different times share nothing but the work-item's setting out. */
static void add_gpu_column(Arena *arena, Kernel *kernel, Instance instance, Profile profile)
{
    const Tile column = {1, 4, 1};
    add_row_of_instances(arena, kernel, BRT_PLAN_WIDE, instance, ONE_INSTANCE);
    if (profile.size > LIGHT || profile.has_varying_access || !kernel->position_bits[1])
        return;
    add_cover(arena, kernel, BRT_PLAN_WIDE, &(Cover){column, {0}, instance, {ONE_INSTANCE}});
    kernel_remark(arena, kernel, "GPU: %u instances to a work-item, one after another",
                  column.height);
}

void add_gpu_rows(Arena *arena, Kernel *kernel, Instance instance, Profile profile)
{
    bool has_loops = kernel->traits & BRT_TRAIT_LOOPS, is_light = profile.size <= LIGHT;
    Tile tile = ONE_INSTANCE;
    const char *gain = NULL;
    const Routine *chunked =
        profile.scattered && profile.size <= 2 * LIGHT && can_widen(instance.routine, ONE_INSTANCE)
            ? read_rows_in_chunks(arena, &instance)
            : NULL;
    if (chunked) {
        add_row_of_instances(arena, kernel, BRT_PLAN_WIDE, instance_of(arena, chunked, false),
                             tile);
        kernel_remark(arena, kernel, "GPU: each instance reads along its row in vectors");
    }
    if (chunked || !can_widen(instance.routine, (Tile){2, 1, 1}))
        return;
    if (profile.diverges) {
        add_gpu_column(arena, kernel, instance, profile);
    } else if (!has_loops && !profile.has_varying_access) {
        tile = gpu_tile(kernel, instance.routine);
        gain = "with 16-byte accesses";
    } else if (!has_loops && is_light) {
        tile.width = 2;
        gain = "to keep more loads in flight";
    } else if (is_light && profile.has_varying_access) {
        add_unrolled_row(arena, kernel, instance, 1);
    } else if (is_light) {
        add_unrolled_row(arena, kernel, instance, 2);
        add_unrolled_row(arena, kernel, instance, 4);
        kernel_remark(arena, kernel, "GPU: up to 4 instances to a work-item, sharing their loops");
    }
    if (tile.width == 1)
        return;
    add_row_of_instances(arena, kernel, BRT_PLAN_WIDE, instance, tile);
    kernel_remark(arena, kernel, "GPU: %u instances to a work-item, %s", tile.width, gain);
}

/* A chain of dependent operations leaves the processor idle, unless there are several. */
static Tile lanes_for(const Kernel *kernel, const Routine *routine, Profile profile)
{
    const Tile pair = {2 * BRT_CPU_LANES, 1, BRT_CPU_LANES};
    Tile tile = cpu_tile(kernel, routine);
    if (tile.lanes == 1 || !profile.carried || profile.size > LIGHT)
        return tile;
    /* Each lane walks a row of its own, and more rows than a cache set holds evict each other. */
    if (profile.scattered)
        return profile.size <= LIGHT / 4 ? (Tile){CACHE_WAYS, 1, CACHE_WAYS} : tile;
    if (!can_widen(routine, pair))
        return tile;
    if (profile.diverges)
        return profile.has_slow_rounds && profile.size <= LIGHT / 3 ? pair : tile;
    if (profile.carried <= 2)
        tile.width = 4 * BRT_CPU_LANES / profile.carried;
    return tile;
}

/* A vector takes two registers of AVX2 but one of AVX-512, which has room for twice the tile. */
static void add_wide_registers(Arena *arena, Kernel *kernel, Instance instance, Profile profile,
                               Tile tile)
{
    bool waits = kernel->traits & BRT_TRAIT_LOOPS || profile.slow_steps;
    tile.width *= 2;
    if (!waits || tile.lanes != BRT_CPU_LANES || tile.width > 4 * tile.lanes || profile.scattered ||
        profile.size > 2 * LIGHT || !can_widen(instance.routine, tile))
        return;
    add_row_of_instances(arena, kernel, BRT_PLAN_LANES, instance, tile);
    vec_last(kernel->schedules).least_lanes = BRT_CPU_LANES;
    kernel_remark(arena, kernel, "CPU: %u at a time with AVX-512", tile.width);
}

void add_cpu_rows(Arena *arena, Kernel *kernel, Instance instance, Profile profile)
{
    Tile tile = lanes_for(kernel, instance.routine, profile);
    /* Such a loop does little but move its lanes in and out of vectors. */
    bool can_have_lanes = can_widen(instance.routine, (Tile){BRT_CPU_LANES, 1, BRT_CPU_LANES});
    bool is_all_gathers = can_have_lanes && profile.diverges && profile.scattered_count > 1 &&
                          profile.size <= SCATTERED_COST * profile.scattered_count;
    if (is_all_gathers)
        tile = ONE_INSTANCE;
    instance.clamps_by_branch = is_all_gathers;
    instance.has_vector_math = can_be_fused(kernel);
    add_row_of_instances(arena, kernel, BRT_PLAN_LANES, instance, tile);
    if (tile.lanes == 1)
        kernel_remark(arena, kernel, "CPU: no SIMD lanes, since %s",
                      is_all_gathers
                          ? "its loops differ in length, and mostly gather scattered elements"
                      : can_have_lanes ? "the kernel is too large"
                      : ir_count(instance.routine->body, IR_STOP)
                          ? "it is compiled with -g"
                          : "it has a local array of over 4 KiB, a compare-and-exchange or printf");
    else
        kernel_remark(arena, kernel, "CPU: %u instances at a time in SIMD lanes%s", tile.width,
                      profile.diverges ? ", with masks in loops" : "");
    add_wide_registers(arena, kernel, instance, profile, tile);
    if (tile.lanes > 1 && profile.scattered)
        kernel_remark(arena, kernel,
                      "line %u: neighbouring instances do not use neighbouring elements of '%s'",
                      profile.scattered->shown.line, profile.scattered->shown.array);
}
