/* Cheap element-wise calls wait here, so that several can run as one kernel and what nobody looks
   at is never stored. Running the calls in order always gives each stream its right contents. Marks
   and errors are settled as a call is made; only the work waits. */
#ifndef BRT_BACKLOG_H
#define BRT_BACKLOG_H

#include "launch/launch.h"

typedef enum {
    ACCESS_READ = 1,
    ACCESS_REPLACE = 2, /* overwrites every element unseen */
    ACCESS_MODIFY = ACCESS_READ | ACCESS_REPLACE
} Access;

static inline Access brt_writing(const View *view)
{
    return brt_is_whole(view) ? ACCESS_REPLACE : ACCESS_MODIFY;
}

/* Any other operation says what it will do to each of its storages, and then catches up. */
void brt_announce(Storage *storage, Access access);
void brt_catch_up(brt_device *device);

/* Both, for one storage. */
void brt_catch_up_for(Storage *storage, Access access);

bool brt_has_fresh_calls(const brt_device *device);

/* Whether the bound call can join the backlog. If so, it has made room. */
bool brt_can_defer(const Launch *launch);

/* Takes a planned map. It runs at once if such calls seldom have company. */
brt_status brt_defer(Launch *launch, Variant *variant);

/* Whether a reduction might take its inputs straight from the backlog. */
bool brt_can_feed(const Launch *launch);

/* Runs the backlog and the pass as one kernel, or else catches up and leaves `*is_done` false. */
brt_status brt_feed(Launch *pass, const brt_schedule *schedule, bool *is_done);

#endif
