/* Reading, writing and updating variables and array elements. */
#include "lower/lowerer.h"

#include <assert.h>

static Value *as_subscript(Lowerer *l, const Memory *memory, Value *value)
{
    if (!is_float(value->type))
        return ir_convert(l->b, scalar_promoted(value->type), value);
    if (value->type == FLOAT && memory->parameter >= 0)
        l->kernel->parameters.items[memory->parameter].uses |= BRT_USE_ROUNDED;
    return ir_convert(l->b, value->type == FLOAT ? INT : LONG, ir_math(l->b, "floor", &value, 1));
}

static Place narrow_place(Lowerer *l, Place place, const Expr *pick)
{
    Variable **variables = NEW_ARRAY(l->arena, Variable *, pick->type->width);
    unsigned *fields = NEW_ARRAY(l->arena, unsigned, pick->type->width);
    for (unsigned i = 0; i < pick->type->width; i++) {
        unsigned picked = pick->picks[i];
        variables[i] = place.memory ? NULL : place.variables[picked];
        fields[i] = place.fields ? place.fields[picked] : picked;
    }
    place.type = pick->type;
    place.variables = variables;
    place.fields = fields;
    return place;
}

Place lower_place(Lowerer *l, const Expr *expr)
{
    if (expr->kind == EXPR_PICK)
        return narrow_place(l, lower_place(l, operand(expr, 0)), expr);
    const Binding *binding = binding_of(l, expr->symbol);
    Place place = {.type = expr->type,
                   .variables = binding->variables,
                   .memory = binding->memory,
                   .span = expr->span};
    unsigned rank = expr->symbol->rank;
    for (size_t i = 0; i < expr->operands.count; i++) {
        Values values = lower_expr(l, operand(expr, i));
        if (expr->operands.count > 1)
            place.subscripts[rank - 1 - i] = as_subscript(l, place.memory, values.items[0]);
        for (unsigned d = 0; d < rank && expr->operands.count == 1; d++)
            place.subscripts[d] = as_subscript(l, place.memory, values.items[d]);
    }
    return place;
}

static const Site *new_site(Lowerer *l, const Place *place, bool writes)
{
    return place->memory->rank
               ? kernel_add_site(l->arena, l->kernel, place->span, place->memory, writes)
               : NULL;
}

static unsigned field_of(const Place *place, unsigned index)
{
    return place->fields ? place->fields[index] : index;
}

static Values read_at(Lowerer *l, const Place *place, const Site *site)
{
    Value *load = ir_load(l->b, place->memory, site, place->subscripts);
    Values values = {0};
    for (unsigned i = 0; i < place->type->width; i++)
        vec_push(l->arena, values, ir_field(l->b, load, field_of(place, i)));
    return values;
}

Values read_place(Lowerer *l, const Place *place)
{
    return place->memory ? read_at(l, place, new_site(l, place, false))
                         : get_variables(l, place->variables, place->type);
}

/* Only what others can see is subject to `discard`. */
static void begin_write(Lowerer *l, const Place *place)
{
    if (place->memory->space == SPACE_GLOBAL)
        begin_effect(l);
    else
        ir_if(l->b, ir_integer(l->b, BOOL, true));
}

void write_place(Lowerer *l, const Place *place, Values values)
{
    if (!place->memory) {
        for (size_t i = 0; i < values.count; i++)
            ir_set(l->b, place->variables[i], values.items[i]);
        return;
    }
    begin_write(l, place);
    ir_store(l->b, place->memory, new_site(l, place, true), place->subscripts, place->fields,
             values);
    ir_end_if(l->b);
}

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

/* OpenCL's own function for this update, if it has one. */
static const char *native_atomic(const Expr *update)
{
    static const char *const NAMES[OPERATOR_COUNT] = {
        [OP_ADD] = "add", [OP_SUB] = "sub", [OP_AND] = "and", [OP_OR] = "or", [OP_XOR] = "xor"};
    const Expr *result = operand(update, 2);
    while (result->kind == EXPR_CONVERT)
        result = operand(result, 0);
    Scalar scalar = update->type->scalar;
    bool fits = scalar >= INT && scalar <= ULONG && is_integer(result->type->scalar);
    return fits ? NAMES[result->op] : NULL;
}

/* Updates one component atomically, and returns what it held. */
static Value *update_atomically(Lowerer *l, const Expr *update, const Place *place, unsigned index)
{
    Builder *b = l->b;
    const char *native = native_atomic(update);
    if (native)
        return atomic(l, place, index, native,
                      convert_values(l, l->operand.value, place->type).items[index], NULL);

    Scalar declared = place->type->scalar, stored = scalar_in_memory(declared);
    Scalar bits = stored == FLOAT ? UINT : stored == DOUBLE ? ULONG : unsigned_of(stored);
    Values old = read_at(l, place, new_site(l, place, true));
    assert(old.items);
    Variable *seen =
        ir_variable(b, "seen", ir_bitcast(b, bits, ir_to_memory(b, declared, old.items[index])));
    Variable *retry = ir_variable(b, "retry", ir_integer(b, BOOL, true));
    ir_loop(b);
    ir_while(b, ir_get(b, retry));
    Value *expected = ir_get(b, seen);
    old.items[index] = ir_from_memory(b, declared, ir_bitcast(b, stored, expected));
    Value *wanted = ir_to_memory(b, declared, updated(l, update, old).items[index]);
    Value *found = atomic(l, place, index, "cmpxchg", expected, ir_bitcast(b, bits, wanted));
    ir_set(b, seen, found);
    ir_set(b, retry, ir_binary(b, OP_NE, found, expected));
    ir_end_loop(b);
    return ir_from_memory(b, declared, ir_bitcast(b, stored, ir_get(b, seen)));
}

/* Returns what the element held. The analysis decides later which of the two forms stays. */
static Values update_element(Lowerer *l, const Expr *update, const Place *place)
{
    Builder *b = l->b;
    Variable **before = new_variables(l, NULL, zero_values(l, place->type));
    begin_write(l, place);
    ir_if(b, ir_add(b, &(Value){IR_EXCLUSIVE, BOOL, .memory = place->memory}, place->subscripts,
                    place->memory->rank));
    Values old = read_at(l, place, new_site(l, place, true));
    ir_store(b, place->memory, new_site(l, place, true), place->subscripts, place->fields,
             updated(l, update, old));
    for (unsigned i = 0; i < old.count; i++)
        ir_set(b, before[i], old.items[i]);
    ir_else(b);
    for (unsigned i = 0; i < old.count; i++)
        ir_set(b, before[i], update_atomically(l, update, place, i));
    ir_end_if(b);
    ir_end_if(b);
    return get_variables(l, before, place->type);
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
