/* What a generated program needs to run its kernels a second time, in plain C, and compare. Build
   with -fwrapv -ffp-contract=off. */
#include "expect.h"

#include <limits.h>

enum { G = 23, H_ROWS = 5, H_COLUMNS = 37, S = 41, MOST = 131 * 131 };

typedef struct {
    int k0, k1, x, y;
    float f0, a, g[G], o;
    int b, h[H_ROWS][H_COLUMNS], p, s[S], t[S];
    int overran;
} State;

typedef void Reference(State *z);
typedef brt_status Kernel(int k0, int k1, float f0, brt_stream *a, brt_stream *b, brt_stream *g,
                          brt_stream *h, brt_stream *o, brt_stream *p, brt_stream *s,
                          brt_stream *t);

#define DIVISION(name, T, is_signed)                                                               \
    static inline T divide_##name(T a, T b)                                                        \
    {                                                                                              \
        return b == 0 ? 0 : (is_signed) && b == (T) - 1 ? -a : a / b;                              \
    }                                                                                              \
    static inline T remainder_##name(T a, T b)                                                     \
    {                                                                                              \
        return a - divide_##name(a, b) * b;                                                        \
    }

DIVISION(int, int, 1)
DIVISION(uint, unsigned, 0)
DIVISION(long, int64_t, 1)

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t to_integer(double value, int64_t low, int64_t high)
{
    return isnan(value)            ? 0
           : value <= (double)low  ? low
           : value >= (double)high ? high
                                   : (int64_t)value;
}

static inline int64_t to_edge(int64_t index, int64_t size)
{
    return lesser(greater(index, 0), size - 1);
}

static inline int *element(State *z, int *array, int64_t index, int64_t size)
{
    static int nowhere;
    z->overran |= index < 0 || index >= size;
    return index < 0 || index >= size ? &nowhere : &array[index];
}

static int refusals, faults, clean_runs;

static inline int same_float(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

static inline void compare(const char *name, Kernel *kernel, Reference *reference, int height,
                           int width, int k0, int k1)
{
    static float a[MOST], o[MOST];
    static int b[MOST], p[MOST];
    State z = {.k0 = k0, .k1 = k1, .f0 = (float)k1 / 4};
    int s[S], t[S], before = failures;
    for (int i = 0; i < MOST; i++) {
        a[i] = z.g[i % G] = (float)(rand() % 200 - 100) / 7;
        b[i] = z.h[i % H_ROWS][i % H_COLUMNS] = rand() % 16 ? rand() % 50 - 5 : rand();
    }
    brt_stream *streams[] = {brt_stream_2d(BRT_FLOAT, height, width),
                             brt_stream_2d(BRT_INT, height, width),
                             brt_stream_1d(BRT_FLOAT, G),
                             brt_stream_2d(BRT_INT, H_ROWS, H_COLUMNS),
                             brt_stream_2d(BRT_FLOAT, height, width),
                             brt_stream_2d(BRT_INT, height, width),
                             brt_stream_1d(BRT_INT, S),
                             brt_stream_1d(BRT_INT, S)};
    const void *const inputs[] = {a, b, z.g, z.h};
    void *const outputs[] = {o, p, s, t};
    for (int i = 0; i < 4; i++)
        brt_upload(streams[i], inputs[i]);
    brt_status launched = kernel(k0, k1, z.f0, streams[0], streams[1], streams[2], streams[3],
                                 streams[4], streams[5], streams[6], streams[7]);
    brt_status status = launched;
    for (int i = 0; i < 4 && status == BRT_OK; i++)
        status = brt_download(streams[4 + i], outputs[i]);

    int differences = 0;
    for (int i = 0; i < height * width; i++) {
        z.x = i % width;
        z.y = i / width;
        z.a = a[i];
        z.b = b[i];
        z.o = 0;
        z.p = 0;
        reference(&z);
        differences += !same_float(z.o, o[i]) || z.p != p[i];
    }
    /* A false "certain overrun" is an error too many; a false "certainly inside" is one too few. */
    EXPECT(status == (z.overran ? BRT_ERROR_RANGE : BRT_OK));
    EXPECT(status != BRT_OK ||
           (!differences && !memcmp(s, z.s, sizeof s) && !memcmp(t, z.t, sizeof t)));
    ++*(launched != BRT_OK ? &refusals : status != BRT_OK ? &faults : &clean_runs);
    if (failures > before)
        printf("in %s(%d, %d) over %dx%d; last message: %s\n", name, k0, k1, height, width,
               last_message);
    for (int i = 0; i < LENGTH(streams); i++)
        brt_release(streams[i]);
}

/* Sizes of 1, primes, and each tile's size and its neighbours. */
static inline void try_kernel(const char *name, Kernel *kernel, Reference *reference, int is_tiled)
{
    static const int SIDES[] = {63, 64, 65, 67, 127, 128, 129, 131};
    for (int run = 0; is_tiled && run < 5; run++)
        compare(name, kernel, reference, SIDES[rand() % LENGTH(SIDES)],
                SIDES[rand() % LENGTH(SIDES)], run, rand() % 42);
    static const int WIDTHS[] = {1,  3,  4,  5,  15, 16,  17,  23,  31, 32,
                                 33, 37, 63, 64, 65, 127, 128, 129, 131};
    static const int HEIGHTS[] = {1, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16};
    static const int RARE[] = {INT_MAX, INT_MIN, -1, 65536, -7};
    for (int run = 0; run < 8; run++)
        compare(name, kernel, reference, HEIGHTS[rand() % LENGTH(HEIGHTS)],
                WIDTHS[rand() % (run < 3 ? 7 : LENGTH(WIDTHS))],
                run < 4    ? run % 2
                : run == 7 ? RARE[rand() % LENGTH(RARE)]
                           : rand() % 12,
                run == 6 ? RARE[rand() % LENGTH(RARE)] : rand() % 40);
}
