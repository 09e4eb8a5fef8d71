/* Operations that run the runtime's own kernels, from helpers.cl. */
#ifndef BRT_HELPERS_H
#define BRT_HELPERS_H

#include "storage.h"

extern const char brt_helpers_source[];

/* Samples `from` into the dense `to`. */
brt_status brt_resize(const View *to, const View *from);

/* Replaces each 64-bit count in the storage by the sum of those before it. Waits for the total. */
brt_status brt_scan(Storage *counts, int64_t *total);

#endif
