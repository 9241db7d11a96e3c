/* A dat has no index and no lengths, so every section is walked, and the numbers here are its layout. */
#include "formats/genie/dat.h"

#include "files/bytes.h"
#include "formats/genie/stream.h"

#include <string.h>

void tocsin_genie_dat_free(const tocsin_context *context, tocsin_genie_dat *dat) {
    const void *const arrays[] = {dat->sounds.items, dat->items.items, dat->graphics.items,
                                  dat->deltas.items, dat->cues.items,  dat->terrain_sounds.items,
                                  dat->tasks.items,  dat->units.items, dat->variants.items};
    for (size_t i = 0; i < TOCSIN_COUNT(arrays); i++)
        tocsin_free(context, arrays[i]);
    *dat = (tocsin_genie_dat){0};
}

#ifndef TOCSIN_HAVE_ZLIB

tocsin_result tocsin_genie_dat_read(const tocsin_context *context, tocsin_reader *packed, tocsin_genie_dat *dat,
                                    tocsin_failure *failure) {
    (void)context, (void)packed, (void)dat;
    return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "this build lacks zlib, which a dat needs");
}

#else

enum {
    KINGS_TERRAINS = 32,
    CONQUERORS_TERRAINS = 41,
    MOST_TERRAINS = 255,
    MOST_MEGABYTES = 64,
    /* A file may make us keep this many records, and one more for every two of its bytes. The games' own have one for
     * every twenty-five or so. */
    FREE_RECORDS = 16384,
};

typedef struct parser {
    tocsin_genie_stream stream;
    const tocsin_context *context;
    tocsin_genie_dat *dat;
    size_t records_left;
    TOCSIN_ARRAY(bool) present; /* the last table of pointers */
} parser;

static uint16_t u16_at(const uint8_t *data, size_t at) {
    return (uint16_t)(data[at] | data[at + 1] << 8);
}

static int16_t i16_at(const uint8_t *data, size_t at) {
    return (int16_t)u16_at(data, at);
}

static const uint8_t *take(parser *in, size_t bytes) {
    return tocsin_genie_take(&in->stream, bytes);
}

static uint32_t take_u16(parser *in) {
    return u16_at(take(in, 2), 0);
}

static uint32_t take_u32(parser *in) {
    return tocsin_get_u32(take(in, 4), false);
}

static inline void skip(parser *in, uint64_t count, uint64_t item_bytes) {
    if (count * item_bytes <= TOCSIN_GENIE_MOST_RECORD_BYTES)
        take(in, (size_t)(count * item_bytes));
    else
        tocsin_genie_skip(&in->stream, count * item_bytes);
}

static bool more(const parser *in, uint32_t index, uint32_t count) {
    return index < count && !in->stream.failed;
}

static bool may_keep(parser *in) {
    if (in->records_left)
        in->records_left--;
    else
        tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_LIMIT, 0, "it has more records than a file of its size may");
    return !in->stream.failed;
}

static bool check_memory(parser *in, bool granted) {
    if (!granted)
        tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_MEMORY, 0, "out of memory");
    return granted;
}

#define KEEP(in, array, value)                                                                                         \
    ((void)(may_keep(in) && check_memory(in, TOCSIN_PUSH((in)->context, (in)->dat->array, value))))

/* Returns how many terrains are in use. */
static uint32_t read_header(parser *in) {
    const uint8_t *version = take(in, 8);
    if (memcmp(version, "VER 5.7", 8) != 0) {
        char shown[8] = {0};
        for (size_t i = 0; i < 7; i++)
            shown[i] = (char)(version[i] >= ' ' && version[i] <= '~' ? version[i] : '?');
        tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_DATA, 8, "the version is '%s', and only 'VER 5.7' can be read",
                            shown);
    }
    const uint32_t restrictions = take_u16(in), terrains = take_u16(in);
    if (terrains < KINGS_TERRAINS || terrains > MOST_TERRAINS)
        tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_DATA, 2, "%u terrains are those of no known game", terrains);
    in->dat->conquerors = terrains != KINGS_TERRAINS;
    in->stream.section = "terrain restrictions";
    skip(in, restrictions, 8 + 20 * (uint64_t)terrains);
    in->stream.section = "player colours";
    skip(in, take_u16(in), 36);
    return terrains;
}

static void read_sounds(parser *in) {
    in->stream.section = "sounds";
    for (uint32_t i = 0, count = take_u16(in); more(in, i, count); i++) {
        const tocsin_genie_span items = {(uint32_t)in->dat->items.count, u16_at(take(in, 10), 4)};
        KEEP(in, sounds, items);
        for (uint32_t k = 0; more(in, k, items.count); k++) {
            const uint8_t *data = take(in, 23);
            tocsin_genie_item item = {"", i16_at(data, 17), i16_at(data, 19),
                                      (int32_t)tocsin_get_u32(data + 13, false)};
            memcpy(item.name, data, 13);
            KEEP(in, items, item);
        }
    }
}

