#include "driver/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path;
    Text text;
    char *temporary;
} Output;

typedef VEC(Output) Outputs;

static Outputs list_outputs(Arena *arena, const Options *options, const Generated *generated)
{
    const HostOptions *host = &options->host;
    const struct {
        const char *suffix;
        Text text;
    } ALL[] = {{host->is_header ? "hpp"
                : host->is_cxx  ? "cpp"
                                : "c",
                generated->source},
               {"h", generated->header},
               {"cl", generated->opencl}};
    Outputs outputs = {0};
    for (size_t i = 0; i < (host->is_header ? 1 : COUNT_OF(ALL)); i++)
        vec_push(arena, outputs,
                 (Output){string_printf(arena, "%s.%s", options->prefix, ALL[i].suffix),
                          ALL[i].text, NULL});
    return outputs;
}

static void add_make_word(Text *rule, const char *path)
{
    for (const char *c = path; *c; c++) {
        size_t slashes = strspn(c, "\\");
        /* Backslashes are special only before a character that is. */
        bool is_special = c[slashes] && strchr(" \t#:", c[slashes]);
        text_printf(rule, "%s%c", *c == '$' ? "$" : is_special ? "\\" : "", *c);
    }
}

static Text dependency_rule(Arena *arena, const Options *options, Files files, Outputs outputs)
{
    Text rule = text_new(arena), phony = text_new(arena);
    vec_each (target, options->dependency_targets)
        text_printf(&rule, "%s%s", rule.length ? " " : "", *target);
    for (size_t i = 0; i < outputs.count && !options->dependency_targets.count; i++) {
        text_add(&rule, i ? " " : "");
        add_make_word(&rule, outputs.items[i].path);
    }
    text_add(&rule, ":");
    vec_each (file, files) {
        text_add(&rule, (*file)->number ? " \\\n " : " ");
        add_make_word(&rule, (*file)->source.path);
        if ((*file)->number && options->adds_phony_targets) {
            add_make_word(&phony, (*file)->source.path);
            text_add(&phony, ":\n");
        }
    }
    text_printf(&rule, "\n%s", phony.data);
    return rule;
}

static bool may_overwrite(Arena *arena, const char *path)
{
    Text existing = text_new(arena);
    bool is_missing = !read_whole_file(path, &existing) && errno == ENOENT;
    return is_missing ||
           (access(path, R_OK) == 0 && (!existing.length || is_generated(existing.data)));
}

static bool write_temporary(Arena *arena, Output *output)
{
    mode_t mask = umask(0);
    umask(mask);
    char *path = string_printf(arena, "%s.XXXXXX", output->path);
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return false;
    output->temporary = path;
    FILE *file = fdopen(descriptor, "wb");
    bool written = file && fchmod(descriptor, 0666 & ~mask) == 0 &&
                   fwrite(output->text.data, 1, output->text.length, file) == output->text.length;
    return (file ? fclose(file) : close(descriptor)) == 0 && written;
}

void write_outputs(Diagnostics *diag, const Options *options, Files files,
                   const Generated *generated)
{
    Arena *arena = diag->arena;
    Outputs outputs = list_outputs(arena, options, generated);
    vec_each (output, outputs)
        if (!may_overwrite(arena, output->path))
            diag_error(
                diag, NOWHERE,
                "'%s' exists and brcc did not write it; use -o to name the outputs otherwise",
                output->path);
    if (options->writes_dependencies)
        vec_push(arena, outputs,
                 (Output){options->dependency_file ? options->dependency_file
                                                   : string_printf(arena, "%s.d", options->prefix),
                          dependency_rule(arena, options, files, outputs), NULL});

    for (int renaming = 0; renaming < 2; renaming++)
        vec_each (output, outputs)
            if (!diag->errors && !(renaming ? rename(output->temporary, output->path) == 0
                                            : write_temporary(arena, output)))
                diag_error(diag, NOWHERE, "cannot write '%s': %s", output->path, strerror(errno));
    vec_each (output, outputs) {
        if (diag->errors && output->temporary)
            unlink(output->temporary);
        if (!diag->errors && options->verbose)
            fprintf(stderr, "brcc: wrote %s\n", output->path);
    }
}

void remove_outputs(Arena *arena, const Options *options)
{
    Outputs outputs = list_outputs(arena, options, &(Generated){0});
    vec_each (output, outputs) {
        Text existing = text_new(arena);
        read_whole_file(output->path, &existing);
        if (is_our_output(existing.data) && !string_equal(output->path, options->input))
            unlink(output->path);
    }
}
