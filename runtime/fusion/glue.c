/* Each stream has a tile in private memory, which the driver turns into registers. A feed loads the
   tiles, calls the pieces on them in order, and stores the tiles. */
#include "fusion/glue.h"

#include <stdio.h>
#include <stdlib.h>

static const char GLUE_SOURCE[] = {
#embed "glue.cl" suffix(, 0)
};

enum { GPU_ACCESS = 16, CPU_ACCESS = 64 };

typedef struct {
    FILE *out;
    const Chain *chain;
    bool on_gpu;
    unsigned lanes, access;       /* elements in a piece; bytes in the widest access */
    unsigned sizes[MOST_MEMBERS]; /* of each tile's element */
    uint64_t tiles;
} Writer;

static const brt_schedule *piece_of(const Writer *w, const Step *step)
{
    return &step->kernel->pieces[w->on_gpu];
}

static void measure_tiles(Writer *w, const Step *step)
{
    for (unsigned i = 0; step->kernel && i < step->kernel->parameter_count; i++) {
        const brt_parameter *parameter = &step->kernel->parameters[i];
        if (brt_has_tile(step->kernel, i)) {
            w->sizes[step->tiles[i]] = (unsigned)BRT_SIZE_OF(parameter->type);
            w->tiles |= (uint64_t)1 << step->tiles[i];
        }
    }
}

/* Enough elements for the widest accesses, unless large elements would crowd the registers. */
static unsigned choose_width(const Writer *w)
{
    unsigned width = w->lanes, largest = 1;
    each_bit (t, w->chain->loaded | w->chain->stored)
        while (width * w->sizes[t] % w->access)
            width *= 2;
    each_bit (t, w->tiles)
        largest = w->sizes[t] > largest ? w->sizes[t] : largest;
    while (width > w->lanes && width * largest > 4 * w->access)
        width /= 2;
    return width;
}

static unsigned first_step_of(const Chain *chain, unsigned step)
{
    unsigned first = 0;
    while (chain->steps[first].kernel != chain->steps[step].kernel)
        first++;
    return first;
}

/* Kernels of two files may share a name. */
static void write_pieces(const Writer *w)
{
    for (unsigned i = 0; i < w->chain->count; i++) {
        const brt_schedule *piece = piece_of(w, &w->chain->steps[i]);
        if (first_step_of(w->chain, i) == i)
            fprintf(w->out, "#define %s brt_piece%u%s#undef %s\n", piece->entry, i, piece->source,
                    piece->entry);
    }
}

