/* Stops for a debugger. A stop is one statement on its line of the Brook source, in a scope that
   holds copies of the variables under their own names. All other code shares one made-up line,
   since gdb sets a breakpoint in each scope that has code from a line, and LLVM rejects line 0. */
#include "print/printer.h"

static bool is_keyword(const char *name)
{
    return word_in(name, "global local constant private generic kernel half pipe bool true false "
                         "read_only write_only read_write vec_step addrspace_cast defined "
                         "uchar ushort uint ulong ");
}

static const char *spelling(Printer *p, const char *name)
{
    return is_keyword(name) ? string_printf(p->arena, "%s_", name) : name;
}

/* Vectors are structs too, so that a debugger understands `v.x`. */
static void print_type(Printer *p, const Type *type)
{
    if (is_scalar_type(type)) {
        text_add(p->out, scalar_name(scalar_in_registers(type->scalar)));
        return;
    }
    text_add(p->out, "struct { ");
    for (unsigned i = 0; i < (type->kind == TYPE_STRUCT ? type->members.count : type->width); i++) {
        const Member *member = type->kind == TYPE_STRUCT ? &type->members.items[i] : NULL;
        print_type(p, member ? member->type : numeric_type(type->scalar, 1));
        text_printf(p->out, " %s; ",
                    member ? spelling(p, member->name) : string_printf(p->arena, "%c", "xyzw"[i]));
    }
    text_add(p->out, "}");
}

static void print_pointer_type(Printer *p, const Memory *array)
{
    text_printf(p->out, "%s const %s *", space_name(array), scalar_name(pointee_of(array)));
}

static void print_variable(Printer *p, const Shown *shown, unsigned *next_copy)
{
    if (shown->array)
        print_pointer_type(p, shown->array);
    else
        print_type(p, shown->type);
    text_printf(p->out, " volatile %s = {", spelling(p, shown->name));
    for (unsigned i = 0; i < (shown->array ? 1 : shown->type->width); i++)
        text_printf(p->out, "%sbrt_%u", i ? ", " : "", (*next_copy)++);
    text_add(p->out, "}; ");
}

/* A driver's built-in functions may be macros, and a variable may be called `length`. */
static void print_for_names(Printer *p, const Stop *stop, bool hides)
{
    vec_each (shown, stop->shown) {
        const char *name = spelling(p, shown->name);
        text_printf(p->out, "#pragma %s_macro(\"%s\")\n", hides ? "push" : "pop", name);
        if (hides)
            text_printf(p->out, "#undef %s\n", name);
    }
}

/* A kernel has no pointer to an array that it never uses. */
static bool exists(const Printer *p, const Shown *shown)
{
    return !shown->array || pointer_name(p, shown->array);
}

/* The values are copied twice, since the user's names may hide those that they are made of. */
static void print_copies(Printer *p, const Value *value)
{
    Value *const *operand = value->operands;
    unsigned number = 0;
    vec_each (shown, value->stop->shown) {
        if (shown->array && exists(p, shown)) {
            print_pointer_type(p, shown->array);
            text_printf(p->out, "brt_%u = %s; ", number++, pointer_name(p, shown->array));
        }
        for (unsigned i = 0; !shown->array && i < shown->type->width; i++, operand++) {
            text_printf(p->out, "%s brt_%u = ", scalar_name((*operand)->type), number++);
            print_operand(p, *operand);
            text_add(p->out, "; ");
        }
    }
}

void print_stop(Printer *p, const Value *value)
{
    const Stop *stop = value->stop;
    unsigned next_copy = 0;
    p->result->flags |= 1U << BRT_FLAG_DEBUG;
    text_add(p->out, "#if BRT_DEBUG\n" GENERATED_LINE "{ ");
    print_copies(p, value);
    text_add(p->out, "\n");
    print_for_names(p, stop, true);
    text_add(p->out, GENERATED_LINE "{ ");
    vec_each (shown, stop->shown)
        if (exists(p, shown))
            print_variable(p, shown, &next_copy);
    /* PoCL's cache ignores #line, so the statement repeats the place. */
    text_printf(p->out,
                "\n#line %u %s\nbrt_stop = __LINE__ + sizeof __FILE__;\n" GENERATED_LINE "} }\n",
                span_line(stop->span), string_quote(p->arena, stop->span.source->path));
    print_for_names(p, stop, false);
    text_add(p->out, "#endif\n");
}
