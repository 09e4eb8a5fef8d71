/* Scans. The input is cut into cells; a reduction's pass totals each, the totals are scanned in
   turn, and a last pass scans each cell from the total before it. */
#include "api/reduce.h"
#include "base/settings.h"
#include "builtin.hpp"
#include "data/transfer.h"

#include <string.h>

enum {
    LEAST_SPAN = 2048, /* one round of a team */
    MOST_SPAN = 16384,
    GPU_CELLS = 4096,
    GPU_FOLD_SPAN = 64, /* one work-item totals a fold's cell */
};

static int64_t choose_span(const Launch *pass, int64_t length)
{
    const brt_kernel *kernel = pass->kernel;
    if (kernel->traits & BRT_TRAIT_SERIAL)
        return length;
    if (!pass->device->runs_gpu_schedules)
        return MOST_SPAN;
    bool has_teams = kernel->scan->schedules[true].shared_bytes;
    if (has_teams && length <= MOST_SPAN / 2)
        return length;
    if (!has_teams || !brt_find_schedule(kernel, BRT_PLAN_TEAM_ROWS))
        return GPU_FOLD_SPAN;
    int64_t span = LEAST_SPAN;
    while (span < MOST_SPAN && length / span > GPU_CELLS)
        span *= 2;
    return span;
}

/* A cell stays within a row only if the kernel can tell. */
static void cut_into_cells(Launch *pass, int64_t extent[BRT_MAX_RANK])
{
    if (!(pass->kernel->traits & BRT_TRAIT_READS_POSITION))
        memcpy(extent, (int64_t[]){brt_volume(extent), 1, 1, 1}, BRT_MAX_RANK * sizeof *extent);
    int64_t span = brt_min(choose_span(pass, extent[0]), extent[0]);
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        int64_t splits = d ? 1 : brt_divide_up(extent[0], span);
        pass->geometry[BRT_SLOT_BLOCK][d] = d ? 1 : extent[0];
        pass->geometry[BRT_SLOT_SPAN][d] = d ? 1 : span;
        pass->geometry[BRT_SLOT_SPLITS][d] = splits;
        pass->geometry[BRT_SLOT_COUNT][d] = d ? extent[d] : splits;
    }
}

static unsigned alignment_flags(const Launch *last, const View *out, unsigned width)
{
    int64_t starts = brt_volume(out->extent) > out->extent[0] ? out->extent[0] : 0;
    bool is_in_place = false;
    for (unsigned i = 0; i < last->kernel->parameter_count; i++) {
        const View *view = &last->bindings[i].view;
        if (brt_is_elementwise(&last->kernel->parameters[i]))
            starts |= view->offset;
        is_in_place |= view != out && view->storage == out->storage;
    }
    bool streams = !is_in_place && 2 * brt_view_bytes(out) > last->device->cache_bytes;
    return starts % width ? 0 : FLAG(ALIGNED) | (streams ? FLAG(STREAMING) : 0);
}

static brt_status run_last_pass(Launch *pass, const View *out, const View *totals,
                                const int64_t extent[BRT_MAX_RANK], bool is_exclusive)
{
    const brt_kernel *kernel = pass->kernel;
    const brt_schedule *schedule = &kernel->scan->schedules[pass->device->runs_gpu_schedules];
    Binding bindings[kernel->parameter_count + 1];
    memcpy(bindings, pass->bindings, kernel->parameter_count * sizeof *bindings);
    View *target = &bindings[brt_index_of_role(kernel, BRT_ROLE_OUTPUT)].view;
    *target = *out;
    bindings[kernel->parameter_count] = (Binding){*totals};
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (brt_is_elementwise(&kernel->parameters[i]))
            brt_reshape(&bindings[i].view, extent);

    Launch last = *pass;
    int64_t shift = 0;
    while (schedule->shared_bytes && 2 << shift <= BRT_WORK_GROUP &&
           (int64_t)schedule->block[0] << shift < last.geometry[BRT_SLOT_SPAN][0])
        shift++;
    last.kernel = kernel->scan;
    last.bindings = bindings;
    last.geometry[BRT_SLOT_CHUNK][0] = shift;
    last.flags = (pass->flags & FLAG(INSIDE)) | alignment_flags(&last, target, schedule->block[0]) |
                 (is_exclusive ? FLAG(SHIFTED) : 0) |
                 (brt_settings()->checks_gathers ? FLAG(CHECK_GATHER) : 0);
    TRY(brt_materialize_inputs(&last));
    TRY(brt_enqueue(&last, schedule));
    pass->suspects = last.suspects;
    pass->watch = last.watch;
    return BRT_OK;
}

