/* Linux at times wakes two of PoCL's threads on one core, which doubles the time of a short kernel.
   PoCL pins its threads if a variable is set while it starts. */
#ifndef BRT_PINNING_H
#define BRT_PINNING_H

/* Calls `start_drivers`, with pinning on if the process has the whole machine and the user has not
   said how to use it. */
void brt_with_pinned_threads(void (*start_drivers)(void));

#endif
