/* Every way of calling a kernel goes through an inline function, brkx_NAME_launch or
 * brkx_NAME_scan. */
#include "host/interface.h"

#include <inttypes.h>

const char *host_type(Arena *arena, const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return type->name;
    Scalar scalar = type->scalar == BOOL ? BOOL : scalar_in_memory(type->scalar);
    if (type->width > 1)
        return string_printf(arena, "%s%u", scalar_name(scalar), type->width);
    return scalar == BOOL    ? "brt_bool"
           : scalar == LONG  ? "int64_t"
           : scalar == ULONG ? "uint64_t"
                             : scalar_name(scalar);
}

const char *element_constant(Arena *arena, const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return string_printf(arena, "BRT_STRUCT(%u, 0x%08" PRIX32 "u)", type->size,
                             struct_layout_hash(type));
    return string_printf(arena, type->width > 1 ? "BRT_%s%u" : "BRT_%s", scalar_id(type->scalar),
                         type->width);
}

static bool is_table(const Symbol *parameter)
{
    return parameter->kind == SYMBOL_GATHER && symbol_length(parameter);
}

bool takes_struct_value(const Function *kernel)
{
    vec_each (entry, kernel->parameters) {
        const Symbol *parameter = *entry;
        if (parameter->type->kind == TYPE_STRUCT &&
            (parameter->kind == SYMBOL_CONSTANT || parameter->kind == SYMBOL_REDUCE ||
             is_table(parameter)))
            return true;
    }
    return false;
}

bool is_exported(const Host *host, const Function *kernel)
{
    return !kernel->is_static && !(host->options.is_header && kernel->body);
}

/* How a signature takes a reduction's target, and whose signature it is. */
typedef enum { TARGET_ANY, TARGET_POINTER, TARGET_STREAM, TARGET_REFERENCE } Target;
typedef enum { STYLE_C, STYLE_CXX, STYLE_BROOKGPU } Style;

static const char WHOLE_LAUNCH[] = "launch(NULL";

typedef struct {
    const Host *host;
    Text *out;
    const Function *kernel;
} Writer;

static const char *parameter_type(Arena *arena, const Symbol *parameter, Target target, Style style)
{
    const char *type = host_type(arena, parameter->type);
    if (parameter->kind == SYMBOL_CONSTANT)
        return string_printf(arena, "%s ", type);
    if (parameter->kind == SYMBOL_REDUCE && target != TARGET_STREAM)
        return target == TARGET_ANY
                   ? "brt_argument "
                   : string_printf(arena, "%s %c", type, target == TARGET_POINTER ? '*' : '&');
    if (style == STYLE_BROOKGPU)
        return "::brook::stream ";
    if (is_table(parameter))
        return style == STYLE_C ? "brt_argument "
                                : string_printf(arena, "::brook::table<%s> ", type);
    return "brt_stream *";
}

/* The underscore keeps a name clear of macros and of C++'s keywords. */
static void write_parameters(const Writer *w, const char *first, Target target, Style style)
{
    text_printf(w->out, "(%s", first);
    vec_each (parameter, w->kernel->parameters)
        text_printf(w->out, "%s%s%s_",
                    *first || parameter > w->kernel->parameters.items ? ", " : "",
                    parameter_type(w->host->arena, *parameter, target, style), (*parameter)->name);
    text_add(w->out, *first || w->kernel->parameters.count ? ")" : "void)");
}

static void write_forwarding_body(const Writer *w, const char *call, Target target, Style style)
{
    text_printf(w->out, "\n{\n    %sbrkx_%s_%s", style == STYLE_BROOKGPU ? "" : "return ",
                w->kernel->name, call);
    vec_each (entry, w->kernel->parameters) {
        const Symbol *parameter = *entry;
        const char *format = ", %s_";
        if (parameter->kind == SYMBOL_REDUCE ? target == TARGET_STREAM
                                             : is_table(parameter) && style == STYLE_BROOKGPU)
            format = ", brt_stream_argument(%s_)";
        else if (parameter->kind == SYMBOL_REDUCE)
            format =
                target == TARGET_POINTER ? ", brt_host_argument(%s_)" : ", brt_host_argument(&%s_)";
        text_printf(w->out, format, parameter->name);
    }
    text_add(w->out, ");\n}\n");
}

