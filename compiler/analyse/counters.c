#include "analyse/counters.h"

#include "analyse/loops.h"
#include "ir/builder.h"

#include <math.h>

typedef struct {
    Value **wholes;  /* by old id: the integer that a float phi equals */
    bool *is_closed; /* by old id: a phi whose range a launch can work out */
    bool *in_subscript;
    bool changed;
} Rewrite;

static bool is_whole_within(const Rewrite *r, const Value *value, unsigned *budget)
{
    if (value->type != FLOAT || !*budget)
        return false;
    --*budget;
    switch (value->opcode) {
    case IR_CONSTANT:
        return fabs(value->number.real) <= EXACT_LIMIT &&
               value->number.real == floor(value->number.real);
    case IR_UNIFORM: return true;
    case IR_PHI: return r->wholes[value->id];
    case IR_CONVERT: {
        const Value *source = value->operands[0];
        return is_integer(source->type) && source->type != ULONG &&
               (r->is_closed[source->id] || is_index_expression(source, NULL));
    }
    case IR_BINARY:
    case IR_MATH:
    case IR_NEGATE: {
        bool is_whole = value->opcode == IR_MATH ? word_in(value->name, "fma floor round ")
                                                 : value->op != OP_DIV;
        for (unsigned i = 0; is_whole && i < value->count; i++)
            is_whole = is_whole_within(r, value->operands[i], budget);
        return is_whole;
    }
    default: return false;
    }
}

static bool is_whole(const Rewrite *r, const Value *value)
{
    return is_whole_within(r, value, &(unsigned){64});
}

static Value *as_long(Builder *b, Value *value)
{
    return ir_convert(b, LONG, value);
}

static void require_exact(Builder *b, Value *wide)
{
    Value *shifted = ir_binary(b, OP_ADD, wide, ir_integer(b, LONG, EXACT_LIMIT));
    if (wide->opcode != IR_CONSTANT || wide->number.integer < -EXACT_LIMIT ||
        wide->number.integer > EXACT_LIMIT)
        ir_add(b, &(Value){.opcode = IR_PREMISE}, &shifted, 1);
}

/* The premise is on the wide result, which cannot have wrapped. */
static Value *exactly(Builder *b, Operator op, Value *left, Value *right)
{
    require_exact(b, ir_binary(b, op, as_long(b, left), as_long(b, right)));
    return ir_binary(b, op, left, right);
}

static Value *whole_of(Copier *c, const Value *value)
{
    const Rewrite *r = c->context;
    Builder *b = c->b;
    Value *x[3] = {NULL};
    switch (value->opcode) {
    case IR_PHI: return r->wholes[value->id];
    case IR_CONSTANT: return ir_number(b, INT, value->number.real);
    case IR_UNIFORM:
    case IR_CONVERT: {
        Value *source = ir_copy_of(c, value->count ? value->operands[0] : value);
        require_exact(b, as_long(b, source));
        return ir_add(b, &(Value){IR_CONVERT, INT, .exact = value->exact, .index = value->index},
                      &source, 1);
    }
    default: break;
    }
    x[0] = whole_of(c, value->operands[0]);
    for (unsigned i = 1; i < value->count; i++)
        x[i] = whole_of(c, value->operands[i]);
    if (x[2])
        return exactly(b, OP_ADD, exactly(b, OP_MUL, x[0], x[1]), x[2]);
    return x[1]                         ? exactly(b, value->op, x[0], x[1])
           : value->opcode == IR_NEGATE ? ir_negate(b, x[0])
                                        : x[0];
}

/* first + step * round */
typedef struct {
    Value *first, *step;
} Induction;

static Induction induction_of(Copier *c, const Value *phi)
{
    bool negated;
    const Value *step = induction_step(phi, &negated);
    bool is_real = phi->type == FLOAT;
    if (!step || (is_real ? !is_whole(c->context, phi->operands[0]) || !is_whole(c->context, step)
                          : phi->type < INT || phi->type > ULONG))
        return (Induction){0};
    Value *first = is_real ? whole_of(c, phi->operands[0]) : ir_copy_of(c, phi->operands[0]);
    Value *amount = is_real ? whole_of(c, step) : ir_copy_of(c, step);
    return (Induction){first, negated ? ir_negate(c->b, amount) : amount};
}

/* A phi that a loop's condition compares with a constant of the launch, in the direction of its
   constant step. */
