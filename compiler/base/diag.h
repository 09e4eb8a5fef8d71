/* Errors, warnings and notes: collected as they are found, printed in source order. */
#ifndef BRCC_BASE_DIAG_H
#define BRCC_BASE_DIAG_H

#include "base/source.h"

#include <stdio.h>

#define WARNINGS(X)                                                                                \
    X(VECTOR_TRUNCATION, "vector-truncation")                                                      \
    X(REDUCE_ORDER, "reduce-order")                                                                \
    X(SCATTER_RANGE, "scatter-range")                                                              \
    X(SCATTER_RACE, "scatter-race")                                                                \
    X(DIVERGENT_SYNC, "divergent-sync")                                                            \
    X(UNASSIGNED_OUTPUT, "unassigned-output")                                                      \
    X(UNINITIALIZED, "uninitialized")                                                              \
    X(RETURN_TYPE, "return-type")                                                                  \
    X(GATHER_RANK, "gather-rank")                                                                  \
    X(BUILTIN_NAME, "builtin-name")                                                                \
    X(OCTAL, "octal")

typedef enum {
#define X(id, name) WARN_##id,
    WARNINGS(X)
#undef X
        WARNING_COUNT
} Warning;

extern const char *const WARNING_NAMES[WARNING_COUNT];

typedef struct {
    bool disabled[WARNING_COUNT];
    bool as_errors;
} WarningOptions;

typedef struct {
    Span span;
    size_t serial;
    bool is_error;
    Text text;
} Diagnostic;

typedef struct {
    Arena *arena;
    WarningOptions options;
    VEC(Diagnostic) list;
    unsigned errors;
    bool dropped_last; /* so its notes are dropped too */
} Diagnostics;

/* A span with no source gives a message about the run as a whole. */
#define NOWHERE ((Span){0})

void diag_error(Diagnostics *diag, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_warning(Diagnostics *diag, Warning warning, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diag_note(Diagnostics *diag, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
bool diag_has_error_on_line(const Diagnostics *diag, Span span);
void diag_print(Diagnostics *diag, FILE *out);

/* Finds, among the names offered, the one most likely meant by a misspelt name. */
typedef struct {
    const char *wanted, *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/* "; did you mean 'x'?", or nothing. */
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);

#endif
