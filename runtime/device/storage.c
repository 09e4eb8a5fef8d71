#include "device/storage.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOGGED_MESSAGES = 5 };

struct Messages {
    char cause[BRT_MESSAGE_SIZE]; /* of the mark */
    char log[LOGGED_MESSAGES * BRT_MESSAGE_SIZE + 1];
    unsigned count;
    bool taken;
};

static const char LOST_MESSAGE[] = "an error occurred, and there was no memory to keep its message";

Storage *brt_new_storage(brt_device *device, brt_type type, int64_t length)
{
    Storage *storage = calloc(1, sizeof *storage);
    if (!storage)
        return NULL;
    storage->device = device;
    storage->type = type;
    storage->length = storage->pushed = length;
    atomic_init(&storage->references, 1);
    if (device) {
        brt_lock(device);
        storage->link = &device->storages;
        if ((storage->next = device->storages))
            storage->next->link = &storage->next;
        device->storages = storage;
        brt_unlock(device);
    }
    return storage;
}

void brt_release_storage(Storage *storage)
{
    if (!storage || atomic_fetch_sub(&storage->references, 1) > 1)
        return;
    brt_lock(storage->device);
    if (storage->link && (*storage->link = storage->next))
        storage->next->link = storage->link;
    if (storage->buffer.memory)
        (storage->is_exposed ? brt_discard_buffer : brt_return_buffer)(storage->device,
                                                                       storage->buffer);
    brt_unlock(storage->device);
    free(storage->messages);
    free(storage);
}

View brt_dense_view(Storage *storage, unsigned rank, const int64_t extent[BRT_MAX_RANK])
{
    View view = {.storage = storage, .rank = rank};
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        view.extent[d] = extent[d];
        view.stride[d] = d ? view.stride[d - 1] * extent[d - 1] : 1;
    }
    return view;
}

void brt_reshape(View *view, const int64_t extent[BRT_MAX_RANK])
{
    int64_t offset = view->offset;
    *view = brt_dense_view(view->storage, BRT_MAX_RANK, extent);
    view->offset = offset;
}

ShapeText brt_shape_text(unsigned rank, const int64_t extent[BRT_MAX_RANK])
{
    ShapeText shape = {""};
    size_t length = 0;
    for (unsigned d = BRT_MAX_RANK; d-- > 0;)
        if (d < rank || length || extent[d] != 1 || d == 0)
            length += (size_t)snprintf(shape.text + length, sizeof shape.text - length,
                                       "%s%" PRId64, length ? "x" : "", extent[d]);
    return shape;
}

static const struct {
    const char *name;
    size_t size;
} SCALARS[BRT_SCALAR_COUNT] = {[BRT_SCALAR_NONE] = {NULL, sizeof(float)},
                               [BRT_SCALAR_BOOL] = {"bool", 1},
#define X(ID, name, host) [BRT_SCALAR_##ID] = {#name, sizeof(host)},
                               BRT_SCALARS(X)
#undef X
};

size_t brt_width_of(brt_type type)
{
    return BRT_SIZE_OF(type) / SCALARS[BRT_SCALAR_OF(type)].size;
}

ShapeText brt_type_text(brt_type type)
{
    ShapeText name;
    brt_scalar scalar = BRT_SCALAR_OF(type);
    if (scalar >= BRT_SCALAR_COUNT || !SCALARS[scalar].name)
        snprintf(name.text, sizeof name.text, "a struct of %zu bytes", BRT_SIZE_OF(type));
    else if (brt_width_of(type) == 1)
        snprintf(name.text, sizeof name.text, "%s", SCALARS[scalar].name);
    else
        snprintf(name.text, sizeof name.text, "%s%zu", SCALARS[scalar].name, brt_width_of(type));
    return name;
}

brt_status brt_check_size(const brt_device *device, brt_type type, unsigned rank,
                          const int64_t extent[BRT_MAX_RANK])
{
    size_t bytes = BRT_SIZE_OF(type);
    double roughly = (double)bytes;
    bool overflows = false;
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        overflows |= ckd_mul(&bytes, bytes, extent[d]);
        roughly *= (double)extent[d];
    }
    if (!overflows && bytes <= device->max_allocation)
        return BRT_OK;
    return brt_fail(
        BRT_ERROR_SIZE,
        "%s elements of %s need %.0f bytes, but the largest allocation on %s is %zu bytes",
        brt_shape_text(rank, extent).text, brt_type_text(type).text, roughly, device->name,
        device->max_allocation);
}

brt_status brt_new_scratch(brt_device *device, brt_type type, unsigned rank,
                           const int64_t extent[BRT_MAX_RANK], View *view)
{
    view->storage = NULL;
    TRY(brt_check_size(device, type, rank, extent));
    *view = brt_dense_view(brt_new_storage(device, type, brt_volume(extent)), rank, extent);
    return view->storage ? brt_materialize(view->storage, true) : brt_out_of_memory();
}

