/* If each field of the target passes through one commuting operation, exactly once, and affects
   nothing else, then running the body from that operation's identity gives the mapped value. */
#include "analyse/reduction.h"

#include <assert.h>
#include <math.h>

/* How a value depends on the target's old value. */
typedef struct {
    enum { FREE, CHAIN, TANGLED } kind;
    bool reads_element; /* for a free value */

    /* A chain is `field` op term op term ... */
    unsigned field;
    bool has_op;
    Operator op;
    bool by_comparison;    /* as in `if (a > r) r = a` */
    bool has_element_term; /* the input's own field, as it is */
    bool has_fixed_term, has_mapped_term;
} Flow;

typedef struct {
    Flow *of;
    const Kernel *kernel;
    const Memory *input;
    bool changed, has_effects;
} Analysis;

static const Flow TANGLED_FLOW = {.kind = TANGLED};

static const Value *unconverted(const Value *value)
{
    while (value->opcode == IR_CONVERT)
        value = value->operands[0];
    return value;
}

static bool is_element(const Memory *input, const Value *value, unsigned field)
{
    return value->opcode == IR_FIELD && value->index == field &&
           value->operands[0]->memory == input;
}

static Scalar target_scalar(const Analysis *a, unsigned field)
{
    return scalar_in_registers(
        kernel_parameter(a->kernel, BRT_ROLE_OUTPUT)->type->fields[field].scalar);
}

static Flow extend(const Analysis *a, Flow chain, Operator op, const Value *term)
{
    /* A narrow target wraps, which min and max do not see through. */
    Scalar target = target_scalar(a, chain.field);
    bool wraps = (op == OP_MIN || op == OP_MAX) && is_integer(target) && term->type != target &&
                 unconverted(term)->type != target;
    if ((chain.has_op && chain.op != op) || wraps)
        return TANGLED_FLOW;
    chain.has_op = true;
    chain.op = op;
    if (is_element(a->input, unconverted(term), chain.field) && !chain.has_element_term)
        chain.has_element_term = true;
    else if (a->of[term->id].reads_element)
        chain.has_mapped_term = true;
    else
        chain.has_fixed_term = true;
    return chain;
}

static Flow of_binary(const Analysis *a, const Value *value)
{
    Flow left = a->of[value->operands[0]->id], right = a->of[value->operands[1]->id];
    bool commutes = operator_commutes(value->op) && !is_comparison(value->op);
    if (left.kind == CHAIN && right.kind == FREE && value->op == OP_SUB) {
        left.has_mapped_term = true;
        return extend(a, left, OP_ADD, value->operands[1]);
    }
    if (commutes && left.kind == CHAIN && right.kind == FREE)
        return extend(a, left, value->op, value->operands[1]);
    if (commutes && left.kind == FREE && right.kind == CHAIN)
        return extend(a, right, value->op, value->operands[0]);
    return TANGLED_FLOW;
}

static Flow merge(Flow a, Flow b, Flow chooser)
{
    if (chooser.kind != FREE || a.kind != CHAIN || b.kind != CHAIN || a.field != b.field ||
        (a.has_op && b.has_op && a.op != b.op))
        return TANGLED_FLOW;
    Flow result = a.has_op ? a : b;
    result.by_comparison = a.by_comparison || b.by_comparison;
    result.has_mapped_term = true;
    return result;
}

/* x < y ? x : y, in any of its spellings. */
static Flow of_choice(const Analysis *a, const Value *select)
{
    const Value *test = select->operands[0], *yes = select->operands[1], *no = select->operands[2];
    if (!ir_is_binary(test, OP_LT) && !ir_is_binary(test, OP_LE))
        return TANGLED_FLOW;
    bool is_min = test->operands[0] == yes && test->operands[1] == no;
    bool chain_first = a->of[yes->id].kind == CHAIN;
    const Value *chain = chain_first ? yes : no, *term = chain_first ? no : yes;
    if ((!is_min && (test->operands[0] != no || test->operands[1] != yes)) ||
        a->of[chain->id].kind != CHAIN || a->of[term->id].kind != FREE)
        return TANGLED_FLOW;
    Flow result = extend(a, a->of[chain->id], is_min ? OP_MIN : OP_MAX, term);
    result.by_comparison = true;
    return result;
}

