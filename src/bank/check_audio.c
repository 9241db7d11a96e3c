/* The problems that only decoding shows: damage, clipping, a click at a loop's seam, and a file that stands out of its
 * group. */
#include "bank/checking.h"
#include "bank/cut.h"
#include "base/text.h"
#include "codec/audio_file.h"
#include "codec/speakers.h"
#include "tocsin/meter.h"

#include <math.h>
#include <stdlib.h>

enum {
    SEAM_FRAMES = 1024, /* on each side: a whole cycle of a deep sawtooth, whose own edge is no click */
    LEAST_CLIPPED_SAMPLES = 10,
};

#define SEAM_OVER_NEIGHBOURS 3.0F
#define LEAST_CLICK 0.01F
#define FAR_LOUDER_LU 10.0F /* about twice as loud */

typedef struct heard_file {
    float loudest_lufs; /* NAN if it is not known */
} heard_file;

typedef struct audio_check {
    tocsin_checking job;
    tocsin_context quiet; /* tocsin_bank_check tells of files that do not open */
    TOCSIN_ARRAY(float) levels;
    float seam[2 * SEAM_FRAMES * TOCSIN_MAX_FILE_CHANNELS];
    tocsin_audio_file *file; /* of the present use, once it is needed */
    bool out_of_memory;
} audio_check;

static bool open_file(audio_check *check, const tocsin_choice *choice) {
    if (!check->file)
        check->out_of_memory |=
            tocsin_audio_file_open_mounted(&check->quiet, choice->file, &check->file) == TOCSIN_ERROR_MEMORY;
    return check->file != NULL;
}

static const char *write_tenths(double value, char text[TOCSIN_NUMBER_BYTES]) {
    return tocsin_write_float((float)(round(value * 10) / 10) + 0.0F, text);
}

static const char *write_seconds(const audio_check *check, int64_t frames, char text[TOCSIN_NUMBER_BYTES]) {
    return tocsin_write_double(round(1e3 * (double)frames / tocsin_audio_file_info(check->file)->rate_hz) / 1e3, text);
}

/* tocsin_bank_check tells of the damage that opening finds. A file keeps only its first, so one that was already
 * damaged then, and now ends early too, is known by its length. */
static void check_damage(audio_check *check, const tocsin_choice *choice, bool opened_damaged, int64_t played_frames) {
    const tocsin_failure *damage = tocsin_audio_file_damage(check->file);
    check->out_of_memory |= damage && damage->result == TOCSIN_ERROR_MEMORY;
    if (!damage || check->out_of_memory)
        return;
    char name[TOCSIN_MAX_TEXT_BYTES], played[TOCSIN_NUMBER_BYTES], whole[TOCSIN_NUMBER_BYTES];
    const tocsin_location where = tocsin_choice_place(choice, name);
    const int64_t frames = tocsin_audio_file_info(check->file)->frames;
    if (played_frames < frames)
        tocsin_checking_say(&check->job, TOCSIN_SEVERITY_WARNING, where, "\"%s\" plays for only %s of its %s s: %s",
                            choice->path, write_seconds(check, played_frames, played),
                            write_seconds(check, frames, whole),
                            opened_damaged ? "it is damaged there" : damage->message);
    else if (!opened_damaged)
        tocsin_checking_say(&check->job, TOCSIN_SEVERITY_WARNING, where, "\"%s\" is damaged: %s", choice->path,
                            damage->message);
}

/* NULL with no memory. */
static heard_file *hear(audio_check *check, const tocsin_choice *choice) {
    tocsin_checking *job = &check->job;
    heard_file *heard = tocsin_map_get(&job->files, choice->path);
    if (heard)
        return heard;
    heard = tocsin_arena_allocate(&job->arena, 1, sizeof *heard);
    if (!heard || !tocsin_map_put(job->context, &job->files, choice->path, heard))
        return NULL;
    heard->loudest_lufs = NAN;
    if (!open_file(check, choice))
        return heard;
    const bool opened_damaged = tocsin_audio_file_damage(check->file) != NULL;
    tocsin_measurement measured = {.loudest_lufs = NAN};
    check->out_of_memory |= tocsin_audio_file_measure(&check->quiet, check->file, &measured) == TOCSIN_ERROR_MEMORY;
    heard->loudest_lufs = measured.loudest_lufs;
    check_damage(check, choice, opened_damaged, measured.frames);
    char name[TOCSIN_MAX_TEXT_BYTES], first[TOCSIN_NUMBER_BYTES];
    if (measured.clipped_samples >= LEAST_CLIPPED_SAMPLES)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_choice_place(choice, name),
                            "\"%s\" is clipped: %lld samples are at full scale or beyond, the first at %s s",
                            choice->path, (long long)measured.clipped_samples,
                            write_seconds(check, measured.first_clipped_frame, first));
    return heard;
}

