/* Which instances a call runs. */
#include "launch/launch.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

/* As a count: up to the end of the shape. */
#define THE_REST SIZE_MAX

brt_domain brt_domain_nd(unsigned rank, const size_t *offsets, const size_t *counts)
{
    brt_domain domain = {.rank = rank};
    for (unsigned d = 0; d < rank && rank <= BRT_MAX_RANK; d++) {
        domain.offset[d] = offsets ? offsets[rank - 1 - d] : 0;
        domain.count[d] = counts ? counts[rank - 1 - d] : 0;
    }
    return domain;
}

brt_domain brt_domain_1d(size_t offset, size_t count)
{
    return brt_domain_nd(1, &offset, &count);
}

brt_domain brt_domain_2d(size_t row, size_t column, size_t height, size_t width)
{
    return brt_domain_nd(2, (size_t[]){row, column}, (size_t[]){height, width});
}

typedef struct NextDomain NextDomain;
struct NextDomain {
    NextDomain *next;
    const brt_kernel *kernel;
    brt_domain domain;
};

static thread_local NextDomain *next_domains;
static thread_local const brt_kernel *lost_domain; /* for want of memory */

static NextDomain **link_to(const brt_kernel *kernel)
{
    NextDomain **link = &next_domains;
    while (*link && (*link)->kernel != kernel)
        link = &(*link)->next;
    return link;
}

static brt_domain *next_domain(const brt_kernel *kernel)
{
    NextDomain **link = link_to(kernel);
    if (!*link && (*link = malloc(sizeof **link)))
        **link = (NextDomain){
            NULL, kernel, {BRT_MAX_RANK, {0}, {THE_REST, THE_REST, THE_REST, THE_REST}}};
    if (!*link)
        lost_domain = kernel;
    return *link ? &(*link)->domain : NULL;
}

void brt_set_next_offset(const brt_kernel *kernel, uint4 offset)
{
    const unsigned at[] = {offset.x, offset.y, offset.z, offset.w};
    brt_domain *domain = next_domain(kernel);
    for (int d = 0; domain && d < BRT_MAX_RANK; d++)
        domain->offset[d] = at[d];
}

/* Brook+ programs write 0 or 1 for the dimensions that they do not use. */
void brt_set_next_size(const brt_kernel *kernel, uint4 size)
{
    const unsigned at[] = {size.x, size.y, size.z, size.w};
    brt_domain *domain = next_domain(kernel);
    for (int d = 0; domain && d < BRT_MAX_RANK; d++)
        domain->count[d] = at[d] || d == 0 ? at[d] : 1;
}

brt_status brt_take_next_domain(const brt_kernel *kernel, brt_domain *domain, bool *is_set)
{
    NextDomain **link = link_to(kernel), *entry = *link;
    *is_set = entry;
    if (entry) {
        *domain = entry->domain;
        *link = entry->next;
        free(entry);
    }
    if (lost_domain != kernel)
        return BRT_OK;
    lost_domain = NULL;
    return brt_out_of_memory();
}

/* The parameter whose shape is the launch's; -1 if there is none. */
static int leading_parameter(const Launch *launch)
{
    static const brt_role ORDER[] = {BRT_ROLE_OUTPUT, BRT_ROLE_INPUT, BRT_ROLE_SCATTER};
    for (size_t r = 0; r < sizeof ORDER / sizeof *ORDER; r++)
        for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
            if (launch->kernel->parameters[i].role == ORDER[r] && launch->bindings[i].view.storage)
                return (int)i;
    return -1;
}

static brt_status check_outputs(const Launch *launch, const char *leader)
{
    const int64_t *shape = launch->geometry[BRT_SLOT_SHAPE];
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const View *view = &launch->bindings[i].view;
        if (launch->kernel->parameters[i].role == BRT_ROLE_OUTPUT &&
            !brt_same_extents(view->extent, shape))
            return brt_fail(
                BRT_ERROR_ARGUMENT, "the outputs differ in shape: '%s' is %s and '%s' is %s",
                leader, brt_shape_text(launch->rank, shape).text,
                launch->kernel->parameters[i].name, brt_shape_text(view->rank, view->extent).text);
    }
    return BRT_OK;
}

