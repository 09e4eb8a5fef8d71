/* A gather loop on a CPU. For a strip of columns, the loads that vary along x are packed into a
   panel that fits the first-level cache, and every tile of rows runs that block of rounds over it.
   What the loop carries waits in memory from one block to the next; the rest of the instance is
   cheap, and is simply worked out again. */
#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/shared_loop.h"

#include <assert.h>

enum { PANEL_BYTES = 16 << 10, LEAST_BLOCK = 16 };

typedef struct {
    SharedLoop loop;
    Tile tile;
    int64_t block;
    Value *is_first, *rounds; /* of the block */
    Value *tile_number;       /* within the chunk */
} Panels;

static Value *place_in_panel(Builder *b, const Panels *p, Value *round, unsigned column)
{
    return add_scaled(b, ir_integer(b, INT, column), round, ir_integer(b, INT, p->tile.width));
}

static void pack(Builder *b, const Panels *p, Value *const origin[MAX_RANK], Value *first_round)
{
    Value *one = ir_integer(b, INT, 1),
          *position[MAX_RANK] = {origin[0], origin[1], origin[2], origin[3]};
    CountedLoop rounds = ir_for(b, "round", ir_integer(b, INT, 0), p->rounds, one, one);
    Value *round = ir_binary(b, OP_ADD, ir_convert(b, INT, first_round), rounds.counter);
    for (size_t i = 0; i < p->loop.found.loads.count; i++) {
        const SharedLoad *shared = &p->loop.found.loads.items[i];
        for (unsigned column = 0; column < p->tile.width && shared->axis == 0;
             column += p->tile.lanes) {
            position[0] = ir_offset(b, origin[0], column);
            Value **fields =
                fetch_shared(b, &p->loop, shared, position, round, false, p->tile.lanes, false);
            for (unsigned f = 0; f < shared->load->memory->element->width; f++)
                write_vector(b, p->loop.copies[i][f], place_in_panel(b, p, rounds.counter, column),
                             fields[f]);
        }
    }
    ir_end_for(b, rounds);
}

static Value **load_packed(Widener *w, const Value *load, Copy copy)
{
    const Panels *p = w->instance->context;
    int index = shared_index(&p->loop, load);
    if (index < 0 || !p->loop.copies[index])
        return NULL;
    Value *place = place_in_panel(w->b, p, p->loop.round, copy.x * p->tile.lanes);
    Value **fields = NEW_ARRAY(w->b->arena, Value *, load->memory->element->width);
    for (unsigned f = 0; f < load->memory->element->width; f++)
        fields[f] =
            read_vector(w->b, p->loop.copies[index][f], place, p->tile.lanes, ALIGNED_TO_VECTOR);
    return fields;
}

static void widen_block_of_rounds(Widener *w, Region region)
{
    Builder *b = w->b;
    Panels *p = w->instance->context;
    CarriedList carried = carry_phis(w, p->loop.found.loop, region);
    const Memory **saved = NEW_ARRAY(b->arena, const Memory *, carried.count);
    ir_if(b, ir_not(b, p->is_first));
    for (size_t i = 0; i < carried.count; i++) {
        const Value *value = ir_get(b, carried.items[i].variable);
        saved[i] = scratch_memory(b, "saved", SPACE_PRIVATE,
                                  numeric_type(value->type == BOOL ? INT : value->type, 1),
                                  (int64_t)value->lanes * BRT_PANEL_ROWS / p->tile.height);
        Value *place = ir_exact(b, OP_MUL, p->tile_number, ir_integer(b, INT, value->lanes));
        ir_set(b, carried.items[i].variable,
               ir_convert(b, value->type,
                          read_vector(b, saved[i], place, value->lanes, ALIGNED_TO_VECTOR)));
    }
    ir_end_if(b);
    widen_rounds(w, &p->loop, carried, region, p->rounds, 0);
    for (size_t i = 0; i < carried.count; i++) {
        Value *value = ir_get(b, carried.items[i].variable);
        write_vector(b, saved[i],
                     ir_exact(b, OP_MUL, p->tile_number, ir_integer(b, INT, value->lanes)),
                     ir_convert(b, saved[i]->element->scalar, value));
    }
    read_carried(w, carried);
}

static void run_strip(Builder *b, Panels *p, Value *origin[MAX_RANK], Value *first_row,
                      Value *end_row)
{
    Value *zero = ir_integer(b, LONG, 0), *one = ir_integer(b, LONG, 1),
          *block = ir_integer(b, LONG, p->block);
    Value *height = ir_integer(b, LONG, p->tile.height);
    /* A loop with no rounds still needs one pass, for the stores. */
    CountedLoop blocks =
        ir_for(b, "block", zero, ir_binary(b, OP_MAX, p->loop.rounds, one), one, block);
    Value *left = ir_exact(b, OP_SUB, p->loop.rounds, blocks.counter);
    p->is_first = ir_binary(b, OP_EQ, blocks.counter, zero);
    p->rounds = ir_convert(b, INT, ir_binary(b, OP_MIN, left, block));
    p->loop.given[GIVEN_MAY_STORE] = ir_binary(b, OP_LE, left, block);
    origin[1] = first_row;
    pack(b, p, origin, blocks.counter);

    CountedLoop rows = ir_for(b, "y", first_row, end_row, one, height);
    p->loop.given[GIVEN_OWN_Y] = rows.counter;
    p->tile_number =
        ir_exact(b, OP_DIV, ir_convert(b, INT, ir_exact(b, OP_SUB, rows.counter, first_row)),
                 ir_convert(b, INT, height));
    origin[1] = inside_domain(b, 1, rows.counter, p->tile.height);
    widen(b, &p->loop.instance, p->tile, origin);
    ir_end_for(b, rows);
    ir_end_for(b, blocks);
}

/* What a panel holds for one column and round. */
static size_t column_bytes(const SharedLoop *loop)
{
    size_t bytes = 0;
    vec_each (shared, loop->found.loads)
        bytes += shared->axis == 0 ? shared->load->memory->element->size : 0;
    return bytes;
}

Routine *grid_of_panels(Arena *arena, const Routine *routine, Tile tile)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Panels p = {.tile = tile};
    begin_shared_loop(b, routine, &p.loop);
    size_t row_bytes = tile.width * column_bytes(&p.loop);
    assert(row_bytes > 0);
    p.block = PANEL_BYTES / (int64_t)row_bytes;
    if (p.block < LEAST_BLOCK)
        return NULL;
    for (size_t i = 0; i < p.loop.found.loads.count; i++)
        if (p.loop.found.loads.items[i].axis == 0)
            allocate_copies(b, &p.loop, i, SPACE_PRIVATE, p.block * tile.width);
    Instance *instance = &p.loop.instance;
    instance->context = &p;
    instance->load = load_packed;
    instance->loop = p.loop.found.loop;
    instance->widen_loop = widen_block_of_rounds;

    Value *origin[MAX_RANK], *start[2], *end[2];
    find_chunk(b, BRT_SLOT_CHUNK, false, start, end);
    find_plane(b, 1, origin);
    CountedLoop strips =
        ir_for(b, "x", start[0], end[0], ir_integer(b, LONG, 1), ir_integer(b, LONG, tile.width));
    p.loop.given[GIVEN_OWN_X] = strips.counter;
    origin[0] = inside_domain(b, 0, strips.counter, tile.width);
    run_strip(b, &p, origin, start[1], end[1]);
    ir_end_for(b, strips);
    return ir_finish(b);
}
