/* Buses as the mixer runs them. The game makes and frees them; in between, only the mixer touches one. */
#ifndef TOCSIN_MIXER_BUS_H
#define TOCSIN_MIXER_BUS_H

#include "mixer/voice.h"

/* The most frames that are mixed in one piece. */
#define TOCSIN_BLOCK_FRAMES 1024
/* Planes are a little longer, so that they do not all fall on the same sets of the cache. */
#define TOCSIN_PLANE_FRAMES (TOCSIN_BLOCK_FRAMES + 80)

typedef enum tocsin_bus_slot {
    TOCSIN_BUS_LEVEL, /* the designer's */
    TOCSIN_BUS_FADER, /* the game's */
    TOCSIN_BUS_SLOTS,
} tocsin_bus_slot;

struct tocsin_mixer_bus {
    float *samples;        /* the graph's */
    bool sounding;         /* in this block; if not, `samples` holds nothing */
    int64_t sounded_frame; /* the end of the last sound that went into it: a silent bus may jump to a new gain */
    tocsin_ramp gains[TOCSIN_BUS_SLOTS];
};

typedef struct tocsin_graph_node {
    tocsin_mixer_bus *bus, *parent;
    float *samples;
} tocsin_graph_node;

/* How the buses are joined. It never changes: the game sends a new one. */
typedef struct tocsin_graph {
    tocsin_output output;
    uint32_t channels;
    size_t node_count;
    tocsin_graph_node *nodes; /* each before those that it feeds, and master last */
} tocsin_graph;

/* The bus's first plane, cleared if nothing has been added to it in this block. */
float *tocsin_bus_open(const tocsin_mixer *mixer, tocsin_mixer_bus *bus);

void tocsin_buses_rewire(tocsin_mixer *mixer, const tocsin_graph *graph);

/* Runs every bus into its parent, and points `planes` at what the speakers get. */
void tocsin_buses_run(tocsin_mixer *mixer, float **planes);

#endif
