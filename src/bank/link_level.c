#include "bank/link_level.h"

#include "bank/link_boxes.h"
#include "bank/link_files.h"
#include "base/text.h"
#include "effects/reverb.h"

#include <string.h>

/* A level while it is being gathered. The shapes last only until the link ends. */
typedef struct gathering {
    tocsin_linker *linker;
    tocsin_room *rooms;
    tocsin_portal *portals;
    tocsin_room_shape *room_shapes;
    tocsin_portal_shape *portal_shapes;
    uint32_t room_count, portal_count;
    tocsin_map room_ids; /* gives an item of `rooms`; filled for the first portal that names one */
} gathering;

static uint64_t id_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

/* ---- Rooms ---- */

static void refuse_reverb(tocsin_linker *linker, const tocsin_setting *setting) {
    const char *name = setting->value.text;
    tocsin_nearest nearest = {.wanted = name};
    tocsin_nearest_offer(&nearest, "none");
    for (size_t i = 0; i < tocsin_reverb.preset_count; i++)
        tocsin_nearest_offer(&nearest, tocsin_reverb.presets[i].name);
    tocsin_link_unknown(linker, setting->where, (tocsin_wanted){nearest.best ? NULL : name, TOCSIN_ELEMENT_BUS, false},
                        "there is no bus or reverb preset \"%s\"" TOCSIN_HINT, name, TOCSIN_HINT_OF(nearest.best));
}

/* A wrong name leaves the room with the reverb that it would have had. */
static void link_reverb(tocsin_linker *linker, const tocsin_setting *setting, tocsin_room *room) {
    const char *name = setting->value.text;
    if (tocsin_name_equals(name, "none")) {
        room->reverb = TOCSIN_REVERB_NONE;
        return;
    }
    const tocsin_entry *bus = tocsin_link_find(linker, TOCSIN_ELEMENT_BUS, name);
    if (bus && bus->linked) {
        room->reverb = TOCSIN_REVERB_BUS;
        room->bus = bus->linked;
        return;
    }
    for (size_t i = 0; i < tocsin_reverb.preset_count; i++) {
        if (tocsin_name_equals(tocsin_reverb.presets[i].name, name)) {
            room->reverb = TOCSIN_REVERB_PRESET;
            room->preset = tocsin_reverb.presets[i].settings;
            return;
        }
    }
    refuse_reverb(linker, setting);
}

/* `entry` is NULL for an `outside` that is not written. */
static void add_room(gathering *job, const tocsin_entry *entry) {
    const tocsin_node *node = entry ? entry->node : NULL;
    const uint32_t index = job->room_count++;
    const char *name = node ? node->name : TOCSIN_OUTSIDE_NAME;
    const tocsin_setting *reverb = tocsin_node_get(node, TOCSIN_KEY_REVERB);
    const tocsin_setting *ambience = tocsin_node_get(node, TOCSIN_KEY_AMBIENCE);
    job->room_shapes[index] = entry ? *(const tocsin_room_shape *)entry->linked : tocsin_room_walls(NULL);
    job->rooms[index] =
        (tocsin_room){.name = name,
                      .id = id_of(name),
                      .reverb = index == TOCSIN_OUTSIDE ? TOCSIN_REVERB_NONE : TOCSIN_REVERB_BY_SIZE,
                      .absorption = (float)tocsin_node_number(node, TOCSIN_KEY_ABSORPTION, TOCSIN_USUAL_ABSORPTION),
                      .ambience = ambience && !tocsin_name_equals(ambience->value.text, "none")
                                      ? tocsin_link_sound(job->linker, ambience)
                                      : NULL,
                      .node = node};
    if (reverb)
        link_reverb(job->linker, reverb, &job->rooms[index]);
}

static void add_rooms(gathering *job) {
    const tocsin_bank *bank = job->linker->bank;
    const tocsin_entry *outside = tocsin_bank_entry(bank, TOCSIN_ELEMENT_ROOM, TOCSIN_OUTSIDE_NAME);
    add_room(job, outside);
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_ROOM]) {
        if (entry == outside)
            continue;
        if (job->room_count > TOCSIN_MAX_ROOMS) {
            tocsin_link_error(job->linker, entry->node->where, "there are more than %d rooms; the rest are left out",
                              TOCSIN_MAX_ROOMS);
            return;
        }
        add_room(job, entry);
    }
}

