/* The elements behind streams, and what is known of their worth. */
#ifndef BRT_STORAGE_H
#define BRT_STORAGE_H

#include "device/device.h"

#include <stdatomic.h>

typedef struct Messages Messages;

struct Storage {
    brt_device *device; /* NULL if none could be had */
    Storage *next, **link;
    atomic_uint references;
    brt_type type;
    int64_t length;
    int64_t pushed;
    bool is_void;    /* it could not be made, and nothing will mend it */
    Buffer buffer;   /* without one it has never been written, and reads as zeros */
    bool is_exposed; /* its buffer, to the program's own OpenCL code */
    uint64_t member; /* its bit in the backlog, whose calls may be yet to write it; or 0 */

    uint64_t written;  /* the number of the last write */
    uint64_t suspects; /* bit set of the watched launches that its contents depend on */
    brt_status mark;   /* why the contents are bad */
    brt_status unseen; /* the first error that brt_error has not returned */
    Messages *messages;
};

/* A box of elements. Extents past the rank are 1. */
typedef struct {
    Storage *storage;
    unsigned rank;
    int64_t offset, extent[BRT_MAX_RANK], stride[BRT_MAX_RANK];
} View;

/* Returns NULL if the host is out of memory. Neither needs the lock. */
Storage *brt_new_storage(brt_device *device, brt_type type, int64_t length);
void brt_release_storage(Storage *storage);

View brt_dense_view(Storage *storage, unsigned rank, const int64_t extent[BRT_MAX_RANK]);

/* Gives a dense view other extents. */
void brt_reshape(View *view, const int64_t extent[BRT_MAX_RANK]);

/* New storage, with a buffer of unknown contents. Release `view->storage`, even after a failure. */
brt_status brt_new_scratch(brt_device *device, brt_type type, unsigned rank,
                           const int64_t extent[BRT_MAX_RANK], View *view);

/* Refuses a size that the device cannot allocate. */
brt_status brt_check_size(const brt_device *device, brt_type type, unsigned rank,
                          const int64_t extent[BRT_MAX_RANK]);

int64_t brt_volume(const int64_t extent[BRT_MAX_RANK]);
size_t brt_view_bytes(const View *view);
bool brt_is_dense(const View *view);
bool brt_is_whole(const View *view);
bool brt_same_extents(const int64_t a[BRT_MAX_RANK], const int64_t b[BRT_MAX_RANK]);

/* As in "480x640". */
typedef struct {
    char text[BRT_MAX_RANK * 21];
} ShapeText;

ShapeText brt_shape_text(unsigned rank, const int64_t extent[BRT_MAX_RANK]);

/* In scalars. A struct counts as floats, which in BrookGPU it always was. */
size_t brt_width_of(brt_type type);

/* As in "float4". */
ShapeText brt_type_text(brt_type type);

/* Gives the storage a buffer, with zeros in it unless it is about to be overwritten. */
brt_status brt_allocate(Storage *storage, bool will_overwrite);

/* The same, for the operation that is about to be queued. */
brt_status brt_materialize(Storage *storage, bool will_overwrite);

/* Fails, without a new report, if the contents are bad. */
brt_status brt_require_good(const Storage *storage);

/* Records a write made of good inputs, which depend on the `suspects`. */
void brt_note_write(Storage *storage, bool overwrote, uint64_t suspects);

/* Logs an error on the storage. Spoiling also marks the contents as bad. */
void brt_log_error(Storage *storage, brt_status status, const char *message);
void brt_spoil(Storage *storage, brt_status status, const char *message);

/* With `take`, later calls leave these messages out. */
const char *brt_messages(Storage *storage, bool take);

#endif
