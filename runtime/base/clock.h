#ifndef BRT_CLOCK_H
#define BRT_CLOCK_H

#include <time.h>

static inline double brt_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
