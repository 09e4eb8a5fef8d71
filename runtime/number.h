/* Reads the scalars of downloaded elements. */
#ifndef BRT_NUMBER_H
#define BRT_NUMBER_H

#include <brook/element.h>
#include <stddef.h>

/* A struct counts as floats, which in BrookGPU it always was. */
size_t brt_scalar_size(brt_type type);
double brt_scalar_at(brt_type type, const void *data, size_t index);

#endif
