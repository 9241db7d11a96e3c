/* A movie's file as two sources, of pictures and of samples, with no clock and no engine. */
#ifndef TOCSIN_MOVIE_FILM_H
#define TOCSIN_MOVIE_FILM_H

#include "movie/demuxer.h"

#include <libswresample/swresample.h>
#include <math.h>

#define TOCSIN_MAX_MOVIE_CHANNELS 8

typedef struct tocsin_pictures {
    tocsin_demuxer demuxer;
    tocsin_progress progress;
    AVFrame *latest, *incoming;
    int64_t decoded;
    double latest_seconds;
    double end_seconds; /* to which the packets so far last */
    bool is_over, has_warned;
    tocsin_failure ending; /* why they stopped early */
} tocsin_pictures;

typedef struct tocsin_soundtrack {
    tocsin_demuxer demuxer;
    AVFrame *frame;
    SwrContext *converter;
    uint32_t rate_hz, channels; /* 0 if there is none */
    int sample_format;
    int64_t given_frames;
    int64_t silent_frames; /* owed before `frame`, for a gap in the file */
    int unconverted_frames;
    bool is_over, has_warned;
} tocsin_soundtrack;

typedef struct tocsin_film {
    tocsin_context context;
    char *name;
    tocsin_reader *reader;
    const tocsin_container *container;
    double origin_seconds; /* the file's time at movie time 0 */
    tocsin_pictures pictures;
    tocsin_soundtrack sound;
} tocsin_film;

/* Opens `file`, or without one the host's `path`. It reports a failure, but for TOCSIN_ERROR_NOT_FOUND if the file
 * `may_be_missing`. `film` starts as zeroes, must not move, and is closed whatever this returns. */
tocsin_result tocsin_film_open(tocsin_film *film, const tocsin_context *context, const tocsin_file *file,
                               const char *path, bool may_be_missing);
void tocsin_film_close(tocsin_film *film);

/* Warns of damage at a movie time, unless `*has_warned`. */
static inline void tocsin_film_warn(const tocsin_film *film, bool *has_warned, double seconds, const char *message) {
    if (!*has_warned)
        tocsin_report(&film->context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(film->name), "at %lld ms, %s",
                      llround(seconds * 1000), message);
    *has_warned = true;
}

tocsin_result tocsin_pictures_open(tocsin_film *film, tocsin_failure *failure);
void tocsin_pictures_close(tocsin_pictures *pictures);

/* Decodes all that are due by a movie time. True if `latest` changed. */
bool tocsin_pictures_advance(tocsin_film *film, double seconds);

/* Sound that cannot be played is left out, with a warning. */
tocsin_result tocsin_soundtrack_open(tocsin_film *film, tocsin_failure *failure);
void tocsin_soundtrack_close(tocsin_soundtrack *sound);

/* Gives some of the next interleaved frames. None means that it `is_over`, or else that the search for more has gone
 * far enough for one call. */
size_t tocsin_soundtrack_read(tocsin_film *film, float *samples, size_t most_frames);

#endif
