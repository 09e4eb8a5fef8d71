#include "schedule/grid.h"

Value *work_item(Builder *b, const char *query, unsigned dimension)
{
    return ir_intern(b, &(Value){IR_WORK_ITEM, LONG, 1, .name = query, .index = dimension});
}

Value *geometry(Builder *b, brt_slot_kind kind, unsigned dimension)
{
    return ir_uniform(b, kind, 0, dimension);
}

static Value *named(Value *value, const char *hint)
{
    if (!ir_is_leaf(value))
        value->hint = hint;
    return value;
}

Value *add_scaled(Builder *b, Value *base, Value *count, Value *scale)
{
    return ir_exact(b, OP_ADD, base, ir_exact(b, OP_MUL, count, scale));
}

Seat seat_in_group(Builder *b)
{
    Value *shift = ir_convert(b, INT, geometry(b, BRT_SLOT_CHUNK, 0));
    Value *id = ir_convert(b, INT, work_item(b, "get_local_id", 0));
    Value *size = ir_convert(b, INT, work_item(b, "get_local_size", 0));
    Value *columns = ir_exact(b, OP_SHL, ir_integer(b, INT, 1), shift);
    Value *seat[] = {ir_binary(b, OP_AND, id, ir_offset(b, columns, -1)),
                     ir_binary(b, OP_SHR, id, shift), columns, ir_binary(b, OP_SHR, size, shift)};
    for (size_t i = 0; i < COUNT_OF(seat); i++)
        seat[i] = ir_convert(b, LONG, seat[i]);
    return (Seat){seat[0], seat[1], seat[2], seat[3]};
}

Seat lone_seat(Builder *b)
{
    Value *zero = ir_integer(b, LONG, 0), *one = ir_integer(b, LONG, 1);
    return (Seat){zero, zero, one, one};
}

void unflatten(Builder *b, Value *number, brt_slot_kind extents, Value *position[MAX_RANK])
{
    Variable *places[MAX_RANK];
    for (unsigned d = 0; d < MAX_RANK; d++)
        places[d] = ir_variable(b, NULL, d ? ir_integer(b, LONG, 0) : number);
    /* Division is slow, and most domains have few dimensions. */
    for (unsigned d = 0; d + 1 < MAX_RANK; d++) {
        Value *rest = ir_get(b, places[d]), *extent = geometry(b, extents, d);
        ir_if(b, ir_binary(b, OP_LE, extent, rest));
        ir_set(b, places[d], ir_exact(b, OP_REM, rest, extent));
        ir_set(b, places[d + 1], ir_exact(b, OP_DIV, rest, extent));
    }
    for (unsigned d = 0; d + 1 < MAX_RANK; d++)
        ir_end_if(b);
    for (unsigned d = 0; d < MAX_RANK; d++)
        position[d] = ir_get(b, places[d]);
}

void find_plane(Builder *b, unsigned depth, Value *position[MAX_RANK])
{
    Value *plane = ir_convert(b, UINT, work_item(b, "get_group_id", 2));
    Variable *z = ir_variable(b, NULL, plane), *w = ir_variable(b, NULL, ir_integer(b, UINT, 0));
    Value *planes = ir_convert(b, UINT, geometry(b, BRT_SLOT_CHUNK, 2));
    ir_if(b, ir_binary(b, OP_LE, planes, plane));
    ir_set(b, z, ir_exact(b, OP_REM, plane, planes));
    ir_set(b, w, ir_exact(b, OP_DIV, plane, planes));
    ir_end_if(b);
    Value *flat = ir_flag(b, BRT_FLAG_FLAT), *zero = ir_integer(b, LONG, 0);
    position[2] = add_scaled(b, geometry(b, BRT_SLOT_START, 2), ir_convert(b, LONG, ir_get(b, z)),
                             ir_integer(b, LONG, depth));
    position[3] =
        ir_exact(b, OP_ADD, geometry(b, BRT_SLOT_START, 3), ir_convert(b, LONG, ir_get(b, w)));
    for (unsigned d = 2; d < MAX_RANK; d++)
        position[d] = named(ir_select(b, flat, zero, position[d]), d == 2 ? "z" : "w");
}

/* Covers [position[0], end) along x with as many whole tiles as fit, and moves the position on. */
static void cover_row(Builder *b, const Instance *instance, Tile tile, Value *position[MAX_RANK],
                      Value *end)
{
    Value *width = ir_integer(b, LONG, tile.width);
    CountedLoop loop = ir_for(b, "x", position[0], end, width, width);
    position[0] = loop.counter;
    widen(b, instance, tile, position);
    position[0] = ir_end_for(b, loop);
}

