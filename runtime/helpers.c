#include "helpers.h"

#include "backlog.h"
#include "profile.h"
#include "transfer.h"

#include <stdlib.h>
#include <string.h>

typedef enum { RESIZE, ITERATE, SUM_RUNS, SCAN_RUNS, HELPER_COUNT } Helper;

struct Helpers {
    cl_kernel kernels[HELPER_COUNT];
};

typedef struct {
    const void *value;
    size_t size;
} Argument;

#define ARGUMENT(variable)                                                                         \
    {                                                                                              \
        &(variable), sizeof(variable)                                                              \
    }
#define BUFFER(storage)                                                                            \
    {                                                                                              \
        &(storage)->buffer.memory, sizeof(cl_mem)                                                  \
    }

/* The arguments end with an empty one. */
static brt_status run_helper(brt_device *device, Helper helper, int64_t count,
                             const Argument *arguments)
{
    enum { GROUP = 64, MOST_WORK_ITEMS = 1 << 30 };
    static const char *const NAMES[HELPER_COUNT] = {"resize", "iterate", "sum_runs", "scan_runs"};
    if (!device->helpers && !(device->helpers = calloc(1, sizeof *device->helpers)))
        return brt_out_of_memory();
    cl_kernel *kernel = &device->helpers->kernels[helper];
    if (!*kernel)
        TRY(brt_build(device, "\n", brt_helpers_source, 0, NAMES[helper], kernel));
    TRY(OPENCL(clSetKernelArg, *kernel, 1, sizeof count, &count));
    for (cl_uint i = 0; arguments[i].value; i++)
        TRY(OPENCL(clSetKernelArg, *kernel, i + 2, arguments[i].size, arguments[i].value));
    size_t local = device->max_group < GROUP ? 1 : GROUP;
    for (int64_t first = 0; first < count; first += MOST_WORK_ITEMS) {
        size_t global =
            (size_t)brt_divide_up(brt_min(count - first, MOST_WORK_ITEMS), GROUP) * GROUP;
        TRY(OPENCL(clSetKernelArg, *kernel, 0, sizeof first, &first));
        TRY(OPENCL(clEnqueueNDRangeKernel, device->queue, *kernel, 1, NULL, &global, &local, 0,
                   NULL,
                   brt_time_command(device, (Activity){NAMES[helper], "built in", 0, first > 0})));
    }
    device->last_launch = ++device->issued;
    return BRT_OK;
}

brt_status brt_resize(const View *to, const View *from)
{
    int64_t size = (int64_t)BRT_SIZE_OF(to->storage->type);
    const Argument arguments[] = {BUFFER(to->storage),    ARGUMENT(to->extent),
                                  BUFFER(from->storage),  ARGUMENT(from->offset),
                                  ARGUMENT(from->extent), ARGUMENT(from->stride),
                                  ARGUMENT(size),         {0}};
    brt_note_write(to->storage, true, from->storage->suspects);
    return run_helper(to->storage->device, RESIZE, brt_volume(to->extent), arguments);
}

brt_status brt_scan(Storage *counts, int64_t *total)
{
    brt_device *device = counts->device;
    /* On a GPU a short run keeps neighbouring work-items within the same cache lines. */
    const int64_t run = device->runs_gpu_schedules ? 16 : 1024;
    const int64_t runs[BRT_MAX_RANK] = {brt_divide_up(counts->length, run), 1, 1, 1};
    View sums;
    brt_status status = brt_new_scratch(device, BRT_LONG, 1, runs, &sums);
    if (status == BRT_OK) {
        const Argument arguments[] = {
            BUFFER(sums.storage), BUFFER(counts), ARGUMENT(counts->length), ARGUMENT(run), {0}};
        brt_note_write(sums.storage, true, counts->suspects);
        status = run_helper(device, SUM_RUNS, runs[0], arguments);
        if (status == BRT_OK)
            status = runs[0] > 1 ? brt_scan(sums.storage, total) : brt_read_view(&sums, total);
        if (status == BRT_OK)
            status = run_helper(device, SCAN_RUNS, runs[0], arguments);
    }
    brt_release_storage(sums.storage);
    return status;
}

static brt_status iterate(const brt_stream *stream, const void *first, const void *end)
{
    TRY(brt_require_usable(stream, "stream"));
    const View *view = &stream->view;
    size_t size = BRT_SIZE_OF(view->storage->type);
    float from[4] = {0}, to[4] = {0};
    if (BRT_SCALAR_OF(view->storage->type) != BRT_SCALAR_FLOAT || size > sizeof from)
        return brt_fail(BRT_ERROR_ARGUMENT,
                        "an iterator holds float, float2, float3 or float4, not %s",
                        brt_type_text(view->storage->type).text);
    if (!first || !end)
        return brt_fail(BRT_ERROR_ARGUMENT, "a bound is a null pointer");
    memcpy(from, first, size);
    memcpy(to, end, size);
    int64_t rank = view->rank, width = (int64_t)(size / sizeof(float));
    brt_catch_up_for(view->storage, brt_writing(view));
    TRY(brt_materialize(view->storage, brt_is_whole(view)));
    brt_note_write(view->storage, brt_is_whole(view), 0);
    const Argument arguments[] = {
        BUFFER(view->storage),  ARGUMENT(view->offset), ARGUMENT(view->extent),
        ARGUMENT(view->stride), ARGUMENT(rank),         ARGUMENT(width),
        ARGUMENT(from),         ARGUMENT(to),           {0}};
    return run_helper(view->storage->device, ITERATE, brt_volume(view->extent), arguments);
}

brt_status brt_iterate(brt_stream *stream, const void *first, const void *end)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_conclude(iterate(stream, first, end), "iterator", stream);
    brt_unlock(brt_device_of(stream));
    return status;
}
