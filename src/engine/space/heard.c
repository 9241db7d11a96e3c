#include "engine/space/heard.h"

#include "base/bits.h"
#include "engine/space/bodies.h"
#include "engine/space/body_ways.h"

/* A reverb starts 9 dB under the sound at `near`, and falls half as fast with distance, as a cue to how far that is. It
 * is never more than 24 dB over the sound, so it ends where the sound's reach does. */
#define REVERB_GAIN 0.35F
#define MOST_REVERB_RATIO 16

const tocsin_room_effects tocsin_no_room_effects = {
    .far_gain = 1, .bend_gain = 1, .low_pass_hz = INFINITY, .wall_low_pass_hz = INFINITY};

/* All that one listener hears of a sound. */
typedef struct heard {
    tocsin_path path, straight;
    tocsin_room_effects effects;
    tocsin_shared_path ways[TOCSIN_MOST_WAYS];
    size_t way_count;
    float share; /* among the listeners */
} heard;

/* ---- One listener ---- */

static float reverb_gain(const tocsin_space *space, const tocsin_properties *properties, uint32_t room, float gain,
                         float own_gain) {
    if (space->rooms.written->rooms[room].reverb == TOCSIN_REVERB_NONE || gain == 0)
        return 0;
    return properties->room_send * REVERB_GAIN * fminf(sqrtf(own_gain) / gain, MOST_REVERB_RATIO);
}

static void hear_within_room(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                             heard *out) {
    const uint32_t room = space->rooms.listener_rooms[listener];
    const float own_gain =
        tocsin_gain_at(&space->listeners.items[listener], properties, &out->path, out->path.distance);
    out->effects = tocsin_no_room_effects;
    out->effects.room = room;
    out->effects.reverb_gain = reverb_gain(space, properties, room, out->path.gain, own_gain);
    out->ways[0] = (tocsin_shared_path){out->path, 1};
    out->way_count = 1;
}

/* Returns the ways' blend. A wide sound is no wider than the doorways that it is heard through. */
static tocsin_path follow_ways(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                               const tocsin_emitter_state *emitter, const tocsin_hearing *hearing, heard *out) {
    float spread = out->straight.spread;
    if (spread > 0) {
        const tocsin_room_field field = tocsin_search_hear_room(space->rooms.searches[listener], hearing->room);
        spread = TOCSIN_CLAMP(2 * (1 - tocsin_magnitude(field.direction)), 0, spread);
    }
    tocsin_path blend = {0};
    for (out->way_count = 0; out->way_count < hearing->way_count; out->way_count++) {
        const tocsin_way *way = &hearing->ways[out->way_count];
        tocsin_shared_path *shared = &out->ways[out->way_count];
        shared->share = way->share;
        tocsin_hear_along(&space->listeners.items[listener], properties, emitter, way->direction, hearing->length,
                          hearing->leaving, &shared->path);
        shared->path.spread = spread;
        blend = out->way_count ? blend : shared->path;
        /* By differences, so that equal pitches stay exact. */
        blend.gain += way->share * (shared->path.gain - out->ways[0].path.gain);
        blend.pitch += way->share * (shared->path.pitch - out->ways[0].path.pitch);
    }
    blend.is_blended = out->way_count > 1;
    return blend;
}

static void hear_from_other_room(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                                 const tocsin_emitter_state *emitter, const tocsin_hearing *hearing, heard *out) {
    const tocsin_path straight = out->straight;
    out->effects = (tocsin_room_effects){.room = hearing->room,
                                         .wall_gain = hearing->wall_gain,
                                         .low_pass_hz = hearing->low_pass_hz,
                                         .wall_low_pass_hz = hearing->wall_low_pass_hz,
                                         .wall_direction = straight.direction,
                                         .wall_spread = straight.spread};
    out->ways[0] = (tocsin_shared_path){straight, 1};
    out->way_count = 1;
    if (!hearing->way_count)
        return;
    const tocsin_path way = follow_ways(space, listener, properties, emitter, hearing, out);
    const float gain = fmaxf(way.gain, straight.gain);
    /* Past its reach a sound may still have its `min_gain`. */
    const float far_gain = gain > 0 ? way.gain / gain : 1;
    const float direct = far_gain * hearing->gain, wall = (gain > 0 ? straight.gain / gain : 1) * hearing->wall_gain;
    /* As a door shuts, the straight line takes over the pitch and the distance. */
    const float part = direct >= wall ? 1 : direct / wall;
    out->path = way;
    out->path.gain = gain;
    out->path.pitch = tocsin_blend(straight.pitch, way.pitch, part);
    out->path.distance = tocsin_blend(straight.distance, way.distance, part);
    out->effects.far_gain = far_gain;
    out->effects.bend_gain = hearing->gain;
    out->effects.wall_gain = wall;
    const float own_gain = tocsin_gain_at(&space->listeners.items[listener], properties, &way, hearing->own_length);
    out->effects.reverb_gain = reverb_gain(space, properties, hearing->room, way.gain, own_gain) * far_gain;
}

