/* Spreads the functions of jobs.ispc over the cores. */
#include "../peer.h"

/* clang-format off */
#define ISPC_JOBS(X)                                                                               \
    X(matmul) X(gram) X(flat_gram) X(min_plus) X(nbody) X(nearest) X(convolve) X(stencil)          \
    X(transpose) X(matvec) X(black_scholes) X(mandelbrot) X(hash)
/* clang-format on */

typedef void Row(const void *a, const void *b, void *out, int w, int h, int k, int from, int to,
                 int y);

static void run_rows(Row *row, const Arguments *a)
{
    enum { PIECES = 64 };
    Size n = a->size;
    int pieces = n.h > 1 ? n.h : PIECES, length = n.h > 1 ? n.w : (n.w + PIECES - 1) / PIECES;
#pragma omp parallel for schedule(dynamic, n.h > 1 ? 8 : 1)
    for (int i = 0; i < pieces; i++) {
        int from = n.h > 1 ? 0 : i * length;
        row(a->in[0], a->in[1], a->out, n.w, n.h, n.k, from,
            from + length < n.w ? from + length : n.w, n.h > 1 ? i : 0);
    }
}

#define X(job)                                                                                     \
    Row job##_ispc;                                                                                \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        run_rows(job##_ispc, a);                                                                   \
    }
ISPC_JOBS(X)
#undef X

static bool open_peer(bool is_gpu, const char *device_name)
{
    (void)device_name;
    return !is_gpu;
}

#define X(job) {#job, "ISPC", job},
const Peer bench_peer = {.open = open_peer, .entries = (const Entry[]){ISPC_JOBS(X){0}}};
