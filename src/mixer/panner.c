#include "mixer/panner.h"

#include "mixer/mixer.h"

bool tocsin_panner_has(const tocsin_mixer *mixer, const tocsin_panner *panner, const float *gains) {
    bool is_same = true;
    for (size_t i = 0; i < mixer->graph->channels; i++)
        is_same &= panner->to[i] == gains[i];
    return is_same;
}

void tocsin_panner_aim(const tocsin_mixer *mixer, tocsin_panner *panner, const float *gains, int64_t frames) {
    const int64_t frame = mixer->frame;
    const float part = frame >= panner->end_frame
                           ? 1
                           : (float)(frame - panner->start_frame) / (float)(panner->end_frame - panner->start_frame);
    bool moves = false;
    panner->sounds = false;
    for (size_t i = 0; i < mixer->graph->channels; i++) {
        panner->from[i] = tocsin_blend(panner->from[i], panner->to[i], part);
        panner->to[i] = gains ? gains[i] : 0;
        panner->sounds |= panner->to[i] != 0;
        moves |= panner->from[i] != panner->to[i];
    }
    panner->start_frame = frame;
    panner->end_frame = moves ? frame + frames : frame;
}

void tocsin_panner_add(const tocsin_mixer *mixer, const tocsin_panner *panner, const float *in, float scale, float *out,
                       int64_t first_frame, int64_t frames) {
    for (int64_t done = 0, count = 0; done < frames; done += count) {
        const int64_t frame = first_frame + done;
        const bool glides = frame < panner->end_frame;
        const float *from = glides ? panner->from : panner->to;
        const float per_frame = glides ? scale / (float)(panner->end_frame - panner->start_frame) : 0;
        count = glides ? TOCSIN_MIN(frames - done, panner->end_frame - frame) : frames - done;
        tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS];
        uint32_t tap_count = 0;
        for (size_t i = 0; i < mixer->graph->channels; i++) {
            taps[tap_count] = (tocsin_tap){out + i * TOCSIN_PLANE_FRAMES + done, from[i] * scale,
                                           (panner->to[i] - from[i]) * per_frame};
            tap_count += from[i] != 0 || panner->to[i] != 0;
        }
        mixer->kernels.mix(in + done, taps, tap_count, glides ? (uint32_t)(frame - panner->start_frame) : 0,
                           (size_t)count);
    }
}
