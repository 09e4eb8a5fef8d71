/* Strings that grow in an arena. */
#ifndef BRCC_BASE_TEXT_H
#define BRCC_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

typedef struct {
    Arena *arena;
    char *data; /* always terminated */
    size_t length, capacity;
} Text;

typedef VEC(const char *) Strings;

Text text_new(Arena *arena);
void text_append(Text *text, const char *data, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
char *string_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a C string literal that denotes exactly these bytes, trigraphs or not. */
void text_quote(Text *text, const char *data, size_t length);
const char *string_quote(Arena *arena, const char *string);

bool string_equal(const char *a, const char *b);

/* Whether a list of words, each followed by a space, holds this one. */
bool word_in(const char *word, const char *list);

#endif
