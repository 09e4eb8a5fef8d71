/* Runs a kernel once for each instance of its domain. */
#include "launch.h"

static bool overwrites(const Launch *launch, unsigned index)
{
    const brt_parameter *parameter = &launch->kernel->parameters[index];
    return parameter->role == BRT_ROLE_OUTPUT && !(parameter->uses & BRT_USE_READS) &&
           brt_volume(launch->geometry[BRT_SLOT_COUNT]) ==
               launch->bindings[index].view.storage->length;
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

    if (!(launch->kernel->traits & BRT_TRAIT_POSITION) && !kernel->group[0])
        merge_dimensions(launch);
    TRY(brt_enqueue(launch, brt_choose_schedule(launch)));

    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_writes(&kernel->parameters[i]))
            brt_note_write(launch->bindings[i].view.storage, overwrites(launch, i),
                           launch->suspects);
    return BRT_OK;
}
