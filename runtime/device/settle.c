/* Waiting. A kernel that faults, or a device that fails, is found out only at the next wait; by
   then other streams may have been computed from what it spoilt, and each of those is marked. */
#include "device/storage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef int64_t FaultRecord[BRT_FAULT_WORDS];

static brt_status clear_records(brt_device *device)
{
    static const int64_t ZERO;
    return OPENCL(clEnqueueFillBuffer, device->queue, device->faults, &ZERO, sizeof ZERO, 0,
                  FAULT_SLOTS * sizeof(FaultRecord), 0, NULL, NULL);
}

/* The next watch makes clean ones. */
static void drop_records(brt_device *device)
{
    if (device->faults)
        brt_release_memory(device, device->faults);
    device->faults = NULL;
}

static brt_status create_records(brt_device *device)
{
    cl_int code;
    device->faults = clCreateBuffer(device->context, CL_MEM_READ_WRITE,
                                    FAULT_SLOTS * sizeof(FaultRecord), NULL, &code);
    brt_status status =
        code == CL_SUCCESS ? clear_records(device) : brt_check_opencl(code, "clCreateBuffer");
    if (status != BRT_OK)
        drop_records(device);
    return status;
}

brt_status brt_make_room_to_watch(brt_device *device)
{
    return device->watch_count + MOST_WATCHES_IN_A_CALL > FAULT_SLOTS ? brt_settle(device) : BRT_OK;
}

brt_status brt_new_watch(brt_device *device, const brt_kernel *kernel, Watch **made)
{
    Watch *watch = *made = &device->watches[device->watch_count];
    if (!device->faults)
        TRY(create_records(device));
    if (watch->capacity < kernel->parameter_count) {
        void *larger = realloc(watch->extents, kernel->parameter_count * sizeof *watch->extents);
        if (!larger)
            return brt_out_of_memory();
        watch->extents = larger;
        watch->capacity = kernel->parameter_count;
    }
    watch->kernel = kernel;
    device->watch_count++;
    return BRT_OK;
}

static brt_status describe_fault(const Watch *watch, const FaultRecord record)
{
    /* The kernel set the word's first half. */
    const brt_site *site = &watch->kernel->sites[*(const int32_t *)&record[BRT_FAULT_SITE] - 1];
    const int64_t *instance = record + BRT_FAULT_INSTANCE;
    char subscripts[BRT_MAX_RANK * 24] = "", position[BRT_MAX_RANK * 24] = "";
    size_t length = 0;
    for (unsigned d = site->rank; d-- > 0;)
        length += (size_t)snprintf(subscripts + length, sizeof subscripts - length, "[%" PRId64 "]",
                                   record[BRT_FAULT_SUBSCRIPTS + d]);
    length = 0;
    unsigned rank = instance[3] ? 4 : instance[2] ? 3 : instance[1] ? 2 : 1;
    for (unsigned d = 0; d < rank; d++)
        length += (size_t)snprintf(position + length, sizeof position - length, "%s%c=%" PRId64,
                                   d ? ", " : "", "xyzw"[d], instance[d]);
    if (!site->array)
        return brt_fail(BRT_ERROR_RANGE,
                        "%s:%u: only part of the group of instance (%s) reaches this syncGroup()",
                        site->file, site->line, position);
    const int64_t *extent = site->parameter < 0 ? site->extents : watch->extents[site->parameter];
    return brt_fail(BRT_ERROR_RANGE, "%s:%u: instance (%s) %s %s%s, but '%s' has %s elements",
                    site->file, site->line, position, site->writes ? "writes" : "reads",
                    site->array, subscripts, site->array, brt_shape_text(site->rank, extent).text);
}

brt_status brt_waited(brt_device *device, brt_status outcome)
{
    device->unflushed = device->flushes = 0;
    if (outcome == BRT_OK) {
        device->settled = device->issued;
        return BRT_OK;
    }
    const char *message = brt_report(outcome, device->name);
    for (Storage *storage = device->storages; storage; storage = storage->next) {
        if (storage->written > device->settled || storage->suspects)
            brt_spoil(storage, outcome, message);
        storage->suspects = 0;
    }
    device->settled = device->issued;
    device->watch_count = 0;
    drop_records(device);
    return outcome;
}

static void spread_fault(brt_device *device, unsigned index, const FaultRecord record)
{
    const Watch *watch = &device->watches[index];
    const char *message = brt_report(describe_fault(watch, record), watch->kernel->name);
    for (Storage *storage = device->storages; storage; storage = storage->next)
        if (storage->suspects >> index & 1 && storage->mark == BRT_OK)
            brt_spoil(storage, BRT_ERROR_RANGE, message);
}

brt_status brt_settle(brt_device *device)
{
    unsigned count = device->watch_count;
    if (!count)
        return device->settled == device->issued
                   ? BRT_OK
                   : brt_waited(device, OPENCL(clFinish, device->queue));
    FaultRecord records[FAULT_SLOTS];
    TRY(brt_waited(device, OPENCL(clEnqueueReadBuffer, device->queue, device->faults, CL_TRUE, 0,
                                  count * sizeof *records, records, 0, NULL, NULL)));
    device->watch_count = 0;
    for (unsigned i = 0; i < count; i++) {
        if (records[i][BRT_FAULT_SITE]) {
            drop_records(device);
            spread_fault(device, i, records[i]);
        }
    }
    for (Storage *storage = device->storages; storage; storage = storage->next)
        storage->suspects = 0;
    return BRT_OK;
}