/* Covers a box row by row, with each of the tiles in turn. */
static void cover_rows(Builder *b, const Instance *instance, const Tile *tiles,
                       Value *const start[MAX_RANK], Value *const end[2])
{
    Value *one = ir_integer(b, LONG, 1);
    CountedLoop rows = ir_for(b, "y", start[1], end[1], one, one);
    Value *position[MAX_RANK] = {start[0], rows.counter, start[2], start[3]};
    do
        cover_row(b, instance, *tiles, position, end[0]);
    while (tiles++->width > 1);
    ir_end_for(b, rows);
}

/* The whole tile at once if it can be, or else what there is of it. */
static void cover_tile(Builder *b, const Cover *cover, Value *position[MAX_RANK],
                       Value *const limit[2])
{
    Tile tile = cover->tile;
    Value *end[2] = {ir_offset(b, position[0], tile.width), ir_offset(b, position[1], tile.height)};
    Value *fits = ir_binary(b, OP_AND, ir_binary(b, OP_LE, end[0], limit[0]),
                            ir_binary(b, OP_LE, end[1], limit[1]));
    if (cover->whole.load)
        fits =
            ir_binary(b, OP_AND, fits, tile_is_interior(b, cover->whole.routine, tile, position));
    ir_if(b, cover->whole.routine ? fits : ir_integer(b, BOOL, false));
    if (cover->whole.routine)
        widen(b, &cover->whole, tile, position);
    ir_else(b);
    for (unsigned d = 0; d < 2; d++)
        end[d] = ir_binary(b, OP_MIN, end[d], limit[d]);
    if (tile.width * tile.height > 1)
        cover_rows(b, &cover->rest, cover->rest_tiles, position, end);
    ir_end_if(b);
}

Routine *grid_of_tiles(Arena *arena, const Cover *cover)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Seat seat = seat_in_group(b);
    Value *column = add_scaled(b, seat.column, work_item(b, "get_group_id", 0), seat.columns);
    Value *row = add_scaled(b, seat.row, work_item(b, "get_group_id", 1), seat.rows);
    Value *position[MAX_RANK] = {named(add_scaled(b, geometry(b, BRT_SLOT_START, 0), column,
                                                  ir_integer(b, LONG, cover->tile.width)),
                                       "x"),
                                 named(add_scaled(b, geometry(b, BRT_SLOT_START, 1), row,
                                                  ir_integer(b, LONG, cover->tile.height)),
                                       "y")};
    find_plane(b, 1, position);
    cover_tile(b, cover, position,
               (Value *[]){geometry(b, BRT_SLOT_END, 0), geometry(b, BRT_SLOT_END, 1)});
    return ir_finish(b);
}

void find_chunk(Builder *b, brt_slot_kind size, bool hops, Value *start[2], Value *end[2])
{
    for (unsigned d = 0; d < 2; d++) {
        Value *chunk = geometry(b, size, d), *group = work_item(b, "get_group_id", d);
        if (hops)
            group = ir_exact(b, OP_REM, ir_exact(b, OP_MUL, group, geometry(b, BRT_SLOT_HOP, d)),
                             work_item(b, "get_num_groups", d));
        start[d] = named(add_scaled(b, geometry(b, BRT_SLOT_START, d), group, chunk), "first");
        end[d] = named(ir_binary(b, OP_MIN, ir_exact(b, OP_ADD, start[d], chunk),
                                 geometry(b, BRT_SLOT_END, d)),
                       "limit");
    }
}

void cover_chunk(Builder *b, const Cover *cover, Seat seat, brt_slot_kind size)
{
    Value *position[MAX_RANK], *end[2], *one = ir_integer(b, LONG, 1);
    Value *width = ir_integer(b, LONG, cover->tile.width),
          *height = ir_integer(b, LONG, cover->tile.height);
    find_chunk(b, size, cover->hops, position, end);
    find_plane(b, 1, position);
    CountedLoop rows = ir_for(b, "y", add_scaled(b, position[1], seat.row, height), end[1], one,
                              ir_exact(b, OP_MUL, seat.rows, height));
    CountedLoop columns = ir_for(b, "x", add_scaled(b, position[0], seat.column, width), end[0],
                                 one, ir_exact(b, OP_MUL, seat.columns, width));
    position[0] = columns.counter;
    position[1] = rows.counter;
    cover_tile(b, cover, position, end);
    ir_end_for(b, columns);
    ir_end_for(b, rows);
}

Routine *grid_of_chunks(Arena *arena, const Cover *cover)
{
    Builder builder = ir_begin(arena), *b = &builder;
    if (cover->tile.height > 1) {
        cover_chunk(b, cover, lone_seat(b), BRT_SLOT_CHUNK);
        return ir_finish(b);
    }
    Value *position[MAX_RANK], *end[2];
    find_chunk(b, BRT_SLOT_CHUNK, cover->hops, position, end);
    find_plane(b, 1, position);
    cover_rows(b, &cover->rest, cover->rest_tiles, position, end);
    return ir_finish(b);
}
