/* Stands between libbrook and the OpenCL loader and the allocator, through the linker's --wrap, and
   makes a chosen call fail. */
#ifndef TESTS_SHIM_H
#define TESTS_SHIM_H

#include <stdatomic.h>

typedef struct {
    atomic_long countdown;     /* the call that takes it to 0 fails */
    _Atomic(const char *) hit; /* its name */
    bool loses_device;         /* so every later OpenCL call fails too */
    bool skips_arguments;      /* clSetKernelArg does not count */
    bool adds_empty_platform;
    bool hides_doubles;
    atomic_long blocks, objects; /* outstanding: host allocations; events and programs */
} Shim;

extern Shim shim;

#endif
