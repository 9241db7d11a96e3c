#include "engine/voices/obstruction.h"

#include "engine/voices/budget.h"
#include "engine/voices/indirect.h"
#include "engine/voices/table.h"

#include <stdlib.h>
#include <string.h>

#define GLIDE_SECONDS 0.15
/* A scheduled voice is asked about from this long before it starts, which is more than lies between two updates. */
#define AHEAD_SECONDS 0.2
/* The faintest spot is asked about this often, for each time that the loudest is. */
#define LEAST_URGENCY 0.125F
/* A listener who is more than this many times as far as the nearest has no say. */
#define MOST_DISTANCE_RATIO 2

enum {
    /* A new voice that no ray was left for counts as having waited so long. */
    MISSED_UPDATES = 64,
    MOST_WAITED_UPDATES = 1 << 20,
    /* After so many updates in which the new took every ray, the old get a quarter of the next. */
    MOST_CROWDED_UPDATES = 3,
};

typedef struct tocsin_spot {
    tocsin_vec3 point;
    uint32_t listeners;                  /* a bit for each that a ray may go from */
    const tocsin_emitter_state *emitter; /* NULL unless the game holds it */
    tocsin_voice_state *voice;           /* the first of them */
    float loudness;                      /* these three are the greatest among its voices */
    uint32_t waited_updates;
    bool is_new;
    bool is_asked; /* in this update */
    float answer;  /* the latest that any of its voices has had, or NAN */
} tocsin_spot;

void tocsin_rays_set_callback(tocsin_rays *rays, tocsin_ray_callback callback, void *user, uint32_t budget) {
    rays->callback = callback;
    rays->user = user;
    rays->budget = budget;
    rays->is_used |= callback != NULL;
}

/* ---- Spots ---- */

static bool is_set_by_hand(const tocsin_voice_state *voice) {
    return voice->emitter && voice->emitter->extra && voice->emitter->extra->has_obstruction;
}

/* Whether anything in the world can come between it and a listener. */
static bool is_in_world(const tocsin_voice_state *voice) {
    return tocsin_is_located(voice->properties, voice->emitter) &&
           voice->properties->source_relative != TOCSIN_SWITCH_YES && !tocsin_emitter_fills_room(voice->emitter);
}

/* 0 for one that will not be heard soon. */
static float coming_loudness(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_time *time = voices->time;
    if (voice->silenced || voice->is_replaced ||
        (!voice->has_begun && voice->due_frame > time->now + tocsin_time_frames(time, AHEAD_SECONDS)))
        return 0;
    return tocsin_budget_level(voices, voice) * voice->bus->loudness;
}

static bool shares_room(const tocsin_rooms *rooms, uint32_t listener, const tocsin_emitter_state *emitter,
                        tocsin_vec3 point) {
    return tocsin_search_shares_room(rooms->searches[listener], point, tocsin_rooms_of_emitter(rooms, emitter));
}

/* Finds the spot's point and its listeners, of which there may be none. */
static void aim(const tocsin_voices *voices, const tocsin_voice_state *voice, tocsin_spot *spot) {
    const tocsin_space *space = voices->space;
    float squares[TOCSIN_MAX_LISTENERS], least = INFINITY;
    uint32_t nearest = 0, count = 0;
    for (uint32_t i = 0; i < space->listeners.count; i++) {
        const tocsin_listener_state *listener = &space->listeners.items[i];
        squares[i] = INFINITY;
        if (!listener->exists)
            continue;
        const tocsin_vec3 point = tocsin_nearest_point(voice->properties, voice->emitter, listener->given.position);
        const tocsin_vec3 offset = tocsin_minus(point, listener->given.position);
        if (!space->rooms.level || shares_room(&space->rooms, i, voice->emitter, point))
            squares[i] = tocsin_dot(offset, offset);
        if (squares[i] < least) {
            least = squares[i];
            nearest = i;
            spot->point = point;
        }
    }
    /* There is nothing to ask about a sound that is at a listener, or further than a float can say. */
    for (uint32_t i = 0; i < space->listeners.count && least > 0; i++) {
        if (squares[i] / (MOST_DISTANCE_RATIO * MOST_DISTANCE_RATIO) <= least && squares[i] < INFINITY) {
            spot->listeners |= 1U << i;
            count++;
        }
    }
    if (count > voices->rays.budget)
        spot->listeners = 1U << nearest;
}

