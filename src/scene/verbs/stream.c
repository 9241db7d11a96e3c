/* The verbs of tocsin/stream.h. An audio file stands in for the samples that a game would make. */
#include "tocsin/stream.h"
#include "scene/arguments.h"
#include "scene/scene.h"
#include "tocsin/audio_file.h"
#include "tocsin/load.h"

#include <inttypes.h>
#include <math.h>

enum {
    BLOCK_SAMPLES = 4096
};

static tocsin_result stream(const tocsin_call *call) {
    tocsin_call_values values;
    tocsin_call_read(call, &values);
    const tocsin_result result = tocsin_call_make(call, &values);
    tocsin_named *named = call->arguments[0].named;
    named->sound = values.sound;
    named->is_sound = true;
    named->stream_channels = values.arguments.stream_open.desc->channels;
    return result;
}

static size_t push_block(const tocsin_call *call, const tocsin_named *into, const float *samples, size_t frames) {
    /* The words are those of the formats of PCM, in order. */
    const tocsin_data_format format = (tocsin_data_format)(TOCSIN_DATA_U8 + (int)tocsin_call_number(call, "format", 2));
    if (format == TOCSIN_DATA_FLOAT)
        return tocsin_stream_push(call->engine, into->sound, samples, frames);
    int16_t words[BLOCK_SAMPLES];
    uint8_t bytes[BLOCK_SAMPLES];
    for (size_t i = 0; i < frames * into->stream_channels; i++) {
        words[i] = (int16_t)lrintf(TOCSIN_CLAMP(samples[i] * 32768, INT16_MIN, INT16_MAX));
        bytes[i] = (uint8_t)lrintf(TOCSIN_CLAMP(samples[i] * 128 + 128, 0, UINT8_MAX));
    }
    return tocsin_stream_push_pcm(call->engine, into->sound, format,
                                  format == TOCSIN_DATA_U8 ? (const void *)bytes : words, frames);
}

static tocsin_result push_file(const tocsin_call *call, tocsin_audio_file *file, const tocsin_named *into) {
    const uint32_t channels = tocsin_audio_file_channels(file);
    if (channels != into->stream_channels)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "\"%s\" is no stream of %u channels, which the file has",
                                into->name, channels);
    int64_t frame = (int64_t)tocsin_call_number(call, "first", 0);
    const int64_t end = frame + (int64_t)tocsin_call_number(call, "frames", UINT32_MAX);
    float samples[BLOCK_SAMPLES];
    for (size_t read = 1; read && frame < end; frame += (int64_t)read) {
        read = tocsin_audio_file_read(file, frame, samples, (size_t)TOCSIN_MIN(end - frame, BLOCK_SAMPLES / channels));
        const size_t pushed = push_block(call, into, samples, read);
        if (pushed < read && !tocsin_is_playing(call->engine, into->sound))
            break;
        if (pushed < read)
            return tocsin_call_fail(call, TOCSIN_ERROR_LIMIT,
                                    "the stream is full at frame %" PRId64 " of the file: give it a longer `queue`",
                                    frame + (int64_t)pushed);
    }
    return TOCSIN_OK;
}

static tocsin_result push(const tocsin_call *call) {
    tocsin_audio_file *file = NULL;
    tocsin_result result = tocsin_audio_file_open_in_bank(call->scene->context, tocsin_get_bank(call->engine),
                                                          call->arguments[0].text, &file);
    if (result == TOCSIN_OK) {
        result = push_file(call, file, tocsin_call_find(call, "into")->named);
        tocsin_audio_file_close(file);
    }
    return result;
}

const tocsin_verb tocsin_stream_verbs[] = {
    {"stream", stream, TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", NAME)), TOCSIN_ROW(stream_open)},
    {"push", push,
     TOCSIN_FIELDS(TOCSIN_NEEDS("FILE", TEXT), {"into", "SOUND", TOCSIN_FIELD_SOUND, true},
                   TOCSIN_OPTION("first", "FRAME", WHOLE), TOCSIN_OPTION("frames", "N", WHOLE),
                   TOCSIN_OPTION("format", "u8|s16|float", WORD))},
    {0},
};
