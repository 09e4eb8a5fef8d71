/* Line markers give each token's line. The preprocessor collapses spaces, so columns come from
   matching the line against the user's own. */
#include "front/locate.h"

#include <stdlib.h>
#include <string.h>

/* The tokens between `first` and `end` came out of the macros in [written, written_end). */
static void place_expansion(Token *first, Token *end, const Token *written,
                            const Token *written_end)
{
    enum { SEARCH_REACH = 64 };
    Span whole = span_join(written->span, written_end[-1].span);
    for (Token *token = first; token < end; token++) {
        token->span = whole;
        /* The ends keep the whole span: they delimit the text that a kernel replaces. */
        if (token == first || token->kind != TOKEN_NAME)
            continue;
        for (const Token *at = written; at < written_end && at < written + SEARCH_REACH; at++) {
            if (token_is(at, token->text)) {
                token->span = at->span;
                written = at + 1;
                break;
            }
        }
    }
}

/* `resume` is the first written token that no earlier line has claimed. */
static void place_line(Token *first, Token *end, const File *file, unsigned line,
                       const Token **resume)
{
    Span span = source_line(&file->source, line);
    file->active_lines[span_line(span) - 1] = true;
    const Token *written = file_token_at(file, span.begin);
    const Token *written_end = file_token_at(file, span.end);
    if (*resume && (*resume)->span.source == span.source && *resume > written &&
        *resume < written_end)
        written = *resume;
    *resume = NULL;

    for (; first < end && written < written_end && token_is(first, written->text); first++)
        first->span = written++->span;
    if (first == end)
        return;
    if (written == written_end) {
        for (; first < end; first++)
            first->span = span;
        return;
    }
    /* The arguments of a macro may run on past the line. */
    const Token *line_end = written_end;
    for (const Token *at = written; at < line_end && at->kind != TOKEN_END;)
        written_end = at = token_is(at, "(") && at[-1].kind == TOKEN_NAME ? token_skip(at) : at + 1;
    if (written_end > line_end && written_end[-1].kind == TOKEN_PUNCTUATOR)
        *resume = written_end;
    else
        written_end = line_end;
    for (; first < end && written + 1 < written_end && token_is(end - 1, written_end[-1].text);)
        (--end)->span = (--written_end)->span;
    place_expansion(first, end, written, written_end);
}

static File *file_of_marker(Files files, const Token *name)
{
    const char *digits = name->text + strspn(name->text, "\"./");
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    return end > digits && number < files.count ? files.items[number] : NULL;
}

/* The preprocessor has come back from `header` to `line` of `file`. */
static void mark_entered(const File *file, unsigned line, const File *header)
{
    vec_each (include, file->includes)
        if (include->file == header && span_line(directive_end(include->hash)->span) + 1 == line)
            include->entered = true;
}

Tokens locate_tokens(Arena *arena, Files files, const Source *preprocessed)
{
    Tokens output = lex(arena, preprocessed);
    File *file = NULL;
    const Token *resume = NULL;
    unsigned line_shift = 0;
    size_t kept = 0;
    for (Token *token = output.items; token->kind != TOKEN_END;) {
        unsigned line = span_line(token->span);
        uint32_t line_end = source_line(preprocessed, line).end;
        Token *end = token + 1;
        while (end->kind != TOKEN_END && end->span.begin <= line_end)
            end++;
        if (token->kind != TOKEN_DIRECTIVE && file) {
            place_line(token, end, file, line + line_shift, &resume);
            memmove(output.items + kept, token, (size_t)(end - token) * sizeof *token);
            kept += (size_t)(end - token);
        } else if (end - token > 3 && token[1].kind == TOKEN_NUMBER) {
            unsigned next_line = (unsigned)strtoul(token[1].text, NULL, 10);
            File *next = file_of_marker(files, token + 2);
            if (file && next && token_is(token + 3, "2"))
                mark_entered(next, next_line, file);
            file = next;
            line_shift = next_line - (line + 1);
        }
        token = end;
    }
    output.count = kept;
    vec_push(arena, output, vec_last(files.items[0]->tokens));
    return output;
}
