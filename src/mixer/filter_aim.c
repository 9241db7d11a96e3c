/* Aims a filter, for voices and buses alike. */
#include "mixer/mixer.h"

void tocsin_filter_aim(const tocsin_mixer *mixer, tocsin_voice_filter *filter, float low_pass_hz, float high_pass_hz,
                       int64_t glide_frames) {
    const bool jumps = !glide_frames;
    if (jumps || !filter->loops)
        tocsin_voice_filter_start(filter, mixer->loops, mixer->rate_hz, jumps ? low_pass_hz : TOCSIN_LOW_PASS_OPEN_HZ,
                                  jumps ? high_pass_hz : TOCSIN_HIGH_PASS_OPEN_HZ);
    if (!jumps)
        tocsin_voice_filter_set(filter, low_pass_hz, high_pass_hz, (uint32_t)glide_frames);
}