/* A room's ambience has no place, and is as loud and as wide as the room's field. Its room may just have gone. */
static void hear_filled_room(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                             const tocsin_emitter_state *emitter, heard *out) {
    const tocsin_listener_state *state = &space->listeners.items[listener];
    const uint32_t room = tocsin_rooms_of_emitter(&space->rooms, emitter);
    const bool has_room = room != TOCSIN_ROOM_BY_PLACE;
    const tocsin_room_field field = has_room ? tocsin_search_hear_room(space->rooms.searches[listener], room)
                                             : (tocsin_room_field){.low_pass_hz = INFINITY};
    const tocsin_vec3 from = state->given.position, direction = tocsin_direction_to_listener(state, field.direction);
    const tocsin_vec3 nearest = has_room ? tocsin_level_nearest_in_room(space->rooms.level, room, from) : from;
    out->path =
        (tocsin_path){.gain = 1,
                      .pitch = 1,
                      .distance = fminf(tocsin_magnitude(tocsin_minus(nearest, from)), TOCSIN_MAX_COORDINATE),
                      .direction = tocsin_unit(direction),
                      .spread = fmaxf(1 - tocsin_magnitude(direction), 0),
                      .pan_law = (uint8_t)(state->given.view.width != 0 ? TOCSIN_PAN_BALANCE : properties->pan_law)};
    out->straight = out->path;
    out->effects = tocsin_no_room_effects;
    out->effects.room = has_room ? room : TOCSIN_OUTSIDE;
    out->effects.bend_gain = field.gain;
    out->effects.low_pass_hz = field.low_pass_hz;
    out->ways[0] = (tocsin_shared_path){out->path, 1};
    out->way_count = 1;
}

/* What an ambience scatters stays within its room. Returns a copy of its emitter that puts it there. */
static tocsin_emitter_state keep_in_room(const tocsin_space *space, const tocsin_properties *properties,
                                         const tocsin_emitter_state *emitter) {
    const uint32_t room = tocsin_rooms_of_emitter(&space->rooms, emitter);
    tocsin_emitter_state moved = *emitter;
    if (room != TOCSIN_ROOM_BY_PLACE)
        moved.position = tocsin_minus(
            tocsin_level_nearest_in_room(space->rooms.level, room, tocsin_sound_position(properties, emitter)),
            properties->emitter_offset);
    return moved;
}

/* Most of a large level is too far to be heard, which can be told without finding its room. */
static void hear_point(const tocsin_search *search, tocsin_vec3 point, uint32_t room, float gain, float least_gain,
                       tocsin_hearing *hearing) {
    const float most_gain = room == TOCSIN_ROOM_BY_PLACE ? tocsin_search_most_gain(search, point) : 1;
    if (most_gain < 1 && most_gain * gain < least_gain)
        *hearing = (tocsin_hearing){.low_pass_hz = INFINITY, .wall_low_pass_hz = INFINITY};
    else
        tocsin_search_hear(search, point, room, hearing);
}

static void hear_at(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                    const tocsin_emitter_state *emitter, float least_gain, heard *out) {
    const tocsin_listener_state *state = &space->listeners.items[listener];
    tocsin_emitter_state scattered;
    if (tocsin_emitter_fills_room(emitter)) {
        if (!tocsin_is_scattered(properties)) {
            hear_filled_room(space, listener, properties, emitter, out);
            return;
        }
        scattered = keep_in_room(space, properties, emitter);
        emitter = &scattered;
    }
    tocsin_hear_straight(state, properties, emitter, &out->straight);
    out->path = out->straight;
    if (properties->source_relative == TOCSIN_SWITCH_YES) {
        hear_within_room(space, listener, properties, out);
        return;
    }
    tocsin_hearing hearing;
    if (tocsin_has_body(properties, emitter))
        tocsin_hear_body(space, listener, properties, emitter, &hearing);
    else
        hear_point(space->rooms.searches[listener], tocsin_nearest_point(properties, emitter, state->given.position),
                   tocsin_rooms_of_emitter(&space->rooms, emitter), out->straight.gain, least_gain, &hearing);
    if (hearing.is_same_room)
        hear_within_room(space, listener, properties, out);
    else
        hear_from_other_room(space, listener, properties, emitter, &hearing, out);
}

/* ---- Several listeners ---- */

/* Returns how many there are. */
static size_t hear_at_each(const tocsin_space *space, const tocsin_properties *properties,
                           const tocsin_emitter_state *emitter, heard each[TOCSIN_MAX_LISTENERS]) {
    tocsin_shared_path paths[TOCSIN_MAX_LISTENERS];
    size_t count = 0;
    for (uint32_t i = 0; i == 0 || i < space->listeners.count; i++) {
        if (i && !space->listeners.items[i].exists)
            continue;
        hear_at(space, i, properties, emitter, 0, &each[count]);
        paths[count].path = each[count].path;
        paths[count].path.gain *= tocsin_heard_share(&each[count].effects);
        count++;
    }
    tocsin_share_paths(paths, count);
    for (size_t i = 0; i < count; i++)
        each[i].share = paths[i].share;
    return count;
}

