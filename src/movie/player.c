/* One movie against its clock. */
#include "movie/player.h"

#include "bank/bank.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/thread.h"
#include "movie/canvas.h"
#include "movie/film.h"
#include "tocsin/load.h"
#include "tocsin/stream.h"

#include <math.h>

struct tocsin_movie {
    tocsin_engine *engine;
    tocsin_movie_desc desc;
    tocsin_film film;
    tocsin_canvas canvas;
    tocsin_sound stream; /* 0 while real time drives the movie */
    tocsin_movie_status status;
    double real_seconds;  /* when `status.seconds` was last right */
    uint32_t suspensions; /* of the engine, by then */
    bool is_started;
    float samples[8192];
};

static double system_seconds(void *user) {
    (void)user;
    return tocsin_wall_seconds();
}

tocsin_movie_desc tocsin_movie_defaults(void) {
    return (tocsin_movie_desc){.struct_bytes = sizeof(tocsin_movie_desc), .format = TOCSIN_PICTURE_RGBA};
}

tocsin_result tocsin_movie_find(tocsin_engine *engine, const char *path, const tocsin_movie_desc *desc,
                                bool may_be_missing, tocsin_movie **movie) {
    const tocsin_context *context = engine ? &tocsin_get_desc(engine)->context : NULL;
    if (movie)
        *movie = NULL;
    if (!engine || !path || !movie)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_movie_open was given NULL");
    tocsin_movie_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_movie_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_movie *made = tocsin_allocate(context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    made->engine = engine;
    made->desc = given;
    if (!made->desc.clock_seconds)
        made->desc.clock_seconds = system_seconds;
    tocsin_lock_engine(engine);
    tocsin_bank *bank = tocsin_bank_retain(tocsin_get_bank(engine));
    tocsin_unlock_engine(engine);
    const tocsin_result result =
        tocsin_film_open(&made->film, context, tocsin_bank_find_file(bank, path), path, may_be_missing);
    tocsin_bank_release(bank);
    if (result == TOCSIN_OK)
        *movie = made;
    else
        tocsin_movie_close(made);
    return result;
}

tocsin_result tocsin_movie_open(tocsin_engine *engine, const char *path, const tocsin_movie_desc *desc,
                                tocsin_movie **movie) {
    return tocsin_movie_find(engine, path, desc, false, movie);
}

void tocsin_movie_close(tocsin_movie *movie) {
    if (!movie)
        return;
    const tocsin_context context = movie->film.context;
    tocsin_stop(movie->engine, tocsin_on_sound(movie->stream), 0, TOCSIN_NOW);
    tocsin_canvas_clear(&movie->canvas, &context);
    tocsin_film_close(&movie->film);
    tocsin_free(&context, movie);
}

/* If the engine refuses the stream, it says why, and the movie is a silent one. */
static void start(tocsin_movie *movie) {
    const tocsin_soundtrack *sound = &movie->film.sound;
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.play.properties = "bus=movie";
    desc.rate_hz = sound->rate_hz;
    desc.channels = sound->channels;
    desc.queue_seconds = 1;
    if (!sound->is_over)
        tocsin_stream_open(movie->engine, &desc, &movie->stream);
    movie->real_seconds = movie->desc.clock_seconds(movie->desc.clock_user);
    movie->is_started = true;
}

static void push_sound(tocsin_movie *movie, int64_t free_frames) {
    const tocsin_soundtrack *sound = &movie->film.sound;
    const int64_t most_frames = (int64_t)(TOCSIN_COUNT(movie->samples) / sound->channels);
    /* Waiting for room for a whole packet or so saves cutting each one up. */
    while (!sound->is_over && free_frames >= sound->rate_hz / 8) {
        const size_t frames =
            tocsin_soundtrack_read(&movie->film, movie->samples, (size_t)TOCSIN_MIN(free_frames, most_frames));
        if (sound->is_over)
            tocsin_stream_finish(movie->engine, movie->stream);
        if (!frames)
            break;
        free_frames -= (int64_t)tocsin_stream_push(movie->engine, movie->stream, movie->samples, frames);
    }
}

/* With no device the engine plays the stream by the wall clock. That is real time from the same value, and it keeps
 * the sound in step for when a device comes back. */
static void run_clock(tocsin_movie *movie) {
    const double real_seconds = movie->desc.clock_seconds(movie->desc.clock_user);
    const tocsin_clock clock = tocsin_get_clock(movie->engine);
    /* A movie without sound holds its place through a suspension too, even if it was not updated meanwhile. */
    if (clock.suspended || clock.suspensions != movie->suspensions)
        movie->real_seconds = real_seconds;
    movie->suspensions = clock.suspensions;
    tocsin_stream_status stream;
    /* A stream that has played out, or that the game has stopped, holds nothing and takes nothing. */
    if (tocsin_stream_get_status(movie->engine, movie->stream, &stream) &&
        (stream.queued_frames || stream.free_frames)) {
        movie->status.seconds = fmax(movie->status.seconds, (double)stream.played_frames / movie->film.sound.rate_hz);
        push_sound(movie, stream.free_frames);
    } else {
        movie->stream = (tocsin_sound){0};
        movie->status.seconds += fmax(real_seconds - movie->real_seconds, 0);
    }
    movie->real_seconds = real_seconds;
}

static void show_latest(tocsin_movie *movie) {
    tocsin_pictures *pictures = &movie->film.pictures;
    tocsin_picture *picture = &movie->canvas.picture;
    if (!tocsin_canvas_show(&movie->canvas, &movie->film.context, pictures->latest, movie->desc.format)) {
        tocsin_failure_memory(&pictures->ending);
        pictures->is_over = true;
        movie->status.picture = NULL;
        return;
    }
    const double aspect =
        av_q2d(av_guess_sample_aspect_ratio(pictures->demuxer.format, pictures->demuxer.stream, pictures->latest));
    picture->pixel_aspect = aspect >= 0.25 && aspect <= 4 ? aspect : 1;
    picture->seconds = pictures->latest_seconds;
    movie->status.picture = picture;
    movie->status.is_new_picture = true;
}

double tocsin_movie_pictures_end_seconds(const tocsin_movie *movie) {
    /* Less a hair, since it is a sum of quotients and is compared with whole seconds. */
    return movie->film.pictures.is_over ? movie->film.pictures.end_seconds - 1e-6 : INFINITY;
}

tocsin_movie_status tocsin_movie_update(tocsin_movie *movie) {
    tocsin_movie_status *status = &movie->status;
    const tocsin_failure *ending = &movie->film.pictures.ending;
    if (!status->is_paused && !movie->is_started)
        start(movie);
    if (!status->is_paused)
        run_clock(movie);
    status->is_new_picture = false;
    if (tocsin_pictures_advance(&movie->film, status->seconds))
        show_latest(movie);
    if (status->result != ending->result)
        status->result =
            tocsin_fail(&movie->film.context, ending->result, TOCSIN_IN_FILE(movie->film.name), "%s", ending->message);
    status->is_ended =
        movie->is_started && !movie->stream.id && status->seconds >= tocsin_movie_pictures_end_seconds(movie);
    return *status;
}

void tocsin_movie_set_paused(tocsin_movie *movie, bool paused) {
    if (paused == movie->status.is_paused)
        return;
    movie->status.is_paused = paused;
    movie->real_seconds = movie->desc.clock_seconds(movie->desc.clock_user);
    tocsin_set_paused(movie->engine, tocsin_on_sound(movie->stream), paused, TOCSIN_NOW);
}
