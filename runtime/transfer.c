#include "transfer.h"

#include "backlog.h"
#include "clock.h"
#include "profile.h"
#include "staging.h"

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

static size_t row_bytes(const View *view)
{
    return (size_t)view->extent[0] * BRT_SIZE_OF(view->storage->type);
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
                         row_bytes(view),
                         pitch == row_bytes(view) ? 0 : pitch};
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

static brt_status write_rows(const View *view, const void *data, size_t pitch)
{
    if (!brt_volume(view->extent))
        return BRT_OK;
    brt_catch_up_for(view->storage, brt_writing(view));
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

static brt_status read_rows(const View *view, void *data, size_t pitch)
{
    Storage *storage = view->storage;
    brt_catch_up_for(storage, ACCESS_READ);
    if (storage->suspects)
        TRY(brt_settle(storage->device));
    TRY(brt_require_good(storage));
    if (!storage->buffer.memory || !brt_volume(view->extent)) {
        for (size_t done = 0, at = 0; done < brt_view_bytes(view);
             done += row_bytes(view), at += pitch)
            memset((char *)data + at, 0, row_bytes(view));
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
    return write_rows(view, data, row_bytes(view));
}

brt_status brt_read_view(const View *view, void *data)
{
    return read_rows(view, data, row_bytes(view));
}

brt_status brt_read_new(const View *view, void **data)
{
    *data = malloc(brt_view_bytes(view) + 1);
    return *data ? brt_read_view(view, *data) : brt_out_of_memory();
}

static brt_status check_transfer(const brt_stream *stream, const void *data, size_t pitch)
{
    TRY(brt_require_usable(stream, "stream"));
    if (pitch < row_bytes(&stream->view))
        return brt_fail(BRT_ERROR_ARGUMENT, "the pitch is %zu bytes, but a row takes %zu", pitch,
                        row_bytes(&stream->view));
    return data || !brt_volume(stream->view.extent)
               ? BRT_OK
               : brt_fail(BRT_ERROR_ARGUMENT, "the data pointer is null");
}

brt_status brt_upload_pitched(brt_stream *stream, const void *data, size_t pitch)
{
    brt_lock(brt_device_of(stream));
    brt_status status = check_transfer(stream, data, pitch);
    if (status == BRT_OK)
        status = write_rows(&stream->view, data, pitch);
    brt_conclude(status, "upload", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}

brt_status brt_download_pitched(brt_stream *stream, void *data, size_t pitch)
{
    brt_lock(brt_device_of(stream));
    brt_status status = check_transfer(stream, data, pitch);
    if (status == BRT_OK && data)
        status = read_rows(&stream->view, data, pitch);
    if (status != BRT_OK) {
        const char *message = brt_report(status, "download");
        if (stream)
            brt_log_error(stream->view.storage, status, message);
    }
    brt_unlock(brt_device_of(stream));
    return status;
}

brt_status brt_upload(brt_stream *stream, const void *data)
{
    return brt_upload_pitched(stream, data, stream ? row_bytes(&stream->view) : 0);
}

brt_status brt_download(brt_stream *stream, void *data)
{
    return brt_download_pitched(stream, data, stream ? row_bytes(&stream->view) : 0);
}

static brt_status copy_on_device(const View *to, const View *from)
{
    brt_announce(from->storage, ACCESS_READ);
    brt_catch_up_for(to->storage, brt_writing(to));
    TRY(brt_require_good(from->storage));
    if (to->storage != from->storage)
        return brt_copy_view(to, from);
    View before;
    brt_status status = brt_snapshot(from, &before);
    if (status == BRT_OK)
        status = brt_copy_view(to, &before);
    brt_release_storage(before.storage);
    return status;
}

/* Never holds two devices' locks at once. */
static brt_status copy_stream(const brt_stream *to, const brt_stream *from)
{
    TRY(brt_require_usable(to, "to"));
    TRY(brt_require_usable(from, "from"));
    const View *target = &to->view, *source = &from->view;
    if (!brt_types_match(target->storage->type, source->storage->type) ||
        !brt_same_extents(target->extent, source->extent))
        return brt_fail(BRT_ERROR_ARGUMENT, "cannot copy %s of %s to %s of %s",
                        brt_shape_text(source->rank, source->extent).text,
                        brt_type_text(source->storage->type).text,
                        brt_shape_text(target->rank, target->extent).text,
                        brt_type_text(target->storage->type).text);
    bool same_device = brt_device_of(to) == brt_device_of(from);
    void *data = NULL;
    brt_lock(brt_device_of(from));
    brt_status status = same_device ? copy_on_device(target, source) : brt_read_new(source, &data);
    brt_unlock(brt_device_of(from));
    if (status == BRT_OK && !same_device) {
        brt_lock(brt_device_of(to));
        status = brt_write_view(target, data);
        brt_unlock(brt_device_of(to));
    }
    free(data);
    return status;
}

brt_status brt_copy(brt_stream *to, brt_stream *from)
{
    return brt_conclude(copy_stream(to, from), "copy", to);
}
