/* Four threads call one engine, while a fifth updates it and a sixth renders. tools/sanitize.sh runs this under
 * ThreadSanitizer. cmocka is for the main thread alone, so the others count what went wrong. */
#include "base/random.h"
#include "base/thread.h"
#include "support/rig.h"
#include "tocsin/scene.h"

enum {
    THREADS = 4,
    BLOCK_FRAMES = 128,
    MOST_FRAMES = 1 << 20,
};

typedef struct job {
    tocsin_thread thread;
    void (*run)(struct job *self);
    uint64_t number; /* from 1 */
    tocsin_random random;
} job;

static struct {
    job jobs[THREADS];
    atomic_int running, faults;
    atomic_int fault_line;
    atomic_long updates;
} crew;

static void check(bool holds, int line) {
    if (holds)
        return;
    crew.faults++;
    crew.fault_line = line;
}

#define CHECK(condition) check(condition, __LINE__)

static void run_job(void *argument) {
    job *self = argument;
    self->run(self);
    crew.running--;
}

static void start_jobs(size_t count, void (*run)(job *self)) {
    crew.running = (int)count;
    crew.faults = 0;
    for (size_t i = 0; i < count; i++) {
        crew.jobs[i] = (job){.run = run, .number = i + 1, .random = {i + 1}};
        assert_true(tocsin_thread_start(&crew.jobs[i].thread, run_job, &crew.jobs[i]));
    }
}

static void join_jobs(size_t count) {
    for (size_t i = 0; i < count; i++)
        tocsin_thread_join(&crew.jobs[i].thread);
    if (crew.faults)
        fail_msg("%d checks failed, the last at line %d", crew.faults, crew.fault_line);
}

/* Lets the others in, so that calls interleave on a machine of any speed. */
static void await_update(void) {
    for (const long seen = crew.updates; crew.updates == seen;)
        tocsin_sleep_ms(0);
}

static struct {
    tocsin_thread thread;
    float samples[2 * MOST_FRAMES];
    atomic_long frames, held_frames; /* it stops so far short of MOST_FRAMES */
    atomic_bool stops;
} device;

/* It keeps to a few blocks for each update, so that the run's length does not depend on who gets the processor. */
static void run_device(void *unused) {
    (void)unused;
    for (const long first_update = crew.updates; !device.stops; tocsin_sleep_ms(0)) {
        const long allowed = (crew.updates - first_update + 1) * 2 * BLOCK_FRAMES;
        if (device.frames < allowed && device.frames < MOST_FRAMES - device.held_frames) {
            tocsin_render(rig.engine, device.samples + 2 * device.frames, BLOCK_FRAMES);
            device.frames += BLOCK_FRAMES;
        }
    }
}

static void run_game(void (*run)(job *self)) {
    device.frames = 0;
    device.stops = false;
    assert_true(tocsin_thread_start(&device.thread, run_device, NULL));
    start_jobs(THREADS, run);
    while (crew.running) {
        rig_update();
        /* This is read first, since the device may use up its new allowance at once. */
        const long frames = device.frames;
        crew.updates++;
        while (device.frames == frames && frames < MOST_FRAMES)
            tocsin_sleep_ms(0);
    }
    device.stops = true;
    tocsin_thread_join(&device.thread);
    join_jobs(THREADS);
    rig.first_frame = rig.frame = device.frames;
}

static const char xml[] =
    "<parameter name='heat'/><snapshot name='dull'><set bus='sound' low_pass='900'/></snapshot>"
    "<group name='hum' looping='yes' gain='0.1' pitch='0.9..1.1' gain_by='heat 0:0.5 1:1'><file>tone.wav</file></group>"
    "<group name='hit' gain='0.1..0.3' limit='6'><file>a.wav</file><file>b.wav</file>"
    "<file when='side=red'>c.wav</file></group>"
    "<group name='long' stream='yes' gain='0.1'><file>noise.wav</file></group>"
    "<group name='tick' gain='0.001'><file>a.wav</file></group>"
    "<group name='theme' class='music' looping='yes' tempo='600' gain='0.1'><file>tone.wav</file></group>"
    "<actor name='ox'><on action='call' play='hit'/></actor>";

static float unit(job *self) {
    return tocsin_random_unit(&self->random);
}

