/* Builds each schedule the first time that a launch needs it, and keeps it for good. */
#include "clock.h"
#include "launch.h"
#include "profile.h"

#include <stdio.h>
#include <stdlib.h>

struct brt_kernel_state {
    _Atomic(Variant *) variants; /* only ever pushed to, so devices need no common lock */
    atomic_uint topics;
    atomic_int trust;
};

const char *const brt_flag_names[] = {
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

Variant *brt_variants_of(const brt_kernel *kernel)
{
    brt_kernel_state *state = __atomic_load_n(kernel->state, __ATOMIC_ACQUIRE);
    return state ? atomic_load(&state->variants) : NULL;
}

atomic_int *brt_trust(const brt_kernel *kernel)
{
    return &__atomic_load_n(kernel->state, __ATOMIC_ACQUIRE)->trust;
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
        (size_t)snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s%s",
                         device->rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                         flags & FLAG(DEBUG) ? " -g -cl-opt-disable" : "");
    for (unsigned flag = 0; flag < BRT_FLAG_COUNT; flag++)
        length += (size_t)snprintf(options + length, sizeof options - length, " -DBRT_%s=%u",
                                   brt_flag_names[flag], flags >> flag & 1);
    cl_int code;
    double began = brt_seconds();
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
    brt_time_host(device, (Activity){"(builds)"}, began);
    return status;
}

static brt_status build_variant(brt_device *device, const char *prelude, Variant *variant)
{
    const brt_schedule *schedule = variant->schedule;
    if (schedule->shared_bytes > device->shared_bytes)
        return brt_fail(BRT_ERROR_UNSUPPORTED,
                        "its shared variables take %zu bytes, but %s has %zu",
                        schedule->shared_bytes, device->name, device->shared_bytes);
    TRY(brt_build(device, prelude, schedule->source, variant->flags, schedule->entry,
                  &variant->kernel));
    brt_status status =
        OPENCL(clGetKernelWorkGroupInfo, variant->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
               sizeof variant->max_group, &variant->max_group, NULL);
    if (status != BRT_OK)
        RELEASE(clReleaseKernel, variant->kernel);
    return status;
}

brt_status brt_new_variant(brt_device *device, const char *prelude, const brt_schedule *schedule,
                           unsigned flags, unsigned more_arguments, Variant **made)
{
    Variant *variant = calloc(1, sizeof *variant + (schedule->slot_count + more_arguments) *
                                                       sizeof *variant->arguments);
    if (!variant)
        return brt_out_of_memory();
    variant->device = device;
    variant->schedule = schedule;
    variant->flags = flags;
    double began = brt_seconds();
    brt_status status = build_variant(device, prelude, variant);
    variant->build_seconds = brt_seconds() - began;
    if (status == BRT_OK)
        *made = variant;
    else
        free(variant);
    return status;
}

brt_status brt_find_variant(const Launch *launch, const brt_schedule *schedule, Variant **found)
{
    brt_kernel_state *state = state_of(launch->kernel);
    unsigned flags = schedule->flags & (launch->flags | (brt_is_flat(launch) ? FLAG(FLAT) : 0) |
                                        (launch->device->is_gpu ? 0 : FLAG(DEBUG)));
    if (!state)
        return brt_out_of_memory();
    for (*found = atomic_load(&state->variants); *found; *found = (*found)->next)
        if ((*found)->schedule == schedule && (*found)->flags == flags &&
            (*found)->device == launch->device)
            return BRT_OK;

    Variant *variant;
    TRY(brt_new_variant(launch->device, launch->kernel->prelude, schedule, flags, 0, &variant));
    variant->next = atomic_load(&state->variants);
    while (!atomic_compare_exchange_weak(&state->variants, &variant->next, variant))
        continue;
    *found = variant;
    return BRT_OK;
}
