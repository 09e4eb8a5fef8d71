#include "ir/kernel.h"

Parameter *kernel_add_parameter(Arena *arena, Kernel *kernel, const char *name, brt_role role,
                                const Type *type, unsigned rank)
{
    Parameter parameter = {.name = name, .type = type, .role = role, .rank = rank};
    if (role != BRT_ROLE_CONSTANT) {
        parameter.memory = NEW(arena, Memory);
        *parameter.memory = (Memory){
            .name = name,
            .space = SPACE_GLOBAL,
            .guard = role == BRT_ROLE_GATHER ? GUARD_CLAMP
                     : rank                  ? GUARD_FAULT
                                             : GUARD_NONE,
            .writable = role == BRT_ROLE_OUTPUT || role == BRT_ROLE_SCATTER,
            .element = type,
            .rank = rank ? rank : MAX_RANK,
            .parameter = (int)kernel->parameters.count,
        };
    }
    vec_push(arena, kernel->parameters, parameter);
    return &vec_last(kernel->parameters);
}

Site *kernel_add_site(Arena *arena, Kernel *kernel, Span span, const Memory *memory, bool writes)
{
    Site *site = NEW(arena, Site);
    *site = (Site){span,
                   memory,
                   (unsigned)kernel->sites.count,
                   {span.source->path, memory ? memory->name : NULL, span_line(span),
                    memory ? memory->parameter : -1, memory ? memory->rank : 0, writes}};
    for (unsigned d = 0; d < MAX_RANK; d++)
        site->shown.extents[d] = memory && d < memory->rank ? memory->extents[d] : 1;
    vec_push(arena, kernel->sites, site);
    return site;
}

Parameter *kernel_parameter(const Kernel *kernel, brt_role role)
{
    vec_each (parameter, kernel->parameters)
        if (parameter->role == role)
            return parameter;
    return NULL;
}

Kernel *kernel_companion(Arena *arena, const Kernel *kernel, const char *purpose)
{
    Kernel *companion = NEW(arena, Kernel);
    companion->name = kernel->name;
    companion->span = kernel->span;
    /* No name in Brook starts with a digit. */
    companion->label = string_printf(arena, "0%s_%s", purpose, kernel->label);
    return companion;
}

void kernel_remark(Arena *arena, Kernel *kernel, const char *format, ...)
{
    Text text = text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    vec_push(arena, kernel->remarks, text.data);
}
