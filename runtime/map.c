/* Runs a kernel once for each instance of its domain. */
#include "launch.h"
#include "settings.h"

static bool overwrites(const Launch *launch, unsigned index)
{
    const brt_parameter *parameter = &launch->kernel->parameters[index];
    return parameter->role == BRT_ROLE_OUTPUT && !(parameter->uses & BRT_USE_READS) &&
           brt_volume(launch->geometry[BRT_SLOT_COUNT]) == launch->bindings[index].view.storage->length;
}

/* Where positions do not show, rows that follow one another in every stream become one row. */
static void merge_dimensions(Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    int64_t *origin = launch->geometry[BRT_SLOT_ORIGIN], *count = launch->geometry[BRT_SLOT_COUNT];
    int merged = BRT_MAX_RANK;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        if (!brt_is_elementwise(&kernel->parameters[i]))
            continue;
        View *view = &launch->bindings[i].view;
        int64_t run = 1;
        for (int d = 0; d < BRT_MAX_RANK; run *= count[d++]) {
            view->offset += origin[d] * view->stride[d];
            if (d < merged && count[d] > 1 && view->stride[d] != run)
                merged = d;
        }
    }
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        origin[d] = 0;
        if (d > 0 && d < merged) {
            count[0] *= count[d];
            count[d] = 1;
        }
    }
}

/* Outputs that will not be in the cache when they are next read are better written past it. */
static bool should_stream(const Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    size_t element_bytes = 0;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        if (!brt_is_elementwise(parameter))
            continue;
        element_bytes += BRT_SIZE_OF(parameter->type);
        for (unsigned j = 0; j < kernel->parameter_count && parameter->role == BRT_ROLE_OUTPUT; j++)
            if (j == i ? parameter->uses & BRT_USE_READS : launch->bindings[j].view.storage == launch->bindings[i].view.storage)
                return false;
    }
    return element_bytes * (size_t)brt_volume(launch->geometry[BRT_SLOT_COUNT]) > launch->device->cache_bytes;
}

static bool is_exclusive(const Launch *launch)
{
    for (unsigned d = launch->kernel->exclusive_rank; d < BRT_MAX_RANK; d++)
        if (launch->geometry[BRT_SLOT_COUNT][d] > 1)
            return false;
    return true;
}

static const brt_schedule *choose_schedule(Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    const brt_schedule *plain = &kernel->schedules[0];
    const unsigned rare = FLAG(RESIZED) | FLAG(CHECK_GATHER) | FLAG(EXCLUSIVE);
    if (brt_settings()->plain || (launch->flags ^ FLAG(EXCLUSIVE)) & plain->flags & rare)
        return plain;
    bool on_gpu = launch->device->runs_gpu_schedules;
    const brt_schedule *tuned = brt_find_schedule(kernel, on_gpu ? BRT_PLAN_WIDE : BRT_PLAN_LANES);
    if (!tuned)
        return plain;
    unsigned width = tuned->block[0];
    bool outputs_align = brt_tiles_align(launch, BRT_ROLE_OUTPUT, width);
    if (!on_gpu) {
        if (outputs_align && should_stream(launch))
            launch->flags |= FLAG(STREAMING);
        return tuned;
    }
    if (!outputs_align || !brt_tiles_align(launch, BRT_ROLE_INPUT, width) || launch->geometry[BRT_SLOT_COUNT][0] < width)
        return plain;
    launch->flags |= FLAG(ALIGNED);
    return tuned;
}

brt_status brt_run_map(Launch *launch, const brt_domain *domain)
{
    const brt_kernel *kernel = launch->kernel;
    TRY(brt_find_domain(launch, domain));
    if (!brt_volume(launch->geometry[BRT_SLOT_COUNT]))
        return BRT_OK;
    TRY(brt_check_positions(launch));
    TRY(brt_prepare_inputs(launch));
    if (launch->flags & FLAG(RESIZED))
        TRY(brt_check_positions(launch));
    TRY(brt_check_ranges(launch));
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_writes(&kernel->parameters[i]))
            TRY(brt_materialize(launch->bindings[i].view.storage, overwrites(launch, i)));

    if (!(kernel->traits & BRT_TRAIT_POSITION) && !kernel->group[0])
        merge_dimensions(launch);
    if (is_exclusive(launch))
        launch->flags |= FLAG(EXCLUSIVE);
    if (brt_settings()->checks_gathers)
        launch->flags |= FLAG(CHECK_GATHER);
    TRY(brt_enqueue(launch, choose_schedule(launch)));

    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_writes(&kernel->parameters[i]))
            brt_note_write(launch->bindings[i].view.storage, overwrites(launch, i), launch->suspects);
    return BRT_OK;
}
