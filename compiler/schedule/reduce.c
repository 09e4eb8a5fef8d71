#include "schedule/reduce.h"

#include "schedule/combine.h"
#include "schedule/grid.h"
#include "schedule/memory.h"

/* Loads in flight for each work-item, combined pairwise before they meet the accumulator. */
enum { COLUMN_BATCH = 8, ROW_BATCH = 4 };

typedef struct {
    Value *start[MAX_RANK], *end[MAX_RANK];
} Box;

static Box box_of_cell(Builder *b, Value *const cell[MAX_RANK])
{
    Box box;
    for (unsigned d = 0; d < MAX_RANK; d++) {
        Value *block = geometry(b, BRT_SLOT_BLOCK, d), *span = geometry(b, BRT_SLOT_SPAN, d),
              *splits = geometry(b, BRT_SLOT_SPLITS, d);
        Variable *result = ir_variable(b, NULL, cell[d]);
        ir_if(b, ir_binary(b, OP_LT, ir_integer(b, LONG, 1), splits));
        ir_set(b, result, ir_exact(b, OP_DIV, cell[d], splits));
        ir_end_if(b);
        Value *split = ir_exact(b, OP_SUB, cell[d], ir_exact(b, OP_MUL, ir_get(b, result), splits));
        Value *block_start = ir_exact(b, OP_MUL, ir_get(b, result), block);
        box.start[d] = add_scaled(b, block_start, split, span);
        box.end[d] = ir_binary(b, OP_MIN, ir_exact(b, OP_ADD, box.start[d], span),
                               ir_exact(b, OP_ADD, block_start, block));
        /* Constant bounds free the registers that loads in flight need. */
        if (d >= 2) {
            Value *flat = ir_flag(b, BRT_FLAG_FLAT);
            box.start[d] = ir_select(b, flat, ir_integer(b, LONG, 0), box.start[d]);
            box.end[d] = ir_select(b, flat, ir_integer(b, LONG, 1), box.end[d]);
        }
    }
    return box;
}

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
    /* A fold has no identity: it starts from its first element, and its loops skip that. */
    bool is_fold = !reduction->ops;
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
    if (inner > 0 && !reduction->is_serial)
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

/* The work-items that share a cell. They take turns along x, a tile each. */
typedef struct {
    Builder *b;
    const Reduction *reduction;
    Instance map;
    Value *member, *size;
    const Memory *fed; /* an input, if fused calls supply them */
} Team;

/* Accumulates from `from` on for as long as a whole batch fits, and returns where that stops. */
static Value *take_tiles(const Team *team, Accumulator accumulator, Value *position[MAX_RANK],
                         Value *from, Value *end, Tile tile, unsigned batch)
{
    Builder *b = team->b;
    Value *width = ir_integer(b, LONG, tile.width), *turn = ir_exact(b, OP_MUL, team->size, width);
    Value *reach = add_scaled(b, width, turn, ir_integer(b, LONG, batch - 1));
    CountedLoop loop =
        ir_for(b, "x", from, end, reach, ir_exact(b, OP_MUL, turn, ir_integer(b, LONG, batch)));
    Values values[ROW_BATCH];
    for (unsigned i = 0; i < batch; i++) {
        position[0] = add_scaled(b, loop.counter, turn, ir_integer(b, LONG, i));
        if (team->fed)
            ir_add(b, &(Value){IR_FEED, .index = tile.width},
                   IR_OPERANDS(element_at(b, team->fed, position)));
        values[i] = combine_all(b, team->reduction, widen(b, &team->map, tile, position),
                                tile.width / tile.lanes);
    }
    accumulate(b, accumulator, combine_all(b, team->reduction, values, batch));
    return ir_end_for(b, loop);
}

