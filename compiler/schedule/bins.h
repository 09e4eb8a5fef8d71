/* Atomic updates of small arrays, as in a histogram. Each group accumulates in bins of its own, and
   adds those to the array at the end. */
#ifndef BRCC_SCHEDULE_BINS_H
#define BRCC_SCHEDULE_BINS_H

#include "ir/kernel.h"
#include "schedule/widen.h"

/* Marks the scatters that are only updated, by one operation, with nobody reading the result.
   Returns whether there are any. */
bool mark_binned_arrays(Arena *arena, Kernel *kernel, const Routine *routine);

Routine *grid_of_bins(Arena *arena, const Kernel *kernel, Instance instance, Tile tile,
                      bool on_gpu);

#endif
