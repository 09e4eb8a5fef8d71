#include "schedule/schedule.h"

#include "analyse/facts.h"
#include "schedule/grid.h"
#include "schedule/reduce.h"

enum {
    CPU_LANES = 16,         /* one AVX-512 register of floats, or two of AVX2 */
    CACHE_LINE = 64,
    GPU_ACCESS_BYTES = 16,
    MOST_WIDENED = 40000,   /* values in a tile; beyond that the driver's build takes too long */
    MOST_TEAM_BYTES = 64,   /* so that a team's shares fit in any device's local memory */
};

static void add_schedule(Arena *arena, Kernel *kernel, brt_plan plan, Tile tile, Routine *routine)
{
    vec_push(arena, kernel->schedules, (Schedule){plan, {tile.width, tile.height}, routine});
}

/* The fewest instances that make each of their own elements a whole number of `bytes`, but no
   more than keep the largest within `most_bytes`. */
static unsigned width_for(const Kernel *kernel, unsigned bytes, unsigned most_bytes, bool inputs_only)
{
    unsigned width = 1, largest = 1;
    vec_each (parameter, kernel->parameters) {
        if (parameter->role != BRT_ROLE_INPUT && (inputs_only || parameter->role != BRT_ROLE_OUTPUT))
            continue;
        while (width * parameter->type->size % bytes)
            width *= 2;
        if (parameter->type->size > largest)
            largest = parameter->type->size;
    }
    while (width > 1 && width * largest > most_bytes)
        width /= 2;
    return width;
}

static bool is_affordable(const Routine *routine, unsigned copies)
{
    return can_widen(routine) && (size_t)routine->value_count * copies <= MOST_WIDENED;
}

static Tile gpu_tile(const Kernel *kernel, const Routine *routine)
{
    unsigned width = width_for(kernel, GPU_ACCESS_BYTES, 4 * GPU_ACCESS_BYTES, kernel->traits & BRT_TRAIT_REDUCES);
    return is_affordable(routine, width) ? (Tile){width, 1, 1} : ONE_INSTANCE;
}

static Tile cpu_tile(const Kernel *kernel, const Routine *routine)
{
    /* Whole cache lines can be written without being read first. */
    unsigned width = kernel->traits & (BRT_TRAIT_LOOPS | BRT_TRAIT_REDUCES) ? 1 : width_for(kernel, CACHE_LINE, 4 * CACHE_LINE, false);
    if (width < CPU_LANES)
        width = CPU_LANES;
    return is_affordable(routine, width / CPU_LANES) ? (Tile){width, 1, CPU_LANES} : ONE_INSTANCE;
}

/* Tuned schedules leave the rare cases to the plain one. */
static Value *assume_usual_launch(void *context, Builder *b, const Value *old)
{
    (void)context;
    bool is_rare = old->opcode == IR_FLAG && (old->index == BRT_FLAG_RESIZED || old->index == BRT_FLAG_EXCLUSIVE);
    return is_rare ? ir_integer(b, BOOL, old->index == BRT_FLAG_EXCLUSIVE) : NULL;
}

static void add_plain(Arena *arena, Kernel *kernel, const Routine *routine)
{
    Instance instance = instance_of(arena, routine, true);
    add_schedule(arena, kernel, BRT_PLAN_PLAIN, ONE_INSTANCE, grid_of_tiles(arena, &instance, ONE_INSTANCE));
}

static void find_shared(void *context, Value *value)
{
    *(bool *)context |= value->opcode == IR_GROUP_POSITION || value->opcode == IR_BARRIER ||
                        (value->memory && value->memory->space == SPACE_LOCAL);
}

