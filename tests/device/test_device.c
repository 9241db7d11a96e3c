/* The device library against a real sound server. On a busy machine the output may drop out now and then, so each test
 * waits for one clean stretch of the recording, and none depends on how soon something happens. */
#include "server.h"

#include "tocsin/device.h"
#include "tocsin/load.h"
#include "tocsin/mix.h"
#include "tocsin/play.h"
#include "tocsin/space.h"

#if TOCSIN_SDL_VERSION == 2
#include <SDL.h>
#else
#include <SDL3/SDL.h>
#endif
#include <signal.h>

#define RATE_HZ 48000
#define LEFT_HZ 440
#define LEFT_LEVEL 0.5
#define RIGHT_HZ 1000
#define RIGHT_LEVEL 0.25
#define NOISE_FRAMES 2048

typedef struct rig {
    server server;
    watcher watched;
    tocsin_engine *engine;
    tocsin_device *device;
    int16_t noise[NOISE_FRAMES][2];
} rig;

static void write_sounds(rig *self, const char *folder) {
    static int16_t tone[RATE_HZ / 10][2];
    for (size_t i = 0; i < COUNT(tone); i++) {
        tone[i][0] = (int16_t)lrint(32768 * LEFT_LEVEL * sin(2 * PI * LEFT_HZ * (double)i / RATE_HZ));
        tone[i][1] = (int16_t)lrint(32768 * RIGHT_LEVEL * sin(2 * PI * RIGHT_HZ * (double)i / RATE_HZ));
    }
    write_wav(folder, "tone.wav", RATE_HZ, 2, tone[0], COUNT(tone));
    uint32_t state = 1;
    for (size_t i = 0; i < NOISE_FRAMES; i++) {
        for (size_t channel = 0; channel < 2; channel++) {
            state = state * 1664525 + 1013904223;
            self->noise[i][channel] = (int16_t)((int32_t)(state >> 16) - 32768);
        }
    }
    self->noise[100][0] = INT16_MIN;
    self->noise[100][1] = INT16_MAX;
    write_wav(folder, "noise.wav", RATE_HZ, 2, self->noise[0], NOISE_FRAMES);
}

static int set_up(void **state) {
    rig *const self = *state = calloc(1, sizeof *self);
    server_prepare(&self->server);
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = watch(&self->watched);
    assert_int_equal(tocsin_create(&desc, &self->engine), TOCSIN_OK);
    const char *const folder = make_folder();
    write_sounds(self, folder);
    assert_int_equal(tocsin_load(self->engine, folder), TOCSIN_OK);
    return 0;
}

static int tear_down(void **state) {
    rig *const self = *state;
    if (self->server.process) {
        kill(self->server.process, SIGCONT);
    }
    tocsin_device_close(self->device);
    server_kill(&self->server);
    tocsin_destroy(self->engine);
    const long leaked_blocks = self->watched.live_blocks;
    free(self);
    return leaked_blocks != 0;
}

static tocsin_device_status status_of(const rig *self) {
    return tocsin_device_get_status(self->device);
}

/* Its buffer is large, so that the sound stays whole while other programs take the processor. */
static tocsin_device_desc roomy(const char *name) {
    tocsin_device_desc desc = tocsin_device_defaults();
    desc.name = name;
    desc.buffer_frames = 4096;
    return desc;
}

static void await_state(const rig *self, tocsin_device_state state) {
    AWAIT(status_of(self).state == state, (void)0);
}

static void open_device(rig *self, tocsin_device_desc desc, tocsin_device_state expected) {
    assert_int_equal(tocsin_device_open(self->engine, &desc, &self->device), TOCSIN_OK);
    await_state(self, expected);
}

static void switch_device(rig *self, tocsin_device_desc desc) {
    assert_int_equal(tocsin_device_switch(self->device, &desc), TOCSIN_OK);
    await_state(self, TOCSIN_DEVICE_PLAYING);
}

static tocsin_sound play_loop(rig *self, const char *name) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes";
    const tocsin_sound sound = tocsin_play(self->engine, name, &desc);
    assert_true(sound.id != 0);
    tocsin_update(self->engine);
    return sound;
}

