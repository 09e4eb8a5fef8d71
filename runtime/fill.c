#include "fill.h"

#include "backlog.h"
#include "helpers.h"
#include "profile.h"
#include "transfer.h"

#include <string.h>

/* Sets the cut that helpers.cl describes, and returns the number of runs. */
static int64_t cut_into_runs(const View *view, int64_t cut[BRT_MAX_RANK])
{
    enum { GPU_STEP = 32, GPU_RUN = 8, CPU_RUN = 8192 };
    bool on_gpu = view->storage->device->runs_gpu_schedules;
    int64_t row = view->extent[0], step = 1, length = on_gpu ? GPU_RUN : CPU_RUN;
    while (on_gpu && step < GPU_STEP && step * length < row)
        step *= 2;
    cut[0] = brt_divide_up(row, step * length) * step;
    cut[1] = step;
    cut[2] = length;
    return cut[0] * (brt_volume(view->extent) / row);
}

static brt_status begin_writing(const View *view, uint64_t suspects)
{
    TRY(brt_materialize(view->storage, brt_is_whole(view)));
    brt_note_write(view->storage, brt_is_whole(view), suspects);
    return BRT_OK;
}

static brt_status run_over(const View *view, Helper helper, int64_t runs, const Argument *arguments)
{
    TRY(brt_run_helper(view->storage->device, helper, runs, arguments));
    view->storage->written = view->storage->device->issued;
    return BRT_OK;
}

brt_status brt_resize(const View *to, const View *from)
{
    int64_t size = (int64_t)BRT_SIZE_OF(to->storage->type), cut[BRT_MAX_RANK];
    int64_t runs = cut_into_runs(to, cut);
    cut[3] = cut[1] * from->extent[0] / to->extent[0];
    TRY(brt_materialize(from->storage, false));
    TRY(begin_writing(to, from->storage->suspects));
    const Argument arguments[] = {BUFFER(to->storage),
                                  ARGUMENT(to->offset),
                                  ARGUMENT(to->extent),
                                  ARGUMENT(to->stride),
                                  ARGUMENT(cut),
                                  BUFFER(from->storage),
                                  ARGUMENT(from->offset),
                                  ARGUMENT(from->extent),
                                  ARGUMENT(from->stride),
                                  ARGUMENT(size),
                                  {0}};
    return run_over(to, HELPER_resize, runs, arguments);
}

brt_status brt_fill_view(const View *view, const void *element)
{
    enum { LARGEST_PATTERN = 128 };
    Storage *storage = view->storage;
    size_t size = BRT_SIZE_OF(storage->type), bytes = brt_view_bytes(view);
    if (!bytes)
        return BRT_OK;
    if (brt_is_dense(view) && size <= LARGEST_PATTERN && !(size & (size - 1))) {
        TRY(begin_writing(view, 0));
        return OPENCL(clEnqueueFillBuffer, storage->device->queue, storage->buffer.memory, element,
                      size, (size_t)view->offset * size, bytes, 0, NULL,
                      brt_time_command(storage->device, (Activity){"(fill)", "", bytes}));
    }
    View one;
    brt_status status =
        brt_new_scratch(storage->device, storage->type, 1, (int64_t[]){1, 1, 1, 1}, &one);
    if (status == BRT_OK)
        status = brt_write_view(&one, element);
    if (status == BRT_OK)
        status = brt_resize(view, &one);
    brt_release_storage(one.storage);
    return status;
}

static brt_status fill(const brt_stream *stream, const void *element)
{
    TRY(brt_require_usable(stream, "stream"));
    if (!element)
        return brt_fail(BRT_ERROR_ARGUMENT, "the element is a null pointer");
    brt_catch_up_for(stream->view.storage, brt_writing(&stream->view));
    return brt_fill_view(&stream->view, element);
}

brt_status brt_fill(brt_stream *stream, const void *element)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_conclude(fill(stream, element), "fill", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}

static brt_status iterate(const brt_stream *stream, const void *first, const void *end)
{
    TRY(brt_require_usable(stream, "stream"));
    const View *view = &stream->view;
    size_t size = BRT_SIZE_OF(view->storage->type);
    float from[4] = {0}, to[4] = {0};
    if (BRT_SCALAR_OF(view->storage->type) != BRT_SCALAR_FLOAT || size > sizeof from)
        return brt_fail(BRT_ERROR_ARGUMENT,
                        "an iterator holds float, float2, float3 or float4, not %s",
                        brt_type_text(view->storage->type).text);
    if (!first || !end)
        return brt_fail(BRT_ERROR_ARGUMENT, "a bound is a null pointer");
    if (!brt_volume(view->extent))
        return BRT_OK;
    memcpy(from, first, size);
    memcpy(to, end, size);
    int64_t rank = view->rank, width = (int64_t)(size / sizeof(float)), cut[BRT_MAX_RANK] = {0};
    int64_t runs = cut_into_runs(view, cut);
    brt_catch_up_for(view->storage, brt_writing(view));
    TRY(begin_writing(view, 0));
    const Argument arguments[] = {BUFFER(view->storage),  ARGUMENT(view->offset),
                                  ARGUMENT(view->extent), ARGUMENT(view->stride),
                                  ARGUMENT(cut),          ARGUMENT(rank),
                                  ARGUMENT(width),        ARGUMENT(from),
                                  ARGUMENT(to),           {0}};
    return run_over(view, HELPER_iterate, runs, arguments);
}

brt_status brt_iterate(brt_stream *stream, const void *first, const void *end)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_conclude(iterate(stream, first, end), "iterator", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}
