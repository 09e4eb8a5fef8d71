/* Plans the passes of a reduction. The plan depends on the shapes and the device alone, so a result
   is the same on every run. */
#include "api/reduce.h"

#include "base/settings.h"
#include "data/transfer.h"
#include "fusion/backlog.h"

#include <string.h>

enum {
    GPU_ITEMS_PER_UNIT = 2048, /* fill a multiprocessor */
    CPU_CELLS_PER_UNIT = 8,
    CPU_LEAST_BOX = 1 << 15,
    CPU_COLUMN_SPAN = 16, /* rows that the prefetcher and the TLB can follow at once */
    LEAST_SPAN = 32,
    MOST_BOX = 1 << 30, /* a selection numbers a box's elements in 32 bits */
    LONG_ROW = 16,
    LOADS_PER_MEMBER = 4,
    SPAN_GRANULE = 4096, /* so that each part of a long row starts aligned */
};

typedef struct {
    int64_t block[BRT_MAX_RANK], results[BRT_MAX_RANK];
} Problem;

void brt_poison(brt_type type, void *variable)
{
    /* All ones is a NaN, or the largest unsigned number; a signed one gets its smallest. */
    brt_scalar scalar = BRT_SCALAR_OF(type);
    size_t width = scalar == BRT_SCALAR_SHORT  ? 2
                   : scalar == BRT_SCALAR_INT  ? 4
                   : scalar == BRT_SCALAR_LONG ? 8
                                               : 0;
    memset(variable, scalar == BRT_SCALAR_BOOL ? 0 : 0xFF, BRT_SIZE_OF(type));
    for (size_t at = 0; width && at < BRT_SIZE_OF(type); at += width)
        memcpy((char *)variable + at,
               width == 2   ? (void *)&(int16_t){INT16_MIN}
               : width == 4 ? (void *)&(int32_t){INT32_MIN}
                            : (void *)&(int64_t){INT64_MIN},
               width);
}

/* Two dimensions are one if blocks span the faster, or are one element thick in the slower. */
static void merge_dimensions(Problem *problem)
{
    int kept = 0;
    for (int d = 1; d < BRT_MAX_RANK; d++) {
        int64_t block = problem->block[d], results = problem->results[d];
        problem->block[d] = problem->results[d] = 1;
        if (problem->results[kept] > 1 && block > 1)
            kept++;
        problem->block[kept] *= block;
        problem->results[kept] *= results;
    }
}

/* Splits each block in about `parts`, slowest dimension first, which keeps the elements in order.
 */
static void split_blocks(Launch *pass, const Problem *problem, int64_t parts)
{
    for (int d = BRT_MAX_RANK; d-- > 0;) {
        int64_t block = problem->block[d],
                span = brt_divide_up(block, brt_max(1, brt_min(parts, block)));
        if (d == 0 && span > SPAN_GRANULE)
            span = brt_min(brt_divide_up(span, SPAN_GRANULE) * SPAN_GRANULE, block);
        int64_t splits = brt_divide_up(block, span);
        parts = span > 1 ? 1 : brt_divide_up(parts, splits);
        pass->geometry[BRT_SLOT_BLOCK][d] = block;
        pass->geometry[BRT_SLOT_SPAN][d] = span;
        pass->geometry[BRT_SLOT_SPLITS][d] = splits;
        pass->geometry[BRT_SLOT_COUNT][d] = problem->results[d] * splits;
    }
}

/* A lone row has the device to itself, so the largest team that it can occupy is the fastest. */
static int64_t team_shift(int64_t row, unsigned width, bool is_alone)
{
    int64_t shift = 0;
    while (2 << shift <= BRT_WORK_GROUP &&
           ((int64_t)width << (shift + 1)) * (shift < 3 || is_alone ? 1 : LOADS_PER_MEMBER) <= row)
        shift++;
    return shift;
}

const brt_schedule *brt_plan_rows(Launch *pass, int64_t row, bool is_alone)
{
    const brt_schedule *rows = brt_find_schedule(
        pass->kernel, pass->device->runs_gpu_schedules ? BRT_PLAN_TEAM_ROWS : BRT_PLAN_LANE_ROWS);
    if (!rows || row < LONG_ROW)
        return NULL;
    pass->geometry[BRT_SLOT_CHUNK][0] = team_shift(row, rows->block[0], is_alone);
    return rows;
}

