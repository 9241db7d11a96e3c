/* Names outside ASCII match in any case, and whether their accents are composed or not. */
#include "files/sources.h"

#define COMPOSED "\u00E9p\u00E9e"
#define DECOMPOSED "e\u0301pe\u0301e"
#define CAPITALS "\u00C9PE\u0301E"

/* Each row is one name. */
static const char *const spellings[][3] = {
    {COMPOSED, DECOMPOSED, CAPITALS},
    {"\u0437\u0432\u0443\u0439", "\u0417\u0412\u0423\u0418\u0306", "\u0417\u0432\u0443\u0419"}, /* Cyrillic */
    {"a_long_stra\u00DFe", "A_LONG_STRASSE", "a_long_stra\u1E9Ee"},
    {"\u1EC7", "e\u0302\u0323", "\u00CA\u0323"},                                    /* two marks, in either order */
    {"\uD55C\uAE00", "\u1112\u1161\u11AB\u1100\u1173\u11AF", "\uD558\u11AB\uAE00"}, /* Hangul */
    {"\u30AC", "\u30AB\u3099", "\u30AC"},                                           /* kana */
    {"\u1FB4\u03C2", "\u03B1\u0345\u0301\u03C3", "\u0386\u0345\u03A3"},             /* Greek */
};

static void files_match(void **state) {
    (void)state;
    for (size_t stored = 0; stored < 3; stored++) {
        const char *folder = make_folder();
        for (size_t i = 0; i < COUNT(spellings); i++)
            write_level(folder, text_of("%s/%s.wav", spellings[i][stored], spellings[i][stored]), (double)(i + 1) / 32);
        write_text(folder, "audio.xml", "<audio/>");
        /* The folder of a single file is listed by other code than one that is the source. */
        for (int whole = 0; whole < 2; whole++) {
            rig_open("");
            assert_ok(tocsin_load(rig.engine, whole ? folder : text_of("%s/audio.xml", folder)));
            for (size_t i = 0; i < COUNT(spellings); i++) {
                const char *one = spellings[i][(stored + 1) % 3], *other = spellings[i][(stored + 2) % 3];
                assert_near(level_of((rig_call){.name = text_of("%s/%s.wav", one, other)}), (double)(i + 1) / 32, 1e-4);
                assert_near(level_of((rig_call){.name = text_of("%s\\%s", other, one)}), (double)(i + 1) / 32, 1e-4);
            }
        }
    }
}

static void definitions_and_conditions_match(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(spellings); i++) {
        const char *const *name = spellings[i];
        rig_open(text_of("<bus name='%s' parent='sound' gain='0.5'/><class name='%s' bus='%s'/>"
                         "<group name='%s' class='%s'><file>a</file><file when='%s=%s'>c</file></group>",
                         name[0], name[0], name[1], name[0], name[2], name[0], name[1]));
        assert_near(level_of((rig_call){.name = name[1]}), RIG_A / 2, 1e-4);
        assert_near(level_of((rig_call){.name = name[2], .conditions = text_of("%s=%s", name[1], name[2])}), RIG_C / 2,
                    1e-4);
    }
}

