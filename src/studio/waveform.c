/* The outline of a stretch of an audio file, and the loudness of a whole one. */
#include "studio/query.h"
#include "tocsin/meter.h"

#include <math.h>

enum {
    MOST_COLUMNS = 16384,
    PIECE_FRAMES = 4096,
    FULL_SCALE = 10000, /* whole numbers are short in JSON */
};

typedef struct outline {
    int64_t first_frame, frames;
    size_t columns;
    int *extremes; /* the least and the greatest sample of each column, over all channels */
    tocsin_meter *meter;
} outline;

static void take(outline *job, const float *samples, int64_t done, size_t frames, size_t channels) {
    for (size_t frame = 0; frame < frames;) {
        const int64_t columns = (int64_t)job->columns, at = done + (int64_t)frame, column = at * columns / job->frames;
        const int64_t first = (column * job->frames + columns - 1) / columns;
        const int64_t next = ((column + 1) * job->frames + columns - 1) / columns;
        const size_t end = TOCSIN_MIN((size_t)(next - done), frames);
        float least = 2, most = -2;
        for (size_t i = frame * channels; i < end * channels; i++) {
            least = TOCSIN_MIN(least, samples[i]);
            most = TOCSIN_MAX(most, samples[i]);
        }
        int *pair = &job->extremes[2 * column];
        const int low = (int)lrintf(fmaxf(least, -2) * FULL_SCALE), high = (int)lrintf(fminf(most, 2) * FULL_SCALE);
        pair[0] = at == first ? low : TOCSIN_MIN(pair[0], low);
        pair[1] = at == first ? high : TOCSIN_MAX(pair[1], high);
        frame = end;
    }
}

static bool trace(const tocsin_query *query, tocsin_audio_file *audio, outline *job) {
    const size_t channels = tocsin_audio_file_channels(audio);
    float *samples = tocsin_allocate(NULL, PIECE_FRAMES * channels, sizeof *samples);
    if (!samples)
        return false;
    size_t count = 1;
    for (int64_t done = 0; done < job->frames && count && !TOCSIN_LOAD(&query->studio->is_closing);
         done += (int64_t)count) {
        count = tocsin_audio_file_read(audio, job->first_frame + done, samples,
                                       (size_t)TOCSIN_MIN(job->frames - done, PIECE_FRAMES));
        take(job, samples, done, count, channels);
        if (job->meter)
            tocsin_meter_add(job->meter, samples, count);
    }
    tocsin_free(NULL, samples);
    return true;
}

static void describe(cJSON *reply, const tocsin_audio_info *info, const outline *job) {
    cJSON_AddNumberToObject(reply, "rate", info->rate_hz);
    cJSON_AddNumberToObject(reply, "channels", info->channels);
    cJSON_AddNumberToObject(reply, "frames", (double)info->frames);
    cJSON_AddNumberToObject(reply, "loop_start", (double)info->loop_start_frame);
    cJSON_AddNumberToObject(reply, "loop_end", (double)info->loop_end_frame);
    cJSON_AddNumberToObject(reply, "from", (double)job->first_frame);
    cJSON_AddNumberToObject(reply, "to", (double)(job->first_frame + job->frames));
    cJSON_AddNumberToObject(reply, "full_scale", FULL_SCALE);
    cJSON_AddItemToObject(reply, "extremes", cJSON_CreateIntArray(job->extremes, 2 * (int)job->columns));
    if (job->meter) {
        const tocsin_measurement measured = tocsin_meter_read(job->meter);
        cJSON_AddNumberToObject(reply, "peak", measured.peak);
        cJSON_AddNumberToObject(reply, "lufs", measured.loudness_lufs);
    }
}

/* Without `to` it is of the whole file. */
bool tocsin_route_waveform(tocsin_query *query) {
    const tocsin_file *file = tocsin_query_audio(query, tocsin_query_text(query, "file"));
    if (!file)
        return false;
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    tocsin_audio_file *audio = NULL;
    bool is_traced = false;
    if (tocsin_audio_file_open_in_bank(&context, query->bank, file->path, &audio) == TOCSIN_OK) {
        const tocsin_audio_info *info = tocsin_audio_file_info(audio);
        const double from = tocsin_query_number(query, "from", 0, (double)info->frames);
        const bool is_whole = tocsin_query_number(query, "to", 0, 1) == 0;
        outline job = {.first_frame = (int64_t)from};
        job.frames = (is_whole ? info->frames : (int64_t)tocsin_query_number(query, "to", from, (double)info->frames)) -
                     job.first_frame;
        job.columns = (size_t)TOCSIN_MIN((int64_t)tocsin_query_number(query, "columns", 1, MOST_COLUMNS), job.frames);
        job.extremes = tocsin_allocate(NULL, 2 * job.columns + 1, sizeof *job.extremes);
        if (is_whole)
            tocsin_meter_create(&context, info->rate_hz, tocsin_audio_file_channels(audio), &job.meter);
        is_traced = job.extremes && trace(query, audio, &job);
        if (is_traced)
            describe(query->reply, info, &job);
        tocsin_meter_destroy(job.meter);
        tocsin_free(NULL, job.extremes);
        tocsin_audio_file_close(audio);
    }
    const char *cause = tocsin_findings_error(&findings, NULL);
    tocsin_failure_set(&query->failure, TOCSIN_ERROR_DATA, "%s", cause ? cause : "out of memory");
    tocsin_findings_free(&findings);
    return is_traced;
}
