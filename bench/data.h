/* A job's inputs and expected results on the host. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "jobs.h"

typedef struct {
    const Job *job;
    Arguments host;
    size_t in_bytes[2], out_bytes, out_scalars;
    double *expected; /* NaN where it was not computed */
} Data;

Data data_new(const Job *job, Size size);
void data_free(Data *data);
brt_stream *stream_for(Operand operand, Size size);

/* Fills the host's output with what the device's must start as: the second input, or rubbish. */
void reset_output(const Data *data);

/* `slack` multiplies the job's tolerance. */
bool output_is_right(const Data *data, double slack);

#endif
