/* How descriptions and tables of callbacks grow, as tocsin/base.h says. */
#include "support/rig.h"
#include "tocsin/device.h"
#include "tocsin/movie.h"
#include "tocsin/npc.h"
#include "tocsin/scene.h"
#include "tocsin/strategy.h"
#include "tocsin/studio.h"

#include <dirent.h>

/* Each makes a call with a description, undoes it, and says whether it was taken. */

static bool try_engine(const void *desc) {
    tocsin_engine *engine = NULL;
    const tocsin_result result = tocsin_create(desc, &engine);
    assert_int_equal(engine != NULL, result == TOCSIN_OK);
    tocsin_destroy(engine);
    return result == TOCSIN_OK;
}

static bool try_play(const void *desc) {
    return tocsin_play(rig.engine, "a.wav", desc).id;
}

static bool try_play_id(const void *desc) {
    return tocsin_play_id(rig.engine, tocsin_find_name(rig.engine, "a.wav"), desc).id;
}

static bool try_action(const void *desc) {
    return tocsin_play_action(rig.engine, "ox", "call", desc).id;
}

static bool try_keep(const void *desc) {
    return tocsin_keep_playing(rig.engine, "a.wav", desc, 0).id;
}

static bool try_music(const void *desc) {
    tocsin_sound sound = {1};
    const tocsin_result result = tocsin_play_music(rig.engine, "theme", desc, &sound);
    assert_int_equal(sound.id != 0, result == TOCSIN_OK);
    return result == TOCSIN_OK;
}

static bool try_mix_in(const void *desc) {
    tocsin_sound sound = {1};
    const tocsin_result result = tocsin_mix_in(rig.engine, "a.wav", PLAY("theme"), desc, &sound, NULL);
    /* The music has no cue, which a description that is taken asks for. */
    if (result == TOCSIN_ERROR_NOT_FOUND)
        rig_expect("cue");
    assert_int_equal(sound.id, 0);
    return result != TOCSIN_ERROR_ARGUMENT;
}

static bool try_stream(const void *desc) {
    tocsin_sound sound = {1};
    const tocsin_result result = tocsin_stream_open(rig.engine, desc, &sound);
    assert_int_equal(sound.id != 0, result == TOCSIN_OK);
    return result == TOCSIN_OK;
}

static bool try_listener(const void *desc) {
    return tocsin_set_listener(rig.engine, 1, desc) == TOCSIN_OK;
}

static bool try_animator(const void *desc) {
    tocsin_animator *animator = NULL;
    const tocsin_result result = tocsin_animator_create(rig.engine, desc, &animator);
    tocsin_animator_destroy(animator);
    return result == TOCSIN_OK;
}

static bool try_strategy(const void *desc) {
    tocsin_strategy *strategy = NULL;
    const tocsin_result result = tocsin_strategy_create(rig.engine, desc, &strategy);
    tocsin_strategy_destroy(strategy);
    return result == TOCSIN_OK;
}

static bool try_scene(const void *desc) {
    tocsin_scene *scene = NULL;
    const tocsin_result result = tocsin_scene_open(rig.engine, desc, &scene);
    tocsin_scene_close(scene);
    return result == TOCSIN_OK;
}

static bool try_npc(const void *type) {
    tocsin_npc_world *world = NULL;
    tocsin_npc npc;
    assert_ok(
        tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = tocsin_get_desc(rig.engine)->context}, &world));
    const tocsin_result result = tocsin_npc_add(world, &(tocsin_npc_desc){.type = type}, &npc);
    tocsin_npc_world_destroy(world);
    return result == TOCSIN_OK;
}

typedef struct attempt {
    const char *defaults;
    bool (*is_taken)(const void *desc);
    const void *desc; /* from that function */
    size_t old_bytes; /* the size of an imagined earlier version */
    size_t bytes;
    bool starts_sound;
} attempt;

static void check(attempt it) {
    /* A block of just that size, so that AddressSanitizer sees a read past it. */
    size_t *old = memcpy(malloc(it.old_bytes), it.desc, it.old_bytes);
    *old = it.old_bytes;
    assert_true(it.is_taken(old) && it.is_taken(it.desc));
    free(old);
    assert_string_equal(rig.watched.text, "");

    size_t *wrong = memcpy(malloc(it.bytes), it.desc, it.bytes);
    const size_t sizes[] = {0, 3, it.bytes + 8, SIZE_MAX - 7};
    /* Only an engine's description says where to report, and it is not believed with a size of garbage. */
    for (size_t i = 0; i < (it.is_taken == try_engine ? 1 : COUNT(sizes)); i++) {
        *wrong = sizes[i];
        rig_update();
        const size_t drops = rig_drops(TOCSIN_REASON_INVALID);
        assert_false(it.is_taken(wrong));
        assert_int_equal(rig.watched.errors, 1);
        rig_expect(text_of("did not come from %s()", it.defaults));
        rig_run(rig.frame + 200);
        assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), drops + it.starts_sound);
    }
    free(wrong);
}

