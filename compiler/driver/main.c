/* brcc: compiles the Brook stream language to OpenCL C and C. */
#include "driver/output.h"
#include "front/preprocess.h"

#include <stdlib.h>

static bool run(Arena *arena, const Options *options)
{
    Diagnostics diag = {.arena = arena, .options = options->warnings};
    Files files = files_load(&diag, options->input, options->include_directories);
    Tokens tokens = diag.errors ? (Tokens){0}
                                : preprocess(&diag, files, options->host.macro_flags,
                                             options->include_directories);
    Generated generated =
        diag.errors ? (Generated){0} : compile(&diag, options->host, files, tokens);
    if (!diag.errors)
        write_outputs(&diag, options, files, &generated);
    if (!diag.errors && options->explains)
        fputs(generated.explanation.data, stdout);
    /* A mistyped input name says nothing about the outputs that are there. */
    if (diag.errors && files.count)
        remove_outputs(arena, options);
    diag_print(&diag, stderr);
    return !diag.errors;
}

int main(int argc, char *argv[])
{
    Arena arena = {0};
    Options options = {0};
    OptionsResult result = parse_options(&arena, argc, argv, &options);
    bool succeeded = result == OPTIONS_COMPILE ? run(&arena, &options) : result == OPTIONS_DONE;
    arena_free(&arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
