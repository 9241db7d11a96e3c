/* Raises a file's captions as its voice reaches them, on the first pass. They go by earshot, and not by the volume. */
#include "engine/control.h"

#include <math.h>

void tocsin_captions_begin(tocsin_engine *engine, tocsin_track *track) {
    if (!track->choice || !track->choice->caption_count)
        return;
    tocsin_language_vote vote = {.wanted = &engine->caption_languages};
    for (size_t i = 0; i < track->choice->caption_count; i++)
        tocsin_language_offer(&vote, track->choice->captions[i].when);
    track->caption_language = tocsin_language_winner(&vote);
    if (!track->keeps_time)
        track->next_caption = 0;
    tocsin_list_append(&engine->tracks.captioned, &track->in_captioned);
}

/* With a language chosen, those that name none are for the other languages. */
static bool is_shown(const tocsin_track *track, const tocsin_caption *caption, const tocsin_conditions *conditions) {
    tocsin_language_vote vote = {.wanted = &(const tocsin_languages){.count = 0}};
    tocsin_language_offer(&vote, caption->when);
    return vote.first_offered == track->caption_language && tocsin_terms_hold(caption->when, conditions);
}

/* In the file. */
static double end_seconds(const tocsin_track *track, size_t index, const tocsin_conditions *conditions) {
    const tocsin_caption *captions = track->choice->captions;
    const tocsin_sample_source *source = track->source;
    if (captions[index].length_seconds > 0)
        return captions[index].at_seconds + captions[index].length_seconds;
    for (size_t i = index + 1; i < track->choice->caption_count; i++)
        if (captions[i].at_seconds > captions[index].at_seconds && is_shown(track, &captions[i], conditions))
            return captions[i].at_seconds;
    return (double)(source->trimmed_frames + source->extent.frames) / source->rate_hz;
}

void tocsin_captions_raise(tocsin_engine *engine, tocsin_track *track, int64_t frame) {
    const tocsin_sample_source *source = track->source;
    double position = 0;
    if (tocsin_list_is_empty(&track->in_captioned) || track->is_retired ||
        !tocsin_voice_position_at(track->voice, frame, &position))
        return;
    const double seconds = (position + (double)source->trimmed_frames) / source->rate_hz;
    /* Frames of output for each second of the file. */
    const double pace =
        engine->desc.rate_hz / (track->pitch * track->bearing.pitch * tocsin_track_tempo(engine, track));
    for (; track->next_caption < track->choice->caption_count; track->next_caption++) {
        const tocsin_caption *caption = &track->choice->captions[track->next_caption];
        if (caption->at_seconds > seconds)
            return;
        tocsin_conditions conditions;
        tocsin_sound_conditions(track->sound, &conditions);
        tocsin_conditions_set_language(&conditions, track->caption_language);
        if (!is_shown(track, caption, &conditions) || (track->bearing.gain == 0 && track->properties->min_gain == 0))
            continue;
        const double first = fmax((double)frame - (seconds - caption->at_seconds) * pace, (double)track->started_frame);
        const double last = (double)frame + (end_seconds(track, track->next_caption, &conditions) - seconds) * pace;
        tocsin_event *event =
            last > first ? tocsin_track_raise(engine, track, TOCSIN_EVENT_CAPTION, llround(first)) : NULL;
        if (event) {
            event->text = caption->text;
            event->speaker = caption->speaker;
            event->frames = llround(fmin(last - first, (double)TOCSIN_LAST_FRAME));
            event->direction = track->bearing.direction;
        }
    }
    tocsin_list_remove(&track->in_captioned);
}

void tocsin_captions_update(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_track, track, in_captioned, &engine->tracks.captioned)
        tocsin_captions_raise(engine, track, engine->time.now);
}
