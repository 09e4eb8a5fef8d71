/* A gather loop on a GPU. A square group of work-items loads each block of rounds into local memory
   together, fetching the next block while it works on this one. */
#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/shared_loop.h"

enum {
    CHUNK = 4, /* scalars in one access */
    LOCAL_BYTES = 40 << 10,
    MOST_BLOCK = 16,
};

typedef struct {
    SharedLoop loop;
    int64_t side, extent; /* instances along an axis: of a work-item, and of the group */
    int64_t block, pitch; /* rounds in a block, and the length of each one's row in local memory */
    Value *id, *seat[2], *corner[MAX_RANK];
    Value *buffer; /* where the block that is being worked on starts */
} Stages;

static Value *number(Builder *b, int64_t value)
{
    return ir_integer(b, INT, value);
}

/* All work-items' first chunks lie side by side, then their second ones, so that reading them
   meets no bank twice. The padding does the same for writing. */
static int64_t chunk_start(const Stages *s, int64_t chunk)
{
    return chunk * (s->extent / (s->side / CHUNK) + CHUNK);
}

static Value *place_in_row(Builder *b, const Stages *s, Value *position)
{
    Value *within = ir_binary(b, OP_AND, position, number(b, s->side - 1));
    Value *seat = ir_exact(b, OP_DIV, position, number(b, s->side));
    Value *chunk =
        add_scaled(b, ir_binary(b, OP_AND, within, number(b, CHUNK - 1)),
                   ir_exact(b, OP_DIV, within, number(b, CHUNK)), number(b, chunk_start(s, 1)));
    return add_scaled(b, chunk, seat, number(b, CHUNK));
}

/* One chunk on its way from global to local memory. */
typedef struct {
    size_t load;
    Value *place, **fields;
    bool along_rounds;
} Parcel;

typedef VEC(Parcel) Parcels;

/* Neighbouring work-items fetch neighbouring elements, whichever way the array lies. */
static Parcels fetch_block(Builder *b, const Stages *s, Value *first_round)
{
    Parcels parcels = {0};
    vec_each (shared, s->loop.found.loads) {
        bool along_rounds = shared->follows_counter && !shared->follows_position;
        Value *chunks = number(b, (along_rounds ? s->block : s->extent) / CHUNK);
        for (int64_t at = 0; at < s->block * s->extent / CHUNK; at += BRT_WORK_GROUP) {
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
                              add_scaled(b, place_in_row(b, s, offset), round, number(b, s->pitch)),
                              fields, along_rounds});
        }
    }
    return parcels;
}

