/* The rest of BrookGPU's C++ API: iterators, sentinels, the runtime's controls and allocators. */
#ifndef BROOK_CXX_BROOK_GPU_HPP
#define BROOK_CXX_BROOK_GPU_HPP

#include "brook_plus.hpp"

#include <time.h>

namespace brook
{

typedef long long int64;

inline stream shared(brt_stream *handle)
{
    return stream::adopt(brt_share(handle));
}

template <class T> stream iterated(const stream &fresh, T first, T end)
{
    brt_iterate(fresh, &first, &end);
    return fresh;
}

class iter : public stream
{
public:
    /* The sizes, slowest first, end in -1; then come the first value's components and the end's. */
    iter(StreamType type, int slowest, ...)
    {
        unsigned sizes[max_rank + 1], rank = 0;
        float bounds[2][max_rank] = {{0}};
        va_list rest;
        va_start(rest, slowest);
        for (int size = slowest; size != -1 && rank <= max_rank; size = va_arg(rest, int))
            sizes[rank++] = (unsigned)size;
        for (int side = 0; side < 2; side++)
            for (size_t i = 0; i < BRT_SIZE_OF(type) / sizeof(float) && i < max_rank; i++)
                bounds[side][i] = (float)va_arg(rest, double);
        va_end(rest);
        stream fresh = adopt(declare(type, rank, sizes, false));
        brt_iterate(fresh, bounds[0], bounds[1]);
        swap(fresh);
    }
};

/* What pads the result of a vout. */
inline float getSentinel()
{
    return HUGE_VALF;
}

/* One sentinel, in a stream of that rank. It lasts as long as the thread. */
inline stream *sentinelStream(int rank)
{
    enum { ranks = 4 };
    static __thread stream *streams[ranks];
    const unsigned ones[ranks] = {1, 1, 1, 1};
    const float sentinel = getSentinel();
    rank = rank < 1 ? 1 : rank > ranks ? (int)ranks : rank;
    stream *&kept = streams[rank - 1];
    if (!kept) {
        kept = new stream(ones, (unsigned)rank, getStreamType((float *)0));
        kept->read(&sentinel);
    }
    return kept;
}

/* "cpu" selects the CPU for this thread; any other name the default device. */
inline void initialize(const char *runtime = 0, void * /*context*/ = 0)
{
    useDevices(runtime && strcmp(runtime, "cpu") == 0 ? getDevices("cpu", 0) : 0, 1, 0);
}

inline const char **runtimeTargets()
{
    static const char *with_gpu[] = {"gpu", "cpu", 0};
    return with_gpu + !brt_device_is_gpu(brt_device_at(0));
}

inline void finish()
{
    brt_finish_device(brt_current_device());
}

inline void finalize()
{
    finish();
}

inline int64 microseconds()
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

} /* namespace brook */

using brook::getSentinel;
typedef brook::stream __BRTStream;

inline float finite_float(double x)
{
    return __builtin_isfinite(x) != 0;
}
inline float isinf_float(double x)
{
    return __builtin_isinf(x) != 0;
}
inline float isnan_float(double x)
{
    return __builtin_isnan(x) != 0;
}

/* malloc already aligns to a float4. */
inline void *brmalloc(size_t size)
{
    return malloc(size);
}
inline void *brcalloc(size_t count, size_t size)
{
    return calloc(count, size);
}
inline void *brrealloc(void *memory, size_t size)
{
    return realloc(memory, size);
}
inline void brfree(void *memory)
{
    free(memory);
}

#endif
