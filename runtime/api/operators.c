/* streamGatherOp and streamScatterOp. This lists, for each element that changes, its partners in
   row-major order; compiler/schedule/apply.c then runs the elements in parallel. */
#include "api/passes.h"
#include "data/helpers.h"
#include "data/transfer.h"
#include "fusion/backlog.h"
#include "fusion/timer.h"

/* The parameters of an apply kernel. */
enum { STARTS, ORDER, VALUES, TARGET, PARTNER_MASK, PARAMETER_COUNT };

enum { CPU_RUN = 1 << 16 };

typedef struct {
    bool is_gather;
    const View *paired, *index, *source; /* `paired` has the index's shape */
    int32_t shift;                       /* of the element in a gather's keys */
    Binding indices, spare, counts;
} Operation;

static int32_t bits_below(int64_t limit)
{
    return 64 - __builtin_clzll((unsigned long long)(limit - 1) | 1);
}

static brt_status bind_list(brt_device *device, Binding *binding, int64_t length)
{
    brt_status status =
        brt_new_scratch(device, BRT_LONG, 1, (int64_t[]){length, 1, 1, 1}, &binding->view);
    binding->scratch = binding->view.storage;
    return status;
}

/* Indices round to nearest, and clamp like a gather's. */
static brt_status locate(Operation *op, Storage *keys)
{
    brt_type type = op->index->storage->type;
    int32_t scalar = (int32_t)BRT_SCALAR_OF(type);
    int64_t width = (int64_t)brt_width_of(type),
            run = keys->device->runs_gpu_schedules ? 1 : CPU_RUN;
    op->indices.view = *op->index;
    if (!brt_is_whole(op->index))
        TRY(brt_bind_copy(&op->indices));
    TRY(brt_materialize(op->indices.view.storage, false));
    const Argument arguments[] = {BUFFER(keys),
                                  ARGUMENT(keys->length),
                                  ARGUMENT(run),
                                  BUFFER(op->indices.view.storage),
                                  ARGUMENT(scalar),
                                  ARGUMENT(width),
                                  ARGUMENT(op->source->extent),
                                  ARGUMENT(op->shift),
                                  {0}};
    return brt_run_helper(keys->device, HELPER_locate, brt_divide_up(keys->length, run), arguments);
}

static brt_status sort_by_element(Operation *op, Binding *keys, int64_t elements)
{
    brt_device *device = keys->scratch->device;
    const int32_t digit_bits = device->runs_gpu_schedules ? 4 : 8, digits = 1 << digit_bits;
    const int64_t run = device->runs_gpu_schedules ? 32 : CPU_RUN, length = keys->scratch->length,
                  runs = brt_divide_up(length, run);
    TRY(bind_list(device, &op->spare, length));
    TRY(bind_list(device, &op->counts, runs * digits));
    for (int32_t shift = op->shift; shift < op->shift + bits_below(elements); shift += digit_bits) {
        Argument arguments[] = {BUFFER(op->counts.scratch),
                                BUFFER(keys->scratch),
                                ARGUMENT(length),
                                ARGUMENT(run),
                                ARGUMENT(shift),
                                ARGUMENT(digits),
                                {0},
                                {0}};
        TRY(brt_run_helper(device, HELPER_count_digits, runs, arguments));
        TRY(brt_scan_counts(op->counts.scratch));
        arguments[6] = (Argument)BUFFER(op->spare.scratch);
        TRY(brt_run_helper(device, HELPER_move_keys, runs, arguments));
        Binding moved = op->spare;
        op->spare = *keys;
        *keys = moved;
    }
    return BRT_OK;
}

static brt_status list_partners(Launch *launch, Operation *op, int64_t positions, int64_t targets)
{
    brt_device *device = launch->device;
    Binding *order = &launch->bindings[ORDER], *starts = &launch->bindings[STARTS];
    if (op->shift + bits_below(targets) > 63)
        return brt_fail(BRT_ERROR_SIZE, "the index and the source are too long together");
    TRY(bind_list(device, order, positions));
    TRY(locate(op, order->scratch));
    if (!op->is_gather) {
        starts->view = order->view;
        return BRT_OK;
    }
    const int64_t run = device->runs_gpu_schedules ? 4 : CPU_RUN, bounds = targets + 1;
    TRY(sort_by_element(op, order, targets));
    TRY(bind_list(device, starts, bounds));
    const Argument arguments[] = {BUFFER(starts->scratch),
                                  BUFFER(order->scratch),
                                  ARGUMENT(positions),
                                  ARGUMENT(run),
                                  ARGUMENT(bounds),
                                  ARGUMENT(op->shift),
                                  {0}};
    return brt_run_helper(device, HELPER_find_starts, brt_divide_up(bounds, run), arguments);
}

static brt_status bind_flat(Binding *binding, const View *view, bool is_aliased)
{
    binding->view = *view;
    if (is_aliased || !brt_is_dense(view))
        TRY(brt_bind_copy(binding));
    brt_reshape(&binding->view, (int64_t[]){brt_volume(view->extent), 1, 1, 1});
    binding->view.rank = 1;
    return BRT_OK;
}

static brt_status copy_back(const View *view, const Binding *binding)
{
    View copy = brt_dense_view(binding->scratch, view->rank, view->extent);
    return binding->scratch ? brt_copy_view(view, &copy) : BRT_OK;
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
    brt_catch_up_for(op->index->storage, ACCESS_READ);
    TRY(brt_require_good(op->index->storage));
    TRY(brt_require_good(op->source->storage));
    TRY(brt_require_good(target->storage));
    launch->suspects = op->index->storage->suspects;
    op->shift = op->is_gather ? bits_below(positions) : 0;
    const int64_t partner_mask = op->is_gather ? ((int64_t)1 << op->shift) - 1 : -1;
    TRY(list_partners(launch, op, positions, targets));
    TRY(bind_flat(&launch->bindings[VALUES], values, values->storage == target->storage));
    TRY(bind_flat(&launch->bindings[TARGET], target, values->storage == target->storage));
    launch->bindings[PARTNER_MASK].value = &partner_mask;
    brt_status status = brt_run_map(launch, NULL);
    launch->bindings[PARTNER_MASK].value = NULL;
    TRY(status);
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
    size_t width = brt_width_of(type);
    if (BRT_SCALAR_OF(type) == BRT_SCALAR_DOUBLE && !brt_device_of(index)->has_doubles)
        return brt_fail(BRT_ERROR_UNSUPPORTED, "the index holds doubles, which %s does not have",
                        brt_device_of(index)->name);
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
        brt_release_storage(op.indices.scratch);
        brt_release_storage(op.spare.scratch);
        brt_release_storage(op.counts.scratch);
        brt_submit(launch.device);
        brt_unlock(launch.device);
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
