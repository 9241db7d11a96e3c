#include "engine/voices/budget.h"

#include "base/bits.h"
#include "base/random.h"
#include "engine/voices/controls.h"
#include "engine/voices/indirect.h"
#include "engine/voices/life.h"
#include "engine/voices/own.h"
#include "engine/voices/shaping.h"

#include <stdlib.h>
#include <string.h>

/* A virtual voice must be this much louder than a real one to take its place, so that two do not keep swapping. */
#define CHALLENGER_HANDICAP 0.9F
/* A scheduled voice needs its place from this long before it starts. */
#define CLAIM_SECONDS 0.05
/* A voice under -60 dB, such as a line from far away, makes no room for itself; nor does one whose bus is off. */
#define LEAST_DUCKING_GAIN 1e-3F
#define LEAST_DUCKING_LOUDNESS 1e-6F

enum {
    /* With more virtual voices than this, each update reconsiders only a share of them. */
    FEW_VIRTUALS = 768,
    FEW_VIRTUALS_IN_LEVEL = 256, /* where locating one costs more */
    VIRTUAL_SHARES = 12,
    /* On the buses outside the budget, where a mod could otherwise put any number. */
    MOST_EXEMPT = 1024,
    PRIORITY_BIAS = 1 << 24,
    FETCH_TURNS = 16,
};

/* ---- Locating ---- */

/* The voice of its leader's group that a follower goes by, or NULL. */
static tocsin_voice_state *find_leader(const tocsin_voices *voices, const tocsin_voice_state *follower) {
    const tocsin_voice_group *group = tocsin_group_leader(follower->group);
    tocsin_voice_state *leader = tocsin_voices_find(voices, follower->extra->timing.leader);
    if (!group || (leader && leader->group == group && tocsin_voice_is_active(voices, leader)))
        return group ? leader : NULL;
    TOCSIN_EACH_VOICE (tocsin_voice_state, voice, group)
        if (voice->has_begun && tocsin_voice_is_active(voices, voice))
            return voice;
    return NULL;
}

static inline void find_path(const tocsin_voices *voices, tocsin_voice_state *voice) {
    if (voices->space->rooms.level)
        tocsin_indirect_find_path(voices, voice);
    else
        tocsin_find_path(&voices->space->listeners, voice->properties, voice->emitter, &voice->path);
    voice->path.pitch *= voice->pitch_scale;
}

static void locate(const tocsin_voices *voices, tocsin_voice_state *voice);

/* For the few that follow curves or music, or are among rooms. They are located again at every update. */
static void locate_further(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const bool is_shaped = voice->settings->is_shaped || voice->extra->filters || tocsin_voice_is_indirect(voice) ||
                           (voice->emitter && voice->emitter->has_parameters);
    if (voice->settings->has_own && is_shaped && tocsin_voices_follow_curves(voices, voice))
        find_path(voices, voice);
    /* If a new bank has taken its shaping away, the mixer must still be told. */
    if (is_shaped || voice->extra->low_pass_hz != 0)
        tocsin_shape_voice(voices, voice);
    /* What is locked to music is shifted as the music is. */
    tocsin_voice_state *leader = voice->is_follower ? find_leader(voices, voice) : NULL;
    if (leader) {
        /* The leader's own turn, in which it is placed, may be still to come. */
        const bool needs_locating = leader->needs_locating;
        locate(voices, leader);
        leader->needs_locating |= needs_locating;
        voice->path.pitch = leader->path.pitch;
    }
    voice->needs_locating = is_shaped || (voice->is_follower && tocsin_group_leader(voice->group));
}

static inline void locate(const tocsin_voices *voices, tocsin_voice_state *voice) {
    if (voice->is_frozen)
        return;
    find_path(voices, voice);
    const bool is_plain = !voice->needs_locating || (!voice->settings->is_shaped &&
                                                     voice->extra == &tocsin_plain_voice_extra && !voice->is_follower);
    if (is_plain && !(voice->emitter && voice->emitter->has_parameters))
        voice->needs_locating = false;
    else
        locate_further(voices, voice);
}

