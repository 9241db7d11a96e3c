/* The calls that a game makes most often: ids in place of texts, arrays of moves, and the memory that plays take. */
#include "support/command.h"
#include "support/rig.h"
#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

#define SECOND ((int64_t)48000)

static const char sounds[] = "<group name='step' gain='0.5..1' pitch='0.9..1.1'><file>a</file><file>tone</file>"
                             "<file when='surface=snow'>b</file><file when='surface=mud'>c</file></group>"
                             "<group name='hum'><file>level</file></group>"
                             "<playlist name='herd' looping='yes'>"
                             "<file when='kind=ox'>a</file><file when='kind=cow'>b</file></playlist>";

static tocsin_sound play_ids(rig_call call) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.position = call.position;
    desc.conditions_id = tocsin_find_conditions(rig.engine, call.conditions);
    desc.properties_id = tocsin_find_properties(rig.engine, call.properties);
    return tocsin_play_id(rig.engine, tocsin_find_name(rig.engine, call.name), &desc);
}

/* ---- Ids ---- */

/* Plays each name with each text of conditions and of properties. */
static void play_all(tocsin_sound (*play)(rig_call)) {
    const char *const names[] = {"step", "STEP", "c.wav"};
    const char *const conditions[] = {NULL, "surface=snow", "surface=mud age=2", "surface="};
    const char *const properties[] = {NULL, "gain=0.25", "pitch=2 delay=0.01", "", "bus=music"};
    assert_ok(tocsin_set_conditions(rig.engine, "surface=mud"));
    for (size_t i = 0; i < COUNT(names) * COUNT(conditions) * COUNT(properties); i++) {
        const rig_call call = {names[i % COUNT(names)], properties[i % COUNT(properties)],
                               conditions[i % COUNT(conditions)], .position = i % 7 ? NULL : AT(3, 0, -1)};
        assert_true(play(call).id);
        rig_run(rig.frame + 1500);
    }
    rig_run(rig.frame + 3 * SECOND / 2);
}

/* To free. */
static char *spell_events(void) {
    const size_t line_bytes = 200;
    char *text = calloc(rig.event_count + 1, line_bytes), *end = text;
    for (const tocsin_event *event = rig.events; event < rig.events + rig.event_count; event++)
        end += snprintf(end, line_bytes, "%d %d %ld %s %s %.9g %.9g\n", event->kind, event->reason, (long)event->frame,
                        event->group, event->file, event->gain, event->pitch);
    return text;
}

static void a_play_by_ids_gives_the_samples_and_events_of_one_by_texts(void **state) {
    (void)state;
    rig_open(sounds);
    play_all(rig_play);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 60);
    char *by_texts = spell_events();
    float *samples = rig_take();
    rig_open(sounds);
    play_all(play_ids);
    char *by_ids = spell_events();
    assert_string_equal(by_ids, by_texts);
    assert_same_samples(samples, 0);
    free(by_ids);
    free(by_texts);
}

static void a_text_has_one_id_and_an_empty_one_has_none(void **state) {
    (void)state;
    rig_open(sounds);
    const uint32_t step = tocsin_find_name(rig.engine, "step").id;
    assert_int_not_equal(step, 0);
    assert_int_not_equal(tocsin_find_name(rig.engine, "hum").id, step);
    assert_int_equal(tocsin_find_name(rig.engine, text_of("st%s", "ep")).id, step);
    const char *const empties[] = {NULL, ""};
    for (size_t i = 0; i < COUNT(empties); i++) {
        assert_int_equal(tocsin_find_name(rig.engine, empties[i]).id, 0);
        assert_int_equal(tocsin_find_conditions(rig.engine, empties[i]).id, 0);
        assert_int_equal(tocsin_find_properties(rig.engine, empties[i]).id, 0);
    }
}

