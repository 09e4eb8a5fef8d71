/* Ifs, loops and variables. Each open construct logs the variables that it changes, and makes phis
   of them when it closes. A loop learns of a variable only when it is first read or set. */
#include "ir/builder.h"

typedef struct {
    Value *value;
    size_t loop_depth;       /* when it was set */
    const Construct *logger; /* the innermost construct that has logged it */
} Binding;

struct Variable {
    Binding binding;
    const char *name;
    unsigned serial;
};

typedef struct {
    Variable *variable;
    Binding before;
    Value *then_value; /* or the loop's phi */
} Change;

struct Construct {
    Value *node;
    Block *outer;
    unsigned serial;
    VEC(Change) changes;
};

Variable *ir_variable(Builder *b, const char *name, Value *initial)
{
    Variable *variable = NEW(b->arena, Variable);
    *variable = (Variable){{initial, b->loops.count, NULL}, name, b->serial++};
    if (!initial->hint && !ir_is_leaf(initial))
        initial->hint = name;
    return variable;
}

Value *ir_get(Builder *b, Variable *variable)
{
    Value *value = variable->binding.value;
    for (size_t depth = variable->binding.loop_depth; depth < b->loops.count; depth++) {
        Value *loop = b->loops.items[depth];
        value = ir_intern(b, &(Value){IR_PHI, value->type, value->lanes,
                                      .operands = (Value *[]){value, value}, .count = 2,
                                      .index = variable->serial, .number = {loop->id},
                                      .owner = loop, .same_as = value, .hint = variable->name});
    }
    return value;
}

void ir_set(Builder *b, Variable *variable, Value *value)
{
    Construct *construct = b->constructs.count ? vec_last(b->constructs) : NULL;
    if (construct && variable->serial < construct->serial &&
        variable->binding.logger != construct) {
        Change change = {variable, variable->binding, ir_get(b, variable)};
        vec_push(b->arena, construct->changes, change);
    }
    if (!value->hint && !ir_is_leaf(value))
        value->hint = variable->name;
    variable->binding = (Binding){value, b->loops.count, construct};
}

static void enter(Builder *b, Block *block)
{
    block->open = true;
    b->block = block;
}

static Value *open_construct(Builder *b, Opcode opcode, Value *condition)
{
    Value shape = {opcode, .lanes = 1, .operands = &condition, .count = 1,
                   .blocks = {NEW(b->arena, Block), NEW(b->arena, Block)}};
    Construct *construct = NEW(b->arena, Construct);
    *construct =
        (Construct){.node = ir_intern(b, &shape), .outer = b->block, .serial = b->serial++};
    vec_push(b->arena, b->constructs, construct);
    enter(b, construct->node->blocks[0]);
    return construct->node;
}

static Construct *close_construct(Builder *b)
{
    Construct *construct = b->constructs.items[--b->constructs.count];
    construct->node->blocks[0]->open = construct->node->blocks[1]->open = false;
    b->block = construct->outer;
    return construct;
}

static void append(Builder *b, Value *value)
{
    value->block = b->block;
    vec_push(b->arena, b->block->values, value);
}

void ir_if(Builder *b, Value *condition)
{
    open_construct(b, IR_IF, condition);
}

void ir_else(Builder *b)
{
    Construct *construct = vec_last(b->constructs);
    vec_each (change, construct->changes) {
        change->then_value = change->variable->binding.value;
        change->variable->binding = change->before;
        change->variable->binding.logger = construct;
    }
    b->block->open = false;
    enter(b, construct->node->blocks[1]);
}

enum { MOST_CHEAP_OPERATIONS = 8 };

bool ir_is_cheap(const Block *block)
{
    vec_each (entry, block->values) {
        const Value *value = *entry;
        if (value->opcode >= IR_EXCLUSIVE || ir_is_true_division(value) ||
            (value->opcode == IR_MATH && !word_in(value->name, "fma fabs floor ceil ")))
            return false;
    }
    return block->values.count <= MOST_CHEAP_OPERATIONS;
}

/* Whether computing both arms is cheaper than a branch. */
static bool is_cheap(const Value *branch)
{
    Block *const *arms = branch->blocks;
    return arms[0]->values.count + arms[1]->values.count <= MOST_CHEAP_OPERATIONS &&
           ir_is_cheap(arms[0]) && ir_is_cheap(arms[1]);
}

void ir_end_if(Builder *b)
{
    if (b->block == vec_last(b->constructs)->node->blocks[0])
        ir_else(b);
    Construct *construct = close_construct(b);
    Value *branch = construct->node, *condition = branch->operands[0];
    bool is_known = condition->opcode == IR_CONSTANT, flatten = is_known || is_cheap(branch);
    for (int i = 0; i < 2 && flatten; i++)
        if (!is_known || condition->number.integer == !i)
            vec_each (value, branch->blocks[i]->values)
                append(b, *value);
    if (!flatten)
        append(b, branch);

    vec_each (change, construct->changes) {
        Value *yes = change->then_value, *no = ir_get(b, change->variable);
        change->variable->binding = change->before;
        bool needs_phi = !flatten && yes != no && !(ir_is_leaf(yes) && ir_is_leaf(no));
        ir_set(b, change->variable,
               needs_phi ? ir_intern(b, &(Value){IR_PHI, yes->type, yes->lanes, .count = 2,
                                                 .operands = (Value *[]){yes, no}, .owner = branch})
                         : ir_select(b, condition, yes, no));
    }
}

void ir_loop(Builder *b)
{
    vec_push(b->arena, b->loops, open_construct(b, IR_LOOP, NULL));
}

void ir_while(Builder *b, Value *condition)
{
    Value *loop = vec_last(b->loops);
    loop->operands[0] = condition;
    enter(b, loop->blocks[1]);
}

void ir_end_loop(Builder *b)
{
    Construct *construct = close_construct(b);
    b->loops.count--;
    append(b, construct->node);
    vec_each (change, construct->changes) {
        Value *phi = change->then_value, *next = change->variable->binding.value;
        phi->operands[1] = next;
        if (next != phi)
            phi->same_as = NULL;
    }
    vec_each (change, construct->changes) {
        change->variable->binding = change->before;
        if (!change->then_value->same_as)
            ir_set(b, change->variable, change->then_value);
    }
}

CountedLoop ir_for(Builder *b, const char *name, Value *start, Value *end, Value *reach,
                   Value *step)
{
    CountedLoop loop = {.variable = ir_variable(b, name, start), .step = step};
    ir_loop(b);
    loop.counter = ir_get(b, loop.variable);
    ir_while(b, ir_is_integer(reach, 1)
                    ? ir_binary(b, OP_LT, loop.counter, end)
                    : ir_binary(b, OP_LE, ir_exact(b, OP_ADD, loop.counter, reach), end));
    return loop;
}

Value *ir_end_for(Builder *b, CountedLoop loop)
{
    ir_set(b, loop.variable, ir_exact(b, OP_ADD, loop.counter, loop.step));
    ir_end_loop(b);
    return ir_get(b, loop.variable);
}
