#include "bank/length.h"

#include "bank/cut.h"
#include "base/memory.h"

#include <math.h>

typedef struct measure {
    tocsin_header_reader reader;
    bool repeats, failed;
} measure;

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

static span file_span(measure *job, const tocsin_choice *choice, uint32_t passes) {
    tocsin_header header;
    if (!choice->file || job->failed || (job->failed = !job->reader.read(job->reader.user, choice->file, &header)))
        return (span){0};
    const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
    const tocsin_cut_frames part =
        tocsin_cut_in_file(&cut, &(tocsin_audio_info){.rate_hz = header.rate_hz,
                                                      .frames = header.frames,
                                                      .loop_start_frame = header.loop_start_frame,
                                                      .loop_end_frame = header.loop_end_frame});
    job->repeats |= !passes;
    const double frames =
        passes ? (double)(part.end - part.start) + (passes - 1.0) * (double)(part.loop_end - part.loop_start)
               : (double)(part.loop_end - part.start);
    return pitched_and_delayed((span){frames / header.rate_hz, frames / header.rate_hz}, choice->properties);
}

static span playlist_span(measure *job, const tocsin_group *group) {
    const double overlap = group->properties->crossfade_seconds;
    const uint32_t passes = tocsin_passes_of(group->properties);
    span total = {0};
    for (uint32_t i = 0; group->layer_count && i < group->layers->choice_count; i++) {
        const tocsin_choice *choice = &group->layers->choices[i];
        const span track = file_span(job, choice, 1);
        total.low += choice->when.count ? 0 : fmax(track.low - overlap, 0);
        total.high += fmax(track.high - overlap, 0);
    }
    job->repeats |= !passes;
    const double times = TOCSIN_MAX(passes, 1);
    return (span){total.low * times + (total.low > 0 ? overlap : 0), total.high * times + overlap};
}

static span group_span(measure *job, const tocsin_group *group);

static span layer_span(measure *job, const tocsin_layer *layer) {
    span found = {layer->choice_count ? INFINITY : 0, 0};
    if (layer->group) {
        found = pitched_and_delayed(group_span(job, layer->group), layer->properties);
        job->repeats |= !tocsin_passes_of(layer->properties);
    }
    for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++) {
        const span file = file_span(job, choice, tocsin_passes_of(choice->properties));
        found = (span){fmin(found.low, file.low), fmax(found.high, file.high)};
    }
    const bool is_intermittent = layer->properties->every_seconds.high > 0;
    return (span){layer->when.count || is_intermittent ? 0 : found.low, found.high};
}

static span group_span(measure *job, const tocsin_group *group) {
    span layers = group->is_playlist ? playlist_span(job, group) : (span){0};
    for (uint32_t i = 0; !group->is_playlist && i < group->layer_count; i++)
        layers = together(layers, layer_span(job, &group->layers[i]));
    const tocsin_group *intro = group->properties->start_sound;
    if (!intro)
        return layers;
    /* The layers follow the first layer of the start sound, whose others may last longer. */
    const span whole = group_span(job, intro);
    return together(whole, one_after_other(intro->layer_count > 1 ? layer_span(job, intro->layers) : whole, layers));
}

bool tocsin_bank_length(const tocsin_bank *bank, const char *name, tocsin_header_reader reader, tocsin_length *length) {
    const tocsin_group *group = tocsin_bank_find_group(bank, name);
    const tocsin_choice alone = {.file = group ? NULL : tocsin_bank_find_file(bank, name),
                                 .properties = tocsin_bank_default_properties(bank)};
    measure job = {.reader = reader, .failed = !group && !alone.file};
    const span found = group ? group_span(&job, group) : file_span(&job, &alone, tocsin_passes_of(alone.properties));
    *length = job.failed
                  ? (tocsin_length){0}
                  : (tocsin_length){.seconds = found.high, .shortest_seconds = found.low, .repeats = job.repeats};
    return !job.failed;
}
