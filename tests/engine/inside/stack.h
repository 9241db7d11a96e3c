/* The engine's modules, put together by hand up to the one that is under test. There are no threads, and the files are
 * those of support/rig.h. */
#ifndef TOCSIN_TESTS_ENGINE_STACK_H
#define TOCSIN_TESTS_ENGINE_STACK_H

#include "modules.h"
#include "support/rig.h"

#include "engine/music/music.h"

#define SECOND ((int64_t)48000)
#define STEP_FRAMES ((int64_t)480)

typedef enum stack_top {
    STACK_CONTEXT, /* no module: only `context` and `watched` */
    STACK_VOICES,
    STACK_SOUNDS,
    STACK_MUSIC,
} stack_top;

typedef struct module_stack {
    tocsin_voices voices;
    tocsin_sounds sounds;
    tocsin_music music;
    tocsin_assets assets;
    tocsin_outbox outbox;
    tocsin_mix mix;
    tocsin_space space;
    tocsin_names names;
    tocsin_events events;
    tocsin_time time;
    tocsin_engine_desc desc;
    const tocsin_context *context;
    tocsin_bank *bank;
    watcher watched;
    tocsin_random random;
    stack_top top;
    float level; /* the last sample that was rendered, on the left */
} module_stack;

extern module_stack stack;

/* Closes the last stack first. `xml` is what stands inside <audio>, or NULL for no bank. */
void stack_open(stack_top top, const char *xml, uint32_t budget);
/* Fails on a leak, or on a diagnostic that stack_expect has not taken. */
void stack_close(void);
/* Fails unless `part` has been reported, and forgets all the diagnostics so far. */
void stack_expect(const char *part);

int stack_setup(void **state);
int stack_teardown(void **state);
#define STACK_TEST(test) cmocka_unit_test_setup_teardown(test, stack_setup, stack_teardown)

/* From 0 to before `count`, by a generator that each stack seeds alike. */
uint32_t stack_dice(size_t count);
/* Has the allocator refuse the next request but so many. */
void stack_refuse(long granted);

/* Renders STEP_FRAMES, and moves the present on to the mixer's. */
void stack_render(void);

/* The rest need the sounds. */

/* Updates every module, then renders and takes the reports; until `frame` has been reached. */
void stack_run(int64_t frame);
/* `properties` may be NULL. */
tocsin_plan_key stack_key(const char *name, const char *properties);
tocsin_sound_request stack_request(tocsin_plan_key key);
/* Starts a sound now, and returns its handle; or 0, with why in `*reason` unless that is NULL. */
tocsin_sound stack_play(tocsin_sound_request request, tocsin_reason *reason);
/* NULL once it has ended. */
tocsin_sound_state *stack_find(tocsin_sound sound);

#endif