/* Each listener's balance of doorway and wall counts by its share, and all at the level of the loudest. */
static TOCSIN_RARE void blend_listeners(const heard *each, size_t count, tocsin_path *path,
                                        tocsin_room_effects *effects) {
    const heard *most = each;
    float gain = 0, loudest = 0, reverb = 0;
    for (const heard *one = each; one < each + count; one++) {
        most = one->share > most->share ? one : most;
        gain = fmaxf(gain, one->path.gain);
        loudest = fmaxf(loudest, one->path.gain * tocsin_heard_share(&one->effects));
        reverb = fmaxf(reverb, one->path.gain * one->effects.reverb_gain);
    }
    *path = most->path;
    *effects = most->effects;
    if (loudest == 0)
        return;
    float direct = 0, wall = 0, period_seconds = 0;
    for (const heard *one = each; one < each + count; one++) {
        if (one->share == 0)
            continue;
        const float scale = one->share / tocsin_heard_share(&one->effects);
        const float own_direct = scale * one->effects.far_gain * one->effects.bend_gain;
        direct += own_direct;
        wall += scale * one->effects.wall_gain;
        period_seconds += own_direct / one->effects.low_pass_hz;
        effects->wall_low_pass_hz = fminf(effects->wall_low_pass_hz, one->effects.wall_low_pass_hz);
        path->pitch += one->share * (one->path.pitch - most->path.pitch);
        path->distance += one->share * (one->path.distance - most->path.distance);
        path->is_blended |= one != most;
    }
    path->gain = gain;
    effects->far_gain = 1;
    effects->bend_gain = direct * loudest / gain;
    effects->wall_gain = wall * loudest / gain;
    effects->reverb_gain = reverb / gain;
    effects->low_pass_hz = period_seconds > 0 ? direct / period_seconds : INFINITY;
}

/* ---- Sounds ---- */

void tocsin_hear_in_level(const tocsin_space *space, const tocsin_properties *properties,
                          const tocsin_emitter_state *emitter, float least_gain, tocsin_path *path,
                          tocsin_room_effects *effects) {
    heard each[TOCSIN_MAX_LISTENERS];
    if (space->listeners.count > 1) {
        blend_listeners(each, hear_at_each(space, properties, emitter, each), path, effects);
        return;
    }
    hear_at(space, 0, properties, emitter, least_gain, each);
    *path = each->path;
    *effects = each->effects;
}

void tocsin_hear(const tocsin_space *space, const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                 tocsin_path *path) {
    if (!space->rooms.level || !tocsin_is_located(properties, emitter)) {
        tocsin_find_path(&space->listeners, properties, emitter, path);
        return;
    }
    tocsin_room_effects effects;
    tocsin_hear_in_level(space, properties, emitter, 0, path, &effects);
    path->gain *= tocsin_heard_share(&effects);
}

size_t tocsin_find_heard_paths(const tocsin_space *space, const tocsin_properties *properties,
                               const tocsin_emitter_state *emitter, bool walls,
                               tocsin_shared_path paths[TOCSIN_MOST_HEARD_PATHS]) {
    if (!space->rooms.level)
        return tocsin_find_shared_paths(&space->listeners, properties, emitter, paths);
    heard each[TOCSIN_MAX_LISTENERS];
    const size_t listener_count = hear_at_each(space, properties, emitter, each);
    size_t count = 0;
    for (const heard *one = each; one < each + listener_count; one++)
        for (size_t i = 0; one->share > 0 && i < (walls ? 1 : one->way_count); i++)
            paths[count++] = walls ? (tocsin_shared_path){one->straight, one->share}
                                   : (tocsin_shared_path){one->ways[i].path, one->ways[i].share * one->share};
    return count;
}

/* ---- Rooms ---- */

tocsin_room_field tocsin_hear_room(const tocsin_space *space, uint32_t room) {
    tocsin_room_field blend = {0};
    float weights = 0, period_seconds = 0;
    for (uint32_t i = 0; i == 0 || i < space->listeners.count; i++) {
        if (i && !space->listeners.items[i].exists)
            continue;
        const tocsin_room_field field = tocsin_search_hear_room(space->rooms.searches[i], room);
        /* So steep a weight leaves it to the listener who is clearly nearest. */
        const float power = field.gain * field.gain, weight = fmaxf(power * power, 1e-30F);
        blend.gain = fmaxf(blend.gain, field.gain);
        blend.direction = tocsin_plus(
            blend.direction,
            tocsin_scaled(tocsin_direction_to_listener(&space->listeners.items[i], field.direction), weight));
        period_seconds += weight / field.low_pass_hz;
        weights += weight;
    }
    blend.direction = tocsin_scaled(blend.direction, 1 / weights);
    blend.low_pass_hz = period_seconds > 0 ? weights / period_seconds : INFINITY;
    return blend;
}
