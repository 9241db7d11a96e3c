/* Battles, and the one alarm that each raises. */
#include "strategy/state.h"

#include "tocsin/actor.h"

#include <math.h>
#include <string.h>

const char *tocsin_alarm_name(tocsin_alarm_kind kind) {
    static const char *const names[] = {"soldier", "villager", "building", "predator", "conversion"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "";
}

const tocsin_alarm *tocsin_strategy_alarms(const tocsin_strategy *strategy, size_t *count) {
    *count = strategy->alarms.count;
    return strategy->alarms.items;
}

/* Closes the battles whose time is up, and returns the oldest of the others that the blow is in, or NULL. */
static tocsin_battle *find_battle(tocsin_strategy *strategy, const tocsin_blow *blow) {
    /* A sum of ticks may be a hair over the exact limit, at which a battle is still open. */
    const double longest_seconds = strategy->battle_seconds + 1e-9;
    const float reach = strategy->battle_size / 2;
    tocsin_battle *found = NULL;
    size_t open = 0;
    for (size_t i = 0; i < strategy->battle_count; i++) {
        const tocsin_battle battle = strategy->battles[i];
        if (blow->game_seconds - battle.last_blow_seconds > longest_seconds)
            continue;
        if (!found && fabsf(blow->x - battle.x) <= reach && fabsf(blow->y - battle.y) <= reach)
            found = &strategy->battles[open];
        strategy->battles[open++] = battle;
    }
    strategy->battle_count = open;
    return found;
}

static tocsin_alarm_kind kind_of(const tocsin_strategy *strategy, const tocsin_blow *blow) {
    if (blow->conversion)
        return TOCSIN_ALARM_CONVERSION;
    if (blow->attacker.player == TOCSIN_GAIA)
        return TOCSIN_ALARM_PREDATOR;
    if (tocsin_actor_is(strategy->engine, blow->victim.actor, "kind=villager"))
        return TOCSIN_ALARM_VILLAGER;
    return tocsin_actor_is(strategy->engine, blow->victim.actor, "kind=building") ? TOCSIN_ALARM_BUILDING
                                                                                  : TOCSIN_ALARM_SOLDIER;
}

static void open_battle(tocsin_strategy *strategy, const tocsin_blow *blow) {
    if (strategy->battle_count == TOCSIN_STRATEGY_MOST_BATTLES)
        memmove(strategy->battles, strategy->battles + 1, --strategy->battle_count * sizeof *strategy->battles);
    strategy->battles[strategy->battle_count++] = (tocsin_battle){blow->x, blow->y, blow->game_seconds};
    const tocsin_alarm alarm = {kind_of(strategy, blow), blow->x, blow->y, blow->game_seconds};
    if (strategy->pending_alarms.count < TOCSIN_STRATEGY_MOST_REQUESTS)
        strategy->pending_alarms.items[strategy->pending_alarms.count++] = alarm;
    tocsin_strategy_request(strategy, TOCSIN_REQUEST_EVENT, "alarm", tocsin_alarm_name(alarm.kind),
                            tocsin_strategy_conditions(strategy, strategy->player));
}

void tocsin_strategy_blow(tocsin_strategy *strategy, const tocsin_blow *blow) {
    const tocsin_side attacker = tocsin_strategy_side(strategy, blow->attacker.player);
    const bool received = blow->victim.player == strategy->player;
    if (!received && attacker != TOCSIN_SIDE_OWN)
        return;
    if (!isfinite(blow->x) || !isfinite(blow->y) || !isfinite(blow->game_seconds)) {
        tocsin_strategy_fail(strategy->engine, TOCSIN_ERROR_ARGUMENT, "a blow's place and time must be finite");
        return;
    }
    tocsin_battle *battle = find_battle(strategy, blow);
    if (battle) {
        if (!blow->conversion)
            battle->last_blow_seconds = fmax(battle->last_blow_seconds, blow->game_seconds);
    } else if (attacker == TOCSIN_SIDE_FOE ||
               (attacker == TOCSIN_SIDE_GAIA &&
                tocsin_actor_is(strategy->engine, blow->attacker.actor, "kind=predator"))) {
        open_battle(strategy, blow);
    }
}
