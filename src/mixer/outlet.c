#include "mixer/outlet.h"

#include "mixer/mixer.h"

#include <string.h>

void tocsin_outlet_take_aim(const tocsin_mixer *mixer, const tocsin_outlet_aim *aim, const tocsin_timebase *timebase) {
    tocsin_outlet *outlet = &aim->bus->outlet;
    if (!outlet->is_used)
        outlet->kept = tocsin_ramp_steady(1);
    outlet->is_used = true;
    const int64_t frames = aim->jumps ? 0 : tocsin_pace_glide(&outlet->pace, timebase, mixer->frame);
    const bool was_silent = tocsin_panner_is_silent(&outlet->panner, mixer->frame);
    tocsin_ramp_aim(&outlet->kept, aim->kept_gain, mixer->frame, frames);
    tocsin_panner_aim(mixer, &outlet->panner, aim->gains, frames);
    if (outlet->panner.sounds)
        tocsin_filter_aim(mixer, &outlet->filter, aim->low_pass_hz, TOCSIN_HIGH_PASS_OPEN_HZ, was_silent ? 0 : frames);
}

bool tocsin_outlet_pans(const tocsin_mixer *mixer, const tocsin_outlet *outlet, bool is_sounding) {
    /* A filter and the ears' delay must run in silence too, or they would depend on where the blocks were cut. */
    return !tocsin_panner_is_silent(&outlet->panner, mixer->frame) &&
           (is_sounding || mixer->graph->binaural || !tocsin_voice_filter_is_open(&outlet->filter));
}

void tocsin_outlet_gather(const tocsin_mixer *mixer, tocsin_outlet *outlet, const float *samples, float *sum) {
    const uint32_t channels = mixer->graph->channels;
    /* Under headphones: left, right and the field's sum. */
    const uint32_t summed = mixer->graph->binaural ? TOCSIN_CENTRE_CHANNEL + 1 : channels;
    memcpy(sum, samples, mixer->block_frames * sizeof *sum);
    for (size_t channel = 1; channel < summed; channel++)
        if (channel != TOCSIN_LFE_CHANNEL)
            mixer->kernels.mix(samples + channel * TOCSIN_PLANE_FRAMES, &(tocsin_tap){sum, 1, 0}, 1, 0,
                               mixer->block_frames);
    tocsin_voice_filter_process(&outlet->filter, sum, mixer->block_frames);
}

void tocsin_outlet_keep(const tocsin_mixer *mixer, const tocsin_outlet *outlet, float *const *planes) {
    const tocsin_ramp kept = outlet->kept;
    const int frames = (int)mixer->block_frames,
              gliding_frames = (int)TOCSIN_CLAMP(kept.end_frame - mixer->frame, 0, frames);
    const int first = gliding_frames ? (int)(mixer->frame - kept.start_frame) : 0;
    const float slope = gliding_frames ? (kept.to - kept.from) / (float)(kept.end_frame - kept.start_frame) : 0;
    for (size_t channel = 0; channel < mixer->graph->channels; channel++) {
        float *samples = planes[channel];
        for (int i = 0; i < gliding_frames; i++)
            samples[i] *= kept.from + slope * (float)(first + i);
        for (int i = gliding_frames; i < frames; i++)
            samples[i] *= kept.to;
    }
}
