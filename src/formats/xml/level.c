#include "formats/xml/level.h"

#include "bank/keys.h"
#include "bank/rooms.h"
#include "base/sized.h"
#include "base/text.h"
#include "formats/xml/text.h"

#include <string.h>

tocsin_room_desc tocsin_room_defaults(void) {
    return (tocsin_room_desc){.struct_bytes = sizeof(tocsin_room_desc),
                              .absorption = TOCSIN_USUAL_ABSORPTION,
                              .wall_gain = TOCSIN_USUAL_WALL_GAIN,
                              .wall_low_pass_hz = TOCSIN_USUAL_WALL_LOW_PASS_HZ};
}

tocsin_portal_desc tocsin_portal_defaults(void) {
    return (tocsin_portal_desc){.struct_bytes = sizeof(tocsin_portal_desc), .openness = 1};
}

tocsin_level_desc tocsin_level_defaults(void) {
    return (tocsin_level_desc){.struct_bytes = sizeof(tocsin_level_desc)};
}

static void open_attribute(tocsin_xml_text *xml, tocsin_key key) {
    tocsin_xml_put(xml, " ");
    tocsin_xml_put(xml, tocsin_keys[key].name);
    tocsin_xml_put(xml, "=\"");
}

static void put_text(tocsin_xml_text *xml, tocsin_key key, const char *text) {
    if (text)
        tocsin_xml_put_attribute(xml, tocsin_keys[key].name, text);
}

static void put_number(tocsin_xml_text *xml, tocsin_key key, float number, float usual) {
    char text[TOCSIN_NUMBER_BYTES];
    if (number != usual)
        put_text(xml, key, tocsin_write_float(number, text));
}

static void put_vector(tocsin_xml_text *xml, tocsin_vec3 vector, const char *after) {
    const float parts[] = {vector.x, vector.y, vector.z};
    char text[TOCSIN_NUMBER_BYTES];
    for (size_t i = 0; i < TOCSIN_COUNT(parts); i++) {
        tocsin_xml_put(xml, tocsin_write_float(parts[i], text));
        tocsin_xml_put(xml, i + 1 < TOCSIN_COUNT(parts) ? " " : after);
    }
}

static void put_turn(tocsin_xml_text *xml, tocsin_vec3 degrees) {
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0)
        return;
    open_attribute(xml, TOCSIN_KEY_TURN);
    put_vector(xml, degrees, "\"");
}

static void put_corners(tocsin_xml_text *xml, const tocsin_turned_box *box, const char *after) {
    put_vector(xml, box->corner, " ");
    put_vector(xml, box->opposite, after);
}

