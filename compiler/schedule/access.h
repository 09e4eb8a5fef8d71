/* What the loads and the stores of a tile share. Where neighbouring instances touch neighbouring
   elements, one test covers them all and the access is a vector's. */
#ifndef BRCC_SCHEDULE_ACCESS_H
#define BRCC_SCHEDULE_ACCESS_H

#include "schedule/memory.h"
#include "schedule/widener.h"

static inline Value *truth(Widener *w, bool value)
{
    return ir_integer(w->b, BOOL, value);
}

static inline Value *first_lane(Widener *w)
{
    return ir_integer(w->b, INT, 0);
}

static inline Region row_of(Region region, unsigned y)
{
    return (Region){{region.first.x, y}, {region.end.x, y + 1}, region.mask};
}

/* Whether the access needs no guard. A proof says nothing of lanes that are masked off. */
Value *is_proved(Widener *w, const Value *access, const Value *mask);

bool is_contiguous(const Widener *w, const Value *access);
bool is_mostly_contiguous(const Widener *w, const Value *access);
Value *all_in_range(Widener *w, const Value *access, Value *const subscripts[], unsigned from);
Value **lane_subscripts(Widener *w, const Value *access, Copy copy, Value *lane);
void report_fault(Widener *w, const Value *access, Copy copy, Value *lane);

/* Runs what is built next for each lane in which `active` holds, and returns that lane. Walking the
   mask's bits costs one wrong guess of a branch, where testing each lane could cost many. */
Value *begin_lanes(Widener *w, Value *active);

void end_lanes(Widener *w);

/* The elements of one row of a region. */
Run run_of(Widener *w, const Value *access, Region row, Value *const subscripts[]);

Value *row_fits(Widener *w, const Value *access, Region row, Value *start);

#endif
