/* Stencils and transposes. In a tile that is clear of the edges, gathers at fixed offsets need no
   clamps, and each element is loaded once for all the instances that use it. */
#include "analyse/reuse.h"
#include "schedule/memory.h"
#include "schedule/widener.h"

enum { GPU_CHUNK = 4, CPU_CHUNK = 8 };

/* Elements that one load fetches along the array's rows, starting at a multiple of that many. */
static int64_t chunk_length(Tile tile, const Value *load, const Offset offsets[MAX_RANK])
{
    const Type *element = load->memory->element;
    int axis = offsets[0].axis;
    bool is_run = axis >= 0 && element->width == 1 && element->size == sizeof(float);
    for (unsigned d = 1; d < load->count; d++)
        is_run &= offsets[d].axis != axis;
    int64_t length = tile.lanes == 1 ? GPU_CHUNK : axis == 1 ? CPU_CHUNK : 1;
    return is_run && (axis ? tile.height : tile.width) % length == 0 ? length : 1;
}

static int64_t round_down(int64_t value, int64_t multiple)
{
    return value - (value % multiple + multiple) % multiple;
}

static Value *place(Builder *b, Value *const origin[MAX_RANK], int axis, int64_t offset)
{
    return axis < 0 ? ir_integer(b, LONG, offset) : ir_offset(b, origin[axis], offset);
}

/* How far the loads reach from the tile's origin, along one dimension of one array. */
typedef struct {
    const Memory *memory;
    unsigned dimension;
    int axis;
    int64_t low, high;
} Reach;

typedef struct {
    Arena *arena;
    Tile tile;
    VEC(Reach) reaches;
} Survey;

static void extend(Survey *survey, Reach reach)
{
    vec_each (known, survey->reaches) {
        if (known->memory == reach.memory && known->dimension == reach.dimension &&
            known->axis == reach.axis) {
            known->low = reach.low < known->low ? reach.low : known->low;
            known->high = reach.high > known->high ? reach.high : known->high;
            return;
        }
    }
    vec_push(survey->arena, survey->reaches, reach);
}

static void survey_load(void *context, Value *load)
{
    Survey *survey = context;
    Offset offsets[MAX_RANK];
    if (!is_neighbour_load(load, offsets))
        return;
    for (unsigned d = 0; d < load->count; d++) {
        int64_t chunk = d ? 1 : chunk_length(survey->tile, load, offsets);
        int64_t span = offsets[d].axis < 0 ? 1
                       : offsets[d].axis   ? survey->tile.height
                                           : survey->tile.width;
        extend(survey,
               (Reach){load->memory, d, offsets[d].axis, round_down(offsets[d].offset, chunk),
                       round_down(offsets[d].offset + span - 1, chunk) + chunk - 1});
    }
}

Value *tile_is_interior(Builder *b, const Routine *routine, Tile tile,
                        Value *const origin[MAX_RANK])
{
    Survey survey = {b->arena, tile, {0}};
    ir_walk(routine, survey_load, &survey);
    Value *inside = ir_integer(b, BOOL, true);
    vec_each (reach, survey.reaches) {
        Value *last = last_subscript(b, reach->memory, reach->dimension, INT);
        if (reach->low < 0)
            inside = ir_binary(b, OP_AND, inside,
                               ir_binary(b, OP_LE, ir_integer(b, LONG, 0),
                                         place(b, origin, reach->axis, reach->low)));
        inside = ir_binary(b, OP_AND, inside,
                           ir_binary(b, OP_LE, place(b, origin, reach->axis, reach->high),
                                     ir_convert(b, LONG, last)));
    }
    return inside;
}

/* The constant goes last, where it can become part of the instruction. */
static Value *neighbour_at(Widener *w, const Value *load, const Offset offsets[MAX_RANK],
                           const int64_t step[2], int64_t along_row)
{
    Value *subscripts[MAX_RANK];
    for (unsigned d = 0; d < load->count; d++) {
        int axis = offsets[d].axis;
        subscripts[d] =
            /* NOLINTNEXTLINE(*ArrayBound): a neighbour's axis is at most 1. */
            place(w->b, w->origin, axis, d ? offsets[d].offset + (axis < 0 ? 0 : step[axis]) : 0);
    }
    return ir_offset(w->b, element_at(w->b, load->memory, subscripts), along_row);
}

static Value **load_one(Widener *w, const Value *load, const Offset offsets[MAX_RANK],
                        const int64_t step[2], unsigned lanes)
{
    Builder *b = w->b;
    int64_t along_row = offsets[0].offset + (offsets[0].axis < 0 ? 0 : step[offsets[0].axis]);
    int64_t chunk = chunk_length(w->tile, load, offsets), start = round_down(along_row, chunk);
    Value *first = neighbour_at(w, load, offsets, step, start);
    if (chunk == 1)
        return read_run(b, (Run){load->memory, first, 1, lanes, false});
    Value *vector = read_vector(b, load->memory, first, (unsigned)chunk,
                                w->tile.lanes == 1 ? ALIGNED_IF_FLAGGED : ALIGNED_TO_SCALAR);
    Value *scalar = ir_lane(b, vector, ir_integer(b, INT, along_row - start));
    return arena_copy(b->arena, &scalar, sizeof(Value *));
}

Value **load_neighbour(Widener *w, const Value *load, Copy copy)
{
    Offset offsets[MAX_RANK];
    if (!is_neighbour_load(load, offsets))
        return NULL;
    bool crosses_rows = false;
    for (unsigned d = 1; d < load->count; d++)
        crosses_rows |= offsets[d].axis == 0;
    int64_t step[2] = {(int64_t)copy.x * w->tile.lanes, copy.y};
    if (!crosses_rows)
        return load_one(w, load, offsets, step, offsets[0].axis == 0 ? w->tile.lanes : 1);
    Value **elements[BRT_CPU_LANES];
    for (unsigned lane = 0; lane < w->tile.lanes; lane++, step[0]++)
        elements[lane] = load_one(w, load, offsets, step, 1);
    return pack_elements(w->b, load->memory, elements, w->tile.lanes);
}
