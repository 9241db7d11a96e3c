/* Decoding pictures as they fall due. */
#include "movie/film.h"

#include <math.h>
#include <stdio.h>

/* Times are quotients, so two that should be equal may differ in the last place. */
#define SLACK_SECONDS 1e-9
#define SHORTEST_PICTURE_SECONDS 0.001

static bool is_sane(int width, int height) {
    return width > 0 && height > 0 && width <= TOCSIN_MAX_PICTURE_SIDE && height <= TOCSIN_MAX_PICTURE_SIDE;
}

tocsin_result tocsin_pictures_open(tocsin_film *film, tocsin_failure *failure) {
    tocsin_pictures *pictures = &film->pictures;
    tocsin_demuxer *demuxer = &pictures->demuxer;
    if (tocsin_demuxer_open(demuxer, film->reader, film->container, AVMEDIA_TYPE_VIDEO, failure) != TOCSIN_OK)
        return failure->result;
    if (!demuxer->stream)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it has no pictures");
    const AVCodecParameters *parameters = demuxer->stream->codecpar;
    if (!is_sane(parameters->width, parameters->height))
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                  "its pictures are %d by %d, and a side must be from 1 to %d", parameters->width,
                                  parameters->height, TOCSIN_MAX_PICTURE_SIDE);
    /* In each of these containers a tick is one picture. */
    const AVRational tick = demuxer->stream->time_base;
    if (!(av_q2d(tick) >= SHORTEST_PICTURE_SECONDS && av_q2d(tick) <= TOCSIN_MAX_GAP_SECONDS))
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                  "it has %d pictures in %d s, and the limits are 1 a minute and 1000 a second",
                                  tick.den, tick.num);
    if (tocsin_demuxer_open_decoder(demuxer, failure) != TOCSIN_OK)
        return failure->result;
    if (!tocsin_demuxer_peek(demuxer, INT64_MAX))
        return tocsin_demuxer_fail(demuxer, demuxer->ending, "it has no pictures", failure);
    pictures->progress.promised_packets = demuxer->stream->duration;
    pictures->latest = av_frame_alloc();
    pictures->incoming = av_frame_alloc();
    return pictures->latest && pictures->incoming ? TOCSIN_OK : tocsin_failure_memory(failure);
}

void tocsin_pictures_close(tocsin_pictures *pictures) {
    av_frame_free(&pictures->latest);
    av_frame_free(&pictures->incoming);
    tocsin_demuxer_close(&pictures->demuxer);
}

static void end_early(tocsin_pictures *pictures, int code) {
    char what[64];
    snprintf(what, sizeof what, "it ends early, at %lld ms", llround(pictures->end_seconds * 1000));
    tocsin_demuxer_fail(&pictures->demuxer, code, what, &pictures->ending);
    pictures->is_over = true;
}

static void end(tocsin_film *film) {
    tocsin_pictures *pictures = &film->pictures;
    const tocsin_demuxer *demuxer = &pictures->demuxer;
    /* RoQ gives an error at its normal end, so the place says more than the code. */
    const bool is_read = demuxer->ending == AVERROR_EOF || demuxer->io->eof_reached;
    if (!is_read || tocsin_reader_failure(film->reader))
        end_early(pictures, demuxer->ending);
    else if (film->container->is_cut(film->reader, &pictures->progress))
        end_early(pictures, AVERROR_EOF);
    pictures->is_over = true;
}

/* Half a packet may decode without complaint, to half a picture. */
static bool is_packet_cut(const tocsin_film *film) {
    const tocsin_demuxer *demuxer = &film->pictures.demuxer;
    const AVPacket *packet = demuxer->packet;
    const bool is_last =
        packet->pos >= 0 && (uint64_t)packet->pos + (uint64_t)packet->size >= tocsin_reader_bytes(film->reader);
    return ((packet->flags & AV_PKT_FLAG_CORRUPT) && demuxer->io->eof_reached) ||
           (is_last && film->container->clips_packets &&
            film->container->is_cut(film->reader, &film->pictures.progress));
}

static bool decode(tocsin_film *film, double seconds) {
    tocsin_pictures *pictures = &film->pictures;
    AVFrame *incoming = pictures->incoming;
    int code = tocsin_demuxer_send(&pictures->demuxer);
    if (code >= 0)
        code = avcodec_receive_frame(pictures->demuxer.decoder, incoming);
    if (code == AVERROR(EAGAIN))
        return false; /* an empty chunk or a null frame */
    if (code < 0 || incoming->decode_error_flags || (incoming->flags & AV_FRAME_FLAG_CORRUPT) ||
        !is_sane(incoming->width, incoming->height)) {
        tocsin_film_warn(film, &pictures->has_warned, seconds, "a picture is damaged, so the one before it stays");
        return false;
    }
    av_frame_unref(pictures->latest);
    av_frame_move_ref(pictures->latest, incoming);
    pictures->latest_seconds = seconds;
    pictures->decoded++;
    return true;
}

bool tocsin_pictures_advance(tocsin_film *film, double seconds) {
    tocsin_pictures *pictures = &film->pictures;
    tocsin_demuxer *demuxer = &pictures->demuxer;
    bool changed = false;
    while (!pictures->is_over) {
        if (!tocsin_demuxer_peek(demuxer, INT64_MAX)) {
            end(film);
            break;
        }
        double due_seconds = tocsin_demuxer_seconds(demuxer, -INFINITY) - film->origin_seconds;
        /* A time that is missing or goes back, as at the joint of two Ogg files, just follows on. */
        if (due_seconds < pictures->end_seconds - SLACK_SECONDS)
            due_seconds = pictures->end_seconds;
        if (due_seconds > pictures->end_seconds + TOCSIN_MAX_GAP_SECONDS) {
            end_early(pictures, AVERROR_INVALIDDATA);
            break;
        }
        if (due_seconds > seconds + SLACK_SECONDS)
            break;
        pictures->progress.packets++;
        if (demuxer->packet->pos >= 0)
            pictures->progress.last_offset = (uint64_t)demuxer->packet->pos;
        if (is_packet_cut(film)) {
            end_early(pictures, AVERROR_EOF);
            break;
        }
        pictures->end_seconds = due_seconds + av_q2d(demuxer->stream->time_base);
        changed |= decode(film, due_seconds);
    }
    return changed;
}
