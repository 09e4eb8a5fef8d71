/* What every stub calls. */
#include "api/passes.h"
#include "fusion/backlog.h"
#include "fusion/timer.h"

typedef enum { NO_SCAN, INCLUSIVE_SCAN, EXCLUSIVE_SCAN } Scan;

static brt_status defer_map(Launch *launch)
{
    Variant *variant;
    TRY(brt_plan_map(launch, NULL, &variant));
    TRY(brt_defer(launch, variant));
    brt_note_outputs(launch);
    return BRT_OK;
}

/* Tells the backlog what the call will do, and returns whether the call may be a long one. */
static bool announce_arguments(const Launch *launch, bool is_partial)
{
    enum { LONG_BYTES = 16 << 20 };
    const brt_kernel *kernel = launch->kernel;
    bool is_long = kernel->traits & BRT_TRAIT_LOOPS;
    for (unsigned i = 0; i < brt_argument_count(kernel); i++)
        is_partial |= launch->bindings[i].launch_limit != 0;
    for (unsigned i = 0; i < brt_argument_count(kernel); i++) {
        const brt_parameter *parameter = &kernel->parameters[i];
        const View *view = &launch->bindings[i].view;
        if (!view->storage)
            continue;
        brt_announce(view->storage,
                     !brt_writes(parameter) ? ACCESS_READ
                     : is_partial || brt_reads(parameter) || parameter->role == BRT_ROLE_SCATTER
                         ? ACCESS_MODIFY
                         : brt_writing(view));
        is_long |= brt_view_bytes(view) >= LONG_BYTES;
    }
    return is_long;
}

static brt_status run(Launch *launch, const brt_domain *domain, Scan scan,
                      const brt_argument *arguments)
{
    const brt_kernel *kernel = launch->kernel;
    TRY(brt_bind(launch, arguments));
    if (kernel->traits & BRT_TRAIT_DOUBLES && !launch->device->has_doubles)
        return brt_fail(BRT_ERROR_UNSUPPORTED, "it uses doubles, which %s does not have",
                        launch->device->name);
    TRY(brt_open_device(launch->device));
    TRY(brt_make_room_to_watch(launch->device));
    bool reduces = kernel->traits & BRT_TRAIT_REDUCES;
    if (!reduces && !domain && brt_can_defer(launch))
        return defer_map(launch);
    if (reduces && !domain && !scan && brt_can_feed(launch))
        return brt_run_reduction(launch, true);
    bool is_long =
        announce_arguments(launch, domain || brt_scan_keeps_first(kernel, scan == EXCLUSIVE_SCAN));
    brt_catch_up(launch->device);
    if (is_long && !launch->device->shares_host_memory)
        TRY(brt_place_marker(launch->device));
    if (!reduces)
        return kernel->count ? brt_run_pushes(launch, domain, arguments)
                             : brt_run_map(launch, domain);
    if (domain)
        return brt_fail(BRT_ERROR_DOMAIN, "a reduction takes no domain; pass it a view");
    return scan ? brt_run_scan(launch, scan == EXCLUSIVE_SCAN) : brt_run_reduction(launch, false);
}

static void spoil_outputs(const brt_kernel *kernel, const brt_argument *arguments,
                          brt_status status)
{
    brt_conclude(status, kernel->name, NULL);
    for (unsigned i = 0; i < brt_argument_count(kernel); i++) {
        if (!brt_writes(&kernel->parameters[i]))
            continue;
        brt_conclude(status, kernel->name, arguments[i].stream);
        if (arguments[i].host)
            brt_poison(kernel->parameters[i].type, (void *)arguments[i].host);
    }
}

/* Its outputs cannot be told from its inputs, so all are marked. */
static brt_status refuse_stale_stub(const brt_argument *arguments)
{
    brt_status status =
        brt_fail(BRT_ERROR_UNSUPPORTED, "it is from another release of brcc than "
                                        "libbrook is; run brcc on its file again, and rebuild");
    for (; arguments->stream || arguments->host; arguments++)
        brt_conclude(status, "a kernel", arguments->stream);
    return brt_conclude(status, "a kernel", NULL);
}

static brt_status call(const brt_kernel *kernel, const brt_domain *domain, Scan scan,
                       const brt_argument *arguments)
{
    if (kernel->version != BRT_DESCRIPTOR_VERSION)
        return refuse_stale_stub(arguments);
    Binding bindings[kernel->parameter_count + 1];
    Launch launch = {.kernel = kernel, .bindings = bindings};
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        bindings[i] = (Binding){0};
        if (!launch.device && i < brt_argument_count(kernel))
            launch.device = brt_device_of(arguments[i].stream);
    }
    brt_domain next;
    bool has_next = false;
    brt_status status = domain ? BRT_OK : brt_take_next_domain(kernel, &next, &has_next);
    if (!launch.device)
        launch.device = brt_current_device();

    brt_lock(launch.device);
    if (status == BRT_OK)
        status = run(&launch, has_next ? &next : domain, scan, arguments);
    brt_release_bindings(&launch);
    if (launch.device)
        brt_submit(launch.device);
    brt_unlock(launch.device);
    if (status != BRT_OK)
        spoil_outputs(kernel, arguments, status);
    return status;
}

brt_status brt_launch(const brt_kernel *kernel, const brt_domain *domain,
                      const brt_argument *arguments)
{
    return call(kernel, domain, NO_SCAN, arguments);
}

brt_status brt_launch_scan(const brt_kernel *kernel, int is_exclusive,
                           const brt_argument *arguments)
{
    return call(kernel, NULL, is_exclusive ? EXCLUSIVE_SCAN : INCLUSIVE_SCAN, arguments);
}
