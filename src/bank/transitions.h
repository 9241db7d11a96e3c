/* The rules for a change from one piece of music, a "state", to another. Any thread. */
#ifndef TOCSIN_BANK_TRANSITIONS_H
#define TOCSIN_BANK_TRANSITIONS_H

#include "bank/bank.h"
#include "tocsin/music.h"

/* A state is the id of a group, or one of these. */
#define TOCSIN_STATE_SILENCE ((uint64_t)0)
#define TOCSIN_STATE_ANY UINT64_MAX

typedef enum tocsin_music_start {
    TOCSIN_START_ENTRY,
    TOCSIN_START_SAME,
    TOCSIN_START_LAST,
} tocsin_music_start;

typedef struct tocsin_transition {
    uint64_t from_id, to_id;
    const tocsin_group *from, *to;     /* NULL unless they name a group */
    const tocsin_group *via, *stinger; /* or NULL */
    tocsin_when when;
    float fade_out_seconds, fade_in_seconds;
    tocsin_fade_shape fade_shape;
    tocsin_music_start start;
} tocsin_transition;

/* The most specific rule for that change, or NULL. One from a state to itself must name it twice. */
const tocsin_transition *tocsin_bank_find_transition(const tocsin_bank *bank, uint64_t from_id, uint64_t to_id);

bool tocsin_bank_has_transitions(const tocsin_bank *bank);
/* Whether some transition leads from or to it. */
bool tocsin_bank_has_state(const tocsin_bank *bank, uint64_t id);

#endif