static void deliver(Builder *b, const Stages *s, Parcels parcels, Value *buffer)
{
    vec_each (parcel, parcels) {
        Value *place = ir_exact(b, OP_ADD, buffer, parcel->place);
        for (unsigned f = 0;
             f < s->loop.found.loads.items[parcel->load].load->memory->element->width; f++) {
            const Memory *copy = s->loop.copies[parcel->load][f];
            for (int i = 0; i < CHUNK && parcel->along_rounds; i++)
                write_vector(b, copy, ir_offset(b, place, i * s->pitch),
                             ir_lane(b, parcel->fields[f], number(b, i)));
            if (!parcel->along_rounds)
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
    unsigned axis = s->loop.found.loads.items[index].axis, within = axis ? copy.y : copy.x,
             width = load->memory->element->width;
    Value *row = add_scaled(b, add_scaled(b, s->buffer, s->seat[axis], number(b, CHUNK)),
                            s->loop.round, number(b, s->pitch));
    Value **fields = NEW_ARRAY(b->arena, Value *, width);
    for (unsigned f = 0; f < width; f++) {
        /* Reads of writable memory are not merged, so each chunk's first copy reads it for all. */
        Copy before = {copy.x - (axis == 0), copy.y - (axis == 1)};
        Value *chunk = within % CHUNK
                           ? slot_of(w, load, before)->fields[f]->operands[0]
                           : read_vector(b, s->loop.copies[index][f],
                                         ir_offset(b, row, chunk_start(s, within / CHUNK)), CHUNK,
                                         ALIGNED_TO_VECTOR);
        fields[f] = ir_lane(b, chunk, number(b, within % CHUNK));
    }
    return fields;
}

static void widen_staged_loop(Widener *w, Region region)
{
    Builder *b = w->b;
    Stages *s = w->instance->context;
    CarriedList carried = carry_phis(w, s->loop.found.loop, region);
    Value *zero = ir_integer(b, LONG, 0), *block = ir_integer(b, LONG, s->block);
    Variable *buffer = ir_variable(b, "buffer", number(b, 0));
    deliver(b, s, fetch_block(b, s, zero), number(b, 0));

    /* A ragged last block moves back to end with the loop, so its fetch needs no clamps. */
    s->loop.fetches_real_rounds = true;
    Value *last = ir_offset(b, s->loop.rounds, -s->block);
    CountedLoop blocks = ir_for(b, "block", zero, s->loop.rounds, block, block);
    Parcels next =
        fetch_block(b, s, ir_binary(b, OP_MIN, ir_offset(b, blocks.counter, s->block), last));
    s->buffer = ir_get(b, buffer);
    widen_rounds(w, &s->loop, carried, region, number(b, s->block), (unsigned)s->block);
    ir_set(b, buffer, ir_binary(b, OP_XOR, s->buffer, number(b, s->block * s->pitch)));
    deliver(b, s, next, ir_get(b, buffer));
    Value *done = ir_end_for(b, blocks);

    Value *repeated = ir_exact(b, OP_SUB, done, ir_binary(b, OP_MAX, last, zero));
    s->buffer = add_scaled(b, ir_get(b, buffer), ir_convert(b, INT, repeated), number(b, s->pitch));
    widen_rounds(w, &s->loop, carried, region,
                 ir_convert(b, INT, ir_exact(b, OP_SUB, s->loop.rounds, done)), 1);
    read_carried(w, carried);
}

/* 32 work-items in a row of ids form 8 columns by 4 rows, which read the fewest distinct chunks. */
static void take_seat(Builder *b, Stages *s)
{
    Value *id = s->id = ir_binary(b, OP_AND, ir_convert(b, INT, work_item(b, "get_local_id", 0)),
                                  number(b, BRT_WORK_GROUP - 1));
    s->seat[0] =
        ir_binary(b, OP_OR, ir_binary(b, OP_AND, id, number(b, 7)),
                  ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 2)), number(b, 8)));
    s->seat[1] = ir_binary(
        b, OP_OR, ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 3)), number(b, 3)),
        ir_binary(b, OP_AND, ir_binary(b, OP_SHR, id, number(b, 4)), number(b, 12)));
}

Routine *grid_of_stages(Arena *arena, const Routine *routine, Tile tile)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Stages s = {
        .side = tile.width, .extent = (int64_t)tile.width * BRT_STAGED_SIDE, .block = MOST_BLOCK};
    begin_shared_loop(b, routine, &s.loop);
    s.pitch = s.extent + CHUNK;
    while (2 * s.block * s.pitch * (int64_t)(shared_bytes(&s.loop, 0) + shared_bytes(&s.loop, 1)) >
           LOCAL_BYTES)
        s.block /= 2;
    if (s.block * s.extent < (int64_t)CHUNK * BRT_WORK_GROUP)
        return NULL;
    for (size_t i = 0; i < s.loop.found.loads.count; i++)
        allocate_copies(b, &s.loop, i, SPACE_LOCAL, 2 * s.block * s.pitch);

    take_seat(b, &s);
    find_plane(b, 1, s.corner);
    Value *origin[MAX_RANK] = {NULL, NULL, s.corner[2], s.corner[3]};
    for (unsigned axis = 0; axis < 2; axis++) {
        Value *own = s.loop.given[GIVEN_OWN_X + axis] =
            add_scaled(b, geometry(b, BRT_SLOT_START, axis), work_item(b, "get_group_id", axis),
                       ir_integer(b, LONG, s.extent));
        s.corner[axis] = inside_domain(b, axis, own, s.extent);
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
