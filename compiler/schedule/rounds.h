/* On a GPU, testing a counter is a large part of a short round. */
#ifndef BRCC_SCHEDULE_ROUNDS_H
#define BRCC_SCHEDULE_ROUNDS_H

#include "ir/ir.h"

/* Where a loop has a counter and another test, runs several rounds for each test of the counter.
   NULL if there is no such loop. */
Routine *batch_rounds(Arena *arena, const Routine *routine);

#endif
