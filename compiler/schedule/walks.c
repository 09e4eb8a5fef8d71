/* A loop becomes three: single rounds until the rows are aligned, rounds in chunks, and the rest.
   If a row leaves its array, or the rows do not align together, the last loop does it all. */
#include "schedule/walks.h"

#include "analyse/loops.h"
#include "schedule/memory.h"

enum { CHUNK = 4, MOST_CHUNKS_IN_FLIGHT = 8, MOST_UNROLLED = 400 /* values */ };

typedef struct {
    const Value *load;
    Value *first, *chunk; /* the element in the first round; the vector for the present ones */
    Variable *queue[MOST_CHUNKS_IN_FLIGHT]; /* loaded ahead, or the driver would wait for each */
} Walk;

typedef struct {
    const Variance *variance;
    bool found_any;

    /* Of the loop that is being copied. */
    const Value *loop;
    Variable **carried;
    VEC(Walk) walks;
    Value *lane; /* NULL outside the chunks */
} Walker;

static bool is_walk(const Walker *w, const Value *load, const Value *counter)
{
    if (load->opcode != IR_LOAD || load->memory->guard != GUARD_CLAMP ||
        load->memory->element->width > 1 || !walks_along_row(load, counter))
        return false;
    /* Where neighbours read neighbouring elements, the GPU merges their loads. */
    Variance along = w->variance[load->operands[0]->id];
    bool is_apart = along.irregular || along.stride >= CHUNK || along.stride <= -CHUNK;
    for (unsigned d = 1; d < load->count; d++)
        is_apart |= varies_along_x(w->variance[load->operands[d]->id]);
    return is_apart;
}

static void copy_round(Copier *c, const Walker *w)
{
    ir_get_phis(c, w->loop, w->carried);
    for (int i = 0; i < 2; i++)
        ir_copy_block(c, w->loop->blocks[i]);
    ir_set_phis(c, w->loop, w->carried, 1);
}

/* Elements from the walk's first to the next multiple of CHUNK. */
static Value *skew_of(Builder *b, const Walk *walk)
{
    Value *offset = ir_uniform(b, BRT_SLOT_OFFSET, walk->load->memory->parameter, 0);
    return ir_binary(b, OP_AND, ir_negate(b, ir_binary(b, OP_ADD, walk->first, offset)),
                     ir_integer(b, LONG, CHUNK - 1));
}

/* Returns whether all the rows are inside for that many rounds, and align together. */
static Value *locate_walks(Copier *c, Walker *w, Value *rounds)
{
    Builder *b = c->b;
    Value *zero = ir_integer(b, LONG, 0), *suits = ir_binary(b, OP_LT, zero, rounds);
    vec_each (walk, w->walks) {
        const Memory *memory = walk->load->memory;
        Value *subscripts[MAX_RANK], *along = ir_copy_early(c, w->loop, walk->load->operands[0]);
        for (unsigned d = 0; d < memory->rank; d++)
            subscripts[d] =
                clamped(b, memory, d, ir_copy_early(c, w->loop, walk->load->operands[d]));
        walk->first = element_at(b, memory, subscripts);
        Value *room = ir_convert(
            b, LONG, ir_binary(b, OP_SUB, last_subscript(b, memory, 0, along->type), along));
        Value *fits = ir_binary(
            b, OP_AND, in_range(b, memory, 0, along),
            ir_binary(b, OP_LE, ir_binary(b, OP_SUB, rounds, ir_integer(b, LONG, 1)), room));
        suits = ir_binary(b, OP_AND, ir_binary(b, OP_AND, suits, fits),
                          ir_binary(b, OP_EQ, skew_of(b, walk), skew_of(b, w->walks.items)));
    }
    return suits;
}

static Scalar stored_scalar(const Walk *walk)
{
    return scalar_in_memory(walk->load->memory->element->fields[0].scalar);
}

static void fetch(Builder *b, const Walk *walk, Variable *chunk, Value *round, Value *rounds)
{
    ir_if(b, ir_binary(b, OP_LE, ir_offset(b, round, CHUNK), rounds));
    ir_set(b, chunk,
           read_vector(b, walk->load->memory, ir_exact(b, OP_ADD, walk->first, round), CHUNK,
                       ALIGNED_TO_VECTOR));
    ir_end_if(b);
}

