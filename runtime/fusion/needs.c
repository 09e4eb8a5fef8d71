/* Liveness over the backlog. */
#include "fusion/calls.h"

/* The calls that give `wanted` their last contents. The last contents of `ready` need none. */
static Calls slice(const Backlog *backlog, Members wanted, Members ready, Members *from_before)
{
    Calls calls = 0;
    for (unsigned i = backlog->count; i-- > 0;) {
        const Call *call = backlog->calls[i];
        ready &= ~call->writes;
        if (call->writes & wanted) {
            calls |= 1U << i;
            wanted = (wanted & ~call->writes) | (call->reads & ~ready);
        }
    }
    *from_before = wanted;
    return calls;
}

static Members written_by(const Backlog *backlog, Calls calls)
{
    Members written = 0;
    each_bit (i, calls)
        written |= backlog->calls[i]->writes;
    return written;
}

static Members released_members(const Backlog *backlog)
{
    Members released = 0;
    each_bit (i, backlog->present)
        if (atomic_load(&backlog->members[i]->references) == 1)
            released |= (Members)1 << i;
    return released;
}

/* A recipe stays one until it is used. A new result becomes one if it has been used already, since
   it is then probably a temporary. */
static Members find_candidates(const Backlog *backlog, Members fed, Storing storing)
{
    Members written = 0, by_recipes = 0, used = fed;
    for (unsigned i = backlog->count; i-- > 0;) {
        const Call *call = backlog->calls[i];
        by_recipes |= call->left_by ? call->writes & ~written : 0;
        written |= call->writes;
        used |= call->left_by ? 0 : call->reads & ~written;
    }
    return (by_recipes & ~used) | (storing == STORING_WHAT_IS_NEW ? used & ~by_recipes : 0);
}

Needs brt_find_needs(const Backlog *backlog, Members fed, Storing storing)
{
    Members released = released_members(backlog), changing = backlog->replaced_next;
    Members held = written_by(backlog, (1U << backlog->count) - 1) & ~released &
                   ~(changing & ~backlog->read_next);
    Members lazy = held & ~backlog->read_next & find_candidates(backlog, fed, storing), tried;
    Needs needs;
    do {
        tried = lazy;
        needs = (Needs){.stored = held & ~lazy};
        needs.run = slice(backlog, needs.stored | fed, 0, &needs.loaded);
        Members lost = changing | (storing == STORING_EVERYTHING ? written_by(backlog, needs.run)
                                                                 : needs.stored);
        each_bit (i, tried) {
            Members sources;
            Calls recipe = slice(backlog, (Members)1 << i, needs.stored & ~changing, &sources);
            /* A released source would be kept alive for it. */
            if ((sources | written_by(backlog, recipe)) & lost || sources & released ||
                __builtin_popcount(needs.kept | recipe) > MOST_RECIPES)
                lazy &= ~((Members)1 << i);
            else
                needs.kept |= recipe;
        }
    } while (lazy != tried);
    return needs;
}
