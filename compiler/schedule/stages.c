/* A gather loop on a GPU. A group of work-items loads each block of rounds into local memory
   together, fetching the next block while it works on this one. */
#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/shared_loop.h"

enum {
    CHUNK = BRT_STAGED_CHUNK,
    MEMBERS = BRT_STAGED_COLUMNS * BRT_STAGED_ROWS,
    LOCAL_BYTES = 40 << 10,
    MOST_UNROLLED = 640, /* values; the driver's build takes longer with each */
    BLOCK_WORK = 512,    /* rounds times instances, from one barrier to the next */
    MOST_BLOCK = 16,
};

static const int64_t SEATS[2] = {BRT_STAGED_COLUMNS, BRT_STAGED_ROWS};

typedef struct {
    SharedLoop loop;
    int64_t side;  /* a work-item's instances along each axis */
    int64_t block; /* rounds that are staged together */
    Value *id, *seat[2], *corner[MAX_RANK];
    Value *first_row; /* of the block that is being worked on */
} Stages;

static Value *number(Builder *b, int64_t value)
{
    return ir_integer(b, INT, value);
}

/* The group's instances along an axis. */
static int64_t extent_of(const Stages *s, unsigned axis)
{
    return s->side * SEATS[axis];
}

static bool lies_along_rounds(const SharedLoad *shared)
{
    return shared->follows_counter && !shared->follows_position;
}

/* In local memory each round has a row. All work-items' first chunks lie side by side, then their
   second ones, so that reading them meets no bank twice. The padding does the same for writing. */
static int64_t chunk_start(const SharedLoad *shared, int64_t chunk)
{
    return chunk * CHUNK * (SEATS[shared->axis] + (lies_along_rounds(shared) ? 2 : 4));
}

static int64_t pitch_of(const Stages *s, const SharedLoad *shared)
{
    return chunk_start(shared, s->side / CHUNK - 1) + CHUNK * (SEATS[shared->axis] + 1);
}

static Value *place_in_row(Builder *b, const Stages *s, const SharedLoad *shared, Value *position)
{
    Value *within = ir_binary(b, OP_AND, position, number(b, s->side - 1));
    Value *seat = ir_exact(b, OP_DIV, position, number(b, s->side));
    Value *chunk = add_scaled(b, ir_binary(b, OP_AND, within, number(b, CHUNK - 1)),
                              ir_exact(b, OP_DIV, within, number(b, CHUNK)),
                              number(b, chunk_start(shared, 1)));
    return add_scaled(b, chunk, seat, number(b, CHUNK));
}

/* One chunk on its way from global to local memory. */
typedef struct {
    size_t load;
    Value *place, **fields;
} Parcel;

typedef VEC(Parcel) Parcels;

/* Neighbouring work-items fetch neighbouring elements, whichever way the array lies. */
static Parcels fetch_block(Builder *b, const Stages *s, Value *first_round)
{
    Parcels parcels = {0};
    vec_each (shared, s->loop.found.loads) {
        bool along_rounds = lies_along_rounds(shared);
        int64_t extent = extent_of(s, shared->axis);
        Value *chunks = number(b, (along_rounds ? s->block : extent) / CHUNK);
        for (int64_t at = 0; at < s->block * extent / CHUNK; at += MEMBERS) {
            Value *along = ir_exact(
                b, OP_MUL, ir_binary(b, OP_AND, s->id, ir_offset(b, chunks, -1)), number(b, CHUNK));
            Value *across =
                ir_offset(b, ir_exact(b, OP_DIV, s->id, chunks), at / chunks->number.integer);
            Value *round = along_rounds ? along : across, *offset = along_rounds ? across : along,
                  *position[MAX_RANK];
            for (unsigned d = 0; d < MAX_RANK; d++)
                position[d] = d == shared->axis
                                  ? ir_exact(b, OP_ADD, s->corner[d], ir_convert(b, LONG, offset))
                                  : s->corner[d];
            Value **fields =
                fetch_shared(b, &s->loop, shared, position,
                             ir_binary(b, OP_ADD, ir_convert(b, INT, first_round), round),
                             along_rounds, CHUNK, true);
            vec_push(b->arena, parcels,
                     (Parcel){(size_t)(shared - s->loop.found.loads.items),
                              add_scaled(b, place_in_row(b, s, shared, offset), round,
                                         number(b, pitch_of(s, shared))),
                              fields});
        }
    }
    return parcels;
}

