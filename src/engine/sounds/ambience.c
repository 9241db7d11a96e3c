#include "engine/sounds/ambience.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/records.h"
#include "engine/sounds/start.h"
#include "engine/sounds/targets.h"

/* Whatever its class says, it loops, and is heard by way of its room. */
#define PROPERTIES "looping=yes loops=none positioned=yes source_relative=no"
#define LEAST_GAIN 1e-3F
/* For a group that has no fades of its own. */
#define FADE_IN_SECONDS 0.25F
#define FADE_OUT_SECONDS 1.0F
/* One that is no longer among the loudest plays on for this long, in case the listener turns back. */
#define LINGER_SECONDS 10
/* The wait after one has been refused, or stopped by the game. */
#define RETRY_SECONDS 2
/* Two rooms that began one loop together would sound as one source, and too loud between them. */
#define STAGGER_SECONDS 7.31
/* An ambience that feeds an effect keeps its tail going, so a tail counts only for so long after the game's sounds. */
#define MOST_TAIL_SECONDS 10

enum {
    MOST_PLAYING = 2 * TOCSIN_MOST_WANTED_ROOMS
};

/* ---- Which rooms ---- */

/* Keeps the list in order, the loudest first. */
static void offer(tocsin_ambiences *ambiences, float *gains, uint32_t most, uint32_t room, float gain) {
    uint32_t at = 0;
    while (at < ambiences->wanted_count && ambiences->wanted[at] != room)
        at++;
    if (at == most)
        at--;
    if (at < ambiences->wanted_count && gain <= gains[at])
        return;
    ambiences->wanted_count = TOCSIN_MAX(ambiences->wanted_count, at + 1);
    for (; at && gains[at - 1] < gain; at--) {
        ambiences->wanted[at] = ambiences->wanted[at - 1];
        gains[at] = gains[at - 1];
    }
    ambiences->wanted[at] = room;
    gains[at] = gain;
}

/* Each listener after the first adds a place, so that each hears at least its own room. */
static void choose_rooms(tocsin_ambiences *ambiences, const tocsin_space *space) {
    const tocsin_rooms *rooms = &space->rooms;
    const uint32_t most = TOCSIN_MOST_WANTED_ROOMS - TOCSIN_MAX_LISTENERS + space->listeners.count;
    float gains[TOCSIN_MOST_WANTED_ROOMS] = {0};
    ambiences->wanted_count = 0;
    for (uint32_t i = 0; rooms->level && !ambiences->is_off && i < space->listeners.count; i++) {
        size_t count = 0;
        const uint32_t *reached =
            space->listeners.items[i].exists ? tocsin_search_rooms(rooms->searches[i], &count) : NULL;
        for (size_t k = 0; k < count; k++) {
            const float gain = rooms->written->rooms[reached[k]].ambience
                                   ? tocsin_search_hear_room(rooms->searches[i], reached[k]).gain
                                   : 0;
            if (gain >= LEAST_GAIN)
                offer(ambiences, gains, most, reached[k], gain);
        }
    }
}

/* The room's point that is nearest to the listener who hears it best. */
static tocsin_vec3 place_in(const tocsin_space *space, uint32_t room) {
    const tocsin_listeners *listeners = &space->listeners;
    uint32_t best = 0;
    float most_gain = 0;
    for (uint32_t i = 0; listeners->count > 1 && i < listeners->count; i++) {
        const float gain =
            listeners->items[i].exists ? tocsin_search_hear_room(space->rooms.searches[i], room).gain : 0;
        best = gain > most_gain ? i : best;
        most_gain = TOCSIN_MAX(gain, most_gain);
    }
    return tocsin_level_nearest_in_room(space->rooms.level, room, listeners->items[best].given.position);
}

/* ---- One ambience ---- */

/* NULL if there is none, which has been reported. */
static tocsin_plan *find_plan(tocsin_sounds *sounds, const tocsin_group *group, uint32_t *properties_id) {
    tocsin_names *names = sounds->names;
    const tocsin_text *properties = tocsin_texts_intern(sounds->context, &names->property_sets, PROPERTIES);
    const uint32_t name_id = tocsin_names_intern(names, group->name);
    if (!properties || !name_id)
        return NULL;
    tocsin_reason reason = TOCSIN_REASON_NONE;
    *properties_id = properties->id;
    tocsin_plan *plan = tocsin_plans_get(&sounds->plans, (tocsin_plan_key){name_id, properties->id, false}, &reason);
    if (!plan && reason == TOCSIN_REASON_UNKNOWN)
        tocsin_unknown_report(sounds->context, &names->unknown, sounds->plans.bank, TOCSIN_ELEMENT_GROUP, group->name);
    return plan;
}

