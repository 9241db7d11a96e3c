/* A file decoded whole into 16-bit samples. One thread decodes it, a piece at a time; any may hold it. */
#ifndef TOCSIN_ASSETS_CLIP_H
#define TOCSIN_ASSETS_CLIP_H

#include "base/list.h"
#include "mixer/sample_source.h"

/* A file that would decode to more than this is streamed, whatever its definition says. */
#define TOCSIN_MOST_CLIP_BYTES ((int64_t)256 << 20)

typedef enum tocsin_clip_state {
    TOCSIN_CLIP_DECODING,
    TOCSIN_CLIP_WHOLE,
    TOCSIN_CLIP_DAMAGED,   /* it has all that is good of a file that has something wrong with it */
    TOCSIN_CLIP_ABANDONED, /* a read or an allocation failed, so it must not be cached */
} tocsin_clip_state;

/* Nothing in it changes once it is no longer being decoded. */
typedef struct tocsin_clip {
    tocsin_clip_samples samples; /* first; it holds its `rescaled` */
    TOCSIN_ATOMIC(size_t) references;
    tocsin_clip_state state;
    bool is_published;      /* some source was described by its header, so its samples and length may not move */
    tocsin_audio_info info; /* its cues are in order of frame, and its channels are the decoder's */
    uint32_t plane_frames;
    float *piece; /* while it is decoded */
    tocsin_link dead;
} tocsin_clip;

/* Has no samples yet, and one reference. NULL if there is no memory. */
tocsin_clip *tocsin_clip_create(const tocsin_context *context, const tocsin_decoder *decoder);

/* Decodes one piece. If that rescales a published clip, `*decoding` and its reference move on to the new one. */
void tocsin_clip_decode_piece(const tocsin_context *context, tocsin_clip **decoding, tocsin_decoder *decoder);

/* The last of those that have taken over from it, or itself. */
tocsin_clip *tocsin_clip_latest(tocsin_clip *clip);

size_t tocsin_clip_bytes(const tocsin_clip *clip);
size_t tocsin_clip_bytes_for(int64_t frames, uint32_t channels);

/* Points a source that has been described at the samples. */
void tocsin_clip_attach(const tocsin_clip *clip, tocsin_sample_source *source);

tocsin_clip *tocsin_clip_retain(tocsin_clip *clip);
/* `clip` may be NULL. With the last reference it is freed; or, since that is slow, put on `dead` if that is given. */
void tocsin_clip_release(const tocsin_context *context, tocsin_clip *clip, tocsin_link *dead);
void tocsin_clips_free(const tocsin_context *context, tocsin_link *clips);

#endif
