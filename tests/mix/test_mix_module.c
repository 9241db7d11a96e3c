/* The mix module on a mixer, with no engine and no voices. Effects of the game's own put the sound in and listen. */
#include "support/support.h"

#include "engine/mix/mix.h"

#define RATE 48000
#define BLOCK_FRAMES 480

#define assert_ok(result) assert_int_equal(result, TOCSIN_OK)

typedef struct harness {
    watcher watched;
    tocsin_context context;
    tocsin_time time;
    tocsin_outbox outbox;
    tocsin_mix mix;
    tocsin_bank *bank;
} harness;

static tocsin_bank *bank_of(const char *xml) {
    const size_t bytes = strlen(xml) + sizeof "<audio></audio>";
    char *text = test_malloc(bytes);
    snprintf(text, bytes, "<audio>%s</audio>", xml);
    const tocsin_memory_file file = {"audio.xml", text, bytes - 1};
    tocsin_bank *bank = NULL;
    assert_ok(
        tocsin_bank_load(NULL, NULL, &(tocsin_source_desc){.path = "test", .files = &file, .file_count = 1}, &bank));
    test_free(text);
    return bank;
}

/* Whichever bank is not bound afterwards is freed, so that a sanitizer sees any later use of it. */
static tocsin_result use_bank(harness *h, const char *xml) {
    tocsin_bank *bank = bank_of(xml);
    const tocsin_result result = tocsin_mix_bind(&h->mix, bank);
    tocsin_bank_release(result == TOCSIN_OK ? h->bank : bank);
    h->bank = result == TOCSIN_OK ? bank : h->bank;
    return result;
}

static tocsin_result set_output(harness *h, tocsin_output output) {
    bool changed = false;
    const bool differs = !h->mix.sent.graph || output != h->mix.output;
    const tocsin_result result = tocsin_mix_set_output(&h->mix, output, NULL, &changed);
    assert_int_equal(changed, differs && result == TOCSIN_OK);
    return result;
}

static harness *open_harness(const char *xml) {
    harness *h = test_calloc(1, sizeof *h);
    h->context = watch(&h->watched);
    h->time.rate_hz = RATE;
    tocsin_cadence_init(&h->time.cadence, RATE);
    tocsin_kernels kernels;
    assert_true(tocsin_kernels_pick(NULL, &kernels) && tocsin_outbox_init(&h->outbox, &h->context, RATE, &kernels));
    tocsin_mix_init(&h->mix, &h->context, &h->time, &h->outbox);
    assert_ok(use_bank(h, xml));
    assert_ok(set_output(h, TOCSIN_OUTPUT_STEREO));
    return h;
}

static void close_harness(harness *h) {
    tocsin_bank_release(h->bank);
    tocsin_outbox_destroy(&h->outbox);
    tocsin_mix_free(&h->mix);
    assert_int_equal(h->watched.live_blocks, 0);
    test_free(h);
}

static tocsin_bus_state *bus(const harness *h, const char *name) {
    return tocsin_mix_find_bus(&h->mix, name);
}

/* Updates and renders, with the bus `sounding` noted for the ducks unless it is NULL. Returns the last left sample. */
static float run_sounding(harness *h, double seconds, const char *sounding) {
    float out[BLOCK_FRAMES][2] = {{0}};
    for (long blocks = lrint(seconds * RATE / BLOCK_FRAMES); blocks; blocks--) {
        h->time.now = TOCSIN_LOAD(&h->outbox.mixer->mixed_frame);
        tocsin_cadence_update(&h->time.cadence, h->time.now, -1);
        tocsin_mix_update(&h->mix);
        if (tocsin_ducks_begin(&h->mix)) {
            if (sounding)
                tocsin_ducks_note_sounding(bus(h, sounding));
            tocsin_ducks_finish(&h->mix);
        }
        tocsin_batch *batch = tocsin_outbox_open(&h->outbox, 0, 0);
        if (batch)
            tocsin_outbox_send(&h->outbox, batch);
        tocsin_mixer_render(h->outbox.mixer, out[0], BLOCK_FRAMES, 2);
    }
    return out[BLOCK_FRAMES - 1][0];
}

