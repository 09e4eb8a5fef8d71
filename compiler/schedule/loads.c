/* The loads of a tile. */
#include "schedule/access.h"

/* A load that is out of range reads the edge; this makes it an error where it should be one. */
static void check_load(Widener *w, const Value *load, Region region)
{
    Builder *b = w->b;
    bool is_gather = load->memory->guard == GUARD_CLAMP;
    if (!load->site || (is_gather && !w->instance->checks_gathers))
        return;
    Value *wanted = ir_not(b, is_proved(w, load, NULL));
    ir_if(b, is_gather ? ir_binary(b, OP_AND, ir_flag(b, BRT_FLAG_CHECK_GATHER), wanted) : wanted);
    region_each (copy, region) {
        Value *subscripts[MAX_RANK];
        for (unsigned d = 0; d < load->memory->rank; d++)
            subscripts[d] = widened(w, load->operands[d], copy);
        Value *outside = ir_not(b, all_in_range(w, load, subscripts, 0));
        if (region.mask)
            outside = ir_binary(b, OP_AND, outside, region.mask);
        ir_if(b, w->tile.lanes > 1 ? ir_any(b, outside) : truth(w, true));
        Value *lane = begin_lanes(w, outside);
        report_fault(w, load, copy, lane);
        end_lanes(w);
        ir_end_if(b);
    }
    ir_end_if(b);
}

static Value *safe_subscript(Widener *w, const Value *load, unsigned d, Value *subscript,
                             Value *mask)
{
    if (!load->site)
        return subscript;
    if (w->instance->clamps_by_branch && subscript->type == INT) {
        Value *last = last_subscript(w->b, load->memory, d, INT);
        return ir_select(w->b, is_proved(w, load, mask), ir_convert(w->b, LONG, subscript),
                         ir_add(w->b, &(Value){IR_MATH, LONG, .name = "brt_clamp_by_branch"},
                                IR_OPERANDS(subscript, last)));
    }
    return ir_select(w->b, is_proved(w, load, mask), subscript,
                     clamped(w->b, load->memory, d, subscript));
}

/* Loads one copy an element at a time. */
static Value **load_apart(Widener *w, const Value *load, Copy copy, Value *mask)
{
    Builder *b = w->b;
    const Memory *memory = load->memory;
    unsigned lanes = variance_of(w, load).irregular ? w->tile.lanes : 1;
    Value *safe[MAX_RANK] = {0}, *subscripts[MAX_RANK];
    for (unsigned d = 0; d < memory->rank; d++)
        safe[d] = safe_subscript(w, load, d, widened(w, load->operands[d], copy), mask);

    if (is_array_in_lanes(w, memory)) {
        Value **fields = NEW_ARRAY(b->arena, Value *, memory->element->width);
        for (unsigned f = 0; f < memory->element->width; f++)
            fields[f] = read_array_field(w, memory, element_at(b, memory, safe), f);
        return fields;
    }
    Value ***elements = NEW_ARRAY(b->arena, Value **, lanes);
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (unsigned d = 0; d < memory->rank; d++)
            subscripts[d] = ir_lane(b, safe[d], ir_integer(b, INT, lane));
        elements[lane] = read_run(b, (Run){memory, element_at(b, memory, subscripts), 1, 1, false});
    }
    return pack_elements(b, memory, elements, lanes);
}

/* Whether the row is one run inside the array. A row that only may be is one copy. */
static Value *is_one_run(Widener *w, const Value *load, Region row, Value *first)
{
    Builder *b = w->b;
    Value *fits = row_fits(w, load, row, first);
    if (is_contiguous(w, load))
        return ir_binary(b, OP_OR, is_proved(w, load, row.mask), fits);
    Value *steps = ir_binary(b, OP_ADD, ir_lane_numbers(b, first->type, w->tile.lanes), first);
    return ir_binary(
        b, OP_AND, fits,
        ir_all(b, ir_binary(b, OP_EQ, widened(w, load->operands[0], row.first), steps)));
}

static void load_row(Widener *w, const Value *load, Region row)
{
    Builder *b = w->b;
    const Type *type = load->memory->element;
    size_t count = (size_t)(row.end.x - row.first.x) * type->width;
    Value **subscripts = lane_subscripts(w, load, row.first, first_lane(w));
    for (unsigned d = 1; d < load->memory->rank; d++)
        subscripts[d] = safe_subscript(w, load, d, subscripts[d], NULL);
    Variable **variables = NEW_ARRAY(b->arena, Variable *, count);
    for (size_t i = 0; i < count; i++)
        variables[i] =
            ir_variable(b, load->memory->name,
                        ir_constant(b, scalar_in_memory(type->fields[i % type->width].scalar),
                                    w->tile.lanes, (Number){0}));

    ir_if(b, is_one_run(w, load, row, subscripts[0]));
    Value **values = read_run(b, run_of(w, load, row, subscripts));
    for (size_t i = 0; i < count; i++)
        ir_set(b, variables[i], values[i]);
    ir_else(b);
    Copy each = row.first;
    for (size_t i = 0; i < count && load->site; i += type->width, each.x++) {
        Value **fields = load_apart(w, load, each, row.mask);
        for (unsigned f = 0; f < type->width; f++)
            ir_set(b, variables[i + f], fields[f]);
    }
    ir_end_if(b);

    for (size_t i = 0; i < count; i++)
        values[i] = ir_get(b, variables[i]);
    region_each (copy, row)
        slot_of(w, load, copy)->fields = values + (size_t)(copy.x - row.first.x) * type->width;
}

void widen_load(Widener *w, const Value *load, Region region)
{
    check_load(w, load, region);
    region = distinct_copies(w, load, region);
    bool is_replaced = w->instance->load;
    region_each (copy, region)
        is_replaced =
            is_replaced && (slot_of(w, load, copy)->fields = w->instance->load(w, load, copy));
    if (is_replaced)
        return;
    if (is_contiguous(w, load))
        for (unsigned y = region.first.y; y < region.end.y; y++)
            load_row(w, load, row_of(region, y));
    else if (is_mostly_contiguous(w, load))
        region_each (copy, region)
            load_row(w, load, (Region){copy, {copy.x + 1, copy.y + 1}, region.mask});
    else
        region_each (copy, region)
            slot_of(w, load, copy)->fields = load_apart(w, load, copy, region.mask);
}
