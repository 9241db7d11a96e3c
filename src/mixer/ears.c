#include "mixer/ears.h"

#include "mixer/mixer.h"

#include <string.h>

#define ONE_FRAME ((int64_t)1 << TOCSIN_DELAY_FRACTION_BITS)
/* Under this share of the gains that go straight to the ears, the field no longer gives its whole delay. */
#define FADING_FIELD 0.1F

/* A sound that goes straight to the ears is all round the listener, so its delay fades with the last of its field. */
float tocsin_ears_delay(const tocsin_mixer *mixer, const float gains[TOCSIN_DELAY_CHANNELS], float otherwise) {
    const float *const field_gains = gains + TOCSIN_FIELD_CHANNEL;
    const float field = fabsf(field_gains[0]), straight = (fabsf(gains[0]) + fabsf(gains[1])) * FADING_FIELD;
    if (field == 0)
        return straight == 0 ? otherwise : 0;
    const float frames = tocsin_head_delay_frames(tocsin_binaural_head(mixer->graph->binaural), field_gains);
    return field < straight ? frames * (field / straight) : frames;
}

const float *tocsin_ears_recall(tocsin_mixer *mixer, tocsin_ear_past past, const float *in, bool fades_in,
                                int64_t first_frame, int64_t frames) {
    const size_t past_frames = TOCSIN_EAR_PAST_FRAMES(mixer->rate_hz);
    float *const present = mixer->ear_line + TOCSIN_EAR_LINE_HEAD_FRAMES, *const before = present - past_frames;
    if (*past.end_frame == first_frame && first_frame) {
        memcpy(before, past.samples, past_frames * sizeof *before);
    } else {
        /* The gains come after the delay. So where a signal fades in, the farther ear would meet its edge part of the
         * way up, unless it seemed to have stood at its first value. */
        for (size_t i = 0; i < past_frames; i++)
            before[i] = fades_in ? in[0] : 0;
    }
    memcpy(present, in, (size_t)frames * sizeof *present);
    memcpy(past.samples, before + frames, past_frames * sizeof *before);
    *past.end_frame = first_frame + frames;
    return present;
}

/* A delay in fixed point, so that where it passes a whole frame does not depend on where a block begins. */
typedef struct delay_line {
    int64_t delay, step;
} delay_line;

/* A delay under 0 is the other ear's, and counts as none. */
static void delay_along(const tocsin_mixer *mixer, const float *in, delay_line line, float *out, int64_t frames) {
    for (int64_t done = 0, count = 0; done < frames; done += count, line.delay += line.step * count) {
        const bool is_near = line.delay < 0;
        const int64_t whole = is_near ? 0 : line.delay / ONE_FRAME, fraction = line.delay - whole * ONE_FRAME;
        count = frames - done;
        if (line.step > 0)
            count = TOCSIN_MIN(count, ((is_near ? 0 : ONE_FRAME) - fraction + line.step - 1) / line.step);
        else if (line.step < 0 && !is_near)
            count = TOCSIN_MIN(count, fraction / -line.step + 1);
        if (is_near)
            memcpy(out + done, in + done, (size_t)count * sizeof *out);
        else
            mixer->loops->delay(in + done - whole, (int32_t)fraction, count > 1 ? (int32_t)line.step : 0, out + done,
                                (size_t)count);
    }
}

/* `side` is 1 for the right ear and -1 for the left. Returns `in` for an ear that is the nearer throughout. */
static const float *delay_ear(const tocsin_mixer *mixer, const float *in, const tocsin_ramp *delay, float side,
                              float *out, int64_t first_frame, int64_t frames) {
    const int64_t gliding_frames = TOCSIN_CLAMP(delay->end_frame - first_frame, 0, frames);
    const int64_t to = (int64_t)(side * delay->to * ONE_FRAME);
    const int64_t from = gliding_frames ? (int64_t)(side * delay->from * ONE_FRAME) : to;
    if (from <= 0 && to <= 0)
        return in;
    if (gliding_frames) {
        const int64_t step = (to - from) / (delay->end_frame - delay->start_frame);
        delay_along(mixer, in, (delay_line){from + step * (first_frame - delay->start_frame), step}, out,
                    gliding_frames);
    }
    delay_along(mixer, in + gliding_frames, (delay_line){to, 0}, out + gliding_frames, frames - gliding_frames);
    return out;
}

tocsin_ears tocsin_ears_hear(tocsin_mixer *mixer, const float *recalled, tocsin_ear_way way, const tocsin_ramp *delay,
                             int64_t first_frame, int64_t frames) {
    /* A delay is interpolated from both sides. */
    const float *in = recalled - (TOCSIN_DELAY_REACH - 1);
    if (way == TOCSIN_STRAIGHT_TO_EARS)
        in -= tocsin_binaural_head(mixer->graph->binaural)->latency_frames;
    return (tocsin_ears){delay_ear(mixer, in, delay, -1, mixer->ear_signals[0], first_frame, frames),
                         delay_ear(mixer, in, delay, 1, mixer->ear_signals[1], first_frame, frames)};
}

static void add_to_planes(const tocsin_mixer *mixer, const float *in, const tocsin_tap *taps, size_t tap_count,
                          uint32_t first, int64_t frames) {
    tocsin_tap sounding[TOCSIN_FIRST_ORDER_CHANNELS];
    uint32_t count = 0;
    for (size_t i = 0; i < tap_count; i++) {
        sounding[count] = taps[i];
        count += tocsin_tap_sounds(taps[i]);
    }
    mixer->kernels.mix(in, sounding, count, first, (size_t)frames);
}

static void add_to_field(const tocsin_mixer *mixer, tocsin_ears ears, const tocsin_tap *taps, uint32_t first,
                         int64_t frames) {
    tocsin_tap details[2][TOCSIN_DETAIL_PLANES];
    tocsin_head_find_details(tocsin_binaural_head(mixer->graph->binaural), taps, details);
    if (ears.left == ears.right)
        add_to_planes(mixer, ears.left, taps, TOCSIN_FIRST_ORDER_CHANNELS, first, frames);
    else
        mixer->loops->mix_with_difference(ears.left, ears.right, taps,
                                          (size_t)TOCSIN_FIELD_DIFFERENCE * TOCSIN_PLANE_FRAMES, first, (size_t)frames);
    add_to_planes(mixer, ears.left, details[0], TOCSIN_DETAIL_PLANES, first, frames);
    add_to_planes(mixer, ears.right, details[1], TOCSIN_DETAIL_PLANES, first, frames);
}

void tocsin_ears_add(const tocsin_mixer *mixer, tocsin_ears ears, tocsin_ear_way way, const tocsin_tap *taps,
                     uint32_t first, int64_t frames) {
    if (way == TOCSIN_THROUGH_FIELD) {
        add_to_field(mixer, ears, taps + TOCSIN_FIELD_CHANNEL, first, frames);
        return;
    }
    add_to_planes(mixer, ears.left, &taps[0], 1, first, frames);
    add_to_planes(mixer, ears.right, &taps[1], 1, first, frames);
}
