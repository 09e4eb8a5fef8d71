#include "analyse/hazards.h"

#include "analyse/ranges.h"
#include "analyse/variance.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Diagnostics *diag;
    const Kernel *kernel;
    Interval *scratch;
} Reporter;

static const int64_t UNLIMITED[MAX_RANK] = {INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX};

static bool can_overrun(const Site *site)
{
    return site->shown.check != BRT_CHECK_NEVER && site->memory &&
           site->memory->guard == GUARD_FAULT;
}

static const char *describe(const Reporter *r, const RangeQuery *query, const Site *site,
                            const int64_t *extents, int dimension)
{
    char text[512];
    brt_describe_overrun(query, &site->shown, extents, dimension, r->scratch, text, sizeof text);
    return string_printf(r->arena, "%s", text);
}

/* An access that is out of range wherever it runs, or in a round that certainly runs. */
static bool report_certain_overrun(const Reporter *r, const Site *site)
{
    const brt_site *shown = &site->shown;
    const int64_t *extents = shown->parameter < 0 ? shown->extents : UNLIMITED;
    RangeQuery query = range_query(r->kernel);
    brt_bound_steps(&query, r->scratch);
    if (brt_doubtful_dimension(shown, r->scratch, extents) < 0)
        return false;
    int dimension = -1;
    for (unsigned d = 0; d < shown->rank; d++)
        if (r->scratch[shown->subscripts[d]].high < 0 ||
            r->scratch[shown->subscripts[d]].low >= extents[d])
            dimension = (int)d;
    if (dimension < 0 && (dimension = brt_find_overrun(&query, shown, extents, r->scratch)) < 0)
        return false;
    diag_error(r->diag, site->span, "this would %s; %s",
               describe(r, &query, site, extents, dimension),
               shown->parameter < 0 ? "keep the subscript below the size and from 0 up"
                                    : "a subscript starts at 0");
    return true;
}

static const Parameter *leading_parameter(const Kernel *kernel)
{
    const Parameter *leader = kernel_parameter(kernel, BRT_ROLE_OUTPUT);
    leader = leader ? leader : kernel_parameter(kernel, BRT_ROLE_INPUT);
    return leader ? leader : kernel_parameter(kernel, BRT_ROLE_SCATTER);
}

/* It must overrun for small, odd and large streams alike. The first size is the one to show. */
static void warn_of_default_domain(const Reporter *r, const Site *site)
{
    static const int64_t SIZES[] = {256, 1031, 32768};
    const char *description = NULL;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        RangeQuery query = range_query(r->kernel);
        query.knows_domain = true;
        for (unsigned d = 0; d < MAX_RANK; d++)
            query.count[d] = d < site->shown.rank ? SIZES[i] : 1;
        int dimension = brt_find_overrun(&query, &site->shown, query.count, r->scratch);
        if (dimension < 0)
            return;
        if (!description)
            description = describe(r, &query, site, query.count, dimension);
    }
    diag_warning(
        r->diag, WARN_SCATTER_RANGE, site->span,
        "by default '%s' runs once for each element of '%s', and then this is out of range",
        r->kernel->name, site->shown.array);
    diag_note(r->diag, site->span, "for example, it would %s", description);
    diag_note(r->diag, r->kernel->span,
              "guard the subscript, or set a domain with %s_on() or %s.domainSize()",
              r->kernel->name, r->kernel->name);
}

typedef struct {
    const KnownArgument *arguments, *leader;
} KnownSlots;

static bool read_known(const void *context, brt_slot slot, int64_t *bits)
{
    const KnownSlots *known = context;
    bool is_extent = slot.kind == BRT_SLOT_EXTENT || slot.kind == BRT_SLOT_UNRESIZED ||
                     slot.kind == BRT_SLOT_SHAPE;
    if (!is_extent && slot.kind != BRT_SLOT_VALUE)
        return false;
    const KnownArgument *argument =
        slot.kind == BRT_SLOT_SHAPE ? known->leader : &known->arguments[slot.parameter];
    *bits = is_extent ? argument->extents[slot.index] : argument->value;
    return argument->is_known;
}

