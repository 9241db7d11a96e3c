#include "assets/effect_loader.h"

#include "base/memory.h"
#include "codec/decoder.h"
#include "effects/settings.h"
#include "files/supplied.h"

#include <math.h>
#include <string.h>

/* A file that is too long fades out over this. */
#define CUT_SECONDS 0.05
#define IDLE_MS 60000
/* Zeroes on either side of a plane, for the resampler to read. */
#define MARGIN (TOCSIN_LONG_MAX_REACH + TOCSIN_KERNEL_SLACK)

_Static_assert(TOCSIN_COUNT(((tocsin_effect_audio *)0)->planes) == TOCSIN_MAX_FILE_CHANNELS, "a plane a channel");

typedef struct job_file {
    const tocsin_file *file; /* its mount is held; or NULL */
    float most_seconds;
    tocsin_severity severity;
    tocsin_failure fault;
} job_file;

struct tocsin_effect_job {
    tocsin_link queued;
    TOCSIN_ATOMIC(int) holders; /* the caller, and the thread until it has done */
    TOCSIN_ATOMIC(bool) is_done;
    tocsin_context context;
    tocsin_effect_desc desc;
    const tocsin_filters *filters;
    job_file files[TOCSIN_EFFECT_MAX_FILES];
    tocsin_effect *effect;
    float settings[];
};

/* ---- The work ---- */

/* Zeroed planes with margins. Returns the memory, to free; or NULL. */
static float *make_planes(const tocsin_context *context, uint32_t channels, size_t frames, float **planes) {
    const size_t stride = frames + (size_t)2 * MARGIN;
    float *memory = tocsin_allocate(context, channels * stride, sizeof *memory);
    for (size_t c = 0; memory && c < channels; c++)
        planes[c] = memory + c * stride + MARGIN;
    return memory;
}

static void fade_out(float *const *planes, uint32_t channels, size_t frames, size_t fade_frames) {
    for (size_t c = 0; c < channels; c++)
        for (size_t i = 0; i < TOCSIN_MIN(fade_frames, frames); i++)
            planes[c][frames - 1 - i] *= (float)i / (float)fade_frames;
}

/* Each of these two fills `audio`, and returns its memory; or NULL, with a fault. */

static float *decode(const tocsin_context *context, job_file *from, tocsin_effect_audio *audio) {
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    if (tocsin_reader_open(from->file, &reader, &from->fault) != TOCSIN_OK ||
        tocsin_decoder_open(context, reader, &decoder, &from->fault) != TOCSIN_OK)
        return NULL;
    const tocsin_audio_info *info = tocsin_decoder_info(decoder);
    const int64_t most_frames = (int64_t)((double)from->most_seconds * info->rate_hz);
    const size_t frames = (size_t)TOCSIN_CLAMP(info->frames, 0, most_frames);
    const uint32_t channels = tocsin_decoder_channels(decoder);
    float *planes[TOCSIN_MAX_FILE_CHANNELS] = {NULL}, *memory = make_planes(context, channels, frames, planes);
    if (memory) {
        *audio = (tocsin_effect_audio){.channels = channels,
                                       .file_rate_hz = info->rate_hz,
                                       .frames = tocsin_decoder_read(decoder, planes, frames)};
        memcpy((void *)audio->planes, (const void *)planes, sizeof planes);
        from->severity = TOCSIN_SEVERITY_WARNING;
    }
    if (!memory) {
        tocsin_failure_memory(&from->fault);
    } else if (tocsin_decoder_damage(decoder)) {
        from->fault = *tocsin_decoder_damage(decoder);
    } else if (info->frames > most_frames) {
        fade_out(planes, channels, audio->frames, (size_t)(CUT_SECONDS * info->rate_hz));
        tocsin_effect_file_describe_cut(from->most_seconds, &from->fault);
    }
    tocsin_decoder_close(decoder);
    return memory;
}

static float *resample(const tocsin_effect_job *job, job_file *from, tocsin_effect_audio *audio) {
    const uint64_t step = ((uint64_t)audio->file_rate_hz << 32) / job->desc.rate_hz;
    const size_t frames = (size_t)((((uint64_t)audio->frames << 32) + step - 1) / step);
    float *planes[TOCSIN_MAX_FILE_CHANNELS] = {NULL};
    float *memory = make_planes(&job->context, audio->channels, frames, planes);
    for (size_t c = 0; memory && c < audio->channels; c++) {
        job->desc.kernels->resample_long(job->filters, &audio->planes[c], 1, 0, step, &planes[c], frames);
        audio->planes[c] = planes[c];
    }
    audio->frames = frames;
    if (!memory) {
        *audio = (tocsin_effect_audio){0};
        from->severity = TOCSIN_SEVERITY_ERROR;
        tocsin_failure_memory(&from->fault);
    }
    return memory;
}

