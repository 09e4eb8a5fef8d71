/* <brook/opencl.h>. Other code may use an exposed buffer at any time, so work on it never waits in
   the backlog or goes to the side queue. */
#include "fusion/backlog.h"

#include <brook/opencl.h>

static brt_status require_device(const brt_device *device)
{
    return device ? BRT_OK : brt_fail(BRT_ERROR_ARGUMENT, "the device is null");
}

cl_device_id brt_opencl_device(const brt_device *device)
{
    return brt_conclude(require_device(device), __func__, NULL) == BRT_OK ? device->id : NULL;
}

cl_command_queue brt_opencl_queue(brt_device *device)
{
    brt_lock(device);
    brt_status status = require_device(device);
    if (status == BRT_OK)
        status = brt_open_device(device);
    brt_unlock(device);
    return brt_conclude(status, __func__, NULL) == BRT_OK ? device->queue : NULL;
}

static brt_status expose(const brt_stream *stream)
{
    TRY(brt_require_usable(stream, "stream"));
    Storage *storage = stream->view.storage;
    if (!brt_is_whole(&stream->view))
        return brt_fail(BRT_ERROR_ARGUMENT, "a view of part of a stream has no buffer of its own");
    brt_catch_up_for(storage, ACCESS_MODIFY);
    if (storage->suspects)
        TRY(brt_settle(storage->device));
    TRY(brt_require_good(storage));
    TRY(brt_materialize(storage, false));
    storage->is_exposed = true;
    return BRT_OK;
}

cl_mem brt_opencl_buffer(brt_stream *stream)
{
    brt_lock(brt_device_of(stream));
    brt_status status = brt_conclude(expose(stream), __func__, NULL);
    cl_mem memory = status == BRT_OK ? stream->view.storage->buffer.memory : NULL;
    brt_unlock(brt_device_of(stream));
    return memory;
}

static brt_status adopt(cl_command_queue queue, brt_device **device)
{
    cl_device_id id;
    cl_context context;
    cl_command_queue_properties properties;
    if (!queue)
        return brt_fail(BRT_ERROR_ARGUMENT, "the queue is null");
    TRY(OPENCL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    TRY(OPENCL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(OPENCL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
               NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return brt_fail(BRT_ERROR_ARGUMENT, "the queue must be in order");
    return brt_device_on_queue(id, context, queue, device);
}

brt_device *brt_adopt_queue(cl_command_queue queue)
{
    brt_device *device = NULL;
    return brt_conclude(adopt(queue, &device), __func__, NULL) == BRT_OK ? device : NULL;
}

static brt_status wrap(Storage *storage, cl_mem memory)
{
    enum { ALIGNMENT = 128 }; /* of OpenCL's widest vector */
    size_t needed = (size_t)storage->length * BRT_SIZE_OF(storage->type), bytes;
    cl_context context;
    cl_mem_flags flags;
    void *host;
    if (!memory)
        return brt_fail(BRT_ERROR_ARGUMENT, "the buffer is null");
    TRY(brt_open_device(storage->device));
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL));
    if (context != storage->device->context)
        return brt_fail(BRT_ERROR_ARGUMENT, "the buffer is of another context than this thread's "
                                            "device; see brt_adopt_queue and brt_use_device");
    if (bytes < needed)
        return brt_fail(BRT_ERROR_SIZE, "the elements need %zu bytes, but the buffer has %zu",
                        needed, bytes);
    if (flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return brt_fail(BRT_ERROR_ARGUMENT, "the buffer must be CL_MEM_READ_WRITE");
    if ((uintptr_t)host % ALIGNMENT && !storage->device->is_gpu)
        return brt_fail(BRT_ERROR_ARGUMENT, "the buffer's host memory must be aligned to %d bytes",
                        ALIGNMENT);
    TRY(OPENCL(clRetainMemObject, memory));
    storage->buffer = (Buffer){memory, bytes};
    storage->device->used_bytes += bytes;
    storage->is_exposed = true;
    return BRT_OK;
}

brt_stream *brt_wrap_buffer(cl_mem buffer, brt_type type, unsigned rank, const size_t *sizes)
{
    brt_stream *stream = brt_stream_nd(type, rank, sizes);
    if (!stream || stream->view.storage->is_void)
        return stream;
    Storage *storage = stream->view.storage;
    brt_lock(storage->device);
    storage->is_void = brt_conclude(wrap(storage, buffer), __func__, stream) != BRT_OK;
    brt_unlock(storage->device);
    return stream;
}
