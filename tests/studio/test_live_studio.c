/* The studio in a game: this thread is the game and the mixer, and a socket stands for the page. */
#include "support/rig.h"
#include "tocsin/studio.h"

#include <arpa/inet.h>
#include <cJSON.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char hum[] = "<group name='hum' looping='yes'><file>level.wav</file></group>";

/* glibc takes this out of every thread's stack, and it is more than a whole one by default. It is declared for other
 * files so that the compiler keeps it. */
extern _Thread_local char scratch_of_the_game[];
_Thread_local char scratch_of_the_game[9 << 20];

static tocsin_studio *studio;
static cJSON *reply;
static char response[1 << 16];

static void open_studio(void) {
    assert_ok(tocsin_studio_open(rig.engine, NULL, &studio));
}

static uint16_t port_of_studio(void) {
    return (uint16_t)strtol(strrchr(tocsin_studio_address(studio), ':') + 1, NULL, 10);
}

/* Sends all but the last `withheld` bytes of a request. */
static int send_request(const char *route, const char *body, size_t withheld) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port_of_studio()), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int page = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(page, (const struct sockaddr *)&address, sizeof address), 0);
    char request[8192];
    const size_t length = (size_t)snprintf(
        request, sizeof request, "POST %sapi/%s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nContent-Length: %zu\r\n\r\n%s",
        strchr(tocsin_studio_address(studio) + strlen("http://"), '/'), route, port_of_studio(), strlen(body), body);
    assert_int_equal(write(page, request, length - withheld), length - withheld);
    return page;
}

/* Returns the status. With `updates`, the game goes on updating meanwhile, though no time passes. */
static int await_response(int page, bool updates) {
    while (updates && poll(&(struct pollfd){page, POLLIN, 0}, 1, 1) == 0)
        rig_update();
    size_t length = 0;
    for (ssize_t count = 0; (count = read(page, response + length, sizeof response - 1 - length)) > 0;)
        length += (size_t)count;
    response[length] = '\0';
    close(page);
    cJSON_Delete(reply);
    reply = cJSON_Parse(strstr(response, "\r\n\r\n"));
    return (int)strtol(response + strlen("HTTP/1.1 "), NULL, 10);
}

static void ask(const char *route, const char *body) {
    if (await_response(send_request(route, body, 0), true) != 200)
        fail_msg("%s: %s", route, response);
}

static double figure(const cJSON *object, const char *name) {
    assert_true(cJSON_IsNumber(cJSON_GetObjectItem(object, name)));
    return cJSON_GetObjectItem(object, name)->valuedouble;
}

/* The first object in an array of the reply that has that text. */
static const cJSON *find(const char *array, const char *name, const char *text) {
    for (const cJSON *item = cJSON_GetObjectItem(reply, array)->child; item; item = item->next)
        if (strcmp(cJSON_GetStringValue(cJSON_GetObjectItem(item, name)), text) == 0)
            return item;
    fail_msg("no %s is %s in %s", name, text, response);
    return NULL;
}

static void assert_settles_at(double level) {
    rig_run(rig.frame + 4800);
    assert_level(rig.frame - 1000, rig.frame, level);
}

static void an_edit_is_heard_in_the_sound_that_plays(void **state) {
    (void)state;
    rig_open(hum);
    open_studio();
    PLAY("hum");
    assert_settles_at(RIG_LEVEL);
    ask("edit", "{\"kind\":\"group\",\"name\":\"hum\",\"key\":\"gain\",\"value\":\"0.5\"}");
    assert_settles_at(RIG_LEVEL / 2);
    ask("edit", "{\"kind\":\"bus\",\"name\":\"effects\",\"key\":\"gain\",\"value\":\"0.25\"}");
    assert_settles_at(RIG_LEVEL / 8);
    ask("undo", "{}");
    assert_settles_at(RIG_LEVEL / 2);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);

    tocsin_studio_close(studio);
    rig_expect("an edit was not saved: gain=\"0.5\" on \"hum\"");
    assert_settles_at(RIG_LEVEL);
}

static size_t trim_bytes(const tocsin_effect_desc *desc) {
    return sizeof desc->settings;
}

static tocsin_effect_activity init_trim(void *state, const tocsin_effect_desc *desc) {
    *(const float **)state = desc->settings;
    return TOCSIN_EFFECT_IDLE;
}

static tocsin_effect_activity run_trim(void *state, const tocsin_effect_block *block) {
    for (size_t i = 0; i < block->frames; i++)
        block->planes[0][i] *= **(const float **)state;
    return TOCSIN_EFFECT_IDLE;
}

