/* Where two features meet, the sound must have no step, and the same level as with either alone. */
#include "support/rig.h"

#include "tocsin/stream.h"

static const char *const storages[] = {"stream=no", "stream=yes"};
static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_MONO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1,
                                        TOCSIN_OUTPUT_HEADPHONES};

/* The step of a fade of the level over 5 ms, with a little to spare. */
#define FADE_STEP (1.05 * RIG_LEVEL / 240)

static double click(int64_t frame) {
    return frame == 20 ? 0.5 : 0;
}

static double level(int64_t frame) {
    (void)frame;
    return RIG_LEVEL;
}

static int write_files(void **state) {
    (void)state;
    static int16_t mono[22050], stereo[22050][2];
    for (size_t i = 0; i < COUNT(mono); i++)
        mono[i] = stereo[i][0] = stereo[i][1] = (int16_t)lround(16384 * sin(2 * PI * 8000 * (double)i / 44100));
    write_wav(rig_folder(), "high_mono.wav", 44100, 1, mono, COUNT(mono));
    write_wav(rig_folder(), "high_stereo.wav", 44100, 2, stereo[0], COUNT(mono));
    rig_write("click.wav", 48000, 100, click);
    rig_write("level_44.wav", 44100, 44100, level);
    return 0;
}

static void a_filter_carries_on_from_resampling_to_copying_and_back(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(storages); i++) {
        rig_open("");
        const tocsin_sound tone = PLAY("tone", .properties = text_of("looping=yes low_pass=2000 %s", storages[i]),
                                       .pitch = 2, .position = AT(0, 0, -1));
        rig_run(4800);
        assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(tone), 1, 0, TOCSIN_NOW));
        rig_run(9600);
        tocsin_listener walker = tocsin_listener_defaults();
        walker.velocity.z = -1.5F;
        assert_ok(tocsin_set_listener(rig.engine, 0, &walker));
        rig_run(14400);
        assert_near(rig_peak(2400, 14400), RIG_LEVEL * sqrt(0.5), 0.01);
        assert_true(rig_step(4800, 14400) < RIG_LEVEL * sqrt(0.5) * 2 * PI / 24);
    }
}

static double filtered_peak(const char *file, const char *properties, float occlusion) {
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -1});
    assert_ok(tocsin_set_parameter(rig.engine, emitter, "occlusion", occlusion));
    PLAY(file, .properties = properties, .emitter = emitter);
    rig_run(9600);
    return rig_peak(4800, 9600);
}

static void a_placed_stereo_clip_is_filtered_as_a_mono_one_is(void **state) {
    (void)state;
    for (int occluded = 0; occluded < 2; occluded++) {
        const char *properties = occluded ? "occluded_low_pass=500 occluded_gain=1" : "low_pass=500";
        const double peak = filtered_peak("high_stereo", properties, (float)occluded);
        assert_near(20 * log10(peak / (0.5 * sqrt(0.5))), -50, 1);
        assert_near(peak, filtered_peak("high_mono", properties, (float)occluded), 1e-6);
    }
}

static void a_filter_rings_out_past_the_end_of_its_file(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(storages); i++) {
        rig_open("");
        PLAY("c", .properties = text_of("low_pass=300 %s", storages[i]));
        rig_run(9600);
        assert_true(rig_step(0, 9600) < RIG_C / 50);
        assert_level(5040, 9600, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 4800);
    }
}

static void a_low_filter_does_not_hold_its_sounds_place(void **state) {
    (void)state;
    rig_open("<group name='thump' limit='1' when_full='drop' high_pass='20'><file>c</file></group>");
    for (int play = 0; play < 5; play++) {
        assert_true(PLAY("thump").id);
        rig_run(rig.frame + 5200);
    }
    rig_open("");
    PLAY("level", .properties = "low_pass=20");
    rig_run(50000);
    assert_true(rig_step(0, 50000) < 2 * FADE_STEP);
}

/* False if this build has no such output. */
static bool open_on(tocsin_output output, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output == TOCSIN_OUTPUT_HEADPHONES ? TOCSIN_OUTPUT_STEREO : output;
    rig_open_with(desc, xml);
    if (tocsin_set_output(rig.engine, output, NULL) == TOCSIN_OK)
        return true;
    rig_expect("");
    return false;
}

