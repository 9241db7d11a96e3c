/* Builds the graph that the mixer runs, for the present buses, effects and output. For the module's own files, on the
 * game's thread. */
#ifndef TOCSIN_ENGINE_MIX_GRAPH_H
#define TOCSIN_ENGINE_MIX_GRAPH_H

#include "engine/mix/types.h"
#include "mixer/bus.h"

typedef struct tocsin_bus_meters {
    tocsin_level_meter live;  /* the mixer's */
    tocsin_level_meter noted; /* an exact engine's copy: see tocsin_followers_note_levels */
} tocsin_bus_meters;

/* Memory of a bus that the mixer works in, and that outlasts a graph. */
typedef struct tocsin_bus_buffers {
    tocsin_voice_filter *filters; /* NULL until the bus is first filtered */
    uint32_t filter_count;
    tocsin_bus_meters *meters; /* NULL until a parameter first follows its level */
} tocsin_bus_buffers;

typedef struct tocsin_sent_graph {
    tocsin_graph *graph;  /* the latest; NULL until the output is first set */
    size_t sample_floats; /* the size of its samples, which the next graph shares if they are enough */
    int64_t sweep_frame;  /* when its effects that are fading out can be freed; 0 if there are none */
} tocsin_sent_graph;

/* Sends the mixer the buses as they now are, and leaves room in the outbox for one more discard. False if there is no
 * memory, and then the old graph stands. */
bool tocsin_graph_send(tocsin_mix *mix, tocsin_output output, tocsin_binaural *decoder, bool dips);
/* Sends a graph for the same output, if one is due. */
void tocsin_graph_update(tocsin_mix *mix);
void tocsin_graph_free(tocsin_mix *mix);

#endif
