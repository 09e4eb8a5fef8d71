/* A plain C header that kernels and host code share. */
#ifndef TYPES_H
#define TYPES_H

#include <stdio.h>

#define GRAVITY 10

typedef struct Particle {
    float mass;
    struct {
        int x, y;
    } cell;
} Particle;

typedef int (*Logger)(FILE *file, const char *format, ...);
extern Logger logger;

#endif
