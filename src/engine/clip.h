/* What the engine knows of one audio file, and the part of it that a play wants. */
#ifndef TOCSIN_ENGINE_CLIP_H
#define TOCSIN_ENGINE_CLIP_H

#include "bank/cut.h"
#include "base/list.h"
#include "mixer/sample_source.h"

/* A file that would decode to more than this is streamed, whatever its definition says. */
#define TOCSIN_MOST_CLIP_BYTES ((int64_t)256 << 20)

typedef struct tocsin_clip {
    /* The loader writes these, then the state; after TOCSIN_SAMPLES_READY they never change. */
    TOCSIN_ATOMIC(int) state;
    tocsin_audio_info info; /* its cues are in order of frame, and its channels are the decoder's */
    int16_t *samples;
    float scale;

    /* The game's. */
    uint64_t identity;
    size_t users, counted_bytes;
    bool complained;    /* what is wrong with it has been reported */
    tocsin_link idle;   /* in the cache's order of last use, while it has samples and no users */
    tocsin_link tracks; /* those that play it */
    char path[];
} tocsin_clip;

/* A file's cues with the written ones over them, in order of frame, in one block with their labels. False if there is
 * no memory. Any thread. */
bool tocsin_cues_merge(const tocsin_context *context, const tocsin_audio_info *info, const tocsin_written_cue *written,
                       size_t written_count, tocsin_cue **cues, size_t *count);

/* Sets a source's rate, channels and extent. Any thread. */
void tocsin_cut_apply(const tocsin_cut *cut, const tocsin_audio_info *info, tocsin_sample_source *source);

/* Decodes a whole file into `clip`, but for its state. Between pieces it calls `carry_on`, which may call it off. */
tocsin_result tocsin_clip_decode(const tocsin_context *context, tocsin_decoder *decoder, tocsin_clip *clip,
                                 bool (*carry_on)(void *user), void *user);

#endif
