#include "base/map.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static size_t home(const tocsin_map *map, uint64_t key) {
    return (size_t)((key * 0x9E3779B97F4A7C15U) >> 32) & (map->capacity - 1);
}

/* The slot that holds the entry, or the empty one where it would go. */
static tocsin_map_slot *find(const tocsin_map *map, uint64_t key, const char *name) {
    for (size_t at = home(map, key);; at = (at + 1) & (map->capacity - 1)) {
        tocsin_map_slot *slot = &map->slots[at];
        if (!slot->value || (slot->key == key && (!name || tocsin_name_equals(slot->name, name))))
            return slot;
    }
}

bool tocsin_map_reserve(const tocsin_context *context, tocsin_map *map, size_t count) {
    if (count * 2 <= map->capacity)
        return true;
    tocsin_map grown = {.count = map->count, .capacity = 8};
    while (grown.capacity < count * 2)
        grown.capacity *= 2;
    grown.slots = tocsin_allocate(context, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *find(&grown, map->slots[i].key, map->slots[i].name) = map->slots[i];
    tocsin_free(context, map->slots);
    *map = grown;
    return true;
}

static bool put(const tocsin_context *context, tocsin_map *map, uint64_t key, const char *name, const void *value) {
    if (!tocsin_map_reserve(context, map, map->count + 1))
        return false;
    tocsin_map_slot *slot = find(map, key, name);
    map->count += !slot->value;
    *slot = (tocsin_map_slot){key, name, (void *)value};
    return true;
}

void *tocsin_map_get(const tocsin_map *map, const char *name) {
    return map->count ? find(map, tocsin_name_hash(name, strlen(name)), name)->value : NULL;
}

bool tocsin_map_put(const tocsin_context *context, tocsin_map *map, const char *name, const void *value) {
    return put(context, map, tocsin_name_hash(name, strlen(name)), name, value);
}

void *tocsin_map_get_id(const tocsin_map *map, uint64_t id) {
    return map->count ? find(map, id, NULL)->value : NULL;
}

bool tocsin_map_put_id(const tocsin_context *context, tocsin_map *map, uint64_t id, const void *value) {
    return put(context, map, id, NULL, value);
}

void tocsin_map_remove_id(tocsin_map *map, uint64_t id) {
    const tocsin_map_slot *slot = map->count ? find(map, id, NULL) : NULL;
    if (!slot || !slot->value)
        return;
    /* Later entries move back into the hole, so that no tombstones pile up in a long game. */
    const size_t mask = map->capacity - 1;
    size_t hole = (size_t)(slot - map->slots);
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - home(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (tocsin_map_slot){0};
    map->count--;
}

void tocsin_map_free(const tocsin_context *context, tocsin_map *map) {
    tocsin_free(context, map->slots);
    *map = (tocsin_map){0};
}
