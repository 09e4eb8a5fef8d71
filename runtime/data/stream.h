/* The handles that programs hold. */
#ifndef BRT_STREAM_H
#define BRT_STREAM_H

#include "device/storage.h"

#include <brook/stub.h>

struct brt_stream {
    View view;
    atomic_uint references; /* 0 in a temporary, which borrows its storage */
    bool is_broken;         /* a view that did not fit */
    int64_t launch_limit;   /* one more than execDomain's count; 0 if there is none */
};

/* Fails for a broken view, or a stream that could not be made. */
brt_status brt_require_made(const brt_stream *stream);

static inline brt_status brt_require_usable(const brt_stream *stream, const char *name)
{
    return stream ? brt_require_made(stream)
                  : brt_fail(BRT_ERROR_ARGUMENT, "'%s' is a null stream", name);
}

/* Ends an API function. A failure is reported, and spoils `output` unless that is NULL. */
brt_status brt_conclude(brt_status status, const char *subject, brt_stream *output);

/* Whether two element types are the same, as far as is known of them. */
bool brt_types_match(brt_type a, brt_type b);

#endif
