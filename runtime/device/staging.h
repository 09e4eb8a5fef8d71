/* Moves bytes between the host and a buffer as fast as the device allows. */
#ifndef BRT_STAGING_H
#define BRT_STAGING_H

#include "device/device.h"

typedef struct {
    cl_command_queue queue;
    cl_mem memory;
    size_t offset, bytes;
    char *host; /* only read by an upload */
    bool is_upload;
    size_t row_bytes, pitch; /* of the host's rows; a pitch of 0 if they are packed */
} Transfer;

/* On return the host's side is done with. A download has also waited for its whole queue. */
brt_status brt_transfer(brt_device *device, Transfer transfer);

#endif
