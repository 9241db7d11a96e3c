#include "bank/rooms.h"

#include "bank/linked.h"
#include "base/text.h"

#include <string.h>

const tocsin_written_level *tocsin_bank_level(const tocsin_bank *bank) {
    return bank->nameless[TOCSIN_KIND_LEVEL - TOCSIN_ELEMENT_COUNT]->linked;
}

static uint32_t index_in(const tocsin_map *ids, uint64_t id) {
    const uint32_t *index = tocsin_map_get_id(ids, id);
    return index ? *index : TOCSIN_NOT_IN_LEVEL;
}

uint32_t tocsin_find_room_by_id(const tocsin_written_level *level, uint64_t id) {
    return level ? index_in(&level->layout->room_ids, id) : TOCSIN_NOT_IN_LEVEL;
}

uint32_t tocsin_find_portal_by_id(const tocsin_written_level *level, uint64_t id) {
    return level ? index_in(&level->layout->portal_ids, id) : TOCSIN_NOT_IN_LEVEL;
}

uint32_t tocsin_find_room(const tocsin_written_level *level, const char *name) {
    return tocsin_find_room_by_id(level, tocsin_name_hash(name, strlen(name)));
}

uint32_t tocsin_find_portal(const tocsin_written_level *level, const char *name) {
    return tocsin_find_portal_by_id(level, tocsin_name_hash(name, strlen(name)));
}

void tocsin_level_layout_release(tocsin_level_layout *layout) {
    if (!layout || TOCSIN_ADD(&layout->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = layout->context;
    if (layout->shape)
        tocsin_level_free(&context, layout->shape);
    tocsin_map_free(&context, &layout->room_ids);
    tocsin_map_free(&context, &layout->portal_ids);
    tocsin_free(&context, layout);
}
