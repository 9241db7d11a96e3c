/* The life of sounds and their parts. */
#include "engine/control.h"
#include "engine/play.h"

#include <string.h>

bool tocsin_part_loops(const tocsin_part *part) {
    TOCSIN_EACH (const tocsin_track, track, of_sound, &part->sound->tracks)
        if (track->properties->looping && tocsin_part_is_within(track->part, part))
            return true;
    return part->role == TOCSIN_ROLE_MAIN && part->properties->looping;
}

tocsin_bus_state *tocsin_sound_bus(const tocsin_engine *engine, const tocsin_sound_state *sound,
                                   const tocsin_properties *properties) {
    tocsin_bus_state *bus = sound->binding->buses[properties->bus->index];
    return sound->is_music && !tocsin_bus_is_under(bus, engine->mix.music) ? engine->mix.music : bus;
}

/* It must be all zeroes. */
static void init_part(tocsin_part *part, tocsin_sound_state *sound, tocsin_part *parent, tocsin_role role) {
    part->sound = sound;
    part->parent = parent;
    part->gain = part->pitch = 1;
    part->role = role;
    part->stop_frame = TOCSIN_NEVER;
    tocsin_list_append(&sound->parts, &part->of_sound);
}

tocsin_part *tocsin_part_make(tocsin_engine *engine, tocsin_part *parent, const tocsin_layer *layer, tocsin_draws draws,
                              const tocsin_group *group, tocsin_role role) {
    tocsin_part *part = tocsin_allocate(engine->context, 1, sizeof *part);
    if (!part)
        return NULL;
    init_part(part, parent->sound, parent, role);
    part->layer = layer;
    part->draws = draws;
    const bool is_bound = tocsin_part_bind(engine, part, group);
    part->layer_id = parent->layer_id;
    if (role != TOCSIN_ROLE_TAIL || parent->role == TOCSIN_ROLE_TAIL)
        part->stop_frame = parent->stop_frame;
    parent->holds++;
    tocsin_sound_unsettle(engine, part->sound);
    return is_bound ? part : NULL;
}

static bool attach(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_play_desc *desc) {
    tocsin_emitter_state *emitter = tocsin_emitter_find(engine, desc->emitter.id);
    if (emitter) {
        sound->emitter_id = emitter->id;
    } else if (desc->position) {
        if (!(emitter = tocsin_emitter_make(engine, *desc->position)))
            return false;
        emitter->is_orphan = emitter->is_anonymous = true;
    } else {
        return true;
    }
    if (!tocsin_emitter_get_extra(engine, emitter)) {
        tocsin_emitter_review(engine, emitter);
        return false;
    }
    sound->emitter = emitter;
    tocsin_list_append(&emitter->extra->sounds, &sound->of_emitter);
    return true;
}

static bool check_desc(tocsin_engine *engine, const tocsin_play_desc *desc) {
    if (desc->position && !tocsin_vec3_is_finite(*desc->position))
        return !tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a play's position must be finite");
    return !tocsin_check_number(engine, "a gain", desc->gain, 0, TOCSIN_MOST_GAIN) &&
           !tocsin_check_number(engine, "a pitch", desc->pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH) &&
           !tocsin_check_number(engine, "an offset", desc->offset_seconds, 0, TOCSIN_MOST_SECONDS) &&
           !tocsin_check_number(engine, "a frame", (double)desc->frame, TOCSIN_NOW, (double)TOCSIN_LAST_FRAME);
}

