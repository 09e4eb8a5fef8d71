/* Remembers the chains of calls that have run, and builds a kernel for each that has earned one. */
#include "base/clock.h"
#include "base/settings.h"
#include "fusion/glue.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FUSIONS = 128 };

/* Of a program's run time, builds may take this share, and all that fusing has saved. */
static const double BUILD_SHARE = 0.04;

struct Fusion {
    Chain chain;
    double gain;   /* the seconds that it would have saved so far */
    bool is_tried; /* and so stays for good */
    Variant *variant;
    brt_schedule schedule;
    char name[128];
    unsigned runs, recipes_wanted;
};

struct Fusions {
    double spent, saved;
    double work; /* the least time that all chains so far would take unfused */
    unsigned count;
    uint64_t hashes[MOST_FUSIONS];
    Fusion entries[MOST_FUSIONS];
};

/* One run of a chain. */
typedef struct {
    Chain chain;
    const Call *calls[MOST_CALLS];
    Storage *storages[MOST_MEMBERS]; /* by tile */
    unsigned tile_count, arguments;
    int64_t length;
    size_t bytes, bytes_apart;
} Description;

static double loaded_at;

__attribute__((constructor)) static void note_start(void)
{
    loaded_at = brt_seconds();
}

static Step step_of(Description *d, const Launch *launch)
{
    Step step = {launch->kernel, {0}};
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        if (!brt_has_tile(launch->kernel, i))
            continue;
        Storage *storage = launch->bindings[i].view.storage;
        while (step.tiles[i] < d->tile_count && d->storages[step.tiles[i]] != storage)
            step.tiles[i]++;
        if (step.tiles[i] == d->tile_count)
            d->storages[d->tile_count++] = storage;
        d->bytes_apart += (size_t)storage->length * BRT_SIZE_OF(storage->type);
    }
    return step;
}

/* Returns false if the calls cannot be one kernel. */
static bool describe(const Backlog *backlog, const Needs *needs, const Launch *pass, Description *d)
{
    const brt_device *device = backlog->device;
    Chain *chain = &d->chain;
    memset(chain, 0, offsetof(Chain, steps));
    d->tile_count = d->arguments = 0;
    d->length = 0;
    d->bytes = d->bytes_apart = 0;
    each_bit (i, needs->run) {
        const Call *call = d->calls[chain->count] = backlog->calls[i];
        const brt_schedule *piece = &call->launch.kernel->pieces[device->runs_gpu_schedules];
        chain->steps[chain->count++] = step_of(d, &call->launch);
        for (unsigned s = 0; s < piece->slot_count; s++)
            d->arguments += brt_is_passed(piece->slots[s]);
    }
    if (pass)
        chain->pass = step_of(d, pass);
    for (unsigned t = 0; t < d->tile_count; t++) {
        const Storage *storage = d->storages[t];
        bool loads = needs->loaded & storage->member, stores = needs->stored & storage->member;
        if (storage->length != (d->length = d->storages[0]->length))
            return false;
        chain->loaded |= (uint64_t)loads << t;
        chain->stored |= (uint64_t)stores << t;
        d->arguments += loads || stores;
        d->bytes += (size_t)((loads + stores) * storage->length) * BRT_SIZE_OF(storage->type);
    }
    if (pass)
        chain->flags = FLAG(ALIGNED) | (brt_is_flat(pass) ? FLAG(FLAT) : 0);
    if (!device->runs_gpu_schedules && d->bytes > device->cache_bytes)
        chain->flags |= FLAG(STREAMING);
    return chain->count + (pass != NULL) > 1 && d->arguments <= MOST_FUSED_ARGUMENTS;
}

static Fusion *look_up(Fusions *fusions, const Chain *chain)
{
    size_t size = offsetof(Chain, steps) + chain->count * sizeof(Step);
    uint64_t hash = 0, word;
    for (size_t at = 0; at < size; at += sizeof word) {
        memcpy(&word, (const char *)chain + at, sizeof word);
        hash = (hash ^ hash >> 31 ^ word) * 0x9E3779B97F4A7C15;
    }
    for (unsigned i = 0; i < fusions->count; i++)
        if (fusions->hashes[i] == hash && memcmp(&fusions->entries[i].chain, chain, size) == 0)
            return &fusions->entries[i];

    Fusion *entry = fusions->count < MOST_FUSIONS ? &fusions->entries[fusions->count++] : NULL;
    for (Fusion *old = fusions->entries, *end = entry ? old : old + MOST_FUSIONS; old < end; old++)
        if (!old->is_tried && (!entry || old->gain < entry->gain))
            entry = old;
    if (entry) {
        memcpy(&entry->chain, chain, size);
        entry->gain = 0;
        fusions->hashes[entry - fusions->entries] = hash;
    }
    return entry;
}

