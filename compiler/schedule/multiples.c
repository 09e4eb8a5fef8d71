#include "schedule/multiples.h"

static bool is_multiple(const Value *value, bool trusts_uniforms)
{
    Value *const *operands = value->operands;
    if (!is_integer(value->type) || value->type == BOOL)
        return false;
    switch (value->opcode) {
    case IR_CONSTANT: return value->number.integer % BRT_STAGED_CHUNK == 0;
    case IR_UNIFORM: return trusts_uniforms;
    case IR_PHI: return true;
    case IR_CONVERT: return is_multiple(operands[0], trusts_uniforms);
    case IR_BINARY:
        if (value->op == OP_MUL)
            return is_multiple(operands[0], trusts_uniforms) ||
                   is_multiple(operands[1], trusts_uniforms);
        return (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_MIN ||
                value->op == OP_MAX) &&
               is_multiple(operands[0], trusts_uniforms) &&
               is_multiple(operands[1], trusts_uniforms);
    default: return false;
    }
}

static void mark_uniforms(Builder *b, Value *value)
{
    if (is_multiple(value, false))
        return;
    if (value->opcode == IR_UNIFORM && value->slot.kind == BRT_SLOT_START) {
        /* A launch's parts start whole groups from the origin. */
        mark_uniforms(b, ir_uniform(b, BRT_SLOT_ORIGIN, 0, value->slot.index));
    } else if (value->opcode == IR_UNIFORM) {
        value->slot.aligns = true;
    } else if (ir_is_binary(value, OP_MUL)) {
        mark_uniforms(b, value->operands[is_multiple(value->operands[1], true)]);
    } else {
        for (unsigned i = 0; i < value->count; i++)
            mark_uniforms(b, value->operands[i]);
    }
}

bool require_multiple(Builder *b, Value *index)
{
    bool is_shown = is_multiple(index, true);
    if (is_shown)
        mark_uniforms(b, index);
    return is_shown;
}
