/* Hash tables from strings to pointers. A zeroed Map is empty. */
#ifndef BRCC_BASE_MAP_H
#define BRCC_BASE_MAP_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries; /* unused ones have no key */
    size_t count, capacity;
} Map;

void *map_get(const Map *map, const char *key);

/* The key must outlive the map. */
void map_put(Arena *arena, Map *map, const char *key, const void *value);

uint64_t hash_string(const char *string);

#endif
