#include "engine/voices/changes.h"

#include "engine/voices/controls.h"

#include <math.h>

/* A greater change is meant as a jump, such as a gate or the next note. The second is just under a semitone. */
#define GREATEST_GRADUAL_GAIN 0.1
#define GREATEST_GRADUAL_PITCH_SHARE 0.055

tocsin_voice_group_extra *tocsin_group_edit(tocsin_voices *voices, tocsin_voice_group *group) {
    if (group->extra)
        return group->extra;
    tocsin_voice_group_extra *extra = tocsin_slab_take(voices->context, &voices->group_extras, sizeof *extra);
    if (!extra)
        return NULL;
    extra->group = group;
    extra->controls.gain = tocsin_ramp_steady(group->gain);
    extra->controls.pitch = tocsin_ramp_steady(group->pitch);
    tocsin_list_init(&extra->changes);
    tocsin_list_init(&extra->followers);
    tocsin_list_init(&extra->among_followers);
    group->extra = extra;
    return extra;
}

tocsin_emitter_groups *tocsin_emitter_groups_edit(tocsin_voices *voices, const tocsin_emitter_state *emitter) {
    const size_t index = tocsin_emitter_index(emitter);
    if (!TOCSIN_RESERVE(voices->context, voices->emitters, index + 1))
        return NULL;
    while (voices->emitters.count <= index)
        voices->emitters.items[voices->emitters.count++] = (tocsin_emitter_groups){0};
    return &voices->emitters.items[index];
}

/* ---- The game's own state ---- */

tocsin_controls *tocsin_changes_controls_of(tocsin_voices *voices, const tocsin_subject *subject) {
    if (subject->bus)
        return &subject->bus->controls;
    if (subject->emitter) {
        tocsin_emitter_groups *groups = tocsin_emitter_groups_edit(voices, subject->emitter);
        if (groups && !groups->controls &&
            (groups->controls = tocsin_slab_take(voices->context, &voices->emitter_controls, sizeof *groups->controls)))
            *groups->controls = TOCSIN_CONTROLS_AT_REST;
        return groups ? groups->controls : NULL;
    }
    tocsin_voice_group_extra *extra = tocsin_group_edit(voices, subject->group);
    const bool has_layer =
        extra && (!subject->layer_id || tocsin_named_ramp_find(&extra->layer_gains, subject->layer_id) ||
                  TOCSIN_PUSH(voices->context, extra->layer_gains,
                              (tocsin_named_ramp){subject->layer_id, tocsin_ramp_steady(1)}));
    return has_layer ? &extra->controls : NULL;
}

/* For a change of gain or pitch. */
static tocsin_ramp *ramp_of(tocsin_controls *controls, const tocsin_change *change) {
    if (change->subject.group && change->subject.layer_id)
        return tocsin_named_ramp_find(&change->subject.group->extra->layer_gains, change->subject.layer_id);
    return change->kind == TOCSIN_CHANGE_PITCH ? &controls->pitch : &controls->gain;
}

static void remember(tocsin_controls *controls, const tocsin_change *change) {
    if (change->kind == TOCSIN_CHANGE_PAUSE)
        controls->paused = change->value != 0;
    else
        tocsin_ramp_aim(ramp_of(controls, change), (float)change->value, change->frame, change->frames);
}

static int64_t glide_frames(const tocsin_time *time, tocsin_controls *controls, const tocsin_change *change) {
    const tocsin_ramp *ramp = ramp_of(controls, change);
    const bool is_gain = change->kind == TOCSIN_CHANGE_GAIN;
    tocsin_pace *pace = is_gain ? &controls->gain_pace : &controls->pitch_pace;
    if (fabs(change->value - ramp->to) > (is_gain ? GREATEST_GRADUAL_GAIN : GREATEST_GRADUAL_PITCH_SHARE * ramp->to))
        return 0;
    /* A game that sets the same value every frame must not hold it back from arriving. */
    if ((float)change->value == ramp->to)
        return pace->expiry_frame > time->now ? TOCSIN_MAX(ramp->end_frame - time->now, 0) : 0;
    tocsin_timebase timebase = time->cadence.timebase;
    timebase.frame = tocsin_cadence_frame(&time->cadence, time->now);
    return tocsin_pace_note(pace, &timebase, time->now);
}