typedef struct {
    const Value *phi; /* NULL if there is none */
    const Value *bound;
    int64_t step;
    bool is_unsigned;
    bool is_unusual; /* in its type or its test, so that no other analysis takes it for a counter */
} Governor;

static bool has_countable_type(const Rewrite *r, const Value *phi, const Value *amount,
                               const Value *bound)
{
    if (phi->type == FLOAT)
        return is_whole(r, amount) && is_whole(r, bound) && is_whole(r, phi->operands[0]);
    return phi->type >= INT && phi->type <= ULONG &&
           (is_float(bound->type) ? is_whole(r, bound)
                                  : scalar_size(bound->type) >= scalar_size(phi->type));
}

static Governor find_governor(const Rewrite *r, const Value *loop)
{
    const Value *test = loop->operands[0];
    bool is_ordered = ir_is_binary(test, OP_LT) || ir_is_binary(test, OP_LE), negated;
    for (int side = 0; side < 2 && (is_ordered || ir_is_binary(test, OP_NE)); side++) {
        const Value *phi = test->operands[side], *bound = test->operands[!side];
        if (phi->opcode == IR_CONVERT && is_integer(phi->operands[0]->type))
            phi = phi->operands[0];
        const Value *amount = phi->owner == loop ? induction_step(phi, &negated) : NULL;
        if (!amount || amount->opcode != IR_CONSTANT || !is_launch_constant(bound) ||
            !is_launch_constant(phi->operands[0]) || !has_countable_type(r, phi, amount, bound))
            continue;
        int64_t step = phi->type == FLOAT ? (int64_t)amount->number.real : amount->number.integer;
        if (step == 0 || step <= -EXACT_LIMIT || step >= EXACT_LIMIT)
            continue;
        step = negated ? -step : step;
        bool is_unsigned =
            phi->type == UINT || phi->type == ULONG || bound->type == UINT || bound->type == ULONG;
        /* An unsigned number that falls may wrap past its bound. */
        if ((is_ordered ? (step < 0) == side : step * step == 1) && (step > 0 || !is_unsigned))
            return (Governor){phi, bound, step, is_unsigned,
                              !is_ordered || bound->type != phi->type || phi->type > UINT};
    }
    return (Governor){0};
}

/* Marks the phis of a loop that its subscripts depend on. */
typedef struct {
    const Value *loop;
    bool *marked;
    unsigned budget;
} Search;

static void mark_inductions(Search *search, const Value *value)
{
    if (value->owner == search->loop)
        search->marked[value->id] = true;
    for (unsigned i = 0; value->opcode <= IR_MATH && i < value->count && search->budget; i++) {
        search->budget--;
        mark_inductions(search, value->operands[i]);
    }
}

static void search_subscripts(void *context, Value *value)
{
    Search *search = context;
    for (unsigned d = 0; value->site && value->memory && d < value->memory->rank; d++) {
        search->budget = 64;
        mark_inductions(search, value->operands[d]);
    }
}

static void require_natural(Builder *b, Value *value)
{
    require_exact(b, ir_offset(b, as_long(b, value), -EXACT_LIMIT));
}

static Value *end_of_count(Copier *c, Governor governor, const Value *old)
{
    Value *end = old->type == FLOAT ? whole_of(c, old) : ir_copy_of(c, old);
    require_exact(c->b, as_long(c->b, end));
    end = ir_convert(c->b, INT, end);
    if (governor.is_unsigned)
        require_natural(c->b, end);
    return end;
}

static Value *count_rounds(Copier *c, const Value *loop, Governor governor)
{
    Builder *b = c->b;
    /* The head may compute the bound. */
    vec_each (phi, loop->phis)
        c->copies[(*phi)->id] = ir_copy_of(c, (*phi)->operands[0]);
    ir_copy_block(c, loop->blocks[0]);
    Value *first = end_of_count(c, governor, governor.phi->operands[0]),
          *limit = end_of_count(c, governor, governor.bound);
    Operator test = loop->operands[0]->op;
    int64_t step = governor.step, size = step > 0 ? step : -step;
    Value *distance = ir_binary(b, OP_SUB, step > 0 ? limit : first, step > 0 ? first : limit);
    if (test == OP_NE)
        require_natural(b, distance);
    if (governor.bound->type == FLOAT)
        exactly(b, OP_ADD, limit, ir_integer(b, INT, step));
    distance = ir_binary(b, OP_ADD, distance, ir_integer(b, INT, size - (test != OP_LE)));
    return ir_binary(b, OP_DIV, ir_binary(b, OP_MAX, distance, ir_integer(b, INT, 0)),
                     ir_integer(b, INT, size));
}

