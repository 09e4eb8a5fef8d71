/* Each interface runs every feature as `while (timing(trial, FEATURE, result)) call;`. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include <brook/brook.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    COPY,
    VIEWS,
    RESIZE,
    STRUCTS,
    ROW_SUMS,
    COLUMN_SUMS,
    ORDERED_FOLD,
    VOUT,
    ITERATOR,
    GATHER_OP,
    SCATTER_OP,
    FEATURE_COUNT
} Feature;

/* The widest element has this many floats. */
enum { MOST_COMPONENTS = 3 };

typedef struct {
    int side;               /* a stream has side * side elements */
    const float *signs;     /* each 1 or -1, so that every result is exact */
    const float *backwards; /* the positions, last first */
    struct Stopwatch *stopwatch;
} Trial;

/* Waits for the result of the run before, checks the first, and says whether to run again. */
bool timing(const Trial *trial, Feature feature, brt_stream *result);

/* Writes the floats that the feature's result must hold, and returns how many there are. */
size_t expected_result(const Trial *trial, Feature feature, float *result);

void run_c_api(const Trial *trial);
void run_cxx_api(const Trial *trial);
void run_host_code(const Trial *trial);

#ifdef __cplusplus
}
#endif

#endif
