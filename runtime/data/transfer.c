#include "data/transfer.h"

#include "base/clock.h"
#include "device/profile.h"
#include "device/staging.h"

#include <stdlib.h>
#include <string.h>

/* Where a copy of a box starts, and its pitches, in bytes. */
typedef struct {
    size_t origin[3], row_pitch, slice_pitch;
} Rectangle;

static Rectangle rectangle_of(const View *view, int64_t w)
{
    size_t size = BRT_SIZE_OF(view->storage->type),
           start = (size_t)(view->offset + w * view->stride[3]) * size;
    size_t row = (size_t)view->stride[1] * size, slice = (size_t)view->stride[2] * size;
    return (Rectangle){{start % row, start % slice / row, start / slice}, row, slice};
}

brt_status brt_copy_view(const View *to, const View *from)
{
    Storage *target = to->storage, *source = from->storage;
    cl_command_queue queue;
    size_t size = BRT_SIZE_OF(target->type);
    if (!brt_volume(to->extent))
        return BRT_OK;
    TRY(brt_materialize(source, false));
    TRY(brt_materialize(target, brt_is_whole(to)));
    queue = target->device->queue;
    brt_note_write(target, brt_is_whole(to), source->suspects);
    Activity copy = {"(copy)", "", 2 * brt_view_bytes(to)};
    if (brt_is_dense(to) && brt_is_dense(from))
        return OPENCL(clEnqueueCopyBuffer, queue, source->buffer.memory, target->buffer.memory,
                      (size_t)from->offset * size, (size_t)to->offset * size, brt_view_bytes(to), 0,
                      NULL, brt_time_command(target->device, copy));
    const size_t region[3] = {(size_t)to->extent[0] * size, (size_t)to->extent[1],
                              (size_t)to->extent[2]};
    for (int64_t w = 0; w < to->extent[3]; w++) {
        Rectangle in = rectangle_of(from, w), out = rectangle_of(to, w);
        TRY(OPENCL(clEnqueueCopyBufferRect, queue, source->buffer.memory, target->buffer.memory,
                   in.origin, out.origin, region, in.row_pitch, in.slice_pitch, out.row_pitch,
                   out.slice_pitch, 0, NULL, brt_time_command(target->device, copy)));
        copy.continues = true;
    }
    return BRT_OK;
}

static brt_status scratch_like(const View *view, View *scratch)
{
    return brt_new_scratch(view->storage->device, view->storage->type, view->rank, view->extent,
                           scratch);
}

brt_status brt_snapshot(const View *view, View *copy)
{
    TRY(scratch_like(view, copy));
    return brt_copy_view(copy, view);
}

static brt_status transfer_dense(const View *view, const void *data, size_t pitch, bool is_upload)
{
    static const char *const NAMES[2][2] = {{"(download)", "(download beside kernels)"},
                                            {"(upload)", "(upload beside kernels)"}};
    Storage *storage = view->storage;
    brt_device *device = storage->device;
    Transfer transfer = {NULL,
                         storage->buffer.memory,
                         (size_t)view->offset * BRT_SIZE_OF(storage->type),
                         brt_view_bytes(view),
                         (char *)data,
                         is_upload,
                         brt_row_bytes(view),
                         pitch == brt_row_bytes(view) ? 0 : pitch};
    brt_status status = brt_queue_for_transfer(
        device, storage->is_exposed ? UINT64_MAX : storage->buffer.last_use, &transfer.queue);
    bool overtakes = transfer.queue != device->queue;
    /* A profile keeps the wait for earlier kernels out of the transfer's time. */
    if (status == BRT_OK && brt_is_profiling())
        status = OPENCL(clFinish, transfer.queue);
    double began = brt_seconds();
    if (status == BRT_OK)
        status = brt_transfer(device, transfer);
    if (status == BRT_OK && is_upload && overtakes)
        status = OPENCL(clFinish, transfer.queue);
    brt_time_host(device, (Activity){NAMES[is_upload][overtakes], "", transfer.bytes}, began);
    if (is_upload && status == BRT_OK && overtakes)
        storage->written = device->settled;
    else if (is_upload)
        storage->buffer.last_use = device->issued;
    /* A transfer waits, so its failure may be that of anything before it. */
    return status == BRT_OK && (is_upload || overtakes) ? status : brt_waited(device, status);
}

brt_status brt_write_rows(const View *view, const void *data, size_t pitch)
{
    if (!brt_volume(view->extent))
        return BRT_OK;
    if (brt_is_dense(view)) {
        TRY(brt_allocate(view->storage, brt_is_whole(view)));
        brt_note_write(view->storage, brt_is_whole(view), 0);
        return transfer_dense(view, data, pitch, true);
    }
    View dense;
    brt_status status = scratch_like(view, &dense);
    if (status == BRT_OK)
        status = transfer_dense(&dense, data, pitch, true);
    if (status == BRT_OK)
        status = brt_copy_view(view, &dense);
    brt_release_storage(dense.storage);
    return status;
}

brt_status brt_read_rows(const View *view, void *data, size_t pitch)
{
    Storage *storage = view->storage;
    if (storage->suspects)
        TRY(brt_settle(storage->device));
    TRY(brt_require_good(storage));
    if (!storage->buffer.memory || !brt_volume(view->extent)) {
        for (size_t done = 0, at = 0; done < brt_view_bytes(view);
             done += brt_row_bytes(view), at += pitch)
            memset((char *)data + at, 0, brt_row_bytes(view));
        return BRT_OK;
    }
    if (brt_is_dense(view))
        return transfer_dense(view, data, pitch, false);
    View dense;
    brt_status status = brt_snapshot(view, &dense);
    if (status == BRT_OK)
        status = transfer_dense(&dense, data, pitch, false);
    brt_release_storage(dense.storage);
    return status;
}

brt_status brt_write_view(const View *view, const void *data)
{
    return brt_write_rows(view, data, brt_row_bytes(view));
}

brt_status brt_read_view(const View *view, void *data)
{
    return brt_read_rows(view, data, brt_row_bytes(view));
}

brt_status brt_read_new(const View *view, void **data)
{
    *data = malloc(brt_view_bytes(view) + 1);
    return *data ? brt_read_view(view, *data) : brt_out_of_memory();
}
