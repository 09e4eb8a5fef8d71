/* Combining the values of a reduction. Float sums are pairwise and compensated, so their error
   does not grow with the length. */
#ifndef BRCC_SCHEDULE_COMBINE_H
#define BRCC_SCHEDULE_COMBINE_H

#include "analyse/reduction.h"

typedef struct {
    const Reduction *reduction;
    Variable **totals, **errors;
} Accumulator;

/* `earlier` comes first in the stream. */
Values combine(Builder *b, const Reduction *reduction, Values earlier, Values later);

/* Combines neighbours until one is left. It overwrites `values`. */
Values combine_all(Builder *b, const Reduction *reduction, Values *values, size_t count);

/* What a reduction that is not a fold starts from. */
Values neutral_values(Builder *b, const Reduction *reduction, unsigned lanes);

/* The same for users to see: a float's min starts from infinity, not from NaN. */
Values starting_values(Builder *b, const Reduction *reduction);

Values lane_of(Builder *b, Values vectors, unsigned lane);

/* Adds a field for each key, to say where its winner stood. */
Reduction with_ranks(Arena *arena, const Reduction *reduction, bool breaks_ties);

Accumulator accumulator_new(Builder *b, const Reduction *reduction, Values first);
void accumulate(Builder *b, Accumulator accumulator, Values values);

/* A cheap test, which is false only if accumulating these values would change nothing. */
Value *may_change(Builder *b, Accumulator accumulator, const Values *values, size_t count);
Values accumulated(Builder *b, Accumulator accumulator);

#endif
