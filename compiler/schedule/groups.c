/* The schedule of a kernel with shared memory or barriers. */
#include "schedule/grid.h"
#include "schedule/memory.h"

typedef struct {
    Builder *b;
    const Block *top;
    unsigned group_width, group_size;
    Value *id;
    VEC(const Memory *) seen;
    bool cleared_any;
} Clearer;

/* t[instanceInGroup().x] = ..., outside any condition, in an array with one element for each. */
static bool fills_memory(const Clearer *c, const Value *access)
{
    const Memory *memory = access->memory;
    return access->opcode == IR_STORE && access->block == c->top && memory->rank == 1 &&
           memory->extents[0] == c->group_size && access->count == 1 + memory->element->width &&
           access->operands[0]->opcode == IR_GROUP_POSITION && c->group_size == c->group_width;
}

/* Shared memory starts as zero, like every other variable. */
static void clear_shared(void *context, Value *access)
{
    Clearer *c = context;
    Builder *b = c->b;
    const Memory *memory = access->memory;
    if (!memory || memory->space != SPACE_LOCAL)
        return;
    vec_each (seen, c->seen)
        if (*seen == memory)
            return;
    vec_push(b->arena, c->seen, memory);
    if (fills_memory(c, access))
        return;
    CountedLoop loop = ir_for(b, "i", c->id, ir_integer(b, INT, memory_length(memory)),
                              ir_integer(b, INT, 1), ir_integer(b, INT, c->group_size));
    for (unsigned f = 0; f < memory->element->width; f++)
        write_field(b, memory, loop.counter, f,
                    ir_integer(b, scalar_in_memory(memory->element->fields[f].scalar), 0));
    ir_end_for(b, loop);
    c->cleared_any = true;
}

/* The launch runs over row-major numbers. Returns whether this one is in the domain. */
static Value *place_in_run(Builder *b, Value *position[MAX_RANK])
{
    Value *number =
        ir_exact(b, OP_ADD, geometry(b, BRT_SLOT_START, 0), work_item(b, "get_global_id", 0));
    unflatten(b, number, BRT_SLOT_COUNT, position);
    for (unsigned d = 0; d < MAX_RANK; d++)
        position[d] = ir_exact(b, OP_ADD, position[d], geometry(b, BRT_SLOT_ORIGIN, d));
    return ir_binary(b, OP_LT, number, geometry(b, BRT_SLOT_END, 0));
}

static Value *place_in_tile(Builder *b, unsigned depth, Value *position[MAX_RANK])
{
    Value *inside = ir_integer(b, BOOL, true);
    find_plane(b, depth, position);
    for (unsigned d = 0; d < 3; d++) {
        position[d] = ir_exact(b, OP_ADD, d < 2 ? geometry(b, BRT_SLOT_START, d) : position[d],
                               work_item(b, d < 2 ? "get_global_id" : "get_local_id", d));
        inside = ir_binary(b, OP_AND, inside,
                           ir_binary(b, OP_LT, position[d], geometry(b, BRT_SLOT_END, d)));
    }
    return inside;
}

Routine *grid_of_groups(Arena *arena, const Kernel *kernel, Instance instance)
{
    Builder builder = ir_begin(arena), *b = &builder;
    const unsigned *group = kernel->group;
    Value *in_group[3], *position[MAX_RANK];
    Clearer clearer = {b,
                       instance.routine->body,
                       group[0],
                       group[0] * group[1] * group[2],
                       ir_integer(b, INT, 0),
                       {0},
                       false};
    for (unsigned d = 3; d-- > 0;) {
        in_group[d] = group[d] > 1 ? ir_convert(b, INT, work_item(b, "get_local_id", d))
                                   : ir_integer(b, INT, 0);
        clearer.id = add_scaled(b, in_group[d], clearer.id, ir_integer(b, INT, group[d]));
    }
    ir_walk(instance.routine, clear_shared, &clearer);
    if (clearer.cleared_any)
        ir_barrier(b, SPACE_LOCAL);

    Value *inside = clearer.group_size == group[0] ? place_in_run(b, position)
                                                   : place_in_tile(b, group[2], position);
    /* With barriers the runtime launches only whole groups. */
    ir_if(b, kernel->traits & BRT_TRAIT_SYNC ? ir_integer(b, BOOL, true) : inside);
    instance.group_position = in_group;
    widen(b, &instance, ONE_INSTANCE, position);
    ir_end_if(b);
    return ir_finish(b);
}