/* Whether one channel is a sine of that frequency and level, with everything else 30 dB down. */
static bool is_sine(const float *samples, size_t frames, uint32_t rate_hz, double hz, double level) {
    double real = 0;
    double imaginary = 0;
    double power = 0;
    for (size_t i = 0; i < frames; i++) {
        const double sample = samples[2 * i];
        real += sample * cos(2 * PI * hz * (double)i / rate_hz);
        imaginary += sample * sin(2 * PI * hz * (double)i / rate_hz);
        power += sample * sample / (double)frames;
    }
    const double found = 2 * hypot(real, imaginary) / (double)frames;
    return fabs(found - level) < 0.01 * level && power - found * found / 2 <= 1e-3 * power;
}

/* Looks at the last twentieth of a second, which holds whole cycles of both tones. */
static bool hears_tone(const rig *self, double gain) {
    const uint32_t rate_hz = self->server.rate_hz;
    const size_t window = rate_hz / 20;
    size_t frames = 0;
    float *const samples = server_recording(&self->server, &frames);
    const bool heard = frames >= window &&
                       is_sine(samples + 2 * (frames - window), window, rate_hz, LEFT_HZ, LEFT_LEVEL * gain) &&
                       is_sine(samples + 2 * (frames - window) + 1, window, rate_hz, RIGHT_HZ, RIGHT_LEVEL * gain);
    free(samples);
    return heard;
}

static void await_tone(rig *self, const char *sink, double gain) {
    server_record(&self->server, sink);
    AWAIT(hears_tone(self, gain), tocsin_update(self->engine));
}

static bool hears_noise_unchanged(const rig *self) {
    size_t frames = 0;
    float *const samples = server_recording(&self->server, &frames);
    size_t matched = 0;
    for (size_t start = 0; start + NOISE_FRAMES <= frames && matched < NOISE_FRAMES; start++) {
        const float *frame = samples + 2 * start;
        for (matched = 0; matched < NOISE_FRAMES && frame[0] * 32768 == (float)self->noise[matched][0] &&
                          frame[1] * 32768 == (float)self->noise[matched][1];
             frame += 2) {
            matched++;
        }
    }
    free(samples);
    return matched == NOISE_FRAMES;
}

