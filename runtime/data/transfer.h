/* Copies to, from and between views. None of these looks at marks, except where it says so. */
#ifndef BRT_TRANSFER_H
#define BRT_TRANSFER_H

#include "device/storage.h"

/* The views have one shape and do not overlap. */
brt_status brt_copy_view(const View *to, const View *from);

/* A dense copy in scratch storage, which inherits the suspects. */
brt_status brt_snapshot(const View *view, View *copy);

static inline size_t brt_row_bytes(const View *view)
{
    return (size_t)view->extent[0] * BRT_SIZE_OF(view->storage->type);
}

/* The host's rows are `pitch` bytes apart, or else dense. */
brt_status brt_write_rows(const View *view, const void *data, size_t pitch);
brt_status brt_write_view(const View *view, const void *data);

/* Fails if the contents turn out to be bad. */
brt_status brt_read_rows(const View *view, void *data, size_t pitch);
brt_status brt_read_view(const View *view, void *data);

/* The same, into memory that the caller frees. */
brt_status brt_read_new(const View *view, void **data);

#endif
