#include "fixtures.h"

void ffmpeg(const char *folder, const char *arguments) {
    const outcome made = RUN("sh", "-c", text_of("cd \"$0\" && ffmpeg -nostdin -v error %s", arguments), folder);
    if (made.status != 0)
        fail_msg("ffmpeg failed: %s", made.err);
}

int16_t sweep_sample(size_t frame, uint32_t channel) {
    const double at = (double)frame;
    return (int16_t)lrint(12000 * sin(at * (0.004 + 0.011 * (channel ^ 3)) + at * at * 2e-8));
}

const char *write_sweeps(const char *folder, const char *name, uint32_t rate_hz, uint32_t channels, size_t frames) {
    int16_t *samples = calloc(frames * channels, sizeof *samples);
    for (size_t i = 0; i < frames * channels; i++)
        samples[i] = sweep_sample(i / channels, (uint32_t)(i % channels));
    const char *path = write_wav(folder, name, rate_hz, channels, samples, frames);
    free(samples);
    return path;
}

decoded *decode(const char *path) {
    decoded *audio = calloc(1, sizeof *audio);
    const tocsin_context context = watch(&audio->watched);
    audio->result = tocsin_audio_file_open(&context, path, &audio->file);
    if (audio->file) {
        audio->info = tocsin_audio_file_info(audio->file);
        audio->channels = tocsin_audio_file_channels(audio->file);
        assert_in_range(audio->info->frames, 0, 1 << 28);
        const size_t asked = (size_t)audio->info->frames + 10;
        audio->samples = calloc(asked * audio->channels, sizeof(float));
        audio->frames = tocsin_audio_file_read(audio->file, 0, audio->samples, asked);
    }
    return audio;
}

void release(decoded *audio) {
    tocsin_audio_file_close(audio->file);
    assert_int_equal(audio->watched.live_blocks, 0);
    free(audio->samples);
    free(audio);
}

void assert_same_audio(const char *path, const char *plain_path) {
    decoded *audio = decode(path), *plain = decode(plain_path);
    assert_string_equal(audio->watched.text, "");
    assert_true(plain->frames > 0);
    assert_int_equal(audio->info->frames, plain->frames);
    assert_int_equal(audio->frames, plain->frames);
    assert_int_equal(audio->channels, plain->channels);
    assert_memory_equal(audio->samples, plain->samples, plain->frames * plain->channels * sizeof(float));
    release(audio);
    release(plain);
}

void put_bytes(riff *file, const void *data, size_t bytes) {
    assert_true(file->bytes + bytes <= sizeof file->data);
    memcpy(file->data + file->bytes, data, bytes);
    file->bytes += bytes;
}

void put_chunk(riff *file, const char *id, const void *body, size_t bytes) {
    put_bytes(file, id, 4);
    put_bytes(file, &(uint32_t){(uint32_t)bytes}, 4);
    put_bytes(file, body, bytes);
    put_bytes(file, "", bytes % 2);
}

void put_label(riff *file, const char *id, uint32_t cue, const char *text) {
    char body[256];
    memcpy(body, &cue, 4);
    put_chunk(file, id, body, 5 + (size_t)snprintf(body + 4, sizeof body - 4, "%s", text));
}

void put_big(riff *file, uint64_t value, size_t bytes) {
    while (bytes--)
        put_bytes(file, &(uint8_t){(uint8_t)(value >> 8 * bytes)}, 1);
}

void put_file(riff *file, const char *path) {
    size_t bytes = 0;
    char *data = read_file(path, &bytes);
    put_bytes(file, data, bytes);
    free(data);
}

static void put_id3_head(riff *file, const char *signature, int version, int flags, size_t bytes) {
    put_bytes(file, signature, 3);
    put_big(file, (uint64_t)(version << 16 | flags), 3);
    for (int shift = 21; shift >= 0; shift -= 7)
        put_big(file, bytes >> shift & 0x7F, 1);
}

void put_id3(riff *file, int version, int flags, const riff *frames) {
    put_id3_head(file, "ID3", version, flags, frames->bytes);
    put_bytes(file, frames->data, frames->bytes);
    if (flags & 0x10)
        put_id3_head(file, "3DI", version, flags, frames->bytes);
}

void begin_wav(riff *file) {
    file->bytes = 0;
    put_bytes(file, "RIFF\0\0\0\0WAVE", 12);
}

void put_audio(riff *file, size_t frames) {
    uint8_t *samples = malloc(frames + 1);
    for (size_t i = 0; i < frames; i++)
        samples[i] = (uint8_t)(128 + i % 100);
    PUT_WORDS(file, "fmt ", 1 | 1 << 16, 8000, 8000, 1 | 8 << 16);
    put_chunk(file, "data", samples, frames);
    free(samples);
}

const char *save_wav(riff *file, const char *folder, const char *name) {
    memcpy(file->data + 4, &(uint32_t){(uint32_t)file->bytes - 8}, 4);
    return write_bytes(folder, name, file->data, file->bytes);
}

void assert_cue(const tocsin_cue *cue, uint32_t id, int64_t frame, int64_t length_frames, const char *label) {
    assert_int_equal(cue->id, id);
    assert_int_equal(cue->frame, frame);
    assert_int_equal(cue->length_frames, length_frames);
    assert_string_equal(cue->label, label);
}

void assert_file_holds(const char *path, const void *data, size_t bytes) {
    size_t found_bytes = 0;
    char *found = read_file(path, &found_bytes);
    assert_int_equal(found_bytes, bytes);
    assert_memory_equal(found, data, bytes);
    free(found);
}
