/* Work may be held back while the host keeps making calls. A thread starts it once the host has
   been quiet for about 100 microseconds. */
#ifndef BRT_TIMER_H
#define BRT_TIMER_H

#include "device/device.h"

/* Ends an operation that may have launched kernels or added to the backlog. */
void brt_submit(brt_device *device);

#endif
