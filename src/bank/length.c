#include "bank/length.h"

#include "bank/cut.h"
#include "bank/outer.h"
#include "base/memory.h"

#include <math.h>

typedef struct measure {
    tocsin_header_reader reader;
    bool repeats, failed;
} measure;

/* A group, as others play it. */
typedef struct placed_group {
    const tocsin_group *group;
    const tocsin_style *outer;
    bool may_loop; /* a start sound does not, nor does a layer with `every` */
} placed_group;

/* The least and the most that something lasts, in seconds. */
typedef struct span {
    double low, high;
} span;

static span one_after_other(span a, span b) {
    return (span){a.low + b.low, a.high + b.high};
}

static span together(span a, span b) {
    return (span){fmax(a.low, b.low), fmax(a.high, b.high)};
}

static span pitched_and_delayed(span plain, const tocsin_properties *properties) {
    return (span){plain.low / properties->pitch.high + properties->delay_seconds.low,
                  plain.high / properties->pitch.low + properties->delay_seconds.high};
}

static span file_span(measure *job, const tocsin_choice *choice, const tocsin_style *outer, bool may_loop) {
    tocsin_header header;
    if (!choice->file || job->failed || (job->failed = !job->reader.read(job->reader.user, choice->file, &header)))
        return (span){0};
    const tocsin_properties properties = tocsin_outer_apply(choice->properties, outer);
    const uint32_t passes = may_loop ? tocsin_passes_of(&properties) : 1;
    const tocsin_cut cut = tocsin_cut_of(&properties, choice);
    const tocsin_cut_frames part =
        tocsin_cut_in_file(&cut, &(tocsin_audio_info){.rate_hz = header.rate_hz,
                                                      .frames = header.frames,
                                                      .loop_start_frame = header.loop_start_frame,
                                                      .loop_end_frame = header.loop_end_frame});
    job->repeats |= !passes;
    const double frames =
        passes ? (double)(part.end - part.start) + (passes - 1.0) * (double)(part.loop_end - part.loop_start)
               : (double)(part.loop_end - part.start);
    return pitched_and_delayed((span){frames / header.rate_hz, frames / header.rate_hz}, &properties);
}

static span playlist_span(measure *job, placed_group placed) {
    const tocsin_group *group = placed.group;
    const double overlap = group->properties->crossfade_seconds;
    const uint32_t passes = tocsin_passes_of(group->properties);
    span total = {0};
    for (uint32_t i = 0; group->layer_count && i < group->layers->choice_count; i++) {
        const tocsin_choice *choice = &group->layers->choices[i];
        const span track = file_span(job, choice, placed.outer, false);
        total.low += choice->when.count ? 0 : fmax(track.low - overlap, 0);
        total.high += fmax(track.high - overlap, 0);
    }
    job->repeats |= !passes;
    const double times = TOCSIN_MAX(passes, 1);
    return (span){total.low * times + (total.low > 0 ? overlap : 0), total.high * times + overlap};
}

static span group_span(measure *job, placed_group placed);

static span layer_span(measure *job, placed_group placed, const tocsin_layer *layer) {
    const bool is_intermittent = layer->properties->every_seconds.high > 0;
    const bool may_loop = placed.may_loop && !is_intermittent;
    span found = {layer->choice_count ? INFINITY : 0, 0};
    if (layer->group) {
        tocsin_style room;
        const placed_group nested = {layer->group, tocsin_outer_style(placed.group, placed.outer, layer, &room),
                                     may_loop};
        found = pitched_and_delayed(group_span(job, nested), layer->properties);
    }
    for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++) {
        const span file = file_span(job, choice, placed.outer, may_loop);
        found = (span){fmin(found.low, file.low), fmax(found.high, file.high)};
    }
    return (span){layer->when.count || is_intermittent ? 0 : found.low, found.high};
}

static span group_span(measure *job, placed_group placed) {
    const tocsin_group *group = placed.group;
    span layers = group->is_playlist ? playlist_span(job, placed) : (span){0};
    for (uint32_t i = 0; !group->is_playlist && i < group->layer_count; i++)
        layers = together(layers, layer_span(job, placed, &group->layers[i]));
    if (!group->properties->start_sound)
        return layers;
    tocsin_style room;
    const placed_group intro = {group->properties->start_sound, tocsin_outer_style(group, placed.outer, NULL, &room),
                                false};
    /* The layers follow the first layer of the start sound, whose others may last longer. */
    const span whole = group_span(job, intro);
    const span first = intro.group->layer_count > 1 ? layer_span(job, intro, intro.group->layers) : whole;
    return together(whole, one_after_other(first, layers));
}

bool tocsin_bank_length(const tocsin_bank *bank, const char *name, tocsin_header_reader reader, tocsin_length *length) {
    const tocsin_group *group = tocsin_bank_find_group(bank, name);
    const tocsin_choice alone = {.file = group ? NULL : tocsin_bank_find_file(bank, name),
                                 .properties = tocsin_bank_default_properties(bank)};
    measure job = {.reader = reader, .failed = !group && !alone.file};
    const span found =
        group ? group_span(&job, (placed_group){group, NULL, true}) : file_span(&job, &alone, NULL, true);
    *length = job.failed
                  ? (tocsin_length){0}
                  : (tocsin_length){.seconds = found.high, .shortest_seconds = found.low, .repeats = job.repeats};
    return !job.failed;
}
