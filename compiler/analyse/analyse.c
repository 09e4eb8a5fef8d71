#include "analyse/analyse.h"

#include "analyse/barriers.h"
#include "analyse/counters.h"
#include "analyse/facts.h"
#include "analyse/ranges.h"
#include "analyse/reuse.h"
#include "ir/builder.h"

static void gather_facts(Arena *arena, Kernel *kernel)
{
    resolve_updates(arena, kernel);
    find_doubtful_barriers(arena, kernel);
    analyse_ranges(arena, kernel);
    collect_facts(kernel);
}

typedef struct {
    Arena *arena;
    Kernel *kernel;
} Owner;

static void give_own_site(void *context, Value *value)
{
    const Owner *owner = context;
    if (value->site) {
        value->site = kernel_add_site(owner->arena, owner->kernel, value->site->span, value->memory,
                                      value->site->shown.writes);
    } else if (value->opcode == IR_PREMISE) {
        Site *site = kernel_add_site(owner->arena, owner->kernel, owner->kernel->span, NULL, false);
        site->shown.rank = 1;
        site->shown.extents[0] = 2 * EXACT_LIMIT + 1;
        value->site = site;
    }
}

static Value *drop_premise(Copier *c, const Value *old)
{
    return old->opcode == IR_PREMISE ? ir_copy_of(c, old->operands[0]) : NULL;
}

/* The rewrites that need the launch's consent go into a kernel of their own, with its own ranges.
 */
static Kernel *tuned_kernel(Arena *arena, Kernel *kernel)
{
    if (!kernel->sites.count || kernel->group[0] || kernel->count ||
        kernel->traits & BRT_TRAIT_REDUCES)
        return NULL;
    Routine *counted = recover_counters(arena, kernel->routine);
    Routine *hoisted = kernel->traits & BRT_TRAIT_LOOPS
                           ? hoist_gather_loop(arena, counted ? counted : kernel->routine)
                           : NULL;
    if (!counted && !hoisted)
        return NULL;
    Kernel *tuned = kernel_companion(arena, kernel, "tuned");
    tuned->parameters = kernel->parameters;
    tuned->exclusive_rank = kernel->exclusive_rank;
    tuned->routine = hoisted ? hoisted : counted;
    ir_walk(tuned->routine, give_own_site, &(Owner){arena, tuned});
    analyse_ranges(arena, tuned);
    vec_each (site, tuned->sites)
        if (!(*site)->memory && (*site)->shown.check == BRT_CHECK_ALWAYS)
            return NULL;
    tuned->routine = ir_copy(arena, tuned->routine, drop_premise, NULL);
    collect_facts(tuned);
    if (counted)
        kernel_remark(arena, tuned,
                      "subscripts and counters become ints, in launches where that is exact");
    if (hoisted)
        kernel_remark(arena, tuned, "the loop moves out of its bounds check");
    return tuned;
}

void analyse_kernel(Arena *arena, Diagnostics *diag, Kernel *kernel, const KnownUses *uses)
{
    gather_facts(arena, kernel);
    if (kernel->count)
        gather_facts(arena, kernel->count);
    report_hazards(arena, diag, kernel, uses);
    kernel->tuned = tuned_kernel(arena, kernel);
}
