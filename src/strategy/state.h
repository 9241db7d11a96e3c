/* All that a strategy holds. It is one allocation, so nothing that the game reports can fail for want of memory. */
#ifndef TOCSIN_STRATEGY_STATE_H
#define TOCSIN_STRATEGY_STATE_H

#include "tocsin/strategy.h"

#define TOCSIN_STRATEGY_TEXT_BYTES 256
#define TOCSIN_STRATEGY_MOST_BATTLES 1024
#define TOCSIN_STRATEGY_MOST_REQUESTS 256

typedef char tocsin_strategy_text[TOCSIN_STRATEGY_TEXT_BYTES];

typedef enum tocsin_request_kind {
    TOCSIN_REQUEST_EVENT,
    TOCSIN_REQUEST_VOICE,
    TOCSIN_REQUEST_NARRATION, /* `actor` is a group, or "" for silence */
    TOCSIN_REQUEST_OWN_CHAT,  /* an event that waits until the others have played */
} tocsin_request_kind;

typedef struct tocsin_request {
    tocsin_request_kind kind;
    tocsin_strategy_text actor, action, conditions;
} tocsin_request;

typedef struct tocsin_battle {
    float x, y;
    double last_blow_seconds;
} tocsin_battle;

typedef struct tocsin_alarm_list {
    size_t count;
    tocsin_alarm items[TOCSIN_STRATEGY_MOST_REQUESTS];
} tocsin_alarm_list;

struct tocsin_strategy {
    tocsin_engine *engine;
    tocsin_context context;
    tocsin_animator *animator;
    uint32_t player;
    float battle_size;
    double battle_seconds;
    tocsin_strategy_text voice_properties, narration_properties, event_properties;
    struct {
        uint32_t team;
        tocsin_strategy_text conditions;
    } players[TOCSIN_MAX_PLAYERS];

    size_t request_count;
    tocsin_request requests[TOCSIN_STRATEGY_MOST_REQUESTS];
    bool overflow_reported;

    size_t battle_count;
    tocsin_battle battles[TOCSIN_STRATEGY_MOST_BATTLES]; /* the oldest first */
    tocsin_alarm_list pending_alarms, alarms;

    tocsin_sound narration;
    tocsin_strategy_text music, music_conditions;
    bool may_be_restored; /* it has caught up since it last looked at the music, so a saved state may have changed that
                           */
};

typedef enum tocsin_side {
    TOCSIN_SIDE_OWN,
    TOCSIN_SIDE_ALLY,
    TOCSIN_SIDE_FOE,
    TOCSIN_SIDE_GAIA,
} tocsin_side;

tocsin_side tocsin_strategy_side(const tocsin_strategy *strategy, uint32_t player);

/* Reports an error through the engine's context, and returns `result`. */
tocsin_result tocsin_strategy_fail(const tocsin_engine *engine, tocsin_result result, const char *message);

/* Writes three texts in a row, of which any may be NULL. Reports it if they do not fit. */
bool tocsin_strategy_join(const tocsin_engine *engine, tocsin_strategy_text text, const char *first, const char *second,
                          const char *third);

/* Has the next update play an action. */
void tocsin_strategy_request(tocsin_strategy *strategy, tocsin_request_kind kind, const char *actor, const char *action,
                             const char *conditions);

#endif
