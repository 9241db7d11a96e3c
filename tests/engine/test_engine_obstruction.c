/* Obstruction: by hand, and by the game's rays. */
#include "support/command.h"
#include "support/rig.h"

#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

#define LOOP "looping=yes distance_model=none pan_law=balance"
#define UPDATE 800

/* The game's world: whatever is at an x above `wall_x` is hidden from the listeners in `blind`. */
static struct {
    float wall_x, answer;
    uint32_t blind;
    tocsin_ray rays[4096];
    size_t count;
} world;

static float cast(void *user, const tocsin_ray *ray) {
    assert_ptr_equal(user, &world);
    world.rays[world.count++ % COUNT(world.rays)] = *ray;
    return ray->to.x > world.wall_x && world.blind >> ray->listener & 1 ? world.answer : 0;
}

static void use_rays(uint32_t budget) {
    world.wall_x = -100;
    world.answer = 1;
    world.blind = 15;
    world.count = 0;
    assert_ok(tocsin_set_ray_callback(rig.engine, cast, &world, budget));
}

/* Returns how many rays it cast, which are then the first of the world's. */
static size_t update(void) {
    world.count = 0;
    rig_update();
    rig_render(rig.frame + UPDATE);
    return world.count;
}

static void place_listener(uint32_t index, float x, float z) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){x, 0, z};
    assert_ok(tocsin_set_listener(rig.engine, index, &listener));
}

static void assert_at(tocsin_vec3 point, float x, float y, float z) {
    assert_near(point.x, x, 1e-5);
    assert_near(point.y, y, 1e-5);
    assert_near(point.z, z, 1e-5);
}

static double rms(int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t frame = first; frame < end; frame++)
        sum += rig_left(frame) * rig_left(frame);
    return sqrt(sum / (double)(end - first));
}

/* ---- The sound ---- */

static double high_tone(int64_t frame) {
    return frame < 9600 ? RIG_LEVEL * sin((double)frame * 2 * 3.14159265358979 / 8) : 0;
}

typedef struct levels {
    double direct, tail;
} levels;

/* 0.2 s of 6 kHz. The reverb's first echo comes after the direct sound has been measured. */
static levels hear_burst(const char *xml, const char *properties, float obstruction, float occlusion) {
    rig_write("high.wav", 48000, 9600, high_tone);
    rig_open(xml);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -1});
    use_rays(4);
    world.answer = obstruction;
    assert_ok(tocsin_set_parameter(rig.engine, emitter, "occlusion", occlusion));
    rig_run(9600);
    PLAY("high.wav", .emitter = emitter, .properties = properties);
    rig_run(33600);
    return (levels){rms(9900, 10100), rms(21600, 33600)};
}

static void it_dulls_the_direct_sound_and_leaves_the_reverb_while_occlusion_dulls_both(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<bus name='hall'><reverb preset='cave'/></bus>", "send=hall:1"},
        {"<room name='cave' box='-20 -20 -20 20 20 20' reverb='cave'/>", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const levels clear = hear_burst(cases[i][0], cases[i][1], 0, 0);
        const levels obstructed = hear_burst(cases[i][0], cases[i][1], 1, 0);
        const levels occluded = hear_burst(cases[i][0], cases[i][1], 0, 1);
        assert_true(clear.direct > 0.1 && clear.tail > 1e-4);
        /* The gain alone would leave a half. */
        assert_true(obstructed.direct < 0.1 * clear.direct);
        assert_near(obstructed.tail / clear.tail, 1, 0.01);
        assert_true(occluded.direct < 0.1 * clear.direct);
        assert_true(occluded.tail < 0.1 * clear.tail);
    }
}

static void a_new_sound_starts_with_its_answer_and_a_change_is_smooth(void **state) {
    (void)state;
    rig_open("");
    use_rays(4);
    PLAY("level.wav", .properties = LOOP " obstructed_gain=0.25 obstructed_low_pass=20kHz", .position = AT(0, 0, -3));
    rig_run(9600);
    assert_true(rig_peak(0, 9600) < RIG_LEVEL / 4 + 1e-6);
    assert_level(300, 9600, RIG_LEVEL / 4);
    world.answer = 0;
    rig_run(28800);
    /* It takes 0.15 s, and is half way after half of that. */
    assert_near(rig_left(9600 + 3600), RIG_LEVEL * 0.625, RIG_LEVEL * 0.1);
    assert_true(rig_step(9600, 28800) < 1.5 * 0.75 * RIG_LEVEL / 7200);
    assert_level(19200, 28800, RIG_LEVEL);
}

