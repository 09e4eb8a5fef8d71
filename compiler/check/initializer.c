/* Initializers, with C's rule that inner braces may be left out. */
#include "base/limits.h"
#include "check/checker.h"

typedef struct {
    const Node *braces;
    size_t next;
    Expr *checked; /* the next item, if its type was needed to see what it initializes */
} Cursor;

static const Node *peek(const Cursor *cursor)
{
    return cursor->next < cursor->braces->children.count ? child(cursor->braces, cursor->next)
                                                         : NULL;
}

static void finish(Checker *c, const Cursor *cursor, const char *what)
{
    if (peek(cursor))
        diag_error(c->diag, peek(cursor)->span, "too many initializers for '%s'", what);
}

static Expr *take_value(Checker *c, const Type *type, Cursor *cursor);

static Expr *take_parts(Checker *c, const Type *type, Cursor *cursor)
{
    Expr *result = new_expr(c, EXPR_CONSTRUCT, type, cursor->braces->span, NULL, NULL);
    size_t parts = type->kind == TYPE_STRUCT ? type->members.count : type->width;
    for (size_t i = 0; i < parts && peek(cursor); i++) {
        const Type *part =
            type->kind == TYPE_STRUCT ? type->members.items[i].type : numeric_type(type->scalar, 1);
        vec_push(c->arena, result->operands, take_value(c, part, cursor));
    }
    return result;
}

static Expr *take_value(Checker *c, const Type *type, Cursor *cursor)
{
    const Node *node = peek(cursor);
    if (node->kind == NODE_BRACES) {
        cursor->next++;
        return check_braces(c, type, node);
    }
    Expr *value = cursor->checked ? cursor->checked : check_expr(c, node);
    bool is_whole = is_invalid(value) || value->type == type || is_scalar_type(type) ||
                    (type->kind == TYPE_NUMERIC && !is_scalar_type(value->type));
    cursor->checked = is_whole ? NULL : value;
    if (!is_whole)
        return take_parts(c, type, cursor);
    cursor->next++;
    return convert_to_assign(c, value, type);
}

Expr *check_braces(Checker *c, const Type *type, const Node *braces)
{
    if (!type->width)
        return invalid_expr(c, braces->span);
    Cursor cursor = {.braces = braces};
    Expr *result = take_parts(c, type, &cursor);
    finish(c, &cursor, type->name);
    return result;
}

/* Fills one run along `dimension`, and returns how many slices it held. */
static int64_t take_array(Checker *c, Symbol *symbol, unsigned dimension, Cursor *cursor)
{
    size_t slice = 1;
    for (unsigned d = 0; d < dimension; d++)
        slice *= (size_t)symbol->extents[d];
    int64_t extent = symbol->extents[dimension], taken = 0;
    for (; peek(cursor) && (!extent || taken < extent); taken++) {
        size_t end = symbol->initial.count + slice;
        if (end > MAX_ARRAY_BYTES) {
            cursor->next = cursor->braces->children.count;
            return taken + 1; /* the declaration is refused for its size */
        }
        if (dimension == 0) {
            vec_push(c->arena, symbol->initial, take_value(c, symbol->type, cursor));
        } else if (peek(cursor)->kind == NODE_BRACES) {
            Cursor inner = {.braces = peek(cursor)};
            cursor->next++;
            take_array(c, symbol, dimension - 1, &inner);
            finish(c, &inner, symbol->name);
        } else {
            take_array(c, symbol, dimension - 1, cursor);
        }
        while (symbol->initial.count < end)
            vec_push(c->arena, symbol->initial, NULL);
    }
    return taken;
}

void check_initializer(Checker *c, Symbol *symbol, const Node *node)
{
    if (!symbol->rank) {
        Expr *value = node->kind == NODE_BRACES
                          ? check_braces(c, symbol->type, node)
                          : convert_to_assign(c, check_expr(c, node), symbol->type);
        vec_push(c->arena, symbol->initial, value);
    } else if (node->kind == NODE_BRACES) {
        Cursor cursor = {.braces = node};
        unsigned slowest = symbol->rank - 1;
        int64_t taken = take_array(c, symbol, slowest, &cursor);
        if (!symbol->extents[slowest])
            symbol->extents[slowest] = taken;
        finish(c, &cursor, symbol->name);
    } else {
        diag_error(c->diag, node->span, "the array '%s' needs its values in braces", symbol->name);
        symbol->type = &INVALID_TYPE;
    }
}
