/* The verbs that are one call and no more, as the rows of the table of calls give them. */
#include "scene/arguments.h"

#define ENTRY(scene, call) TOCSIN_APPLY(MAKE, call, SHAPE_##scene)
#define SHAPE_VERB(verb) WRITE, verb, false
#define SHAPE_SETUP_VERB(verb) WRITE, verb, true
#define SHAPE_LINE(verb) SKIP, verb, false
#define SHAPE_LINE_BY(verb, function) SKIP, verb, false
#define SHAPE_AS(other) SKIP, NULL, false
#define SHAPE_NO_VERB SKIP, NULL, false
#define MAKE(call, action, verb, prepares) action(call, verb, prepares)
#define WRITE(call, verb, prepares) {verb, tocsin_call_run, TOCSIN_ROW(call), .is_setup = (prepares)},
#define SKIP(call, verb, prepares)

const tocsin_verb tocsin_table_verbs[] = {
#define TOCSIN_CALL(result, call, scene, ...) ENTRY(scene, call)
#include "engine/api/calls.def"
    {0},
};