static void an_answer_is_held_within_its_range_and_nan_changes_nothing(void **state) {
    (void)state;
    static const float cases[][2] = {{NAN, 1}, {0.5F, 0.75F}, {NAN, 0.75F},  {INFINITY, 0.5F},
                                     {-3, 1},  {7, 0.5F},     {-INFINITY, 1}};
    rig_open("");
    use_rays(4);
    PLAY("level.wav", .properties = LOOP, .position = AT(0, 0, -3));
    for (size_t i = 0; i < COUNT(cases); i++) {
        world.answer = cases[i][0];
        rig_run(rig.frame + 14400);
        assert_near(rig_left(rig.frame - 1), RIG_LEVEL * cases[i][1], 1e-4);
    }
}

static void a_value_that_is_set_by_hand_goes_over_the_rays(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -3});
    assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, 0.5F));
    PLAY("level.wav", .properties = LOOP, .emitter = emitter);
    rig_run(9600);
    assert_near(rig_left(600), RIG_LEVEL * 0.75, 1e-4);
    use_rays(4);
    rig_run(24000);
    assert_int_equal(world.count, 0);
    assert_near(rig_left(23999), RIG_LEVEL * 0.75, 1e-4);
    assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, TOCSIN_BY_RAYS));
    rig_run(38400);
    assert_near(rig_left(38399), RIG_LEVEL * 0.5, 1e-4);

    assert_ok(tocsin_set_ray_callback(rig.engine, NULL, NULL, 4));
    world.count = 0;
    rig_run(52800);
    assert_int_equal(world.count, 0);
    assert_near(rig_left(52799), RIG_LEVEL, 1e-4);
    assert_true(rig_step(600, 52800) < 1e-4);
}

static void wrong_arguments_are_refused(void **state) {
    (void)state;
    static const float wrong[] = {NAN, -0.5F, 1.5F};
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -3});
    for (size_t i = 0; i < COUNT(wrong); i++) {
        assert_int_equal(tocsin_emitter_set_obstruction(rig.engine, emitter, wrong[i]), TOCSIN_ERROR_ARGUMENT);
        rig_expect("an obstruction is from 0 to 1");
    }
    assert_int_equal(tocsin_set_ray_callback(rig.engine, cast, &world, TOCSIN_MAX_RAYS + 1), TOCSIN_ERROR_ARGUMENT);
    rig_expect("at most 1024 rays");
    PLAY("level.wav", .properties = LOOP, .emitter = emitter);
    assert_int_equal(update(), 0);
    assert_level(300, UPDATE, RIG_LEVEL);
    tocsin_emitter_destroy(rig.engine, emitter);
    assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, 1));
}

/* ---- Which are asked about ---- */

static void a_ray_goes_to_where_the_sound_is_and_sounds_at_one_point_share_it(void **state) {
    (void)state;
    rig_open("");
    use_rays(16);
    place_listener(0, 1, 2);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){4, 0, -3});
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_emitter(emitter), 77));
    PLAY("a.wav", .properties = LOOP, .emitter = emitter);
    PLAY("b.wav", .properties = LOOP, .emitter = emitter);
    PLAY("b.wav", .properties = LOOP " emitter_offset='0 2 0'", .emitter = emitter, .gain = 0.5F);
    PLAY("c.wav", .properties = LOOP, .position = AT(7, 8, 9), .gain = 0.25F);
    PLAY("a.wav", .properties = LOOP, .position = AT(7, 8, 9), .gain = 0.25F);
    PLAY("a.wav", .properties = LOOP " scatter=5", .gain = 0.125F);
    assert_int_equal(update(), 4);
    assert_at(world.rays[0].from, 1, 0, 2);
    assert_at(world.rays[0].to, 4, 0, -3);
    assert_int_equal(world.rays[0].emitter.id, emitter.id);
    assert_int_equal(world.rays[0].user_value, 77);
    assert_at(world.rays[1].to, 4, 2, -3);
    assert_at(world.rays[2].to, 7, 8, 9);
    assert_int_equal(world.rays[2].emitter.id, 0);
    assert_near(hypotf(world.rays[3].to.x - 1, world.rays[3].to.z - 2), 5, 1e-4);
}

