/* Along which axes of the domain each value changes, between instances that run together. */
#ifndef BRCC_ANALYSE_VARIANCE_H
#define BRCC_ANALYSE_VARIANCE_H

#include "ir/ir.h"

typedef struct {
    int64_t stride; /* the step from one instance to the next along x, in wrapping arithmetic */
    bool irregular; /* changes along x in some other way */
    bool along_y;
    bool escapes; /* a loop's phi that is used after the loop */
} Variance;

/* Indexed by value id. */
const Variance *analyse_variance(Arena *arena, const Routine *routine);

/* A guess that it steps by one along x, except where the source wraps or clamps it. */
bool is_mostly_consecutive(const Variance *of, const Value *subscript);

static inline bool varies_along_x(Variance variance)
{
    return variance.irregular || variance.stride;
}

#endif
