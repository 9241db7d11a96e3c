/* What gain, pitch and pause on a sound, an emitter or a bus mean for each track, now or at a frame. */
#include "engine/control.h"

#include <math.h>

/* A greater change is meant as a jump, such as a gate or the next note. The second is just under a semitone. */
#define GREATEST_GRADUAL_GAIN 0.1
#define GREATEST_GRADUAL_PITCH_SHARE 0.055

static const tocsin_controls at_rest = {.gain = {1, 1, 0, 0}, .pitch = {1, 1, 0, 0}};

/* ---- What holds for a track ---- */

static const tocsin_controls *emitter_controls(const tocsin_sound_state *sound) {
    return sound->emitter ? &sound->emitter->extra->controls : &at_rest;
}

static tocsin_ramp *layer_gain(const tocsin_sound_state *sound, uint64_t layer_id) {
    return tocsin_named_ramp_find(&sound->layer_gains, layer_id);
}

/* The sound and the bus whose pitch and pause a track follows. */
static const tocsin_sound_state *clock_sound(const tocsin_track *track) {
    return track->sound->host ? track->sound->host : track->sound;
}

static const tocsin_bus_state *clock_bus(const tocsin_track *track) {
    return track->sound->host ? track->sound->host_bus : track->bus;
}

/* The two below see the buses as they would be after `change`, which may be NULL. */

static bool is_bus_paused(const tocsin_bus_state *bus, const tocsin_change *change) {
    for (; bus; bus = bus->parent)
        if (change && change->subject.bus == bus ? change->value != 0 : bus->controls.paused)
            return true;
    return false;
}

static tocsin_ramp bus_pitch(const tocsin_engine *engine, const tocsin_bus_state *bus, const tocsin_change *change) {
    tocsin_ramp product = {1, 1, engine->time.now, 0};
    for (; bus; bus = bus->parent) {
        const tocsin_ramp *pitch = &bus->controls.pitch;
        product.from *= tocsin_ramp_at(pitch, engine->time.now);
        product.to *= change && change->subject.bus == bus ? (float)change->value : pitch->to;
        product.end_frame = TOCSIN_MAX(product.end_frame, pitch->end_frame);
    }
    return product.end_frame > engine->time.now ? product : tocsin_ramp_steady(product.to);
}

static uint32_t pause_causes(const tocsin_sound_state *sound, const tocsin_bus_state *bus) {
    return (sound->controls.paused ? TOCSIN_PAUSED_BY_SOUND : 0) |
           (emitter_controls(sound)->paused ? TOCSIN_PAUSED_BY_EMITTER : 0) |
           (is_bus_paused(bus, NULL) ? TOCSIN_PAUSED_BY_BUS : 0);
}

bool tocsin_sound_is_paused(const tocsin_sound_state *sound, const tocsin_bus_state *bus) {
    return pause_causes(sound, bus) != 0;
}

static uint32_t silence_of(const tocsin_track *track) {
    return pause_causes(clock_sound(track), clock_bus(track)) | (track->is_virtual ? TOCSIN_MUTED_VIRTUAL : 0) |
           (track->sound->host ? pause_causes(track->sound, track->bus) << TOCSIN_MUTED_SHIFT : 0);
}

void tocsin_track_sync_silence(tocsin_engine *engine, tocsin_track *track) {
    const uint32_t wanted = silence_of(track);
    const uint32_t added = wanted & ~(uint32_t)track->silenced, removed = track->silenced & ~wanted;
    if (added && tocsin_track_command(engine, track, TOCSIN_COMMAND_SILENCE, added, 1, 0, TOCSIN_NOW))
        track->silenced |= (uint8_t)added;
    if (removed && tocsin_track_command(engine, track, TOCSIN_COMMAND_SILENCE, removed, 0, 0, TOCSIN_NOW))
        track->silenced &= (uint8_t)~removed;
}

static void get_pitches(const tocsin_engine *engine, const tocsin_track *track, tocsin_ramp *pitches) {
    pitches[TOCSIN_PITCH_SOUND] = clock_sound(track)->controls.pitch;
    pitches[TOCSIN_PITCH_EMITTER] = emitter_controls(clock_sound(track))->pitch;
    pitches[TOCSIN_PITCH_BUS] = bus_pitch(engine, clock_bus(track), NULL);
}

