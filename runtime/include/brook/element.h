/* The types of stream elements, as values. */
#ifndef BROOK_ELEMENT_H
#define BROOK_ELEMENT_H

#include <stdint.h>

/* X(ID, name in Brook, host type) */
#define BRT_SCALARS(X)                                                                             \
    X(CHAR, char, char)                                                                            \
    X(UCHAR, uchar, unsigned char)                                                                 \
    X(SHORT, short, short)                                                                         \
    X(USHORT, ushort, unsigned short)                                                              \
    X(INT, int, int)                                                                               \
    X(UINT, uint, unsigned int)                                                                    \
    X(LONG, long, int64_t)                                                                         \
    X(ULONG, ulong, uint64_t)                                                                      \
    X(FLOAT, float, float)                                                                         \
    X(DOUBLE, double, double)                                                                      \
    X(FIXED, fixed, unsigned char)                                                                 \
    X(SHORTFIXED, shortfixed, unsigned short)

typedef enum {
    BRT_SCALAR_NONE, /* a struct */
    BRT_SCALAR_BOOL,
#define BRT_X(ID, name, host) BRT_SCALAR_##ID,
    BRT_SCALARS(BRT_X)
#undef BRT_X
        BRT_SCALAR_COUNT
} brt_scalar;

/* From the low bits up: scalar (8), size in bytes (24), a struct's layout hash (32). */
typedef uint64_t brt_type;

/* BRT_FLOAT, BRT_FLOAT2, BRT_FLOAT3, BRT_FLOAT4, and likewise for each scalar. */
enum {
#define BRT_X(ID, name, host)                                                                      \
    BRT_##ID = BRT_SCALAR_##ID | sizeof(host) << 8,                                                \
    BRT_##ID##2 = BRT_SCALAR_##ID | 2 * sizeof(host) << 8,                                         \
    BRT_##ID##3 = BRT_SCALAR_##ID | 3 * sizeof(host) << 8,                                         \
    BRT_##ID##4 = BRT_SCALAR_##ID | 4 * sizeof(host) << 8,
    BRT_SCALARS(BRT_X)
#undef BRT_X
        BRT_BOOL = BRT_SCALAR_BOOL | 1 << 8
};

/* The element type of a struct that kernels use. The generated header defines it. */
#define BRT_TYPE(name) BRT_TYPE_##name

/* A layout of 0 matches every struct of that size. */
#define BRT_STRUCT(size, layout) ((brt_type)(layout) << 32 | (brt_type)(size) << 8)

#define BRT_SCALAR_OF(type) ((brt_scalar)((type) & 0xFF))
#define BRT_SIZE_OF(type) ((size_t)((type) >> 8 & 0xFFFFFF))
#define BRT_LAYOUT_OF(type) ((uint32_t)((brt_type)(type) >> 32))

#endif
