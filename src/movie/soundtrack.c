/* Decoding a movie's sound into one unbroken run of samples, whose count is then a clock. */
#include "movie/film.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Where the sound ends early, the rest of the file is searched for more: a piece at a time, to keep updates short. */
#define SEARCH_BYTES (2 << 20)
/* Codecs that overlap their blocks stamp them loosely, by less than this. */
#define LEAST_GAP_SECONDS 0.06

static tocsin_result start_decoding(tocsin_soundtrack *sound, tocsin_failure *failure) {
    if (tocsin_demuxer_open_decoder(&sound->demuxer, failure) != TOCSIN_OK)
        return failure->result;
    AVCodecContext *decoder = sound->demuxer.decoder;
    const int channels = decoder->ch_layout.nb_channels, rate_hz = decoder->sample_rate;
    if (channels < 1 || channels > TOCSIN_MAX_MOVIE_CHANNELS || rate_hz < 1000 || rate_hz > 384000)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                  "its sound has %d channels at %d Hz, and the limits are %d, and 1000 to 384000 Hz",
                                  channels, rate_hz, TOCSIN_MAX_MOVIE_CHANNELS);
    sound->frame = av_frame_alloc();
    if (!sound->frame ||
        swr_alloc_set_opts2(&sound->converter, &decoder->ch_layout, AV_SAMPLE_FMT_FLT, rate_hz, &decoder->ch_layout,
                            decoder->sample_fmt, rate_hz, 0, NULL) < 0 ||
        swr_init(sound->converter) < 0)
        return tocsin_failure_memory(failure);
    sound->rate_hz = (uint32_t)rate_hz;
    sound->channels = (uint32_t)channels;
    sound->sample_format = decoder->sample_fmt;
    sound->is_over = false;
    return TOCSIN_OK;
}

tocsin_result tocsin_soundtrack_open(tocsin_film *film, tocsin_failure *failure) {
    tocsin_soundtrack *sound = &film->sound;
    sound->is_over = true;
    if (tocsin_demuxer_open(&sound->demuxer, film->reader, film->container, AVMEDIA_TYPE_AUDIO, failure) != TOCSIN_OK)
        return failure->result;
    if (sound->demuxer.stream && start_decoding(sound, failure) != TOCSIN_OK) {
        if (failure->result == TOCSIN_ERROR_MEMORY)
            return TOCSIN_ERROR_MEMORY;
        tocsin_report(&film->context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(film->name), "%s; it plays without sound",
                      failure->message);
    }
    return TOCSIN_OK;
}

void tocsin_soundtrack_close(tocsin_soundtrack *sound) {
    swr_free(&sound->converter);
    av_frame_free(&sound->frame);
    tocsin_demuxer_close(&sound->demuxer);
}

static void warn(tocsin_film *film, const char *message) {
    tocsin_soundtrack *sound = &film->sound;
    tocsin_film_warn(film, &sound->has_warned, (double)sound->given_frames / sound->rate_hz, message);
}

/* A late start or a lost packet becomes silence, so that what follows stays with its pictures. */
static void accept_frame(tocsin_film *film) {
    tocsin_soundtrack *sound = &film->sound;
    const AVFrame *frame = sound->frame;
    const double seconds = (double)frame->pts * av_q2d(sound->demuxer.stream->time_base) - film->origin_seconds;
    const bool is_timed = film->container->times_sound && frame->pts != AV_NOPTS_VALUE;
    const double gap_seconds = is_timed ? seconds - (double)sound->given_frames / sound->rate_hz : 0;
    if (frame->format != sound->sample_format || frame->sample_rate != (int)sound->rate_hz ||
        frame->ch_layout.nb_channels != (int)sound->channels || gap_seconds > TOCSIN_MAX_GAP_SECONDS) {
        warn(film, "the sound changes its format or leaps in time, so it ends there");
        sound->is_over = true;
        return;
    }
    sound->silent_frames = gap_seconds > LEAST_GAP_SECONDS ? llround(gap_seconds * sound->rate_hz) : 0;
    sound->unconverted_frames = frame->nb_samples;
}

/* False if it has nothing to go on with for now. */
static bool decode(tocsin_film *film) {
    tocsin_soundtrack *sound = &film->sound;
    tocsin_demuxer *demuxer = &sound->demuxer;
    int code = avcodec_receive_frame(demuxer->decoder, sound->frame);
    if (code >= 0) {
        accept_frame(film);
        return true;
    }
    if (code == AVERROR(EAGAIN)) {
        if (!tocsin_demuxer_peek(demuxer, SEARCH_BYTES)) {
            sound->is_over = demuxer->ending != 0; /* the pictures say why, if it is too soon */
            return false;
        }
        code = tocsin_demuxer_send(demuxer);
    }
    if (code < 0 && !demuxer->io->eof_reached)
        warn(film, "some sound is damaged, and is left out");
    sound->is_over = code == AVERROR(ENOMEM) || code == AVERROR_EOF;
    return true;
}

size_t tocsin_soundtrack_read(tocsin_film *film, float *samples, size_t most_frames) {
    tocsin_soundtrack *sound = &film->sound;
    int frames = 0;
    while (!sound->is_over && most_frames) {
        if (sound->silent_frames) {
            frames = (int)TOCSIN_MIN(sound->silent_frames, (int64_t)most_frames);
            memset(samples, 0, (size_t)frames * sound->channels * sizeof *samples);
            sound->silent_frames -= frames;
            break;
        }
        /* The converter keeps what does not fit. */
        uint8_t *out = (uint8_t *)samples;
        const uint8_t **in = sound->unconverted_frames ? (const uint8_t **)sound->frame->extended_data : NULL;
        frames = swr_convert(sound->converter, &out, (int)most_frames, in, sound->unconverted_frames);
        sound->unconverted_frames = 0;
        sound->is_over = frames < 0;
        if (frames != 0 || !decode(film))
            break;
    }
    frames = TOCSIN_MAX(frames, 0);
    sound->given_frames += frames;
    return (size_t)frames;
}
