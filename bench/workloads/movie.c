/* The movie player, from the file to planes and queued sound, against libavcodec decoding packets that are in memory.
 * Mixing is left out of the time. */
#include "bench.h"

#ifdef BENCH_HAVE_MOVIE

#include "tocsin/movie.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    UPDATE_FRAMES = BENCH_RATE_HZ / 60,
    MOST_PACKETS = 4096,
};

typedef struct showing {
    const char *path;
    tocsin_engine *engine;
    AVFormatContext *format;
    AVPacket *packets[MOST_PACKETS];
    size_t packet_count;
    int decoded, shown; /* pictures, in each side's last round */
    double power;
} showing;

static double bare_round(void *state) {
    showing *self = state;
    const double start_ns = bench_now_ns();
    AVCodecContext *decoders[2];
    for (size_t i = 0; i < BENCH_COUNT(decoders); i++) {
        const AVCodecParameters *parameters = self->format->streams[i]->codecpar;
        decoders[i] = avcodec_alloc_context3(avcodec_find_decoder(parameters->codec_id));
        BENCH_REQUIRE(decoders[i] && avcodec_parameters_to_context(decoders[i], parameters) >= 0 &&
                          avcodec_open2(decoders[i], NULL, NULL) >= 0,
                      "libavcodec cannot decode %s", self->path);
    }
    AVFrame *frame = av_frame_alloc();
    self->decoded = 0;
    for (size_t i = 0; i < self->packet_count; i++) {
        AVCodecContext *decoder = decoders[self->packets[i]->stream_index];
        avcodec_send_packet(decoder, self->packets[i]);
        while (avcodec_receive_frame(decoder, frame) >= 0)
            self->decoded += decoder->codec_type == AVMEDIA_TYPE_VIDEO;
    }
    av_frame_free(&frame);
    for (size_t i = 0; i < BENCH_COUNT(decoders); i++)
        avcodec_free_context(&decoders[i]);
    return (bench_now_ns() - start_ns) / self->decoded;
}

static double player_round(void *state) {
    showing *self = state;
    tocsin_movie_desc desc = tocsin_movie_defaults();
    desc.format = TOCSIN_PICTURE_PLANES;
    tocsin_movie *movie = NULL;
    float samples[UPDATE_FRAMES * 2];
    double spent_ns = -bench_now_ns();
    BENCH_OK(tocsin_movie_open(self->engine, self->path, &desc, &movie));
    self->shown = 0;
    for (tocsin_movie_status status = {0}; !status.is_ended;) {
        status = tocsin_movie_update(movie);
        self->shown += status.is_new_picture;
        spent_ns += bench_now_ns();
        tocsin_update(self->engine);
        tocsin_render(self->engine, samples, UPDATE_FRAMES);
        self->power += bench_power(samples, 16);
        spent_ns -= bench_now_ns();
    }
    tocsin_movie_close(movie);
    return (spent_ns + bench_now_ns()) / self->shown;
}

static void race(const char *work, const char *path) {
    showing *self = bench_allocate(1, sizeof *self);
    self->path = path;
    BENCH_REQUIRE(avformat_open_input(&self->format, path, NULL, NULL) >= 0 && self->format->nb_streams == 2,
                  "cannot open %s", path);
    while (av_read_frame(self->format, self->packets[self->packet_count] = av_packet_alloc()) >= 0)
        BENCH_REQUIRE(++self->packet_count < MOST_PACKETS, "%s is too long", path);
    self->engine = bench_create_unthreaded();
    bench_side sides[] = {{player_round, self, 0}, {bare_round, self, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    BENCH_REQUIRE(self->shown > 0 && self->shown == self->decoded && self->power > 0,
                  "%s: %d pictures of %d were shown, or it was silent", path, self->shown, self->decoded);
    bench_within(work, "us a picture", sides[0].best_ns / 1e3, "libavcodec", sides[1].best_ns / 1e3, 1.15);
    tocsin_destroy(self->engine);
    for (size_t i = 0; i <= self->packet_count; i++)
        av_packet_free(&self->packets[i]);
    avformat_close_input(&self->format);
    free(self);
}

static bool encode_theora(const char *path) {
    const char *const words[] = {"ffmpeg",
                                 "-v",
                                 "error",
                                 "-nostdin",
                                 "-filter_complex",
                                 "mandelbrot=size=320x240:rate=15,format=yuv420p;sine=sample_rate=22050",
                                 "-t",
                                 "8",
                                 "-ac",
                                 "2",
                                 "-q:v",
                                 "7",
                                 path,
                                 NULL};
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static void movie(void) {
    tocsin_movie_silence_ffmpeg();
    /* FFmpeg has no encoder for Indeo 5. */
    const char *corpus = getenv("TOCSIN_CORPUS"), *indeo = "movie, Indeo 5", *theora = "movie, Theora";
    if (corpus && *corpus)
        race(indeo, bench_text("%s/movies/iv50-s16-22050-stereo.avi", corpus));
    else
        bench_skip(indeo, "TOCSIN_CORPUS is not set");
    const char *path = bench_text("%s/zoom.ogv", bench_folder());
    if (encode_theora(path))
        race(theora, path);
    else
        bench_skip(theora, "the ffmpeg command could not make the movie");
}

#else

static void movie(void) {
    bench_skip("movie", "this build lacks FFmpeg");
}

#endif

const bench_workload bench_movie[] = {
    {"movie", "the movie player against bare decoding", movie},
    {0},
};
