/* The C API of libbrook. Every function may be called from any thread, and none ends the process.
   Sizes and offsets are listed slowest dimension first, as in `float s<height, width>`. */
#ifndef BROOK_API_H
#define BROOK_API_H

#include "element.h"
#include "vectors.h"

#include <stddef.h>

#ifdef __cplusplus
#define BRT_API extern "C" __attribute__((visibility("default")))
#else
#define BRT_API extern __attribute__((visibility("default")))
#endif

/* Errors */

typedef enum {
    BRT_OK,
    BRT_ERROR_ARGUMENT,    /* null, or of the wrong type, rank, shape or device */
    BRT_ERROR_SIZE,        /* a stream that cannot exist */
    BRT_ERROR_DOMAIN,      /* a view or a domain that does not fit */
    BRT_ERROR_RANGE,       /* a subscript out of range */
    BRT_ERROR_MEMORY,      /* of the host or the device */
    BRT_ERROR_UNSUPPORTED, /* by this device */
    BRT_ERROR_NO_DEVICE,
    BRT_ERROR_DEVICE /* the driver failed */
} brt_status;

/* Sees each error once, where it arises, and each warning with BRT_OK. The default, which NULL
   restores, prints to stderr. */
typedef void brt_error_handler(brt_status status, const char *message, void *context);
BRT_API void brt_set_error_handler(brt_error_handler *handler, void *context);

/* Called after each slice of a long launch, and last with 1, on the thread that made the call.
   While there is a handler, such a call returns only when it is done. The handler must not launch.
 */
typedef void brt_progress_handler(const char *kernel, double fraction, void *context);
BRT_API void brt_set_progress_handler(brt_progress_handler *handler, void *context);

/* Streams */

typedef struct brt_stream brt_stream;

/* A new stream reads as zeros. If it cannot exist, the result is a stream that holds the error and
   fails every use, or NULL if even that could not be made. Release it either way. */
BRT_API brt_stream *brt_stream_1d(brt_type type, size_t length);
BRT_API brt_stream *brt_stream_2d(brt_type type, size_t height, size_t width);
BRT_API brt_stream *brt_stream_nd(brt_type type, unsigned rank, const size_t *sizes);

/* Streams count references. Calls that are under way keep what they need. Both accept NULL. */
BRT_API brt_stream *brt_retain(brt_stream *stream);
BRT_API void brt_release(brt_stream *stream);

BRT_API brt_type brt_element_type(const brt_stream *stream);
BRT_API unsigned brt_rank(const brt_stream *stream);

/* Dimension 0 is the slowest. Past the rank the extent is 1. */
BRT_API size_t brt_extent(const brt_stream *stream, unsigned dimension);

/* How many elements the call that made this stream pushed into it; the rest is padding. */
BRT_API size_t brt_pushed(const brt_stream *stream);

/* Both move all of the stream's elements, densely packed, and are done with `data` on return. */
BRT_API brt_status brt_upload(brt_stream *stream, const void *data);
BRT_API brt_status brt_download(brt_stream *stream, void *data);

/* The same for host rows that start `pitch` bytes apart, through all the slower dimensions. The
   bytes between rows are not touched. */
BRT_API brt_status brt_upload_pitched(brt_stream *stream, const void *data, size_t pitch);
BRT_API brt_status brt_download_pitched(brt_stream *stream, void *data, size_t pitch);

/* Sets every element to the one at `element`. */
BRT_API brt_status brt_fill(brt_stream *stream, const void *element);

/* The streams have one type and shape, and may be on different devices. */
BRT_API brt_status brt_copy(brt_stream *to, brt_stream *from);

/* Waits for the stream's contents, and says whether they are good. */
BRT_API brt_status brt_finish(brt_stream *stream);

/* Whether brt_finish would return at once. */
BRT_API int brt_is_finished(brt_stream *stream);

/* Waits, then returns the stream's first error since the last call. Bad contents stay bad. */
BRT_API brt_status brt_error(brt_stream *stream);

/* The stream's latest errors, a line each. Never NULL; valid until the stream is next used. */
BRT_API const char *brt_error_log(brt_stream *stream);

/* Parts of streams and of launches */

typedef struct {
    unsigned rank;
    size_t offset[4], count[4]; /* fastest dimension first; use the functions below */
} brt_domain;

BRT_API brt_domain brt_domain_1d(size_t offset, size_t count);
BRT_API brt_domain brt_domain_2d(size_t row, size_t column, size_t height, size_t width);
BRT_API brt_domain brt_domain_nd(unsigned rank, const size_t *offsets, const size_t *counts);

/* A writable window on a stream or another view. It shares the errors, and needs brt_release. */
BRT_API brt_stream *brt_view(brt_stream *stream, brt_domain part);

/* Stream operators */

/* A kernel, as in BRT_KERNEL(sum). */
typedef struct brt_kernel brt_kernel;
#define BRT_KERNEL(name) (&brkx_##name##_descriptor)

/* Fills a float stream with even steps from `first` up to, but without, `end`: one element each. */
BRT_API brt_status brt_iterate(brt_stream *stream, const void *first, const void *end);

/* In row-major order: result[p] = source[index[p]], then `update` runs on that source element. */
BRT_API brt_status brt_gather_op(brt_stream *result, brt_stream *index, brt_stream *source,
                                 const brt_kernel *update);

/* Runs `update` with source[index[p]] as its input and target[p] as its target. */
BRT_API brt_status brt_scatter_op(brt_stream *target, brt_stream *index, brt_stream *source,
                                  const brt_kernel *update);

/* Writes the elements to stdout, as BrookGPU's streamPrint did. */
BRT_API brt_status brt_print(brt_stream *stream);

/* Devices */

typedef struct brt_device brt_device;

/* All devices of all platforms, the best first. They last as long as the process. */
BRT_API unsigned brt_device_count(void);
BRT_API brt_device *brt_device_at(unsigned index);

BRT_API const char *brt_device_name(const brt_device *device);
BRT_API int brt_device_is_gpu(const brt_device *device);

/* Where this thread's new streams go: NULL if there is no device. Using NULL restores the default.
 */
BRT_API brt_device *brt_current_device(void);
BRT_API void brt_use_device(brt_device *device);

BRT_API brt_device *brt_device_of(const brt_stream *stream);

/* Waits for all that the device has been given. */
BRT_API brt_status brt_finish_device(brt_device *device);

#endif
