/* The inside of the backlog, for the files that decide how to run it. */
#ifndef BRT_CALLS_H
#define BRT_CALLS_H

#include "fusion/backlog.h"

enum {
    MOST_FRESH_CALLS = 16,
    MOST_RECIPES = 8,
    MOST_CALLS = MOST_FRESH_CALLS + MOST_RECIPES,
    MOST_MEMBERS = 64,
    MOST_FUSED_ARGUMENTS = 96, /* with a first pass's own, they fit OpenCL's least 1024 bytes */
    CONSTANT_WORDS = 32,
};

/* Bit sets, by place in the backlog. */
typedef uint64_t Members;
typedef uint32_t Calls;

/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared. */
#define each_bit(index, set)                                                                       \
    for (uint64_t rest_ = (set), index; rest_ && (index = (uint64_t)__builtin_ctzll(rest_), true); \
         rest_ &= rest_ - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct Fusion Fusion;
typedef struct Fusions Fusions;

typedef struct {
    Members reads, writes, gathers; /* what it gathers, it also reads */
    int64_t length;
    Fusion *left_by; /* in a recipe: a call that was passed over, since nobody had looked yet */
    Variant *variant;
    Launch launch;
    Binding bindings[BRT_PIECE_PARAMETERS];
    int64_t constants[CONSTANT_WORDS];
} Call;

struct Backlog {
    brt_device *device;
    Call *calls[MOST_CALLS]; /* the recipes, the fresh calls, then free ones */
    unsigned count, fresh, fresh_arguments;
    Storage *members[MOST_MEMBERS]; /* each holds one reference */
    Members present, read_next, replaced_next;

    const brt_kernel *opener; /* of the latest unbroken run of cheap calls */
    uint64_t opened_at;
    Fusions *fusions;
    Call room[MOST_CALLS];
};

/* needs.c. Which calls must run now, and which can stay as recipes. */
typedef enum { STORING_EVERYTHING, STORING_WHAT_IS_HELD, STORING_WHAT_IS_NEW } Storing;

typedef struct {
    Calls run, kept;
    Members loaded, stored;
} Needs;

/* `fed` is what a reduction at the end reads. */
Needs brt_find_needs(const Backlog *backlog, Members fed, Storing storing);

/* fusion.c. Counts one more run of the chain, and returns its kernel if it has earned one. */
Fusion *brt_find_fusion(Backlog *backlog, const Needs *needs, const Launch *pass);

/* Whether its recipes are so often wanted after all that storing them is cheaper. */
bool brt_recipes_are_wasteful(const Fusion *fusion);
void brt_note_recipe_wanted(Fusion *fusion);

/* The needs' streams have buffers. `pass` may be NULL. */
brt_status brt_run_fusion(const Backlog *backlog, Fusion *fusion, const Needs *needs, Launch *pass);

#endif
