/* The jobs: their data, how Brook runs each, the right answer, and the targets. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include "peer.h"

#include <brook/brook.h>

typedef enum { NO_DIMENSION, ONE, SEVEN, W, H, K, W_TIMES_K, W_TIMES_H } Dimension;

typedef struct {
    brt_type type; /* 0 if there is no such operand */
    Dimension rows, columns;
} Operand;

/* Against the fastest of the labels, each of which is followed by a comma. */
typedef struct {
    const char *labels;
    double ratio; /* the peer's time over Brook's */
} Target;

typedef struct {
    Size size;
    Target targets[2];
} Setting;

typedef struct {
    brt_stream *in[2], *out;
    const Arguments *host;
} Streams;

enum {
    RESULT_ON_HOST = 1,
    IN_PLACE = 2,     /* the output starts as the second input */
    CHAOTIC = 4,      /* rounding decides a few results */
    IN_MEAN = 8,      /* counts towards the geometric mean */
    PERMUTATION = 16, /* the second input is one */
};

typedef struct {
    const char *title, *name; /* the name is the peers' */
    Operand in[2], out;
    brt_status (*run)(const Streams *streams, Size size);
    unsigned traits;
    double tolerance; /* relative to the largest result */
    Setting gpu, cpu;
} Job;

extern const Job JOBS[];
extern const size_t JOB_COUNT;

/* reference.c. In double precision; for a heavy job only a sample of the elements. */
void compute_expected(const char *name, const Arguments *host, double *expected);

#endif
