#include "driver/compile.h"

#include "analyse/analyse.h"
#include "front/brackets.h"
#include "front/tidy.h"
#include "lower/lower.h"
#include "schedule/schedule.h"

static void explain(const Kernel *kernel, Text *out)
{
    text_printf(out, "%s:%u: %s\n", kernel->span.source->path, span_line(kernel->span),
                kernel->name);
    vec_each (remark, (kernel->tuned ? kernel->tuned : kernel)->remarks)
        text_printf(out, "    %s\n", *remark);
}

/* Each kernel's IR has an arena of its own, so memory does not grow with their number. */
static void compile_kernel(Host *host, const Function *function, Text *descriptors,
                           Generated *generated)
{
    Arena scratch = {0};
    unsigned errors_before = host->diag->errors;
    Kernel *kernel = lower_kernel(&scratch, host->diag, function, host->options.debugs_kernels);
    analyse_kernel(&scratch, host->diag, kernel, uses_of(host, function));
    schedule_kernel(&scratch, host->diag, kernel);
    if (host->diag->errors == errors_before)
        write_descriptor(host, &scratch, function, kernel, descriptors, &generated->opencl);
    explain(kernel, &generated->explanation);
    arena_free(&scratch);
}

Generated compile(Diagnostics *diag, HostOptions options, Files files, Tokens tokens)
{
    Arena *arena = diag->arena;
    Generated generated = {0};
    tokens = balance_brackets(diag, tokens);
    if (!tokens.count)
        return generated;
    Outline outline = outline_of(arena, tidy_tokens(arena, tokens));
    Program program = check_program(diag, &outline, files);
    if (diag->errors)
        return generated;

    Host host = host_new(diag, options, files, &program);
    HostCode code = rewrite_host_code(&host);
    Text descriptors = text_new(arena);
    generated.opencl = text_new(arena);
    generated.explanation = text_new(arena);
    text_printf(&generated.opencl, "%s%s", banner(&host), OPENCL_PRELUDE);
    vec_each (function, program.kernels)
        if ((*function)->body && host_can_call(&host, *function))
            compile_kernel(&host, *function, &descriptors, &generated);
    generated.source = write_source(&host, code, descriptors);
    generated.header = write_header(&host);
    return generated;
}
