/* Buses as the mixer runs them. The game makes and frees all that is here; in between, only the mixer touches it. */
#ifndef TOCSIN_MIXER_BUS_H
#define TOCSIN_MIXER_BUS_H

#include "dsp/effects/binaural.h"
#include "effects/effect.h"
#include "mixer/outlet.h"
#include "mixer/voice.h"

/* The most frames that are mixed in one piece. */
#define TOCSIN_BLOCK_FRAMES 1024
/* Planes are a little longer, so that they do not all fall on the same sets of the cache. */
#define TOCSIN_PLANE_FRAMES (TOCSIN_BLOCK_FRAMES + 80)

#define TOCSIN_MAX_BUS_SENDS 4

/* The first three multiply into the bus's gain. */
typedef enum tocsin_bus_slot {
    TOCSIN_BUS_LEVEL, /* the designer's */
    TOCSIN_BUS_FADER, /* the game's */
    TOCSIN_BUS_DUCK,
    TOCSIN_BUS_SENDS, /* the level of the first */
    TOCSIN_BUS_SLOTS = TOCSIN_BUS_SENDS + TOCSIN_MAX_BUS_SENDS,
} tocsin_bus_slot;

struct tocsin_mixer_bus {
    float *samples;               /* the graph's */
    tocsin_voice_filter *filters; /* the graph's: one for each channel, or NULL */
    bool sounding;                /* in this block; if not, `samples` holds nothing */
    int64_t sounded_frame;        /* the end of the last sound that went into it: a silent bus may jump to a new gain */
    tocsin_ramp gains[TOCSIN_BUS_SLOTS];
    float cutoffs_hz[2]; /* low-pass, high-pass */
    tocsin_outlet outlet;
    TOCSIN_ATOMIC(float) peak; /* while the mixer is metered; the game takes it */
};

/* The slot of a TOCSIN_COMMAND_SETTING that gives the effect its settings. */
#define TOCSIN_APPLY_SETTINGS UINT16_MAX

/* An effect on a bus. */
typedef struct tocsin_insert {
    tocsin_effect *effect;
    float *settings; /* as commands have set them, one by one; the effect takes them all together */
    /* It comes in by its input, so that its first echo has no edge, and goes by its output, tail and all. While either
     * is 0 it is bypassed. */
    tocsin_ramp input, output;
} tocsin_insert;

typedef struct tocsin_graph_insert {
    tocsin_insert *insert;
    tocsin_mixer_bus *side_chain; /* or NULL */
} tocsin_graph_insert;

/* A bus is filtered, goes through its effects and its outlet, takes its gain, and is added to its sends and its parent.
 */
typedef struct tocsin_graph_node {
    tocsin_mixer_bus *bus, *parent;
    float *samples;
    tocsin_voice_filter *filters;
    tocsin_level_meter *meter; /* or NULL */
    const tocsin_graph_insert *inserts;
    size_t insert_count;
    tocsin_mixer_bus *sends[TOCSIN_MAX_BUS_SENDS]; /* each may be NULL */
} tocsin_graph_node;

/* What the limiter keeps the output under. */
typedef struct tocsin_ceiling {
    float gain;
    bool is_true_peak; /* it holds between the samples too */
} tocsin_ceiling;

/* How the buses are joined. It never changes: the game sends a new one. */
typedef struct tocsin_graph {
    tocsin_output output;
    uint32_t channels;
    tocsin_binaural *binaural; /* for headphones */
    float *spare_samples;      /* as many planes as a bus has */
    tocsin_ceiling ceiling;
    bool dips; /* it differs from the last in a way that cannot be ramped */
    size_t node_count;
    tocsin_graph_node *nodes; /* each before those that it feeds, and master last */
} tocsin_graph;

/* The bus's first plane, cleared if nothing has been added to it in this block. */
float *tocsin_bus_open(const tocsin_mixer *mixer, tocsin_mixer_bus *bus);

void tocsin_buses_rewire(tocsin_mixer *mixer, const tocsin_graph *graph);
/* Whether a jump in its gain would click. */
bool tocsin_bus_is_heard(const tocsin_mixer *mixer, const tocsin_mixer_bus *bus);
void tocsin_bus_jump(tocsin_mixer *mixer, tocsin_mixer_bus *bus, uint32_t slot, float gain);
void tocsin_bus_set_cutoff(tocsin_mixer *mixer, tocsin_mixer_bus *bus, uint32_t which, float cutoff_hz,
                           int64_t glide_frames);

/* Raises `peak` to that of this block. */
void tocsin_bus_meter(const tocsin_mixer *mixer, tocsin_mixer_bus *bus);
/* Adds this block to a meter. */
void tocsin_bus_measure(const tocsin_mixer *mixer, const tocsin_mixer_bus *bus, tocsin_level_meter *meter);

/* Runs every bus, and points `planes` at so many channels of output. */
void tocsin_buses_run(tocsin_mixer *mixer, float **planes, uint32_t channels);

#endif
