#include "schedule/cells.h"

#include "schedule/grid.h"
#include "schedule/memory.h"

Box box_of_cell(Builder *b, Value *const cell[MAX_RANK])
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

Team begin_cells(Builder *b, bool on_gpu)
{
    Value *group = work_item(b, "get_group_id", 0), *start = geometry(b, BRT_SLOT_START, 0),
          *end = geometry(b, BRT_SLOT_END, 0), *one = ir_integer(b, LONG, 1);
    Team team = {ir_integer(b, LONG, 0), one, .is_real = ir_integer(b, BOOL, true)};
    if (on_gpu) {
        Seat seat = seat_in_group(b);
        Value *number = add_scaled(b, ir_exact(b, OP_ADD, start, seat.row), group, seat.rows);
        team =
            (Team){seat.column, seat.columns, ir_binary(b, OP_MIN, number, ir_offset(b, end, -1)),
                   .is_real = ir_binary(b, OP_LT, number, end)};
    } else {
        Value *chunk = geometry(b, BRT_SLOT_CHUNK, 0), *first = add_scaled(b, start, group, chunk);
        team.cells = ir_for(b, "cell", first,
                            ir_binary(b, OP_MIN, ir_exact(b, OP_ADD, first, chunk), end), one, one);
        team.number = team.cells.counter;
    }
    unflatten(b, team.number, BRT_SLOT_COUNT, team.cell);
    team.box = box_of_cell(b, team.cell);
    team.box.end[0] = ir_select(b, team.is_real, team.box.end[0], team.box.start[0]);
    return team;
}

void end_cells(Builder *b, const Team *team)
{
    if (team->cells.variable)
        ir_end_for(b, team->cells);
}

void write_element(Builder *b, const Memory *memory, Value *element, Values values)
{
    Value **stored = NEW_ARRAY(b->arena, Value *, values.count);
    for (unsigned i = 0; i < values.count; i++)
        stored[i] = ir_to_memory(b, memory->element->fields[i].scalar, values.items[i]);
    write_run(b, (Run){memory, element, 1, 1, false}, stored);
}

Values read_element(Builder *b, const Memory *memory, Value *element)
{
    Value **stored = read_run(b, (Run){memory, element, 1, 1, false});
    Values values = {0};
    for (unsigned i = 0; i < memory->element->width; i++)
        vec_push(b->arena, values, ir_from_memory(b, memory->element->fields[i].scalar, stored[i]));
    return values;
}
