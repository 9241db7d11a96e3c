#include "engine/voices/capture.h"

#include "engine/voices/table.h"

static tocsin_captured_voice describe(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    tocsin_captured_voice known = {.voice = tocsin_voices_mixer_voice(voices, voice->slot)};
    if (!voice->extra->filters || TOCSIN_LOAD(&voice->source->state) != TOCSIN_SAMPLES_READY)
        return known;
    const uint32_t signals = voice->is_panned && !voice->pans_only_mono &&
                                     !tocsin_samples_are_bed(voice->source, (tocsin_bed_choice)voice->bed_choice)
                                 ? TOCSIN_MIN(voice->source->channels, 2)
                                 : voice->source->channels;
    known.filters = voice->extra->filters;
    known.filter_count = signals <= TOCSIN_CHECKPOINT_SIGNALS ? signals : 0;
    known.is_streamed = voice->source->ring != NULL;
    return known;
}

bool tocsin_capture_take(const tocsin_voices *voices, tocsin_voices_capture *capture) {
    const tocsin_context *context = voices->context;
    const size_t count = voices->by_slot.count;
    tocsin_capture_free(context, capture);
    tocsin_captured_voice *sent = tocsin_allocate_uncleared(context, count + 1, sizeof *sent);
    capture->own.voices = capture->mixers.voices = sent;
    capture->own.count = capture->mixers.count = count;
    capture->own.checkpoints = tocsin_allocate_uncleared(context, count + 1, sizeof(tocsin_checkpoint));
    capture->mixers.checkpoints = tocsin_allocate_uncleared(context, count + 1, sizeof(tocsin_checkpoint));
    if (!sent || !capture->own.checkpoints || !capture->mixers.checkpoints)
        return false;
    for (uint32_t slot = 0; slot < count; slot++) {
        const tocsin_voice_state *voice = voices->by_slot.items[slot];
        sent[slot] = voice && tocsin_voice_is_sent(voice) ? describe(voices, voice) : (tocsin_captured_voice){0};
    }
    TOCSIN_STORE(&capture->mixers.is_done, false);
    capture->taken = tocsin_mixer_capture(voices->outbox->mixer, &capture->own, &capture->mixers);
    return true;
}

void tocsin_capture_free(const tocsin_context *context, tocsin_voices_capture *capture) {
    tocsin_free_aligned(context, (void *)capture->own.voices);
    tocsin_free_aligned(context, capture->own.checkpoints);
    tocsin_free_aligned(context, capture->mixers.checkpoints);
}

/* NULL if it has none. One that has been restored and has not yet reached the mixer is as it was restored. */
static const tocsin_checkpoint *find(const tocsin_voices_capture *capture, const tocsin_voice_state *voice) {
    if (!tocsin_voice_is_sent(voice))
        return NULL;
    const tocsin_checkpoint *point = &capture->taken->checkpoints[voice->slot];
    if (point->serial == voice->serial)
        return point;
    return voice->extra->resumption ? &voice->extra->resumption->checkpoint : NULL;
}

bool tocsin_capture_has(const tocsin_voices_capture *capture, const tocsin_voice_state *voice) {
    return find(capture, voice) != NULL;
}

bool tocsin_capture_get(const tocsin_voices_capture *capture, const tocsin_voice_state *voice,
                        tocsin_checkpoint *point) {
    const tocsin_checkpoint *found = find(capture, voice);
    if (!found)
        return false;
    *point = *found;
    if (!point->is_in_seconds) {
        point->position /= voice->source->rate_hz;
        point->paused_position /= voice->source->rate_hz;
        point->is_in_seconds = true;
    }
    return true;
}
