/* Filling a view from a smaller or larger one, from one element, or with even steps. */
#ifndef BRT_FILL_H
#define BRT_FILL_H

#include "device/storage.h"

/* Samples `from` into `to`, which is of another storage. */
brt_status brt_resize(const View *to, const View *from);

brt_status brt_fill_view(const View *view, const void *element);

/* The elements are vectors of up to four floats. */
brt_status brt_iterate_view(const View *view, const void *first, const void *end);

#endif