void tocsin_track_sync_pitch(tocsin_engine *engine, tocsin_track *track) {
    tocsin_ramp pitches[TOCSIN_PITCH_SLOTS];
    get_pitches(engine, track, pitches);
    for (uint32_t slot = 0; slot < TOCSIN_PITCH_PLACEMENT; slot++)
        tocsin_track_command(engine, track, TOCSIN_COMMAND_PITCH, slot, pitches[slot].to,
                             TOCSIN_MAX(pitches[slot].end_frame - engine->time.now, 0), TOCSIN_NOW);
}

double tocsin_track_tempo(const tocsin_engine *engine, const tocsin_track *track) {
    tocsin_ramp pitches[TOCSIN_PITCH_SLOTS];
    get_pitches(engine, track, pitches);
    double tempo = 1;
    for (size_t slot = 0; slot < TOCSIN_PITCH_PLACEMENT; slot++)
        tempo *= tocsin_ramp_at(&pitches[slot], engine->time.now);
    return tempo;
}

float tocsin_track_fader(const tocsin_engine *engine, const tocsin_track *track) {
    const tocsin_sound_state *sound = track->sound;
    const tocsin_ramp *layer = layer_gain(sound, track->layer_id);
    return tocsin_ramp_most(&sound->controls.gain, engine->time.now) *
           tocsin_ramp_most(&emitter_controls(sound)->gain, engine->time.now) *
           (layer ? tocsin_ramp_most(layer, engine->time.now) : 1);
}

void tocsin_track_note_fader(const tocsin_engine *engine, tocsin_track *track) {
    const tocsin_sound_state *sound = track->sound;
    const tocsin_ramp *layer = layer_gain(sound, track->layer_id);
    track->fader = tocsin_track_fader(engine, track);
    track->has_steady_fader = sound->controls.gain.end_frame <= engine->time.now &&
                              emitter_controls(sound)->gain.end_frame <= engine->time.now &&
                              (!layer || layer->end_frame <= engine->time.now) &&
                              tocsin_list_is_empty(&sound->changes) && tocsin_list_is_empty(&engine->wide_changes);
}

void tocsin_track_take_controls(const tocsin_engine *engine, tocsin_track *track) {
    tocsin_voice *voice = track->voice;
    const tocsin_ramp *layer = layer_gain(track->sound, track->layer_id);
    voice->gains[TOCSIN_GAIN_LAYER] = layer ? *layer : at_rest.gain;
    voice->gains[TOCSIN_GAIN_SOUND] = track->sound->controls.gain;
    voice->gains[TOCSIN_GAIN_EMITTER] = emitter_controls(track->sound)->gain;
    get_pitches(engine, track, voice->pitches);
    voice->silenced = track->silenced = (uint8_t)silence_of(track);
}

/* ---- Changes ---- */

static bool covers(const tocsin_subject *subject, const tocsin_sound_state *sound, const tocsin_bus_state *bus) {
    if (subject->bus)
        return tocsin_bus_is_under(bus, subject->bus);
    return subject->sound ? subject->sound == sound : subject->emitter == sound->emitter;
}

