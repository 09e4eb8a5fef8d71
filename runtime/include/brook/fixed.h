/* BrookGPU's fixed-point types on the host, where their components are bytes and shorts. They have
   a header of their own because C++ programs use the name `fixed` for std::fixed. */
#ifndef BROOK_FIXED_H
#define BROOK_FIXED_H

#include "vectors.h"

#ifdef __cplusplus
#define BRT_DEFINE_FIXED(name, T)                                                                  \
    struct name {                                                                                  \
        T x;                                                                                       \
        name(T x_ = 0) : x(x_) {}                                                                  \
        operator T() const { return x; }                                                           \
    }
#else
#define BRT_DEFINE_FIXED(name, T)                                                                  \
    typedef struct name {                                                                          \
        T x;                                                                                       \
    } name
#endif

BRT_DEFINE_FIXED(fixed, uchar);
typedef uchar2 fixed2;
typedef uchar3 fixed3;
typedef uchar4 fixed4;
BRT_DEFINE_FIXED(shortfixed, ushort);
typedef ushort2 shortfixed2;
typedef ushort3 shortfixed3;
typedef ushort4 shortfixed4;

#endif
