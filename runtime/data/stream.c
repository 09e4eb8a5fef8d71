/* Making, viewing, asking and releasing streams. */
#include "data/stream.h"

#include <inttypes.h>
#include <stdlib.h>

static_assert(sizeof(brt_stream) <= sizeof(brt_temporary), "a temporary must hold a stream");

static const char BROKEN_VIEW[] = "a view that does not fit its stream was used";

/* On the host `fixed` is a byte like any other. */
static brt_type as_stored(brt_type type)
{
    brt_scalar scalar = BRT_SCALAR_OF(type);
    return type - scalar +
           (scalar == BRT_SCALAR_FIXED        ? BRT_SCALAR_UCHAR
            : scalar == BRT_SCALAR_SHORTFIXED ? BRT_SCALAR_USHORT
                                              : scalar);
}

bool brt_types_match(brt_type a, brt_type b)
{
    a = as_stored(a);
    b = as_stored(b);
    return a == b || ((uint32_t)a == (uint32_t)b && (!BRT_LAYOUT_OF(a) || !BRT_LAYOUT_OF(b)));
}

brt_status brt_require_made(const brt_stream *stream)
{
    if (stream->view.storage->is_void)
        return brt_require_good(stream->view.storage);
    return stream->is_broken ? brt_fail_again(BRT_ERROR_DOMAIN, BROKEN_VIEW) : BRT_OK;
}

brt_status brt_conclude(brt_status status, const char *subject, brt_stream *output)
{
    if (status == BRT_OK)
        return status;
    const char *message = brt_report(status, subject);
    if (output) {
        brt_lock(brt_device_of(output));
        brt_spoil(output->view.storage, status, message);
        brt_unlock(brt_device_of(output));
    }
    return status;
}

static brt_stream *new_handle(brt_temporary *temporary, const View *view)
{
    brt_stream *stream = temporary ? (brt_stream *)temporary : malloc(sizeof *stream);
    if (!stream) {
        brt_conclude(brt_out_of_memory(), "new stream", NULL);
        return NULL;
    }
    stream->view = *view;
    stream->is_broken = false;
    stream->launch_limit = 0;
    atomic_init(&stream->references, !temporary);
    if (!temporary)
        atomic_fetch_add(&view->storage->references, 1);
    return stream;
}

static brt_status check_declaration(brt_type type, unsigned rank,
                                    const int64_t extent[BRT_MAX_RANK], brt_device **device)
{
    if (rank < 1 || rank > BRT_MAX_RANK)
        return brt_fail(BRT_ERROR_SIZE, "a stream has 1 to %d dimensions, not %u", BRT_MAX_RANK,
                        rank);
    if (!BRT_SIZE_OF(type) || BRT_SCALAR_OF(type) >= BRT_SCALAR_COUNT)
        return brt_fail(BRT_ERROR_ARGUMENT, "%" PRIu64 " is not an element type, such as BRT_FLOAT",
                        type);
    for (unsigned d = 0; d < rank; d++)
        if (extent[d] < 1)
            return brt_fail(BRT_ERROR_SIZE, "every size must be at least 1, but the sizes are %s",
                            brt_shape_text(rank, extent).text);
    TRY(brt_choose_device(device));
    return brt_check_size(*device, type, rank, extent);
}

brt_stream *brt_declare(brt_type type, unsigned rank, long long slowest, long long second,
                        long long third, long long fourth)
{
    static const int64_t ONES[BRT_MAX_RANK] = {1, 1, 1, 1}, NOTHING[BRT_MAX_RANK] = {0, 1, 1, 1};
    const long long sizes[BRT_MAX_RANK] = {slowest, second, third, fourth};
    int64_t extent[BRT_MAX_RANK];
    for (unsigned d = 0; d < BRT_MAX_RANK; d++)
        extent[d] = d < rank && rank <= BRT_MAX_RANK ? sizes[rank - 1 - d] : ONES[d];
    brt_device *device = NULL;
    brt_status status = check_declaration(type, rank, extent, &device);
    View view =
        status == BRT_OK ? brt_dense_view(NULL, rank, extent) : brt_dense_view(NULL, 1, NOTHING);
    view.storage = brt_new_storage(device, type, brt_volume(view.extent));
    if (!view.storage) {
        brt_conclude(brt_out_of_memory(), "new stream", NULL);
        return NULL;
    }
    view.storage->is_void = status != BRT_OK;
    brt_stream *stream = new_handle(NULL, &view);
    brt_release_storage(view.storage);
    if (stream)
        brt_conclude(status, "new stream", stream);
    return stream;
}

