#include "data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t extent(Dimension dimension, Size size)
{
    const size_t w = (size_t)size.w, h = (size_t)size.h, k = (size_t)size.k;
    const size_t extents[] = {[NO_DIMENSION] = 1,
                              [ONE] = 1,
                              [SEVEN] = 7,
                              [BINS] = BYTE_VALUES,
                              [W_PLUS_ONE] = w + 1,
                              [W] = w,
                              [H] = h,
                              [K] = k,
                              [W_TIMES_K] = w * k,
                              [W_TIMES_H] = w * h};
    return extents[dimension];
}

static size_t bytes_of(Operand operand, Size size)
{
    return BRT_SIZE_OF(operand.type) * extent(operand.rows, size) * extent(operand.columns, size);
}

brt_stream *stream_for(Operand operand, Size size)
{
    if (!operand.type)
        return NULL;
    return operand.rows ? brt_stream_2d(operand.type, extent(operand.rows, size),
                                        extent(operand.columns, size))
                        : brt_stream_1d(operand.type, extent(operand.columns, size));
}

void *allocate(size_t bytes)
{
    void *memory = malloc(bytes + sizeof(uint32_t));
    if (!memory) {
        fputs("bench: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

static void *random_input(Operand operand, Size size)
{
    size_t bytes = bytes_of(operand, size);
    uint32_t *words = allocate(bytes), w = (uint32_t)size.w, k = (uint32_t)size.k;
    for (size_t i = 0; i * sizeof *words < bytes; i++) {
        uint32_t random = next_random();
        if (operand.content == PERMUTATION) {
            words[i] = i ? words[random % i] : 0;
            words[i ? random % i : 0] = (uint32_t)i;
        } else if (operand.content == ALL_EQUAL) {
            words[i] = 0x2A2A2A2A;
        } else if (operand.content == ROW_STARTS) {
            words[i] = (uint32_t)i * k + (i % w ? random % k : 0);
        } else if (operand.content == COLUMNS) {
            words[i] = random % w;
        } else if (BRT_SCALAR_OF(operand.type) == BRT_SCALAR_FLOAT) {
            ((float *)words)[i] = (float)(random >> 8) * 0x1p-24f;
        } else {
            words[i] = random;
        }
    }
    return words;
}

Data data_new(const Job *job, Size size)
{
    Data data = {.job = job, .host.size = size, .out_bytes = bytes_of(job->out, size)};
    data.host.moved_bytes = data.out_bytes;
    for (int i = 0; i < MAX_INPUTS; i++) {
        data.in_bytes[i] = bytes_of(job->in[i], size);
        data.host.host_in[i] = random_input(job->in[i], size);
        data.host.moved_bytes += data.in_bytes[i];
    }
    data.host.in_bytes = data.in_bytes[0];
    data.host.host_out = allocate(data.out_bytes);
    data.out_scalars =
        data.out_bytes / (BRT_SCALAR_OF(job->out.type) == BRT_SCALAR_UCHAR ? 1 : sizeof(float));
    data.expected = allocate(data.out_scalars * sizeof(double));
    for (size_t i = 0; i < data.out_scalars; i++)
        data.expected[i] = NAN;
    compute_expected(job->name, &data.host, data.expected);
    return data;
}

void data_free(Data *data)
{
    for (int i = 0; i < MAX_INPUTS; i++)
        free(data->host.host_in[i]);
    free(data->host.host_out);
    free(data->expected);
}

void reset_output(const Data *data)
{
    if (data->job->traits & IN_PLACE)
        memcpy(data->host.host_out, data->host.host_in[1], data->out_bytes);
    else
        memset(data->host.host_out, 0xFF, data->out_bytes);
}

bool output_is_right(const Data *data, double slack)
{
    const void *out = data->host.host_out;
    brt_scalar scalar = BRT_SCALAR_OF(data->job->out.type);
    double scale = 0;
    size_t checked = 0, wrong = 0;
    for (size_t i = 0; i < data->out_scalars; i++)
        scale = fabs(data->expected[i]) > scale ? fabs(data->expected[i]) : scale;
    for (size_t i = 0; i < data->out_scalars; i++) {
        double got = scalar == BRT_SCALAR_FLOAT   ? (double)((const float *)out)[i]
                     : scalar == BRT_SCALAR_UCHAR ? (double)((const uint8_t *)out)[i]
                                                  : (double)((const uint32_t *)out)[i];
        /* Where nothing was computed, the element must at least have been written. */
        checked += isnan(data->expected[i]) ? 0 : 1;
        if (isnan(got) || fabs(got - data->expected[i]) > data->job->tolerance * slack * scale)
            wrong++;
    }
    return checked && wrong <= (data->job->traits & CHAOTIC ? checked / 100 : 0);
}
