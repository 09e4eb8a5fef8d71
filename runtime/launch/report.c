/* Describes launches to the log and to the profile. */
#include "base/settings.h"
#include "device/profile.h"
#include "launch/launch.h"

#include <stdio.h>

static const char *const PLANS[] = {
#define X(name, spelling) spelling,
    BRT_PLANS(X)
#undef X
};

static const char *name_of(const Launch *launch, const Variant *variant)
{
    return variant->fused_name ? variant->fused_name : launch->kernel->name;
}

void brt_log_launch(const Launch *launch, const Variant *variant)
{
    if (!brt_settings()->logs)
        return;
    char flags[128] = "";
    size_t length = 0;
    for (unsigned flag = 0; flag < BRT_FLAG_COUNT; flag++)
        if (variant->flags >> flag & 1)
            length += (size_t)snprintf(flags + length, sizeof flags - length, ", %s",
                                       brt_flag_names[flag]);
    brt_log("%s over %s: %s schedule, tiles of %ux%u%s", name_of(launch, variant),
            brt_shape_text(1, launch->geometry[BRT_SLOT_COUNT]).text,
            PLANS[variant->schedule->plan], variant->schedule->block[0],
            variant->schedule->block[1], flags);
}

/* Each stream counts once, however often it is gathered. */
static size_t moved_bytes(const Launch *launch)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const brt_parameter *parameter = &launch->kernel->parameters[i];
        const View *view = &launch->bindings[i].view;
        if (brt_is_elementwise(parameter) && !(launch->kernel->traits & BRT_TRAIT_REDUCES))
            bytes += (size_t)((brt_reads(parameter) + brt_writes(parameter)) *
                              brt_volume(launch->geometry[BRT_SLOT_COUNT])) *
                     BRT_SIZE_OF(parameter->type);
        else if (view->storage)
            bytes += brt_view_bytes(view);
    }
    return bytes;
}

cl_event *brt_time_launch(const Launch *launch, const Variant *variant, bool continues)
{
    if (!brt_is_profiling())
        return NULL;
    const brt_schedule *schedule = variant->schedule;
    Activity activity = {name_of(launch, variant), "",
                         variant->fused_name ? launch->fused.moved_bytes : moved_bytes(launch),
                         continues};
    snprintf(activity.detail, sizeof activity.detail, "%s%s %ux%u",
             variant->fused_name ? "fused " : "", PLANS[schedule->plan], schedule->block[0],
             schedule->block[1]);
    return brt_time_command(launch->device, activity);
}
