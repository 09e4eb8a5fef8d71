/* A kernel as the constant data of <brook/descriptor.h>. Initializers are positional, since old
   C++ has no other kind. */
#include "base/limits.h"
#include "host/interface.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *name;
    unsigned bit;
} BitName;

#define X(name, ...) #name,
static const char *const ROLES[] = {BRT_ROLES(X)}, *const SLOTS[] = {BRT_SLOTS(X)},
                         *const PLANS[] = {BRT_PLANS(X)};
#undef X
#define X(name) #name,
static const char *const RANGE_OPS[] = {BRT_RANGE_OPS(X)}, *const CHECKS[] = {
                                                               "NEVER", "UNLESS_INSIDE", "ALWAYS"};
#undef X
#define X(name, bit) {#name, bit},
static const BitName USES[] = {BRT_USES(X){NULL, 0}}, TRAITS[] = {BRT_TRAITS(X){NULL, 0}};
#undef X

typedef struct {
    const Host *host;
    Arena *scratch;
    Text *c, *opencl;
} Writer;

static void write_bits(Text *out, const char *prefix, const BitName *names, unsigned bits)
{
    const char *separator = "";
    for (; names->name; names++) {
        if (bits & names->bit) {
            text_printf(out, "%s%s%s", separator, prefix, names->name);
            separator = " | ";
        }
    }
    text_add(out, bits ? ", " : "0, ");
}

static void write_extents(Text *out, unsigned rank, const int64_t extents[MAX_RANK])
{
    for (unsigned d = 0; d < MAX_RANK; d++)
        text_printf(out, "%s%" PRId64, d ? ", " : "{", d < rank ? extents[d] : 1);
    text_add(out, "}");
}

void write_string(Text *out, const char *name, const char *text)
{
    text_printf(out, "static const char %s[] =", name);
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        text_add(out, "\n    ");
        text_quote(out, text, length);
        text += length;
    }
    text_add(out, ";\n");
}

static void write_parameters(const Writer *w, const Kernel *kernel)
{
    text_printf(w->c, "static const brt_parameter brkx_%s_parameters[] = {\n", kernel->label);
    vec_each (parameter, kernel->parameters) {
        text_printf(w->c, "    {\"%s\", \"%s\", %s, BRT_ROLE_%s, ", parameter->name,
                    parameter->type->name, element_constant(w->scratch, parameter->type),
                    ROLES[parameter->role]);
        write_bits(w->c, "BRT_USE_", USES, parameter->uses);
        text_printf(w->c, "%u, ", parameter->rank);
        write_extents(w->c, parameter->rank, parameter->extents);
        text_add(w->c, "},\n");
    }
    text_add(w->c, "};\n");
}

static void write_sites(const Writer *w, const Kernel *kernel)
{
    text_printf(w->c, "static const brt_site brkx_%s_sites[] = {\n", kernel->label);
    vec_each (entry, kernel->sites) {
        const brt_site *site = &(*entry)->shown;
        text_printf(w->c, "    {%s, %s, %u, %d, %u, %d, ", string_quote(w->scratch, site->file),
                    site->array ? string_quote(w->scratch, site->array) : "NULL", site->line,
                    site->parameter, site->rank, site->writes);
        write_extents(w->c, site->rank, site->extents);
        text_printf(w->c, ", %d, BRT_CHECK_%s, %u, {%u, %u, %u, %u}},\n", site->follows_position,
                    CHECKS[site->check], site->guard, site->subscripts[0], site->subscripts[1],
                    site->subscripts[2], site->subscripts[3]);
    }
    text_printf(w->c, "};\nstatic const brt_range_step brkx_%s_steps[] = {\n", kernel->label);
    vec_each (step, kernel->steps) {
        text_printf(w->c, "    {BRT_RANGE_%s, BRT_SCALAR_%s, {%u, %u, %u}, ", RANGE_OPS[step->op],
                    scalar_id(step->scalar), step->operands[0], step->operands[1],
                    step->operands[2]);
        text_printf(w->c, step->value == INT64_MIN ? "INT64_MIN},\n" : "%" PRId64 "},\n",
                    step->value);
    }
    text_add(w->c, "};\n");
}

