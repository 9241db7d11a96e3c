#include "mixer/voice_ears.h"

#include "mixer/voice_stretch.h"

#include <string.h>

static float *pasts_of(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    return voice->page->ear_pasts + voice->index * tocsin_voice_past_floats(mixer->rate_hz);
}

void tocsin_voice_prefetch_ears(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    const float *const past = pasts_of(mixer, voice);
    tocsin_prefetch_all(past, past + TOCSIN_EAR_PAST_FRAMES(mixer->rate_hz));
    tocsin_prefetch_all(&voice->lanes[2], &voice->start + 1);
    tocsin_prefetch(&voice->ears);
}

static float aimed_delay(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    float gains[TOCSIN_DELAY_CHANNELS];
    for (size_t c = 0; c < TOCSIN_DELAY_CHANNELS; c++)
        gains[c] = voice->lanes[c].pan_to;
    return tocsin_ears_delay(mixer, gains, voice->ears.from_delay_frames);
}

void tocsin_voice_aim_ears(const tocsin_mixer *mixer, tocsin_voice *voice, float part) {
    voice->ears.from_delay_frames = tocsin_blend(voice->ears.from_delay_frames, aimed_delay(mixer, voice), part);
}

void tocsin_voice_scale_ears(const tocsin_mixer *mixer, const tocsin_voice *voice, float factor) {
    float *const pasts = pasts_of(mixer, voice);
    for (size_t i = 0; i < tocsin_voice_past_floats(mixer->rate_hz); i++)
        pasts[i] *= factor;
}

/* Frames of a voice, and the routes that share their pasts. */
typedef struct stretch {
    tocsin_mixer *mixer;
    tocsin_voice *voice;
    const tocsin_route *routes[TOCSIN_MAX_ROUTES];
    size_t route_count, first_past;
    bool fades_in;
    float scale;
    int64_t first_frame, frames;
    uint32_t first; /* as in a tap */
} stretch;

static const float *recall(const stretch *now, size_t signal) {
    tocsin_mixer *const mixer = now->mixer;
    const size_t index = now->first_past + signal;
    const tocsin_ear_past past = {pasts_of(mixer, now->voice) + index * TOCSIN_EAR_PAST_FRAMES(mixer->rate_hz),
                                  &now->voice->ears.end_frames[index]};
    return tocsin_ears_recall(mixer, past, mixer->signals[signal], now->fades_in, now->first_frame, now->frames);
}

/* One for each lane. */
static void find_taps(const stretch *now, const tocsin_route *route, tocsin_tap *restrict taps, size_t lane_count) {
    float *const out = tocsin_stretch_open(now->mixer, route->bus, now->first_frame, now->frames);
    for (size_t i = 0; i < lane_count; i++)
        taps[i] = tocsin_voice_tap(now->voice, route, &now->voice->lanes[i], out, now->scale);
}

/* ---- A panned voice ---- */

static bool lane_sounds(const tocsin_lane *lane) {
    return lane->gain != 0 || lane->target != 0;
}

static void add_by_way(const stretch *now, const float *recalled, tocsin_ear_way way, const tocsin_ramp *delay,
                       float right_sign) {
    const tocsin_ears ears = tocsin_ears_hear(now->mixer, recalled, way, delay, now->first_frame, now->frames);
    for (size_t i = 0; i < now->route_count; i++) {
        tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS];
        find_taps(now, now->routes[i], taps, TOCSIN_COUNT(taps));
        taps[1].gain *= right_sign;
        taps[1].slope *= right_sign;
        tocsin_ears_add(now->mixer, ears, way, taps, now->first, now->frames);
    }
}

/* A wide voice's difference goes only straight to the ears, with the same delay as its mean. */
static void add_panned(const stretch *now) {
    const tocsin_voice *const voice = now->voice;
    const tocsin_ramp delay = {voice->ears.from_delay_frames, aimed_delay(now->mixer, voice), voice->glide.start_frame,
                               voice->glide.end_frame};
    const float *const mean = recall(now, 0);
    if (lane_sounds(&voice->lanes[TOCSIN_FIELD_CHANNEL]))
        add_by_way(now, mean, TOCSIN_THROUGH_FIELD, &delay, 1);
    if (lane_sounds(&voice->lanes[0]) || lane_sounds(&voice->lanes[1]))
        add_by_way(now, mean, TOCSIN_STRAIGHT_TO_EARS, &delay, 1);
    if (voice->is_wide)
        add_by_way(now, recall(now, 1), TOCSIN_STRAIGHT_TO_EARS, &delay, -1);
}

