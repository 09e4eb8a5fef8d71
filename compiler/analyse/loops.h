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

/* A phi that moves by a constant step, or stays, and that the loop's condition bounds. */
Counter counter_of(const Value *phi);

/* The counter of a loop that always takes its step, and ends for no other reason. */
Counter plain_counter(const Value *loop);

/* Whether a value is the same in every round of a loop. */
bool is_loop_invariant(const Value *value, const Value *loop);

#endif
