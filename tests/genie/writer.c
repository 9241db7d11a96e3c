#include "writer.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    ROOM_BYTES = 16 << 20
};

/* Adds noise that deflates about as well as the games' own data, and returns where it begins. */
static uint8_t *add(dat_bytes *out, size_t bytes) {
    if (out->count + bytes > ROOM_BYTES)
        abort();
    for (size_t i = 0; i < bytes; i++) {
        out->noise = out->noise * 1664525U + 1013904223U;
        out->data[out->count++] = (uint8_t)(out->noise >> 24 < 24 ? 0xF0 | (out->noise >> 20 & 15) : 0);
    }
    return out->data + out->count - bytes;
}

static void put(uint8_t *at, size_t bytes, long value) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)((unsigned long)value >> 8 * i);
}

static void put_id(uint8_t *at, int id) {
    put(at, 2, id ? id : -1);
}

static void add_number(dat_bytes *out, size_t bytes, long value) {
    put(add(out, bytes), bytes, value);
}

static void add_list(dat_bytes *out, size_t count_bytes, int count, size_t item_bytes) {
    add_number(out, count_bytes, count);
    add(out, (size_t)count * item_bytes);
}

static void add_sounds(dat_bytes *out, const dat_desc *desc) {
    const dat_item *item = desc->items, *end = item + desc->item_count;
    const int count = desc->item_count ? end[-1].sound + 1 : 0;
    out->sounds_at = out->count;
    add_number(out, 2, count);
    for (int id = 0; id < count; id++) {
        uint8_t *head = add(out, 10);
        const dat_item *first = item;
        for (; item < end && item->sound == id; item++) {
            uint8_t *at = add(out, 23);
            const char *name = item->name ? item->name : "fills_all.wav";
            memcpy(at, name, strlen(name) < 13 ? strlen(name) + 1 : 13);
            put(at + 13, 4, item->resource);
            put(at + 17, 2, item->probability);
            put_id(at + 19, item->civilisation);
        }
        put(head, 2, id);
        put(head + 4, 2, item - first);
    }
}

static uint8_t *add_pointers(dat_bytes *out, int count) {
    add_number(out, 2, count);
    return memset(add(out, 4 * (size_t)count), 0, 4 * (size_t)count);
}

static void add_graphic(dat_bytes *out, const dat_graphic *graphic) {
    uint8_t *head = add(out, 78);
    int deltas = 0;
    for (; deltas < 8 && graphic->deltas[deltas]; deltas++) {
        uint8_t *at = add(out, 16);
        put_id(at, graphic->deltas[deltas]);
        put_id(at + 12, graphic->delta_angle);
    }
    put(head + 52, 2, deltas);
    put_id(head + 54, graphic->sound);
    head[56] = graphic->cues[0][1] != 0;
    put(head + 57, 2, graphic->frames);
    put(head + 59, 2, graphic->angles);
    put(head + 65, 4, 0x3DCCCCCD); /* 0.1 */
    put(head + 74, 2, graphic->id);
    for (int angle = 0; head[56] && angle < graphic->angles; angle++)
        for (int i = 0; i < 3; i++) {
            const int sound = i == 0 && angle % 2 && graphic->odd_sound ? graphic->odd_sound : graphic->cues[i][1];
            add_number(out, 2, sound ? graphic->cues[i][0] : -1);
            put_id(add(out, 2), sound);
        }
}

static void add_terrains_to_effects(dat_bytes *out, const dat_desc *desc) {
    const size_t stored = desc->terrains == 41 ? 42 : (size_t)desc->terrains;
    add(out, 140);
    for (size_t i = 0; i < stored; i++) {
        uint8_t *at = add(out, 352 + 2 * stored);
        at[0] = 1;
        put(at + 36, 4, i == 0 && desc->first_terrain_sound ? desc->first_terrain_sound : -1);
    }
    add(out, 23756);
    const int maps = desc->terrains == 100 ? 0 : 2;
    add_number(out, 4, maps);
    add(out, 4 + 72 * (size_t)maps);
    for (int i = 0; i < maps; i++) {
        add(out, 36);
        for (int list = 0; list < 4; list++) {
            add_list(out, 4, list + i, list % 2 ? 24 : 44);
            add(out, 4);
        }
    }
    add_number(out, 4, 3);
    for (int i = 0; i < 3; i++) {
        add(out, 31);
        add_list(out, 2, i, 11);
    }
}