static void a_plug_in_has_rows_and_its_edits_are_heard_and_offered_back(void **state) {
    (void)state;
    static const tocsin_effect_setting share = {.name = "share", .most = 1, .initial = 0.5F, .help = "What is left."};
    static const tocsin_effect_type trim = {sizeof trim,
                                            "trim",
                                            .settings = &share,
                                            .setting_count = 1,
                                            .state_bytes = trim_bytes,
                                            .init = init_trim,
                                            .process = run_trim};
    setenv("XDG_STATE_HOME", make_folder(), 1);
    tocsin_engine_desc desc = rig_defaults();
    desc.effect_types = &(const tocsin_effect_type *){&trim};
    desc.effect_type_count = 1;
    rig_open_with(desc, text_of("%s<bus name='effects'><delay wet='0'/><trim share='1'/><trim/></bus>", hum));
    open_studio();
    PLAY("hum");
    ask("definition", "{\"kind\":\"bus\",\"name\":\"effects\",\"part\":\"trim:1\"}");
    const int key = (int)figure(find("rows", "value", "0.5"), "key");
    ask("catalogue", "{}");
    assert_ptr_equal(cJSON_GetArrayItem(cJSON_GetObjectItem(reply, "keys"), key), find("keys", "help", share.help));

    static const char edit[] =
        "{\"kind\":\"bus\",\"name\":\"effects\",\"part\":\"trim:1\",\"key\":\"share\",\"value\":\"%s\"}";
    assert_int_not_equal(await_response(send_request("edit", text_of(edit, "2"), 0), true), 200);
    assert_contains(response, "share must be from 0 to 1");
    ask("edit", text_of(edit, "0.25"));
    assert_settles_at(RIG_LEVEL / 4);
    tocsin_studio_close(studio);
    rig_expect("the studio will offer it back");
    assert_settles_at(RIG_LEVEL / 2);
    open_studio();
    ask("changes", "{}");
    ask("recover", "{}");
    assert_settles_at(RIG_LEVEL / 4);
    ask("discard", "{}");
}

/* The game loads its sounds after the studio has opened, and has no live reload. */
static void a_game_gets_its_unsaved_edits_back_and_hears_the_files_under_them(void **state) {
    (void)state;
    setenv("XDG_STATE_HOME", make_folder(), 1); /* without the edits that other tests have left */
    rig_open("");
    const char *folder = make_folder();
    write_text(folder, "audio.xml", text_of("<audio>%s</audio>", hum));
    assert_ok(tocsin_load(rig.engine, folder));
    open_studio();
    ask("edit", "{\"kind\":\"group\",\"name\":\"hum\",\"key\":\"gain\",\"value\":\"0.5\"}");
    tocsin_studio_close(studio);
    rig_expect("the studio will offer it back");

    assert_ok(tocsin_unload(rig.engine, folder));
    open_studio();
    ask("changes", "{}");
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(reply, "offered")), 0);
    assert_ok(tocsin_load(rig.engine, folder));
    PLAY("hum");
    assert_settles_at(RIG_LEVEL);
    ask("changes", "{}");
    assert_ptr_equal(find("offered", "name", "hum"), find("offered", "value", "0.5"));
    ask("recover", "{}");
    assert_settles_at(RIG_LEVEL / 2);

    write_text(folder, "audio.xml", "<audio><group name='hum' looping='yes'><file>level.wav</fiel></group></audio>");
    ask("reload", "{}");
    assert_contains(response, "audio.xml is broken at line 1");
    assert_settles_at(RIG_LEVEL / 2);
    write_text(folder, "audio.xml",
               "<audio><bus name='effects' gain='0.5'/><group name='hum' "
               "looping='yes'><file>level.wav</file></group></audio>");
    ask("save", "{}");
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(reply, "changes")), 0);
    assert_settles_at(RIG_LEVEL / 4);
}

static void an_audition_goes_round_the_listener_under_its_conditions(void **state) {
    (void)state;
    rig_open("<parameter name='rage' smoothing='0'/>"
             "<group name='roar' looping='yes' near='10' gain_by='rage 0:1 1:0.5'>"
             "<file>silence.wav</file><file when='size=big'>level.wav</file></group>");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){500, 0, 500};
    listener.forward = (tocsin_vec3){1, 0, 0};
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    open_studio();
    ask("play", "{\"name\":\"roar\",\"conditions\":\"size=big\",\"positioned\":true,\"right\":-5}");
    assert_settles_at(RIG_LEVEL);
    for (int taps = 0; taps < 40; taps++) {
        ask("play", "{\"name\":\"a.wav\",\"right\":-5}");
        rig_skip(rig.frame + 9600);
    }
    ask("steer", "{\"right\":-20,\"parameters\":{\"rage\":1}}");
    assert_settles_at(RIG_LEVEL / 4);
    ask("steer", "{\"right\":5}");
    assert_settles_at(0);
    assert_true(rig_right(rig.frame - 1) > 0.49 * RIG_LEVEL);
    ask("stop", "{}");
    rig_run(rig.frame + 4800);
    assert_true(rig_right(rig.frame - 1) == 0);
}