static tocsin_result put_room(tocsin_xml_text *xml, const tocsin_room_desc *given) {
    tocsin_room_desc room;
    if (TOCSIN_READ_DESC(xml->context, given, &room, tocsin_room_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    if (room.box_count && (!room.boxes || room.box_count > TOCSIN_MAX_ROOM_BOXES))
        return tocsin_fail(xml->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "the room \"%.80s\" needs `boxes` for its `box_count`, and at most %d",
                           room.name ? room.name : "", TOCSIN_MAX_ROOM_BOXES);
    tocsin_xml_put(xml, "<room");
    tocsin_xml_put_attribute(xml, "name", room.name ? room.name : "");
    put_text(xml, TOCSIN_KEY_REVERB, room.reverb);
    put_text(xml, TOCSIN_KEY_AMBIENCE, room.ambience);
    put_number(xml, TOCSIN_KEY_ABSORPTION, room.absorption, TOCSIN_USUAL_ABSORPTION);
    put_number(xml, TOCSIN_KEY_WALL_GAIN, room.wall_gain, TOCSIN_USUAL_WALL_GAIN);
    put_number(xml, TOCSIN_KEY_WALL_LOW_PASS, room.wall_low_pass_hz, TOCSIN_USUAL_WALL_LOW_PASS_HZ);
    tocsin_xml_put(xml, ">");
    for (size_t i = 0; i < room.box_count; i++) {
        tocsin_xml_put(xml, "<box");
        put_turn(xml, room.boxes[i].turn_degrees);
        tocsin_xml_put(xml, ">");
        put_corners(xml, &room.boxes[i], "</box>");
    }
    tocsin_xml_put(xml, "</room>\n");
    return TOCSIN_OK;
}

/* In quotes, since a name may have blanks. */
static void put_side(tocsin_xml_text *xml, const char *name, const char *after) {
    if (name) {
        const char *quote = strchr(name, '\'') ? "&quot;" : "'";
        tocsin_xml_put(xml, quote);
        tocsin_xml_put_escaped(xml, name);
        tocsin_xml_put(xml, quote);
    }
    tocsin_xml_put(xml, after);
}

static tocsin_result put_portal(tocsin_xml_text *xml, const tocsin_portal_desc *given) {
    tocsin_portal_desc portal;
    if (TOCSIN_READ_DESC(xml->context, given, &portal, tocsin_portal_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_xml_put(xml, "<portal");
    tocsin_xml_put_attribute(xml, "name", portal.name ? portal.name : "");
    open_attribute(xml, TOCSIN_KEY_BOXES);
    put_corners(xml, &portal.box, "\"");
    put_turn(xml, portal.box.turn_degrees);
    put_number(xml, TOCSIN_KEY_OPEN, portal.openness, 1);
    if (portal.rooms[0] || portal.rooms[1]) {
        open_attribute(xml, TOCSIN_KEY_ROOMS);
        put_side(xml, portal.rooms[0], " ");
        put_side(xml, portal.rooms[1], "\"");
    }
    tocsin_xml_put(xml, "/>\n");
    return TOCSIN_OK;
}

static tocsin_result put_level(tocsin_xml_text *xml, const tocsin_level_desc *level) {
    if ((level->room_count && !level->rooms) || (level->portal_count && !level->portals))
        return tocsin_fail(xml->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a level needs `rooms` for its `room_count`, and `portals` for its `portal_count`");
    tocsin_result result = TOCSIN_OK;
    tocsin_xml_put(xml, "<audio>");
    for (size_t i = 0; result == TOCSIN_OK && !xml->is_refused && i < level->room_count; i++)
        result = put_room(xml, &level->rooms[i]);
    for (size_t i = 0; result == TOCSIN_OK && !xml->is_refused && i < level->portal_count; i++)
        result = put_portal(xml, &level->portals[i]);
    tocsin_xml_put(xml, "</audio>");
    if (result == TOCSIN_OK && xml->is_unspellable)
        return tocsin_fail(xml->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a name in the level is not UTF-8, or has a control character");
    return result == TOCSIN_OK && xml->is_refused ? tocsin_fail_memory(xml->context) : result;
}

tocsin_result tocsin_xml_spell_level(const tocsin_context *context, const tocsin_level_desc *desc, char **text) {
    tocsin_level_desc level;
    *text = NULL;
    if (TOCSIN_READ_DESC(context, desc, &level, tocsin_level_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_xml_text xml = {.context = context};
    const tocsin_result result = put_level(&xml, &level);
    if (result != TOCSIN_OK) {
        TOCSIN_ARRAY_FREE(context, xml.bytes);
        return result;
    }
    *text = xml.bytes.items;
    return TOCSIN_OK;
}

tocsin_result tocsin_bank_define_level(const tocsin_context *context, const tocsin_bank *base, const char *name,
                                       const tocsin_level_desc *desc, tocsin_bank **bank) {
    char *text = NULL;
    *bank = NULL;
    tocsin_result result = tocsin_xml_spell_level(context, desc, &text);
    if (text) {
        const tocsin_memory_file file = {"audio.xml", text, strlen(text)};
        result =
            tocsin_bank_load(context, base, &(tocsin_source_desc){.path = name, .files = &file, .file_count = 1}, bank);
    }
    tocsin_free(context, text);
    return result;
}