/* Nobody else touches this thread's emitter, so it must read back just what it set. */
static void steer_emitter(job *self, tocsin_emitter emitter) {
    tocsin_engine *engine = rig.engine;
    const float value = unit(self);
    const char *side = value < 0.5F ? "red" : "blue";
    char text[16];
    tocsin_reading reading;
    tocsin_target_status status;
    tocsin_emitter_move(engine, emitter, (tocsin_vec3){value, 0, -2});
    tocsin_emitter_set_velocity(engine, emitter, (tocsin_vec3){0, 0, value});
    CHECK(!tocsin_set_parameter(engine, emitter, "heat", value));
    CHECK(!tocsin_set_gain(engine, tocsin_on_emitter(emitter), value, 0, TOCSIN_NOW));
    CHECK(!tocsin_emitter_set_conditions(engine, emitter, value < 0.5F ? "side=red" : "side=blue"));
    CHECK(tocsin_get_parameter(engine, emitter, "heat", &reading) && reading.target == value);
    CHECK(tocsin_get_target_status(engine, tocsin_on_emitter(emitter), &status) && status.gain.target == value);
    CHECK(tocsin_get_condition(engine, emitter, "side", text, sizeof text) && strcmp(text, side) == 0);
}

static void steer_what_is_shared(job *self) {
    tocsin_engine *engine = rig.engine;
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position.x = unit(self);
    tocsin_sound_info infos[8];
    tocsin_sound music;
    CHECK(!tocsin_set_listener(engine, 0, &listener));
    CHECK(!tocsin_set_snapshot(engine, "dull", unit(self)));
    CHECK(!tocsin_set_gain(engine, tocsin_on_bus("music"), unit(self), 0.01F, TOCSIN_NOW));
    CHECK(!tocsin_play_music(engine, "theme", NULL, &music));
    CHECK(tocsin_list_sounds(engine, tocsin_on_bus("master"), infos, COUNT(infos)) && *infos[0].group);
    CHECK(tocsin_get_stats(engine).sounds);
}

static void make_calls(job *self) {
    tocsin_engine *engine = rig.engine;
    for (int life = 0; life < 8; life++) {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.emitter = tocsin_emitter_create(engine, (tocsin_vec3){0, 0, -2});
        const tocsin_sound hum = tocsin_play(engine, "hum", &desc);
        for (int turn = 0; turn < 12; turn++) {
            steer_emitter(self, desc.emitter);
            const tocsin_sound hit = tocsin_play_id(engine, tocsin_find_name(engine, turn ? "hit" : "long"), &desc);
            tocsin_play_action(engine, "ox", "call", &desc);
            CHECK(!tocsin_set_pitch(engine, tocsin_on_sound(hum), 0.5F + unit(self), 0.01F, TOCSIN_NOW));
            CHECK(!tocsin_set_paused(engine, tocsin_on_sound(hum), turn % 4 == 1, TOCSIN_NOW));
            CHECK(!tocsin_set_properties(engine, tocsin_on_sound(hum), turn % 2 ? "low_pass=800" : "low_pass=4000"));
            CHECK(tocsin_is_playing(engine, hum));
            if (unit(self) < 0.7F)
                await_update();
            tocsin_get_position(engine, hit, &(tocsin_position){0});
            CHECK(!(turn % 2 ? tocsin_stop(engine, tocsin_on_sound(hit), 0, TOCSIN_NOW)
                             : tocsin_seek(engine, tocsin_on_sound(hit), 0.05, TOCSIN_NOW)));
        }
        steer_what_is_shared(self);
        tocsin_emitter_destroy(engine, desc.emitter);
    }
}

static void make_calls_and_load(job *self) {
    char name[16];
    snprintf(name, sizeof name, "own%d", (int)self->number);
    CHECK(!tocsin_define(rig.engine, name, "<bus name='hall'><reverb/></bus>"));
    CHECK(!tocsin_preload(rig.engine, "level.wav"));
    make_calls(self);
    tocsin_suspend(rig.engine);
    CHECK(!tocsin_unload(rig.engine, name));
    tocsin_resume(rig.engine);
    make_calls(self);
}

