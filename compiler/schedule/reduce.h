/* One pass of a reduction: each cell of the output combines a box of the input. The runtime chooses
   the boxes, and repeats passes on the partial results until each result is whole. */
#ifndef BRCC_SCHEDULE_REDUCE_H
#define BRCC_SCHEDULE_REDUCE_H

#include "analyse/reduction.h"
#include "schedule/widen.h"

/* Instance routines, in which an instance is a cell. Both keep the elements in order. In the second
   a box is one element wide, so that neighbouring cells read neighbouring elements. */
Routine *cell_by_elements(Arena *arena, const Reduction *reduction, const Memory *output);
Routine *cell_by_columns(Arena *arena, const Reduction *reduction, const Memory *output);

/* A whole OpenCL kernel for long rows and an operation that commutes. Either a team of work-items
   shares each cell, or each work-item takes a chunk of cells. */
Routine *grid_of_rows(Arena *arena, const Kernel *kernel, const Reduction *reduction, Instance map,
                      Tile tile, bool in_teams);

/* The kernel behind streamGatherOp and streamScatterOp. */
Kernel *apply_kernel(Arena *arena, const Kernel *kernel, const Reduction *reduction);

#endif
