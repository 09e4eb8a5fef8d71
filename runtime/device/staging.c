/* A GPU copies quickly only from pinned memory, and one thread cannot fill that as fast as the bus
   drains it. So several threads each pass pieces through two pinned slots of their own. A device
   that shares the host's memory is mapped, and the threads copy straight into it. */
#include "device/staging.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    MAX_WORKERS = 8,
    SLOT_BYTES = 2 << 20,
    TINY_BYTES = 2048,
    DIRECT_BYTES = 256 << 10, /* below this the driver's own copy is quicker */
    UNCACHED_BYTES = 32 << 20,
    UNCACHED_RUN = 1024,
    BYTES_PER_WORKER = 4 << 20, /* pays for starting a thread */
};

typedef struct {
    char *host;
    cl_event busy; /* the device's copy from or to this slot */
} PinnedSlot;

typedef struct {
    cl_mem memory;
    PinnedSlot slots[2];
} Lane;

struct Staging {
    Lane lanes[MAX_WORKERS], tiny;
};

typedef struct {
    brt_device *device;
    Transfer transfer;
    char *mapped;
    atomic_size_t taken;
} Job;

typedef struct {
    Job *job;
    Lane *lane;
    cl_int code;
    const char *failed_call;
} Worker;

typedef struct {
    size_t start, bytes;
} Piece;