static void ids_may_be_found_before_the_load_and_outlive_each_bank(void **state) {
    (void)state;
    rig_open("");
    const tocsin_name_id name = tocsin_find_name(rig.engine, "later");
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions_id = tocsin_find_conditions(rig.engine, "kind=ox");
    desc.properties_id = tocsin_find_properties(rig.engine, "bus=far");
    assert_string_equal(rig.watched.text, "");
    assert_int_equal(tocsin_play_id(rig.engine, name, NULL).id, 0);
    rig_expect("there is no group or audio file \"later\"");

    const char *const files[] = {"b", "c"};
    for (size_t i = 0; i < COUNT(files); i++) {
        rig_reload(text_of("<bus name='far' gain='0.5'/>"
                           "<group name='later'><file>a</file><file when='kind=ox'>%s</file></group>",
                           files[i]));
        assert_true(tocsin_play_id(rig.engine, name, &desc).id);
        rig_run(rig.frame + 9600);
        assert_level(rig.frame - 7200, rig.frame - 6000, (i ? RIG_C : RIG_B) / 2);
    }

    rig_reload("");
    assert_int_equal(tocsin_play_id(rig.engine, name, NULL).id, 0);
    rig_expect("there is no group or audio file \"later\"");
    rig_run(rig.frame + 1000);
    assert_int_equal(rig_drops(TOCSIN_REASON_UNKNOWN), 2);
    assert_string_equal(rig_event(TOCSIN_EVENT_DROP, 1)->group, "later");
}

static void an_id_from_nowhere_is_reported_and_dropped(void **state) {
    (void)state;
    rig_open(sounds);
    const uint32_t strays[] = {1000, UINT32_MAX};
    for (size_t i = 0; i < COUNT(strays); i++) {
        assert_int_equal(tocsin_play_id(rig.engine, (tocsin_name_id){strays[i]}, NULL).id, 0);
        if (!i)
            rig_expect("error");
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.conditions_id.id = strays[i];
        assert_int_equal(tocsin_play(rig.engine, "hum", &desc).id, 0);
        rig_expect("the id of the conditions did not come from this engine");
        desc = tocsin_play_defaults();
        desc.properties_id.id = strays[i];
        assert_int_equal(tocsin_play(rig.engine, "hum", &desc).id, 0);
        rig_expect("the id of the properties did not come from this engine");
    }
    assert_int_equal(tocsin_play_id(rig.engine, (tocsin_name_id){0}, NULL).id, 0);
    rig_run(2000);
    assert_int_equal(rig_drops(TOCSIN_REASON_UNKNOWN), 3);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 4);
    assert_level(0, 2000, 0);
}

static void a_mistake_in_a_text_is_reported_when_its_id_is_played(void **state) {
    (void)state;
    rig_open(sounds);
    assert_true(tocsin_find_conditions(rig.engine, "nonsense").id);
    assert_true(tocsin_find_properties(rig.engine, "gian=1").id);
    assert_string_equal(rig.watched.text, "");
    assert_int_equal(play_ids((rig_call){"hum", .conditions = "nonsense"}).id, 0);
    rig_expect("nonsense");
    assert_int_equal(play_ids((rig_call){"hum", .properties = "gian=1"}).id, 0);
    rig_expect("gian");
    rig_run(1000);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 2);
}

static void a_text_goes_over_the_id_that_stands_in_for_it(void **state) {
    (void)state;
    rig_open(sounds);
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions_id = tocsin_find_conditions(rig.engine, "kind=ox");
    desc.properties_id = tocsin_find_properties(rig.engine, "gain=0.25");
    desc.conditions = "kind=cow";
    desc.properties = "";
    tocsin_play(rig.engine, "herd", &desc);
    rig_run(2000);
    assert_level(1000, 2000, RIG_B);
}

static void a_recording_of_plays_by_id_replays(void **state) {
    (void)state;
    const char *folder = make_folder();
    rig_open_recording(rig_defaults(), sounds, text_of("%s/ids.scene", folder));
    play_all(play_ids);
    assert_ok(tocsin_stop_recording(rig.engine));
    const outcome rendered = RUN_TOCSIN("render", text_of("%s/ids.scene", folder), "-o", text_of("%s/ids.wav", folder));
    assert_int_equal(rendered.status, 0);
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, text_of("%s/ids.wav", folder), &file));
    float *replayed = calloc((size_t)rig.frame, 2 * sizeof *replayed);
    assert_int_equal(tocsin_audio_file_read(file, 0, replayed, (size_t)rig.frame), rig.frame);
    tocsin_audio_file_close(file);
    assert_true(rig_peak(0, rig.frame) > RIG_A);
    assert_same_samples(replayed, 0);
}