/* A count and that many stale addresses, which say only whether each record is there. */
static uint32_t read_pointers(parser *in) {
    const uint32_t count = take_u16(in);
    if (!check_memory(in, TOCSIN_RESERVE(in->context, in->present, count)))
        return 0;
    for (size_t done = 0; done < count;) {
        const size_t run = TOCSIN_MIN(count - done, TOCSIN_GENIE_MOST_RECORD_BYTES / 4);
        const uint8_t *data = take(in, 4 * run);
        for (size_t i = 0; i < run; i++)
            in->present.items[done++] = memcmp(data + 4 * i, "\0\0\0", 4) != 0;
    }
    return count;
}

static void keep_cues(parser *in, const uint8_t *record, int32_t angle) {
    for (size_t at = 0; at < 12; at += 4) {
        const tocsin_genie_cue cue = {angle, i16_at(record, at), i16_at(record, at + 2)};
        if (cue.frame >= 0 && cue.sound >= 0)
            KEEP(in, cues, cue);
    }
}

/* Angles nearly always agree, and then one set of cues stands for all. */
static void read_cues(parser *in, uint32_t angles) {
    uint8_t first[12];
    memcpy(first, take(in, sizeof first), sizeof first);
    bool agree = true;
    for (uint32_t angle = 1; more(in, angle, angles); angle++) {
        const uint8_t *record = take(in, sizeof first);
        if (agree && memcmp(record, first, sizeof first) != 0) {
            agree = false;
            for (uint32_t earlier = 0; earlier < angle; earlier++)
                keep_cues(in, first, (int32_t)earlier);
        }
        if (!agree)
            keep_cues(in, record, (int32_t)angle);
    }
    if (agree)
        keep_cues(in, first, -1);
}

static tocsin_genie_graphic read_graphic(parser *in) {
    const uint8_t *data = take(in, 78);
    const uint32_t deltas = u16_at(data, 52);
    const bool has_cues = data[56];
    tocsin_genie_graphic graphic = {.deltas.first = (uint32_t)in->dat->deltas.count,
                                    .cues.first = (uint32_t)in->dat->cues.count,
                                    .frames = u16_at(data, 57),
                                    .angles = u16_at(data, 59),
                                    .sound = i16_at(data, 54)};
    for (uint32_t i = 0; more(in, i, deltas); i++) {
        data = take(in, 16);
        const tocsin_genie_delta delta = {i16_at(data, 0), i16_at(data, 12)};
        if (delta.graphic >= 0)
            KEEP(in, deltas, delta);
    }
    if (has_cues && graphic.angles)
        read_cues(in, graphic.angles);
    graphic.deltas.count = (uint32_t)in->dat->deltas.count - graphic.deltas.first;
    graphic.cues.count = (uint32_t)in->dat->cues.count - graphic.cues.first;
    return graphic;
}

static void read_graphics(parser *in) {
    in->stream.section = "graphics";
    for (uint32_t i = 0, count = read_pointers(in); more(in, i, count); i++) {
        const tocsin_genie_graphic graphic =
            in->present.items[i] ? read_graphic(in) : (tocsin_genie_graphic){.sound = -1};
        KEEP(in, graphics, graphic);
    }
}

static void read_terrains(parser *in, uint32_t terrains) {
    in->stream.section = "terrains";
    const uint32_t stored = terrains + (terrains == CONQUERORS_TERRAINS);
    skip(in, 1, 140);
    for (uint32_t i = 0; i < stored; i++) {
        const uint8_t *data = take(in, 352 + 2 * (size_t)stored);
        const int32_t sound = data[0] ? (int32_t)tocsin_get_u32(data + 36, false) : -1;
        if (i < terrains)
            KEEP(in, terrain_sounds, sound);
    }
    skip(in, 1, 23756);
}

static void skip_maps_and_effects(parser *in) {
    static const uint8_t list_item_bytes[] = {44, 24, 44, 24};
    in->stream.section = "random maps";
    const uint32_t maps = tocsin_get_u32(take(in, 8), false);
    skip(in, maps, 72);
    for (uint32_t i = 0; more(in, i, maps); i++) {
        take(in, 36);
        for (size_t list = 0; list < TOCSIN_COUNT(list_item_bytes); list++)
            skip(in, tocsin_get_u32(take(in, 8), false), list_item_bytes[list]);
    }
    in->stream.section = "effects";
    for (uint32_t i = 0, count = take_u32(in); more(in, i, count); i++)
        skip(in, u16_at(take(in, 33), 31), 11);
}

static void read_tasks(parser *in) {
    in->stream.section = "tasks";
    for (uint32_t unit = 0, units = take_u32(in); more(in, unit, units); unit++) {
        for (uint32_t i = 0, count = *take(in, 1) ? take_u16(in) : 0; more(in, i, count); i++) {
            const uint8_t *data = take(in, 59);
            if (i16_at(data, 0) != 1)
                tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_DATA, 59, "a task of unit %u begins with %d, not 1", unit,
                                    i16_at(data, 0));
            const tocsin_genie_task task = {unit, i16_at(data, 5), i16_at(data, 7), i16_at(data, 9)};
            KEEP(in, tasks, task);
        }
    }
}

