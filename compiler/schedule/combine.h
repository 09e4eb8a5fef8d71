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

Accumulator accumulator_new(Builder *b, const Reduction *reduction, Values first);
void accumulate(Builder *b, Accumulator accumulator, Values values);
Values accumulated(Builder *b, Accumulator accumulator);

#endif
