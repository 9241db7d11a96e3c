/* Rewrites a WAV file with other cues. The points, then the labels, go after every other chunk, where all readers find
 * them. What is kept of them is copied as it stands, so notes and fields that Tocsin ignores survive. */
#include "base/map.h"
#include "codec/decoder.h"
#include "codec/label.h"
#include "codec/riff.h"
#include "codec/wrapping.h"
#include "files/bytes.h"
#include "files/lock.h"
#include "files/output.h"

#include <string.h>

enum {
    COPY_BYTES = 16384,
    DS64_SIZES_BYTES = 16,
    DS64_FRAMES_BYTES = 8,
    REGION_BYTES = 20,
};

typedef struct wav_edit {
    const tocsin_context *context;
    const tocsin_cue_edit *edit;
    tocsin_riff riff;   /* at its start */
    tocsin_map dropped; /* the ids removed, and those added, which must not inherit a stray label */

    bool was_unsized; /* it was written to a pipe, so its counts of frames are as false as its sizes */
    uint64_t frames;

    tocsin_output_file *output; /* NULL on the pass that only measures */
    uint64_t written_bytes;
    /* Each pass writes these as the one before measured them. */
    uint64_t riff_bytes, data_bytes, point_count, label_bytes;
} wav_edit;

static void put(wav_edit *job, const void *data, size_t bytes) {
    job->written_bytes += bytes;
    if (job->output)
        tocsin_output_write(job->output, data, bytes);
}

static void put_number(wav_edit *job, uint64_t number, size_t bytes) {
    uint8_t data[8];
    tocsin_put_integer(data, number, bytes, job->riff.big_endian);
    put(job, data, bytes);
}

static void put_head(wav_edit *job, const char id[4], uint64_t bytes) {
    put(job, id, 4);
    put_number(job, bytes, 4);
}

static void copy(wav_edit *job, uint64_t offset, uint64_t bytes) {
    job->written_bytes += bytes;
    for (uint8_t data[COPY_BYTES]; job->output && bytes;) {
        const size_t step = (size_t)TOCSIN_MIN(bytes, sizeof data);
        if (tocsin_reader_read(job->riff.reader, offset, data, step) < 0 ||
            !tocsin_output_write(job->output, data, step))
            return;
        offset += step;
        bytes -= step;
    }
}

/* `walk` has just given the chunk. */
static void copy_chunk(wav_edit *job, const tocsin_riff *walk, const tocsin_chunk *chunk) {
    const bool is_data = chunk->holds_samples;
    put_head(job, chunk->id, is_data && walk->is_rf64 ? UINT32_MAX : chunk->bytes);
    uint64_t done = 0;
    if (walk->is_rf64 && tocsin_chunk_is(chunk, "ds64") && chunk->bytes >= DS64_SIZES_BYTES) {
        put_number(job, job->riff_bytes, 8);
        put_number(job, job->data_bytes, 8);
        done = DS64_SIZES_BYTES;
    }
    const size_t count_bytes = done ? DS64_FRAMES_BYTES : tocsin_chunk_is(chunk, "fact") ? 4 : 0;
    if (job->was_unsized && count_bytes && chunk->bytes >= done + count_bytes) {
        put_number(job, done ? job->frames : TOCSIN_MIN(job->frames, UINT32_MAX), count_bytes);
        done += count_bytes;
    }
    copy(job, chunk->offset + done, walk->next - chunk->offset - done);
    if ((walk->next - chunk->offset) % 2)
        put_number(job, 0, 1);
    if (is_data)
        job->data_bytes = chunk->bytes;
    job->was_unsized |= chunk->was_unsized;
}

static bool is_dropped(const wav_edit *job, const tocsin_chunk *chunk, uint64_t id_offset) {
    return tocsin_map_get_id(&job->dropped, tocsin_chunk_number(&job->riff, chunk, id_offset)) != NULL;
}

static void put_points(wav_edit *job) {
    tocsin_riff walk = job->riff;
    for (tocsin_chunk chunk; tocsin_riff_next(&walk, &chunk);) {
        const uint64_t end = 4 + (uint64_t)tocsin_chunk_cue_count(&walk, &chunk) * TOCSIN_CUE_POINT_BYTES;
        for (uint64_t at = 4; at < end; at += TOCSIN_CUE_POINT_BYTES)
            if (!is_dropped(job, &chunk, at))
                copy(job, chunk.offset + at, TOCSIN_CUE_POINT_BYTES);
    }
    for (size_t i = 0; i < job->edit->add_count; i++) {
        const tocsin_cue *cue = &job->edit->add[i];
        put_number(job, cue->id, 4);
        put_number(job, (uint64_t)cue->frame, 4);
        put(job, "data", 4);
        put_number(job, 0, 8);
        put_number(job, (uint64_t)cue->frame, 4);
    }
}