static void four_threads_play_steer_ask_and_load(void **state) {
    (void)state;
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.voices = 16;
    rig_open_with(desc, xml);
    /* The run may be over before a slow disk has opened a file, so the clips that it plays are read first. */
    assert_ok(tocsin_preload(rig.engine, "h*"));
    for (rig_update(); tocsin_get_stats(rig.engine).loading; rig_update())
        tocsin_sleep_ms(1);
    run_game(make_calls_and_load);
    assert_true(rig_events(TOCSIN_EVENT_START) > 100);
    assert_null(rig_event_after_end());
    assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW));
    for (int tries = 0; tocsin_get_stats(rig.engine).sounds; tries++) {
        assert_true(tries < 1000);
        rig_skip(rig.frame + 800);
    }
}

static void a_recording_of_four_threads_replays_exactly(void **state) {
    (void)state;
    tocsin_scene_desc desc = tocsin_scene_defaults();
    char path[512];
    snprintf(path, sizeof path, "%s/game.scene", make_folder());
    desc.path = path;
    rig_open_recording(rig_defaults(), xml, path);
    run_game(make_calls);
    assert_ok(tocsin_stop_recording(rig.engine));

    tocsin_engine_desc settings = rig_defaults();
    tocsin_engine *engine = NULL;
    tocsin_scene *scene = NULL;
    assert_ok(tocsin_create(&settings, &engine));
    assert_ok(tocsin_scene_open(engine, &desc, &scene));
    long frames = 0, heard = 0;
    tocsin_scene_status status;
    while ((status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING) {
        float samples[2 * 800];
        tocsin_render(engine, samples, status.step_frames);
        for (size_t i = 0; i < status.step_frames && frames < device.frames; i++, frames++) {
            assert_memory_equal(samples + 2 * i, device.samples + 2 * frames, 2 * sizeof *samples);
            heard += samples[2 * i] != 0;
        }
    }
    assert_ok(status.result);
    assert_int_equal(frames, device.frames);
    assert_true(heard > frames / 2 && frames > 4000);
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
}

/* ---- Order ---- */

enum {
    TICKS = 1500
};

static void play_numbered(job *self) {
    tocsin_play_desc desc = tocsin_play_defaults();
    for (uint64_t i = 0; i < TICKS; i++) {
        desc.user_value = self->number << 32 | i;
        CHECK(tocsin_play(rig.engine, "tick", &desc).id);
        if (i % 64 == 0)
            tocsin_sleep_ms(0);
    }
}

static void each_thread_s_plays_keep_their_order_and_none_is_lost(void **state) {
    (void)state;
    rig_open(xml);
    start_jobs(THREADS, play_numbered);
    join_jobs(THREADS);
    static tocsin_sound_info infos[THREADS * TICKS];
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), infos, COUNT(infos)), COUNT(infos));
    uint64_t next[THREADS + 1] = {0};
    for (size_t i = 0; i < COUNT(infos); i++)
        assert_int_equal((uint32_t)infos[i].user_value, next[infos[i].user_value >> 32]++);
}

static void play_pairs_that_cancel(job *self) {
    (void)self;
    for (int i = 0; i < 40; i++) {
        tocsin_lock_engine(rig.engine);
        CHECK(tocsin_play(rig.engine, "short_noise.wav", NULL).id);
        tocsin_sleep_ms(0);
        CHECK(tocsin_play(rig.engine, "short_inverse.wav", NULL).id);
        CHECK(!tocsin_unlock_engine(rig.engine));
        await_update();
    }
}

static double inverse(int64_t frame) {
    return -rig_noise(frame);
}

static void calls_under_the_lock_reach_the_mixer_together(void **state) {
    (void)state;
    rig_write("short_noise.wav", 48000, 1000, rig_noise);
    rig_write("short_inverse.wav", 48000, 1000, inverse);
    rig_open("");
    run_game(play_pairs_that_cancel);
    rig_skip(rig.frame + 2000);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2 * 40 * THREADS);
    for (long i = 0; i < 2 * device.frames; i++)
        assert_near(device.samples[i], 0, 1e-6);
}

/* The lock favours a thread that has long been alone, and each thread here takes that favour from another. */
static long guarded_count;

