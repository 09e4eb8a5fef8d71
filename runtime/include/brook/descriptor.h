/* How brcc describes a kernel to libbrook. Only generated code uses this; it changes between
   releases, and BRT_DESCRIPTOR_VERSION with it. */
#ifndef BROOK_DESCRIPTOR_H
#define BROOK_DESCRIPTOR_H

#include "api.h"

#include <stddef.h>

#define BRT_DESCRIPTOR_VERSION 3

enum { BRT_MAX_RANK = 4 };

/* Wherever an array is indexed by dimension, x (the fastest) comes first. */

#define BRT_ROLES(X) X(CONSTANT) X(INPUT) X(GATHER) X(OUTPUT) X(SCATTER)

typedef enum {
#define BRT_X(name) BRT_ROLE_##name,
    BRT_ROLES(BRT_X)
#undef BRT_X
} brt_role;

#define BRT_USES(X)                                                                                \
    X(READS, 1)   /* an output's old value may show */                                             \
    X(PUSHED, 2)  /* a vout parameter */                                                           \
    X(ROUNDED, 4) /* has float subscripts, which reach 2^31 - 1 */                                 \
    X(BINNED, 8)  /* its updates may be accumulated apart */

enum {
#define BRT_X(name, bit) BRT_USE_##name = (bit),
    BRT_USES(BRT_X)
#undef BRT_X
};

typedef struct {
    const char *name, *type_name;
    brt_type type;
    brt_role role;
    unsigned uses;
    unsigned rank;                 /* of an array */
    int64_t extents[BRT_MAX_RANK]; /* of an array declared with sizes */
} brt_parameter;

/* What the runtime passes as each argument of an OpenCL kernel. */
#define BRT_SLOTS(X)                                                                               \
    X(START, "start") /* the part of the domain that this launch covers */                         \
    X(END, "end")                                                                                  \
    X(CHUNK, "chunk")   /* instances for a work-item, or log2 of work-items along x */             \
    X(HOP, "hop")       /* from one work-item's chunk to the next's, modulo their number */        \
    X(ORIGIN, "origin") /* the whole domain */                                                     \
    X(COUNT, "count")                                                                              \
    X(SHAPE, "shape")   /* what inputs are resized to */                                           \
    X(BLOCK, "block")   /* a reduction's inputs for each result, ... */                            \
    X(SPLITS, "splits") /* ... the partial results this pass makes of them ... */                  \
    X(SPAN, "span")     /* ... and the inputs for each of those */                                 \
    X(ZERO, "zero")     /* which the driver cannot know */                                         \
    X(BUFFER, "")       /* from here on, of one parameter */                                       \
    X(TILE, "")         /* a piece's elements, in private memory */                                \
    X(OFFSET, "offset")                                                                            \
    X(STRIDE, "stride")                                                                            \
    X(EXTENT, "extent")                                                                            \
    X(UNRESIZED, "unresized")                                                                      \
    X(VALUE, "") /* one scalar of a constant */                                                    \
    X(FAULTS, "faults")                                                                            \
    X(FAULT_INDEX, "fault_index")

typedef enum {
#define BRT_X(name, spelling) BRT_SLOT_##name,
    BRT_SLOTS(BRT_X)
#undef BRT_X
} brt_slot_kind;

typedef struct {
    uint8_t kind, size;
    uint16_t parameter;
    uint16_t index; /* a dimension, or a byte offset in a constant */
    uint8_t aligns; /* BRT_FLAG_ALIGNED needs it to be a multiple of BRT_STAGED_CHUNK */
} brt_slot;

/* Each argument slows a launch, so a kernel's first is a struct of all these, as `long`s. */
static inline int brt_is_packed(brt_slot slot)
{
    return slot.kind != BRT_SLOT_BUFFER && slot.kind != BRT_SLOT_VALUE &&
           slot.kind != BRT_SLOT_FAULTS;
}

