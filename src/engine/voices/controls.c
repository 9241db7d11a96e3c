#include "engine/voices/controls.h"

static const tocsin_controls at_rest = {.gain = {1, 1, 0, 0}, .pitch = {1, 1, 0, 0}};

static bool is_bus_paused(const tocsin_bus_state *bus) {
    while (bus && !bus->controls.paused)
        bus = bus->pause_parent;
    return bus != NULL;
}

static tocsin_ramp bus_pitch(const tocsin_voices *voices, const tocsin_bus_state *bus) {
    const int64_t now = voices->time->now;
    tocsin_ramp product = {1, 1, now, 0};
    for (; bus; bus = bus->parent) {
        const tocsin_ramp *pitch = &bus->controls.pitch;
        product.from *= tocsin_ramp_at(pitch, now);
        product.to *= pitch->to;
        product.end_frame = TOCSIN_MAX(product.end_frame, pitch->end_frame);
    }
    return product.end_frame > now ? product : tocsin_ramp_steady(product.to);
}

const tocsin_controls *tocsin_emitter_controls(const tocsin_voices *voices, const tocsin_emitter_state *emitter) {
    if (!voices->has_wide_controls || !emitter || tocsin_emitter_index(emitter) >= voices->emitters.count)
        return &at_rest;
    const tocsin_controls *controls = voices->emitters.items[tocsin_emitter_index(emitter)].controls;
    return controls ? controls : &at_rest;
}

static uint32_t pause_causes(const tocsin_voices *voices, const tocsin_voice_group *group,
                             const tocsin_bus_state *bus) {
    return (group->extra && group->extra->controls.paused ? TOCSIN_PAUSED_BY_SOUND : 0) |
           (tocsin_emitter_controls(voices, group->emitter)->paused ? TOCSIN_PAUSED_BY_EMITTER : 0) |
           (voices->has_wide_controls && is_bus_paused(bus) ? TOCSIN_PAUSED_BY_BUS : 0);
}

bool tocsin_group_is_paused(const tocsin_voices *voices, const tocsin_voice_group *group, const tocsin_bus_state *bus) {
    return pause_causes(voices, group, bus) != 0;
}

static void get_pitches(const tocsin_voices *voices, const tocsin_voice_group *group, const tocsin_bus_state *bus,
                        tocsin_ramp *pitches) {
    if (tocsin_group_leader(group)) {
        bus = group->extra->leader_bus;
        group = group->extra->leader;
    }
    pitches[TOCSIN_PITCH_SOUND] = group->extra ? group->extra->controls.pitch : tocsin_ramp_steady(group->pitch);
    pitches[TOCSIN_PITCH_EMITTER] = tocsin_emitter_controls(voices, group->emitter)->pitch;
    pitches[TOCSIN_PITCH_BUS] = bus_pitch(voices, bus);
}

double tocsin_group_tempo(const tocsin_voices *voices, const tocsin_voice_group *group, const tocsin_bus_state *bus) {
    tocsin_ramp pitches[TOCSIN_PITCH_PLACEMENT];
    get_pitches(voices, group, bus, pitches);
    double tempo = 1;
    for (size_t slot = 0; slot < TOCSIN_PITCH_PLACEMENT; slot++)
        tempo *= tocsin_ramp_at(&pitches[slot], voices->time->now);
    return tempo;
}

static void get_gains(const tocsin_voices *voices, const tocsin_voice_state *voice, tocsin_ramp *gains) {
    const tocsin_voice_group_extra *extra = voice->group->extra;
    const tocsin_ramp *layer = extra ? tocsin_named_ramp_find(&extra->layer_gains, voice->settings->layer_id) : NULL;
    gains[TOCSIN_GAIN_LAYER] = layer ? *layer : at_rest.gain;
    gains[TOCSIN_GAIN_SOUND] = extra ? extra->controls.gain : tocsin_ramp_steady(voice->group->gain);
    gains[TOCSIN_GAIN_EMITTER] = tocsin_emitter_controls(voices, voice->emitter)->gain;
}

static float greatest_product(const tocsin_ramp *gains, int64_t now) {
    return tocsin_ramp_most(&gains[TOCSIN_GAIN_SOUND], now) * tocsin_ramp_most(&gains[TOCSIN_GAIN_EMITTER], now) *
           tocsin_ramp_most(&gains[TOCSIN_GAIN_LAYER], now);
}

