#include "tocsin/actor.h"

#include "bank/bank.h"
#include "engine/play.h"
#include "tocsin/load.h"

bool tocsin_actor_is(const tocsin_engine *engine, const char *actor, const char *conditions) {
    const tocsin_actor *found = actor ? tocsin_bank_find_actor(tocsin_get_bank(engine), actor) : NULL;
    tocsin_conditions wanted, own;
    wanted.count = own.count = 0;
    tocsin_failure failure;
    if (!found || !conditions || tocsin_conditions_read(&wanted, conditions, &failure) != TOCSIN_OK)
        return false;
    tocsin_conditions_merge(&own, found->conditions);
    return tocsin_terms_hold((tocsin_terms){wanted.items, wanted.count}, &own);
}

bool tocsin_actor_has_action(tocsin_engine *engine, const char *actor, const char *action, const char *conditions) {
    const tocsin_actor *found = actor && action ? tocsin_bank_find_actor(tocsin_get_bank(engine), actor) : NULL;
    if (!found)
        return false;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = conditions;
    tocsin_conditions gathered;
    tocsin_gather_conditions(engine, found, &desc, &gathered);
    uint32_t count = 0;
    const tocsin_action *actions = tocsin_actor_find_actions(found, action, &count);
    for (uint32_t i = 0; i < count; i++)
        if (tocsin_terms_hold(actions[i].when, &gathered))
            return true;
    return false;
}