tocsin_sound_state *tocsin_sound_make(tocsin_engine *engine, const tocsin_group *group, const tocsin_play_desc *desc,
                                      const tocsin_conditions *conditions) {
    tocsin_call_properties *call = NULL;
    if (!check_desc(engine, desc) || (desc->properties && *desc->properties &&
                                      !(call = tocsin_call_properties_get(engine, engine->binding, desc->properties))))
        return NULL;
    tocsin_sound_state *sound = tocsin_pool_take(engine->context, &engine->sound_pool, sizeof *sound);
    if (!sound) {
        tocsin_call_properties_release(engine, call);
        tocsin_fail_memory(engine->context);
        return NULL;
    }
    tocsin_clear(&sound->controls, sizeof *sound - offsetof(tocsin_sound_state, controls));
    tocsin_link *const lists[] = {&sound->tracks,   &sound->parts,      &sound->guests,
                                  &sound->changes,  &sound->of_emitter, &sound->of_host,
                                  &sound->in_queue, &sound->in_tended,  &sound->in_unsettled};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        tocsin_list_init(lists[i]);
    tocsin_list_append(&engine->sounds, &sound->of_engine);
    sound->controls.gain = tocsin_ramp_steady(desc->gain);
    sound->controls.pitch = tocsin_ramp_steady(desc->pitch);
    sound->binding = engine->binding;
    sound->binding->users++;
    sound->call = call;
    sound->offset_seconds = desc->offset_seconds;
    init_part(&sound->root, sound, NULL, TOCSIN_ROLE_MAIN);
    tocsin_sound_unsettle(engine, sound);
    if (tocsin_part_bind(engine, &sound->root, group) && attach(engine, sound, desc) &&
        (!conditions->count || tocsin_keep_conditions(engine, conditions, &sound->terms, &sound->term_count)))
        return sound;
    tocsin_fail_memory(engine->context);
    sound->reason = TOCSIN_REASON_MEMORY;
    tocsin_sounds_settle(engine);
    return NULL;
}

void tocsin_sound_conditions(const tocsin_sound_state *sound, tocsin_conditions *conditions) {
    conditions->count = sound->term_count;
    for (size_t i = 0; i < sound->term_count; i++)
        conditions->items[i] = sound->terms[i];
}

tocsin_event *tocsin_part_raise(tocsin_engine *engine, const tocsin_part *part, tocsin_event_kind kind, int64_t frame) {
    const tocsin_sound_state *sound = part->sound;
    tocsin_event *event = tocsin_event_raise(engine, kind, frame, sound->binding);
    if (event) {
        event->sound.id = sound->id;
        event->emitter.id = sound->emitter_id;
        event->group = part->group->name;
        if (sound->call && !part->parent && TOCSIN_LOAD(&engine->mixer->is_metered)) {
            engine->events.held.items[engine->events.held.count - 1].call = sound->call;
            sound->call->users++;
        }
    }
    return event;
}

void tocsin_part_drop(tocsin_engine *engine, const tocsin_part *part, const tocsin_file *file, tocsin_reason reason) {
    tocsin_event *event = tocsin_part_raise(engine, part, TOCSIN_EVENT_DROP, engine->time.now);
    if (!part->sound->has_dropped && reason >= TOCSIN_REASON_COOLDOWN && reason <= TOCSIN_REASON_BUDGET)
        tocsin_count_refusal(engine, part->group->id);
    part->sound->has_dropped = true;
    if (event) {
        event->reason = reason;
        event->file = file ? file->path : "";
    }
}

void tocsin_sound_unlock(tocsin_engine *engine, tocsin_sound_state *sound) {
    tocsin_list_remove(&sound->of_host);
    sound->host = NULL;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        /* A mix-in that outlasts its music keeps its tempo. */
        if (!sound->is_bound)
            tocsin_track_sync_pitch(engine, track);
        tocsin_track_sync_silence(engine, track);
        track->needs_locating = true;
    }
}

void tocsin_sound_unsettle(tocsin_engine *engine, tocsin_sound_state *sound) {
    if (tocsin_list_is_empty(&sound->in_unsettled))
        tocsin_list_append(&engine->unsettled_sounds, &sound->in_unsettled);
}

static void free_part(tocsin_engine *engine, tocsin_part *part) {
    tocsin_part_unseat(part);
    tocsin_list_remove(&part->of_sound);
    if (part->own_properties || part->outer || part->due_frames || part->picker.played) {
        tocsin_free(engine->context, part->outer);
        tocsin_free(engine->context, part->own_properties);
        tocsin_free(engine->context, part->due_frames);
        tocsin_free(engine->context, part->picker.played);
    }
    if (part->parent) {
        part->parent->holds--;
        tocsin_free(engine->context, part);
    }
}

