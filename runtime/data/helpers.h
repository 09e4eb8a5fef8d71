/* Runs the runtime's own kernels, from helpers.cl. */
#ifndef BRT_HELPERS_H
#define BRT_HELPERS_H

#include "device/storage.h"

#define BRT_HELPERS(X) X(resize) X(iterate) X(locate) X(count_digits) X(move_keys) X(find_starts)

typedef enum {
#define X(name) HELPER_##name,
    BRT_HELPERS(X)
#undef X
        HELPER_COUNT
} Helper;

typedef struct {
    const void *value;
    size_t size; /* 0 for a storage */
} Argument;

/* clang-format off */
#define ARGUMENT(variable) {&(variable), sizeof(variable)}
#define BUFFER(storage) {storage, 0}
/* clang-format on */

/* The arguments end with an empty one. */
brt_status brt_run_helper(brt_device *device, Helper helper, int64_t count,
                          const Argument *arguments);

#endif
