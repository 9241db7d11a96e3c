#include "assets/decode.h"

#include "base/assert.h"
#include "base/memory.h"

/* How far the decoder is ahead of a voice when that starts, and how far it tries to stay ahead. */
#define HEAD_SECONDS 0.25
#define LOW_SECONDS 0.5

enum {
    /* So few are decoded in about a millisecond, which is not worth starting early for. */
    FEW_SAMPLES = 32768
};

tocsin_decode *tocsin_decode_create(const tocsin_context *context, tocsin_job *job) {
    tocsin_file_notes *notes = &job->head.file->notes;
    TOCSIN_ASSERT(!notes->clip && !notes->decode);
    tocsin_decode *decode = tocsin_allocate(context, 1, sizeof *decode);
    notes->clip = decode ? tocsin_clip_create(context, job->decoder) : NULL;
    if (!notes->clip) {
        tocsin_free(context, decode);
        return NULL;
    }
    tocsin_list_init(&decode->listed);
    tocsin_list_init(&decode->jobs);
    decode->notes = notes;
    decode->decoder = job->decoder;
    job->decoder = NULL;
    return notes->decode = decode;
}

void tocsin_decode_destroy(const tocsin_context *context, tocsin_decode *decode) {
    tocsin_file_notes *notes = decode->notes;
    if (notes->clip->state != TOCSIN_CLIP_WHOLE && notes->clip->state != TOCSIN_CLIP_DAMAGED) {
        tocsin_clip_release(context, notes->clip, NULL);
        notes->clip = NULL;
    }
    notes->decode = NULL;
    tocsin_list_remove(&decode->listed);
    tocsin_decoder_close(decode->decoder);
    tocsin_free(context, decode);
}

/* How many frames are decoded past an unwrapped position of a job that has been described. */
static double frames_in_hand(const tocsin_job *job, const tocsin_clip *clip, double position) {
    return (double)(TOCSIN_LOAD(&clip->samples.decoded_frames) - job->head.source.trimmed_frames) - position;
}

static bool has_all_it_plays(const tocsin_job *job, const tocsin_clip *clip) {
    return frames_in_hand(job, clip, (double)tocsin_extent_used_frames(&job->head.source.extent)) >= 0;
}

static void start_if_possible(tocsin_job *job, tocsin_clip *clip) {
    tocsin_sample_source *source = &job->head.source;
    if (!tocsin_job_is_pending(job) || !job->arrival.source)
        return;
    const double position = TOCSIN_CLAMP(tocsin_job_start_frame(job), 0, 0x1p52);
    if (frames_in_hand(job, clip, position) < HEAD_SECONDS * source->rate_hz && !has_all_it_plays(job, clip))
        return;
    job->clip = tocsin_clip_retain(clip);
    tocsin_clip_attach(clip, source);
    job->arrival.clip = &clip->samples;
    TOCSIN_STORE(&job->arrival.needed_frame, (int64_t)position);
    source->arrival = &job->arrival;
    source->is_arriving = true;
    TOCSIN_STORE(&source->state, TOCSIN_SAMPLES_READY);
}

bool tocsin_decode_join(const tocsin_context *context, tocsin_decode *decode, tocsin_job *job, bool starts_early) {
    tocsin_clip *clip = decode->notes->clip;
    if (starts_early && !tocsin_job_describe(context, job, &clip->info))
        return false;
    clip->is_published |= TOCSIN_LOAD(&job->head.is_described);
    if (starts_early && clip->info.frames * clip->info.channels > FEW_SAMPLES)
        job->arrival.source = &job->head.source;
    tocsin_list_append(&decode->jobs, &job->working);
    start_if_possible(job, clip);
    return true;
}

void tocsin_decode_complete(const tocsin_context *context, tocsin_job *job, tocsin_clip *clip) {
    if (!tocsin_job_is_pending(job))
        return;
    job->clip = tocsin_clip_retain(clip);
    if (job->is_preload || tocsin_job_describe(context, job, &clip->info)) {
        tocsin_clip_attach(clip, &job->head.source);
        TOCSIN_STORE(&job->head.source.state, TOCSIN_SAMPLES_READY);
    }
}

bool tocsin_decode_step(const tocsin_context *context, tocsin_decode *decode) {
    tocsin_clip_decode_piece(context, &decode->notes->clip, decode->decoder);
    tocsin_clip *clip = decode->notes->clip;
    TOCSIN_EACH (tocsin_job, job, working, &decode->jobs) {
        if (clip->state == TOCSIN_CLIP_DECODING) {
            start_if_possible(job, clip);
            continue;
        }
        tocsin_job_warn(job, tocsin_decoder_damage(decode->decoder));
        if (clip->state == TOCSIN_CLIP_ABANDONED)
            tocsin_job_fail_memory(job); /* a failed read is already its fault */
        else
            tocsin_decode_complete(context, job, clip);
    }
    return clip->state == TOCSIN_CLIP_DECODING;
}

tocsin_decode_need tocsin_decode_get_need(const tocsin_decode *decode) {
    const tocsin_clip *clip = decode->notes->clip;
    tocsin_decode_need need = {.priority = TOCSIN_LOAD_PRELOAD};
    TOCSIN_EACH (const tocsin_job, job, working, &decode->jobs) {
        const tocsin_load_priority priority = (tocsin_load_priority)TOCSIN_LOAD(&job->ticket.priority);
        if (TOCSIN_LOAD(&job->ticket.is_closed))
            continue;
        if (priority < need.priority)
            need = (tocsin_decode_need){priority, need.is_low, false};
        if (tocsin_job_is_pending(job))
            need.is_awaited |= priority == need.priority;
        else if (TOCSIN_LOAD(&job->ticket.is_wanted) && !has_all_it_plays(job, clip))
            need.is_low |= frames_in_hand(job, clip, (double)TOCSIN_LOAD(&job->arrival.needed_frame)) <
                           LOW_SECONDS * job->head.source.rate_hz;
    }
    return need;
}