int64_t brt_volume(const int64_t extent[BRT_MAX_RANK])
{
    return extent[0] * extent[1] * extent[2] * extent[3];
}

size_t brt_view_bytes(const View *view)
{
    return (size_t)brt_volume(view->extent) * BRT_SIZE_OF(view->storage->type);
}

bool brt_is_dense(const View *view)
{
    int64_t run = 1;
    for (int d = 0; d < BRT_MAX_RANK; run *= view->extent[d++])
        if (view->extent[d] > 1 && view->stride[d] != run)
            return false;
    return true;
}

bool brt_is_whole(const View *view)
{
    return brt_volume(view->extent) == view->storage->length;
}

bool brt_same_extents(const int64_t a[BRT_MAX_RANK], const int64_t b[BRT_MAX_RANK])
{
    return memcmp(a, b, BRT_MAX_RANK * sizeof *a) == 0;
}

brt_status brt_allocate(Storage *storage, bool will_overwrite)
{
    brt_device *device = storage->device;
    if (storage->buffer.memory)
        return BRT_OK;
    /* A gather from an empty stream reads one element. */
    size_t bytes = (size_t)(storage->length ? storage->length : 1) * BRT_SIZE_OF(storage->type);
    Buffer buffer;
    TRY(brt_open_device(device));
    TRY(brt_take_buffer(device, bytes, &buffer));
    brt_status status = BRT_OK;
    if (!will_overwrite || !storage->length) {
        static const char ZEROS[16];
        size_t pattern = buffer.bytes % sizeof ZEROS ? 1 : sizeof ZEROS;
        status = OPENCL(clEnqueueFillBuffer, device->queue, buffer.memory, ZEROS, pattern, 0,
                        (bytes + pattern - 1) / pattern * pattern, 0, NULL, NULL);
        buffer.last_use = storage->written = ++device->issued;
    }
    if (status == BRT_OK)
        storage->buffer = buffer;
    else
        brt_return_buffer(device, buffer);
    return status;
}

brt_status brt_materialize(Storage *storage, bool will_overwrite)
{
    TRY(brt_allocate(storage, will_overwrite));
    storage->buffer.last_use = storage->device->issued + 1;
    return BRT_OK;
}

brt_status brt_require_good(const Storage *storage)
{
    if (storage->mark == BRT_OK)
        return BRT_OK;
    return brt_fail_again(storage->mark, storage->messages && storage->messages->cause[0]
                                             ? storage->messages->cause
                                             : LOST_MESSAGE);
}

void brt_note_write(Storage *storage, bool overwrote, uint64_t suspects)
{
    if (overwrote) {
        storage->mark = BRT_OK;
        storage->suspects = 0;
    }
    storage->suspects |= suspects;
    storage->written = ++storage->device->issued;
}

void brt_log_error(Storage *storage, brt_status status, const char *message)
{
    if (storage->unseen == BRT_OK)
        storage->unseen = status;
    if (!storage->messages && !(storage->messages = calloc(1, sizeof *storage->messages)))
        return;
    Messages *messages = storage->messages;
    if (messages->taken) {
        messages->log[0] = '\0';
        messages->count = 0;
        messages->taken = false;
    }
    char line[BRT_MESSAGE_SIZE];
    int length = (int)strcspn(message, "\n");
    snprintf(line, sizeof line, "%.*s\n",
             length < BRT_MESSAGE_SIZE - 2 ? length : BRT_MESSAGE_SIZE - 2, message);
    if (strstr(messages->log, line))
        return;
    const char *kept = messages->log;
    if (messages->count == LOGGED_MESSAGES)
        kept += strcspn(kept, "\n") + 1;
    else
        messages->count++;
    size_t kept_length = strlen(kept);
    memmove(messages->log, kept, kept_length);
    memcpy(messages->log + kept_length, line, strlen(line) + 1);
}

void brt_spoil(Storage *storage, brt_status status, const char *message)
{
    brt_log_error(storage, status, message);
    if (storage->is_void && storage->mark != BRT_OK)
        return;
    storage->mark = status;
    if (storage->messages)
        snprintf(storage->messages->cause, sizeof storage->messages->cause, "%s", message);
}

const char *brt_messages(Storage *storage, bool take)
{
    Messages *messages = storage->messages;
    if (!messages)
        return storage->mark == BRT_OK && storage->unseen == BRT_OK ? "" : LOST_MESSAGE;
    const char *log = messages->taken ? "" : messages->log;
    messages->taken |= take;
    return log;
}
