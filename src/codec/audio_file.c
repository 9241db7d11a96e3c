#include "codec/audio_file.h"

#include "base/memory.h"
#include "files/host.h"

#include <string.h>

enum {
    STEP_FRAMES = 1024
};

struct tocsin_audio_file {
    tocsin_context context;
    tocsin_decoder *decoder;
    tocsin_audio_info info;
    bool warned;
    float planes[TOCSIN_MAX_FILE_CHANNELS][STEP_FRAMES];
    char name[];
};

static void warn_of_damage(tocsin_audio_file *file) {
    const tocsin_failure *damage = tocsin_decoder_damage(file->decoder);
    if (damage && !file->warned)
        tocsin_report(&file->context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(file->name), "%s", damage->message);
    file->warned = damage != NULL;
}

/* With no `reader`, `failure` says why not. */
static tocsin_result adopt(const tocsin_context *context, const char *name, tocsin_reader *reader,
                           tocsin_failure *failure, tocsin_audio_file **file) {
    tocsin_decoder *decoder = NULL;
    if (!reader || tocsin_decoder_open(context, reader, &decoder, failure) != TOCSIN_OK)
        return tocsin_fail(context, failure->result, TOCSIN_IN_FILE(name), "%s", failure->message);
    const size_t name_bytes = strlen(name) + 1;
    *file = tocsin_allocate(context, 1, sizeof **file + name_bytes);
    if (!*file) {
        tocsin_decoder_close(decoder);
        return tocsin_fail_memory(context);
    }
    (*file)->context = tocsin_context_copy(context);
    (*file)->decoder = decoder;
    tocsin_audio_info *info = &(*file)->info;
    *info = *tocsin_decoder_info(decoder);
    info->stored_channels = info->channels;
    info->channels = TOCSIN_MAX(info->channels, tocsin_decoder_channels(decoder));
    memcpy((*file)->name, name, name_bytes);
    warn_of_damage(*file);
    return TOCSIN_OK;
}

tocsin_result tocsin_audio_file_open(const tocsin_context *context, const char *path, tocsin_audio_file **file) {
    if (file)
        *file = NULL;
    if (!path || !file)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_audio_file_open was given NULL");
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    tocsin_reader_open_path(context, path, &reader, &failure);
    return adopt(context, path, reader, &failure, file);
}

tocsin_result tocsin_audio_file_open_mounted(const tocsin_context *context, const tocsin_file *mounted,
                                             tocsin_audio_file **file) {
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    char name[TOCSIN_PATH_BYTES];
    tocsin_reader_open(mounted, &reader, &failure);
    return adopt(context, tocsin_file_describe(mounted, name, sizeof name), reader, &failure, file);
}

void tocsin_audio_file_close(tocsin_audio_file *file) {
    if (!file)
        return;
    const tocsin_context context = file->context;
    tocsin_decoder_close(file->decoder);
    tocsin_free(&context, file);
}

const tocsin_audio_info *tocsin_audio_file_info(const tocsin_audio_file *file) {
    return &file->info;
}

const tocsin_failure *tocsin_audio_file_damage(const tocsin_audio_file *file) {
    return tocsin_decoder_damage(file->decoder);
}

uint32_t tocsin_audio_file_channels(const tocsin_audio_file *file) {
    return tocsin_decoder_channels(file->decoder);
}

size_t tocsin_audio_file_read(tocsin_audio_file *file, int64_t first_frame, float *samples, size_t frames) {
    const uint32_t channels = tocsin_audio_file_channels(file);
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    for (size_t i = 0; i < TOCSIN_MAX_FILE_CHANNELS; i++)
        planes[i] = file->planes[i];
    size_t done = 0;
    for (bool more = tocsin_decoder_seek(file->decoder, first_frame); more;) {
        const size_t got = tocsin_decoder_read(file->decoder, planes, TOCSIN_MIN(frames - done, STEP_FRAMES));
        for (uint32_t channel = 0; channel < channels; channel++)
            for (size_t i = 0; i < got; i++)
                samples[(done + i) * channels + channel] = file->planes[channel][i];
        done += got;
        more = got == STEP_FRAMES;
    }
    warn_of_damage(file);
    return done;
}
