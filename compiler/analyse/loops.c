#include "analyse/loops.h"

enum { SEARCH_DEPTH = 6 };

static bool is_invariant(const Value *value, const Value *loop, unsigned depth)
{
    if (ir_precedes_loop(value, loop))
        return true;
    bool is_pure =
        value->opcode < IR_EXCLUSIVE || (value->opcode == IR_LOAD && !value->memory->writable);
    for (unsigned i = 0; is_pure && i < value->count; i++)
        is_pure = depth && is_invariant(value->operands[i], loop, depth - 1);
    return is_pure;
}

static bool is_loop_invariant(const Value *value, const Value *loop)
{
    return is_invariant(value, loop, SEARCH_DEPTH);
}

int64_t step_of(const Value *next, const Value *phi)
{
    if ((!ir_is_binary(next, OP_ADD) && !ir_is_binary(next, OP_SUB)) || next->operands[0] != phi ||
        next->operands[1]->opcode != IR_CONSTANT || !is_integer(phi->type))
        return 0;
    int64_t amount = next->operands[1]->number.integer;
    return amount < -INT32_MAX || amount > INT32_MAX ? 0 : next->op == OP_ADD ? amount : -amount;
}

static void find_bound(Counter *counter, const Value *condition, unsigned depth)
{
    for (int side = 0; side < 2 && depth && ir_is_binary(condition, OP_AND); side++)
        find_bound(counter, condition->operands[side], depth - 1);
    bool falls = counter->step < 0;
    if ((ir_is_binary(condition, OP_LT) || ir_is_binary(condition, OP_LE)) &&
        condition->operands[falls] == counter->phi &&
        is_loop_invariant(condition->operands[!falls], counter->phi->owner)) {
        counter->bound = condition->operands[!falls];
        counter->includes_bound = condition->op == OP_LE;
    }
}

Counter counter_of(const Value *phi)
{
    const Value *next = phi->operands[1];
    Counter counter = {.phi = phi};
    if (!is_integer(phi->type))
        return counter;
    /* After a break the step is skipped. */
    if (next->opcode == IR_SELECT && (next->operands[1] == phi || next->operands[2] == phi))
        next = next->operands[next->operands[1] == phi ? 2 : 1];
    if ((counter.step = step_of(next, phi)))
        find_bound(&counter, phi->owner->operands[0], SEARCH_DEPTH);
    return counter;
}

Counter plain_counter(const Value *loop)
{
    const Value *condition = loop->operands[0];
    for (int side = 0; side < 2 && condition->opcode == IR_BINARY && is_comparison(condition->op);
         side++) {
        const Value *phi = condition->operands[side];
        if (phi->owner == loop && step_of(phi->operands[1], phi) && counter_of(phi).bound)
            return counter_of(phi);
    }
    return (Counter){0};
}

const Value *induction_step(const Value *phi, bool *negated)
{
    const Value *next = phi->operands[1];
    *negated = ir_is_binary(next, OP_SUB);
    if (!*negated && !ir_is_binary(next, OP_ADD))
        return NULL;
    const Value *step = next->operands[0] == phi                ? next->operands[1]
                        : next->operands[1] == phi && !*negated ? next->operands[0]
                                                                : NULL;
    return step && ir_precedes_loop(step, phi->owner) ? step : NULL;
}

bool depends_on(const Value *index, const Value *variable)
{
    bool depends = index == variable;
    for (unsigned i = 0; !depends && index->opcode != IR_PHI && i < index->count; i++)
        depends = depends_on(index->operands[i], variable);
    return depends;
}

static bool stays_put(const Value *value, const Value *variable)
{
    return variable->owner ? is_loop_invariant(value, variable->owner)
                           : !depends_on(value, variable);
}

static bool moves_with(const Value *value, const Value *variable, unsigned depth)
{
    if (value == variable || !depth || value->type < INT || !is_integer(value->type))
        return value == variable;
    if (value->opcode == IR_CONVERT) {
        /* Widening would turn a wrap into a jump. */
        const Value *source = value->operands[0];
        bool cannot_wrap = source == variable || (source->opcode == IR_CONVERT && source->exact);
        return (cannot_wrap || scalar_size(value->type) <= scalar_size(source->type)) &&
               moves_with(source, variable, depth - 1);
    }
    for (int side = 0; side < (ir_is_binary(value, OP_ADD) ? 2 : ir_is_binary(value, OP_SUB));
         side++)
        if (stays_put(value->operands[!side], variable))
            return moves_with(value->operands[side], variable, depth - 1);
    return false;
}

bool walks_along_row(const Value *load, const Value *variable)
{
    for (unsigned d = 1; d < load->count; d++)
        if (!stays_put(load->operands[d], variable))
            return false;
    return moves_with(load->operands[0], variable, SEARCH_DEPTH);
}

/* `budget` bounds the work, since an expression may use one value many times. */
static bool follows_from(const Value *value, bool positions, const Value *counter, unsigned *budget)
{
    if (value == counter || value->opcode <= IR_FLAG || (positions && value->opcode == IR_POSITION))
        return true;
    bool follows = value->opcode >= IR_BINARY && value->opcode <= IR_MATH && *budget;
    *budget -= follows;
    for (unsigned i = 0; follows && i < value->count; i++)
        follows = follows_from(value->operands[i], positions, counter, budget);
    return follows;
}

enum { LARGEST_EXPRESSION = 64 };

bool is_launch_constant(const Value *value)
{
    return follows_from(value, false, NULL, &(unsigned){LARGEST_EXPRESSION});
}

bool is_index_expression(const Value *value, const Value *counter)
{
    return follows_from(value, true, counter, &(unsigned){LARGEST_EXPRESSION});
}
