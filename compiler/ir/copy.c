/* Copies a routine through a builder, which simplifies it on the way. */
#include "ir/builder.h"

Value *ir_copy_of(const Copier *c, const Value *old)
{
    while (old->same_as)
        old = old->same_as;
    return c->copies[old->id];
}

Value *ir_copy_as_it_is(Copier *c, const Value *old)
{
    Value **operands = NEW_ARRAY(c->b->arena, Value *, old->count);
    for (unsigned i = 0; i < old->count; i++)
        operands[i] = ir_copy_of(c, old->operands[i]);
    return ir_add(c->b, old, operands, old->count);
}

Value *ir_copy_early(Copier *c, const Value *loop, const Value *old)
{
    if (!ir_precedes_loop(old, loop) && old->owner != loop) {
        for (unsigned i = 0; i < old->count; i++)
            ir_copy_early(c, loop, old->operands[i]);
        c->copies[old->id] = ir_copy_as_it_is(c, old);
    }
    return ir_copy_of(c, old);
}

Variable **ir_carry_phis(Copier *c, const Value *old)
{
    Builder *b = c->b;
    Variable **variables = NEW_ARRAY(b->arena, Variable *, old->phis.count);
    for (size_t i = 0; i < old->phis.count; i++) {
        const Value *phi = old->phis.items[i];
        if (!phi->same_as)
            variables[i] = ir_variable(b, phi->hint,
                                       old->opcode == IR_LOOP
                                           ? ir_copy_of(c, phi->operands[0])
                                           : ir_constant(b, phi->type, phi->lanes, (Number){0}));
    }
    return variables;
}

void ir_set_phis(Copier *c, const Value *old, Variable **variables, unsigned operand)
{
    for (size_t i = 0; i < old->phis.count; i++)
        if (variables[i])
            ir_set(c->b, variables[i], ir_copy_of(c, old->phis.items[i]->operands[operand]));
}

void ir_get_phis(Copier *c, const Value *old, Variable **variables)
{
    for (size_t i = 0; i < old->phis.count; i++)
        if (variables[i])
            c->copies[old->phis.items[i]->id] = ir_get(c->b, variables[i]);
}

void ir_copy_loop(Copier *c, const Value *old, Variable **variables)
{
    ir_loop(c->b);
    ir_get_phis(c, old, variables);
    ir_copy_block(c, old->blocks[0]);
    ir_while(c->b, ir_copy_of(c, old->operands[0]));
    ir_copy_block(c, old->blocks[1]);
    ir_set_phis(c, old, variables, 1);
    ir_end_loop(c->b);
    ir_get_phis(c, old, variables);
}

static void copy_if(Copier *c, const Value *old, Variable **variables)
{
    Builder *b = c->b;
    if (ir_copy_of(c, old->operands[0])->opcode == IR_CONSTANT) {
        unsigned arm = !ir_copy_of(c, old->operands[0])->number.integer;
        ir_copy_block(c, old->blocks[arm]);
        ir_set_phis(c, old, variables, arm);
    } else {
        ir_if(b, ir_copy_of(c, old->operands[0]));
        ir_copy_block(c, old->blocks[0]);
        ir_set_phis(c, old, variables, 0);
        ir_else(b);
        ir_copy_block(c, old->blocks[1]);
        ir_set_phis(c, old, variables, 1);
        ir_end_if(b);
    }
    ir_get_phis(c, old, variables);
}

static void copy_value(Copier *c, const Value *old)
{
    Value *copy = c->replace ? c->replace(c, old) : NULL;
    if (!copy && ir_is_control(old))
        (old->opcode == IR_LOOP ? ir_copy_loop : copy_if)(c, old, ir_carry_phis(c, old));
    else
        c->copies[old->id] = copy ? copy : ir_copy_as_it_is(c, old);
}

void ir_copy_block(Copier *c, const Block *block)
{
    vec_each (value, block->values)
        copy_value(c, *value);
}

Values ir_inline(Builder *b, const Routine *routine, IrReplacer *replace, void *context)
{
    Copier c = {b, NEW_ARRAY(b->arena, Value *, routine->value_count), replace, context};
    vec_each (leaf, routine->leaves)
        copy_value(&c, *leaf);
    ir_copy_block(&c, routine->body);
    Values results = {0};
    vec_each (result, routine->results)
        vec_push(b->arena, results, ir_copy_of(&c, *result));
    return results;
}

Routine *ir_copy(Arena *arena, const Routine *routine, IrReplacer *replace, void *context)
{
    Builder b = ir_begin(arena);
    b.routine->results = ir_inline(&b, routine, replace, context);
    return ir_finish(&b);
}