/* A large transfer will not stay in the cache, so reading its target in first would be waste. */
static void copy_bytes(const Job *job, char *to, const char *from, size_t bytes)
{
#ifdef __SSE2__
    if (job->transfer.bytes >= UNCACHED_BYTES && bytes >= UNCACHED_RUN) {
        size_t at = -(uintptr_t)to % sizeof(__m128i);
        memcpy(to, from, at);
        for (; at + sizeof(__m128i) <= bytes; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
        _mm_sfence();
        memcpy(to + at, from + at, bytes - at);
        return;
    }
#endif
    (void)job;
    memcpy(to, from, bytes);
}

/* Between the host's rows and the piece's place in pinned or mapped memory. */
static void copy_piece(const Job *job, Piece piece, char *packed)
{
    const Transfer *transfer = &job->transfer;
    size_t row = transfer->pitch ? transfer->row_bytes : transfer->bytes;
    for (size_t done = 0, bytes; done < piece.bytes; done += bytes) {
        size_t at = piece.start + done, column = at % row;
        char *host = transfer->host + at / row * transfer->pitch + column;
        bytes = row - column < piece.bytes - done ? row - column : piece.bytes - done;
        copy_bytes(job, transfer->is_upload ? packed + done : host,
                   transfer->is_upload ? host : packed + done, bytes);
    }
}

/* An empty piece means that none is left. */
static Piece take_piece(Job *job)
{
    size_t start = atomic_fetch_add(&job->taken, SLOT_BYTES);
    size_t left = start < job->transfer.bytes ? job->transfer.bytes - start : 0;
    return (Piece){start, left < SLOT_BYTES ? left : SLOT_BYTES};
}

static bool succeeded(Worker *worker, cl_int code, const char *call)
{
    if (code != CL_SUCCESS && worker->code == CL_SUCCESS) {
        worker->code = code;
        worker->failed_call = call;
    }
    return code == CL_SUCCESS;
}

#define CALL(function, ...) succeeded(worker, function(__VA_ARGS__), #function)

static bool await_slot(Worker *worker, PinnedSlot *slot)
{
    cl_event event = slot->busy;
    slot->busy = NULL;
    if (!event)
        return true;
    bool done = CALL(clWaitForEvents, 1, &event);
    RELEASE(clReleaseEvent, event);
    return done;
}

static void upload_pieces(Worker *worker)
{
    Job *job = worker->job;
    cl_command_queue queue = job->transfer.queue;
    Piece piece;
    for (unsigned turn = 0; (piece = take_piece(job)).bytes; turn++) {
        PinnedSlot *slot = &worker->lane->slots[turn % 2];
        if (!await_slot(worker, slot))
            return;
        copy_piece(job, piece, slot->host);
        if (!CALL(clEnqueueWriteBuffer, queue, job->transfer.memory, CL_FALSE,
                  job->transfer.offset + piece.start, piece.bytes, slot->host, 0, NULL,
                  &slot->busy) ||
            !CALL(clFlush, queue))
            return;
    }
}

/* While one slot is emptied, the device fills the other. */
static void download_pieces(Worker *worker)
{
    Job *job = worker->job;
    cl_command_queue queue = job->transfer.queue;
    Piece arriving = {0};
    for (unsigned turn = 0; turn == 0 || arriving.bytes; turn++) {
        PinnedSlot *next = &worker->lane->slots[turn % 2],
                   *slot = &worker->lane->slots[(turn + 1) % 2];
        Piece piece = take_piece(job);
        if (piece.bytes && (!await_slot(worker, next) ||
                            !CALL(clEnqueueReadBuffer, queue, job->transfer.memory, CL_FALSE,
                                  job->transfer.offset + piece.start, piece.bytes, next->host, 0,
                                  NULL, &next->busy) ||
                            !CALL(clFlush, queue)))
            return;
        if (arriving.bytes && !await_slot(worker, slot))
            return;
        if (arriving.bytes)
            copy_piece(job, arriving, slot->host);
        arriving = piece;
    }
}

static void *work(void *context)
{
    Worker *worker = context;
    Job *job = worker->job;
    if (!job->mapped) {
        (job->transfer.is_upload ? upload_pieces : download_pieces)(worker);
        return NULL;
    }
    for (Piece piece; (piece = take_piece(job)).bytes;)
        copy_piece(job, piece, job->mapped + piece.start);
    return NULL;
}

/* A thread that cannot be started leaves its pieces to the others. */
static brt_status run_workers(Job *job, unsigned count)
{
    Worker workers[MAX_WORKERS];
    pthread_t threads[MAX_WORKERS];
    for (unsigned i = 0; i < MAX_WORKERS; i++)
        workers[i] =
            (Worker){job, job->mapped ? NULL : &job->device->staging->lanes[i], CL_SUCCESS, NULL};
    unsigned started = 1;
    while (started < count && pthread_create(&threads[started], NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    for (unsigned i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
    for (unsigned i = 0; i < started; i++)
        TRY(brt_check_opencl(workers[i].code, workers[i].failed_call));
    return BRT_OK;
}

static brt_status pin_lane(brt_device *device, cl_command_queue queue, Lane *lane,
                           size_t slot_bytes)
{
    const size_t bytes = 2 * slot_bytes;
    cl_int code = CL_SUCCESS;
    if (lane->slots[0].host)
        return BRT_OK;
    if (!lane->memory)
        lane->memory = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    TRY(brt_check_opencl(code, "clCreateBuffer"));
    char *host = clEnqueueMapBuffer(queue, lane->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    bytes, 0, NULL, NULL, &code);
    TRY(brt_check_opencl(code, "clEnqueueMapBuffer"));
    lane->slots[0].host = host;
    lane->slots[1].host = host + slot_bytes;
    return BRT_OK;
}

static brt_status transfer_pinned(Job *job, unsigned workers)
{
    brt_device *device = job->device;
    for (unsigned i = 0; i < workers; i++)
        TRY(pin_lane(device, job->transfer.queue, &device->staging->lanes[i], SLOT_BYTES));
    return run_workers(job, workers);
}

static brt_status transfer_mapped(Job *job, unsigned workers)
{
    Transfer transfer = job->transfer;
    cl_command_queue queue = job->transfer.queue;
    cl_int code;
    job->mapped =
        clEnqueueMapBuffer(queue, transfer.memory, CL_TRUE,
                           transfer.is_upload ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ,
                           transfer.offset, transfer.bytes, 0, NULL, NULL, &code);
    TRY(brt_check_opencl(code, "clEnqueueMapBuffer"));
    TRY(run_workers(job, workers));
    return OPENCL(clEnqueueUnmapMemObject, queue, transfer.memory, job->mapped, 0, NULL, NULL);
}

/* A reduction's result comes a few microseconds sooner this way than by a blocking read. */
static brt_status download_tiny(brt_device *device, Transfer transfer)
{
    Lane *lane = &device->staging->tiny;
    TRY(pin_lane(device, transfer.queue, lane, TINY_BYTES));
    TRY(OPENCL(clEnqueueReadBuffer, transfer.queue, transfer.memory, CL_FALSE, transfer.offset,
               transfer.bytes, lane->slots[0].host, 0, NULL, NULL));
    TRY(OPENCL(clFinish, transfer.queue));
    memcpy(transfer.host, lane->slots[0].host, transfer.bytes);
    return BRT_OK;
}

brt_status brt_transfer(brt_device *device, Transfer transfer)
{
    if (!device->staging && !(device->staging = calloc(1, sizeof *device->staging)))
        return brt_out_of_memory();
    if (transfer.bytes <= TINY_BYTES && !transfer.is_upload && !transfer.pitch &&
        !device->shares_host_memory)
        return download_tiny(device, transfer);
    if (transfer.bytes < DIRECT_BYTES && !transfer.pitch)
        return transfer.is_upload
                   ? OPENCL(clEnqueueWriteBuffer, transfer.queue, transfer.memory, CL_TRUE,
                            transfer.offset, transfer.bytes, transfer.host, 0, NULL, NULL)
                   : OPENCL(clEnqueueReadBuffer, transfer.queue, transfer.memory, CL_TRUE,
                            transfer.offset, transfer.bytes, transfer.host, 0, NULL, NULL);
    size_t workers = transfer.bytes / BYTES_PER_WORKER;
    long processors = workers > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    if (processors > 0 && workers > (size_t)processors)
        workers = (size_t)processors;
    workers = workers < 1 ? 1 : workers > MAX_WORKERS ? MAX_WORKERS : workers;
    Job job = {.device = device, .transfer = transfer};
    return (device->shares_host_memory ? transfer_mapped : transfer_pinned)(&job,
                                                                            (unsigned)workers);
}
