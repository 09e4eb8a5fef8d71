/* Each bin has several copies, so that neighbouring instances do not wait for one another even if
   all their subscripts are equal. On a GPU as many as fit lie side by side, in different banks. On
   a CPU they are a fixed distance apart, which costs no instruction. */
#include "schedule/bins.h"

#include "analyse/reduction.h"
#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/widener.h"

enum { MOST_BINNED_ARRAYS = 2, GPU_COPIES_LOG2 = 5, CPU_COPIES_LOG2 = 2, CPU_PADDING = 80 };

/* What an update does to a bin; OPERATOR_COUNT if the order of such updates matters. */
static Operator operator_of(const Value *update)
{
    static const char *const NAMES[] = {[OP_ADD] = "add sub ", [OP_AND] = "and ",
                                        [OP_OR] = "or ",       [OP_XOR] = "xor ",
                                        [OP_MIN] = "min ",     [OP_MAX] = "max "};
    for (Operator op = 0; op < COUNT_OF(NAMES); op++)
        if (NAMES[op] && word_in(update->name, NAMES[op]))
            return op;
    return OPERATOR_COUNT;
}

typedef struct {
    const Value *update; /* one of them */
    bool is_unfit;
} Updates;

static void note_access(void *context, Value *value)
{
    Updates *by_parameter = context;
    for (unsigned i = 0; i < value->count; i++)
        if (value->operands[i]->opcode == IR_UPDATE && value->operands[i]->memory->parameter >= 0)
            by_parameter[value->operands[i]->memory->parameter].is_unfit = true;
    if (!value->memory || value->memory->parameter < 0)
        return;
    Updates *updates = &by_parameter[value->memory->parameter];
    if (value->opcode != IR_UPDATE || operator_of(value) == OPERATOR_COUNT ||
        (updates->update && operator_of(updates->update) != operator_of(value)) ||
        !is_homogeneous(value->memory->element))
        updates->is_unfit = true;
    else
        updates->update = value;
}

static const Updates *find_updates(Arena *arena, const Kernel *kernel, const Routine *routine)
{
    Updates *updates = NEW_ARRAY(arena, Updates, kernel->parameters.count);
    ir_walk(routine, note_access, updates);
    return updates;
}

bool mark_binned_arrays(Arena *arena, Kernel *kernel, const Routine *routine)
{
    const Updates *updates = find_updates(arena, kernel, routine);
    unsigned marked = 0;
    for (size_t i = 0; i < kernel->parameters.count && marked < MOST_BINNED_ARRAYS; i++) {
        if (updates[i].update && !updates[i].is_unfit) {
            kernel->parameters.items[i].uses |= BRT_USE_BINNED;
            marked++;
        }
    }
    return marked;
}

/* The bins of one array, a scalar each. */
typedef struct {
    const Memory *array, *bins;
    Operator op;
    Value *count, *fits, *copies_log2;
    Value *bin_step, *copy_step;
} Bins;

typedef struct {
    VEC(Bins) arrays;
    Value *id, *size; /* of the group */
    bool on_gpu;
} Binner;

static Value *extent_of(Builder *b, const Memory *array, unsigned dimension)
{
    return ir_uniform(b, BRT_SLOT_EXTENT, array->parameter, dimension);
}

