/* The one transformation behind every schedule: a work-item computes a block of instances, and
   each value only once for each axis that it varies on. Each instance keeps its own order of
   operations, so results do not depend on the block. */
#ifndef BRCC_SCHEDULE_WIDEN_H
#define BRCC_SCHEDULE_WIDEN_H

#include "analyse/variance.h"
#include "ir/builder.h"

typedef struct {
    unsigned width, height; /* in instances */
    unsigned lanes;         /* instances along x that share one vector; divides the width */
} Tile;

#define ONE_INSTANCE ((Tile){1, 1, 1})

/* A routine that describes one instance. */
typedef struct {
    const Routine *routine;
    const Variance *variance;
    bool checks_gathers;            /* honours BRT_FLAG_CHECK_GATHER */
    Value *const *group_position; /* where it has one */
} Instance;

Instance instance_of(Arena *arena, const Routine *routine, bool checks_gathers);

/* Whether a tile of more than one instance can run it. */
bool can_widen(const Routine *routine);

/* Emits the tile whose first instance is at `origin`. Returns the routine's results for each
   vector (or instance) of the first row in turn. */
Values *widen(Builder *b, const Instance *instance, Tile tile, Value *const origin[MAX_RANK]);

#endif
