/* Decides which tracks are really mixed: the highest priorities, and among those the loudest. */
#include "engine/control.h"

#include "base/bits.h"

#include <string.h>

/* A virtual track must be this much louder than a real one to take its voice, so that two do not keep swapping. */
#define CHALLENGER_HANDICAP 0.9F
/* A scheduled track needs its voice from this long before it starts. */
#define CLAIM_SECONDS 0.05

enum {
    /* With more virtual tracks than this, each update reconsiders only a share of them. */
    FEW_VIRTUALS = 768,
    VIRTUAL_SHARES = 12,
    /* On the buses outside the budget, where a mod could otherwise put any number. */
    MOST_EXEMPT = 1024,
    PRIORITY_BIAS = 1 << 24,
    FETCH_TURNS = 16,
};

static void locate(const tocsin_engine *engine, tocsin_track *track) {
    tocsin_locate(engine, track->properties, track->emitter, &track->bearing);
    track->bearing.pitch *= track->pitch_scale;
    const bool is_shaped = track->is_shaped || (track->emitter && track->emitter->has_parameters);
    if (is_shaped)
        tocsin_track_shape(engine, track);
    /* What is locked to music is shifted as the music is. */
    const tocsin_sound_state *host = track->is_guest ? track->sound->host : NULL;
    tocsin_track *lead = host ? tocsin_sound_lead(engine, host) : NULL;
    if (lead) {
        locate(engine, lead);
        track->bearing.pitch = lead->bearing.pitch;
    }
    track->needs_locating = is_shaped || host;
    track->needs_placing = true;
}

static inline bool is_in_earshot(const tocsin_track *track, float gain) {
    return gain > 0 || track->properties->min_gain > 0;
}

/* 0 for a track that costs the mixer nothing. */
static inline float loudness_of(const tocsin_engine *engine, const tocsin_track *track) {
    if (!track->bus->budgeted || track->is_cancelled || track->is_retired || (track->silenced & ~TOCSIN_MUTED_VIRTUAL))
        return 0;
    if (!track->is_started && track->due_frame > engine->time.now + tocsin_to_frames(engine, CLAIM_SECONDS))
        return 0;
    if (track->stop_frame <= engine->time.now && track->stop_fade_frames <= engine->mixer->declick_frames)
        return 0;
    const float fader = track->has_steady_fader ? track->fader : tocsin_track_fader(engine, track);
    const float gain = track->gain * track->bearing.gain * fader;
    return TOCSIN_CLAMP(gain, track->properties->min_gain, track->properties->max_gain) * track->bus->loudness;
}

static inline float weigh(const tocsin_engine *engine, tocsin_track *track) {
    if (!track->has_steady_fader)
        tocsin_track_note_fader(engine, track);
    return loudness_of(engine, track);
}

/* With thousands of tracks, the time goes in waiting for memory. */
static inline void fetch_ahead(const tocsin_track *soon, const tocsin_track *later) {
    tocsin_prefetch(soon->emitter);
    tocsin_prefetch(later);
    tocsin_prefetch(&later->silenced);
}

bool tocsin_track_is_counted(const tocsin_engine *engine, const tocsin_track *track) {
    return loudness_of(engine, track) > 0;
}

bool tocsin_track_is_audible(const tocsin_engine *engine, const tocsin_track *track, bool is_paused) {
    if (track->is_virtual || !tocsin_track_is_active(engine, track) ||
        (!is_paused && (track->silenced & TOCSIN_PAUSED)))
        return false;
    tocsin_bearing bearing;
    tocsin_locate(engine, track->properties, track->emitter, &bearing);
    return is_in_earshot(track, bearing.gain * track->gain * tocsin_track_fader(engine, track));
}

/* Of equals, one that has a voice keeps it; and then the older is the greater. */
static inline uint64_t key_of(const tocsin_track *track, float loudness) {
    uint32_t bits = 0;
    memcpy(&bits, &loudness, sizeof bits);
    const bool holds_voice = !track->is_virtual && (!track->is_fresh || track->replaced);
    const bool is_muted = track->bus->loudness <= 2 * TOCSIN_LEAST_LOUDNESS;
    return (uint64_t)(is_muted ? 0 : track->properties->priority + PRIORITY_BIAS) << 33 | (uint64_t)bits << 1 |
           holds_voice;
}

static inline bool is_greater(tocsin_rank a, tocsin_rank b) {
    return a.key != b.key ? a.key > b.key : (int32_t)(a.track->serial - b.track->serial) < 0;
}

/* Puts the greatest `kept` first, in linear time. */
static void select_greatest(tocsin_rank *ranks, ptrdiff_t count, ptrdiff_t kept) {
    tocsin_random random = {0};
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        const tocsin_rank pivot = ranks[first + tocsin_random_below(&random, (uint32_t)(last - first + 1))];
        ptrdiff_t low = first, high = last;
        while (low <= high) {
            while (is_greater(ranks[low], pivot))
                low++;
            while (is_greater(pivot, ranks[high]))
                high--;
            if (low <= high) {
                const tocsin_rank swapped = ranks[low];
                ranks[low++] = ranks[high];
                ranks[high--] = swapped;
            }
        }
        first = kept > high ? low : first;
        last = kept < low ? high : last;
    }
}

