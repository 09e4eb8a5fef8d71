/* Runs the analyses that every kernel gets, and reports what they find. */
#ifndef BRCC_ANALYSE_ANALYSE_H
#define BRCC_ANALYSE_ANALYSE_H

#include "analyse/hazards.h"

void analyse_kernel(Arena *arena, Diagnostics *diag, Kernel *kernel, const KnownUses *uses);

#endif