/* ---- Moves ---- */

/* Among the emitters are a stale handle, a handle of 0 and one that is named twice, and one position is not finite. */
static void move_herd(bool as_array) {
    rig_open(sounds);
    tocsin_emitter emitters[40] = {{0}};
    tocsin_vec3 positions[COUNT(emitters)];
    for (size_t i = 1; i < COUNT(emitters); i++) {
        emitters[i] = i == 9 ? emitters[8] : tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
        PLAY("hum", .emitter = emitters[i], .gain = 0.05F);
    }
    rig_run(1000);
    tocsin_emitter_destroy(rig.engine, emitters[5]);
    for (size_t count = 0; count <= COUNT(emitters); count++) {
        for (size_t i = 0; i < count; i++)
            positions[i] = *AT(i == 3 ? NAN : (float)(5 + 16 * rig_noise((int64_t)(count * 100 + i))), 0, -1);
        if (as_array)
            tocsin_emitters_move(rig.engine, count ? emitters : NULL, count ? positions : NULL, count);
        for (size_t i = 0; !as_array && i < count; i++)
            tocsin_emitter_move(rig.engine, emitters[i], positions[i]);
        rig_run(rig.frame + 800);
    }
    rig_expect("an emitter's position must be finite");
    assert_near(rig_left(1500), rig_right(1500), 1e-6);
    assert_true(rig_right(rig.frame - 1) > 2 * rig_left(rig.frame - 1));
}

static void a_move_of_an_array_equals_single_moves(void **state) {
    (void)state;
    move_herd(false);
    float *samples = rig_take();
    move_herd(true);
    assert_same_samples(samples, 0);
}

/* ---- Memory ---- */

/* Half of the sounds are stopped before they reach the mixer, and the others once they have been heard. */
static void play_and_stop(tocsin_sound (*play)(rig_call), const rig_call calls[2], int rounds) {
    for (int round = 0; round < rounds; round++) {
        tocsin_sound played[16];
        for (size_t i = 0; i < COUNT(played); i++)
            assert_true((played[i] = play(calls[i % 2])).id);
        for (size_t i = 0; i < COUNT(played); i++) {
            if (i == COUNT(played) / 2)
                rig_skip(rig.frame + 800);
            assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(played[i]), 0, TOCSIN_NOW));
        }
    }
}

static void a_play_and_its_stop_allocate_nothing_once_warm(void **state) {
    (void)state;
    const rig_call pairs[][2] = {
        {{.name = "hum"}, {.name = "tone.wav"}},
        {{"hum", .position = AT(1, 0, 0)}, {"hum", .position = AT(-2, 0, 0)}},
        {{"step", .conditions = "surface=snow"}, {"step", .conditions = "surface=mud"}},
        {{"hum", .properties = "gain=0.5"}, {"hum", .properties = "pitch=2 bus=music"}},
    };
    for (size_t i = 0; i < 2 * COUNT(pairs); i++) {
        rig_open(sounds);
        play_and_stop(i % 2 ? play_ids : rig_play, pairs[i / 2], 12);
        const long allocations = rig.watched.allocations;
        const size_t starts = rig_events(TOCSIN_EVENT_START);
        play_and_stop(i % 2 ? play_ids : rig_play, pairs[i / 2], 40);
        assert_int_equal(rig.watched.allocations, allocations);
        assert_int_equal(rig_events(TOCSIN_EVENT_START) - starts, 40 * 8);
    }
}

/* Plays and at once stops sounds that each have a text of their own. */
static void print_texts(bool of_properties, int first, int end) {
    for (int i = first; i < end; i++) {
        const tocsin_sound sound = of_properties ? PLAY("hum", .properties = text_of("gain=0.%06d", i))
                                                 : PLAY("hum", .conditions = text_of("kind=cow serial=%d", i));
        assert_true(sound.id);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        if (i % 20 == 0)
            rig_run(rig.frame + 400);
    }
}

