#include "movie/film.h"

#include "base/memory.h"
#include "files/host.h"
#include "tocsin/movie.h"

#include <math.h>

static tocsin_result open_streams(tocsin_film *film, tocsin_failure *failure) {
    film->container = tocsin_container_recognise(film->reader);
    const tocsin_failure *unread = tocsin_reader_failure(film->reader);
    if (unread)
        return (*failure = *unread).result;
    if (!film->container)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not an AVI, RoQ, Bink 1, Smacker or Theora movie");
    if (tocsin_pictures_open(film, failure) != TOCSIN_OK || tocsin_soundtrack_open(film, failure) != TOCSIN_OK)
        return failure->result;
    if (film->container->starts_anywhere) {
        const double first_seconds = tocsin_demuxer_seconds(&film->pictures.demuxer, 0);
        const bool has_sound = film->sound.rate_hz && tocsin_demuxer_peek(&film->sound.demuxer, INT64_MAX);
        const double sound_seconds = has_sound ? tocsin_demuxer_seconds(&film->sound.demuxer, 0) : first_seconds;
        film->origin_seconds = fmax(fmin(first_seconds, sound_seconds), 0);
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_film_open(tocsin_film *film, const tocsin_context *context, const tocsin_file *file,
                               const char *path, bool may_be_missing) {
    char described[TOCSIN_PATH_BYTES];
    film->context = tocsin_context_copy(context);
    film->name = tocsin_copy_text(context, file ? tocsin_file_describe(file, described, sizeof described) : path);
    if (!film->name)
        return tocsin_fail_memory(context);
    tocsin_failure failure;
    tocsin_result result = file ? tocsin_reader_open(file, &film->reader, &failure)
                                : tocsin_reader_open_path(context, path, &film->reader, &failure);
    if (result == TOCSIN_OK)
        result = open_streams(film, &failure);
    if (result == TOCSIN_OK || (result == TOCSIN_ERROR_NOT_FOUND && may_be_missing))
        return result;
    return tocsin_fail(context, result, TOCSIN_IN_FILE(film->name), "%s", failure.message);
}

void tocsin_film_close(tocsin_film *film) {
    tocsin_soundtrack_close(&film->sound);
    tocsin_pictures_close(&film->pictures);
    tocsin_reader_close(film->reader);
    tocsin_free(&film->context, film->name);
}

bool tocsin_is_movie(const tocsin_context *context, const char *path) {
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    const bool is_movie = path && tocsin_reader_open_path(context, path, &reader, &failure) == TOCSIN_OK &&
                          tocsin_container_recognise(reader);
    tocsin_reader_close(reader);
    return is_movie;
}

static tocsin_movie_info measure(tocsin_film *film) {
    const tocsin_pictures *pictures = &film->pictures;
    const tocsin_soundtrack *sound = &film->sound;
    float samples[512 * TOCSIN_MAX_MOVIE_CHANNELS];
    while (sound->channels && !sound->is_over)
        tocsin_soundtrack_read(film, samples, TOCSIN_COUNT(samples) / sound->channels);
    tocsin_pictures_advance(film, INFINITY);
    if (pictures->ending.result != TOCSIN_OK)
        tocsin_report(&film->context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(film->name), "%s",
                      pictures->ending.message);
    const AVCodecContext *decoder = pictures->demuxer.decoder;
    const double sound_seconds = sound->rate_hz ? (double)sound->given_frames / sound->rate_hz : 0;
    return (tocsin_movie_info){.width = (uint32_t)decoder->width,
                               .height = (uint32_t)decoder->height,
                               .pictures = pictures->decoded,
                               .seconds = fmax(pictures->end_seconds, sound_seconds),
                               .rate_hz = sound->rate_hz,
                               .channels = sound->channels,
                               .frames = sound->given_frames};
}

tocsin_result tocsin_movie_describe(const tocsin_context *context, const char *path, tocsin_movie_info *info) {
    if (!path || !info)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_movie_describe was given NULL");
    tocsin_film film = {0};
    const tocsin_result result = tocsin_film_open(&film, context, NULL, path, false);
    *info = result == TOCSIN_OK ? measure(&film) : (tocsin_movie_info){0};
    tocsin_film_close(&film);
    return result;
}

void tocsin_movie_silence_ffmpeg(void) {
    av_log_set_level(AV_LOG_QUIET);
}
