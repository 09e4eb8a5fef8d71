#include "schedule/combine.h"

#include <math.h>

static Value *apply(Builder *b, Operator op, Value *left, Value *right)
{
    Scalar type = left->type == BOOL ? BOOL : scalar_promoted(left->type);
    return ir_convert(b, left->type,
                      ir_binary(b, op, ir_convert(b, type, left), ir_convert(b, type, right)));
}

/* A NaN never beats a number. */
static Value *beats(Builder *b, Operator op, Value *challenger, Value *holder)
{
    Value *low = op == OP_MIN ? holder : challenger, *high = op == OP_MIN ? challenger : holder;
    Scalar type = scalar_promoted(low->type);
    Value *holds = ir_binary(b, OP_LE, ir_convert(b, type, low), ir_convert(b, type, high));
    return is_float(type)
               ? ir_binary(b, OP_AND, ir_not(b, holds), ir_binary(b, OP_EQ, challenger, challenger))
               : ir_not(b, holds);
}

static Value *later_wins(Builder *b, Selection selection, Values earlier, Values later)
{
    Value *first = earlier.items[selection.key], *second = later.items[selection.key];
    Value *wins = beats(b, selection.op, second, first),
          *holds = ir_not(b, beats(b, selection.op, first, second));
    if (!selection.rank)
        return selection.last_wins ? holds : wins;
    Value *wins_tie =
        ir_binary(b, OP_LT, later.items[selection.rank], earlier.items[selection.rank]);
    return ir_binary(b, OP_OR, wins, ir_binary(b, OP_AND, holds, wins_tie));
}

static bool is_selected(const Reduction *reduction, size_t field)
{
    return reduction->selections && reduction->selections[field].test;
}

Values combine(Builder *b, const Reduction *reduction, Values earlier, Values later)
{
    if (!reduction->ops)
        return run_body(b, reduction, earlier, later);
    Values result = {0};
    for (size_t i = 0; i < earlier.count; i++)
        vec_push(b->arena, result,
                 is_selected(reduction, i)
                     ? ir_select(b, later_wins(b, reduction->selections[i], earlier, later),
                                 later.items[i], earlier.items[i])
                     : apply(b, reduction->ops[i], earlier.items[i], later.items[i]));
    return result;
}

Values combine_all(Builder *b, const Reduction *reduction, Values *values, size_t count)
{
    for (size_t step = 1; step < count; step *= 2)
        for (size_t i = 0; i + step < count; i += 2 * step)
            values[i] = combine(b, reduction, values[i], values[i + step]);
    return values[0];
}

static bool is_float_sum(const Reduction *reduction, size_t field)
{
    return reduction->ops && reduction->ops[field] == OP_ADD &&
           is_float(scalar_in_registers(reduction->type->fields[field].scalar));
}

Values neutral_values(Builder *b, const Reduction *reduction, unsigned lanes)
{
    Values values = {0};
    for (unsigned i = 0; i < reduction->type->width; i++) {
        Scalar type = scalar_in_registers(reduction->type->fields[i].scalar);
        /* The identity is -0, but a sum of nothing should print as 0. */
        Value *neutral = is_float_sum(reduction, i) ? ir_number(b, type, 0)
                                                    : identity_of(b, reduction->ops[i], type);
        vec_push(b->arena, values, ir_splat(b, neutral, lanes));
    }
    return values;
}

Values starting_values(Builder *b, const Reduction *reduction)
{
    Values values = neutral_values(b, reduction, 1);
    for (size_t i = 0; i < values.count; i++) {
        Operator op = reduction->ops[i];
        if (is_float(values.items[i]->type) && (op == OP_MIN || op == OP_MAX))
            values.items[i] =
                ir_number(b, values.items[i]->type, op == OP_MIN ? INFINITY : -INFINITY);
    }
    return values;
}

Values lane_of(Builder *b, Values vectors, unsigned lane)
{
    Values scalars = {0};
    vec_each (vector, vectors)
        vec_push(b->arena, scalars, ir_lane(b, *vector, ir_integer(b, INT, lane)));
    return scalars;
}

