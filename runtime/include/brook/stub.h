/* Entry points for generated code and for the C++ layers. Programs do not call these. */
#ifndef BROOK_STUB_H
#define BROOK_STUB_H

#include "api.h"

#define BRT_INLINE __attribute__((unused)) static inline

/* A stream, or else a constant, a host array or a reduction's variable. */
typedef struct {
    brt_stream *stream;
    const void *host;
} brt_argument;

static inline brt_argument brt_stream_argument(brt_stream *stream)
{
    brt_argument argument = {stream, NULL};
    return argument;
}

static inline brt_argument brt_host_argument(const void *host)
{
    brt_argument argument = {NULL, host};
    return argument;
}

/* A parameter such as `float t[4]` takes a stream or a host array; `float t[3][2]` its rows too. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these take types. */
#define BRT_TABLE_CASES(T)                                                                         \
    brt_stream * : brt_stream_argument, T * : brt_host_argument, const T * : brt_host_argument,    \
    void * : brt_host_argument, const void * : brt_host_argument
#define BRT_TABLE(T, x) _Generic((x), BRT_TABLE_CASES(T))(x)
#define BRT_TABLE_OF_ROWS(T, row, x)                                                               \
    _Generic((x), BRT_TABLE_CASES(T), T(*) row : brt_host_argument,                                \
             const T(*) row : brt_host_argument)(x)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Without a domain, it takes the one that this thread has set for the kernel, if any. */
BRT_API brt_status brt_launch(const brt_kernel *kernel, const brt_domain *domain,
                              const brt_argument *arguments);

BRT_API brt_status brt_launch_scan(const brt_kernel *kernel, int is_exclusive,
                                   const brt_argument *arguments);

/* Brook+'s domainOffset and domainSize: they hold for this thread's next call of the kernel. */
BRT_API void brt_set_next_offset(const brt_kernel *kernel, uint4 offset);
BRT_API void brt_set_next_size(const brt_kernel *kernel, uint4 size);

/* The sizes are signed so that a negative one can be named; those past the rank are ignored. */
BRT_API brt_stream *brt_declare(brt_type type, unsigned rank, long long slowest, long long second,
                                long long third, long long fourth);

/* A new handle on the same elements, which a later vout into `stream` leaves alone. */
BRT_API brt_stream *brt_share(brt_stream *stream);

/* Like brt_error_log, but each message is returned only once. */
BRT_API const char *brt_take_error_log(brt_stream *stream);

/* One end of s.domain(start, end), x first. */
typedef struct {
    unsigned rank;
    long long at[4];
} brt_corner;

static inline brt_corner brt_corner1(long long x)
{
    brt_corner corner = {1, {x, 0, 0, 0}};
    return corner;
}

static inline brt_corner brt_corner2(int2 at)
{
    brt_corner corner = {2, {at.x, at.y, 0, 0}};
    return corner;
}

static inline brt_corner brt_corner3(int3 at)
{
    brt_corner corner = {3, {at.x, at.y, at.z, 0}};
    return corner;
}

static inline brt_corner brt_corner4(int4 at)
{
    brt_corner corner = {4, {at.x, at.y, at.z, at.w}};
    return corner;
}

/* Holds a view that is part of an expression. Such a view needs no release. */
typedef struct {
    long long space[20];
} brt_temporary;

/* With NULL for `temporary`, the result is a stream like any other. */
BRT_API brt_stream *brt_view_between(brt_temporary *temporary, brt_stream *stream, brt_corner start,
                                     brt_corner end);

/* Brook+'s execDomain: the same elements, but a launch over them has only `count` instances. */
BRT_API brt_stream *brt_limit_launch(brt_temporary *temporary, brt_stream *stream, long long count);

/* X(host type, element type), for choosing the one by the other. */
#define BRT_HOST_VECTORS(X, name, ID)                                                              \
    X(name##2, BRT_##ID##2) X(name##3, BRT_##ID##3) X(name##4, BRT_##ID##4)
/* clang-format off */
#define BRT_HOST_TYPES(X)                                                                          \
    X(brt_bool, BRT_BOOL) X(char, BRT_CHAR) X(signed char, BRT_CHAR) X(unsigned char, BRT_UCHAR)   \
    X(short, BRT_SHORT) X(unsigned short, BRT_USHORT) X(int, BRT_INT) X(unsigned, BRT_UINT)        \
    X(long, sizeof(long) == 8 ? BRT_LONG : BRT_INT)                                                \
    X(unsigned long, sizeof(long) == 8 ? BRT_ULONG : BRT_UINT)                                     \
    X(long long, BRT_LONG) X(unsigned long long, BRT_ULONG) X(float, BRT_FLOAT)                    \
    X(double, BRT_DOUBLE) BRT_HOST_VECTORS(X, char, CHAR) BRT_HOST_VECTORS(X, uchar, UCHAR)        \
    BRT_HOST_VECTORS(X, short, SHORT) BRT_HOST_VECTORS(X, ushort, USHORT)                          \
    BRT_HOST_VECTORS(X, int, INT) BRT_HOST_VECTORS(X, uint, UINT) BRT_HOST_VECTORS(X, long, LONG)  \
    BRT_HOST_VECTORS(X, ulong, ULONG) BRT_HOST_VECTORS(X, float, FLOAT)                            \
    BRT_HOST_VECTORS(X, double, DOUBLE)
/* clang-format on */

/* Brook+'s error codes, spelt as it spelt them. */
typedef enum BRerror {
    BR_NO_ERROR,
    BR_ERROR_DECLARATION,
    BR_ERROR_READ,
    BR_ERROR_WRITE,
    BR_ERROR_KERNEL,
    BR_ERROR_DOMAIN,
    BR_ERROR_ASSIGN,
    BR_ERROR_INVALID_PARAMATER,
    BR_ERROR_NOT_SUPPORTED,
    BR_ERROR_WARNING
} BRerror;

static inline BRerror brt_plus_error(brt_stream *stream)
{
    switch (brt_error(stream)) {
    case BRT_OK: return BR_NO_ERROR;
    case BRT_ERROR_ARGUMENT: return BR_ERROR_INVALID_PARAMATER;
    case BRT_ERROR_SIZE:
    case BRT_ERROR_MEMORY:
    case BRT_ERROR_NO_DEVICE: return BR_ERROR_DECLARATION;
    case BRT_ERROR_DOMAIN: return BR_ERROR_DOMAIN;
    case BRT_ERROR_UNSUPPORTED: return BR_ERROR_NOT_SUPPORTED;
    default: return BR_ERROR_KERNEL;
    }
}

#ifdef __cplusplus
typedef bool brt_bool;
#define BRT_EXTERN extern "C"
#define BRT_STATIC_ASSERT(name, condition, message)                                                \
    typedef char brt_##name[(condition) ? 1 : -1] __attribute__((unused))
#else
typedef _Bool brt_bool;
#define BRT_EXTERN extern
#define BRT_STATIC_ASSERT(name, condition, message) _Static_assert(condition, message)
#endif

#endif
