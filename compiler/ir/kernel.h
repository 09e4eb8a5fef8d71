/* A kernel from lowering onwards: what one launch runs, and all that its descriptor will say. */
#ifndef BRCC_IR_KERNEL_H
#define BRCC_IR_KERNEL_H

#include "ir/ir.h"

typedef struct {
    const char *name;
    const Type *type;
    brt_role role;
    unsigned uses;
    unsigned rank;
    int64_t extents[MAX_RANK];
    Memory *memory; /* NULL for a constant */
} Parameter;

typedef struct {
    brt_plan plan;
    unsigned block[2];
    Routine *routine;
    unsigned least_lanes;
} Schedule;

typedef struct Kernel Kernel;
struct Kernel {
    const char *name;
    const char *label; /* unique in the file; a kernel's companions share its name */
    Span span;
    VEC(Parameter) parameters;
    VEC(Site *) sites;
    VEC(brt_range_step) steps;
    unsigned group[3];

    /* One instance. A reduction's takes IR_ACCUMULATOR and yields the new value as its results. */
    Routine *routine;
    bool only_updates_target; /* as in r += a; never r = ... */

    unsigned traits;
    uint8_t position_bits[MAX_RANK];
    unsigned exclusive_rank;
    VEC(Schedule) schedules, pieces;
    Kernel *merge, *apply, *count, *tuned, *scan;
    Strings remarks; /* for --explain */
};

/* An array has a rank; a stream has none. The result is valid until the next call. */
Parameter *kernel_add_parameter(Arena *arena, Kernel *kernel, const char *name, brt_role role,
                                const Type *type, unsigned rank);

Site *kernel_add_site(Arena *arena, Kernel *kernel, Span span, const Memory *memory, bool writes);

/* The first parameter in that role, or NULL. */
Parameter *kernel_parameter(const Kernel *kernel, brt_role role);

void kernel_remark(Arena *arena, Kernel *kernel, const char *format, ...) PRINTF_LIKE(3, 4);

/* An empty kernel that helps to run this one. */
Kernel *kernel_companion(Arena *arena, const Kernel *kernel, const char *purpose);

#endif
