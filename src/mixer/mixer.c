/* Cuts a render into blocks, and runs the voices, the buses and the limiter over each. */
#include "mixer/mixer.h"

#include "base/bits.h"
#include "mixer/checkpoint.h"

#include <string.h>

enum {
    SKIPPED_BLOCK_FRAMES = 65536,
    LISTED_VOICES = 512,
};

tocsin_mixer *tocsin_mixer_create(const tocsin_context *context, uint32_t rate_hz, const tocsin_kernels *kernels,
                                  tocsin_batch *batch) {
    tocsin_mixer *mixer = tocsin_allocate_aligned(context, 1, sizeof *mixer);
    tocsin_filters *filters = mixer ? tocsin_filters_create(context) : NULL;
    if (!filters) {
        tocsin_free_aligned(context, mixer);
        return NULL;
    }
    mixer->kernels = *kernels;
    mixer->filters = filters;
    mixer->loops = tocsin_effect_loops_for(kernels);
    mixer->return_ramp = tocsin_ramp_steady(1);
    mixer->rate_hz = rate_hz;
    mixer->declick_frames = rate_hz / 200;
    mixer->batch = batch;
    tocsin_limiter_init(&mixer->limiter, rate_hz, (tocsin_ceiling){1, true});
    return mixer;
}

void tocsin_mixer_destroy(const tocsin_context *context, tocsin_mixer *mixer) {
    if (mixer)
        tocsin_filters_destroy(context, mixer->filters);
    tocsin_free_aligned(context, mixer);
}

/* A tick on `end_frame` runs now, so that the game learns of a sound that has ended by the frame at which it acts. */
static void run_voice(tocsin_mixer *mixer, tocsin_voice *voice, int64_t end_frame) {
    for (int64_t frame = mixer->frame;;) {
        if (voice->tick_frame <= frame && !tocsin_voice_tick(mixer, voice))
            return;
        if (frame == end_frame)
            break;
        const int64_t until = TOCSIN_MIN(voice->tick_frame, end_frame);
        if (voice->audible && !mixer->skipping)
            tocsin_voice_render(mixer, voice, frame, until);
        frame = until;
    }
    if (voice->audible)
        return;
    tocsin_voice_page *page = voice->page;
    page->awake &= ~(1ULL << voice->index);
    int64_t *row_frame = &page->row_wake_frames[voice->index / TOCSIN_ROW_VOICES];
    page->wake_frames[voice->index] = voice->tick_frame;
    *row_frame = TOCSIN_MIN(*row_frame, voice->tick_frame);
    page->wake_frame = TOCSIN_MIN(page->wake_frame, voice->tick_frame);
}

/* Returns the next tick of those that sleep on. */
static int64_t wake_row(tocsin_voice_page *page, size_t row, int64_t end_frame) {
    const uint64_t members = ((1ULL << TOCSIN_ROW_VOICES) - 1) << row * TOCSIN_ROW_VOICES;
    int64_t least = TOCSIN_NEVER;
    for (uint64_t left = page->live & ~page->awake & members; left; left &= left - 1) {
        const uint32_t index = tocsin_lowest_bit(left);
        if (page->wake_frames[index] <= end_frame) {
            page->awake |= 1ULL << index;
            /* It has long been out of the cache, and its tick reads nearly all of it. */
            tocsin_prefetch_all(&page->voices[index].start, &page->voices[index + 1]);
        } else {
            least = TOCSIN_MIN(least, page->wake_frames[index]);
        }
    }
    return least;
}

static void wake_due(tocsin_voice_page *page, int64_t end_frame) {
    int64_t least = TOCSIN_NEVER;
    for (size_t row = 0; row < TOCSIN_COUNT(page->row_wake_frames); row++) {
        if (page->row_wake_frames[row] <= end_frame)
            page->row_wake_frames[row] = wake_row(page, row, end_frame);
        least = TOCSIN_MIN(least, page->row_wake_frames[row]);
    }
    page->wake_frame = least;
}

/* Memory is asked for a voice's state six turns ahead, and so can be asked for its samples three turns ahead. */
static void run_listed(tocsin_mixer *mixer, tocsin_voice *const *voices, size_t count, int64_t end_frame) {
    for (size_t i = 0; i < count; i++) {
        if (i + 6 < count)
            tocsin_voice_prefetch(voices[i + 6]);
        if (i + 4 < count)
            tocsin_prefetch(voices[i + 4]->source);
        mixer->upcoming_voice = i + 3 < count ? voices[i + 3] : NULL;
        run_voice(mixer, voices[i], end_frame);
    }
}

