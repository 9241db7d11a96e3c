/* Sounds that the game adds by name, and questions about a name. Any thread. */
#ifndef TOCSIN_FILES_H
#define TOCSIN_FILES_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

/* PCM is interleaved, with its channels in the order of a WAV file. */
typedef enum tocsin_data_format {
    TOCSIN_DATA_ENCODED, /* a whole file, of any format that Tocsin plays */
    TOCSIN_DATA_U8,      /* uint8_t, with silence at 128 */
    TOCSIN_DATA_S16,     /* int16_t */
    TOCSIN_DATA_FLOAT,   /* float, with full scale at 1 */
} tocsin_data_format;

typedef struct tocsin_sound_desc {
    size_t struct_bytes;
    const void *data;
    size_t bytes;
    tocsin_data_format format; /* TOCSIN_DATA_ENCODED */
    uint32_t rate_hz;          /* of PCM, from 1,000 to 384,000; 48,000 */
    uint32_t channels;         /* of PCM, from 1 to 8; 1 */
    /* If this is NULL, `data` is copied. Otherwise it is borrowed, and must stay as it is until this is called: once,
     * on any thread but the mixer's, after the sound has been replaced or removed and nothing reads it. It must not
     * call the engine. It is not called if the sound is refused. */
    void (*release)(void *user);
    void *user;
    uint64_t reserved[6];
} tocsin_sound_desc;

TOCSIN_API tocsin_sound_desc tocsin_sound_defaults(void);

/* Adds an audio file of that path, over any that a source has, or replaces the one that was added before. The path
 * needs no extension. It stays through every load and unload. Nothing is decoded, so damage is reported at its first
 * play. What is playing the old file goes on in the new one. */
TOCSIN_API tocsin_result tocsin_add_sound(tocsin_engine *engine, const char *name, const tocsin_sound_desc *desc);

/* What is playing it fades out, or goes on in a source's file of that path. */
TOCSIN_API tocsin_result tocsin_remove_sound(tocsin_engine *engine, const char *name);

/* Whether a play would find a group or a file by that name. */
TOCSIN_API bool tocsin_has_sound(const tocsin_engine *engine, const char *name);

/* Of one play, with its start sound, trims, delays and pitch, and with one pass of an endless loop. */
typedef struct tocsin_length {
    double seconds;          /* the longest, of all the files and draws that a group can pick */
    double shortest_seconds; /* the same as `seconds` for a file */
    bool repeats;            /* it can go on without end */
    uint64_t reserved[4];
} tocsin_length;

/* False if there is no such name, or if one of its files does not open, which is reported. It reads the header of each
 * file that it has not met, on this thread. */
TOCSIN_API bool tocsin_get_length(const tocsin_engine *engine, const char *name, tocsin_length *length);

TOCSIN_END_DECLS

#endif
