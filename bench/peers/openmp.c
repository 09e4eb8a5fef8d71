/* C with OpenMP, built with -O3 -march=native. */
#include "../../samples/darts.h"
#include "../peer.h"

#include <stdlib.h>
#include <string.h>

#define ELEMENT static inline
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define RSQRT(x) (1 / sqrtf(x))
#include "single.h"

/* Rows are dealt out in turn, since some take longer than others. */
/* clang-format off */
#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        const void *first = a->in[0], *second = a->in[1];                                          \
        void *out = a->out;                                                                        \
        const int w = a->size.w, h = a->size.h, k = a->size.k;                                     \
        if (h == 1) {                                                                              \
            _Pragma("omp parallel for simd firstprivate(first, second, out, w, k)")                \
            for (int x = 0; x < w; x++)                                                            \
                job##_at(first, second, out, w, 1, k, x, 0);                                       \
            return;                                                                                \
        }                                                                                          \
        _Pragma("omp parallel for schedule(dynamic, 8) firstprivate(first, second, out, w, h, k)") \
        for (int y = 0; y < h; y++)                                                                \
            for (int x = 0; x < w; x++)                                                            \
                job##_at(first, second, out, w, h, k, x, y);                                       \
    }
OBVIOUS_JOBS(X)
X(diffuse)
/* clang-format on */
#undef X

static float sum_step(const float *data, Size n)
{
    float total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (int i = 0; i < n.w * n.h; i++)
        total += data[i];
    return total;
}

static void saxpy_step(float a, const float *x, const float *y, float *result, Size n)
{
#pragma omp parallel for simd
    for (int i = 0; i < n.w * n.h; i++)
        result[i] = a * x[i] + y[i];
}

static void product_step(float *a, float *b, float *result, Size n)
{
    product_float(&(Arguments){{n.w * n.h, 1, 1}, {a, b}, result});
}

static void diffuse_step(float *u, float *result, Size n)
{
    diffuse(&(Arguments){n, {u}, result});
}

#include "work_arrays.h"

#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        job##_program(a, a->size);                                                                 \
    }
PROGRAM_JOBS(X)
#undef X

static void sum(const Arguments *a)
{
    *(float *)a->host_out = sum_step(a->in[0], a->size);
}

static void largest(const Arguments *a)
{
    const float *data = a->in[0];
    float best = -INFINITY;
#pragma omp parallel for simd reduction(max : best)
    for (int i = 0; i < a->size.w; i++)
        best = data[i] > best ? data[i] : best;
    *(float *)a->host_out = best;
}

static void row_sums(const Arguments *a)
{
    const int w = a->size.w;
#pragma omp parallel for
    for (int y = 0; y < a->size.h; y++) {
        const float *row = (const float *)a->in[0] + (ptrdiff_t)y * w;
        float total = 0;
#pragma omp simd reduction(+ : total)
        for (int x = 0; x < w; x++)
            total += row[x];
        ((float *)a->out)[y] = total;
    }
}

static void column_sums(const Arguments *a)
{
    const int w = a->size.w;
    float *totals = memset(a->out, 0, (size_t)w * sizeof(float));
#pragma omp parallel for reduction(+ : totals[ : w])
    for (int y = 0; y < a->size.h; y++) {
        const float *row = (const float *)a->in[0] + (ptrdiff_t)y * w;
#pragma omp simd
        for (int x = 0; x < w; x++)
            totals[x] += row[x];
    }
}

static void histogram(const Arguments *a)
{
    const uint8_t *data = a->in[0];
    const int w = a->size.w;
    uint32_t *bins = memset(a->out, 0, BYTE_VALUES * sizeof *bins);
#pragma omp parallel for reduction(+ : bins[ : BYTE_VALUES])
    for (int i = 0; i < w; i++)
        bins[data[i]] += 1;
}

typedef struct {
    float value;
    int at;
} Best;

static Best better(Best a, Best b)
{
    return b.value < a.value || (b.value == a.value && b.at < a.at) ? b : a;
}

#pragma omp declare reduction(best:Best : omp_out = better(omp_out, omp_in))                       \
    initializer(omp_priv = omp_orig)

static void argmin(const Arguments *a)
{
    const float *data = a->in[0];
    Best least = {INFINITY, 0};
#pragma omp parallel for reduction(best : least)
    for (int i = 0; i < a->size.w; i++)
        if (data[i] < least.value)
            least = (Best){data[i], i};
    *(int *)a->host_out = least.at;
}

static void scan(const Arguments *a)
{
    const uint32_t *data = a->in[0];
    uint32_t *sums = a->out, total = 0;
    for (int i = 0, w = a->size.w; i < w; i++)
        sums[i] = total += data[i];
}

static int compare_keys(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void sort(const Arguments *a)
{
    qsort(memcpy(a->out, a->in[0], a->in_bytes), (size_t)a->size.w, sizeof(uint32_t), compare_keys);
}

static void sparse(const Arguments *a)
{
    const int *starts = a->in[0], *columns = a->in[1];
    const float *values = a->in[2], *x = a->in[3];
#pragma omp parallel for
    for (int row = 0; row < a->size.w; row++) {
        float total = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++)
            total += values[i] * x[columns[i]];
        ((float *)a->out)[row] = total;
    }
}

static void darts(const Arguments *a)
{
    uint32_t *hits = a->out;
    const uint32_t players = (uint32_t)a->size.w, blocks = (uint32_t)a->size.k;
#pragma omp parallel for simd
    for (uint32_t player = 0; player < players; player++)
        hits[player] = hits_of(player, blocks);
}

static void copy(const Arguments *a)
{
    memcpy(a->out, a->in[0], a->in_bytes);
}

static bool open_peer(bool is_gpu, const char *device_name)
{
    (void)device_name;
    return !is_gpu;
}

/* clang-format off */
static const Entry ENTRIES[] = {
#define X(job) {#job, "OpenMP", job},
    OBVIOUS_JOBS(X) PROGRAM_JOBS(X)
#undef X
    {"sum", "OpenMP", sum}, {"max", "OpenMP", largest}, {"row_sums", "OpenMP", row_sums},
    {"column_sums", "OpenMP", column_sums}, {"histogram", "OpenMP", histogram},
    {"argmin", "OpenMP", argmin}, {"scan", "serial C", scan}, {"sort", "qsort", sort},
    {"sparse", "OpenMP", sparse}, {"darts", "OpenMP", darts}, {"upload", "memcpy", copy},
    {"download", "memcpy", copy}, {0},
};
/* clang-format on */

const Peer bench_peer = {.open = open_peer, .entries = ENTRIES};
