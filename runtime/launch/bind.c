/* Checks a call's arguments against the descriptor, and stands copies in for those that a kernel
   cannot read as they are. */
#include "data/fill.h"
#include "data/transfer.h"
#include "launch/launch.h"

#include <stdckdint.h>

static brt_status bind_host_array(Launch *launch, const brt_parameter *parameter, Binding *binding)
{
    brt_status status = brt_new_scratch(launch->device, parameter->type, parameter->rank,
                                        parameter->extents, &binding->view);
    binding->scratch = binding->view.storage;
    return status == BRT_OK ? brt_write_view(&binding->view, binding->value) : status;
}

static brt_status bind_stream(const Launch *launch, const brt_parameter *parameter,
                              const brt_stream *stream, Binding *binding)
{
    TRY(brt_require_usable(stream, parameter->name));
    const View *view = &stream->view;
    if (view->storage->device != launch->device)
        return brt_fail(BRT_ERROR_ARGUMENT, "'%s' is on %s, but other arguments are on %s",
                        parameter->name, view->storage->device->name, launch->device->name);
    if (!brt_types_match(view->storage->type, parameter->type))
        return brt_fail(
            BRT_ERROR_ARGUMENT, "'%s' needs a stream of %s, but was given one of %s%s",
            parameter->name, parameter->type_name, brt_type_text(view->storage->type).text,
            (uint32_t)view->storage->type == (uint32_t)parameter->type ? " with other members"
                                                                       : "");
    bool rank_fits = view->rank >= parameter->rank || parameter->role == BRT_ROLE_GATHER;
    for (unsigned d = parameter->rank;
         d > 0 && d < view->rank && !(parameter->uses & BRT_USE_PUSHED); d++)
        /* NOLINTNEXTLINE(*ArrayBound): a stream has an extent for each dimension. */
        rank_fits &= view->extent[d] == 1;
    if (!rank_fits)
        return brt_fail(BRT_ERROR_ARGUMENT, "'%s' has %u dimension%s, but was given a stream of %s",
                        parameter->name, parameter->rank, parameter->rank == 1 ? "" : "s",
                        brt_shape_text(view->rank, view->extent).text);
    if (view->rank < parameter->rank && brt_first_time(launch->kernel, ONCE_RANK))
        brt_warn("%s: '%s' has %u dimensions, but was given a stream of %u; its slower subscripts "
                 "all read as 0",
                 launch->kernel->name, parameter->name, parameter->rank, view->rank);
    for (unsigned d = 0; d < view->rank && parameter->uses & BRT_USE_ROUNDED; d++)
        if (view->extent[d] > INT32_MAX)
            return brt_fail(BRT_ERROR_DOMAIN,
                            "'%s' has %s elements, which is more than a float subscript can reach",
                            parameter->name, brt_shape_text(view->rank, view->extent).text);
    binding->view = *view;
    binding->launch_limit = stream->launch_limit;
    return BRT_OK;
}

brt_status brt_bind(Launch *launch, const brt_argument *arguments)
{
    const brt_kernel *kernel = launch->kernel;
    unsigned count = brt_argument_count(kernel);
    for (unsigned i = 0; i < count; i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        launch->bindings[i].value = arguments[i].host;
        if (!arguments[i].host && parameter->role == BRT_ROLE_OUTPUT &&
            kernel->traits & BRT_TRAIT_REDUCES && !arguments[i].stream)
            return brt_fail(BRT_ERROR_ARGUMENT, "the target '%s' is null", parameter->name);
        if (!arguments[i].host)
            TRY(bind_stream(launch, parameter, arguments[i].stream, &launch->bindings[i]));
    }
    if (!launch->device)
        return brt_choose_device(&launch->device);
    for (unsigned i = 0; i < count; i++)
        if (arguments[i].host && kernel->parameters[i].role == BRT_ROLE_GATHER)
            TRY(bind_host_array(launch, &kernel->parameters[i], &launch->bindings[i]));
    return BRT_OK;
}

static void adopt_scratch(Binding *binding, const View *scratch)
{
    brt_release_storage(binding->scratch);
    binding->scratch = scratch->storage;
    binding->view = *scratch;
}

