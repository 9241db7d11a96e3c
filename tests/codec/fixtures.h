/* Audio files made for the tests: by ffmpeg, or a chunk at a time. */
#ifndef TOCSIN_TESTS_CODEC_FIXTURES_H
#define TOCSIN_TESTS_CODEC_FIXTURES_H

#include "support/command.h"
#include "tocsin/audio_file.h"

/* Runs ffmpeg in the folder. `arguments` are a shell's words, and may name several outputs. */
void ffmpeg(const char *folder, const char *arguments);

/* A 16-bit file in which each channel is a sweep of its own, so that one out of place or out of step shows. */
const char *write_sweeps(const char *folder, const char *name, uint32_t rate_hz, uint32_t channels, size_t frames);
int16_t sweep_sample(size_t frame, uint32_t channel);

/* A file opened and decoded whole. `file` is NULL if it would not open. */
typedef struct decoded {
    watcher watched;
    tocsin_result result;
    tocsin_audio_file *file;
    const tocsin_audio_info *info;
    uint32_t channels;
    size_t frames;
    float *samples;
} decoded;

decoded *decode(const char *path);
/* Also asserts that nothing leaked. */
void release(decoded *audio);

/* Asserts that a file decodes, with no warning, to just what another does. */
void assert_same_audio(const char *path, const char *plain_path);

typedef struct riff {
    uint8_t data[1 << 18];
    size_t bytes;
} riff;

void put_bytes(riff *file, const void *data, size_t bytes);
/* With its pad byte. */
void put_chunk(riff *file, const char *id, const void *body, size_t bytes);
#define PUT_WORDS(file, id, ...) put_chunk(file, id, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
void put_label(riff *file, const char *id, uint32_t cue, const char *text);

void put_big(riff *file, uint64_t value, size_t bytes);
void put_file(riff *file, const char *path);
/* An ID3v2 tag of that version and those flags, whose body is `frames`. */
void put_id3(riff *file, int version, int flags, const riff *frames);

void begin_wav(riff *file);
/* `fmt ` and `data`, for 8-bit mono at 8000 Hz. */
void put_audio(riff *file, size_t frames);
/* Sets the size in the head. */
const char *save_wav(riff *file, const char *folder, const char *name);

void assert_cue(const tocsin_cue *cue, uint32_t id, int64_t frame, int64_t length_frames, const char *label);
void assert_file_holds(const char *path, const void *data, size_t bytes);

#endif
