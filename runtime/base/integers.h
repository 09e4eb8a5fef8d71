#ifndef BRT_INTEGERS_H
#define BRT_INTEGERS_H

#include <stdint.h>

static inline int64_t brt_divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t brt_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t brt_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
