/* Loops in which each instance walks along a row of its own, as in a matrix times a vector. On a
   GPU such loads share nothing with their neighbours', so each should at least be a wide one. */
#ifndef BRCC_SCHEDULE_WALKS_H
#define BRCC_SCHEDULE_WALKS_H

#include "schedule/widen.h"

/* The routine with such rows read in aligned vectors; or NULL if it has none. It suits only tiles
   of one instance. */
Routine *read_rows_in_chunks(Arena *arena, const Instance *instance);

#endif
