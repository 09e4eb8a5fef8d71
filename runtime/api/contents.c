/* Setting and getting the contents of streams. */
#include "data/fill.h"
#include "data/transfer.h"
#include "fusion/backlog.h"

#include <stdlib.h>

static brt_status check_transfer(const brt_stream *stream, const void *data, size_t pitch)
{
    TRY(brt_require_usable(stream, "stream"));
    if (pitch < brt_row_bytes(&stream->view))
        return brt_fail(BRT_ERROR_ARGUMENT, "the pitch is %zu bytes, but a row takes %zu", pitch,
                        brt_row_bytes(&stream->view));
    return data || !brt_volume(stream->view.extent)
               ? BRT_OK
               : brt_fail(BRT_ERROR_ARGUMENT, "the data pointer is null");
}

brt_status brt_upload_pitched(brt_stream *stream, const void *data, size_t pitch)
{
    brt_lock(brt_device_of(stream));
    brt_status status = check_transfer(stream, data, pitch);
    if (status == BRT_OK && data) {
        brt_catch_up_for(stream->view.storage, brt_writing(&stream->view));
        status = brt_write_rows(&stream->view, data, pitch);
    }
    brt_conclude(status, "upload", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}

brt_status brt_download_pitched(brt_stream *stream, void *data, size_t pitch)
{
    brt_lock(brt_device_of(stream));
    brt_status status = check_transfer(stream, data, pitch);
    if (status == BRT_OK && data) {
        brt_catch_up_for(stream->view.storage, ACCESS_READ);
        status = brt_read_rows(&stream->view, data, pitch);
    }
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
    return brt_upload_pitched(stream, data, stream ? brt_row_bytes(&stream->view) : 0);
}

brt_status brt_download(brt_stream *stream, void *data)
{
    return brt_download_pitched(stream, data, stream ? brt_row_bytes(&stream->view) : 0);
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
    if (!same_device)
        brt_catch_up_for(source->storage, ACCESS_READ);
    brt_status status = same_device ? copy_on_device(target, source) : brt_read_new(source, &data);
    brt_unlock(brt_device_of(from));
    if (status == BRT_OK && !same_device) {
        brt_lock(brt_device_of(to));
        brt_catch_up_for(target->storage, brt_writing(target));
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
    if (BRT_SCALAR_OF(view->storage->type) != BRT_SCALAR_FLOAT || size > BRT_SIZE_OF(BRT_FLOAT4))
        return brt_fail(BRT_ERROR_ARGUMENT,
                        "an iterator holds float, float2, float3 or float4, not %s",
                        brt_type_text(view->storage->type).text);
    if (!first || !end)
        return brt_fail(BRT_ERROR_ARGUMENT, "a bound is a null pointer");
    brt_catch_up_for(view->storage, brt_writing(view));
    return brt_iterate_view(view, first, end);
}

brt_status brt_iterate(brt_stream *stream, const void *first, const void *end)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_conclude(iterate(stream, first, end), "iterator", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}
