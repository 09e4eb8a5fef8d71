/* Addresses, bounds and unguarded accesses: what an instance's access becomes in a work-item. */
#ifndef BRCC_SCHEDULE_MEMORY_H
#define BRCC_SCHEDULE_MEMORY_H

#include "ir/builder.h"

/* The largest subscript along a dimension that is both in range and a `type`. */
Value *last_subscript(Builder *b, const Memory *memory, unsigned dimension, Scalar type);
Value *in_range(Builder *b, const Memory *memory, unsigned dimension, Value *subscript);
Value *clamped(Builder *b, const Memory *memory, unsigned dimension, Value *subscript);

/* Whether `length` elements from this subscript along x are in range. */
Value *run_fits(Builder *b, const Memory *memory, Value *subscript, int64_t length);

/* The number of the element at these scalar subscripts. */
Value *element_at(Builder *b, const Memory *memory, Value *const subscripts[]);

/* Consecutive elements, as `vectors` vectors of `lanes` elements for each field. */
typedef struct {
    const Memory *memory;
    Value *first;
    unsigned vectors, lanes;
    bool is_whole_tile; /* so the flags speak for its alignment */
} Run;

/* Both hold vector after vector, and within that field after field. */
Value **read_run(Builder *b, Run run);
void write_run(Builder *b, Run run, Value *const values[]);

/* A vector for each field, from the fields of an element for each lane. */
Value **pack_elements(Builder *b, const Memory *memory, Value **const elements[], unsigned lanes);

/* For memory whose elements are scalars. What is written must be aligned. */
Value *read_vector(Builder *b, const Memory *memory, Value *first, unsigned lanes,
                   Alignment alignment);
void write_vector(Builder *b, const Memory *memory, Value *first, Value *vector);

/* An array of the schedule's own. */
const Memory *scratch_memory(Builder *b, const char *name, Space space, const Type *element,
                             int64_t length);

void write_field(Builder *b, const Memory *memory, Value *element, unsigned field, Value *value);

#endif