static void nothing_is_asked_about_a_sound_that_is_not_heard_or_has_no_place(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 4;
    rig_open_with(desc, "");
    use_rays(16);
    tocsin_emitter_create(rig.engine, (tocsin_vec3){1, 0, 0});
    PLAY("a.wav", .properties = LOOP);
    PLAY("a.wav", .properties = LOOP " positioned=no", .position = AT(2, 0, 0));
    PLAY("a.wav", .properties = LOOP " source_relative=yes", .position = AT(3, 0, 0));
    PLAY("a.wav", .properties = LOOP, .position = AT(0, 0, 0));
    PLAY("a.wav", .properties = "looping=yes distance_model=linear far=3", .position = AT(4, 0, 0));
    PLAY("a.wav", .properties = LOOP " priority=1", .position = AT(5, 0, 0), .gain = 0.1F);
    PLAY("a.wav", .properties = LOOP, .position = AT(6, 0, 0), .frame = 480000);
    const tocsin_sound paused = PLAY("a.wav", .properties = LOOP, .position = AT(7, 0, 0));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(paused), true, TOCSIN_NOW));
    rig_run(9600);
    assert_int_equal(world.count, 0);
}

static void a_sound_that_is_scheduled_or_comes_into_earshot_has_its_answer_at_once(void **state) {
    (void)state;
    rig_open("");
    use_rays(1);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -50});
    PLAY("level.wav", .properties = "looping=yes distance_model=linear near=5 far=9 pan_law=balance",
         .emitter = emitter);
    rig_run(9600);
    tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){0, 0, -1});
    rig_run(19200);
    assert_near(rig_peak(0, 19200), RIG_LEVEL / 2, 0.002);
    tocsin_emitter_destroy(rig.engine, emitter);
    PLAY("level.wav", .properties = LOOP " obstructed_low_pass=20kHz", .position = AT(0, 0, -3), .frame = 48000);
    rig_run(57600);
    assert_near(rig_peak(40000, 57600), RIG_LEVEL / 2, 1e-6);
}

static void within_the_budget_the_new_come_first_and_the_loud_more_often_and_none_is_starved(void **state) {
    (void)state;
    size_t asked[41] = {0};
    rig_open("");
    use_rays(4);
    for (int i = 1; i <= 40; i++)
        PLAY("a.wav", .properties = LOOP, .position = AT((float)i, 0, -1), .gain = i <= 4 ? 0.5F : 1e-4F);
    for (int i = 0; i < 200; i++) {
        if (i % 10 == 5)
            PLAY("a.wav", .position = AT(0, 0, -9), .gain = 1e-4F, .properties = "trim_end=0.09");
        assert_int_equal(update(), 4);
        assert_true(i % 10 != 5 || world.rays[0].to.z == -9);
        for (size_t ray = 0; ray < 4; ray++)
            asked[(int)world.rays[ray].to.x]++;
        assert_true(i || (asked[1] && asked[2] && asked[3] && asked[4]));
    }
    for (int i = 5; i <= 40; i++)
        assert_in_range(asked[i], 8, asked[1] / 4);

    /* Now more start in each update than there are rays. */
    memset(asked, 0, sizeof asked);
    for (int i = 0; i < 600; i++) {
        for (int shot = 0; shot < 4; shot++)
            tocsin_stop(rig.engine, tocsin_on_sound(PLAY("a.wav", .position = AT(0, (float)shot, (float)i + 1))), 0,
                        rig.frame + UPDATE);
        assert_int_equal(update(), 4);
        for (size_t ray = 0; ray < 4; ray++)
            asked[(int)world.rays[ray].to.x]++;
    }
    for (int i = 1; i <= 40; i++)
        assert_true(asked[i] >= 1);
    assert_true(asked[0] >= 600 * 4 * 15 / 16);
}