static const brt_schedule *plan_pass(Launch *pass, const Problem *problem)
{
    const brt_kernel *kernel = pass->kernel;
    bool on_gpu = pass->device->runs_gpu_schedules;
    int64_t box = brt_volume(problem->block), results = brt_volume(problem->results),
            units = pass->device->units;
    const brt_schedule *rows = brt_plan_rows(pass, problem->block[0], results == 1);
    const brt_schedule *schedule = &kernel->schedules[0];
    int64_t wanted = units * GPU_ITEMS_PER_UNIT,
            least = LEAST_SPAN; /* cells, and elements in each */
    if (rows) {
        int64_t shift = pass->geometry[BRT_SLOT_CHUNK][0];
        schedule = rows;
        wanted = on_gpu ? wanted >> shift : units * CPU_CELLS_PER_UNIT;
        least = on_gpu ? (int64_t)rows->block[0] * 2 * LOADS_PER_MEMBER << shift : CPU_LEAST_BOX;
    } else if (problem->block[0] == 1) {
        schedule = brt_find_schedule(kernel, on_gpu ? BRT_PLAN_WIDE : BRT_PLAN_LANES);
        wanted = on_gpu ? wanted * schedule->block[0] : INT64_MAX;
        least = on_gpu ? LEAST_SPAN : CPU_COLUMN_SPAN;
    }
    split_blocks(pass, problem,
                 kernel->traits & BRT_TRAIT_SERIAL
                     ? 1
                     : brt_max(brt_min(wanted / results, box / least), box / MOST_BOX + 1));
    return schedule;
}

static bool is_aligned(const Launch *pass, const brt_schedule *schedule)
{
    unsigned width = schedule->block[0];
    if (!brt_tiles_align(pass, BRT_ROLE_INPUT, width))
        return false;
    if (schedule->plan == BRT_PLAN_WIDE)
        return brt_tiles_align(pass, BRT_ROLE_OUTPUT, width);
    return pass->geometry[BRT_SLOT_COUNT][0] == 1 ||
           (pass->geometry[BRT_SLOT_SPAN][0] % width == 0 &&
            (pass->geometry[BRT_SLOT_COUNT][0] == pass->geometry[BRT_SLOT_SPLITS][0] ||
             pass->geometry[BRT_SLOT_BLOCK][0] % width == 0));
}

unsigned brt_index_of_role(const brt_kernel *kernel, brt_role role)
{
    unsigned index = 0;
    while (kernel->parameters[index].role != role)
        index++;
    return index;
}

brt_status brt_reduce_cells(Launch *pass, const brt_schedule *schedule,
                            const int64_t extent[BRT_MAX_RANK], View *cells, bool is_fed)
{
    const brt_kernel *kernel = pass->kernel;
    unsigned target = brt_index_of_role(kernel, BRT_ROLE_OUTPUT);
    TRY(brt_new_scratch(pass->device, kernel->parameters[target].type, BRT_MAX_RANK,
                        pass->geometry[BRT_SLOT_COUNT], cells));
    pass->bindings[target].view = *cells;
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].role == BRT_ROLE_INPUT)
            brt_reshape(&pass->bindings[i].view, extent);
    pass->flags = (pass->flags & FLAG(INSIDE)) | (is_aligned(pass, schedule) ? FLAG(ALIGNED) : 0) |
                  (brt_settings()->checks_gathers ? FLAG(CHECK_GATHER) : 0);
    bool is_done = false;
    if (is_fed) {
        TRY(brt_feed(pass, schedule, &is_done));
        TRY(brt_require_good_inputs(pass));
    }
    if (!is_done) {
        TRY(brt_materialize_inputs(pass));
        TRY(brt_enqueue(pass, schedule));
    }
    brt_note_write(cells->storage, true, pass->suspects);
    return BRT_OK;
}

/* Leaves in `problem` what remains to be done. */
static brt_status run_pass(Launch *pass, Problem *problem, View *cells, bool is_fed)
{
    if (!(pass->kernel->traits & BRT_TRAIT_POSITION))
        merge_dimensions(problem);
    const brt_schedule *schedule = plan_pass(pass, problem);
    int64_t extent[BRT_MAX_RANK];
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        extent[d] = problem->block[d] * problem->results[d];
        problem->block[d] = pass->geometry[BRT_SLOT_SPLITS][d];
    }
    return brt_reduce_cells(pass, schedule, extent, cells, is_fed);
}

