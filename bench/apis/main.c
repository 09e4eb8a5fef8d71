/* Times each feature through the C API, the C++ API and host code, beside a plain copy, and checks
   each result. Usage: features [SIDE...], for streams of SIDE * SIDE elements. */
#include "../clock.h"
#include "trial.h"

#include <stdio.h>

enum { INTERFACES = 3, MOST_RUNS = 201, LARGEST_SIDE = 4096 };
static const double SECONDS_PER_FEATURE = 0.1;

/* The bytes are the fewest that must be read and written for each element. */
static const struct {
    const char *title;
    double bytes;
} FEATURES[FEATURE_COUNT] = {
    [COPY] = {"plain copy", 8},
    [VIEWS] = {"views", 8},
    [RESIZE] = {"resize", 5},
    [STRUCTS] = {"structs", 24},
    [ROW_SUMS] = {"row sums", 4},
    [COLUMN_SUMS] = {"column sums", 4},
    [ORDERED_FOLD] = {"order-keeping fold", 8},
    [VOUT] = {"vout", 6},
    [ITERATOR] = {"iterator", 8},
    [GATHER_OP] = {"gather operator", 16},
    [SCATTER_OP] = {"scatter operator", 16},
};

typedef struct {
    double seconds;
    bool is_right;
} Outcome;

typedef struct Stopwatch {
    enum { IDLE, WARMING, RUNNING } state;
    double started, spent, times[MOST_RUNS];
    size_t runs;
    float *got, *wanted;
    Outcome *outcomes;
} Stopwatch;

static bool is_right(const Trial *trial, Feature feature, brt_stream *result)
{
    Stopwatch *watch = trial->stopwatch;
    size_t count = expected_result(trial, feature, watch->wanted);
    size_t bytes =
        brt_extent(result, 0) * brt_extent(result, 1) * BRT_SIZE_OF(brt_element_type(result));
    if (bytes != count * sizeof(float) || brt_download(result, watch->got) != BRT_OK)
        return false;
    for (size_t i = 0; i < count; i++)
        if (watch->got[i] != watch->wanted[i])
            return false;
    return true;
}

bool timing(const Trial *trial, Feature feature, brt_stream *result)
{
    Stopwatch *watch = trial->stopwatch;
    Outcome *outcome = &watch->outcomes[feature];
    if (watch->state == IDLE) {
        watch->state = WARMING;
        watch->spent = 0;
        watch->runs = 0;
    } else if (watch->state == WARMING) {
        watch->state = RUNNING;
        outcome->is_right = is_right(trial, feature, result);
    } else {
        outcome->is_right &= brt_finish(result) == BRT_OK;
        watch->spent += watch->times[watch->runs++] = now() - watch->started;
        if (watch->runs == MOST_RUNS || watch->spent > SECONDS_PER_FEATURE) {
            watch->state = IDLE;
            outcome->seconds = median(watch->times, watch->runs);
        }
    }
    watch->started = now();
    return watch->state != IDLE;
}

static bool report(size_t count, Outcome outcomes[INTERFACES][FEATURE_COUNT])
{
    bool all_right = true;
    printf("\n%9zu elements | %-26s | %-26s | %-26s | slowest over the copy\n", count, "C API",
           "C++ API", "host code");
    for (Feature feature = COPY; feature < FEATURE_COUNT; feature++) {
        double slowest = 0;
        printf("%-18s", FEATURES[feature].title);
        for (int i = 0; i < INTERFACES; i++) {
            Outcome outcome = outcomes[i][feature];
            printf(" | %10.1f us %7.1f GB/s%s", 1e6 * outcome.seconds,
                   1e-9 * FEATURES[feature].bytes * (double)count / outcome.seconds,
                   outcome.is_right ? "" : " WRONG");
            slowest = outcome.seconds > slowest ? outcome.seconds : slowest;
            all_right &= outcome.is_right;
        }
        printf(" | %.1fx\n", slowest / outcomes[0][COPY].seconds);
    }
    fflush(stdout);
    return all_right;
}

static bool run_all(int side)
{
    static void (*const RUN[INTERFACES])(const Trial *) = {run_c_api, run_cxx_api, run_host_code};
    size_t count = (size_t)side * (size_t)side, widest = MOST_COMPONENTS * count;
    float *signs = malloc((3 * widest + count) * sizeof *signs);
    if (!signs) {
        fputs("features: out of memory\n", stderr);
        return false;
    }
    float *backwards = signs + 3 * widest;
    for (size_t i = 0; i < widest; i++)
        signs[i] = random() % 2 ? 1 : -1;
    for (size_t i = 0; i < count; i++)
        backwards[i] = (float)(count - 1 - i);

    Outcome outcomes[INTERFACES][FEATURE_COUNT] = {0};
    for (int i = 0; i < INTERFACES; i++) {
        Stopwatch watch = {
            .got = signs + widest, .wanted = signs + 2 * widest, .outcomes = outcomes[i]};
        RUN[i](&(Trial){side, signs, backwards, &watch});
    }
    free(signs);
    return report(count, outcomes);
}

int main(int argc, char *argv[])
{
    if (!brt_current_device()) {
        fputs("features: there is no device\n", stderr);
        return EXIT_FAILURE;
    }
    printf("Device: %s\nMedian times of a call and the wait for it.\n",
           brt_device_name(brt_current_device()));
    bool all_right = true;
    for (int i = 1; i < argc; i++) {
        long side = strtol(argv[i], NULL, 10);
        /* Otherwise float indices and steps would not be exact. */
        if (side < 2 || side > LARGEST_SIDE || side & (side - 1)) {
            fprintf(stderr, "features: a side is a power of two from 2 to %d, not '%s'\n",
                    LARGEST_SIDE, argv[i]);
            return EXIT_FAILURE;
        }
        all_right &= run_all((int)side);
    }
    if (argc == 1) {
        all_right &= run_all(32);
        all_right &= run_all(LARGEST_SIDE);
    }
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
