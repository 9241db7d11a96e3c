/* The verbs that ask. Each fails its line unless the answer is the one that it expects, so a scene can be a test. With
 * them are the two that suspend the engine and wake it. */
#include "tocsin/query.h"
#include "bank/words.h"
#include "base/text.h"
#include "scene/arguments.h"

#include <math.h>

/* Lets a gain that is written in dB match one that was set as a number, and the other way round. */
#define TOLERANCE 1e-3

enum {
    WORD_BYTES = 256
};

static tocsin_result compare(const tocsin_call *call, const char *what, double found, double expected) {
    if (fabs(found - expected) <= TOLERANCE * fabs(expected))
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "%s is %g, and not %g", what, found, expected);
}

static tocsin_emitter emitter_of(const tocsin_call *call) {
    const tocsin_argument *on = tocsin_call_find(call, "on");
    return on ? on->named->emitter : (tocsin_emitter){0};
}

static tocsin_result expect_sounds(const tocsin_call *call) {
    const size_t count = tocsin_list_sounds(call->engine, call->target, NULL, 0);
    if ((double)count == call->arguments[1].number)
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "the number of sounds is %zu, and not %.0f", count,
                            call->arguments[1].number);
}

static tocsin_result expect_controls(const tocsin_call *call) {
    tocsin_target_status status;
    if (!tocsin_get_target_status(call->engine, call->target, &status))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "the target has ended, or does not exist");
    if (compare(call, "the gain", status.gain.target, tocsin_call_number(call, "gain", status.gain.target)) ||
        compare(call, "the pitch", status.pitch.target, tocsin_call_number(call, "pitch", status.pitch.target)))
        return TOCSIN_ERROR_DATA;
    if ((tocsin_call_number(call, "paused", status.paused) != 0) != status.paused)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "the target is %s", status.paused ? "paused" : "not paused");
    return TOCSIN_OK;
}

static tocsin_result expect_parameter(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    tocsin_reading value;
    if (!tocsin_get_parameter(call->engine, emitter_of(call), name, &value))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "there is no parameter \"%s\" to read", name);
    return compare(call, name, value.target, call->arguments[1].number);
}

static tocsin_result expect_snapshot(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    tocsin_reading weight;
    if (!tocsin_get_snapshot(call->engine, name, &weight))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "there is no snapshot \"%s\"", name);
    return compare(call, name, weight.target, call->arguments[1].number);
}

static tocsin_result expect_conditions(const tocsin_call *call) {
    const char *text = call->arguments[0].text;
    tocsin_failure failure;
    for (tocsin_pair pair; tocsin_next_pair(&text, true, &pair, &failure);) {
        char key[WORD_BYTES], expected[WORD_BYTES], found[WORD_BYTES];
        if (!tocsin_span_copy(pair.key, key, sizeof key) || !tocsin_span_copy(pair.value, expected, sizeof expected))
            return tocsin_call_fail(call, TOCSIN_ERROR_LIMIT, "a key or a value to expect must be under %d bytes",
                                    WORD_BYTES);
        const bool fits = tocsin_get_condition(call->engine, emitter_of(call), key, found, sizeof found) < sizeof found;
        if ((fits && tocsin_name_equals(found, expected)) == pair.negated)
            return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "the condition \"%s\" is \"%s\"", key, found);
    }
    return failure.result == TOCSIN_OK ? TOCSIN_OK : tocsin_call_fail(call, failure.result, "%s", failure.message);
}

static tocsin_result expect_beat(const tocsin_call *call) {
    const tocsin_argument *of = tocsin_call_find(call, "of");
    tocsin_beat now;
    if (!tocsin_get_beat(call->engine, of ? of->named->sound : (tocsin_sound){0}, &now))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no music with a tempo is being heard");
    if (now.bar == call->arguments[0].number && now.beat == call->arguments[1].number)
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "it is bar %lu, beat %lu", (unsigned long)now.bar,
                            (unsigned long)now.beat);
}

static tocsin_result suspend(const tocsin_call *call) {
    tocsin_suspend(call->engine);
    return TOCSIN_OK;
}

static tocsin_result wake(const tocsin_call *call) {
    tocsin_resume(call->engine);
    return TOCSIN_OK;
}

#define ON_EMITTER TOCSIN_OPTION("on", "EMITTER", EMITTER)

const tocsin_verb tocsin_query_verbs[] = {
    {"expect_sounds", expect_sounds, TOCSIN_FIELDS(TOCSIN_NEEDS("TARGET", TARGET), TOCSIN_NEEDS("N", WHOLE))},
    {"expect", expect_controls,
     TOCSIN_FIELDS(TOCSIN_NEEDS("TARGET", TARGET), TOCSIN_OPTION("gain", "GAIN", GAIN),
                   TOCSIN_OPTION("pitch", "PITCH", PITCH), TOCSIN_OPTION("paused", "no|yes", WORD))},
    {"expect_parameter", expect_parameter,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_NEEDS("VALUE", NUMBER), ON_EMITTER)},
    {"expect_snapshot", expect_snapshot, TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_NEEDS("WEIGHT", NUMBER))},
    {"expect_conditions", expect_conditions, TOCSIN_FIELDS(TOCSIN_NEEDS("KEY=VALUE...", TERMS), ON_EMITTER)},
    {"expect_beat", expect_beat,
     TOCSIN_FIELDS(TOCSIN_NEEDS("BAR", WHOLE), TOCSIN_NEEDS("BEAT", WHOLE), TOCSIN_OPTION("of", "SOUND", SOUND))},
    {"suspend", suspend, .fields = NULL},
    {"wake", wake, .fields = NULL},
    {0},
};
