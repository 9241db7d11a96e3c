/* The game's own samples, and the WAV files that they make. Any thread. */
#ifndef TOCSIN_CODEC_PCM_H
#define TOCSIN_CODEC_PCM_H

#include "files/files.h"
#include "tocsin/files.h"

#define TOCSIN_LEAST_PCM_HZ 1000
#define TOCSIN_MOST_PCM_HZ 384000

/* 0 for anything but PCM. */
static inline size_t tocsin_pcm_sample_bytes(tocsin_data_format format) {
    return format == TOCSIN_DATA_U8 ? 1 : format == TOCSIN_DATA_S16 ? 2 : format == TOCSIN_DATA_FLOAT ? 4 : 0;
}

/* Converts `count` samples that lie `stride` samples apart, and need not be aligned. What is not a number, or is far
 * too loud, becomes silence. */
void tocsin_pcm_to_float(tocsin_data_format format, const void *samples, size_t stride, float *out, size_t count);

/* Writes the body of a `fmt ` chunk, and returns its length. */
size_t tocsin_pcm_put_wav_format(uint8_t *body, tocsin_data_format format, uint32_t rate_hz, uint32_t channels);

/* A loose file of a description that has been checked. PCM gets a header, so that it is a WAV file like any other. NULL
 * with no memory. */
const tocsin_file *tocsin_sound_file_create(const tocsin_context *context, const char *path, uint64_t identity,
                                            const tocsin_sound_desc *desc);

#endif
