/* Index ranges: each subscript as a small program over positions, loop counters and constants,
   narrowed by the conditions that guard it. common/range.c runs the program. */
#ifndef BRCC_ANALYSE_RANGES_H
#define BRCC_ANALYSE_RANGES_H

#include "ir/kernel.h"
#include "range.h"

/* The first steps are an unknown of each integer type, and then `true`. */
enum { ALWAYS_STEP = ULONG };

/* Sets the kernel's steps, and each site's place in them. */
void analyse_ranges(Arena *arena, Kernel *kernel);

/* A query that knows nothing of the launch. */
RangeQuery range_query(const Kernel *kernel);

#endif
