#include "data/fill.h"

#include "data/helpers.h"
#include "data/transfer.h"
#include "device/profile.h"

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

brt_status brt_iterate_view(const View *view, const void *first, const void *end)
{
    size_t size = BRT_SIZE_OF(view->storage->type);
    float from[4] = {0}, to[4] = {0};
    if (!brt_volume(view->extent))
        return BRT_OK;
    memcpy(from, first, size);
    memcpy(to, end, size);
    int64_t rank = view->rank, width = (int64_t)(size / sizeof(float)), cut[BRT_MAX_RANK] = {0};
    int64_t runs = cut_into_runs(view, cut);
    TRY(begin_writing(view, 0));
    const Argument arguments[] = {BUFFER(view->storage),  ARGUMENT(view->offset),
                                  ARGUMENT(view->extent), ARGUMENT(view->stride),
                                  ARGUMENT(cut),          ARGUMENT(rank),
                                  ARGUMENT(width),        ARGUMENT(from),
                                  ARGUMENT(to),           {0}};
    return run_over(view, HELPER_iterate, runs, arguments);
}
