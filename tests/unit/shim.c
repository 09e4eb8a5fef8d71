#include "shim.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

Shim shim;

static bool fails(const char *name)
{
    bool is_opencl = strncmp(name, "cl", 2) == 0;
    if (shim.loses_device && shim.hit && is_opencl)
        return true;
    if ((shim.skips_arguments && strcmp(name, "clSetKernelArg") == 0) || --shim.countdown != 0)
        return false;
    shim.hit = name;
    return true;
}

#define WRAPPER(Result, name, parameters)                                                          \
    Result __wrap_##name parameters;                                                               \
    Result __wrap_##name parameters

/* `made` counts what a successful call leaves to be released. */
#define STATUS(name, failure, made, parameters, ...)                                               \
    WRAPPER(cl_int, name, parameters)                                                              \
    {                                                                                              \
        if (fails(#name))                                                                          \
            return failure;                                                                        \
        shim.objects += (made);                                                                    \
        return name(__VA_ARGS__);                                                                  \
    }

#define OBJECT(Result, name, failure, made, parameters, ...)                                       \
    WRAPPER(Result, name, parameters)                                                              \
    {                                                                                              \
        if (fails(#name)) {                                                                        \
            *code = failure;                                                                       \
            return NULL;                                                                           \
        }                                                                                          \
        shim.objects += (made);                                                                    \
        return name(__VA_ARGS__, code);                                                            \
    }

#define RELEASE(name, Type)                                                                        \
    WRAPPER(cl_int, name, (Type object))                                                           \
    {                                                                                              \
        shim.objects--;                                                                            \
        return name(object);                                                                       \
    }

#define EVENTS cl_uint waits, const cl_event *list, cl_event *event
#define ENQUEUE(name, parameters, ...)                                                             \
    STATUS(name, CL_OUT_OF_RESOURCES, event != NULL, parameters, __VA_ARGS__, waits, list, event)

/* clang-format off */
OBJECT(cl_context, clCreateContext, CL_DEVICE_NOT_AVAILABLE, 0,
       (const cl_context_properties *p, cl_uint n, const cl_device_id *d, void (*f)(const char *, const void *, size_t, void *), void *u, cl_int *code),
       p, n, d, f, u)
OBJECT(cl_command_queue, clCreateCommandQueue, CL_OUT_OF_HOST_MEMORY, 0,
       (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *code), c, d, p)
OBJECT(cl_mem, clCreateBuffer, CL_MEM_OBJECT_ALLOCATION_FAILURE, 0,
       (cl_context c, cl_mem_flags f, size_t n, void *h, cl_int *code), c, f, n, h)
OBJECT(cl_program, clCreateProgramWithSource, CL_OUT_OF_HOST_MEMORY, 1,
       (cl_context c, cl_uint n, const char **s, const size_t *l, cl_int *code), c, n, s, l)
OBJECT(cl_kernel, clCreateKernel, CL_OUT_OF_RESOURCES, 0, (cl_program p, const char *n, cl_int *code), p, n)
OBJECT(void *, clEnqueueMapBuffer, CL_MAP_FAILURE, 0,
       (cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, size_t o, size_t n, EVENTS, cl_int *code),
       q, m, b, f, o, n, waits, list, event)
STATUS(clBuildProgram, CL_BUILD_PROGRAM_FAILURE, 0,
       (cl_program p, cl_uint n, const cl_device_id *d, const char *o, void (*f)(cl_program, void *), void *u), p, n, d, o, f, u)
STATUS(clGetKernelWorkGroupInfo, CL_OUT_OF_RESOURCES, 0,
       (cl_kernel k, cl_device_id d, cl_kernel_work_group_info w, size_t n, void *v, size_t *r), k, d, w, n, v, r)
STATUS(clSetKernelArg, CL_OUT_OF_RESOURCES, 0, (cl_kernel k, cl_uint i, size_t n, const void *v), k, i, n, v)
STATUS(clSetMemObjectDestructorCallback, CL_OUT_OF_HOST_MEMORY, 0, (cl_mem m, void (*f)(cl_mem, void *), void *u), m, f, u)
STATUS(clFlush, CL_OUT_OF_RESOURCES, 0, (cl_command_queue q), q)
STATUS(clFinish, CL_INVALID_COMMAND_QUEUE, 0, (cl_command_queue q), q)
STATUS(clGetEventInfo, CL_OUT_OF_RESOURCES, 0, (cl_event e, cl_event_info w, size_t n, void *v, size_t *r), e, w, n, v, r)
ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue q, cl_kernel k, cl_uint d, const size_t *o, const size_t *g, const size_t *l, EVENTS), q, k, d, o, g, l)
ENQUEUE(clEnqueueReadBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t n, void *h, EVENTS), q, m, b, o, n, h)
ENQUEUE(clEnqueueWriteBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t n, const void *h, EVENTS), q, m, b, o, n, h)
ENQUEUE(clEnqueueFillBuffer, (cl_command_queue q, cl_mem m, const void *p, size_t s, size_t o, size_t n, EVENTS), q, m, p, s, o, n)
ENQUEUE(clEnqueueCopyBuffer, (cl_command_queue q, cl_mem a, cl_mem b, size_t i, size_t o, size_t n, EVENTS), q, a, b, i, o, n)
ENQUEUE(clEnqueueCopyBufferRect,
        (cl_command_queue q, cl_mem a, cl_mem b, const size_t *i, const size_t *o, const size_t *r, size_t w, size_t x, size_t y, size_t z, EVENTS),
        q, a, b, i, o, r, w, x, y, z)
ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, void *h, EVENTS), q, m, h)
ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue q, EVENTS), q)
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseProgram, cl_program)
/* clang-format on */