/* ---- Portals ---- */

static const tocsin_room *find_room(gathering *job, tocsin_span name) {
    tocsin_linker *linker = job->linker;
    const bool is_filled = job->room_ids.count > 0;
    for (uint32_t i = 0; !is_filled && i < job->room_count; i++)
        tocsin_link_granted(linker,
                            tocsin_map_put_id(linker->context, &job->room_ids, job->rooms[i].id, &job->rooms[i]));
    return tocsin_map_get_id(&job->room_ids, tocsin_name_hash(name.text, name.length));
}

/* A mistake leaves the portal joining nothing. */
static void link_sides(gathering *job, const tocsin_setting *setting, uint32_t sides[2]) {
    const char *rest = setting->value.text;
    tocsin_span names[3];
    sides[0] = sides[1] = TOCSIN_OUTSIDE;
    if (!tocsin_next_word(&rest, &names[0]) || !tocsin_next_word(&rest, &names[1]) ||
        tocsin_next_word(&rest, &names[2])) {
        tocsin_link_error(job->linker, setting->where, "rooms takes the names of two rooms, not \"%.80s\"",
                          setting->value.text);
        return;
    }
    const tocsin_room *found[2] = {find_room(job, names[0]), find_room(job, names[1])};
    for (size_t i = 0; i < 2; i++) {
        char name[TOCSIN_MAX_TEXT_BYTES];
        if (found[0] && found[1])
            sides[i] = (uint32_t)(found[i] - job->rooms);
        else if (!found[i] && tocsin_span_copy(names[i], name, sizeof name))
            tocsin_link_unknown(job->linker, setting->where, (tocsin_wanted){name, TOCSIN_ELEMENT_ROOM, false},
                                "there is no room \"%s\"", name);
    }
}

static void add_portals(gathering *job) {
    TOCSIN_EACH_ENTRY (entry, &job->linker->bank->tables[TOCSIN_ELEMENT_PORTAL]) {
        const tocsin_node *node = entry->node;
        if (!entry->linked)
            continue;
        if (job->portal_count == TOCSIN_MAX_PORTALS) {
            tocsin_link_error(job->linker, node->where, "there are more than %d portals; the rest are left out",
                              TOCSIN_MAX_PORTALS);
            return;
        }
        tocsin_portal_shape *shape = &job->portal_shapes[job->portal_count];
        *shape = (tocsin_portal_shape){.box = *(const tocsin_level_box *)entry->linked,
                                       .rooms = {TOCSIN_ROOM_BY_PLACE, TOCSIN_ROOM_BY_PLACE}};
        const tocsin_setting *sides = tocsin_node_get(node, TOCSIN_KEY_ROOMS);
        if (sides)
            link_sides(job, sides, shape->rooms);
        job->portals[job->portal_count++] =
            (tocsin_portal){node->name, id_of(node->name), (float)tocsin_node_number(node, TOCSIN_KEY_OPEN, 1), node};
    }
}

/* ---- The layout ---- */

/* For items that are made of 32-bit numbers alone. */
static uint64_t hash_words(uint64_t hash, const void *items, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)items + at, sizeof word);
        hash = tocsin_hash_pair(hash, word);
    }
    return hash;
}

static uint64_t fingerprint_of(const gathering *job) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < job->room_count; i++) {
        const tocsin_room_shape *room = &job->room_shapes[i];
        const float walls[] = {room->wall_gain, room->wall_low_pass_hz};
        hash = hash_words(tocsin_hash_pair(hash, job->rooms[i].id), walls, sizeof walls);
        hash = hash_words(hash, room->boxes, room->box_count * sizeof *room->boxes);
    }
    for (uint32_t i = 0; i < job->portal_count; i++)
        hash =
            hash_words(tocsin_hash_pair(hash, job->portals[i].id), &job->portal_shapes[i], sizeof *job->portal_shapes);
    return hash;
}

