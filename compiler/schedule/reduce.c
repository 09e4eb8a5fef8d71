#include "schedule/reduce.h"

#include "schedule/cells.h"
#include "schedule/combine.h"
#include "schedule/grid.h"
#include "schedule/memory.h"

/* Loads in flight for each work-item, combined pairwise before they meet the accumulator. */
enum { COLUMN_BATCH = 8, ROW_BATCH = 4, LIGHT_FOLD = 100 };

/* Opens loops over the dimensions above `inner`. */
static void begin_rows(Builder *b, const Box *box, unsigned inner, CountedLoop loops[MAX_RANK],
                       Value *position[MAX_RANK])
{
    static const char *const NAMES[MAX_RANK] = {"x", "y", "z", "w"};
    Value *one = ir_integer(b, LONG, 1);
    for (unsigned d = MAX_RANK; d-- > 0;) {
        if (d > inner)
            loops[d] = ir_for(b, NAMES[d], box->start[d], box->end[d], one, one);
        position[d] = d > inner ? loops[d].counter : box->start[d];
    }
}

static void end_rows(Builder *b, unsigned inner, const CountedLoop loops[MAX_RANK])
{
    for (unsigned d = inner + 1; d < MAX_RANK; d++)
        ir_end_for(b, loops[d]);
}

static Value *at_position(Copier *c, const Value *old)
{
    return old->opcode == IR_POSITION ? ((Value **)c->context)[old->index] : NULL;
}

/* Accumulates whole batches from `position` on along one dimension, and moves the position on. */
static void take_batches(Builder *b, Accumulator accumulator, Value *position[MAX_RANK],
                         unsigned dimension, Value *end, unsigned batch)
{
    Value *step = ir_integer(b, LONG, batch);
    Values values[COLUMN_BATCH];
    CountedLoop loop = ir_for(b, "i", position[dimension], end, step, step);
    for (unsigned i = 0; i < batch; i++) {
        position[dimension] = ir_offset(b, loop.counter, i);
        values[i] = ir_inline(b, accumulator.reduction->map, at_position, position);
    }
    accumulate(b, accumulator, combine_all(b, accumulator.reduction, values, batch));
    position[dimension] = ir_end_for(b, loop);
}

static Routine *cell_routine(Arena *arena, const Reduction *reduction, const Memory *output,
                             unsigned inner)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Value **cell = ir_position(b), *position[MAX_RANK];
    Box box = box_of_cell(b, cell);
    if (inner > 0)
        box.start[0] = cell[0];
    /* Without an identity it starts from its first element, and its loops skip that. */
    bool is_fold = !reduction->ops || reduction->selections;
    Accumulator accumulator =
        accumulator_new(b, reduction,
                        is_fold ? ir_inline(b, reduction->map, at_position, box.start)
                                : neutral_values(b, reduction, 1));
    Variable *skip = ir_variable(b, "skip", ir_integer(b, LONG, is_fold));

    CountedLoop loops[MAX_RANK];
    begin_rows(b, &box, inner, loops, position);
    if (is_fold) {
        position[inner] = ir_exact(b, OP_ADD, position[inner], ir_get(b, skip));
        ir_set(b, skip, ir_integer(b, LONG, 0));
    }
    bool is_light_fold = !reduction->ops && reduction->body->value_count <= LIGHT_FOLD;
    if ((inner > 0 || is_light_fold) && !reduction->is_serial)
        take_batches(b, accumulator, position, inner, box.end[inner], COLUMN_BATCH);
    take_batches(b, accumulator, position, inner, box.end[inner], 1);
    end_rows(b, inner, loops);
    ir_store(b, output, NULL, cell, NULL, accumulated(b, accumulator));
    return ir_copy(arena, ir_finish(b), NULL, NULL);
}

Routine *cell_by_elements(Arena *arena, const Reduction *reduction, const Memory *output)
{
    return cell_routine(arena, reduction, output, 0);
}

Routine *cell_by_columns(Arena *arena, const Reduction *reduction, const Memory *output)
{
    return cell_routine(arena, reduction, output, 1);
}

/* A team's members take turns along x, a tile each. That is out of order, so a selection carries
   the rank of its winner. */
typedef struct {
    Builder *b;
    Reduction in_order, in_any_order;
    unsigned width; /* of the target */
    Instance map;
    const Memory *fed; /* an input, if fused calls supply them */
    Team team;
    Variable *rank_base; /* plus x is an element's number in the box */
} Rows;

static void add_ranks(const Rows *r, Values *values, Value *x, unsigned lanes)
{
    Builder *b = r->b;
    Value *first = ir_convert(b, UINT, ir_exact(b, OP_ADD, ir_get(b, r->rank_base), x));
    Value *rank = ir_binary(b, OP_ADD, first, ir_lane_numbers(b, UINT, lanes));
    for (unsigned i = r->width; i < r->in_order.type->width; i++)
        vec_push(b->arena, *values,
                 r->in_order.selections[i].last_wins
                     ? ir_binary(b, OP_SUB, ir_integer(b, UINT, UINT32_MAX - 1), rank)
                     : rank);
}

