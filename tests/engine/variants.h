/* Runs tests once for each path that a voice can take: resident or streamed, mono or stereo, at the engine's rate or
 * resampled, mixed or virtual. Files are stretched by the variant's pitch, so every variant keeps the same time:
 *
 *   one.wav                 1 s of RIG_LEVEL
 *   quiet.wav               1 s of silence
 *   x.wav, y.wav, z.wav     0.1 s of RIG_A, RIG_B and RIG_C
 *
 * A group takes the variant from the class `v`, which also has a beat of BEAT_FRAMES and a bar of BAR_FRAMES. A group
 * that another plays, as a layer or as its start or stop sound, takes it from that one and must have no class. */
#ifndef TOCSIN_TESTS_VARIANTS_H
#define TOCSIN_TESTS_VARIANTS_H

#include "support/rig.h"

#define SECOND INT64_C(48000)
#define BEAT_FRAMES INT64_C(6000)
#define BAR_FRAMES INT64_C(18000)
#define SHORTEST_FADE_FRAMES INT64_C(240)
/* How far a resampled file may ring to either side of its start and its end. */
#define RINGING_FRAMES INT64_C(96)

typedef struct voice_variant {
    const char *name;
    uint32_t rate_hz, channels;
    int pitch;
    bool is_streamed, is_virtual;
} voice_variant;

/* That of the running test. */
extern voice_variant variant;

/* For main. The first argument of the program, if any, is a pattern for names such as "a_test (streamed)". */
#define RUN_IN_EACH_VARIANT(tests, argument_count, arguments)                                                          \
    run_in_each_variant(tests, COUNT(tests), (argument_count) > 1 ? (arguments)[1] : NULL)
int run_in_each_variant(const struct CMUnitTest *tests, size_t count, const char *pattern);

/* Adds a file that plays for `frames` of output, and whose level runs in a line between the two given. */
void variant_write(const char *name, int64_t frames, double first_level, double end_level);

/* As rig_open, with the class `v` and the groups `one`, `x`, `y` and `z`, which play those files. */
void variant_open(const char *xml);

/* Runs until a call with TOCSIN_NOW takes effect at `frame`. */
void run_until_now_is(int64_t frame);

/* Changes the music at a point, with no crossfade. */
tocsin_sound change_music(const char *name, tocsin_sync sync);

/* The left channel is at `level`, or silent in a virtual variant. A resampler's ringing at the edges is allowed for. */
#define assert_heard(first, end, level) variant_check_heard(first, end, level, __FILE__, __LINE__)
void variant_check_heard(int64_t first, int64_t end, double level, const char *file, int line);

/* Exact, or within one frame in a variant that resamples. */
#define assert_frame(frame, expected) assert_near((double)(frame), (double)(expected), variant_resamples())
bool variant_resamples(void);

/* How often a file started, and the frame of one of those starts, counted from 0. */
size_t starts_of(const char *file);
int64_t start_frame(const char *file, size_t index);
/* Fails if the sound has not ended. */
const tocsin_event *end_of(tocsin_sound sound);

#endif