static Flow of_dependent(const Analysis *a, const Value *value)
{
    Flow first = a->of[value->operands[0]->id];
    switch (value->opcode) {
    case IR_BINARY: return of_binary(a, value);
    case IR_SELECT:
        return first.kind == FREE
                   ? merge(a->of[value->operands[1]->id], a->of[value->operands[2]->id], first)
                   : of_choice(a, value);
    case IR_PHI: {
        Flow second = a->of[value->operands[1]->id];
        assert(value->owner);
        bool unvisited = value->owner->opcode == IR_LOOP && a->of[value->id].kind == FREE;
        return unvisited && first.kind == CHAIN
                   ? first
                   : merge(first, second, a->of[value->owner->operands[0]->id]);
    }
    case IR_CONVERT: {
        if (first.kind != CHAIN)
            return TANGLED_FLOW;
        Scalar target = target_scalar(a, first.field);
        bool keeps = is_float(target)
                         ? is_float(value->type)
                         : target != BOOL && value->type != BOOL && is_integer(value->type) &&
                               scalar_size(value->type) >= scalar_size(target);
        return keeps ? first : TANGLED_FLOW;
    }
    default: return TANGLED_FLOW;
    }
}

static void visit(void *context, Value *value)
{
    Analysis *a = context;
    Flow flow = {.reads_element = value->opcode == IR_POSITION}, *known = &a->of[value->id];
    bool depends = false;
    for (unsigned i = 0; i < value->count + (value->owner != NULL); i++) {
        Flow used = a->of[(i < value->count ? value->operands[i] : value->owner->operands[0])->id];
        flow.reads_element |= used.reads_element;
        depends |= used.kind != FREE;
    }
    if (value->opcode == IR_ACCUMULATOR)
        flow = (Flow){.kind = CHAIN, .field = value->index};
    else if (depends)
        flow = known->kind == TANGLED ? TANGLED_FLOW : of_dependent(a, value);
    a->changed |= flow.kind != known->kind || flow.has_op != known->has_op;
    *known = flow;
}

static void find_tangled_effect(void *context, Value *value)
{
    Analysis *a = context;
    if (value->opcode == IR_STOP)
        return;
    a->changed |= (ir_has_effect(value) || ir_is_control(value)) && a->of[value->id].kind != FREE;
    a->has_effects |= ir_has_effect(value);
}

Value *identity_of(Builder *b, Operator op, Scalar type)
{
    if (is_float(type))
        return ir_number(b, type, op == OP_ADD ? -0.0 : op == OP_MUL ? 1 : op == OP_OR ? 0 : NAN);
    return ir_integer(b, type,
                      op == OP_MUL   ? 1
                      : op == OP_AND ? -1
                      : op == OP_MIN ? scalar_max(type)
                      : op == OP_MAX ? scalar_min(type)
                                     : 0);
}

typedef struct {
    const Flow *flows;
    const Selection *selections;
    size_t count;
} Fields;

/* Each element wins its comparison here; the contest is left to the combining. */
static Value *start_from_identity(Copier *c, const Value *old)
{
    Builder *b = c->b;
    const Fields *fields = c->context;
    for (size_t i = 0; fields->selections && i < fields->count; i++)
        if (fields->selections[i].test == old)
            return ir_integer(b, BOOL, true);
    if (old->opcode != IR_ACCUMULATOR)
        return NULL;
    const Flow *flow = &fields->flows[old->index];
    if (flow->by_comparison && is_float(old->type))
        return ir_number(b, old->type, flow->op == OP_MIN ? INFINITY : -INFINITY);
    return identity_of(b, flow->op, old->type);
}