/* Writes its source and slots, and appends its row to `table`. */
static void write_schedule(const Writer *w, const Kernel *kernel, const Schedule *schedule,
                           Text *table)
{
    OpenclKernel printed = print_opencl(w->scratch, kernel, schedule);
    if (printed.depth > MAX_CONTROL_DEPTH && !diag_has_error_on_line(w->host->diag, kernel->span))
        diag_error(w->host->diag, kernel->span,
                   "the branches and loops of '%s' nest more than %d deep", kernel->name,
                   MAX_CONTROL_DEPTH);
    text_append(w->opencl, printed.source.data, printed.source.length);
    write_string(w->c, string_printf(w->scratch, "brkx_%s_source", printed.entry),
                 printed.source.data);
    text_printf(w->c, "static const brt_slot brkx_%s_slots[] = {", printed.entry);
    for (size_t i = 0; i < printed.slots.count; i++) {
        brt_slot slot = printed.slots.items[i];
        text_printf(w->c, "%s{BRT_SLOT_%s, %u, %u, %u, %u},", i % 3 ? " " : "\n    ",
                    SLOTS[slot.kind], slot.size, slot.parameter, slot.index, slot.aligns);
    }
    text_add(w->c, printed.slots.count ? "\n};\n" : "{0, 0, 0, 0, 0}};\n");
    text_printf(
        table,
        "    {BRT_PLAN_%s, {%u, %u}, %u, 0x%x, %zu, \"%s\", brkx_%s_source, brkx_%s_slots, %zu},\n",
        PLANS[schedule->plan], schedule->block[0], schedule->block[1], schedule->least_lanes,
        printed.flags, printed.shared_bytes, printed.entry, printed.entry, printed.entry,
        printed.slots.count);
}

static void write_schedules(const Writer *w, const Kernel *kernel, const char *what,
                            const Schedule *schedules, size_t count)
{
    Text table = text_new(w->scratch);
    for (size_t i = 0; i < count; i++)
        write_schedule(w, kernel, &schedules[i], &table);
    if (count)
        text_printf(w->c, "static const brt_schedule brkx_%s_%s[] = {\n%s};\n", kernel->label, what,
                    table.data);
}

static void write_array_field(Text *out, const Kernel *kernel, const char *what, size_t count)
{
    if (count)
        text_printf(out, "\n    brkx_%s_%s, %zu,", kernel->label, what, count);
    else
        text_add(out, "\n    NULL, 0,");
}

static void write_kernel(const Writer *w, const Kernel *kernel, bool is_static)
{
    const Kernel *const companions[] = {kernel->merge, kernel->apply, kernel->count, kernel->tuned,
                                        kernel->scan};
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (companions[i])
            write_kernel(w, companions[i], true);

    Text *c = w->c;
    text_add(c, "\n");
    write_schedules(w, kernel, "schedules", kernel->schedules.items, kernel->schedules.count);
    write_schedules(w, kernel, "pieces", kernel->pieces.items, kernel->pieces.count);
    if (kernel->parameters.count)
        write_parameters(w, kernel);
    if (kernel->sites.count)
        write_sites(w, kernel);

    text_printf(c, "static brt_kernel_state *brkx_%s_state;\n", kernel->label);
    if (is_static)
        text_add(c, "static ");
    else
        text_printf(c, "BRT_EXTERN const brt_kernel brkx_%s_descriptor;\n", kernel->label);
    text_printf(c, "const brt_kernel brkx_%s_descriptor = {\n    %d, \"%s\", %s, ", kernel->label,
                BRT_DESCRIPTOR_VERSION, kernel->name, prelude_name(w->host));
    write_bits(c, "BRT_TRAIT_", TRAITS, kernel->traits);
    write_array_field(c, kernel, "parameters", kernel->parameters.count);
    write_array_field(c, kernel, "schedules", kernel->schedules.count);
    write_array_field(c, kernel, "pieces", kernel->pieces.count);
    write_array_field(c, kernel, "sites", kernel->sites.count);
    write_array_field(c, kernel, "steps", kernel->steps.count);
    const uint8_t *bits = kernel->position_bits;
    text_printf(c, "\n    {%u, %u, %u}, {%u, %u, %u, %u}, %u,\n    ", kernel->group[0],
                kernel->group[1], kernel->group[2], bits[0], bits[1], bits[2], bits[3],
                kernel->exclusive_rank);
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        text_printf(c, companions[i] ? "&brkx_%s_descriptor, " : "NULL, %.0s",
                    companions[i] ? companions[i]->label : "");
    text_printf(c, "&brkx_%s_state};\n", kernel->label);
}

void write_descriptor(const Host *host, Arena *scratch, const Function *function,
                      const Kernel *kernel, Text *c, Text *opencl)
{
    write_kernel(&(Writer){host, scratch, c, opencl}, kernel, !is_exported(host, function));
}
