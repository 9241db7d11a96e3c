/* The verbs of tocsin/strategy.h. */
#include "scene/scene.h"

#include "bank/bank.h"
#include "tocsin/load.h"

static tocsin_result begin(const tocsin_call *call, const tocsin_strategy_desc *desc) {
    tocsin_scene *scene = call->scene;
    if (scene->animator)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA,
                                "a strategy begins once, before any entity: put a line such as `strategy 1` first");
    const tocsin_result result = tocsin_strategy_create(call->engine, desc, &scene->strategy);
    scene->animator = scene->strategy ? tocsin_strategy_animator(scene->strategy) : NULL;
    scene->player = desc->player;
    return result;
}

/* The first verb that needs a strategy makes one with the defaults. */
static tocsin_result need_strategy(const tocsin_call *call) {
    const tocsin_strategy_desc defaults = tocsin_strategy_defaults();
    return call->scene->strategy ? TOCSIN_OK : begin(call, &defaults);
}

static tocsin_result set_rules(const tocsin_call *call) {
    tocsin_strategy_desc desc = tocsin_strategy_defaults();
    desc.player = (uint32_t)call->arguments[0].number;
    desc.battle_size = tocsin_call_float(call, "battle_size", desc.battle_size);
    desc.battle_seconds = tocsin_call_number(call, "battle_seconds", desc.battle_seconds);
    desc.all = tocsin_call_text(call, "set");
    return begin(call, &desc);
}

static uint32_t player_of(const tocsin_call *call, const char *keyword) {
    return (uint32_t)tocsin_call_number(call, keyword, call->scene->player);
}

static tocsin_result check_actor(const tocsin_call *call, const char *name) {
    const tocsin_bank *bank = tocsin_get_bank(call->engine);
    if (!name || tocsin_bank_find_actor(bank, name))
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no actor is called \"%s\"", name);
}

static tocsin_result run_player(const tocsin_call *call, tocsin_strategy *strategy) {
    return tocsin_strategy_set_player(strategy, (uint32_t)call->arguments[0].number,
                                      (uint32_t)tocsin_call_number(call, "team", 0), tocsin_call_text(call, "with"));
}

static tocsin_unit unit_of(const tocsin_call *call) {
    return (tocsin_unit){call->arguments[0].text, player_of(call, "of")};
}

static tocsin_result run_select(const tocsin_call *call, tocsin_strategy *strategy) {
    const tocsin_unit unit = unit_of(call);
    tocsin_strategy_select(strategy, &unit, 1);
    return check_actor(call, unit.actor);
}

static tocsin_result run_order(const tocsin_call *call, tocsin_strategy *strategy) {
    tocsin_strategy_order(strategy, unit_of(call), call->arguments[1].text, tocsin_call_text(call, "job"));
    return check_actor(call, call->arguments[0].text);
}

static tocsin_result run_announce(const tocsin_call *call, tocsin_strategy *strategy) {
    tocsin_strategy_announce(strategy, unit_of(call), call->arguments[1].text);
    return check_actor(call, call->arguments[0].text);
}

static tocsin_result run_blow(const tocsin_call *call, tocsin_strategy *strategy) {
    const tocsin_blow blow = {.attacker = {tocsin_call_text(call, "by"), player_of(call, "from")},
                              .victim = unit_of(call),
                              .x = call->arguments[1].vector.x,
                              .y = call->arguments[1].vector.y,
                              .game_seconds = (double)call->scene->running->frame / call->scene->rate_hz,
                              .conversion = tocsin_call_number(call, "conversion", 0) != 0};
    tocsin_strategy_blow(strategy, &blow);
    const tocsin_result result = check_actor(call, blow.victim.actor);
    return result == TOCSIN_OK ? check_actor(call, blow.attacker.actor) : result;
}

static tocsin_result run_notice(const tocsin_call *call, tocsin_strategy *strategy) {
    const char *name = call->arguments[0].text;
    const tocsin_actor *notices = tocsin_bank_find_actor(tocsin_get_bank(call->engine), "notice");
    uint32_t count = 0;
    if (!notices || !tocsin_actor_find_actions(notices, name, &count) || !count)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "the actor \"notice\" has no action \"%s\"", name);
    tocsin_strategy_notice(strategy, name, player_of(call, "of"));
    return TOCSIN_OK;
}

