/* A job's inputs and expected results on the host. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "jobs.h"

typedef struct {
    const Job *job;
    Arguments host;
    size_t in_bytes[MAX_INPUTS], out_bytes, out_scalars;
    double *expected; /* NaN where it was not computed */
} Data;

Data data_new(const Job *job, Size size);
void data_free(Data *data);
brt_stream *stream_for(Operand operand, Size size);

/* Ends the program if it fails. */
void *allocate(size_t bytes);

/* Fills the host's output with what the device's must start as: the second input, or rubbish. */
void reset_output(const Data *data);

/* `slack` multiplies the job's tolerance. */
bool output_is_right(const Data *data, double slack);

#endif
