/* Feeds tokens to the grammar. Brook's own keywords and all type names are contextual, because old
   programs use them as variables: a word's neighbours decide what it is. */
#include "base/limits.h"
#include "front/parser_state.h"
#include "grammar/parser.h"

#include <string.h>

static const struct {
    const char *words;
    int kind;
} RESERVED[] =
    {
        {"void char short int long float double signed unsigned _Bool ", T_TYPE},
        {"const static extern inline register auto typedef volatile restrict ", T_QUALIFIER},
        {"break continue ", T_JUMP},
        {"return ", T_RETURN},
        {"if ", T_IF},
        {"else ", T_ELSE},
        {"for ", T_FOR},
        {"while ", T_WHILE},
        {"do ", T_DO},
        {"switch ", T_SWITCH},
        {"case ", T_CASE},
        {"default ", T_DEFAULT},
        {"struct ", T_STRUCT},
        {"enum ", T_ENUM},
        {"sizeof ", T_SIZEOF},
        {"goto union #embed ", T_BROOK_PARSER_UNDEF},
},
  OPERATORS[] = {
      {"+= -= *= /= %= &= |= ^= <<= >>= ", T_ASSIGN},
      {"++ -- ", T_STEP},
      {"|| ", T_OR},
      {"&& ", T_AND},
      {"== != ", T_EQUALITY},
      {"<= >= ", T_ORDER},
      {"<< >> ", T_SHIFT},
};

static int reserved_kind(const Token *token)
{
    for (size_t i = 0; token->text[1] && i < COUNT_OF(RESERVED); i++)
        if (word_in(token->text, RESERVED[i].words))
            return RESERVED[i].kind;
    return T_NAME;
}

static bool is_type_name(const Parser *parser, const Token *token)
{
    return !map_get(&parser->variables, token->text) &&
           parser->is_type(parser->context, token->text);
}

/* Whether a declaration goes on with this token. */
static bool continues_declaration(const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return false;
    int kind = reserved_kind(token);
    return kind == T_NAME || kind == T_TYPE || kind == T_QUALIFIER || kind == T_STRUCT ||
           kind == T_ENUM;
}

static int word_kind(Parser *parser, const Token *token, const char *previous)
{
    const Token *next = token + 1;
    int kind = reserved_kind(token);
    if (kind == T_TYPE && token_is(next, "("))
        return T_NAME; /* float(i) is a constructor */
    if (kind != T_NAME || word_in(previous, "struct enum . "))
        return kind;
    if (token_is(token, "Attribute") && token == parser->item->first)
        return T_ATTRIBUTE;
    if (token_is(token, "indexof") && next->kind == TOKEN_NAME)
        return T_INDEXOF;
    if (token_is(token, "discard") && token_is(next, ";") && word_in(previous, "; { } ) : else "))
        return T_JUMP;
    if (token_is(token, "vout") && token_is(next, "[") && token_skip(next)->kind == TOKEN_NAME)
        return T_VOUT;
    if (continues_declaration(next)) {
        if (word_in(token->text, "kernel reduce out iter vout shared constexpr "))
            return T_QUALIFIER;
        /* After an operator, two names in a row are a missing semicolon, not a declaration. */
        if (!previous[0] || strchr("(,;{}]", previous[0]) || parser->next[-2].kind == TOKEN_NAME)
            return string_equal(previous, "return") ? T_NAME : T_TYPE;
    }
    bool stands_alone = word_in(previous, "( , const ") && word_in(next->text, ") , < [ * ");
    if ((stands_alone || token_is(next, "*")) && is_type_name(parser, token))
        return T_TYPE;
    if (!token_is(next, "(") && parser->item->kind != ITEM_TYPEDEF && is_type_name(parser, token))
        map_put(parser->diag->arena, &parser->variables, token->text, token);
    return T_NAME;
}

static int token_kind(Parser *parser, const Token *token)
{
    switch (token->kind) {
    case TOKEN_NAME:
        return word_kind(parser, token, token > parser->item->first ? token[-1].text : "");
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_STRING: return T_LITERAL;
    case TOKEN_PUNCTUATOR:
        if (!token->text[1])
            return token->text[0];
        for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
            if (word_in(token->text, OPERATORS[i].words))
                return OPERATORS[i].kind;
        return T_BROOK_PARSER_UNDEF;
    default: return T_BROOK_PARSER_UNDEF;
    }
}

