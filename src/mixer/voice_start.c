/* From a start command to a voice whose time runs: waiting for files, and joining in phase. */
#include "mixer/mixer.h"

#include "base/bits.h"
#include "mixer/checkpoint.h"
#include "mixer/voice_tick.h"

#include <math.h>
#include <string.h>

void tocsin_voice_page_add(tocsin_mixer *mixer, tocsin_voice_page *last, tocsin_voice_page *page) {
    for (uint32_t i = 0; i < TOCSIN_PAGE_VOICES; i++) {
        page->voices[i].page = page;
        page->voices[i].index = i;
    }
    page->number = last ? last->number + 1 : 0;
    TOCSIN_STORE(last ? &last->next : &mixer->pages, page);
}

static void reset(tocsin_voice *voice, const tocsin_voice_start *start) {
    const size_t kept_from = offsetof(tocsin_voice, page), kept_to = offsetof(tocsin_voice, routes);
    tocsin_clear(voice, kept_from);
    tocsin_clear((char *)voice + kept_to, offsetof(tocsin_voice, motion_version) - kept_to);
    voice->start = *start;
    voice->source = start->source;
    voice->silenced = start->silenced;
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++)
        voice->gains[slot] = tocsin_ramp_steady(1);
    for (size_t slot = 0; slot < TOCSIN_PITCH_SLOTS; slot++)
        voice->pitches[slot] = tocsin_ramp_steady(1);
    voice->gains[TOCSIN_GAIN_SOUND] = tocsin_ramp_steady(start->sound_gain);
    voice->gains[TOCSIN_GAIN_GATE] = tocsin_ramp_steady(start->silenced ? 0 : 1);
    voice->pitches[TOCSIN_PITCH_SOUND] = tocsin_ramp_steady(start->sound_pitch);
    voice->placement_pitch = 1;
    voice->bounds_glide = voice->stops_by_power = voice->fades_out_by_power = false;
    voice->has_image = voice->is_wide = voice->is_bed = false;
    voice->routes[0] = (tocsin_route){.bus = start->bus, .level_from = 1, .level_to = 1};
    voice->route_count = 1;
    voice->retire_frame = voice->leave_frame = voice->stop_frame = voice->freeze_frame = TOCSIN_NEVER;
    voice->wait_paused_frame = TOCSIN_NEVER;
    voice->stop_seconds = INFINITY;
}

static void take_details(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_voice_details *details) {
    voice->entry = details->entry;
    memcpy(voice->gains, details->gains, sizeof details->gains);
    memcpy(voice->pitches, details->pitches, sizeof details->pitches);
    /* A fade that the game began with the play begins now, however long the batch took to come. */
    for (size_t slot = TOCSIN_GAIN_LAYER; slot <= TOCSIN_GAIN_SOUND; slot++) {
        tocsin_ramp *ramp = &voice->gains[slot];
        if (ramp->end_frame && ramp->start_frame == details->made_frame) {
            ramp->end_frame += mixer->frame - ramp->start_frame;
            ramp->start_frame = mixer->frame;
        }
    }
    for (size_t i = 0; i < details->send_count; i++)
        voice->routes[voice->route_count++].bus = details->sends[i];
    voice->centred_routes = details->centred_routes;
    voice->meter = details->meter;
    voice->meter_gain = details->meter_gain;
}

static inline void make_live(const tocsin_mixer *mixer, const tocsin_voice_start *start,
                             const tocsin_voice_details *details) {
    tocsin_voice *voice = start->voice;
    reset(voice, start);
    if (details)
        take_details(mixer, voice, details);
    voice->page->live |= 1ULL << voice->index;
    voice->page->wake_frames[voice->index] = TOCSIN_NEVER;
    voice->frame = mixer->frame;
    voice->pause_holds_wait = !voice->entry.is_replacement && !voice->entry.is_never_held;
    if ((start->silenced & TOCSIN_PAUSED) && voice->pause_holds_wait && start->frame > mixer->frame)
        voice->wait_paused_frame = mixer->frame;
}

static void add_waiting(tocsin_mixer *mixer, tocsin_voice *voice) {
    *(mixer->last_waiting ? &mixer->last_waiting->next_waiting : &mixer->first_waiting) = voice;
    mixer->last_waiting = voice;
}

void tocsin_voice_admit(tocsin_mixer *mixer, const tocsin_voice_start *start, const tocsin_voice_details *details) {
    make_live(mixer, start, details);
    add_waiting(mixer, start->voice);
}

/* A frame that passed during a pause is not missed: the end of the pause moves it on. */
static int64_t first_frame_from(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frame) {
    return voice->wait_paused_frame != TOCSIN_NEVER ? frame : TOCSIN_MAX(frame, mixer->frame);
}

