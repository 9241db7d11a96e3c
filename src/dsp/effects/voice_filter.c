#include "dsp/effects/voice_filter.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PI 3.14159265F
#define BUTTERWORTH 1.41421356F
#define GLIDE_A_GROUP 1.0281138F /* an octave in 25 groups */
#define FADE_GROUPS 32
/* Designing a filter costs as much as running it for 200 frames, so a slow glide goes in steps, each too small to hear.
 */
#define INAUDIBLE_STEP 0.004F

static void design(const tocsin_voice_filter *filter, tocsin_filter_section *section) {
    const tocsin_two_pole_shape low = {section->slope, BUTTERWORTH, 0, 0, 1};
    const tocsin_two_pole_shape high = {section->slope, BUTTERWORTH, 1, -BUTTERWORTH, -1};
    tocsin_two_pole_design(&section->group, section == &filter->low ? &low : &high);
}

static void plan_glide(tocsin_filter_section *section, uint32_t frames) {
    const float distance = fabsf(logf(section->wanted / section->slope));
    const uint32_t groups = frames / TOCSIN_GROUP + 1;
    const uint32_t step_groups = groups / ((uint32_t)(distance / INAUDIBLE_STEP) + 1);
    section->step_groups = TOCSIN_MAX(step_groups, 1);
    section->waiting_groups = TOCSIN_MIN(section->waiting_groups, section->step_groups);
    /* It is a hair more than the exact ratio, which rounding could leave short of arriving. */
    section->step_ratio =
        fminf(expf(distance * (float)section->step_groups / (float)groups) + FLT_EPSILON, GLIDE_A_GROUP);
}

static void aim(const tocsin_voice_filter *filter, tocsin_filter_section *section, float cutoff_hz, bool at_once,
                uint32_t glide_frames) {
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
    plan_glide(section, glide_frames);
}

void tocsin_voice_filter_start(tocsin_voice_filter *filter, const tocsin_effect_loops *loops, uint32_t rate_hz,
                               float low_pass_hz, float high_pass_hz) {
    filter->loops = loops;
    filter->rate_hz = (float)rate_hz;
    filter->low.running = filter->high.running = false;
    aim(filter, &filter->low, low_pass_hz, true, 0);
    aim(filter, &filter->high, high_pass_hz, true, 0);
}

void tocsin_voice_filter_set(tocsin_voice_filter *filter, float low_pass_hz, float high_pass_hz,
                             uint32_t glide_frames) {
    aim(filter, &filter->low, low_pass_hz, false, glide_frames);
    aim(filter, &filter->high, high_pass_hz, false, glide_frames);
}

static void aim_mix(tocsin_filter_section *section) {
    const bool is_leaving = section->open && section->slope == section->wanted;
    section->mix_change = is_leaving ? -(section->mix > 0) : section->mix < FADE_GROUPS;
}

/* Sets the course for the next group. */
static void begin_group(const tocsin_voice_filter *filter, tocsin_filter_section *section) {
    if (section->slope != section->wanted && !section->waiting_groups) {
        const float ratio = section->step_ratio;
        section->slope = TOCSIN_CLAMP(section->wanted, section->slope / ratio, section->slope * ratio);
        section->waiting_groups = section->step_groups;
        design(filter, section);
    }
    aim_mix(section);
}

static void run(const tocsin_voice_filter *filter, tocsin_filter_section *section, float *samples, size_t frames) {
    while (frames && section->running) {
        const size_t first = section->memory.held_count;
        if (!first)
            begin_group(filter, section);
        const bool fading = section->mix < FADE_GROUPS || section->mix_change;
        const bool arrived = section->slope == section->wanted;
        const size_t groups = fading || arrived ? 1 : TOCSIN_MAX(section->waiting_groups, 1);
        const bool steady = arrived && !fading && !section->open;
        const size_t count = steady ? frames : TOCSIN_MIN(frames, groups * TOCSIN_GROUP - first);
        float dry[TOCSIN_GROUP];
        if (fading)
            memcpy(dry, samples, count * sizeof *dry);
        tocsin_two_pole_run(filter->loops, &section->group, &section->memory, samples, count);
        for (size_t i = 0; fading && i < count; i++) {
            const int32_t mix = (int32_t)section->mix * TOCSIN_GROUP + section->mix_change * (int32_t)(first + i);
            samples[i] = dry[i] + (samples[i] - dry[i]) * ((float)mix / (FADE_GROUPS * TOCSIN_GROUP));
        }
        section->waiting_groups -= (uint32_t)TOCSIN_MIN(section->waiting_groups, (first + count) / TOCSIN_GROUP);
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

static void scale_memory(tocsin_two_pole_memory *memory, float factor) {
    for (size_t i = 0; i < 2; i++)
        memory->state[i] *= factor;
    for (size_t i = 0; i < TOCSIN_GROUP; i++)
        memory->held[i] *= factor;
}

void tocsin_voice_filter_scale(tocsin_voice_filter *filter, float factor) {
    scale_memory(&filter->low.memory, factor);
    scale_memory(&filter->high.memory, factor);
}

static tocsin_section_checkpoint checkpoint_of(const tocsin_voice_filter *filter, const tocsin_filter_section *section,
                                               float scale) {
    tocsin_section_checkpoint point = {.running = section->running,
                                       .mix = section->mix,
                                       .step_ratio = section->step_ratio,
                                       .step_groups = section->step_groups,
                                       .waiting_groups = section->waiting_groups,
                                       .memory = section->memory};
    if (section->slope != section->wanted)
        point.present_hz = atanf(section->slope) * filter->rate_hz / PI;
    scale_memory(&point.memory, scale);
    return point;
}

void tocsin_voice_filter_take_checkpoint(const tocsin_voice_filter *filter, float scale,
                                         tocsin_filter_checkpoint *point) {
    point->low = checkpoint_of(filter, &filter->low, scale);
    point->high = checkpoint_of(filter, &filter->high, scale);
}

static void resume(const tocsin_voice_filter *filter, tocsin_filter_section *section, float scale,
                   const tocsin_section_checkpoint *point) {
    if (!point->running)
        return;
    /* One that is on its way to open has not been started, so it is shut somewhere and opened again. */
    if (!section->running) {
        aim(filter, section, filter->rate_hz / 16, true, 0);
        aim(filter, section, NAN, false, 0);
    }
    section->slope =
        point->present_hz > 0 ? tocsin_two_pole_slope(point->present_hz, filter->rate_hz) : section->wanted;
    section->mix = TOCSIN_MIN(point->mix, FADE_GROUPS);
    section->step_ratio = TOCSIN_CLAMP(point->step_ratio, 1, GLIDE_A_GROUP);
    section->step_groups = point->step_groups;
    section->waiting_groups = point->waiting_groups;
    section->memory = point->memory;
    scale_memory(&section->memory, 1 / scale);
    aim_mix(section);
    design(filter, section);
}

void tocsin_voice_filter_resume(tocsin_voice_filter *filter, float scale, const tocsin_filter_checkpoint *point) {
    resume(filter, &filter->low, scale, &point->low);
    resume(filter, &filter->high, scale, &point->high);
}