static void write_launcher(const Writer *w, const char *suffix, const char *first,
                           const char *function)
{
    text_printf(w->out, "BRT_INLINE brt_status brkx_%s_%s", w->kernel->name, suffix);
    write_parameters(w, first, TARGET_ANY, STYLE_C);
    text_add(w->out, "\n{\n    const brt_argument brt_arguments[] = {");
    vec_each (entry, w->kernel->parameters) {
        const Symbol *parameter = *entry;
        text_printf(w->out,
                    parameter->kind == SYMBOL_CONSTANT                        ? "{NULL, &%s_}, "
                    : parameter->kind == SYMBOL_REDUCE || is_table(parameter) ? "%s_, "
                                                                              : "{%s_, NULL}, ",
                    parameter->name);
    }
    text_printf(w->out,
                "{NULL, NULL}};\n    return %s(BRT_KERNEL(%s), brt_on, brt_arguments);\n}\n",
                function, w->kernel->name);
}

/* A way to call a kernel, by its name and a suffix. */
typedef struct {
    const char *suffix;
    bool has_domain;
    Target target;
    const char *call; /* up to the kernel's own arguments */
} Form;

static const Form MAP_FORMS[] = {{"_on", true, TARGET_POINTER, "launch(&brt_on"}, {0}},
                  REDUCTION_FORMS[] = {{"_into", false, TARGET_STREAM, WHOLE_LAUNCH},
                                       {"_scan", false, TARGET_STREAM, "scan(0"},
                                       {"_scan_exclusive", false, TARGET_STREAM, "scan(1"},
                                       {0}};

static const Form *further_forms(const Function *kernel)
{
    return kernel->is_reduce ? REDUCTION_FORMS : MAP_FORMS;
}

/* The program's own names come first. */
static bool has_form(const Host *host, const Function *kernel, const Form *form)
{
    const char *name = string_printf(host->arena, "%s%s", kernel->name, form->suffix);
    return !map_get(&host->kernels, name) && !map_get(&host->program->outline->by_name, name);
}

bool is_mentioned(const Host *host, const Function *kernel)
{
    bool found = map_get(&host->mentioned, kernel->name);
    /* NOLINTNEXTLINE(*ArrayBound): each list ends in a form without a suffix. */
    for (const Form *form = further_forms(kernel); form->suffix && !found; form++)
        found = map_get(&host->mentioned,
                        string_printf(host->arena, "%s%s", kernel->name, form->suffix));
    return found;
}

static void write_function(const Writer *w, const char *name, Form form, Style style)
{
    text_printf(w->out, "BRT_INLINE brt_status %s%s", name, form.suffix);
    write_parameters(w, form.has_domain ? "brt_domain brt_on" : "", form.target, style);
    write_forwarding_body(w, form.call, form.target, style);
}

static void write_macro_argument(const Writer *w, const Symbol *parameter)
{
    if (!is_table(parameter)) {
        text_printf(w->out, "%s_", parameter->name);
        return;
    }
    text_printf(w->out, "BRT_TABLE%s(%s, ", parameter->rank > 1 ? "_OF_ROWS" : "",
                host_type(w->host->arena, parameter->type));
    for (unsigned d = parameter->rank - 1; d-- > 0;)
        /* NOLINTNEXTLINE(*ArrayBound): a table's rank is at least 1. */
        text_printf(w->out, "[%" PRId64 "]%s", parameter->extents[d], d ? "" : ", ");
    text_printf(w->out, "%s_)", parameter->name);
}

static bool has_table(const Function *kernel)
{
    vec_each (parameter, kernel->parameters)
        if (is_table(*parameter))
            return true;
    return false;
}

/* Only a macro can take an array or a stream, or share its name with a function of C's. */
static void write_c_form(const Writer *w, Form form)
{
    const Function *kernel = w->kernel;
    bool is_macro = has_table(kernel) || (!*form.suffix && libc_header_of(kernel->name));
    const char *name =
        is_macro ? string_printf(w->host->arena, "brkx_%s_call", kernel->name) : kernel->name;
    write_function(w, name, form, STYLE_C);
    if (!is_macro)
        return;
    if (!has_table(kernel)) {
        text_printf(w->out, "#define %s(...) %s(__VA_ARGS__)\n", kernel->name, name);
        return;
    }
    const char *domain = form.has_domain ? "brt_on, " : "";
    text_printf(w->out, "#define %s%s(%s", kernel->name, form.suffix, domain);
    vec_each (parameter, kernel->parameters)
        text_printf(w->out, "%s_%s", (*parameter)->name,
                    parameter == &vec_last(kernel->parameters) ? ") " : ", ");
    text_printf(w->out, "%s%s(%s", name, form.suffix, domain);
    vec_each (parameter, kernel->parameters) {
        write_macro_argument(w, *parameter);
        text_add(w->out, parameter == &vec_last(kernel->parameters) ? ")\n" : ", ");
    }
}