/* Whether it goes on from the very place of the voice that it replaces. */
static bool keeps_time(const tocsin_voice *voice) {
    return voice->entry.leader && voice->entry.leader == voice->entry.replaced;
}

/* Its own time as its entry gives it, counted from the head of its file. */
static double entry_seconds(const tocsin_voice *voice) {
    const tocsin_voice_entry *entry = &voice->entry;
    if (keeps_time(voice))
        return 0;
    const double seconds =
        entry->seconds + (entry->by_entry ? (double)voice->source->entry_frame / tocsin_voice_rate_hz(voice) : 0);
    const bool is_too_short = entry->begin_seconds > 0 && tocsin_voice_begin_position(voice) == 0;
    return is_too_short ? seconds - entry->begin_seconds : seconds;
}

/* Returns the voice's own time. */
static double follow(tocsin_mixer *mixer, tocsin_voice *voice, tocsin_voice *leader) {
    tocsin_voice_advance(leader, mixer->frame);
    tocsin_voice_wake(leader);
    const double leader_hz = tocsin_voice_rate_hz(leader);
    double offset_seconds = entry_seconds(voice);
    if (voice->entry.follows_end) {
        offset_seconds -= (double)tocsin_samples_exit(leader->source) / leader_hz;
        offset_seconds += leader->entry.overlaps ? tocsin_voice_end_fade_seconds(leader) : 0;
    }
    memcpy(voice->pitches, leader->pitches, sizeof voice->pitches);
    voice->placement_pitch = leader->placement_pitch;
    voice->pitch_pace = leader->pitch_pace;
    voice->wait_paused_frame = leader->wait_paused_frame;
    voice->pause_holds_wait = leader->pause_holds_wait;
    voice->first_frame = first_frame_from(mixer, voice, leader->first_frame);
    voice->silenced = (uint8_t)((voice->silenced & ~TOCSIN_PAUSED) | (leader->silenced & TOCSIN_PAUSED));
    voice->gains[TOCSIN_GAIN_GATE] = tocsin_ramp_steady(voice->silenced ? 0 : 1);
    voice->freeze_frame = leader->freeze_frame;
    voice->paused_position = (leader->paused_position / leader_hz + offset_seconds) * tocsin_voice_rate_hz(voice);
    return tocsin_voice_position(leader) / leader_hz + offset_seconds;
}

/* Sets the voice's time, and returns how many frames late it is. */
static int64_t set_time(tocsin_mixer *mixer, tocsin_voice *voice) {
    const tocsin_voice_start *start = &voice->start;
    const tocsin_voice_entry *entry = &voice->entry;
    const double rate_hz = tocsin_voice_rate_hz(voice);
    if (tocsin_voice_is(entry->leader, entry->leader_serial) && entry->leader->launched) {
        const double position = follow(mixer, voice, entry->leader) * rate_hz;
        tocsin_voice_move_to(voice, position);
        return llround(fmax(position - tocsin_voice_begin_position(voice), 0) /
                       tocsin_voice_speed(mixer, voice, mixer->frame, NULL));
    }
    voice->first_frame = first_frame_from(mixer, voice, start->frame);
    voice->freeze_frame = TOCSIN_NEVER;
    const int64_t late_frames = start->frame == TOCSIN_NOW ? 0 : voice->first_frame - start->frame;
    /* With its leader gone there is nothing to be in phase with. */
    double position = entry->leader ? tocsin_voice_begin_position(voice) : entry_seconds(voice) * rate_hz;
    position = position > 0 || entry->by_entry ? round(position) : position;
    tocsin_voice_move_to(voice, position + (double)late_frames * tocsin_voice_speed(mixer, voice, mixer->frame, NULL));
    return voice->position > 0 ? late_frames : 0;
}

/* A voice that is still waiting for its file when its replacement's turn has come will never sound. */
static void skip_unlaunched(const tocsin_mixer *mixer, tocsin_voice_entry *entry) {
    while (tocsin_voice_is(entry->replaced, entry->replaced_serial) && !entry->replaced->launched &&
           entry->replaced->entry.replaced) {
        tocsin_voice *skipped = entry->replaced;
        entry->replaced = skipped->entry.replaced;
        entry->replaced_serial = skipped->entry.replaced_serial;
        skipped->entry.replaced = NULL;
        skipped->retire_frame = skipped->stop_frame = mixer->frame;
    }
}

/* Only two voices are ever in a crossfade, so their gains add up to 1. A replacement that comes during one keeps time
 * in silence until it is over; and if it is replaced in turn before that, it hands on its place in the queue. */
