#include "movie/demuxer.h"

#include "base/memory.h"

#include <libavutil/avstring.h>

enum {
    IO_BYTES = 32768,
    /* RoQ has no header, and declares a stream only with its first packet. */
    PACKETS_SEARCHED = 128,
};

/* FFmpeg's names for the decoders, which are not always those of the codecs. */
static const char decoders[] = "indeo5,cinepak,roqvideo,binkvideo,smackvid,theora,"
                               "pcm_u8,pcm_s16le,pcm_s24le,pcm_s32le,pcm_f32le,"
                               "roq_dpcm,binkaudio_dct,binkaudio_rdft,smackaud,vorbis,opus,flac";

static int read_bytes(void *user, uint8_t *data, int bytes) {
    tocsin_demuxer *demuxer = user;
    const int64_t got = tocsin_reader_read(demuxer->reader, demuxer->offset, data, (size_t)bytes);
    if (got <= 0)
        return got == 0 ? AVERROR_EOF : AVERROR(EIO);
    demuxer->offset += (uint64_t)got;
    return (int)got;
}

/* libavformat turns a relative seek into an absolute one, and asks for the size rather than seek from the end. */
static int64_t seek(void *user, int64_t offset, int whence) {
    tocsin_demuxer *demuxer = user;
    if (whence & AVSEEK_SIZE)
        return (int64_t)tocsin_reader_bytes(demuxer->reader);
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);
    demuxer->offset = (uint64_t)offset;
    return offset;
}

static int refuse_to_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options) {
    (void)format, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

tocsin_result tocsin_demuxer_fail(const tocsin_demuxer *demuxer, int code, const char *what, tocsin_failure *failure) {
    const tocsin_failure *unread = tocsin_reader_failure(demuxer->reader);
    if (unread)
        return tocsin_failure_set(failure, unread->result, "%s: %s", what, unread->message);
    if (code == AVERROR(ENOMEM))
        return tocsin_failure_memory(failure);
    const bool ran_out = code == AVERROR_EOF || (demuxer->io && demuxer->io->eof_reached);
    return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s: the file is %s", what,
                              ran_out ? "cut short" : "damaged");
}

static int open_format(tocsin_demuxer *demuxer, const AVInputFormat *input, const char *name) {
    uint8_t *buffer = av_malloc(IO_BYTES);
    demuxer->io = buffer ? avio_alloc_context(buffer, IO_BYTES, 0, demuxer, read_bytes, NULL, seek) : NULL;
    if (!demuxer->io)
        av_free(buffer);
    demuxer->packet = av_packet_alloc();
    AVFormatContext *format = demuxer->format = avformat_alloc_context();
    if (!demuxer->io || !demuxer->packet || !format)
        return AVERROR(ENOMEM);
    format->pb = demuxer->io;
    format->flags |= AVFMT_FLAG_CUSTOM_IO;
    format->io_open = refuse_to_open;
    format->format_whitelist = av_strdup(name);
    format->codec_whitelist = av_strdup(decoders);
    if (!format->format_whitelist || !format->codec_whitelist)
        return AVERROR(ENOMEM);
    /* A failure frees the context and clears the pointer. */
    return avformat_open_input(&demuxer->format, "", input, NULL);
}

static AVStream *find_stream(const AVFormatContext *format, enum AVMediaType type) {
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (format->streams[i]->codecpar->codec_type == type)
            return format->streams[i];
    return NULL;
}

static void read_packet(tocsin_demuxer *demuxer) {
    av_packet_unref(demuxer->packet);
    const int code = av_read_frame(demuxer->format, demuxer->packet);
    demuxer->ending = TOCSIN_MIN(code, 0);
}

static bool is_own_packet(const tocsin_demuxer *demuxer) {
    return !demuxer->ending && demuxer->stream && demuxer->packet->stream_index == demuxer->stream->index;
}