static Value *after_rounds(Builder *b, const Value *phi, Induction induction, Value *rounds)
{
    if (phi->type == FLOAT)
        return exactly(b, OP_ADD, induction.first, exactly(b, OP_MUL, induction.step, rounds));
    return ir_binary(b, OP_ADD, induction.first,
                     ir_binary(b, OP_MUL, induction.step, ir_convert(b, phi->type, rounds)));
}

/* A float phi is carried as before, for whatever uses it other than as a subscript. */
static void bind_phis(Copier *c, const Value *loop, const Induction *inductions,
                      Variable **variables, Value *rounds)
{
    Rewrite *r = c->context;
    for (size_t i = 0; i < loop->phis.count; i++) {
        const Value *phi = loop->phis.items[i];
        Value *closed = inductions[i].first ? after_rounds(c->b, phi, inductions[i], rounds) : NULL;
        r->is_closed[phi->id] = closed;
        r->wholes[phi->id] = phi->type == FLOAT ? closed : NULL;
        c->copies[phi->id] = closed && phi->type != FLOAT ? closed : ir_get(c->b, variables[i]);
    }
}

static Value *rewrite_loop(Copier *c, const Value *loop)
{
    Rewrite *r = c->context;
    Builder *b = c->b;
    Governor governor = find_governor(r, loop);
    Search search = {.loop = loop, .marked = r->in_subscript};
    bool head_is_pure = true, gains = governor.phi && governor.phi->type == FLOAT, negated;
    vec_each (value, loop->blocks[0]->values)
        head_is_pure &= (*value)->opcode <= IR_MATH;
    if (governor.phi)
        ir_walk_block(loop->blocks[1], search_subscripts, &search);
    vec_each (phi, loop->phis)
        gains |= search.marked[(*phi)->id] && induction_step(*phi, &negated) &&
                 (*phi != governor.phi || governor.step != 1 || governor.is_unusual);
    if (!governor.phi || !gains || !head_is_pure) {
        Counter counter = plain_counter(loop);
        if (counter.bound && is_index_expression(counter.bound, NULL) &&
            is_index_expression(counter.phi->operands[0], NULL))
            r->is_closed[counter.phi->id] = true;
        return NULL;
    }

    Induction *inductions = NEW_ARRAY(b->arena, Induction, loop->phis.count);
    Variable **variables = NEW_ARRAY(b->arena, Variable *, loop->phis.count);
    for (size_t i = 0; i < loop->phis.count; i++) {
        const Value *phi = loop->phis.items[i];
        if (search.marked[phi->id] || phi == governor.phi)
            inductions[i] = induction_of(c, phi);
        variables[i] = ir_variable(b, phi->hint, ir_copy_of(c, phi->operands[0]));
    }
    Value *rounds = count_rounds(c, loop, governor), *one = ir_integer(b, INT, 1);
    CountedLoop counted = ir_for(b, "round", ir_integer(b, INT, 0), rounds, one, one);
    bind_phis(c, loop, inductions, variables, counted.counter);
    ir_copy_block(c, loop->blocks[0]);
    ir_copy_block(c, loop->blocks[1]);
    for (size_t i = 0; i < loop->phis.count; i++)
        ir_set(b, variables[i], ir_copy_of(c, loop->phis.items[i]->operands[1]));
    ir_end_for(b, counted);
    bind_phis(c, loop, inductions, variables, rounds);
    r->changed = true;
    return rounds;
}

static Value *rewrite(Copier *c, const Value *old)
{
    Rewrite *r = c->context;
    if (old->opcode == IR_LOOP)
        return rewrite_loop(c, old);
    if (old->opcode != IR_CONVERT || old->type != INT || !is_whole(r, old->operands[0]) ||
        is_launch_constant(old))
        return NULL;
    r->changed = true;
    return whole_of(c, old->operands[0]);
}

Routine *recover_counters(Arena *arena, const Routine *routine)
{
    size_t count = routine->value_count;
    Rewrite r = {NEW_ARRAY(arena, Value *, count), NEW_ARRAY(arena, bool, count),
                 NEW_ARRAY(arena, bool, count), false};
    Routine *result = ir_copy(arena, routine, rewrite, &r);
    return r.changed ? result : NULL;
}
