/* Reading and writing variables and array elements. */
#include "lower/lowerer.h"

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

const Site *new_site(Lowerer *l, const Place *place, bool writes)
{
    return place->memory->rank
               ? kernel_add_site(l->arena, l->kernel, place->span, place->memory, writes)
               : NULL;
}

unsigned field_of(const Place *place, unsigned index)
{
    return place->fields ? place->fields[index] : index;
}

Values read_at(Lowerer *l, const Place *place, const Site *site)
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
void begin_write(Lowerer *l, const Place *place)
{
    if (!place->memory->writable)
        diag_error(l->diag, place->span,
                   "cannot assign to this array, since a caller passes the read-only '%s' for it",
                   place->memory->name);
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
