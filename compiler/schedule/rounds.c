#include "schedule/rounds.h"

#include "analyse/loops.h"
#include "ir/builder.h"

enum { MOST_ROUNDS = 8, LEAST_ROUNDS = 4, MOST_UNROLLED = 128 /* values */ };

typedef struct {
    const Value *passed; /* the counter's test, while it is known to hold */
    bool found_any;
} Batcher;

static Counter find_counter(const Value *loop)
{
    vec_each (phi, loop->phis) {
        Counter counter = counter_of(*phi);
        if (counter.bound && counter.test != loop->operands[0] && (*phi)->type == INT &&
            step_of((*phi)->operands[1], *phi) > 0)
            return counter;
    }
    return (Counter){0};
}

/* The counter below which it passes its test that many times. */
static Value *batch_bound(Copier *c, const Value *loop, Counter counter, unsigned rounds)
{
    Builder *b = c->b;
    Value *bound = ir_offset(b, ir_convert(b, LONG, ir_copy_early(c, loop, counter.bound)),
                             counter.includes_bound - counter.step * (rounds - 1));
    return ir_convert(b, INT, ir_binary(b, OP_MAX, bound, ir_integer(b, LONG, INT32_MIN)));
}

static void copy_batches(Copier *c, const Value *loop, Variable **variables, Counter counter,
                         unsigned rounds)
{
    Builder *b = c->b;
    Batcher *batcher = c->context;
    Value *bound = batch_bound(c, loop, counter, rounds);
    Variable *goes_on = ir_variable(b, "goes_on", ir_integer(b, BOOL, true));
    ir_loop(b);
    ir_get_phis(c, loop, variables);
    ir_while(b, ir_binary(b, OP_AND, ir_get(b, goes_on),
                          ir_binary(b, OP_LT, ir_copy_of(c, counter.phi), bound)));
    ir_set(b, goes_on, ir_integer(b, BOOL, false));
    batcher->passed = counter.test;
    for (unsigned round = 0; round < rounds; round++) {
        ir_get_phis(c, loop, variables);
        ir_copy_block(c, loop->blocks[0]);
        ir_if(b, ir_copy_of(c, loop->operands[0]));
        ir_copy_block(c, loop->blocks[1]);
        ir_set_phis(c, loop, variables, 1);
    }
    batcher->passed = NULL;
    ir_set(b, goes_on, ir_integer(b, BOOL, true));
    for (unsigned round = 0; round < rounds; round++)
        ir_end_if(b);
    ir_end_loop(b);
}

static Value *batch(Copier *c, const Value *old)
{
    Batcher *batcher = c->context;
    if (old == batcher->passed)
        return ir_integer(c->b, BOOL, true);
    if (old->opcode != IR_LOOP || !ir_only_computes(old->blocks[0]) ||
        !ir_only_computes(old->blocks[1]))
        return NULL;
    Counter counter = find_counter(old);
    unsigned rounds = MOST_ROUNDS;
    while (rounds * (old->blocks[0]->values.count + old->blocks[1]->values.count) > MOST_UNROLLED)
        rounds /= 2;
    if (!counter.bound || rounds < LEAST_ROUNDS)
        return NULL;
    batcher->found_any = true;
    Variable **variables = ir_carry_phis(c, old);
    copy_batches(c, old, variables, counter, rounds);
    ir_copy_loop(c, old, variables);
    return ir_copy_of(c, counter.phi);
}

Routine *batch_rounds(Arena *arena, const Routine *routine)
{
    Batcher batcher = {0};
    Routine *batched = ir_copy(arena, routine, batch, &batcher);
    return batcher.found_any ? batched : NULL;
}
