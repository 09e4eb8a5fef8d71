/* What a reduction's body means. Either it maps each element and combines the results by
   operations that commute or select, or it is a fold, whose elements must stay in order. */
#ifndef BRCC_ANALYSE_REDUCTION_H
#define BRCC_ANALYSE_REDUCTION_H

#include "analyse/selection.h"
#include "base/diag.h"
#include "ir/builder.h"
#include "ir/kernel.h"

typedef struct {
    const Type *type;            /* of the target */
    const Routine *map;          /* yields the value to combine for the element at IR_POSITION */
    const Operator *ops;         /* for each field; NULL in a fold */
    const Selection *selections; /* likewise; NULL unless some field is selected */
    bool is_serial;              /* a fold that is not associative */
    bool maps_nothing;           /* so the same kernel can reduce partial results */

    const Routine *body;
    const Memory *input; /* NULL unless there is just one, of the target's type */
} Reduction;

/* Returns false after reporting a body that has no clear meaning. */
bool analyse_reduction(Arena *arena, Diagnostics *diag, const Kernel *kernel, Reduction *reduction);

/* The body once, as written. */
Values run_body(Builder *b, const Reduction *reduction, Values target, Values element);

/* What leaves every value as it is. */
Value *identity_of(Builder *b, Operator op, Scalar type);

/* A routine that yields its element of a stream. */
Routine *element_routine(Arena *arena, const Memory *stream);

#endif
