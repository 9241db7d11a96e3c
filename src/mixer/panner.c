#include "mixer/panner.h"

#include "mixer/mixer.h"

bool tocsin_panner_has(const tocsin_mixer *mixer, const tocsin_panner *panner, const float *gains) {
    bool is_same = true;
    for (size_t i = 0; i < mixer->graph->channels; i++)
        is_same &= panner->to[i] == gains[i];
    return is_same;
}

static float aimed_delay(const tocsin_mixer *mixer, const tocsin_panner *panner) {
    return tocsin_ears_delay(mixer, panner->to, panner->from_delay_frames);
}

/* One that has been silent comes in with the delay that it is to have. */
static void aim_delay(const tocsin_mixer *mixer, tocsin_panner *panner, const float *gains, float part) {
    panner->from_delay_frames = gains && tocsin_panner_is_silent(panner, mixer->frame)
                                    ? tocsin_ears_delay(mixer, gains, 0)
                                    : tocsin_blend(panner->from_delay_frames, aimed_delay(mixer, panner), part);
}

void tocsin_panner_aim(const tocsin_mixer *mixer, tocsin_panner *panner, const float *gains, int64_t frames) {
    const int64_t frame = mixer->frame;
    const float part = frame >= panner->end_frame
                           ? 1
                           : (float)(frame - panner->start_frame) / (float)(panner->end_frame - panner->start_frame);
    if (mixer->graph->binaural)
        aim_delay(mixer, panner, gains, part);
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

/* Returns `in` if there is no level. `out` may be `in`. */
static const float *apply_level(const tocsin_level_line *level, const float *in, float *out, int64_t frames) {
    if (!level)
        return in;
    const tocsin_level_line line = *level;
    for (int i = 0; i < (int)frames; i++)
        out[i] = in[i] * (line.gain + line.slope * (float)((int)line.first + i));
    return out;
}

/* Frames of a signal that lie all within the glide, or all after it. */
typedef struct piece {
    const float *in;
    const tocsin_level_line *level;
    tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS]; /* one for each channel */
    uint32_t first;
    int64_t first_frame, frames;
} piece;

static void add_to_speakers(tocsin_mixer *mixer, piece *now) {
    uint32_t count = 0;
    for (size_t i = 0; i < mixer->graph->channels; i++) {
        if (tocsin_tap_sounds(now->taps[i]))
            now->taps[count++] = now->taps[i];
    }
    mixer->kernels.mix(apply_level(now->level, now->in, mixer->levelled_signal, now->frames), now->taps, count,
                       now->first, (size_t)now->frames);
}

static void add_by_way(tocsin_mixer *mixer, const piece *now, const float *recalled, tocsin_ear_way way,
                       const tocsin_ramp *delay) {
    const tocsin_ears ears = tocsin_ears_hear(mixer, recalled, way, delay, now->first_frame, now->frames);
    const float *left = apply_level(now->level, ears.left, mixer->ear_signals[0], now->frames);
    const float *right =
        ears.right == ears.left ? left : apply_level(now->level, ears.right, mixer->ear_signals[1], now->frames);
    tocsin_ears_add(mixer, (tocsin_ears){left, right}, way, now->taps, now->first, now->frames);
}

static void add_to_ears(tocsin_mixer *mixer, tocsin_panner *panner, const piece *now) {
    const tocsin_tap *taps = now->taps;
    const bool rises = taps[0].gain == 0 && taps[1].gain == 0 && taps[TOCSIN_FIELD_CHANNEL].gain == 0;
    const float *recalled =
        tocsin_ears_recall(mixer, (tocsin_ear_past){panner->past, &panner->past_end_frame}, now->in,
                           rises || (now->level && now->level->gain == 0), now->first_frame, now->frames);
    const tocsin_ramp delay = {panner->from_delay_frames, aimed_delay(mixer, panner), panner->start_frame,
                               panner->end_frame};
    if (tocsin_tap_sounds(taps[TOCSIN_FIELD_CHANNEL]))
        add_by_way(mixer, now, recalled, TOCSIN_THROUGH_FIELD, &delay);
    if (tocsin_tap_sounds(taps[0]) || tocsin_tap_sounds(taps[1]))
        add_by_way(mixer, now, recalled, TOCSIN_STRAIGHT_TO_EARS, &delay);
}

void tocsin_panner_add(tocsin_mixer *mixer, tocsin_panner *panner, const float *in, const tocsin_level_line *level,
                       float scale, float *out, int64_t first_frame, int64_t frames) {
    piece now = {0};
    for (int64_t done = 0; done < frames; done += now.frames) {
        const int64_t frame = first_frame + done;
        const bool glides = frame < panner->end_frame;
        const float *from = glides ? panner->from : panner->to;
        const float per_frame = glides ? scale / (float)(panner->end_frame - panner->start_frame) : 0;
        tocsin_level_line line = level ? *level : (tocsin_level_line){0};
        line.first += (uint32_t)done;
        now.in = in + done;
        now.level = level ? &line : NULL;
        now.first = glides ? (uint32_t)(frame - panner->start_frame) : 0;
        now.first_frame = frame;
        now.frames = glides ? TOCSIN_MIN(frames - done, panner->end_frame - frame) : frames - done;
        for (size_t i = 0; i < mixer->graph->channels; i++)
            now.taps[i] = (tocsin_tap){out + i * TOCSIN_PLANE_FRAMES + done, from[i] * scale,
                                       (panner->to[i] - from[i]) * per_frame};
        if (mixer->graph->binaural)
            add_to_ears(mixer, panner, &now);
        else
            add_to_speakers(mixer, &now);
    }
}