#define CHECK(defaults, is_taken, desc, first_new_member, starts_sound)                                                \
    check((attempt){#defaults, is_taken, &(desc), (size_t)((char *)&(desc).first_new_member - (char *)&(desc)),        \
                    sizeof(desc), starts_sound})

static const char xml[] = "<group name='theme' looping='yes' tempo='120'><file>level.wav</file></group>"
                          "<actor name='ox'><on action='call' play='theme'/></actor>";

static void an_older_description_works_and_one_that_is_not_from_its_defaults_is_refused(void **state) {
    (void)state;
    rig_open(xml);
    tocsin_engine_desc engine = *tocsin_get_desc(rig.engine);
    tocsin_play_desc play = tocsin_play_defaults();
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    tocsin_stream_desc stream = tocsin_stream_defaults();
    tocsin_listener listener = tocsin_listener_defaults();
    tocsin_animator_desc animator = tocsin_animator_defaults();
    tocsin_strategy_desc strategy = tocsin_strategy_defaults();
    tocsin_scene_desc scene = tocsin_scene_defaults();
    tocsin_npc_type type = tocsin_npc_type_defaults();
    scene.text = "1 end";
    CHECK(tocsin_engine_defaults, try_engine, engine, kernels, false);
    CHECK(tocsin_play_defaults, try_play, play, frame, true);
    CHECK(tocsin_play_defaults, try_play_id, play, gain, true);
    CHECK(tocsin_play_defaults, try_action, play, user_value, true);
    CHECK(tocsin_play_defaults, try_keep, play, conditions, true);
    CHECK(tocsin_music_defaults, try_music, music, when, true);
    CHECK(tocsin_mix_in_defaults, try_mix_in, mix_in, when, true);
    CHECK(tocsin_stream_defaults, try_stream, stream, rate_hz, true);
    CHECK(tocsin_listener_defaults, try_listener, listener, forward, false);
    CHECK(tocsin_animator_defaults, try_animator, animator, properties, false);
    CHECK(tocsin_strategy_defaults, try_strategy, strategy, world, false);
    CHECK(tocsin_scene_defaults, try_scene, scene, sources, false);
    CHECK(tocsin_npc_type_defaults, try_npc, type, reserved, false);
}

static void the_other_libraries_refuse_one_too(void **state) {
    (void)state;
    rig_open_with(tocsin_engine_defaults(), "");
#ifdef HAVE_DEVICE
    tocsin_device *device = NULL;
    assert_true(tocsin_device_open(rig.engine, &(tocsin_device_desc){.buffer_frames = 512}, &device) && !device);
    rig_expect("tocsin_device_defaults()");
#endif
#ifdef HAVE_MOVIE
    tocsin_movie *movie = NULL;
    tocsin_movie_sequence *sequence = NULL;
    assert_true(tocsin_movie_open(rig.engine, "a.avi", &(tocsin_movie_desc){0}, &movie) && !movie);
    rig_expect("tocsin_movie_defaults()");
    assert_true(
        tocsin_movie_sequence_open(rig.engine, &(const char *){"a.avi"}, 1, &(tocsin_movie_desc){0}, &sequence));
    rig_expect("tocsin_movie_defaults()");
#endif
#ifdef HAVE_STUDIO
    tocsin_studio *studio = NULL;
    assert_true(tocsin_studio_open(rig.engine, &(tocsin_studio_desc){0}, &studio) && !studio);
    rig_expect("tocsin_studio_defaults()");
#endif
}

static void an_initialiser_is_refused_by_name_even_within_another_description(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_play_desc play = {.gain = 1, .pitch = 1};
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_stream_desc stream = tocsin_stream_defaults();
    music.play = stream.play = play;
    assert_false(try_play(&play));
    rig_expect("tocsin_play_defaults()");
    assert_false(try_music(&music));
    rig_expect("tocsin_play_defaults()");
    assert_false(try_stream(&stream));
    rig_expect("tocsin_play_defaults()");
    rig_run(1000);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 3);
    assert_level(0, 1000, 0);
}

static void what_an_older_description_lacks_has_its_default(void **state) {
    (void)state;
    rig_open("");
    rig_run(10000);
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.gain = 0.5F;
    memset(&desc.frame, 0xFF / 3, sizeof desc - offsetof(tocsin_play_desc, frame));
    desc.struct_bytes = offsetof(tocsin_play_desc, frame);
    assert_true(try_play(&desc));
    rig_run(12000);
    assert_level(10096, 12000, RIG_A / 2);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 0)->user_value, 0);
}

static void halve(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user;
    for (uint32_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < frames; i++)
            planes[channel][i] /= 2;
}

static void count_release(void *count) {
    ++*(int *)count;
}

static void a_table_of_callbacks_may_be_older_or_newer(void **state) {
    (void)state;
    int releases = 0;
    struct {
        tocsin_effect_callbacks known;
        void (*later)(void);
    } table = {{0, &releases, halve, count_release}, abort};
    rig_open("");
    assert_int_equal(tocsin_set_own_effect(rig.engine, "sound", "none", &table.known), TOCSIN_ERROR_ARGUMENT);
    rig_expect("sizeof(tocsin_effect_callbacks)");
    table.known.struct_bytes = offsetof(tocsin_effect_callbacks, release);
    assert_ok(tocsin_set_own_effect(rig.engine, "sound", "older", &table.known));
    table.known.struct_bytes = sizeof table;
    assert_ok(tocsin_set_own_effect(rig.engine, "sound", "newer", &table.known));
    PLAY("level.wav");
    rig_run(10000);
    assert_level(9000, 10000, RIG_LEVEL / 4);
    rig_close();
    assert_int_equal(releases, 1);
}