static double offset_seconds_of(const tocsin_ambiences *ambiences, const tocsin_ambience *own,
                                const tocsin_plan *plan) {
    double seconds = 0;
    for (const tocsin_ambience *other = ambiences->items; other < ambiences->items + ambiences->count; other++)
        if (other != own && other->sound_id && other->group_id == own->group_id && !plan->is_playlist)
            seconds += STAGGER_SECONDS;
    return seconds;
}

static void start(tocsin_sounds *sounds, tocsin_ambience *ambience, uint32_t room) {
    const tocsin_vec3 position = place_in(sounds->space, room);
    tocsin_sound_request request = {.position = &position, .gain = 1, .pitch = 1};
    ambience->retry_frame = sounds->time->now + tocsin_time_frames(sounds->time, RETRY_SECONDS);
    request.plan = find_plan(sounds, sounds->space->rooms.written->rooms[room].ambience, &request.properties_id);
    tocsin_sound_state *sound = request.plan ? tocsin_sounds_make(sounds, &request) : NULL;
    if (!sound)
        return;
    if (!tocsin_emitter_take_room(&sounds->space->emitters, sound->group.emitter, ambience->room_id, true)) {
        tocsin_sounds_withdraw(sounds, sound);
        return;
    }
    tocsin_start how = tocsin_start_at(sounds, TOCSIN_NOW);
    how.offset_seconds = offset_seconds_of(&sounds->ambiences, ambience, request.plan);
    how.fade_in_seconds = request.plan->properties->fade_in_seconds.high > 0 ? 0 : FADE_IN_SECONDS;
    ambience->sound_id = tocsin_sounds_begin(sounds, sound, &how).id;
}

/* One whose room has gone goes at once, since nothing now says how loud it should be. */
static void stop(tocsin_sounds *sounds, tocsin_ambience *ambience, bool has_room) {
    tocsin_sound_state *sound = tocsin_sounds_find_live(sounds, ambience->sound_id);
    ambience->is_leaving = true;
    if (!sound)
        return;
    const float own_seconds = sound->root.plan->properties->fade_out_seconds.high;
    tocsin_targets_stop_sound(
        sounds, sound, sounds->time->now,
        has_room ? tocsin_time_frames(sounds->time, own_seconds > 0 ? own_seconds : FADE_OUT_SECONDS) + 1 : 1);
}

/* Follows the listeners and the bank. False once it has no more use. */
static bool tend(tocsin_sounds *sounds, tocsin_ambience *ambience, bool has_moved) {
    const tocsin_rooms *rooms = &sounds->space->rooms;
    const int64_t now = sounds->time->now;
    const uint32_t room = tocsin_find_room_by_id(rooms->written, ambience->room_id);
    const tocsin_group *group = room == TOCSIN_NOT_IN_LEVEL ? NULL : rooms->written->rooms[room].ambience;
    const tocsin_sound_state *sound = tocsin_sounds_find_live(sounds, ambience->sound_id);
    const tocsin_emitter_state *emitter = sound ? sound->group.emitter : NULL;
    if (room == TOCSIN_NOT_IN_LEVEL && (has_moved || !ambience->is_leaving))
        stop(sounds, ambience, false);
    else if (has_moved && tocsin_emitter_fills_room(emitter))
        tocsin_emitter_set_position(&sounds->space->emitters, emitter->id, place_in(sounds->space, room));
    if (!ambience->is_leaving && (sounds->ambiences.is_off || !group || group->id != ambience->group_id ||
                                  now - ambience->wanted_frame > tocsin_time_frames(sounds->time, LINGER_SECONDS)))
        stop(sounds, ambience, true);
    if (tocsin_sounds_find(sounds, ambience->sound_id))
        return true;
    if (ambience->sound_id)
        ambience->retry_frame = now + tocsin_time_frames(sounds->time, RETRY_SECONDS);
    ambience->sound_id = 0;
    return !ambience->is_leaving;
}

