/* Signatures and bodies of kernels, and of the static functions they call. */
#include "base/limits.h"
#include "check/checker.h"

static SymbolKind parameter_kind(unsigned qualifiers, bool is_stream, bool is_array)
{
    if (qualifiers & IS_REDUCE)
        return SYMBOL_REDUCE;
    if (qualifiers & IS_VOUT)
        return SYMBOL_VOUT;
    if (qualifiers & IS_OUT)
        return is_array ? SYMBOL_SCATTER : SYMBOL_OUTPUT;
    return is_array ? SYMBOL_GATHER : is_stream ? SYMBOL_INPUT : SYMBOL_CONSTANT;
}

static void check_parameter(Checker *c, Function *function, const Node *node)
{
    const unsigned allowed = IS_CONST | IS_OUT | IS_VOUT | IS_ITER | IS_REDUCE;
    Specifiers specifiers = check_specifiers(c, child(node, 0), allowed, "a parameter");
    const Node *declarator = child(child(node, 1), 0);
    if (specifiers.type == &VOID_TYPE && !declarator->token)
        return;
    const char *name = declarator->token
                           ? declarator->token->text
                           : string_printf(c->arena, "unnamed%zu", function->parameters.count + 1);
    Symbol *symbol = declare(c, SYMBOL_CONSTANT, name, declarator->span, specifiers.type);
    bool is_stream = check_suffixes(c, declarator, symbol);
    symbol->kind = parameter_kind(specifiers.qualifiers, is_stream, symbol->rank);
    symbol->is_const = specifiers.qualifiers & IS_CONST;
    vec_push(c->arena, function->parameters, symbol);

    if (symbol->rank && symbol->kind >= SYMBOL_REDUCE)
        diag_error(c->diag, symbol->span, "%s '%s' cannot be an array", describe_symbol(symbol),
                   name);
    else if (symbol->kind == SYMBOL_REDUCE && !function->is_reduce)
        diag_error(c->diag, symbol->span, "'%s' is a reduction's target, so write 'reduce void %s'",
                   name, function->name);
    else if (function->is_reduce && symbol->kind >= SYMBOL_OUTPUT && symbol->kind != SYMBOL_REDUCE)
        diag_error(c->diag, symbol->span,
                   "a reduction cannot have %s '%s'; mark its target 'reduce'",
                   describe_symbol(symbol), name);
}

static size_t count_parameters(const Function *function, SymbolKind kind)
{
    size_t count = 0;
    vec_each (parameter, function->parameters)
        count += (*parameter)->kind == kind;
    return count;
}

static void check_group_size(Checker *c, Function *function, const Node *attribute)
{
    enum { MAX_GROUP = 1 << 16 };
    size_t count = attribute->children.count;
    function->group[0] = function->group[1] = function->group[2] = 1;
    if (!token_is(attribute->token, "GroupSize") || count < 1 || count > 3 || function->is_reduce) {
        diag_error(c->diag, attribute->span,
                   function->is_reduce ? "a reduction cannot have an attribute"
                                       : "the only attribute is GroupSize(x, y, z)");
        return;
    }
    int64_t total = 1;
    for (size_t d = 0; d < count; d++) {
        int64_t size;
        if (!constant_integer(c, check_expr(c, child(attribute, d)), "a group's size", &size))
            return;
        if (size < 1 || size > MAX_GROUP || (total *= size) > MAX_GROUP) {
            diag_error(c->diag, child(attribute, d)->span,
                       "a group must hold from 1 to %d instances", MAX_GROUP);
            return;
        }
        function->group[d] = (unsigned)size;
    }
}