static inline bool is_in_earshot(const tocsin_voice_state *voice, float gain) {
    return gain > 0 || voice->properties->min_gain > 0;
}

/* With thousands of voices, the time goes in waiting for memory. */
static inline void fetch_ahead(const tocsin_voice_state *soon, const tocsin_voice_state *later) {
    tocsin_prefetch(soon->emitter);
    tocsin_prefetch(later);
    tocsin_prefetch(&later->path);
}

/* ---- Weighing ---- */

/* After distance, and before the buses. */
static inline float level_of(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const float fader = voice->has_steady_fader ? voice->fader : tocsin_voices_fader(voices, voice);
    const float gain = voice->gain * voice->path.gain * fader;
    return TOCSIN_CLAMP(gain, voice->properties->min_gain, voice->properties->max_gain);
}

/* 0 for a voice that costs the mixer nothing. */
static inline float loudness_of(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_time *time = voices->time;
    if (!voice->bus->budgeted || voice->phase == TOCSIN_VOICE_CANCELLED || voice->is_replaced ||
        (voice->silenced & ~TOCSIN_MUTED_VIRTUAL))
        return 0;
    if (!voice->has_begun && voice->due_frame > time->now + tocsin_time_frames(time, CLAIM_SECONDS))
        return 0;
    if (voice->stop_frame <= time->now && voice->stop_fade_frames <= voices->outbox->mixer->declick_frames)
        return 0;
    return level_of(voices, voice) * voice->bus->loudness;
}

static inline float weigh(const tocsin_voices *voices, tocsin_voice_state *voice) {
    if (!voice->has_steady_fader)
        tocsin_voices_note_fader(voices, voice);
    return loudness_of(voices, voice);
}

/* Of equals, one that is mixed stays so; and then the older is the greater. */
static inline uint64_t key_of(const tocsin_voice_state *voice, float loudness) {
    uint32_t bits = 0;
    memcpy(&bits, &loudness, sizeof bits);
    const bool is_mixed = !voice->is_virtual && (tocsin_voice_is_sent(voice) || voice->extra->replaced.serial);
    const bool is_muted = voice->bus->loudness <= 2 * TOCSIN_LEAST_LOUDNESS;
    return (uint64_t)(is_muted ? 0 : voice->properties->priority + PRIORITY_BIAS) << 33 | (uint64_t)bits << 1 |
           is_mixed;
}

