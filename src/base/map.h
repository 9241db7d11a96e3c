/* A hash table from a name, or from a number, to a pointer. All zeroes is an empty one. */
#ifndef TOCSIN_BASE_MAP_H
#define TOCSIN_BASE_MAP_H

#include "tocsin/base.h"

typedef struct tocsin_map_slot {
    uint64_t key;
    const char *name; /* NULL in a map of numbers */
    void *value;      /* NULL in an empty slot */
} tocsin_map_slot;

/* To visit every entry, walk `slots` up to `capacity` and skip the empty ones. */
typedef struct tocsin_map {
    tocsin_map_slot *slots;
    size_t count, capacity;
} tocsin_map;

/* Names compare as in text.h, and are not copied. A put replaces, takes no NULL value, and is false with no memory. */
void *tocsin_map_get(const tocsin_map *map, const char *name);
bool tocsin_map_put(const tocsin_context *context, tocsin_map *map, const char *name, const void *value);

void *tocsin_map_get_id(const tocsin_map *map, uint64_t id);
bool tocsin_map_put_id(const tocsin_context *context, tocsin_map *map, uint64_t id, const void *value);
void tocsin_map_remove_id(tocsin_map *map, uint64_t id);

/* Makes room for `count` entries in all. */
bool tocsin_map_reserve(const tocsin_context *context, tocsin_map *map, size_t count);
void tocsin_map_free(const tocsin_context *context, tocsin_map *map);

#endif
