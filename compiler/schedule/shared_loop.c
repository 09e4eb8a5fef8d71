#include "schedule/shared_loop.h"

#include "schedule/grid.h"
#include "schedule/memory.h"
#include "schedule/multiples.h"

static void find_changing_load(void *context, Value *value)
{
    /* An input may be an output too. */
    *(bool *)context |=
        value->opcode == IR_LOAD && (value->memory->writable || value->memory->guard == GUARD_NONE);
}

/* Where tiles overlap, an instance runs twice. Unless it can see its own stores, it then stores the
   same bytes again, and guards would only slow the driver's build. */
static Value *is_own(const Copier *c, unsigned axis)
{
    Builder *b = c->b;
    return *(const bool *)c->context
               ? ir_binary(b, OP_LE, ir_leaf(b, IR_GIVEN, LONG, GIVEN_OWN_X + axis),
                           ir_position(b)[axis])
               : ir_integer(b, BOOL, true);
}

static Value *guard_store(Copier *c, const Value *old)
{
    Builder *b = c->b;
    if (old->opcode != IR_STORE)
        return NULL;
    ir_if(b, ir_binary(b, OP_AND, ir_leaf(b, IR_GIVEN, BOOL, GIVEN_MAY_STORE), is_own(c, 1)));
    ir_if(b, is_own(c, 0));
    Value *store = ir_copy_as_it_is(c, old);
    ir_end_if(b);
    ir_end_if(b);
    return store;
}

/* An index expression again, at another position and counter. */
static Value *recompute(Builder *b, const Value *value, Value *const position[MAX_RANK],
                        Value *counter)
{
    if (value->opcode == IR_POSITION || value->opcode == IR_PHI)
        return value->opcode == IR_PHI ? counter : position[value->index];
    Value *operands[3];
    for (unsigned i = 0; i < value->count; i++)
        operands[i] = recompute(b, value->operands[i], position, counter);
    Value shape = *value;
    shape.exact = false;
    return ir_add(b, &shape, operands, value->count);
}

void begin_shared_loop(Builder *b, const Routine *routine, SharedLoop *loop)
{
    bool sees_stores = false;
    ir_walk(routine, find_changing_load, &sees_stores);
    *loop =
        (SharedLoop){.instance = instance_of(
                         b->arena, ir_copy(b->arena, routine, guard_store, &sees_stores), false)};
    loop->instance.given = loop->given;
    loop->found = find_gather_loop(b->arena, loop->instance.routine, loop->instance.variance);
    sink_past_loop(b->arena, loop->instance.routine, loop->found.loop);
    loop->copies = NEW_ARRAY(b->arena, const Memory **, loop->found.loads.count);
    Counter counter = loop->found.counter;
    Value *const nowhere[MAX_RANK] = {NULL};
    /* NOLINTNEXTLINE(*NullDereference): only routines with a gather loop come here. */
    loop->first = recompute(b, counter.phi->operands[0], nowhere, NULL);
    Value *end = ir_offset(b, ir_convert(b, LONG, recompute(b, counter.bound, nowhere, NULL)),
                           counter.includes_bound);
    loop->rounds = ir_binary(b, OP_MAX, ir_exact(b, OP_SUB, end, ir_convert(b, LONG, loop->first)),
                             ir_integer(b, LONG, 0));
}

void allocate_copies(Builder *b, SharedLoop *loop, size_t index, Space space, int64_t length)
{
    const Memory *source = loop->found.loads.items[index].load->memory;
    loop->copies[index] = NEW_ARRAY(b->arena, const Memory *, source->element->width);
    for (unsigned f = 0; f < source->element->width; f++)
        loop->copies[index][f] = scratch_memory(
            b, source->name, space,
            numeric_type(scalar_in_memory(source->element->fields[f].scalar), 1), length);
}

int shared_index(const SharedLoop *loop, const Value *load)
{
    vec_each (shared, loop->found.loads)
        if (shared->load == load)
            return (int)(shared - loop->found.loads.items);
    return -1;
}

Value *inside_domain(Builder *b, unsigned axis, Value *origin, int64_t extent)
{
    Value *end =
        ir_exact(b, OP_ADD, geometry(b, BRT_SLOT_ORIGIN, axis), geometry(b, BRT_SLOT_COUNT, axis));
    return ir_binary(b, OP_MIN, origin, ir_offset(b, end, -extent));
}

typedef struct {
    const SharedLoop *loop;
    const SharedLoad *shared;
    Value *const *position, *round;
    bool along_rounds;
} Fetch;

static void subscripts_at(Builder *b, const Fetch *fetch, int64_t step, Value *subscripts[MAX_RANK])
{
    const Value *load = fetch->shared->load;
    Value *first = fetch->loop->first, *position[MAX_RANK];
    for (unsigned d = 0; d < MAX_RANK; d++)
        position[d] = ir_offset(b, fetch->position[d],
                                d == fetch->shared->axis && !fetch->along_rounds ? step : 0);
    Value *counter =
        ir_binary(b, OP_ADD, ir_binary(b, OP_ADD, first, ir_convert(b, first->type, fetch->round)),
                  ir_integer(b, first->type, fetch->along_rounds ? step : 0));
    for (unsigned d = 0; d < load->count; d++)
        subscripts[d] = recompute(b, load->operands[d], position, counter);
}

