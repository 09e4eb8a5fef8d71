#include "jobs.h"

#include "kernels.h"
#include "steps.h"

#define RUN(name, ...)                                                                             \
    static brt_status run_##name(const Streams *s, Size n)                                         \
    {                                                                                              \
        (void)n;                                                                                   \
        return __VA_ARGS__;                                                                        \
    }

RUN(saxpy_float, saxpy_float(3, s->in[0], s->in[1], s->out))
RUN(saxpy_in_place, saxpy_float(3, s->in[0], s->out, s->out))
RUN(saxpy_float3, saxpy_float3(3, s->in[0], s->in[1], s->out))
RUN(saxpy_uchar, saxpy_uchar(3, s->in[0], s->in[1], s->out))
RUN(product_float, product_float(s->in[0], s->in[1], s->out))
RUN(product_float3, product_float3(s->in[0], s->in[1], s->out))
RUN(product_uchar, product_uchar(s->in[0], s->in[1], s->out))
RUN(sum, sum(s->in[0], s->host->host_out))
RUN(max, largest(s->in[0], s->host->host_out))
RUN(partial_sums, sum_into(s->in[0], s->out))
RUN(upload, brt_upload(s->out, s->host->host_in[0]))
RUN(download, brt_download(s->in[0], s->host->host_out))
RUN(reverse, reverse(n.w, s->in[0], s->out))
RUN(permute, permute(s->in[0], s->in[1], s->out))
RUN(matmul, matmul(n.k, s->in[0], s->in[1], s->out))
RUN(gram, gram(n.k, s->in[0], s->out))
RUN(flat_gram,
    flat_gram_on(brt_domain_2d(0, 0, (size_t)n.h, (size_t)n.w), n.w, n.k, s->in[0], s->out))
RUN(min_plus, min_plus(n.k, s->in[0], s->in[1], s->out))
RUN(nbody, nbody(n.k, s->in[0], s->in[0], s->out))
RUN(nearest, nearest(n.k, s->in[0], s->in[1], s->out))
RUN(convolve, convolve(s->in[0], s->in[1], s->out))
RUN(stencil, stencil(s->in[0], s->out))
RUN(transpose, transpose(s->in[0], s->out))
RUN(matvec, matvec(n.k, s->in[0], s->in[1], s->out))
RUN(black_scholes, black_scholes(s->in[0], s->in[1], s->out))
RUN(mandelbrot, mandelbrot(n.w, n.k, s->out))
RUN(hash, hash(n.k, s->in[0], s->out))

/* The wait makes sure that no result is left to be computed later. */
#define X(name) RUN(name, (name##_program(s, n), brt_finish(s->out)))
PROGRAM_JOBS(X)
#undef X

static brt_status run_shifts(const Streams *s, Size n)
{
    brt_stream *from = s->in[0];
    for (int left = n.k; left > 0; left--) {
        brt_stream *to = left % 2 ? s->out : s->work[0];
        shift(n.w, from, to);
        from = to;
    }
    return brt_finish(s->out);
}

static brt_status run_round_trip(const Streams *s, Size n)
{
    (void)n;
    brt_upload(s->in[0], s->host->host_in[0]);
    brt_upload(s->in[1], s->host->host_in[1]);
    product_float(s->in[0], s->in[1], s->out);
    return brt_download(s->out, s->host->host_out);
}

enum { LARGE = 1 << 26, ODD = 50000017 };

/* clang-format off */
#define LIST(type) {type, NO_DIMENSION, W}
#define GRID(rows, columns) {BRT_FLOAT, rows, columns}
#define FLOATS LIST(BRT_FLOAT)

#define ELEMENTWISE(title, name, type, length, traits, cpu_ratio) \
    {title, #name, {LIST(type), LIST(type)}, LIST(type), run_##name, traits, 1e-6, \
     {{length, 1, 1}, {{"CUDA,", 1}, {"copy,", 0.9}}}, {{length, 1, 1}, {{"OpenMP,", cpu_ratio}}}}
