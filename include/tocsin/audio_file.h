/* Audio files by themselves, with no engine. Any thread. */
#ifndef TOCSIN_AUDIO_FILE_H
#define TOCSIN_AUDIO_FILE_H

#include "tocsin/base.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_cue {
    uint32_t id;
    int64_t frame;
    int64_t length_frames; /* of a region; 0 for a point */
    const char *label;     /* "" for none */
} tocsin_cue;

typedef struct tocsin_audio_info {
    uint32_t rate_hz;
    uint32_t channels;
    int64_t frames;
    int64_t loop_start_frame, loop_end_frame; /* within the audio, the end exclusive; both 0 for no loop */
    const tocsin_cue *cues;                   /* in the file's order; one may lie past the end */
    size_t cue_count;
} tocsin_audio_info;

typedef struct tocsin_wav_writer tocsin_wav_writer;

/* Begins a WAV file of 32-bit floats, which becomes RF64 past 4 GB. The same samples always give the same bytes. */
TOCSIN_API tocsin_result tocsin_wav_create(const tocsin_context *context, const char *path, uint32_t rate_hz,
                                           uint32_t channels, tocsin_wav_writer **writer);
TOCSIN_API tocsin_result tocsin_wav_write(tocsin_wav_writer *writer, const float *samples, size_t frames);
/* Frees the writer. Only now, and only with `keep` and no failed write, is the file at `path` replaced. */
TOCSIN_API tocsin_result tocsin_wav_close(tocsin_wav_writer *writer, bool keep);

TOCSIN_END_DECLS

#endif