/* The inputs and `out` are dense, and `out` has a buffer. */
static brt_status scan(Launch *pass, const View *out, bool is_exclusive)
{
    int64_t extent[BRT_MAX_RANK];
    memcpy(extent, out->extent, sizeof extent);
    cut_into_cells(pass, extent);
    if (brt_volume(pass->geometry[BRT_SLOT_COUNT]) == 1)
        return run_last_pass(pass, out, out, extent, is_exclusive);

    View totals = {0};
    const brt_schedule *rows = brt_plan_rows(pass, pass->geometry[BRT_SLOT_SPAN][0], false);
    brt_status status =
        brt_reduce_cells(pass, rows ? rows : pass->kernel->schedules, extent, &totals, false);
    if (status == BRT_OK) {
        Binding spare[2], own[pass->kernel->parameter_count];
        Launch inner = *pass;
        inner.bindings = memcpy(own, pass->bindings, sizeof own);
        brt_switch_to_merging(&inner, spare, &totals);
        status = scan(&inner, &totals, false);
        pass->suspects = inner.suspects;
        pass->watch = inner.watch;
    }
    if (status == BRT_OK)
        status = run_last_pass(pass, out, &totals, extent, is_exclusive);
    brt_release_storage(totals.storage);
    return status;
}

brt_status brt_run_scan(Launch *launch, bool is_exclusive)
{
    unsigned index = brt_index_of_role(launch->kernel, BRT_ROLE_OUTPUT);
    Binding *binding = &launch->bindings[index];
    const View target = binding->view;
    brt_take_input_shape(launch);
    if (!brt_same_extents(target.extent, launch->geometry[BRT_SLOT_SHAPE]))
        return brt_fail(BRT_ERROR_ARGUMENT,
                        "a scan of %s needs a target of that shape, but '%s' is %s",
                        brt_shape_text(launch->rank, launch->geometry[BRT_SLOT_SHAPE]).text,
                        launch->kernel->parameters[index].name,
                        brt_shape_text(target.rank, target.extent).text);
    if (!brt_volume(target.extent))
        return BRT_OK;
    bool overwrites = brt_is_whole(&target);
    if (brt_scan_keeps_first(launch->kernel, is_exclusive)) {
        TRY(brt_require_good(target.storage));
        launch->suspects |= target.storage->suspects;
        overwrites = false;
    }
    TRY(brt_prepare_dense_inputs(launch));
    TRY(brt_materialize_inputs(launch));
    TRY(brt_is_dense(&target) ? brt_materialize(target.storage, overwrites)
                              : brt_bind_copy(binding));
    const View out = binding->view;
    TRY(scan(launch, &out, is_exclusive));
    brt_note_write(out.storage, overwrites, launch->suspects);
    return brt_is_dense(&target) ? BRT_OK : brt_copy_view(&target, &out);
}

brt_status brt_scan_counts(Storage *counts)
{
    View all = brt_dense_view(counts, 1, (int64_t[]){counts->length, 1, 1, 1});
    Binding bindings[2] = {{all}, {all}};
    Launch launch = {BRT_KERNEL(add_counts), counts->device, bindings};
    return brt_run_scan(&launch, true);
}