/* ---- All of them ---- */

/* NULL if the room has none, or only one that is leaving. */
static tocsin_ambience *find(tocsin_ambiences *ambiences, const tocsin_room *room) {
    for (tocsin_ambience *ambience = ambiences->items; ambience < ambiences->items + ambiences->count; ambience++)
        if (!ambience->is_leaving && ambience->room_id == room->id && ambience->group_id == room->ambience->id)
            return ambience;
    return NULL;
}

/* If too many play, the one that has been unwanted for longest leaves. NULL while too many are still leaving. */
static tocsin_ambience *add(tocsin_sounds *sounds, const tocsin_room *room) {
    tocsin_ambiences *ambiences = &sounds->ambiences;
    tocsin_ambience *oldest = NULL;
    uint32_t playing = 0;
    for (tocsin_ambience *ambience = ambiences->items; ambience < ambiences->items + ambiences->count; ambience++) {
        playing += !ambience->is_leaving;
        if (!ambience->is_leaving && (!oldest || ambience->wanted_frame < oldest->wanted_frame))
            oldest = ambience;
    }
    if (oldest && playing >= MOST_PLAYING)
        stop(sounds, oldest, true);
    if (ambiences->count == TOCSIN_MOST_AMBIENCES)
        return NULL;
    tocsin_ambience *added = &ambiences->items[ambiences->count++];
    *added = (tocsin_ambience){.room_id = room->id,
                               .group_id = room->ambience->id,
                               .wanted_frame = sounds->time->now,
                               .retry_frame = sounds->time->now};
    return added;
}

static uint32_t count_sounds(const tocsin_sounds *sounds) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sounds->ambiences.count; i++)
        count += tocsin_sounds_find(sounds, sounds->ambiences.items[i].sound_id) != NULL;
    return count;
}

void tocsin_ambiences_update(tocsin_sounds *sounds) {
    tocsin_ambiences *ambiences = &sounds->ambiences;
    const tocsin_rooms *rooms = &sounds->space->rooms;
    const int64_t now = sounds->time->now;
    const bool has_moved = ambiences->search_serial != rooms->search_serial;
    ambiences->search_serial = rooms->search_serial;
    if (has_moved)
        choose_rooms(ambiences, sounds->space);
    if (!ambiences->count || sounds->count > count_sounds(sounds))
        ambiences->busy_frame = now;

    for (uint32_t i = 0; i < ambiences->wanted_count; i++) {
        tocsin_ambience *ambience = find(ambiences, &rooms->written->rooms[ambiences->wanted[i]]);
        if (ambience)
            ambience->wanted_frame = now;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ambiences->count; i++)
        if (tend(sounds, &ambiences->items[i], has_moved))
            ambiences->items[kept++] = ambiences->items[i];
    ambiences->count = kept;
    for (uint32_t i = 0; i < ambiences->wanted_count; i++) {
        const tocsin_room *room = &rooms->written->rooms[ambiences->wanted[i]];
        tocsin_ambience *ambience = find(ambiences, room);
        ambience = ambience ? ambience : add(sounds, room);
        if (ambience && !ambience->sound_id && now >= ambience->retry_frame)
            start(sounds, ambience, ambiences->wanted[i]);
    }
}

void tocsin_ambiences_switch(tocsin_sounds *sounds, bool on) {
    sounds->ambiences.is_off = !on;
    /* So that the rooms are chosen afresh. */
    sounds->ambiences.search_serial = sounds->space->rooms.search_serial - 1;
}

void tocsin_ambiences_discount(const tocsin_sounds *sounds, tocsin_stats *stats) {
    const tocsin_ambiences *ambiences = &sounds->ambiences;
    const uint32_t count = count_sounds(sounds);
    stats->sounds -= count;
    for (uint32_t i = 0; i < ambiences->count; i++) {
        const tocsin_sound_state *sound = tocsin_sounds_find_live(sounds, ambiences->items[i].sound_id);
        stats->endless_sounds -= sound && tocsin_sound_is_endless(sounds, sound);
    }
    if (count && !stats->sounds &&
        sounds->time->now - ambiences->busy_frame > tocsin_time_frames(sounds->time, MOST_TAIL_SECONDS))
        stats->has_tail = false;
}
