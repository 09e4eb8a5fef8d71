#include "base/text.h"

#include <stdio.h>
#include <string.h>

Text text_new(Arena *arena)
{
    enum { FIRST_CAPACITY = 32 };
    return (Text){arena, arena_alloc(arena, FIRST_CAPACITY), 0, FIRST_CAPACITY};
}

static void reserve(Text *text, size_t extra)
{
    if (text->length + extra < text->capacity)
        return;
    text->capacity = 2 * text->capacity + extra;
    text->data = memcpy(arena_alloc(text->arena, text->capacity), text->data, text->length);
}

void text_append(Text *text, const char *data, size_t length)
{
    reserve(text, length);
    memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t room = text->capacity - text->length;
    size_t length = (size_t)vsnprintf(text->data + text->length, room, format, arguments);
    if (length >= room) {
        reserve(text, length);
        vsnprintf(text->data + text->length, length + 1, format, again);
    }
    text->length += length;
    va_end(again);
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

char *string_printf(Arena *arena, const char *format, ...)
{
    Text text = text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

void text_quote(Text *text, const char *data, size_t length)
{
    text_add(text, "\"");
    size_t plain = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)data[i];
        bool escaped = c == '"' || c == '\\' || (c == '?' && i > 0 && data[i - 1] == '?');
        if (!escaped && c >= ' ' && c <= '~')
            continue;
        text_append(text, data + plain, i - plain);
        plain = i + 1;
        if (escaped)
            text_printf(text, "\\%c", c);
        else if (c == '\n')
            text_add(text, "\\n");
        else
            text_printf(text, "\\%03o", c);
    }
    text_append(text, data + plain, length - plain);
    text_add(text, "\"");
}

const char *string_quote(Arena *arena, const char *string)
{
    Text text = text_new(arena);
    text_quote(&text, string, strlen(string));
    return text.data;
}

bool string_equal(const char *a, const char *b)
{
    return a[0] == b[0] && strcmp(a, b) == 0;
}

bool word_in(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && at[length] == ' ')
            return true;
    return false;
}
