/* The last pass of a scan. A reduction's pass has totalled each cell, and those totals have been
   scanned in turn, so no cell waits for another. */
#ifndef BRCC_SCHEDULE_SCAN_H
#define BRCC_SCHEDULE_SCAN_H

#include "analyse/reduction.h"

/* It has the kernel's parameters, and then the scanned totals. */
Kernel *scan_kernel(Arena *arena, const Kernel *kernel, const Reduction *reduction);

#endif