static void write_object(const Writer *w, bool in_header)
{
    const char *name = w->kernel->name;
    Target last = w->kernel->is_reduce ? TARGET_REFERENCE : TARGET_POINTER;
    if (word_in(
            name,
            "and or not xor new delete this class template operator export friend private public "
            "protected virtual catch throw try using namespace compl bitand bitor "))
        return;
    text_printf(w->out,
                "namespace brook { namespace kernels {\n"
                "struct brkx_%s_object : ::brook::KernelInterface {\n"
                "BRT_CONSTEXPR brkx_%s_object() : ::brook::KernelInterface(BRT_KERNEL(%s)) {}\n",
                name, name, name);
    for (Target target = TARGET_POINTER; target <= last; target++) {
        text_add(w->out, "brt_status operator()");
        write_parameters(w, "", target, STYLE_CXX);
        text_add(w->out, " const");
        write_forwarding_body(w, WHOLE_LAUNCH, target, STYLE_CXX);
    }
    text_printf(w->out, "};\nstatic brkx_%s_object %s __attribute__((unused));\n} }\n", name, name);
    if (in_header && !libc_header_of(name))
        text_printf(w->out, "using ::brook::kernels::%s;\n", name);
    for (Target target = TARGET_POINTER; in_header && libc_header_of(name) && target <= last;
         target++)
        write_function(w, name, (Form){"", false, target, WHOLE_LAUNCH}, STYLE_CXX);
}

static void write_stub_head(const Writer *w, const char *linkage)
{
    text_printf(w->out, "%sbrt_status brk_%s", linkage, w->kernel->name);
    write_parameters(w, "", TARGET_POINTER, STYLE_C);
}

void declare_kernel(const Host *host, Text *out, const Function *kernel, bool in_header)
{
    const Writer w = {host, out, kernel};
    text_printf(out, "\n/* %s */\n#ifndef BRKX_%s_DECLARED\n#define BRKX_%s_DECLARED\n",
                kernel->name, kernel->name, kernel->name);
    if (libc_header_of(kernel->name))
        text_printf(out, "#include <%s>\n", libc_header_of(kernel->name));
    if (is_exported(host, kernel)) {
        text_printf(out, "BRT_EXTERN const brt_kernel brkx_%s_descriptor;\n", kernel->name);
        write_stub_head(&w, "BRT_EXTERN ");
        text_add(out, ";\n");
    }
    write_launcher(&w, "launch", "const brt_domain *brt_on", "brt_launch");
    if (kernel->is_reduce)
        write_launcher(&w, "scan", "int brt_on", "brt_launch_scan");
    text_add(out, "#ifdef __cplusplus\n");
    write_object(&w, in_header);
    /* NOLINTNEXTLINE(*ArrayBound): each list ends in a form without a suffix. */
    for (const Form *form = further_forms(kernel); form->suffix; form++)
        if (has_form(host, kernel, form))
            write_function(&w, kernel->name, *form, STYLE_CXX);
    text_add(out, "#else\n");
    write_c_form(&w, (Form){"", false, TARGET_POINTER, WHOLE_LAUNCH});
    /* NOLINTNEXTLINE(*ArrayBound): each list ends in a form without a suffix. */
    for (const Form *form = further_forms(kernel); form->suffix; form++)
        if (has_form(host, kernel, form))
            write_c_form(&w, *form);
    text_add(out, "#endif\n#endif\n");
}

void define_kernel(const Host *host, Text *out, const Function *kernel)
{
    const Writer w = {host, out, kernel};
    if (!is_exported(host, kernel) || !kernel->body)
        return;
    write_stub_head(&w, "");
    write_forwarding_body(&w, WHOLE_LAUNCH, TARGET_POINTER, STYLE_C);
    /* BrookGPU's hosts declare kernels for themselves, as functions like these. */
    Target last = kernel->is_reduce ? TARGET_REFERENCE : TARGET_STREAM;
    for (Target target = TARGET_STREAM; host->options.is_cxx && target <= last; target++) {
        text_printf(out, "void %s", kernel->name);
        write_parameters(&w, "", target, STYLE_BROOKGPU);
        write_forwarding_body(&w, WHOLE_LAUNCH, target, STYLE_BROOKGPU);
    }
}
