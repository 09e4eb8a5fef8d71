// The features through the C++ API.
#include "host_code.h"
#include "trial.h"

#include <brook/brook.hpp>

using brook::Stream;

void run_cxx_api(const Trial *trial)
{
    const int n = trial->side;
    const unsigned side = n, count = side * side, one = 1;
    const unsigned square[] = {side, side}, halves[] = {side / 2, side / 2};
    const unsigned tall[] = {1, side}, wide[] = {side, 1};
    Stream<float> grid(2, square), quarter(2, halves), result(2, square), rows(2, tall),
        columns(2, wide);
    Stream<float> list(1, &count), backwards(1, &count), picked(1, &count), target(1, &count),
        kept(1, &one);
    Stream<float2> maps(1, &count), composed(1, &one);
    Stream<Particle> before(1, &count), after(1, &count);
    grid.read(trial->signs);
    quarter.read(trial->signs);
    list.read(trial->signs);
    maps.read(trial->signs);
    before.read(trial->signs);
    backwards.read(trial->backwards);

    while (timing(trial, COPY, result))
        copy(grid, result);
    while (timing(trial, VIEWS, result))
        copy(grid.domain(int2(1, 1), int2(n, n)), result.domain(int2(0, 0), int2(n - 1, n - 1)));
    while (timing(trial, RESIZE, result))
        copy(quarter, result);
    while (timing(trial, STRUCTS, after))
        drift(before, after);
    while (timing(trial, ROW_SUMS, rows))
        sum(grid, rows);
    while (timing(trial, COLUMN_SUMS, columns))
        sum(grid, columns);
    while (timing(trial, ORDERED_FOLD, composed))
        compose(maps, composed);
    while (timing(trial, VOUT, kept))
        positives(list, kept);
    while (timing(trial, ITERATOR, picked))
        times_step(brook::iter(brook::__BRTFLOAT, n * n, -1, 0.0, (double)count), list, picked);
    while (timing(trial, GATHER_OP, picked))
        streamGatherOp(picked, backwards, list, largest);
    while (timing(trial, SCATTER_OP, target))
        streamScatterOp(target, backwards, list, largest);
}