brt_stream *brt_stream_nd(brt_type type, unsigned rank, const size_t *sizes)
{
    long long at[BRT_MAX_RANK] = {0};
    for (unsigned d = 0; sizes && d < rank && d < BRT_MAX_RANK; d++)
        at[d] = (long long)sizes[d];
    return brt_declare(type, rank, at[0], at[1], at[2], at[3]);
}

brt_stream *brt_stream_1d(brt_type type, size_t length)
{
    return brt_stream_nd(type, 1, &length);
}

brt_stream *brt_stream_2d(brt_type type, size_t height, size_t width)
{
    return brt_stream_nd(type, 2, (size_t[]){height, width});
}

static brt_stream *copy_handle(brt_temporary *temporary, const brt_stream *stream)
{
    brt_stream *copy = stream ? new_handle(temporary, &stream->view) : NULL;
    if (copy) {
        copy->is_broken = stream->is_broken;
        copy->launch_limit = stream->launch_limit;
    }
    return copy;
}

brt_stream *brt_share(brt_stream *stream)
{
    return copy_handle(NULL, stream);
}

brt_stream *brt_retain(brt_stream *stream)
{
    if (!stream || !atomic_load(&stream->references))
        return brt_share(stream);
    atomic_fetch_add(&stream->references, 1);
    return stream;
}

void brt_release(brt_stream *stream)
{
    if (!stream || !atomic_load(&stream->references) ||
        atomic_fetch_sub(&stream->references, 1) > 1)
        return;
    brt_release_storage(stream->view.storage);
    free(stream);
}

brt_type brt_element_type(const brt_stream *stream)
{
    return stream ? stream->view.storage->type : 0;
}

unsigned brt_rank(const brt_stream *stream)
{
    return stream ? stream->view.rank : 0;
}

size_t brt_extent(const brt_stream *stream, unsigned dimension)
{
    unsigned rank = brt_rank(stream);
    return dimension < rank ? (size_t)stream->view.extent[rank - 1 - dimension] : stream != NULL;
}

size_t brt_pushed(const brt_stream *stream)
{
    return stream ? (size_t)stream->view.storage->pushed : 0;
}

brt_device *brt_device_of(const brt_stream *stream)
{
    return stream ? stream->view.storage->device : NULL;
}

static brt_status narrow(View *view, brt_corner start, brt_corner end)
{
    if (start.rank != end.rank || start.rank < view->rank || start.rank > BRT_MAX_RANK)
        return brt_fail(BRT_ERROR_DOMAIN, "the stream has %u dimensions, but the bounds have %u",
                        view->rank, start.rank < view->rank ? start.rank : end.rank);
    for (unsigned d = 0; d < view->rank; d++)
        if (start.at[d] < 0 || end.at[d] < start.at[d] || end.at[d] > view->extent[d])
            return brt_fail(BRT_ERROR_DOMAIN,
                            "[%lld, %lld) along %c does not fit in a stream of %s", start.at[d],
                            end.at[d], "xyzw"[d], brt_shape_text(view->rank, view->extent).text);
    for (unsigned d = 0; d < view->rank; d++) {
        view->offset += start.at[d] * view->stride[d];
        view->extent[d] = end.at[d] - start.at[d];
    }
    if (!brt_volume(view->extent))
        view->offset = 0;
    return BRT_OK;
}

brt_stream *brt_view_between(brt_temporary *temporary, brt_stream *stream, brt_corner start,
                             brt_corner end)
{
    brt_stream *view = copy_handle(temporary, stream);
    brt_status status = brt_require_usable(stream, "stream");
    if (status == BRT_OK && view)
        status = narrow(&view->view, start, end);
    if (status == BRT_OK)
        return view;
    const char *message = brt_report(status, "view");
    if (view) {
        view->is_broken = true;
        brt_lock(brt_device_of(view));
        brt_log_error(view->view.storage, status, message);
        brt_unlock(brt_device_of(view));
    }
    return view;
}

brt_stream *brt_view(brt_stream *stream, brt_domain part)
{
    brt_corner start = {.rank = part.rank}, end = start;
    for (unsigned d = 0; d < BRT_MAX_RANK; d++) {
        start.at[d] = (long long)part.offset[d];
        size_t past = part.offset[d] + part.count[d];
        end.at[d] = (long long)past;
    }
    /* Unlike an int4, a domain has just the dimensions that it was given. */
    if (part.rank > brt_rank(stream))
        start.rank = BRT_MAX_RANK + 1;
    return brt_view_between(NULL, stream, start, end);
}

brt_stream *brt_limit_launch(brt_temporary *temporary, brt_stream *stream, long long count)
{
    brt_stream *limited = copy_handle(temporary, stream);
    if (limited)
        limited->launch_limit = count < 0 ? 1 : count + 1;
    return limited;
}