/* ---- A bed ----
 *
 * It has sounds from all sides at once, so no one delay will do. But low down, where ears compare phases and first
 * order can tell them, hearing a sound a little early is the same as adding a little of its slope. The left-right
 * channel holds each sound by how far to the left it is, so its smoothed slope is what the left ear gains and the right
 * loses. */

/* How far the smoothing reaches to each side, and so how long the bed waits for it. It is even. */
static int64_t bed_reach_frames(const tocsin_mixer *mixer) {
    return (int64_t)TOCSIN_EAR_PAST_FRAMES(mixer->rate_hz) / 4 * 2;
}

static const float *find_lead(const stretch *now, const float *sideways) {
    tocsin_mixer *const mixer = now->mixer;
    const int64_t reach = bed_reach_frames(mixer);
    const float at_left[TOCSIN_DELAY_CHANNELS] = {[TOCSIN_FIELD_CHANNEL] = 1, sqrtf(3)};
    /* The weights' first moment, which is 4/15 of the reach squared, gives half of the delay at the side. */
    const float scale = tocsin_ears_delay(mixer, at_left, 0) / 2 * 15 / (4 * (float)(reach * reach));
    float weights[TOCSIN_MOST_EAR_PAST_FRAMES][2], *const lead = mixer->ear_signals[0];
    for (int64_t k = 0; k < 2 * reach; k++) {
        const float time = (float)(k + 1 - reach) / (float)reach;
        weights[k][0] = scale * time * (1 - time * time);
        weights[k][1] = 0;
    }
    for (int64_t at = 0; at < now->frames; at += TOCSIN_CONVOLVE_FRAMES) {
        float sums[2][TOCSIN_CONVOLVE_FRAMES];
        mixer->loops->convolve(sideways + at + 1 - 2 * reach, 0, 1, weights[0], (size_t)(2 * reach), sums);
        memcpy(lead + at, sums[0], sizeof sums[0]);
    }
    return lead;
}

/* Each channel has two lanes, as tocsin_map_bed gives them: the left ear's, and the right's less that. */
static void add_bed(const stretch *now) {
    const tocsin_kernels *const kernels = &now->mixer->kernels;
    for (size_t c = 0; c < TOCSIN_BED_CHANNELS; c++) {
        const float *const recalled = recall(now, c), *const lead = c == 1 ? find_lead(now, recalled) : NULL;
        for (size_t i = 0; i < now->route_count; i++) {
            tocsin_tap taps[2 * TOCSIN_BED_CHANNELS];
            find_taps(now, now->routes[i], taps, TOCSIN_COUNT(taps));
            kernels->mix(recalled - bed_reach_frames(now->mixer), taps + 2 * c, 2, now->first, (size_t)now->frames);
            if (!lead)
                continue;
            taps[1].gain = -taps[1].gain - 2 * taps[0].gain;
            taps[1].slope = -taps[1].slope - 2 * taps[0].slope;
            kernels->mix(lead, taps, 2, now->first, (size_t)now->frames);
        }
    }
}

/* ---- Either ---- */

static void add_to_routes(stretch *now, size_t first_route, size_t end_route) {
    const tocsin_voice *const voice = now->voice;
    bool routes_rise = true, lanes_rise = true;
    now->route_count = 0;
    for (size_t i = first_route; i < end_route; i++) {
        const tocsin_route *const route = &voice->routes[i];
        if ((route->gain == 0 && route->target == 0) || tocsin_route_is_centred(voice, i))
            continue;
        now->routes[now->route_count++] = route;
        routes_rise &= route->gain == 0;
    }
    for (size_t i = 0; i <= TOCSIN_FIELD_CHANNEL; i++)
        lanes_rise &= voice->lanes[i].gain == 0;
    now->fades_in = routes_rise || lanes_rise;
    now->first_past = first_route ? TOCSIN_VOICE_PASTS / 2 : 0;
    if (now->route_count && voice->is_bed)
        add_bed(now);
    else if (now->route_count)
        add_panned(now);
}

void tocsin_voice_add_to_ears(tocsin_mixer *mixer, tocsin_voice *voice, size_t first_route, size_t end_route,
                              float scale, int64_t first_frame, int64_t frames) {
    stretch now = {.mixer = mixer,
                   .voice = voice,
                   .scale = scale,
                   .first_frame = first_frame,
                   .frames = frames,
                   .first = (uint32_t)(first_frame - voice->frame)};
    if (first_route == 0)
        add_to_routes(&now, 0, 1);
    if (end_route > 1)
        add_to_routes(&now, 1, end_route);
}
