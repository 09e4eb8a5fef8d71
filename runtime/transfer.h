/* Copies to, from and between views. None of these looks at marks, except where it says so. */
#ifndef BRT_TRANSFER_H
#define BRT_TRANSFER_H

#include "storage.h"

/* The views have one shape and do not overlap. */
brt_status brt_copy_view(const View *to, const View *from);

/* A dense copy in scratch storage, which inherits the suspects. */
brt_status brt_snapshot(const View *view, View *copy);

/* This and those below catch up with the backlog first. */
brt_status brt_write_view(const View *view, const void *data);

/* Fails if the contents turn out to be bad. */
brt_status brt_read_view(const View *view, void *data);

/* The same, into memory that the caller frees. */
brt_status brt_read_new(const View *view, void **data);

#endif
