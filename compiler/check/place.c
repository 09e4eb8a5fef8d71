/* Names, subscripts, members and swizzles, and which of them may be assigned. */
#include "check/checker.h"

#include <string.h>

const char *describe_symbol(const Symbol *symbol)
{
    static const char *const DESCRIPTIONS[] = {
        [SYMBOL_TYPE] = "the type",
        [SYMBOL_FUNCTION] = "the function",
        [SYMBOL_GLOBAL] = "the constant",
        [SYMBOL_LOCAL] = "the variable",
        [SYMBOL_SHARED] = "the shared variable",
        [SYMBOL_CONSTANT] = "the constant parameter",
        [SYMBOL_INPUT] = "the input stream",
        [SYMBOL_GATHER] = "the gather array",
        [SYMBOL_OUTPUT] = "the output stream",
        [SYMBOL_SCATTER] = "the scatter array",
        [SYMBOL_REDUCE] = "the reduction target",
        [SYMBOL_VOUT] = "the variable output",
    };
    return DESCRIPTIONS[symbol->kind == SYMBOL_LOCAL && symbol->is_const ? SYMBOL_GLOBAL
                                                                         : symbol->kind];
}

Expr *check_array_name(Checker *c, const Node *node)
{
    const char *name = node->token->text;
    Symbol *symbol = lookup(c, name);
    if (!symbol) {
        Expr *constant = named_constant(c, name, node->span);
        if (!constant)
            report_unknown(c, node->span, "name", name);
        return constant ? constant : invalid_expr(c, node->span);
    }
    if (symbol->kind <= SYMBOL_FUNCTION) {
        if (symbol->type != &INVALID_TYPE)
            diag_error(c->diag, node->span, "%s '%s' is not a value", describe_symbol(symbol),
                       name);
        return invalid_expr(c, node->span);
    }
    if (symbol->being_initialized) {
        diag_error(c->diag, node->span, "'%s' is used in its own initializer", name);
        return invalid_expr(c, node->span);
    }
    Expr *expr = new_expr(c, EXPR_VARIABLE, symbol->type, node->span, NULL, NULL);
    expr->symbol = symbol;
    return expr;
}

static Expr *check_name(Checker *c, const Node *node)
{
    Expr *expr = check_array_name(c, node);
    if (is_invalid(expr) || expr->kind != EXPR_VARIABLE || !expr->symbol->rank)
        return expr;
    diag_error(c->diag, node->span, "the array '%s' needs a subscript", expr->symbol->name);
    return invalid_expr(c, node->span);
}

static Expr *pick(Checker *c, Expr *whole, const Type *type, const unsigned *picks, Span span)
{
    Expr *expr = new_expr(c, EXPR_PICK, type, span, whole, NULL);
    expr->picks = picks;
    return expr;
}

static bool subscripts_fit(Checker *c, const Expr *element)
{
    const Symbol *array = element->symbol;
    size_t count = element->operands.count;
    vec_each (subscript, element->operands) {
        if (!require_numeric(c, *subscript, "[]"))
            return false;
        if (count > 1 && (*subscript)->type->width > 1) {
            diag_error(c->diag, (*subscript)->span, "a vector must be the only subscript of '%s'",
                       array->name);
            return false;
        }
    }
    size_t given = count > 1 ? count : operand(element, 0)->type->width;
    if (count > 1 ? given == array->rank : given >= array->rank)
        return true;
    diag_error(c->diag, element->span, "'%s' has %u dimension%s but is given %zu subscript%s",
               array->name, array->rank, array->rank == 1 ? "" : "s", given, given == 1 ? "" : "s");
    diag_note(c->diag, array->span, "it is declared here");
    return false;
}

static Expr *check_element(Checker *c, const Node *node)
{
    Nodes subscripts = {0};
    const Node *base = node;
    for (; base->kind == NODE_INDEX; base = child(base, 0))
        vec_push(c->arena, subscripts, child(base, 1));
    Expr *array = base->kind == NODE_NAME ? check_array_name(c, base) : check_expr(c, base);
    Expr *element = new_expr(c, EXPR_ELEMENT, array->type, node->span, NULL, NULL);
    while (subscripts.count)
        vec_push(c->arena, element->operands, check_expr(c, subscripts.items[--subscripts.count]));
    if (is_invalid(array))
        return array;
    if (array->kind != EXPR_VARIABLE) {
        diag_error(c->diag, base->span, "only an array can be subscripted");
        return invalid_expr(c, node->span);
    }
    const Symbol *symbol = element->symbol = array->symbol;
    if (symbol->rank)
        return subscripts_fit(c, element) ? element : invalid_expr(c, node->span);
    diag_error(c->diag, base->span, "%s '%s' is not an array", describe_symbol(symbol),
               symbol->name);
    if (symbol->kind == SYMBOL_INPUT || symbol->kind == SYMBOL_OUTPUT)
        diag_note(c->diag, symbol->span, "declare it as '%s[]' to subscript it", symbol->name);
    return invalid_expr(c, node->span);
}

