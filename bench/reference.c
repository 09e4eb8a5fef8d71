/* The right answers. */
#include "../samples/darts.h"
#include "data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef double real;
#define ELEMENT [[maybe_unused]] static inline
#define GLOBAL
#define STORE(T, index, value) (((double *)out)[index] = (value))
#define OLD B
#define MIN fmin
#define FABS fabs
#define EXP exp
#define LOG log
#define SQRT sqrt
#define RSQRT(x) (1 / sqrt(x))
#include "obvious.h"

static void reduce(const char *name, const float *data, Size n, double *expected)
{
    bool is_max = strcmp(name, "max") == 0, by_row = name[0] == 'r', by_column = name[0] == 'c';
    for (int y = 0; y < n.h; y++) {
        for (int x = 0; x < n.w; x++) {
            double *result = &expected[by_row      ? y
                                       : by_column ? x
                                                   : 0],
                   value = data[(size_t)y * (size_t)n.w + (size_t)x];
            *result = isnan(*result) ? value : is_max ? fmax(*result, value) : *result + value;
        }
    }
}

static void expect_input(const Arguments *host, double *expected)
{
    for (size_t i = 0; i < host->in_bytes / sizeof(float); i++)
        expected[i] = ((const float *)host->host_in[0])[i];
}

static void expect_chain(const Arguments *host, double *expected)
{
    const float *x = host->host_in[0], *y = host->host_in[1];
    for (int i = 0; i < host->size.w; i++)
        expected[i] = 3.0 * host->size.k * x[i] + y[i];
}

static void expect_dot(const Arguments *host, double *expected)
{
    const float *x = host->host_in[0], *y = host->host_in[1];
    *expected = 0;
    for (int i = 0; i < host->size.w; i++)
        *expected += (double)x[i] * y[i];
}

static void expect_shifts(const Arguments *host, double *expected)
{
    Size n = host->size;
    for (int i = 0; i < n.w; i++)
        expected[i] = (double)((const float *)host->host_in[0])[(i + n.k) % n.w] + n.k;
}

static void expect_histogram(const Arguments *host, double *expected)
{
    for (int bin = 0; bin < BYTE_VALUES; bin++)
        expected[bin] = 0;
    for (int i = 0; i < host->size.w; i++)
        expected[((const uint8_t *)host->host_in[0])[i]]++;
}

static void expect_argmin(const Arguments *host, double *expected)
{
    const float *data = host->host_in[0];
    int at = 0;
    for (int i = 1; i < host->size.w; i++)
        at = data[i] < data[at] ? i : at;
    *expected = at;
}

static void expect_scan(const Arguments *host, double *expected)
{
    uint32_t total = 0;
    for (int i = 0; i < host->size.w; i++)
        expected[i] = total += ((const uint32_t *)host->host_in[0])[i];
}

/* By counting, since qsort would take many times as long as the whole job. */
static void expect_sorted(const Arguments *host, double *expected)
{
    size_t count = (size_t)host->size.w;
    uint32_t *both = allocate(2 * host->in_bytes), *to = both;
    const uint32_t *from = host->host_in[0];
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[BYTE_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift) % BYTE_VALUES + 1]++;
        for (int digit = 0; digit < BYTE_VALUES; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % BYTE_VALUES]++] = from[i];
        from = to;
        to = to == both ? both + count : both;
    }
    for (size_t i = 0; i < count; i++)
        expected[i] = from[i];
    free(both);
}

static void expect_sparse(const Arguments *host, double *expected)
{
    const int *starts = host->host_in[0], *columns = host->host_in[1];
    const float *values = host->host_in[2], *x = host->host_in[3];
    for (int row = 0; row < host->size.w; row++) {
        expected[row] = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++)
            expected[row] += (double)values[i] * x[columns[i]];
    }
}

static void expect_darts(const Arguments *host, double *expected)
{
    for (int player = 0; player < host->size.w; player++)
        expected[player] = hits_of((uint32_t)player, (uint32_t)host->size.k);
}

static const struct {
    const char *name;
    void (*expect)(const Arguments *host, double *expected);
} WHOLE_JOBS[] = {
    {"upload", expect_input},  {"download", expect_input},
    {"chain", expect_chain},   {"chain_in_place", expect_chain},
    {"dot", expect_dot},       {"conjugate_gradients", expect_input},
    {"shifts", expect_shifts}, {"histogram", expect_histogram},
    {"argmin", expect_argmin}, {"scan", expect_scan},
    {"sort", expect_sorted},   {"sparse", expect_sparse},
    {"darts", expect_darts},
};

void compute_expected(const char *name, const Arguments *host, double *expected)
{
    static const struct {
        const char *name;
        void (*at)(ELEMENT_PARAMETERS);
    } ELEMENTS[] = {{"round_trip", product_float_at},
#define X(job) {#job, job##_at},
                    OBVIOUS_JOBS(X)
#undef X
    };
    Size n = host->size;
    long count = (long)n.w * n.h, budget = 1L << 26;
    for (size_t i = 0; i < sizeof ELEMENTS / sizeof *ELEMENTS; i++) {
        if (strcmp(name, ELEMENTS[i].name) != 0)
            continue;
        /* An odd step visits every row and column, and going backwards it meets the last corner. */
        long step = count * n.k > budget ? count * n.k / budget | 1 : 1, row = i == 0 ? count : n.w;
        for (long at = count - 1; at >= 0; at -= step)
            ELEMENTS[i].at(host->host_in[0], host->host_in[1], expected, n.w, n.h, n.k,
                           (int)(at % row), (int)(at / row));
        return;
    }
    for (size_t i = 0; i < sizeof WHOLE_JOBS / sizeof *WHOLE_JOBS; i++) {
        if (strcmp(name, WHOLE_JOBS[i].name) == 0) {
            WHOLE_JOBS[i].expect(host, expected);
            return;
        }
    }
    reduce(name, host->host_in[0], n, expected);
}