static void put_new_label(wav_edit *job, const tocsin_cue *cue) {
    if (cue->label && cue->label[0]) {
        const size_t bytes = strlen(cue->label) + 1;
        put_head(job, "labl", 4 + bytes);
        put_number(job, cue->id, 4);
        put(job, cue->label, bytes);
        put_number(job, 0, bytes % 2);
    }
}

static void put_new_region(wav_edit *job, const tocsin_cue *cue) {
    if (cue->length_frames) {
        put_head(job, "ltxt", REGION_BYTES);
        put_number(job, cue->id, 4);
        put_number(job, (uint64_t)cue->length_frames, 4);
        put(job, "rgn ", 4);
        put_number(job, 0, 8);
    }
}

/* New labels come first and new regions last, because some readers stop at the first entry that is not a label. */
static void put_labels(wav_edit *job) {
    for (size_t i = 0; i < job->edit->add_count; i++)
        put_new_label(job, &job->edit->add[i]);
    tocsin_riff walk = job->riff, labels;
    for (tocsin_chunk chunk, entry; tocsin_riff_next(&walk, &chunk);)
        if (tocsin_riff_enter_labels(&walk, &chunk, &labels))
            while (tocsin_riff_next(&labels, &entry))
                if (!is_dropped(job, &entry, 0))
                    copy_chunk(job, &labels, &entry);
    for (size_t i = 0; i < job->edit->add_count; i++)
        put_new_region(job, &job->edit->add[i]);
}

static uint64_t measure(wav_edit *job, void (*part)(wav_edit *job)) {
    job->written_bytes = 0;
    part(job);
    return job->written_bytes;
}

static void put_file(wav_edit *job) {
    job->written_bytes = 0;
    copy(job, 0, job->riff.start + 4); /* with any tag that comes first */
    put_number(job, job->riff.is_rf64 ? UINT32_MAX : job->riff_bytes, 4);
    put(job, "WAVE", 4);
    tocsin_riff walk = job->riff, labels;
    for (tocsin_chunk chunk; tocsin_riff_next(&walk, &chunk);)
        if (!tocsin_chunk_is(&chunk, "cue ") && !tocsin_riff_enter_labels(&walk, &chunk, &labels))
            copy_chunk(job, &walk, &chunk);
    if (job->point_count) {
        put_head(job, "cue ", 4 + job->point_count * TOCSIN_CUE_POINT_BYTES);
        put_number(job, job->point_count, 4);
        put_points(job);
    }
    if (job->label_bytes) {
        put_head(job, "LIST", 4 + job->label_bytes);
        put(job, "adtl", 4);
        put_labels(job);
    }
    job->riff_bytes = job->written_bytes - job->riff.start - TOCSIN_CHUNK_HEAD_BYTES;
    copy(job, walk.next, job->riff.end - walk.next); /* a tag or text that was appended */
}

static tocsin_result check_new_cue(const tocsin_cue *cue, int64_t frames, tocsin_failure *failure) {
    if (cue->frame < 0 || cue->length_frames < 0 || cue->frame > frames || cue->length_frames > frames - cue->frame)
        return tocsin_failure_set(
            failure, TOCSIN_ERROR_ARGUMENT, "cue %u at frame %lld%s is not within the audio, which has %lld frames",
            cue->id, (long long)cue->frame, cue->length_frames ? ", with its length," : "", (long long)frames);
    if (cue->frame > UINT32_MAX || cue->length_frames > UINT32_MAX)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "cue %u is past frame %u, the last that WAV can mark",
                                  cue->id, UINT32_MAX);
    if (cue->label && (strlen(cue->label) > TOCSIN_MOST_LABEL_BYTES || !tocsin_is_utf8(cue->label)))
        return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT,
                                  "the label of cue %u is not UTF-8 of at most %d bytes", cue->id,
                                  TOCSIN_MOST_LABEL_BYTES);
    return TOCSIN_OK;
}

/* Plays the edit through on `used`, an empty map of ids, and fills `dropped`. */
static tocsin_result check_ids(wav_edit *job, const tocsin_audio_info *info, tocsin_map *used,
                               tocsin_failure *failure) {
    const tocsin_cue_edit *edit = job->edit;
    if (!tocsin_map_reserve(job->context, used, info->cue_count + edit->add_count) ||
        !tocsin_map_reserve(job->context, &job->dropped, edit->remove_count + edit->add_count))
        return tocsin_failure_memory(failure);
    for (size_t i = 0; i < info->cue_count; i++)
        tocsin_map_put_id(job->context, used, info->cues[i].id, job);
    for (size_t i = 0; i < edit->remove_count; i++) {
        const uint32_t id = edit->remove_ids[i];
        if (!tocsin_map_get_id(used, id) && !tocsin_map_get_id(&job->dropped, id))
            return tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "it has no cue %u", id);
        tocsin_map_remove_id(used, id);
        tocsin_map_put_id(job->context, &job->dropped, id, job);
    }
    for (size_t i = 0; i < edit->add_count; i++) {
        const tocsin_cue *cue = &edit->add[i];
        if (tocsin_map_get_id(used, cue->id))
            return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "the id %u is taken by another cue", cue->id);
        if (check_new_cue(cue, info->frames, failure) != TOCSIN_OK)
            return failure->result;
        tocsin_map_put_id(job->context, used, cue->id, job);
        tocsin_map_put_id(job->context, &job->dropped, cue->id, job);
    }
    return TOCSIN_OK;
}

