/* Control flow that all copies agree on stays, with the copies side by side inside it. Otherwise
   each copy gets its own, and where its lanes disagree they run under a mask. */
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

/* An operand in the form that its user's slot holds. */
static Value *operand_for(Widener *w, const Value *user, const Value *old, Copy copy)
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

static unsigned lanes_of(const Widener *w, const Value *old)
{
    return variance_of(w, old).irregular && w->tile.lanes > 1 ? w->tile.lanes : old->lanes;
}

static Value *phi_operand(Widener *w, const Value *phi, unsigned index, Copy copy)
{
    return ir_splat(w->b, operand_for(w, phi, phi->operands[index], copy), lanes_of(w, phi));
}

CarriedList carry_phis(Widener *w, const Value *construct, Region region)
{
    CarriedList list = {0};
    vec_each (entry, construct->phis) {
        const Value *phi = *entry;
        Region copies = distinct_copies(w, phi, region);
        region_each (copy, copies) {
            Value *first = construct->opcode == IR_LOOP
                               ? phi_operand(w, phi, 0, copy)
                               : ir_constant(w->b, phi->type, lanes_of(w, phi), (Number){0});
            vec_push(w->b->arena, list, (Carried){phi, copy, ir_variable(w->b, phi->hint, first)});
        }
    }
    return list;
}

void read_carried(Widener *w, CarriedList list)
{
    vec_each (carried, list)
        slot_of(w, carried->phi, carried->copy)->value = ir_get(w->b, carried->variable);
}

void write_carried(Widener *w, CarriedList list, unsigned operand, Value *only)
{
    vec_each (carried, list) {
        const Value *phi = carried->phi;
        Value *value = phi_operand(w, phi, operand, carried->copy);
        if (only && (phi->owner->opcode == IR_IF || variance_of(w, phi).escapes))
            value = ir_select(w->b, only, value, ir_get(w->b, carried->variable));
        ir_set(w->b, carried->variable, value);
    }
}

static Value *within_mask(Widener *w, Region region, Value *condition)
{
    return region.mask ? ir_binary(w->b, OP_AND, region.mask, condition) : condition;
}

static Value *condition_of(Widener *w, const Value *construct, Region region)
{
    Value *condition = widened(w, construct->operands[0], region.first);
    return construct->site ? agreed_condition(w, construct, condition) : condition;
}

static void widen_if(Widener *w, const Value *branch, Region region)
{
    Builder *b = w->b;
    Value *condition = condition_of(w, branch, region);
    CarriedList list = carry_phis(w, branch, region);
    bool diverges = lanes_of(w, branch->operands[0]) > 1;
    for (unsigned arm = 0; arm < 2; arm++) {
        Region inner = region;
        Value *taken = arm ? ir_not(b, condition) : condition;
        if (diverges) {
            inner.mask = within_mask(w, region, taken);
            ir_if(b, ir_is_cheap(branch->blocks[arm]) ? ir_integer(b, BOOL, true)
                                                      : ir_any(b, inner.mask));
        } else if (arm) {
            ir_else(b);
        } else {
            ir_if(b, condition);
        }
        widen_block(w, branch->blocks[arm], inner);
        write_carried(w, list, arm, diverges && arm ? taken : NULL);
        if (diverges || arm)
            ir_end_if(b);
    }
    read_carried(w, list);
}

static void widen_loop(Widener *w, const Value *loop, Region region)
{
    Builder *b = w->b;
    CarriedList list = carry_phis(w, loop, region);
    Variable *active = NULL;
    if (lanes_of(w, loop->operands[0]) > 1)
        active = ir_variable(b, "active",
                             region.mask ? region.mask
                                         : ir_constant(b, BOOL, w->tile.lanes, (Number){true}));
    ir_loop(b);
    vec_last(b->loops)->unroll = loop->unroll;
    read_carried(w, list);
    if (active)
        region.mask = ir_get(b, active);
    widen_block(w, loop->blocks[0], region);
    Value *condition = condition_of(w, loop, region);
    if (active)
        region.mask = within_mask(w, region, condition);
    ir_while(b, active ? ir_any(b, region.mask) : condition);
    widen_block(w, loop->blocks[1], region);
    write_carried(w, list, 1, active ? region.mask : NULL);
    if (active)
        ir_set(b, active, region.mask);
    ir_end_loop(b);
    read_carried(w, list);
}

static void widen_apart(Widener *w, const Value *construct, Region region)
{
    Variance variance = variance_of(w, construct->operands[0]);
    Region apart = distinct_copies(w, construct->operands[0], region);
    region_each (copy, apart) {
        Region part = {copy,
                       {varies_along_x(variance) ? copy.x + 1 : region.end.x,
                        variance.along_y ? copy.y + 1 : region.end.y},
                       region.mask};
        if (construct->opcode == IR_IF)
            widen_if(w, construct, part);
        else
            widen_loop(w, construct, part);
    }
}

static bool only_guards_stores(const Value *construct)
{
    bool guards =
        construct->opcode == IR_IF && !construct->phis.count && !construct->blocks[1]->values.count;
    vec_each (value, construct->blocks[0]->values)
        guards = guards && !ir_is_control(*value);
    return guards;
}

static void widen_control(Widener *w, const Value *construct, Region region)
{
    Builder *b = w->b;
    const Value *condition = construct->operands[0];
    Region apart = distinct_copies(w, condition, region);
    if (construct == w->instance->loop) {
        w->instance->widen_loop(w, region);
    } else if (w->tile.lanes == 1 && apart.end.x - apart.first.x > 1 &&
               only_guards_stores(construct)) {
        /* Mostly all copies pass such a test, and then their stores can be one. */
        Value *all = ir_integer(b, BOOL, true);
        region_each (copy, apart)
            all = ir_binary(b, OP_AND, all, widened(w, condition, copy));
        ir_if(b, all);
        widen_block(w, construct->blocks[0], region);
        ir_else(b);
        widen_apart(w, construct, region);
        ir_end_if(b);
    } else {
        widen_apart(w, construct, region);
    }
}

static void widen_values(Widener *w, Values values, Region region)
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
