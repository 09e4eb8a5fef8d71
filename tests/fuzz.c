/* A libFuzzer target for all of brcc but the preprocessor, which is another program: directives
   are simply dropped. See `make fuzz`. */
#include "driver/compile.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Tokens without_directives(Arena *arena, File *file)
{
    Tokens tokens = {0};
    const Token *token = file->tokens.items;
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            token = directive_end(token);
            continue;
        }
        file->active_lines[span_line(token->span) - 1] = true;
        vec_push(arena, tokens, *token);
    }
    vec_push(arena, tokens, *token);
    return tokens;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diagnostics diag = {.arena = &arena};
    int descriptor = memfd_create("input", 0);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    Files files =
        files_load(&diag, string_printf(&arena, "/proc/self/fd/%d", descriptor), (Strings){0});
    if (!diag.errors)
        compile(&diag,
                (HostOptions){.output_directory = ".",
                              .is_cxx = size % 2,
                              .uses_c_linkage = size % 3 == 0,
                              .debugs_kernels = size % 5 == 0},
                files, without_directives(&arena, files.items[0]));
    close(descriptor);
    arena_free(&arena);
    return 0;
}
