/* The features through the C API. */
#include "host_code.h"
#include "trial.h"

static brt_stream *filled(brt_stream *stream, const float *data)
{
    brt_upload(stream, data);
    return stream;
}

void run_c_api(const Trial *trial)
{
    size_t n = (size_t)trial->side;
    brt_stream *grid = filled(brt_stream_2d(BRT_FLOAT, n, n), trial->signs);
    brt_stream *quarter = filled(brt_stream_2d(BRT_FLOAT, n / 2, n / 2), trial->signs);
    brt_stream *list = filled(brt_stream_1d(BRT_FLOAT, n * n), trial->signs);
    brt_stream *maps = filled(brt_stream_1d(BRT_FLOAT2, n * n), trial->signs);
    brt_stream *before = filled(brt_stream_1d(BRT_TYPE(Particle), n * n), trial->signs);
    brt_stream *backwards = filled(brt_stream_1d(BRT_FLOAT, n * n), trial->backwards);
    brt_stream *result = brt_stream_2d(BRT_FLOAT, n, n),
               *after = brt_stream_1d(BRT_TYPE(Particle), n * n);
    brt_stream *rows = brt_stream_2d(BRT_FLOAT, n, 1), *columns = brt_stream_2d(BRT_FLOAT, 1, n);
    brt_stream *picked = brt_stream_1d(BRT_FLOAT, n * n), *target = brt_stream_1d(BRT_FLOAT, n * n);
    brt_stream *kept = brt_stream_1d(BRT_FLOAT, 1), *composed = brt_stream_1d(BRT_FLOAT2, 1);

    while (timing(trial, COPY, result))
        copy(grid, result);
    while (timing(trial, VIEWS, result)) {
        brt_stream *from = brt_view(grid, brt_domain_2d(1, 1, n - 1, n - 1));
        brt_stream *to = brt_view(result, brt_domain_2d(0, 0, n - 1, n - 1));
        copy(from, to);
        brt_release(from);
        brt_release(to);
    }
    while (timing(trial, RESIZE, result))
        copy(quarter, result);
    while (timing(trial, STRUCTS, after))
        drift(before, after);
    while (timing(trial, ROW_SUMS, rows))
        sum_into(grid, rows);
    while (timing(trial, COLUMN_SUMS, columns))
        sum_into(grid, columns);
    while (timing(trial, ORDERED_FOLD, composed))
        compose_into(maps, composed);
    while (timing(trial, VOUT, kept))
        positives(list, kept);
    while (timing(trial, ITERATOR, picked)) {
        brt_stream *steps = brt_stream_1d(BRT_FLOAT, n * n);
        brt_iterate(steps, &(float){0}, &(float){(float)(n * n)});
        times_step(steps, list, picked);
        brt_release(steps);
    }
    while (timing(trial, GATHER_OP, picked))
        brt_gather_op(picked, backwards, list, BRT_KERNEL(largest));
    while (timing(trial, SCATTER_OP, target))
        brt_scatter_op(target, backwards, list, BRT_KERNEL(largest));

    brt_stream *const all[] = {grid,  quarter, list,    maps,   before, backwards, result,
                               after, rows,    columns, picked, target, kept,      composed};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        brt_release(all[i]);
}
