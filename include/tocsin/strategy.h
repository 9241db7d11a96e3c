/* The sound layer of a strategy game, as one player hears it: voices, alarms, notices, taunts, narration and music.
 *
 * The game reports what happens, to any player and in any order. Whatever is not for this player is ignored, and the
 * rest waits for tocsin_strategy_update. What each thing sounds like is in the data: see docs/strategy.md. All texts
 * are copied. Any thread, but one at a time for each strategy. */
#ifndef TOCSIN_STRATEGY_H
#define TOCSIN_STRATEGY_H

#include "tocsin/animation.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_strategy tocsin_strategy;

/* Players are numbered from 1. Nature's units belong to Gaia. */
#define TOCSIN_GAIA 0U
#define TOCSIN_MAX_PLAYERS 64U /* with Gaia */
#define TOCSIN_EVERY_PLAYER UINT32_MAX

typedef struct tocsin_strategy_desc {
    size_t struct_bytes;
    uint32_t player;       /* who listens; 1 */
    float battle_size;     /* the side of a battle's square, in the units of tocsin_blow; 20 */
    double battle_seconds; /* how long a battle stays open without a blow; 10 */
    /* Properties for each kind of play, as in tocsin_play_desc. Each may be NULL. */
    const char *world;     /* animations; "overlap=no" */
    const char *voices;    /* selections and orders; "channel=voice when_full=drop" */
    const char *narration; /* "bus=narration channel=narration when_full=replace" */
    const char *all;       /* these three and all else but music; none */
    uint64_t reserved[8];
} tocsin_strategy_desc;

TOCSIN_API tocsin_strategy_desc tocsin_strategy_defaults(void);

/* The settings of one game. */
typedef struct tocsin_strategy_preset {
    tocsin_engine_desc engine;
    uint32_t buffer_frames; /* for the device */
    tocsin_strategy_desc strategy;
} tocsin_strategy_preset;

/* 44,100 Hz, a buffer of 1024 frames, and 24 voices with none virtual. Any thread. */
TOCSIN_API tocsin_strategy_preset tocsin_age_of_kings_preset(void);

/* A NULL `desc` means the defaults. */
TOCSIN_API tocsin_result tocsin_strategy_create(tocsin_engine *engine, const tocsin_strategy_desc *desc,
                                                tocsin_strategy **strategy);
/* Takes NULL, and may come after tocsin_destroy. Sounds that have begun play on. */
TOCSIN_API void tocsin_strategy_destroy(tocsin_strategy *strategy);

/* Players of one `team` are allies; 0, the default, is no team. `conditions`, such as "civ=3", hold for the sounds of
 * the player's units, and may be NULL. */
TOCSIN_API tocsin_result tocsin_strategy_set_player(tocsin_strategy *strategy, uint32_t player, uint32_t team,
                                                    const char *conditions);

/* A player's conditions, for its entities. Never NULL; the address holds for as long as the strategy does. */
TOCSIN_API const char *tocsin_strategy_conditions(const tocsin_strategy *strategy, uint32_t player);

/* For tocsin_animator_find. */
TOCSIN_API tocsin_animator *tocsin_strategy_animator(tocsin_strategy *strategy);

/* ---- Once a frame, before tocsin_update ---- */

/* Plays the animations, then the events reported since the last call, then this player's own chat and flares. Outside
 * a match, call it with no entities. */
TOCSIN_API tocsin_result tocsin_strategy_update(tocsin_strategy *strategy, const tocsin_entity *entities, size_t count);

/* Instead, after loading a save: discards what was reported, closes every battle, and notes the entities silently. */
TOCSIN_API tocsin_result tocsin_strategy_catch_up(tocsin_strategy *strategy, const tocsin_entity *entities,
                                                  size_t count);

/* ---- Voices ---- */

typedef struct tocsin_unit {
    const char *actor; /* of its type, such as "unit/83" */
    uint32_t player;   /* its owner */
} tocsin_unit;

/* The first unit that is the player's or Gaia's answers with its action `select`, unless a voice is speaking. */
TOCSIN_API void tocsin_strategy_select(tocsin_strategy *strategy, const tocsin_unit *units, size_t count);

/* The player's unit answers with the action `order`, such as "move", "attack" or "work", unless a voice is speaking.
 * `job`, such as "lumberjack", becomes the condition `job`, and may be NULL. A unit with no action for the job answers
 * with `move`. */
TOCSIN_API void tocsin_strategy_order(tocsin_strategy *strategy, tocsin_unit unit, const char *order, const char *job);

/* The player's unit plays an action, such as "trained" or "placed", that neither waits for a voice nor holds one up. */
TOCSIN_API void tocsin_strategy_announce(tocsin_strategy *strategy, tocsin_unit unit, const char *action);

/* ---- Alarms ---- */

typedef struct tocsin_blow {
    tocsin_unit attacker, victim;
    float x, y;          /* of the victim, in tiles */
    double game_seconds; /* by the simulation's clock */
    bool conversion;     /* an attempt to convert the victim, not to hurt it */
} tocsin_blow;

/* Report every blow that the player gives or takes. A foe's blow outside every open battle opens one, with an alarm. */
TOCSIN_API void tocsin_strategy_blow(tocsin_strategy *strategy, const tocsin_blow *blow);

typedef enum tocsin_alarm_kind {
    TOCSIN_ALARM_SOLDIER,
    TOCSIN_ALARM_VILLAGER,
    TOCSIN_ALARM_BUILDING,
    TOCSIN_ALARM_PREDATOR,
    TOCSIN_ALARM_CONVERSION,
} tocsin_alarm_kind;

typedef struct tocsin_alarm {
    tocsin_alarm_kind kind;
    float x, y;
    double game_seconds;
} tocsin_alarm;

/* Those that the last tocsin_strategy_update raised, for the minimap. They last until the next. */
TOCSIN_API const tocsin_alarm *tocsin_strategy_alarms(const tocsin_strategy *strategy, size_t *count);

/* Its action on the actor `alarm`, such as "villager". Any thread. */
TOCSIN_API const char *tocsin_alarm_name(tocsin_alarm_kind kind);

/* ---- Notices, chat and narration ---- */

/* Plays that action of the actor `notice`, under the condition `whose`, which is `own`, `ally`, `foe` or `gaia` by the
 * player that it befell. So the data says who hears it. */
TOCSIN_API void tocsin_strategy_notice(tocsin_strategy *strategy, const char *notice, uint32_t player);

/* A line that the player sent or received. If it is just a number that is an action of the actor `taunt`, that plays;
 * otherwise another player's line is the notice `chat`. */
TOCSIN_API void tocsin_strategy_chat(tocsin_strategy *strategy, uint32_t sender, const char *line);

/* A flare that the player can see: the notice `flare`. */
TOCSIN_API void tocsin_strategy_flare(tocsin_strategy *strategy, uint32_t sender);

/* Replaces the narration with a group or file, or with silence for NULL. `player` may be TOCSIN_EVERY_PLAYER. */
TOCSIN_API void tocsin_strategy_narrate(tocsin_strategy *strategy, const char *name, uint32_t player);

/* ---- Music ---- */

/* Changes at once to the group or playlist music/STATE, or to silence for NULL. `conditions`, such as the chosen
 * civilisation's for "theme", may be NULL. Naming the same again changes nothing, so it may be called every frame. */
TOCSIN_API tocsin_result tocsin_strategy_music(tocsin_strategy *strategy, const char *state, const char *conditions);

TOCSIN_END_DECLS

#endif
