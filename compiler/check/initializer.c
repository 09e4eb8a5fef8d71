/* Initializers, with C's designators and its rule that inner braces may be left out. Values are
   first filed under the fields they fill, then gathered into elements. */
#include "base/limits.h"
#include "check/checker.h"

/* An array or a value, which may be part of a larger one. */
typedef struct {
    const Type *type;
    unsigned rank;
    const int64_t *extents;
    size_t first_field;
} Object;

typedef struct {
    const Node *braces;
    size_t next;
    const Node *rest; /* of the next item, after the designators that have been followed */
    Expr *checked;    /* the next item, if its type was needed to see what it initializes */
} Cursor;

typedef struct {
    Checker *c;
    const char *array_name;
    Exprs by_field; /* a value stands under each of its fields */
} Filler;

static const Node *peek(const Cursor *cursor)
{
    if (cursor->rest || cursor->next == cursor->braces->children.count)
        return cursor->rest;
    return child(cursor->braces, cursor->next);
}

static void move_to(Cursor *cursor, size_t next)
{
    *cursor = (Cursor){.braces = cursor->braces, .next = next};
}

static size_t count_fields(Object object, unsigned dimensions)
{
    size_t count = object.type->width;
    for (unsigned d = 0; d < dimensions; d++)
        count *= (size_t)object.extents[d];
    return count;
}

/* An array without a size takes just enough to be refused as too large. */
static size_t count_parts(Object object)
{
    if (!object.rank)
        return object.type->kind == TYPE_STRUCT ? object.type->members.count : object.type->width;
    size_t extent = (size_t)object.extents[object.rank - 1];
    return extent ? extent : MAX_ARRAY_BYTES / count_fields(object, object.rank - 1) + 1;
}

static Object part_of(Object whole, size_t index)
{
    if (whole.rank) {
        whole.rank--;
        whole.first_field += index * count_fields(whole, whole.rank);
        return whole;
    }
    if (whole.type->kind != TYPE_STRUCT)
        return (Object){numeric_type(whole.type->scalar, 1),
                        .first_field = whole.first_field + index};
    const Member *member = &whole.type->members.items[index];
    return (Object){member->type, .first_field = whole.first_field + member->first_field};
}

static const char *name_of(const Filler *f, Object object)
{
    return object.rank ? f->array_name : object.type->name;
}

/* C lets a later value replace an earlier one, but that is nearly always a slip. */
static bool is_vacant(const Filler *f, Object object, Span span)
{
    size_t end = object.first_field + count_fields(object, object.rank);
    for (size_t i = object.first_field; i < end && i < f->by_field.count; i++) {
        if (f->by_field.items[i]) {
            diag_error(f->c->diag, span, "this initializes what already has a value");
            return false;
        }
    }
    return true;
}

static void fill(Filler *f, Object object, Expr *value)
{
    value = convert_to_assign(f->c, value, object.type);
    if (is_invalid(value) || !is_vacant(f, object, value->span))
        return;
    for (size_t i = object.first_field; i < object.first_field + object.type->width; i++) {
        while (f->by_field.count <= i)
            vec_push(f->c->arena, f->by_field, NULL);
        f->by_field.items[i] = value;
    }
}

static bool takes_string(Object object, const Node *node)
{
    return is_string(node) && object.rank == 1 && is_scalar_type(object.type) &&
           (object.type->scalar == CHAR || object.type->scalar == UCHAR);
}

static void fill_with_string(Filler *f, Object array, const Node *node)
{
    Text bytes = string_bytes(f->c, node->token);
    if (bytes.length > count_parts(array))
        diag_error(f->c->diag, node->span, "this string is too long for '%s'", f->array_name);
    else if (is_vacant(f, array, node->span))
        for (size_t i = 0; i <= bytes.length && i < count_parts(array); i++)
            fill(f, part_of(array, i),
                 integer_expr(f->c, array.type->scalar, bytes.data[i], node->span));
}

static bool find_designated(Filler *f, Object object, const Node *designator, size_t *index)
{
    Checker *c = f->c;
    if (designator->token) {
        for (*index = 0;
             !object.rank && !is_scalar_type(object.type) && *index < count_parts(object); ++*index)
            if (token_is(designator->token, object.type->kind == TYPE_STRUCT
                                                ? object.type->members.items[*index].name
                                                : (const char[]){"xyzw"[*index], 0}))
                return true;
        diag_error(c->diag, designator->span, "'%s' has no member '%s'", name_of(f, object),
                   designator->token->text);
        return false;
    }
    int64_t value;
    if (!constant_integer(c, check_expr(c, child(designator, 0)), "a designator", &value))
        return false;
    *index = (size_t)value;
    if (object.rank && *index < count_parts(object))
        return true;
    diag_error(c->diag, designator->span, "'%s' has no element %lld", name_of(f, object),
               (long long)value);
    return false;
}

