/* What decides the tiles. */
#ifndef BRCC_SCHEDULE_PROFILE_H
#define BRCC_SCHEDULE_PROFILE_H

#include "schedule/widen.h"

enum { LIGHT = 120 }; /* values in an instance that several can share a work-item's registers */

typedef struct {
    const Variance *variance;
    unsigned size;
    unsigned carried;    /* varying phis of loops */
    unsigned neighbours; /* loads at fixed offsets from the position */
    unsigned slow_steps; /* divisions and math functions that each instance waits for */
    unsigned scattered_count;
    const Site *scattered; /* an access whose lanes are not side by side */
    bool has_varying_access, transposes;
    bool diverges;        /* neighbours along x leave a loop at different times */
    bool is_uneven;       /* whether or how long a loop runs depends on the instance */
    bool has_slow_rounds; /* a loop has a slow step */
} Profile;

Profile profile_of(const Instance *instance);

#endif
