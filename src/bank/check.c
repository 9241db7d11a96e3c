/* The problems that are too slow or too slight for a load to look for. */
#include "bank/checking.h"
#include "base/text.h"
#include "codec/decoder.h"

/* NULL with no memory. */
static const tocsin_audio_extent *open_audio(tocsin_checking *job, const tocsin_choice *choice) {
    tocsin_audio_extent *extent = tocsin_map_get(&job->files, choice->path);
    if (extent)
        return extent;
    extent = tocsin_arena_allocate(&job->arena, 1, sizeof *extent);
    if (!extent || !tocsin_map_put(job->context, &job->files, choice->path, extent))
        return NULL;
    char name[TOCSIN_MAX_TEXT_BYTES];
    const tocsin_location where = tocsin_choice_place(choice, name);
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    tocsin_failure failure;
    if (tocsin_reader_open(choice->file, &reader, &failure) != TOCSIN_OK ||
        tocsin_decoder_open(job->context, reader, &decoder, &failure) != TOCSIN_OK) {
        if (failure.result == TOCSIN_ERROR_MEMORY)
            return NULL;
        tocsin_checking_say(job, TOCSIN_SEVERITY_ERROR, where, "\"%s\" cannot be played: %s", choice->path,
                            failure.message);
        return extent;
    }
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    if (damage)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, where, "\"%s\" is damaged: %s", choice->path,
                            damage->message);
    *extent = (tocsin_audio_extent){tocsin_decoder_info(decoder)->rate_hz, (double)tocsin_decoder_info(decoder)->frames,
                                    tocsin_decoder_channels(decoder)};
    tocsin_decoder_close(decoder);
    return extent;
}

static bool has_curves(const tocsin_use *use, tocsin_key key, tocsin_key other) {
    const tocsin_curve_list curves = use->choice->properties->curves;
    return tocsin_curves_of(curves, key) || tocsin_curves_of(curves, other);
}

static void check_levels(tocsin_checking *job, const tocsin_use *use) {
    const tocsin_properties *set = use->choice->properties;
    if (has_curves(use, TOCSIN_KEY_MIN_GAIN, TOCSIN_KEY_MAX_GAIN))
        return;
    const bool is_steady = !tocsin_curves_of(set->curves, TOCSIN_KEY_GAIN);
    char a[TOCSIN_VALUE_BYTES], b[TOCSIN_NUMBER_BYTES];
    const tocsin_value gain = {.range = set->gain};
    if (set->min_gain > set->max_gain)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING,
                            tocsin_use_place(job, use, TOCSIN_KEY_MIN_GAIN, TOCSIN_KEY_MAX_GAIN),
                            "min_gain %s is over max_gain %s", tocsin_write_float(set->min_gain, a),
                            tocsin_write_float(set->max_gain, b));
    else if (is_steady && set->gain.high > set->max_gain && set->gain.low >= set->max_gain)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING,
                            tocsin_use_place(job, use, TOCSIN_KEY_GAIN, TOCSIN_KEY_MAX_GAIN),
                            "gain %s is always capped by max_gain %s, unless distance lowers it",
                            tocsin_value_write(TOCSIN_KEY_GAIN, &gain, a), tocsin_write_float(set->max_gain, b));
    else if (is_steady && set->gain.high < set->min_gain)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING,
                            tocsin_use_place(job, use, TOCSIN_KEY_GAIN, TOCSIN_KEY_MIN_GAIN),
                            "gain %s is always raised to min_gain %s", tocsin_value_write(TOCSIN_KEY_GAIN, &gain, a),
                            tocsin_write_float(set->min_gain, b));
}

static void check_distances(tocsin_checking *job, const tocsin_use *use) {
    const tocsin_properties *set = use->choice->properties;
    char a[TOCSIN_NUMBER_BYTES], b[TOCSIN_NUMBER_BYTES];
    if (set->near_distance > set->far_distance && set->distance_model != TOCSIN_DISTANCE_NONE &&
        !has_curves(use, TOCSIN_KEY_NEAR, TOCSIN_KEY_FAR))
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_use_place(job, use, TOCSIN_KEY_FAR, TOCSIN_KEY_NEAR),
                            "far %s is less than near %s", tocsin_write_float(set->far_distance, a),
                            tocsin_write_float(set->near_distance, b));
}

static double frame_of(tocsin_file_time time, const tocsin_audio_extent *audio) {
    return time.in_frames ? time.value : time.value * audio->rate_hz;
}

static void check_span(tocsin_checking *job, const tocsin_use *use, const tocsin_audio_extent *audio,
                       tocsin_key start_key, tocsin_file_time start, tocsin_key end_key, tocsin_file_time end) {
    if (has_curves(use, start_key, end_key))
        return;
    if (end.value >= 0 && frame_of(end, audio) <= TOCSIN_MAX(frame_of(start, audio), 0))
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_use_place(job, use, end_key, start_key),
                            "%s is not after %s", tocsin_keys[end_key].name, tocsin_keys[start_key].name);
    else if (frame_of(start, audio) >= audio->frames)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_use_place(job, use, start_key, end_key),
                            "%s is past the end of \"%s\"", tocsin_keys[start_key].name, use->choice->path);
}