static void lose(tocsin_engine *engine, tocsin_track *track, tocsin_reason reason) {
    if (track->is_fresh && !track->is_started)
        tocsin_part_drop(engine, track->part, track->choice ? track->choice->file : NULL, reason);
    const tocsin_halt halt = {.frame = engine->time.now, .fade_frames = 1, .reason = reason};
    tocsin_track_stop(engine, track, &halt);
}

/* Backwards, since a track that leaves the array is replaced by the last. */
static void locate_mixed(tocsin_engine *engine) {
    const tocsin_track_array *mixed = &engine->tracks.mixed;
    for (size_t i = mixed->count; i--;) {
        tocsin_track *track = mixed->items[i];
        if (i >= FETCH_TURNS)
            fetch_ahead(mixed->items[i - FETCH_TURNS / 2], mixed->items[i - FETCH_TURNS]);
        if (!track->needs_locating && !engine->everything_moved &&
            !(track->emitter && track->emitter->moved == engine->update_serial))
            continue;
        locate(engine, track);
        if (is_in_earshot(track, track->bearing.gain) || track->is_cancelled || !track->bus->budgeted)
            continue;
        if (!track->properties->drop_over_budget)
            tocsin_track_set_virtual(engine, track, true, TOCSIN_REASON_INAUDIBLE);
        else if (track->is_fresh && !track->is_started && !track->properties->looping)
            lose(engine, track, TOCSIN_REASON_INAUDIBLE);
    }
    engine->everything_moved = false;
}

static void refuse_too_many_exempt(tocsin_engine *engine) {
    const tocsin_track_array *mixed = &engine->tracks.mixed;
    if (mixed->count <= MOST_EXEMPT || tocsin_list_is_empty(&engine->tracks.fresh))
        return;
    size_t count = 0;
    for (size_t i = 0; i < mixed->count; i++)
        count += !mixed->items[i]->bus->budgeted && !mixed->items[i]->is_cancelled && !mixed->items[i]->is_retired;
    for (size_t i = mixed->count; i-- && count > MOST_EXEMPT;) {
        tocsin_track *track = mixed->items[i];
        if (!track->bus->budgeted && track->is_fresh && !track->is_started && !track->is_cancelled) {
            lose(engine, track, TOCSIN_REASON_BUDGET);
            count--;
        }
    }
}

/* A lone virtual track may drift, since nobody can tell. */
static bool has_fellows(const tocsin_track *track) {
    const tocsin_sound_state *sound = track->sound;
    return sound->tracks.next != sound->tracks.previous || sound->host || !tocsin_list_is_empty(&sound->guests);
}

/* Adds the virtual tracks that could beat `least`. */
static size_t add_challengers(tocsin_engine *engine, size_t count, uint64_t least) {
    tocsin_tracks *tracks = &engine->tracks;
    const size_t all = tracks->virtuals.count;
    const size_t share = TOCSIN_MAX(TOCSIN_MIN(all, FEW_VIRTUALS), all / VIRTUAL_SHARES);
    for (size_t i = 0; i < share; i++) {
        tracks->next_virtual = tracks->next_virtual + 1 < all ? tracks->next_virtual + 1 : 0;
        tocsin_track *const *at = &tracks->virtuals.items[tracks->next_virtual], *track = *at;
        if (tracks->next_virtual + FETCH_TURNS < all)
            fetch_ahead(at[FETCH_TURNS / 2], at[FETCH_TURNS]);
        locate(engine, track);
        if (track->bearing.pitch != track->placed_pitch && has_fellows(track))
            tracks->repitched.items[tracks->repitched.count++] = track;
        const float loudness = weigh(engine, track);
        const uint64_t key = key_of(track, loudness * CHALLENGER_HANDICAP);
        if (loudness > 0 && key > least)
            tracks->ranks.items[count++] = (tocsin_rank){key, track};
    }
    return count;
}

void tocsin_tracks_rank(tocsin_engine *engine) {
    tocsin_tracks *tracks = &engine->tracks;
    const size_t voices = engine->desc.voices;
    tracks->repitched.count = 0;
    locate_mixed(engine);
    refuse_too_many_exempt(engine);
    if (tracks->mixed.count <= voices && !tracks->virtuals.count)
        return;
    tocsin_rank *ranks = tracks->ranks.items;
    size_t count = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < tracks->mixed.count; i++) {
        tocsin_track *track = tracks->mixed.items[i];
        const float loudness = weigh(engine, track);
        if (loudness > 0) {
            ranks[count] = (tocsin_rank){key_of(track, loudness), track};
            least = TOCSIN_MIN(least, ranks[count].key);
            count++;
        }
    }
    count = add_challengers(engine, count, count < voices ? 0 : least);
    if (count > voices)
        select_greatest(ranks, (ptrdiff_t)count, (ptrdiff_t)voices);
    for (size_t i = 0; i < count; i++) {
        tocsin_track *track = ranks[i].track;
        if ((i >= voices) == track->is_virtual)
            continue;
        if (i >= voices && track->properties->drop_over_budget)
            lose(engine, track, TOCSIN_REASON_BUDGET);
        else
            tocsin_track_set_virtual(engine, track, i >= voices,
                                     i >= voices ? TOCSIN_REASON_BUDGET : TOCSIN_REASON_NONE);
    }
}