int brook_parser_lex(BROOK_PARSER_STYPE *value, Span *span, Parser *parser)
{
    const Token *token = parser->next++;
    if (token >= parser->item->end || parser->too_deep) {
        parser->next = parser->item->end + 1;
        *span = parser->item->end[-1].span;
        return T_YYEOF;
    }
    if (token->attribute)
        diag_error(parser->diag, token->span, "a kernel cannot use what has the attribute '%s'",
                   token->attribute);
    value->T_NAME = token;
    *span = token->span;
    return token_kind(parser, token);
}

static void report_too_deep(Parser *parser, Span span)
{
    if (!parser->too_deep)
        diag_error(parser->diag, span, "code is nested more than %d deep", MAX_SYNTAX_DEPTH);
    parser->too_deep = true;
}

/* Bison calls this only when its stack is full. */
void brook_parser_error(const Span *span, Parser *parser, const char *message)
{
    (void)message;
    report_too_deep(parser, *span);
}

static bool is_among(const char *name, const char *const names[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(names[i], name))
            return true;
    return false;
}

static const char *describe_expected(Arena *arena, const char *const expected[], size_t count)
{
    static const struct {
        const char *token, *description;
    } SUMMARIES[] = {{"'if'", "a statement"}, {"'sizeof'", "an expression"},
                     {"';'", "';'"},          {"')'", "')'"},
                     {"']'", "']'"},          {"':'", "':'"},
                     {"'}'", "'}'"},          {"a name", "a name"},
                     {"a type", "a type"}};
    enum { FEW = 3 };
    for (size_t i = 0; count > FEW && i < COUNT_OF(SUMMARIES); i++)
        if (is_among(SUMMARIES[i].token, expected, count))
            return SUMMARIES[i].description;
    Text list = text_new(arena);
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", expected[i]);
    return list.data;
}

void parser_syntax_error(Parser *parser, const char *const expected[], size_t count)
{
    Diagnostics *diag = parser->diag;
    const Token *token = parser->next - 1;
    if (parser->too_deep || diag_has_error_on_line(diag, token->span))
        return;
    const char *wanted = describe_expected(diag->arena, expected, count);
    if (token == parser->item->end ||
        (string_equal(wanted, "';'") && span_line(token[-1].span) != span_line(token->span))) {
        Span after = token[-1].span;
        after.begin = after.end;
        diag_error(diag, after, "expected %s after '%s'", wanted, token[-1].text);
    } else if (word_in(token->text, "goto union #embed -> ")) {
        diag_error(diag, token->span, "a kernel cannot use '%s'", token->text);
    } else if (string_equal(token->text, "\xC2\xA0")) {
        diag_error(diag, token->span, "this is a no-break space; replace it with a plain one");
    } else if (token->kind == TOKEN_STRAY) {
        diag_error(diag, token->span, "stray '%s' in a kernel", token->text);
    } else {
        diag_error(diag, token->span, "expected %s before '%s'", wanted, token->text);
    }
}

Node *parser_append(Parser *parser, Node *parent, Node *last)
{
    vec_push(parser->diag->arena, parent->children, last);
    if (last && last->depth >= parent->depth)
        parent->depth = last->depth + 1;
    if (parent->depth > MAX_SYNTAX_DEPTH)
        report_too_deep(parser, parent->span);
    return parent;
}

Node *parser_node(Parser *parser, NodeKind kind, Span span, const Token *token, size_t count,
                  Node *const children[])
{
    Node *node = NEW(parser->diag->arena, Node);
    *node = (Node){.kind = kind, .span = span, .token = token};
    for (size_t i = 0; i < count; i++)
        parser_append(parser, node, children[i]);
    return node;
}

Node *parse_item(Diagnostics *diag, const Item *item, IsTypeName *is_type, void *context)
{
    Parser parser = {
        .diag = diag, .item = item, .next = item->first, .is_type = is_type, .context = context};
    return brook_parser_parse(&parser) == 0 && !parser.too_deep ? parser.result : NULL;
}