static bool is_same_spot(const tocsin_spot *a, const tocsin_spot *b) {
    return a->emitter == b->emitter && a->listeners == b->listeners && a->point.x == b->point.x &&
           a->point.y == b->point.y && a->point.z == b->point.z;
}

/* The table has a power of two of places, and is at most half full. */
static tocsin_spot *find_or_add(tocsin_rays *rays, const tocsin_spot *spot) {
    uint32_t bits[3];
    memcpy(bits, &spot->point, sizeof bits);
    uint64_t hash = spot->emitter ? spot->emitter->ordinal : 0;
    for (size_t i = 0; i < TOCSIN_COUNT(bits); i++)
        hash = ((hash ^ hash >> 32) + bits[i]) * 0x9E3779B97F4A7C15U;
    for (size_t at = (size_t)(hash >> 40);; at++) {
        tocsin_spot **place = &rays->spot_table.items[at & (rays->spot_table.count - 1)];
        if (!*place) {
            *place = &rays->spots.items[rays->spots.count++];
            **place = *spot;
        }
        if (is_same_spot(*place, spot))
            return *place;
    }
}

/* Returns the voice's spot, or NULL if it needs no ray now. */
static tocsin_spot *join_spot(tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_emitter_state *emitter = voice->emitter;
    tocsin_spot own = {
        .emitter = emitter && emitter->phase == TOCSIN_EMITTER_HELD ? emitter : NULL, .voice = voice, .answer = NAN};
    const float loudness = coming_loudness(voices, voice);
    if (!(loudness > 0))
        return NULL;
    aim(voices, voice, &own);
    if (!own.listeners)
        return NULL;
    const tocsin_voice_rays *told = &voice->extra->rays;
    tocsin_spot *spot = find_or_add(&voices->rays, &own);
    spot->loudness = TOCSIN_MAX(spot->loudness, loudness);
    spot->waited_updates = TOCSIN_MAX(spot->waited_updates, told->waited_updates);
    spot->is_new |= !told->is_known;
    if (told->is_known && isnan(spot->answer))
        spot->answer = told->ramp.to;
    return spot;
}

static bool make_room(tocsin_voices *voices) {
    tocsin_rays *rays = &voices->rays;
    const size_t count = voices->mixed.count;
    size_t places = 2;
    while (places < 2 * count)
        places *= 2;
    if (!TOCSIN_RESERVE(voices->context, rays->spots, count) ||
        !TOCSIN_RESERVE(voices->context, rays->spot_of, count) ||
        !TOCSIN_RESERVE(voices->context, rays->spot_table, places))
        return false;
    rays->spots.count = 0;
    rays->spot_table.count = places;
    memset((void *)rays->spot_table.items, 0, places * sizeof(tocsin_spot *));
    return true;
}

/* ---- Rays ---- */

static uint32_t count_listeners(const tocsin_spot *spot) {
    uint32_t count = 0;
    for (uint32_t left = spot->listeners; left; left &= left - 1)
        count++;
    return count;
}

/* The listener with the clearest line decides. Returns how many rays it took. */
static uint32_t ask(const tocsin_voices *voices, tocsin_spot *spot) {
    const tocsin_emitter_state *emitter = spot->emitter;
    tocsin_ray ray = {.to = spot->point,
                      .emitter = {emitter ? emitter->id : 0},
                      .user_value = tocsin_emitter_user_value(&voices->space->emitters, emitter)};
    float least = NAN;
    uint32_t count = 0;
    for (; ray.listener < TOCSIN_MAX_LISTENERS && least != 0; ray.listener++) {
        if (!(spot->listeners >> ray.listener & 1))
            continue;
        ray.from = voices->space->listeners.items[ray.listener].given.position;
        const float answer = voices->rays.callback(voices->rays.user, &ray);
        if (!isnan(answer))
            least = fminf(least, answer > 0 ? fminf(answer, 1) : 0);
        count++;
    }
    spot->answer = isnan(least) ? spot->answer : least;
    spot->is_asked = true;
    return count;
}

