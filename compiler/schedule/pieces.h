/* What the runtime joins to fuse calls; see runtime/fusion/glue.c. A piece finds each element-wise
   stream as a tile in private memory, laid out as the stream is. */
#ifndef BRCC_SCHEDULE_PIECES_H
#define BRCC_SCHEDULE_PIECES_H

#include "ir/kernel.h"
#include "schedule/widen.h"

/* Whether a kernel is cheap, cannot fault, and has no effect but its outputs. */
bool can_be_fused(const Kernel *kernel);

/* An instance that loads its own elements from the tiles. */
Instance instance_on_tiles(Arena *arena, const Kernel *kernel, const Routine *routine);

/* For each class of device, a function that runs a map on its tiles. */
void add_map_pieces(Arena *arena, Kernel *kernel, const Routine *routine);

#endif
