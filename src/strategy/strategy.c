/* A strategy's life, its players, and the order within a frame. */
#include "strategy/state.h"

#include "base/sized.h"
#include "tocsin/play.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tocsin_strategy_desc tocsin_strategy_defaults(void) {
    return (tocsin_strategy_desc){.struct_bytes = sizeof(tocsin_strategy_desc),
                                  .player = 1,
                                  .battle_size = 20,
                                  .battle_seconds = 10,
                                  .world = tocsin_animator_defaults().properties,
                                  .voices = "channel=voice when_full=drop",
                                  .narration = "bus=narration channel=narration when_full=replace"};
}

tocsin_strategy_preset tocsin_age_of_kings_preset(void) {
    tocsin_strategy_preset preset = {tocsin_engine_defaults(), 1024, tocsin_strategy_defaults()};
    preset.engine.rate_hz = 44100;
    preset.engine.voices = 24;
    preset.strategy.all = "when_over_budget=drop";
    return preset;
}

tocsin_result tocsin_strategy_fail(const tocsin_engine *engine, tocsin_result result, const char *message) {
    const tocsin_context *context = &tocsin_get_desc(engine)->context;
    const tocsin_diagnostic diagnostic = {.severity = TOCSIN_SEVERITY_ERROR, .message = message};
    if (context->report)
        context->report(context->user, &diagnostic);
    else
        fprintf(stderr, "error: %s\n", message);
    return result;
}

bool tocsin_strategy_join(const tocsin_engine *engine, tocsin_strategy_text text, const char *first, const char *second,
                          const char *third) {
    const int length = snprintf(text, TOCSIN_STRATEGY_TEXT_BYTES, "%s%s%s", first ? first : "", second ? second : "",
                                third ? third : "");
    if (length >= 0 && length < TOCSIN_STRATEGY_TEXT_BYTES)
        return true;
    char message[128];
    snprintf(message, sizeof message, "'%.40s...' is longer than the %d bytes that a strategy's texts may have", text,
             TOCSIN_STRATEGY_TEXT_BYTES - 1);
    tocsin_strategy_fail(engine, TOCSIN_ERROR_LIMIT, message);
    return false;
}

static tocsin_result set_up(tocsin_strategy *strategy, const tocsin_strategy_desc *desc) {
    tocsin_engine *engine = strategy->engine;
    if (desc->player >= TOCSIN_MAX_PLAYERS)
        return tocsin_strategy_fail(engine, TOCSIN_ERROR_ARGUMENT, "the listening player must be under 64");
    if (!(desc->battle_size >= 0 && desc->battle_seconds >= 0))
        return tocsin_strategy_fail(engine, TOCSIN_ERROR_ARGUMENT, "a battle's size and time must be 0 or more");
    strategy->player = desc->player;
    strategy->battle_size = desc->battle_size;
    strategy->battle_seconds = desc->battle_seconds;
    tocsin_strategy_text world;
    const char *blank = desc->all ? " " : NULL;
    if (!tocsin_strategy_join(engine, world, desc->all, blank, desc->world) ||
        !tocsin_strategy_join(engine, strategy->voice_properties, desc->all, blank, desc->voices) ||
        !tocsin_strategy_join(engine, strategy->narration_properties, desc->all, blank, desc->narration) ||
        !tocsin_strategy_join(engine, strategy->event_properties, desc->all, NULL, NULL))
        return TOCSIN_ERROR_LIMIT;
    tocsin_animator_desc animator = tocsin_animator_defaults();
    animator.properties = world;
    return tocsin_animator_create(engine, &animator, &strategy->animator);
}

tocsin_result tocsin_strategy_create(tocsin_engine *engine, const tocsin_strategy_desc *desc,
                                     tocsin_strategy **strategy) {
    const tocsin_context *context = &tocsin_get_desc(engine)->context;
    *strategy = NULL;
    tocsin_strategy_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_strategy_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_strategy *made =
        context->reallocate ? context->reallocate(context->user, NULL, sizeof *made) : malloc(sizeof *made);
    if (!made)
        return tocsin_strategy_fail(engine, TOCSIN_ERROR_MEMORY, tocsin_result_text(TOCSIN_ERROR_MEMORY));
    memset(made, 0, sizeof *made);
    made->engine = engine;
    made->context = *context;
    const tocsin_result result = set_up(made, &given);
    if (result == TOCSIN_OK)
        *strategy = made;
    else
        tocsin_strategy_destroy(made);
    return result;
}

