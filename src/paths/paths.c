/* The ways through a bank's level, with no engine. The search starts from the sound, where the engine's starts from the
 * listener, since here one sound has many listeners. */
#include "tocsin/paths.h"

#include "bank/rooms.h"
#include "base/report.h"
#include "base/text.h"
#include "base/vectors.h"
#include "rooms/ways.h"

typedef struct place {
    tocsin_vec3 position;
    uint32_t room;
    uint32_t given_room; /* or TOCSIN_ROOM_BY_PLACE */
} place;

struct tocsin_paths {
    tocsin_context context;
    tocsin_bank *bank;
    const tocsin_written_level *level; /* NULL with no rooms, as are the next two */
    tocsin_search *search;
    float *openness;
    bool has_searched; /* from `searched`, with the portals as they are */
    place searched;
};

tocsin_result tocsin_paths_create(const tocsin_context *context, tocsin_bank *bank, tocsin_paths **paths) {
    *paths = NULL;
    if (!bank)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "paths need a bank");
    tocsin_paths *made = tocsin_allocate(context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    const tocsin_written_level *level = tocsin_bank_level(bank);
    *made = (tocsin_paths){.context = tocsin_context_copy(context), .bank = tocsin_bank_retain(bank), .level = level};
    if (level) {
        made->search = tocsin_search_create(context, level->shape);
        made->openness = tocsin_allocate(context, (size_t)level->portal_count + 1, sizeof *made->openness);
        if (!made->search || !made->openness) {
            tocsin_paths_destroy(made);
            return tocsin_fail_memory(context);
        }
        for (uint32_t i = 0; i < level->portal_count; i++)
            made->openness[i] = level->portals[i].openness;
    }
    *paths = made;
    return TOCSIN_OK;
}

void tocsin_paths_destroy(tocsin_paths *paths) {
    if (!paths)
        return;
    const tocsin_context context = paths->context;
    tocsin_search_destroy(&context, paths->search);
    tocsin_free(&context, paths->openness);
    tocsin_bank_release(paths->bank);
    tocsin_free(&context, paths);
}

tocsin_result tocsin_paths_set_portal(tocsin_paths *paths, const char *name, float openness) {
    name = name ? name : "";
    if (!(openness >= 0 && openness <= 1))
        return tocsin_fail(&paths->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "the openness of \"%s\" must be from 0 to 1", name);
    const uint32_t portal = tocsin_find_portal(paths->level, name);
    if (portal == TOCSIN_NOT_IN_LEVEL)
        return tocsin_fail(&paths->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "there is no portal \"%s\"", name);
    paths->has_searched &= paths->openness[portal] == openness;
    paths->openness[portal] = openness;
    return TOCSIN_OK;
}

bool tocsin_paths_get_portal(const tocsin_paths *paths, const char *name, float *openness) {
    const uint32_t portal = tocsin_find_portal(paths->level, name ? name : "");
    if (portal != TOCSIN_NOT_IN_LEVEL && openness)
        *openness = paths->openness[portal];
    return portal != TOCSIN_NOT_IN_LEVEL;
}

static uint32_t room_at(const tocsin_paths *paths, tocsin_vec3 position) {
    return paths->level ? tocsin_level_room_at(paths->level->shape, position) : TOCSIN_OUTSIDE;
}

static const char *name_of(const tocsin_paths *paths, uint32_t room) {
    return paths->level ? paths->level->rooms[room].name : TOCSIN_OUTSIDE_NAME;
}

const char *tocsin_paths_get_room_at(const tocsin_paths *paths, tocsin_vec3 position) {
    return name_of(paths, room_at(paths, position));
}

