#include "schedule/exits.h"

#include "analyse/loops.h"
#include "analyse/variance.h"
#include "ir/builder.h"

enum { SEARCH_DEPTH = 6 };

typedef enum { UNKNOWN, IS_FALSE, IS_TRUE } Truth;

typedef struct {
    const Value *condition;
    Truth truth;
} Assumption;

typedef struct {
    const Variance *variance;
    Truth *settled; /* by id */
    bool makes_twins;
} Exits;

static Truth opposite(Truth truth)
{
    return truth == IS_TRUE ? IS_FALSE : truth == IS_FALSE ? IS_TRUE : UNKNOWN;
}

/* The builder turns the negation of most comparisons into another comparison. */
static bool negates(const Value *a, const Value *b)
{
    if (a->opcode == IR_NOT)
        return a->operands[0] == b;
    if (a->opcode != IR_BINARY || b->opcode != IR_BINARY)
        return false;
    bool swaps = a->op == OP_LT && b->op == OP_LE && !is_float(a->operands[0]->type);
    return (swaps || (a->op == OP_EQ && b->op == OP_NE)) && a->operands[0] == b->operands[swaps] &&
           a->operands[1] == b->operands[!swaps];
}

static Truth truth_of(const Value *value, Assumption given)
{
    if (value == given.condition)
        return given.truth;
    return negates(value, given.condition) || negates(given.condition, value)
               ? opposite(given.truth)
               : UNKNOWN;
}

/* What an arm of an `if` computes is at hand only inside it. */
static const Value *chosen(const Value *value, Assumption given, bool enters_arms)
{
    bool is_select = value->opcode == IR_SELECT;
    if (!is_select && (!enters_arms || !value->owner || value->owner->opcode != IR_IF))
        return value;
    Truth truth = truth_of((is_select ? value : value->owner)->operands[0], given);
    return truth == UNKNOWN
               ? value
               : chosen(value->operands[is_select + (truth == IS_FALSE)], given, enters_arms);
}

/* The phi that ends the loop once it is set. */
static const Value *find_flag(const Value *loop, const Value *condition, unsigned depth)
{
    if (condition->opcode == IR_NOT && condition->operands[0]->owner == loop)
        return condition->operands[0];
    const Value *flag = NULL;
    for (int side = 0; side < 2 && depth && !flag && ir_is_binary(condition, OP_AND); side++)
        flag = find_flag(loop, condition->operands[side], depth - 1);
    return flag;
}

static bool is_arithmetic(const Value *value, const Value *loop, unsigned *budget)
{
    if (ir_precedes_loop(value, loop) || value->owner == loop || value->block == loop->blocks[0])
        return true;
    bool is = value->opcode <= IR_MATH && *budget;
    *budget -= is;
    for (unsigned i = 0; is && i < value->count; i++)
        is = is_arithmetic(value->operands[i], loop, budget);
    return is;
}

/* Whether the round that breaks leaves no trace, and its test can run when no round does. */
static bool can_test_first(const Exits *exits, const Value *loop, const Value *flag)
{
    enum { LARGEST_TEST = 256 };
    const Assumption breaks = {flag->operands[1], IS_TRUE};
    bool can = ir_is_integer(flag->operands[0], false) &&
               is_arithmetic(breaks.condition, loop, &(unsigned){LARGEST_TEST});
    vec_each (phi, loop->phis)
        can = can && (!exits->variance[(*phi)->id].escapes ||
                      chosen((*phi)->operands[1], breaks, true) == *phi);
    vec_each (entry, loop->blocks[1]->values) {
        Truth truth = (*entry)->opcode == IR_IF ? truth_of((*entry)->operands[0], breaks) : UNKNOWN;
        can = can && ir_is_pure(truth == UNKNOWN ? &(Block){{entry, 1, 0}}
                                                 : (*entry)->blocks[truth == IS_FALSE]);
    }
    return can;
}

/* Moves the test of a break into the loop's condition. */
static void copy_with_test_first(Copier *c, const Value *loop, const Value *flag)
{
    const Exits *exits = c->context;
    Builder *b = c->b;
    const Assumption goes_on = {flag->operands[1], IS_FALSE};
    Variable **variables = ir_carry_phis(c, loop);
    ir_loop(b);
    ir_get_phis(c, loop, variables);
    c->copies[flag->id] = ir_integer(b, BOOL, false);
    ir_copy_block(c, loop->blocks[0]);
    ir_while(b, ir_binary(b, OP_AND, ir_copy_of(c, loop->operands[0]),
                          ir_not(b, ir_copy_early(c, loop, goes_on.condition))));
    vec_each (value, loop->blocks[1]->values)
        exits->settled[(*value)->id] = truth_of(*value, goes_on);
    ir_copy_block(c, loop->blocks[1]);
    ir_set_phis(c, loop, variables, 1);
    ir_end_loop(b);
    ir_get_phis(c, loop, variables);
}

/* Only what is seen after the loop needs to stop at a break. */
static void copy_with_free_phis(Copier *c, const Value *loop, const Value *flag)
{
    const Exits *exits = c->context;
    Builder *b = c->b;
    Variable **inside = ir_carry_phis(c, loop), **after = ir_carry_phis(c, loop);
    ir_loop(b);
    ir_get_phis(c, loop, inside);
    ir_copy_block(c, loop->blocks[0]);
    ir_while(b, ir_copy_of(c, loop->operands[0]));
    ir_copy_block(c, loop->blocks[1]);
    for (size_t i = 0; i < loop->phis.count; i++) {
        const Value *phi = loop->phis.items[i], *next = phi->operands[1];
        const Value *free =
            flag ? chosen(next, (Assumption){flag->operands[1], IS_FALSE}, false) : next;
        if (exits->variance[phi->id].escapes && !(exits->makes_twins && step_of(free, phi))) {
            after[i] = inside[i];
            free = next;
        }
        ir_set(b, inside[i], ir_copy_of(c, free));
        ir_set(b, after[i], ir_copy_of(c, next));
    }
    ir_end_loop(b);
    ir_get_phis(c, loop, after);
}

static Value *simplify(Copier *c, const Value *old)
{
    const Exits *exits = c->context;
    if (exits->settled[old->id] != UNKNOWN)
        return ir_integer(c->b, BOOL, exits->settled[old->id] == IS_TRUE);
    if (old->opcode != IR_LOOP || !varies_along_x(exits->variance[old->operands[0]->id]))
        return NULL;
    /* The head runs once more after a break, and must not mind with what. */
    const Value *flag =
        ir_only_computes(old->blocks[0]) ? find_flag(old, old->operands[0], SEARCH_DEPTH) : NULL;
    (flag && can_test_first(exits, old, flag) ? copy_with_test_first : copy_with_free_phis)(c, old,
                                                                                            flag);
    return ir_integer(c->b, BOOL, true);
}

static Routine *copy_simplified(Arena *arena, const Routine *routine, bool makes_twins)
{
    Exits exits = {analyse_variance(arena, routine), NEW_ARRAY(arena, Truth, routine->value_count),
                   makes_twins};
    return ir_copy(arena, routine, simplify, &exits);
}

Routine *simplify_exits(Arena *arena, const Routine *routine)
{
    return copy_simplified(arena, routine, false);
}

Routine *share_counters(Arena *arena, const Routine *routine)
{
    return copy_simplified(arena, routine, true);
}
