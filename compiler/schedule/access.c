/* Loads, stores and updates of a tile, with their guards. Where neighbouring instances touch
   neighbouring elements, one test covers them all and the access is a vector's. */
#include "schedule/memory.h"
#include "schedule/widener.h"

static Value *truth(Widener *w, bool value)
{
    return ir_integer(w->b, BOOL, value);
}

static Value *first_lane(Widener *w)
{
    return ir_integer(w->b, INT, 0);
}

/* Whether the access needs no guard. A proof says nothing of lanes that are masked off. */
static Value *is_proved(Widener *w, const Value *access, const Value *mask)
{
    brt_check check = access->site ? access->site->shown.check : BRT_CHECK_NEVER;
    if (access->site && mask && varies_along_x(variance_of(w, access)))
        return truth(w, false);
    return check == BRT_CHECK_UNLESS_INSIDE ? ir_flag(w->b, BRT_FLAG_INSIDE)
                                            : truth(w, check == BRT_CHECK_NEVER);
}

static bool is_contiguous(const Widener *w, const Value *access)
{
    const Memory *memory = access->memory;
    if (memory->space != SPACE_GLOBAL || variance_of(w, access->operands[0]).stride != 1)
        return false;
    for (unsigned d = 1; d < memory->rank; d++)
        if (varies_along_x(variance_of(w, access->operands[d])))
            return false;
    /* Without lanes only a known alignment makes a vector access pay. */
    return w->tile.lanes > 1 || !access->site;
}

static Value *all_in_range(Widener *w, const Value *access, Value *const subscripts[],
                           unsigned from)
{
    Value *inside = truth(w, true);
    for (unsigned d = from; d < access->memory->rank; d++)
        inside = ir_binary(w->b, OP_AND, inside, in_range(w->b, access->memory, d, subscripts[d]));
    return inside;
}

static Value **lane_subscripts(Widener *w, const Value *access, Copy copy, Value *lane)
{
    Value **subscripts = NEW_ARRAY(w->b->arena, Value *, MAX_RANK);
    for (unsigned d = 0; access->memory && d < access->memory->rank; d++)
        subscripts[d] = widened_lane(w, access->operands[d], copy, lane);
    return subscripts;
}

static void report_fault(Widener *w, const Value *access, Copy copy, Value *lane)
{
    Builder *b = w->b;
    Value *operands[2 * MAX_RANK], **subscripts = lane_subscripts(w, access, copy, lane);
    for (unsigned d = 0; d < MAX_RANK; d++) {
        operands[d] = position_of(w, d, copy);
        operands[MAX_RANK + d] =
            subscripts[d] ? ir_convert(b, LONG, subscripts[d]) : ir_integer(b, LONG, 0);
    }
    operands[0] = ir_exact(b, OP_ADD, operands[0], ir_convert(b, LONG, lane));
    ir_add(b, &(Value){IR_FAULT, .site = access->site}, operands, COUNT_OF(operands));
}

static Value *bits_of_mask(Widener *w, Value *mask)
{
    Builder *b = w->b;
    Value *bits = first_lane(w), *one = ir_integer(b, INT, 1);
    Value *weights =
        ir_select(b, mask, ir_binary(b, OP_SHL, one, ir_lane_numbers(b, INT, w->tile.lanes)), bits);
    for (unsigned lane = 0; lane < w->tile.lanes; lane++)
        bits = ir_binary(b, OP_OR, bits, ir_lane(b, weights, ir_integer(b, INT, lane)));
    return bits;
}

/* Runs what is built next for each lane in which `active` holds, and returns that lane. Walking the
   mask's bits costs one wrong guess of a branch, where testing each lane could cost many. */
static Value *begin_lanes(Widener *w, Value *active)
{
    Builder *b = w->b;
    Value *zero = first_lane(w), *one = ir_integer(b, INT, 1);
    if (w->tile.lanes == 1) {
        ir_if(b, active ? active : truth(w, true));
        return zero;
    }
    Variable *state =
        ir_variable(b, active ? "lanes" : "lane", active ? bits_of_mask(w, active) : zero);
    ir_loop(b);
    Value *now = ir_get(b, state);
    if (!active) {
        ir_while(b, ir_binary(b, OP_LT, now, ir_integer(b, INT, w->tile.lanes)));
        ir_set(b, state, ir_offset(b, now, 1));
        return now;
    }
    ir_while(b, ir_binary(b, OP_NE, now, zero));
    Value *lowest = ir_binary(b, OP_AND, now, ir_negate(b, now));
    ir_set(b, state, ir_binary(b, OP_AND, now, ir_exact(b, OP_SUB, now, one)));
    return ir_exact(b, OP_SUB, ir_integer(b, INT, 31), ir_math(b, "clz", &lowest, 1));
}

static void end_lanes(Widener *w)
{
    (w->tile.lanes == 1 ? ir_end_if : ir_end_loop)(w->b);
}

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

/* The elements of one row of a region. */
static Run run_of(Widener *w, const Value *access, Region row, Value *const subscripts[])
{
    unsigned vectors = row.end.x - row.first.x;
    return (Run){access->memory, element_at(w->b, access->memory, subscripts), vectors,
                 w->tile.lanes, !access->site && vectors * w->tile.lanes == w->tile.width};
}

static Value *row_fits(Widener *w, const Value *access, Region row, Value *start)
{
    return run_fits(w->b, access->memory, start,
                    (int64_t)(row.end.x - row.first.x) * w->tile.lanes);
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

    ir_if(b,
          ir_binary(b, OP_OR, is_proved(w, load, row.mask), row_fits(w, load, row, subscripts[0])));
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

static Region row_of(Region region, unsigned y)
{
    return (Region){{region.first.x, y}, {region.end.x, y + 1}, region.mask};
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
    else
        region_each (copy, region)
            slot_of(w, load, copy)->fields = load_apart(w, load, copy, region.mask);
}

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

/* A barrier that only part of a group reaches would hang the device. So the group votes, and if it
   is split, that is a fault and no instance takes the branch. */
Value *agreed_condition(Widener *w, const Value *construct, Value *condition)
{
    Builder *b = w->b;
    const Memory *votes = scratch_memory(b, "votes", SPACE_LOCAL, numeric_type(INT, 1), 2);
    Value *zero = ir_integer(b, INT, 0), *one = ir_integer(b, INT, 1), *cast[2];
    ir_barrier(b, SPACE_LOCAL);
    write_field(b, votes, zero, 0, zero);
    write_field(b, votes, one, 0, zero);
    ir_barrier(b, SPACE_LOCAL);
    write_field(b, votes, ir_convert(b, INT, condition), 0, one);
    ir_barrier(b, SPACE_LOCAL);
    for (int side = 0; side < 2; side++)
        cast[side] =
            ir_convert(b, BOOL, read_run(b, (Run){votes, side ? one : zero, 1, 1, false})[0]);
    ir_if(b, ir_binary(b, OP_AND, cast[0], cast[1]));
    report_fault(w, construct, (Copy){0, 0}, zero);
    ir_end_if(b);
    return ir_not(b, cast[0]);
}
