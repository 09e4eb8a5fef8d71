/* brook::stream: a counted handle whose element type is checked when it is used. It is BrookGPU's
   stream, the base of Brook+'s Stream<T>, and converts to the C API's pointer. */
#ifndef BROOK_CXX_STREAM_HPP
#define BROOK_CXX_STREAM_HPP

#include "../stub.h"

#include <stdarg.h>

/* BrookGPU's programs call these through a bare pointer. The data stays libbrook's own. */
struct brt_stream {
    unsigned getDimension() const { return brt_rank(this); }

    /* Slowest first. A thread can hold the extents of a few streams at once. */
    const unsigned *getExtents() const
    {
        enum { held = 16, rank = 4 };
        static __thread unsigned extents[held][rank], next;
        unsigned *result = extents[next++ % held];
        for (unsigned d = 0; d < rank; d++)
            result[d] = (unsigned)brt_extent(this, d);
        return result;
    }
};

namespace brook
{

typedef brt_stream StreamInterface;

template <class T> struct element {
    static brt_type type() { return BRT_STRUCT(sizeof(T), 0); }
};

#define BRT_X(T, value)                                                                            \
    template <> struct element<T> {                                                                \
        static brt_type type() { return (brt_type)(value); }                                       \
    };
BRT_HOST_TYPES(BRT_X)
#undef BRT_X

/* BrookGPU describes an element by a list of these, which ends in __BRTNONE. */
typedef brt_type StreamType;
static const StreamType __BRTNONE = 0, __BRTFLOAT = BRT_FLOAT, __BRTFLOAT2 = BRT_FLOAT2,
                        __BRTFLOAT3 = BRT_FLOAT3, __BRTFLOAT4 = BRT_FLOAT4,
                        __BRTDOUBLE = BRT_DOUBLE, __BRTDOUBLE2 = BRT_DOUBLE2;

template <class T> const StreamType *getStreamType(T * = 0)
{
    static const StreamType fields[] = {element<T>::type(), __BRTNONE};
    return fields;
}

class stream
{
public:
    stream() : handle_(0) {}
    stream(const stream &other) : handle_(brt_retain(other.handle_)) {}
    ~stream() { brt_release(handle_); }

    /* The sizes, slowest first, end in -1. */
    stream(const StreamType *fields, int slowest, ...)
    {
        unsigned sizes[max_rank + 1], rank = 0;
        va_list rest;
        va_start(rest, slowest);
        for (int size = slowest; size != -1 && rank <= max_rank; size = va_arg(rest, int))
            sizes[rank++] = (unsigned)size;
        va_end(rest);
        handle_ = declare(type_of(fields), rank, sizes, false);
    }

    stream(const unsigned *sizes, unsigned rank, const StreamType *fields)
        : handle_(declare(type_of(fields), rank, sizes, false))
    {
    }

    stream &operator=(const stream &other)
    {
        stream copy = adopt(brt_share(other.handle_));
        swap(copy);
        return *this;
    }

    /* Takes over one reference. */
    static stream adopt(brt_stream *handle)
    {
        stream result;
        result.handle_ = handle;
        return result;
    }

    template <class T> static stream create(int length)
    {
        return stream(getStreamType((T *)0), length, -1);
    }

    template <class T> static stream create(int height, int width)
    {
        return stream(getStreamType((T *)0), height, width, -1);
    }

    template <class T> static stream create(int depth, int height, int width)
    {
        return stream(getStreamType((T *)0), depth, height, width, -1);
    }

    operator brt_stream *() const { return handle_; }
    const stream *operator->() const { return this; }

    void swap(stream &other)
    {
        brt_stream *own = handle_;
        handle_ = other.handle_;
        other.handle_ = own;
    }

    /* Both are complete on return, which is all that the flags "async" and "nocopy" allow for. */
    brt_status read(const void *data, const char * /*flags*/ = 0) const
    {
        return brt_upload(handle_, data);
    }
    brt_status write(void *data, const char * /*flags*/ = 0) const
    {
        return brt_download(handle_, data);
    }

    brt_status assign(const stream &source) const { return brt_copy(handle_, source); }
    brt_status finish() const { return brt_finish(handle_); }
    bool isSync() const { return brt_is_finished(handle_) != 0; }
    BRerror error() const { return brt_plus_error(handle_); }
    const char *errorLog() const { return brt_take_error_log(handle_); }

    stream domain(long long start, long long end) const
    {
        return between(brt_corner1(start), brt_corner1(end));
    }
    stream domain(int2 start, int2 end) const
    {
        return between(brt_corner2(start), brt_corner2(end));
    }
    stream domain(int3 start, int3 end) const
    {
        return between(brt_corner3(start), brt_corner3(end));
    }
    stream domain(int4 start, int4 end) const
    {
        return between(brt_corner4(start), brt_corner4(end));
    }

    /* Brook+'s arrays, fastest dimension first. As a template it does not claim a literal 0. */
    template <class Integer> stream domain(const Integer *start, const Integer *end) const
    {
        brt_corner from = {getDimension(), {0, 0, 0, 0}}, to = from;
        for (unsigned d = 0; d < from.rank; d++) {
            from.at[d] = start[d];
            to.at[d] = end[d];
        }
        return between(from, to);
    }

    stream execDomain(int count) const { return adopt(brt_limit_launch(0, handle_, count)); }

    unsigned getDimension() const { return handle_->getDimension(); }
    const unsigned *getExtents() const { return handle_->getExtents(); }

protected:
    enum { max_rank = 4 };

    static brt_stream *declare(brt_type type, unsigned rank, const unsigned *sizes,
                               bool fastest_first)
    {
        long long at[max_rank] = {0, 0, 0, 0};
        for (unsigned d = 0; sizes && d < rank && rank <= max_rank; d++)
            at[d] = sizes[fastest_first ? rank - 1 - d : d];
        return brt_declare(type, rank, at[0], at[1], at[2], at[3]);
    }

private:
    static brt_type type_of(const StreamType *fields)
    {
        size_t size = 0;
        for (const StreamType *field = fields; *field; field++)
            size += BRT_SIZE_OF(*field);
        return size == BRT_SIZE_OF(*fields) ? *fields : BRT_STRUCT(size, 0);
    }

    stream between(brt_corner start, brt_corner end) const
    {
        return adopt(brt_view_between(0, handle_, start, end));
    }

    brt_stream *handle_;
};

} /* namespace brook */

inline void streamSwap(brook::stream &a, brook::stream &b)
{
    a.swap(b);
}

#endif
