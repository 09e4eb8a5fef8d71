/* Finds the branches and loops that hold a barrier and that a group might not take as one. */
#ifndef BRCC_ANALYSE_BARRIERS_H
#define BRCC_ANALYSE_BARRIERS_H

#include "ir/kernel.h"

/* Gives each a site, at which the device will make the group vote. */
void find_doubtful_barriers(Arena *arena, Kernel *kernel);

#endif
