/* A kernel's parameters: inputs are loaded first and outputs stored last, so one stream can be
   both. A kernel that pushes is lowered twice, once only to count. */
#include "base/limits.h"
#include "lower/lowerer.h"

static void add_parameter(Lowerer *l, const Symbol *symbol)
{
    static const brt_role ROLES[] = {
        [SYMBOL_CONSTANT] = BRT_ROLE_CONSTANT, [SYMBOL_INPUT] = BRT_ROLE_INPUT,
        [SYMBOL_GATHER] = BRT_ROLE_GATHER,     [SYMBOL_OUTPUT] = BRT_ROLE_OUTPUT,
        [SYMBOL_SCATTER] = BRT_ROLE_SCATTER,   [SYMBOL_REDUCE] = BRT_ROLE_OUTPUT,
        [SYMBOL_VOUT] = BRT_ROLE_SCATTER,
    };
    bool is_vout = symbol->kind == SYMBOL_VOUT;
    Parameter *parameter =
        is_vout && l->counts_pushes
            ? kernel_add_parameter(l->arena, l->kernel, symbol->name, BRT_ROLE_OUTPUT,
                                   numeric_type(LONG, 1), 0)
            : kernel_add_parameter(l->arena, l->kernel, symbol->name, ROLES[symbol->kind],
                                   symbol->type, is_vout ? 1 : symbol->rank);
    parameter->uses = is_vout ? BRT_USE_PUSHED : 0;
    for (unsigned d = 0; d < symbol->rank && symbol_length(symbol); d++)
        parameter->extents[d] = symbol->extents[d];
}

static Values load_own(Lowerer *l, const Parameter *parameter)
{
    return ir_load_fields(l->b, parameter->memory, ir_position(l->b));
}

static Values initial_values(Lowerer *l, const Symbol *symbol, size_t index)
{
    if (symbol->kind == SYMBOL_VOUT)
        return zero_values(l, symbol->type);
    if (symbol->kind == SYMBOL_INPUT || symbol->kind == SYMBOL_OUTPUT)
        return load_own(l, &l->kernel->parameters.items[index]);
    Values values = {0};
    for (unsigned i = 0; i < symbol->type->width; i++) {
        Field field = symbol->type->fields[i];
        brt_slot slot = {BRT_SLOT_VALUE, (uint8_t)scalar_size(field.scalar), (uint16_t)index,
                         (uint16_t)field.offset};
        Value uniform = {IR_UNIFORM, scalar_in_memory(field.scalar), 1, .slot = slot};
        vec_push(l->arena, values,
                 symbol->kind == SYMBOL_REDUCE
                     ? ir_leaf(l->b, IR_ACCUMULATOR, scalar_in_registers(field.scalar), i)
                     : ir_from_memory(l->b, field.scalar, ir_intern(l->b, &uniform)));
    }
    return values;
}

static void bind_parameters(Lowerer *l, const Function *function)
{
    /* After the declared parameters, each vout has an input that says where its pushes go. */
    vec_each (symbol, function->parameters)
        add_parameter(l, *symbol);
    vec_each (symbol, function->parameters)
        if ((*symbol)->kind == SYMBOL_VOUT && !l->counts_pushes)
            kernel_add_parameter(l->arena, l->kernel, "cursor", BRT_ROLE_INPUT,
                                 numeric_type(LONG, 1), 0);

    const Parameter *cursor = l->kernel->parameters.items + function->parameters.count;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Symbol *symbol = function->parameters.items[i];
        const Parameter *parameter = &l->kernel->parameters.items[i];
        Binding *binding = binding_of(l, symbol);
        if (symbol->rank)
            binding->memory = parameter->memory;
        else
            binding->variables = new_variables(l, symbol->name, initial_values(l, symbol, i));
        if (symbol->kind == SYMBOL_INPUT)
            binding->stream = parameter;
        if (symbol->kind == SYMBOL_VOUT) {
            binding->pushed = parameter->memory;
            binding->cursor = ir_variable(l->b, "cursor",
                                          l->counts_pushes ? ir_integer(l->b, LONG, 0)
                                                           : load_own(l, cursor++).items[0]);
        }
    }
}

static void store_outputs(Lowerer *l, const Function *function)
{
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Symbol *symbol = function->parameters.items[i];
        const Binding *binding = binding_of(l, symbol);
        const Memory *memory = l->kernel->parameters.items[i].memory;
        if (symbol->kind == SYMBOL_REDUCE) {
            l->b->routine->results = get_variables(l, binding->variables, symbol->type);
        } else if (symbol->kind == SYMBOL_VOUT && l->counts_pushes) {
            Value *count = ir_get(l->b, binding->cursor);
            ir_store(l->b, memory, NULL, ir_position(l->b), NULL, (Values){&count, 1, 1});
        } else if (symbol->kind == SYMBOL_OUTPUT) {
            if (l->discarded || l->counts_pushes)
                l->kernel->parameters.items[i].uses |= BRT_USE_READS;
            begin_effect(l);
            ir_store(l->b, memory, NULL, ir_position(l->b), NULL,
                     get_variables(l, binding->variables, symbol->type));
            ir_end_if(l->b);
        }
    }
}

static void lower_into(Kernel *kernel, Lowerer l, const Function *function)
{
    Builder b = ir_begin(l.arena);
    l.b = &b;
    l.kernel = kernel;
    l.in_groups = function->uses_sync.source || function->uses_shared.source;
    for (unsigned d = 0; d < COUNT_OF(kernel->group); d++)
        kernel->group[d] = function->group[d];
    kernel->traits = (function->uses_sync.source ? BRT_TRAIT_SYNC : 0) |
                     (function->is_reduce ? BRT_TRAIT_REDUCES : 0);
    kernel->only_updates_target = true;

    Frame frame = new_frame(&l, function);
    l.frame = &frame;
    if (function->uses_discard.source)
        l.discarded = ir_variable(&b, "discarded", ir_integer(&b, BOOL, false));
    bind_parameters(&l, function);
    lower_body(&l, function);
    store_outputs(&l, function);
    /* Only now is it known which variables each loop leaves alone. */
    kernel->routine = ir_copy(l.arena, ir_finish(&b), NULL, NULL);

    if (l.counts_pushes)
        refuse_unsettled_counts(&l, kernel->routine);
    if (l.private_bytes > MAX_LOCAL_BYTES && !l.counts_pushes)
        diag_error(l.diag, function->span,
                   "the local arrays of '%s' take %lld bytes; the limit is %d", function->name,
                   (long long)l.private_bytes, MAX_LOCAL_BYTES);
}

Kernel *lower_kernel(Arena *arena, Diagnostics *diag, const Function *function, bool has_stops)
{
    Kernel *kernel = NEW(arena, Kernel);
    kernel->name = kernel->label = function->name;
    kernel->span = function->span;
    lower_into(kernel, (Lowerer){.arena = arena, .diag = diag, .has_stops = has_stops}, function);
    if (kernel->parameters.count > function->parameters.count) {
        kernel->count = kernel_companion(arena, kernel, "count");
        lower_into(kernel->count, (Lowerer){.arena = arena, .diag = diag, .counts_pushes = true},
                   function);
    }
    return kernel;
}