static void a_mix_in_begins_on_its_cue(void **state) {
    (void)state;
    rig_open("");
    open_studio();
    const int page =
        send_request("mix_in", "{\"file\":\"silence.wav\",\"guest\":\"count.wav\",\"frame\":30001,\"rate\":48000}", 0);
    while (poll(&(struct pollfd){page, POLLIN, 0}, 1, 2) == 0)
        rig_run(rig.frame + (rig_events(TOCSIN_EVENT_START) ? 0 : 64));
    assert_int_equal(await_response(page, false), 200);
    rig_run(rig.frame + 4800);
    const int64_t cue_frame = rig_event(TOCSIN_EVENT_START, 0)->frame + 30001;
    rig_run(cue_frame + 2000);
    assert_level(0, cue_frame, 0);
    assert_true(rig_count(cue_frame + 1000) == 1000);
}

static void the_pulse_tells_what_sounds_and_what_did_not(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, "<group name='hum' looping='yes' priority='90' cooldown='9'><file>level.wav</file></group>"
                        "<group name='bee' looping='yes'><file>a.wav</file></group>");
    open_studio();
    ask("pulse", "{}");
    PLAY("hum");
    PLAY("hum");
    PLAY("bee", .position = AT(3, 0, -4));
    rig_run(4800);
    ask("pulse", "{\"voices\":true}");
    assert_true(figure(find("buses", "name", "effects"), "peak") == RIG_LEVEL);
    assert_true(figure(find("buses", "name", "music"), "peak") == 0);
    assert_true(figure(reply, "timed_frames") == 4800 && figure(reply, "busy_ns") > 0);
    assert_true(figure(reply, "real_voices") == 1 && figure(reply, "virtual_voices") == 1);
    assert_true(figure(find("voices", "group", "bee"), "right") == 3);
    assert_true(figure(find("voices", "group", "bee"), "ahead") == 4);
    assert_ptr_equal(find("log", "reason", "cooldown"), find("log", "group", "hum"));
    assert_ptr_equal(find("log", "reason", "budget"), find("log", "group", "bee"));

    const double underruns = figure(reply, "underruns");
    poll(NULL, 0, 100);
    rig_run(rig.frame + 512);
    ask("pulse", "{\"next_entry\":2}");
    assert_true(figure(reply, "underruns") > underruns);
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(reply, "log")), 0);
}

static void play_a_while(bool is_watched) {
    rig_open("<group name='hiss' pitch='0.8..1.2' gain='0.1..0.2'><file>noise.wav</file><file>tone.wav</file></group>");
    int stalled = -1;
    if (is_watched) {
        open_studio();
        stalled = send_request("pulse", "{\"voices\":true}", 3);
    }
    for (int round = 0; round < 10; round++) {
        if (is_watched) {
            ask("pulse", "{\"voices\":true}");
            close(send_request("pulse", "{\"voices\":true}", 0));
        }
        PLAY("hiss", .position = AT((float)round, 0, 1));
        rig_run(rig.frame + 1600);
    }
    if (is_watched)
        close(stalled);
}

static void assert_rule(const char *group, const char *rule) {
    char *text = cJSON_PrintUnformatted(cJSON_GetObjectItem(find("log", "group", group), "rule"));
    assert_string_equal(text, rule);
    cJSON_free(text);
}

static void the_log_tells_a_limit_that_the_games_call_set(void **state) {
    (void)state;
    rig_open("<group name='hum' looping='yes' limit='5'><file>level.wav</file></group>");
    open_studio();
    ask("pulse", "{}");
    for (int plays = 0; plays < 2; plays++) {
        PLAY("hum", .properties = "limit=1 when_full=drop");
        PLAY("level.wav", .properties = "class=narration when_full=drop");
    }
    rig_run(rig.frame + 4800);
    ask("pulse", "{}");
    assert_rule("hum", "{\"kind\":\"\",\"name\":\"\",\"part\":\"\",\"key\":\"limit\",\"value\":\"1\"}");
    assert_rule("level.wav",
                "{\"kind\":\"channel\",\"name\":\"narration\",\"part\":\"\",\"key\":\"limit\",\"value\":\"1\"}");
}

static void pages_that_stall_or_vanish_change_no_sample(void **state) {
    (void)state;
    play_a_while(false);
    float *alone = rig_take();
    play_a_while(true);
    assert_true(rig_peak(0, rig.frame) > 0.01);
    assert_same_samples(alone, 0);
}

