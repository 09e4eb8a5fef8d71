#include "check/type.h"

#include <string.h>

const Type INVALID_TYPE = {.kind = TYPE_INVALID, .name = "<error>", .alignment = 1};
const Type VOID_TYPE = {.kind = TYPE_VOID, .name = "void", .alignment = 1};

#define WITH_BOOL(X) X(BOOL, bool, unsigned char) BRT_SCALARS(X)

static const Field VECTOR_FIELDS[SCALAR_COUNT][MAX_WIDTH] = {
#define X(ID, name, host)                                                                          \
    [ID] = {{ID, 0}, {ID, sizeof(host)}, {ID, 2 * sizeof(host)}, {ID, 3 * sizeof(host)}},
    WITH_BOOL(X)
#undef X
};

#define VECTOR(ID, spelling, host, count)                                                          \
    {.kind = TYPE_NUMERIC,                                                                         \
     .name = (spelling),                                                                           \
     .scalar = (ID),                                                                               \
     .width = (count),                                                                             \
     .fields = VECTOR_FIELDS[ID],                                                                  \
     .size = (count) * sizeof(host),                                                               \
     .alignment = sizeof(host)}

static const Type NUMERIC_TYPES[SCALAR_COUNT][MAX_WIDTH] = {
#define X(ID, name, host)                                                                          \
    [ID] = {VECTOR(ID, #name, host, 1), VECTOR(ID, #name "2", host, 2),                            \
            VECTOR(ID, #name "3", host, 3), VECTOR(ID, #name "4", host, 4)},
    WITH_BOOL(X)
#undef X
};

const Type *numeric_type(Scalar scalar, unsigned width)
{
    return &NUMERIC_TYPES[scalar][width - 1];
}

const Type *builtin_type(const char *name)
{
    static const char *const ALIASES[SCALAR_COUNT] = {
        [BOOL] = "_Bool ",
        [CHAR] = "int8_t int_least8_t int_fast8_t ",
        [UCHAR] = "uint8_t uint_least8_t uint_fast8_t ",
        [SHORT] = "int16_t int_least16_t ",
        [USHORT] = "uint16_t uint_least16_t ",
        [INT] = "int32_t int_least32_t ",
        [UINT] = "uint32_t uint_least32_t ",
        /* NOLINTBEGIN(*redundant-parentheses): they show that no comma is missing. */
        [LONG] = ("int64_t int_least64_t int_fast16_t int_fast32_t int_fast64_t intmax_t intptr_t "
                  "ptrdiff_t "),
        [ULONG] = ("uint64_t uint_least64_t uint_fast16_t uint_fast32_t uint_fast64_t uintmax_t "
                   "uintptr_t size_t "),
        /* NOLINTEND(*redundant-parentheses) */
    };
    if (!name[1])
        return NULL;
    for (Scalar scalar = BOOL; scalar < SCALAR_COUNT; scalar++) {
        for (unsigned width = 1; width <= (scalar == BOOL ? 1 : MAX_WIDTH); width++)
            if (string_equal(name, numeric_type(scalar, width)->name))
                return numeric_type(scalar, width);
        if (ALIASES[scalar] && word_in(name, ALIASES[scalar]))
            return numeric_type(scalar, 1);
    }
    return NULL;
}

static unsigned align_up(unsigned offset, unsigned alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

void struct_add_member(Arena *arena, Type *type, const char *name, const Type *member_type)
{
    unsigned end = 0;
    if (type->members.count)
        end = vec_last(type->members).offset + vec_last(type->members).type->size;
    Member member = {name, member_type, type->width, align_up(end, member_type->alignment)};
    vec_push(arena, type->members, member);

    Field *fields = NEW_ARRAY(arena, Field, type->width + member_type->width);
    for (unsigned i = 0; i < type->width; i++)
        fields[i] = type->fields[i];
    for (unsigned i = 0; i < member_type->width; i++) {
        Field field = member_type->fields[i];
        fields[type->width++] = (Field){field.scalar, member.offset + field.offset};
    }
    type->fields = fields;
    if (member_type->alignment > type->alignment)
        type->alignment = member_type->alignment;
    type->size = align_up(member.offset + member_type->size, type->alignment);
}

bool struct_has_type_name(const Type *type)
{
    return !strchr(type->name, ' ');
}

uint32_t struct_layout_hash(const Type *type)
{
    uint32_t hash = 0;
    for (unsigned i = 0; i < type->width; i++)
        hash = (hash + (type->fields[i].offset << 8 | type->fields[i].scalar)) * 0x9E3779B1;
    return hash ? hash : 1;
}

bool is_homogeneous(const Type *type)
{
    for (unsigned i = 1; i < type->width; i++)
        if (scalar_in_memory(type->fields[i].scalar) != scalar_in_memory(type->fields[0].scalar))
            return false;
    return true;
}