/* Each type has the parts of the types under it, but for the projectile's part, and for 90, which is like 10. */
static void read_unit_parts(parser *in, tocsin_genie_unit *unit) {
    const size_t wider = in->dat->conquerors;
    const int type = unit->type == 90 ? 10 : unit->type;
    take(in, (type >= 20 ? 4 : 0) + (type >= 30 ? 37 : 0));
    if (type >= 40) {
        const uint8_t *data = take(in, 20);
        unit->swap_group = data[14];
        unit->sounds[TOCSIN_GENIE_ATTACK] = i16_at(data, 15);
        unit->sounds[TOCSIN_GENIE_MOVE] = i16_at(data, 17);
    }
    if (type >= 50) {
        take(in, 1 + wider);
        skip(in, take_u16(in), 4);
        skip(in, take_u16(in), 4);
        take(in, 56 + (type == 60 ? 9 : 0) + (type >= 70 ? 65 : 0));
    }
    if (type == 80) {
        const uint8_t *data = take(in, 80 + 2 * wider) + 2 * wider;
        unit->sounds[TOCSIN_GENIE_TRANSFORM] = i16_at(data, 59);
        unit->sounds[TOCSIN_GENIE_PLACED] = i16_at(data, 61);
    }
}

static tocsin_genie_unit read_unit(parser *in, uint32_t id) {
    const size_t head_bytes = in->dat->conquerors ? 150 : 146;
    const uint8_t *data = take(in, head_bytes);
    tocsin_genie_unit unit = {.type = data[0], .class_id = i16_at(data, 9)};
    if (unit.type != 25 && (unit.type % 10 || unit.type < 10 || unit.type > 90))
        tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_DATA, head_bytes, "unit %u has the unknown type %d", id,
                            unit.type);
    memset(unit.sounds, 0xFF, sizeof unit.sounds);
    unit.sounds[TOCSIN_GENIE_TRAINED] = i16_at(data, 39);
    unit.sounds[TOCSIN_GENIE_DAMAGED] = i16_at(data, 41);
    const uint32_t name_bytes = u16_at(data, 1);
    skip(in, data[head_bytes - 1], 5);
    data = take(in, 6);
    unit.sounds[TOCSIN_GENIE_SELECT] = i16_at(data, 0);
    unit.sounds[TOCSIN_GENIE_DIE] = i16_at(data, 2);
    skip(in, 1, name_bytes + 4);
    read_unit_parts(in, &unit);
    return unit;
}

static void keep_unit(parser *in, uint32_t civilisation, uint32_t id, tocsin_genie_unit unit) {
    const tocsin_genie_unit none = {0};
    while (in->dat->units.count <= id && !in->stream.failed)
        KEEP(in, units, none);
    if (in->stream.failed)
        return;
    tocsin_genie_unit *first = &in->dat->units.items[id];
    if (!first->type)
        *first = unit;
    if (memcmp(first->sounds, unit.sounds, sizeof unit.sounds) == 0)
        return;
    for (tocsin_genie_slot slot = 0; slot < TOCSIN_GENIE_SLOT_COUNT; slot++) {
        const tocsin_genie_variant variant = {(uint16_t)id, (uint16_t)civilisation, unit.sounds[slot], slot};
        if (variant.sound != first->sounds[slot])
            KEEP(in, variants, variant);
    }
}

static void read_civilisations(parser *in) {
    in->stream.section = "civilisations";
    for (uint32_t civilisation = 0, count = take_u16(in); more(in, civilisation, count); civilisation++) {
        const uint8_t *data = take(in, 27);
        if (data[0] != 1)
            tocsin_genie_refuse(&in->stream, TOCSIN_ERROR_DATA, 27, "civilisation %u begins with %d, not 1",
                                civilisation, data[0]);
        skip(in, u16_at(data, 21), 4);
        take(in, 1);
        for (uint32_t id = 0, units = read_pointers(in); more(in, id, units); id++)
            if (in->present.items[id])
                keep_unit(in, civilisation, id, read_unit(in, id));
    }
}

tocsin_result tocsin_genie_dat_read(const tocsin_context *context, tocsin_reader *packed, tocsin_genie_dat *dat,
                                    tocsin_failure *failure) {
    const uint64_t bytes = tocsin_reader_bytes(packed);
    if (bytes > (uint64_t)MOST_MEGABYTES << 20)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "a dat is %d MB at most", MOST_MEGABYTES);
    parser in = {.context = context, .dat = dat, .records_left = FREE_RECORDS + (size_t)bytes / 2};
    if (!tocsin_genie_open(&in.stream, context, packed, failure))
        return failure->result;
    const uint32_t terrains = read_header(&in);
    read_sounds(&in);
    read_graphics(&in);
    if (!in.stream.failed)
        read_terrains(&in, terrains);
    skip_maps_and_effects(&in);
    read_tasks(&in);
    read_civilisations(&in);
    in.stream.section = "technologies";
    take_u16(&in);
    tocsin_genie_finish(&in.stream);
    tocsin_genie_close(&in.stream);
    TOCSIN_ARRAY_FREE(context, in.present);
    if (!in.stream.failed)
        return TOCSIN_OK;
    tocsin_genie_dat_free(context, dat);
    return failure->result;
}

#endif
