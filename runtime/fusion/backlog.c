/* Admitting calls to the backlog. */
#include "base/settings.h"
#include "fusion/calls.h"

#include <stdlib.h>
#include <string.h>

enum { TRUST = 8 }; /* calls that may wait in vain before a kernel's stop waiting */

void brt_announce(Storage *storage, Access access)
{
    if (!storage || !storage->member)
        return;
    Backlog *backlog = storage->device->backlog;
    backlog->read_next |= access & ACCESS_READ ? storage->member : 0;
    backlog->replaced_next |= access & ACCESS_REPLACE ? storage->member : 0;
}

void brt_catch_up_for(Storage *storage, Access access)
{
    brt_announce(storage, access);
    brt_catch_up(storage->device);
}

bool brt_has_fresh_calls(const brt_device *device)
{
    return device->backlog && device->backlog->fresh;
}

static Members enrol(Backlog *backlog, Storage *storage)
{
    if (!storage->member) {
        int place = __builtin_ctzll(~backlog->present);
        backlog->members[place] = storage;
        backlog->present |= storage->member = (Members)1 << place;
        atomic_fetch_add(&storage->references, 1);
    }
    return storage->member;
}

static bool has_room_for_members(const Backlog *backlog, const brt_kernel *kernel)
{
    return (unsigned)__builtin_popcountll(backlog->present) + kernel->parameter_count <=
           MOST_MEMBERS;
}

static size_t words_of(const brt_parameter *constant)
{
    return (BRT_SIZE_OF(constant->type) + sizeof(int64_t) - 1) / sizeof(int64_t);
}

/* The shape of the element-wise streams, if it is that of each, and each is all of its storage. */
static const View *common_shape(const Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    const Settings *settings = brt_settings();
    const View *shape = NULL;
    size_t constant_words = 0;
    if (!kernel->piece_count || (kernel->tuned && !kernel->tuned->piece_count) ||
        settings->fusion == FUSE_NEVER || settings->checks_gathers)
        return NULL;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        const Binding *binding = &launch->bindings[i];
        const View *view = &binding->view;
        if (parameter->role == BRT_ROLE_CONSTANT)
            constant_words += words_of(parameter);
        if (!view->storage || (brt_writes(parameter) && kernel->traits & BRT_TRAIT_REDUCES))
            continue;
        if (binding->scratch || binding->launch_limit || view->storage->is_exposed)
            return NULL;
        if (!brt_is_elementwise(parameter))
            continue;
        if (!brt_is_whole(view) || (shape && !brt_same_extents(view->extent, shape->extent)))
            return NULL;
        shape = view;
    }
    return shape && shape->storage->length && constant_words <= CONSTANT_WORDS ? shape : NULL;
}

static bool gathers_own_output(const Launch *launch)
{
    const brt_kernel *kernel = launch->kernel;
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        for (unsigned j = 0;
             kernel->parameters[i].role == BRT_ROLE_GATHER && j < kernel->parameter_count; j++)
            if (brt_writes(&kernel->parameters[j]) &&
                launch->bindings[j].view.storage == launch->bindings[i].view.storage)
                return true;
    return false;
}

static Backlog *backlog_of(brt_device *device)
{
    if (!device->backlog && (device->backlog = calloc(1, sizeof *device->backlog))) {
        device->backlog->device = device;
        device->catch_up = brt_catch_up;
        for (unsigned i = 0; i < MOST_CALLS; i++)
            device->backlog->calls[i] = &device->backlog->room[i];
    }
    return device->backlog;
}

/* In one kernel, a gather could see an element from before or after its store. */
static void announce_conflicts(Backlog *backlog, const Launch *launch)
{
    Members written = 0, gathered = 0;
    for (unsigned i = 0; i < backlog->count; i++) {
        written |= backlog->calls[i]->writes;
        gathered |= backlog->calls[i]->gathers;
    }
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const brt_parameter *parameter = &launch->kernel->parameters[i];
        Storage *storage = launch->bindings[i].view.storage;
        if (parameter->role == BRT_ROLE_GATHER && storage->member & written)
            brt_announce(storage, ACCESS_READ);
        else if (brt_writes(parameter) && storage->member & gathered)
            brt_announce(storage, ACCESS_MODIFY);
    }
}

static unsigned arguments_of(const Launch *launch)
{
    return launch->kernel->pieces[launch->device->runs_gpu_schedules].slot_count;
}