tocsin_result tocsin_demuxer_open(tocsin_demuxer *demuxer, tocsin_reader *reader, const tocsin_container *container,
                                  enum AVMediaType type, tocsin_failure *failure) {
    demuxer->reader = reader;
    const AVInputFormat *input = av_find_input_format(container->demuxer);
    if (!input)
        return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "this build of FFmpeg lacks the %s demuxer",
                                  container->demuxer);
    const int code = open_format(demuxer, input, container->demuxer);
    if (code < 0)
        return tocsin_demuxer_fail(demuxer, code, "its header cannot be read", failure);
    demuxer->stream = find_stream(demuxer->format, type);
    const int searched = demuxer->format->ctx_flags & AVFMTCTX_NOHEADER ? PACKETS_SEARCHED : 0;
    for (int i = 0; i < searched && !demuxer->stream && !demuxer->ending; i++) {
        read_packet(demuxer);
        demuxer->stream = find_stream(demuxer->format, type);
        demuxer->has_packet = is_own_packet(demuxer);
    }
    /* By default an AVI's empty chunks are dropped, and with them the time that its last picture stands. */
    if (demuxer->stream && type == AVMEDIA_TYPE_VIDEO)
        demuxer->stream->discard = AVDISCARD_NONE;
    return TOCSIN_OK;
}

void tocsin_demuxer_close(tocsin_demuxer *demuxer) {
    avcodec_free_context(&demuxer->decoder);
    av_packet_free(&demuxer->packet);
    avformat_close_input(&demuxer->format);
    if (demuxer->io)
        av_freep(&demuxer->io->buffer);
    avio_context_free(&demuxer->io);
}

tocsin_result tocsin_demuxer_open_decoder(tocsin_demuxer *demuxer, tocsin_failure *failure) {
    const AVCodecParameters *parameters = demuxer->stream->codecpar;
    const char *kind = parameters->codec_type == AVMEDIA_TYPE_VIDEO ? "picture" : "sound";
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (!codec || !av_match_name(codec->name, decoders))
        return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "its %s codec is %s, which %s", kind,
                                  parameters->codec_id ? avcodec_get_name(parameters->codec_id) : "unknown",
                                  codec || !parameters->codec_id ? "Tocsin does not play"
                                                                 : "this build of FFmpeg lacks");
    AVCodecContext *decoder = demuxer->decoder = avcodec_alloc_context3(codec);
    int code = decoder ? avcodec_parameters_to_context(decoder, parameters) : AVERROR(ENOMEM);
    if (code >= 0) {
        decoder->thread_count = 1; /* so that each picture comes out as its packet goes in */
        decoder->pkt_timebase = demuxer->stream->time_base;
        decoder->max_pixels = (int64_t)TOCSIN_MAX_PICTURE_SIDE * TOCSIN_MAX_PICTURE_SIDE;
        code = avcodec_open2(decoder, codec, NULL);
    }
    if (code == AVERROR(ENOMEM))
        return tocsin_failure_memory(failure);
    return code < 0 ? tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the header of its %s is damaged", kind)
                    : TOCSIN_OK;
}

bool tocsin_demuxer_peek(tocsin_demuxer *demuxer, int64_t most_bytes) {
    while (!demuxer->has_packet && !demuxer->ending && most_bytes > 0) {
        read_packet(demuxer);
        demuxer->has_packet = is_own_packet(demuxer);
        most_bytes -= demuxer->packet->size;
    }
    return demuxer->has_packet;
}

double tocsin_demuxer_seconds(const tocsin_demuxer *demuxer, double otherwise) {
    /* No codec on the whitelist reorders, so either time will do. */
    const int64_t ticks = demuxer->packet->pts == AV_NOPTS_VALUE ? demuxer->packet->dts : demuxer->packet->pts;
    return !demuxer->has_packet || ticks == AV_NOPTS_VALUE ? otherwise
                                                           : (double)ticks * av_q2d(demuxer->stream->time_base);
}

int tocsin_demuxer_send(tocsin_demuxer *demuxer) {
    demuxer->has_packet = false;
    return demuxer->packet->size ? avcodec_send_packet(demuxer->decoder, demuxer->packet) : 0;
}