static void copy_in_chunks(Copier *c, Walker *w, Value *rounds)
{
    Builder *b = c->b;
    Value *one = ir_integer(b, LONG, 1), *step = ir_integer(b, LONG, CHUNK);
    Value *skew = ir_binary(b, OP_MIN, skew_of(b, w->walks.items), rounds);
    CountedLoop singles = ir_for(b, "round", ir_integer(b, LONG, 0), skew, one, one);
    vec_last(b->loops)->unroll = 1;
    copy_round(c, w);
    ir_end_for(b, singles);

    unsigned depth = MOST_CHUNKS_IN_FLIGHT;
    while (depth > 1 && w->loop->blocks[1]->values.count * CHUNK * depth > MOST_UNROLLED)
        depth /= 2;
    vec_each (walk, w->walks) {
        for (unsigned i = 0; i < depth; i++) {
            walk->queue[i] =
                ir_variable(b, "chunk", ir_constant(b, stored_scalar(walk), CHUNK, (Number){0}));
            fetch(b, walk, walk->queue[i], ir_offset(b, skew, (int64_t)i * CHUNK), rounds);
        }
    }
    CountedLoop chunks = ir_for(b, "round", skew, rounds, step, step);
    vec_last(b->loops)->unroll = depth;
    vec_each (walk, w->walks) {
        walk->chunk = ir_get(b, walk->queue[0]);
        for (unsigned i = 0; i < depth; i++)
            ir_set(b, walk->queue[i], i + 1 < depth ? ir_get(b, walk->queue[i + 1]) : walk->chunk);
        fetch(b, walk, walk->queue[depth - 1], ir_offset(b, chunks.counter, (int64_t)depth * CHUNK),
              rounds);
    }
    for (int lane = 0; lane < CHUNK; lane++) {
        w->lane = ir_integer(b, INT, lane);
        copy_round(c, w);
    }
    w->lane = NULL;
    ir_end_for(b, chunks);
}

static void copy_loop(Copier *c, Walker *w, Counter counter)
{
    Builder *b = c->b;
    w->carried = ir_carry_phis(c, w->loop);
    ir_get_phis(c, w->loop, w->carried);
    Value *first = ir_copy_of(c, counter.phi), *bound = ir_copy_early(c, w->loop, counter.bound);
    Value *rounds = ir_binary(b, OP_SUB, ir_convert(b, LONG, bound), ir_convert(b, LONG, first));
    /* What the body loads is known to be inside only if the body runs. */
    ir_if(b, ir_binary(b, OP_LT, first, bound));
    ir_if(b, locate_walks(c, w, rounds));
    copy_in_chunks(c, w, rounds);
    ir_end_if(b);
    ir_end_if(b);
    ir_copy_loop(c, w->loop, w->carried);
}

static Value *replace(Copier *c, const Value *old)
{
    Walker *w = c->context;
    vec_each (walk, w->walks)
        if (w->lane && old->opcode == IR_FIELD && old->operands[0] == walk->load)
            return ir_lane(c->b, walk->chunk, w->lane);
    if (old->opcode != IR_LOOP || ir_count(old->blocks[0], IR_LOOP) ||
        ir_count(old->blocks[1], IR_LOOP))
        return NULL;
    Counter counter = plain_counter(old);
    if (!counter.bound || counter.step != 1 || counter.phi->type < INT)
        return NULL;
    w->loop = old;
    w->walks.count = 0;
    vec_each (value, old->blocks[1]->values)
        if (is_walk(w, *value, counter.phi))
            vec_push(c->b->arena, w->walks, (Walk){*value});
    if (!w->walks.count)
        return NULL;
    w->found_any = true;
    copy_loop(c, w, counter);
    return ir_copy_of(c, counter.phi);
}

Routine *read_rows_in_chunks(Arena *arena, const Instance *instance)
{
    Walker walker = {instance->variance};
    Routine *routine = ir_copy(arena, instance->routine, replace, &walker);
    return walker.found_any ? routine : NULL;
}
