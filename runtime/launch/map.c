/* Runs a kernel once for each instance of its domain. */
#include "launch/launch.h"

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

static brt_status plan_afresh(Launch *launch, const brt_domain *domain, Variant **variant)
{
    TRY(brt_find_domain(launch, domain));
    if (!brt_volume(launch->geometry[BRT_SLOT_COUNT]))
        return BRT_OK;
    TRY(brt_check_positions(launch));
    TRY(brt_prepare_inputs(launch));
    if (launch->flags & FLAG(RESIZED))
        TRY(brt_check_positions(launch));
    TRY(brt_check_ranges(launch));
    if (!(launch->kernel->traits & BRT_TRAIT_POSITION) && !launch->kernel->group[0])
        merge_dimensions(launch);
    return brt_find_variant(launch, brt_choose_schedule(launch), variant);
}

brt_status brt_plan_map(Launch *launch, const brt_domain *domain, Variant **variant)
{
    const brt_kernel *called = launch->kernel;
    if ((*variant = domain ? NULL : brt_recall_plan(launch)))
        return brt_require_good_inputs(launch);
    int64_t offsets[called->parameter_count + 1];
    for (unsigned i = 0; i < called->parameter_count; i++)
        offsets[i] = launch->bindings[i].view.offset;
    TRY(plan_afresh(launch, domain, variant));
    if (*variant && !domain)
        brt_remember_plan(launch, called, offsets, *variant);
    return BRT_OK;
}

brt_status brt_start_map(Launch *launch, Variant *variant)
{
    const brt_kernel *kernel = launch->kernel;
    TRY(brt_materialize_inputs(launch));
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_writes(&kernel->parameters[i]))
            TRY(brt_materialize(launch->bindings[i].view.storage, overwrites(launch, i)));
    TRY(brt_enqueue_variant(launch, variant));
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_writes(&kernel->parameters[i]))
            launch->bindings[i].view.storage->written = launch->device->issued;
    return BRT_OK;
}

void brt_note_outputs(const Launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (brt_writes(&launch->kernel->parameters[i]))
            brt_note_write(launch->bindings[i].view.storage, overwrites(launch, i),
                           launch->suspects);
}

brt_status brt_run_map(Launch *launch, const brt_domain *domain)
{
    Variant *variant;
    TRY(brt_plan_map(launch, domain, &variant));
    if (variant) {
        TRY(brt_start_map(launch, variant));
        brt_note_outputs(launch);
    }
    return BRT_OK;
}
