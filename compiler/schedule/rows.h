/* The schedules that suit any map: a row or a column of instances, with nothing staged. */
#ifndef BRCC_SCHEDULE_ROWS_H
#define BRCC_SCHEDULE_ROWS_H

#include "ir/kernel.h"
#include "schedule/profile.h"

void add_gpu_rows(Arena *arena, Kernel *kernel, Instance instance, Profile profile);
void add_cpu_rows(Arena *arena, Kernel *kernel, Instance instance, Profile profile);

#endif
