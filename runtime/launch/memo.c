/* A loop makes the same call many times, on other streams of the same shapes. Each variant
   remembers the last plan that led to it, so that such a call skips the checks and the choices. */
#include "launch/launch.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_CONSTANT = 32 };

/* All of one argument that a plan depends on. */
typedef struct {
    int64_t offset, extent[BRT_MAX_RANK], stride[BRT_MAX_RANK];
    unsigned rank, first_alias;
    char constant[LARGEST_CONSTANT];
    int64_t planned_offset;
} Shape;

struct Memo {
    Launch planned;
    Shape arguments[];
};

static unsigned first_alias(const Launch *launch, unsigned index)
{
    unsigned first = 0;
    while (launch->bindings[first].view.storage != launch->bindings[index].view.storage)
        first++;
    return first;
}

/* Only index ranges look at constants. */
static size_t constant_bytes(const brt_kernel *kernel, unsigned index)
{
    bool has_ranges = kernel->step_count || (kernel->tuned && kernel->tuned->step_count);
    return has_ranges ? BRT_SIZE_OF(kernel->parameters[index].type) : 0;
}

static bool matches(const Launch *launch, const Memo *memo)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const Binding *binding = &launch->bindings[i];
        const Shape *shape = &memo->arguments[i];
        const View *view = &binding->view;
        if (!view->storage
                ? memcmp(binding->value, shape->constant, constant_bytes(launch->kernel, i)) != 0
                : view->offset != shape->offset || view->rank != shape->rank ||
                      binding->launch_limit ||
                      memcmp(view->extent, shape->extent, sizeof shape->extent) != 0 ||
                      memcmp(view->stride, shape->stride, sizeof shape->stride) != 0 ||
                      first_alias(launch, i) != shape->first_alias)
            return false;
    }
    return true;
}

static Variant *find_match(const Launch *launch, const brt_kernel *kernel)
{
    Variant *variant = kernel ? brt_variants_of(kernel) : NULL;
    while (variant &&
           !(variant->device == launch->device && variant->memo && matches(launch, variant->memo)))
        variant = variant->next;
    return variant;
}

Variant *brt_recall_plan(Launch *launch)
{
    Variant *variant = find_match(launch, launch->kernel);
    if (!variant && !(variant = find_match(launch, launch->kernel->tuned)))
        return NULL;
    const Memo *memo = variant->memo;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        Binding *binding = &launch->bindings[i];
        memcpy(binding->unresized, binding->view.extent, sizeof binding->unresized);
        binding->view.offset = memo->arguments[i].planned_offset;
    }
    launch->kernel = memo->planned.kernel;
    memcpy(launch->geometry, memo->planned.geometry, sizeof launch->geometry);
    launch->flags = memo->planned.flags;
    launch->plan = memo->planned.plan;
    return variant;
}

void brt_remember_plan(Launch *planned, const brt_kernel *called, const int64_t *offsets,
                       Variant *variant)
{
    unsigned count = called->parameter_count;
    for (unsigned i = 0; i < count; i++) {
        const Binding *binding = &planned->bindings[i];
        if (binding->scratch || binding->launch_limit ||
            (!binding->view.storage && constant_bytes(called, i) > LARGEST_CONSTANT))
            return;
    }
    if (!variant->memo && !(variant->memo = calloc(1, sizeof(Memo) + count * sizeof(Shape))))
        return;
    planned->plan = ++planned->device->plans_made;
    variant->memo->planned = *planned;
    for (unsigned i = 0; i < count; i++) {
        const View *view = &planned->bindings[i].view;
        Shape *shape = &variant->memo->arguments[i];
        shape->offset = offsets[i];
        shape->planned_offset = view->offset;
        shape->rank = view->rank;
        shape->first_alias = first_alias(planned, i);
        memcpy(shape->extent, view->extent, sizeof shape->extent);
        memcpy(shape->stride, view->stride, sizeof shape->stride);
        if (!view->storage)
            memcpy(shape->constant, planned->bindings[i].value, constant_bytes(called, i));
    }
}
