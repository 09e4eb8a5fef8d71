/* Builds each schedule the first time that a launch needs it, and keeps it for good. */
#include "base/clock.h"
#include "launch/launch.h"

#include <stdlib.h>

struct brt_kernel_state {
    _Atomic(Variant *) variants; /* only ever pushed to, so devices need no common lock */
    atomic_uint topics;
    atomic_int trust;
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