/* Explains the fields that are no chains, and makes them look like chains. Returns NULL if there
   are none, or if one is no selection either. */
static const Selection *select_fields(Arena *arena, const Analysis *a, Flow *flows)
{
    const Routine *body = a->kernel->routine;
    Selection *selections = NEW_ARRAY(arena, Selection, body->results.count);
    bool *is_free = NEW_ARRAY(arena, bool, body->value_count), has_any = false;
    for (unsigned id = 0; id < body->value_count; id++)
        is_free[id] = a->of[id].kind == FREE;
    for (unsigned i = 0; i < body->results.count; i++) {
        if (a->of[body->results.items[i]->id].kind != TANGLED)
            continue;
        Selection found = find_selection(body, is_free, i);
        const Value *other = selections[found.key].test;
        if (!found.test || (other && other != found.test) || a->has_effects)
            return NULL;
        selections[i] = selections[found.key] = found;
        flows[i] = (Flow){CHAIN, .field = i, .has_op = true, .op = OP_OR};
        flows[found.key] = (Flow){CHAIN, .field = found.key, .has_op = true, .op = found.op};
        has_any = true;
    }
    return has_any ? selections : NULL;
}

static bool split_body(Arena *arena, const Kernel *kernel, Reduction *reduction, bool may_select)
{
    const Routine *body = kernel->routine;
    Analysis a = {NEW_ARRAY(arena, Flow, body->value_count), kernel, reduction->input, true};
    while (a.changed) {
        a.changed = false;
        ir_walk(body, visit, &a);
    }
    ir_walk(body, find_tangled_effect, &a);
    Flow *flows = NEW_ARRAY(arena, Flow, body->results.count);
    Operator *ops = NEW_ARRAY(arena, Operator, body->results.count);
    for (unsigned i = 0; i < body->results.count; i++)
        flows[i] = a.of[body->results.items[i]->id];
    const Selection *selections = may_select ? select_fields(arena, &a, flows) : NULL;
    for (unsigned i = 0; i < body->results.count; i++) {
        Flow flow = flows[i];
        /* In r = a + r + c the input and the target enter alike. */
        bool is_fold = flow.has_element_term && flow.has_fixed_term && !flow.has_mapped_term &&
                       !kernel->only_updates_target;
        bool is_selected = selections && selections[i].test;
        if ((a.changed && !selections) || flow.kind != CHAIN || flow.field != i || is_fold ||
            (!is_selected && a.of[body->results.items[i]->id].kind != CHAIN))
            return false;
        ops[i] = flows[i].op = flow.has_op                    ? flow.op
                               : target_scalar(&a, i) == BOOL ? OP_OR
                                                              : OP_ADD;
    }
    reduction->ops = ops;
    reduction->selections = selections;
    reduction->map = ir_copy(arena, body, start_from_identity,
                             &(Fields){flows, selections, body->results.count});
    reduction->maps_nothing = !!ir_count(body->body, IR_STOP);
    for (unsigned i = 0; i < body->results.count; i++)
        reduction->maps_nothing &=
            is_element(reduction->input, reduction->map->results.items[i], i);
    return true;
}

typedef struct {
    const Reduction *reduction;
    Values target, element;
    bool is_trial;
} Run;

static Value *substitute(Copier *c, const Value *old)
{
    Builder *b = c->b;
    const Run *run = c->context;
    if (old->opcode == IR_ACCUMULATOR)
        return run->target.items[old->index];
    if (is_element(run->reduction->input, old, old->index))
        return ir_to_memory(b, run->reduction->type->fields[old->index].scalar,
                            run->element.items[old->index]);
    if (run->is_trial && (old->opcode == IR_UNIFORM || old->opcode == IR_FIELD))
        return ir_integer(b, old->type, 2 + old->id % 3);
    return NULL;
}

Values run_body(Builder *b, const Reduction *reduction, Values target, Values element)
{
    return ir_inline(b, reduction->body, substitute, &(Run){reduction, target, element, false});
}