void tocsin_strategy_destroy(tocsin_strategy *strategy) {
    if (!strategy)
        return;
    const tocsin_context *context = &strategy->context;
    tocsin_animator_destroy(strategy->animator);
    if (context->reallocate)
        context->reallocate(context->user, strategy, 0);
    else
        free(strategy);
}

tocsin_result tocsin_strategy_set_player(tocsin_strategy *strategy, uint32_t player, uint32_t team,
                                         const char *conditions) {
    tocsin_strategy_text copy;
    if (player >= TOCSIN_MAX_PLAYERS)
        return tocsin_strategy_fail(strategy->engine, TOCSIN_ERROR_ARGUMENT, "a player's number must be under 64");
    if (!tocsin_strategy_join(strategy->engine, copy, conditions, NULL, NULL))
        return TOCSIN_ERROR_LIMIT;
    strategy->players[player].team = team;
    memcpy(strategy->players[player].conditions, copy, strlen(copy) + 1);
    return TOCSIN_OK;
}

const char *tocsin_strategy_conditions(const tocsin_strategy *strategy, uint32_t player) {
    return player < TOCSIN_MAX_PLAYERS ? strategy->players[player].conditions : "";
}

tocsin_side tocsin_strategy_side(const tocsin_strategy *strategy, uint32_t player) {
    const uint32_t team = strategy->players[strategy->player].team;
    if (player == strategy->player)
        return TOCSIN_SIDE_OWN;
    if (player == TOCSIN_GAIA)
        return TOCSIN_SIDE_GAIA;
    return team && player < TOCSIN_MAX_PLAYERS && strategy->players[player].team == team ? TOCSIN_SIDE_ALLY
                                                                                         : TOCSIN_SIDE_FOE;
}

tocsin_animator *tocsin_strategy_animator(tocsin_strategy *strategy) {
    return strategy->animator;
}

void tocsin_strategy_request(tocsin_strategy *strategy, tocsin_request_kind kind, const char *actor, const char *action,
                             const char *conditions) {
    if (strategy->request_count == TOCSIN_STRATEGY_MOST_REQUESTS) {
        if (!strategy->overflow_reported)
            tocsin_strategy_fail(strategy->engine, TOCSIN_ERROR_LIMIT,
                                 "more than 256 sounds wait for tocsin_strategy_update, and the rest are lost");
        strategy->overflow_reported = true;
        return;
    }
    tocsin_request *request = &strategy->requests[strategy->request_count];
    request->kind = kind;
    strategy->request_count += tocsin_strategy_join(strategy->engine, request->actor, actor, NULL, NULL) &&
                               tocsin_strategy_join(strategy->engine, request->action, action, NULL, NULL) &&
                               tocsin_strategy_join(strategy->engine, request->conditions, conditions, NULL, NULL);
}

static void play(tocsin_strategy *strategy, const tocsin_request *request) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = request->conditions;
    if (request->kind != TOCSIN_REQUEST_NARRATION) {
        desc.properties =
            request->kind == TOCSIN_REQUEST_VOICE ? strategy->voice_properties : strategy->event_properties;
        tocsin_play_action(strategy->engine, request->actor, request->action, &desc);
        return;
    }
    /* Stopped here, and not by the channel alone, so that a slide whose file is missing still ends the one before. */
    tocsin_stop(strategy->engine, tocsin_on_sound(strategy->narration), 0, TOCSIN_NOW);
    desc.properties = strategy->narration_properties;
    if (*request->actor)
        strategy->narration = tocsin_play(strategy->engine, request->actor, &desc);
}

tocsin_result tocsin_strategy_update(tocsin_strategy *strategy, const tocsin_entity *entities, size_t count) {
    const tocsin_result result = tocsin_animate(strategy->animator, entities, count);
    for (int own_chat = 0; own_chat <= 1; own_chat++)
        for (size_t i = 0; i < strategy->request_count; i++)
            if ((strategy->requests[i].kind == TOCSIN_REQUEST_OWN_CHAT) == own_chat)
                play(strategy, &strategy->requests[i]);
    tocsin_alarm_list *pending = &strategy->pending_alarms;
    memcpy(strategy->alarms.items, pending->items, pending->count * sizeof *pending->items);
    strategy->alarms.count = pending->count;
    strategy->request_count = pending->count = 0;
    return result;
}

tocsin_result tocsin_strategy_catch_up(tocsin_strategy *strategy, const tocsin_entity *entities, size_t count) {
    strategy->request_count = strategy->battle_count = strategy->pending_alarms.count = strategy->alarms.count = 0;
    strategy->may_be_restored = true;
    return tocsin_animator_catch_up(strategy->animator, entities, count);
}
