/* Joins the pieces that brcc made into the source of one kernel. */
#ifndef BRT_GLUE_H
#define BRT_GLUE_H

#include "fusion/calls.h"

/* A call, and the tile of each of its element-wise parameters. */
typedef struct {
    const brt_kernel *kernel;
    uint8_t tiles[BRT_PIECE_PARAMETERS];
} Step;

/* All that decides the source. It has no padding, so it compares as bytes, up to its last step. */
typedef struct {
    uint64_t loaded, stored; /* bit sets of tiles */
    uint32_t flags, count;
    Step pass; /* the reduction at the end, if there is one */
    Step steps[MOST_CALLS];
} Chain;

/* The slots of a piece that become arguments. They follow the buffers, step by step. */
static inline bool brt_is_passed(brt_slot slot)
{
    return slot.kind != BRT_SLOT_TILE && slot.kind != BRT_SLOT_START;
}

/* Returns text to free, or NULL, and sets the schedule that launches it. */
char *brt_glue(const Chain *chain, bool on_gpu, brt_schedule *schedule);

#endif