static void schedule_map(Arena *arena, Kernel *kernel)
{
    bool needs_groups = false;
    ir_walk(kernel->routine, find_shared, &needs_groups);
    if (needs_groups) {
        add_schedule(arena, kernel, BRT_PLAN_GROUPS, ONE_INSTANCE,
                     grid_of_groups(arena, kernel, instance_of(arena, kernel->routine, true)));
        return;
    }
    add_plain(arena, kernel, kernel->routine);

    const Routine *usual = ir_copy(arena, kernel->routine, assume_usual_launch, NULL);
    Instance instance = instance_of(arena, usual, false);
    Tile tile = gpu_tile(kernel, usual);
    /* Wide accesses pay where memory is the limit. */
    if (tile.width > 1 && !(kernel->traits & BRT_TRAIT_LOOPS) && !kernel->sites.count)
        add_schedule(arena, kernel, BRT_PLAN_WIDE, tile, grid_of_tiles(arena, &instance, tile));
    tile = cpu_tile(kernel, usual);
    add_schedule(arena, kernel, BRT_PLAN_LANES, tile, grid_of_chunks(arena, &instance, tile));
}

static void schedule_passes(Arena *arena, Kernel *kernel, const Reduction *reduction)
{
    const Memory *output = kernel_parameter(kernel, BRT_ROLE_OUTPUT)->memory;
    kernel->traits |= reduction->ops ? BRT_TRAIT_COMMUTES : reduction->is_serial ? BRT_TRAIT_SERIAL : 0;
    add_plain(arena, kernel, cell_by_elements(arena, reduction, output));

    Instance columns = instance_of(arena, cell_by_columns(arena, reduction, output), true);
    Tile tile = gpu_tile(kernel, columns.routine);
    add_schedule(arena, kernel, BRT_PLAN_WIDE, tile, grid_of_tiles(arena, &columns, tile));
    tile = cpu_tile(kernel, columns.routine);
    add_schedule(arena, kernel, BRT_PLAN_LANES, tile, grid_of_chunks(arena, &columns, tile));
    if (!reduction->ops)
        return;

    tile = gpu_tile(kernel, reduction->map);
    if (reduction->type->size <= MOST_TEAM_BYTES)
        add_schedule(arena, kernel, BRT_PLAN_TEAM_ROWS, tile, grid_of_rows(arena, reduction, output, tile, true));
    tile = cpu_tile(kernel, reduction->map);
    add_schedule(arena, kernel, BRT_PLAN_LANE_ROWS, tile, grid_of_rows(arena, reduction, output, tile, false));
}

/* Partial results are already mapped, so they need a kernel that only combines. */
static Kernel *merge_kernel(Arena *arena, const Kernel *kernel, Reduction reduction)
{
    Kernel *merge = kernel_companion(arena, kernel, "merge");
    const Memory *partial = kernel_add_parameter(arena, merge, "partial", BRT_ROLE_INPUT, reduction.type, 0)->memory;
    kernel_add_parameter(arena, merge, "result", BRT_ROLE_OUTPUT, reduction.type, 0);
    reduction.map = merge->routine = element_routine(arena, partial);
    merge->traits = BRT_TRAIT_REDUCES;
    collect_facts(merge);
    schedule_passes(arena, merge, &reduction);
    return merge;
}

static void schedule_reduction(Arena *arena, Diagnostics *diag, Kernel *kernel)
{
    Reduction reduction;
    if (!analyse_reduction(arena, diag, kernel, &reduction))
        return;
    schedule_passes(arena, kernel, &reduction);
    if (!reduction.maps_nothing)
        kernel->merge = merge_kernel(arena, kernel, reduction);
    if (reduction.input && kernel->parameters.count == 2 && !(kernel->traits & BRT_TRAIT_POSITION)) {
        kernel->apply = apply_kernel(arena, kernel, &reduction);
        collect_facts(kernel->apply);
        add_plain(arena, kernel->apply, kernel->apply->routine);
    }
}

void schedule_kernel(Arena *arena, Diagnostics *diag, Kernel *kernel)
{
    if (kernel->traits & BRT_TRAIT_REDUCES)
        schedule_reduction(arena, diag, kernel);
    else
        schedule_map(arena, kernel);
    if (kernel->count)
        schedule_kernel(arena, diag, kernel->count);
}
