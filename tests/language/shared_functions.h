/* Plain C that both the host code and the kernels of ordinary.br call. */
#ifndef TESTS_SHARED_FUNCTIONS_H
#define TESTS_SHARED_FUNCTIONS_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

enum { RESULTS = 32 };

static uint32_t divisor_of(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline uint_fast32_t scrambled(uint_least32_t x)
{
    return (x * UINT64_C(2654435761) >> 7) & UINT32_C(0xffffff);
}

static void sort_pair(float pair[2])
{
    float low = fminf(pair[0], pair[1]);
    pair[1] = fmaxf(pair[0], pair[1]);
    pair[0] = low;
}

/* Each of these is exact, so the host and the device must agree. */
static void exact_math(float x, float y, float results[RESULTS])
{
    int exponent = 0, quotient = 0, n = 0;
    float whole = 0, small = fabsf(x) < 1e6f ? x : 0, pair[2] = {small, 1};
    results[n++] = nearbyintf(x);
    results[n++] = (float)lrintf(small);
    results[n++] = (float)llroundf(small);
    results[n++] = (float)labs(lroundf(small));
    results[n++] = (float)ilogbf(x);
    results[n++] = scalbnf(x, 3);
    results[n++] = scalblnf(small, -2L);
    results[n++] = remquof(x, y, &quotient);
    results[n++] = isfinite(x) && isgreater(fabsf(y), 0.0f) ? (float)(quotient % 8) : 0;
    results[n++] = frexpf(small, &exponent);
    results[n++] = (float)exponent;
    results[n++] = modff(x, &whole);
    results[n++] = whole;
    results[n++] = (float)fpclassify(x);
    results[n++] = (float)(!isnormal(x) + 2 * !signbit(x) + 4 * (fpclassify(y) == FP_ZERO));
    results[n++] =
        (float)(isgreater(x, y) | isgreaterequal(x, y) << 1 | isless(x, y) << 2 |
                islessequal(x, y) << 3 | islessgreater(x, y) << 4 | isunordered(x, y) << 5);
    results[n++] = nanf("");
    results[n++] = fdimf(x, y);
    results[n++] = nextafterf(y, FLT_MAX);
    results[n++] = fmodf(x, y);
    results[n++] = sqrtf(fabsf(y));
    results[n++] = (float)(floorf((double)y - 1e-12) - floor((double)y - 1e-12));
    results[n++] = FLT_MANT_DIG + DBL_MANT_DIG * FLT_RADIX + FLT_MAX_EXP - DBL_MIN_10_EXP + FLT_DIG;
    results[n++] = (float)(INTMAX_MAX >> 60) + UCHAR_MAX + SHRT_MIN + (LLONG_MIN < INT32_MIN);
    results[n++] = (float)divisor_of((uint32_t)fabsf(small) * 6, 84);
    results[n++] = (float)scrambled((uint32_t)fabsf(small));
    sort_pair(pair);
    results[n++] = pair[0] - 2 * pair[1];
}

#endif