static Bins new_bins(Builder *b, const Value *update, bool on_gpu)
{
    const Memory *array = update->memory;
    int64_t room = (on_gpu ? BRT_GPU_BIN_BYTES : BRT_CPU_BIN_BYTES) / scalar_size(update->type);
    Value *count = ir_integer(b, LONG, array->element->width);
    for (unsigned d = 0; d < array->rank; d++)
        count = ir_exact(b, OP_MUL, count, extent_of(b, array, d));
    Value *fits = ir_binary(b, OP_LE, count, ir_integer(b, LONG, room));
    count = ir_select(b, fits, ir_convert(b, INT, count), ir_integer(b, INT, 0));
    Bins bins = {array,
                 NULL,
                 operator_of(update),
                 count,
                 fits,
                 ir_integer(b, INT, CPU_COPIES_LOG2),
                 ir_integer(b, INT, 1),
                 ir_integer(b, INT, room + CPU_PADDING)};
    if (on_gpu) {
        Value *highest = ir_offset(b, count, -1);
        Value *spare_log2 =
            ir_offset(b, ir_math(b, "clz", &highest, 1), -__builtin_clz((unsigned)room - 1));
        bins.copies_log2 =
            ir_binary(b, OP_MIN, ir_binary(b, OP_MAX, spare_log2, ir_integer(b, INT, 0)),
                      ir_integer(b, INT, GPU_COPIES_LOG2));
        bins.copy_step = bins.bin_step;
        bins.bin_step = ir_exact(b, OP_SHL, bins.copy_step, bins.copies_log2);
    }
    bins.bins = scratch_memory(b, "bins", on_gpu ? SPACE_LOCAL : SPACE_PRIVATE,
                               numeric_type(update->type, 1),
                               on_gpu ? room : (room + CPU_PADDING) << CPU_COPIES_LOG2);
    return bins;
}

static Value *identity_in(Builder *b, const Bins *bins)
{
    return identity_of(b, bins->op, bins->bins->element->scalar);
}

static Value *place_of(Builder *b, const Bins *bins, Value *bin, Value *copy)
{
    Value *copies = ir_exact(b, OP_SHL, ir_integer(b, INT, 1), bins->copies_log2);
    return add_scaled(b, ir_exact(b, OP_MUL, bin, bins->bin_step),
                      ir_binary(b, OP_AND, copy, ir_offset(b, copies, -1)), bins->copy_step);
}

static Value *read_bin(Builder *b, const Bins *bins, Value *place)
{
    return read_vector(b, bins->bins, place, 1, ALIGNED_TO_VECTOR);
}

static void update_bin(Widener *w, const Bins *bins, const Value *update, Value *const subscripts[],
                       Value *value, Value *neighbour)
{
    Builder *b = w->b;
    const Binner *binner = w->instance->context;
    Value *element = ir_integer(b, INT, 0);
    for (unsigned d = bins->array->rank; d-- > 0;)
        element = add_scaled(b, ir_convert(b, INT, subscripts[d]), element,
                             ir_convert(b, INT, extent_of(b, bins->array, d)));
    Value *bin = add_scaled(b, ir_integer(b, INT, update->index), element,
                            ir_integer(b, INT, bins->array->element->width));
    Value *place = place_of(b, bins, bin, binner->on_gpu ? binner->id : neighbour);
    if (binner->on_gpu)
        ir_add(b, &(Value){IR_ATOMIC, update->type, .name = update->name, .memory = bins->bins},
               IR_OPERANDS(place, value));
    else
        write_vector(b, bins->bins, place,
                     ir_binary(b, string_equal(update->name, "sub") ? OP_SUB : bins->op,
                               read_bin(b, bins, place), value));
}

static Value *divert_update(Widener *w, const Value *update, Value *const subscripts[],
                            Value *value, Value *neighbour)
{
    const Binner *binner = w->instance->context;
    vec_each (bins, binner->arrays) {
        if (bins->array != update->memory)
            continue;
        /* With one array, the runtime has seen that it fits. */
        Value *fits = binner->arrays.count == 1 ? ir_integer(w->b, BOOL, true) : bins->fits;
        ir_if(w->b, fits);
        update_bin(w, bins, update, subscripts, value, neighbour);
        ir_end_if(w->b);
        return fits;
    }
    return ir_integer(w->b, BOOL, false);
}