static Values combine_lanes(Builder *b, const Reduction *reduction, Values vectors, unsigned lanes)
{
    Values *scalars = NEW_ARRAY(b->arena, Values, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        vec_each (vector, vectors)
            vec_push(b->arena, scalars[lane], ir_lane(b, *vector, ir_integer(b, INT, lane)));
    return combine_all(b, reduction, scalars, lanes);
}

/* This member's share of a box. */
static Values take_box(const Team *team, const Box *box, Tile tile)
{
    Builder *b = team->b;
    const Reduction *reduction = team->reduction;
    Accumulator tiles = accumulator_new(b, reduction, neutral_values(b, reduction, tile.lanes));
    Accumulator rest = accumulator_new(b, reduction, neutral_values(b, reduction, 1));
    Value *position[MAX_RANK], *width = ir_integer(b, LONG, tile.width), *end = box->end[0];
    Value *first = add_scaled(b, box->start[0], team->member, width);
    Value *ragged =
        ir_binary(b, OP_AND, ir_exact(b, OP_SUB, end, box->start[0]), ir_offset(b, width, -1));
    Value *first_left = ir_exact(b, OP_ADD, ir_exact(b, OP_SUB, end, ragged), team->member);

    CountedLoop loops[MAX_RANK];
    begin_rows(b, box, 0, loops, position);
    take_tiles(team, tiles, position,
               take_tiles(team, tiles, position, first, end, tile, ROW_BATCH), end, tile, 1);
    if (tile.width > 1)
        take_tiles(team, rest, position, first_left, end, ONE_INSTANCE, 1);
    end_rows(b, 0, loops);
    return combine(b, reduction, combine_lanes(b, reduction, accumulated(b, tiles), tile.lanes),
                   accumulated(b, rest));
}

static void write_element(Builder *b, const Memory *memory, Value *element, Values values)
{
    Value **stored = NEW_ARRAY(b->arena, Value *, values.count);
    for (unsigned i = 0; i < values.count; i++)
        stored[i] = ir_to_memory(b, memory->element->fields[i].scalar, values.items[i]);
    write_run(b, (Run){memory, element, 1, 1, false}, stored);
}

static Values read_element(Builder *b, const Memory *memory, Value *element)
{
    Value **stored = read_run(b, (Run){memory, element, 1, 1, false});
    Values values = {0};
    for (unsigned i = 0; i < memory->element->width; i++)
        vec_push(b->arena, values, ir_from_memory(b, memory->element->fields[i].scalar, stored[i]));
    return values;
}

/* A tree in local memory. The team's first member ends up with the result. */
static Values combine_team(const Team *team, Values own)
{
    Builder *b = team->b;
    const Memory *shares =
        scratch_memory(b, "shares", SPACE_LOCAL, team->reduction->type, BRT_WORK_GROUP);
    Value *id = ir_convert(b, INT, work_item(b, "get_local_id", 0)), *one = ir_integer(b, INT, 1);
    write_element(b, shares, id, own);
    Variable *half =
        ir_variable(b, "half", ir_binary(b, OP_SHR, ir_convert(b, INT, team->size), one));
    ir_loop(b);
    Value *distance = ir_get(b, half);
    ir_while(b, ir_binary(b, OP_LE, one, distance));
    ir_barrier(b, SPACE_LOCAL);
    ir_if(b, ir_binary(b, OP_LT, ir_convert(b, INT, team->member), distance));
    Values mine = read_element(b, shares, id);
    Values other = read_element(b, shares, ir_exact(b, OP_ADD, id, distance));
    write_element(b, shares, id, combine(b, team->reduction, mine, other));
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
    Value *zero = ir_integer(b, LONG, 0), *one = ir_integer(b, LONG, 1), *cell[MAX_RANK];
    Value *group = work_item(b, "get_group_id", 0), *start = geometry(b, BRT_SLOT_START, 0),
          *end = geometry(b, BRT_SLOT_END, 0), *chunk = geometry(b, BRT_SLOT_CHUNK, 0);
    Team team = {b,   reduction,
                 map, zero,
                 one, map.load ? kernel_parameter(kernel, BRT_ROLE_INPUT)->memory : NULL};
    if (in_teams) {
        Seat seat = seat_in_group(b);
        team.member = seat.column;
        team.size = seat.columns;
        /* A team past the end takes none of the last cell, but reaches the barriers. */
        Value *number = add_scaled(b, ir_exact(b, OP_ADD, start, seat.row), group, seat.rows);
        unflatten(b, ir_binary(b, OP_MIN, number, ir_offset(b, end, -1)), BRT_SLOT_COUNT, cell);
        Box box = box_of_cell(b, cell);
        box.end[0] = ir_select(b, ir_binary(b, OP_LT, number, end), box.end[0], box.start[0]);
        Values result = combine_team(&team, take_box(&team, &box, tile));
        ir_if(b, ir_binary(b, OP_AND, ir_binary(b, OP_EQ, team.member, zero),
                           ir_binary(b, OP_LT, number, end)));
        write_element(b, output, element_at(b, output, cell), result);
        ir_end_if(b);
    } else {
        Value *first = add_scaled(b, start, group, chunk);
        CountedLoop cells =
            ir_for(b, "cell", first, ir_binary(b, OP_MIN, ir_exact(b, OP_ADD, first, chunk), end),
                   one, one);
        unflatten(b, cells.counter, BRT_SLOT_COUNT, cell);
        Box box = box_of_cell(b, cell);
        write_element(b, output, element_at(b, output, cell), take_box(&team, &box, tile));
        ir_end_for(b, cells);
    }
    return ir_finish(b);
}