static void add_tasks(dat_bytes *out, const dat_desc *desc, int slots) {
    const dat_unit *unit = desc->units;
    add_number(out, 4, slots);
    for (int id = 0; id < slots; id++) {
        add_number(out, 1, unit->id == id);
        if (unit->id != id)
            continue;
        add_number(out, 2, 1);
        uint8_t *at = add(out, 59);
        put(at, 2, 1);
        for (size_t i = 0; i < 3; i++)
            put_id(at + 5 + 2 * i, unit->task[i]);
        unit++;
    }
}

static void add_unit(dat_bytes *out, const dat_unit *unit, size_t wider, bool is_last_civ) {
    static const char *const parts_by_tens[] = {"", "", "B", "BC", "BCD", "BCDE", "BCDEF", "BCDEG", "BCDEGH", ""};
    uint8_t *at = add(out, 145 + 4 * wider);
    at[0] = (uint8_t)unit->type;
    put(at + 1, 2, 6);
    put(at + 3, 2, unit->id);
    put(at + 9, 2, unit->class_id);
    put_id(at + 39, unit->trained);
    put_id(at + 41, 0);
    add_list(out, 1, unit->id % 3, 5);
    at = add(out, 6 + 6 + 4);
    put_id(at, is_last_civ && unit->last_civ_select ? unit->last_civ_select : unit->select);
    put_id(at + 2, 0);
    for (const char *part = parts_by_tens[unit->type / 10]; *part; part++) {
        const size_t bytes[] = {4, 37, 20, 1 + wider, 9, 65, 80 + 2 * wider};
        at = add(out, bytes[*part - 'B']);
        if (*part == 'D') {
            at[14] = (uint8_t)unit->swap_group;
            put_id(at + 15, unit->attack);
            put_id(at + 17, unit->move);
        } else if (*part == 'E') {
            add_list(out, 2, 2, 4);
            add_list(out, 2, 3, 4);
            add(out, 56);
        } else if (*part == 'H') {
            put_id(at + 59 + 2 * wider, 0);
            put_id(at + 61 + 2 * wider, unit->placed);
        }
    }
}

static void add_civilisations(dat_bytes *out, const dat_desc *desc, int slots) {
    out->civilisations_at = out->count;
    add_number(out, 2, desc->civilisations);
    for (int civ = 0; civ < desc->civilisations; civ++) {
        uint8_t *at = add(out, 27 + 4 * 190 + 1);
        at[0] = 1;
        put(at + 21, 2, 190);
        uint8_t *pointers = add_pointers(out, slots);
        if (civ == 0)
            out->first_unit_at = out->count;
        for (size_t i = 0; i < desc->unit_count; i++) {
            pointers[4 * desc->units[i].id + 3] = 1;
            add_unit(out, &desc->units[i], desc->terrains != 32, civ == desc->civilisations - 1);
        }
    }
}

dat_bytes dat_write(const dat_desc *desc) {
    dat_bytes out = {.data = malloc(ROOM_BYTES)};
    if (!out.data)
        abort();
    memcpy(add(&out, 8), "VER 5.7", 8);
    add_number(&out, 2, 3);
    add_number(&out, 2, desc->terrains);
    add(&out, 3 * (8 + 20 * (size_t)desc->terrains));
    add_list(&out, 2, 11, 36);
    add_sounds(&out, desc);
    uint8_t *pointers = add_pointers(&out, desc->graphic_count ? desc->graphics[desc->graphic_count - 1].id + 1 : 0);
    for (size_t i = 0; i < desc->graphic_count; i++) {
        pointers[4 * desc->graphics[i].id + 1] = 1;
        add_graphic(&out, &desc->graphics[i]);
    }
    add_terrains_to_effects(&out, desc);
    const int slots = desc->unit_count ? desc->units[desc->unit_count - 1].id + 1 : 0;
    add_tasks(&out, desc, slots);
    add_civilisations(&out, desc, slots);
    add_list(&out, 2, 40, 120);
    return out;
}

uint8_t *dat_deflate(const void *data, size_t bytes, size_t *packed_bytes) {
    z_stream zlib = {.next_in = data, .avail_in = (uInt)bytes};
    if (deflateInit2(&zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        abort();
    zlib.avail_out = (uInt)deflateBound(&zlib, bytes);
    uint8_t *packed = zlib.next_out = malloc(zlib.avail_out);
    if (!packed || deflate(&zlib, Z_FINISH) != Z_STREAM_END)
        abort();
    *packed_bytes = zlib.total_out;
    deflateEnd(&zlib);
    return packed;
}
