/* The preprocessor stops at a missing header, and cannot tell which conditions are the host
   compiler's to decide. So it reads copies, named by number and line for line the same, in which
   includes are already resolved and the directives that concern only the host are blank. */
#include "front/preprocess.h"

#include "base/limits.h"
#include "front/locate.h"
#include "front/probes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Copies up to a span, and then `text` in its place, with as many lines. */
static void replace(Text *copy, uint32_t *copied, Span span, const char *text)
{
    text_append(copy, span.source->text + *copied, span.begin - *copied);
    text_add(copy, text);
    for (uint32_t i = span.begin; i < span.end; i++)
        if (span.source->text[i] == '\n')
            text_add(copy, "\n");
    *copied = span.end;
}

static bool is_for_preprocessor(const Token *hash)
{
    return conditional_of(hash) != CONDITIONAL_NONE || word_in(hash[1].text, "define undef ") ||
           (token_is(hash + 1, "pragma") && token_is(hash + 2, "once"));
}

static Text copy_for_preprocessor(Arena *arena, const File *file)
{
    Text copy = text_new(arena);
    const Include *include = file->includes.items;
    uint32_t copied = 0;
    vec_each (hash, file->tokens) {
        if (hash->kind != TOKEN_DIRECTIVE)
            continue;
        Span line = {&file->source, hash->span.begin, directive_end(hash)->span.begin};
        if (is_for_preprocessor(hash)) {
            for (const Token *token = hash, *end = directive_end(hash); token < end; token++) {
                const char *name = name_to_probe(arena, hash, token);
                if (name)
                    replace(&copy, &copied, token[2].span, name);
            }
        } else if (token_is(hash + 1, "include") && include++->file) {
            replace(&copy, &copied, line,
                    string_printf(arena, "#include \"%u\"", include[-1].file->number));
        } else {
            replace(&copy, &copied, line, token_is(hash + 1, "embed") ? EMBED_MARK : "");
        }
    }
    text_append(&copy, file->source.text + copied, file->source.length - copied);
    /* GCC takes two #pragma once files with the same bytes and time for one. */
    text_printf(&copy, "\n/* %u */\n", file->number);
    return copy;
}

static bool write_copy(const char *path, Text copy)
{
    FILE *out = fopen(path, "wb");
    if (!out)
        return false;
    bool written = fwrite(copy.data, 1, copy.length, out) == copy.length;
    return fclose(out) == 0 && written;
}

static void redirect(int descriptor, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        _exit(EXIT_FAILURE);
}

enum { EXIT_NOT_RUN = 127 };

/* Returns a wait status. Limits stop macros that expand without bound. */
static int run_in(const char *folder, Strings command)
{
    pid_t child = fork();
    if (child == 0) {
        const rlim_t memory = (rlim_t)32 * MAX_SOURCE_BYTES;
        if (chdir(folder) != 0)
            _exit(EXIT_FAILURE);
        redirect(STDOUT_FILENO, "output");
        redirect(STDERR_FILENO, "errors");
        setenv("LC_ALL", "C", 1); /* it allocates, so it comes before the limits */
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_SOURCE_BYTES, MAX_SOURCE_BYTES});
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_PREPROCESSOR_SECONDS, MAX_PREPROCESSOR_SECONDS});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
        execvp(command.items[0], (char *const *)command.items);
        _exit(EXIT_NOT_RUN);
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Restates each "FILE:LINE:COLUMN: error: TEXT" against the user's own file. */
static void report_failure(Diagnostics *diag, Files files, int status, char *messages)
{
    unsigned errors_before = diag->errors;
    for (char *rest, *line = strtok_r(messages, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *message = strstr(line, "error: ");
        if (!message || line[0] == ' ' || strstr(line, "internal compiler error"))
            continue;
        char *at;
        unsigned long number = strtoul(line + strspn(line, "./"), &at, 10);
        Span span = NOWHERE;
        if (*at == ':' && number < files.count) {
            span = source_line(&files.items[number]->source, (unsigned)strtoul(at + 1, &at, 10));
            unsigned long column = strtoul(at + 1, NULL, 10);
            if (column > 0 && column <= span.end - span.begin)
                span.begin += (uint32_t)column - 1;
            span.end = span.begin;
        }
        diag_error(diag, span, "%s", message + strlen("error: "));
    }
    if (diag->errors > errors_before)
        return;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NOT_RUN)
        diag_error(diag, NOWHERE, "cannot run the C preprocessor '" BRCC_PREPROCESSOR "'");
    else
        diag_error(diag, NOWHERE,
                   "the C preprocessor gave up on '%s'; macros may expand to at most %d MiB, in "
                   "at most %d seconds",
                   files.items[0]->source.path, MAX_SOURCE_BYTES >> 20, MAX_PREPROCESSOR_SECONDS);
}