/* Leaves the new file in `job->output`, to be kept or not. */
static tocsin_result rewrite(wav_edit *job, const char *path, const tocsin_decoder *decoder, tocsin_failure *failure) {
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    if (damage) /* new sizes would hide it */
        return tocsin_failure_set(failure, damage->result, "%s; render it again before editing it", damage->message);
    tocsin_map used = {0};
    const tocsin_result result = check_ids(job, tocsin_decoder_info(decoder), &used, failure);
    tocsin_map_free(job->context, &used);
    if (result != TOCSIN_OK)
        return result;
    job->frames = (uint64_t)tocsin_decoder_info(decoder)->frames;
    job->point_count = measure(job, put_points) / TOCSIN_CUE_POINT_BYTES;
    job->label_bytes = measure(job, put_labels);
    put_file(job);
    if (job->point_count > TOCSIN_MOST_CUES)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it would have more than %d cues", TOCSIN_MOST_CUES);
    if ((job->riff.is_rf64 ? job->label_bytes + 4 : job->riff_bytes) >= UINT32_MAX)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it would pass the 4 GB that WAV can hold");
    if (tocsin_output_open(job->context, path, &job->output, failure) != TOCSIN_OK)
        return failure->result;
    put_file(job);
    const tocsin_failure *unread = tocsin_reader_failure(job->riff.reader);
    return unread ? tocsin_failure_set(failure, unread->result, "%s", unread->message) : TOCSIN_OK;
}

static tocsin_result edit_locked(const tocsin_context *context, const char *path, const tocsin_cue_edit *edit) {
    if (!edit || (edit->add_count && !edit->add) || (edit->remove_count && !edit->remove_ids))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_wav_edit_cues was given NULL");
    wav_edit job = {.context = context, .edit = edit};
    tocsin_failure failure = {0};
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    tocsin_result result = tocsin_reader_open_path(context, path, &reader, &failure);
    if (result == TOCSIN_OK && !tocsin_riff_begin(&job.riff, reader, tocsin_wrapping_find_start(reader, NULL))) {
        tocsin_reader_close(reader);
        result = tocsin_failure_set(&failure, TOCSIN_ERROR_DATA,
                                    "it is not a WAV file; the cues of other formats are written in the XML");
    }
    if (result == TOCSIN_OK)
        result = tocsin_decoder_open(context, reader, &decoder, &failure);
    if (result == TOCSIN_OK)
        result = rewrite(&job, path, decoder, &failure);
    tocsin_decoder_close(decoder); /* Windows will not replace a file that is open */
    tocsin_map_free(context, &job.dropped);
    if (job.output && tocsin_output_close(job.output, result == TOCSIN_OK, &failure) != TOCSIN_OK)
        result = failure.result;
    return result == TOCSIN_OK
               ? TOCSIN_OK
               : tocsin_fail(context, result, TOCSIN_IN_FILE(path), "nothing was changed: %s", failure.message);
}

static tocsin_result take_turn(const tocsin_context *context, const char *path, tocsin_file_lock *lock) {
    if (!path)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "the path of the file to edit is NULL");
    tocsin_failure failure;
    const tocsin_result result = tocsin_lock_file(path, lock, &failure);
    return result == TOCSIN_OK
               ? TOCSIN_OK
               : tocsin_fail(context, result, TOCSIN_IN_FILE(path), "nothing was changed: %s", failure.message);
}

tocsin_result tocsin_wav_edit_cues(const tocsin_context *context, const char *path, const tocsin_cue_edit *edit) {
    tocsin_file_lock lock = {0};
    tocsin_result result = take_turn(context, path, &lock);
    if (result == TOCSIN_OK)
        result = edit_locked(context, path, edit);
    tocsin_unlock_file(&lock);
    return result;
}

tocsin_result tocsin_wav_plan_cues(const tocsin_context *context, const char *path, tocsin_cue_planner plan,
                                   void *user) {
    if (!plan)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_wav_plan_cues was given NULL");
    tocsin_file_lock lock = {0};
    tocsin_audio_file *file = NULL;
    tocsin_cue_edit edit = {0};
    tocsin_result result = take_turn(context, path, &lock);
    if (result == TOCSIN_OK)
        result = tocsin_audio_file_open(context, path, &file);
    if (result == TOCSIN_OK)
        result = plan(user, tocsin_audio_file_info(file), &edit);
    tocsin_audio_file_close(file);
    if (result == TOCSIN_OK && (edit.add_count || edit.remove_count))
        result = edit_locked(context, path, &edit);
    tocsin_unlock_file(&lock);
    return result;
}
