/* Copies a routine through a builder, which simplifies it on the way. */
#include "ir/builder.h"

typedef struct {
    Builder *b;
    Value **copies;
    IrReplacer *replace;
    void *context;
} Copier;

static void copy_block(Copier *c, const Block *block);

static Value *copy_of(const Copier *c, const Value *old)
{
    while (old->same_as)
        old = old->same_as;
    return c->copies[old->id];
}

static void copy_value(Copier *c, const Value *old)
{
    Value *copy = c->replace ? c->replace(c->context, c->b, old) : NULL;
    if (!copy) {
        Value **operands = NEW_ARRAY(c->b->arena, Value *, old->count);
        for (unsigned i = 0; i < old->count; i++)
            operands[i] = copy_of(c, old->operands[i]);
        copy = ir_add(c->b, old, operands, old->count);
    }
    c->copies[old->id] = copy;
}

static void set_phis(Copier *c, const Value *old, Variable **variables, unsigned operand)
{
    for (size_t i = 0; i < old->phis.count; i++)
        if (variables[i])
            ir_set(c->b, variables[i], copy_of(c, old->phis.items[i]->operands[operand]));
}

static void get_phis(Copier *c, const Value *old, Variable **variables)
{
    for (size_t i = 0; i < old->phis.count; i++)
        if (variables[i])
            c->copies[old->phis.items[i]->id] = ir_get(c->b, variables[i]);
}

static void copy_control(Copier *c, const Value *old)
{
    Builder *b = c->b;
    Variable **variables = NEW_ARRAY(b->arena, Variable *, old->phis.count);
    for (size_t i = 0; i < old->phis.count; i++) {
        const Value *phi = old->phis.items[i];
        if (!phi->same_as)
            variables[i] = ir_variable(b, phi->hint,
                                       old->opcode == IR_LOOP
                                           ? copy_of(c, phi->operands[0])
                                           : ir_constant(b, phi->type, phi->lanes, (Number){0}));
    }
    if (old->opcode == IR_LOOP) {
        ir_loop(b);
        get_phis(c, old, variables);
        copy_block(c, old->blocks[0]);
        ir_while(b, copy_of(c, old->operands[0]));
        copy_block(c, old->blocks[1]);
        set_phis(c, old, variables, 1);
        ir_end_loop(b);
    } else if (copy_of(c, old->operands[0])->opcode == IR_CONSTANT) {
        unsigned arm = !copy_of(c, old->operands[0])->number.integer;
        copy_block(c, old->blocks[arm]);
        set_phis(c, old, variables, arm);
    } else {
        ir_if(b, copy_of(c, old->operands[0]));
        copy_block(c, old->blocks[0]);
        set_phis(c, old, variables, 0);
        ir_else(b);
        copy_block(c, old->blocks[1]);
        set_phis(c, old, variables, 1);
        ir_end_if(b);
    }
    get_phis(c, old, variables);
}

static void copy_block(Copier *c, const Block *block)
{
    vec_each (value, block->values) {
        if (ir_is_control(*value))
            copy_control(c, *value);
        else
            copy_value(c, *value);
    }
}

Values ir_inline(Builder *b, const Routine *routine, IrReplacer *replace, void *context)
{
    Copier c = {b, NEW_ARRAY(b->arena, Value *, routine->value_count), replace, context};
    vec_each (leaf, routine->leaves)
        copy_value(&c, *leaf);
    copy_block(&c, routine->body);
    Values results = {0};
    vec_each (result, routine->results)
        vec_push(b->arena, results, copy_of(&c, *result));
    return results;
}

Routine *ir_copy(Arena *arena, const Routine *routine, IrReplacer *replace, void *context)
{
    Builder b = ir_begin(arena);
    b.routine->results = ir_inline(&b, routine, replace, context);
    return ir_finish(&b);
}
