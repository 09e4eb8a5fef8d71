/* The words before a declarator: qualifiers and a type, which may define a struct or an enum. */
#include "base/limits.h"
#include "check/checker.h"

static const struct {
    const char *word;
    unsigned qualifier;
} QUALIFIERS[] = {
    {"const", IS_CONST},   {"static", IS_STATIC}, {"typedef", IS_TYPEDEF}, {"kernel", IS_KERNEL},
    {"reduce", IS_REDUCE}, {"out", IS_OUT},       {"vout", IS_VOUT},       {"iter", IS_ITER},
    {"shared", IS_SHARED}, {"extern", IS_EXTERN}, {"constexpr", IS_CONST},
};

static const char *tag_name(Checker *c, const Node *node)
{
    return string_printf(c->arena, "%s %s", node->kind == NODE_STRUCT ? "struct" : "enum",
                         node->token->text);
}

static bool add_member(Checker *c, Type *type, const Type *member_type, const Node *declarator)
{
    const char *name = declarator->token->text;
    if (child(declarator, 0)->children.count || child(declarator, 1) || member_type == &VOID_TYPE) {
        diag_error(c->diag, declarator->span,
                   "member '%s' must be a scalar, a vector or a struct to be used in a kernel",
                   name);
        return false;
    }
    vec_each (member, type->members) {
        if (string_equal(member->name, name)) {
            diag_error(c->diag, declarator->span, "member '%s' is declared twice", name);
            return false;
        }
    }
    if (type->width + member_type->width > MAX_ELEMENT_SCALARS) {
        diag_error(c->diag, declarator->span, "a struct may hold at most %d scalars",
                   MAX_ELEMENT_SCALARS);
        return false;
    }
    struct_add_member(c->arena, type, name, member_type);
    return member_type != &INVALID_TYPE;
}

static const Type *define_struct(Checker *c, const Node *node)
{
    Type *type = NEW(c->arena, Type);
    *type = (Type){.kind = TYPE_STRUCT, .name = "unnamed struct", .alignment = 1};
    if (node->token) {
        type->tag = node->token->text;
        type->name = tag_name(c, node);
    }
    vec_each (declaration, child(node, 0)->children) {
        Specifiers specifiers = check_specifiers(c, child(*declaration, 0), IS_CONST, "a member");
        vec_each (declarator, child(*declaration, 1)->children)
            if (!add_member(c, type, specifiers.type, *declarator))
                return &INVALID_TYPE;
    }
    if (!type->width) {
        diag_error(c->diag, node->span, "this struct has no members");
        return &INVALID_TYPE;
    }
    if (!c->body.function) {
        type->item = c->item;
        vec_push(c->arena, c->program.structs, type);
    }
    return type;
}

static const Type *define_enum(Checker *c, const Node *node)
{
    const Type *type = numeric_type(INT, 1);
    int64_t value = 0;
    vec_each (entry, child(node, 0)->children) {
        const Node *enumerator = *entry;
        if (child(enumerator, 0))
            constant_integer(c, check_expr(c, child(enumerator, 0)), "an enumerator", &value);
        Symbol *symbol = declare(c, SYMBOL_GLOBAL, enumerator->token->text, enumerator->span, type);
        symbol->is_const = true;
        value = scalar_wrap(INT, (uint64_t)value);
        vec_push(c->arena, symbol->initial, integer_expr(c, INT, value++, enumerator->span));
    }
    return type;
}

static const Type *tagged_type(Checker *c, const Node *node)
{
    if (child(node, 0)) {
        const Type *type =
            node->kind == NODE_STRUCT ? define_struct(c, node) : define_enum(c, node);
        if (node->token)
            declare(c, SYMBOL_TYPE, tag_name(c, node), node->token->span, type);
        return type;
    }
    const Symbol *symbol = lookup(c, tag_name(c, node));
    if (!symbol)
        report_unknown(c, node->span, "type", tag_name(c, node));
    return symbol ? symbol->type : &INVALID_TYPE;
}

static const Type *word_type(Checker *c, const Token *word)
{
    const Type *type = token_is(word, "void") ? &VOID_TYPE : type_named(c, word->text);
    if (!type)
        report_unknown(c, word->span, "type", word->text);
    return type ? type : &INVALID_TYPE;
}

/* `long long`, `short int` and `int long` name one type in several words. */
static const Type *merge_types(Checker *c, const Type *so_far, const Type *type, Span span)
{
    const Type *plain_int = numeric_type(INT, 1), *long_int = numeric_type(LONG, 1);
    if (!so_far || type == &INVALID_TYPE)
        return type;
    const Type *other = so_far == plain_int ? type : type == plain_int ? so_far : NULL;
    if (other == long_int || other == numeric_type(SHORT, 1))
        return other;
    if (so_far != &INVALID_TYPE && (so_far != long_int || type != long_int)) {
        diag_error(c->diag, span, "'%s' cannot follow '%s'", type->name, so_far->name);
        return &INVALID_TYPE;
    }
    return so_far;
}

static unsigned qualifier_of(const Node *word)
{
    for (size_t i = 0; word->kind == NODE_WORD && i < COUNT_OF(QUALIFIERS); i++)
        if (token_is(word->token, QUALIFIERS[i].word))
            return QUALIFIERS[i].qualifier;
    return 0;
}

Specifiers check_specifiers(Checker *c, const Node *node, unsigned allowed, const char *what)
{
    Specifiers result = {0};
    const Token *sign = NULL;
    vec_each (entry, node->children) {
        const Node *word = *entry;
        unsigned qualifier = qualifier_of(word);
        if (qualifier & allowed)
            result.qualifiers |= qualifier;
        else if (qualifier)
            diag_error(c->diag, word->span, "%s cannot be '%s'", what, word->token->text);
        else if (word->kind != NODE_WORD)
            result.type = merge_types(c, result.type, tagged_type(c, word), word->span);
        else if (word_in(word->token->text, "signed unsigned "))
            sign = word->token;
        else if (!word_in(word->token->text, "inline register auto volatile restrict "))
            result.type = merge_types(c, result.type, word_type(c, word->token), word->span);
    }
    if (!result.type && !sign)
        diag_error(c->diag, node->span, "%s needs a type", what);
    if (!result.type)
        result.type = sign ? numeric_type(INT, 1) : &INVALID_TYPE;
    if (sign && result.type != &INVALID_TYPE) {
        if (!is_signed(result.type->scalar))
            diag_error(c->diag, sign->span, "'%s' cannot be '%s'", result.type->name, sign->text);
        else if (token_is(sign, "unsigned"))
            result.type = numeric_type(unsigned_of(result.type->scalar), result.type->width);
    }
    return result;
}
