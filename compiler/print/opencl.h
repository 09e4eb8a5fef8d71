/* Prints a schedule as one OpenCL C kernel. */
#ifndef BRCC_PRINT_OPENCL_H
#define BRCC_PRINT_OPENCL_H

#include "ir/kernel.h"

typedef struct {
    const char *entry;
    Text source;
    VEC(brt_slot) slots; /* its arguments */
    unsigned flags;      /* bit set of the brt_flag values it tests */
    size_t shared_bytes;
    unsigned depth; /* of its braces */
} OpenclKernel;

/* The macros that every kernel's source needs before it; see prelude.cl and lane_math.cl. */
extern const char OPENCL_PRELUDE[];

OpenclKernel print_opencl(Arena *arena, const Kernel *kernel, const Schedule *schedule);

#endif
