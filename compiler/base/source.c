#include "base/source.h"

#include "base/limits.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool read_whole_file(const char *path, Text *contents)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char block[BUFSIZ];
    while (contents->length <= MAX_SOURCE_BYTES && !feof(file) && !ferror(file))
        text_append(contents, block, fread(block, 1, sizeof block, file));
    int failure = ferror(file) ? errno : contents->length > MAX_SOURCE_BYTES ? EFBIG : 0;
    fclose(file);
    errno = failure;
    return !failure;
}

Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF", DOS_END_OF_FILE = '\x1A';
    Source *source = NEW(arena, Source);
    char *text = arena_alloc(arena, length + 2);
    uint32_t size = 0;
    size_t start = length >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    if (length > start && bytes[length - 1] == DOS_END_OF_FILE)
        length--;
    for (size_t i = start; i < length; i++) {
        if (bytes[i] != '\r')
            text[size++] = bytes[i];
        else if (i + 1 == length || bytes[i + 1] != '\n')
            text[size++] = '\n';
    }
    if (size == 0 || text[size - 1] != '\n')
        text[size++] = '\n';

    *source = (Source){.path = path, .text = text, .length = size};
    for (uint32_t i = 0; i < size; i++)
        if (i == 0 || text[i - 1] == '\n')
            vec_push(arena, source->line_starts, i);
    return source;
}

Span source_line(const Source *source, unsigned line)
{
    size_t count = source->line_starts.count;
    size_t index = line < 1 ? 0 : line > count ? count - 1 : line - 1;
    uint32_t next = index + 1 < count ? source->line_starts.items[index + 1] : source->length;
    return (Span){source, source->line_starts.items[index], next - 1};
}

unsigned span_line(Span span)
{
    size_t low = 0, high = span.source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (span.source->line_starts.items[middle] <= span.begin)
            low = middle;
        else
            high = middle;
    }
    return (unsigned)high;
}

unsigned span_column(Span span)
{
    unsigned column = 1;
    for (uint32_t i = source_line(span.source, span_line(span)).begin; i < span.begin; i++)
        column += (span.source->text[i] & 0xC0) != 0x80;
    return column;
}

Span span_join(Span first, Span last)
{
    if (first.source == last.source && last.end > first.end)
        first.end = last.end;
    return first;
}

const char *path_directory(Arena *arena, const char *path)
{
    return dirname(arena_string(arena, path, strlen(path)));
}

const char *resolved_directory(Arena *arena, const char *directory)
{
    char *real = realpath(directory, NULL);
    const char *result =
        string_printf(arena, "%s%s", real ? real : directory, real && !real[1] ? "" : "/");
    free(real);
    return result;
}

const char *file_identity(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    return string_printf(arena, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
