/* Cuts a long launch into slices, so that a display's watchdog never sees one kernel run for long,
   and so that there is progress to report. Slices start small and grow by what each one took. */
#ifndef BRT_SLICES_H
#define BRT_SLICES_H

#include "launch/launch.h"

typedef struct {
    const Launch *launch;
    Variant *variant;
    double length;               /* in seconds; 0 if the launch is not sliced */
    int64_t total, done, budget; /* in work-groups */
    uint64_t signature;
    double began, slice_began;
    bool shows_bar;
} Slicer;

double brt_slice_length(const Launch *launch);

/* `budget` then says how many work-groups the next slice may hold. */
brt_status brt_begin_slices(Slicer *slicer, const Launch *launch, Variant *variant, int64_t groups);

/* Call after queueing each slice. It waits, unless that was the last and nobody is watching. */
brt_status brt_end_slice(Slicer *slicer, int64_t groups);

#endif
