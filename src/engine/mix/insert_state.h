/* One effect on a bus, and its life cycle. For the files of inserts.h alone, on the game's thread. */
#ifndef TOCSIN_ENGINE_MIX_INSERT_STATE_H
#define TOCSIN_ENGINE_MIX_INSERT_STATE_H

#include "engine/mix/inserts.h"
#include "engine/mix/mix.h"

/* In the order in which they run. */
typedef enum tocsin_insert_origin {
    TOCSIN_INSERT_FROM_BANK,
    TOCSIN_INSERT_FROM_GAME,
    TOCSIN_INSERT_FROM_NIGHT_MODE,
} tocsin_insert_origin;

typedef enum tocsin_insert_phase {
    TOCSIN_INSERT_NEW,        /* wanted, but in no graph yet */
    TOCSIN_INSERT_RUNNING,    /* wanted, and in the latest graph */
    TOCSIN_INSERT_FADING_OUT, /* in the latest graph, until `gone_frame` */
    TOCSIN_INSERT_CANCELLED,  /* dismissed before any graph had it */
    TOCSIN_INSERT_RETIRED,    /* off its bus, but the mixer may still have an older graph */
    TOCSIN_INSERT_UNUSED,     /* waiting to be freed */
} tocsin_insert_phase;

/* The arrays of settings that follow an insert's state. */
enum {
    TOCSIN_INSERT_WRITTEN, /* what the bank last gave it */
    TOCSIN_INSERT_WANTED,  /* the same, with the game's changes */
    TOCSIN_INSERT_SENT,    /* what the mixer has been told: the same, but where a curve says otherwise */
    TOCSIN_INSERT_SCRATCH, /* a call's changes, until all of them are known to be right */
    TOCSIN_INSERT_MIXERS,  /* where the mixer gathers them */
    TOCSIN_INSERT_ARRAY_COUNT
};

struct tocsin_insert_state {
    tocsin_insert insert;      /* the mixer's, but for the pointers, which never change */
    tocsin_insert_state *next; /* on its bus, or among the unused */
    tocsin_mix *mix;           /* set when it retires */
    const tocsin_effect_type *type;
    tocsin_effect_type *owned_type; /* the type, if it was made for this insert alone; or NULL */
    tocsin_insert_origin origin;
    tocsin_insert_phase phase;
    uint32_t place; /* among those that the bank gives the bus */
    uint32_t channels;
    uint64_t name_id;
    tocsin_bus_state *side_chain; /* or NULL */
    int64_t gone_frame;
    bool is_curved;
    uint64_t files_id;      /* of the files that it was made with; 0 for none */
    tocsin_effect_job *job; /* that is making its successor, with the files of `job_files_id`; or NULL */
    uint64_t job_files_id;
    float settings[];
};

float *tocsin_insert_settings_of(tocsin_insert_state *state, size_t array);

bool tocsin_insert_is_wanted(const tocsin_insert_state *state);

void tocsin_insert_enter(tocsin_insert_state *state, tocsin_insert_phase phase);

tocsin_effect_desc tocsin_insert_describe(const tocsin_mix *mix, const tocsin_effect_type *type, const float *settings,
                                          uint32_t channels);

/* A new insert, on no bus yet. It takes the effect, which may be NULL. NULL if there is no memory. */
tocsin_insert_state *tocsin_insert_wrap(const tocsin_mix *mix, tocsin_insert_origin origin, tocsin_effect *effect);

/* The same with a new effect, whose files are empty. */
tocsin_insert_state *tocsin_insert_make(const tocsin_mix *mix, tocsin_insert_origin origin,
                                        const tocsin_effect_type *type, const float *settings, uint32_t channels);

void tocsin_insert_drop_job(tocsin_insert_state *state);

void tocsin_insert_destroy(const tocsin_context *context, tocsin_insert_state *state);

void tocsin_insert_add(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *state);

/* These four need room in the outbox: one command for the first two, and the tuning commands for the others. */
void tocsin_insert_fade(tocsin_mix *mix, tocsin_insert_state *state, float presence);

void tocsin_insert_dismiss(tocsin_mix *mix, tocsin_insert_state *state);

void tocsin_insert_send_settings(tocsin_mix *mix, tocsin_insert_state *state, const float *settings);

/* The update puts the curves back over these, in the same batch. */
void tocsin_insert_tune(tocsin_mix *mix, tocsin_insert_state *state, const float *settings);

size_t tocsin_insert_tuning_commands(const tocsin_insert_state *state);

/* The first from `state` on that is wanted and of that origin, or NULL. */
tocsin_insert_state *tocsin_insert_next_wanted(tocsin_insert_state *state, tocsin_insert_origin origin);

tocsin_insert_state *tocsin_insert_find_at(const tocsin_bus_state *bus, uint32_t place);

#endif
