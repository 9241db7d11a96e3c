/* Who hears what: voices, notices, chat, narration and music. */
#include "strategy/state.h"

#include "tocsin/actor.h"
#include "tocsin/music.h"
#include "tocsin/query.h"

#include <stdio.h>
#include <string.h>

void tocsin_strategy_select(tocsin_strategy *strategy, const tocsin_unit *units, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (units[i].player != strategy->player && units[i].player != TOCSIN_GAIA)
            continue;
        tocsin_strategy_request(strategy, TOCSIN_REQUEST_VOICE, units[i].actor, "select",
                                tocsin_strategy_conditions(strategy, units[i].player));
        return;
    }
}

void tocsin_strategy_order(tocsin_strategy *strategy, tocsin_unit unit, const char *order, const char *job) {
    tocsin_strategy_text conditions;
    if (unit.player != strategy->player ||
        !tocsin_strategy_join(strategy->engine, conditions, tocsin_strategy_conditions(strategy, unit.player),
                              job ? " job=" : NULL, job))
        return;
    const bool has_job = !job || tocsin_actor_has_action(strategy->engine, unit.actor, order, conditions);
    tocsin_strategy_request(strategy, TOCSIN_REQUEST_VOICE, unit.actor, has_job ? order : "move", conditions);
}

void tocsin_strategy_announce(tocsin_strategy *strategy, tocsin_unit unit, const char *action) {
    if (unit.player == strategy->player)
        tocsin_strategy_request(strategy, TOCSIN_REQUEST_EVENT, unit.actor, action,
                                tocsin_strategy_conditions(strategy, unit.player));
}

static void request_notice(tocsin_strategy *strategy, tocsin_request_kind kind, const char *notice, uint32_t player) {
    static const char *const sides[] = {" whose=own", " whose=ally", " whose=foe", " whose=gaia"};
    const tocsin_side side = tocsin_strategy_side(strategy, player);
    tocsin_strategy_text conditions;
    if (!tocsin_strategy_join(strategy->engine, conditions, tocsin_strategy_conditions(strategy, player), sides[side],
                              NULL))
        return;
    /* Most of what befalls the others is not for this player, and should take no room. */
    if (side == TOCSIN_SIDE_OWN || tocsin_actor_has_action(strategy->engine, "notice", notice, conditions))
        tocsin_strategy_request(strategy, kind, "notice", notice, conditions);
}

void tocsin_strategy_notice(tocsin_strategy *strategy, const char *notice, uint32_t player) {
    request_notice(strategy, TOCSIN_REQUEST_EVENT, notice, player);
}

static tocsin_request_kind kind_from(const tocsin_strategy *strategy, uint32_t sender) {
    return sender == strategy->player ? TOCSIN_REQUEST_OWN_CHAT : TOCSIN_REQUEST_EVENT;
}

void tocsin_strategy_flare(tocsin_strategy *strategy, uint32_t sender) {
    request_notice(strategy, kind_from(strategy, sender), "flare", strategy->player);
}

/* True if the line is just a short number, which is then written without its blanks and leading zeroes. */
static bool read_number(const char *line, char number[8]) {
    static const char blanks[] = " \t\r\n";
    line += strspn(line, blanks);
    while (line[0] == '0' && line[1] >= '0' && line[1] <= '9')
        line++;
    const size_t digits = strspn(line, "0123456789");
    if (digits == 0 || digits > 7 || line[digits + strspn(line + digits, blanks)])
        return false;
    memcpy(number, line, digits);
    number[digits] = '\0';
    return true;
}

void tocsin_strategy_chat(tocsin_strategy *strategy, uint32_t sender, const char *line) {
    const char *conditions = tocsin_strategy_conditions(strategy, sender);
    char number[8];
    if (line && read_number(line, number) && tocsin_actor_has_action(strategy->engine, "taunt", number, conditions))
        tocsin_strategy_request(strategy, kind_from(strategy, sender), "taunt", number, conditions);
    else if (sender != strategy->player)
        request_notice(strategy, TOCSIN_REQUEST_EVENT, "chat", strategy->player);
}

void tocsin_strategy_narrate(tocsin_strategy *strategy, const char *name, uint32_t player) {
    if (player == strategy->player || player == TOCSIN_EVERY_PLAYER)
        tocsin_strategy_request(strategy, TOCSIN_REQUEST_NARRATION, name, NULL,
                                tocsin_strategy_conditions(strategy, strategy->player));
}

#define MUSIC_PREFIX "music/"

/* Goes by the track that the engine has, if that is not the last that was asked for. Its conditions are taken to be
 * the present ones. */
static void adopt_music(tocsin_strategy *strategy, const char *conditions) {
    tocsin_sound_info infos[16];
    const size_t capacity = sizeof infos / sizeof *infos;
    const size_t count = tocsin_list_sounds(strategy->engine, tocsin_on_bus("music"), infos, capacity);
    const char *name = strategy->music;
    for (size_t i = 0; i < count && i < capacity; i++)
        if (infos[i].state != TOCSIN_PLAY_STOPPING && strncmp(infos[i].group, MUSIC_PREFIX, strlen(MUSIC_PREFIX)) == 0)
            name = infos[i].group;
    if (strcmp(name, strategy->music) == 0)
        return;
    snprintf(strategy->music, sizeof strategy->music, "%s", name);
    snprintf(strategy->music_conditions, sizeof strategy->music_conditions, "%s", conditions);
}

tocsin_result tocsin_strategy_music(tocsin_strategy *strategy, const char *state, const char *conditions) {
    tocsin_strategy_text name = "", terms = "";
    if (!tocsin_strategy_join(strategy->engine, name, state ? MUSIC_PREFIX : NULL, state, NULL) ||
        !tocsin_strategy_join(strategy->engine, terms, conditions, NULL, NULL))
        return TOCSIN_ERROR_LIMIT;
    if (strategy->may_be_restored)
        adopt_music(strategy, terms);
    strategy->may_be_restored = false;
    if (strcmp(name, strategy->music) == 0 && strcmp(terms, strategy->music_conditions) == 0)
        return TOCSIN_OK;
    memcpy(strategy->music, name, sizeof name);
    memcpy(strategy->music_conditions, terms, sizeof terms);
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.play.conditions = terms;
    tocsin_sound track = {0};
    const tocsin_result result = state ? tocsin_play_music(strategy->engine, name, &desc, &track) : TOCSIN_OK;
    /* A state whose track is missing is silent: the menu's music must not go on into the match. */
    if (!track.id)
        tocsin_play_music(strategy->engine, NULL, NULL, NULL);
    return result;
}
