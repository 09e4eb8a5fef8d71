/* Kernels with vout parameters. One launch counts each instance's pushes, a scan turns the counts
   into cursors, and a second launch pushes into storage of just the right size. */
#include "api/passes.h"
#include "data/fill.h"
#include "data/transfer.h"

#include <math.h>
#include <stdlib.h>

static bool is_pushed(const Launch *launch, unsigned index)
{
    return launch->kernel->parameters[index].uses & BRT_USE_PUSHED;
}

/* Binds each cursor to its counts, which have room for the total after them. Instances outside the
   domain count as zero. */
static brt_status count_pushes(Launch *launch, const brt_domain *domain)
{
    const brt_kernel *counter = launch->kernel->count;
    const int64_t *shape = launch->geometry[BRT_SLOT_SHAPE];
    Binding bindings[counter->parameter_count],
        *cursor = launch->bindings + counter->parameter_count;
    Launch counting = {.kernel = counter, .device = launch->device, .bindings = bindings};
    TRY(brt_check_size(launch->device, BRT_LONG, 1, (int64_t[]){brt_volume(shape) + 1, 1, 1, 1}));
    for (unsigned i = 0; i < counter->parameter_count; i++) {
        bindings[i] = launch->bindings[i];
        bindings[i].scratch = NULL;
        if (!is_pushed(launch, i))
            continue;
        if (!(cursor->scratch = brt_new_storage(launch->device, BRT_LONG, brt_volume(shape) + 1)))
            return brt_out_of_memory();
        TRY(brt_materialize(cursor->scratch,
                            brt_same_extents(launch->geometry[BRT_SLOT_COUNT], shape)));
        bindings[i].view = cursor->view = brt_dense_view(cursor->scratch, launch->rank, shape);
        cursor++;
    }
    brt_status status = brt_run_map(&counting, domain);
    brt_release_bindings(&counting);
    return status;
}

/* Floats are padded with infinity, BrookGPU's sentinel; so is a struct, as if it were floats. */
static brt_status pad(const View *view, int64_t from)
{
    brt_type type = view->storage->type;
    brt_scalar scalar = BRT_SCALAR_OF(type);
    View padding =
        brt_dense_view(view->storage, 1, (int64_t[]){view->storage->length - from, 1, 1, 1});
    padding.offset = from;
    size_t bytes = BRT_SIZE_OF(type);
    void *data = calloc(bytes, 1);
    if (!data)
        return brt_out_of_memory();
    for (size_t i = 0; scalar == BRT_SCALAR_DOUBLE && i < bytes / sizeof(double); i++)
        ((double *)data)[i] = INFINITY;
    for (size_t i = 0;
         (scalar == BRT_SCALAR_FLOAT || scalar == BRT_SCALAR_NONE) && i < bytes / sizeof(float);
         i++)
        ((float *)data)[i] = INFINITY;
    brt_status status = brt_fill_view(&padding, data);
    free(data);
    return status;
}

/* The new stream is as long as it needs to be in its slowest dimension, and otherwise as before. */
static View shape_for(const View *old, Storage *storage, int64_t total)
{
    int64_t extent[BRT_MAX_RANK];
    for (unsigned d = 0; d < BRT_MAX_RANK; d++)
        extent[d] = d + 1 == old->rank ? 1 : brt_max(old->extent[d], 1);
    extent[old->rank - 1] = brt_divide_up(total, brt_volume(extent));
    return brt_dense_view(storage, old->rank, extent);
}

static brt_status bind_room(const Launch *launch, Binding *binding, Storage *counts)
{
    int64_t total;
    View last = brt_dense_view(counts, 1, (int64_t[]){1, 1, 1, 1});
    last.offset = counts->length - 1;
    TRY(brt_scan_counts(counts));
    TRY(brt_read_view(&last, &total));
    View room = shape_for(&binding->view, NULL, total);
    brt_status status =
        brt_new_scratch(launch->device, binding->view.storage->type, room.rank, room.extent, &room);
    binding->scratch = room.storage;
    TRY(status);
    room.storage->pushed = total;
    binding->view = brt_dense_view(room.storage, 1, (int64_t[]){total, 1, 1, 1});
    return pad(&room, total);
}

brt_status brt_run_pushes(Launch *launch, const brt_domain *domain, const brt_argument *arguments)
{
    unsigned count = brt_argument_count(launch->kernel);
    for (unsigned i = 0; i < count; i++)
        if (is_pushed(launch, i) && !atomic_load(&arguments[i].stream->references))
            return brt_fail(BRT_ERROR_ARGUMENT,
                            "'%s' is replaced by what is pushed, so it cannot be a view",
                            launch->kernel->parameters[i].name);
    TRY(brt_find_domain(launch, domain));
    TRY(count_pushes(launch, domain));
    const Binding *cursor = launch->bindings + count;
    for (unsigned i = 0; i < count; i++)
        if (is_pushed(launch, i))
            TRY(bind_room(launch, &launch->bindings[i], cursor++->view.storage));
    TRY(brt_run_map(launch, domain));

    for (unsigned i = 0; i < count; i++) {
        if (!is_pushed(launch, i))
            continue;
        View *view = &arguments[i].stream->view;
        Storage *old = view->storage, *fresh = launch->bindings[i].scratch;
        *view = shape_for(view, fresh, fresh->pushed);
        launch->bindings[i].scratch = old;
    }
    return BRT_OK;
}
