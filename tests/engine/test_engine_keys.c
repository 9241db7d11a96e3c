/* Paths with `{key}`. */
#include "support/rig.h"

#include "tocsin/bank.h"

#define SECOND INT64_C(48000)

static double quiet_level(int64_t frame) {
    (void)frame;
    return RIG_A;
}

static void write_files(const char *const *names) {
    for (; *names; names++)
        rig_write(text_of("%s.wav", *names), 48000, 480, quiet_level);
}

#define WRITE(...) write_files((const char *const[]){__VA_ARGS__, NULL})

static int write_sounds(void **state) {
    (void)state;
    WRITE("say/en/halt", "say/en/go", "say/en/wait", "say/pt/halt", "say/pt/go", "say/pt-BR/halt", "say/de/halt",
          "say/de/go", "step/grass_1", "step/grass_2", "step/wet_grass_1", "step/any", "cast/old_guard_halt",
          "cast/ann/ann_hi", "cast/ann/bob_hi", "list/calm/t1", "list/calm/t2", "list/calm/t4", "list/war/t1",
          "odd/{name}", "odd/Zoë");
    rig_write("tell/de/long.wav", 48000, 24000, quiet_level);
    rig_write("tell/en/long.wav", 48000, 24000, quiet_level);
    return 0;
}

/* The files that a play starts, parted by blanks. */
static const char *files_played(const char *name, const char *conditions) {
    static char text[1024];
    const size_t before = rig_events(TOCSIN_EVENT_START);
    PLAY(name, .conditions = conditions);
    rig_run(rig.frame + 4800);
    *text = '\0';
    for (size_t i = before; i < rig_events(TOCSIN_EVENT_START); i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", *text ? " " : "",
                 rig_event(TOCSIN_EVENT_START, i)->file);
    return text;
}

#define assert_plays(name, conditions, files) assert_string_equal(files_played(name, conditions), files)
#define LINE "<group name='line'><file>say/{language}/{line}</file></group>"

static void set_language(const char *files, const char *captions) {
    assert_ok(tocsin_set_language(rig.engine, files, captions));
}

static void each_line_falls_back_along_the_list_of_languages(void **state) {
    (void)state;
    rig_open(LINE "<group name='halt'><file>.\\say\\{Language}\\halt.ogg</file></group>"
                  "<group name='either'><file>say/{language}/go</file><file>say/{language}/wait</file></group>");
    set_language("PT-br en", NULL);
    assert_plays("halt", NULL, "say/pt-BR/halt.wav");
    assert_plays("line", "line=halt", "say/pt-BR/halt.wav");
    assert_plays("line", "line=GO", "say/pt/go.wav");
    assert_plays("line", "line=wait", "say/en/wait.wav");
    assert_plays("line", "line=go language=de", "say/de/go.wav");
    for (int i = 0; i < 8; i++)
        assert_plays("either", NULL, "say/pt/go.wav");
    set_language("de", NULL);
    assert_plays("halt", NULL, "say/de/halt.wav");
}

static void keys_meet_wildcards_numbers_and_one_another(void **state) {
    (void)state;
    rig_open("<group name='step' order='sequence'><file>step/{surface}_*</file><file>step/any</file>"
             "  <file when='mood=shy pace=slow'>a</file></group>"
             "<group name='cast'><file>cast/{who}_{line}</file></group>"
             "<group name='twice'><file optional='yes'>cast/{who}/{who}_hi</file></group>"
             "<group name='tracks' order='sequence'><file>list/{mood}/t{n}</file></group>"
             "<group name='odd'><layer><file>odd/{name}</file></layer><layer><file>odd/{who}</file></layer></group>");
    assert_plays("step", "surface=grass", "step/grass_1.wav");
    assert_plays("step", "surface=grass", "step/grass_2.wav");
    assert_plays("step", "surface=wet_grass", "step/wet_grass_1.wav");
    assert_plays("step", "surface=lava", "step/any.wav");
    assert_plays("step", NULL, "step/any.wav");
    assert_plays("step", "surface=grass mood=shy pace=slow", "a.wav");
    assert_plays("cast", "who=old_guard line=halt", "cast/old_guard_halt.wav");
    assert_plays("cast", "who=old line=guard_halt", "cast/old_guard_halt.wav");
    assert_plays("twice", "who=ann", "cast/ann/ann_hi.wav");
    assert_plays("twice", "who=bob", "");
    for (int i = 0; i < 4; i++)
        assert_plays("tracks", "mood=calm", i % 2 ? "list/calm/t2.wav" : "list/calm/t1.wav");
    assert_plays("odd", "who=zoë", "odd/{name}.wav odd/Zoë.wav");
}

