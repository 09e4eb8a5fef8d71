#include "analyse/selection.h"

typedef struct {
    const bool *is_free;
    Selection found;
    const Value *candidate;
    unsigned field;
    bool is_filtered; /* some elements do not take part */
} Matcher;

typedef struct {
    const Value *condition, *yes, *no;
} Choice;

/* Looks through conversions that keep every value. */
static const Value *narrowest(const Value *value)
{
    for (; value->opcode == IR_CONVERT; value = value->operands[0]) {
        Scalar from = value->operands[0]->type, to = value->type;
        if (is_float(from) != is_float(to) || scalar_size(from) >= scalar_size(to) ||
            (is_signed(from) && !is_signed(to)))
            break;
    }
    return value;
}

static Choice choice_of(const Value *value)
{
    if (value->opcode == IR_SELECT)
        return (Choice){value->operands[0], value->operands[1], value->operands[2]};
    if (value->opcode == IR_PHI && value->owner->opcode == IR_IF)
        return (Choice){value->owner->operands[0], value->operands[0], value->operands[1]};
    return (Choice){0};
}

static bool is_accumulator(const Value *value, unsigned field)
{
    return value->opcode == IR_ACCUMULATOR && value->index == field;
}

/* Takes the first comparison of a field with a free value that a result depends on. */
static void find_test(Matcher *m, const Value *value, unsigned depth)
{
    if (m->is_free[value->id] || m->found.test || !depth)
        return;
    for (unsigned side = 0; side < 2 && (ir_is_binary(value, OP_LT) || ir_is_binary(value, OP_LE));
         side++) {
        const Value *key = narrowest(value->operands[side]);
        if (key->opcode == IR_ACCUMULATOR && m->is_free[value->operands[!side]->id]) {
            m->found = (Selection){value, key->index, side ? OP_MIN : OP_MAX, value->op == OP_LE};
            m->candidate = narrowest(value->operands[!side]);
        }
    }
    if (value->owner)
        find_test(m, value->owner->operands[0], depth - 1);
    for (unsigned i = 0; i < value->count; i++)
        find_test(m, value->operands[i], depth - 1);
}

/* Whether a condition is the test, alone or together with free ones. */
static bool needs_test(Matcher *m, const Value *condition)
{
    Choice both = choice_of(condition);
    if (condition == m->found.test)
        return true;
    if (ir_is_binary(condition, OP_AND))
        both = (Choice){condition->operands[0], condition->operands[1]};
    else if (!both.condition || !ir_is_integer(both.no, false))
        return false;
    m->is_filtered = true;
    return m->is_free[both.yes->id] ? needs_test(m, both.condition)
                                    : m->is_free[both.condition->id] && needs_test(m, both.yes);
}

/* Between integers, the builder has made the key's choice a min or a max. */
static Choice choice_of_key(const Matcher *m, const Value *key)
{
    for (unsigned side = 0; side < 2 && ir_is_binary(key, m->found.op) && is_integer(key->type);
         side++)
        if (is_accumulator(key->operands[side], m->found.key))
            return (Choice){m->found.test, key->operands[!side], key->operands[side]};
    return choice_of(key);
}

static bool change_together(Matcher *m, const Value *key, const Value *field, bool has_won)
{
    if (is_accumulator(key, m->found.key)) {
        m->is_filtered |= has_won;
        return is_accumulator(field, m->field);
    }
    if (m->is_free[key->id])
        return has_won && m->is_free[field->id] && ir_same_form(narrowest(key), m->candidate);
    Choice of_key = choice_of_key(m, key), of_field = field == key ? of_key : choice_of(field);
    if (!of_key.condition || of_key.condition != of_field.condition)
        return false;
    bool is_free = m->is_free[of_key.condition->id];
    m->is_filtered |= is_free;
    return (is_free || needs_test(m, of_key.condition)) &&
           change_together(m, of_key.yes, of_field.yes, has_won || !is_free) &&
           (is_free
                ? change_together(m, of_key.no, of_field.no, has_won)
                : is_accumulator(of_key.no, m->found.key) && is_accumulator(of_field.no, m->field));
}

Selection find_selection(const Routine *body, const bool *is_free, unsigned field)
{
    enum { SEARCH_DEPTH = 8 };
    Matcher m = {is_free, .field = field};
    find_test(&m, body->results.items[field], SEARCH_DEPTH);
    if (!m.found.test)
        return m.found;
    const Value *key = body->results.items[m.found.key];
    /* No integer can stand for an element that takes no part, if it would win a tie. */
    bool is_clear = change_together(&m, key, body->results.items[field], false) &&
                    !(m.is_filtered && m.found.last_wins && is_integer(key->type));
    return is_clear ? m.found : (Selection){0};
}