/* Over all the speakers, with the dry sound turned off. */
static double wet_db(const char *properties, tocsin_vec3 position) {
    const int64_t first = rig.frame;
    PLAY("click", .properties = properties, .position = &position);
    rig_run(first + 24000);
    double energy = 0;
    for (int64_t frame = first + 600; frame < rig.frame; frame++)
        for (uint32_t c = 0; c < rig.channels; c++)
            energy += rig_sample(frame, c) * rig_sample(frame, c);
    return 10 * log10(energy);
}

static void a_reverb_is_as_loud_from_every_direction_on_every_output(void **state) {
    (void)state;
    static const char *const routes[] = {"send=hall:1",
                                         "bus=hall",
                                         "bus=stage",
                                         "send=hall:1 pan_law=linear",
                                         "send=hall:1 pan_law=balance",
                                         "send=hall:1 pan_law=compensated"};
    static const tocsin_vec3 places[] = {{1, 0, 0}, {0, 0, 1}, {-0.26F, 0, -0.96F}, {-0.8F, 0, 0.6F}, {0, 1, 0}};
    double stereo_db = 0;
    for (size_t i = 0; i < COUNT(outputs); i++) {
        if (!open_on(outputs[i], "<bus name='hall'><reverb decay='0.5' pre_delay='0.03' wet='1' dry='0'/></bus>"
                                 "<bus name='stage' send='hall:1'/>"))
            continue;
        for (size_t route = 0; route < (i ? 3 : COUNT(routes)); route++) {
            const double front_db = wet_db(routes[route], (tocsin_vec3){0, 0, -1});
            stereo_db = i || route ? stereo_db : front_db;
            /* In mono the dry sound too is 3 dB down. */
            if (route < 3)
                assert_near(front_db, stereo_db - (outputs[i] == TOCSIN_OUTPUT_MONO ? 3 : 0), 0.5);
            for (size_t place = 0; place < (route ? 1 : COUNT(places)); place++)
                assert_near(wet_db(routes[route], places[place]), front_db, 0.5);
        }
    }
}

static void a_tone_is_sent_to_a_reverb_alike_from_every_direction(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(outputs); i++) {
        double ahead = 0;
        for (int place = 0; place < 3; place++) {
            if (!open_on(outputs[i], "<bus name='hall'><reverb preset='hall'/></bus>"))
                break;
            PLAY("tone", .properties = "send=hall:1 trim_end=0.2 spread=1", .position = AT((float)place - 1, 0, 0));
            rig_run(14400);
            ahead = place ? ahead : rig_peak(12000, 14400);
            assert_true(ahead > 0.001);
            assert_near(rig_peak(12000, 14400), ahead, 1e-5);
        }
    }
}

static void layers_stay_locked_while_one_is_virtual(void **state) {
    (void)state;
    rig_open("<parameter name='speed'/><parameter name='mute'/>"
             "<group name='pair' looping='yes' pitch_by='speed 0:1 1:1.2'><layer><file>noise</file></layer>"
             "<layer gain_by='mute 0:1 1:0'><file>inverse</file></layer></group>");
    PLAY("pair");
    static const struct {
        const char *parameter;
        float value;
    } steps[] = {{"mute", 1}, {"speed", 1}, {"mute", 0}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        rig_run(rig.frame + 9600);
        assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, steps[i].parameter, steps[i].value));
    }
    rig_run(48000);
    assert_int_equal(rig_events(TOCSIN_EVENT_VIRTUAL), 1);
    assert_true(rig_peak(20000, 28000) > 0.1);
    assert_true(rig_peak(40000, 48000) < 1e-4);
}

static void seeks_however_close_together_keep_the_level(void **state) {
    (void)state;
    static const int64_t gaps[] = {1, 48, 100, 239, 240, 300};
    for (size_t i = 0; i < 4 * COUNT(gaps); i++) {
        const bool is_scheduled = i & 2;
        rig_open("");
        const tocsin_sound sound = PLAY("level", .properties = storages[i & 1]);
        rig_run(1000);
        for (int seek = 1; seek <= 30; seek++) {
            const int64_t frame = is_scheduled ? 1100 + seek * gaps[i / 4] : TOCSIN_NOW;
            assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), seek / 100.0, frame));
            rig_run(rig.frame + (is_scheduled ? 0 : gaps[i / 4]));
        }
        rig_run(12000);
        assert_level(0, 12000, RIG_LEVEL);
        assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 1);
    }
}

