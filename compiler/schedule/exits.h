/* Loops that instances leave at different times. */
#ifndef BRCC_SCHEDULE_EXITS_H
#define BRCC_SCHEDULE_EXITS_H

#include "ir/ir.h"

/* Lowering keeps each variable as it was after a break. This takes that out of the rounds that go
   on, and moves the break's test into the loop's condition where it can. */
Routine *simplify_exits(Arena *arena, const Routine *routine);

/* Also gives a counter that is read after its loop a twin for that, so that inside the loop all
   lanes still agree on it. */
Routine *share_counters(Arena *arena, const Routine *routine);

#endif