static tocsin_result run_chat(const tocsin_call *call, tocsin_strategy *strategy) {
    tocsin_strategy_chat(strategy, player_of(call, "from"), call->arguments[0].text);
    return TOCSIN_OK;
}

static tocsin_result run_flare(const tocsin_call *call, tocsin_strategy *strategy) {
    tocsin_strategy_flare(strategy, player_of(call, "from"));
    return TOCSIN_OK;
}

static tocsin_result run_narrate(const tocsin_call *call, tocsin_strategy *strategy) {
    const char *name = tocsin_call_text(call, "GROUP");
    const tocsin_bank *bank = tocsin_get_bank(call->engine);
    if (name && !tocsin_bank_find_group(bank, name) && !tocsin_bank_find_file(bank, name))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no group or file is called \"%s\"", name);
    tocsin_strategy_narrate(strategy, name, player_of(call, "to"));
    return TOCSIN_OK;
}

static tocsin_result run_music_state(const tocsin_call *call, tocsin_strategy *strategy) {
    return tocsin_strategy_music(strategy, tocsin_call_text(call, "STATE"), tocsin_call_text(call, "with"));
}

#define WITH_STRATEGY(name)                                                                                            \
    static tocsin_result name##_verb(const tocsin_call *call) {                                                        \
        const tocsin_result result = need_strategy(call);                                                              \
        return result == TOCSIN_OK ? run_##name(call, call->scene->strategy) : result;                                 \
    }
WITH_STRATEGY(player)
WITH_STRATEGY(select)
WITH_STRATEGY(order)
WITH_STRATEGY(announce)
WITH_STRATEGY(blow)
WITH_STRATEGY(notice)
WITH_STRATEGY(chat)
WITH_STRATEGY(flare)
WITH_STRATEGY(narrate)
WITH_STRATEGY(music_state)

#define ACTOR TOCSIN_NEEDS("ACTOR", TEXT)
#define PLAYER(keyword) TOCSIN_OPTION(keyword, "PLAYER", WHOLE)
#define FLAG(keyword) TOCSIN_OPTION(keyword, "no|yes", WORD)
#define WITH TOCSIN_OPTION("with", "KEY=VALUE...", TERMS)

const tocsin_verb tocsin_strategy_verbs[] = {
    {"strategy", set_rules,
     TOCSIN_FIELDS(TOCSIN_NEEDS("PLAYER", WHOLE), TOCSIN_OPTION("battle_size", "TILES", NUMBER),
                   TOCSIN_OPTION("battle_seconds", "SECONDS", SECONDS),
                   TOCSIN_OPTION("set", "PROPERTY=VALUE...", TERMS))},
    {"player", player_verb, TOCSIN_FIELDS(TOCSIN_NEEDS("PLAYER", WHOLE), TOCSIN_OPTION("team", "TEAM", WHOLE), WITH)},
    {"select", select_verb, TOCSIN_FIELDS(ACTOR, PLAYER("of"))},
    {"order", order_verb,
     TOCSIN_FIELDS(ACTOR, TOCSIN_NEEDS("ORDER", TEXT), TOCSIN_OPTION("job", "JOB", TEXT), PLAYER("of"))},
    {"announce", announce_verb, TOCSIN_FIELDS(ACTOR, TOCSIN_NEEDS("ACTION", TEXT), PLAYER("of"))},
    {"blow", blow_verb,
     TOCSIN_FIELDS(ACTOR, TOCSIN_NEEDS("X Y", PAIR), PLAYER("of"), TOCSIN_OPTION("by", "ACTOR", TEXT), PLAYER("from"),
                   FLAG("conversion"))},
    {"notice", notice_verb, TOCSIN_FIELDS(TOCSIN_NEEDS("NOTICE", TEXT), PLAYER("of"))},
    {"chat", chat_verb, TOCSIN_FIELDS(TOCSIN_NEEDS("LINE", TEXT), PLAYER("from"))},
    {"flare", flare_verb, TOCSIN_FIELDS(PLAYER("from"))},
    {"narrate", narrate_verb, TOCSIN_FIELDS(TOCSIN_TAKES("GROUP", TEXT), PLAYER("to"))},
    {"music_state", music_state_verb, TOCSIN_FIELDS(TOCSIN_TAKES("STATE", TEXT), WITH)},
    {0},
};
