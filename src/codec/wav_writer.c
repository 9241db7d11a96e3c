/* Writes float WAV files. libsndfile would stamp them with the time, and cannot write one to a pipe. */
#include "base/memory.h"
#include "codec/pcm.h"
#include "codec/riff.h"
#include "files/bytes.h"
#include "files/output.h"
#include "tocsin/audio_file.h"

#include <string.h>

enum {
    MOST_CHANNELS = 255,
    STEP_SAMPLES = 1024,
};

struct tocsin_wav_writer {
    tocsin_context context;
    tocsin_output_file *output;
    tocsin_wav_layout layout;
    uint32_t channels;
    uint64_t frames;
    char path[];
};

static void write_head(tocsin_wav_writer *writer) {
    uint8_t head[TOCSIN_WAV_HEAD_BYTES];
    tocsin_output_write(writer->output, head, tocsin_wav_put_head(&writer->layout, head));
}

static tocsin_result fail(const tocsin_context *context, const char *path, const tocsin_failure *failure) {
    return tocsin_fail(context, failure->result, TOCSIN_IN_FILE(path), "cannot write it: %s", failure->message);
}

tocsin_result tocsin_wav_create(const tocsin_context *context, const char *path, uint32_t rate_hz, uint32_t channels,
                                tocsin_wav_writer **writer) {
    if (writer)
        *writer = NULL;
    if (!path || !writer || rate_hz == 0 || channels == 0 || channels > MOST_CHANNELS)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a WAV file needs a path, a rate and 1 to %d channels", MOST_CHANNELS);
    const size_t path_bytes = strlen(path) + 1;
    tocsin_wav_writer *made = tocsin_allocate(context, 1, sizeof *made + path_bytes);
    if (!made)
        return tocsin_fail_memory(context);
    tocsin_failure failure;
    if (tocsin_output_open(context, path, &made->output, &failure) != TOCSIN_OK) {
        tocsin_free(context, made);
        return fail(context, path, &failure);
    }
    made->context = tocsin_context_copy(context);
    made->channels = channels;
    memcpy(made->path, path, path_bytes);
    made->layout.format_bytes = tocsin_pcm_put_wav_format(made->layout.format, TOCSIN_DATA_FLOAT, rate_hz, channels);
    made->layout.data_bytes = made->layout.frames = UINT64_MAX;
    write_head(made);
    *writer = made;
    return TOCSIN_OK;
}

tocsin_result tocsin_wav_write(tocsin_wav_writer *writer, const float *samples, size_t frames) {
    const tocsin_failure *failure = tocsin_output_failure(writer->output);
    if (failure)
        return failure->result;
    for (size_t left = frames * writer->channels; left;) {
        uint8_t bytes[STEP_SAMPLES * sizeof(float)];
        const size_t step = TOCSIN_MIN(left, STEP_SAMPLES);
        for (size_t i = 0; i < step; i++) {
            uint32_t bits = 0;
            memcpy(&bits, samples++, sizeof bits);
            tocsin_put_integer(bytes + i * sizeof bits, bits, sizeof bits, false);
        }
        if (!tocsin_output_write(writer->output, bytes, step * sizeof(float)))
            return fail(&writer->context, writer->path, tocsin_output_failure(writer->output));
        left -= step;
    }
    writer->frames += frames;
    return TOCSIN_OK;
}

tocsin_result tocsin_wav_close(tocsin_wav_writer *writer, bool keep) {
    if (!writer)
        return TOCSIN_OK;
    const tocsin_context context = writer->context;
    const bool reported = tocsin_output_failure(writer->output) != NULL;
    if (keep && tocsin_output_rewind(writer->output)) {
        writer->layout.frames = writer->frames;
        writer->layout.data_bytes = writer->frames * writer->channels * sizeof(float);
        write_head(writer);
    }
    tocsin_failure failure;
    const tocsin_result result = tocsin_output_close(writer->output, keep, &failure);
    if (result != TOCSIN_OK && !reported)
        fail(&context, writer->path, &failure);
    tocsin_free(&context, writer);
    return result;
}