static void deliver(Builder *b, const Stages *s, Parcels parcels, Value *first_row)
{
    vec_each (parcel, parcels) {
        const SharedLoad *shared = &s->loop.found.loads.items[parcel->load];
        int64_t pitch = pitch_of(s, shared);
        Value *place = add_scaled(b, parcel->place, first_row, number(b, pitch));
        for (unsigned f = 0; f < shared->load->memory->element->width; f++) {
            const Memory *copy = s->loop.copies[parcel->load][f];
            for (int i = 0; i < CHUNK && lies_along_rounds(shared); i++)
                write_vector(b, copy, ir_offset(b, place, i * pitch),
                             ir_lane(b, parcel->fields[f], number(b, i)));
            if (!lies_along_rounds(shared))
                write_vector(b, copy, place, parcel->fields[f]);
        }
    }
    ir_barrier(b, SPACE_LOCAL);
}

static Value **load_staged(Widener *w, const Value *load, Copy copy)
{
    Builder *b = w->b;
    const Stages *s = w->instance->context;
    int index = shared_index(&s->loop, load);
    if (index < 0)
        return NULL;
    const SharedLoad *shared = &s->loop.found.loads.items[index];
    unsigned axis = shared->axis, within = axis ? copy.y : copy.x,
             width = load->memory->element->width;
    Value *pitch = number(b, pitch_of(s, shared));
    Value *first =
        add_scaled(b, ir_exact(b, OP_MUL, s->first_row, pitch), s->seat[axis], number(b, CHUNK));
    Value *row = add_scaled(b, first, s->loop.round, pitch);
    Value **fields = NEW_ARRAY(b->arena, Value *, width);
    for (unsigned f = 0; f < width; f++) {
        /* Reads of writable memory are not merged, so each chunk's first copy reads it for all. */
        Copy before = {copy.x - (axis == 0), copy.y - (axis == 1)};
        Value *chunk = within % CHUNK
                           ? slot_of(w, load, before)->fields[f]->operands[0]
                           : read_vector(b, s->loop.copies[index][f],
                                         ir_offset(b, row, chunk_start(shared, within / CHUNK)),
                                         CHUNK, ALIGNED_TO_VECTOR);
        fields[f] = ir_lane(b, chunk, number(b, within % CHUNK));
    }
    return fields;
}

/* The heavier the body, the less unrolling gains. */
static unsigned rounds_to_unroll(const Stages *s)
{
    int64_t rounds = s->block;
    while (rounds > 1 && rounds * s->side * s->side * s->loop.found.work > MOST_UNROLLED)
        rounds /= 2;
    return (unsigned)rounds;
}

