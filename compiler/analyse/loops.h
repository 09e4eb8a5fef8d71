/* Recognizes loop counters. */
#ifndef BRCC_ANALYSE_LOOPS_H
#define BRCC_ANALYSE_LOOPS_H

#include "ir/ir.h"

typedef struct {
    const Value *phi;
    const Value *bound; /* does not change in the loop; NULL if this is no counter */
    int64_t step;
    bool includes_bound;
} Counter;

/* What `next` adds to an integer phi, if that is a constant; else 0. */
int64_t step_of(const Value *next, const Value *phi);

/* A phi that moves by a constant step, or stays, and that the loop's condition bounds. */
Counter counter_of(const Value *phi);

/* The counter of a loop that always takes its step, and ends for no other reason. */
Counter plain_counter(const Value *loop);

/* What a phi gains in every round, if that is one invariant value; `*negated` if it loses it. */
const Value *induction_step(const Value *phi, bool *negated);

/* For an index expression. */
bool depends_on(const Value *index, const Value *variable);

/* Whether each step of one in a counter takes the load one element further, unless its subscript
   wraps. If the subscripts are index expressions, the variable may also be a position. */
bool walks_along_row(const Value *load, const Value *variable);

/* Whether a value follows from constants alone, or with them from positions and one counter. */
bool is_launch_constant(const Value *value);
bool is_index_expression(const Value *value, const Value *counter);

#endif