static void a_layer_an_action_and_a_stop_sound_may_name_such_a_path(void **state) {
    (void)state;
    rig_open(
        "<group name='loop' looping='yes' stop_sound='say/{language}/halt'><layer play='step/{surface}_1'/></group>"
        "<actor name='cow' conditions='line=go'><on action='call' play='say/en/{line}'/></actor>");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    assert_ok(tocsin_set_conditions(rig.engine, "surface=grass language=en"));
    const tocsin_sound sound = PLAY("loop", .emitter = emitter);
    tocsin_play_action(rig.engine, "cow", "call", NULL);
    rig_run(2000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, 9000));
    rig_run(4000);
    assert_ok(tocsin_emitter_set_conditions(rig.engine, emitter, "language=de"));
    rig_run(12000);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 3);
    assert_string_equal(rig_event(TOCSIN_EVENT_START, 0)->file, "step/grass_1.wav");
    assert_string_equal(rig_event(TOCSIN_EVENT_START, 1)->file, "say/en/go.wav");
    assert_string_equal(rig_event(TOCSIN_EVENT_START, 2)->file, "say/de/halt.wav");
}

static void a_missing_file_is_reported_once_and_no_value_leads_elsewhere(void **state) {
    (void)state;
    rig_open(LINE);
    assert_plays("line", "line=halt", "");
    rig_expect("\"say/{language}/{line}\" needs the condition \"language\", which is not set");
    set_language("de fr", NULL);
    for (int i = 0; i < 3; i++)
        assert_plays("line", "line=wait", "");
    assert_int_equal(rig.watched.warnings, 1);
    assert_contains(rig.watched.text, "audio.xml:1:");
    rig_expect("there is no file \"say/de/wait\" for \"say/{language}/{line}\", nor one in a later language");
    assert_int_equal(rig_drops(TOCSIN_REASON_NO_FILE), 4);
    const char *const values[] = {"../../level", "../en/wait", "*", "..\\..\\a", "{line}"};
    for (size_t i = 0; i < COUNT(values); i++) {
        assert_plays("line", text_of("line=%s", values[i]), "");
        rig_expect("there is no file");
    }
}

static void a_sentence_lasts_as_long_as_one_file_of_each_part(void **state) {
    (void)state;
    rig_open("<playlist "
             "name='order'><file>say/{language}/{line}</file><file>a</file><file>list/{mood}/t{n}</file></playlist>");
    tocsin_length length;
    assert_true(tocsin_get_length(rig.engine, "order", &length));
    assert_near(length.shortest_seconds, 0.12, 1e-6);
    assert_near(length.seconds, 0.13, 1e-6);
}

static void a_sentence_keeps_its_place_when_a_value_changes(void **state) {
    (void)state;
    static const char *const languages[] = {"de", "en"};
    for (size_t i = 0; i < 2; i++) {
        rig_open("<playlist name='order'><file>tell/{language}/long</file>"
                 "<file>say/{language}/halt</file><file>say/{language}/go</file></playlist>");
        set_language(languages[i], NULL);
        PLAY("order");
        rig_run(4800);
        set_language(languages[!i], NULL);
        rig_run(SECOND);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 3);
        assert_string_equal(rig_event(TOCSIN_EVENT_START, 0)->file, text_of("tell/%s/long.wav", languages[i]));
        assert_string_equal(rig_event(TOCSIN_EVENT_START, 1)->file, text_of("say/%s/halt.wav", languages[!i]));
        assert_string_equal(rig_event(TOCSIN_EVENT_START, 2)->file, text_of("say/%s/go.wav", languages[!i]));
    }
}

static void a_path_that_can_mean_nothing_is_a_mistake(void **state) {
    (void)state;
    rig_open("");
    static const char *const cases[][2] = {{"say/{language}/hlat", "no audio file matches \"say/{language}/hlat\""},
                                           {"../{language}/halt", "no audio file matches"},
                                           {"say/{language/halt", "there is no file"},
                                           {"{a}{b}{c}{d}{e}{f}{g}{h}*", "at most 8 keys and wildcards"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tocsin_define(rig.engine, "more",
                      text_of("<audio><group name='g'><file>%s</file></group></audio>", cases[i][0]));
        rig_expect(cases[i][1]);
    }
}

static void each_line_has_its_captions_in_the_best_language(void **state) {
    (void)state;
    rig_open(
        "<group name='line'><file>say/{language}/{line}</file>"
        "<caption when='line=halt language=en'>Halt</caption><caption when='line=halt language=de'>Stehen</caption>"
        "<caption when='line=go language=en'>Go</caption></group>");
    set_language("pt", "de en");
    assert_plays("line", "line=halt", "say/pt/halt.wav");
    assert_plays("line", "line=go", "say/pt/go.wav");
    assert_int_equal(rig_events(TOCSIN_EVENT_CAPTION), 2);
    assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 0)->text, "Stehen");
    assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 1)->text, "Go");
}