/* Asks about the greatest of the spots in turn. Returns how many of the `budget` of rays it took. */
static uint32_t ask_greatest(const tocsin_voices *voices, tocsin_rank *ranks, size_t count, uint32_t budget) {
    uint32_t spent = 0;
    count = tocsin_budget_sort_greatest(ranks, count, budget);
    for (size_t i = 0; i < count; i++) {
        tocsin_spot *spot = voices->rays.spot_of.items[ranks[i].voice->list_index];
        if (spent + count_listeners(spot) > budget)
            break;
        spent += ask(voices, spot);
    }
    return spent;
}

static tocsin_rank rank_of(const tocsin_spot *spot, float urgency) {
    uint32_t bits = 0;
    memcpy(&bits, &urgency, sizeof bits);
    return (tocsin_rank){bits, spot->voice};
}

/* New spots go by their loudness. The others go by how long they have waited, which counts for more if they are loud.
 */
static void cast_rays(tocsin_voices *voices) {
    tocsin_rays *rays = &voices->rays;
    const tocsin_spot *first = rays->spots.items, *end = first + rays->spots.count;
    float loudest = 0;
    for (const tocsin_spot *spot = first; spot < end; spot++)
        loudest = TOCSIN_MAX(loudest, spot->loudness);
    tocsin_rank *fresh = voices->ranks.items, *old = fresh + rays->spots.count;
    size_t fresh_count = 0;
    for (const tocsin_spot *spot = first; spot < end; spot++) {
        if (spot->is_new)
            fresh[fresh_count++] = rank_of(spot, spot->loudness);
        else
            *--old = rank_of(spot,
                             (float)(spot->waited_updates + 1) * fmaxf(sqrtf(spot->loudness / loudest), LEAST_URGENCY));
    }
    const size_t old_count = rays->spots.count - fresh_count;
    const uint32_t share = TOCSIN_MAX(rays->budget / 4, voices->space->listeners.count);
    const bool is_starving = old_count && rays->crowded_updates >= MOST_CROWDED_UPDATES;
    const uint32_t spent =
        ask_greatest(voices, fresh, fresh_count, rays->budget - (is_starving ? TOCSIN_MIN(share, rays->budget) : 0));
    const bool is_crowded = !ask_greatest(voices, old, old_count, rays->budget - spent) && old_count;
    rays->crowded_updates = is_crowded ? TOCSIN_MIN(rays->crowded_updates + 1, MOST_CROWDED_UPDATES) : 0;
}

/* ---- Voices ---- */

/* A voice that is not being heard yet has nothing to glide from. */
static void head_for(const tocsin_voices *voices, tocsin_voice_state *voice, float obstruction) {
    const tocsin_time *time = voices->time;
    const tocsin_voice_rays *told = &voice->extra->rays;
    const bool is_silent =
        told->is_returning || (!voice->has_begun && (!tocsin_voice_is_sent(voice) || voice->due_frame > time->now));
    if (obstruction != told->ramp.to || (is_silent && obstruction != told->ramp.from))
        tocsin_ramp_aim(&tocsin_voices_edit(voices, voice)->rays.ramp, obstruction, time->cadence.timebase.frame,
                        is_silent ? 0 : tocsin_time_frames(time, GLIDE_SECONDS));
}

