#include "data/helpers.h"

#include "device/profile.h"

#include <stdlib.h>

static const char HELPERS_SOURCE[] = {
#embed "helpers.cl" suffix(, 0)
};

struct Helpers {
    cl_kernel kernels[HELPER_COUNT];
};

static const char *const NAMES[] = {
#define X(name) #name,
    BRT_HELPERS(X)
#undef X
};

static brt_status build_helper(brt_device *device, Helper helper, cl_kernel *kernel)
{
#define X(ID, name, host) "BRT_SCALAR_" #ID ", "
    static const char SCALARS[] = "enum { BRT_SCALAR_NONE, BRT_SCALAR_BOOL, " BRT_SCALARS(X) "};\n";
#undef X
    return brt_build(device, SCALARS, HELPERS_SOURCE, 0, NAMES[helper], kernel);
}

brt_status brt_run_helper(brt_device *device, Helper helper, int64_t count,
                          const Argument *arguments)
{
    enum { GPU_GROUP = 128, MOST_WORK_ITEMS = 1 << 30 };
    if (!device->helpers && !(device->helpers = calloc(1, sizeof *device->helpers)))
        return brt_out_of_memory();
    cl_kernel *kernel = &device->helpers->kernels[helper];
    if (!*kernel)
        TRY(build_helper(device, helper, kernel));
    TRY(OPENCL(clSetKernelArg, *kernel, 1, sizeof count, &count));
    for (cl_uint i = 0; arguments[i].value; i++) {
        Argument argument = arguments[i];
        if (!argument.size) {
            Buffer *buffer = &((Storage *)argument.value)->buffer;
            buffer->last_use = device->issued + 1;
            argument = (Argument){&buffer->memory, sizeof(cl_mem)};
        }
        TRY(OPENCL(clSetKernelArg, *kernel, i + 2, argument.size, argument.value));
    }
    size_t local = device->runs_gpu_schedules && device->max_group >= GPU_GROUP ? GPU_GROUP : 1;
    device->unflushed++;
    device->last_launch = ++device->issued;
    for (int64_t first = 0; first < count; first += MOST_WORK_ITEMS) {
        size_t global =
            (size_t)brt_divide_up(brt_min(count - first, MOST_WORK_ITEMS), (int64_t)local) * local;
        TRY(OPENCL(clSetKernelArg, *kernel, 0, sizeof first, &first));
        TRY(OPENCL(clEnqueueNDRangeKernel, device->queue, *kernel, 1, NULL, &global, &local, 0,
                   NULL,
                   brt_time_command(device, (Activity){NAMES[helper], "built in", 0, first > 0})));
    }
    return BRT_OK;
}
