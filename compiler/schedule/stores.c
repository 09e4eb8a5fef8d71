/* The stores and updates of a tile. */
#include "schedule/access.h"

/* Opens an if in which the element may be written, and returns its number. */
static Value *begin_guard(Widener *w, const Value *access, Copy copy, Value *lane)
{
    Value **subscripts = lane_subscripts(w, access, copy, lane);
    ir_if(w->b, ir_binary(w->b, OP_OR, is_proved(w, access, NULL),
                          all_in_range(w, access, subscripts, 0)));
    return element_at(w->b, access->memory, subscripts);
}

static void end_guard(Widener *w, const Value *access, Copy copy, Value *lane)
{
    ir_else(w->b);
    if (access->site)
        report_fault(w, access, copy, lane);
    ir_end_if(w->b);
}

static bool stores_whole_element(const Value *store)
{
    unsigned width = store->memory->element->width;
    bool whole = store->count - store->memory->rank == width;
    for (unsigned f = 0; f < width && whole; f++)
        whole = store->fields[f] == f;
    return whole;
}

static void store_apart(Widener *w, const Value *store, Copy copy, Value *mask)
{
    Builder *b = w->b;
    unsigned rank = store->memory->rank, count = store->count - rank;
    Value *lane = begin_lanes(w, mask);
    Value *element = begin_guard(w, store, copy, lane);
    Value **values = NEW_ARRAY(b->arena, Value *, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = widened_lane(w, store->operands[rank + i], copy, lane);
    if (is_array_in_lanes(w, store->memory))
        for (unsigned i = 0; i < count; i++)
            write_array_field(w, store->memory, element, lane, store->fields[i], values[i]);
    else if (stores_whole_element(store))
        write_run(b, (Run){store->memory, element, 1, 1, false}, values);
    else
        for (unsigned i = 0; i < count; i++)
            write_field(b, store->memory, element, store->fields[i], values[i]);
    end_guard(w, store, copy, lane);
    end_lanes(w);
}

static void store_row(Widener *w, const Value *store, Region row)
{
    Builder *b = w->b;
    Value **subscripts = lane_subscripts(w, store, row.first, first_lane(w));
    Value *fits = ir_binary(b, OP_AND, row_fits(w, store, row, subscripts[0]),
                            all_in_range(w, store, subscripts, 1));
    fits = ir_binary(b, OP_OR, is_proved(w, store, NULL), fits);
    ir_if(b, row.mask ? ir_binary(b, OP_AND, ir_all(b, row.mask), fits) : fits);
    Values values = {0};
    region_each (copy, row)
        for (unsigned i = store->memory->rank; i < store->count; i++)
            vec_push(b->arena, values, widened(w, store->operands[i], copy));
    write_run(b, run_of(w, store, row, subscripts), values.items);
    ir_else(b);
    if (store->site || row.mask)
        region_each (copy, row)
            store_apart(w, store, copy, row.mask);
    ir_end_if(b);
}

static bool lanes_agree_on_element(const Widener *w, const Value *access)
{
    for (unsigned d = 0; d < access->memory->rank; d++)
        if (varies_along_x(variance_of(w, access->operands[d])))
            return false;
    return true;
}

static void store_in_all_lanes(Widener *w, const Value *store, Region region)
{
    Builder *b = w->b;
    const Memory *array = store->memory;
    Value **subscripts = lane_subscripts(w, store, region.first, first_lane(w));
    ir_if(b, store->site ? all_in_range(w, store, subscripts, 0) : truth(w, true));
    Value *element = element_at(b, array, subscripts);
    for (unsigned i = array->rank; i < store->count; i++) {
        unsigned field = store->fields[i - array->rank];
        Value *value = ir_splat(b, widened(w, store->operands[i], region.first), w->tile.lanes);
        if (region.mask)
            value = ir_select(b, region.mask, value, read_array_field(w, array, element, field));
        write_array_field(w, array, element, NULL, field, value);
    }
    ir_else(b);
    store_apart(w, store, region.first, region.mask);
    ir_end_if(b);
}

void widen_store(Widener *w, const Value *store, Region region)
{
    if (is_array_in_lanes(w, store->memory) && lanes_agree_on_element(w, store))
        store_in_all_lanes(w, store, region);
    else if (is_contiguous(w, store) && stores_whole_element(store))
        for (unsigned y = region.first.y; y < region.end.y; y++)
            store_row(w, store, row_of(region, y));
    else
        region_each (copy, region)
            store_apart(w, store, copy, region.mask);
}

/* Out of range it yields its first argument, which ends a compare-and-exchange loop. */
void widen_update(Widener *w, const Value *update, Region region)
{
    Builder *b = w->b;
    const Memory *memory = update->memory;
    region_each (copy, region) {
        Variable *old = ir_variable(
            b, "old", ir_splat(b, widened(w, update->operands[memory->rank], copy), w->tile.lanes));
        Value *lane = begin_lanes(w, region.mask);
        Value *operands[3] = {begin_guard(w, update, copy, lane)};
        unsigned count = 1;
        for (unsigned i = memory->rank; i < update->count; i++)
            operands[count++] = widened_lane(w, update->operands[i], copy, lane);
        Value shape = {IR_ATOMIC, update->type, .name = update->name, .memory = memory,
                       .index = memory->element->fields[update->index].offset};
        if (w->instance->divert_update)
            ir_if(b, ir_not(b, w->instance->divert_update(
                                   w, update, lane_subscripts(w, update, copy, lane), operands[1],
                                   ir_offset(b, lane, copy.x))));
        Value *found = ir_add(b, &shape, operands, count);
        Value *is_lane = ir_binary(b, OP_EQ, ir_lane_numbers(b, INT, w->tile.lanes), lane);
        ir_set(b, old, ir_select(b, is_lane, found, ir_get(b, old)));
        if (w->instance->divert_update)
            ir_end_if(b);
        end_guard(w, update, copy, lane);
        end_lanes(w);
        slot_of(w, update, copy)->value = ir_get(b, old);
    }
}
