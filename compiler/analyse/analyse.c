#include "analyse/analyse.h"

#include "analyse/barriers.h"
#include "analyse/facts.h"
#include "analyse/ranges.h"

static void gather_facts(Arena *arena, Kernel *kernel)
{
    resolve_updates(arena, kernel);
    find_doubtful_barriers(arena, kernel);
    analyse_ranges(arena, kernel);
    collect_facts(kernel);
}

void analyse_kernel(Arena *arena, Diagnostics *diag, Kernel *kernel, const KnownUses *uses)
{
    gather_facts(arena, kernel);
    if (kernel->count)
        gather_facts(arena, kernel->count);
    report_hazards(arena, diag, kernel, uses);
}
