/* Questions about actors, for rules that the data should decide. Any thread. Each is false for an unknown actor.
 */
#ifndef TOCSIN_ACTOR_H
#define TOCSIN_ACTOR_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

/* Whether all of `conditions`, such as "kind=villager", are among the actor's own or inherited ones. */
TOCSIN_API bool tocsin_actor_is(const tocsin_engine *engine, const char *actor, const char *conditions);

/* Whether tocsin_play_action would find an `<on>`, even a silent one, under `conditions`, which may be NULL. */
TOCSIN_API bool tocsin_actor_has_action(tocsin_engine *engine, const char *actor, const char *action,
                                        const char *conditions);

TOCSIN_END_DECLS

#endif
