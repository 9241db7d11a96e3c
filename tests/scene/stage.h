/* A folder of generated sounds, and renders of scenes in it through the command.
 *
 * `sounds` holds these mono files at 48 kHz, and groups of the same names:
 *   level   0.25 for a second          ramp    sample i is i / 32768, for half a second
 *   click   one sample of 0.5          theme   two seconds of silence, looping, at 120 beats a minute,
 *   noise   a second, at a random              with the cues 1 "verse" at 0.5 s and 2 "chorus" at 1.5 s
 *           gain and pitch
 * and `hum` (level, looping), `stems` (hum's file in the layers `a` and `b`), `voice` (level, or ramp for
 * civ=britons), `once` (level, with a cooldown) the actor `cow`, whose `select` is `voice`, and the
 * animation `chop`, with a click at frame 4 of 10. */
#ifndef TOCSIN_TESTS_SCENE_STAGE_H
#define TOCSIN_TESTS_SCENE_STAGE_H

#include "support/command.h"

/* A cmocka group set-up. It makes the folder the current one. */
int enter_stage(void **state);

typedef struct take {
    int status;
    const char *err; /* lasts until the next run */
    uint32_t rate_hz, channels;
    size_t frames;
    float *samples; /* NULL if no file was written; lasts for the next 7 takes */
} take;

take read_take(const char *path);

/* Renders test.scene, which is `load sounds` and then the lines, to out.wav. `options` ends with NULL. */
take render_with(const char *lines, const char *const *options);
#define RENDER(lines, ...) render_with(lines, (const char *const[]){__VA_ARGS__, NULL})

/* With no options, and it must succeed without a word. */
take render(const char *lines);

float left_at(take it, size_t frame);
float right_at(take it, size_t frame);

/* The frame of the first sample that is not 0; `frames` if there is none. */
size_t first_sound(take it);

void assert_same_samples(take one, take other);

#endif