static void widen_staged_loop(Widener *w, Region region)
{
    Builder *b = w->b;
    Stages *s = w->instance->context;
    CarriedList carried = carry_phis(w, s->loop.found.loop, region);
    Value *zero = ir_integer(b, LONG, 0), *block = ir_integer(b, LONG, s->block);
    Variable *row = ir_variable(b, "row", number(b, 0));
    deliver(b, s, fetch_block(b, s, zero), number(b, 0));

    /* A ragged last block moves back to end with the loop, so its fetch needs no clamps. */
    s->loop.fetches_real_rounds = true;
    Value *last = ir_offset(b, s->loop.rounds, -s->block);
    CountedLoop blocks = ir_for(b, "block", zero, s->loop.rounds, block, block);
    Parcels next =
        fetch_block(b, s, ir_binary(b, OP_MIN, ir_offset(b, blocks.counter, s->block), last));
    s->first_row = ir_get(b, row);
    widen_rounds(w, &s->loop, carried, region, number(b, s->block), rounds_to_unroll(s));
    ir_set(b, row, ir_binary(b, OP_XOR, s->first_row, number(b, s->block)));
    deliver(b, s, next, ir_get(b, row));
    Value *done = ir_end_for(b, blocks);

    Value *repeated = ir_exact(b, OP_SUB, done, ir_binary(b, OP_MAX, last, zero));
    s->first_row = ir_exact(b, OP_ADD, ir_get(b, row), ir_convert(b, INT, repeated));
    widen_rounds(w, &s->loop, carried, region,
                 ir_convert(b, INT, ir_exact(b, OP_SUB, s->loop.rounds, done)), 1);
    read_carried(w, carried);
}

/* 32 work-items in a row of ids form 8 columns by 4 rows, which read the fewest distinct chunks. */
static void take_seat(Builder *b, Stages *s)
{
    Value *id = s->id = ir_binary(b, OP_AND, ir_convert(b, INT, work_item(b, "get_local_id", 0)),
                                  number(b, MEMBERS - 1));
    s->seat[0] =
        ir_binary(b, OP_OR, ir_binary(b, OP_AND, id, number(b, 7)),
                  ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 2)), number(b, 8)));
    s->seat[1] = ir_binary(
        b, OP_OR, ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 3)), number(b, 3)),
        ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 4)), number(b, 4)));
}

/* Two blocks: the one that is being worked on, and the next. */
static int64_t staged_length(const Stages *s, const SharedLoad *shared)
{
    return 2 * s->block * pitch_of(s, shared);
}

static int64_t staged_bytes(const Stages *s)
{
    int64_t bytes = 0;
    vec_each (shared, s->loop.found.loads)
        bytes += staged_length(s, shared) * shared->load->memory->element->size;
    return bytes;
}

Routine *grid_of_stages(Arena *arena, const Routine *routine, Tile tile)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Stages s = {.side = tile.width, .block = MOST_BLOCK};
    begin_shared_loop(b, routine, &s.loop);
    while (s.block * s.side * s.side > BLOCK_WORK || staged_bytes(&s) > LOCAL_BYTES)
        s.block /= 2;
    if (s.block * extent_of(&s, 1) < (int64_t)CHUNK * MEMBERS)
        return NULL;
    for (size_t i = 0; i < s.loop.found.loads.count; i++)
        allocate_copies(b, &s.loop, i, SPACE_LOCAL,
                        staged_length(&s, &s.loop.found.loads.items[i]));

    take_seat(b, &s);
    find_plane(b, 1, s.corner);
    Value *origin[MAX_RANK] = {NULL, NULL, s.corner[2], s.corner[3]};
    for (unsigned axis = 0; axis < 2; axis++) {
        Value *own = s.loop.given[GIVEN_OWN_X + axis] =
            add_scaled(b, geometry(b, BRT_SLOT_START, axis), work_item(b, "get_group_id", axis),
                       ir_integer(b, LONG, extent_of(&s, axis)));
        s.corner[axis] = inside_domain(b, axis, own, extent_of(&s, axis));
        origin[axis] = add_scaled(b, s.corner[axis], ir_convert(b, LONG, s.seat[axis]),
                                  ir_integer(b, LONG, s.side));
    }
    s.loop.given[GIVEN_MAY_STORE] = ir_integer(b, BOOL, true);
    Instance *instance = &s.loop.instance;
    instance->context = &s;
    instance->load = load_staged;
    instance->loop = s.loop.found.loop;
    instance->widen_loop = widen_staged_loop;
    widen(b, instance, tile, origin);
    return ir_finish(b);
}
