/* Judges a launch's accesses before it is queued. One that is certainly out of range refuses the
   launch; if all are certainly inside, the guards go; the rest is for the device to catch. */
#include "base/settings.h"
#include "launch/launch.h"
#include "range.h"

#include <inttypes.h>
#include <string.h>

static bool read_slot(const void *context, brt_slot slot, int64_t *bits)
{
    *bits = brt_slot_value(context, slot);
    return true;
}

static const int64_t *extents_of(const Launch *launch, const brt_site *site)
{
    return site->parameter < 0 ? site->extents : launch->bindings[site->parameter].view.extent;
}

bool brt_is_gather(const brt_kernel *kernel, const brt_site *site)
{
    return site->parameter >= 0 && kernel->parameters[site->parameter].role == BRT_ROLE_GATHER;
}

/* One result for each group, but one instance for each result: the domain was left at its default.
 */
static void warn_of_sparse_groups(const Launch *launch, const Interval *bounds)
{
    const brt_kernel *kernel = launch->kernel;
    int64_t size = (int64_t)kernel->group[0] * kernel->group[1] * kernel->group[2];
    int64_t instances = brt_volume(launch->geometry[BRT_SLOT_COUNT]),
            groups = brt_divide_up(instances, size);
    const brt_site *writer = NULL;
    for (const brt_site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++) {
        if (!site->writes || site->parameter != launch->leader || site->check == BRT_CHECK_NEVER)
            continue;
        Wide reached = 1;
        for (unsigned d = 0; d < site->rank && reached <= groups; d++)
            reached *= bounds[site->subscripts[d]].high - bounds[site->subscripts[d]].low + 1;
        if (reached > groups)
            return;
        writer = site;
    }
    if (writer && groups < instances && brt_first_time(kernel, ONCE_SPARSE_GROUPS))
        brt_warn("%s: its default domain is the %" PRId64
                 " elements of '%s', but it writes only one for each group of %" PRId64
                 "; a domain of %" PRId64 " would fill the stream",
                 kernel->name, instances, writer->array, size, instances * size);
}

static RangeQuery query_for(const Launch *launch, const brt_kernel *kernel)
{
    RangeQuery query = {kernel->steps,        kernel->step_count,     kernel->group,
                        .knows_domain = true, .read_slot = read_slot, .context = launch};
    memcpy(query.origin, launch->geometry[BRT_SLOT_ORIGIN], sizeof query.origin);
    memcpy(query.count, launch->geometry[BRT_SLOT_COUNT], sizeof query.count);
    return query;
}

static bool premises_hold(const Launch *launch, const brt_kernel *tuned)
{
    Interval bounds[tuned->step_count + 1];
    RangeQuery query = query_for(launch, tuned);
    brt_bound_steps(&query, bounds);
    for (const brt_site *site = tuned->sites; site < tuned->sites + tuned->site_count; site++)
        if (!site->array && site->check != BRT_CHECK_NEVER &&
            brt_doubtful_dimension(site, bounds, site->extents) >= 0)
            return false;
    return true;
}

brt_status brt_check_ranges(Launch *launch)
{
    const Settings *settings = brt_settings();
    if (launch->kernel->tuned && !settings->plain && !settings->checks_gathers &&
        premises_hold(launch, launch->kernel->tuned))
        launch->kernel = launch->kernel->tuned;
    const brt_kernel *kernel = launch->kernel;
    if (!kernel->step_count)
        return BRT_OK;
    Interval bounds[kernel->step_count], scratch[kernel->step_count];
    RangeQuery query = query_for(launch, kernel);
    brt_bound_steps(&query, bounds);

    bool is_inside = true;
    for (const brt_site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++) {
        const int64_t *extents = extents_of(launch, site);
        if (site->check == BRT_CHECK_NEVER || !site->array ||
            brt_doubtful_dimension(site, bounds, extents) < 0)
            continue;
        is_inside &= site->check != BRT_CHECK_UNLESS_INSIDE;
        int dimension = brt_is_gather(kernel, site) || site->check == BRT_CHECK_ALWAYS
                            ? -1
                            : brt_find_overrun(&query, site, extents, scratch);
        if (dimension >= 0) {
            char text[BRT_MESSAGE_SIZE / 2];
            brt_describe_overrun(&query, site, extents, dimension, scratch, text, sizeof text);
            return brt_fail(BRT_ERROR_RANGE, "%s:%u: the launch is refused, since it would %s",
                            site->file, site->line, text);
        }
    }
    if (is_inside)
        launch->flags |= FLAG(INSIDE);
    if (kernel->group[0] && !launch->has_own_domain)
        warn_of_sparse_groups(launch, bounds);
    return BRT_OK;
}