/* As in "scale + 3 saxpy + sum". */
static void name_chain(const Chain *chain, char *name, size_t size)
{
    size_t length = 0;
    for (unsigned i = 0, run; i < chain->count && length < size; i += run) {
        for (run = 1;
             i + run < chain->count && chain->steps[i + run].kernel == chain->steps[i].kernel;)
            run++;
        length +=
            (size_t)snprintf(name + length, size - length, "%s%.0u%s%s", i ? " + " : "",
                             run > 1 ? run : 0, run > 1 ? " " : "", chain->steps[i].kernel->name);
    }
    if (chain->pass.kernel && length < size)
        snprintf(name + length, size - length, " + %s", chain->pass.kernel->name);
}

/* A failure costs only speed. */
static void build(const Backlog *backlog, Fusion *fusion, unsigned arguments)
{
    brt_device *device = backlog->device;
    const Chain *chain = &fusion->chain;
    char *source = brt_glue(chain, device->runs_gpu_schedules, &fusion->schedule);
    fusion->is_tried = true;
    name_chain(chain, fusion->name, sizeof fusion->name);
    fusion->schedule.source = source;
    if (source)
        brt_new_variant(device, backlog->calls[0]->launch.kernel->prelude, &fusion->schedule,
                        chain->flags, arguments, &fusion->variant);
    if (fusion->variant)
        fusion->variant->fused_name = fusion->name;
    else
        brt_log("%s stays unfused: %s", fusion->name, source ? brt_failure_text() : "no memory");
    fusion->schedule.source = NULL;
    free(source);
}

/* The fastest of devices would need this long, so the estimates err on the side of waiting. */
static double least_seconds(const brt_device *device, size_t bytes, unsigned launches)
{
    return (double)bytes / (device->units * (device->is_gpu ? 25e9 : 20e9)) + 2e-6 * launches;
}

/* The driver's cache is probably as warm for the chain as it was for its members. */
static double expected_build(const brt_device *device, const Description *d)
{
    double quickest = INFINITY;
    for (unsigned i = 0; i < d->chain.count; i++)
        quickest = fmin(quickest, d->calls[i]->variant->build_seconds);
    /* PoCL does half of its work at the first launch. */
    return device->is_gpu ? quickest : 2 * quickest;
}

Fusion *brt_find_fusion(Backlog *backlog, const Needs *needs, const Launch *pass)
{
    brt_device *device = backlog->device;
    Description d;
    if (!describe(backlog, needs, pass, &d) ||
        (!backlog->fusions && !(backlog->fusions = calloc(1, sizeof *backlog->fusions))))
        return NULL;
    Fusions *fusions = backlog->fusions;
    Fusion *fusion = look_up(fusions, &d.chain);
    if (!fusion)
        return NULL;
    double apart = least_seconds(device, d.bytes_apart, d.chain.count + (pass != NULL));
    double gain = apart - least_seconds(device, d.bytes, 1);
    fusions->work += apart;
    fusions->saved += fusion->variant ? gain : 0;
    fusion->gain += gain;
    if (!fusion->is_tried) {
        double cost = expected_build(device, &d), now = brt_seconds();
        double budget = BUILD_SHARE * fmax(now - loaded_at, fusions->work) + fusions->saved;
        if (brt_settings()->fusion == FUSE_ALWAYS ||
            (fusion->gain >= cost && fusions->spent + cost <= budget)) {
            build(backlog, fusion, d.arguments);
            fusions->spent += fmax(cost, brt_seconds() - now);
        }
    }
    return fusion->variant ? fusion : NULL;
}

bool brt_recipes_are_wasteful(const Fusion *fusion)
{
    enum { LEAST_WANTED = 4 };
    return fusion->recipes_wanted >= LEAST_WANTED && 3 * fusion->recipes_wanted > fusion->runs;
}

void brt_note_recipe_wanted(Fusion *fusion)
{
    fusion->recipes_wanted++;
}

brt_status brt_run_fusion(const Backlog *backlog, Fusion *fusion, const Needs *needs, Launch *pass)
{
    static const brt_kernel MAP = {.name = "fused calls"};
    Description d;
    Word words[MOST_FUSED_ARGUMENTS], *word = words;
    describe(backlog, needs, pass, &d);
    each_bit (t, d.chain.loaded | d.chain.stored)
        *word++ = brt_buffer_word(d.storages[t]->buffer.memory);
    for (unsigned i = 0; i < d.chain.count; i++) {
        const Launch *launch = &d.calls[i]->launch;
        const brt_schedule *piece = &launch->kernel->pieces[launch->device->runs_gpu_schedules];
        for (const brt_slot *slot = piece->slots; slot < piece->slots + piece->slot_count; slot++)
            if (brt_is_passed(*slot))
                *word++ = (Word){brt_slot_value(launch, *slot), slot->size};
    }
    Binding none = {0};
    Launch launch = pass ? *pass
                         : (Launch){&MAP, backlog->device, &none,
                                    .geometry[BRT_SLOT_COUNT] = {d.length, 1, 1, 1}};
    launch.fused = (FusedArguments){words, d.arguments, d.bytes};
    fusion->runs++;
    return brt_enqueue_variant(&launch, fusion->variant);
}