void brt_switch_to_merging(Launch *pass, Binding spare[2], const View *partial)
{
    if (pass->kernel->merge) {
        pass->kernel = pass->kernel->merge;
        pass->bindings = memset(spare, 0, 2 * sizeof *spare);
    }
    pass->bindings[brt_index_of_role(pass->kernel, BRT_ROLE_INPUT)].view = *partial;
}

/* Leaves the results in scratch storage, which the caller releases. */
static brt_status run_passes(const Launch *launch, Problem problem, View *results, bool is_fed)
{
    Launch pass = *launch;
    Binding spare[2];
    TRY(run_pass(&pass, &problem, results, is_fed));
    while (brt_volume(problem.block) > 1) {
        View partial = *results;
        brt_switch_to_merging(&pass, spare, &partial);
        brt_status status = run_pass(&pass, &problem, results, false);
        brt_release_storage(partial.storage);
        TRY(status);
    }
    return BRT_OK;
}

static brt_status pose_problem(const Launch *launch, const char *name, const View *target,
                               Problem *problem)
{
    const int64_t *shape = launch->geometry[BRT_SLOT_SHAPE];
    if (!brt_volume(shape))
        return brt_fail(BRT_ERROR_ARGUMENT, "there are no elements to reduce");
    /* <H, W> to <H> would be read as <1, H>, which is never what was meant. */
    if (target->storage && target->rank < launch->rank && brt_volume(target->extent) > 1 &&
        brt_volume(shape) > shape[0])
        return brt_fail(BRT_ERROR_ARGUMENT,
                        "the target '%s' has %u dimensions, but needs the input's %u; "
                        "rows reduce to <height, 1> and columns to <1, width>",
                        name, target->rank, launch->rank);
    for (int d = 0; d < BRT_MAX_RANK; d++) {
        int64_t results = problem->results[d] = target->storage ? target->extent[d] : 1;
        if (!results || shape[d] % results)
            return brt_fail(BRT_ERROR_ARGUMENT,
                            "the target '%s' is %s, which does not divide the input's %s", name,
                            brt_shape_text(target->rank, target->extent).text,
                            brt_shape_text(launch->rank, shape).text);
        problem->block[d] = shape[d] / results;
    }
    return BRT_OK;
}

/* A stream that is wholly the target takes the results' buffer in place of a copy. */
static brt_status deliver(const View *target, void *variable, View *results)
{
    if (variable)
        return brt_read_view(results, variable);
    brt_catch_up_for(target->storage, brt_writing(target));
    if (!brt_is_whole(target) || target->storage->is_exposed) {
        brt_reshape(results, target->extent);
        return brt_copy_view(target, results);
    }
    Buffer old = target->storage->buffer;
    target->storage->buffer = results->storage->buffer;
    results->storage->buffer = old;
    brt_note_write(target->storage, true, results->storage->suspects);
    return BRT_OK;
}

void brt_take_input_shape(Launch *launch)
{
    const View *first = &launch->bindings[brt_index_of_role(launch->kernel, BRT_ROLE_INPUT)].view;
    launch->rank = first->rank;
    memcpy(launch->geometry[BRT_SLOT_SHAPE], first->extent, sizeof first->extent);
    memcpy(launch->geometry[BRT_SLOT_COUNT], first->extent, sizeof first->extent);
}

brt_status brt_prepare_dense_inputs(Launch *launch)
{
    TRY(brt_check_positions(launch));
    TRY(brt_prepare_inputs(launch));
    TRY(brt_check_ranges(launch));
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (launch->kernel->parameters[i].role == BRT_ROLE_INPUT &&
            !brt_is_dense(&launch->bindings[i].view))
            TRY(brt_bind_copy(&launch->bindings[i]));
    return BRT_OK;
}

brt_status brt_run_reduction(Launch *launch, bool is_fed)
{
    unsigned index = brt_index_of_role(launch->kernel, BRT_ROLE_OUTPUT);
    View target = launch->bindings[index].view, results = {0};
    Problem problem;
    brt_take_input_shape(launch);
    TRY(pose_problem(launch, launch->kernel->parameters[index].name, &target, &problem));
    /* The target is written only after the last pass, so it may be an input too. */
    launch->bindings[index].view.storage = NULL;
    TRY(brt_prepare_dense_inputs(launch));

    brt_status status = run_passes(launch, problem, &results, is_fed);
    if (status == BRT_OK)
        status = deliver(&target, (void *)launch->bindings[index].value, &results);
    brt_release_storage(results.storage);
    return status;
}