/* Facts about one launch. Each is a macro in the OpenCL source, so it costs nothing there. */
#define BRT_FLAGS(X)                                                                               \
    X(INSIDE)       /* no BRT_CHECK_UNLESS_INSIDE site needs its guard */                          \
    X(ALIGNED)      /* each block of instances starts on a vector boundary */                      \
    X(STREAMING)    /* and outputs are too large for the cache */                                  \
    X(EXCLUSIVE)    /* no two instances update one element */                                      \
    X(FLAT)         /* z and w are 0 */                                                            \
    X(RESIZED)      /* some input was resized */                                                   \
    X(SHIFTED)      /* a scan is exclusive */                                                      \
    X(CHECK_GATHER) /* report gathers that are out of range */                                     \
    X(DEBUG)        /* a debugger can stop on this device */

typedef enum {
#define BRT_X(name) BRT_FLAG_##name,
    BRT_FLAGS(BRT_X)
#undef BRT_X
        BRT_FLAG_COUNT
} brt_flag;

/* How a schedule spreads instances over work-items. */
#define BRT_PLANS(X)                                                                               \
    X(PLAIN, "plain")         /* one instance each */                                              \
    X(WIDE, "wide")           /* GPU: a block of instances each */                                 \
    X(LANES, "lanes")         /* CPU: a chunk of the domain each, in SIMD lanes */                 \
    X(STAGED, "staged")       /* GPU: a block each, and a loop's loads through local memory */     \
    X(PANELS, "panels")       /* CPU: blocks in registers, and a loop's loads in packed panels */  \
    X(GROUPS, "groups")       /* one instance each, in the kernel's own groups */                  \
    X(TEAM_ROWS, "team_rows") /* GPU: a team of work-items reduces runs along x */                 \
    X(LANE_ROWS, "lane_rows") /* CPU: SIMD lanes reduce runs along x */                            \
    X(GROUP_BINS, "group_bins")   /* GPU: a chunk for each group, with updates in local memory */  \
    X(THREAD_BINS, "thread_bins") /* CPU: a chunk each, with updates in private memory */          \
    X(PIECE, "piece")             /* no kernel, but a function for fused kernels to call */

typedef enum {
#define BRT_X(name, spelling) BRT_PLAN_##name,
    BRT_PLANS(BRT_X)
#undef BRT_X
} brt_plan;

enum {
    BRT_WORK_GROUP = 256,    /* the most work-items in a group of our own choosing */
    BRT_STAGED_COLUMNS = 16, /* of work-items in a staged group; ... */
    BRT_STAGED_ROWS =
        8, /* ... several such groups fit a multiprocessor, and hide each other's barriers */
    BRT_STAGED_CHUNK = 4,         /* scalars in one of its accesses */
    BRT_PANEL_ROWS = 384,         /* the most rows that share one panel */
    BRT_CPU_LANES = 16,           /* one AVX-512 register of floats, or two of AVX2 */
    BRT_GPU_BIN_BYTES = 16 << 10, /* for each binned array */
    BRT_CPU_BIN_BYTES = 256 << 10,
    BRT_PIECE_PARAMETERS = 16 /* the most in a kernel that can be fused */
};

typedef struct {
    brt_plan plan;
    unsigned block[2];    /* instances computed together, along x and y */
    unsigned least_lanes; /* the floats that a register of the device must hold */
    unsigned flags;       /* bit set of the brt_flag values that the source tests */
    size_t shared_bytes;
    const char *entry, *source;
    const brt_slot *slots;
    unsigned slot_count;
} brt_schedule;

/* One step of the program that gives index ranges. Operands are earlier steps. */
/* clang-format off */
#define BRT_RANGE_OPS(X)                                                                           \
    X(ADD) X(SUB) X(MUL) X(DIV) X(REM) X(AND) X(OR) X(XOR) X(SHL) X(SHR) X(MIN) X(MAX)             \
    X(EQ) X(NE) X(LT) X(LE) X(CONVERT) X(SELECT) X(UNKNOWN)                                        \
    X(CONSTANT)       /* value */                                                                  \
    X(UNIFORM)        /* a slot's kind, parameter and index; value is its size */                  \
    X(WHOLE_FLOAT)    /* likewise for a float, which is unknown unless it is whole */                \
    X(POSITION)       /* value is the dimension */                                                 \
    X(GROUP_POSITION)                                                                              \
    X(COUNTER)        /* first, bound, what makes the bound inclusive; value is the step */        \
    X(SHRINKING)      /* between its operand and 0 */                                              \
    X(AT_MOST)        /* the first operand, known to be at most the second minus value */          \
    X(AT_LEAST)