/* All but its handle and its echo. */
static void empty_sound(tocsin_engine *engine, tocsin_sound_state *sound) {
    TOCSIN_EACH (tocsin_change, change, of_subject, &sound->changes)
        tocsin_change_free(engine, change);
    TOCSIN_EACH (tocsin_sound_state, guest, of_host, &sound->guests)
        tocsin_sound_unlock(engine, guest);
    tocsin_sound_unqueue(sound);
    tocsin_list_remove(&sound->of_host);
    tocsin_list_remove(&sound->in_tended);
    tocsin_list_remove(&sound->of_engine);
    tocsin_list_remove(&sound->of_emitter);
    if (sound->emitter)
        tocsin_emitter_review(engine, sound->emitter);
    sound->emitter = NULL;
    sound->is_ended = true;
}

static void free_sound(tocsin_engine *engine, tocsin_sound_state *sound) {
    tocsin_list_remove(&sound->of_engine);
    tocsin_call_properties_release(engine, sound->call);
    if (sound->pushed)
        tocsin_samples_close(&engine->assets, sound->pushed);
    if (sound->terms || sound->layer_gains.items) {
        tocsin_free(engine->context, sound->terms);
        tocsin_free(engine->context, sound->layer_gains.items);
    }
    tocsin_binding_release(engine, sound->binding);
    tocsin_pool_give(&engine->sound_pool, sound);
}

static void end_sound(tocsin_engine *engine, tocsin_sound_state *sound) {
    if (sound->is_heard) {
        tocsin_event *event = tocsin_part_raise(engine, &sound->root, TOCSIN_EVENT_END, sound->end_frame);
        if (event)
            event->reason = sound->reason;
    } else if (!sound->has_dropped) {
        tocsin_part_drop(engine, &sound->root, NULL, sound->reason ? sound->reason : TOCSIN_REASON_NO_FILE);
    }
    empty_sound(engine, sound);
    if (sound->is_heard)
        tocsin_list_append(&engine->ended_sounds, &sound->of_engine);
    else
        free_sound(engine, sound);
}

static void settle(tocsin_engine *engine, tocsin_sound_state *sound) {
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
        if (track->is_cancelled)
            tocsin_track_free(engine, track);
    /* Backwards, since a part comes after its parent. */
    for (tocsin_link *link = sound->parts.previous; link != &sound->parts;) {
        tocsin_part *part = TOCSIN_ITEM(tocsin_part, of_sound, &sound->parts, link);
        link = link->previous;
        if (part->holds || part->goes_on || sound->queued_at)
            continue;
        if (part->heard)
            tocsin_intermittent_leave(engine, part, sound->end_frame);
        free_part(engine, part);
    }
    if (tocsin_list_is_empty(&sound->parts))
        end_sound(engine, sound);
}

void tocsin_sounds_settle(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_sound_state, sound, in_unsettled, &engine->unsettled_sounds) {
        tocsin_list_remove(&sound->in_unsettled);
        settle(engine, sound);
    }
}

void tocsin_sounds_expire(tocsin_engine *engine, int64_t heard_frame) {
    TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->ended_sounds)
        if (sound->end_frame <= heard_frame)
            free_sound(engine, sound);
}

void tocsin_sounds_free(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->sounds) {
        TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
            tocsin_track_free(engine, track);
        for (tocsin_link *link = sound->parts.previous; link != &sound->parts;) {
            tocsin_part *part = TOCSIN_ITEM(tocsin_part, of_sound, &sound->parts, link);
            link = link->previous;
            free_part(engine, part);
        }
        empty_sound(engine, sound);
        free_sound(engine, sound);
    }
    tocsin_sounds_expire(engine, TOCSIN_NEVER);
    tocsin_pool_free(engine->context, &engine->sound_pool);
}

bool tocsin_is_playing(const tocsin_engine *engine, tocsin_sound sound) {
    return tocsin_sound_find(engine, sound.id) != NULL;
}