static bool report_call(const Reporter *r, const Site *site, const KnownCall *call)
{
    assert(call->arguments);
    const KnownArgument *leader =
        &call->arguments[leading_parameter(r->kernel)
                             ? leading_parameter(r->kernel)->memory->parameter
                             : 0];
    const KnownArgument *array =
        site->shown.parameter < 0 ? NULL : &call->arguments[site->shown.parameter];
    if ((array && !array->is_known) ||
        (!call->has_domain && (!leading_parameter(r->kernel) || !leader->is_known)))
        return false;
    RangeQuery query = range_query(r->kernel);
    query.knows_domain = true;
    query.read_slot = read_known;
    query.context = &(KnownSlots){call->arguments, leader};
    memcpy(query.origin, call->origin, sizeof query.origin);
    memcpy(query.count, call->has_domain ? call->count : leader->extents, sizeof query.count);
    const int64_t *extents = array ? array->extents : site->shown.extents;
    int dimension = brt_find_overrun(&query, &site->shown, extents, r->scratch);
    if (dimension < 0)
        return false;
    diag_error(r->diag, call->span, "this call of '%s' would %s", r->kernel->name,
               describe(r, &query, site, extents, dimension));
    diag_note(r->diag, site->span, "the access is here");
    return true;
}

static void report_overruns(const Reporter *r, const Site *site, const KnownUses *uses)
{
    const Kernel *kernel = r->kernel;
    if (report_certain_overrun(r, site) || kernel->count)
        return;
    vec_each (call, uses->calls)
        if (!(kernel->traits & BRT_TRAIT_REDUCES) && report_call(r, site, call))
            return;
    const Parameter *leader = leading_parameter(kernel);
    if (!uses->sets_domain && leader && leader->memory == site->memory)
        warn_of_default_domain(r, site);
}

static void report_barrier(const Reporter *r, const Site *site)
{
    RangeQuery query = range_query(r->kernel);
    if (site->shown.guard == ALWAYS_STEP &&
        brt_splits_group(&query, site->shown.subscripts[0], r->scratch))
        diag_error(
            r->diag, site->span,
            "only part of each group reaches this syncGroup(); move it out of the condition");
    else if (site->is_suspicious)
        diag_warning(r->diag, WARN_DIVERGENT_SYNC, site->span,
                     "this syncGroup() is under a condition that can differ within a group; if it "
                     "does, the launch fails");
}

static bool varies(const Variance *variance, const Value *value)
{
    return varies_along_x(variance[value->id]) || variance[value->id].along_y;
}

/* Looks only where every instance goes. */
static void warn_of_races(const Reporter *r, const Variance *variance, const Block *block)
{
    vec_each (entry, block->values) {
        const Value *value = *entry;
        for (int i = 0; i < 2 && ir_is_control(value) && !varies(variance, value->operands[0]); i++)
            warn_of_races(r, variance, value->blocks[i]);
        if (value->opcode != IR_STORE || value->memory->space != SPACE_GLOBAL || !value->site)
            continue;
        bool one_element = true, many_values = false;
        for (unsigned i = 0; i < value->count; i++) {
            one_element &= i >= value->memory->rank || !varies(variance, value->operands[i]);
            many_values |= varies(variance, value->operands[i]);
        }
        if (one_element && many_values)
            diag_warning(r->diag, WARN_SCATTER_RACE, value->site->span,
                         "every instance stores its own value in this one element, and any of them "
                         "may win; use += or a reduction");
    }
}

void report_hazards(Arena *arena, Diagnostics *diag, const Kernel *kernel, const KnownUses *uses)
{
    const Reporter r = {arena, diag, kernel, NEW_ARRAY(arena, Interval, kernel->steps.count)};
    vec_each (site, kernel->sites) {
        if (!(*site)->memory)
            report_barrier(&r, *site);
        else if (can_overrun(*site))
            report_overruns(&r, *site, uses);
    }
    if (kernel_parameter(kernel, BRT_ROLE_SCATTER))
        warn_of_races(&r, analyse_variance(arena, kernel->routine), kernel->routine->body);
}
