/* Declarations. Scalars, vectors and structs become IR variables; arrays and shared variables
   become memory. What has no initializer starts as zero. */
#include "lower/lowerer.h"

Variable **new_variables(Lowerer *l, const char *name, Values initial)
{
    Variable **variables = NEW_ARRAY(l->arena, Variable *, initial.count);
    for (size_t i = 0; i < initial.count; i++)
        variables[i] = ir_variable(l->b, name, initial.items[i]);
    return variables;
}

Values get_variables(Lowerer *l, Variable **variables, const Type *type)
{
    Values values = {0};
    for (unsigned i = 0; i < type->width; i++)
        vec_push(l->arena, values, ir_get(l->b, variables[i]));
    return values;
}

Values zero_values(Lowerer *l, const Type *type)
{
    Values values = {0};
    for (unsigned i = 0; i < type->width; i++)
        vec_push(l->arena, values,
                 ir_integer(l->b, scalar_in_registers(type->fields[i].scalar), 0));
    return values;
}

static Values element_values(Lowerer *l, const Symbol *symbol, size_t index)
{
    const Expr *expr = index < symbol->initial.count ? symbol->initial.items[index] : NULL;
    return expr ? lower_expr(l, expr) : zero_values(l, symbol->type);
}

static Memory *new_memory(Lowerer *l, const Symbol *symbol, Space space)
{
    Memory *memory = NEW(l->arena, Memory);
    *memory = (Memory){.name = symbol->name,
                       .space = space,
                       .guard = GUARD_FAULT,
                       .writable = space != SPACE_CONSTANT,
                       .element = symbol->type,
                       .rank = symbol->rank,
                       .parameter = -1};
    for (unsigned d = 0; d < symbol->rank; d++)
        memory->extents[d] = symbol->extents[d];
    return memory;
}

static void store_element(Lowerer *l, const Memory *memory, Value *linear, Values values)
{
    Value *subscripts[MAX_RANK];
    for (unsigned d = 0; d < memory->rank; d++) {
        Value *extent = ir_integer(l->b, INT, memory->extents[d]);
        subscripts[d] = d + 1 < memory->rank ? ir_exact(l->b, OP_REM, linear, extent) : linear;
        linear = ir_exact(l->b, OP_DIV, linear, extent);
    }
    ir_store(l->b, memory, NULL, subscripts, NULL, values);
}

/* The contents of a const array whose values are all known; or NULL. */
static const Number *known_contents(Lowerer *l, const Symbol *symbol, const Values *elements)
{
    const Type *type = symbol->type;
    Number *contents = NEW_ARRAY(l->arena, Number, (size_t)symbol_length(symbol) * type->width);
    for (size_t i = 0; i < symbol->initial.count; i++) {
        for (unsigned f = 0; f < type->width; f++) {
            const Value *value = ir_to_memory(l->b, type->fields[f].scalar, elements[i].items[f]);
            if (value->opcode != IR_CONSTANT)
                return NULL;
            contents[i * type->width + f] = value->number;
        }
    }
    return contents;
}

static const Memory *lower_array(Lowerer *l, const Symbol *symbol)
{
    Builder *b = l->b;
    size_t given = symbol->initial.count;
    Values *elements = NEW_ARRAY(l->arena, Values, given);
    for (size_t i = 0; i < given; i++)
        elements[i] = element_values(l, symbol, i);
    const Number *contents = symbol->is_const ? known_contents(l, symbol, elements) : NULL;
    Memory *memory = new_memory(l, symbol, contents ? SPACE_CONSTANT : SPACE_PRIVATE);
    memory->contents = contents;
    if (contents)
        return memory;

    l->private_bytes += symbol_length(symbol) * symbol->type->size;
    for (size_t i = 0; i < given; i++)
        store_element(l, memory, ir_integer(b, INT, (int64_t)i), elements[i]);
    if ((int64_t)given < symbol_length(symbol)) {
        Value *one = ir_integer(b, INT, 1);
        CountedLoop loop = ir_for(b, "i", ir_integer(b, INT, (int64_t)given),
                                  ir_integer(b, INT, symbol_length(symbol)), one, one);
        store_element(l, memory, loop.counter, zero_values(l, symbol->type));
        ir_end_for(b, loop);
    }
    return memory;
}

static Binding fresh_binding(Lowerer *l, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_SHARED)
        return (Binding){.memory = new_memory(l, symbol, SPACE_LOCAL)};
    if (symbol->rank)
        return (Binding){.memory = lower_array(l, symbol)};
    return (Binding){.variables = new_variables(l, symbol->name, element_values(l, symbol, 0))};
}

Binding *binding_of(Lowerer *l, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_GLOBAL && symbol->kind != SYMBOL_SHARED)
        return &l->frame->bindings[symbol->number];
    vec_each (entry, l->lasting)
        if (entry->symbol == symbol)
            return entry->binding;
    Binding fresh = fresh_binding(l, symbol), *binding = arena_copy(l->arena, &fresh, sizeof fresh);
    /* What had to be computed is at hand only in the block that computed it. */
    if (fresh.memory && fresh.memory->space != SPACE_PRIVATE)
        vec_push(l->arena, l->lasting, (Lasting){symbol, binding});
    return binding;
}

void prepare_declaration(Lowerer *l, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_LOCAL)
        return;
    Binding *binding = binding_of(l, symbol);
    if (symbol->rank)
        binding->memory = new_memory(l, symbol, SPACE_PRIVATE);
    else
        binding->variables = new_variables(l, symbol->name, zero_values(l, symbol->type));
}

void lower_declaration(Lowerer *l, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_LOCAL)
        return;
    Binding *binding = binding_of(l, symbol);
    if (!binding->variables) {
        *binding = fresh_binding(l, symbol);
        return;
    }
    Values values = element_values(l, symbol, 0);
    for (size_t i = 0; i < values.count; i++)
        ir_set(l->b, binding->variables[i], values.items[i]);
}