static void add_to_array(Builder *b, const Bins *bins, Value *bin, Value *total)
{
    const Memory *array = bins->array;
    Value *width = ir_integer(b, INT, array->element->width),
          *rest = ir_exact(b, OP_DIV, bin, width);
    Value *subscripts[MAX_RANK];
    for (unsigned d = 0; d < array->rank; d++) {
        Value *extent = ir_convert(b, INT, extent_of(b, array, d));
        subscripts[d] = d + 1 < array->rank ? ir_exact(b, OP_REM, rest, extent) : rest;
        rest = ir_exact(b, OP_DIV, rest, extent);
    }
    static const char *const NAMES[] = {[OP_ADD] = "add", [OP_AND] = "and", [OP_OR] = "or",
                                        [OP_XOR] = "xor", [OP_MIN] = "min", [OP_MAX] = "max"};
    for (unsigned f = 0; f < array->element->width; f++) {
        ir_if(b, ir_binary(b, OP_EQ, ir_exact(b, OP_REM, bin, width), ir_integer(b, INT, f)));
        ir_add(b,
               &(Value){IR_ATOMIC, total->type, .name = NAMES[bins->op], .memory = array,
                        .index = array->element->fields[f].offset},
               IR_OPERANDS(element_at(b, array, subscripts), total));
        ir_end_if(b);
    }
}

typedef struct {
    CountedLoop bin, copy;
} Sweep;

static Sweep begin_bins(Builder *b, const Binner *binner, const Bins *bins)
{
    return (Sweep){ir_for(b, "bin", binner->id, bins->count, ir_integer(b, INT, 1), binner->size)};
}

/* Returns the copy's place. Neighbours start at different copies, and so in different banks. */
static Value *begin_copies(Builder *b, const Binner *binner, const Bins *bins, Sweep *sweep)
{
    Value *one = ir_integer(b, INT, 1);
    sweep->copy = ir_for(b, "copy", ir_integer(b, INT, 0),
                         ir_exact(b, OP_SHL, one, bins->copies_log2), one, one);
    return place_of(b, bins, sweep->bin.counter,
                    ir_exact(b, OP_ADD, sweep->copy.counter, binner->id));
}

static void clear_bins(Builder *b, const Binner *binner, const Bins *bins)
{
    Sweep sweep = begin_bins(b, binner, bins);
    write_vector(b, bins->bins, begin_copies(b, binner, bins, &sweep), identity_in(b, bins));
    ir_end_for(b, sweep.copy);
    ir_end_for(b, sweep.bin);
}

static void empty_bins(Builder *b, const Binner *binner, const Bins *bins)
{
    Sweep sweep = begin_bins(b, binner, bins);
    Variable *total = ir_variable(b, "total", identity_in(b, bins));
    Value *copy = read_bin(b, bins, begin_copies(b, binner, bins, &sweep));
    ir_set(b, total, ir_binary(b, bins->op, ir_get(b, total), copy));
    ir_end_for(b, sweep.copy);
    ir_if(b, ir_binary(b, OP_NE, ir_get(b, total), identity_in(b, bins)));
    add_to_array(b, bins, sweep.bin.counter, ir_get(b, total));
    ir_end_if(b);
    ir_end_for(b, sweep.bin);
}

Routine *grid_of_bins(Arena *arena, const Kernel *kernel, Instance instance, Tile tile, bool on_gpu)
{
    Builder builder = ir_begin(arena), *b = &builder;
    Value *zero = ir_integer(b, LONG, 0), *one = ir_integer(b, LONG, 1);
    Binner binner = {.id = ir_convert(b, INT, on_gpu ? work_item(b, "get_local_id", 0) : zero),
                     .size = ir_convert(b, INT, on_gpu ? work_item(b, "get_local_size", 0) : one),
                     .on_gpu = on_gpu};
    const Updates *updates = find_updates(arena, kernel, instance.routine);
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].uses & BRT_USE_BINNED)
            vec_push(arena, binner.arrays, new_bins(b, updates[i].update, on_gpu));
    instance.divert_update = divert_update;
    instance.context = &binner;

    vec_each (bins, binner.arrays)
        clear_bins(b, &binner, bins);
    if (on_gpu)
        ir_barrier(b, SPACE_LOCAL);
    cover_chunk(b, &(Cover){tile, instance, instance, {ONE_INSTANCE}},
                on_gpu ? seat_in_group(b) : lone_seat(b), BRT_SLOT_SPAN);
    if (on_gpu)
        ir_barrier(b, SPACE_LOCAL);
    vec_each (bins, binner.arrays)
        empty_bins(b, &binner, bins);
    return ir_finish(b);
}
