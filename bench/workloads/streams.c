/* One stereo stream of 44.1 kHz, from the file to the output, against its codec's library decoding it and no more. */
#include "bench.h"

#if defined(BENCH_HAVE_CODECS) && defined(__linux__)

#include "tocsin/load.h"
#include "tocsin/play.h"

#include <math.h>
#include <mpg123.h>
#include <sndfile.h>
#include <stdio.h>
#include <zip.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

enum {
    FILE_HZ = 44100,
    BLOCK_FRAMES = 512,
    READ_FRAMES = 4096,
    TIMED_SECONDS = 12,
    LONG_SECONDS = 120
};

/* Each returns how many frames the file held. */

static int64_t decode_sndfile(const char *path, float *samples) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    BENCH_REQUIRE(file, "libsndfile cannot open %s", path);
    int64_t frames = 0;
    for (int64_t count; (count = sf_readf_float(file, samples, READ_FRAMES)) > 0;)
        frames += count;
    sf_close(file);
    return frames;
}

static int64_t decode_vorbis(const char *path, float *samples) {
    (void)samples;
    OggVorbis_File file;
    BENCH_REQUIRE(ov_fopen(path, &file) == 0, "libvorbisfile cannot open %s", path);
    int64_t frames = 0;
    float **planes;
    for (long count; (count = ov_read_float(&file, &planes, READ_FRAMES, NULL)) > 0;)
        frames += count;
    ov_clear(&file);
    return frames;
}

static int64_t decode_mp3(const char *path, float *samples) {
    const size_t frame_bytes = 2 * sizeof *samples;
    mpg123_handle *file = mpg123_new(NULL, NULL);
    BENCH_REQUIRE(file && mpg123_open_fixed(file, path, MPG123_STEREO, MPG123_ENC_FLOAT_32) == MPG123_OK,
                  "libmpg123 cannot open %s", path);
    int64_t frames = 0;
    for (int result = MPG123_OK; result == MPG123_OK;) {
        size_t bytes = 0;
        result = mpg123_read(file, samples, READ_FRAMES * frame_bytes, &bytes);
        frames += (int64_t)(bytes / frame_bytes);
    }
    mpg123_delete(file);
    return frames;
}

typedef struct codec {
    const char *file, *library;
    int format;
    int64_t (*decode)(const char *path, float *samples);
} codec;

static const codec codecs[] = {
    {"music.wav", "libsndfile", SF_FORMAT_WAV | SF_FORMAT_PCM_16, decode_sndfile},
    {"music.flac", "libsndfile", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, decode_sndfile},
    {"music.ogg", "libvorbisfile", SF_FORMAT_OGG | SF_FORMAT_VORBIS, decode_vorbis},
    {"music.mp3", "libmpg123", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, decode_mp3},
};

static const char *path_of(const char *name) {
    return bench_text("%s/%s", bench_folder(), name);
}

/* A tone over noise in each channel. Their power is about 0.02. */
static void write_music(const codec *kind, int seconds) {
    SF_INFO info = {.samplerate = FILE_HZ, .channels = 2, .format = kind->format};
    SNDFILE *file = sf_open(path_of(kind->file), SFM_WRITE, &info);
    BENCH_REQUIRE(file, "libsndfile cannot write %s", kind->file);
    uint64_t random = 1;
    static float second[FILE_HZ][2];
    for (int done = 0; done < seconds; done++) {
        for (int i = 0; i < FILE_HZ; i++)
            for (int channel = 0; channel < 2; channel++)
                second[i][channel] = 0.2F * (float)sin(2 * BENCH_PI * (220 + 110 * channel) * i / FILE_HZ) +
                                     bench_random(&random, -0.02F, 0.02F);
        BENCH_REQUIRE(sf_writef_float(file, second[0], FILE_HZ) == FILE_HZ, "cannot write %s", kind->file);
    }
    sf_close(file);
}

typedef struct listening {
    const codec *kind;
    tocsin_engine *engine;
    float samples[2 * READ_FRAMES];
} listening;

/* With no threads, the decoding is in this thread's time too. */
static tocsin_engine *open_engine(const char *source) {
    tocsin_engine *engine = bench_create_unthreaded();
    BENCH_OK(tocsin_load(engine, source));
    return engine;
}

