/* The free functions of Brook's host code. Errors are reported, and left on the streams. */
#ifndef BROOK_LEGACY_H
#define BROOK_LEGACY_H

#include "stub.h"

/* Functions, not macros, since old programs declare them again. */
static inline void streamRead(brt_stream *stream, const void *data)
{
    brt_upload(stream, data);
}

static inline void streamWrite(brt_stream *stream, void *data)
{
    brt_download(stream, data);
}

/* The width is in x; components past the rank are 0. */
static inline float4 streamSize(const brt_stream *stream)
{
    float size[4] = {0, 0, 0, 0};
    for (unsigned rank = brt_rank(stream), d = 0; d < rank; d++)
        size[d] = (float)brt_extent(stream, rank - 1 - d);
    return brt_float4(size[0], size[1], size[2], size[3]);
}

#define streamGatherOp(result, index, source, update)                                              \
    brt_gather_op(result, index, source, BRT_KERNEL(update))
#define streamScatterOp(target, index, source, update)                                             \
    brt_scatter_op(target, index, source, BRT_KERNEL(update))

#ifdef __cplusplus

/* BrookGPU ignored the flag too. */
inline void streamPrint(brt_stream *stream, bool /*flatten*/ = false)
{
    brt_print(stream);
}

#else

#define BRT_PRINT(stream, ...) ((void)brt_print(stream))
#define streamPrint(...) BRT_PRINT(__VA_ARGS__, 0)
#define streamSwap(a, b) brt_swap(&(a), &(b))

static inline void brt_swap(brt_stream **a, brt_stream **b)
{
    brt_stream *first = *a;
    *a = *b;
    *b = first;
}

#endif

#endif
