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

/* A tile has `width / lanes` copies along x and `height` along y. A copy is one vector, or one
   instance if there are no lanes. */
typedef struct {
    unsigned x, y;
} Copy;

/* The copies that run some code together. There is a mask only when that is one column. */
typedef struct {
    Copy first, end;
    Value *mask;
} Region;

typedef struct Widener Widener;

/* A routine that describes one instance, and what a schedule does differently with it. */
typedef struct {
    const Routine *routine;
    const Variance *variance;
    bool checks_gathers;   /* honours BRT_FLAG_CHECK_GATHER */
    bool has_vector_math;  /* even alone, so that no result depends on where a tile ends */
    bool clamps_by_branch; /* which keeps the clamp out of a chain of dependent loads */
    Value *const *group_position, *const *given;

    /* May stand in for a load, by returning its fields. */
    Value **(*load)(Widener *w, const Value *load, Copy copy);
    /* May do an update whose result is unused in another way, and returns whether it did. */
    Value *(*divert_update)(Widener *w, const Value *update, Value *const subscripts[],
                            Value *value, Value *neighbour);
    const Value *loop;
    void (*widen_loop)(Widener *w, Region region);
    void *context;
} Instance;

/* neighbours.c. An Instance.load for tiles that are interior. */
Value **load_neighbour(Widener *w, const Value *load, Copy copy);
Value *tile_is_interior(Builder *b, const Routine *routine, Tile tile,
                        Value *const origin[MAX_RANK]);

Instance instance_of(Arena *arena, const Routine *routine, bool checks_gathers);

/* Whether that tile, of more than one instance, can run it. */
bool can_widen(const Routine *routine, Tile tile);

/* Emits the tile whose first instance is at `origin`. Returns the routine's results for each
   vector (or instance) of the first row in turn. */
Values *widen(Builder *b, const Instance *instance, Tile tile, Value *const origin[MAX_RANK]);

#endif
