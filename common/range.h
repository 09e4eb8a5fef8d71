/* Evaluates a kernel's index ranges. brcc does so with what the source shows, and libbrook with the
   real launch; both use this code, so they cannot disagree. */
#ifndef BRT_COMMON_RANGE_H
#define BRT_COMMON_RANGE_H

#include <brook/descriptor.h>

__extension__ typedef __int128 Wide;

/* No value at all if low > high. */
typedef struct {
    Wide low, high;
} Interval;

typedef struct {
    const brt_range_step *steps;
    unsigned step_count;
    const unsigned *group;
    bool knows_domain, has_whole_groups;
    int64_t origin[BRT_MAX_RANK], count[BRT_MAX_RANK];

    /* Returns false if the value is not known. */
    bool (*read_slot)(const void *context, brt_slot slot, int64_t *bits);
    const void *context;
} RangeQuery;

/* Fills in, for each step, bounds on its value in every instance that reaches it. */
void brt_bound_steps(const RangeQuery *query, Interval *bounds);

/* The first dimension in which the site may be out of range; -1 if it is certainly inside. */
int brt_doubtful_dimension(const brt_site *site, const Interval *bounds, const int64_t *extents);

/* Looks for an instance, at a corner of the domain, that certainly makes this access and is
   certainly out of range. Returns the dimension, or -1. `scratch` is as long as the steps. */
int brt_find_overrun(const RangeQuery *query, const brt_site *site, const int64_t *extents,
                     Interval *scratch);

/* Whether the condition certainly differs between a group's first and last instances. */
bool brt_splits_group(const RangeQuery *query, unsigned condition, Interval *scratch);

/* Says what is reached and what there is, and which domain would fit. */
void brt_describe_overrun(const RangeQuery *query, const brt_site *site, const int64_t *extents,
                          int dimension, Interval *scratch, char *text, size_t size);

#endif