static bool lists(const rig *self, const char *name) {
    tocsin_device_name names[64];
    const size_t count = tocsin_device_list(self->device, names, COUNT(names));
    for (size_t i = 0; i < count && i < COUNT(names); i++) {
        if (strcmp(names[i].text, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool plays_on(const rig *self, const char *name) {
    const tocsin_device_status status = status_of(self);
    return status.state == TOCSIN_DEVICE_PLAYING && strcmp(status.name.text, name) == 0;
}

static void assert_stream_is(const char *format) {
    assert_contains(RUN("pactl", "list", "short", "sink-inputs").out, format);
}

/* A short sound ends and a stop arrives, with nothing to play them on. */
static void assert_time_passes(rig *self) {
    AWAIT(tocsin_get_clock(self->engine).wall_clock, tocsin_update(self->engine));
    const tocsin_sound once = tocsin_play(self->engine, "tone.wav", NULL);
    const tocsin_sound loop = play_loop(self, "noise.wav");
    assert_true(tocsin_is_playing(self->engine, once));
    AWAIT(!tocsin_is_playing(self->engine, once), tocsin_update(self->engine));
    assert_true(tocsin_is_playing(self->engine, loop));
    tocsin_stop(self->engine, tocsin_on_sound(loop), 0, TOCSIN_NOW);
    AWAIT(!tocsin_is_playing(self->engine, loop), tocsin_update(self->engine));
}

static void the_tone_arrives_in_each_format_and_rate(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    tocsin_device_desc desc = roomy(NULL);
    open_device(self, desc, TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    await_tone(self, "speakers", 1);
    assert_stream_is("float32le 2ch 48000Hz");

    desc.format = TOCSIN_DEVICE_16_BIT;
    switch_device(self, desc);
    await_tone(self, "speakers", 1);
    assert_stream_is("s16le 2ch 48000Hz");

    desc.rate_hz = 96000;
    switch_device(self, desc);
    await_tone(self, "speakers", 1);
    assert_stream_is("s16le 2ch 96000Hz");
    assert_int_equal(status_of(self).rate_hz, 96000);
    assert_int_equal(status_of(self).latency_frames, status_of(self).buffer_frames);
    assert_int_equal(status_of(self).openings, 3);
}

static void a_16_bit_sound_arrives_unchanged(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    tocsin_device_desc desc = roomy(NULL);
    desc.format = TOCSIN_DEVICE_16_BIT;
    open_device(self, desc, TOCSIN_DEVICE_PLAYING);
    server_record(&self->server, "speakers");
    play_loop(self, "noise.wav");
    AWAIT(hears_noise_unchanged(self), tocsin_update(self->engine));
}

static bool is_heard_late(const rig *self, int64_t at_least_frames) {
    const tocsin_clock clock = tocsin_get_clock(self->engine);
    return !clock.wall_clock && clock.rendered_frame - clock.heard_frame >= at_least_frames;
}

static void the_engine_learns_the_latency(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    AWAIT(is_heard_late(self, 4096), tocsin_update(self->engine));
    assert_int_equal(tocsin_device_switch(self->device, NULL), TOCSIN_OK);
    await_state(self, TOCSIN_DEVICE_PLAYING);
    const tocsin_device_status status = status_of(self);
    assert_in_range(status.buffer_frames, 256, 512); /* SDL 3 lets the server take a share of it */
    assert_int_equal(status.latency_frames, 2 * status.buffer_frames);
    /* With a buffer this short, a request of the server's is often on its way at the close, which SDL 3 mishandles. */
    server_kill(&self->server);
}

static void outputs_are_listed_and_chosen(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy("Headset"), TOCSIN_DEVICE_PLAYING);
    assert_int_equal(tocsin_device_list(self->device, NULL, 0), 2);
    assert_true(lists(self, "Speakers") && lists(self, "Headset") && plays_on(self, "Headset"));
    play_loop(self, "tone.wav");
    await_tone(self, "headset", 1);

    switch_device(self, roomy("Speakers"));
    assert_true(plays_on(self, "Speakers"));
    await_tone(self, "speakers", 1);
    assert_int_equal(strlen(strchr(RUN("pactl", "list", "short", "sink-inputs").out, '\n')), 1);
}

static void plug_probe(void) {
    server_plug("probe", "Probe");
    sleep_ms(500);
}

static void the_default_stands_in_for_a_missing_output(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy("Television"), TOCSIN_DEVICE_PLAYING);
    const tocsin_device_status standing_in = status_of(self);
    assert_string_equal(standing_in.name.text, "");
    assert_string_equal(standing_in.reason, "\"Television\" is missing");
    play_loop(self, "tone.wav");

    /* SDL 2 lists the outputs and only then starts to listen for more, on a thread of low priority. */
    AWAIT(lists(self, "Probe"), plug_probe());
    const long module = server_plug("television", "Television");
    AWAIT(plays_on(self, "Television"), (void)0);
    await_tone(self, "television", 1);

    server_record(&self->server, "speakers");
    server_unplug(module);
    AWAIT(plays_on(self, "") && !lists(self, "Television"), (void)0);
    await_tone(self, "speakers", 1);
}

/* Both happen between two of the library's looks, unless the machine is busy. */
static void an_output_that_is_replugged_at_once_plays_again(void **state) {
#if TOCSIN_SDL_VERSION == 2
    /* A true SDL 2 reports the loss itself, and has a data race if it is restarted just as an output arrives. */
    SDL_version version;
    SDL_GetVersion(&version);
    if (version.patch < 50) { /* where sdl2-compat's numbers begin */
        skip();
    }
#endif
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    const long module = server_plug("television", "Television");
    open_device(self, roomy("Television"), TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    await_tone(self, "television", 1);
    AWAIT(lists(self, "Probe"), plug_probe());
    /* SDL can miss an output that arrives as it connects. Once the game has pumped, that waits for it to pump again. */
    SDL_PumpEvents();
    server_unplug(module);
    server_plug("television", "Television");
    AWAIT(status_of(self).openings > 1 && plays_on(self, "Television"), SDL_PumpEvents());
    await_tone(self, "television", 1);
}

static void the_sound_moves_on_when_the_default_is_unplugged(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    const long module = server_plug("television", "Television");
    assert_int_equal(RUN("pactl", "set-default-sink", "television").status, 0);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    await_tone(self, "television", 1);
    server_unplug(module);
    assert_int_equal(RUN("pactl", "set-default-sink", "speakers").status, 0);
    await_tone(self, "speakers", 1);
}

static void unplugging_another_output_does_not_interrupt(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    const long module = server_plug("television", "Television");
    open_device(self, roomy("Headset"), TOCSIN_DEVICE_PLAYING);
    AWAIT(lists(self, "Probe"), plug_probe());
    server_unplug(module);
    AWAIT(!lists(self, "Television"), (void)0);
    play_loop(self, "tone.wav");
    await_tone(self, "headset", 1);
    assert_int_equal(status_of(self).openings, 1);
}

enum {
    FRONT_LEFT = 1 << 0,
    FRONT_RIGHT = 1 << 1,
    CENTRE = 1 << 2,
    BACK_LEFT = 1 << 4,
    BACK_RIGHT = 1 << 5,
    SIDE_LEFT = 1 << 6,
    SIDE_RIGHT = 1 << 7,
};

/* Whether, in the last twentieth of a second, that speaker is the loudest, and all but `others` are 40 dB below it. */
static bool hears_from(const rig *self, unsigned speaker, unsigned others) {
    size_t frames = 0;
    float *const samples = server_recording(&self->server, &frames);
    const size_t window = RATE_HZ / 20;
    float peaks[8] = {0};
    for (size_t i = 0; frames >= window && i < 8 * window; i++) {
        peaks[i % 8] = fmaxf(peaks[i % 8], fabsf(samples[8 * (frames - window) + i]));
    }
    free(samples);
    unsigned loudest = 0;
    for (unsigned i = 1; i < 8; i++) {
        loudest = peaks[i] > peaks[loudest] ? i : loudest;
    }
    unsigned sounding = 0;
    for (unsigned i = 0; i < 8; i++) {
        sounding |= (unsigned)(peaks[i] > 0.01F * peaks[loudest]) << i;
    }
    return peaks[loudest] > 0.05F && 1U << loudest == speaker && !(sounding & ~(speaker | others));
}

static void each_direction_of_7_1_reaches_its_speaker(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    server_record_cinema(&self->server);
    assert_int_equal(tocsin_set_output(self->engine, TOCSIN_OUTPUT_7_1, NULL), TOCSIN_OK);
    open_device(self, roomy("Cinema"), TOCSIN_DEVICE_PLAYING);
    const bool is_folded = tocsin_get_channels(self->engine) == 6;
    const tocsin_device_status status = status_of(self);
    assert_int_equal(strstr(status.reason, "7.1 plays as 5.1") != NULL, is_folded);
#if TOCSIN_SDL_VERSION == 3
    assert_int_equal(is_folded, SDL_GetVersion() < SDL_VERSIONNUM(3, 4, 0));
#endif

    /* Given 5.1, the server fills each side speaker from the front and back ones of that side. */
    static const struct {
        double degrees;
        unsigned speaker, speaker_in_5_1, filled_in_5_1;
    } places[] = {
        {-90, SIDE_LEFT, BACK_LEFT, SIDE_LEFT},
        {90, SIDE_RIGHT, BACK_RIGHT, SIDE_RIGHT},
        {-150, BACK_LEFT, BACK_LEFT, SIDE_LEFT},
        {150, BACK_RIGHT, BACK_RIGHT, SIDE_RIGHT},
        {-30, FRONT_LEFT, FRONT_LEFT, SIDE_LEFT},
        {30, FRONT_RIGHT, FRONT_RIGHT, SIDE_RIGHT},
        {0, CENTRE, CENTRE, 0},
    };
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes";
    desc.emitter = tocsin_emitter_create(self->engine, (tocsin_vec3){0, 1, 0});
    for (size_t i = 0; i < COUNT(places); i++) {
        const double radians = places[i].degrees * PI / 180;
        tocsin_emitter_move(self->engine, desc.emitter,
                            (tocsin_vec3){2 * (float)sin(radians), 0, -2 * (float)cos(radians)});
        const tocsin_sound sound = tocsin_play(self->engine, "tone.wav", &desc);
        const unsigned speaker = is_folded ? places[i].speaker_in_5_1 : places[i].speaker;
        AWAIT(hears_from(self, speaker, is_folded ? places[i].filled_in_5_1 : 0), tocsin_update(self->engine));
        tocsin_stop(self->engine, tocsin_on_sound(sound), 0, TOCSIN_NOW);
    }
}

/* A game may or may not read SDL's events, and SDL 3 handles a loss differently when it does. */
static void survive_a_restart(rig *self, void (*each_frame)(void)) {
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    const tocsin_sound sound = play_loop(self, "tone.wav");
    await_tone(self, "speakers", 1);

    server_kill(&self->server);
    AWAIT(status_of(self).state == TOCSIN_DEVICE_ABSENT, each_frame());
    assert_time_passes(self);

    server_start(&self->server, 44100);
    AWAIT(status_of(self).state == TOCSIN_DEVICE_PLAYING, each_frame());
    await_tone(self, "speakers", 1);
    AWAIT(!tocsin_get_clock(self->engine).wall_clock, tocsin_update(self->engine));
    assert_true(tocsin_is_playing(self->engine, sound));
    tocsin_set_gain(self->engine, tocsin_on_sound(sound), 0.5F, 0, TOCSIN_NOW);
    AWAIT(hears_tone(self, 0.5), tocsin_update(self->engine));
    assert_string_equal(self->watched.text, "");
}

static void do_nothing(void) {}

static void sounds_and_handles_survive_a_restart_at_another_rate(void **state) {
    survive_a_restart(*state, do_nothing);
}

static void they_survive_in_a_game_that_pumps_events(void **state) {
    survive_a_restart(*state, SDL_PumpEvents);
}

static void poll_without_pause_until(const rig *self, tocsin_device_state state) {
    const double deadline = now_seconds() + 30;
    for (SDL_Event event; status_of(self).state != state;) {
        for (int i = 0; i < 100; i++) {
            SDL_PollEvent(&event);
        }
        assert_true(now_seconds() < deadline);
    }
}

/* With no output each switch restarts SDL's audio, as otherwise happens every two seconds. A restart that meets the
 * game within SDL's audio aborts or deadlocks. Each new device begins with a game that has not pumped yet. */
static void a_game_may_poll_events_without_pause_while_there_is_no_output(void **state) {
    rig *const self = *state;
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_EVENTS), TOCSIN_SDL_VERSION == 3);
    const tocsin_device_desc desc = roomy(NULL);
    for (int devices = 0; devices < 10; devices++) {
        tocsin_device_close(self->device);
        open_device(self, desc, TOCSIN_DEVICE_ABSENT);
        for (int restarts = 0; restarts < 20; restarts++) {
            assert_int_equal(tocsin_device_switch(self->device, &desc), TOCSIN_OK);
            poll_without_pause_until(self, TOCSIN_DEVICE_ABSENT);
        }
    }
    server_start(&self->server, RATE_HZ);
    poll_without_pause_until(self, TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    await_tone(self, "speakers", 1);
    tocsin_device_close(self->device);
    self->device = NULL;
    SDL_QuitSubSystem(SDL_INIT_EVENTS);
}

static void a_game_that_has_stopped_pumping_can_switch_and_close(void **state) {
    rig *const self = *state;
    open_device(self, roomy(NULL), TOCSIN_DEVICE_ABSENT);
    SDL_PumpEvents();
    assert_int_equal(tocsin_device_switch(self->device, NULL), TOCSIN_OK);
    await_state(self, TOCSIN_DEVICE_ABSENT);
    tocsin_device_close(self->device);
    self->device = NULL;
    assert_int_equal(SDL_WasInit(SDL_INIT_AUDIO), 0);
}

/* Nothing may be left of these when an output comes, or the tone would not be pure. */
static void assert_no_queue_fills(rig *self) {
    for (int i = 0; i < 5000; i++)
        tocsin_stop(self->engine, tocsin_on_sound(play_loop(self, "noise.wav")), 0, TOCSIN_NOW);
    AWAIT(tocsin_get_stats(self->engine).sounds == 1, tocsin_update(self->engine));
    assert_string_equal(self->watched.text, "");
}

static void time_passes_until_a_first_output_appears(void **state) {
    rig *const self = *state;
    open_device(self, roomy(NULL), TOCSIN_DEVICE_ABSENT);
    const tocsin_device_status absent = status_of(self);
    assert_contains(absent.reason, "dummy");
    assert_int_equal(absent.openings, 0);
    assert_int_equal(tocsin_device_list(self->device, NULL, 0), 0);
    play_loop(self, "tone.wav");
    assert_time_passes(self);
    assert_no_queue_fills(self);

    server_start(&self->server, RATE_HZ);
    await_state(self, TOCSIN_DEVICE_PLAYING);
    await_tone(self, "speakers", 1);

    tocsin_device_close(self->device);
    self->device = NULL;
    assert_time_passes(self);
}

static void a_suspension_lets_the_output_go_and_no_time_passes(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    await_tone(self, "speakers", 1);
    tocsin_suspend(self->engine);
    await_state(self, TOCSIN_DEVICE_SUSPENDED);
    AWAIT(!*RUN("pactl", "list", "short", "sink-inputs").out, tocsin_update(self->engine));
    const tocsin_clock asleep = tocsin_get_clock(self->engine);
    assert_true(asleep.faded_out);

    /* A switch waits for the resume. */
    const tocsin_device_desc desc = roomy("Headset");
    assert_int_equal(tocsin_device_switch(self->device, &desc), TOCSIN_OK);
    await_state(self, TOCSIN_DEVICE_SUSPENDED);
    sleep_ms(400);
    tocsin_update(self->engine);
    assert_int_equal(tocsin_get_clock(self->engine).rendered_frame, asleep.rendered_frame);
    assert_int_equal(status_of(self).openings, 1);

    /* However slowly the output opens, the wall clock does not stand in for it. */
    kill(self->server.process, SIGSTOP);
    tocsin_resume(self->engine);
    sleep_ms(400);
    tocsin_update(self->engine);
    assert_int_equal(tocsin_get_clock(self->engine).rendered_frame, asleep.rendered_frame);
    kill(self->server.process, SIGCONT);
    await_tone(self, "headset", 1);

    tocsin_suspend(self->engine);
    tocsin_resume(self->engine);
    await_tone(self, "headset", 1);
    tocsin_suspend(self->engine);
    await_state(self, TOCSIN_DEVICE_SUSPENDED);
}

static void a_server_that_restarts_during_a_suspension_is_found_again(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    tocsin_suspend(self->engine);
    await_state(self, TOCSIN_DEVICE_SUSPENDED);
    server_kill(&self->server);
    server_start(&self->server, RATE_HZ);
    tocsin_resume(self->engine);
    await_tone(self, "speakers", 1);
}

static void a_frozen_server_does_not_hold_up_the_game(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    play_loop(self, "tone.wav");
    kill(self->server.process, SIGSTOP);
    const tocsin_device_desc desc = roomy("Headset");
    assert_int_equal(tocsin_device_switch(self->device, &desc), TOCSIN_OK);
    assert_time_passes(self);
    assert_int_equal(status_of(self).state, TOCSIN_DEVICE_OPENING);
    assert_true(lists(self, "Headset"));

    kill(self->server.process, SIGCONT);
    await_tone(self, "headset", 1);
}

static void signals_and_the_games_events_are_left_alone(void **state) {
    rig *const self = *state;
    signal(SIGINT, SIG_DFL);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_ABSENT);
    assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL);

    SDL_InitSubSystem(SDL_INIT_EVENTS);
    SDL_Event event = {.type = SDL_RegisterEvents(1)};
    SDL_PushEvent(&event);
    server_start(&self->server, RATE_HZ);
    await_state(self, TOCSIN_DEVICE_PLAYING);
    tocsin_device_close(self->device);
    self->device = NULL;
    assert_true(SDL_HasEvent(event.type));
    SDL_QuitSubSystem(SDL_INIT_EVENTS);
    assert_int_equal(SDL_WasInit(SDL_INIT_AUDIO | SDL_INIT_EVENTS), 0);
}

/* The game then keeps SDL's audio running, so stopping it does not close the output. */
static void closing_frees_the_output_in_a_game_that_holds_sdls_audio(void **state) {
    rig *const self = *state;
    server_start(&self->server, RATE_HZ);
    open_device(self, roomy(NULL), TOCSIN_DEVICE_PLAYING);
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_AUDIO), TOCSIN_SDL_VERSION == 3);
    tocsin_device_close(self->device);
    self->device = NULL;
    AWAIT(!*RUN("pactl", "list", "short", "sink-inputs").out, (void)0);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