/* Voices are summed in the order of their slots, which no block size can change. */
static void run_voices(tocsin_mixer *mixer, int64_t end_frame) {
    tocsin_voice *voices[LISTED_VOICES];
    size_t count = 0;
    for (tocsin_voice_page *page = TOCSIN_LOAD(&mixer->pages); page; page = TOCSIN_LOAD(&page->next)) {
        if (page->wake_frame <= end_frame)
            wake_due(page, end_frame);
        for (uint64_t left = page->awake; left; left &= left - 1)
            voices[count++] = &page->voices[tocsin_lowest_bit(left)];
        if (count > LISTED_VOICES - TOCSIN_PAGE_VOICES) {
            run_listed(mixer, voices, count, end_frame);
            count = 0;
        }
    }
    run_listed(mixer, voices, count, end_frame);
    tocsin_voice_render_held(mixer);
}

/* Mixes up to `frames` into the buses, stopping short of any command that is scheduled. */
static void begin_block(tocsin_mixer *mixer, int64_t frames) {
    if (atomic_load(&mixer->capture) && !tocsin_mixer_is_priming(mixer))
        tocsin_capture_serve(mixer);
    tocsin_mixer_take_commands(mixer);
    tocsin_voices_launch(mixer);
    if (mixer->scheduled.first)
        frames = TOCSIN_MIN(frames, mixer->scheduled.first->key - mixer->frame);
    mixer->block_frames = (size_t)frames;
    run_voices(mixer, mixer->frame + frames);
}

static void end_block(tocsin_mixer *mixer) {
    mixer->frame += (int64_t)mixer->block_frames;
    if (!tocsin_mixer_is_priming(mixer))
        TOCSIN_STORE(&mixer->mixed_frame, mixer->frame);
}

static void mix(tocsin_mixer *mixer, float *out, size_t frames, uint32_t channels) {
    while (frames) {
        begin_block(mixer, (int64_t)TOCSIN_MIN(frames, TOCSIN_BLOCK_FRAMES));
        float *planes[TOCSIN_MAX_BUS_CHANNELS];
        tocsin_buses_run(mixer, planes, channels);
        tocsin_limiter_run(&mixer->limiter, &mixer->kernels, planes, channels, out, mixer->block_frames);
        end_block(mixer);
        out += mixer->block_frames * channels;
        frames -= mixer->block_frames;
    }
}

static void release(tocsin_mixer *mixer) {
    TOCSIN_STORE(&mixer->rendered_frame, mixer->frame - mixer->limiter.lookahead_frames);
    TOCSIN_STORE(&mixer->busy, false);
}

void tocsin_mixer_render(tocsin_mixer *mixer, float *out, size_t frames, uint32_t channels) {
    if (!frames)
        return;
    TOCSIN_STORE(&mixer->render_frames, (uint32_t)TOCSIN_MIN(frames, mixer->rate_hz));
    TOCSIN_ADD(&mixer->render_count, 1);
    if (atomic_exchange(&mixer->busy, true)) {
        memset(out, 0, frames * channels * sizeof *out);
        return;
    }
    const uint64_t float_state = tocsin_denormals_off();
    mixer->skipping = false;
    /* What the limiter gives out while it first fills is thrown away, so that frame T of the mix is frame T here. */
    for (size_t left = mixer->primed ? 0 : mixer->limiter.lookahead_frames; left; left -= TOCSIN_MIN(left, frames))
        mix(mixer, out, TOCSIN_MIN(left, frames), channels);
    mixer->primed = true;
    mix(mixer, out, frames, channels);
    tocsin_denormals_restore(float_state);
    release(mixer);
}

void tocsin_mixer_skip(tocsin_mixer *mixer, int64_t frames) {
    if (frames <= 0 || atomic_exchange(&mixer->busy, true))
        return;
    if (!mixer->skipping)
        tocsin_limiter_init(&mixer->limiter, mixer->rate_hz, mixer->limiter.ceiling);
    mixer->skipping = true;
    TOCSIN_STORE(&mixer->has_tail, false);
    frames += mixer->primed ? 0 : mixer->limiter.lookahead_frames;
    mixer->primed = true;
    for (; frames; frames -= (int64_t)mixer->block_frames) {
        begin_block(mixer, TOCSIN_MIN(frames, SKIPPED_BLOCK_FRAMES));
        end_block(mixer);
    }
    release(mixer);
}
