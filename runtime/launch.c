/* The one function behind every stub. */
#include "launch.h"

static brt_status run(Launch *launch, const brt_domain *domain, const brt_argument *arguments)
{
    const brt_kernel *kernel = launch->kernel;
    TRY(brt_bind(launch, arguments));
    if (kernel->traits & BRT_TRAIT_DOUBLES && !launch->device->has_doubles)
        return brt_fail(BRT_ERROR_UNSUPPORTED, "it uses doubles, which %s does not have",
                        launch->device->name);
    TRY(brt_open_device(launch->device));
    TRY(brt_make_room_to_watch(launch->device));
    if (!(kernel->traits & BRT_TRAIT_REDUCES))
        return kernel->count ? brt_run_pushes(launch, domain, arguments)
                             : brt_run_map(launch, domain);
    return domain ? brt_fail(BRT_ERROR_DOMAIN, "a reduction takes no domain; pass it a view")
                  : brt_run_reduction(launch);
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

brt_status brt_launch(const brt_kernel *kernel, const brt_domain *domain,
                      const brt_argument *arguments)
{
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
        status = run(&launch, has_next ? &next : domain, arguments);
    brt_release_bindings(&launch);
    brt_unlock(launch.device);
    if (status != BRT_OK)
        spoil_outputs(kernel, arguments, status);
    return status;
}
