#include "rooms/ways.h"

#include "rooms/shape.h"

#define MOST_ROOMS 128

/* The best way found into a room, by way of the centres of portals. */
typedef struct arrival {
    tocsin_vec3 point, direction;
    float length, gain;
} arrival;

struct tocsin_search {
    const tocsin_level_shape *level;
    tocsin_vec3 position;
    uint32_t rooms[MOST_ROOMS], count;
    arrival arrivals[MOST_ROOMS];
};

tocsin_search *tocsin_search_create(const tocsin_context *context, const tocsin_level_shape *level) {
    tocsin_search *search = tocsin_allocate(context, 1, sizeof *search);
    if (search)
        search->level = level;
    return search;
}

void tocsin_search_destroy(const tocsin_context *context, tocsin_search *search) {
    tocsin_free(context, search);
}

static const arrival *arrival_in(const tocsin_search *search, uint32_t room) {
    for (uint32_t i = 0; i < search->count; i++)
        if (search->rooms[i] == room)
            return &search->arrivals[i];
    return NULL;
}

uint32_t tocsin_search_run(tocsin_search *search, const float *openness, tocsin_vec3 position, uint32_t room) {
    const tocsin_level_shape *level = search->level;
    search->position = position;
    search->rooms[0] = room < level->room_count ? room : tocsin_level_room_at(level, position);
    search->arrivals[0] = (arrival){.point = position, .gain = 1};
    search->count = 1;
    for (uint32_t i = 0; i < search->count; i++) {
        const tocsin_level_room *from = &level->rooms[search->rooms[i]];
        const arrival *last = &search->arrivals[i];
        for (uint32_t j = 0; j < from->door_count && search->count < MOST_ROOMS; j++) {
            const tocsin_door door = level->doors[from->first_door + j];
            if (openness[door.portal] <= 0 || arrival_in(search, door.beyond))
                continue;
            const tocsin_vec3 point = level->openings[door.portal].centre, step = tocsin_minus(point, last->point);
            search->rooms[search->count] = door.beyond;
            search->arrivals[search->count++] =
                (arrival){point, i ? last->direction : tocsin_unit(step), last->length + tocsin_magnitude(step),
                          last->gain * openness[door.portal]};
        }
    }
    return search->rooms[0];
}

void tocsin_search_hear(const tocsin_search *search, tocsin_vec3 position, uint32_t room, tocsin_hearing *hearing) {
    const tocsin_level_shape *level = search->level;
    room = room < level->room_count ? room : tocsin_level_room_at(level, position);
    const arrival *way = arrival_in(search, room);
    const bool is_same = room == search->rooms[0];
    const tocsin_vec3 step = tocsin_minus(way ? way->point : search->position, position);
    const tocsin_level_room *a = &level->rooms[room], *b = &level->rooms[search->rooms[0]];
    const bool is_one_wall = tocsin_rooms_are_neighbours(level, room, search->rooms[0]);
    const float wall_gain = is_one_wall ? TOCSIN_MIN(a->wall_gain, b->wall_gain) : a->wall_gain * b->wall_gain;
    *hearing =
        (tocsin_hearing){.room = room,
                         .is_same_room = is_same,
                         .way_count = way != NULL,
                         .ways = {{1, way && !is_same ? way->direction : tocsin_unit(tocsin_scaled(step, -1))}},
                         .length = (way ? way->length : 0) + tocsin_magnitude(step),
                         .own_length = tocsin_magnitude(step),
                         .leaving = tocsin_unit(step),
                         .gain = way ? way->gain : 0,
                         .low_pass_hz = INFINITY,
                         .wall_gain = wall_gain * (way ? 1 - way->gain : 1),
                         .wall_low_pass_hz = is_same ? INFINITY : TOCSIN_MIN(a->wall_low_pass_hz, b->wall_low_pass_hz)};
}

tocsin_room_field tocsin_search_hear_room(const tocsin_search *search, uint32_t room) {
    const arrival *way = arrival_in(search, room);
    if (!way)
        return (tocsin_room_field){.low_pass_hz = INFINITY};
    return (tocsin_room_field){way->gain / (1 + way->length), way->direction, INFINITY};
}

const uint32_t *tocsin_search_rooms(const tocsin_search *search, size_t *count) {
    *count = search->count;
    return search->rooms;
}