/* `bound` names the stream that the domain must stay inside, if any. */
static brt_status apply_domain(Launch *launch, const brt_domain *domain, const char *bound)
{
    const size_t FARTHEST = (size_t)1 << 62;
    const int64_t *shape = launch->geometry[BRT_SLOT_SHAPE];
    int64_t *origin = launch->geometry[BRT_SLOT_ORIGIN], *count = launch->geometry[BRT_SLOT_COUNT],
            volume = 1;
    if (domain->rank < 1 || domain->rank > BRT_MAX_RANK || (bound && domain->rank < launch->rank))
        return brt_fail(BRT_ERROR_DOMAIN, "the domain has %u dimensions, but needs %u",
                        domain->rank, launch->rank);
    launch->has_own_domain = true;
    for (unsigned d = 0; d < BRT_MAX_RANK; d++) {
        size_t offset = d < domain->rank ? domain->offset[d] : 0,
               size = d < domain->rank ? domain->count[d] : 1;
        if (size == THE_REST && domain->rank == BRT_MAX_RANK && offset <= (size_t)shape[d])
            size = (size_t)shape[d] - offset;
        origin[d] = (int64_t)offset;
        count[d] = (int64_t)size;
        if (offset >= FARTHEST || size >= FARTHEST || ckd_mul(&volume, volume, count[d]))
            return brt_fail(BRT_ERROR_DOMAIN,
                            "the domain is too large: %" PRId64 " from %" PRId64 " along %c",
                            count[d], origin[d], "xyzw"[d]);
        if (bound && origin[d] + count[d] > shape[d])
            return brt_fail(
                BRT_ERROR_DOMAIN, "the domain covers [%zu, %zu) along %c, but '%s' is %s", offset,
                offset + size, "xyzw"[d], bound, brt_shape_text(launch->rank, shape).text);
    }
    return BRT_OK;
}

static brt_status check_groups(const Launch *launch)
{
    const unsigned *group = launch->kernel->group;
    const int64_t *count = launch->geometry[BRT_SLOT_COUNT],
                  size[] = {group[0], group[1], group[2], 1};
    if (!(launch->kernel->traits & BRT_TRAIT_SYNC))
        return BRT_OK;
    bool is_whole =
        brt_volume(size) == size[0]
            ? brt_volume(count) % size[0] == 0
            : count[0] % size[0] == 0 && count[1] % size[1] == 0 && count[2] % size[2] == 0;
    if (is_whole)
        return BRT_OK;
    return brt_fail(
        BRT_ERROR_DOMAIN,
        "it uses syncGroup(), so its domain must be whole groups of %s, which %s is not",
        brt_shape_text(1, size).text, brt_shape_text(1, count).text);
}

brt_status brt_check_positions(const Launch *launch)
{
    for (unsigned d = 0; d < BRT_MAX_RANK; d++) {
        unsigned bits = launch->kernel->position_bits[d];
        int64_t end = launch->geometry[BRT_SLOT_ORIGIN][d] + launch->geometry[BRT_SLOT_COUNT][d];
        for (unsigned i = 0;
             bits && launch->flags & FLAG(RESIZED) && i < launch->kernel->parameter_count; i++)
            if (launch->kernel->parameters[i].role == BRT_ROLE_INPUT)
                end = brt_max(end, launch->bindings[i].unresized[d]);
        bool is_int = bits == 31;
        int64_t limit = is_int ? INT32_MAX : ((int64_t)1 << bits) + 1;
        if (bits && end > limit)
            return brt_fail(
                BRT_ERROR_DOMAIN,
                "the domain reaches %" PRId64 " along %c, but %s is exact only up to %" PRId64,
                end - 1, "xyzw"[d], is_int ? "instance()" : "the float from indexof", limit - 1);
    }
    return BRT_OK;
}

brt_status brt_find_domain(Launch *launch, const brt_domain *domain)
{
    int leader = launch->leader = leading_parameter(launch);
    const Binding *binding = leader < 0 ? NULL : &launch->bindings[leader];
    const brt_parameter *parameter = leader < 0 ? NULL : &launch->kernel->parameters[leader];
    if (!binding && !domain)
        return brt_fail(BRT_ERROR_DOMAIN,
                        "it has no stream to take a shape from, so it needs a domain");
    launch->rank = binding ? binding->view.rank : 1;
    for (int d = 0; d < BRT_MAX_RANK; d++)
        launch->geometry[BRT_SLOT_SHAPE][d] = launch->geometry[BRT_SLOT_COUNT][d] =
            binding ? binding->view.extent[d] : 1;
    if (parameter)
        TRY(check_outputs(launch, parameter->name));

    brt_domain limited = {0};
    for (unsigned i = 0; i < launch->kernel->parameter_count && !domain; i++) {
        if (launch->bindings[i].launch_limit) {
            limited = brt_domain_1d(0, (size_t)launch->bindings[i].launch_limit - 1);
            domain = &limited;
        }
    }
    if (domain)
        TRY(apply_domain(launch, domain,
                         parameter && brt_is_elementwise(parameter) ? parameter->name : NULL));
    return check_groups(launch);
}