/* A wait that fails is still over. */
WRAPPER(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events))
{
    cl_int code = clWaitForEvents(count, events);
    return fails("clWaitForEvents") ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

WRAPPER(cl_int, clGetPlatformIDs, (cl_uint room, cl_platform_id *platforms, cl_uint *count))
{
    if (fails("clGetPlatformIDs"))
        return CL_OUT_OF_HOST_MEMORY;
    cl_uint extra = shim.adds_empty_platform;
    cl_int code = clGetPlatformIDs(room - extra, platforms + extra, count);
    if (extra)
        platforms[0] = (cl_platform_id)&shim;
    *count += extra;
    return code;
}

WRAPPER(cl_int, clGetDeviceIDs,
        (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
         cl_uint *count))
{
    if (platform == (cl_platform_id)&shim || fails("clGetDeviceIDs"))
        return CL_DEVICE_NOT_FOUND;
    return clGetDeviceIDs(platform, type, room, ids, count);
}

WRAPPER(cl_int, clGetDeviceInfo,
        (cl_device_id device, cl_device_info what, size_t size, void *value, size_t *used))
{
    if (what == CL_DEVICE_NAME && fails("clGetDeviceInfo"))
        return CL_OUT_OF_RESOURCES;
    cl_int code = clGetDeviceInfo(device, what, size, value, used);
    if (what == CL_DEVICE_DOUBLE_FP_CONFIG && shim.hides_doubles)
        memset(value, 0, size);
    return code;
}

static void *counted(void *block)
{
    shim.blocks += block != NULL;
    return block;
}

WRAPPER(void *, malloc, (size_t size))
{
    return fails("malloc") ? NULL : counted(malloc(size));
}

WRAPPER(void *, calloc, (size_t count, size_t size))
{
    return fails("calloc") ? NULL : counted(calloc(count, size));
}

WRAPPER(void *, realloc, (void *block, size_t size))
{
    if (fails("realloc"))
        return NULL;
    shim.blocks += block == NULL;
    return realloc(block, size);
}

WRAPPER(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    if (fails("posix_memalign"))
        return ENOMEM;
    shim.blocks++;
    return posix_memalign(block, alignment, size);
}

WRAPPER(void, free, (void *block))
{
    shim.blocks -= block != NULL;
    free(block);
}

/* NOLINTEND(bugprone-reserved-identifier) */
