/* What the grammar shares with the code that feeds it. */
#ifndef BRCC_FRONT_PARSER_STATE_H
#define BRCC_FRONT_PARSER_STATE_H

#include "front/parse.h"

typedef struct {
    Diagnostics *diag;
    const Item *item;
    const Token *next;
    IsTypeName *is_type;
    void *context;
    Map variables; /* names that hide a type somewhere in the item */
    bool too_deep;
    Node *result;
} Parser;

Node *parser_node(Parser *parser, NodeKind kind, Span span, const Token *token, size_t count,
                  Node *const children[]);
Node *parser_append(Parser *parser, Node *parent, Node *last);

/* `expected` names the tokens that could have come next. */
void parser_syntax_error(Parser *parser, const char *const expected[], size_t count);

#endif