static void a_paused_game_takes_no_edit_and_a_lost_page_leaves_no_loop(void **state) {
    (void)state;
    rig_open(hum);
    open_studio();
    ask("play", "{\"name\":\"hum\"}");
    assert_settles_at(RIG_LEVEL);
    const char *edit = "{\"kind\":\"group\",\"name\":\"hum\",\"key\":\"gain\",\"value\":\"2\"}";
    assert_int_equal(await_response(send_request("edit", edit, 0), false), 422);
    assert_non_null(strstr(response, "the game is paused"));
    ask("changes", "{}");
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(reply, "changes")), 0);
    poll(NULL, 0, 1100);
    assert_settles_at(0);
}

static const char *nested(size_t depth) {
    static char body[4096];
    char *end = body + sprintf(body, "{\"voices\":");
    memset(end, '[', depth);
    memset(end + depth, ']', depth);
    memcpy(end + 2 * depth, "}", 2);
    return body;
}

static void deep_json_is_answered_or_refused(void **state) {
    (void)state;
    rig_open("");
    open_studio();
    ask("pulse", nested(998));
    assert_int_equal(await_response(send_request("pulse", nested(2000), 0), true), 400);
}

static void assert_response_is_utf8(void) {
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    assert_true(mbstowcs(NULL, response, 0) != (size_t)-1);
}

static void replies_are_utf8_whatever_the_names(void **state) {
    (void)state;
    rig_write("caf\xE9.wav", 48000, 100, rig_noise);
    rig_open("<group name='order'><file>caf*</file></group>");
    open_studio();
    ask("definition", "{\"kind\":\"group\",\"name\":\"order\"}");
    assert_contains(response, "caf\xEF\xBF\xBD.wav");
    assert_response_is_utf8();
    ask("catalogue", "{}");
    assert_response_is_utf8();

    /* The refusal quotes the name and is cut short, for one of the two within a character. */
    char name[2001] = "";
    for (size_t i = 0; i < 2000; i++)
        name[i] = "é"[i % 2];
    for (int shift = 0; shift < 2; shift++) {
        char body[2100];
        snprintf(body, sizeof body, "{\"file\":\"%s%s\"}", shift ? "x" : "", name);
        assert_int_equal(await_response(send_request("waveform", body, 0), true), 422);
        assert_response_is_utf8();
    }
}

/* Its loader is a thread of the engine's own. */
static void the_engine_loads_beside_the_games_thread_local_data(void **state) {
    (void)state;
    tocsin_engine *engine = NULL;
    assert_ok(tocsin_create(NULL, &engine));
    assert_ok(tocsin_load(engine, rig_folder()));
    const tocsin_sound sound = tocsin_play(engine, "a.wav", NULL);
    for (int waited_ms = 0; tocsin_is_playing(engine, sound); waited_ms++) {
        assert_true(waited_ms < 30000);
        poll(NULL, 0, 1);
        tocsin_update(engine);
    }
    assert_true(tocsin_get_stats(engine).clip_bytes > 0);
    tocsin_destroy(engine);
}

static void a_port_and_an_engine_have_one_studio(void **state) {
    (void)state;
    rig_open("");
    open_studio();
    tocsin_studio *second = studio;
    assert_int_equal(tocsin_studio_open(rig.engine, NULL, &second), TOCSIN_ERROR_ARGUMENT);
    assert_null(second);
    rig_expect("a studio needs an engine that has none");

    tocsin_engine *other = NULL;
    assert_ok(tocsin_create(tocsin_get_desc(rig.engine), &other));
    tocsin_studio_desc desc = tocsin_studio_defaults();
    desc.port = port_of_studio();
    assert_int_equal(tocsin_studio_open(other, &desc, &second), TOCSIN_ERROR_IO);
    rig_expect("the port may be in use");
    tocsin_destroy(other);
}

int main(void) {
    /* Unsaved edits are kept there, and a test's must stay out of the user's own folder. */
    setenv("XDG_STATE_HOME", make_folder(), 1);
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_edit_is_heard_in_the_sound_that_plays),
        RIG_TEST(a_game_gets_its_unsaved_edits_back_and_hears_the_files_under_them),
        RIG_TEST(a_plug_in_has_rows_and_its_edits_are_heard_and_offered_back),
        RIG_TEST(an_audition_goes_round_the_listener_under_its_conditions),
        RIG_TEST(a_mix_in_begins_on_its_cue),
        RIG_TEST(the_pulse_tells_what_sounds_and_what_did_not),
        RIG_TEST(the_log_tells_a_limit_that_the_games_call_set),
        RIG_TEST(pages_that_stall_or_vanish_change_no_sample),
        RIG_TEST(a_paused_game_takes_no_edit_and_a_lost_page_leaves_no_loop),
        RIG_TEST(deep_json_is_answered_or_refused),
        RIG_TEST(replies_are_utf8_whatever_the_names),
        RIG_TEST(the_engine_loads_beside_the_games_thread_local_data),
        RIG_TEST(a_port_and_an_engine_have_one_studio),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(reply);
    return failures;
}