/* ---- Telling the mixer ---- */

static bool covers(const tocsin_subject *subject, const tocsin_voice_group *group, const tocsin_bus_state *bus) {
    if (subject->bus)
        return tocsin_bus_is_under(bus, subject->bus);
    return subject->group ? subject->group == group : subject->emitter == group->emitter;
}

/* A bus's own pitch or pause just after a change of that kind, with all that is scheduled up to then. */
static double value_after(const tocsin_voices *voices, const tocsin_bus_state *bus, const tocsin_change *change) {
    if (bus == change->subject.bus)
        return change->value;
    double value = change->kind == TOCSIN_CHANGE_PAUSE ? (double)bus->controls.paused : (double)bus->controls.pitch.to;
    if (!voices->are_several_buses_changing)
        return value;
    int64_t frame = 0;
    TOCSIN_EACH (const tocsin_scheduled_change, kept, of_subject, &voices->wide_changes) {
        const tocsin_change *other = &kept->change;
        if (other->subject.bus == bus && other->kind == change->kind && other->frame <= change->frame &&
            other->frame >= frame) {
            value = other->value;
            frame = other->frame;
        }
    }
    return value;
}

static bool is_paused_after(const tocsin_voices *voices, const tocsin_bus_state *bus, const tocsin_change *change) {
    while (bus && value_after(voices, bus, change) == 0)
        bus = bus->pause_parent;
    return bus != NULL;
}

static float pitch_after(const tocsin_voices *voices, const tocsin_bus_state *bus, const tocsin_change *change) {
    float product = 1;
    for (; bus; bus = bus->parent)
        product *= (float)value_after(voices, bus, change);
    return product;
}

/* Stages what a change means for one voice. With `keeps_frame`, the end of a pause does not put its start off. */
static bool tell_voice(tocsin_voices *voices, const tocsin_change *change, tocsin_voice_state *voice,
                       bool keeps_frame) {
    const tocsin_subject *subject = &change->subject;
    const tocsin_voice_group *leader = tocsin_group_leader(voice->group);
    const tocsin_bus_state *clock_bus = leader ? voice->group->extra->leader_bus : voice->bus;
    /* The slots of a gain or a pitch, and the causes of a pause, are in this order. */
    const uint32_t level = subject->group ? 0 : subject->emitter ? 1 : 2;
    const bool on_own = covers(subject, voice->group, voice->bus);
    const bool on_clock = leader ? covers(subject, leader, clock_bus) : on_own;
    if (change->kind == TOCSIN_CHANGE_GAIN) {
        if (!on_own || subject->bus || (subject->layer_id && subject->layer_id != voice->settings->layer_id))
            return true;
        voice->has_steady_fader = false;
        return tocsin_voices_command(voices, voice, TOCSIN_COMMAND_GAIN,
                                     subject->layer_id ? TOCSIN_GAIN_LAYER : TOCSIN_GAIN_SOUND + level, change->value,
                                     change->frames, change->frame);
    }
    if (change->kind == TOCSIN_CHANGE_PITCH) {
        const double pitch = subject->bus ? pitch_after(voices, clock_bus, change) : change->value;
        return !on_clock ||
               tocsin_voices_command(voices, voice, TOCSIN_COMMAND_PITCH, level, pitch, change->frames, change->frame);
    }
    if (change->frame <= voices->time->now)
        return tocsin_voices_sync_silence(voices, voice);
    const bool pauses = subject->bus ? is_paused_after(voices, clock_bus, change) : change->value != 0;
    const bool mutes = subject->bus ? is_paused_after(voices, voice->bus, change) : change->value != 0;
    return (!on_clock || tocsin_voices_command(voices, voice, TOCSIN_COMMAND_SILENCE, 1U << level, pauses,
                                               keeps_frame && !pauses, change->frame)) &&
           (!on_own || !leader ||
            tocsin_voices_command(voices, voice, TOCSIN_COMMAND_SILENCE, 1U << level << TOCSIN_MUTED_SHIFT, mutes, 0,
                                  change->frame));
}