static void of_the_listeners_who_are_near_the_one_with_the_clearest_line_decides(void **state) {
    (void)state;
    rig_open("");
    use_rays(4);
    place_listener(2, 0, 2);
    place_listener(3, 0, 30);
    PLAY("level.wav", .properties = LOOP, .position = AT(0, 0, -3));
    assert_int_equal(update(), 2);
    assert_int_equal(world.rays[1].listener, 2);
    assert_at(world.rays[1].from, 0, 0, 2);
    world.blind = 1 | 4;
    rig_run(14400);
    assert_near(rig_left(14399), RIG_LEVEL / 2, 1e-4);
    world.blind = 1;
    rig_run(28800);
    assert_near(rig_left(28799), RIG_LEVEL, 1e-4);
    assert_ok(tocsin_set_ray_callback(rig.engine, cast, &world, 1));
    assert_int_equal(update(), 1);
    assert_int_equal(world.rays[0].listener, 0);
}

static void a_sound_in_another_room_is_left_to_the_portals(void **state) {
    (void)state;
    static const char level[] = "<room name='a' box='-5 -5 -5 5 5 5' reverb='none'/>"
                                "<room name='b' box='-5 -5 -15 5 5 -5' reverb='none'/>"
                                "<portal name='door' box='-1 -1 -5.2 1 1 -4.8'/>";
    rig_open(level);
    use_rays(4);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -2});
    PLAY("level.wav", .properties = LOOP, .emitter = emitter);
    rig_run(9600);
    assert_near(rig_left(9599), RIG_LEVEL / 2, 1e-4);
    tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){0, 0, -10});
    world.count = 0;
    rig_run(28800);
    assert_int_equal(world.count, 0);
    assert_near(rig_left(28799), RIG_LEVEL, 0.01);
}

/* ---- With the rest of the engine ---- */

static void it_lasts_through_a_seek_and_a_reload(void **state) {
    (void)state;
    rig_open("<group name='hum' looping='yes' distance_model='none' pan_law='balance'><file>level</file></group>");
    use_rays(4);
    const tocsin_sound sound = PLAY("hum", .position = AT(0, 0, -3));
    rig_run(9600);
    world.answer = NAN;
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.5, TOCSIN_NOW));
    rig_run(19200);
    assert_true(rig_peak(9600, 19200) < RIG_LEVEL * 0.6);
    assert_near(rig_left(19199), RIG_LEVEL / 2, 1e-4);
    rig_reload("<group name='hum' looping='yes' distance_model='none' pan_law='balance' obstructed_gain='0.25'>"
               "<file>level</file></group>");
    rig_run(28800);
    assert_near(rig_left(28799), RIG_LEVEL / 4, 1e-4);
}

/* More sounds than rays, behind a wall that moves, so that the samples show whose turn it was. */
static void begin_busy_game(const char *recording, const char *properties) {
    rig_open_recording(rig_defaults(),
                       "<group name='drips'><layer every='0.03..0.08' scatter='1..6'><file>a</file>"
                       "</layer></group>",
                       recording);
    use_rays(3);
    place_listener(1, 1, 0);
    world.blind = 3;
    for (int i = 0; i < 8; i++) {
        const tocsin_emitter emitter =
            tocsin_emitter_create(rig.engine, (tocsin_vec3){floorf((float)i / 2) - 2, 0, -3});
        PLAY("noise.wav", .properties = properties, .emitter = emitter, .offset_seconds = i / 10.0);
        if (i == 7)
            assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, 0.3F));
    }
    PLAY("drips", .properties = properties);
}

/* Returns a sum that tells which rays were cast when. */
static double go_on(int first, int end) {
    double sum = 0;
    for (int i = first; i < end; i++) {
        world.wall_x = 4 * sinf((float)i / 5);
        world.answer = i % 7 ? 1 / (float)(1 + i % 3) : NAN;
        for (size_t ray = update(); ray--;)
            sum += sin(i + (double)ray / 4) * world.rays[ray].to.x;
    }
    return sum;
}

/* A state lacks the mixer's own glide of the direct sound, so one that is changing starts an update ahead, and the
 * samples agree once that has worn off. */
static void a_restored_game_goes_on_as_it_would_have(void **state) {
    (void)state;
    begin_busy_game(NULL, "looping=yes obstructed_low_pass=20kHz");
    go_on(0, 30);
    const rig_state saved = rig_save();
    const int64_t first = rig.frame;
    const double rays = go_on(30, 60);
    float *whole = rig_take();

    begin_busy_game(NULL, "looping=yes obstructed_low_pass=20kHz");
    go_on(100, 130);
    rig_restore(saved);
    assert_true(go_on(30, 60) == rays);
    for (int64_t frame = first + (int64_t)20 * UPDATE; frame < rig.frame; frame++)
        assert_near(rig_left(frame), whole[2 * frame], 1e-4);
    free(whole);
}