/* How far a sample lies from the line through the two before it. */
static float bend(const float *sample, size_t stride) {
    return fabsf(*sample - 2 * *(sample - stride) + *(sample - 2 * stride));
}

/* The size of the jump where the loop turns, or 0 if the sound on either side has the like. */
static float measure_seam(audio_check *check, tocsin_cut_frames cut) {
    const size_t channels = tocsin_audio_file_channels(check->file);
    const size_t side = (size_t)TOCSIN_MIN(cut.loop_end - cut.loop_start, SEAM_FRAMES);
    if (side < 8 || tocsin_audio_file_read(check->file, cut.loop_start, check->seam + side * channels, side) < side ||
        tocsin_audio_file_read(check->file, cut.loop_end - (int64_t)side, check->seam, side) < side)
        return 0;
    float click = 0;
    for (size_t channel = 0; channel < channels; channel++) {
        float at_seam = 0, nearby = 0;
        for (size_t i = 2; i < 2 * side; i++) {
            float *most = i == side || i == side + 1 ? &at_seam : &nearby;
            *most = fmaxf(*most, bend(&check->seam[i * channels + channel], channels));
        }
        if (at_seam > SEAM_OVER_NEIGHBOURS * nearby)
            click = fmaxf(click, at_seam);
    }
    return click;
}

static void check_seam(audio_check *check, const tocsin_choice *choice) {
    const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
    if (!cut.looping || !open_file(check, choice))
        return;
    const tocsin_cut_frames frames = tocsin_cut_in_file(&cut, tocsin_audio_file_info(check->file));
    /* Where passes overlap, each is whole and there is no seam. */
    const float click = frames.overlaps ? 0 : measure_seam(check, frames);
    char name[TOCSIN_MAX_TEXT_BYTES], size[TOCSIN_NUMBER_BYTES];
    if (click >= LEAST_CLICK)
        tocsin_checking_say(&check->job, TOCSIN_SEVERITY_WARNING, tocsin_choice_place(choice, name),
                            "\"%s\" clicks at its loop's seam: from frame %lld back to %lld it jumps by %s dBFS",
                            choice->path, (long long)frames.loop_end, (long long)frames.loop_start,
                            write_tenths(20 * log10f(click), size));
}

/* As it plays, so that a gain which evens a file out ends the warning. Not finite if it is silent or unknown. */
static float level_of(const audio_check *check, const tocsin_choice *choice) {
    const heard_file *heard = choice->file ? tocsin_map_get(&check->job.files, choice->path) : NULL;
    const tocsin_range gain = choice->properties->gain;
    return heard ? heard->loudest_lufs + 20 * log10f((gain.low + gain.high) / 2) : NAN;
}

static int compare_levels(const void *left, const void *right) {
    return (*(const float *)left > *(const float *)right) - (*(const float *)left < *(const float *)right);
}

/* A layer's files stand in for one another, so they should be alike. Different layers need not be. */
static void check_balance(audio_check *check, const tocsin_layer *layer, const char *group) {
    check->levels.count = 0;
    for (uint32_t i = 0; i < layer->choice_count; i++) {
        const float level = level_of(check, &layer->choices[i]);
        if (isfinite(level))
            check->out_of_memory |= !TOCSIN_PUSH(check->job.context, check->levels, level);
    }
    if (check->levels.count < 2)
        return;
    qsort(check->levels.items, check->levels.count, sizeof *check->levels.items, compare_levels);
    const float usual = check->levels.items[(check->levels.count - 1) / 2];
    char name[TOCSIN_MAX_TEXT_BYTES], excess[TOCSIN_NUMBER_BYTES];
    for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++)
        if (level_of(check, choice) > usual + FAR_LOUDER_LU)
            tocsin_checking_say(&check->job, TOCSIN_SEVERITY_WARNING, tocsin_choice_place(choice, name),
                                "\"%s\" is %s dB louder than the median of group \"%s\"", choice->path,
                                write_tenths(level_of(check, choice) - usual, excess), group);
}

