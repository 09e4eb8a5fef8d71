/* Puts the generated files together. */
#include "host/interface.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

Host host_new(Diagnostics *diag, HostOptions options, Files files, const Program *program)
{
    Host host = {.diag = diag,
                 .arena = diag->arena,
                 .options = options,
                 .files = files,
                 .program = program,
                 .inlined = NEW_ARRAY(diag->arena, bool, files.count)};
    vec_each (kernel, program->kernels)
        if (is_launchable(*kernel))
            map_put(host.arena, &host.kernels, (*kernel)->name, *kernel);
    host.identity = hash_string(files.items[0]->source.text);
    vec_each (kernel, program->kernels)
        host.identity = host.identity * 31 + hash_string((*kernel)->name);
    return host;
}

bool host_can_call(const Host *host, const Function *function)
{
    return map_get(&host->kernels, function->name) &&
           (!function->is_static || is_mentioned(host, function));
}

const char *banner(const Host *host)
{
    char *name =
        string_printf(host->arena, "%s", path_file_name(host->files.items[0]->source.path));
    for (char *c = name; *c; c++)
        if (!isprint((unsigned char)*c) || strchr("*?\\", *c))
            *c = '_';
    return string_printf(host->arena, "/* " GENERATED_MARK " from %s. Do not edit. */\n", name);
}

const char *prelude_name(const Host *host)
{
    return string_printf(host->arena, "brkx_prelude_%016" PRIx64, host->identity);
}

void write_line_directive(const Host *host, Text *out, const File *file, unsigned line)
{
    if (out->length && out->data[out->length - 1] != '\n')
        text_add(out, "\n");
    if (!host->options.omits_lines)
        text_printf(out, "#line %u %s\n", line, string_quote(host->arena, file->source.path));
}

const char *path_from_output(const Host *host, const File *file)
{
    const char *from = resolved_directory(host->arena, host->options.output_directory);
    const char *to =
        resolved_directory(host->arena, path_directory(host->arena, file->source.path));
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            common = i + 1;
    Text path = text_new(host->arena);
    for (const char *c = from + common; *c; c++)
        if (*c == '/')
            text_add(&path, "../");
    text_printf(&path, "%s%s", to + common, path_file_name(file->source.path));
    /* An #include has no escapes, but a line splice keeps a trigraph apart. */
    if (strpbrk(path.data, "\"\n"))
        diag_error(host->diag, NOWHERE, "an #include cannot name '%s'; put the output beside it",
                   path.data);
    Text spliced = text_new(host->arena);
    for (const char *c = path.data; *c; c++)
        text_printf(&spliced, "%c%s", *c, c[0] == '?' && c[1] == '?' ? "\\\n" : "");
    return spliced.data;
}

static const char *struct_identifier(const Type *type)
{
    return struct_has_type_name(type) ? type->name : type->tag;
}

static void write_members(const Host *host, Text *out, const Type *type, int depth)
{
    text_printf(out, "struct %s%s{\n", depth == 0 && type->tag ? type->tag : "",
                depth == 0 && type->tag ? " " : "");
    vec_each (member, type->members) {
        text_printf(out, "%*s", 4 * (depth + 1), "");
        if (member->type->kind == TYPE_STRUCT && !struct_identifier(member->type))
            write_members(host, out, member->type, depth + 1);
        else
            text_add(out, host_type(host->arena, member->type));
        text_printf(out, " %s;\n", member->name);
    }
    text_printf(out, "%*s}", 4 * depth, "");
}

/* A struct from a plain C header stays that header's, so that a program may include both. */
static void write_struct(const Host *host, Text *out, const Type *type, const File **last_header)
{
    const File *file = file_of(type->item->first->span);
    if (file->number && !host->inlined[file->number]) {
        if (file != *last_header)
            text_printf(out, "#include \"%s\"\n", path_from_output(host, file));
        *last_header = file;
        return;
    }
    const char *name = struct_identifier(type);
    text_printf(out, "#ifndef BRT_TYPE_%s\n%s", name, struct_has_type_name(type) ? "typedef " : "");
    write_members(host, out, type, 0);
    text_printf(out, struct_has_type_name(type) ? " %s;\n#endif\n" : ";%.0s\n#endif\n", name);
}

static void write_type_constant(const Host *host, Text *out, const Type *type)
{
    text_printf(out, "#define BRT_TYPE_%s %s\n", struct_identifier(type),
                element_constant(host->arena, type));
}

