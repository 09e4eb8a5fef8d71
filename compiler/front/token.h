/* C preprocessing tokens. Both the kernel parser and the host rewriter work on these. */
#ifndef BRCC_FRONT_TOKEN_H
#define BRCC_FRONT_TOKEN_H

#include "base/source.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_STRAY,
    TOKEN_OPEN_COMMENT, /* one that never ends */
    TOKEN_DIRECTIVE,    /* the # that starts one */
    TOKEN_DIRECTIVE_END,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    Span span;
    const char *attribute; /* one that was dropped before it, and is more than a hint */
} Token;

/* Ends in a TOKEN_END, so a look ahead from any other token is safe. */
typedef VEC(Token) Tokens;

Tokens lex(Arena *arena, const Source *source);

static inline bool token_is(const Token *token, const char *text)
{
    return string_equal(token->text, text);
}

bool token_opens(const Token *token);
bool token_closes(const Token *token);

/* The bracket that closes this one; failing that, the end of its directive or file. */
const Token *token_closer(const Token *opener);

/* The next token at the same depth of brackets. */
const Token *token_skip(const Token *token);

const Token *directive_end(const Token *hash);

/* What a directive does to a conditional. */
typedef enum { CONDITIONAL_NONE, CONDITIONAL_IF, CONDITIONAL_ELSE, CONDITIONAL_END } Conditional;
Conditional conditional_of(const Token *hash);

/* Whether C23's [[...]] starts here. */
bool token_opens_attributes(const Token *token);

#endif
