/* What must not change the samples, on seeded random input. TOCSIN_SEEDS sets how many seeds each property takes. */
#include "codec/fixtures.h"
#include "fuzz/calls.h"
#include "genie/install.h"
#include "scene/call_table.h"
#include "support/rig.h"
#include "tocsin/bank.h"
#include "tocsin/scene.h"

static uint64_t seed_count(long usual) {
    return (uint64_t)setting("TOCSIN_SEEDS", usual);
}

static uint32_t draw(uint64_t *state, uint32_t below) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % below;
}

/* What one engine rendered, and a hash of its events. */
typedef struct take {
    float *samples;
    size_t count;
    uint64_t events;
    tocsin_engine *engine;
    watcher watched;
} take;

static take *begin(tocsin_engine_desc desc, tocsin_source_desc source) {
    take *made = calloc(1, sizeof *made);
    desc.context = watch(&made->watched);
    assert_ok(tocsin_create(&desc, &made->engine));
    tocsin_bank *bank = NULL;
    if (tocsin_bank_load(&desc.context, NULL, &source, &bank) != TOCSIN_OK)
        fail_msg("%s", made->watched.text);
    assert_ok(tocsin_set_bank(made->engine, bank));
    tocsin_bank_release(bank);
    return made;
}

/* Updates, and renders in blocks of `block_frames` or, for 0, of any size. */
static void record(take *into, size_t frames, size_t block_frames) {
    static uint64_t cuts;
    tocsin_update(into->engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(into->engine, &count);
    for (size_t i = 0; i < count; i++) /* a sum, since those of one frame have no order */
        into->events += ((uint64_t)events[i].frame * 16 + 1) * (events[i].kind * 64 + events[i].reason * 2 + 1);
    const size_t channels = tocsin_get_channels(into->engine);
    float *grown = realloc(into->samples, (into->count + frames * channels + 1) * sizeof *grown);
    assert_non_null(grown);
    into->samples = grown;
    while (frames) {
        const size_t wanted = block_frames ? block_frames : 1 + draw(&cuts, 200),
                     cut = wanted < frames ? wanted : frames;
        tocsin_render(into->engine, into->samples + into->count, cut);
        into->count += cut * channels;
        frames -= cut;
    }
}

static void end(take *made) {
    tocsin_destroy(made->engine);
    assert_int_equal(made->watched.live_blocks, 0);
    free(made->samples);
    free(made);
}

/* Ends `other`. Returns the energy. */
static double compare(const take *one, take *other, const char *what) {
    double energy = 0;
    assert_int_equal(one->count, other->count);
    for (size_t i = 0; i < one->count; i++) {
        if (one->samples[i] != other->samples[i])
            fail_msg("%s: frame %zu is %.9g, and then %.9g", what, i / tocsin_get_channels(one->engine),
                     one->samples[i], other->samples[i]);
        energy += one->samples[i] * one->samples[i];
    }
    if (one->events != other->events)
        fail_msg("%s: the events differ", what);
    end(other);
    return energy;
}

static take *make_calls(uint64_t seed, tocsin_source_desc source, size_t block_frames) {
    static const uint32_t rates_hz[] = {22050, 48000, 8000};
    uint8_t data[1200];
    call_write_noise(data, sizeof data, seed);
    tocsin_engine_desc desc = rig_defaults();
    desc.seed = seed;
    desc.rate_hz = rates_hz[seed % 3];
    desc.output = (tocsin_output)(seed % 4);
    desc.voices = seed % 5 ? 32 : 3;
    take *made = begin(desc, source);
    caller game = {data, data + sizeof data, made->engine, .source = source, .is_tame = true};
    assert_ok(tocsin_strategy_create(made->engine, NULL, &game.strategy));
    while (game.next < game.end) {
        call_once(&game);
        const uint8_t pace = call_byte(&game);
        if (pace % 2)
            record(made, (size_t)pace * 2, block_frames);
    }
    tocsin_strategy_destroy(game.strategy);
    return made;
}

static void any_calls_give_the_same_samples_at_any_block_size(void **state) {
    (void)state;
    const tocsin_source_desc source = bundle_source(bundle_sample("tocsin"), "sounds");
    double energy = 0;
    for (uint64_t seed = 0; seed < seed_count(40); seed++) {
        take *whole = make_calls(seed, source, SIZE_MAX);
        energy += compare(whole, make_calls(seed, source, 0), text_of("seed %d, in any blocks", (int)seed));
        if (seed % 4 == 0)
            compare(whole, make_calls(seed, source, 1), text_of("seed %d, a frame at a time", (int)seed));
        end(whole);
    }
    assert_true(energy > 1);
}

static take *record_calls(uint64_t seed, bool is_tame, const char *source, const char *path) {
    uint8_t data[2000];
    call_write_noise(data, sizeof data, seed);
    take *made = calloc(1, sizeof *made);
    tocsin_engine_desc desc = rig_defaults();
    desc.context = watch(&made->watched);
    desc.seed = seed;
    desc.rate_hz = 8000;
    assert_ok(tocsin_create_recording(&desc, path, &made->engine));
    assert_ok(tocsin_load(made->engine, source));
    caller game = {data,
                   data + sizeof data,
                   made->engine,
                   .source = {.path = source},
                   .folder = source,
                   .is_tame = is_tame,
                   .is_recordable = true};
    assert_ok(tocsin_strategy_create(made->engine, NULL, &game.strategy));
    while (game.next < game.end) {
        call_once(&game);
        const uint8_t pace = call_byte(&game);
        if (pace % 2)
            record(made, pace, SIZE_MAX);
    }
    tocsin_strategy_destroy(game.strategy);
    assert_ok(tocsin_stop_recording(made->engine));
    return made;
}

/* Returns the energy. */
static double assert_replays(const take *recorded, const char *path) {
    static watcher watched;
    tocsin_engine_desc desc = rig_defaults();
    desc.context = watch(&watched);
    tocsin_scene_describe_engine(path, &desc);
    tocsin_engine *engine = NULL;
    tocsin_scene *scene = NULL;
    assert_ok(tocsin_create(&desc, &engine));
    if (tocsin_scene_open(engine, &(tocsin_scene_desc){sizeof(tocsin_scene_desc), .path = path}, &scene) != TOCSIN_OK)
        fail_msg("%s", watched.text);
    double energy = 0;
    size_t count = 0;
    for (tocsin_scene_status status; (status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING;) {
        float samples[2 * 200];
        tocsin_render(engine, samples, status.step_frames);
        for (size_t i = 0; i < 2 * status.step_frames && count < recorded->count; i++, count++) {
            if (samples[i] != recorded->samples[count])
                fail_msg("%s: frame %zu is %.9g, and was %.9g", path, count / 2, samples[i], recorded->samples[count]);
            energy += samples[i] * samples[i];
        }
    }
    assert_int_equal(count, recorded->count);
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
    return energy;
}

static void any_calls_give_the_same_samples_from_their_recording(void **state) {
    (void)state;
    const char *folder = make_folder(), *source = make_folder();
    bundle_write(bundle_sample("tocsin"), source);
    /* Such a draw goes by the emitter's handle, which a replay may give from another slot. */
    char *groups = read_file(text_of("%s/audio_group.xml", source), NULL);
    memset(strstr(groups, "draw=\"emitter\""), ' ', strlen("draw=\"emitter\""));
    write_text(source, "audio_group.xml", groups);
    free(groups);
    bool is_recorded[TOCSIN_CALL_COUNT] = {[TOCSIN_CALL_set_live_reload] = true}; /* whose loads are */
    double energy = 0;
    for (uint64_t seed = 0; seed < seed_count(40); seed++) {
        char path[512];
        snprintf(path, sizeof path, "%s/%d.scene", folder, (int)seed);
        /* Absurd calls must leave a scene that runs, but it cuts their times to the longest that it can say. */
        const bool is_tame = seed % 4;
        take *recorded = record_calls(seed, is_tame, source, path);
        recorded->count = is_tame ? recorded->count : 0;
        energy += assert_replays(recorded, path);
        end(recorded);
        char *text = read_file(path, NULL);
        for (size_t i = 0; i < TOCSIN_CALL_COUNT; i++)
            is_recorded[i] |= !tocsin_call_rows[i].verb || strstr(text, text_of("f %s ", tocsin_call_rows[i].verb));
        free(text);
    }
    assert_true(energy > 1);
    for (size_t i = 0; i < TOCSIN_CALL_COUNT; i++)
        if (!is_recorded[i])
            fail_msg("%s was never recorded: does it have its TOCSIN_NOTE?", tocsin_call_rows[i].function);
}

static tocsin_source_desc convert(tocsin_source_desc source) {
    take *loaded = begin(rig_defaults(), source);
    const char *folder = make_folder();
    assert_ok(tocsin_bank_convert(NULL, tocsin_get_bank(loaded->engine), folder, NULL, NULL));
    end(loaded);
    return (tocsin_source_desc){.path = folder};
}

static const char *draw_name(uint64_t *state, const tocsin_bank *bank, tocsin_definition_kind kind) {
    uint32_t count = 0;
    while (tocsin_bank_name(bank, kind, count))
        count++;
    return count ? tocsin_bank_name(bank, kind, draw(state, count)) : NULL;
}

/* Plays groups, actions and animations that `names` has. */
static take *play_anything(uint64_t seed, tocsin_source_desc source, const tocsin_bank *names) {
    static const char *const actions[] = {"select", "move", "walk", "death", "attack", "trained"};
    static const char *const conditions[] = {"", "civ=1", "civ=2", "lang=latin", "owner=other", "owner=self"};
    tocsin_engine_desc desc = rig_defaults();
    desc.seed = seed;
    take *made = begin(desc, source);
    tocsin_animator *animator = NULL;
    assert_ok(tocsin_animator_create(made->engine, NULL, &animator));
    tocsin_entity entity = {.by_fraction = true, .position = {1, 0, -2}};
    for (int step = 0; step < 40; step++) {
        tocsin_play_desc play = tocsin_play_defaults();
        const float reach = draw(&seed, 2) ? 1 : 0.02F;
        play.emitter = tocsin_emitter_create(made->engine, (tocsin_vec3){reach * (float)draw(&seed, 300), 0, -1});
        play.conditions = conditions[draw(&seed, COUNT(conditions))];
        tocsin_play(made->engine, draw_name(&seed, names, TOCSIN_DEFINITION_GROUP), &play);
        entity.actor = draw_name(&seed, names, TOCSIN_DEFINITION_ACTOR);
        if (entity.actor)
            tocsin_play_action(made->engine, entity.actor, actions[draw(&seed, COUNT(actions))], &play);
        const char *animation = draw_name(&seed, names, TOCSIN_DEFINITION_ANIMATION);
        if (animation && step % 4 == 0)
            entity.animation = tocsin_animator_find(animator, animation);
        entity.fraction = (float)(step % 4) * 0.3F;
        tocsin_animate(animator, &entity, 1);
        record(made, 300, SIZE_MAX);
    }
    tocsin_animator_destroy(animator);
    return made;
}

static void check_conversion(tocsin_source_desc source) {
    const tocsin_source_desc converted = convert(source);
    for (uint64_t seed = 0; seed < seed_count(6); seed++) {
        take *names = begin(rig_defaults(), source);
        take *before = play_anything(seed, source, tocsin_get_bank(names->engine));
        take *after = play_anything(seed, converted, tocsin_get_bank(names->engine));
        assert_true(compare(before, after, text_of("%s, seed %d", source.path, (int)seed)) > 0);
        end(before);
        end(names);
    }
}

static void every_format_gives_the_same_samples_after_convert(void **state) {
    (void)state;
    static const char *const samples[] = {"tocsin", "0ad", "quake", "doom"};
    for (size_t i = 0; i < COUNT(samples); i++)
        check_conversion(bundle_source(bundle_sample(samples[i]), samples[i]));
    const char *install = make_folder();
    write_install(install, "", 41);
    check_conversion((tocsin_source_desc){.path = install});

    const tocsin_source_desc source = bundle_source(bundle_sample("tocsin"), "sounds"), converted = convert(source);
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        take *before = make_calls(seed, source, SIZE_MAX);
        compare(before, make_calls(seed, converted, SIZE_MAX), text_of("calls of seed %d", (int)seed));
        end(before);
    }
}

/* A play with a random start, trim, loop and seek. The loop is a whole number of periods, and often only a few. */
static take *play_file(uint64_t seed, const char *folder, const char *name, float pitch, uint32_t period_frames,
                       const char *stream) {
    take *made = begin(rig_defaults(), (tocsin_source_desc){.path = folder});
    tocsin_play_desc play = tocsin_play_defaults();
    const uint32_t trims = draw(&seed, 2), trim = trims * draw(&seed, 500), loop_start = 500 + draw(&seed, 5000);
    const uint32_t most_periods = draw(&seed, 2) ? 14000 / period_frames : 20;
    const uint32_t loop_end = loop_start + period_frames * (1 + draw(&seed, most_periods)), loops = draw(&seed, 2);
    play.properties = text_of("stream=%s looping=%u trim_start=%uf loop_start=%uf loop_end=%uf %s", stream, loops, trim,
                              loop_start, loop_end, period_frames > 1 ? "fade_in=0.02 fade_out=0.02" : "");
    play.pitch = pitch;
    play.frame = draw(&seed, 1000);
    play.offset_seconds = draw(&seed, 2) * draw(&seed, 480) / 48000.0;
    const tocsin_sound sound = tocsin_play(made->engine, name, &play);
    for (uint32_t step = 0, seeks_at = 2 + draw(&seed, 60); step < 40; step++) {
        if (step == seeks_at)
            assert_ok(tocsin_seek(made->engine, tocsin_on_sound(sound), draw(&seed, 4800) / 48000.0, TOCSIN_NOW));
        record(made, 800, 0);
        if (step == 1)
            assert_int_equal(tocsin_get_stats(made->engine).streams, *stream == 'y');
    }
    assert_string_equal(made->watched.text, "");
    return made;
}

static void streamed_and_resident_are_identical_on_the_copy_path(void **state) {
    (void)state;
    static const char *const names[] = {"mono.wav", "stereo.wav", "stereo.flac"};
    const char *folder = make_folder();
    write_sweeps(folder, "mono.wav", 48000, 1, 20000);
    write_sweeps(folder, "stereo.wav", 48000, 2, 20000);
    ffmpeg(folder, "-i stereo.wav stereo.flac");
    for (uint64_t seed = 0; seed < seed_count(30); seed++) {
        take *resident = play_file(seed, folder, names[seed % 3], 1, 1, "no");
        take *streamed = play_file(seed, folder, names[seed % 3], 1, 1, "yes");
        assert_true(compare(resident, streamed, text_of("seed %d", (int)seed)) > 1);
        end(resident);
    }
}

/* The energy of the left channel below 10 kHz, of `one` less `other`, which may be NULL. */
static double low_energy(const take *one, const take *other) {
    enum {
        REACH = 48
    };
    double taps[2 * REACH + 1], energy = 0;
    for (int i = -REACH; i <= REACH; i++)
        taps[i + REACH] = (i ? sin(2 * PI * i * 10000 / 48000) / (PI * i) : 2.0 * 10000 / 48000) *
                          (0.42 + 0.5 * cos(PI * i / REACH) + 0.08 * cos(2 * PI * i / REACH));
    for (size_t at = 0; at + 2 * COUNT(taps) < one->count; at += 2) {
        double sum = 0;
        for (size_t i = 0; i < COUNT(taps); i++)
            sum += taps[i] * (one->samples[at + 2 * i] - (other ? other->samples[at + 2 * i] : 0));
        energy += sum * sum;
    }
    return energy;
}

#define PERIOD_FRAMES 301

/* Partials up to 9.9 kHz at a rate of 44.1 kHz. It repeats, since a step at a loop's seam would reach far higher. */
static double chord(int64_t frame) {
    double sum = 0;
    for (int partial = 1; partial <= 68; partial += 3)
        sum += sin(2 * PI * partial * (double)frame / PERIOD_FRAMES + partial * partial) / 40;
    return sum;
}

static void otherwise_they_agree_in_timing_and_to_70_db(void **state) {
    (void)state;
    static const char *const names[] = {"44100.wav", "22050.wav", "stereo.wav", "44100.ogg", "44100.mp3"};
    const char *folder = rig_folder();
    rig_write("44100.wav", 44100, 20000, chord);
    rig_write("22050.wav", 22050, 20000, chord);
    ffmpeg(folder, "-y -i 44100.wav -af 'pan=stereo|c0=c0|c1=-0.5*c0' stereo.wav -q:a 8 -c:a libvorbis 44100.ogg -b:a "
                   "256k 44100.mp3");
    double worst_db = -INFINITY;
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        const float pitch = seed % 3 ? powf(2, (float)rig_noise((int64_t)seed) * 8) : 1;
        take *resident = play_file(seed, folder, names[seed % 5], pitch, PERIOD_FRAMES, "no");
        take *streamed = play_file(seed, folder, names[seed % 5], pitch, PERIOD_FRAMES, "yes");
        const double error_db = 10 * log10(low_energy(resident, streamed) / low_energy(resident, NULL));
        if (!(error_db <= -70) || resident->events != streamed->events)
            fail_msg("seed %d, %s at pitch %g: they differ by %.1f dB, and the events %s", (int)seed, names[seed % 5],
                     pitch, error_db, resident->events == streamed->events ? "agree" : "differ");
        worst_db = fmax(worst_db, error_db);
        end(resident);
        end(streamed);
    }
    print_message("they differ by %.1f dB at worst\n", worst_db);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_calls_give_the_same_samples_at_any_block_size),
        cmocka_unit_test(any_calls_give_the_same_samples_from_their_recording),
        cmocka_unit_test(every_format_gives_the_same_samples_after_convert),
        cmocka_unit_test(streamed_and_resident_are_identical_on_the_copy_path),
        cmocka_unit_test(otherwise_they_agree_in_timing_and_to_70_db),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