/* The second seek waits for the first one's crossfade, and each of these comes while it does. */
static void a_waiting_seek_survives_a_pause_a_reload_a_virtual_spell_and_a_new_output(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        const int kind = i / 2;
        rig_open("<parameter name='mute' smoothing='0'/><bus name='aside'/>"
                 "<group name='pair' gain_by='mute 0:1 1:0'><file>stereo</file></group>");
        const tocsin_target sound = tocsin_on_sound(PLAY("pair", .properties = storages[i % 2]));
        rig_run(1000);
        for (int seek = 1; seek <= 2; seek++) {
            assert_ok(tocsin_seek(rig.engine, sound, seek / 10.0, TOCSIN_NOW));
            rig_run(rig.frame + 48);
        }
        assert_ok(tocsin_set_paused(rig.engine, sound, kind == 0, TOCSIN_NOW));
        assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "mute", kind == 1));
        assert_ok(tocsin_set_output(rig.engine, kind == 2 ? TOCSIN_OUTPUT_5_1 : TOCSIN_OUTPUT_STEREO, NULL));
        if (kind == 3)
            rig_reload("<parameter name='mute' smoothing='0'/><bus name='aside'/>"
                       "<group name='pair' bus='aside' gain_by='mute 0:1 1:0'><file>stereo</file></group>");
        rig_run(6000);
        assert_level(2400, 6000, kind < 2 ? 0 : RIG_A);
        assert_ok(tocsin_set_paused(rig.engine, sound, false, TOCSIN_NOW));
        assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "mute", 0));
        rig_run(9000);
        assert_true(rig_step(0, 9000) < RIG_A / 90);
        assert_near(rig_peak(0, 9000), RIG_A, 1e-6);
        assert_level(7200, 9000, RIG_A);
        assert_near(rig_right(8000), RIG_C, 1e-6);
        assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 1);
    }
}

/* The reverb's tail, after a sound on the left that has been stopped; and silence if it was paused before it began. */
static double tail_peak(const char *file, const char *storage, bool is_paused, tocsin_output output) {
    rig_open("<bus name='hall'><reverb preset='hall'/></bus>");
    const tocsin_target sound = tocsin_on_sound(
        PLAY(file, .properties = text_of("send=hall:1 %s", storage), .position = AT(-1, 0, 0), .frame = 2400));
    assert_ok(tocsin_set_paused(rig.engine, sound, is_paused, TOCSIN_NOW));
    rig_run(1000);
    assert_ok(tocsin_set_output(rig.engine, output, NULL));
    assert_ok(tocsin_stop(rig.engine, sound, 0, 7200));
    rig_run(14400);
    return rig_peak(9600, 14400);
}

static void a_send_to_a_reverb_follows_its_voice(void **state) {
    (void)state;
    const double peak = tail_peak("high_mono", "stream=no", false, TOCSIN_OUTPUT_STEREO);
    assert_true(peak > 0.01);
    for (size_t i = 0; i < COUNT(storages); i++) {
        assert_near(tail_peak("high_stereo", storages[i], false, TOCSIN_OUTPUT_STEREO), peak, peak / 1000);
        assert_near(tail_peak("high_mono", storages[i], true, TOCSIN_OUTPUT_STEREO), 0, 0);
        assert_true(tail_peak("high_mono", storages[i], false, TOCSIN_OUTPUT_5_1) > peak / 4);
    }
}

static void the_last_of_many_seeks_lands_on_its_frame(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("count");
    for (int seek = 1; seek <= 8; seek++) {
        rig_run(rig.frame + 48);
        assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), seek / 48.0, TOCSIN_NOW));
    }
    const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
    rig_run(2000);
    assert_near(rig_count(frame + 480), 8000 + 480, 1e-3);
}

static void a_start_in_mid_file_fades_in(void **state) {
    (void)state;
    static const char *const properties[] = {"",           "stream=yes", "looping=yes", "fade_in=0.001",
                                             "delay=0.01", "delay=0.6"};
    static const double offsets_seconds[] = {0.00003, 0.004, 0.5};
    for (size_t i = 0; i < 4 * COUNT(properties) * COUNT(offsets_seconds); i++) {
        rig_open("");
        PLAY(i & 1 ? "level" : "level_44", .properties = properties[i / 4 % COUNT(properties)], .pitch = i & 2 ? 2 : 1,
             .frame = 100, .offset_seconds = offsets_seconds[i / 4 / COUNT(properties)]);
        rig_run(2400);
        assert_true(rig_step(0, 2400) < 1.5 * FADE_STEP);
        assert_near(rig_left(2000), RIG_LEVEL, 1e-4);
    }
}