static Values try_body(Builder *b, const Reduction *reduction, Values target, Values element)
{
    return ir_inline(b, reduction->body, substitute, &(Run){reduction, target, element, true});
}

static bool nearly_equal(Values a, Values b)
{
    double scale = 0;
    vec_each (value, a)
        if (is_float((*value)->type))
            scale = fmax(scale, fabs((*value)->number.real));
    for (size_t i = 0; i < a.count; i++) {
        const Value *x = a.items[i], *y = b.items[i];
        if (x->opcode != IR_CONSTANT || y->opcode != IR_CONSTANT)
            return false;
        /* An overflow on either side says nothing. */
        if (is_float(x->type) ? isfinite(x->number.real - y->number.real) &&
                                    fabs(x->number.real - y->number.real) > 1e-4 * scale
                              : x != y)
            return false;
    }
    return true;
}

/* Tries (x y) z against x (y z) on sample values, by constant folding. */
static bool seems_associative(const Reduction *reduction)
{
    enum { TRIALS = 64 };
    uint32_t random = 1;
    bool associative = true;
    for (unsigned trial = 0; trial < TRIALS && associative; trial++) {
        Arena arena = {0};
        Builder b = ir_begin(&arena);
        Values x[3] = {{0}};
        int64_t reach = trial % 4 == 3 ? 500 : 1 + 3 * (trial % 4);
        for (unsigned i = 0; i < 3 * reduction->type->width; i++) {
            random = random * 1664525 + 1013904223;
            Scalar type = scalar_in_registers(reduction->type->fields[i / 3].scalar);
            vec_push(&arena, x[i % 3],
                     ir_integer(&b, type, (random >> 8) % (2 * reach + 1) - reach));
        }
        associative =
            nearly_equal(try_body(&b, reduction, try_body(&b, reduction, x[0], x[1]), x[2]),
                         try_body(&b, reduction, x[0], try_body(&b, reduction, x[1], x[2])));
        arena_free(&arena);
    }
    return associative;
}

Routine *element_routine(Arena *arena, const Memory *stream)
{
    Builder b = ir_begin(arena);
    b.routine->results = ir_load_fields(&b, stream, ir_position(&b));
    return ir_finish(&b);
}

static const Memory *sole_input(const Kernel *kernel, const Type *type)
{
    const Parameter *first = kernel_parameter(kernel, BRT_ROLE_INPUT);
    vec_each (parameter, kernel->parameters)
        if (parameter->role == BRT_ROLE_INPUT && (parameter != first || parameter->type != type))
            return NULL;
    return first->memory;
}

bool analyse_reduction(Arena *arena, Diagnostics *diag, const Kernel *kernel, Reduction *reduction)
{
    const Parameter *target = kernel_parameter(kernel, BRT_ROLE_OUTPUT);
    *reduction = (Reduction){
        .type = target->type, .body = kernel->routine, .input = sole_input(kernel, target->type)};
    bool can_fold = reduction->input && !(kernel->traits & BRT_TRAIT_READS_POSITION);
    if (split_body(arena, kernel, reduction, !can_fold))
        return true;
    if (!can_fold) {
        diag_error(diag, kernel->span, "cannot tell how '%s' combines its elements", kernel->name);
        diag_note(
            diag, kernel->span,
            "write '%s += f(...)', or likewise with *, &, |, ^, min or max, for each field; or "
            "'if (a < %s.key) { %s.key = a; %s.other = ...; }'. Any other body "
            "needs one input stream of the target's type, and no position",
            target->name, target->name, target->name, target->name);
        return false;
    }
    reduction->map = element_routine(arena, reduction->input);
    reduction->maps_nothing = true;
    reduction->is_serial = !seems_associative(reduction);
    if (reduction->is_serial)
        diag_warning(diag, WARN_REDUCE_ORDER, kernel->span,
                     "'%s' does not seem associative, so it will reduce one element after another",
                     kernel->name);
    return true;
}