static Function *check_signature(Checker *c, const Node *node)
{
    unsigned errors_before = c->diag->errors;
    Specifiers specifiers = check_specifiers(
        c, child(node, 1), IS_KERNEL | IS_REDUCE | IS_STATIC | IS_CONST | IS_EXTERN, "a function");
    Function *function = NEW(c->arena, Function);
    *function = (Function){.name = node->token->text,
                           .span = node->span,
                           .result = specifiers.type,
                           .is_kernel = c->item->kind == ITEM_KERNEL,
                           .is_reduce = specifiers.qualifiers & IS_REDUCE,
                           .is_static = specifiers.qualifiers & IS_STATIC};
    if (child(node, 0))
        check_group_size(c, function, child(node, 0));

    c->body = (Body){.function = function, .scope = 1};
    vec_each (parameter, child(node, 2)->children)
        check_parameter(c, function, *parameter);
    c->body = (Body){0};

    if (function->parameters.count > MAX_PARAMETERS)
        diag_error(c->diag, node->span, "a kernel may have at most %d parameters", MAX_PARAMETERS);
    if (function->is_reduce && c->diag->errors == errors_before &&
        (function->result != &VOID_TYPE || count_parameters(function, SYMBOL_REDUCE) != 1 ||
         !count_parameters(function, SYMBOL_INPUT)))
        diag_error(c->diag, node->span,
                   "a reduction needs an input stream and one target, as in "
                   "'reduce void %s(float a<>, reduce float r<>)'",
                   function->name);
    return function;
}

static bool same_signature(const Function *a, const Function *b)
{
    bool same = a->result == b->result && a->parameters.count == b->parameters.count;
    for (size_t i = 0; same && i < a->parameters.count; i++) {
        const Symbol *x = a->parameters.items[i], *y = b->parameters.items[i];
        same = x->kind == y->kind && x->rank == y->rank &&
               (x->type == y->type || x->type == &INVALID_TYPE || y->type == &INVALID_TYPE);
    }
    return same;
}

void declare_function(Checker *c, const Node *node)
{
    Function *function = check_signature(c, node);
    bool is_definition = child(node, 3);
    Symbol *symbol = map_get(&c->globals, function->name);
    Function *earlier = symbol ? symbol->function : NULL;
    if (earlier && !(is_definition && earlier->body)) {
        if (!same_signature(earlier, function)) {
            diag_error(c->diag, node->span, "'%s' does not match its earlier declaration",
                       function->name);
            diag_note(c->diag, earlier->span, "that declaration is here");
        }
        if (is_definition) {
            function->items = earlier->items;
            function->is_static |= earlier->is_static;
            *earlier = *function;
        }
        function = earlier;
    } else {
        declare(c, SYMBOL_FUNCTION, function->name, node->span, function->result)->function =
            function;
        if (function->is_kernel)
            vec_push(c->arena, c->program.kernels, function);
        else
            vec_push(c->arena, c->program.borrowed, function);
    }
    vec_push(c->arena, function->items, c->item);
    if (is_definition) {
        function->body = new_stmt(c, STMT_BLOCK, node->span);
        vec_push(c->arena, c->definitions, (Definition){function, node});
    }
}

void check_body(Checker *c, Definition definition)
{
    Function *function = definition.function;
    const Node *block = child(definition.syntax, 3);
    unsigned errors_before = c->diag->errors;
    c->item = NULL;
    c->body = (Body){.function = function};
    size_t outer = open_scope(c);
    vec_each (parameter, function->parameters) {
        /* A local may hide a parameter, as the originals allowed. */
        (*parameter)->scope = 0;
        map_put(c->arena, &c->body.names, (*parameter)->name, *parameter);
    }
    function->depth = block->depth;
    function->body = check_block(c, block);
    close_scope(c, outer);

    bool is_clean = c->diag->errors == errors_before && !c->body.had_syntax_error;
    c->body = (Body){0};
    if (!is_clean)
        return;
    if (function->result->width && !(function->body->exits & EXITS_BY_RETURN))
        diag_error(c->diag, function->span, "'%s' must return a value of type '%s'", function->name,
                   function->result->name);
    else if (function->result->width && function->body->exits & EXITS_BY_END)
        diag_warning(c->diag, WARN_RETURN_TYPE, function->span,
                     "'%s' can end without a return, and then gives zero", function->name);
    vec_each (entry, function->parameters) {
        const Symbol *parameter = *entry;
        if (parameter->kind >= SYMBOL_OUTPUT && !parameter->assigned && parameter->type->width)
            diag_warning(c->diag, WARN_UNASSIGNED_OUTPUT, parameter->span,
                         "%s '%s' is never assigned", describe_symbol(parameter), parameter->name);
    }
}