static void preloads_and_holds_take_only_what_the_languages_would_play(void **state) {
    (void)state;
    const char *const names[] = {"line"};
    tocsin_memory_cost cost;
    rig_open(LINE);
    set_language("pt-BR en", NULL);
    assert_ok(tocsin_preload(rig.engine, "line"));
    rig_run(4800);
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 3);
    assert_ok(tocsin_hold(rig.engine, "speech", names, 1));
    set_language("de", NULL);
    rig_run(9600);
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 5);
    assert_ok(tocsin_get_cost(rig.engine, names, 1, &cost));
    assert_int_equal(cost.clips, 2);
    assert_int_equal(cost.new_bytes, 0);

    uint32_t clips[2];
    for (int has_line = 0; has_line < 2; has_line++) {
        rig_open(has_line ? LINE : "");
        set_language("de", NULL);
        assert_ok(tocsin_preload(rig.engine, NULL));
        rig_run(4800);
        clips[has_line] = tocsin_get_stats(rig.engine).clips;
    }
    assert_int_equal(clips[0] - clips[1], 6);
}

static void add_sound(const char *name) {
    static const int16_t samples[480];
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    desc.rate_hz = 48000;
    desc.channels = 1;
    assert_ok(tocsin_add_sound(rig.engine, name, &desc));
}

static void it_follows_added_sounds_mods_and_reloads(void **state) {
    (void)state;
    rig_open(LINE);
    set_language("fr en", NULL);
    const tocsin_sound loop = PLAY("line", .conditions = "line=wait", .properties = "looping=yes");
    rig_run(1000);
    add_sound("say/fr/halt");
    assert_plays("line", "line=halt", "say/fr/halt");
    const char *mod = make_folder();
    write_wav(mod, "say/fr/go.wav", 48000, 1, (const int16_t[480]){0}, 480);
    assert_ok(tocsin_load(rig.engine, mod));
    assert_plays("line", "line=go", "say/fr/go.wav");
    assert_ok(tocsin_unload(rig.engine, mod));
    assert_ok(tocsin_remove_sound(rig.engine, "say/fr/halt"));
    rig_reload("<group name='line' gain='0.5'><file>say/{language}/{line}</file></group>");
    assert_plays("line", "line=go", "say/en/go.wav");
    assert_plays("line", "line=halt", "say/en/halt.wav");
    assert_true(tocsin_is_playing(rig.engine, loop));
    assert_near(rig_left(rig.frame - 1), RIG_A / 2, 1e-6);
}

/* If each definition were tried on every file, the linker would meet its limit. */
static void thousands_of_lines_in_many_languages_link_and_play(void **state) {
    (void)state;
    enum {
        LINES = 2000,
        LANGUAGES = 8
    };
    rig_open("");
    for (int i = 0; i < LINES * LANGUAGES; i++)
        add_sound(text_of("vo/l%d/guard/line%d", i % LANGUAGES, i / LANGUAGES));
    char *xml = malloc(100 * LINES + 200), *end = xml;
    end += sprintf(end, "<audio><group name='any' order='shuffle'><file>vo/{language}/{who}/{line}</file></group>");
    for (int i = 0; i < LINES; i++)
        end += sprintf(end, "<group name='g%d'><file>vo/{language}/guard/line%d</file></group>", i, i);
    sprintf(end, "</audio>");
    assert_ok(tocsin_define(rig.engine, "lines", xml));
    free(xml);
    set_language("l9 l5", NULL);
    for (int i = 1; i < LINES; i += 199) {
        assert_plays(text_of("g%d", i), NULL, text_of("vo/l5/guard/line%d", i));
        assert_plays("any", text_of("who=guard line=line%d", i), text_of("vo/l5/guard/line%d", i));
    }
}