/* Accumulates from `from` on for as long as a whole batch fits, and returns where that stops. */
static Value *take_tiles(const Rows *r, Accumulator accumulator, Value *position[MAX_RANK],
                         Value *from, Tile tile, unsigned batch)
{
    Builder *b = r->b;
    Value *width = ir_integer(b, LONG, tile.width),
          *turn = ir_exact(b, OP_MUL, r->team.size, width);
    Value *reach = add_scaled(b, width, turn, ir_integer(b, LONG, batch - 1));
    CountedLoop loop = ir_for(b, "x", from, r->team.box.end[0], reach,
                              ir_exact(b, OP_MUL, turn, ir_integer(b, LONG, batch)));
    Values values[ROW_BATCH];
    for (unsigned i = 0; i < batch; i++) {
        position[0] = add_scaled(b, loop.counter, turn, ir_integer(b, LONG, i));
        if (r->fed)
            ir_add(b, &(Value){IR_FEED, .index = tile.width},
                   IR_OPERANDS(element_at(b, r->fed, position)));
        Values *vectors = widen(b, &r->map, tile, position);
        for (unsigned at = 0; at < tile.width; at += tile.lanes)
            add_ranks(r, &vectors[at / tile.lanes], ir_offset(b, position[0], at), tile.lanes);
        values[i] = combine_all(b, &r->in_order, vectors, tile.width / tile.lanes);
    }
    /* A selection's winners soon become rare. */
    ir_if(b,
          tile.lanes > 1 ? may_change(b, accumulator, values, batch) : ir_integer(b, BOOL, true));
    accumulate(b, accumulator, combine_all(b, &r->in_order, values, batch));
    ir_end_if(b);
    return ir_end_for(b, loop);
}

static Values combine_lanes(Builder *b, const Reduction *reduction, Values vectors, unsigned lanes)
{
    Values *scalars = NEW_ARRAY(b->arena, Values, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        scalars[lane] = lane_of(b, vectors, lane);
    return combine_all(b, reduction, scalars, lanes);
}

/* An accumulator meets its elements in order, but an integer key starts as a value that they may
 * tie. */
static const Reduction *accumulating(const Rows *r)
{
    for (unsigned i = r->width; i < r->in_order.type->width; i++)
        if (is_integer(r->in_order.type->fields[r->in_order.selections[i].key].scalar))
            return &r->in_any_order;
    return &r->in_order;
}

/* This member's share of the box. */
static Values take_box(Rows *r, Tile tile)
{
    Builder *b = r->b;
    const Reduction *reduction = &r->in_any_order;
    const Box *box = &r->team.box;
    Accumulator tiles =
        accumulator_new(b, accumulating(r), neutral_values(b, reduction, tile.lanes));
    Accumulator rest = accumulator_new(b, reduction, neutral_values(b, reduction, 1));
    Value *position[MAX_RANK], *width = ir_integer(b, LONG, tile.width), *end = box->end[0];
    Value *first = add_scaled(b, box->start[0], r->team.member, width),
          *length = ir_exact(b, OP_SUB, end, box->start[0]);
    Value *ragged = ir_binary(b, OP_AND, length, ir_offset(b, width, -1));
    Value *first_left = ir_exact(b, OP_ADD, ir_exact(b, OP_SUB, end, ragged), r->team.member);
    r->rank_base = ir_variable(b, "rank", ir_negate(b, box->start[0]));

    CountedLoop loops[MAX_RANK];
    begin_rows(b, box, 0, loops, position);
    take_tiles(r, tiles, position, take_tiles(r, tiles, position, first, tile, ROW_BATCH), tile, 1);
    if (tile.width > 1)
        take_tiles(r, rest, position, first_left, ONE_INSTANCE, 1);
    ir_set(b, r->rank_base, ir_exact(b, OP_ADD, ir_get(b, r->rank_base), length));
    end_rows(b, 0, loops);
    return combine(b, reduction, combine_lanes(b, reduction, accumulated(b, tiles), tile.lanes),
                   accumulated(b, rest));
}

/* A tree in local memory. The team's first member ends up with the result. */
static Values combine_team(const Rows *r, Values own)
{
    Builder *b = r->b;
    const Memory *shares =
        scratch_memory(b, "shares", SPACE_LOCAL, r->in_any_order.type, BRT_WORK_GROUP);
    Value *id = ir_convert(b, INT, work_item(b, "get_local_id", 0)), *one = ir_integer(b, INT, 1);
    write_element(b, shares, id, own);
    Variable *half =
        ir_variable(b, "half", ir_binary(b, OP_SHR, ir_convert(b, INT, r->team.size), one));
    ir_loop(b);
    Value *distance = ir_get(b, half);
    ir_while(b, ir_binary(b, OP_LE, one, distance));
    ir_barrier(b, SPACE_LOCAL);
    ir_if(b, ir_binary(b, OP_LT, ir_convert(b, INT, r->team.member), distance));
    Values mine = read_element(b, shares, id);
    Values other = read_element(b, shares, ir_exact(b, OP_ADD, id, distance));
    write_element(b, shares, id, combine(b, &r->in_any_order, mine, other));
    ir_end_if(b);
    ir_set(b, half, ir_binary(b, OP_SHR, distance, one));
    ir_end_loop(b);
    return read_element(b, shares, id);
}

Routine *grid_of_rows(Arena *arena, const Kernel *kernel, const Reduction *reduction, Instance map,
                      Tile tile, bool in_teams)
{
    const Memory *output = kernel_parameter(kernel, BRT_ROLE_OUTPUT)->memory;
    Builder builder = ir_begin(arena), *b = &builder;
    Rows r = {b,
              with_ranks(arena, reduction, false),
              with_ranks(arena, reduction, true),
              reduction->type->width,
              map,
              map.load ? kernel_parameter(kernel, BRT_ROLE_INPUT)->memory : NULL,
              begin_cells(b, in_teams)};
    Values result = take_box(&r, tile);
    if (in_teams)
        result = combine_team(&r, result);
    result.count = r.width;
    ir_if(b, ir_binary(b, OP_AND, ir_not(b, ir_convert(b, BOOL, r.team.member)), r.team.is_real));
    write_element(b, output, element_at(b, output, r.team.cell), result);
    ir_end_if(b);
    end_cells(b, &r.team);
    return ir_finish(b);
}