/* Stages what a change of gain, pitch or pause means for one track. */
static bool tell_track(tocsin_engine *engine, const tocsin_change *change, tocsin_track *track) {
    const tocsin_subject *subject = &change->subject;
    /* The slots of a pitch and the causes of a pause are in this order. */
    const uint32_t level = subject->sound ? 0 : subject->emitter ? 1 : 2;
    const bool on_own = covers(subject, track->sound, track->bus);
    const bool on_clock = track->sound->host ? covers(subject, clock_sound(track), clock_bus(track)) : on_own;
    if (change->kind == TOCSIN_CHANGE_GAIN) {
        if (!on_own || subject->bus || (subject->layer_id && subject->layer_id != track->layer_id))
            return true;
        track->has_steady_fader = false;
        return tocsin_track_command(engine, track, TOCSIN_COMMAND_GAIN,
                                    subject->layer_id ? TOCSIN_GAIN_LAYER : TOCSIN_GAIN_SOUND + level, change->value,
                                    change->frames, change->frame);
    }
    if (change->kind == TOCSIN_CHANGE_PITCH) {
        const double pitch = subject->bus ? bus_pitch(engine, clock_bus(track), change).to : change->value;
        return !on_clock ||
               tocsin_track_command(engine, track, TOCSIN_COMMAND_PITCH, level, pitch, change->frames, change->frame);
    }
    if (change->frame <= engine->time.now) {
        tocsin_track_sync_silence(engine, track);
        return track->silenced == silence_of(track);
    }
    const bool pauses = subject->bus ? is_bus_paused(clock_bus(track), change) : change->value != 0;
    const bool mutes = subject->bus ? is_bus_paused(track->bus, change) : change->value != 0;
    return (!on_clock ||
            tocsin_track_command(engine, track, TOCSIN_COMMAND_SILENCE, 1U << level, pauses, 0, change->frame)) &&
           (!on_own || !track->sound->host ||
            tocsin_track_command(engine, track, TOCSIN_COMMAND_SILENCE, 1U << level << TOCSIN_MUTED_SHIFT, mutes, 0,
                                 change->frame));
}

static tocsin_halt halt_of(const tocsin_change *change) {
    return (tocsin_halt){change->frame, change->frames, TOCSIN_REASON_STOPPED, NULL, change->subject.bus, false};
}

static bool tell_sound(tocsin_engine *engine, const tocsin_change *change, tocsin_sound_state *sound) {
    if (change->kind == TOCSIN_CHANGE_SEEK)
        return tocsin_sound_seek(engine, sound, change->subject.bus, change->value, change->frame);
    if (change->kind == TOCSIN_CHANGE_STOP) {
        const tocsin_halt halt = halt_of(change);
        tocsin_sound_stop(engine, sound, &halt);
        return true;
    }
    bool told = true;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
        told &= tell_track(engine, change, track);
    if (!change->subject.bus)
        TOCSIN_EACH (tocsin_sound_state, guest, of_host, &sound->guests)
            if (!covers(&change->subject, guest, NULL))
                told &= tell_sound(engine, change, guest);
    return told;
}

static bool tell_sounds(tocsin_engine *engine, const tocsin_change *change) {
    const tocsin_subject *subject = &change->subject;
    bool told = true;
    if (subject->sound) {
        told = tell_sound(engine, change, subject->sound);
    } else if (subject->emitter) {
        TOCSIN_EACH (tocsin_sound_state, sound, of_emitter, &subject->emitter->extra->sounds)
            told &= tell_sound(engine, change, sound);
    } else if (change->kind != TOCSIN_CHANGE_GAIN) {
        TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->sounds)
            told &= tell_sound(engine, change, sound);
    }
    return told;
}

static tocsin_controls *controls_of(const tocsin_subject *subject) {
    return subject->sound     ? &subject->sound->controls
           : subject->emitter ? &subject->emitter->extra->controls
                              : &subject->bus->controls;
}

/* NULL unless it is a change of gain or pitch. */
static tocsin_ramp *ramp_of(const tocsin_change *change) {
    const tocsin_subject *subject = &change->subject;
    if (change->kind == TOCSIN_CHANGE_PITCH)
        return &controls_of(subject)->pitch;
    if (change->kind != TOCSIN_CHANGE_GAIN)
        return NULL;
    return subject->sound && subject->layer_id ? layer_gain(subject->sound, subject->layer_id)
                                               : &controls_of(subject)->gain;
}

/* Takes a change into the game's own state. */
static void remember(const tocsin_change *change) {
    tocsin_ramp *ramp = ramp_of(change);
    if (ramp)
        tocsin_ramp_aim(ramp, (float)change->value, change->frame, change->frames);
    else if (change->kind == TOCSIN_CHANGE_PAUSE)
        controls_of(&change->subject)->paused = change->value != 0;
}