static bool index_names(const gathering *job, tocsin_level_layout *layout) {
    const tocsin_context *context = &layout->context;
    bool granted = tocsin_map_reserve(context, &layout->room_ids, job->room_count) &&
                   tocsin_map_reserve(context, &layout->portal_ids, job->portal_count);
    for (uint32_t i = 0; granted && i < TOCSIN_MAX(job->room_count, job->portal_count); i++) {
        uint32_t *index = &layout->indices[i];
        *index = i;
        granted =
            (i >= job->room_count || tocsin_map_put_id(context, &layout->room_ids, job->rooms[i].id, index)) &&
            (i >= job->portal_count || tocsin_map_put_id(context, &layout->portal_ids, job->portals[i].id, index));
    }
    return granted;
}

/* That of the bank before, if it is the same; or else a new one. NULL with no memory. */
static tocsin_level_layout *find_layout(const gathering *job) {
    const tocsin_linker *linker = job->linker;
    const tocsin_written_level *old = linker->before ? tocsin_bank_level(linker->before) : NULL;
    const uint64_t fingerprint = fingerprint_of(job);
    if (old && old->layout->fingerprint == fingerprint && old->room_count == job->room_count &&
        old->portal_count == job->portal_count) {
        TOCSIN_ADD(&old->layout->references, 1);
        return old->layout;
    }
    const size_t index_bytes = TOCSIN_MAX(job->room_count, job->portal_count) * sizeof(uint32_t);
    tocsin_level_layout *layout = tocsin_allocate(linker->context, 1, sizeof *layout + index_bytes);
    if (!layout)
        return NULL;
    TOCSIN_STORE(&layout->references, 1);
    layout->context = tocsin_context_copy(linker->context);
    layout->fingerprint = fingerprint;
    layout->shape =
        tocsin_level_build(&layout->context, job->room_shapes, job->room_count, job->portal_shapes, job->portal_count);
    if (layout->shape && index_names(job, layout))
        return layout;
    tocsin_level_layout_release(layout);
    return NULL;
}

void tocsin_link_level(tocsin_linker *linker, tocsin_entry *entry) {
    const size_t written_rooms = tocsin_table_count(&linker->bank->tables[TOCSIN_ELEMENT_ROOM]);
    const size_t written_portals = tocsin_table_count(&linker->bank->tables[TOCSIN_ELEMENT_PORTAL]);
    if (!written_rooms && !written_portals)
        return;
    const size_t most_rooms = TOCSIN_MIN(written_rooms, TOCSIN_MAX_ROOMS) + 1;
    const size_t most_portals = TOCSIN_CLAMP(written_portals, 1, TOCSIN_MAX_PORTALS);
    tocsin_written_level *level = tocsin_link_allocate(linker, 1, sizeof *level);
    gathering job = {.linker = linker,
                     .rooms = tocsin_link_allocate(linker, most_rooms, sizeof *job.rooms),
                     .portals = tocsin_link_allocate(linker, most_portals, sizeof *job.portals),
                     .room_shapes = tocsin_arena_allocate(&linker->scratch, most_rooms, sizeof *job.room_shapes),
                     .portal_shapes = tocsin_arena_allocate(&linker->scratch, most_portals, sizeof *job.portal_shapes)};
    if (!level || !job.rooms || !job.portals || !job.room_shapes || !job.portal_shapes)
        return;
    add_rooms(&job);
    add_portals(&job);
    tocsin_map_free(linker->context, &job.room_ids);
    entry->layout = tocsin_link_is_refused(linker) ? NULL : find_layout(&job);
    if (!entry->layout) {
        tocsin_link_granted(linker, false);
        return;
    }
    *level = (tocsin_written_level){.shape = entry->layout->shape,
                                    .rooms = job.rooms,
                                    .portals = job.portals,
                                    .room_count = job.room_count,
                                    .portal_count = job.portal_count,
                                    .layout = entry->layout};
    for (uint32_t i = 0; i < job.room_count; i++)
        level->has_ambience |= job.rooms[i].ambience != NULL;
    entry->linked = level;
}
