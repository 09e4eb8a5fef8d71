/* The right answers. */
#include "jobs.h"

#include <math.h>
#include <string.h>

typedef double real;
#define ELEMENT __attribute__((unused)) static inline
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
    if (strstr(name, "load"))
        for (long at = 0; at < count; at++)
            expected[at] = ((const float *)host->host_in[0])[at];
    else
        reduce(name, host->host_in[0], n, expected);
}