static bool tell_group(tocsin_voices *voices, const tocsin_change *change, const tocsin_voice_group *group) {
    bool is_told = true;
    TOCSIN_EACH_VOICE (tocsin_voice_state, voice, group)
        is_told &= tell_voice(voices, change, voice, false);
    if (group->extra)
        TOCSIN_EACH (const tocsin_voice_group_extra, follower, among_followers, &group->extra->followers)
            if (!covers(&change->subject, follower->group, NULL))
                is_told &= tell_group(voices, change, follower->group);
    return is_told;
}

static bool tell_voices(tocsin_voices *voices, const tocsin_change *change) {
    const tocsin_subject *subject = &change->subject;
    bool is_told = true;
    if (subject->group) {
        is_told = tell_group(voices, change, subject->group);
    } else if (subject->emitter) {
        const tocsin_voice_group *first = voices->emitters.items[tocsin_emitter_index(subject->emitter)].first;
        for (const tocsin_voice_group *group = first; group; group = group->next == first ? NULL : group->next)
            is_told &= tell_group(voices, change, group);
    } else if (change->kind != TOCSIN_CHANGE_GAIN) {
        for (size_t i = 0; i < voices->mixed.count; i++)
            is_told &= tell_voice(voices, change, voices->mixed.items[i], false);
        for (size_t i = 0; i < voices->virtuals.count; i++)
            is_told &= tell_voice(voices, change, voices->virtuals.items[i], false);
    }
    return is_told;
}

void tocsin_changes_catch_up(tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_voice_group_extra *extra = voice->group->extra;
    const tocsin_link *const lists[] = {extra ? &extra->changes : NULL, &voices->wide_changes,
                                        extra && extra->leader ? &extra->leader->extra->changes : NULL};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++) {
        if (!lists[i])
            continue;
        const tocsin_voice_timing *timing = &voice->extra->timing;
        /* A game that already knew when the pause would end has allowed for it in a later frame. */
        TOCSIN_EACH (const tocsin_scheduled_change, kept, of_subject, lists[i])
            tell_voice(voices, &kept->change, voice,
                       (int32_t)(voice->serial - kept->serial) > 0 && kept->change.frame <= timing->frame &&
                           !timing->is_always_held);
    }
}

/* ---- The schedule ---- */

bool tocsin_changes_keep(tocsin_voices *voices, const tocsin_change *change, uint32_t serial) {
    tocsin_scheduled_change *kept = tocsin_reallocate(voices->context, NULL, 1, sizeof *kept);
    if (!kept)
        return false;
    *kept = (tocsin_scheduled_change){.change = *change, .serial = serial, .by_frame.key = change->frame};
    tocsin_heap_add(&voices->changes, &kept->by_frame);
    const tocsin_voice_group *group = change->subject.group;
    const tocsin_bus_state *bus = change->subject.bus;
    if (tocsin_list_is_empty(&voices->wide_changes)) {
        voices->changing_bus = NULL;
        voices->are_several_buses_changing = false;
    }
    if (bus && change->kind != TOCSIN_CHANGE_GAIN) {
        voices->are_several_buses_changing |= voices->changing_bus && voices->changing_bus != bus;
        voices->changing_bus = bus;
    }
    tocsin_list_append(group ? &group->extra->changes : &voices->wide_changes, &kept->of_subject);
    return true;
}

static void forget(tocsin_voices *voices, tocsin_scheduled_change *kept) {
    tocsin_heap_remove(&voices->changes, &kept->by_frame);
    tocsin_list_remove(&kept->of_subject);
    tocsin_free(voices->context, kept);
}

/* A voice is told the outcome for all its buses at once, so a change of one alters what the others' later changes come
 * to. A pitch that glides at each frame is left out, since it would flood the mixer. */
