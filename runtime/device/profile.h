/* BRT_PROFILE and BRT_TRACE. Without either, each of these returns at once. */
#ifndef BRT_PROFILE_H
#define BRT_PROFILE_H

#include "device/device.h"

typedef struct {
    const char *name; /* must last */
    char detail[40];
    size_t bytes;
    bool continues; /* a further slice of one call */
} Activity;

bool brt_is_profiling(void);

/* Where the next command on the device's queue should leave its event; or NULL. */
cl_event *brt_time_command(brt_device *device, Activity activity);

/* For what the host waits for. */
void brt_time_host(const brt_device *device, Activity activity, double began);

void brt_count_unneeded(const char *kernel);

/* Takes the times from the events, which waits for them. */
void brt_collect_times(brt_device *device);

/* Arranges for the reports at exit. */
void brt_start_profile(void);

#endif
