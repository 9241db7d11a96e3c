/* Parts that start more files as they go on: playlists, and groups with intermittent layers. */
#include "engine/control.h"
#include "engine/play.h"

/* An intermittent layer is handed to the mixer this long before its time, so that it lands on its frame. */
#define LEAD_SECONDS 0.05
/* A playlist keeps the mixer this far ahead, so that it goes on while the game stalls. */
#define AHEAD_SECONDS 10

enum {
    MOST_TRACKS_AHEAD = 8,
    TIMER_KEY = 1,
};

void tocsin_part_go_on(tocsin_engine *engine, tocsin_part *part) {
    tocsin_sound_state *sound = part->sound;
    part->goes_on = true;
    sound->tended_frame = engine->time.now;
    if (tocsin_list_is_empty(&sound->in_tended))
        tocsin_list_append(&engine->tended_sounds, &sound->in_tended);
}

static void come_to_end(tocsin_engine *engine, tocsin_part *part) {
    part->goes_on = false;
    tocsin_sound_unsettle(engine, part->sound);
}

static int64_t draw_interval(tocsin_engine *engine, const tocsin_layer *layer) {
    const int64_t frames = tocsin_to_frames(engine, tocsin_draw(engine, layer->properties->every_seconds));
    return TOCSIN_MAX(frames, 1);
}

/* Plays at mere positions have no emitter to tell them apart, and share one timer. */
static tocsin_scope *timer_of(tocsin_engine *engine, const tocsin_part *part, const tocsin_layer *layer) {
    return tocsin_scope_get(engine, tocsin_layer_key(part, layer) + TIMER_KEY,
                            part->sound->emitter_id ? part->sound->emitter : NULL);
}

bool tocsin_intermittent_is_due(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer, bool loops) {
    if (loops) {
        if (!part->due_frames)
            part->due_frames = tocsin_allocate(engine->context, part->group->layer_count, sizeof *part->due_frames);
        if (part->due_frames) {
            part->due_frames[layer - part->group->layers] = part->frame + draw_interval(engine, layer);
            tocsin_part_go_on(engine, part);
        }
        return false;
    }
    tocsin_scope *timer = timer_of(engine, part, layer);
    if (!timer)
        return false;
    const bool is_afresh = !timer->due_frame || part->frame - timer->played_frame >
                                                    tocsin_to_frames(engine, layer->properties->every_seconds.high);
    const bool is_due = !is_afresh && part->frame >= timer->due_frame;
    if (is_afresh || is_due)
        timer->due_frame = part->frame + draw_interval(engine, layer);
    timer->played_frame = TOCSIN_MAX(timer->played_frame, part->frame);
    if (!is_due)
        part->sound->reason = TOCSIN_REASON_COOLDOWN; /* if nothing else sounds */
    return is_due;
}

void tocsin_intermittent_leave(tocsin_engine *engine, const tocsin_part *part, int64_t frame) {
    const tocsin_group *group = part->group;
    for (size_t i = 0; !part->due_frames && i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        tocsin_scope *timer = tocsin_is_intermittent(layer) ? timer_of(engine, part, layer) : NULL;
        if (timer)
            timer->played_frame = TOCSIN_MAX(timer->played_frame, frame);
    }
}

static void tend_intermittent(tocsin_engine *engine, tocsin_part *part, const tocsin_conditions *conditions) {
    const tocsin_sound_state *sound = part->sound;
    const bool is_paused = tocsin_sound_is_paused(sound, tocsin_sound_bus(engine, sound, part->properties));
    for (size_t i = 0; i < part->group->layer_count; i++) {
        const tocsin_layer *layer = &part->group->layers[i];
        int64_t *due_frame = &part->due_frames[i];
        if (*due_frame && is_paused)
            *due_frame += engine->time.now - sound->tended_frame;
        if (!*due_frame || is_paused || *due_frame > engine->time.now + tocsin_to_frames(engine, LEAD_SECONDS) ||
            *due_frame >= part->stop_frame)
            continue;
        const tocsin_opening opening =
            tocsin_opening_at(engine, conditions, *due_frame > engine->time.now ? *due_frame : TOCSIN_NOW);
        *due_frame = opening.due_frame + draw_interval(engine, layer);
        tocsin_layer_start(engine, part, layer, TOCSIN_ROLE_EXTRA, &opening);
    }
}

