/* Running the backlog, as one kernel or call by call. */
#include "device/profile.h"
#include "fusion/calls.h"
#include "fusion/timer.h"

#include <stdio.h>

/* The error handler may use the library, so it hears of a failure only when all is in order. */
typedef struct {
    Members bad;
    brt_status status;
    const char *kernel;
    char cause[BRT_MESSAGE_SIZE - 130];
} Failure;

static void note_failure(Failure *failure, brt_status status, const Call *call)
{
    if (failure->status != BRT_OK)
        return;
    failure->status = status;
    failure->kernel = call->launch.kernel->name;
    snprintf(failure->cause, sizeof failure->cause, "%s", brt_failure_text());
}

static void spoil_members(const Backlog *backlog, const Failure *failure)
{
    char message[BRT_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%.128s: %s", failure->kernel, failure->cause);
    each_bit (i, failure->bad)
        brt_spoil(backlog->members[i], failure->status, message);
}

static void release_members(Backlog *backlog, Members members)
{
    backlog->present &= ~members;
    each_bit (i, members) {
        backlog->members[i]->member = 0;
        brt_release_storage(backlog->members[i]);
    }
}

static Members touched_by(const Backlog *backlog, Calls calls)
{
    Members touched = 0;
    each_bit (i, calls)
        touched |= backlog->calls[i]->reads | backlog->calls[i]->writes;
    return touched;
}

/* A temporary's buffer goes back as soon as it would have without the wait. */
static void run_apart(Backlog *backlog, const Needs *needs, Failure *failure)
{
    each_bit (i, needs->run | needs->kept) {
        Call *call = backlog->calls[i];
        bool is_bad = call->reads & failure->bad;
        if (!is_bad && needs->run >> i & 1) {
            if (!failure->bad)
                release_members(backlog,
                                backlog->present &
                                    ~touched_by(backlog, (needs->run >> i << i) | needs->kept));
            brt_status status = brt_start_map(&call->launch, call->variant);
            if ((is_bad = status != BRT_OK))
                note_failure(failure, status, call);
        }
        failure->bad = is_bad ? failure->bad | call->writes : failure->bad & ~call->writes;
    }
}

static bool materialize_members(const Backlog *backlog, const Needs *needs)
{
    each_bit (i, needs->loaded | needs->stored)
        if (brt_materialize(backlog->members[i], !(needs->loaded >> i & 1)) != BRT_OK)
            return false;
    return true;
}

static Fusion *choose_fusion(Backlog *backlog, Members fed, const Launch *pass, Needs *needs)
{
    if (backlog->count + (pass != NULL) < 2)
        return NULL;
    *needs = brt_find_needs(backlog, fed, STORING_WHAT_IS_NEW);
    Fusion *fusion = brt_find_fusion(backlog, needs, pass);
    if (fusion && brt_recipes_are_wasteful(fusion)) {
        *needs = brt_find_needs(backlog, fed, STORING_WHAT_IS_HELD);
        fusion = brt_find_fusion(backlog, needs, pass);
    }
    return fusion && materialize_members(backlog, needs) ? fusion : NULL;
}

/* Leaves only the recipes. */
static void retire(Backlog *backlog, const Needs *needs, Fusion *fusion)
{
    release_members(backlog, backlog->present & ~touched_by(backlog, needs->kept));
    unsigned kept = 0;
    for (unsigned i = 0; i < backlog->count; i++) {
        Call *call = backlog->calls[i];
        if (call->left_by && needs->run >> i & 1)
            brt_note_recipe_wanted(call->left_by);
        if (!call->left_by && !((needs->run | needs->kept) >> i & 1))
            brt_count_unneeded(call->launch.kernel->name);
        if (needs->kept >> i & 1) {
            call->left_by = call->left_by ? call->left_by : fusion;
            backlog->calls[i] = backlog->calls[kept];
            backlog->calls[kept++] = call;
        }
    }
    backlog->count = kept;
    backlog->fresh = backlog->fresh_arguments = 0;
    backlog->read_next = backlog->replaced_next = 0;
}

static brt_status run(Backlog *backlog, Members fed, Launch *pass, bool *is_fed)
{
    Needs needs;
    Failure failure; /* its text is too long to clear on every run */
    failure.bad = 0;
    failure.kernel = NULL;
    failure.status = BRT_OK;
    Fusion *fusion = choose_fusion(backlog, fed, pass, &needs);
    if (fusion) {
        brt_status status = brt_run_fusion(backlog, fusion, &needs, pass);
        if (status != BRT_OK) {
            note_failure(&failure, status, backlog->calls[__builtin_ctz(needs.run)]);
            each_bit (i, needs.run)
                failure.bad |= backlog->calls[i]->writes;
            each_bit (i, needs.kept)
                failure.bad |=
                    backlog->calls[i]->reads & failure.bad ? backlog->calls[i]->writes : 0;
        }
        each_bit (i, needs.loaded | needs.stored)
            backlog->members[i]->buffer.last_use = backlog->device->issued;
        each_bit (i, needs.stored)
            backlog->members[i]->written = backlog->device->issued;
    } else {
        backlog->read_next |= fed;
        needs = brt_find_needs(backlog, 0, STORING_EVERYTHING);
        run_apart(backlog, &needs, &failure);
    }
    if (failure.status != BRT_OK)
        spoil_members(backlog, &failure);
    retire(backlog, &needs, fusion);
    *is_fed = fusion;
    if (failure.status != BRT_OK)
        brt_report(brt_fail(failure.status, "%s", failure.cause), failure.kernel);
    return fusion ? failure.status : BRT_OK;
}

void brt_catch_up(brt_device *device)
{
    Backlog *backlog = device ? device->backlog : NULL;
    bool is_fused;
    if (!backlog)
        return;
    backlog->opener = NULL;
    if (!backlog->present)
        return;
    run(backlog, 0, NULL, &is_fused);
    brt_submit(device);
}

brt_status brt_feed(Launch *pass, const brt_schedule *schedule, bool *is_done)
{
    Backlog *backlog = pass->device->backlog;
    const brt_schedule *piece = &pass->kernel->pieces[pass->device->runs_gpu_schedules];
    Members fed = 0;
    for (unsigned i = 0; i < pass->kernel->parameter_count; i++)
        if (pass->kernel->parameters[i].role == BRT_ROLE_INPUT)
            fed |= pass->bindings[i].view.storage->member;
    backlog->opener = NULL;
    if (schedule->plan == piece->plan && pass->flags & FLAG(ALIGNED)) {
        TRY(run(backlog, fed, pass, is_done));
        brt_submit(pass->device);
        return BRT_OK;
    }
    backlog->read_next |= fed;
    brt_catch_up(pass->device);
    *is_done = false;
    return BRT_OK;
}