bool brt_can_defer(const Launch *launch)
{
    enum { LONGEST_WITH_POSITIONS = 1 << 30 }; /* lanes past the end still compute theirs */
    const View *shape = common_shape(launch);
    if (!shape || gathers_own_output(launch))
        return false;
    int64_t length = shape->storage->length;
    if (launch->kernel->traits & BRT_TRAIT_READS_POSITION &&
        (shape->extent[0] != length || length > LONGEST_WITH_POSITIONS))
        return false;
    Backlog *backlog = backlog_of(launch->device);
    if (!backlog)
        return false;
    announce_conflicts(backlog, launch);
    if (backlog->read_next || backlog->fresh == MOST_FRESH_CALLS ||
        /* NOLINTNEXTLINE(*ArrayBound): fresh calls are among those counted. */
        (backlog->fresh && backlog->calls[backlog->count - 1]->length != length) ||
        backlog->fresh_arguments + arguments_of(launch) > MOST_FUSED_ARGUMENTS ||
        !has_room_for_members(backlog, launch->kernel))
        brt_catch_up(launch->device);
    return has_room_for_members(backlog, launch->kernel);
}

/* A call that uses the result of the cheap calls just before it shows that they should wait. */
static void note_company(const Backlog *backlog, const Launch *launch)
{
    for (unsigned i = 0; backlog->opener && i < launch->kernel->parameter_count; i++)
        if (brt_is_elementwise(&launch->kernel->parameters[i]) &&
            launch->bindings[i].view.storage &&
            launch->bindings[i].view.storage->written > backlog->opened_at)
            atomic_store_explicit(brt_trust(backlog->opener), TRUST, memory_order_relaxed);
}

/* Waking the timer costs a little, which a lone call should not pay. */
static bool should_wait(Backlog *backlog, const Launch *launch)
{
    if (backlog->fresh)
        return true;
    backlog->opener = launch->kernel;
    backlog->opened_at = launch->device->issued;
    atomic_int *trust = brt_trust(launch->kernel);
    int least = brt_settings()->fusion == FUSE_ALWAYS ? -TRUST : 0;
    bool waits = false;
    for (unsigned i = 0; i < launch->kernel->parameter_count && backlog->count; i++)
        waits |= launch->bindings[i].view.storage && launch->bindings[i].view.storage->member;
    if (atomic_load_explicit(trust, memory_order_relaxed) > least)
        waits |= atomic_fetch_sub_explicit(trust, 1, memory_order_relaxed) > least;
    return waits;
}

static void record_call(Backlog *backlog, const Launch *launch, Variant *variant)
{
    Call *call = backlog->calls[backlog->count++];
    int64_t *constant = call->constants;
    call->reads = call->writes = call->gathers = 0;
    call->length = brt_volume(launch->geometry[BRT_SLOT_COUNT]);
    call->left_by = NULL;
    call->variant = variant;
    call->launch = *launch;
    call->launch.bindings = call->bindings;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const brt_parameter *parameter = &launch->kernel->parameters[i];
        Binding *binding = &call->bindings[i];
        *binding = launch->bindings[i];
        if (parameter->role == BRT_ROLE_CONSTANT) {
            binding->value = memcpy(constant, binding->value, BRT_SIZE_OF(parameter->type));
            constant += words_of(parameter);
            continue;
        }
        Members member = enrol(backlog, binding->view.storage);
        call->writes |= brt_writes(parameter) ? member : 0;
        call->reads |= brt_reads(parameter) ? member : 0;
        call->gathers |= parameter->role == BRT_ROLE_GATHER ? member : 0;
    }
    backlog->fresh++;
    backlog->fresh_arguments += arguments_of(launch);
}

brt_status brt_defer(Launch *launch, Variant *variant)
{
    Backlog *backlog = launch->device->backlog;
    note_company(backlog, launch);
    if (!should_wait(backlog, launch))
        return brt_start_map(launch, variant);
    record_call(backlog, launch, variant);
    return BRT_OK;
}

bool brt_can_feed(const Launch *launch)
{
    Backlog *backlog = launch->device->backlog;
    const View *shape = backlog ? common_shape(launch) : NULL;
    if (!shape)
        return false;
    note_company(backlog, launch);
    if (!backlog->fresh || backlog->calls[backlog->count - 1]->length != shape->storage->length ||
        !has_room_for_members(backlog, launch->kernel))
        return false;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (launch->kernel->parameters[i].role == BRT_ROLE_INPUT)
            enrol(backlog, launch->bindings[i].view.storage);
    return true;
}