static void other_letters_do_not_match(void **state) {
    (void)state;
    rig_open("<group name='" DECOMPOSED "'><file>a</file></group><group name='epee'><file>b</file></group>");
    assert_near(level_of((rig_call){.name = "EPEE"}), RIG_B, 1e-4);
    assert_near(level_of((rig_call){.name = "\u00C9p\u00E8e"}), 0, 0);
    rig_expect("did you mean \"" DECOMPOSED "\"");
    assert_near(level_of((rig_call){.name = "\xE9p\xE9\xCC"}), 0, 0); /* not UTF-8 */
    rig_expect("there is no group");
    assert_int_equal(tocsin_define(rig.engine, "twice", "<class name='" COMPOSED "'/><class name='" CAPITALS "'/>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("already");
}

static void a_wildcard_takes_whole_characters(void **state) {
    (void)state;
    static const struct {
        const char *file, *pattern;
        bool fits;
    } cases[] = {
        {DECOMPOSED "_1", COMPOSED "_*", true},
        {COMPOSED "_1", "*" CAPITALS "_?.wav", true},
        {DECOMPOSED, "?p?e", true},
        {DECOMPOSED, "??p??e", false},
        {DECOMPOSED, "e*", false},
        {COMPOSED, "e*", false},
        {DECOMPOSED, "*pe*", false},
        {"stra\u00DFe", "stra?e", true},
        {"stra\u00DFe", "*SSE", true},
        {"strasse", "*\u00DF?", true},
        {"\u1112\u1161\u11AB\u1100\u1173\u11AF", "?\uAE00", true},
        {"\u1112\u1161\u11AB\u1100\u1173\u11AF", "\uD558*", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *xml = text_of("<audio><group name='g'><file>%s</file></group></audio>", cases[i].pattern);
        const tocsin_memory_file files[] = {{"audio.xml", xml, strlen(xml)}, {text_of("%s.wav", cases[i].file), "", 0}};
        static watcher watched;
        const tocsin_context context = watch(&watched);
        tocsin_bank *bank = NULL;
        const tocsin_result result = tocsin_bank_load(
            &context, NULL, &(tocsin_source_desc){.path = "m", .files = files, .file_count = 2}, &bank);
        tocsin_bank_release(bank);
        if (result != (cases[i].fits ? TOCSIN_OK : TOCSIN_ERROR_DATA))
            fail_msg("case %d gives %d: %s", (int)i, (int)result, watched.text);
    }
}

static void a_mod_hides_a_file_of_another_spelling(void **state) {
    (void)state;
    const char *game = make_folder(), *mod = make_folder();
    write_level(game, COMPOSED ".wav", RIG_A);
    write_text(game, "audio.xml", "<audio><group name='g' order='sequence'><file>*p?e</file></group></audio>");
    write_level(mod, CAPITALS ".wav", RIG_C);
    rig_open("");
    assert_ok(tocsin_load(rig.engine, game));
    assert_ok(tocsin_load(rig.engine, mod));
    for (int i = 0; i < 2; i++)
        assert_near(level_of((rig_call){.name = "g"}), RIG_C, 1e-4);
}

static void a_foreign_format_finds_its_root_in_another_spelling(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, COMPOSED "/clash.wav", RIG_B);
    write_text(folder, COMPOSED "/sword.xml",
               "<SoundGroup><Gain>1</Gain><Path>audio/" DECOMPOSED "/</Path><Sound>clash.wav</Sound></SoundGroup>");
    rig_open("");
    assert_ok(tocsin_load(rig.engine, folder));
    assert_true(level_of((rig_call){.name = CAPITALS "/sword.xml"}) > 0);
}

static void a_placeholder_comes_again_in_another_spelling(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "audio/clash.wav", RIG_B);
    write_text(folder, "audio/" COMPOSED "/" CAPITALS ".xml",
               "<SoundGroup><Path>audio/</Path><Sound>clash.wav</Sound></SoundGroup>");
    write_text(folder, "simulation/templates/unit.xml",
               "<Entity><Sound><SoundGroups><hit>{cl\u00E9}/{CLE\u0301}.xml</hit></SoundGroups></Sound></Entity>");
    const char *explained = RUN_TOCSIN("explain", folder, "unit").out;
    assert_contains(explained, COMPOSED "/" CAPITALS ".xml");
    assert_null(strstr(explained, "CLE")); /* the two are one condition */
}

static void a_cue_is_removed_by_any_spelling_unless_one_has_just_that(void **state) {
    (void)state;
    const char *path = write_level(make_folder(), "a.wav", RIG_A);
    const tocsin_cue cues[] = {{1, 1, 0, DECOMPOSED}, {2, 2, 0, "verse"}, {3, 3, 0, "Verse"}};
    assert_ok(tocsin_wav_edit_cues(NULL, path, &(tocsin_cue_edit){.add = cues, .add_count = COUNT(cues)}));
    assert_string_equal(RUN_TOCSIN("cue", "remove", path, "--label", (CAPITALS), "--label", "Verse").out,
                        "removed cue 1\nremoved cue 3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(files_match),
        RIG_TEST(definitions_and_conditions_match),
        RIG_TEST(other_letters_do_not_match),
        RIG_TEST(a_wildcard_takes_whole_characters),
        RIG_TEST(a_cue_is_removed_by_any_spelling_unless_one_has_just_that),
        RIG_TEST(a_placeholder_comes_again_in_another_spelling),
        RIG_TEST(a_mod_hides_a_file_of_another_spelling),
        RIG_TEST(a_foreign_format_finds_its_root_in_another_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
