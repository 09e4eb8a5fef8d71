/* Splits text into C preprocessing tokens. It accepts any bytes: host code is not ours to judge,
   and the parser decides which words are keywords. Every directive gets an end token. */

%top{
#include "front/token.h"

typedef struct {
    uint32_t offset, token_begin;
    bool line_has_token, in_directive;
} LexerState;
}

%option reentrant nodefault noyywrap noinput nounput never-interactive 8bit warn
%option prefix="brook_"
%option extra-type="LexerState *"

%{
#define YY_USER_ACTION                                                                             \
    yyextra->token_begin = yyextra->offset;                                                        \
    yyextra->offset += (uint32_t)yyleng;
%}

SPLICE   \\[ \t]*\n
LETTER   [A-Za-z_$]
ESCAPE   \\(.|\n)
COMMENT  "/*"([^*]|"*"+[^*/])*

%%

[ \t\f\v]+|{SPLICE}      ;
"//"({SPLICE}|.)*        ;
{COMMENT}"*"+"/"         ;
{COMMENT}"*"*            return TOKEN_OPEN_COMMENT;

\n {
    yyextra->line_has_token = false;
    if (yyextra->in_directive) {
        yyextra->in_directive = false;
        return TOKEN_DIRECTIVE_END;
    }
}

"#" {
    if (yyextra->line_has_token)
        return TOKEN_PUNCTUATOR;
    yyextra->in_directive = true;
    return TOKEN_DIRECTIVE;
}

{LETTER}({LETTER}|[0-9])*                  return TOKEN_NAME;
"."?[0-9]([0-9A-Za-z_.]|[eEpP][-+]|'[0-9A-Fa-f])*   return TOKEN_NUMBER;
'([^'\\\n]|{ESCAPE})+'                     return TOKEN_CHARACTER;
\"([^"\\\n]|{ESCAPE})*\"                   return TOKEN_STRING;

"..."|"->"|"++"|"--"|"&&"|"||"|"##"|"::"   |
("<<"|">>"|[-+*/%&|^<>=!])"="?             |
[][(){}.,;:?~]                             return TOKEN_PUNCTUATOR;

[\xC0-\xFF][\x80-\xBF]*|.                  return TOKEN_STRAY;

%%

Tokens lex(Arena *arena, const Source *source)
{
    LexerState state = {0};
    yyscan_t scanner;
    if (yylex_init_extra(&state, &scanner))
        abort();
    yy_scan_bytes(source->text, (int)source->length, scanner);

    Tokens tokens = {0};
    for (TokenKind kind; (kind = (TokenKind)yylex(scanner)) != TOKEN_END;) {
        Span span = {source, state.token_begin, state.offset};
        const char *text = arena_string(arena, source->text + span.begin, span.end - span.begin);
        vec_push(arena, tokens, (Token){kind, text, span});
        state.line_has_token = kind != TOKEN_DIRECTIVE_END;
    }
    yylex_destroy(scanner);

    Span end = {source, source->length - 1, source->length - 1};
    if (state.in_directive)
        vec_push(arena, tokens, (Token){TOKEN_DIRECTIVE_END, "\n", end});
    vec_push(arena, tokens, (Token){TOKEN_END, "", end});
    return tokens;
}
