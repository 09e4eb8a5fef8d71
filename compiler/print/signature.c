/* The head of a kernel: its arguments, which are only those it uses, and its arrays. */
#include "print/printer.h"

#include <ctype.h>
#include <string.h>

/* OpenCL reserves no name that is in lower case and ends in a number or an underscore. */
static char *lowered(Printer *p, const char *name)
{
    char *copy = arena_string(p->arena, name, strnlen(name, 32));
    for (char *c = copy; *c; c++)
        *c = (char)(isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_');
    copy += strspn(copy, "_");
    return isalpha((unsigned char)*copy) ? copy : string_printf(p->arena, "v%s", copy);
}

const char *fresh_name(Printer *p, const char *hint)
{
    p->next_number++;
    return hint ? string_printf(p->arena, "%s_%u", lowered(p, hint), p->next_number)
                : string_printf(p->arena, "t%u", p->next_number);
}

static const char *argument_name(Printer *p, const char *wanted)
{
    while (map_get(&p->names, wanted))
        wanted = string_printf(p->arena, "%s_", wanted);
    map_put(p->arena, &p->names, wanted, wanted);
    return wanted;
}

const char *pointer_name(const Printer *p, const Memory *memory)
{
    vec_each (pointer, p->pointers)
        if (pointer->memory == memory)
            return pointer->name;
    return NULL;
}

const char *space_name(const Memory *memory)
{
    static const char *const NAMES[] = {"global", "local", "private", "constant"};
    return NAMES[memory->space];
}

Scalar pointee_of(const Memory *memory)
{
    return is_homogeneous(memory->element) ? scalar_in_memory(memory->element->fields[0].scalar)
                                           : UCHAR;
}

/* Returns how the body names it. */
static const char *add_argument(Printer *p, brt_slot slot, const char *type, const char *name)
{
    enum { LINE_WIDTH = 80 };
    bool is_packed = !p->is_piece && brt_is_packed(slot);
    Text *list = is_packed ? &p->sizes : &p->arguments;
    bool breaks = !list->length || slot.kind == BRT_SLOT_BUFFER ||
                  strlen(strrchr(list->data, '\n')) > LINE_WIDTH;
    text_printf(list, "%s%s%s%s", list->length ? "," : "",
                !breaks                      ? " "
                : is_packed && !list->length ? "\n    long "
                                             : "\n    ",
                is_packed ? "" : type, name);
    vec_push(p->arena, p->result->slots, slot);
    return is_packed ? string_printf(p->arena, "n.%s", name) : name;
}

static const char *uniform_name(Printer *p, brt_slot slot)
{
    static const char *const SPELLINGS[] = {
#define X(name, spelling) spelling,
        BRT_SLOTS(X)
#undef X
    };
    if (slot.kind < BRT_SLOT_BUFFER)
        return string_printf(p->arena, "%s_%c", SPELLINGS[slot.kind], "xyzw"[slot.index]);
    const Parameter *parameter = &p->kernel->parameters.items[slot.parameter];
    const char *base = lowered(p, parameter->name);
    if (slot.kind == BRT_SLOT_OFFSET)
        return string_printf(p->arena, "%s_offset_", base);
    if (slot.kind != BRT_SLOT_VALUE)
        return string_printf(p->arena, "%s_%s_%c", base, SPELLINGS[slot.kind], "xyzw"[slot.index]);
    if (parameter->type->kind == TYPE_STRUCT)
        return string_printf(p->arena, "%s_at%u_", base, slot.index);
    return string_printf(p->arena, "%s_%.*s", base, parameter->type->width > 1,
                         &"xyzw"[slot.index / slot.size]);
}

static void add_uniforms(Printer *p, const Routine *routine, int parameter)
{
    vec_each (entry, routine->leaves) {
        const Value *leaf = *entry;
        if (leaf->opcode != IR_UNIFORM ||
            parameter != (leaf->slot.kind < BRT_SLOT_BUFFER ? -1 : leaf->slot.parameter))
            continue;
        p->usage[leaf->id].name =
            add_argument(p, leaf->slot, string_printf(p->arena, "%s ", scalar_name(leaf->type)),
                         argument_name(p, uniform_name(p, leaf->slot)));
    }
}

static void add_stream(Printer *p, Pointer *pointer, Text *prologue)
{
    const Memory *memory = pointer->memory;
    const char *base = lowered(p, memory->name);
    const char *offset = argument_name(p, string_printf(p->arena, "%s_start_", base));
    uint16_t parameter = (uint16_t)memory->parameter;
    pointer->name = argument_name(p, string_printf(p->arena, "%s_", base));
    /* An input may be an output too; the runtime copies a gather that would be. */
    add_argument(p, (brt_slot){BRT_SLOT_BUFFER, 0, parameter, 0},
                 string_printf(p->arena, "%sglobal %s *%s", memory->writable ? "" : "const ",
                               scalar_name(pointee_of(memory)),
                               memory->guard == GUARD_CLAMP ? "restrict " : ""),
                 pointer->name);
    offset = add_argument(p, (brt_slot){BRT_SLOT_OFFSET, sizeof(int64_t), parameter, 0}, "long ",
                          offset);
    unsigned scale = memory->element->size / scalar_size(pointee_of(memory));
    text_printf(prologue, "    %s += %s", pointer->name, offset);
    text_printf(prologue, scale > 1 ? " * %u;\n" : ";\n", scale);
}

static void add_tile(Printer *p, Pointer *pointer, Text *prologue)
{
    const Memory *memory = pointer->memory;
    const char *type = string_printf(p->arena, "%s *", scalar_name(pointee_of(memory)));
    pointer->name = argument_name(p, string_printf(p->arena, "%s_", lowered(p, memory->name)));
    if (p->is_fed)
        text_printf(prologue, "    const %s%s = BRT_TILE_%d;\n", type, pointer->name,
                    memory->parameter);
    else
        add_argument(p, (brt_slot){BRT_SLOT_TILE, 0, (uint16_t)memory->parameter, 0}, type,
                     pointer->name);
}

/* The elements of a struct with mixed fields are given as little-endian bytes. */
static void print_contents(Printer *p, const Memory *memory, Text *out)
{
    const Type *type = memory->element;
    text_add(out, " = {");
    for (int64_t i = 0; i < memory_length(memory); i++) {
        unsigned char *bytes = is_homogeneous(type) ? NULL : arena_alloc(p->arena, type->size);
        text_add(out, i % 8 ? "" : "\n       ");
        for (unsigned f = 0; f < type->width; f++) {
            Number number = memory->contents[i * type->width + f];
            Scalar scalar = scalar_in_memory(type->fields[f].scalar);
            float single = scalar == FLOAT ? (float)number.real : 0;
            if (bytes) {
                memcpy(bytes + type->fields[f].offset, scalar == FLOAT ? (void *)&single : &number,
                       scalar_size(scalar));
                continue;
            }
            text_add(out, " ");
            print_number(out, scalar, number);
            text_add(out, ",");
        }
        for (unsigned at = 0; bytes && at < type->size; at++)
            text_printf(out, " %u,", bytes[at]);
    }
    text_add(out, "\n    }");
}

static void declare_array(Printer *p, Pointer *pointer, Text *out)
{
    enum { WORD = 4 }; /* narrow atomics touch the whole word */
    const Memory *memory = pointer->memory;
    Scalar pointee = pointee_of(memory);
    size_t bytes = ((size_t)memory_length(memory) * memory->element->size + WORD - 1) / WORD * WORD;
    pointer->name = fresh_name(p, memory->name);
    text_printf(out, "    %s %s %s[%zu] __attribute__((aligned(%u)))", space_name(memory),
                scalar_name(pointee), pointer->name, bytes / scalar_size(pointee),
                memory->guard == GUARD_NONE ? BRT_CPU_LANES * scalar_size(pointee)
                                            : (unsigned)sizeof(double));
    if (memory->contents)
        print_contents(p, memory, out);
    text_add(out, ";\n");
    if (memory->space == SPACE_LOCAL)
        p->result->shared_bytes += bytes;
}

static void collect_pointer(void *context, Value *value)
{
    Printer *p = context;
    if (value->memory && !pointer_name(p, value->memory))
        vec_push(p->arena, p->pointers, (Pointer){value->memory, ""});
}

static void print_head(Printer *p, const Schedule *schedule)
{
    const char *entry = p->result->entry;
    if (p->sizes.length)
        text_printf(p->out, "struct %s {%s;\n};\n", entry, p->sizes.data);
    if (schedule->plan == BRT_PLAN_STAGED)
        text_printf(p->out, "__attribute__((reqd_work_group_size(%d, 1, 1)))\n",
                    BRT_STAGED_COLUMNS * BRT_STAGED_ROWS);
    if (schedule->plan == BRT_PLAN_LANES || schedule->plan == BRT_PLAN_PANELS ||
        schedule->plan == BRT_PLAN_LANE_ROWS || schedule->plan == BRT_PLAN_THREAD_BINS)
        text_add(p->out, "BRT_IN_LANES\n");
    text_printf(p->out, "%s void %s(", p->is_piece ? "BRT_INLINE" : "kernel", entry);
    if (p->sizes.length)
        text_printf(p->out, "const struct %s n%s", entry, p->arguments.length ? "," : "");
    text_printf(p->out, "%s%s)\n{\n", p->result->slots.count ? p->arguments.data : "void",
                p->is_fed ? " BRT_FED_ARGUMENTS" : "");
}

void print_signature(Printer *p, const Schedule *schedule)
{
    const Routine *routine = schedule->routine;
    Text prologue = text_new(p->arena);
    ir_walk(routine, collect_pointer, p);
    p->is_piece = schedule->plan == BRT_PLAN_PIECE;
    p->arguments = text_new(p->arena);
    p->sizes = text_new(p->arena);
    text_add(&prologue, p->is_fed ? "    BRT_DECLARE_TILES\n" : "");
    add_uniforms(p, routine, -1);
    for (int i = 0; i < (int)p->kernel->parameters.count; i++) {
        vec_each (pointer, p->pointers)
            if (pointer->memory->parameter == i)
                (pointer->memory->space == SPACE_GLOBAL ? add_stream : add_tile)(p, pointer,
                                                                                 &prologue);
        add_uniforms(p, routine, i);
    }
    if (ir_count(routine->body, IR_FAULT)) {
        add_argument(p, (brt_slot){.kind = BRT_SLOT_FAULTS}, "global long *", "faults");
        add_argument(p, (brt_slot){.kind = BRT_SLOT_FAULT_INDEX, .size = sizeof(int64_t)}, "long ",
                     "fault_index");
    }
    print_head(p, schedule);
    vec_each (pointer, p->pointers)
        if (pointer->memory->parameter < 0)
            declare_array(p, pointer, p->out);
    text_add(p->out, prologue.data);
}