float tocsin_voices_fader(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    if (voice->has_steady_fader)
        return voice->fader;
    tocsin_ramp gains[TOCSIN_GAIN_FADE_IN];
    get_gains(voices, voice, gains);
    return greatest_product(gains, voices->time->now);
}

void tocsin_voices_note_fader(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_voice_group_extra *extra = voice->group->extra;
    tocsin_ramp gains[TOCSIN_GAIN_FADE_IN];
    get_gains(voices, voice, gains);
    voice->fader = greatest_product(gains, voices->time->now);
    voice->has_steady_fader =
        (!extra || tocsin_list_is_empty(&extra->changes)) && tocsin_list_is_empty(&voices->wide_changes);
    for (size_t slot = 0; slot < TOCSIN_GAIN_FADE_IN; slot++)
        voice->has_steady_fader &= gains[slot].end_frame <= voices->time->now;
}

uint32_t tocsin_voices_silence(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_voice_group *group = voice->group, *leader = tocsin_group_leader(group);
    const uint32_t own = pause_causes(voices, group, voice->bus);
    const uint32_t muted = voice->is_virtual ? TOCSIN_MUTED_VIRTUAL : 0;
    /* A follower's own pause only mutes it, so that it keeps its leader's time. */
    return muted | (leader ? pause_causes(voices, leader, group->extra->leader_bus) | own << TOCSIN_MUTED_SHIFT : own);
}

/* The mixer holds a voice's wait through a pause, so the frame at which it is expected moves on too. */
static void hold_wait(const tocsin_voices *voices, tocsin_voice_state *voice, bool is_paused) {
    const int64_t now = voices->time->now, paused_frame = voice->extra->paused_frame;
    if (is_paused && paused_frame == TOCSIN_NEVER && voice->due_frame > now && voice->due_frame < TOCSIN_LAST_FRAME) {
        tocsin_voices_edit(voices, voice)->paused_frame = now;
    } else if (!is_paused && paused_frame != TOCSIN_NEVER) {
        tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
        voice->due_frame += now - paused_frame;
        extra->timing.frame += extra->timing.frame > paused_frame ? now - paused_frame : 0;
        extra->paused_frame = TOCSIN_NEVER;
    }
}

bool tocsin_voices_sync_silence(tocsin_voices *voices, tocsin_voice_state *voice) {
    const uint32_t wanted = tocsin_voices_silence(voices, voice);
    const uint32_t added = wanted & ~(uint32_t)voice->silenced, removed = voice->silenced & ~wanted;
    if (added && tocsin_voices_command(voices, voice, TOCSIN_COMMAND_SILENCE, added, 1, 0, TOCSIN_NOW))
        voice->silenced |= (uint8_t)added;
    if (removed && tocsin_voices_command(voices, voice, TOCSIN_COMMAND_SILENCE, removed, 0, 0, TOCSIN_NOW))
        voice->silenced &= (uint8_t)~removed;
    if (!voice->has_begun && !voice->extra->timing.is_never_held)
        hold_wait(voices, voice, voice->silenced & TOCSIN_PAUSED);
    return voice->silenced == wanted;
}

void tocsin_voices_sync_pitch(tocsin_voices *voices, const tocsin_voice_state *voice) {
    tocsin_ramp pitches[TOCSIN_PITCH_PLACEMENT];
    get_pitches(voices, voice->group, voice->bus, pitches);
    for (uint32_t slot = 0; slot < TOCSIN_PITCH_PLACEMENT; slot++)
        tocsin_voices_command(voices, voice, TOCSIN_COMMAND_PITCH, slot, pitches[slot].to,
                              TOCSIN_MAX(pitches[slot].end_frame - voices->time->now, 0), TOCSIN_NOW);
}

static bool is_at_rest(const tocsin_ramp *ramp) {
    return ramp->to == 1 && !ramp->end_frame;
}

bool tocsin_voices_get_ramps(const tocsin_voices *voices, const tocsin_voice_state *voice,
                             tocsin_voice_details *details) {
    get_gains(voices, voice, details->gains);
    get_pitches(voices, voice->group, voice->bus, details->pitches);
    details->made_frame = voices->time->now;
    return voice->group->extra || !is_at_rest(&details->gains[TOCSIN_GAIN_EMITTER]) ||
           !is_at_rest(&details->pitches[TOCSIN_PITCH_EMITTER]) || !is_at_rest(&details->pitches[TOCSIN_PITCH_BUS]);
}