static void listen_for(listening *to, int64_t frames) {
    for (int64_t done = 0; done < frames; done += BLOCK_FRAMES) {
        tocsin_update(to->engine);
        tocsin_render(to->engine, to->samples, BLOCK_FRAMES);
    }
}

static void check_playing(const listening *to) {
    BENCH_REQUIRE(tocsin_get_stats(to->engine).streams == 1, "%s is not streamed", to->kind->file);
    const double power = bench_power(to->samples, (size_t)2 * BLOCK_FRAMES);
    BENCH_REQUIRE(power > 0.015 && power < 0.025, "%s plays at a power of %g", to->kind->file, power);
}

/* Both sides go through the whole file, its opening included, and count in frames of the output. */
static double stream_round(void *state) {
    listening *to = state;
    const double start_ns = bench_now_ns();
    tocsin_play(to->engine, to->kind->file, NULL);
    listen_for(to, (int64_t)(TIMED_SECONDS - 2) * BENCH_RATE_HZ);
    check_playing(to);
    listen_for(to, 2 * BENCH_RATE_HZ + 2 * BLOCK_FRAMES);
    return (bench_now_ns() - start_ns) / TIMED_SECONDS / BENCH_RATE_HZ;
}

static double decode_round(void *state) {
    listening *to = state;
    const double start_ns = bench_now_ns();
    const int64_t frames = to->kind->decode(path_of(to->kind->file), to->samples);
    BENCH_REQUIRE(frames >= (int64_t)TIMED_SECONDS * FILE_HZ, "%s was cut short", to->kind->file);
    return (bench_now_ns() - start_ns) / TIMED_SECONDS / BENCH_RATE_HZ;
}

static void speed(void) {
    for (size_t i = 0; i < BENCH_COUNT(codecs); i++) {
        write_music(&codecs[i], TIMED_SECONDS);
        listening to = {.kind = &codecs[i], .engine = open_engine(bench_folder())};
        bench_side sides[] = {{.round = stream_round, .state = &to}, {.round = decode_round, .state = &to}};
        bench_race(sides, BENCH_COUNT(sides));
        bench_within(bench_text("stream of %s", to.kind->file), "ns/frame", sides[0].best_ns, to.kind->library,
                     sides[1].best_ns, 0);
        bench_at_most(bench_text("stream of %s, over its decoding", to.kind->file), "ns/frame",
                      sides[0].best_ns - sides[1].best_ns, 8);
        tocsin_destroy(to.engine);
    }
}

static void weigh(const codec *kind, const char *source, const char *place) {
    listening to = {.kind = kind, .engine = open_engine(source)};
    const double idle = bench_heap_megabytes();
    double most = 0;
    tocsin_play(to.engine, kind->file, NULL);
    for (int second = 1; second < LONG_SECONDS; second++) {
        listen_for(&to, BENCH_RATE_HZ);
        most = fmax(most, bench_heap_megabytes() - idle);
    }
    check_playing(&to);
    bench_at_most(bench_text("stream of %s, from %s", kind->file, place), "MB", most, 1);
    tocsin_destroy(to.engine);
}

static const char *store_in_zip(const char *name) {
    zip_t *zip = zip_open(path_of("music.zip"), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    BENCH_REQUIRE(zip && zip_file_add(zip, name, zip_source_file(zip, path_of(name), 0, 0), 0) == 0 &&
                      zip_set_file_compression(zip, 0, ZIP_CM_STORE, 0) == 0 && zip_close(zip) == 0,
                  "cannot store %s in a zip", name);
    return path_of("music.zip");
}

static void memory(void) {
    for (size_t i = 0; i < BENCH_COUNT(codecs); i++) {
        write_music(&codecs[i], LONG_SECONDS);
        weigh(&codecs[i], bench_folder(), "a folder");
        weigh(&codecs[i], store_in_zip(codecs[i].file), "a zip");
        remove(path_of("music.zip"));
    }
}

#else

static void speed(void) {
    bench_skip("streams", "this needs Linux, libzip and every codec");
}

static void memory(void) {
    speed();
}

#endif

const bench_workload bench_streams[] = {
    {"streams", "one stereo stream in each codec, against its bare decoding", speed},
    {"stream-memory", "the memory of a stream of two minutes", memory},
    {0},
};