static void an_offset_counts_from_the_first_layers_file(void **state) {
    (void)state;
    rig_open("<group name='late'><layer delay='0.2'><file>count</file></layer>"
             "<layer delay='0.35'><file>a</file></layer></group>");
    PLAY("late", .offset_seconds = 0.1);
    rig_run(4800);
    assert_near(rig_count(1000), 4800 + 1000, 1e-3);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->frame, 2400);
}

static void a_change_of_output_leaves_no_edge_to_echo(void **state) {
    (void)state;
    for (size_t i = 1; i < COUNT(outputs); i++) {
        open_on(TOCSIN_OUTPUT_STEREO, "<bus name='effects'><delay time='0.05' feedback='0.3' wet='0.5'/></bus>");
        PLAY("level", .properties = "fade_in=0.01");
        rig_run(12000);
        if (tocsin_set_output(rig.engine, outputs[i], NULL) != TOCSIN_OK)
            rig_expect("");
        rig_run(24000);
        /* The old sound fades over the limiter's 2 ms. */
        assert_true(rig_step(0, 24000) < rig_peak(0, 24000) / 90);
        assert_true(rig_left(23000) > RIG_LEVEL);
    }
}

static void a_change_of_output_lets_nothing_past_a_filter(void **state) {
    (void)state;
    rig_open("<bus name='effects' low_pass='200'/>");
    PLAY("high_mono", .properties = "fade_in=0.01");
    rig_run(9600);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_5_1, NULL));
    rig_run(14400);
    assert_true(rig_peak(9600, 14400) < 2 * rig_peak(4800, 9000));
}

static void night_mode_can_be_toggled_at_any_moment(void **state) {
    (void)state;
    static const int64_t gaps[] = {100, 800, 1400};
    for (size_t i = 0; i < COUNT(gaps); i++) {
        rig_open("");
        PLAY("level", .properties = "fade_in=0.01");
        rig_run(4800);
        for (int toggle = 0; toggle < 6; toggle++) {
            assert_ok(tocsin_set_night_mode(rig.engine, toggle % 2 == 0));
            rig_run(rig.frame + gaps[i]);
        }
        rig_run(24000);
        assert_true(rig_step(4000, 24000) < FADE_STEP);
        assert_level(20000, 24000, RIG_LEVEL);
    }
}

static void commands_run_at_their_frames_in_whatever_order_they_were_scheduled(void **state) {
    (void)state;
    enum {
        STEPS = 97
    };
    rig_open("");
    const tocsin_sound kept = PLAY("level"), dropped = PLAY("silence");
    for (int64_t i = 0; i < STEPS; i++) {
        const int64_t step = i * 38 % STEPS, frame = 400 * (step + 1);
        /* Of two for one frame the later holds; and those of a sound that ends leave the others as they were. */
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(kept), 1, 0, frame));
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(dropped), 1, 0, frame + 7));
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(kept), (float)step / STEPS, 0, frame));
    }
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(dropped), 0, 9000));
    rig_run(40000);
    for (int64_t step = 0; step < STEPS; step++)
        assert_level(400 * (step + 1) + 240, 400 * (step + 2), RIG_LEVEL * (double)step / STEPS);
}

static tocsin_sound open_stream(uint32_t rate_hz) {
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.rate_hz = rate_hz;
    desc.channels = 1;
    tocsin_sound sound;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &sound));
    return sound;
}

