/* Markers tell how far the queue has come, so that a transfer or a poll need not wait for the work
   that was queued after what concerns it. */
#include "device/device.h"

brt_status brt_place_marker(brt_device *device)
{
    Marker *marker = &device->markers[device->next_marker];
    if (device->settled == device->issued || device->marked == device->issued)
        return BRT_OK;
    if (marker->event)
        RELEASE(clReleaseEvent, marker->event);
    *marker = (Marker){0};
    TRY(OPENCL(clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &marker->event));
    device->marked = marker->after = device->issued;
    device->next_marker = (device->next_marker + 1) % MARKERS;
    return OPENCL(clFlush, device->queue);
}

static const Marker *first_marker_after(const brt_device *device, uint64_t number)
{
    const Marker *first = NULL;
    for (const Marker *marker = device->markers; marker < device->markers + MARKERS; marker++)
        if (marker->after >= number && (!first || marker->after < first->after))
            first = marker;
    return first;
}

brt_status brt_has_reached(brt_device *device, uint64_t number, bool *reached)
{
    *reached = number <= device->settled;
    if (*reached)
        return BRT_OK;
    if (!first_marker_after(device, number))
        TRY(brt_place_marker(device));
    cl_int state;
    TRY(OPENCL(clGetEventInfo, first_marker_after(device, number)->event,
               CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    *reached = state == CL_COMPLETE;
    return state < 0 ? brt_check_opencl(state, "a kernel") : BRT_OK;
}

brt_status brt_queue_for_transfer(brt_device *device, uint64_t last_use, cl_command_queue *queue)
{
    *queue = device->queue;
    if (device->shares_host_memory || device->last_launch <= device->settled ||
        device->last_launch <= last_use)
        return BRT_OK;
    if (last_use > device->settled) {
        const Marker *marker = first_marker_after(device, last_use);
        if (!marker || marker->after >= device->last_launch)
            return BRT_OK;
        TRY(OPENCL(clWaitForEvents, 1, &marker->event));
    }
    TRY(brt_place_marker(device));
    if (!device->side_queue) {
        cl_int code;
        device->side_queue = clCreateCommandQueue(device->context, device->id, 0, &code);
        TRY(brt_check_opencl(code, "clCreateCommandQueue"));
    }
    *queue = device->side_queue;
    return BRT_OK;
}
