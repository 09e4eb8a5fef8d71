/* Edits against the user's own text. They keep its line numbers. */
#include "host/rewriter.h"

#include <stdlib.h>

void replace_span(Rewriter *r, uint32_t begin, uint32_t end, const char *text)
{
    vec_push(r->arena, r->state->edits, (Edit){begin, end, r->state->edits.count, text});
}

void replace_token(Rewriter *r, const Token *token, const char *text)
{
    replace_span(r, token->span.begin, token->span.end, text);
}

void insert_before(Rewriter *r, const Token *token, const char *text)
{
    replace_span(r, token->span.begin, token->span.begin, text);
}

static int compare_edits(const void *left, const void *right)
{
    const Edit *a = left, *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->serial > b->serial ? -1 : 1;
}

Text apply_edits(Arena *arena, FileState *state)
{
    const Source *source = &state->file->source;
    Text out = text_new(arena);
    uint32_t copied = 0;
    if (state->edits.count)
        qsort(state->edits.items, state->edits.count, sizeof *state->edits.items, compare_edits);
    vec_each (edit, state->edits) {
        /* Only broken code makes edits that overlap, and the host compiler will say so. */
        if (edit->begin < copied)
            continue;
        text_append(&out, source->text + copied, edit->begin - copied);
        text_add(&out, edit->text);
        for (copied = edit->begin; copied < edit->end; copied++)
            if (source->text[copied] == '\n')
                text_add(&out, "\n");
    }
    text_add(&out, source->text + copied);
    return out;
}
