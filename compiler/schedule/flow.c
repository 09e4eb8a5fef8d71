/* Control flow that all copies agree on stays, with the copies side by side inside it. Otherwise
   each copy gets its own, and where its lanes disagree they run under a mask. */
#include "analyse/loops.h"
#include "schedule/access.h"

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

static void widen_if(Widener *w, const Value *branch, Region region)
{
    Builder *b = w->b;
    Value *condition = agreed_condition(w, branch, widened(w, branch->operands[0], region.first));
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

static void begin_loop(Widener *w, const Value *loop, CarriedList list)
{
    ir_loop(w->b);
    vec_last(w->b->loops)->unroll = loop->unroll;
    read_carried(w, list);
}

/* A loop's condition, in the part that the lanes share and the part that they may not. */
typedef struct {
    Value *shared, *own;
} Test;

static void add_test(Widener *w, Test *test, const Value *old, Copy copy, unsigned depth)
{
    if (depth && ir_is_binary(old, OP_AND) && lanes_of(w, old) > 1) {
        for (int side = 0; side < 2; side++)
            add_test(w, test, old->operands[side], copy, depth - 1);
        return;
    }
    Value **part = lanes_of(w, old) > 1 ? &test->own : &test->shared;
    *part = ir_binary(w->b, OP_AND, *part, widened(w, old, copy));
}

static Test test_of(Widener *w, const Value *loop, Copy copy)
{
    enum { DEPTH = 4 };
    Test test = {truth(w, true), truth(w, true)};
    add_test(w, &test, loop->operands[0], copy, DEPTH);
    return test;
}

/* The bound that a counter meets first, of all the lanes'. */
static Value *nearest_bound(Widener *w, Counter counter, Region region)
{
    Builder *b = w->b;
    Operator nearer = counter.step > 0 ? OP_MIN : OP_MAX;
    Value *bounds = widened(w, counter.bound, region.first);
    region_each (copy, region)
        bounds = ir_binary(b, nearer, bounds, widened(w, counter.bound, copy));
    Value *bound = ir_lane(b, bounds, first_lane(w));
    for (unsigned lane = 1; lane < w->tile.lanes; lane++)
        bound = ir_binary(b, nearer, bound, ir_lane(b, bounds, ir_integer(b, INT, lane)));
    return bound;
}

/* Runs the rounds that all lanes take. Unless they all take the same, it needs a shared counter. */
static void loop_in_step(Widener *w, const Value *loop, CarriedList list, Region region,
                         const Counter *counter)
{
    Builder *b = w->b;
    Value *bound = NULL;
    if (counter) {
        /* The head may be what computes the bound. */
        read_carried(w, list);
        widen_block(w, loop->blocks[0], region);
        bound = nearest_bound(w, *counter, region);
    }
    begin_loop(w, loop, list);
    widen_block(w, loop->blocks[0], region);
    if (counter) {
        Value *sides[] = {widened(w, counter->phi, region.first), bound};
        ir_while(b, ir_binary(b, loop->operands[0]->op, sides[counter->step < 0],
                              sides[counter->step > 0]));
    } else {
        ir_while(b, agreed_condition(w, loop, widened(w, loop->operands[0], region.first)));
    }
    widen_block(w, loop->blocks[1], region);
    write_carried(w, list, 1, NULL);
    ir_end_loop(b);
}

static Region column_of(Region region, unsigned x, Value *mask)
{
    return (Region){{x, region.first.y}, {x + 1, region.end.y}, mask};
}

/* Arithmetic needs no mask, so there the columns alternate and hide each other's latency. */
static void widen_under_masks(Widener *w, const Block *block, Region region, Value *const masks[])
{
    vec_each (value, block->values) {
        Values one = {value, 1, 0};
        if ((*value)->opcode < IR_LOAD)
            widen_values(w, one, region);
        else
            for (unsigned x = region.first.x; x < region.end.x; x++)
                widen_values(w, one, column_of(region, x, masks[x]));
    }
}

/* Runs until the last lane of any column has left. */
static void loop_under_masks(Widener *w, const Value *loop, CarriedList list, Region region)
{
    Builder *b = w->b;
    Variable **active = NEW_ARRAY(b->arena, Variable *, region.end.x);
    Value **masks = NEW_ARRAY(b->arena, Value *, region.end.x), *shared = truth(w, true),
          *any = truth(w, false);
    Value *first = region.mask ? region.mask : ir_constant(b, BOOL, w->tile.lanes, (Number){true});
    for (unsigned x = region.first.x; x < region.end.x; x++)
        active[x] = ir_variable(b, "active", first);
    begin_loop(w, loop, list);
    for (unsigned x = region.first.x; x < region.end.x; x++)
        masks[x] = ir_get(b, active[x]);
    widen_under_masks(w, loop->blocks[0], region, masks);
    for (unsigned x = region.first.x; x < region.end.x; x++) {
        Test test = test_of(w, loop, (Copy){x, region.first.y});
        shared = test.shared;
        masks[x] = ir_binary(b, OP_AND, masks[x], test.own);
        any = ir_binary(b, OP_OR, any, masks[x]);
    }
    ir_while(b, ir_binary(b, OP_AND, shared, ir_any(b, any)));
    widen_under_masks(w, loop->blocks[1], region, masks);
    vec_each (carried, list)
        write_carried(w, (CarriedList){carried, 1, 0}, 1, masks[carried->copy.x]);
    for (unsigned x = region.first.x; x < region.end.x; x++)
        ir_set(b, active[x], masks[x]);
    ir_end_loop(b);
}

/* Lanes that count to different bounds mostly take the same rounds, which then need no masks. */
static bool starts_in_step(const Widener *w, const Value *loop, Counter counter, Region region)
{
    return !region.mask && counter.bound && !varies_along_x(variance_of(w, counter.phi)) &&
           !ir_count(loop->blocks[1], IR_LOOP) && ir_is_pure(loop->blocks[0]);
}

static void widen_loop(Widener *w, const Value *loop, Region region)
{
    CarriedList list = carry_phis(w, loop, region);
    if (lanes_of(w, loop->operands[0]) == 1) {
        loop_in_step(w, loop, list, region, NULL);
    } else {
        Counter counter = plain_counter(loop);
        if (starts_in_step(w, loop, counter, region))
            loop_in_step(w, loop, list, region, &counter);
        loop_under_masks(w, loop, list, region);
    }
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

void widen_control(Widener *w, const Value *construct, Region region)
{
    Builder *b = w->b;
    const Value *condition = construct->operands[0];
    Region apart = distinct_copies(w, condition, region);
    if (construct == w->instance->loop) {
        w->instance->widen_loop(w, region);
    } else if (construct->opcode == IR_LOOP && w->tile.lanes > 1 && w->tile.height == 1) {
        widen_loop(w, construct, region);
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