static void work(tocsin_effect_job *job) {
    tocsin_effect_audio audio[TOCSIN_EFFECT_MAX_FILES] = {0};
    float *memory[TOCSIN_EFFECT_MAX_FILES] = {NULL};
    for (size_t i = 0; i < TOCSIN_EFFECT_MAX_FILES; i++) {
        memory[i] = job->files[i].file ? decode(&job->context, &job->files[i], &audio[i]) : NULL;
        if (memory[i] && audio[i].file_rate_hz != job->desc.rate_hz) {
            float *decoded = memory[i];
            memory[i] = resample(job, &job->files[i], &audio[i]);
            tocsin_free(&job->context, decoded);
        }
    }
    tocsin_effect_desc desc = job->desc;
    desc.files = audio;
    job->effect = tocsin_effect_create(&job->context, &desc);
    for (size_t i = 0; i < TOCSIN_EFFECT_MAX_FILES; i++)
        tocsin_free(&job->context, memory[i]);
    TOCSIN_STORE(&job->is_done, true);
}

static void run(void *argument) {
    tocsin_effect_loader *loader = argument;
    tocsin_mutex_lock(&loader->mutex);
    while (!loader->must_stop || !tocsin_list_is_empty(&loader->waiting)) {
        tocsin_effect_job *job = TOCSIN_FIRST(tocsin_effect_job, queued, &loader->waiting);
        if (!job) {
            tocsin_condition_wait(&loader->wanted, &loader->mutex, IDLE_MS);
            continue;
        }
        tocsin_list_remove(&job->queued);
        tocsin_mutex_unlock(&loader->mutex);
        if (TOCSIN_LOAD(&job->holders) > 1)
            work(job);
        tocsin_effect_job_release(job);
        tocsin_mutex_lock(&loader->mutex);
    }
    tocsin_mutex_unlock(&loader->mutex);
}

/* ---- The game's side ---- */

static bool start(tocsin_effect_loader *loader) {
    if (loader->is_started || !loader->has_threads)
        return loader->is_started;
    tocsin_mutex_init(&loader->mutex);
    tocsin_condition_init(&loader->wanted);
    tocsin_list_init(&loader->waiting);
    loader->is_started = tocsin_thread_start(&loader->thread, run, loader);
    if (!loader->is_started) {
        tocsin_condition_destroy(&loader->wanted);
        tocsin_mutex_destroy(&loader->mutex);
    }
    return loader->is_started;
}

void tocsin_effect_loader_stop(tocsin_effect_loader *loader) {
    if (!loader->is_started)
        return;
    tocsin_mutex_lock(&loader->mutex);
    loader->must_stop = true;
    tocsin_mutex_unlock(&loader->mutex);
    tocsin_condition_wake_all(&loader->wanted);
    tocsin_thread_join(&loader->thread);
    tocsin_condition_destroy(&loader->wanted);
    tocsin_mutex_destroy(&loader->mutex);
    loader->is_started = false;
}

tocsin_effect_job *tocsin_effect_loader_begin(tocsin_effect_loader *loader, const tocsin_context *context,
                                              const tocsin_effect_desc *desc, const tocsin_written_effect *written,
                                              const tocsin_filters *filters, bool waits) {
    tocsin_effect_job *job = tocsin_allocate(context, 1, sizeof *job + desc->type->setting_count * sizeof(float));
    if (!job)
        return NULL;
    job->context = tocsin_context_quiet(context);
    job->desc = *desc;
    job->desc.settings = job->settings;
    job->filters = filters;
    tocsin_effect_settings_copy(desc->type, desc->settings, job->settings);
    for (size_t i = 0; i < TOCSIN_EFFECT_MAX_FILES; i++) {
        const tocsin_file *file = written->files[i].file;
        if (!file)
            continue;
        job->files[i] =
            (job_file){.file = file, .most_seconds = written->files[i].most_seconds, .severity = TOCSIN_SEVERITY_ERROR};
        tocsin_mount_retain(file->mount);
        waits |= tocsin_mount_is_bound(tocsin_file_root(file));
    }
    waits = waits || !start(loader);
    TOCSIN_STORE(&job->holders, waits ? 1 : 2);
    if (waits) {
        work(job);
        return job;
    }
    tocsin_mutex_lock(&loader->mutex);
    tocsin_list_append(&loader->waiting, &job->queued);
    tocsin_mutex_unlock(&loader->mutex);
    tocsin_condition_wake_all(&loader->wanted);
    return job;
}

bool tocsin_effect_job_is_done(const tocsin_effect_job *job) {
    return TOCSIN_LOAD(&job->is_done);
}

tocsin_effect *tocsin_effect_job_take(tocsin_effect_job *job, const tocsin_context *context) {
    for (const job_file *from = job->files; from < job->files + TOCSIN_EFFECT_MAX_FILES; from++) {
        char name[1024];
        if (from->fault.result != TOCSIN_OK)
            tocsin_report(context, from->severity, TOCSIN_IN_FILE(tocsin_file_describe(from->file, name, sizeof name)),
                          "%s", from->fault.message);
    }
    tocsin_effect *effect = job->effect;
    job->effect = NULL;
    return effect;
}

void tocsin_effect_job_release(tocsin_effect_job *job) {
    if (!job || TOCSIN_ADD(&job->holders, -1) > 1)
        return;
    const tocsin_context context = job->context;
    for (size_t i = 0; i < TOCSIN_EFFECT_MAX_FILES; i++)
        if (job->files[i].file)
            tocsin_mount_release(job->files[i].file->mount);
    tocsin_effect_destroy(&context, job->effect);
    tocsin_free(&context, job);
}