static void write_arguments(const Writer *w)
{
    static const char *const TYPES[] = {
        [0] = "global void *", [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    fputs("#define BRT_FED_ARGUMENTS", w->out);
    each_bit (t, w->chain->loaded | w->chain->stored)
        fprintf(w->out, ", %sglobal uchar *restrict brt_stream%u",
                w->chain->stored >> t & 1 ? "" : "const ", (unsigned)t);
    for (unsigned i = 0; i < w->chain->count; i++) {
        const brt_schedule *piece = piece_of(w, &w->chain->steps[i]);
        for (unsigned s = 0; s < piece->slot_count; s++)
            if (brt_is_passed(piece->slots[s]))
                fprintf(w->out, ", %s brt_step%u_%u", TYPES[piece->slots[s].size], i, s);
    }
    fputs("\n", w->out);
}

static void write_calls(const Writer *w)
{
    fputs("#define BRT_CALLS(i)", w->out);
    for (unsigned i = 0; i < w->chain->count; i++) {
        const Step *step = &w->chain->steps[i];
        const brt_schedule *piece = piece_of(w, step);
        fprintf(w->out, " \\\n    brt_piece%u(", first_step_of(w->chain, i));
        for (unsigned s = 0; s < piece->slot_count; s++) {
            brt_slot slot = piece->slots[s];
            unsigned tile = step->tiles[slot.parameter];
            fputs(s ? ", " : "", w->out);
            if (brt_is_passed(slot))
                fprintf(w->out, "brt_step%u_%u", i, s);
            else if (slot.kind == BRT_SLOT_TILE)
                fprintf(w->out, "(void *)(brt_tile%u + i * %u)", tile, w->sizes[tile]);
            else
                fputs("brt_first + i", w->out);
        }
        fputs(");", w->out);
    }
    fputs("\n", w->out);
}

static void write_moves(const Writer *w, const char *verb, uint64_t tiles, unsigned width)
{
    each_bit (t, tiles) {
        unsigned bytes = width * w->sizes[t], unit = w->access;
        while (bytes % unit || unit == 32)
            unit /= 2;
        bool bypasses = verb[0] == 'P' && unit == CPU_ACCESS && !(w->chain->loaded >> t & 1);
        for (unsigned i = 0; i < bytes / unit; i++)
            fprintf(w->out, " \\\n    BRT_%s(%u, brt_tile%u, brt_stream%u + brt_first * %u, %u)",
                    bypasses ? "PUT_PAST_CACHE" : verb, unit, (unsigned)t, (unsigned)t, w->sizes[t],
                    i);
    }
}

static void write_feed(const Writer *w, const char *name, unsigned width)
{
    fprintf(w->out, "#define BRT_FEED_%s(first) do { const long brt_first = (first);", name);
    if (width < w->lanes)
        write_moves(w, "CLEAR", w->chain->loaded, w->lanes);
    write_moves(w, "GET", w->chain->loaded, width);
    for (unsigned i = 0; i < width; i += w->lanes)
        fprintf(w->out, " \\\n    BRT_CALLS(%u)", i);
    write_moves(w, "PUT", w->chain->stored, width);
    fputs(" } while (0)\n", w->out);
}

static void write_tiles(const Writer *w, unsigned width)
{
    const Step *pass = &w->chain->pass;
    fputs("#define BRT_DECLARE_TILES", w->out);
    each_bit (t, w->tiles)
        fprintf(w->out, " uchar brt_tile%u[%u] __attribute__((aligned(%zu)));", (unsigned)t,
                (width > w->lanes ? width : w->lanes) * w->sizes[t],
                w->on_gpu ? GPU_ACCESS : w->lanes * sizeof(double));
    fputs("\n", w->out);
    for (unsigned i = 0; pass->kernel && i < pass->kernel->parameter_count; i++)
        if (brt_has_tile(pass->kernel, i))
            fprintf(w->out, "#define BRT_TILE_%u (const void *)brt_tile%u\n", i, pass->tiles[i]);
}

char *brt_glue(const Chain *chain, bool on_gpu, brt_schedule *schedule)
{
    static const brt_slot SLOTS[] = {{BRT_SLOT_START, sizeof(int64_t)},
                                     {BRT_SLOT_END, sizeof(int64_t)},
                                     {BRT_SLOT_CHUNK, sizeof(int64_t)}};
    char *text = NULL;
    size_t length;
    Writer w = {open_memstream(&text, &length), chain, on_gpu, on_gpu ? 1 : BRT_CPU_LANES,
                on_gpu ? GPU_ACCESS : CPU_ACCESS};
    if (!w.out)
        return NULL;
    measure_tiles(&w, &chain->pass);
    for (unsigned i = 0; i < chain->count; i++)
        measure_tiles(&w, &chain->steps[i]);
    *schedule = chain->pass.kernel ? *piece_of(&w, &chain->pass)
                                   : (brt_schedule){on_gpu ? BRT_PLAN_WIDE : BRT_PLAN_LANES,
                                                    {choose_width(&w), 1},
                                                    .entry = "fused",
                                                    .source = "",
                                                    .slots = SLOTS,
                                                    .slot_count = sizeof SLOTS / sizeof *SLOTS};
    write_pieces(&w);
    write_arguments(&w);
    write_tiles(&w, schedule->block[0]);
    write_calls(&w);
    write_feed(&w, "TILE", schedule->block[0]);
    write_feed(&w, "ONE", 1);
    if (!chain->pass.kernel)
        fprintf(w.out, "#define BRT_WIDTH %u\n#define BRT_SPAN %s\n", schedule->block[0],
                on_gpu ? "BRT_WIDTH" : "n.chunk_x");
    fputs(GLUE_SOURCE, w.out);
    fputs(schedule->source, w.out);
    bool failed = ferror(w.out);
    if (fclose(w.out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