/* The launch's proof covers just the loads that the source would make. */
static Value *is_inside(Builder *b, const Fetch *fetch)
{
    const Value *load = fetch->shared->load;
    bool is_covered = fetch->loop->fetches_real_rounds &&
                      load->block == fetch->loop->found.loop->blocks[1] && load->site &&
                      load->site->shown.check == BRT_CHECK_UNLESS_INSIDE;
    return is_covered ? ir_flag(b, BRT_FLAG_INSIDE) : ir_integer(b, BOOL, false);
}

static Value *clamped_element(Builder *b, const Fetch *fetch, Value *subscripts[MAX_RANK],
                              unsigned from)
{
    const Memory *memory = fetch->shared->load->memory;
    for (unsigned d = from; d < memory->rank; d++)
        subscripts[d] =
            ir_select(b, is_inside(b, fetch), subscripts[d], clamped(b, memory, d, subscripts[d]));
    return element_at(b, memory, subscripts);
}

static Value **fetch_apart(Builder *b, const Fetch *fetch, unsigned length)
{
    const Memory *memory = fetch->shared->load->memory;
    Value **elements[BRT_CPU_LANES], *subscripts[MAX_RANK];
    for (unsigned i = 0; i < length; i++) {
        subscripts_at(b, fetch, i, subscripts);
        elements[i] =
            read_run(b, (Run){memory, clamped_element(b, fetch, subscripts, 0), 1, 1, false});
    }
    return pack_elements(b, memory, elements, length);
}

Value **fetch_shared(Builder *b, const SharedLoop *loop, const SharedLoad *shared,
                     Value *const position[MAX_RANK], Value *round, bool along_rounds,
                     unsigned length, bool needs_alignment)
{
    const Fetch fetch = {loop, shared, position, round, along_rounds};
    const Memory *memory = shared->load->memory;
    /* Checking alignment is worth its code only in the loop. */
    if (!(along_rounds ? shared->follows_counter : shared->follows_position) ||
        memory->element->width > 1 || (needs_alignment && !loop->fetches_real_rounds))
        return fetch_apart(b, &fetch, length);

    Value *subscripts[MAX_RANK];
    subscripts_at(b, &fetch, 0, subscripts);
    Value *fits =
        ir_binary(b, OP_OR, is_inside(b, &fetch), run_fits(b, memory, subscripts[0], length));
    Value *element = clamped_element(b, &fetch, subscripts, 1);
    bool launch_decides = false;
    if (needs_alignment) {
        Value *offset = ir_uniform(b, BRT_SLOT_OFFSET, memory->parameter, 0);
        Value *skew = ir_binary(b, OP_AND, ir_convert(b, INT, ir_exact(b, OP_ADD, element, offset)),
                                ir_integer(b, INT, length - 1));
        fits = ir_binary(b, OP_AND, fits, ir_binary(b, OP_EQ, skew, ir_integer(b, INT, 0)));
        launch_decides =
            is_inside(b, &fetch)->opcode == IR_FLAG &&
            require_multiple(b, ir_exact(b, OP_ADD, element_at(b, memory, subscripts), offset));
    }
    if (launch_decides)
        fits = ir_select(b, is_inside(b, &fetch), ir_flag(b, BRT_FLAG_ALIGNED), fits);
    Scalar scalar = scalar_in_memory(memory->element->fields[0].scalar);
    Variable *vector = ir_variable(b, memory->name, ir_constant(b, scalar, length, (Number){0}));
    ir_if(b, fits);
    ir_set(b, vector,
           read_vector(b, memory, element, length,
                       needs_alignment ? ALIGNED_TO_VECTOR : ALIGNED_TO_SCALAR));
    ir_else(b);
    /* Without its clamps, NVIDIA's compiler merges the two arms into the slower. */
    SharedLoop clamping = *loop;
    clamping.fetches_real_rounds = launch_decides;
    Value **fields =
        fetch_apart(b, &(Fetch){&clamping, shared, position, round, along_rounds}, length);
    ir_set(b, vector, fields[0]);
    ir_end_if(b);
    fields[0] = ir_get(b, vector);
    return fields;
}

void widen_rounds(Widener *w, SharedLoop *loop, CarriedList carried, Region region, Value *count,
                  unsigned unroll)
{
    Builder *b = w->b;
    Value *one = ir_integer(b, INT, 1);
    CountedLoop rounds = ir_for(b, "round", ir_integer(b, INT, 0), count, one, one);
    vec_last(b->loops)->unroll = unroll;
    loop->round = rounds.counter;
    read_carried(w, carried);
    for (int i = 0; i < 2; i++)
        widen_block(w, loop->found.loop->blocks[i], region);
    write_carried(w, carried, 1, NULL);
    ir_end_for(b, rounds);
}