static void assert_refused(rig *self, tocsin_engine *engine, tocsin_device_desc desc, const char *message) {
    assert_int_equal(tocsin_device_open(engine, &desc, &self->device), TOCSIN_ERROR_ARGUMENT);
    assert_null(self->device);
    assert_contains(self->watched.text, message);
}

static void a_wrong_description_is_refused_with_its_cause(void **state) {
    rig *const self = *state;
    char long_name[300] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    assert_refused(self, self->engine, roomy(long_name), "name must be under 256 bytes");
    assert_refused(self, self->engine,
                   (tocsin_device_desc){sizeof(tocsin_device_desc), .rate_hz = 44, .buffer_frames = 512}, "Hz, not 44");
    assert_refused(self, self->engine, (tocsin_device_desc){sizeof(tocsin_device_desc), .buffer_frames = 65536},
                   "frames, not 65536");
    assert_refused(self, self->engine,
                   (tocsin_device_desc){sizeof(tocsin_device_desc), .format = 7, .buffer_frames = 512},
                   "float or 16-bit");

    tocsin_engine_desc offline_desc = *tocsin_get_desc(self->engine);
    offline_desc.threads = false;
    tocsin_engine *offline = NULL;
    assert_int_equal(tocsin_create(&offline_desc, &offline), TOCSIN_OK);
    assert_refused(self, offline, tocsin_device_defaults(), "made with threads");
    tocsin_destroy(offline);

    self->watched.refuse_allocation = self->watched.allocations + 1;
    assert_int_equal(tocsin_device_open(self->engine, NULL, &self->device), TOCSIN_ERROR_MEMORY);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* An argument picks the tests whose names match it. */
int main(int argc, char **argv) {
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    const struct CMUnitTest tests[] = {
        TEST(the_tone_arrives_in_each_format_and_rate),
        TEST(a_16_bit_sound_arrives_unchanged),
        TEST(the_engine_learns_the_latency),
        TEST(outputs_are_listed_and_chosen),
        TEST(the_default_stands_in_for_a_missing_output),
        TEST(an_output_that_is_replugged_at_once_plays_again),
        TEST(the_sound_moves_on_when_the_default_is_unplugged),
        TEST(unplugging_another_output_does_not_interrupt),
        TEST(each_direction_of_7_1_reaches_its_speaker),
        TEST(sounds_and_handles_survive_a_restart_at_another_rate),
        TEST(they_survive_in_a_game_that_pumps_events),
        TEST(a_game_may_poll_events_without_pause_while_there_is_no_output),
        TEST(a_game_that_has_stopped_pumping_can_switch_and_close),
        TEST(time_passes_until_a_first_output_appears),
        TEST(a_suspension_lets_the_output_go_and_no_time_passes),
        TEST(a_server_that_restarts_during_a_suspension_is_found_again),
        TEST(a_frozen_server_does_not_hold_up_the_game),
        TEST(signals_and_the_games_events_are_left_alone),
        TEST(closing_frees_the_output_in_a_game_that_holds_sdls_audio),
        TEST(a_wrong_description_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
