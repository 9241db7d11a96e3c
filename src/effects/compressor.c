#include "effects/compressor.h"

#include "base/memory.h"
#include "dsp/effects/head.h"
#include "effects/settings.h"
#include "effects/stepped.h"

#include <math.h>

/* The peak of each hop sets the gain that the next one ramps to. */
#define HOP 16
/* An attack this short acts on the very sample, and not a hop later. */
#define INSTANT_SECONDS 0.0001F
#define DB_PER_NEPER 8.6858896F

static const tocsin_effect_setting settings[] = {
    [TOCSIN_COMPRESSOR_THRESHOLD] =
        TOCSIN_SETTING("threshold", DECIBELS, -80, 0, -18, "The level above which it acts; -18 by default."),
    [TOCSIN_COMPRESSOR_RATIO] =
        TOCSIN_SETTING("ratio", RATIO, 1, 100, 4, "How many dB over the threshold become one; 4 by default."),
    [TOCSIN_COMPRESSOR_ATTACK] =
        TOCSIN_SETTING("attack", SECONDS, INSTANT_SECONDS, 2, 0.01F, "How quickly it turns down; 0.01 by default."),
    [TOCSIN_COMPRESSOR_RELEASE] =
        TOCSIN_SETTING("release", SECONDS, 0.005F, 10, 0.2F, "How quickly it comes back; 0.2 by default."),
    [TOCSIN_COMPRESSOR_KNEE] =
        TOCSIN_SETTING("knee", DECIBELS, 0, 24, 6, "How widely it eases in about the threshold; 6 by default."),
    [TOCSIN_COMPRESSOR_MAKEUP] = TOCSIN_SETTING("makeup", DECIBELS, -24, 24, 0, "The gain after it; 0 by default."),
};

typedef struct compressor {
    tocsin_stepped effect;
    double attack_left, release_left; /* the share of a change that is still to come after a hop */
    double held_db, reduction_db;
    float peak, gain, next_gain;
    float most_gain; /* with an instant attack: for the peak of this hop so far */
} compressor;

static float gain_of(const float *set, double reduction_db) {
    return expf((set[TOCSIN_COMPRESSOR_MAKEUP] - (float)reduction_db) / DB_PER_NEPER);
}

static void tune(tocsin_stepped *effect) {
    compressor *const self = (compressor *)effect;
    const double hop_seconds = (double)HOP / effect->rate_hz;
    self->attack_left = exp(-hop_seconds / effect->settings[TOCSIN_COMPRESSOR_ATTACK]);
    self->release_left = exp(-hop_seconds / effect->settings[TOCSIN_COMPRESSOR_RELEASE]);
    if (effect->silent) {
        self->held_db = self->reduction_db = 0;
        self->most_gain = INFINITY;
        self->gain = self->next_gain = gain_of(self->effect.settings, self->reduction_db);
    }
}

static double reduction_for_peak(const compressor *self, const float *set) {
    const float over_db = DB_PER_NEPER * logf(TOCSIN_MAX(self->peak, 1e-9F)) - set[TOCSIN_COMPRESSOR_THRESHOLD];
    const float into_knee_db = over_db + set[TOCSIN_COMPRESSOR_KNEE] / 2;
    if (into_knee_db <= 0)
        return 0;
    return (1 - 1 / set[TOCSIN_COMPRESSOR_RATIO]) *
           (into_knee_db < set[TOCSIN_COMPRESSOR_KNEE] ? into_knee_db * into_knee_db / (2 * set[TOCSIN_COMPRESSOR_KNEE])
                                                       : over_db);
}

static void end_hop(compressor *self) {
    const double wanted_db = reduction_for_peak(self, self->effect.settings);

    /* Release comes before attack, so that the dips between a wave's crests do not weaken the ratio. */
    self->held_db = wanted_db + TOCSIN_MAX(self->held_db - wanted_db, 0) * self->release_left;
    self->reduction_db = self->held_db + (self->reduction_db - self->held_db) * self->attack_left;
    self->gain = TOCSIN_MIN(self->next_gain, self->most_gain);
    self->most_gain = INFINITY;
    self->next_gain = gain_of(self->effect.settings, self->reduction_db);
    self->peak = 0;
}

/* While the settings glide, the cap is that of the more lenient end of the step, or it would cut the ramp into stairs.
 */
static float most_gain_for_peak(const compressor *self) {
    const float *const set = self->effect.settings, *const before = self->effect.before;
    const float gain = gain_of(set, reduction_for_peak(self, set));
    return tocsin_effect_settings_equal(self->effect.type, set, before)
               ? gain
               : fmaxf(gain, gain_of(before, reduction_for_peak(self, before)));
}

/* On headphones, the differences between the ears can be twice as large as what either hears, so they are passed over.
 */
static uint32_t next_key_channel(const tocsin_stepped_span *span, uint32_t channel) {
    const bool skips = span->key_channels == TOCSIN_EFFECT_MAX_CHANNELS &&
                       channel + 1 == TOCSIN_EFFECT_FIELD_PLANE + TOCSIN_FIELD_DIFFERENCE;
    return skips ? TOCSIN_EFFECT_FIELD_PLANE + TOCSIN_FIELD_RIGHT_DETAIL : channel + 1;
}

static void cap_gains(compressor *self, const tocsin_stepped_span *span, uint32_t first, uint32_t end, float *gains) {
    for (uint32_t i = first; i < end; i++) {
        const float before = self->peak;
        for (uint32_t c = 0; c < span->key_channels; c = next_key_channel(span, c))
            self->peak = TOCSIN_MAX(self->peak, fabsf(span->key[c][i]));
        if (self->peak > before)
            self->most_gain = most_gain_for_peak(self);
        gains[i] = TOCSIN_MIN(gains[i], self->most_gain);
    }
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    compressor *const self = (compressor *)effect;
    float gains[TOCSIN_STEP];
    for (uint32_t at = 0, count; at < span->frames; at += count) {
        const uint32_t first = (effect->phase + at) % HOP;
        count = TOCSIN_MIN(span->frames - at, HOP - first);
        const float slope = (self->next_gain - self->gain) / HOP;
        for (uint32_t i = 0; i < count; i++)
            gains[at + i] = self->gain + slope * (float)(first + i);
        if (effect->settings[TOCSIN_COMPRESSOR_ATTACK] <= INSTANT_SECONDS)
            cap_gains(self, span, at, at + count, gains);
        for (uint32_t c = 0; c < span->key_channels; c = next_key_channel(span, c)) {
            const float peak = effect->kernels.peak(span->key[c] + at, count);
            self->peak = TOCSIN_MAX(self->peak, peak);
        }
        if (first + count == HOP)
            end_hop(self);
    }
    for (uint32_t c = 0; c < effect->channels; c++)
        for (uint32_t i = 0; i < span->frames; i++)
            span->planes[c][i] *= gains[i];
}

/* A hundredth of a decibel counts as silence. */
static float stored_level(const tocsin_stepped *effect) {
    const compressor *const self = (const compressor *)effect;
    return (float)(self->held_db + self->reduction_db) * 1e-4F;
}

static const tocsin_stepped_methods methods = {sizeof(compressor), NULL, NULL, tune, run, stored_level};

const tocsin_effect_type tocsin_compressor = {.name = "compressor",
                                              .help = "Turns the bus down while it, or its side chain, is loud.",
                                              .settings = settings,
                                              .setting_count = TOCSIN_COUNT(settings),
                                              .has_side_chain = true,
                                              TOCSIN_STEPPED_TYPE(&methods)};
