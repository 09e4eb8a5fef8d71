/* Bump allocation, and growable arrays that live in an arena. */
#ifndef BRCC_BASE_ARENA_H
#define BRCC_BASE_ARENA_H

#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    ArenaChunk *chunks;
    char *next;
    size_t left;
} Arena;

/* Returns zeroed memory. Ends the process with a message when there is none. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
void arena_free(Arena *arena);

#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (count)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        typeof(*(vec).items) pushed_ = __VA_ARGS__;                                                \
        (vec).items =                                                                              \
            vec_reserve(arena, (vec).items, (vec).count, &(vec).capacity, sizeof pushed_);         \
        (vec).items[(vec).count++] = pushed_;                                                      \
    } while (0)
#define vec_last(vec) ((vec).items[(vec).count - 1])

/* Visits a pointer to each item. The vector must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared. */
#define vec_each(item, vec)                                                                        \
    for (typeof(&*(vec).items) item = (vec).items; item && item < (vec).items + (vec).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
