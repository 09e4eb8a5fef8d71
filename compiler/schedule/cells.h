/* How the passes of reductions and scans divide their work. Each cell stands for a box of the
   input, and belongs to one team of work-items. */
#ifndef BRCC_SCHEDULE_CELLS_H
#define BRCC_SCHEDULE_CELLS_H

#include "ir/builder.h"

typedef struct {
    Value *start[MAX_RANK], *end[MAX_RANK];
} Box;

Box box_of_cell(Builder *b, Value *const cell[MAX_RANK]);

typedef struct {
    Value *member, *size;
    Value *number, *cell[MAX_RANK];
    Value *is_real; /* a team past the end has an empty box, but reaches the barriers */
    Box box;
    CountedLoop cells;
} Team;

/* On a GPU a team has one cell. On a CPU it is one work-item, which loops over a chunk of them. */
Team begin_cells(Builder *b, bool on_gpu);
void end_cells(Builder *b, const Team *team);

/* Whole elements, as a kernel computes with them. */
Values read_element(Builder *b, const Memory *memory, Value *element);
void write_element(Builder *b, const Memory *memory, Value *element, Values values);

#endif
