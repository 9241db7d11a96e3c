#include "bench.h"

#include "tocsin/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

void *bench_allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count ? count : 1, item_bytes);
    BENCH_REQUIRE(memory, "out of memory");
    return memory;
}

const char *bench_text(const char *format, ...) {
    static char texts[16][4096];
    static size_t used;
    char *text = texts[used++ % BENCH_COUNT(texts)];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(text, sizeof texts[0], format, values);
    va_end(values);
    BENCH_REQUIRE(length >= 0 && (size_t)length < sizeof texts[0], "a text is too long");
    return text;
}

float bench_random(uint64_t *state, float low, float high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*state >> 40) * 0x1p-24F;
}

static void put(uint8_t *at, size_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

uint8_t *bench_wav(uint32_t rate_hz, uint32_t channels, const int16_t *samples, size_t frames, size_t *bytes) {
    static const char header[BENCH_WAV_HEADER_BYTES] = "RIFF....WAVEfmt \x10\0\0\0\1\0............\x10\0data";
    const size_t frame_bytes = channels * sizeof *samples;
    *bytes = sizeof header + frames * frame_bytes;
    uint8_t *file = bench_allocate(*bytes, 1);
    memcpy(file, header, sizeof header);
    put(file + 4, *bytes - 8, 4);
    put(file + 22, channels, 2);
    put(file + 24, rate_hz, 4);
    put(file + 28, rate_hz * frame_bytes, 4);
    put(file + 32, frame_bytes, 2);
    put(file + 40, frames * frame_bytes, 4);
    for (size_t i = 0; i < frames * channels; i++)
        put(file + sizeof header + 2 * i, (uint16_t)samples[i], 2);
    return file;
}

const char *bench_write(const char *name, const void *data, size_t bytes) {
    const char *path = bench_text("%s/%s", bench_folder(), name);
    FILE *file = fopen(path, "wb");
    BENCH_REQUIRE(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *bench_write_text(const char *name, const char *text) {
    return bench_write(name, text, strlen(text));
}

const char *bench_make_folder(const char *name) {
    const char *path = bench_text("%s/%s", bench_folder(), name);
    BENCH_REQUIRE(mkdir(path, 0777) == 0, "cannot make %s", path);
    return path;
}

void bench_copy(const char *name, const char *new_name) {
    FILE *file = fopen(bench_text("%s/%s", bench_folder(), name), "rb");
    struct stat status;
    BENCH_REQUIRE(file && fstat(fileno(file), &status) == 0, "cannot open %s", name);
    const size_t bytes = (size_t)status.st_size;
    void *data = bench_allocate(bytes, 1);
    BENCH_REQUIRE(fread(data, 1, bytes, file) == bytes && fclose(file) == 0, "cannot read %s", name);
    bench_write(new_name, data, bytes);
    free(data);
}

tocsin_engine *bench_create_unthreaded(void) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    tocsin_engine *engine = NULL;
    BENCH_OK(tocsin_create(&desc, &engine));
    return engine;
}

void bench_preload(tocsin_engine *engine) {
    BENCH_OK(tocsin_preload(engine, NULL));
    for (tocsin_update(engine); tocsin_get_stats(engine).loading > 0; tocsin_update(engine))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

double bench_power(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)samples[i] * samples[i];
    return sum / (double)count;
}

const char *bench_write_noise(const char *name, size_t frames) {
    int16_t *samples = bench_allocate(frames, sizeof *samples);
    uint64_t seed = frames;
    for (size_t i = 0; i < frames; i++)
        samples[i] = (int16_t)bench_random(&seed, -16000, 16000);
    size_t bytes = 0;
    uint8_t *wav = bench_wav(44100, 1, samples, frames, &bytes);
    const char *path = bench_write(name, wav, bytes);
    free(wav);
    free(samples);
    return path;
}
