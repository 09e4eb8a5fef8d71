#include "schedule/schedule.h"

#include "analyse/facts.h"
#include "schedule/grid.h"
#include "schedule/pieces.h"
#include "schedule/reduce.h"
#include "schedule/scan.h"
#include "schedule/tiles.h"

enum { MOST_TEAM_BYTES = 64 }; /* so that a team's shares fit in any device's local memory */

/* Tuned schedules leave the rare cases to the plain one. */
static Value *assume_usual_launch(Copier *c, const Value *old)
{
    bool is_rare = old->opcode == IR_FLAG &&
                   (old->index == BRT_FLAG_RESIZED || old->index == BRT_FLAG_EXCLUSIVE);
    return is_rare ? ir_integer(c->b, BOOL, old->index == BRT_FLAG_EXCLUSIVE) : NULL;
}

static void add_plain(Arena *arena, Kernel *kernel, const Routine *routine)
{
    add_row_of_instances(arena, kernel, BRT_PLAN_PLAIN, instance_of(arena, routine, true),
                         ONE_INSTANCE);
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
        kernel_remark(arena, kernel,
                      "one instance to a work-item, since it has shared variables or barriers");
        return;
    }
    add_plain(arena, kernel, kernel->routine);
    const Routine *usual = ir_copy(arena, kernel->routine, assume_usual_launch, NULL);
    add_tuned_schedules(arena, kernel, usual);
    if (can_be_fused(kernel))
        add_map_pieces(arena, kernel, usual);
}

static Schedule by_rows(Arena *arena, const Kernel *kernel, const Reduction *reduction,
                        Instance map, bool on_gpu)
{
    Tile tile = (on_gpu ? gpu_tile : cpu_tile)(kernel, reduction->map);
    return (Schedule){on_gpu ? BRT_PLAN_TEAM_ROWS : BRT_PLAN_LANE_ROWS,
                      {tile.width, 1},
                      grid_of_rows(arena, kernel, reduction, map, tile, on_gpu)};
}

static void schedule_passes(Arena *arena, Kernel *kernel, const Reduction *reduction)
{
    const Memory *output = kernel_parameter(kernel, BRT_ROLE_OUTPUT)->memory;
    kernel->traits |= reduction->ops         ? BRT_TRAIT_COMMUTES
                      : reduction->is_serial ? BRT_TRAIT_SERIAL
                                             : 0;
    kernel->scan = scan_kernel(arena, kernel, reduction);
    add_plain(arena, kernel, cell_by_elements(arena, reduction, output));

    Instance columns = instance_of(arena, cell_by_columns(arena, reduction, output), true);
    add_row_of_instances(arena, kernel, BRT_PLAN_WIDE, columns, gpu_tile(kernel, columns.routine));
    add_row_of_instances(arena, kernel, BRT_PLAN_LANES, columns, cpu_tile(kernel, columns.routine));
    if (!reduction->ops)
        return;

    Instance map = instance_of(arena, reduction->map, true);
    vec_push(arena, kernel->schedules, by_rows(arena, kernel, reduction, map, false));
    if (reduction->type->size <= MOST_TEAM_BYTES)
        vec_push(arena, kernel->schedules, by_rows(arena, kernel, reduction, map, true));
}

/* Partial results are already mapped, so they need a kernel that only combines. */
static Kernel *merge_kernel(Arena *arena, const Kernel *kernel, Reduction reduction)
{
    Kernel *merge = kernel_companion(arena, kernel, "merge");
    const Memory *partial =
        kernel_add_parameter(arena, merge, "partial", BRT_ROLE_INPUT, reduction.type, 0)->memory;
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
    kernel_remark(
        arena, kernel, "%s",
        reduction.ops ? "maps each element, then combines in a tree with wide loads"
        : reduction.is_serial
            ? "folds one element after another, since the body is not associative"
            : "folds in a tree that keeps the order; a body of the form r += f(a) would be faster");
    if (reduction.ops && can_be_fused(kernel) && !kernel->sites.count) {
        Instance map = instance_on_tiles(arena, kernel, reduction.map);
        for (int on_gpu = 0; on_gpu < 2; on_gpu++)
            vec_push(arena, kernel->pieces, by_rows(arena, kernel, &reduction, map, on_gpu));
        kernel_remark(arena, kernel, "can be fused with the element-wise calls before it");
    }
    if (!reduction.maps_nothing)
        kernel->merge = merge_kernel(arena, kernel, reduction);
    if (reduction.input && kernel->parameters.count == 2 &&
        !(kernel->traits & BRT_TRAIT_POSITION)) {
        kernel->apply = apply_kernel(arena, kernel, &reduction);
        collect_facts(kernel->apply);
        add_plain(arena, kernel->apply, kernel->apply->routine);
        add_row_of_instances(arena, kernel->apply, BRT_PLAN_LANES,
                             instance_of(arena, kernel->apply->routine, true), ONE_INSTANCE);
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
    if (kernel->tuned)
        schedule_kernel(arena, diag, kernel->tuned);
}
