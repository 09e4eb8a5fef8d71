/* How work-items cover the domain. Each function builds a whole OpenCL kernel around the tiles of
   one instance routine; runtime/launch/grid.c sizes the launches to match. */
#ifndef BRCC_SCHEDULE_GRID_H
#define BRCC_SCHEDULE_GRID_H

#include "ir/kernel.h"
#include "schedule/widen.h"

typedef struct {
    Tile tile;
    Instance whole;     /* without a routine, it is all `rest` */
    Instance rest;      /* for what whole tiles leave, */
    Tile rest_tiles[3]; /* with these one after another, down to one instance */
    bool hops;          /* from chunk to chunk by BRT_SLOT_HOP, to even out the load */
} Cover;

/* One tile for each work-item. */
Routine *grid_of_tiles(Arena *arena, const Cover *cover);

/* A chunk of tiles for each work-item, which suits a CPU. Tiles of one row are all `rest`. */
Routine *grid_of_chunks(Arena *arena, const Cover *cover);

/* One instance for each work-item, in the kernel's own groups. */
Routine *grid_of_groups(Arena *arena, const Kernel *kernel, Instance instance);

/* Pieces of the above. */
Value *add_scaled(Builder *b, Value *base, Value *count, Value *scale);
Value *work_item(Builder *b, const char *query, unsigned dimension);
Value *geometry(Builder *b, brt_slot_kind kind, unsigned dimension);

/* A work-group is rows of 2^CHUNK work-items. These say where this work-item is in it. */
typedef struct {
    Value *column, *row, *columns, *rows;
} Seat;

Seat seat_in_group(Builder *b);
Seat lone_seat(Builder *b);

/* Sets z and w. The third dimension of a launch runs over z, in steps of `depth`, then over w. */
void find_plane(Builder *b, unsigned depth, Value *position[MAX_RANK]);

/* The group's chunk, whose extents are in the slots of that kind. */
void find_chunk(Builder *b, brt_slot_kind size, bool hops, Value *start[2], Value *end[2]);
void cover_chunk(Builder *b, const Cover *cover, Seat seat, brt_slot_kind size);

/* Splits a row-major number into a position within `extents`. */
void unflatten(Builder *b, Value *number, brt_slot_kind extents, Value *position[MAX_RANK]);

#endif