static inline bool is_greater(tocsin_rank a, tocsin_rank b) {
    return a.key != b.key ? a.key > b.key : (int32_t)(a.voice->serial - b.voice->serial) < 0;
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

/* ---- Verdicts ---- */

static bool is_unheard(const tocsin_voice_state *voice) {
    return voice->phase == TOCSIN_VOICE_PENDING && !voice->has_begun;
}

static void lose(tocsin_voices *voices, tocsin_voice_state *voice, tocsin_reason reason) {
    voices->verdicts.items[voices->verdicts.count++] =
        (tocsin_verdict){voice, is_unheard(voice) ? TOCSIN_EVENT_DROP : TOCSIN_EVENT_END, reason};
    tocsin_voices_stop(voices, voice, voices->time->now, 1, reason);
    /* One that was in a longer fade has had it cut short, and must not be counted for the rest of that. */
    voice->stop_fade_frames = 1;
}

static void set_virtual(tocsin_voices *voices, tocsin_voice_state *voice, bool is_virtual, tocsin_reason reason) {
    tocsin_voices_delist(voices, voice);
    voice->is_virtual = is_virtual;
    tocsin_voices_enlist(voices, voice);
    tocsin_voices_sync_silence(voices, voice);
    tocsin_samples_set_virtual(voices->assets, voice->source, is_virtual);
    if (!is_virtual && tocsin_voice_is_sent(voice))
        voices->moved.items[voices->moved.count++] = voice;
    voices->verdicts.items[voices->verdicts.count++] =
        (tocsin_verdict){voice, is_virtual ? TOCSIN_EVENT_VIRTUAL : TOCSIN_EVENT_REAL, reason};
}

/* Backwards, since a voice that leaves the array is replaced by the last. */
static void locate_mixed(tocsin_voices *voices) {
    tocsin_voice_state *const *mixed = voices->mixed.items;
    for (size_t i = voices->mixed.count; i--;) {
        tocsin_voice_state *voice = mixed[i];
        if (i >= FETCH_TURNS)
            fetch_ahead(mixed[i - FETCH_TURNS / 2], mixed[i - FETCH_TURNS]);
        if ((!voice->needs_locating && !tocsin_space_has_moved(voices->space, voice->emitter)) || voice->is_frozen)
            continue;
        locate(voices, voice);
        if (tocsin_voice_is_sent(voice))
            voices->moved.items[voices->moved.count++] = voice;
        if (is_in_earshot(voice, voice->path.gain) || voice->phase == TOCSIN_VOICE_CANCELLED || !voice->bus->budgeted)
            continue;
        if (!voice->properties->drop_over_budget)
            set_virtual(voices, voice, true, TOCSIN_REASON_INAUDIBLE);
        else if (is_unheard(voice) && !voice->properties->looping)
            lose(voices, voice, TOCSIN_REASON_INAUDIBLE);
    }
}

static void refuse_too_many_exempt(tocsin_voices *voices) {
    const tocsin_voice_array *mixed = &voices->mixed;
    if (mixed->count <= MOST_EXEMPT || !voices->pending.count)
        return;
    size_t count = 0;
    for (size_t i = 0; i < mixed->count; i++) {
        const tocsin_voice_state *voice = mixed->items[i];
        count += !voice->bus->budgeted && voice->phase != TOCSIN_VOICE_CANCELLED && !voice->is_replaced;
    }
    for (size_t i = mixed->count; i-- && count > MOST_EXEMPT;) {
        if (!mixed->items[i]->bus->budgeted && is_unheard(mixed->items[i])) {
            lose(voices, mixed->items[i], TOCSIN_REASON_BUDGET);
            count--;
        }
    }
}

/* A lone virtual voice may drift, since nobody can tell. */
static bool has_fellows(const tocsin_voice_state *voice) {
    const tocsin_voice_group *group = voice->group;
    return group->voices.next != group->voices.previous ||
           (group->extra && (group->extra->leader || !tocsin_list_is_empty(&group->extra->followers)));
}

/* Adds the virtual voices that could beat `least`. */
static size_t add_challengers(tocsin_voices *voices, size_t count, uint64_t least) {
    const size_t all = voices->virtuals.count;
    const size_t few = voices->space->rooms.level ? FEW_VIRTUALS_IN_LEVEL : FEW_VIRTUALS;
    const size_t share = TOCSIN_MAX(TOCSIN_MIN(all, few), all / VIRTUAL_SHARES);
    size_t next = voices->next_virtual;
    for (size_t i = 0; i < share; i++) {
        next = next + 1 < all ? next + 1 : 0;
        tocsin_voice_state *const *at = &voices->virtuals.items[next], *voice = *at;
        if (next + FETCH_TURNS < all)
            fetch_ahead(at[FETCH_TURNS / 2], at[FETCH_TURNS]);
        locate(voices, voice);
        if (voice->path.pitch != voice->placed_pitch && has_fellows(voice))
            voices->repitched.items[voices->repitched.count++] = voice;
        const float loudness = weigh(voices, voice);
        const uint64_t key = key_of(voice, loudness * CHALLENGER_HANDICAP);
        if (loudness > 0 && key > least)
            voices->ranks.items[count++] = (tocsin_rank){key, voice};
    }
    voices->next_virtual = next;
    return count;
}

void tocsin_budget_update(tocsin_voices *voices) {
    const size_t budget = voices->budget;
    voices->moved.count = voices->repitched.count = voices->verdicts.count = 0;
    locate_mixed(voices);
    refuse_too_many_exempt(voices);
    if (voices->mixed.count <= budget && !voices->virtuals.count)
        return;
    tocsin_rank *ranks = voices->ranks.items;
    size_t count = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < voices->mixed.count; i++) {
        tocsin_voice_state *voice = voices->mixed.items[i];
        const float loudness = weigh(voices, voice);
        if (loudness > 0) {
            ranks[count] = (tocsin_rank){key_of(voice, loudness), voice};
            least = TOCSIN_MIN(least, ranks[count].key);
            count++;
        }
    }
    count = add_challengers(voices, count, count < budget ? 0 : least);
    if (count > budget)
        select_greatest(ranks, (ptrdiff_t)count, (ptrdiff_t)budget);
    for (size_t i = 0; i < count; i++) {
        tocsin_voice_state *voice = ranks[i].voice;
        if ((i >= budget) == voice->is_virtual)
            continue;
        if (i >= budget && voice->properties->drop_over_budget)
            lose(voices, voice, TOCSIN_REASON_BUDGET);
        else
            set_virtual(voices, voice, i >= budget, i >= budget ? TOCSIN_REASON_BUDGET : TOCSIN_REASON_NONE);
    }
}