/* Starts the list's next file that is there. NULL if there is none. */
static tocsin_track *start_next(tocsin_engine *engine, tocsin_part *part, const tocsin_opening *opening) {
    const tocsin_layer *layer = part->group->layers;
    const tocsin_candidates candidates =
        part->group->layer_count ? tocsin_candidates_of(layer, opening->conditions, NULL) : (tocsin_candidates){0};
    const bool repeats = part->properties->looping && part->role == TOCSIN_ROLE_MAIN;
    tocsin_track *track = NULL;
    /* A whole round of files that fail would otherwise go round for ever. */
    while (!track && part->failures < 2 * candidates.count && (repeats || part->picks < candidates.count)) {
        const tocsin_choice *choice = tocsin_pick(engine, &candidates, part->properties->order, &part->picker);
        part->picks++;
        track = choice->file ? tocsin_choice_start(engine, part, layer, choice, part->role, opening) : NULL;
        part->failures += !track;
        if (track)
            track->passes_before = part->picks - 1;
    }
    if (!track || (!repeats && part->picks >= candidates.count)) {
        come_to_end(engine, part);
    } else if (part->properties->crossfade_seconds > 0) {
        track->overlaps = true;
        track->end_fade_seconds = part->properties->crossfade_seconds;
    }
    return track;
}

void tocsin_playlist_start(tocsin_engine *engine, tocsin_part *part, const tocsin_opening *opening) {
    tocsin_part_go_on(engine, part);
    start_next(engine, part, opening);
}

static void tend_playlist(tocsin_engine *engine, tocsin_part *part, const tocsin_conditions *conditions) {
    tocsin_track *last = NULL;
    size_t ahead = 0;
    double ahead_seconds = 0;
    TOCSIN_EACH (tocsin_track, track, of_sound, &part->sound->tracks) {
        const tocsin_sample_source *source = track->source;
        const int state = TOCSIN_LOAD(&source->state);
        if (track->part != part || !tocsin_track_is_active(engine, track) || state == TOCSIN_SAMPLES_FAILED)
            continue;
        if (last && !track->is_started) {
            /* What followed a file that then failed would start at once, over the one that is playing. */
            if (state == TOCSIN_SAMPLES_LOADING)
                return;
            ahead++;
            ahead_seconds += (double)source->extent.frames / source->rate_hz;
        }
        last = track;
    }
    if (ahead >= MOST_TRACKS_AHEAD || ahead_seconds >= AHEAD_SECONDS)
        return;
    tocsin_opening opening = tocsin_opening_at(engine, conditions, TOCSIN_NOW);
    if (last) {
        opening.timing = (tocsin_timing){TOCSIN_NOW, 0, last, last->serial, true, 0};
        opening.due_frame = TOCSIN_LAST_FRAME;
        opening.fade_in_seconds = last->overlaps ? last->end_fade_seconds : 0;
    }
    start_next(engine, part, &opening);
}

void tocsin_sounds_tend(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_sound_state, sound, in_tended, &engine->tended_sounds) {
        tocsin_conditions conditions;
        tocsin_sound_conditions(sound, &conditions);
        TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts) {
            if (!part->goes_on)
                continue;
            if (part->stop_frame <= engine->time.now)
                come_to_end(engine, part);
            else if (part->group->is_playlist)
                tend_playlist(engine, part, &conditions);
            else
                tend_intermittent(engine, part, &conditions);
        }
        sound->tended_frame = engine->time.now;
    }
}