static void take_answer(const tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_spot *spot) {
    tocsin_voice_rays *told = &tocsin_voices_edit(voices, voice)->rays;
    if (!isnan(spot->answer) && (spot->is_asked || !told->is_known))
        head_for(voices, voice, spot->answer);
    told->waited_updates = spot->is_asked   ? 0
                           : told->is_known ? TOCSIN_MIN(told->waited_updates + 1, MOST_WAITED_UPDATES)
                                            : MISSED_UPDATES;
    told->is_known = true;
}

/* What it was last told may be long out of date by the time that it is asked about again. */
static void forget(const tocsin_voices *voices, tocsin_voice_state *voice) {
    if (voice->extra->rays.is_known)
        tocsin_voices_edit(voices, voice)->rays.is_known = false;
}

static void update_voice(const tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_spot *spot) {
    if (spot) {
        take_answer(voices, voice, spot);
    } else {
        forget(voices, voice);
        if (is_set_by_hand(voice) && voice->properties->positioned)
            head_for(voices, voice, voice->emitter->extra->obstruction);
        else if (!voices->rays.callback || !is_in_world(voice) || coming_loudness(voices, voice) > 0)
            head_for(voices, voice, 0);
    }
    const float obstruction = tocsin_cadence_sample(&voices->time->cadence, &voice->extra->rays.ramp);
    if (obstruction == voice->extra->obstruction && !voice->extra->rays.is_returning)
        return;
    const bool was_indirect = tocsin_voice_is_indirect(voice);
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->obstruction = obstruction;
    extra->rays.is_returning = false;
    if (!was_indirect && obstruction > 0)
        tocsin_budget_locate(voices, voice);
}

static bool is_live(const tocsin_voice_state *voice) {
    return voice->phase != TOCSIN_VOICE_CANCELLED && !voice->is_frozen;
}

void tocsin_obstruction_update(tocsin_voices *voices) {
    tocsin_rays *rays = &voices->rays;
    const tocsin_voice_array mixed = voices->mixed;
    if (!mixed.count || (rays->callback && !make_room(voices)))
        return;
    for (size_t i = 0; i < voices->verdicts.count; i++) {
        if (voices->verdicts.items[i].kind != TOCSIN_EVENT_REAL)
            continue;
        tocsin_voice_rays *told = &tocsin_voices_edit(voices, voices->verdicts.items[i].voice)->rays;
        told->is_known = false;
        told->is_returning = true;
    }
    if (rays->callback) {
        for (size_t i = 0; i < mixed.count; i++) {
            tocsin_voice_state *voice = mixed.items[i];
            const bool needs_rays = is_live(voice) && is_in_world(voice) && !is_set_by_hand(voice);
            rays->spot_of.items[i] = needs_rays ? join_spot(voices, voice) : NULL;
        }
        cast_rays(voices);
    }
    for (size_t i = 0; i < mixed.count; i++)
        if (is_live(mixed.items[i]))
            update_voice(voices, mixed.items[i], rays->callback ? rays->spot_of.items[i] : NULL);
}

/* ---- Saved states ---- */

void tocsin_obstruction_transfer_voice(tocsin_archive *archive, tocsin_rays *rays, tocsin_voice_extra *extra) {
    tocsin_voice_rays *told = &extra->rays;
    if (!tocsin_archive_flag(archive, told->is_known || told->ramp.from > 0 || told->ramp.to > 0))
        return;
    tocsin_archive_ramp(archive, &told->ramp, 0, 1);
    tocsin_archive_float(archive, &extra->obstruction, 0, 0, 1);
    tocsin_archive_u32(archive, &told->waited_updates, MOST_WAITED_UPDATES);
    tocsin_archive_bool(archive, &told->is_known);
    rays->is_used |= tocsin_archive_applies(archive);
}

void tocsin_obstruction_transfer(tocsin_archive *archive, tocsin_rays *rays) {
    uint32_t crowded_updates = archive->version >= 2 ? rays->crowded_updates : 0;
    if (archive->version >= 2)
        tocsin_archive_u32(archive, &crowded_updates, MOST_CROWDED_UPDATES);
    if (tocsin_archive_applies(archive))
        rays->crowded_updates = crowded_updates;
}