brt_status brt_bind_copy(Binding *binding)
{
    View copy;
    brt_status status = brt_snapshot(&binding->view, &copy);
    adopt_scratch(binding, &copy);
    return status;
}

void brt_release_bindings(const Launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        brt_release_storage(launch->bindings[i].scratch);
}

static brt_status check_resize(const Launch *launch, const char *name, const View *view)
{
    const int64_t *shape = launch->geometry[BRT_SLOT_SHAPE];
    bool whole_ratio = true, fits = brt_volume(view->extent) > 0;
    for (unsigned d = 0; d < BRT_MAX_RANK && fits; d++) {
        int64_t from = view->extent[d], to = shape[d], product;
        whole_ratio &= from % to == 0 || to % from == 0;
        /* Across ranks only repeating makes sense: a row for every row, or one value for all. */
        fits =
            (view->rank == launch->rank || from == to || from == 1) && !ckd_mul(&product, from, to);
    }
    if (!fits)
        return brt_fail(BRT_ERROR_ARGUMENT, "the input '%s' is %s, which cannot be resized to %s",
                        name, brt_shape_text(view->rank, view->extent).text,
                        brt_shape_text(launch->rank, shape).text);
    if (!whole_ratio && brt_first_time(launch->kernel, ONCE_RESIZE))
        brt_warn("%s: the input '%s' is resized from %s to %s, which is not a whole ratio",
                 launch->kernel->name, name, brt_shape_text(view->rank, view->extent).text,
                 brt_shape_text(launch->rank, shape).text);
    return BRT_OK;
}

static brt_status resize(Launch *launch, const char *name, Binding *binding)
{
    TRY(check_resize(launch, name, &binding->view));
    launch->flags |= FLAG(RESIZED);
    View resized;
    brt_status status = brt_new_scratch(launch->device, binding->view.storage->type, launch->rank,
                                        launch->geometry[BRT_SLOT_SHAPE], &resized);
    if (status == BRT_OK)
        status = brt_resize(&resized, &binding->view);
    adopt_scratch(binding, &resized);
    return status;
}

static int64_t last_element(const View *view)
{
    int64_t last = view->offset;
    for (int d = 0; d < BRT_MAX_RANK; d++)
        last += (view->extent[d] - 1) * view->stride[d];
    return last;
}

/* An instance loads its input before it stores its output, so those two may be one element. */
static bool is_overwritten_early(const Launch *launch, unsigned reader)
{
    const brt_kernel *kernel = launch->kernel;
    const View *read = &launch->bindings[reader].view;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const View *written = &launch->bindings[i].view;
        if (!brt_writes(&kernel->parameters[i]) || written->storage != read->storage ||
            written->offset > last_element(read) || read->offset > last_element(written))
            continue;
        if (kernel->parameters[reader].role != BRT_ROLE_INPUT ||
            kernel->parameters[i].role != BRT_ROLE_OUTPUT || written->offset != read->offset ||
            !brt_same_extents(written->extent, read->extent))
            return true;
    }
    return false;
}

brt_status brt_require_good_inputs(Launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const Storage *storage = launch->bindings[i].view.storage;
        if (storage && brt_reads(&launch->kernel->parameters[i])) {
            TRY(brt_require_good(storage));
            launch->suspects |= storage->suspects;
        }
    }
    return BRT_OK;
}

brt_status brt_materialize_inputs(const Launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (launch->bindings[i].view.storage && brt_reads(&launch->kernel->parameters[i]))
            TRY(brt_materialize(launch->bindings[i].view.storage, false));
    return BRT_OK;
}

brt_status brt_prepare_inputs(Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    TRY(brt_require_good_inputs(launch));
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        Binding *binding = &launch->bindings[i];
        for (int d = 0; d < BRT_MAX_RANK; d++)
            binding->unresized[d] = binding->view.extent[d];
        if (!binding->view.storage || brt_writes(parameter))
            continue;
        if (parameter->role == BRT_ROLE_INPUT &&
            !brt_same_extents(binding->view.extent, launch->geometry[BRT_SLOT_SHAPE]))
            TRY(resize(launch, parameter->name, binding));
        else if (is_overwritten_early(launch, i))
            TRY(brt_bind_copy(binding));
    }
    return BRT_OK;
}
