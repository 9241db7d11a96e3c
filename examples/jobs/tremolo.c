#include "tremolo.h"

#include <math.h>

enum {
    RATE,
    DEPTH,
    SETTING_COUNT
};

#define GLIDE_SECONDS 0.01F

static const tocsin_effect_setting settings[SETTING_COUNT] = {
    [RATE] = {.name = "rate",
              .unit = TOCSIN_EFFECT_HERTZ,
              .least = 0.1F,
              .most = 30,
              .initial = 5,
              .help = "Dips a second."},
    [DEPTH] = {.name = "depth", .most = 1, .initial = 0.5F, .help = "How far each goes toward silence."},
};

typedef struct tremolo {
    const float *settings;
    uint32_t channels;
    float frame_seconds, cycle;
    float depth; /* trails its setting, whose steps would click */
} tremolo;

static size_t state_bytes(const tocsin_effect_desc *desc) {
    (void)desc;
    return sizeof(tremolo);
}

static tocsin_effect_activity init(void *state, const tocsin_effect_desc *desc) {
    *(tremolo *)state = (tremolo){desc->settings, desc->channels, 1 / (float)desc->rate_hz, 0, desc->settings[DEPTH]};
    return TOCSIN_EFFECT_ACTIVE;
}

/* It stays active, so that its cycle goes on through silence. */
static tocsin_effect_activity process(void *state, const tocsin_effect_block *block) {
    tremolo *self = state;
    for (size_t i = 0; i < block->frames; i++) {
        self->depth += (self->settings[DEPTH] - self->depth) * self->frame_seconds / GLIDE_SECONDS;
        self->cycle = fmodf(self->cycle + self->settings[RATE] * self->frame_seconds, 1);
        const float gain = 1 - self->depth * (1 - cosf(6.2831853F * self->cycle)) / 2;
        for (uint32_t channel = 0; channel < self->channels; channel++)
            block->planes[channel][i] *= gain;
    }
    return TOCSIN_EFFECT_ACTIVE;
}

const tocsin_effect_type tremolo_type = {.struct_bytes = sizeof tremolo_type,
                                         .name = "tremolo",
                                         .help = "Makes the level waver.",
                                         .settings = settings,
                                         .setting_count = SETTING_COUNT,
                                         .state_bytes = state_bytes,
                                         .init = init,
                                         .process = process};
