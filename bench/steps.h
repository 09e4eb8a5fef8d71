/* programs.h on Brook's streams. A temporary is a new stream, and a failure marks the result. */
#include "jobs.h"
#include "kernels.h"

typedef brt_stream *Array;
typedef Streams Operands;

#define saxpy_step(a, x, y, result, n) saxpy_float(a, x, y, result)
#define product_step(a, b, result, n) product_float(a, b, result)
#define diffuse_step(u, result, n) diffuse(u, result)
#define drop_temporary brt_release

static float sum_step(Array data, Size n)
{
    (void)n;
    float total;
    sum(data, &total);
    return total;
}

static Array take_temporary(const Operands *o, int slot)
{
    (void)slot;
    const size_t sizes[] = {brt_extent(o->in[0], 0), brt_extent(o->in[0], 1)};
    return brt_stream_nd(BRT_FLOAT, brt_rank(o->in[0]), sizes);
}

static float *host_result(const Operands *o)
{
    return o->host->host_out;
}

#include "programs.h"