static void memory_stays_flat_when_each_play_has_a_new_text(void **state) {
    (void)state;
    for (int of_properties = 0; of_properties < 2; of_properties++) {
        rig_open(sounds);
        print_texts(of_properties, 1, 2000);
        const long most_bytes = rig.watched.most_bytes;
        rig.watched.most_bytes = 0;
        print_texts(of_properties, 2000, 12000);
        /* To keep the texts alone would take 500 kB. */
        assert_in_range(rig.watched.most_bytes, 1, most_bytes + 50000);
    }
}

static void sounds_and_ids_keep_their_texts_while_others_are_forgotten(void **state) {
    (void)state;
    for (int of_properties = 0; of_properties < 2; of_properties++) {
        rig_open(sounds);
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.conditions_id = tocsin_find_conditions(rig.engine, "age=2 kind=ox");
        desc.properties_id = tocsin_find_properties(rig.engine, "gain=0.25");
        PLAY("hum", .properties = "looping=yes gain=0.5");
        PLAY("herd", .conditions = "kind=ox");
        print_texts(of_properties, 1, 3000);
        assert_true(rig.frame > SECOND);
        assert_level(1000, rig.frame, RIG_LEVEL / 2 + RIG_A);
        tocsin_play(rig.engine, "herd", &desc);
        rig_run(rig.frame + 2000);
        assert_level(rig.frame - 1000, rig.frame, RIG_LEVEL / 2 + RIG_A + RIG_A / 4);
    }
}

/* ---- Unknown names ---- */

static void in_a_large_bank_the_hint_for_an_unknown_name_comes_later(void **state) {
    (void)state;
    const size_t count = 3000, group_bytes = 64;
    char *xml = calloc(count, group_bytes), *end = xml;
    for (size_t i = 0; i < count; i++)
        end += snprintf(end, group_bytes, "<group name='unit_%d'><file>a</file></group>", (int)i);
    for (int updates = 0; updates < 2; updates++) {
        rig_open("<group name='trumpet'><file>a</file></group>");
        assert_ok(tocsin_define(rig.engine, "units", xml));
        assert_int_equal(PLAY("trumpat").id, 0);
        assert_null(strstr(rig.watched.text, "did you mean"));
        rig_expect("there is no group or audio file \"trumpat\"");
        assert_int_equal(PLAY("trumpat").id, 0);
        if (updates) {
            rig_run(SECOND);
            assert_int_equal(rig_drops(TOCSIN_REASON_UNKNOWN), 2);
        } else {
            /* A game that ends first still gets it. */
            tocsin_destroy(rig.engine);
            rig.engine = NULL;
        }
        assert_int_equal(rig.watched.errors, 0);
        assert_int_equal(rig.watched.warnings, 1);
        rig_expect("\"trumpat\", did you mean \"trumpet\"?");
    }
    free(xml);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_play_by_ids_gives_the_samples_and_events_of_one_by_texts),
        RIG_TEST(a_text_has_one_id_and_an_empty_one_has_none),
        RIG_TEST(ids_may_be_found_before_the_load_and_outlive_each_bank),
        RIG_TEST(an_id_from_nowhere_is_reported_and_dropped),
        RIG_TEST(a_mistake_in_a_text_is_reported_when_its_id_is_played),
        RIG_TEST(a_text_goes_over_the_id_that_stands_in_for_it),
        RIG_TEST(a_recording_of_plays_by_id_replays),
        RIG_TEST(a_move_of_an_array_equals_single_moves),
        RIG_TEST(a_play_and_its_stop_allocate_nothing_once_warm),
        RIG_TEST(memory_stays_flat_when_each_play_has_a_new_text),
        RIG_TEST(sounds_and_ids_keep_their_texts_while_others_are_forgotten),
        RIG_TEST(in_a_large_bank_the_hint_for_an_unknown_name_comes_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
