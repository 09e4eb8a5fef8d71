/* Finds the loads that neighbouring instances could share. */
#ifndef BRCC_ANALYSE_REUSE_H
#define BRCC_ANALYSE_REUSE_H

#include "analyse/loops.h"
#include "analyse/variance.h"

/* A load in a loop whose element depends on the counter and on the position along one axis. */
typedef struct {
    const Value *load;
    unsigned axis;
    bool follows_position, follows_counter; /* consecutive ones give consecutive elements */
} SharedLoad;

/* A loop that every instance goes round alike, as in a matrix product. */
typedef struct {
    const Value *loop; /* NULL if there is none */
    Counter counter;
    VEC(SharedLoad) loads; /* along both axes */
    unsigned carried;      /* 32-bit words that each instance keeps from round to round */
    unsigned work;         /* values in a round that differ along both axes */
    const char *obstacle;  /* why there is none, in a kernel that has loops and gathers */
} GatherLoop;

GatherLoop find_gather_loop(Arena *arena, const Routine *routine, const Variance *variance);

/* If a bounds check is all that hides a gather loop, returns the routine with the loop before the
   check, which is safe since gathers clamp. Otherwise returns NULL. */
Routine *hoist_gather_loop(Arena *arena, const Routine *routine);

/* Moves past a gather loop all that need not come before it, such as an output's old value, which
   would else take a register for each instance of a tile. */
void sink_past_loop(Arena *arena, const Routine *routine, const Value *loop);

/* A subscript that is a position along x or y, or nothing, plus a constant. */
typedef struct {
    int axis; /* -1 for none */
    int64_t offset;
} Offset;

/* Whether it is a gather with only such subscripts, as in a stencil. */
bool is_neighbour_load(const Value *load, Offset offsets[MAX_RANK]);

/* Unrolls the short loops of constant length that hold gathers. */
Routine *unroll_short_loops(Arena *arena, const Routine *routine);

#endif
