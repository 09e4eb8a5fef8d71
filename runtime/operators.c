/* streamGatherOp and streamScatterOp. The host lists, for each element that changes, its partners
   in row-major order; compiler/schedule/apply.c then runs the elements in parallel. */
#include "backlog.h"
#include "number.h"
#include "transfer.h"

#include <math.h>
#include <stdlib.h>

/* The parameters of an apply kernel. */
enum { STARTS, ORDER, VALUES, TARGET, IS_GATHER, PARAMETER_COUNT };

typedef struct {
    int64_t is_gather;
    const View *paired, *index, *source; /* `paired` has the index's shape */
    void *indices;
    int64_t *starts, *order;
} Operation;

/* Indices round to nearest, and clamp like a gather's. */
static int64_t source_element(const Operation *op, int64_t position)
{
    brt_type type = op->index->storage->type;
    size_t width = BRT_SIZE_OF(type) / brt_scalar_size(type);
    int64_t element = 0;
    for (size_t d = op->source->rank; d-- > 0;) {
        double at =
            d < width ? floor(brt_scalar_at(type, op->indices, (size_t)position * width + d) + 0.5)
                      : 0;
        element = element * op->source->extent[d] +
                  (int64_t)fmin(fmax(at, 0), (double)(op->source->extent[d] - 1));
    }
    return element;
}

static void list_partners(const Operation *op, int64_t positions, int64_t targets)
{
    if (!op->is_gather) {
        for (int64_t p = 0; p < positions; p++) {
            op->starts[p + 1] = p + 1;
            op->order[p] = source_element(op, p);
        }
        return;
    }
    /* A counting sort, which is stable. */
    for (int64_t p = 0; p < positions; p++)
        op->starts[source_element(op, p)]++;
    for (int64_t t = 0; t < targets; t++)
        op->starts[t + 1] += op->starts[t];
    for (int64_t p = positions; p-- > 0;)
        op->order[--op->starts[source_element(op, p)]] = p;
}

static brt_status bind_list(brt_device *device, Binding *binding, const int64_t *list,
                            int64_t length)
{
    brt_status status =
        brt_new_scratch(device, BRT_LONG, 1, (int64_t[]){length, 1, 1, 1}, &binding->view);
    binding->scratch = binding->view.storage;
    return status == BRT_OK ? brt_write_view(&binding->view, list) : status;
}

static brt_status bind_flat_copy(Binding *binding, const View *view)
{
    binding->view = *view;
    TRY(brt_bind_copy(binding));
    binding->view =
        brt_dense_view(binding->scratch, 1, (int64_t[]){binding->scratch->length, 1, 1, 1});
    return BRT_OK;
}

static brt_status copy_back(const View *view, const Binding *binding)
{
    View copy = brt_dense_view(binding->scratch, view->rank, view->extent);
    return brt_copy_view(view, &copy);
}

static brt_status apply(Launch *launch, Operation *op)
{
    const View *target = op->is_gather ? op->source : op->paired,
               *values = op->is_gather ? op->paired : op->source;
    int64_t positions = brt_volume(op->paired->extent), targets = brt_volume(target->extent);
    if (!positions)
        return BRT_OK;
    brt_announce(op->paired->storage, ACCESS_MODIFY);
    brt_announce(op->source->storage, ACCESS_MODIFY);
    TRY(brt_read_new(op->index, &op->indices));
    TRY(brt_require_good(op->source->storage));
    TRY(brt_require_good(target->storage));
    op->starts = calloc((size_t)targets + 1, sizeof *op->starts);
    op->order = calloc((size_t)positions, sizeof *op->order);
    if (!op->starts || !op->order)
        return brt_out_of_memory();
    list_partners(op, positions, targets);

    TRY(bind_list(launch->device, &launch->bindings[STARTS], op->starts, targets + 1));
    TRY(bind_list(launch->device, &launch->bindings[ORDER], op->order, positions));
    TRY(bind_flat_copy(&launch->bindings[VALUES], values));
    TRY(bind_flat_copy(&launch->bindings[TARGET], target));
    launch->bindings[IS_GATHER].value = &op->is_gather;
    TRY(brt_run_map(launch, NULL));
    TRY(copy_back(target, &launch->bindings[TARGET]));
    return op->is_gather ? copy_back(values, &launch->bindings[VALUES]) : BRT_OK;
}

static brt_status check_operands(const brt_stream *paired, const brt_stream *index,
                                 const brt_stream *source, const brt_kernel *update)
{
    TRY(brt_require_usable(paired, "result"));
    TRY(brt_require_usable(index, "index"));
    TRY(brt_require_usable(source, "source"));
    if (!update || !update->apply)
        return brt_fail(
            BRT_ERROR_ARGUMENT,
            "the operator must be a reduction with one input and a target of the same type");
    const brt_parameter *target = &update->apply->parameters[TARGET];
    if (!brt_types_match(brt_element_type(paired), target->type) ||
        !brt_types_match(brt_element_type(source), target->type))
        return brt_fail(BRT_ERROR_ARGUMENT, "'%s' works on %s, but the streams hold %s and %s",
                        update->name, target->type_name,
                        brt_type_text(brt_element_type(paired)).text,
                        brt_type_text(brt_element_type(source)).text);
    if (brt_device_of(index) != brt_device_of(paired) ||
        brt_device_of(source) != brt_device_of(paired))
        return brt_fail(BRT_ERROR_ARGUMENT, "the streams are on different devices");
    if (!brt_same_extents(paired->view.extent, index->view.extent) ||
        !brt_volume(source->view.extent))
        return brt_fail(
            BRT_ERROR_ARGUMENT,
            "the index must have the first stream's shape, and the source cannot be empty");
    brt_type type = brt_element_type(index);
    size_t width = BRT_SIZE_OF(type) / brt_scalar_size(type);
    if (width < BRT_MAX_RANK && source->view.extent[width] > 1)
        return brt_fail(BRT_ERROR_ARGUMENT, "an index of %s cannot address a source of %s",
                        brt_type_text(type).text,
                        brt_shape_text(source->view.rank, source->view.extent).text);
    return BRT_OK;
}

static brt_status operate(bool is_gather, brt_stream *paired, brt_stream *index, brt_stream *source,
                          const brt_kernel *update)
{
    const char *subject = is_gather ? "streamGatherOp" : "streamScatterOp";
    brt_status status = check_operands(paired, index, source, update);
    if (status == BRT_OK) {
        Binding bindings[PARAMETER_COUNT] = {{.value = NULL}};
        Launch launch = {
            .kernel = update->apply, .device = brt_device_of(paired), .bindings = bindings};
        Operation op = {.is_gather = is_gather,
                        .paired = &paired->view,
                        .index = &index->view,
                        .source = &source->view};
        brt_lock(launch.device);
        status = brt_make_room_to_watch(launch.device);
        if (status == BRT_OK)
            status = apply(&launch, &op);
        brt_release_bindings(&launch);
        brt_unlock(launch.device);
        free(op.indices);
        free(op.starts);
        free(op.order);
    }
    brt_conclude(status, subject, is_gather ? source : NULL);
    return brt_conclude(status, subject, paired);
}

brt_status brt_gather_op(brt_stream *result, brt_stream *index, brt_stream *source,
                         const brt_kernel *update)
{
    return operate(true, result, index, source, update);
}

brt_status brt_scatter_op(brt_stream *target, brt_stream *index, brt_stream *source,
                          const brt_kernel *update)
{
    return operate(false, target, index, source, update);
}
