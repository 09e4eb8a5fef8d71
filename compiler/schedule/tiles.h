/* Chooses the tiles for a routine that describes one instance, and adds their schedules. */
#ifndef BRCC_SCHEDULE_TILES_H
#define BRCC_SCHEDULE_TILES_H

#include "ir/kernel.h"
#include "schedule/grid.h"

/* Does nothing without a routine. Of those that suit a launch, the runtime takes the last. */
void add_schedule(Arena *arena, Kernel *kernel, brt_plan plan, Tile tile, Routine *routine);

void add_cover(Arena *arena, Kernel *kernel, brt_plan plan, const Cover *cover);

/* Schedules with tiles of one row. */
void add_row_of_instances(Arena *arena, Kernel *kernel, brt_plan plan, Instance instance,
                          Tile tile);

/* The tiles that move the kernel's own elements best. */
Tile gpu_tile(const Kernel *kernel, const Routine *routine);
Tile cpu_tile(const Kernel *kernel, const Routine *routine);

/* All but the plain schedule of a map. */
void add_tuned_schedules(Arena *arena, Kernel *kernel, const Routine *routine);

#endif