static void a_restored_sound_keeps_its_answer_and_an_emitter_its_value(void **state) {
    (void)state;
    rig_open("");
    use_rays(4);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -2});
    assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, 0.5F));
    PLAY("a.wav", .properties = LOOP, .emitter = emitter);
    PLAY("level.wav", .properties = LOOP, .position = AT(0, 0, -3));
    rig_run(9600);
    const rig_state saved = rig_save();
    rig_open("");
    use_rays(4);
    world.answer = NAN;
    rig_restore(saved);
    rig_run(14400);
    assert_near(rig_left(2400), RIG_LEVEL / 2 + RIG_A * 0.75, 1e-4);
    assert_ok(tocsin_set_ray_callback(rig.engine, NULL, NULL, 0));
    rig_run(28800);
    assert_near(rig_left(28799), RIG_LEVEL + RIG_A * 0.75, 1e-4);
}

static void a_recording_replays_exactly_with_no_callback(void **state) {
    (void)state;
    const char *folder = make_folder(), *scene = text_of("%s/game.scene", folder), *wav = text_of("%s/out.wav", folder);
    begin_busy_game(scene, "looping=yes");
    go_on(0, 40);
    const rig_state saved = rig_save();
    go_on(40, 50);
    rig_restore(saved);
    go_on(50, 70);
    assert_ok(tocsin_set_ray_callback(rig.engine, NULL, NULL, 0));
    go_on(70, 80);
    assert_ok(tocsin_stop_recording(rig.engine));

    assert_string_equal(RUN_TOCSIN("render", scene, "-o", wav).err, "");
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, wav, &file));
    static float replayed[2 * 80 * UPDATE];
    assert_int_equal(tocsin_audio_file_read(file, 0, replayed, COUNT(replayed) / 2), COUNT(replayed) / 2);
    tocsin_audio_file_close(file);
    assert_memory_equal(replayed, rig.samples, sizeof replayed);
}

static void a_game_whose_rays_are_all_clear_sounds_as_one_with_none(void **state) {
    (void)state;
    float *without = NULL;
    for (uint32_t rays = 0; rays < 2; rays++) {
        rig_open("");
        use_rays(rays);
        world.answer = 0;
        PLAY("noise.wav", .position = AT(1, 0, -3), .pitch = 1.1F);
        PLAY("stereo.wav", .position = AT(-2, 0, 1));
        rig_run(9600);
        without = rays ? without : rig_take();
    }
    assert_true(world.count > 0);
    assert_same_samples(without, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_dulls_the_direct_sound_and_leaves_the_reverb_while_occlusion_dulls_both),
        RIG_TEST(a_new_sound_starts_with_its_answer_and_a_change_is_smooth),
        RIG_TEST(an_answer_is_held_within_its_range_and_nan_changes_nothing),
        RIG_TEST(a_value_that_is_set_by_hand_goes_over_the_rays),
        RIG_TEST(wrong_arguments_are_refused),
        RIG_TEST(a_ray_goes_to_where_the_sound_is_and_sounds_at_one_point_share_it),
        RIG_TEST(nothing_is_asked_about_a_sound_that_is_not_heard_or_has_no_place),
        RIG_TEST(a_sound_that_is_scheduled_or_comes_into_earshot_has_its_answer_at_once),
        RIG_TEST(within_the_budget_the_new_come_first_and_the_loud_more_often_and_none_is_starved),
        RIG_TEST(of_the_listeners_who_are_near_the_one_with_the_clearest_line_decides),
        RIG_TEST(a_sound_in_another_room_is_left_to_the_portals),
        RIG_TEST(it_lasts_through_a_seek_and_a_reload),
        RIG_TEST(a_restored_game_goes_on_as_it_would_have),
        RIG_TEST(a_restored_sound_keeps_its_answer_and_an_emitter_its_value),
        RIG_TEST(a_recording_replays_exactly_with_no_callback),
        RIG_TEST(a_game_whose_rays_are_all_clear_sounds_as_one_with_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
