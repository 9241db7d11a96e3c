/* Sound that the game makes itself and pushes in: a movie's soundtrack, voice chat, a synthesiser. Any thread. */
#ifndef TOCSIN_STREAM_H
#define TOCSIN_STREAM_H

#include "tocsin/files.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_stream_desc {
    size_t struct_bytes;
    tocsin_play_desc play; /* `properties` picks the bus, as in "bus=movie" */
    uint32_t rate_hz;      /* 48,000 */
    uint32_t channels;     /* 1 to 8, in the order of a WAV file; 2 */
    float queue_seconds;   /* the most that can wait; 2 */
    uint64_t reserved[6];
} tocsin_stream_desc;

TOCSIN_API tocsin_stream_desc tocsin_stream_defaults(void);

/* Starts a sound that plays what is pushed. When it runs dry it waits, and skips nothing. It is controlled like any
 * other sound, but cannot seek. */
TOCSIN_API tocsin_result tocsin_stream_open(tocsin_engine *engine, const tocsin_stream_desc *desc, tocsin_sound *sound);

/* Queues interleaved frames, and returns how many fitted. They need no update to be heard. */
TOCSIN_API size_t tocsin_stream_push(tocsin_engine *engine, tocsin_sound sound, const float *samples, size_t frames);

/* The same for samples of any PCM format, which may differ from push to push. */
TOCSIN_API size_t tocsin_stream_push_pcm(tocsin_engine *engine, tocsin_sound sound, tocsin_data_format format,
                                         const void *samples, size_t frames);

/* Empties the queue. From the next update what was playing fades out over a few milliseconds, and what has been pushed
 * since fades in. The handle and its controls stay. */
TOCSIN_API tocsin_result tocsin_stream_flush(tocsin_engine *engine, tocsin_sound sound);

/* Says that nothing more will come: the sound ends when the queue has played. */
TOCSIN_API void tocsin_stream_finish(tocsin_engine *engine, tocsin_sound sound);

/* In the stream's own frames. `played_frames` and `queued_frames` add up to all that was pushed since the stream was
 * opened or last flushed. */
typedef struct tocsin_stream_status {
    int64_t played_frames; /* as heard */
    int64_t queued_frames;
    int64_t free_frames; /* how many a push would take now */
    uint64_t reserved[4];
} tocsin_stream_status;

/* False once the sound has ended. */
TOCSIN_API bool tocsin_stream_get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status);

TOCSIN_END_DECLS

#endif
