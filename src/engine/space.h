/* Emitters and listeners, and how a listener hears a sound. */
#ifndef TOCSIN_ENGINE_SPACE_H
#define TOCSIN_ENGINE_SPACE_H

#include "base/list.h"
#include "engine/binding.h"
#include "engine/mix/mix.h"
#include "tocsin/space.h"

/* What an emitter needs only once it has been used for more than its position. */
typedef struct tocsin_emitter_extra {
    tocsin_controls controls;
    tocsin_link sounds;
    struct tocsin_scope *scopes;
    tocsin_term *terms;
    uint32_t term_count;
    tocsin_named_ramps parameters;
} tocsin_emitter_extra;

/* One cache line, since a game may move thousands each frame. */
typedef struct tocsin_emitter_state {
    uint64_t id;
    tocsin_vec3 position;
    uint32_t moved; /* the engine's `update_serial` when it last changed */
    tocsin_vec3 velocity, direction;
    bool has_velocity, has_direction;
    bool is_orphan;    /* it has no handle, and goes with its last sound */
    bool is_anonymous; /* it never had one: it stands for the `position` of one play */
    bool has_parameters;
    tocsin_emitter_extra *extra;
} tocsin_emitter_state;

typedef struct tocsin_ear {
    bool exists;
    tocsin_listener listener;
    tocsin_vec3 right, up, back; /* of length 1 */
    bool is_moving;
} tocsin_ear;

typedef struct tocsin_bearing {
    float gain;  /* of distance and cone */
    float pitch; /* of Doppler */
    float distance;
    tocsin_vec3 direction; /* in the listener's space, of length 1, or 0 at the listener */
    tocsin_pan_law pan_law;
} tocsin_bearing;

/* NULL if there is no memory. */
tocsin_emitter_state *tocsin_emitter_make(tocsin_engine *engine, tocsin_vec3 position);
tocsin_emitter_extra *tocsin_emitter_get_extra(tocsin_engine *engine, tocsin_emitter_state *emitter);
/* Frees an orphan that has no sounds. */
void tocsin_emitter_review(tocsin_engine *engine, tocsin_emitter_state *emitter);
void tocsin_emitters_free(tocsin_engine *engine);

bool tocsin_vec3_is_finite(tocsin_vec3 vector);

/* Whether a sound has a place in the world or about the listener. `emitter` may be NULL here and below. */
static inline bool tocsin_is_located(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return properties->positioned && (emitter || properties->source_relative == TOCSIN_SWITCH_NO);
}

static inline bool tocsin_is_panned(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return tocsin_is_located(properties, emitter) && properties->pan_law != TOCSIN_PAN_NONE;
}

/* As the listener hears it to whom it is loudest. */
void tocsin_locate(const tocsin_engine *engine, const tocsin_properties *properties,
                   const tocsin_emitter_state *emitter, tocsin_bearing *bearing);

/* The gain of a sound that is straight ahead, in each channel that it then has. */
float tocsin_centre_gain(const tocsin_engine *engine, const tocsin_bearing *bearing);

/* One gain for each channel of the buses. */
void tocsin_pan(const tocsin_engine *engine, const tocsin_properties *properties, const tocsin_bearing *bearing,
                float *gains);

typedef struct tocsin_tremor {
    int64_t start_frame, frames;
    tocsin_vec3 position;
    bool is_everywhere, is_relative;
    float scale, radius;
} tocsin_tremor;

#endif
