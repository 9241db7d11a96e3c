/* One engine with no threads, and a record of all that it rendered and told the game.
 *
 * Its source is rig_folder(), to which a test may add files. These are there already, all mono at 48 kHz but the last:
 *
 *   level.wav            1 s of RIG_LEVEL
 *   a.wav, b.wav, c.wav  0.1 s of RIG_A, RIG_B and RIG_C, so that a sum tells which of them sound
 *   count.wav            0.5 s in which frame i holds i + 1, so that a sample tells the position: see rig_count
 *   tone.wav             1 s of 1 kHz, with a peak of RIG_LEVEL
 *   noise.wav            1 s of rig_noise; inverse.wav is its negative
 *   silence.wav          1 s
 *   stereo.wav           1 s of RIG_A on the left and RIG_C on the right */
#ifndef TOCSIN_TESTS_RIG_H
#define TOCSIN_TESTS_RIG_H

#include "support/support.h"

#include "tocsin/tocsin.h"

#define RIG_LEVEL 0.25
#define RIG_A (1.0 / 32)
#define RIG_B (1.0 / 16)
#define RIG_C (1.0 / 8)

typedef struct test_rig {
    tocsin_engine *engine;
    watcher watched;
    uint32_t channels;
    int64_t block_frames;  /* of each render; 512 */
    int64_t update_frames; /* between updates; a sixtieth of a second */
    float *samples;        /* interleaved, from `first_frame` to `frame` */
    int64_t first_frame, frame;
    tocsin_event *events; /* with strings of their own */
    size_t event_count;
} test_rig;

extern test_rig rig;

const char *rig_folder(void);
/* Adds a mono file, in which frame i holds sample(i) of full scale. */
void rig_write(const char *name, uint32_t rate_hz, int64_t frames, double (*sample)(int64_t frame));
double rig_noise(int64_t frame);

/* The engine's defaults, without threads. */
tocsin_engine_desc rig_defaults(void);
/* Each closes the last engine and makes a new one. `xml` is what stands inside <audio>, and must load cleanly. */
void rig_open(const char *xml);
void rig_open_with(tocsin_engine_desc desc, const char *xml);
/* The same for an engine that records to `path`, unless that is NULL. */
void rig_open_recording(tocsin_engine_desc desc, const char *xml, const char *path);
/* Swaps the definitions of the running engine. */
void rig_reload(const char *xml);
/* A copy of the engine's state, which outlasts the engine. rig_restore gives it to the present one, and frees it. */
typedef struct rig_state {
    void *data;
    size_t bytes;
} rig_state;
rig_state rig_save(void);
void rig_restore(rig_state saved);
/* Fails on a leak, or on a diagnostic that rig_expect has not taken. */
void rig_close(void);
/* Fails unless `part` has been reported, and forgets all the diagnostics so far. */
void rig_expect(const char *part);

int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_teardown(test, rig_teardown)
#define assert_ok(call) assert_int_equal(call, TOCSIN_OK)

/* As tocsin_play_desc, but that 0 stands for the default. */
typedef struct rig_call {
    const char *name, *properties, *conditions;
    tocsin_emitter emitter;
    const tocsin_vec3 *position;
    float gain, pitch;
    int64_t frame;
    double offset_seconds;
} rig_call;

tocsin_sound rig_play(rig_call call);
/* PLAY("level.wav", .properties = "looping=yes", .position = AT(1, 0, 0)) */
#define PLAY(...) rig_play((rig_call){.name = __VA_ARGS__})
#define AT(x, y, z) (&(const tocsin_vec3){x, y, z})

/* Updates, and records the events. */
void rig_update(void);
/* Updates, then renders up to `frame`, with an update after every `update_frames` and at the end. */
void rig_run(int64_t frame);
/* Renders up to `frame`, with no update. */
void rig_render(int64_t frame);
/* As rig_run, but keeps no samples from before `frame`. */
void rig_skip(int64_t frame);

double rig_sample(int64_t frame, uint32_t channel);
static inline double rig_left(int64_t frame) {
    return rig_sample(frame, 0);
}
static inline double rig_right(int64_t frame) {
    return rig_sample(frame, 1);
}
/* The frame of count.wav that the left channel holds, at gain 1; -1 for silence. */
static inline double rig_count(int64_t frame) {
    return rig_left(frame) * 32768 - 1;
}

/* These measure the left channel, from `first` to before `end`. */
double rig_peak(int64_t first, int64_t end);
/* The greatest change from one frame to the next. */
double rig_step(int64_t first, int64_t end);
/* By its rising zero crossings. */
double rig_frequency_hz(int64_t first, int64_t end);

/* Every frame of the left channel is within a millionth of `level`. */
#define assert_level(first, end, level) rig_check_level(first, end, level, __FILE__, __LINE__)
void rig_check_level(int64_t first, int64_t end, double level, const char *file, int line);

/* Closes the rig, and hands over its samples, to free. */
float *rig_take(void);
/* Compares all that was rendered with what rig_take gave, and frees that. */
#define assert_same_samples(other, tolerance) rig_check_same(other, tolerance, __FILE__, __LINE__)
void rig_check_same(float *other, double tolerance, const char *file, int line);

size_t rig_events(tocsin_event_kind kind);
size_t rig_drops(tocsin_reason reason);
/* Counted from 0. Fails if there is no such event. */
const tocsin_event *rig_event(tocsin_event_kind kind, size_t index);
/* The first event of a sound that was delivered after its end, or whose frame is later; NULL if there is none. */
const tocsin_event *rig_event_after_end(void);
/* The first letter of each file that started, in order. */
const char *rig_started(void);

#endif
