#include "engine/sounds/captions.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/voices/controls.h"
#include "engine/voices/indirect.h"
#include "engine/voices/position.h"

#include <math.h>

typedef struct tocsin_caption_cursor {
    tocsin_link link;
    tocsin_pick *pick;
    uint64_t language;
} tocsin_caption_cursor;

void tocsin_captions_begin(tocsin_sounds *sounds, tocsin_pick *pick) {
    const tocsin_choice *choice = tocsin_pick_file(pick)->choice;
    tocsin_caption_cursor *cursor = tocsin_slab_take(sounds->context, &sounds->caption_slab, sizeof *cursor);
    if (!cursor)
        return;
    tocsin_language_vote vote = {.wanted = &sounds->names->caption_languages};
    tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, tocsin_sound_of(pick->voice.group));
    /* One path may stand for many lines, and each has its own languages. */
    for (const tocsin_caption *caption = choice->captions; caption < choice->captions + choice->caption_count;
         caption++) {
        conditions.top = tocsin_language_term(tocsin_language_of(caption->when));
        if (tocsin_when_holds(caption->when, &conditions))
            tocsin_language_offer(&vote, caption->when);
    }
    cursor->pick = pick;
    cursor->language = tocsin_language_winner(&vote);
    tocsin_list_append(&sounds->captioned, &cursor->link);
    pick->captions = cursor;
    if (!pick->voice.extra->keeps_time)
        pick->next_caption = 0;
}

void tocsin_captions_end(tocsin_sounds *sounds, tocsin_pick *pick) {
    tocsin_list_remove(&pick->captions->link);
    tocsin_slab_give(&sounds->caption_slab, pick->captions);
    pick->captions = NULL;
}

/* With a language chosen, those that name none are for the other languages. */
static bool is_shown(const tocsin_caption *caption, const tocsin_condition_stack *conditions) {
    return tocsin_language_of(caption->when) == conditions->top.value && tocsin_when_holds(caption->when, conditions);
}

/* In the file. */
static double end_seconds(const tocsin_pick *pick, const tocsin_condition_stack *conditions) {
    const tocsin_choice *choice = tocsin_pick_file(pick)->choice;
    const tocsin_caption *caption = &choice->captions[pick->next_caption];
    const tocsin_sample_source *source = pick->voice.source;
    if (caption->length_seconds > 0)
        return caption->at_seconds + caption->length_seconds;
    for (const tocsin_caption *next = caption + 1; next < choice->captions + choice->caption_count; next++)
        if (next->at_seconds > caption->at_seconds && is_shown(next, conditions))
            return next->at_seconds;
    return (double)(source->trimmed_frames + source->extent.frames) / source->rate_hz;
}

/* The voice is `seconds` into its file at `frame`. */
static void raise_next(tocsin_sounds *sounds, const tocsin_pick *pick, int64_t frame, double seconds) {
    const tocsin_voice_state *voice = &pick->voice;
    const tocsin_caption *caption = &tocsin_pick_file(pick)->choice->captions[pick->next_caption];
    tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, tocsin_sound_of(voice->group));
    conditions.top = tocsin_language_term(pick->captions->language);
    if (!is_shown(caption, &conditions) || (voice->path.gain == 0 && voice->properties->min_gain == 0))
        return;
    /* Frames of output for each second of the file. */
    const double pace = sounds->time->rate_hz / (voice->pitch * voice->path.pitch *
                                                 tocsin_group_tempo(sounds->voices, voice->group, voice->bus));
    const double first = fmax((double)frame - (seconds - caption->at_seconds) * pace, (double)voice->started_frame);
    const double last = (double)frame + (end_seconds(pick, &conditions) - seconds) * pace;
    tocsin_event *event =
        last - first >= 1 ? tocsin_raise_for_pick(sounds, pick, TOCSIN_EVENT_CAPTION, llround(first)) : NULL;
    if (!event)
        return;
    event->text = tocsin_events_keep_text(sounds->events, event, caption->text, NULL, "");
    event->speaker = tocsin_events_keep_text(sounds->events, event, caption->speaker, NULL, "");
    event->frames = llround(fmin(last - first, (double)TOCSIN_LAST_FRAME));
    event->direction = tocsin_heard_direction(sounds->voices, voice);
}

void tocsin_captions_raise(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    const tocsin_choice *choice = tocsin_pick_file(pick)->choice;
    const tocsin_sample_source *source = pick->voice.source;
    double position = 0;
    if (pick->voice.is_replaced || !tocsin_voices_position_at(sounds->voices, &pick->voice, frame, &position))
        return;
    const double seconds = (position + (double)source->trimmed_frames) / source->rate_hz;
    for (; pick->next_caption < choice->caption_count; pick->next_caption++) {
        if (choice->captions[pick->next_caption].at_seconds > seconds)
            return;
        raise_next(sounds, pick, frame, seconds);
    }
    tocsin_captions_end(sounds, pick);
}

void tocsin_captions_update(tocsin_sounds *sounds) {
    TOCSIN_EACH (const tocsin_caption_cursor, cursor, link, &sounds->captioned)
        tocsin_captions_raise(sounds, cursor->pick, sounds->time->now);
}
