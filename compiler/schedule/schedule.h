/* Chooses the schedules that a kernel gets. The runtime picks among them for each launch. */
#ifndef BRCC_SCHEDULE_SCHEDULE_H
#define BRCC_SCHEDULE_SCHEDULE_H

#include "base/diag.h"
#include "ir/kernel.h"

/* Schedules an analysed kernel and its companions. */
void schedule_kernel(Arena *arena, Diagnostics *diag, Kernel *kernel);

#endif
