/* The jobs: their data, how Brook runs each, the right answer, and the targets. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include "peer.h"

#include <brook/brook.h>

typedef enum {
    NO_DIMENSION,
    ONE,
    SEVEN,
    BINS,
    W,
    W_PLUS_ONE,
    H,
    K,
    W_TIMES_K,
    W_TIMES_H
} Dimension;

/* The last two describe a sparse matrix of w rows and columns, with k entries in an average row. */
typedef enum { RANDOM, PERMUTATION, ALL_EQUAL, ROW_STARTS, COLUMNS } Content;

typedef struct {
    brt_type type; /* 0 if there is no such operand */
    Dimension rows, columns;
    Content content;
} Operand;

/* Against the fastest of the labels, each of which is followed by a comma. */
typedef struct {
    const char *labels;
    double ratio; /* the peer's time over Brook's; 0 to report it without a target */
} Target;

typedef struct {
    Size size;
    Target targets[2];
} Setting;

typedef struct {
    brt_stream *in[MAX_INPUTS], *out, *work[MAX_WORK];
    const Arguments *host;
} Streams;

enum {
    RESULT_ON_HOST = 1,
    IN_PLACE = 2,   /* the output starts as the second input */
    CHAOTIC = 4,    /* rounding decides a few results */
    IN_MEAN = 8,    /* counts towards the geometric mean */
    PEER_SUMS = 16, /* the peers' float sums run in long chains, so they are checked loosely */
};

typedef struct {
    const char *title, *name; /* the name is the peers' */
    Operand in[MAX_INPUTS], out;
    brt_status (*run)(const Streams *streams, Size size);
    unsigned traits;
    double tolerance; /* relative to the largest result */
    Setting gpu, cpu;
    int work_count; /* how many work arrays it needs */
} Job;

extern const Job JOBS[];
extern const size_t JOB_COUNT;

/* samples.br */
brt_status run_histogram(const Streams *s, Size n);
brt_status run_argmin(const Streams *s, Size n);
brt_status run_scan(const Streams *s, Size n);
brt_status run_sort(const Streams *s, Size n);
brt_status run_sparse(const Streams *s, Size n);
brt_status run_darts(const Streams *s, Size n);

/* reference.c. In double precision; for a heavy job only a sample of the elements. */
void compute_expected(const char *name, const Arguments *host, double *expected);

#endif
