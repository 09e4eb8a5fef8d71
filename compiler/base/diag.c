#include "base/diag.h"

#include "base/limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const WARNING_NAMES[WARNING_COUNT] = {
#define X(id, name) name,
    WARNINGS(X)
#undef X
};

static void add_excerpt(Text *text, Span span)
{
    enum { CONTEXT = 120 };
    unsigned number = span_line(span);
    Span line = source_line(span.source, number);
    const char *source = span.source->text;
    if (span.begin > line.begin + CONTEXT)
        line.begin = span.begin - CONTEXT;
    if (line.end > span.begin + CONTEXT)
        line.end = span.begin + CONTEXT;
    text_printf(text, "%5u | %.*s\n      | ", number, (int)(line.end - line.begin),
                source + line.begin);
    for (uint32_t i = line.begin; i < span.begin; i++)
        if ((source[i] & 0xC0) != 0x80)
            text_add(text, source[i] == '\t' ? "\t" : " ");
    text_add(text, "^");
    for (uint32_t i = span.begin + 1; i < span.end && i < line.end; i++)
        if ((source[i] & 0xC0) != 0x80)
            text_add(text, "~");
    text_add(text, "\n");
}

PRINTF_LIKE(5, 0)
static void add_message(Text *text, Span span, const char *level, const char *flag,
                        const char *format, va_list arguments)
{
    if (span.source)
        text_printf(text, "%s:%u:%u: %s: ", span.source->path, span_line(span), span_column(span),
                    level);
    else
        text_printf(text, "brcc: %s: ", level);
    text_vprintf(text, format, arguments);
    if (flag)
        text_printf(text, " [-W%s]", flag);
    text_add(text, "\n");
    if (span.source)
        add_excerpt(text, span);
}

PRINTF_LIKE(5, 0)
static void report(Diagnostics *diag, Span span, bool is_error, const char *flag,
                   const char *format, va_list arguments)
{
    diag->dropped_last = is_error && diag->errors++ >= MAX_ERRORS;
    if (diag->dropped_last)
        return;
    Diagnostic entry = {span, diag->list.count, is_error, text_new(diag->arena)};
    add_message(&entry.text, span, is_error ? "error" : "warning", flag, format, arguments);
    vec_push(diag->arena, diag->list, entry);
}

void diag_error(Diagnostics *diag, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, span, true, NULL, format, arguments);
    va_end(arguments);
}

void diag_warning(Diagnostics *diag, Warning warning, Span span, const char *format, ...)
{
    diag->dropped_last = diag->options.disabled[warning];
    if (diag->dropped_last)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(diag, span, diag->options.as_errors, WARNING_NAMES[warning], format, arguments);
    va_end(arguments);
}

void diag_note(Diagnostics *diag, Span span, const char *format, ...)
{
    if (diag->dropped_last)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_message(&vec_last(diag->list).text, span, "note", NULL, format, arguments);
    va_end(arguments);
}

bool diag_has_error_on_line(const Diagnostics *diag, Span span)
{
    if (diag->errors >= MAX_ERRORS)
        return true;
    vec_each (entry, diag->list)
        if (entry->is_error && entry->span.source == span.source &&
            span_line(entry->span) == span_line(span))
            return true;
    return false;
}

static int compare_places(const void *left, const void *right)
{
    const Diagnostic *a = left, *b = right;
    int by_file = strcmp(a->span.source ? a->span.source->path : "",
                         b->span.source ? b->span.source->path : "");
    if (by_file)
        return by_file;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    return a->serial < b->serial ? -1 : 1;
}

void diag_print(Diagnostics *diag, FILE *out)
{
    if (diag->list.count)
        qsort(diag->list.items, diag->list.count, sizeof *diag->list.items, compare_places);
    const char *previous = "";
    vec_each (entry, diag->list) {
        /* A helper that is inlined twice is analysed twice. */
        if (!string_equal(previous, entry->text.data))
            fputs(entry->text.data, out);
        previous = entry->text.data;
    }
    if (diag->errors > MAX_ERRORS)
        fprintf(out, "brcc: %u more errors are not shown\n", diag->errors - MAX_ERRORS);
}

enum { MAX_SUGGESTED_LENGTH = 48 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits that turn one name into the other. Case is free, and a swap of neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[MAX_SUGGESTED_LENGTH + 1][MAX_SUGGESTED_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                smaller(cost[i - 1][j - 1] + differ, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    if (wanted_length > MAX_SUGGESTED_LENGTH || length > MAX_SUGGESTED_LENGTH ||
        string_equal(candidate, suggestion->wanted))
        return;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance <= wanted_length / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion)
{
    return suggestion->best ? string_printf(arena, "; did you mean '%s'?", suggestion->best) : "";
}