static Expr *check_struct_member(Checker *c, Expr *whole, const Node *node)
{
    Suggestion suggestion = {.wanted = node->token->text};
    vec_each (member, whole->type->members) {
        if (!token_is(node->token, member->name))
            continue;
        unsigned *picks = NEW_ARRAY(c->arena, unsigned, member->type->width);
        for (unsigned i = 0; i < member->type->width; i++)
            picks[i] = member->first_field + i;
        return pick(c, whole, member->type, picks, node->span);
    }
    vec_each (member, whole->type->members)
        suggestion_offer(&suggestion, member->name);
    diag_error(c->diag, node->token->span, "'%s' has no member '%s'%s", whole->type->name,
               node->token->text, suggestion_text(c->arena, &suggestion));
    return invalid_expr(c, node->span);
}

static Expr *check_member(Checker *c, const Node *node)
{
    Expr *whole = check_access(c, child(node, 0));
    if (whole->type->kind == TYPE_STRUCT)
        return check_struct_member(c, whole, node);
    if (!require_numeric(c, whole, "."))
        return invalid_expr(c, node->span);
    const char *letters = node->token->text, *names = strchr("rgba", letters[0]) ? "rgba" : "xyzw";
    size_t width = strlen(letters);
    unsigned *picks = NEW_ARRAY(c->arena, unsigned, MAX_WIDTH);
    for (size_t i = 0; i < width; i++) {
        const char *found = memchr(names, letters[i], whole->type->width);
        if (!found || width > MAX_WIDTH) {
            diag_error(c->diag, node->token->span, "'%s' has no component%s '%s'",
                       whole->type->name, width == 1 ? "" : "s", letters);
            return invalid_expr(c, node->span);
        }
        picks[i] = (unsigned)(found - names);
    }
    return pick(c, whole, numeric_type(whole->type->scalar, (unsigned)width), picks, node->span);
}

Expr *check_access(Checker *c, const Node *node)
{
    switch (node->kind) {
    case NODE_NAME: return check_name(c, node);
    case NODE_INDEX: return check_element(c, node);
    case NODE_MEMBER: return check_member(c, node);
    default: return check_expr(c, node);
    }
}

Symbol *root_symbol(const Expr *place)
{
    while (place->kind == EXPR_PICK)
        place = operand(place, 0);
    return place->kind == EXPR_VARIABLE || place->kind == EXPR_ELEMENT ? place->symbol : NULL;
}

void note_read(const Expr *place)
{
    Symbol *symbol = is_invalid(place) ? NULL : root_symbol(place);
    if (symbol && symbol->kind == SYMBOL_LOCAL && !symbol->assigned)
        note_use(&symbol->early_read, place->span);
}

static bool repeats_a_component(const Expr *place)
{
    for (; place->kind == EXPR_PICK; place = operand(place, 0))
        for (unsigned i = 0; place->type->kind == TYPE_NUMERIC && i < place->type->width; i++)
            for (unsigned j = 0; j < i; j++)
                if (place->picks[i] == place->picks[j])
                    return true;
    return false;
}

Expr *check_place(Checker *c, const Node *node, const char *doing)
{
    Expr *place = check_access(c, node);
    Symbol *symbol = root_symbol(place);
    if (symbol)
        symbol->assigned = true;
    if (is_invalid(place))
        return place;
    if (!symbol || repeats_a_component(place)) {
        diag_error(c->diag, node->span, "cannot %s %s", doing,
                   symbol ? "a swizzle that repeats a component" : "this expression");
        return invalid_expr(c, node->span);
    }
    /* A static function may assign its parameters, as in C. */
    bool is_input =
        symbol->kind == SYMBOL_INPUT ||
        ((symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_GATHER) && !is_in_plain_c(c));
    if (!is_input && !symbol->is_const)
        return place;
    diag_error(c->diag, node->span, "cannot %s %s '%s'", doing, describe_symbol(symbol),
               symbol->name);
    diag_note(c->diag, symbol->span,
              is_input ? "declare it 'out' to write it, or copy it to a variable"
                       : "it is declared const here");
    return invalid_expr(c, node->span);
}

Expr *check_pointed_place(Checker *c, const Node *node, const char *doing)
{
    bool is_address = node->kind == NODE_PREFIX && token_is(node->token, "&");
    return check_place(c, is_address ? child(node, 0) : node, doing);
}
