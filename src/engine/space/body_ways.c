#include "engine/space/body_ways.h"

/* The parts that are tried are the nearest to the listener, and the nearest to each of so many doorways. */
#define MOST_DOORWAYS 8
/* A part counts from this share of how well the best is heard. */
#define LEAST_RATIO 0.6F
#define SAME_DIRECTION 0.999F

/* Whatever the distance model, a part that is twice as far counts half as much. */
static float score_of(const tocsin_properties *properties, const tocsin_hearing *part) {
    return part->way_count ? part->gain / (part->length + properties->near_distance + 1e-9F) : 0;
}

/* Joins it to the most alike, if that is the same or there is no room. The greatest share stays first. */
static void add_way(tocsin_hearing *hearing, tocsin_way way) {
    tocsin_way *ways = hearing->ways;
    uint32_t at = 0;
    for (uint32_t i = 1; i < hearing->way_count; i++)
        at = tocsin_dot(ways[i].direction, way.direction) > tocsin_dot(ways[at].direction, way.direction) ? i : at;
    if (!hearing->way_count ||
        (hearing->way_count < TOCSIN_MOST_WAYS && tocsin_dot(ways[at].direction, way.direction) < SAME_DIRECTION)) {
        at = hearing->way_count++;
    } else {
        way.direction = tocsin_unit(
            tocsin_plus(tocsin_scaled(way.direction, way.share), tocsin_scaled(ways[at].direction, ways[at].share)));
        way.share += ways[at].share;
    }
    for (; at > 0 && ways[at - 1].share < way.share; at--)
        ways[at] = ways[at - 1];
    ways[at] = way;
}

/* The wall stays that of the nearest part, which is the first. */
static void blend_parts(const tocsin_properties *properties, const tocsin_hearing *parts, size_t count,
                        tocsin_hearing *hearing) {
    float weights[MOST_DOORWAYS + 1], total = 0, period_seconds = 0;
    const tocsin_hearing *best = parts;
    for (size_t i = 1; i < count; i++)
        best = score_of(properties, &parts[i]) > score_of(properties, best) ? &parts[i] : best;
    *hearing = parts[0];
    if (!(score_of(properties, best) > 0))
        return;
    for (size_t i = 0; i < count; i++)
        total += weights[i] = fmaxf(score_of(properties, &parts[i]) / score_of(properties, best) - LEAST_RATIO, 0);
    *hearing = (tocsin_hearing){
        .room = best->room, .wall_gain = parts->wall_gain, .wall_low_pass_hz = parts->wall_low_pass_hz};
    for (size_t i = 0; i < count; i++) {
        const tocsin_hearing *part = &parts[i];
        const float share = weights[i] / total;
        hearing->length += share * part->length;
        hearing->own_length += share * part->own_length;
        hearing->leaving = tocsin_plus(hearing->leaving, tocsin_scaled(part->leaving, share));
        hearing->gain += share * part->gain;
        period_seconds += share / part->low_pass_hz;
        for (uint32_t j = 0; share > 0 && j < part->way_count; j++)
            add_way(hearing, (tocsin_way){share * part->ways[j].share, part->ways[j].direction});
    }
    hearing->low_pass_hz = period_seconds > 0 ? 1 / period_seconds : INFINITY;
}

void tocsin_hear_body(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_hearing *hearing) {
    const tocsin_search *search = space->rooms.searches[listener];
    uint32_t room = tocsin_rooms_of_emitter(&space->rooms, emitter);
    /* A box is often as large as its room, and then its faces would be in the next. */
    if (room == TOCSIN_ROOM_BY_PLACE && !(emitter && emitter->has_line))
        room = tocsin_level_room_at(space->rooms.level, tocsin_sound_position(properties, emitter));
    tocsin_vec3 places[MOST_DOORWAYS + 1] = {space->listeners.items[listener].given.position};
    tocsin_hearing parts[MOST_DOORWAYS + 1];
    tocsin_search_hear(search, tocsin_nearest_point(properties, emitter, places[0]), room, &parts[0]);
    if (parts[0].is_same_room) {
        *hearing = parts[0];
        return;
    }
    const size_t count = 1 + tocsin_search_doorways(search, room, places + 1, MOST_DOORWAYS);
    for (size_t i = 1; i < count; i++)
        tocsin_search_hear(search, tocsin_nearest_point(properties, emitter, places[i]), room, &parts[i]);
    blend_parts(properties, parts, count, hearing);
}