static void count_in_long_runs(job *self) {
    for (int i = 0; i < 100000; i++) {
        tocsin_lock_engine(rig.engine);
        guarded_count++;
        tocsin_unlock_engine(rig.engine);
        if (unit(self) < 1e-4F)
            tocsin_sleep_ms(1);
    }
}

static void the_lock_excludes_as_threads_come_and_go(void **state) {
    (void)state;
    rig_open("");
    for (long round = 1; round <= 6; round++) {
        start_jobs(THREADS, count_in_long_runs);
        join_jobs(THREADS);
        assert_int_equal(guarded_count, round * THREADS * 100000);
    }
}

/* ---- Who waits for whom ---- */

static void render_and_ask_the_time(job *self) {
    (void)self;
    tocsin_render(rig.engine, device.samples, 1000);
    CHECK(tocsin_get_clock(rig.engine).rendered_frame == 1000 && device.samples[1998] == (float)RIG_LEVEL);
}

/* Were the mixer to want the lock, this would never end. */
static void the_mixer_goes_on_while_the_engine_is_locked(void **state) {
    (void)state;
    rig_open("");
    PLAY("level.wav");
    rig_update();
    tocsin_lock_engine(rig.engine);
    start_jobs(1, render_and_ask_the_time);
    join_jobs(1);
    assert_ok(tocsin_unlock_engine(rig.engine));
}

static void unlock_unasked(job *self) {
    (void)self;
    CHECK(tocsin_unlock_engine(rig.engine) == TOCSIN_ERROR_ARGUMENT);
}

static void an_unlock_without_a_lock_is_refused(void **state) {
    (void)state;
    rig_open("");
    start_jobs(1, unlock_unasked);
    join_jobs(1);
    rig_expect("had not locked the engine");
    assert_true(PLAY("level.wav").id);
}

enum {
    PUSHED_FRAMES = 20000,
    PACKET_FRAMES = 100,
};

static tocsin_sound synthesised;

static size_t push_packet(size_t first) {
    float packet[PACKET_FRAMES];
    const size_t frames = PUSHED_FRAMES - first < PACKET_FRAMES ? PUSHED_FRAMES - first : PACKET_FRAMES;
    for (size_t i = 0; i < frames; i++)
        packet[i] = (float)(first + i + 1) / 32768;
    return tocsin_stream_push(rig.engine, synthesised, packet, frames);
}

/* One thread is a synthesiser, and the others keep the engine busy with what is not heard. The device is kept behind
 * the synthesiser, so that a slow machine leaves no gap. */
static void push_a_count(job *self) {
    for (int i = 0; self->number > 1 && i < 100; i++, await_update())
        CHECK(tocsin_play(rig.engine, "silence.wav", NULL).id);
    if (self->number > 1)
        return;
    for (size_t pushed = 0; pushed < PUSHED_FRAMES; tocsin_sleep_ms(0)) {
        pushed += push_packet(pushed);
        device.held_frames = MOST_FRAMES - (long)pushed + 1000;
        tocsin_stream_status status;
        CHECK(tocsin_stream_get_status(rig.engine, synthesised, &status) &&
              status.played_frames + status.queued_frames == (int64_t)pushed);
    }
    tocsin_stream_finish(rig.engine, synthesised);
    device.held_frames = 0;
    while (tocsin_is_playing(rig.engine, synthesised))
        await_update();
}

static void open_stream(void) {
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.channels = 1;
    desc.queue_seconds = 0.1F;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &synthesised));
    rig_update();
}

static void a_synthesiser_s_thread_loses_no_sample(void **state) {
    (void)state;
    rig_open("");
    open_stream();
    device.held_frames = MOST_FRAMES;
    run_game(push_a_count);
    for (long i = 0; i < PUSHED_FRAMES; i++)
        assert_near(device.samples[2 * i] * 32768.0, (double)i + 1, 0);
}

/* An allocator that holds one thread up in the middle of its reading, as a slow disk would. */
static struct {
    atomic_uintptr_t thread;
    int allocations;
    atomic_bool is_held, may_go;
} loader;

static void *allocate_slowly(void *user, void *memory, size_t bytes) {
    (void)user;
    if (bytes && loader.thread == tocsin_thread_id() && ++loader.allocations == 20)
        for (loader.is_held = true; !loader.may_go;)
            tocsin_sleep_ms(1);
    if (bytes)
        return realloc(memory, bytes);
    free(memory);
    return NULL;
}

