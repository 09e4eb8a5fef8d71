/* What the runtime needs to know of a lowered kernel. */
#ifndef BRCC_ANALYSE_FACTS_H
#define BRCC_ANALYSE_FACTS_H

#include "ir/kernel.h"

/* Decides which updates need no atomics, and removes every IR_EXCLUSIVE. */
void resolve_updates(Arena *arena, Kernel *kernel);

/* Sets the traits, the position limits and the outputs' BRT_USE_READS. */
void collect_facts(Kernel *kernel);

#endif
