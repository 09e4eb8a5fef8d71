/* The values of a tile, each once for every copy in which it differs. */
#include "base/text.h"
#include "schedule/widener.h"

Instance instance_of(Arena *arena, const Routine *routine, bool checks_gathers)
{
    return (Instance){routine, analyse_variance(arena, routine), checks_gathers};
}

typedef struct {
    bool prevents_lanes, prevents_copies;
} Obstacles;

static void find_obstacle(void *context, Value *value)
{
    enum { LARGEST_ARRAY = 4096 };
    Obstacles *found = context;
    const Memory *memory = value->memory;
    /* Lanes that compare and exchange one element would make each other retry. */
    found->prevents_lanes |=
        (value->opcode == IR_UPDATE && string_equal(value->name, "cmpxchg")) ||
        value->opcode == IR_PRINT || value->opcode == IR_STOP || value->opcode == IR_BARRIER ||
        value->opcode == IR_GROUP_POSITION || (memory && memory->space == SPACE_LOCAL) ||
        (is_local_array(memory) && memory_length(memory) * memory->element->size > LARGEST_ARRAY);
    found->prevents_copies |= is_local_array(memory);
}

bool can_widen(const Routine *routine, Tile tile)
{
    Obstacles found = {0};
    ir_walk(routine, find_obstacle, &found);
    return !found.prevents_lanes &&
           (!found.prevents_copies || tile.width * tile.height == tile.lanes);
}

Slot *slot_of(Widener *w, const Value *old, Copy copy)
{
    Variance variance = variance_of(w, old);
    unsigned columns = varies_along_x(variance) ? w->tile.width / w->tile.lanes : 1;
    unsigned rows = variance.along_y ? w->tile.height : 1;
    if (!w->slots[old->id])
        w->slots[old->id] = NEW_ARRAY(w->b->arena, Slot, (size_t)columns * rows);
    return &w->slots[old->id][(rows > 1 ? copy.y * columns : 0) + (columns > 1 ? copy.x : 0)];
}

Region distinct_copies(const Widener *w, const Value *old, Region region)
{
    if (!varies_along_x(variance_of(w, old)))
        region.end.x = region.first.x + 1;
    if (!variance_of(w, old).along_y)
        region.end.y = region.first.y + 1;
    return region;
}

static Value *stride_times(Widener *w, const Value *old, Value *lane)
{
    Builder *b = w->b;
    Scalar type = scalar_promoted(old->type);
    return ir_binary(b, OP_MUL, ir_convert(b, type, lane),
                     ir_integer(b, type, variance_of(w, old).stride));
}

static Value *stepped(Widener *w, const Value *old, Copy copy, Value *steps)
{
    Value *lead = ir_convert(w->b, steps->type, slot_of(w, old, copy)->value);
    return ir_convert(w->b, old->type, ir_binary(w->b, OP_ADD, lead, steps));
}

Value *widened(Widener *w, const Value *old, Copy copy)
{
    if (w->tile.lanes == 1 || !variance_of(w, old).stride)
        return slot_of(w, old, copy)->value;
    Value **steps = NEW_ARRAY(w->b->arena, Value *, w->tile.lanes);
    for (unsigned lane = 0; lane < w->tile.lanes; lane++)
        steps[lane] = stride_times(w, old, ir_integer(w->b, INT, lane));
    return stepped(w, old, copy, ir_pack(w->b, steps, w->tile.lanes));
}

Value *widened_lane(Widener *w, const Value *old, Copy copy, Value *lane)
{
    if (w->tile.lanes > 1 && variance_of(w, old).stride)
        return stepped(w, old, copy, stride_times(w, old, lane));
    return ir_lane(w->b, slot_of(w, old, copy)->value, lane);
}

Value *operand_for(Widener *w, const Value *user, const Value *old, Copy copy)
{
    return variance_of(w, user).irregular ? widened(w, old, copy) : slot_of(w, old, copy)->value;
}

Value *position_of(Widener *w, unsigned dimension, Copy copy)
{
    return ir_offset(w->b, w->origin[dimension],
                     dimension == 0   ? copy.x * w->tile.lanes
                     : dimension == 1 ? copy.y
                                      : 0);
}

static Value *widen_value(Widener *w, const Value *old, Copy copy)
{
    switch (old->opcode) {
    case IR_POSITION: return position_of(w, old->index, copy);
    case IR_GROUP_POSITION: return w->instance->group_position[old->index];
    case IR_GIVEN: return w->instance->given[old->index];
    case IR_FIELD: return slot_of(w, old->operands[0], copy)->fields[old->index];
    default: break;
    }
    Value **operands = NEW_ARRAY(w->b->arena, Value *, old->count);
    for (unsigned i = 0; i < old->count; i++)
        operands[i] = operand_for(w, old, old->operands[i], copy);
    if (w->tile.lanes > 1 || !w->instance->has_vector_math || !ir_is_approximate(old) ||
        !variance_of(w, old).irregular)
        return ir_add(w->b, old, operands, old->count);
    operands[0] = ir_splat(w->b, operands[0], BRT_CPU_LANES);
    return ir_lane(w->b, ir_add(w->b, old, operands, old->count), ir_integer(w->b, INT, 0));
}

void widen_values(Widener *w, Values values, Region region)
{
    vec_each (entry, values) {
        const Value *old = *entry;
        Region copies = distinct_copies(w, old, region);
        if (ir_is_control(old))
            widen_control(w, old, region);
        else if (old->opcode == IR_LOAD)
            widen_load(w, old, region);
        else if (old->opcode == IR_STORE)
            widen_store(w, old, region);
        else if (old->opcode == IR_UPDATE)
            widen_update(w, old, region);
        else
            region_each (copy, copies)
                slot_of(w, old, copy)->value = widen_value(w, old, copy);
    }
}

void widen_block(Widener *w, const Block *block, Region region)
{
    widen_values(w, block->values, region);
}

Values *widen(Builder *b, const Instance *instance, Tile tile, Value *const origin[MAX_RANK])
{
    const Routine *routine = instance->routine;
    Widener w = {b, instance, tile, origin, NEW_ARRAY(b->arena, Slot *, routine->value_count)};
    Region whole = {.end = {tile.width / tile.lanes, tile.height}};
    widen_values(&w, routine->leaves, whole);
    widen_block(&w, routine->body, whole);

    Values *results = NEW_ARRAY(b->arena, Values, whole.end.x);
    for (unsigned x = 0; x < whole.end.x; x++)
        vec_each (result, routine->results)
            vec_push(b->arena, results[x],
                     ir_splat(b, widened(&w, *result, (Copy){x, 0}), tile.lanes));
    return results;
}