static bool tell_later_again(tocsin_voices *voices, const tocsin_change *change) {
    bool is_told = true;
    if (change->kind == TOCSIN_CHANGE_PITCH && change->may_glide && change->frames)
        return true;
    if (!voices->are_several_buses_changing && voices->changing_bus == change->subject.bus)
        return true;
    TOCSIN_EACH (const tocsin_scheduled_change, kept, of_subject, &voices->wide_changes) {
        const tocsin_change *later = &kept->change;
        if (later->subject.bus && later->subject.bus != change->subject.bus && later->kind == change->kind &&
            later->frame > change->frame)
            is_told &= tell_voices(voices, later);
    }
    return is_told;
}

bool tocsin_changes_apply(tocsin_voices *voices, tocsin_change change) {
    tocsin_bus_state *bus = change.subject.bus;
    const bool is_later = change.frame > voices->time->now, is_fader = tocsin_change_is_fader(&change);
    tocsin_controls *controls = tocsin_changes_controls_of(voices, &change.subject);
    if (!controls || (is_later && !tocsin_changes_keep(voices, &change, voices->serial)))
        return false;
    voices->has_wide_controls |= !change.subject.group && !is_fader;
    if (change.may_glide)
        change.frames = glide_frames(voices->time, controls, &change);
    if (!is_later)
        remember(controls, &change);
    if (is_fader)
        return tocsin_mix_send_fader(voices->mix, bus, change.value, change.frames,
                                     is_later ? change.frame : TOCSIN_NOW);
    const bool is_told = tell_voices(voices, &change);
    return (!bus || tell_later_again(voices, &change)) && is_told;
}

const tocsin_change *tocsin_changes_next_due(const tocsin_voices *voices) {
    const tocsin_heap_node *first = voices->changes.first;
    return first && first->key <= voices->time->now
               ? &TOCSIN_HEAP_FIRST(tocsin_scheduled_change, by_frame, &voices->changes)->change
               : NULL;
}

void tocsin_changes_take_next(tocsin_voices *voices) {
    tocsin_scheduled_change *kept = TOCSIN_HEAP_FIRST(tocsin_scheduled_change, by_frame, &voices->changes);
    remember(tocsin_changes_controls_of(voices, &kept->change.subject), &kept->change);
    /* The mixer has acted already. This brings each voice's note of it up to date. */
    if (kept->change.kind == TOCSIN_CHANGE_PAUSE)
        tell_voices(voices, &kept->change);
    forget(voices, kept);
}

int64_t tocsin_changes_emitter_pause_frame(const tocsin_voices *voices, const tocsin_emitter_state *emitter) {
    int64_t frame = tocsin_emitter_controls(voices, emitter)->paused ? voices->time->now : TOCSIN_NEVER;
    TOCSIN_EACH (const tocsin_scheduled_change, kept, of_subject, &voices->wide_changes) {
        const tocsin_change *change = &kept->change;
        if (change->subject.emitter == emitter && change->kind == TOCSIN_CHANGE_PAUSE && change->value != 0)
            frame = TOCSIN_MIN(frame, change->frame);
    }
    return frame;
}

void tocsin_changes_forget_group(tocsin_voices *voices, const tocsin_voice_group *group) {
    TOCSIN_EACH (tocsin_scheduled_change, kept, of_subject, &group->extra->changes)
        forget(voices, kept);
}

void tocsin_changes_forget_emitter(tocsin_voices *voices, const tocsin_emitter_state *emitter) {
    const size_t index = tocsin_emitter_index(emitter);
    tocsin_emitter_groups *groups = index < voices->emitters.count ? &voices->emitters.items[index] : NULL;
    if (!groups || !groups->controls)
        return;
    TOCSIN_EACH (tocsin_scheduled_change, kept, of_subject, &voices->wide_changes)
        if (kept->change.subject.emitter == emitter)
            forget(voices, kept);
    tocsin_slab_give(&voices->emitter_controls, groups->controls);
    groups->controls = NULL;
}

void tocsin_changes_forget_wide(tocsin_voices *voices, bool keeps_faders) {
    TOCSIN_EACH (tocsin_scheduled_change, kept, of_subject, &voices->wide_changes)
        if (!keeps_faders || !tocsin_change_is_fader(&kept->change))
            forget(voices, kept);
}
