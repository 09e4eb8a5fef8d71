/* Old-style kernels count in floats and step subscripts by hand, which hides the pattern of their
   accesses; so do 64-bit counters and mixed types. This rewrites them with one int counter for each
   loop. */
#ifndef BRCC_ANALYSE_COUNTERS_H
#define BRCC_ANALYSE_COUNTERS_H

#include "ir/ir.h"

/* A float holds every whole number up to this. */
enum { EXACT_LIMIT = 1 << 24 };

/* Returns NULL if nothing changes. The result equals the routine wherever its premises hold: each
   is an IR_PREMISE whose operand must be from 0 to twice the limit. */
Routine *recover_counters(Arena *arena, const Routine *routine);

#endif