static void take(Filler *f, Object object, Cursor *cursor);

/* An item's first designator names a part of the object that `owns_braces`. */
static void take_parts(Filler *f, Object object, Cursor *cursor, bool owns_braces)
{
    for (size_t i = 0; peek(cursor); i++) {
        const Node *node = peek(cursor);
        if (node->kind != NODE_DESIGNATOR ? i == count_parts(object)
                                          : !owns_braces && !cursor->rest)
            return;
        if (node->kind == NODE_DESIGNATOR) {
            if (!find_designated(f, object, node, &i)) {
                move_to(cursor, cursor->braces->children.count);
                return;
            }
            cursor->rest = child(node, 1);
        }
        take(f, part_of(object, i), cursor);
    }
}

static void take_braces(Filler *f, Object object, const Node *braces)
{
    Cursor cursor = {.braces = braces};
    if (!is_vacant(f, object, braces->span))
        return;
    if (peek(&cursor) && takes_string(object, peek(&cursor)))
        take(f, object, &cursor);
    else
        take_parts(f, object, &cursor, true);
    if (peek(&cursor))
        diag_error(f->c->diag, peek(&cursor)->span, "too many initializers for '%s'",
                   name_of(f, object));
}

static bool is_whole_value(Filler *f, const Type *type, Cursor *cursor)
{
    if (!cursor->checked)
        cursor->checked = check_expr(f->c, peek(cursor));
    const Expr *value = cursor->checked;
    return is_invalid(value) || value->type == type || is_scalar_type(type) ||
           (type->kind == TYPE_NUMERIC && !is_scalar_type(value->type));
}

static void take(Filler *f, Object object, Cursor *cursor)
{
    const Node *node = peek(cursor);
    if (node->kind == NODE_BRACES) {
        take_braces(f, object, node);
    } else if (takes_string(object, node)) {
        fill_with_string(f, object, node);
    } else if (!object.rank && node->kind != NODE_DESIGNATOR &&
               is_whole_value(f, object.type, cursor)) {
        fill(f, object, cursor->checked);
    } else {
        take_parts(f, object, cursor, false);
        return;
    }
    move_to(cursor, cursor->next + 1);
}

static Expr *gather(const Filler *f, const Type *type, size_t first_field, Span span)
{
    Expr *result = new_expr(f->c, EXPR_CONSTRUCT, type, span, NULL, NULL);
    for (unsigned i = 0; i < type->width && first_field + i < f->by_field.count;) {
        Expr *part = f->by_field.items[first_field + i];
        if (!part)
            part = new_expr(f->c, EXPR_CONSTRUCT, numeric_type(type->fields[i].scalar, 1), span,
                            NULL, NULL);
        vec_push(f->c->arena, result->operands, part);
        i += part->type->width;
    }
    return result;
}

Expr *check_braces(Checker *c, const Type *type, const Node *braces)
{
    if (!type->width)
        return invalid_expr(c, braces->span);
    Filler f = {c};
    take_braces(&f, (Object){type}, braces);
    return gather(&f, type, 0, braces->span);
}

static void check_array_initializer(Checker *c, Symbol *symbol, const Node *node)
{
    const Type *type = symbol->type;
    Object array = {type, symbol->rank, symbol->extents};
    int64_t *slowest = &symbol->extents[symbol->rank - 1];
    size_t slice = count_fields(array, array.rank - 1);
    Filler f = {c, symbol->name};
    /* A larger one is refused for its size. */
    bool fits = slice <= MAX_ARRAY_BYTES && count_fields(array, array.rank) <= MAX_ARRAY_BYTES;
    if (fits && is_string(node))
        fill_with_string(&f, array, node);
    else if (fits)
        take_braces(&f, array, node);
    if (!*slowest)
        *slowest = f.by_field.count ? (int64_t)((f.by_field.count - 1) / slice + 1) : 1;
    for (size_t field = 0; field < f.by_field.count; field += type->width) {
        Expr *first = f.by_field.items[field];
        bool is_whole = first ? first->type == type : type->width == 1;
        vec_push(c->arena, symbol->initial, is_whole ? first : gather(&f, type, field, node->span));
    }
}

void check_initializer(Checker *c, Symbol *symbol, const Node *node)
{
    if (!symbol->rank) {
        Expr *value = node->kind == NODE_BRACES
                          ? check_braces(c, symbol->type, node)
                          : convert_to_assign(c, check_expr(c, node), symbol->type);
        vec_push(c->arena, symbol->initial, value);
    } else if (node->kind == NODE_BRACES ||
               takes_string((Object){symbol->type, symbol->rank}, node)) {
        check_array_initializer(c, symbol, node);
    } else {
        diag_error(c->diag, node->span, "the array '%s' needs its values in braces", symbol->name);
        symbol->type = &INVALID_TYPE;
    }
}