static float run(harness *h, double seconds) {
    return run_sounding(h, seconds, NULL);
}

typedef struct source {
    float level;
    uint32_t channels;
    int releases;
} source;

static void add_level(void *user, float *const *planes, uint32_t channels, size_t frames) {
    source *self = user;
    assert_int_equal(self->releases, 0);
    self->channels = channels;
    for (size_t i = 0; i < frames; i++)
        planes[0][i] += self->level;
}

static void release_source(void *user) {
    ((source *)user)->releases++;
}

/* Puts a steady level into the left channel of a bus. */
static tocsin_result feed(harness *h, const char *name, source *from) {
    const tocsin_effect_callbacks callbacks = {sizeof callbacks, from, add_level, release_source};
    return tocsin_mix_set_own_effect(&h->mix, bus(h, name), "source", from ? &callbacks : NULL);
}

static void refuse_after(harness *h, long allocations) {
    h->watched.refuse_allocation = h->watched.allocations + allocations + 1;
}

static const tocsin_parameter *parameter(const harness *h, const char *name) {
    return tocsin_bank_find_parameter(h->bank, name);
}

static float value_of(const harness *h, const char *name, const tocsin_named_ramps *own) {
    return tocsin_parameter_value(&h->mix, parameter(h, name), own);
}

static void set_snapshot(harness *h, const char *name, float weight) {
    assert_ok(tocsin_mix_set_snapshot(&h->mix, tocsin_bank_find_snapshot(h->bank, name), weight));
}

static void buses_keep_their_state_by_name(void **state) {
    (void)state;
    harness *h = open_harness("<bus name='a' gain='0.5'/><bus name='b' parent='a' gain='0.5'/>");
    source from = {.level = 0.8F};
    tocsin_bus_state *inner = bus(h, "b");
    assert_ptr_equal(tocsin_mix_bus(&h->mix, tocsin_bank_find_bus(h->bank, "b")), inner);
    assert_true(tocsin_bus_is_under(inner, bus(h, "a")) && !tocsin_bus_is_under(inner, h->mix.music));
    assert_ok(feed(h, "b", &from));
    assert_true(tocsin_mix_send_fader(&h->mix, inner, 0.5, 0, TOCSIN_NOW));
    TOCSIN_STORE(&h->outbox.mixer->is_metered, true);
    assert_near(run(h, 0.1), 0.1, 1e-6);
    assert_near(inner->loudness, 0.25, 0);
    assert_near(tocsin_mix_take_peak(&h->mix, inner->written->index), 0.2, 1e-6);
    assert_near(tocsin_mix_take_peak(&h->mix, inner->written->index), 0, 0);

    assert_ok(use_bank(h, ""));
    assert_null(bus(h, "b"));
    assert_near(run(h, 0.1), 0.1, 1e-6);
    assert_ok(use_bank(h, "<bus name='b' parent='music'/>"));
    assert_ptr_equal(bus(h, "b"), inner);
    assert_false(inner->budgeted);
    assert_near(run(h, 0.1), 0.4, 1e-6);
    close_harness(h);
    assert_int_equal(from.releases, 1);
}

static void only_master_pauses_the_interface(void **state) {
    (void)state;
    harness *h = open_harness("<bus name='clicks' parent='interface'/>");
    assert_ptr_equal(bus(h, "interface")->parent, bus(h, "sound"));
    assert_ptr_equal(bus(h, "interface")->pause_parent, bus(h, "master"));
    assert_ptr_equal(bus(h, "clicks")->pause_parent, bus(h, "interface"));
    assert_ptr_equal(bus(h, "effects")->pause_parent, bus(h, "effects")->parent);
    assert_null(bus(h, "master")->pause_parent);
    close_harness(h);
}

#define ROOM(attributes, reverb) "<bus name='room' " attributes "><reverb " reverb "/></bus>"
#define OTHERS "<bus name='a' send='room:0.5'/><parameter name='speed'/>"

