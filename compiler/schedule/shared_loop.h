/* The two schedules for a gather loop. Both keep a tile of instances in registers, and copy the
   loop's shared loads, a block of rounds at a time, to where the tile can read them as vectors. A
   tile that would cross the domain's edge moves back inside it. */
#ifndef BRCC_SCHEDULE_SHARED_LOOP_H
#define BRCC_SCHEDULE_SHARED_LOOP_H

#include "analyse/reuse.h"
#include "schedule/widener.h"

/* Both return NULL if the copies would not fit. */
Routine *grid_of_stages(Arena *arena, const Routine *routine, Tile tile);
Routine *grid_of_panels(Arena *arena, const Routine *routine, Tile tile);

/* What the two have in common. */

enum { GIVEN_OWN_X, GIVEN_OWN_Y, GIVEN_MAY_STORE, GIVEN_COUNT };

typedef struct {
    Instance instance; /* with each store under the conditions above */
    GatherLoop found;
    Value *given[GIVEN_COUNT];
    const Memory ***copies;   /* by shared load, then by field */
    Value *first, *rounds;    /* the counter's first value, and how many it takes as a long */
    Value *round;             /* within the block, while the loop's body is widened */
    bool fetches_real_rounds; /* from now on, and only for instances in the domain */
} SharedLoop;

void begin_shared_loop(Builder *b, const Routine *routine, SharedLoop *loop);

void allocate_copies(Builder *b, SharedLoop *loop, size_t index, Space space, int64_t length);

/* The index of this load among the shared ones, or -1. */
int shared_index(const SharedLoop *loop, const Value *load);

/* A tile's origin, moved back so that `extent` instances from there are in the domain. */
Value *inside_domain(Builder *b, unsigned axis, Value *origin, int64_t extent);

/* What a shared load gives at `length` consecutive positions, or rounds: a vector for each field.
   Any position and round is safe, until fetches_real_rounds is set. */
Value **fetch_shared(Builder *b, const SharedLoop *loop, const SharedLoad *shared,
                     Value *const position[MAX_RANK], Value *round, bool along_rounds,
                     unsigned length, bool needs_alignment);

/* The loop's body, `count` times. */
void widen_rounds(Widener *w, SharedLoop *loop, CarriedList carried, Region region, Value *count,
                  unsigned unroll);

#endif
