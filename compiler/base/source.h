/* Source files and places in them. */
#ifndef BRCC_BASE_SOURCE_H
#define BRCC_BASE_SOURCE_H

#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *path;
    const char *text; /* no byte-order mark; every line ends in one line feed */
    uint32_t length;
    VEC(uint32_t) line_starts;
} Source;

/* The bytes [begin, end) of a source. */
typedef struct {
    const Source *source;
    uint32_t begin, end;
} Span;

/* Returns false with errno set; EFBIG means longer than MAX_SOURCE_BYTES. */
bool read_whole_file(const char *path, Text *contents);

Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length);
Span source_line(const Source *source, unsigned line);

/* Both count from 1. A column counts characters, not bytes. */
unsigned span_line(Span span);
unsigned span_column(Span span);
Span span_join(Span first, Span last);

const char *path_directory(Arena *arena, const char *path);
const char *path_file_name(const char *path);

/* Names a regular file whatever the path to it, or is NULL. */
const char *file_identity(Arena *arena, const char *path);

/* Ends in a slash. It is absolute if the directory exists. */
const char *resolved_directory(Arena *arena, const char *directory);

#endif