static void a_description_with_no_defaults_may_leave_its_size_out_but_not_get_it_wrong(void **state) {
    (void)state;
    rig_open("");
    tocsin_npc_world *world = NULL;
    tocsin_npc npc;
    assert_ok(
        tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = tocsin_get_desc(rig.engine)->context}, &world));
    assert_ok(tocsin_npc_add(world, &(tocsin_npc_desc){.struct_bytes = sizeof(tocsin_npc_desc)}, &npc));
    assert_true(tocsin_npc_add(world, &(tocsin_npc_desc){.struct_bytes = 8}, &npc) && !npc.id);
    rig_expect("sizeof(tocsin_npc_desc), and not 8");
    tocsin_npc_world_destroy(world);
}

/* A program that was built on an earlier header has room for just so much. A new member takes the place of `reserved`.
 */
static void the_structs_that_are_returned_or_kept_in_arrays_keep_their_sizes(void **state) {
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    static const size_t sizes[][2] = {
        {sizeof(tocsin_engine_desc), 152},   {sizeof(tocsin_play_desc), 128},   {sizeof(tocsin_music_desc), 208},
        {sizeof(tocsin_mix_in_desc), 200},   {sizeof(tocsin_listener), 120},    {sizeof(tocsin_animator_desc), 48},
        {sizeof(tocsin_strategy_desc), 120}, {sizeof(tocsin_scene_desc), 128},  {sizeof(tocsin_npc_type), 664},
        {sizeof(tocsin_device_desc), 96},    {sizeof(tocsin_movie_desc), 96},   {sizeof(tocsin_studio_desc), 104},
        {sizeof(tocsin_event), 136},         {sizeof(tocsin_clock), 56},        {sizeof(tocsin_stats), 120},
        {sizeof(tocsin_device_status), 568}, {sizeof(tocsin_scene_status), 64}, {sizeof(tocsin_log_entry), 3120},
        {sizeof(tocsin_target_status), 56},  {sizeof(tocsin_sound_info), 120},  {sizeof(tocsin_turned_box), 36},
        {sizeof(tocsin_room_desc), 112},     {sizeof(tocsin_portal_desc), 120}, {sizeof(tocsin_route), 88},
    };
    for (size_t i = 0; i < COUNT(sizes); i++)
        assert_int_equal(sizes[i][0], sizes[i][1]);
}

/* So that a description or a call that is added later cannot be forgotten. tests/install/check.sh compares the calls
 * with what the shared libraries export. */
static void each_description_has_its_size_and_no_call_is_inline(void **state) {
    (void)state;
    size_t descriptions = 0;
    DIR *folder = opendir(TOCSIN_SOURCE_DIR "/include/tocsin");
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strstr(entry->d_name, ".h"))
            continue;
        char *text = read_file(text_of(TOCSIN_SOURCE_DIR "/include/tocsin/%s", entry->d_name), NULL);
        for (const char *line = text; (line = strchr(line, '\n')); line++) {
            char name[64], brace[2];
            if (sscanf(line, "\ntypedef struct %63s %1[{]", name, brace) == 2 &&
                (strstr(name, "_desc") || strstr(name, "_callbacks"))) {
                const char *size = strstr(line, "size_t struct_bytes;");
                if (!size || size > strstr(line, "\n}"))
                    fail_msg("%s has no struct_bytes", name);
                descriptions++;
            }
            if (strncmp(line, "\nstatic ", 8) == 0 || strncmp(line, "\ninline ", 8) == 0 ||
                sscanf(line, "\n#define %63[A-Za-z0-9_]%1[(]", name, brace) == 2)
                fail_msg("%s has a call that another language cannot reach: %.60s", entry->d_name, line + 1);
        }
        free(text);
    }
    closedir(folder);
    assert_true(descriptions >= 16);
}

static void the_library_says_its_version(void **state) {
    (void)state;
    assert_string_equal(tocsin_version(), TOCSIN_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_older_description_works_and_one_that_is_not_from_its_defaults_is_refused),
        RIG_TEST(the_other_libraries_refuse_one_too),
        RIG_TEST(an_initialiser_is_refused_by_name_even_within_another_description),
        RIG_TEST(what_an_older_description_lacks_has_its_default),
        RIG_TEST(a_table_of_callbacks_may_be_older_or_newer),
        RIG_TEST(a_description_with_no_defaults_may_leave_its_size_out_but_not_get_it_wrong),
        cmocka_unit_test(the_structs_that_are_returned_or_kept_in_arrays_keep_their_sizes),
        cmocka_unit_test(each_description_has_its_size_and_no_call_is_inline),
        cmocka_unit_test(the_library_says_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
