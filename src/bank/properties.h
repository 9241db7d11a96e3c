/* How a sound plays, once the cascade has been resolved. docs/properties.md says what each property means. */
#ifndef TOCSIN_BANK_PROPERTIES_H
#define TOCSIN_BANK_PROPERTIES_H

#include "tocsin/base.h"

typedef struct tocsin_group tocsin_group;
typedef struct tocsin_bus tocsin_bus;
typedef struct tocsin_channel tocsin_channel;

typedef struct tocsin_curves tocsin_curves;
typedef const tocsin_curves *const *tocsin_curve_list; /* see curves.h */
typedef struct tocsin_sends tocsin_sends;

typedef struct tocsin_range {
    float low, high;
} tocsin_range;

/* A place in a file, written in seconds or, with `f`, in the file's frames. Negative when not set. */
typedef struct tocsin_file_time {
    double value;
    bool in_frames;
} tocsin_file_time;

typedef enum tocsin_switch {
    TOCSIN_SWITCH_NO,
    TOCSIN_SWITCH_YES,
    TOCSIN_SWITCH_AUTO,
} tocsin_switch;

typedef enum tocsin_distance_model {
    TOCSIN_DISTANCE_INVERSE,
    TOCSIN_DISTANCE_LINEAR,
    TOCSIN_DISTANCE_EXPONENT,
    TOCSIN_DISTANCE_NONE,
    TOCSIN_DISTANCE_SQUARED, /* the square of linear */
} tocsin_distance_model;

typedef enum tocsin_pan_law {
    TOCSIN_PAN_POWER,
    TOCSIN_PAN_LINEAR,
    TOCSIN_PAN_BALANCE,
    TOCSIN_PAN_NONE,        /* fades with distance, but keeps the file's own channels */
    TOCSIN_PAN_COMPENSATED, /* power, with the centre at 0 dB */
} tocsin_pan_law;

typedef enum tocsin_fade_shape {
    TOCSIN_FADE_LINEAR,
    TOCSIN_FADE_POWER,
    TOCSIN_FADE_AUTO, /* power in a crossfade, and otherwise linear */
} tocsin_fade_shape;

typedef enum tocsin_order {
    TOCSIN_ORDER_RANDOM,
    TOCSIN_ORDER_SHUFFLE,
    TOCSIN_ORDER_SEQUENCE,
    TOCSIN_ORDER_REVERSE, /* in turn, from the last file to the first */
} tocsin_order;

typedef enum tocsin_when_full {
    TOCSIN_FULL_REPLACE,
    TOCSIN_FULL_DROP,
    TOCSIN_FULL_QUEUE,
} tocsin_when_full;

typedef struct tocsin_properties {
    /* Read from the file that was picked. */
    tocsin_range gain, pitch;
    float min_gain, max_gain;
    bool draw_per_emitter; /* draw="emitter": an emitter keeps its gain and pitch from play to play */
    bool looping;
    bool finishes; /* on_stop="finish" */
    bool overlap;
    bool drop_over_budget; /* when_over_budget="drop" */
    bool positioned;       /* no: plays as it would with no emitter, though limits and controls still go by its own */
    bool pan_stereo;       /* no: a file of several channels keeps them, as with TOCSIN_PAN_NONE */
    int32_t priority;
    tocsin_switch source_relative, stream, ambisonic;
    tocsin_distance_model distance_model;
    float near_distance, far_distance, rolloff; /* an unbounded `far` is FLT_MAX */
    tocsin_pan_law pan_law;
    float pan_width; /* scales the pan; 1 */
    float cone_inner_degrees, cone_outer_degrees, cone_outer_gain;
    tocsin_vec3 emitter_offset, direction, velocity, extent, up;
    tocsin_range scatter_distance; /* 0 for none */
    float pan, centre, lfe;
    uint32_t loops; /* 0 for no end */
    tocsin_range delay_seconds, fade_in_seconds, fade_out_seconds, offset_seconds;
    tocsin_file_time trim_start, trim_end, loop_start, loop_end; /* all from the file's first frame */
    double tempo_bpm;                                            /* 0 for none */
    uint32_t beats_per_bar;                                      /* from `metre`; 4 */
    tocsin_fade_shape fade_shape;
    const struct tocsin_tempo_change *tempo_changes; /* of a file, from its <tempo>s: in order of time */
    uint32_t tempo_change_count;
    tocsin_file_time first_beat, entry, exit;
    const tocsin_bus *bus;
    float spread;
    float low_pass_hz, high_pass_hz; /* 0 for none */
    float occluded_gain, occluded_low_pass_hz;
    float obstructed_gain, obstructed_low_pass_hz, room_send;
    const tocsin_sends *sends; /* or NULL */
    tocsin_curve_list curves;  /* of any of these properties. No mask covers it: lists are merged. */

    /* Read from the layer. */
    tocsin_order order;
    tocsin_range every_seconds; /* 0 for a layer that is not intermittent */
    tocsin_range first_seconds; /* negative for one interval */

    /* Read from the group. */
    tocsin_range cooldown_seconds;
    uint32_t limit;         /* 0 for none */
    bool limit_per_emitter; /* per="emitter": the limit and the cooldown count each emitter apart */
    uint32_t burst;         /* how many instances may start within 20 ms; 0 for any number */
    tocsin_when_full when_full;
    float max_wait_seconds;                       /* negative for no limit */
    const tocsin_channel *channel;                /* or NULL */
    const tocsin_group *start_sound, *stop_sound; /* or NULL */
    float crossfade_seconds;                      /* between the tracks of a playlist */
    float shake_scale, shake_radius, shake_seconds;
} tocsin_properties;

/* How many passes a file or a playlist plays: 1 unless it loops, and 0 for no end. */
static inline uint32_t tocsin_passes_of(const tocsin_properties *properties) {
    return properties->looping ? properties->loops : 1;
}

/* Properties part of the way down the cascade, and which of them something has set. Equal ones are shared. */
typedef struct tocsin_style {
    tocsin_properties values;
    uint64_t mask[2];
} tocsin_style;

/* For the properties of a bank's group, layer or file, which are all the start of a style. */
static inline const tocsin_style *tocsin_style_of(const tocsin_properties *properties) {
    return (const tocsin_style *)properties;
}

#endif