static void add_folder(Arena *arena, Strings *command, const char *flag, const char *folder)
{
    vec_push(arena, *command,
             string_printf(arena, "%s%s", flag, resolved_directory(arena, folder)));
}

/* No header is read from the folders. They let __has_include answer as it does on the host. */
static Strings preprocessor_command(Arena *arena, Files files, const char *probed,
                                    Strings macro_flags, Strings include_directories)
{
    static const char *const FIXED[] = {BRCC_PREPROCESSOR, "-undef", "-w", "-D__BRCC__=1"};
    Strings command = {0};
    for (size_t i = 0; i < COUNT_OF(FIXED); i++)
        vec_push(arena, command, FIXED[i]);
    vec_each (flag, macro_flags)
        vec_push(arena, command, *flag);
    /* A cpp without __has_embed refuses its flag, so only programs that use it get the flag. */
    bool probes_bytes = false;
    vec_each (file, files)
        probes_bytes = probes_bytes || strstr((*file)->source.text, "__has_embed");
    add_folder(arena, &command, "-iquote", probed);
    if (probes_bytes)
        add_folder(arena, &command, "--embed-dir=", probed);
    vec_each (directory, include_directories)
        add_folder(arena, &command, "-I", *directory);
    vec_push(arena, command, "0");
    vec_push(arena, command, NULL);
    return command;
}

Tokens preprocess(Diagnostics *diag, Files files, Strings macro_flags, Strings include_directories)
{
    Arena *arena = diag->arena;
    const char *probed = folder_to_probe(diag, files);
    if (!probed)
        return (Tokens){0};
    const char *temporary = getenv("TMPDIR");
    char *folder = string_printf(arena, "%s/brcc-XXXXXX", temporary ? temporary : P_tmpdir);
    Strings paths = {0};
    bool ready = mkdtemp(folder) != NULL;
    vec_each (file, files) {
        vec_push(arena, paths, string_printf(arena, "%s/%u", folder, (*file)->number));
        ready = ready && write_copy(vec_last(paths), copy_for_preprocessor(arena, *file));
    }

    Tokens tokens = {0};
    if (ready) {
        int status = run_in(
            folder, preprocessor_command(arena, files, probed, macro_flags, include_directories));
        Text output = text_new(arena), errors = text_new(arena);
        vec_push(arena, paths, string_printf(arena, "%s/errors", folder));
        read_whole_file(vec_last(paths), &errors);
        vec_push(arena, paths, string_printf(arena, "%s/output", folder));
        if (status == 0 && read_whole_file(vec_last(paths), &output))
            tokens = locate_tokens(arena, files, source_new(arena, "", output.data, output.length));
        else
            report_failure(diag, files, status, errors.data);
    } else {
        diag_error(diag, NOWHERE, "cannot write in '%s': %s", path_directory(arena, folder),
                   strerror(errno));
    }
    vec_each (path, paths)
        unlink(*path);
    rmdir(folder);
    return tokens;
}