static void a_pushed_queue_drains_at_any_rate(void **state) {
    (void)state;
    static const uint32_t rates_hz[] = {8000, 44100, 48000, 96000};
    static float samples[4800];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (float)RIG_LEVEL;
    for (size_t i = 0; i < COUNT(rates_hz); i++) {
        rig_open("");
        const tocsin_sound sound = open_stream(rates_hz[i]);
        tocsin_stream_status status;
        for (int push = 1; push <= 2; push++) {
            assert_int_equal(tocsin_stream_push(rig.engine, sound, samples, COUNT(samples)), COUNT(samples));
            rig_run(rig.frame + 32000);
            assert_true(tocsin_stream_get_status(rig.engine, sound, &status));
            assert_int_equal(status.queued_frames, 0);
            assert_int_equal(status.played_frames, push * 4800);
        }
        double sum = 0;
        for (int64_t frame = 0; frame < rig.frame; frame++)
            sum += rig_left(frame);
        assert_near(sum / RIG_LEVEL * rates_hz[i] / 48000, 9600, 2);
        tocsin_stream_finish(rig.engine, sound);
        rig_run(66000);
        assert_level(64000, 66000, 0);
        assert_false(tocsin_is_playing(rig.engine, sound));
    }
}

static void a_game_that_pushes_just_in_time_soon_has_no_gaps(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = open_stream(44100);
    float packet[735];
    for (size_t i = 0; i < COUNT(packet); i++)
        packet[i] = (float)RIG_LEVEL;
    for (int update = 0; update < 20; update++) {
        assert_int_equal(tocsin_stream_push(rig.engine, sound, packet, COUNT(packet)), COUNT(packet));
        rig_run(rig.frame + 800);
    }
    assert_true(rig_step(2400, rig.frame) < 1e-5);
    assert_near(rig_left(2400), RIG_LEVEL, 1e-5);
}

static void short_loops_raise_events_with_the_right_pass(void **state) {
    (void)state;
    static const struct { int64_t frames, passes_apart; } loops[] = {{240, 1}, {32, 1}, {10, 4}, {1, 32}};
    for (size_t i = 0; i < 2 * COUNT(loops); i++) {
        const int64_t frames = loops[i / 2].frames, apart = loops[i / 2].passes_apart;
        rig_open(text_of("<group name='buzz' looping='yes'><file loop_start='1000f' loop_end='%df'>count"
                         "<cue id='1' at='1000f'/></file></group>",
                         (int)(1000 + frames)));
        PLAY("buzz", .properties = storages[i % 2]);
        rig_run(4999);
        const size_t count = (size_t)(3999 / (frames * apart));
        assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), count);
        assert_int_equal(rig_events(TOCSIN_EVENT_CUE), count + 1);
        for (size_t index = 0; index < 2 * count; index++) {
            const tocsin_event *event =
                index % 2 ? rig_event(TOCSIN_EVENT_LOOP, index / 2) : rig_event(TOCSIN_EVENT_CUE, index / 2 + 1);
            assert_int_equal(event->pass, (int64_t)(index / 2 + 1) * apart);
            assert_int_equal(event->frame, 1000 + event->pass * frames);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_filter_carries_on_from_resampling_to_copying_and_back),
        RIG_TEST(a_placed_stereo_clip_is_filtered_as_a_mono_one_is),
        RIG_TEST(a_filter_rings_out_past_the_end_of_its_file),
        RIG_TEST(a_reverb_is_as_loud_from_every_direction_on_every_output),
        RIG_TEST(a_low_filter_does_not_hold_its_sounds_place),
        RIG_TEST(a_tone_is_sent_to_a_reverb_alike_from_every_direction),
        RIG_TEST(layers_stay_locked_while_one_is_virtual),
        RIG_TEST(an_offset_counts_from_the_first_layers_file),
        RIG_TEST(seeks_however_close_together_keep_the_level),
        RIG_TEST(a_waiting_seek_survives_a_pause_a_reload_a_virtual_spell_and_a_new_output),
        RIG_TEST(a_send_to_a_reverb_follows_its_voice),
        RIG_TEST(the_last_of_many_seeks_lands_on_its_frame),
        RIG_TEST(a_start_in_mid_file_fades_in),
        RIG_TEST(a_change_of_output_leaves_no_edge_to_echo),
        RIG_TEST(a_change_of_output_lets_nothing_past_a_filter),
        RIG_TEST(night_mode_can_be_toggled_at_any_moment),
        RIG_TEST(commands_run_at_their_frames_in_whatever_order_they_were_scheduled),
        RIG_TEST(a_pushed_queue_drains_at_any_rate),
        RIG_TEST(a_game_that_pushes_just_in_time_soon_has_no_gaps),
        RIG_TEST(short_loops_raise_events_with_the_right_pass),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
