/* The calls that take several launches: reduce.c, scan.c and push.c. The arguments are bound. */
#ifndef BRT_PASSES_H
#define BRT_PASSES_H

#include "launch/launch.h"

brt_status brt_run_reduction(Launch *launch, bool is_fed);
brt_status brt_run_scan(Launch *launch, bool is_exclusive);
brt_status brt_run_pushes(Launch *launch, const brt_domain *domain, const brt_argument *arguments);

/* A fold has no identity for an exclusive scan to start with. */
static inline bool brt_scan_keeps_first(const brt_kernel *kernel, bool is_exclusive)
{
    return is_exclusive && !(kernel->traits & BRT_TRAIT_COMMUTES);
}

/* Replaces each 64-bit count by the sum of those before it. */
brt_status brt_scan_counts(Storage *counts);

/* Leaves in a reduction's variable what nobody will take for a result. */
void brt_poison(brt_type type, void *variable);

#endif