/* clang-format on */

typedef enum {
#define BRT_X(name) BRT_RANGE_##name,
    BRT_RANGE_OPS(BRT_X)
#undef BRT_X
} brt_range_op;

typedef struct {
    uint8_t op, scalar;
    uint16_t operands[3];
    int64_t value;
} brt_range_step;

typedef enum { BRT_CHECK_NEVER, BRT_CHECK_UNLESS_INSIDE, BRT_CHECK_ALWAYS } brt_check;

/* A subscripted access in the Brook source; or, with no array and no rank, a barrier that a group
   votes on; or, with no array, a premise: a subscript that must be inside for the kernel to apply.
 */
typedef struct {
    const char *file, *array;
    unsigned line;
    int parameter; /* -1 for a local, shared or constant array */
    unsigned rank;
    int writes;
    int64_t extents[BRT_MAX_RANK]; /* unless it is a parameter */
    int follows_position;          /* so a tile may load it in aligned vectors */
    brt_check check;
    uint16_t guard, subscripts[BRT_MAX_RANK]; /* steps: whether it is reached, and with what */
} brt_site;

/* What a kernel leaves of its first access out of range, in 64-bit words. */
enum {
    BRT_FAULT_SITE, /* its number plus one */
    BRT_FAULT_INSTANCE,
    BRT_FAULT_SUBSCRIPTS = BRT_FAULT_INSTANCE + BRT_MAX_RANK,
    BRT_FAULT_WORDS = BRT_FAULT_SUBSCRIPTS + BRT_MAX_RANK
};

#define BRT_TRAITS(X)                                                                              \
    X(POSITION, 1) /* depends on where an instance is, so dimensions cannot be merged */           \
    X(SYNC, 2)                                                                                     \
    X(DOUBLES, 4)                                                                                  \
    X(LOOPS, 8)                                                                                    \
    X(REDUCES, 16)                                                                                 \
    X(COMMUTES, 32)        /* a reduction that may combine in any order */                         \
    X(SERIAL, 64)          /* a reduction that must run from first to last */                      \
    X(TRANSPOSES, 128)     /* reads down the columns of an array */                                \
    X(READS_POSITION, 256) /* computes with it; POSITION also counts naming it in a fault */       \
    X(UNEVEN, 512)         /* some instances take much longer than others */

enum {
#define BRT_X(name, bit) BRT_TRAIT_##name = (bit),
    BRT_TRAITS(BRT_X)
#undef BRT_X
};

typedef struct brt_kernel_state brt_kernel_state;

struct brt_kernel {
    unsigned version; /* first in every release */
    const char *name, *prelude;
    unsigned traits;
    const brt_parameter *parameters;
    unsigned parameter_count;
    const brt_schedule *schedules;
    unsigned schedule_count;
    const brt_schedule *pieces; /* for a CPU, then for a GPU; a reduction's are first passes */
    unsigned piece_count;
    const brt_site *sites;
    unsigned site_count;
    const brt_range_step *steps;
    unsigned step_count;
    unsigned group[3];                   /* 0 without a GroupSize */
    uint8_t position_bits[BRT_MAX_RANK]; /* that the kernel's types hold; 0 for no limit */
    unsigned exclusive_rank;             /* BRT_FLAG_EXCLUSIVE holds up to this rank of domain */
    const brt_kernel *merge;             /* reduces partial results; NULL if this kernel does */
    const brt_kernel *apply;             /* runs the body for the gather and scatter operators */
    const brt_kernel *count;             /* counts each instance's pushes */
    const brt_kernel *tuned;             /* gives the same results sooner, if its premises hold */
    const brt_kernel *scan;              /* makes the last pass of a scan */
    brt_kernel_state **state;            /* the runtime's own */
};

#endif
