#include "front/brackets.h"

#include <string.h>

typedef struct {
    const Token *token;
    const Token *stop; /* the first ; or { directly inside: where its closer probably belongs */
    unsigned semicolons;
} Opener;

typedef struct {
    Diagnostics *diag;
    const Token *first;
    VEC(Opener) open;
    const char **missing_before; /* closers to insert, by token index */
    bool *stray;
    const Token *outdented; /* a { whose } lies further left, so probably belongs to another */
} Balancer;

static char closer_of(const Token *opener)
{
    return (char)(opener->text[0] == '(' ? ')' : opener->text[0] == '[' ? ']' : '}');
}

static size_t indentation(const Token *token)
{
    Span line = source_line(token->span.source, span_line(token->span));
    return strspn(token->span.source->text + line.begin, " \t");
}

static void note_stop(Balancer *b, const Token *token)
{
    if (!b->open.count)
        return;
    Opener *top = &vec_last(b->open);
    bool in_for = top->token > b->first && token_is(top->token - 1, "for");
    if (!top->stop && !(in_for && token_is(token, ";") && top->semicolons++ < 2))
        top->stop = token;
}

/* Gives up on the innermost ( or [, which `token` shows to be unclosed. */
static void abandon(Balancer *b, const Token *token)
{
    Opener opener = b->open.items[--b->open.count];
    const Token *stop = opener.stop ? opener.stop : token;
    if (!diag_has_error_on_line(b->diag, opener.token->span)) {
        diag_error(b->diag, opener.token->span, "this '%s' is never closed", opener.token->text);
        if (stop->kind != TOKEN_END)
            diag_note(b->diag, stop->span, "expected '%c' before this '%s'",
                      closer_of(opener.token), stop->text);
    }
    const char **missing = &b->missing_before[stop - b->first];
    *missing =
        string_printf(b->diag->arena, "%.64s%c", *missing ? *missing : "", closer_of(opener.token));
    if (opener.stop)
        note_stop(b, stop);
}

static bool has_opener(const Balancer *b, const Token *closer)
{
    enum { REACH = 64 };
    for (size_t i = b->open.count; i-- > 0 && b->open.count - i < REACH;) {
        if (closer_of(b->open.items[i].token) == closer->text[0])
            return true;
        if (token_is(b->open.items[i].token, "{"))
            break;
    }
    return false;
}

static void close_bracket(Balancer *b, const Token *closer)
{
    if (!has_opener(b, closer)) {
        if (!diag_has_error_on_line(b->diag, closer->span))
            diag_error(b->diag, closer->span, "this '%s' closes nothing", closer->text);
        b->stray[closer - b->first] = true;
        return;
    }
    /* NOLINTNEXTLINE(*NullDereference): has_opener has found one. */
    while (closer_of(vec_last(b->open).token) != closer->text[0])
        abandon(b, closer);
    const Token *opener = b->open.items[--b->open.count].token;
    if (!token_is(closer, "}"))
        return;
    if (!b->open.count)
        b->outdented = NULL;
    else if (!b->outdented && indentation(closer) < indentation(opener))
        b->outdented = opener;
}

static Tokens mended(const Balancer *b, Tokens tokens)
{
    Arena *arena = b->diag->arena;
    Tokens result = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        for (const char *missing = b->missing_before[i]; missing && *missing; missing++)
            vec_push(arena, result,
                     (Token){TOKEN_PUNCTUATOR, *missing == ')' ? ")" : "]", tokens.items[i].span});
        if (!b->stray[i])
            vec_push(arena, result, tokens.items[i]);
        else if (token_is(&tokens.items[i], "}"))
            return (Tokens){0};
    }
    return result;
}

Tokens balance_brackets(Diagnostics *diag, Tokens tokens)
{
    Balancer b = {.diag = diag,
                  .first = tokens.items,
                  .missing_before = NEW_ARRAY(diag->arena, const char *, tokens.count),
                  .stray = NEW_ARRAY(diag->arena, bool, tokens.count)};
    unsigned errors_before = diag->errors;
    vec_each (token, tokens) {
        if (token_is(token, ";") || token_is(token, "{"))
            note_stop(&b, token);
        if (token_opens(token))
            vec_push(diag->arena, b.open, (Opener){.token = token});
        else if (token_closes(token))
            close_bracket(&b, token);
    }
    while (b.open.count && !token_is(vec_last(b.open).token, "{"))
        abandon(&b, &vec_last(tokens));
    if (b.open.count) {
        diag_error(diag, (b.outdented ? b.outdented : vec_last(b.open).token)->span,
                   "this '{' is never closed");
        return (Tokens){0};
    }
    return diag->errors == errors_before ? tokens : mended(&b, tokens);
}
