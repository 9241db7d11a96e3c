/* What the game sends to the mixer. */
#ifndef TOCSIN_MIXER_COMMAND_H
#define TOCSIN_MIXER_COMMAND_H

#include "base/array.h"
#include "base/heap.h"
#include "mixer/bus.h"

typedef enum tocsin_command_kind {
    TOCSIN_COMMAND_GAIN,    /* voice, slot, value, frames; 0 frames is a jump if nothing has been heard */
    TOCSIN_COMMAND_PITCH,   /* the same */
    TOCSIN_COMMAND_SILENCE, /* voice, the causes in slot, value 1 or 0; with frames 1, a scheduled voice keeps its frame
                             */
    TOCSIN_COMMAND_STOP,    /* voice, frames; 1 in slot for a fade that keeps equal power */
    TOCSIN_COMMAND_STOP_AT, /* the same, and value in its own seconds; INFINITY calls that stop off */
    TOCSIN_COMMAND_RESUME,  /* resumption */
    TOCSIN_COMMAND_GRID,    /* frames: the mixer's new `grid_frame` */
    TOCSIN_COMMAND_BUS_JUMP,   /* bus, slot, value: a gain with no ramp, for which the mix dips if the bus is heard */
    TOCSIN_COMMAND_BUS_GAIN,   /* bus, slot, value, frames */
    TOCSIN_COMMAND_BUS_CUTOFF, /* bus, 0 for the low-pass or 1 for the high-pass in slot, value, frames; -1 is a jump as
                                  above */
    TOCSIN_COMMAND_SETTING,    /* insert, slot, value; or TOCSIN_APPLY_SETTINGS in slot */
    TOCSIN_COMMAND_PRESENCE,   /* insert, value 1 as it comes or 0 as it goes, frames */
    TOCSIN_COMMAND_GRAPH,      /* graph */
    TOCSIN_COMMAND_SCHEDULE,   /* scheduled */
} tocsin_command_kind;

typedef struct tocsin_command {
    uint16_t kind, slot;
    uint32_t serial; /* of the voice, which may have ended and been used again */
    union {
        tocsin_voice *voice;
        tocsin_mixer_bus *bus;
        tocsin_insert *insert;
        const tocsin_graph *graph;
        const struct tocsin_resumption *resumption;
        struct tocsin_scheduled *scheduled;
    } on;
    double value;
    int64_t frames;
} tocsin_command;

static inline bool tocsin_command_is_for_voice(const tocsin_command *command) {
    return command->kind <= TOCSIN_COMMAND_STOP_AT;
}

typedef TOCSIN_ARRAY(tocsin_command) tocsin_commands;

/* A command that waits for its frame. The mixer hands it back when it has run. */
typedef struct tocsin_scheduled {
    tocsin_command command;
    tocsin_heap_node by_frame;
    struct tocsin_scheduled *next; /* among those that have run */
    uint64_t serial;               /* for the game: from 1, in the order staged */
} tocsin_scheduled;

typedef enum tocsin_batch_state {
    TOCSIN_BATCH_WRITING,
    TOCSIN_BATCH_SENT, /* the game may still take it back to add to it */
    TOCSIN_BATCH_TAKEN,
} tocsin_batch_state;

/* All of a batch takes effect at one frame: the starts, the commands in order, then the placements. */
typedef struct tocsin_batch {
    TOCSIN_ATOMIC(struct tocsin_batch *) next;
    TOCSIN_ATOMIC(int) state;
    uint64_t serial;
    int64_t frame;            /* at which the mixer took it; before that, the game's */
    tocsin_timebase timebase; /* of the placements */
    TOCSIN_ARRAY(tocsin_voice_start) starts;
    TOCSIN_ARRAY(tocsin_voice_details) details;
    tocsin_commands commands;
    TOCSIN_ARRAY(tocsin_placement) placements;
    TOCSIN_ARRAY(tocsin_indirect_aim) indirects;
    TOCSIN_ARRAY(tocsin_outlet_aim) outlets;
} tocsin_batch;

#endif
