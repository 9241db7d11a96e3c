#include "mixer/gate.h"

#include <string.h>

void tocsin_gate_shut(tocsin_gate *gate, const tocsin_mixer *mixer, bool at_once) {
    TOCSIN_STORE(&gate->is_shutting, true);
    if (at_once)
        TOCSIN_STORE(&gate->shut_frames, mixer->declick_frames);
}

void tocsin_gate_open(tocsin_gate *gate) {
    TOCSIN_STORE(&gate->is_shutting, false);
}

void tocsin_gate_render(tocsin_gate *gate, tocsin_mixer *mixer, float *out, size_t frames, uint32_t channels) {
    const bool is_shutting = TOCSIN_LOAD(&gate->is_shutting);
    const int64_t whole_frames = mixer->declick_frames;
    int64_t shut_frames = TOCSIN_LOAD(&gate->shut_frames);
    const size_t fade_frames = TOCSIN_MIN(frames, (size_t)(is_shutting ? whole_frames - shut_frames : shut_frames));
    const size_t mixed_frames = is_shutting ? fade_frames : frames;
    tocsin_mixer_render(mixer, out, mixed_frames, channels);
    for (size_t i = 0; i < fade_frames; i++) {
        shut_frames += is_shutting ? 1 : -1;
        const float gain = 1 - (float)shut_frames / (float)whole_frames;
        for (size_t channel = 0; channel < channels; channel++)
            out[i * channels + channel] *= gain;
    }
    if (mixed_frames < frames)
        memset(out + mixed_frames * channels, 0, (frames - mixed_frames) * channels * sizeof *out);
    TOCSIN_STORE(&gate->shut_frames, shut_frames);
}