static void load_slowly(job *self) {
    (void)self;
    loader.thread = tocsin_thread_id();
    CHECK(!tocsin_load(rig.engine, rig_folder()));
}

/* Were the load to hold the lock, this would never end. */
static void pushes_and_updates_go_on_while_another_thread_loads(void **state) {
    (void)state;
    rig_open(xml);
    rig_close();
    tocsin_engine_desc desc = rig_defaults();
    desc.context.reallocate = allocate_slowly;
    assert_ok(tocsin_create(&desc, &rig.engine));
    start_jobs(1, load_slowly);
    while (!loader.is_held && crew.running)
        tocsin_sleep_ms(1);
    assert_true(loader.is_held);
    open_stream();
    assert_int_equal(push_packet(0), PACKET_FRAMES);
    assert_ok(tocsin_define(rig.engine, "meanwhile", "<bus name='hall'/>"));
    loader.may_go = true;
    join_jobs(1);
    assert_true(PLAY("hum", .properties = "bus=hall").id);
}

/* ---- Calls from within ---- */

static void play_many(job *self) {
    (void)self;
    for (int i = 0; i < 2000; i++)
        tocsin_stop(rig.engine, tocsin_on_sound(tocsin_play(rig.engine, "tick", NULL)), 0, TOCSIN_NOW);
}

static void events_stay_whole_while_their_reader_and_other_threads_call(void **state) {
    (void)state;
    rig_open(xml);
    for (int i = 0; i < 50; i++)
        PLAY(text_of("wrong%d", i), .gain = -1);
    rig_expect("a gain");
    tocsin_update(rig.engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(rig.engine, &count);
    assert_int_equal(count, 50);
    start_jobs(THREADS, play_many);
    for (size_t i = 0; i < count; i++) {
        assert_true(PLAY("tick").id);
        assert_string_equal(events[i].group, text_of("wrong%d", (int)i));
        tocsin_sleep_ms(0);
    }
    join_jobs(THREADS);
    assert_string_equal(events[0].group, "wrong0");
}

static void make_mistakes(job *self) {
    for (int i = 0; i < 100; i++)
        CHECK(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), -(float)self->number, 0, TOCSIN_NOW));
}

static void a_log_hears_every_thread_and_is_polled_meanwhile(void **state) {
    (void)state;
    tocsin_log *log = NULL;
    assert_ok(tocsin_log_create(NULL, 0, &log));
    tocsin_engine_desc desc = rig_defaults();
    desc.context = tocsin_log_context(log);
    assert_ok(tocsin_create(&desc, &rig.engine));
    start_jobs(THREADS, make_mistakes);
    int counts[THREADS + 1] = {0};
    for (bool is_last = false; !is_last; tocsin_sleep_ms(0)) {
        is_last = !crew.running;
        for (tocsin_log_entry entry; tocsin_log_poll(log, &entry);)
            for (int number = 1; number <= THREADS; number++)
                counts[number] += strstr(entry.message, text_of("-%d", number)) != NULL;
    }
    join_jobs(THREADS);
    tocsin_destroy(rig.engine);
    rig.engine = NULL;
    tocsin_log_destroy(log);
    for (int number = 1; number <= THREADS; number++)
        assert_int_equal(counts[number], 100);
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        RIG_TEST(four_threads_play_steer_ask_and_load),
        RIG_TEST(a_recording_of_four_threads_replays_exactly),
        RIG_TEST(each_thread_s_plays_keep_their_order_and_none_is_lost),
        RIG_TEST(calls_under_the_lock_reach_the_mixer_together),
        RIG_TEST(the_lock_excludes_as_threads_come_and_go),
        RIG_TEST(the_mixer_goes_on_while_the_engine_is_locked),
        RIG_TEST(an_unlock_without_a_lock_is_refused),
        RIG_TEST(a_synthesiser_s_thread_loses_no_sample),
        RIG_TEST(pushes_and_updates_go_on_while_another_thread_loads),
        RIG_TEST(events_stay_whole_while_their_reader_and_other_threads_call),
        RIG_TEST(a_log_hears_every_thread_and_is_polled_meanwhile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