/* A packing pragma, or a member under a condition that brcc saw otherwise, would move fields. */
static void write_layout_check(const Host *host, Text *out, const Type *type)
{
    text_printf(out, "BRT_STATIC_ASSERT(layout_of_%s_%" PRIx64 ", sizeof(%s) == %u",
                struct_identifier(type), host->identity, type->name, type->size);
    vec_each (member, type->members)
        text_printf(out, "\n    && offsetof(%s, %s) == %u", type->name, member->name,
                    member->offset);
    text_printf(out, ",\n    \"the host compiler lays out %s otherwise than brcc does\");\n",
                type->name);
}

Text write_header(const Host *host)
{
    Text out = text_new(host->arena);
    const File *last_header = NULL;
    text_printf(&out,
                "%s#ifndef BRKX_%016" PRIX64 "_H\n#define BRKX_%016" PRIX64 "_H\n\n"
                "#include <brook/brook.h>\n#include <brook/stub.h>\n",
                banner(host), host->identity, host->identity);
    vec_each (type, host->program->structs) {
        if (!struct_identifier(*type))
            continue;
        text_add(&out, "\n");
        write_struct(host, &out, *type, &last_header);
        write_type_constant(host, &out, *type);
    }
    vec_each (kernel, host->program->kernels)
        if (host_can_call(host, *kernel) && is_exported(host, *kernel))
            declare_kernel(host, &out, *kernel, true);
    text_add(&out, "\n#endif\n");
    return out;
}

static void write_macro_flags(const Host *host, Text *out)
{
    vec_each (entry, host->options.macro_flags) {
        const char *name = *entry + 2, *equals = strchr(name, '=');
        text_printf(out, "#undef %.*s\n", (int)strcspn(name, "=("), name);
        if ((*entry)[1] == 'D')
            text_printf(out, "#define %.*s %s\n", (int)strcspn(name, "="), name,
                        equals ? equals + 1 : "1");
    }
}

static bool mentions_fixed(const Host *host)
{
    for (Scalar scalar = FIXED; scalar <= SHORTFIXED; scalar++)
        for (unsigned width = 1; width <= MAX_WIDTH; width++)
            if (map_get(&host->mentioned, numeric_type(scalar, width)->name))
                return true;
    return false;
}

static void write_prologue(const Host *host, Text *out, Text descriptors)
{
    text_printf(out,
                "#include <brook/host.h>\n%s\n#if BRT_DESCRIPTOR_VERSION != %d\n"
                "#error \"this file and libbrook's headers are of different releases; run brcc "
                "again\"\n#endif\n",
                mentions_fixed(host) ? "#include <brook/fixed.h>\n" : "", BRT_DESCRIPTOR_VERSION);
    vec_each (type, host->program->structs)
        if (struct_identifier(*type))
            write_type_constant(host, out, *type);
    if (descriptors.length) {
        text_add(out, "\n");
        write_string(out, prelude_name(host), OPENCL_PRELUDE);
        text_append(out, descriptors.data, descriptors.length);
    }
    vec_each (kernel, host->program->kernels) {
        if (host_can_call(host, *kernel) && !takes_struct_value(*kernel)) {
            declare_kernel(host, out, *kernel, host->options.is_header);
            define_kernel(host, out, *kernel);
        }
    }
}

Text write_source(const Host *host, HostCode code, Text descriptors)
{
    Text out = text_new(host->arena);
    const File *input = host->files.items[0];
    text_add(&out, banner(host));
    /* foo.c has all that foo.h has, so it takes the same guard. */
    if (host->options.is_header)
        text_printf(&out, "#ifndef BRKX_%016" PRIX64 "_H\n", host->identity);
    text_printf(&out, "#define BRKX_%016" PRIX64 "_H\n", host->identity);
    text_append(&out, code.text.data, code.prologue_at);
    write_prologue(host, &out, descriptors);
    text_add(&out, "\n");
    write_macro_flags(host, &out);
    write_line_directive(host, &out, input, code.prologue_line);
    text_add(&out, code.text.data + code.prologue_at);
    text_add(&out, "\n");
    vec_each (type, host->program->structs)
        if (struct_identifier(*type))
            write_layout_check(host, &out, *type);
    if (host->options.is_header)
        text_add(&out, "#endif\n");
    return out;
}