static void check_ambisonic(audio_check *check, const tocsin_choice *choice) {
    if (!choice->properties || choice->properties->ambisonic != TOCSIN_SWITCH_YES || !open_file(check, choice))
        return;
    const tocsin_audio_info *info = tocsin_audio_file_info(check->file);
    char name[TOCSIN_MAX_TEXT_BYTES];
    if (!tocsin_bed_planes(info))
        tocsin_checking_say(&check->job, TOCSIN_SEVERITY_WARNING, tocsin_choice_place(choice, name),
                            "`ambisonic` needs the 4 channels of first-order AmbiX, and \"%s\" has %u", choice->path,
                            info->stored_channels);
}

static void check_choice(audio_check *check, const tocsin_choice *choice, bool may_loop) {
    check->out_of_memory |= choice->file && !hear(check, choice);
    if (choice->file && may_loop)
        check_seam(check, choice);
    if (choice->file)
        check_ambisonic(check, choice);
    tocsin_audio_file_close(check->file);
    check->file = NULL;
}

static void check_group(audio_check *check, const tocsin_group *group) {
    tocsin_checking *job = &check->job;
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        const bool may_loop = !group->is_playlist && !tocsin_is_intermittent(layer->properties);
        for (uint32_t i = 0; i < layer->choice_count && !check->out_of_memory; i++)
            check_choice(check, &layer->choices[i], may_loop);
        check_balance(check, layer, group->name);
    }
    if (job->progress)
        job->progress(job->user, ++job->done, job->total);
}

/* With no groups, the game plays files by name, so any may be in use. Nothing else opens these. */
static void check_loose_files(audio_check *check) {
    tocsin_checking *job = &check->job;
    tocsin_file_list files = {0};
    check->out_of_memory |= !tocsin_bank_inventory(job->context, job->bank, &files);
    job->total += files.count;
    for (size_t i = 0; i < files.count && !check->out_of_memory; i++) {
        const tocsin_choice choice = {.file = files.items[i], .path = files.items[i]->path};
        if (!tocsin_map_get(&job->files, choice.path) && open_file(check, &choice)) {
            int64_t frames = 0;
            for (size_t got; (got = tocsin_audio_file_read(check->file, frames, check->seam, SEAM_FRAMES)) > 0;)
                frames += (int64_t)got;
            check_damage(check, &choice, false, frames);
        }
        tocsin_audio_file_close(check->file);
        check->file = NULL;
        if (job->progress)
            job->progress(job->user, ++job->done, job->total);
    }
    TOCSIN_ARRAY_FREE(job->context, files);
}

static void check_all(audio_check *check) {
    const tocsin_bank *bank = check->job.bank;
    const size_t count = check->job.total = tocsin_bank_group_count(bank);
    for (uint64_t cursor = 0; tocsin_bank_next_file_group(bank, &cursor);)
        check->job.total++;
    for (size_t i = 0; i < count; i++)
        check_group(check, tocsin_bank_group_at(bank, i));
    const tocsin_group *group = NULL;
    for (uint64_t cursor = 0; (group = tocsin_bank_next_file_group(bank, &cursor));)
        check_group(check, group);
    bool has_lone_file = false;
    for (size_t i = 0; i < bank->stack.count; i++) {
        const tocsin_file *only = bank->stack.sources[i]->only;
        if (only && tocsin_is_audio_path(only->path))
            check_choice(check, &(tocsin_choice){.file = only, .path = only->path}, false);
        has_lone_file |= only != NULL;
    }
    if (count == 0 && !has_lone_file)
        check_loose_files(check);
}

tocsin_result tocsin_bank_check_audio(const tocsin_context *context, const tocsin_bank *bank, const char *group,
                                      tocsin_progress_visitor *progress, void *user) {
    if (!bank)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_bank_check_audio was given NULL");
    const tocsin_group *found = group ? tocsin_bank_find_group(bank, group) : NULL;
    if (group && !found)
        return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "there is no group \"%s\"", group);
    audio_check *check = tocsin_allocate(context, 1, sizeof *check);
    if (!check)
        return tocsin_fail_memory(context);
#ifndef TOCSIN_HAVE_EBUR128
    tocsin_report(context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                  "this build lacks libebur128, so the files' loudness is not compared");
#endif
    check->job = tocsin_checking_begin(context, bank, progress, user);
    check->job.total = 1;
    check->quiet = tocsin_context_quiet(context);
    if (found)
        check_group(check, found);
    else
        check_all(check);
    const tocsin_result result = tocsin_checking_end(&check->job, !check->out_of_memory);
    TOCSIN_ARRAY_FREE(context, check->levels);
    tocsin_free(context, check);
    return result;
}