#define BOTH_SIZES(title, name, type, traits, cpu_ratio) \
    ELEMENTWISE(title ", 2^26", name, type, LARGE, traits, cpu_ratio), \
    ELEMENTWISE(title ", odd", name, type, ODD, traits, cpu_ratio)

#define HISTOGRAM(title, content) \
    {title, "histogram", {{BRT_UCHAR, NO_DIMENSION, W, content}}, {BRT_UINT, NO_DIMENSION, BINS}, run_histogram, 0, 0, \
     {{LARGE, 1, 1}, {{"CUB,", 0.8}, {"CUDA,", 2}}}, {{LARGE, 1, 1}, {{"OpenMP,", 0.9}}}}

#define CUDA {"CUDA,", 0.95}
#define CPU_PEERS {"ISPC,OpenMP,OpenCL,", 0.9}

const Job JOBS[] = {
    BOTH_SIZES("saxpy float", saxpy_float, BRT_FLOAT, 0, 1.2),
    BOTH_SIZES("saxpy in place", saxpy_in_place, BRT_FLOAT, IN_PLACE, 1),
    BOTH_SIZES("saxpy float3", saxpy_float3, BRT_FLOAT3, 0, 1),
    BOTH_SIZES("saxpy uchar", saxpy_uchar, BRT_UCHAR, 0, 1),
    BOTH_SIZES("product float", product_float, BRT_FLOAT, 0, 1.2),
    BOTH_SIZES("product float3", product_float3, BRT_FLOAT3, 0, 1),
    BOTH_SIZES("product uchar", product_uchar, BRT_UCHAR, 0, 1),

    {"sum, 2^26", "sum", {FLOATS}, GRID(NO_DIMENSION, ONE), run_sum, RESULT_ON_HOST | PEER_SUMS, 1e-6,
     {{LARGE, 1, 1}, {{"CUB,", 0.95}}}, {{LARGE, 1, 1}, {{"OpenMP,", 1}}}},
    {"max, 2^26", "max", {FLOATS}, GRID(NO_DIMENSION, ONE), run_max, RESULT_ON_HOST, 0,
     {{LARGE, 1, 1}, {{"CUB,", 0.95}}}, {{LARGE, 1, 1}, {{"OpenMP,", 1}}}},
    {"row sums, 8192^2", "row_sums", {GRID(H, W)}, GRID(H, ONE), run_partial_sums, PEER_SUMS, 1e-6,
     {{8192, 8192, 1}, {{"copy,", 0.8}}}, {{8192, 8192, 1}, {{"OpenMP,", 1}}}},
    {"column sums, 8192^2", "column_sums", {GRID(H, W)}, GRID(ONE, W), run_partial_sums, PEER_SUMS, 1e-6,
     {{8192, 8192, 1}, {{"copy,", 0.8}}}, {{8192, 8192, 1}, {{"OpenMP,", 1}}}},

    {"upload, 256 MiB", "upload", {FLOATS}, FLOATS, run_upload, 0, 0,
     {{LARGE, 1, 1}, {{"CUDA,", 3}}}, {{LARGE, 1, 1}, {{"memcpy,", 0.9}}}},
    {"download, 256 MiB", "download", {FLOATS}, FLOATS, run_download, RESULT_ON_HOST, 0,
     {{LARGE, 1, 1}, {{"CUDA,", 2}}}, {{LARGE, 1, 1}, {{"memcpy,", 0.9}}}},
    {"round trip, 8192^2", "round_trip", {GRID(H, W), GRID(H, W)}, GRID(H, W), run_round_trip, RESULT_ON_HOST, 1e-6,
     {{8192, 8192, 1}, {{"CUDA,", 2.5}}}, {{0, 0, 0}}},

    {"proved accesses", "reverse", {FLOATS}, FLOATS, run_reverse, 0, 0,
     {{LARGE, 1, 1}, {{"OpenCL,", 0.98}}}, {{LARGE / 2, 1, 1}, {{"OpenCL,", 0.98}}}},
    {"guarded scatter", "permute", {FLOATS, {BRT_INT, NO_DIMENSION, W, PERMUTATION}}, FLOATS, run_permute, 0, 0,
     {{LARGE, 1, 1}, {{"OpenCL,", 0.9}}}, {{LARGE / 16, 1, 1}, {{"OpenCL,", 0.9}}}},

    {"chain of 5, in place", "chain_in_place", {FLOATS, FLOATS}, FLOATS, run_chain_in_place, IN_PLACE, 1e-6,
     {{LARGE, 1, 5}, {{"CUDA,", 4.5}}}, {{LARGE / 4, 1, 5}, {{"OpenMP,", 3}}}},
    {"chain of 5, temporaries", "chain", {FLOATS, FLOATS}, FLOATS, run_chain, 0, 1e-6,
     {{LARGE, 1, 5}, {{"CUDA,", 4.5}}}, {{LARGE / 4, 1, 5}, {{"OpenMP,", 3}}}, 2},
    {"dot, through a temporary", "dot", {FLOATS, FLOATS}, GRID(NO_DIMENSION, ONE), run_dot, RESULT_ON_HOST | PEER_SUMS, 1e-6,
     {{LARGE, 1, 1}, {{"CUDA,", 1.8}}}, {{LARGE / 4, 1, 1}, {{"OpenMP,", 1.8}}}, 1},
    {"conjugate gradients", "conjugate_gradients", {GRID(H, W)}, GRID(H, W), run_conjugate_gradients, 0, 1e-4,
     {{4096, 4096, 100}, {{"CUDA,", 1.3}}}, {{4096, 4096, 100}, {{"OpenMP,", 1.3}}}, 4},
    {"1000 small calls, chained", "chain_in_place", {FLOATS, FLOATS}, FLOATS, run_chain_in_place, IN_PLACE, 1e-4,
     {{1024, 1, 1000}, {{"CUDA,", 2}}}, {{1024, 1, 1000}, {{"OpenMP,", 0}}}},
    {"1000 small calls, gathers", "shifts", {FLOATS}, FLOATS, run_shifts, 0, 1e-6,
     {{1024, 1, 1000}, {{"OpenCL,", 1 / 1.1}}}, {{1024, 1, 1000}, {{"OpenCL,", 1 / 1.1}}}, 1},

    HISTOGRAM("histogram, uniform", RANDOM),
    HISTOGRAM("histogram, all equal", ALL_EQUAL),
    {"argmin", "argmin", {FLOATS}, {BRT_INT, NO_DIMENSION, ONE}, run_argmin, RESULT_ON_HOST, 0,
     {{LARGE, 1, 1}, {{"CUB,", 0.9}}}, {{LARGE, 1, 1}, {{"OpenMP,", 2}}}},
    {"sum scan", "scan", {LIST(BRT_UINT)}, LIST(BRT_UINT), run_scan, 0, 0,
     {{LARGE, 1, 1}, {{"CUB,", 0.6}}}, {{LARGE, 1, 1}, {{"serial C,", 1}}}},
    {"radix sort", "sort", {LIST(BRT_UINT)}, LIST(BRT_UINT), run_sort, 0, 0,
     {{LARGE, 1, 1}, {{"CUB,", 0}}}, {{LARGE / 16, 1, 1}, {{"qsort,", 0}}}},
    {"sparse product", "sparse",
     {{BRT_INT, NO_DIMENSION, W_PLUS_ONE, ROW_STARTS}, {BRT_INT, NO_DIMENSION, W_TIMES_K, COLUMNS}, GRID(NO_DIMENSION, W_TIMES_K), FLOATS},
     FLOATS, run_sparse, 0, 1e-5,
     {{LARGE / 16, 1, 16}, {{"cuSPARSE,", 0}}}, {{LARGE / 16, 1, 16}, {{"OpenMP,", 0}}}},
    {"Monte Carlo", "darts", {{0}}, LIST(BRT_UINT), run_darts, 0, 0,
     {{LARGE / 64, 1, 64}, {{"CUDA,", 0}}}, {{LARGE / 64, 1, 64}, {{"OpenMP,", 0}}}},

    {"A*B", "matmul", {GRID(H, K), GRID(K, W)}, GRID(H, W), run_matmul, IN_MEAN, 1e-4,
     {{4096, 4096, 4096}, {CUDA, {"cuBLAS,", 0.8}}}, {{1024, 1024, 1024}, {CPU_PEERS, {"OpenBLAS,", 0.7}}}},
    {"M*Mt", "gram", {GRID(H, K)}, GRID(H, W), run_gram, IN_MEAN, 1e-4,
     {{4096, 4096, 4096}, {{"CUDA,", 30}, {"cuBLAS,", 0.8}}}, {{1024, 1024, 1024}, {CPU_PEERS}}},
    {"M*Mt, flat", "flat_gram", {GRID(NO_DIMENSION, W_TIMES_K)}, GRID(NO_DIMENSION, W_TIMES_H), run_flat_gram, IN_MEAN, 1e-4,
     {{2000, 2000, 9000}, {CUDA, {"cuBLAS,", 0.7}}}, {{500, 500, 2250}, {CPU_PEERS}}},
    {"min-plus product", "min_plus", {GRID(H, K), GRID(K, W)}, GRID(H, W), run_min_plus, IN_MEAN, 1e-6,
     {{4096, 4096, 4096}, {CUDA}}, {{640, 640, 640}, {CPU_PEERS}}},
    {"n-body", "nbody", {LIST(BRT_FLOAT4)}, LIST(BRT_FLOAT4), run_nbody, IN_MEAN, 1e-3,
     {{1 << 17, 1, 1 << 17}, {CUDA}}, {{8192, 1, 8192}, {CPU_PEERS}}},
    {"nearest centroid", "nearest", {LIST(BRT_FLOAT4), {BRT_FLOAT4, NO_DIMENSION, K}}, FLOATS, run_nearest, IN_MEAN | CHAOTIC, 0,
     {{1 << 22, 1, 1024}, {CUDA}}, {{1 << 18, 1, 256}, {CPU_PEERS}}},
    {"7x7 convolution", "convolve", {GRID(H, W), GRID(SEVEN, SEVEN)}, GRID(H, W), run_convolve, IN_MEAN, 1e-5,
     {{8192, 8192, 1}, {CUDA}}, {{2048, 2048, 1}, {CPU_PEERS}}},
    {"5-point stencil", "stencil", {GRID(H, W)}, GRID(H, W), run_stencil, IN_MEAN, 1e-6,
     {{8192, 8192, 1}, {CUDA}}, {{4096, 4096, 1}, {CPU_PEERS}}},
    {"transpose", "transpose", {GRID(W, H)}, GRID(H, W), run_transpose, IN_MEAN, 0,
     {{8192, 8192, 1}, {CUDA}}, {{4096, 4096, 1}, {CPU_PEERS}}},
    {"matrix-vector", "matvec", {GRID(W, K), GRID(NO_DIMENSION, K)}, FLOATS, run_matvec, IN_MEAN, 1e-4,
     {{16384, 1, 16384}, {CUDA}}, {{4096, 1, 4096}, {CPU_PEERS}}},
    {"Black-Scholes", "black_scholes", {FLOATS, FLOATS}, FLOATS, run_black_scholes, IN_MEAN, 1e-5,
     {{LARGE, 1, 1}, {CUDA}}, {{1 << 22, 1, 1}, {CPU_PEERS}}},
    {"Mandelbrot", "mandelbrot", {{0}}, GRID(H, W), run_mandelbrot, IN_MEAN | CHAOTIC, 0,
     {{8192, 8192, 256}, {CUDA}}, {{1024, 1024, 256}, {CPU_PEERS}}},
    {"integer hash", "hash", {LIST(BRT_UINT)}, LIST(BRT_UINT), run_hash, IN_MEAN, 0,
     {{LARGE, 1, 32}, {CUDA}}, {{1 << 22, 1, 32}, {CPU_PEERS}}},
};
/* clang-format on */

const size_t JOB_COUNT = sizeof JOBS / sizeof *JOBS;