static tocsin_result find_place(const tocsin_paths *paths, tocsin_route_end end, place *found) {
    /* Adding 0 turns -0 into 0, so that positions that are equal have the same bits. */
    *found = (place){tocsin_plus(end.position, (tocsin_vec3){0}), TOCSIN_OUTSIDE, TOCSIN_ROOM_BY_PLACE};
    if (!(fabsf(end.position.x) <= TOCSIN_MAX_COORDINATE && fabsf(end.position.y) <= TOCSIN_MAX_COORDINATE &&
          fabsf(end.position.z) <= TOCSIN_MAX_COORDINATE))
        return tocsin_fail(&paths->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a coordinate of a path's end is not a number, or is more than 1e9 from 0");
    if (!end.room || !*end.room)
        found->room = room_at(paths, end.position);
    else if (!tocsin_name_equals(end.room, TOCSIN_OUTSIDE_NAME))
        found->room = tocsin_find_room(paths->level, end.room);
    if (end.room && *end.room)
        found->given_room = found->room;
    if (found->room == TOCSIN_NOT_IN_LEVEL)
        return tocsin_fail(&paths->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "there is no room \"%s\"",
                           end.room);
    return TOCSIN_OK;
}

static void search_from(tocsin_paths *paths, place sound) {
    const tocsin_vec3 last = paths->searched.position;
    if (paths->has_searched && paths->searched.room == sound.room && last.x == sound.position.x &&
        last.y == sound.position.y && last.z == sound.position.z)
        return;
    tocsin_search_run_from_sound(paths->search, paths->openness, sound.position, sound.room);
    paths->searched = sound;
    paths->has_searched = true;
}

/* A sound that is in several rooms is no place to start from. For that, this searches from the listener, as the engine
 * does, and returns true. */
static bool search_between(tocsin_paths *paths, place sound, place listener) {
    if (tocsin_sound_is_in_one_room(paths->level->shape, paths->openness, sound.position, sound.given_room)) {
        search_from(paths, sound);
        return false;
    }
    tocsin_search_run(paths->search, paths->openness, listener.position, listener.room);
    paths->has_searched = false;
    return true;
}

/* Its `leaving` is the direction from the listener. */
static void hear(tocsin_paths *paths, place sound, place listener, tocsin_hearing *heard) {
    if (!search_between(paths, sound, listener)) {
        tocsin_search_hear(paths->search, listener.position, listener.room, heard);
        return;
    }
    tocsin_search_hear(paths->search, sound.position, sound.given_room, heard);
    heard->leaving = heard->way_count ? (tocsin_vec3){0} : tocsin_minus(sound.position, listener.position);
    for (uint32_t i = 0; i < heard->way_count; i++)
        heard->leaving = tocsin_plus(heard->leaving, tocsin_scaled(heard->ways[i].direction, heard->ways[i].share));
}

static float as_if_in_the_open(float length, float gain) {
    return gain > 0 ? length / gain : INFINITY;
}

tocsin_result tocsin_paths_find(tocsin_paths *paths, tocsin_route_end sound, tocsin_route_end listener,
                                tocsin_route *route) {
    *route = (tocsin_route){0};
    place from, to;
    tocsin_result result = find_place(paths, sound, &from);
    if (result == TOCSIN_OK)
        result = find_place(paths, listener, &to);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_vec3 line = tocsin_minus(from.position, to.position);
    const float distance = tocsin_magnitude(line);
    tocsin_hearing heard = {
        .length = distance, .leaving = line, .gain = 1, .low_pass_hz = INFINITY, .wall_low_pass_hz = INFINITY};
    if (from.room != to.room)
        hear(paths, from, to, &heard);
    const float by_way = as_if_in_the_open(heard.length, heard.gain);
    const float by_wall = as_if_in_the_open(distance, heard.wall_gain);
    *route = (tocsin_route){.sound_room = name_of(paths, from.room),
                            .listener_room = name_of(paths, to.room),
                            .length = heard.length,
                            .direction = tocsin_unit(heard.leaving),
                            .gain = heard.gain,
                            .low_pass_hz = heard.low_pass_hz,
                            .wall_gain = heard.wall_gain,
                            .wall_low_pass_hz = heard.wall_low_pass_hz,
                            .apparent_distance = TOCSIN_MIN(by_way, by_wall)};
    return TOCSIN_OK;
}

size_t tocsin_paths_get_corners(tocsin_paths *paths, tocsin_route_end sound, tocsin_route_end listener,
                                tocsin_vec3 *corners, size_t capacity) {
    place from, to;
    if (find_place(paths, sound, &from) != TOCSIN_OK || find_place(paths, listener, &to) != TOCSIN_OK ||
        from.room == to.room)
        return 0;
    tocsin_hearing heard;
    capacity = corners ? capacity : 0;
    if (!search_between(paths, from, to))
        return tocsin_search_trace(paths->search, to.position, to.room, &heard, corners, capacity);
    tocsin_vec3 reversed[TOCSIN_MOST_CORNERS];
    const size_t count =
        tocsin_search_trace(paths->search, from.position, from.given_room, &heard, reversed, TOCSIN_MOST_CORNERS);
    for (size_t i = 0; i < count && i < capacity; i++)
        corners[i] = reversed[count - 1 - i];
    return count;
}