/* To try each of these on every file would pass the limit on a bank's steps. */
static void thousands_of_lines_with_the_key_first_share_a_folder(void **state) {
    (void)state;
    enum {
        LINES = 3000,
        LANGUAGES = 4
    };
    static const char *const forms[][2] = {
        {"_line%d", "_LINE%d"}, {"_cri\xC3\xA9%d_b", "_CRIE\xCC\x81%d_*"}, {"_take%d_1", "_take%d_{n}"}};
    const bool folds_accents = tocsin_same_name("\xC3\xA9", "E\xCC\x81");
    rig_open("");
    char *xml = malloc(100 * LINES + 200), *end = xml;
    end += sprintf(end, "<audio>");
    for (int i = 0; i < LINES; i++) {
        for (int language = 0; language < LANGUAGES; language++)
            add_sound(text_of("flat/l%d%s", language, text_of(forms[i % 3][0], i)));
        end += sprintf(end, "<group name='g%d'><file>flat/{language}%s</file></group>", i,
                       text_of(forms[i % 3][i % 3 != 1 || folds_accents], i));
    }
    sprintf(end, "</audio>");
    assert_ok(tocsin_define(rig.engine, "lines", xml));
    free(xml);
    set_language("l9 l2", NULL);
    for (int i = 1; i < LINES; i += 199)
        assert_plays(text_of("g%d", i), NULL, text_of("flat/l2%s", text_of(forms[i % 3][0], i)));
}

static void note_file(void *user, const char *path, bool is_there) {
    *(size_t *)user += is_there && strstr(path, "say/") == path;
}

static void check_list_and_convert_know_its_files(void **state) {
    (void)state;
    rig_open(LINE "<group name='odd' first='0' max_wait='1' offset='2'><layer first='1'><file>a</file></layer></group>"
                  "<group name='full' limit='1' max_wait='1'><file>a</file></group>");
    watcher *checked = calloc(1, sizeof *checked);
    const tocsin_context context = watch(checked);
    const tocsin_bank *bank = tocsin_get_bank(rig.engine);
    assert_ok(tocsin_bank_check(&context, bank, NULL, NULL));
    assert_contains(checked->text, "the language \"de\" lacks a line that \"en\" has: \"say/en/wait.wav\"");
    assert_contains(checked->text, "the language \"pt-BR\" lacks a line that \"en\" has: \"say/en/wait.wav\"");
    assert_null(strstr(checked->text, "go.wav"));
    assert_null(strstr(checked->text, "say/en/halt.wav"));
    assert_contains(checked->text, "first does nothing on a layer with no `every`");
    assert_contains(checked->text, "first does nothing, since no layer has `every`");
    assert_contains(checked->text, "\"odd\" has no limit or channel to wait for");
    assert_contains(checked->text, "\"full\" never waits");
    assert_contains(checked->text, "offset goes past the end of \"a.wav\"");
    size_t count = 0;
    assert_ok(tocsin_bank_list_files(&context, bank, "line", note_file, &count));
    assert_int_equal(count, 8);
    const char *folder = make_folder();
    assert_ok(tocsin_bank_convert(&context, bank, folder, NULL, NULL));
    free(checked);
    assert_ok(tocsin_unload(rig.engine, rig_folder()));
    assert_ok(tocsin_load(rig.engine, folder));
    assert_plays("line", "language=pt line=go", "say/pt/go.wav");
    char *xml = read_file(text_of("%s/audio_group.xml", folder), NULL);
    assert_contains(xml, "first=\"0\"");
    free(xml);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_line_falls_back_along_the_list_of_languages),
        RIG_TEST(keys_meet_wildcards_numbers_and_one_another),
        RIG_TEST(a_layer_an_action_and_a_stop_sound_may_name_such_a_path),
        RIG_TEST(a_missing_file_is_reported_once_and_no_value_leads_elsewhere),
        RIG_TEST(a_sentence_lasts_as_long_as_one_file_of_each_part),
        RIG_TEST(a_sentence_keeps_its_place_when_a_value_changes),
        RIG_TEST(a_path_that_can_mean_nothing_is_a_mistake),
        RIG_TEST(each_line_has_its_captions_in_the_best_language),
        RIG_TEST(preloads_and_holds_take_only_what_the_languages_would_play),
        RIG_TEST(it_follows_added_sounds_mods_and_reloads),
        RIG_TEST(thousands_of_lines_in_many_languages_link_and_play),
        RIG_TEST(thousands_of_lines_with_the_key_first_share_a_folder),
        RIG_TEST(check_list_and_convert_know_its_files),
    };
    return cmocka_run_group_tests(tests, write_sounds, NULL);
}
