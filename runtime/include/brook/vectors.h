/* Brook's vector types on the host: dense structs with members x, y, z and w. */
#ifndef BROOK_VECTORS_H
#define BROOK_VECTORS_H

#include <stdint.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

#ifdef __cplusplus

/* As in Brook+, components that are left out are zero. */
/* clang-format off */
#define BRT_DEFINE_VECTORS(name, T)                                                                \
    struct name##2 {                                                                               \
        T x, y;                                                                                    \
        name##2(T x_ = 0, T y_ = 0) : x(x_), y(y_) {}                                              \
    };                                                                                             \
    struct name##3 {                                                                               \
        T x, y, z;                                                                                 \
        name##3(T x_ = 0, T y_ = 0, T z_ = 0) : x(x_), y(y_), z(z_) {}                             \
    };                                                                                             \
    struct name##4 {                                                                               \
        T x, y, z, w;                                                                              \
        name##4(T x_ = 0, T y_ = 0, T z_ = 0, T w_ = 0) : x(x_), y(y_), z(z_), w(w_) {}            \
    };
/* clang-format on */
#define BRT_VECTOR(type, ...) type(__VA_ARGS__)

#else

/* clang-format off */
#define BRT_DEFINE_VECTORS(name, T)                                                                \
    typedef struct name##2 { T x, y; } name##2;                                                    \
    typedef struct name##3 { T x, y, z; } name##3;                                                 \
    typedef struct name##4 { T x, y, z, w; } name##4;
/* clang-format on */
#define BRT_VECTOR(type, ...) ((type){.x = __VA_ARGS__})

#endif

BRT_DEFINE_VECTORS(char, char)
BRT_DEFINE_VECTORS(uchar, unsigned char)
BRT_DEFINE_VECTORS(short, short)
BRT_DEFINE_VECTORS(ushort, unsigned short)
BRT_DEFINE_VECTORS(int, int)
BRT_DEFINE_VECTORS(uint, unsigned int)
BRT_DEFINE_VECTORS(long, int64_t)
BRT_DEFINE_VECTORS(ulong, uint64_t)
BRT_DEFINE_VECTORS(float, float)
BRT_DEFINE_VECTORS(double, double)

#define brt_char2(...) BRT_VECTOR(char2, __VA_ARGS__)
#define brt_char3(...) BRT_VECTOR(char3, __VA_ARGS__)
#define brt_char4(...) BRT_VECTOR(char4, __VA_ARGS__)
#define brt_uchar2(...) BRT_VECTOR(uchar2, __VA_ARGS__)
#define brt_uchar3(...) BRT_VECTOR(uchar3, __VA_ARGS__)
#define brt_uchar4(...) BRT_VECTOR(uchar4, __VA_ARGS__)
#define brt_short2(...) BRT_VECTOR(short2, __VA_ARGS__)
#define brt_short3(...) BRT_VECTOR(short3, __VA_ARGS__)
#define brt_short4(...) BRT_VECTOR(short4, __VA_ARGS__)
#define brt_ushort2(...) BRT_VECTOR(ushort2, __VA_ARGS__)
#define brt_ushort3(...) BRT_VECTOR(ushort3, __VA_ARGS__)
#define brt_ushort4(...) BRT_VECTOR(ushort4, __VA_ARGS__)
#define brt_int2(...) BRT_VECTOR(int2, __VA_ARGS__)
#define brt_int3(...) BRT_VECTOR(int3, __VA_ARGS__)
#define brt_int4(...) BRT_VECTOR(int4, __VA_ARGS__)
#define brt_uint2(...) BRT_VECTOR(uint2, __VA_ARGS__)
#define brt_uint3(...) BRT_VECTOR(uint3, __VA_ARGS__)
#define brt_uint4(...) BRT_VECTOR(uint4, __VA_ARGS__)
#define brt_long2(...) BRT_VECTOR(long2, __VA_ARGS__)
#define brt_long3(...) BRT_VECTOR(long3, __VA_ARGS__)
#define brt_long4(...) BRT_VECTOR(long4, __VA_ARGS__)
#define brt_ulong2(...) BRT_VECTOR(ulong2, __VA_ARGS__)
#define brt_ulong3(...) BRT_VECTOR(ulong3, __VA_ARGS__)
#define brt_ulong4(...) BRT_VECTOR(ulong4, __VA_ARGS__)
#define brt_float2(...) BRT_VECTOR(float2, __VA_ARGS__)
#define brt_float3(...) BRT_VECTOR(float3, __VA_ARGS__)
#define brt_float4(...) BRT_VECTOR(float4, __VA_ARGS__)
#define brt_double2(...) BRT_VECTOR(double2, __VA_ARGS__)
#define brt_double3(...) BRT_VECTOR(double3, __VA_ARGS__)
#define brt_double4(...) BRT_VECTOR(double4, __VA_ARGS__)

#endif
