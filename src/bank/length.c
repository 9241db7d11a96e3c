#include "bank/length.h"

#include "bank/cut.h"
#include "bank/outer.h"
#include "bank/written_paths.h"
#include "base/memory.h"

#include <math.h>

typedef struct measure {
    tocsin_header_reader reader;
    bool repeats, failed;
    double pickup_seconds, tail_seconds; /* of the first file that was measured since `has_joins` was cleared */
    bool has_joins;
} measure;

/* The least and the most that something lasts, in seconds. */
typedef struct span {
    double low, high;
} span;

/* A group, as others play it. */
typedef struct placed_group {
    const tocsin_group *group;
    const tocsin_style *outer;
    span stretch;  /* by the pitches of the layers that play it */
    bool may_loop; /* a start sound does not, nor does a layer with `every` */
} placed_group;

static span one_after_other(span a, span b) {
    return (span){a.low + b.low, a.high + b.high};
}

static span together(span a, span b) {
    return (span){fmax(a.low, b.low), fmax(a.high, b.high)};
}

static span either(span a, span b) {
    return (span){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static span scaled(span a, span by) {
    return (span){a.low * by.low, a.high * by.high};
}

static span stretch_under(span stretch, const tocsin_properties *properties) {
    return scaled(stretch, (span){1.0 / properties->pitch.high, 1.0 / properties->pitch.low});
}

static span delay_of(const tocsin_properties *properties) {
    const tocsin_curves *curves = tocsin_curves_of(properties->curves, TOCSIN_KEY_DELAY);
    const tocsin_range added = curves ? tocsin_curves_span(curves) : (tocsin_range){0};
    return (span){properties->delay_seconds.low + added.low, properties->delay_seconds.high + added.high};
}

/* The most, if a curve gives them. */
static uint32_t passes_of(const tocsin_properties *properties) {
    const tocsin_curves *curves = tocsin_curves_of(properties->curves, TOCSIN_KEY_LOOPS);
    return curves && properties->looping ? (uint32_t)tocsin_curves_span(curves).high : tocsin_passes_of(properties);
}

static span file_span(measure *job, placed_group placed, const tocsin_choice *choice) {
    tocsin_header header;
    if (!choice->file || job->failed || (job->failed = !job->reader.read(job->reader.user, choice->file, &header)))
        return (span){0};
    const tocsin_properties properties = tocsin_outer_apply(choice->properties, placed.outer);
    const uint32_t passes = placed.may_loop ? passes_of(&properties) : 1;
    const tocsin_cut cut = tocsin_cut_of(&properties, choice);
    const tocsin_cut_frames part =
        tocsin_cut_in_file(&cut, &(tocsin_audio_info){.rate_hz = header.rate_hz,
                                                      .frames = header.frames,
                                                      .loop_start_frame = header.loop_start_frame,
                                                      .loop_end_frame = header.loop_end_frame});
    job->repeats |= !passes;
    if (!job->has_joins) {
        const double seconds_per_frame = stretch_under(placed.stretch, &properties).high / header.rate_hz;
        job->pickup_seconds = (double)(part.entry - part.start) * seconds_per_frame;
        job->tail_seconds = passes ? (double)(part.end - part.exit) * seconds_per_frame : 0;
        job->has_joins = true;
    }
    const double frames =
        passes ? (double)(part.end - part.start) + (passes - 1.0) * (double)(part.loop_end - part.loop_start)
               : (double)(part.loop_end - part.start);
    const span plain = {frames / header.rate_hz, frames / header.rate_hz};
    return one_after_other(delay_of(&properties), scaled(plain, stretch_under(placed.stretch, &properties)));
}

static span layer_span(measure *job, placed_group placed, const tocsin_layer *layer);

/* From its entry to its exit. */
static span track_span(measure *job, placed_group placed, const tocsin_choice *choice) {
    job->has_joins = false;
    job->pickup_seconds = job->tail_seconds = 0;
    placed.may_loop &= choice->is_track;
    const span whole = choice->is_track ? layer_span(job, placed, choice->track) : file_span(job, placed, choice);
    const double outside_seconds = job->pickup_seconds + job->tail_seconds;
    return (span){fmax(whole.low - outside_seconds, 0), fmax(whole.high - outside_seconds, 0)};
}

/* A part of a sentence plays the files of just one set of values. */
static span part_span(measure *job, placed_group placed, const tocsin_written_path *path) {
    span found = {INFINITY, 0};
    for (const tocsin_path_run *run = path->runs; run < path->runs + path->run_count; run++) {
        span files = {0};
        for (uint32_t i = run->first; i < run->first + run->count; i++)
            files = one_after_other(files, track_span(job, placed, &placed.group->layers->choices[i]));
        found = either(found, files);
    }
    return found;
}

/* Each track but the last gives way to the next a crossfade before its exit, and at most half way through. */
static span playlist_span(measure *job, placed_group placed) {
    const tocsin_group *group = placed.group;
    const double crossfade = group->properties->crossfade_seconds;
    const uint32_t passes = placed.may_loop ? passes_of(group->properties) : 1;
    double first_pickup_seconds = 0;
    span pass = {0}, any_step = {INFINITY, 0}, any_overlap = {INFINITY, 0};
    double count = 0;
    bool has_conditions = false;
    for (uint32_t i = 0; group->layer_count && i < group->layers->choice_count; i++) {
        const tocsin_choice *choice = &group->layers->choices[i];
        if (choice->weight <= 0)
            continue;
        const tocsin_written_path *path = tocsin_layer_path_of(group->layers, i);
        const bool has_keys = path && tocsin_path_key_count(path);
        const span track = has_keys ? part_span(job, placed, path) : track_span(job, placed, choice);
        i = has_keys ? path->first + path->count - 1 : i;
        first_pickup_seconds = count == 0 ? job->pickup_seconds : first_pickup_seconds;
        const span overlap = {fmin(crossfade, track.low / 2), fmin(crossfade, track.high / 2)};
        const span step = {track.low - overlap.low, track.high - overlap.high};
        pass = one_after_other(pass, step);
        any_step = either(any_step, step);
        any_overlap = either(any_overlap, overlap);
        has_conditions |= choice->when.count != 0;
        count++;
    }
    if (count == 0)
        return (span){0};
    if (group->properties->order == TOCSIN_ORDER_RANDOM)
        pass = scaled(any_step, (span){count, count});
    if (has_conditions)
        pass.low = any_step.low;
    job->repeats |= !passes;
    const double times = TOCSIN_MAX(passes, 1);
    const double outside_seconds = first_pickup_seconds + (passes ? job->tail_seconds : 0);
    job->pickup_seconds = first_pickup_seconds;
    return one_after_other(scaled(pass, (span){times, times}),
                           one_after_other(any_overlap, (span){outside_seconds, outside_seconds}));
}

static span group_span(measure *job, placed_group placed);

static bool is_intermittent(const tocsin_layer *layer) {
    return tocsin_is_intermittent(layer->properties);
}

static span layer_span(measure *job, placed_group placed, const tocsin_layer *layer) {
    placed.may_loop &= !is_intermittent(layer);
    span found = {INFINITY, 0};
    if (layer->group) {
        tocsin_style room;
        const placed_group nested = {layer->group, tocsin_outer_style(placed.group, placed.outer, layer, &room),
                                     stretch_under(placed.stretch, layer->properties), placed.may_loop};
        found = one_after_other(delay_of(layer->properties), group_span(job, nested));
    }
    for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++)
        if (choice->weight > 0)
            found = either(found, file_span(job, placed, choice));
    return (span){layer->when.count || is_intermittent(layer) ? 0 : fmin(found.low, found.high), found.high};
}

static span group_span(measure *job, placed_group placed) {
    const tocsin_group *group = placed.group;
    span layers = group->is_playlist ? playlist_span(job, placed) : (span){0};
    bool is_all_intermittent = !group->is_playlist && group->layer_count;
    for (uint32_t i = 0; !group->is_playlist && i < group->layer_count; i++) {
        layers = together(layers, layer_span(job, placed, &group->layers[i]));
        is_all_intermittent &= is_intermittent(&group->layers[i]);
    }
    /* Such a group has no layer to end with. */
    job->repeats |= is_all_intermittent && placed.may_loop;
    if (!group->properties->start_sound)
        return layers;
    tocsin_style room;
    const placed_group intro = {group->properties->start_sound, tocsin_outer_style(group, placed.outer, NULL, &room),
                                placed.stretch, false};
    /* The layers follow the first file of the start sound, whose others may last longer. */
    const span whole = group_span(job, intro);
    const bool has_others = intro.group->layer_count > (intro.group->is_playlist ? 0U : 1U);
    const span first = has_others ? layer_span(job, intro, intro.group->layers) : whole;
    return together(whole, one_after_other(first, layers));
}

bool tocsin_bank_length(const tocsin_bank *bank, const char *name, tocsin_header_reader reader, tocsin_length *length) {
    const tocsin_group *group = tocsin_bank_find_group(bank, name);
    const tocsin_choice alone = {.file = group ? NULL : tocsin_bank_find_file(bank, name),
                                 .properties = tocsin_bank_default_properties(bank)};
    measure job = {.reader = reader, .failed = !group && !alone.file};
    const placed_group placed = {group, NULL, {1, 1}, true};
    const span found = group ? group_span(&job, placed) : file_span(&job, placed, &alone);
    *length = job.failed
                  ? (tocsin_length){0}
                  : (tocsin_length){.seconds = found.high, .shortest_seconds = found.low, .repeats = job.repeats};
    return !job.failed;
}