static void retire_replaced(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t frame) {
    if (frame <= mixer->frame)
        skip_unlaunched(mixer, &voice->entry);
    tocsin_voice *replaced = voice->entry.replaced;
    const int64_t declick_frames = mixer->declick_frames;
    voice->enter_frame = frame;
    voice->crossfade_frames = declick_frames;
    if (!tocsin_voice_is(replaced, voice->entry.replaced_serial))
        return;
    replaced->crossfade_frames = declick_frames;
    const bool has_entered = frame > replaced->enter_frame;
    if (replaced->launched && replaced->entry.is_replacement)
        voice->enter_frame =
            TOCSIN_CLAMP(replaced->enter_frame + (has_entered ? declick_frames : 0), frame, frame + declick_frames);
    tocsin_voice_disturb(mixer, replaced);
    replaced->retire_frame = TOCSIN_MIN(replaced->retire_frame, frame);
    replaced->leave_frame = TOCSIN_MIN(replaced->leave_frame, has_entered ? voice->enter_frame : frame);
}

/* Two voices that differ in their passes sound alike until one of them ends, so their crossfade must be over by then.
 */
static void cross_before(const tocsin_mixer *mixer, tocsin_voice *voice, tocsin_voice *replaced, int64_t end) {
    const tocsin_tick now = {.voice = voice, .speed = tocsin_voice_speed(mixer, voice, mixer->frame, NULL)};
    const int64_t left = end - voice->position - tocsin_tick_reach_frames(&now);
    const double frames = (double)left / now.speed - (double)(voice->enter_frame - mixer->frame);
    if (end > voice->position)
        voice->crossfade_frames = replaced->crossfade_frames =
            (int64_t)TOCSIN_CLAMP(frames, 1, (double)mixer->declick_frames);
}

/* A filter that began afresh would take a moment to settle. */
static void take_filters(tocsin_voice *voice, const tocsin_voice *replaced) {
    if (voice->filters && replaced->filters && replaced->audible &&
        !tocsin_voice_filter_is_gliding(replaced->filters) && voice->low_pass_hz == replaced->low_pass_hz &&
        voice->high_pass_hz == replaced->high_pass_hz && voice->scale == replaced->scale &&
        tocsin_voice_signals(voice) == tocsin_voice_signals(replaced))
        memcpy(voice->filters, replaced->filters, tocsin_voice_signals(voice) * sizeof *voice->filters);
}

/* Having taken the time of the voice that it replaces, it goes by the pitch and the pause of its own bus. */
static void take_over(const tocsin_mixer *mixer, tocsin_voice *voice, tocsin_voice *replaced, tocsin_ramp bus_pitch,
                      uint32_t silenced) {
    const int64_t end = tocsin_extent_end(&voice->source->extent),
                  old_end = tocsin_extent_end(&replaced->source->extent);
    voice->drain_position = replaced->drain_position;
    take_filters(voice, replaced);
    if (end != old_end) {
        cross_before(mixer, voice, replaced, TOCSIN_MIN(end, old_end));
    } else if (replaced->end_fading && replaced->stop_frame == TOCSIN_NEVER) {
        voice->gains[TOCSIN_GAIN_FADE_OUT] = replaced->gains[TOCSIN_GAIN_FADE_OUT];
        voice->fades_out_by_power = replaced->fades_out_by_power;
        voice->end_fading = true;
    }
    if (replaced->start.bus == voice->start.bus)
        return;
    voice->pitches[TOCSIN_PITCH_BUS] = bus_pitch;
    tocsin_voice_set_silenced(mixer, voice,
                              (voice->silenced & ~(uint32_t)TOCSIN_PAUSED_BY_BUS) | (silenced & TOCSIN_PAUSED_BY_BUS));
}

static void take_file(const tocsin_mixer *mixer, tocsin_voice *voice) {
    if (voice->source->channels > 1)
        tocsin_voice_start_image(voice);
    else
        voice->has_image = false;
    voice->centred_routes = voice->start.panned ? voice->centred_routes : 0;
    voice->scale = voice->source->scale;
    tocsin_voice_map_lanes(mixer, voice);
    tocsin_voice_aim_filters(mixer, voice, 0);
    if (voice->indirect)
        tocsin_voice_start_indirect(mixer, voice);
}

/* False if it has ended instead. */
static bool launch_resumed(tocsin_mixer *mixer, tocsin_voice *voice) {
    if (TOCSIN_LOAD(&voice->source->state) != TOCSIN_SAMPLES_READY) {
        tocsin_voice_end(mixer, voice, mixer->frame);
        return false;
    }
    tocsin_checkpoint_set_time(mixer, voice);
    take_file(mixer, voice);
    voice->launched = true;
    tocsin_voice_disturb(mixer, voice);
    return true;
}

