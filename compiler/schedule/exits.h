/* Loops that instances leave at different times. */
#ifndef BRCC_SCHEDULE_EXITS_H
#define BRCC_SCHEDULE_EXITS_H

#include "ir/ir.h"

/* Lowering keeps each variable as it was after a break, and a counter's last value after a loop.
   This takes both out of the rounds that go on. */
Routine *simplify_exits(Arena *arena, const Routine *routine);

#endif
