#include "dsp/effects/voice_filter.h"

#include "base/memory.h"

#include <string.h>

#define BUTTERWORTH 1.41421356F
#define GLIDE_A_GROUP 1.0281138F /* an octave in 25 groups */
#define FADE_GROUPS 32

static void design(const tocsin_voice_filter *filter, tocsin_filter_section *section) {
    const tocsin_two_pole_shape low = {section->slope, BUTTERWORTH, 0, 0, 1};
    const tocsin_two_pole_shape high = {section->slope, BUTTERWORTH, 1, -BUTTERWORTH, -1};
    tocsin_two_pole_design(&section->group, section == &filter->low ? &low : &high);
}

static void aim(const tocsin_voice_filter *filter, tocsin_filter_section *section, float cutoff_hz, bool at_once) {
    const bool is_low = section == &filter->low;
    const float top_hz = TOCSIN_MIN(TOCSIN_LOW_PASS_OPEN_HZ, 0.49F * filter->rate_hz);
    const float open_hz = is_low ? top_hz : TOCSIN_HIGH_PASS_OPEN_HZ;
    const bool open = !(is_low ? cutoff_hz < open_hz : cutoff_hz > open_hz);
    cutoff_hz = open ? open_hz : TOCSIN_CLAMP(cutoff_hz, TOCSIN_HIGH_PASS_OPEN_HZ, top_hz);
    if (section->running ? cutoff_hz == section->cutoff_hz : open)
        return;

    const float wanted = tocsin_two_pole_slope(cutoff_hz, filter->rate_hz);
    if (!section->running) {
        *section = (tocsin_filter_section){.running = true, .mix = at_once ? FADE_GROUPS : 0};
        section->slope = at_once ? wanted : tocsin_two_pole_slope(open_hz, filter->rate_hz);
        design(filter, section);
    }
    section->open = open;
    section->cutoff_hz = cutoff_hz;
    section->wanted = wanted;
}

void tocsin_voice_filter_start(tocsin_voice_filter *filter, const tocsin_effect_loops *loops, uint32_t rate_hz,
                               float low_pass_hz, float high_pass_hz) {
    filter->loops = loops;
    filter->rate_hz = (float)rate_hz;
    filter->low.running = filter->high.running = false;
    aim(filter, &filter->low, low_pass_hz, true);
    aim(filter, &filter->high, high_pass_hz, true);
}

void tocsin_voice_filter_set(tocsin_voice_filter *filter, float low_pass_hz, float high_pass_hz) {
    aim(filter, &filter->low, low_pass_hz, false);
    aim(filter, &filter->high, high_pass_hz, false);
}

/* Sets the course for the next group, and returns whether every later one will be the same. */
static bool begin_group(const tocsin_voice_filter *filter, tocsin_filter_section *section) {
    if (section->slope != section->wanted) {
        section->slope = TOCSIN_CLAMP(section->wanted, section->slope / GLIDE_A_GROUP, section->slope * GLIDE_A_GROUP);
        design(filter, section);
    }
    const bool arrived = section->slope == section->wanted;
    section->mix_change = arrived && section->open ? -(section->mix > 0) : section->mix < FADE_GROUPS;
    return arrived && !section->open && section->mix == FADE_GROUPS;
}

static void run(const tocsin_voice_filter *filter, tocsin_filter_section *section, float *samples, size_t frames) {
    while (frames && section->running) {
        const size_t first = section->memory.held_count;
        const bool steady = !first && begin_group(filter, section);
        const size_t count = steady ? frames : TOCSIN_MIN(frames, TOCSIN_GROUP - first);
        const bool fading = !steady && (section->mix < FADE_GROUPS || section->mix_change);
        float dry[TOCSIN_GROUP];
        if (fading)
            memcpy(dry, samples, count * sizeof *dry);
        tocsin_two_pole_run(filter->loops, &section->group, &section->memory, samples, count);
        for (size_t i = 0; fading && i < count; i++) {
            const int32_t mix = (int32_t)section->mix * TOCSIN_GROUP + section->mix_change * (int32_t)(first + i);
            samples[i] = dry[i] + (samples[i] - dry[i]) * ((float)mix / (FADE_GROUPS * TOCSIN_GROUP));
        }
        if (!section->memory.held_count) {
            section->mix += (uint32_t)section->mix_change;
            section->running = section->mix || !section->open;
        }
        samples += count;
        frames -= count;
    }
}

void tocsin_voice_filter_process(tocsin_voice_filter *filter, float *samples, size_t frames) {
    run(filter, &filter->low, samples, frames);
    run(filter, &filter->high, samples, frames);
}
