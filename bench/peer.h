/* What the benchmark asks of a peer. Each is a shared object that exports `bench_peer`. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stddef.h>

typedef struct {
    int w, h, k; /* the domain, and the length of each instance's loop */
} Size;

enum { MAX_INPUTS = 4, MAX_WORK = 4, BYTE_VALUES = 256 };

typedef struct {
    Size size;
    void *in[MAX_INPUTS], *out;           /* in the peer's memory */
    void *work[MAX_WORK];                 /* likewise, each the size of the first input */
    void *host_in[MAX_INPUTS], *host_out; /* from malloc */
    size_t in_bytes, moved_bytes;
} Arguments;

/* `run` returns once the work is done. */
typedef struct {
    const char *job, *label;
    void (*run)(const Arguments *arguments);
} Entry;

typedef struct {
    /* Returns false if it has nothing to offer beside a device of that class and name. */
    bool (*open)(bool is_gpu, const char *device_name);

    /* All NULL for a peer that works in the host's memory. */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    void (*upload)(void *memory, const void *host, size_t bytes);
    void (*download)(void *host, void *memory, size_t bytes);

    const Entry *entries; /* up to one without a job */
} Peer;

/* The jobs in obvious.h. */
/* clang-format off */
#define OBVIOUS_JOBS(X)                                                                            \
    X(saxpy_float) X(saxpy_in_place) X(saxpy_float3) X(saxpy_uchar) X(product_float)               \
    X(product_float3) X(product_uchar) X(reverse) X(permute) X(matmul) X(gram) X(flat_gram)        \
    X(min_plus) X(nbody) X(nearest) X(convolve) X(stencil) X(transpose) X(matvec)                  \
    X(black_scholes) X(mandelbrot) X(hash)

/* The jobs in programs.h. */
#define PROGRAM_JOBS(X) X(chain_in_place) X(chain) X(dot) X(conjugate_gradients)
/* clang-format on */

/* A job of this name copies moved_bytes / 2, to measure the bandwidth that another could have. */
#define COPY_JOB "copy"

#endif
