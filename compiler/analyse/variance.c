/* Starts from the hope that nothing varies, and repeats until nothing changes. */
#include "analyse/variance.h"

typedef struct {
    Variance *of;
    bool *open; /* loops that the search for escapes is inside */
    bool first_round, changed;
} Analysis;

static void note_use(Analysis *a, const Value *used)
{
    if (used->opcode == IR_PHI && used->owner->opcode == IR_LOOP && !a->open[used->owner->id])
        a->of[used->id].escapes = true;
}

static void find_escapes(Analysis *a, const Block *block)
{
    vec_each (entry, block->values) {
        const Value *value = *entry;
        a->open[value->id] = true;
        for (unsigned i = 0; i < value->count; i++)
            note_use(a, value->operands[i]);
        for (int i = 0; i < 2 && ir_is_control(value); i++)
            find_escapes(a, value->blocks[i]);
        vec_each (phi, value->phis)
            for (int i = 0; i < 2; i++)
                note_use(a, (*phi)->operands[i]);
        a->open[value->id] = false;
    }
}

/* Something that depends on both in an unknown way. */
static Variance mix(Variance a, Variance b)
{
    return (Variance){.irregular = varies_along_x(a) || varies_along_x(b),
                      .along_y = a.along_y || b.along_y};
}

/* One or the other, as `chooser` decides. */
static Variance either(Variance a, Variance b, Variance chooser)
{
    Variance result = mix(mix(a, b), chooser);
    if (!a.irregular && !b.irregular && a.stride == b.stride && !varies_along_x(chooser))
        return (Variance){.stride = a.stride, .along_y = result.along_y};
    return result;
}

static Variance of_binary(const Analysis *a, const Value *value)
{
    Variance left = a->of[value->operands[0]->id], right = a->of[value->operands[1]->id];
    Variance result = mix(left, right);
    const Value *factor = value->operands[1];
    bool scales = (value->op == OP_MUL || value->op == OP_SHL) && factor->opcode == IR_CONSTANT;
    if (value->type == BOOL || is_float(value->type) || left.irregular || right.irregular ||
        (value->op > OP_SUB && !scales))
        return result;
    Number stride = number_apply(value->op, value->type, (Number){left.stride},
                                 scales ? factor->number : (Number){right.stride});
    return (Variance){.stride = stride.integer, .along_y = result.along_y};
}

/* Widening would turn a wrap into a jump. */
static bool keeps_stride(const Value *conversion)
{
    Scalar from = conversion->operands[0]->type, to = conversion->type;
    return is_integer(from) && is_integer(to) && to != BOOL && scalar_size(to) <= scalar_size(from);
}

static Variance of_phi(const Analysis *a, const Value *phi)
{
    Variance first = a->of[phi->operands[0]->id], second = a->of[phi->operands[1]->id];
    Variance condition = a->of[phi->owner->operands[0]->id];
    if (phi->owner->opcode == IR_IF)
        return either(first, second, condition);
    /* Instances that are still in a loop have all gone round equally often. */
    return a->first_round
               ? first
               : either(first, second, a->of[phi->id].escapes ? condition : (Variance){0});
}

static Variance of_value(const Analysis *a, const Value *value)
{
    Variance result = {0};
    for (unsigned i = 0; i < value->count; i++)
        result = mix(result, a->of[value->operands[i]->id]);
    switch (value->opcode) {
    case IR_POSITION: return (Variance){.stride = value->index == 0, .along_y = value->index == 1};
    case IR_GROUP_POSITION: return (Variance){.irregular = true, .along_y = true};
    case IR_BINARY: return of_binary(a, value);
    case IR_PHI: return of_phi(a, value);
    case IR_SELECT:
        return either(a->of[value->operands[1]->id], a->of[value->operands[2]->id],
                      a->of[value->operands[0]->id]);
    case IR_CONVERT: {
        Variance inner = a->of[value->operands[0]->id];
        if (inner.irregular || !keeps_stride(value))
            return result;
        return (Variance){.stride = scalar_wrap(value->type, (uint64_t)inner.stride),
                          .along_y = inner.along_y};
    }
    default:
        return ir_has_effect(value) || is_local_array(value->memory)
                   ? (Variance){.irregular = true, .along_y = true}
                   : result;
    }
}

static void visit(void *context, Value *value)
{
    Analysis *a = context;
    Variance *known = &a->of[value->id], found = of_value(a, value);
    found.escapes = known->escapes;
    if (!a->first_round) {
        found.irregular |= known->irregular || found.stride != known->stride;
        found.along_y |= known->along_y;
    }
    if (found.irregular)
        found.stride = 0;
    a->changed |= found.irregular != known->irregular || found.along_y != known->along_y;
    *known = found;
}

const Variance *analyse_variance(Arena *arena, const Routine *routine)
{
    Analysis a = {.of = NEW_ARRAY(arena, Variance, routine->value_count),
                  .open = NEW_ARRAY(arena, bool, routine->value_count),
                  .first_round = true};
    find_escapes(&a, routine->body);
    vec_each (result, routine->results)
        note_use(&a, *result);
    ir_walk(routine, visit, &a);
    a.first_round = false;
    do {
        a.changed = false;
        ir_walk(routine, visit, &a);
    } while (a.changed);
    return a.of;
}

/* A short period would break every vector. */
static bool is_long_period(const Value *period)
{
    enum { SHORTEST = 63 };
    return period->opcode != IR_CONSTANT || period->number.integer >= SHORTEST;
}

static bool mostly_steps(const Variance *of, const Value *value, unsigned depth)
{
    if (!of[value->id].irregular || !depth || !is_integer(value->type))
        return of[value->id].stride == 1;
    Value *const *operands = value->operands;
    if (value->opcode == IR_CONVERT)
        return mostly_steps(of, operands[0], depth - 1);
    if (value->opcode == IR_SELECT || (value->owner && value->owner->opcode == IR_IF))
        return mostly_steps(of, operands[value->count - 2], depth - 1) ||
               mostly_steps(of, operands[value->count - 1], depth - 1);
    if (value->opcode != IR_BINARY)
        return false;
    int side = operator_commutes(value->op) && varies_along_x(of[operands[1]->id]);
    bool keeps_steps = value->op == OP_REM || value->op == OP_AND
                           ? is_long_period(operands[!side])
                           : value->op <= OP_SUB || value->op == OP_MIN || value->op == OP_MAX;
    return keeps_steps && !varies_along_x(of[operands[!side]->id]) &&
           mostly_steps(of, operands[side], depth - 1);
}

bool is_mostly_consecutive(const Variance *of, const Value *subscript)
{
    enum { SEARCH_DEPTH = 8 };
    return mostly_steps(of, subscript, SEARCH_DEPTH);
}
