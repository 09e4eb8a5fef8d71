/* Declarations of variables, arrays and type names, in kernels and at file scope. */
#include "base/limits.h"
#include "check/checker.h"

static void add_dimension(Checker *c, const Node *suffix, Symbol *symbol)
{
    int64_t extent = 0;
    const Node *size = child(suffix, 0);
    bool valid = !size || constant_integer(c, check_expr(c, size), "an array's size", &extent);
    if (valid && size && (extent <= 0 || extent > INT32_MAX)) {
        diag_error(c->diag, size->span, "the size of '%s' must be from 1 to %d, not %lld",
                   symbol->name, INT32_MAX, (long long)extent);
        valid = false;
    }
    if (valid && symbol->rank == MAX_RANK) {
        diag_error(c->diag, suffix->span, "'%s' has more than %d dimensions", symbol->name,
                   MAX_RANK);
        valid = false;
    }
    if (valid && (double)symbol_length(symbol) * (double)extent > 0x1p48) {
        diag_error(c->diag, suffix->span, "'%s' is too large", symbol->name);
        valid = false;
    }
    if (!valid) {
        symbol->type = &INVALID_TYPE;
        return;
    }
    for (unsigned d = symbol->rank++; d > 0; d--)
        symbol->extents[d] = symbol->extents[d - 1];
    symbol->extents[0] = extent;
}

bool check_suffixes(Checker *c, const Node *declarator, Symbol *symbol)
{
    Nodes suffixes = child(declarator, 0)->children;
    bool is_stream = false;
    for (size_t i = 0; i < suffixes.count && symbol->type != &INVALID_TYPE; i++) {
        const Node *suffix = suffixes.items[i];
        if (suffix->kind == NODE_ARRAY) {
            add_dimension(c, suffix, symbol);
        } else if (suffix->kind == NODE_STREAM && suffixes.count == 1) {
            is_stream = true;
        } else {
            diag_error(c->diag, declarator->span,
                       suffix->kind == NODE_POINTER
                           ? "'%s' is a pointer, which a kernel cannot use; take an array, as in []"
                           : "'%s' cannot be both a stream and an array",
                       symbol->name);
            symbol->type = &INVALID_TYPE;
        }
    }
    if (symbol->type == &VOID_TYPE && symbol->kind != SYMBOL_TYPE) {
        diag_error(c->diag, declarator->span, "'%s' cannot be void", symbol->name);
        symbol->type = &INVALID_TYPE;
    }
    return is_stream;
}

static const char *variable_fault(const Symbol *symbol, unsigned qualifiers, bool is_stream,
                                  bool initialized)
{
    if (is_stream)
        return "a kernel reaches the stream '%s' only through a parameter";
    if (symbol->kind == SYMBOL_GLOBAL && !symbol->is_const)
        return "a kernel uses '%s', so it must be const; or pass it as a parameter";
    if (qualifiers & IS_STATIC && !symbol->is_const)
        return "'%s' cannot be static unless it is const";
    if (symbol->is_const && !initialized)
        return "the constant '%s' needs a value";
    if (symbol->kind == SYMBOL_SHARED && initialized)
        return "the shared variable '%s' cannot have an initializer";
    for (unsigned d = 0; d < symbol->rank; d++)
        if (!symbol->extents[d] && (d + 1 < symbol->rank || !initialized))
            return "the array '%s' needs a size";
    return NULL;
}

static Symbol *declare_variable(Checker *c, Specifiers specifiers, const Node *declarator)
{
    Function *function = c->body.function;
    SymbolKind kind = !function                           ? SYMBOL_GLOBAL
                      : specifiers.qualifiers & IS_SHARED ? SYMBOL_SHARED
                                                          : SYMBOL_LOCAL;
    Symbol *symbol = declare(c, kind, declarator->token->text, declarator->span, specifiers.type);
    const Node *initializer = child(declarator, 1);
    symbol->is_const = specifiers.qualifiers & IS_CONST;
    bool is_stream = check_suffixes(c, declarator, symbol);
    if (symbol->type == &INVALID_TYPE)
        return symbol;
    const char *fault = variable_fault(symbol, specifiers.qualifiers, is_stream, initializer);
    if (fault) {
        diag_error(c->diag, declarator->span, fault, symbol->name);
        symbol->type = &INVALID_TYPE;
        return symbol;
    }
    if (kind == SYMBOL_SHARED) {
        note_use(&function->uses_shared, declarator->span);
        note_use(&function->uses_group, declarator->span);
    }
    symbol->being_initialized = true;
    if (initializer)
        check_initializer(c, symbol, initializer);
    symbol->being_initialized = false;
    if (symbol_length(symbol) * symbol->type->size > MAX_ARRAY_BYTES) {
        diag_error(c->diag, declarator->span, "'%s' is larger than the limit of %d bytes",
                   symbol->name, MAX_ARRAY_BYTES);
        symbol->type = &INVALID_TYPE;
    }
    symbol->assigned = initializer;
    return symbol;
}

static void declare_type(Checker *c, const Type *type, const Node *declarator)
{
    const char *name = declarator->token->text;
    if (child(declarator, 0)->children.count) {
        diag_error(c->diag, declarator->span,
                   "the type '%s' must be a scalar, a vector or a struct to be used in a kernel",
                   name);
        type = &INVALID_TYPE;
    }
    /* A struct goes by the first type name that its own definition gives it. */
    if (type->kind == TYPE_STRUCT && type->item == c->item && !struct_has_type_name(type))
        ((Type *)type)->name = name;
    declare(c, SYMBOL_TYPE, name, declarator->span, type);
}

Stmt *check_declaration(Checker *c, const Node *node)
{
    unsigned allowed =
        IS_CONST | IS_STATIC | IS_TYPEDEF | (c->body.function ? IS_SHARED : IS_EXTERN);
    Specifiers specifiers = check_specifiers(c, child(node, 0), allowed, "a variable");
    Stmt *block = new_stmt(c, STMT_BLOCK, node->span);
    vec_each (declarator, child(node, 1)->children) {
        if (specifiers.qualifiers & IS_TYPEDEF) {
            declare_type(c, specifiers.type, *declarator);
            continue;
        }
        Stmt *stmt = new_stmt(c, STMT_DECLARE, (*declarator)->span);
        stmt->symbol = declare_variable(c, specifiers, *declarator);
        vec_push(c->arena, block->list, stmt);
    }
    return block;
}
