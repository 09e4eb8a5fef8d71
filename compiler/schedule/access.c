/* Guards, and the faults that they report. */
#include "schedule/access.h"

Value *is_proved(Widener *w, const Value *access, const Value *mask)
{
    brt_check check = access->site ? access->site->shown.check : BRT_CHECK_NEVER;
    if (access->site && mask && varies_along_x(variance_of(w, access)))
        return truth(w, false);
    return check == BRT_CHECK_UNLESS_INSIDE ? ir_flag(w->b, BRT_FLAG_INSIDE)
                                            : truth(w, check == BRT_CHECK_NEVER);
}

static bool stays_in_one_row(const Widener *w, const Value *access)
{
    for (unsigned d = 1; d < access->memory->rank; d++)
        if (varies_along_x(variance_of(w, access->operands[d])))
            return false;
    return access->memory->space == SPACE_GLOBAL;
}

bool is_contiguous(const Widener *w, const Value *access)
{
    /* Without lanes only a known alignment makes a vector access pay. */
    return stays_in_one_row(w, access) && variance_of(w, access->operands[0]).stride == 1 &&
           (w->tile.lanes > 1 || !access->site);
}

bool is_mostly_contiguous(const Widener *w, const Value *access)
{
    return w->tile.lanes > 1 && access->site && stays_in_one_row(w, access) &&
           is_mostly_consecutive(w->instance->variance, access->operands[0]);
}

Value *all_in_range(Widener *w, const Value *access, Value *const subscripts[], unsigned from)
{
    Value *inside = truth(w, true);
    for (unsigned d = from; d < access->memory->rank; d++)
        inside = ir_binary(w->b, OP_AND, inside, in_range(w->b, access->memory, d, subscripts[d]));
    return inside;
}

Value **lane_subscripts(Widener *w, const Value *access, Copy copy, Value *lane)
{
    Value **subscripts = NEW_ARRAY(w->b->arena, Value *, MAX_RANK);
    for (unsigned d = 0; access->memory && d < access->memory->rank; d++)
        subscripts[d] = widened_lane(w, access->operands[d], copy, lane);
    return subscripts;
}

void report_fault(Widener *w, const Value *access, Copy copy, Value *lane)
{
    Builder *b = w->b;
    Value *operands[2 * MAX_RANK], **subscripts = lane_subscripts(w, access, copy, lane);
    for (unsigned d = 0; d < MAX_RANK; d++) {
        operands[d] = position_of(w, d, copy);
        operands[MAX_RANK + d] =
            subscripts[d] ? ir_convert(b, LONG, subscripts[d]) : ir_integer(b, LONG, 0);
    }
    operands[0] = ir_exact(b, OP_ADD, operands[0], ir_convert(b, LONG, lane));
    ir_add(b, &(Value){IR_FAULT, .site = access->site}, operands, COUNT_OF(operands));
}

static Value *bits_of_mask(Widener *w, Value *mask)
{
    Builder *b = w->b;
    Value *bits = first_lane(w), *one = ir_integer(b, INT, 1);
    Value *weights =
        ir_select(b, mask, ir_binary(b, OP_SHL, one, ir_lane_numbers(b, INT, w->tile.lanes)), bits);
    for (unsigned lane = 0; lane < w->tile.lanes; lane++)
        bits = ir_binary(b, OP_OR, bits, ir_lane(b, weights, ir_integer(b, INT, lane)));
    return bits;
}

Value *begin_lanes(Widener *w, Value *active)
{
    Builder *b = w->b;
    Value *zero = first_lane(w), *one = ir_integer(b, INT, 1);
    if (w->tile.lanes == 1) {
        ir_if(b, active ? active : truth(w, true));
        return zero;
    }
    Variable *state =
        ir_variable(b, active ? "lanes" : "lane", active ? bits_of_mask(w, active) : zero);
    ir_loop(b);
    Value *now = ir_get(b, state);
    if (!active) {
        ir_while(b, ir_binary(b, OP_LT, now, ir_integer(b, INT, w->tile.lanes)));
        ir_set(b, state, ir_offset(b, now, 1));
        return now;
    }
    ir_while(b, ir_binary(b, OP_NE, now, zero));
    Value *lowest = ir_binary(b, OP_AND, now, ir_negate(b, now));
    ir_set(b, state, ir_binary(b, OP_AND, now, ir_exact(b, OP_SUB, now, one)));
    return ir_exact(b, OP_SUB, ir_integer(b, INT, 31), ir_math(b, "clz", &lowest, 1));
}

void end_lanes(Widener *w)
{
    (w->tile.lanes == 1 ? ir_end_if : ir_end_loop)(w->b);
}

Run run_of(Widener *w, const Value *access, Region row, Value *const subscripts[])
{
    unsigned vectors = row.end.x - row.first.x;
    return (Run){access->memory, element_at(w->b, access->memory, subscripts), vectors,
                 w->tile.lanes, !access->site && vectors * w->tile.lanes == w->tile.width};
}

Value *row_fits(Widener *w, const Value *access, Region row, Value *start)
{
    return run_fits(w->b, access->memory, start,
                    (int64_t)(row.end.x - row.first.x) * w->tile.lanes);
}

/* A barrier that only part of a group reaches would hang the device. So the group votes, and if it
   is split, that is a fault and no instance takes the branch. */
Value *agreed_condition(Widener *w, const Value *construct, Value *condition)
{
    Builder *b = w->b;
    if (!construct->site)
        return condition;
    const Memory *votes = scratch_memory(b, "votes", SPACE_LOCAL, numeric_type(INT, 1), 2);
    Value *zero = ir_integer(b, INT, 0), *one = ir_integer(b, INT, 1), *cast[2];
    ir_barrier(b, SPACE_LOCAL);
    write_field(b, votes, zero, 0, zero);
    write_field(b, votes, one, 0, zero);
    ir_barrier(b, SPACE_LOCAL);
    write_field(b, votes, ir_convert(b, INT, condition), 0, one);
    ir_barrier(b, SPACE_LOCAL);
    for (int side = 0; side < 2; side++)
        cast[side] =
            ir_convert(b, BOOL, read_run(b, (Run){votes, side ? one : zero, 1, 1, false})[0]);
    ir_if(b, ir_binary(b, OP_AND, cast[0], cast[1]));
    report_fault(w, construct, (Copy){0, 0}, zero);
    ir_end_if(b);
    return ir_not(b, cast[0]);
}