int64_t tocsin_change_glide_frames(tocsin_engine *engine, const tocsin_change *change) {
    const tocsin_ramp *ramp = ramp_of(change);
    if (!ramp || (change->subject.sound && !change->subject.sound->is_heard))
        return 0;
    const bool is_gain = change->kind == TOCSIN_CHANGE_GAIN;
    tocsin_pace *pace =
        is_gain ? &controls_of(&change->subject)->gain_pace : &controls_of(&change->subject)->pitch_pace;
    if (fabs(change->value - ramp->to) > (is_gain ? GREATEST_GRADUAL_GAIN : GREATEST_GRADUAL_PITCH_SHARE * ramp->to))
        return 0;
    /* A game that sets the same value every frame must not hold it back from arriving. */
    if ((float)change->value == ramp->to)
        return pace->expiry_frame > engine->time.now ? TOCSIN_MAX(ramp->end_frame - engine->time.now, 0) : 0;
    tocsin_timebase timebase = engine->time.cadence.timebase;
    timebase.frame = tocsin_cadence_frame(&engine->time.cadence, engine->time.now);
    return tocsin_pace_note(pace, &timebase, engine->time.now);
}

static bool schedule(tocsin_engine *engine, const tocsin_change *change) {
    const tocsin_subject *subject = &change->subject;
    /* These are with the sound's tracks already. */
    if (change->kind == TOCSIN_CHANGE_SEEK || (change->kind == TOCSIN_CHANGE_STOP && subject->sound))
        return true;
    tocsin_change *kept = tocsin_reallocate(engine->context, NULL, 1, sizeof *kept);
    if (!kept)
        return false;
    *kept = *change;
    kept->by_frame.key = kept->frame;
    tocsin_heap_add(&engine->changes, &kept->by_frame);
    tocsin_list_append(subject->sound ? &subject->sound->changes : &engine->wide_changes, &kept->of_subject);
    return true;
}

void tocsin_change_free(tocsin_engine *engine, tocsin_change *change) {
    tocsin_heap_remove(&engine->changes, &change->by_frame);
    tocsin_list_remove(&change->of_subject);
    tocsin_free(engine->context, change);
}

void tocsin_changes_settle(tocsin_engine *engine) {
    while (engine->changes.first && engine->changes.first->key <= engine->time.now) {
        tocsin_change *change = TOCSIN_HEAP_FIRST(tocsin_change, by_frame, &engine->changes);
        remember(change);
        /* The mixer has acted already. This brings each track's note of it up to date, and mends what the schedule
         * could not foresee. */
        if (change->kind == TOCSIN_CHANGE_PAUSE)
            tell_sounds(engine, change);
        tocsin_change_free(engine, change);
    }
}

void tocsin_track_take_changes(tocsin_engine *engine, tocsin_track *track) {
    const tocsin_sound_state *sound = track->sound;
    const tocsin_link *const lists[] = {&sound->changes, &engine->wide_changes,
                                        sound->host ? &sound->host->changes : NULL};
    for (size_t i = 0; i < TOCSIN_COUNT(lists) && lists[i]; i++)
        TOCSIN_EACH (const tocsin_change, change, of_subject, lists[i])
            if (change->kind != TOCSIN_CHANGE_STOP)
                tell_track(engine, change, track);
}

void tocsin_changes_meet(tocsin_engine *engine, tocsin_sound_state *sound) {
    TOCSIN_EACH (const tocsin_change, change, of_subject, &engine->wide_changes)
        if (change->kind == TOCSIN_CHANGE_STOP && sound->root.frame < change->frame &&
            (change->subject.bus || change->subject.emitter == sound->emitter))
            tell_sound(engine, change, sound);
}

void tocsin_changes_forget_emitter(tocsin_engine *engine, const tocsin_emitter_state *emitter) {
    TOCSIN_EACH (tocsin_change, change, of_subject, &engine->wide_changes)
        if (change->subject.emitter == emitter)
            tocsin_change_free(engine, change);
}

bool tocsin_change_apply(tocsin_engine *engine, const tocsin_change *change) {
    const tocsin_subject *subject = &change->subject;
    const bool is_later = change->frame > engine->time.now;
    bool told = true;
    if (is_later)
        told = schedule(engine, change);
    else
        remember(change);
    if (subject->bus && change->kind == TOCSIN_CHANGE_GAIN)
        told &= tocsin_mix_send_fader(&engine->mix, subject->bus, change->value, change->frames,
                                      is_later ? change->frame : TOCSIN_NOW);
    told &= tell_sounds(engine, change);
    tocsin_sounds_settle(engine);
    return told;
}