void tocsin_voice_resume(tocsin_mixer *mixer, const tocsin_resumption *resumption) {
    tocsin_voice *voice = resumption->start.voice;
    make_live(mixer, &resumption->start, &resumption->details);
    tocsin_checkpoint_apply(mixer, voice, resumption);
    if (TOCSIN_LOAD(&voice->source->state) == TOCSIN_SAMPLES_LOADING)
        add_waiting(mixer, voice);
    else if (!launch_resumed(mixer, voice))
        return;
    tocsin_checkpoint_pan(mixer, voice);
    if (!voice->launched)
        return;
    tocsin_checkpoint_filter(voice);
    /* The commands that follow must find it moving and audible, as they would have found the voice that was saved. */
    if (tocsin_voice_tick(mixer, voice))
        tocsin_checkpoint_level(mixer, voice);
}

/* What was to follow the end of a file that failed follows the one before it, and does not start over that. */
static void pass_leader_on(const tocsin_voice *voice) {
    if (!voice->entry.follows_end)
        return;
    for (tocsin_voice *next = voice->next_waiting; next && next->start.play == voice->start.play;
         next = next->next_waiting) {
        if (next->entry.follows_end && next->entry.leader == voice) {
            next->entry.leader = voice->entry.leader;
            next->entry.leader_serial = voice->entry.leader_serial;
        }
    }
}

static void launch(tocsin_mixer *mixer, tocsin_voice *voice) {
    if (voice->resumption) {
        launch_resumed(mixer, voice);
        return;
    }
    tocsin_voice *replaced = keeps_time(voice) ? voice->entry.leader : NULL;
    const bool is_there = tocsin_voice_is(replaced, voice->entry.leader_serial) && replaced->launched;
    /* A sound that came to its end meanwhile must not begin again. */
    const bool is_too_late = replaced && !is_there && voice->entry.is_replacement;
    const tocsin_ramp bus_pitch = voice->pitches[TOCSIN_PITCH_BUS];
    const uint32_t silenced = voice->silenced;
    if (voice->stop_frame != TOCSIN_NEVER || is_too_late ||
        TOCSIN_LOAD(&voice->source->state) != TOCSIN_SAMPLES_READY) {
        pass_leader_on(voice);
        retire_replaced(mixer, voice, TOCSIN_MAX(voice->start.frame, mixer->frame));
        tocsin_voice_end(mixer, voice, mixer->frame);
        return;
    }
    voice->frame = voice->tick_frame = mixer->frame;
    voice->late_frames = set_time(mixer, voice);
    voice->entry.is_replacement &= voice->position >= 0;
    if (voice->entry.is_replacement && tocsin_voice_is(voice->entry.replaced, voice->entry.replaced_serial)) {
        voice->gains[TOCSIN_GAIN_FADE_IN] = voice->entry.replaced->gains[TOCSIN_GAIN_FADE_IN];
        voice->paused_frame = voice->entry.replaced->paused_frame;
    }
    tocsin_voice_find_marks(mixer, voice, (double)voice->position);
    take_file(mixer, voice);
    retire_replaced(mixer, voice, voice->first_frame);
    voice->launched = true;
    if (is_there)
        take_over(mixer, voice, replaced, bus_pitch, silenced);
    tocsin_voice_disturb(mixer, voice);
}

static bool must_wait(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    /* One that was resumed in the middle of a long fade-out has the rest of it still to play. */
    if (voice->stop_frame != TOCSIN_NEVER && (!voice->resumption || voice->stop_frame <= mixer->frame))
        return false;
    const tocsin_voice *leader = voice->entry.leader;
    return TOCSIN_LOAD(&voice->source->state) == TOCSIN_SAMPLES_LOADING ||
           (tocsin_voice_is(leader, voice->entry.leader_serial) && !leader->launched &&
            (leader->start.play != voice->start.play || leader->resumption));
}

void tocsin_voices_launch(tocsin_mixer *mixer) {
    tocsin_voice **link = &mixer->first_waiting;
    mixer->last_waiting = NULL;
    while (*link) {
        bool waits = false;
        tocsin_voice *last = *link;
        for (tocsin_voice *voice = *link; voice && voice->start.play == last->start.play; voice = voice->next_waiting) {
            waits |= must_wait(mixer, voice);
            last = voice;
        }
        const tocsin_voice *after = last->next_waiting;
        while (*link != after) {
            tocsin_voice *voice = *link;
            /* A scheduled voice does not wait for its fellows: they will join it in phase. */
            if (voice->start.frame != TOCSIN_NOW && !voice->entry.leader ? must_wait(mixer, voice) : waits) {
                mixer->last_waiting = voice;
                link = &voice->next_waiting;
            } else {
                *link = voice->next_waiting;
                launch(mixer, voice);
            }
        }
    }
}
