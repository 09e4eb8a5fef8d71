#include "base/map.h"

#include "base/text.h"

uint64_t hash_string(const char *string)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3;
    return hash;
}

static MapEntry *find(const Map *map, const char *key)
{
    for (size_t at = hash_string(key);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || string_equal(entry->key, key))
            return entry;
    }
}

void *map_get(const Map *map, const char *key)
{
    return map->capacity ? find(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, const void *value)
{
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find(map, old.entries[i].key) = old.entries[i];
    }
    MapEntry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, (void *)value};
}