Reduction with_ranks(Arena *arena, const Reduction *reduction, bool breaks_ties)
{
    if (!reduction->selections)
        return *reduction;
    unsigned width = reduction->type->width;
    Type *type = NEW(arena, Type);
    Operator *ops = NEW_ARRAY(arena, Operator, 2 * (size_t)width);
    Selection *selections = NEW_ARRAY(arena, Selection, 2 * (size_t)width);
    *type = (Type){TYPE_STRUCT, "ranked"};
    struct_add_member(arena, type, "target", reduction->type);
    for (unsigned i = 0; i < width; i++) {
        ops[i] = reduction->ops[i];
        selections[i] = reduction->selections[i];
        if (!is_selected(reduction, i) || selections[i].key != i)
            continue;
        /* The identity of this operation is the worst rank. */
        ops[type->width] = OP_MIN;
        selections[i].rank = breaks_ties ? type->width : 0;
        selections[type->width] = selections[i];
        struct_add_member(arena, type, "rank", numeric_type(UINT, 1));
    }
    for (unsigned i = 0; i < width; i++)
        selections[i].rank = selections[selections[i].key].rank;
    return (Reduction){type, reduction->map, ops, selections};
}

Accumulator accumulator_new(Builder *b, const Reduction *reduction, Values first)
{
    Accumulator accumulator = {reduction, NEW_ARRAY(b->arena, Variable *, first.count),
                               NEW_ARRAY(b->arena, Variable *, first.count)};
    for (size_t i = 0; i < first.count; i++) {
        Value *value = first.items[i];
        accumulator.totals[i] = ir_variable(b, "total", value);
        if (is_float_sum(reduction, i))
            accumulator.errors[i] =
                ir_variable(b, "error", ir_constant(b, value->type, value->lanes, (Number){0}));
    }
    return accumulator;
}

static Values totals_of(Builder *b, Accumulator accumulator)
{
    Values totals = {0};
    for (unsigned i = 0; i < accumulator.reduction->type->width; i++)
        vec_push(b->arena, totals, ir_get(b, accumulator.totals[i]));
    return totals;
}

/* Knuth's two-sum: exactly what rounding took from total + value. */
static Value *rounding_error(Builder *b, Value *total, Value *value, Value *sum)
{
    Value *added = ir_binary(b, OP_SUB, sum, total);
    return ir_binary(b, OP_ADD, ir_binary(b, OP_SUB, total, ir_binary(b, OP_SUB, sum, added)),
                     ir_binary(b, OP_SUB, value, added));
}

void accumulate(Builder *b, Accumulator accumulator, Values values)
{
    Values totals = totals_of(b, accumulator);
    Values sums = combine(b, accumulator.reduction, totals, values);
    for (size_t i = 0; i < sums.count; i++) {
        ir_set(b, accumulator.totals[i], sums.items[i]);
        if (accumulator.errors[i])
            ir_set(b, accumulator.errors[i],
                   ir_binary(b, OP_ADD, ir_get(b, accumulator.errors[i]),
                             rounding_error(b, totals.items[i], values.items[i], sums.items[i])));
    }
}

Value *may_change(Builder *b, Accumulator accumulator, const Values *values, size_t count)
{
    const Reduction *reduction = accumulator.reduction;
    Value *all_lose = ir_integer(b, BOOL, true);
    for (unsigned i = 0; i < reduction->type->width; i++) {
        if (!is_selected(reduction, i))
            return ir_integer(b, BOOL, true);
        Selection selection = reduction->selections[i];
        for (size_t v = 0; selection.key == i && v < count; v++) {
            Scalar type = scalar_promoted(values[v].items[i]->type);
            Value *held = ir_convert(b, type, ir_get(b, accumulator.totals[i])),
                  *key = ir_convert(b, type, values[v].items[i]);
            all_lose = ir_binary(b, OP_AND, all_lose,
                                 selection.op == OP_MIN ? ir_binary(b, OP_LT, held, key)
                                                        : ir_binary(b, OP_LT, key, held));
        }
    }
    return ir_not(b, ir_all(b, all_lose));
}

Values accumulated(Builder *b, Accumulator accumulator)
{
    Values totals = totals_of(b, accumulator);
    for (size_t i = 0; i < totals.count; i++) {
        if (!accumulator.errors[i])
            continue;
        /* After an infinity the error is NaN. */
        Value *total = totals.items[i], *error = ir_get(b, accumulator.errors[i]);
        totals.items[i] = ir_select(b, ir_binary(b, OP_EQ, error, error),
                                    ir_binary(b, OP_ADD, total, error), total);
    }
    return totals;
}
