/* Compound assignments and the atomic functions. */
#include "lower/lowerer.h"

#include <assert.h>

static Values updated(Lowerer *l, const Expr *update, Values old)
{
    l->old = old;
    return lower_expr(l, operand(update, 2));
}

static Value *atomic(Lowerer *l, const Place *place, unsigned index, const char *name, Value *first,
                     Value *second)
{
    Value *operands[MAX_RANK + 2];
    unsigned count = 0;
    for (; count < place->memory->rank; count++)
        operands[count] = place->subscripts[count];
    operands[count++] = first;
    if (second)
        operands[count++] = second;
    Value shape = {IR_UPDATE,
                   first->type,
                   .index = field_of(place, index),
                   .name = name,
                   .memory = place->memory,
                   .site = new_site(l, place, true)};
    return ir_add(l->b, &shape, operands, count);
}

static const Expr *operation_of(const Expr *update)
{
    const Expr *result = operand(update, 2);
    while (result->kind == EXPR_CONVERT)
        result = operand(result, 0);
    return result;
}

/* The atomic function for this update, if there is one. */
static const char *native_atomic(const Expr *update)
{
    static const char *const NAMES[OPERATOR_COUNT] = {
        [OP_ADD] = "add", [OP_SUB] = "sub", [OP_AND] = "and", [OP_OR] = "or",
        [OP_XOR] = "xor", [OP_MIN] = "min", [OP_MAX] = "max"};
    const Expr *result = operation_of(update);
    Scalar scalar = update->type->scalar;
    bool fits = scalar >= INT && scalar <= ULONG && is_integer(result->type->scalar);
    if (is_float(scalar) && result->type->scalar == scalar && result->op <= OP_SUB)
        return "add";
    return fits ? NAMES[result->op] : NULL;
}

/* A component as compare-and-exchange sees it. */
static Value *to_bits(Builder *b, const Place *place, Value *value)
{
    Scalar stored = scalar_in_memory(place->type->scalar);
    return ir_bitcast(b,
                      stored == FLOAT    ? UINT
                      : stored == DOUBLE ? ULONG
                                         : unsigned_of(stored),
                      ir_to_memory(b, place->type->scalar, value));
}

static Value *from_bits(Builder *b, const Place *place, Value *bits)
{
    Scalar declared = place->type->scalar;
    return ir_from_memory(b, declared, ir_bitcast(b, scalar_in_memory(declared), bits));
}

/* Updates one component atomically, and returns what it held. */
static Value *update_atomically(Lowerer *l, const Expr *update, const Place *place, unsigned index)
{
    Builder *b = l->b;
    const char *native = native_atomic(update);
    if (native) {
        Value *value = convert_values(l, l->operand.value, place->type).items[index];
        bool negates = is_float(value->type) && operation_of(update)->op == OP_SUB;
        return atomic(l, place, index, native, negates ? ir_negate(b, value) : value, NULL);
    }

    Values old = read_at(l, place, new_site(l, place, true));
    assert(old.items);
    Variable *seen = ir_variable(b, "seen", to_bits(b, place, old.items[index]));
    Variable *retry = ir_variable(b, "retry", ir_integer(b, BOOL, true));
    ir_loop(b);
    ir_while(b, ir_get(b, retry));
    Value *expected = ir_get(b, seen);
    old.items[index] = from_bits(b, place, expected);
    Value *wanted = to_bits(b, place, updated(l, update, old).items[index]);
    Value *found = atomic(l, place, index, "cmpxchg", expected, wanted);
    ir_set(b, seen, found);
    ir_set(b, retry, ir_binary(b, OP_NE, found, expected));
    ir_end_loop(b);
    return from_bits(b, place, ir_get(b, seen));
}

/* Opens the arm for an element that no other instance updates, and returns what that holds. The
   atomic form goes in the other arm, and the analysis decides later which of the two stays. */
static Values begin_update(Lowerer *l, const Place *place)
{
    const Memory *memory = place->memory;
    begin_write(l, place);
    ir_if(l->b, memory->space == SPACE_PRIVATE
                    ? ir_integer(l->b, BOOL, true)
                    : ir_add(l->b, &(Value){IR_EXCLUSIVE, BOOL, .memory = memory},
                             place->subscripts, memory->rank));
    return read_at(l, place, new_site(l, place, true));
}

/* Marks what an update found while pushes are counted: the second run may find something else. */
static const char UNSETTLED[] = "unsettled";

static Values end_update(Lowerer *l, const Place *place, Variable **before)
{
    ir_end_if(l->b);
    ir_end_if(l->b);
    Values old = get_variables(l, before, place->type);
    for (size_t i = 0; i < old.count && l->counts_pushes && place->memory->space != SPACE_PRIVATE;
         i++) {
        Value mark = {IR_MATH, old.items[i]->type, .name = UNSETTLED, .span = place->span};
        old.items[i] = ir_add(l->b, &mark, &old.items[i], 1);
    }
    return old;
}

static void find_unsettled(void *context, Value *value)
{
    Span *first = context;
    if (value->name == UNSETTLED && !first->source)
        *first = value->span;
}

void refuse_unsettled_counts(Lowerer *l, const Routine *routine)
{
    Span first = {0};
    ir_walk(routine, find_unsettled, &first);
    if (first.source)
        diag_error(l->diag, first,
                   "pushes are counted before the kernel runs, so they cannot depend on what this "
                   "update finds; store that in an output, and push in a second kernel");
}

/* Returns what the element held. */
static Values update_element(Lowerer *l, const Expr *update, const Place *place)
{
    Builder *b = l->b;
    Variable **before = new_variables(l, NULL, zero_values(l, place->type));
    Values old = begin_update(l, place);
    ir_store(b, place->memory, new_site(l, place, true), place->subscripts, place->fields,
             updated(l, update, old));
    for (unsigned i = 0; i < old.count; i++)
        ir_set(b, before[i], old.items[i]);
    ir_else(b);
    for (unsigned i = 0; i < old.count; i++)
        ir_set(b, before[i], update_atomically(l, update, place, i));
    return end_update(l, place, before);
}

Values lower_update(Lowerer *l, const Expr *update)
{
    Place place = lower_place(l, operand(update, 0));
    l->operand = lower_term(l, operand(update, 1));
    bool is_shared = place.memory && place.memory->space != SPACE_PRIVATE;
    Values old = is_shared ? update_element(l, update, &place) : read_place(l, &place);
    Values new = updated(l, update, old);
    if (!is_shared)
        write_place(l, &place, new);
    return update->yields_old ? old : new;
}

/* After `discard` it seems to succeed, which ends a loop around it. */
Values lower_exchange(Lowerer *l, const Expr *call)
{
    Builder *b = l->b;
    Place place = lower_place(l, operand(call, 0));
    Values expected = lower_expr(l, operand(call, 1)), wanted = lower_expr(l, operand(call, 2));
    Variable **before = new_variables(l, NULL, expected);
    Value *expected_bits = to_bits(b, &place, expected.items[0]);
    Values old = begin_update(l, &place);
    ir_set(b, before[0], old.items[0]);
    ir_if(b, ir_binary(b, OP_EQ, to_bits(b, &place, old.items[0]), expected_bits));
    ir_store(b, place.memory, new_site(l, &place, true), place.subscripts, place.fields, wanted);
    ir_end_if(b);
    ir_else(b);
    Value *found =
        atomic(l, &place, 0, "cmpxchg", expected_bits, to_bits(b, &place, wanted.items[0]));
    ir_set(b, before[0], from_bits(b, &place, found));
    return end_update(l, &place, before);
}
