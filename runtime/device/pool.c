/* Device buffers are kept for reuse: making one costs a driver call and page faults. The queue is
   in order, so a buffer can be handed out again while its last user is still running. */
#include "device/device.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GRANULE = 256 }; /* also covers the word around a narrow atomic */

static Buffer remove_from_pool(brt_device *device, unsigned index)
{
    Buffer buffer = device->pool[index];
    device->pool_count--;
    memmove(&device->pool[index], &device->pool[index + 1],
            (device->pool_count - index) * sizeof buffer);
    device->pooled_bytes -= buffer.bytes;
    return buffer;
}

void brt_release_memory(brt_device *device, cl_mem memory)
{
    device->buffers_gone++;
    RELEASE(clReleaseMemObject, memory);
}

static void trim_pool(brt_device *device, size_t most_bytes, unsigned most_buffers)
{
    while (device->pooled_bytes > most_bytes || device->pool_count > most_buffers)
        brt_release_memory(device, remove_from_pool(device, 0).memory);
}

static void CL_CALLBACK free_pages(cl_mem memory, void *pages)
{
    (void)memory;
    free(pages);
}

/* On a CPU, huge pages save page faults and TLB misses. Each buffer starts at another offset in its
   page, or all would compete for the same cache sets. */
static cl_mem allocate(brt_device *device, size_t bytes, cl_int *code)
{
    enum { HUGE_PAGE = 2 << 20, STAGGER = 4096 + 1024 + 128, STAGGERS = 16 };
    if (device->is_gpu || bytes < (size_t)2 * HUGE_PAGE)
        return clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, code);
    size_t offset = (size_t)(device->buffers_made++ % STAGGERS) * STAGGER;
    void *pages;
    *code = CL_OUT_OF_HOST_MEMORY;
    if (posix_memalign(&pages, HUGE_PAGE, offset + bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, offset + bytes, MADV_HUGEPAGE);
#endif
    cl_mem memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                                   (char *)pages + offset, code);
    if (*code == CL_SUCCESS &&
        (*code = clSetMemObjectDestructorCallback(memory, free_pages, pages)) != CL_SUCCESS)
        RELEASE(clReleaseMemObject, memory);
    if (*code != CL_SUCCESS)
        free(pages);
    return memory;
}

static brt_status create_buffer(brt_device *device, size_t bytes, Buffer *buffer)
{
    /* Drivers allocate late, and so would fail late. Make room now. */
    size_t room = device->memory_bytes - device->memory_bytes / 8,
           needed = device->used_bytes + bytes;
    trim_pool(device, room > needed ? room - needed : 0, POOL_SIZE);
    cl_int code;
    cl_mem memory = allocate(device, bytes, &code);
    if (code != CL_SUCCESS && device->pool_count) {
        trim_pool(device, 0, 0);
        memory = allocate(device, bytes, &code);
    }
    TRY(brt_check_opencl(code, "clCreateBuffer"));
    *buffer = (Buffer){memory, bytes};
    return BRT_OK;
}

brt_status brt_take_buffer(brt_device *device, size_t bytes, Buffer *buffer)
{
    size_t rounded = (bytes + GRANULE - 1) / GRANULE * GRANULE;
    if (rounded <= device->max_allocation)
        bytes = rounded;
    unsigned index = device->pool_count;
    while (index > 0 && (device->pool[index - 1].bytes < bytes ||
                         device->pool[index - 1].bytes - bytes > bytes / 4))
        index--;
    if (index > 0)
        *buffer = remove_from_pool(device, index - 1);
    else
        TRY(create_buffer(device, bytes, buffer));
    device->used_bytes += buffer->bytes;
    return BRT_OK;
}

void brt_return_buffer(brt_device *device, Buffer buffer)
{
    device->used_bytes -= buffer.bytes;
    device->pool[device->pool_count++] = buffer;
    device->pooled_bytes += buffer.bytes;
    trim_pool(device, device->memory_bytes / 4, POOL_SIZE - 1);
}

void brt_discard_buffer(brt_device *device, Buffer buffer)
{
    device->used_bytes -= buffer.bytes;
    brt_release_memory(device, buffer.memory);
}
