/* Builds each schedule the first time that a launch needs it, and keeps it for good. */
#include "launch.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>

struct brt_kernel_state {
    _Atomic(Variant *) variants; /* only ever pushed to, so devices need no common lock */
    atomic_uint topics;
};

static const char *const FLAG_NAMES[] = {
#define X(name) #name,
    BRT_FLAGS(X)
#undef X
};

static brt_kernel_state *state_of(const brt_kernel *kernel)
{
    brt_kernel_state *state = __atomic_load_n(kernel->state, __ATOMIC_ACQUIRE), *fresh;
    if (state || !(fresh = calloc(1, sizeof *fresh)))
        return state;
    if (__atomic_compare_exchange_n(kernel->state, &state, fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return fresh;
    free(fresh);
    return state;
}

bool brt_first_time(const brt_kernel *kernel, Topic topic)
{
    brt_kernel_state *state = state_of(kernel);
    return !state || !(atomic_fetch_or(&state->topics, 1U << topic) >> topic & 1);
}

static brt_status build_failure(const brt_device *device, cl_program program, cl_int code)
{
    size_t size = 0;
    char *log = NULL;
    if (code != CL_BUILD_PROGRAM_FAILURE)
        return brt_check_opencl(code, "clBuildProgram");
    bool has_log = clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                         &size) == CL_SUCCESS &&
                   (log = calloc(size + 1, 1)) &&
                   clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                         NULL) == CL_SUCCESS;
    brt_status status = brt_fail(BRT_ERROR_DEVICE, "the driver of %s could not build it\n%s",
                                 device->name, has_log ? log : "");
    free(log);
    return status;
}

brt_status brt_build(brt_device *device, const char *prelude, const char *source, unsigned flags,
                     const char *entry, cl_kernel *kernel)
{
    char options[512];
    size_t length =
        (size_t)snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s",
                         device->rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    for (unsigned flag = 0; flag < BRT_FLAG_COUNT; flag++)
        length += (size_t)snprintf(options + length, sizeof options - length, " -DBRT_%s=%u",
                                   FLAG_NAMES[flag], flags >> flag & 1);
    cl_int code;
    cl_program program = clCreateProgramWithSource(device->context, 2,
                                                   (const char *[]){prelude, source}, NULL, &code);
    TRY(brt_check_opencl(code, "clCreateProgramWithSource"));
    code = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    brt_status status = code == CL_SUCCESS ? BRT_OK : build_failure(device, program, code);
    if (status == BRT_OK) {
        *kernel = clCreateKernel(program, entry, &code);
        status = brt_check_opencl(code, "clCreateKernel");
    }
    /* The kernel keeps its program. */
    RELEASE(clReleaseProgram, program);
    brt_finish_at_exit();
    return status;
}

static brt_status build_variant(const Launch *launch, Variant *variant)
{
    brt_device *device = launch->device;
    const brt_schedule *schedule = variant->schedule;
    if (schedule->shared_bytes > device->shared_bytes)
        return brt_fail(BRT_ERROR_UNSUPPORTED,
                        "its shared variables take %zu bytes, but %s has %zu",
                        schedule->shared_bytes, device->name, device->shared_bytes);
    TRY(brt_build(device, launch->kernel->prelude, schedule->source, variant->flags,
                  schedule->entry, &variant->kernel));
    brt_status status =
        OPENCL(clGetKernelWorkGroupInfo, variant->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
               sizeof variant->max_group, &variant->max_group, NULL);
    if (status != BRT_OK)
        RELEASE(clReleaseKernel, variant->kernel);
    return status;
}

brt_status brt_find_variant(const Launch *launch, const brt_schedule *schedule, Variant **found)
{
    brt_kernel_state *state = state_of(launch->kernel);
    unsigned flags = launch->flags & schedule->flags;
    if (!state)
        return brt_out_of_memory();
    for (*found = atomic_load(&state->variants); *found; *found = (*found)->next)
        if ((*found)->schedule == schedule && (*found)->flags == flags &&
            (*found)->device == launch->device)
            return BRT_OK;

    Variant *variant =
        calloc(1, sizeof *variant + schedule->slot_count * sizeof *variant->arguments);
    if (!variant)
        return brt_out_of_memory();
    variant->device = launch->device;
    variant->schedule = schedule;
    variant->flags = flags;
    brt_status status = build_variant(launch, variant);
    if (status != BRT_OK) {
        free(variant);
        return status;
    }
    variant->next = atomic_load(&state->variants);
    while (!atomic_compare_exchange_weak(&state->variants, &variant->next, variant))
        continue;
    *found = variant;
    return BRT_OK;
}

void brt_log_launch(const Launch *launch, const Variant *variant)
{
    static const char *const PLANS[] = {
#define X(name, spelling) spelling,
        BRT_PLANS(X)
#undef X
    };
    if (!brt_settings()->logs)
        return;
    char flags[128] = "";
    size_t length = 0;
    for (unsigned flag = 0; flag < BRT_FLAG_COUNT; flag++)
        if (variant->flags >> flag & 1)
            length +=
                (size_t)snprintf(flags + length, sizeof flags - length, ", %s", FLAG_NAMES[flag]);
    brt_log("%s over %s: %s schedule, tiles of %ux%u%s", launch->kernel->name,
            brt_shape_text(1, launch->geometry[BRT_SLOT_COUNT]).text,
            PLANS[variant->schedule->plan], variant->schedule->block[0],
            variant->schedule->block[1], flags);
}
