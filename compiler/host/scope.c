/* The names of host code, and jumps into the scope of a stream. C would release such a stream
   without having made it. */
#include "host/rewriter.h"

HostName *declare_name(Rewriter *r, const Token *token)
{
    HostName *name = NEW(r->arena, HostName);
    *name = (HostName){.token = token, .hidden = map_get(&r->names, token->text)};
    map_put(r->arena, &r->names, token->text, name);
    vec_push(r->arena, r->declared, name);
    *declares(r, token) = true;
    return name;
}

const HostName *find_name(const Rewriter *r, const Token *token)
{
    return map_get(&r->names, token->text);
}

void enter_scope(Rewriter *r, bool is_switch)
{
    vec_push(r->arena, r->scopes, (Scope){r->declared.count, r->stream, is_switch});
}

static void report_jump(Rewriter *r, const Token *jump, const HostName *stream)
{
    diag_error(r->host->diag, jump->span, "this '%s' jumps into the scope of the stream '%s'",
               jump->text, stream->token->text);
    diag_note(r->host->diag, stream->token->span,
              "declare it before the jump, or in braces of its own");
}

static void check_gotos(Rewriter *r)
{
    vec_each (jump, r->gotos) {
        const Jump *label = map_get(&r->labels, jump->token[1].text);
        const HostName *passed = jump->stream;
        while (label && passed && passed != label->stream)
            passed = passed->outer_stream;
        if (label && passed != label->stream)
            report_jump(r, jump->token, label->stream);
    }
    r->gotos.count = 0;
    r->labels = (Map){0};
}

void leave_scope(Rewriter *r)
{
    if (!r->scopes.count)
        return;
    Scope scope = r->scopes.items[--r->scopes.count];
    while (r->declared.count > scope.names) {
        const HostName *name = r->declared.items[--r->declared.count];
        map_put(r->arena, &r->names, name->token->text, name->hidden);
    }
    r->stream = scope.stream;
    if (!r->scopes.count)
        check_gotos(r);
}

void note_jump(Rewriter *r, const Token *token, bool starts_statement)
{
    Jump jump = {token, r->stream};
    if (r->in_macro)
        return;
    if (token_is(token, "goto")) {
        vec_push(r->arena, r->gotos, jump);
    } else if (token_is(token, "case") || (starts_statement && token_is(token, "default"))) {
        size_t depth = r->scopes.count;
        while (depth > 0 && !r->scopes.items[depth - 1].is_switch)
            depth--;
        if (depth > 0 && r->stream && r->stream != r->scopes.items[depth - 1].stream)
            report_jump(r, token, r->stream);
    } else if (starts_statement && token_is(token + 1, ":")) {
        map_put(r->arena, &r->labels, token->text, arena_copy(r->arena, &jump, sizeof jump));
    }
}
