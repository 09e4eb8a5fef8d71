/* Turns a checked kernel into IR for one instance: helpers inlined, vectors and structs split into
   scalars, jumps turned into flags. This is the only stage that places fma. */
#ifndef BRCC_LOWER_LOWER_H
#define BRCC_LOWER_LOWER_H

#include "check/program.h"
#include "ir/kernel.h"

/* With `has_stops`, a debugger can stop at each statement. */
Kernel *lower_kernel(Arena *arena, Diagnostics *diag, const Function *function, bool has_stops);

#endif
