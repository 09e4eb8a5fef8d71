/* Brook's value types. Each has one Type object, so pointers compare. */
#ifndef BRCC_CHECK_TYPE_H
#define BRCC_CHECK_TYPE_H

#include "base/scalar.h"
#include "front/outline.h"

enum { MAX_WIDTH = 4, MAX_RANK = 4 };

/* TYPE_INVALID follows an error that was reported, and silences further ones. */
typedef enum { TYPE_INVALID, TYPE_VOID, TYPE_NUMERIC, TYPE_STRUCT } TypeKind;

typedef struct Type Type;

/* One scalar of a value, at its offset in the host's layout. */
typedef struct {
    Scalar scalar;
    unsigned offset;
} Field;

typedef struct {
    const char *name;
    const Type *type;
    unsigned first_field, offset;
} Member;

struct Type {
    TypeKind kind;
    const char *name; /* for a struct, as host code spells it */
    Scalar scalar;    /* of a numeric type */
    unsigned width;   /* the number of fields */
    const Field *fields;
    unsigned size, alignment;

    VEC(Member) members;
    const char *tag;
    const Item *item; /* defines the struct at file scope, if it is */
};

extern const Type INVALID_TYPE, VOID_TYPE;

const Type *numeric_type(Scalar scalar, unsigned width);

/* float3, uchar, int32_t, ...; or NULL. */
const Type *builtin_type(const char *name);

/* Appends a member at its natural alignment. */
void struct_add_member(Arena *arena, Type *type, const char *name, const Type *member_type);

bool struct_has_type_name(const Type *type);

/* Tells structs of one size apart. Never 0. */
uint32_t struct_layout_hash(const Type *type);

/* Whether its fields are all one scalar, so that elements can be read as vectors. */
bool is_homogeneous(const Type *type);

static inline bool is_scalar_type(const Type *type)
{
    return type->kind == TYPE_NUMERIC && type->width == 1;
}

#endif