/* That of a loop with no end goes round. */
static void check_offset(tocsin_checking *job, const tocsin_use *use, const tocsin_audio_extent *audio) {
    const tocsin_properties *set = use->choice->properties;
    const double end =
        set->trim_end.value < 0 ? audio->frames : TOCSIN_MIN(frame_of(set->trim_end, audio), audio->frames);
    const double frames = end - TOCSIN_MAX(frame_of(set->trim_start, audio), 0);
    const bool may_loop = !use->group->group.is_playlist && use->layer->properties->every_seconds.high == 0;
    const uint32_t passes = may_loop ? tocsin_passes_of(set) : 1;
    if (passes && set->offset_seconds.high > 0 && set->offset_seconds.high * audio->rate_hz >= frames * passes + 1)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING,
                            tocsin_use_place(job, use, TOCSIN_KEY_OFFSET, TOCSIN_KEY_OFFSET),
                            "offset goes past the end of \"%s\"", use->choice->path);
}

static bool check_use(void *user, const tocsin_use *use) {
    tocsin_checking *job = user;
    const tocsin_properties *set = use->choice->properties;
    const tocsin_audio_extent *audio = open_audio(job, use->choice);
    if (audio && use->group) {
        check_levels(job, use);
        check_distances(job, use);
        tocsin_check_curves(job, use);
        if (audio->rate_hz > 0) {
            check_span(job, use, audio, TOCSIN_KEY_TRIM_START, set->trim_start, TOCSIN_KEY_TRIM_END, set->trim_end);
            check_span(job, use, audio, TOCSIN_KEY_LOOP_START, set->loop_start, TOCSIN_KEY_LOOP_END, set->loop_end);
            check_offset(job, use, audio);
        }
    }
    if (job->progress)
        job->progress(job->user, ++job->done, job->total);
    return audio && !job->arena.failed;
}

static bool check_effect_file(void *user, const tocsin_effect_file *used) {
    const tocsin_node node = {.where = used->where};
    const tocsin_audio_extent *audio =
        open_audio(user, &(tocsin_choice){.file = used->file, .path = used->file->path, .node = &node});
    if (audio && audio->frames > used->most_seconds * audio->rate_hz) {
        tocsin_failure cut;
        tocsin_effect_file_describe_cut(used->most_seconds, &cut);
        tocsin_checking_say(user, TOCSIN_SEVERITY_WARNING, used->where, "%s", cut.message);
    }
    return audio != NULL;
}

static bool count_use(void *user, const tocsin_use *use) {
    (void)use;
    ((tocsin_checking *)user)->total++;
    return true;
}

/* False with no memory. */
static bool check_source(tocsin_checking *job, const tocsin_source *source) {
    for (size_t i = 0; i < source->notes.count; i++) {
        const tocsin_note *note = &source->notes.items[i];
        tocsin_checking_say(job, note->severity, note->where, "%s", note->message);
    }
    return !source->only || !tocsin_is_audio_path(source->only->path) ||
           open_audio(job, &(tocsin_choice){.file = source->only, .path = source->only->path});
}

static tocsin_result check_all(tocsin_checking *job) {
    const tocsin_bank *bank = job->bank;
    bool granted = tocsin_bank_visit_uses(bank, count_use, job);
    for (size_t i = 0; granted && i < bank->stack.count; i++)
        granted = check_source(job, bank->stack.sources[i]);
    tocsin_check_triggers(job);
    return tocsin_checking_end(job, granted && tocsin_bank_visit_effect_files(bank, check_effect_file, job) &&
                                        tocsin_bank_visit_uses(bank, check_use, job) && tocsin_check_cues(job) &&
                                        tocsin_check_music(job) && tocsin_check_mix(job) && tocsin_check_rooms(job) &&
                                        tocsin_check_languages(job) && tocsin_check_unused(job));
}

tocsin_result tocsin_bank_check(const tocsin_context *context, const tocsin_bank *bank,
                                tocsin_progress_visitor *progress, void *user) {
    if (!bank)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_bank_check was given NULL");
    tocsin_checking job = tocsin_checking_begin(context, bank, progress, user);
    return check_all(&job);
}

tocsin_result tocsin_bank_check_edited(const tocsin_context *context, const tocsin_bank *bank,
                                       const tocsin_edited_cues *edited, size_t edited_count) {
    tocsin_checking job = tocsin_checking_begin(context, bank, NULL, NULL);
    job.edited = edited;
    job.edited_count = edited_count;
    return check_all(&job);
}