/* ---- For obstruction ---- */

void tocsin_budget_locate(const tocsin_voices *voices, tocsin_voice_state *voice) {
    voice->needs_locating = true;
    locate(voices, voice);
}

float tocsin_budget_level(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    return level_of(voices, voice);
}

static int compare_ranks(const void *first, const void *second) {
    const tocsin_rank *a = first, *b = second;
    return is_greater(*b, *a) - is_greater(*a, *b);
}

size_t tocsin_budget_sort_greatest(tocsin_rank *ranks, size_t count, size_t most) {
    if (most && count > most)
        select_greatest(ranks, (ptrdiff_t)count, (ptrdiff_t)most);
    count = TOCSIN_MIN(count, most);
    if (count > 1)
        qsort(ranks, count, sizeof *ranks, compare_ranks);
    return count;
}

/* ---- What is heard ---- */

uint32_t tocsin_budget_count_real(const tocsin_voices *voices) {
    uint32_t count = 0;
    for (size_t i = 0; i < voices->mixed.count; i++)
        count += tocsin_voice_is_sent(voices->mixed.items[i]) && loudness_of(voices, voices->mixed.items[i]) > 0;
    return count;
}

bool tocsin_budget_is_file_audible(const tocsin_voices *voices, const tocsin_asset *asset, bool is_paused) {
    for (size_t i = tocsin_asset_is_in_use(asset) ? voices->mixed.count : 0; i--;) {
        const tocsin_voice_state *voice = voices->mixed.items[i];
        if (!tocsin_samples_share_file(voice->source, asset) || !tocsin_voice_is_active(voices, voice) ||
            (!is_paused && (voice->silenced & TOCSIN_PAUSED)))
            continue;
        tocsin_path path;
        tocsin_hear(voices->space, voice->properties, voice->emitter, &path);
        if (is_in_earshot(voice, path.gain * voice->gain * tocsin_voices_fader(voices, voice)))
            return true;
    }
    return false;
}

void tocsin_budget_duck(const tocsin_voices *voices) {
    if (!tocsin_ducks_begin(voices->mix))
        return;
    const int64_t soon_frame = voices->time->now + voices->time->cadence.timebase.single_frames;
    for (size_t i = 0; i < voices->mixed.count; i++) {
        const tocsin_voice_state *voice = voices->mixed.items[i];
        if (voice->bus->is_sounding || (!voice->has_begun && voice->due_frame > soon_frame) || voice->silenced ||
            !tocsin_voice_is_active(voices, voice))
            continue;
        const float level = level_of(voices, voice);
        if (level >= LEAST_DUCKING_GAIN && level * voice->bus->loudness >= LEAST_DUCKING_LOUDNESS)
            tocsin_ducks_note_sounding(voice->bus);
    }
    tocsin_ducks_finish(voices->mix);
}