static void only_a_change_to_the_graph_makes_a_new_one(void **state) {
    (void)state;
    static const struct {
        const char *xml;
        bool is_same;
    } cases[] = {
        {ROOM("", "") OTHERS "<parameter name='more'/>", true},
        {ROOM("gain='0.5'", "") OTHERS, true},
        {ROOM("low_pass='500'", "") OTHERS, false},
        {ROOM("parent='music'", "") OTHERS, false},
        {ROOM("send='music'", "") OTHERS, false},
        {ROOM("", "decay='3'") OTHERS, false},
        {ROOM("", "name='cave'") OTHERS, false},
        {"<bus name='room'><delay/></bus>" OTHERS, false},
        {ROOM("", "") OTHERS "<bus name='b'/>", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        harness *h = open_harness(ROOM("", "") OTHERS);
        run(h, 0.02);
        const long allocations = h->watched.allocations;
        assert_ok(use_bank(h, ROOM("", "") OTHERS));
        assert_true(tocsin_mix_is_sent(&h->mix));
        tocsin_mix_update(&h->mix);
        assert_int_equal(h->watched.allocations, allocations);
        assert_ok(use_bank(h, cases[i].xml));
        assert_int_equal(tocsin_mix_is_sent(&h->mix), cases[i].is_same);
        run(h, 0.02);
        assert_true(tocsin_mix_is_sent(&h->mix));
        assert_near(bus(h, "room")->gain, bus(h, "room")->written->levels[TOCSIN_LEVEL_GAIN], 0);
        close_harness(h);
    }
}

static void a_bind_that_fails_changes_nothing(void **state) {
    (void)state;
    for (long spared = 0;; spared++) {
        harness *h = open_harness("<bus name='a'/><parameter name='speed'/>");
        assert_true(tocsin_parameter_set(&h->mix, parameter(h, "speed"), NULL, 3, true));
        const size_t count = h->mix.buses.all.count;
        refuse_after(h, spared);
        const bool is_bound =
            use_bank(h, "<bus name='x'/><bus name='y'/><parameter name='new'/><parameter name='speed'/>") == TOCSIN_OK;
        assert_int_equal(h->watched.errors, !is_bound);
        assert_int_equal(h->mix.buses.all.count, count + (is_bound ? 2 : 0));
        assert_int_equal(tocsin_mix_is_sent(&h->mix), !is_bound);
        assert_int_equal(bus(h, "a") == NULL, is_bound);
        assert_near(value_of(h, "speed", NULL), 3, 0);
        close_harness(h);
        if (is_bound) {
            assert_true(spared >= 3);
            return;
        }
    }
}

static void the_names_of_buses_have_a_limit(void **state) {
    (void)state;
    harness *h = open_harness("");
    const size_t built_in = h->mix.buses.all.count;
    for (int round = 0; round < 6; round++) {
        char xml[8192], *end = xml;
        for (int i = 0; i < 200; i++)
            end += snprintf(end, 32, "<bus name='b%d_%d'/>", round, i);
        assert_int_equal(use_bank(h, xml), round < 5 ? TOCSIN_OK : TOCSIN_ERROR_LIMIT);
    }
    assert_int_equal(h->mix.buses.all.count, built_in + 1000);
    assert_non_null(bus(h, "b4_0"));
    close_harness(h);
}

static void parameters_carry_what_the_game_set(void **state) {
    (void)state;
    harness *h = open_harness("<parameter name='speed' smoothing='1'/><parameter name='rain' default='1'/>"
                              "<parameter name='gone' default='7'/>");
    tocsin_named_ramps own = {0};
    assert_true(tocsin_parameter_set(&h->mix, parameter(h, "speed"), NULL, 10, true));
    refuse_after(h, 0);
    assert_false(tocsin_parameter_set(&h->mix, parameter(h, "speed"), &own, 20, false));
    assert_near(value_of(h, "speed", &own), 10, 0);
    assert_true(tocsin_parameter_set(&h->mix, parameter(h, "speed"), &own, 20, false));
    run(h, 0.5);
    assert_near(value_of(h, "speed", &own), 15, 0.3);

    tocsin_bank *old = tocsin_bank_retain(h->bank);
    assert_ok(use_bank(h, "<parameter name='rain' default='2'/><parameter name='speed'/>"));
    assert_near(value_of(h, "speed", NULL), 10, 0);
    assert_near(value_of(h, "rain", &own), 2, 0);
    assert_near(tocsin_parameter_value(&h->mix, tocsin_bank_find_parameter(old, "speed"), NULL), 10, 0);
    assert_near(tocsin_parameter_value(&h->mix, tocsin_bank_find_parameter(old, "gone"), NULL), 7, 0);
    assert_ok(use_bank(h, "<parameter name='rain' default='3'/><parameter name='speed' default='1'/>"));
    assert_near(value_of(h, "rain", NULL), 3, 0);
    assert_near(value_of(h, "speed", NULL), 10, 0);
    tocsin_bank_release(old);
    TOCSIN_ARRAY_FREE(&h->context, own);
    close_harness(h);
}

static void counted_parameters_are_of_the_bound_bank(void **state) {
    (void)state;
    static const char *const counted[] = {"step", "step", "shot"};
    harness *h = open_harness("");
    for (size_t i = 0; i < COUNT(counted); i++) {
        assert_ok(use_bank(h, text_of("<group name='step'/><group name='shot'/><parameter name='speed'/>"
                                      "<parameter name='crowd' instances='%s'/>",
                                      counted[i])));
        size_t count = 0;
        assert_ptr_equal(tocsin_mix_counted_parameters(&h->mix, &count)[0], parameter(h, "crowd"));
        assert_int_equal(count, 1);
        assert_int_equal(tocsin_mix_counts_group(&h->mix, tocsin_bank_find_group(h->bank, "step")->id), i < 2);
        assert_int_equal(tocsin_mix_counts_group(&h->mix, tocsin_bank_find_group(h->bank, "shot")->id), i == 2);
    }
    close_harness(h);
}

#define SNAPSHOT(name, priority, gain)                                                                                 \
    "<snapshot name='" name "' priority='" priority "'><set bus='music' gain='" gain "'/></snapshot>"

static void snapshots_apply_by_priority_and_outlive_their_bank(void **state) {
    (void)state;
    harness *h = open_harness(SNAPSHOT("high", "2", "0.1") SNAPSHOT("low", "1", "0.5"));
    source from = {.level = 0.5F};
    assert_ok(feed(h, "music", &from));
    set_snapshot(h, "high", 0.5F);
    set_snapshot(h, "low", 1);
    assert_near(run(h, 0.4), 0.5 * 0.3, 1e-6);
    assert_ok(use_bank(h, SNAPSHOT("high", "2", "0.1")));
    assert_near(run(h, 0.1), 0.5 * 0.55, 1e-6);
    assert_ok(use_bank(h, SNAPSHOT("high", "2", "0.1") SNAPSHOT("low", "3", "0.5")));
    assert_near(run(h, 0.1), 0.5 * 0.5, 1e-6);
    set_snapshot(h, "high", 0);
    set_snapshot(h, "low", 0);
    assert_near(run(h, 0.4), 0.5, 0);
    assert_int_equal(h->mix.snapshots.count, 0);
    close_harness(h);
}

static void the_deepest_duck_holds_and_one_that_is_gone_lets_go(void **state) {
    (void)state;
    harness *h = open_harness("<bus name='talk'><duck bus='music' gain='0.5'/></bus>"
                              "<bus name='shout' parent='talk'><duck bus='music' gain='0.25' release='0.2'/></bus>"
                              "<bus name='mutter' parent='talk'/>");
    source from = {.level = 0.5F};
    assert_ok(feed(h, "music", &from));
    assert_near(run(h, 0.2), 0.5, 0);
    assert_near(run_sounding(h, 0.2, "mutter"), 0.25, 0);
    assert_near(run_sounding(h, 0.2, "shout"), 0.125, 0);
    assert_ok(use_bank(h, ""));
    assert_near(run(h, 0.1), (0.125 + 0.5) / 2, 0.01);
    assert_near(run(h, 0.2), 0.5, 0);
    assert_false(tocsin_ducks_begin(&h->mix));
    close_harness(h);
}

#define SHELF(gain) "<equaliser shape='low_shelf' gain='" gain "'/>"
#define OUTER(effects) "<bus name='outer'>" effects "</bus><bus name='inner' parent='outer'/>"

static void a_setting_holds_until_its_definition_changes(void **state) {
    (void)state;
    harness *h = open_harness(OUTER(SHELF("-20")));
    source from = {.level = 0.5F};
    assert_ok(feed(h, "inner", &from));
    tocsin_bus_state *outer = bus(h, "outer");
    assert_int_equal(tocsin_mix_set_effect(&h->mix, outer, "reverb", "wet=1"), TOCSIN_ERROR_NOT_FOUND);
    assert_int_not_equal(tocsin_mix_set_effect(&h->mix, outer, "equaliser", "gain=0 q=loud"), TOCSIN_OK);
    assert_ok(tocsin_mix_set_effect(&h->mix, outer, "equaliser", "frequency=500"));
    assert_near(run(h, 0.2), 0.05, 1e-4);
    assert_ok(tocsin_mix_set_effect(&h->mix, outer, "equaliser", "gain=-40"));
    assert_ok(use_bank(h, OUTER("<compressor ratio='1'/>" SHELF("-20"))));
    assert_near(run(h, 0.2), 0.005, 1e-4);
    assert_ok(set_output(h, TOCSIN_OUTPUT_5_1));
    assert_near(run(h, 0.2), 0.005, 1e-4);
    assert_ok(use_bank(h, OUTER(SHELF("0"))));
    assert_near(run(h, 0.2), 0.5, 1e-4);
    close_harness(h);
}

static void a_reverb_passes_the_dry_sound_once_its_bus_is_played_on(void **state) {
    (void)state;
    harness *h = open_harness(ROOM("", ""));
    assert_true(tocsin_bus_is_all_reverb(bus(h, "room")));
    assert_false(tocsin_bus_is_all_reverb(h->mix.music));
    tocsin_mix_play_on(&h->mix, bus(h, "room"));
    run(h, 0.01);
    assert_false(tocsin_bus_is_all_reverb(bus(h, "room")));
    close_harness(h);
}

static void an_own_effect_is_released_once_and_only_when_it_is_done(void **state) {
    (void)state;
    harness *h = open_harness("");
    source first = {.level = 0.1F}, unheard = {.level = 0.2F}, last = {.level = 0.3F};
    assert_ok(feed(h, "music", &first));
    run(h, 0.1);
    assert_ok(set_output(h, TOCSIN_OUTPUT_7_1));
    assert_int_equal(h->mix.channels, 8);
    assert_near(run(h, 0.1), 0.1, 1e-6);
    assert_int_equal(first.channels, 8);
    assert_ok(feed(h, "music", &unheard));
    assert_ok(feed(h, "music", &last));
    assert_near(run(h, 1.1), 0.3, 1e-6);
    assert_true(first.releases == 1 && unheard.releases == 1 && unheard.channels == 0);
    assert_ok(feed(h, "music", NULL));
    assert_near(run(h, 1.1), 0, 0);
    assert_int_equal(last.releases, 1);
    close_harness(h);
    assert_int_equal(first.releases + unheard.releases + last.releases, 3);
}

static void a_call_that_is_refused_memory_changes_nothing(void **state) {
    (void)state;
    enum {
        OWN,
        NIGHT,
        OUTPUT,
        SETTING,
        CALLS
    };
    for (int call = 0; call < CALLS; call++) {
        tocsin_result result = TOCSIN_ERROR_MEMORY;
        for (long spared = 0; result != TOCSIN_OK; spared++) {
            harness *h = open_harness(OUTER(SHELF("-20")));
            source first = {.level = 0.1F}, second = {.level = 0.2F};
            assert_ok(feed(h, "inner", &first));
            run(h, 0.05);
            assert_ok(use_bank(h, OUTER("<compressor ratio='1'/><delay wet='0'/>" SHELF("-20"))));
            refuse_after(h, spared);
            result = call == OWN      ? feed(h, "inner", &second)
                     : call == NIGHT  ? tocsin_mix_set_night_mode(&h->mix, true)
                     : call == OUTPUT ? set_output(h, TOCSIN_OUTPUT_5_1)
                                      : tocsin_mix_set_effect(&h->mix, bus(h, "outer"), "equaliser", "gain=0");
            h->watched.refuse_allocation = 0;
            static const double levels[CALLS] = {0.02, 0.0282, 0.01, 0.1};
            assert_near(run(h, 0.2), result == TOCSIN_OK ? levels[call] : 0.01, 1e-4);
            assert_int_equal(first.channels, call == OUTPUT && result == TOCSIN_OK ? 6 : 2);
            assert_int_equal(h->watched.errors, result != TOCSIN_OK);
            assert_true(spared || result != TOCSIN_OK);
            close_harness(h);
            assert_int_equal(first.releases, 1);
            assert_int_equal(second.releases, call == OWN && result == TOCSIN_OK);
        }
    }
}

static void an_update_that_is_refused_memory_is_made_up_for(void **state) {
    (void)state;
    bool was_refused = true;
    for (long spared = 0; was_refused; spared++) {
        harness *h = open_harness(OUTER(SHELF("-20")));
        source from = {.level = 0.5F};
        assert_ok(feed(h, "inner", &from));
        run(h, 0.05);
        assert_ok(
            use_bank(h, OUTER("<delay wet='0' dry='0.5'/>" SHELF("-6.0206")) "<bus name='dull' low_pass='500'/>"));
        refuse_after(h, spared);
        assert_near(run(h, 0.2), 0.125, 1e-4);
        assert_true(tocsin_mix_is_sent(&h->mix));
        was_refused = h->watched.allocations >= h->watched.refuse_allocation;
        close_harness(h);
    }
}

static void effects_that_have_gone_are_freed_a_few_at_a_time(void **state) {
    (void)state;
    char xml[2048], *end = xml;
    for (int i = 0; i < 32; i++)
        end += snprintf(end, 64, "<bus name='b%d'><delay/></bus>", i);
    harness *h = open_harness(xml);
    const long full_bytes = h->watched.live_bytes;
    assert_ok(use_bank(h, ""));
    for (int update = 0; update < 130; update++) {
        const long before = h->watched.live_bytes;
        run(h, 0.01);
        assert_true(before - h->watched.live_bytes < 3 << 20);
    }
    assert_true(full_bytes - h->watched.live_bytes > 31L * 2 * 2 * RATE * (long)sizeof(float));
    assert_null(h->mix.unused_inserts);
    close_harness(h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buses_keep_their_state_by_name),
        cmocka_unit_test(only_master_pauses_the_interface),
        cmocka_unit_test(only_a_change_to_the_graph_makes_a_new_one),
        cmocka_unit_test(a_bind_that_fails_changes_nothing),
        cmocka_unit_test(the_names_of_buses_have_a_limit),
        cmocka_unit_test(parameters_carry_what_the_game_set),
        cmocka_unit_test(counted_parameters_are_of_the_bound_bank),
        cmocka_unit_test(snapshots_apply_by_priority_and_outlive_their_bank),
        cmocka_unit_test(the_deepest_duck_holds_and_one_that_is_gone_lets_go),
        cmocka_unit_test(a_setting_holds_until_its_definition_changes),
        cmocka_unit_test(a_reverb_passes_the_dry_sound_once_its_bus_is_played_on),
        cmocka_unit_test(an_own_effect_is_released_once_and_only_when_it_is_done),
        cmocka_unit_test(a_call_that_is_refused_memory_changes_nothing),
        cmocka_unit_test(an_update_that_is_refused_memory_is_made_up_for),
        cmocka_unit_test(effects_that_have_gone_are_freed_a_few_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
