/* XML as people save it, in each reader of XML. */
#include "formats/game.h"
#include "tocsin/bank.h"

#define MARK "\xEF\xBB\xBF"
#define DECLARE(encoding) "<?xml version=\"1.0\" encoding=\"" encoding "\"?>\n"
/* The second letter is one in which windows-1252 differs from Latin-1. */
#define UTF_8_NAME "\xC3\xA9\xC5\x93"
#define WINDOWS_NAME "\xE9\x9C"

/* ASCII as UTF-16, with a byte order mark. A byte of WINDOWS_NAME stands for its letter. */
static void write_wide(const char *folder, const char *name, const char *text, bool is_big_endian) {
    uint8_t bytes[1024];
    size_t count = 0;
    for (size_t i = 0; i <= strlen(text); i++, count += 2) {
        const unsigned code = !i ? 0xFEFF : text[i - 1] == '\x9C' ? 0x153 : (uint8_t)text[i - 1];
        bytes[count + is_big_endian] = (uint8_t)code;
        bytes[count + !is_big_endian] = (uint8_t)(code >> 8);
    }
    write_bytes(folder, name, bytes, count);
}

static void every_reader_follows_the_encoding(void **state) {
    static const struct {
        const char *start, *name;
        bool is_wide;
    } cases[] = {
        {DECLARE("windows-1252"), WINDOWS_NAME, false},    {DECLARE("CP1252"), WINDOWS_NAME, false},
        {MARK DECLARE("windows-1252"), UTF_8_NAME, false}, {MARK DECLARE("ISO-8859-1"), UTF_8_NAME, false},
        {DECLARE("windows-1252"), WINDOWS_NAME, true},     {"", UTF_8_NAME, false},
    };
    static const char *const files[][3] = {
        {"ours.xml", "<audio><group name='", "'><file>audio/a.wav</file></group></audio>"},
        {"audio/a.xml", "<SoundGroup><!-- ", " --><Path>audio</Path><Sound>a.wav</Sound></SoundGroup>"},
        {"simulation/templates/unit.xml", "<Entity><Identity><Lang>",
         "</Lang></Identity><Sound><SoundGroups><say>a.xml</say></SoundGroups></Sound></Entity>"},
        {"art/actors/unit.xml", "<actor><animation event='0.5' name='", "'/></actor>"},
    };
    game *played = *state;
    write_level(played->folder, "audio/a.wav", 0.5);
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t f = 0; f < COUNT(files); f++) {
            const char *text = text_of("%s%s%s%s", cases[i].start, files[f][1], cases[i].name, files[f][2]);
            if (cases[i].is_wide)
                write_wide(played->folder, files[f][0], text, f % 2);
            else
                write_text(played->folder, files[f][0], text);
        }
        assert_int_equal(load(played, NULL), TOCSIN_OK);
        assert_string_equal(played->watched.text, "");
        assert_string_equal(hear(played, UTF_8_NAME, NULL), "audio/a.wav");
        assert_string_equal(hear_action(played, "unit", "say", NULL), "audio/a.wav");
        assert_string_equal(tocsin_bank_name(tocsin_get_bank(played->engine), TOCSIN_DEFINITION_ANIMATION, 0),
                            "actors/unit.xml:" UTF_8_NAME);
    }
}

static void a_column_counts_letters_in_windows_1252(void **state) {
    game *played = *state;
    write_text(played->folder, "a.xml", DECLARE("windows-1252") "<audio><group name='\x9C\x9C' gian='1'/></audio>");
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    assert_contains(played->watched.text, "a.xml:2:25: error: ");
}

static void an_empty_file_is_one_warning_wherever_it_lies(void **state) {
    static const char *const texts[] = {"", " \r\n\t\n", MARK, MARK "\n", "\xFF\xFE", DECLARE("utf-8")};
    static const char *const paths[] = {"a.xml", "audio/a.xml", "simulation/templates/a.xml", "art/actors/a.xml"};
    game *played = *state;
    int warnings = 0;
    for (size_t i = 0; i < COUNT(paths) * COUNT(texts); i++) {
        const char *path = paths[i / COUNT(texts)];
        write_text(played->folder, text_of("%zu/%s", i, path), texts[i % COUNT(texts)]);
        const char *const sources[] = {text_of("%zu", i), text_of("%zu/%s", i, path)};
        for (size_t s = 0; s < COUNT(sources); s++) {
            played->watched.text[0] = '\0';
            assert_int_equal(load(played, sources[s]), TOCSIN_OK);
            assert_contains(played->watched.text, "a.xml: warning: the file is empty");
            assert_int_equal(played->watched.warnings, ++warnings);
            tocsin_unload(played->engine, text_of("%s/%s", played->folder, sources[s]));
        }
    }
    const outcome checked = RUN_TOCSIN("check", text_of("%s/0", played->folder));
    assert_int_equal(checked.status, 0);
    assert_contains(text_of("%s%s", checked.out, checked.err), "a.xml: warning: the file is empty");
}

#define HYPHENS "error: a comment may not hold \"--\""
#define OTHER "error: not well-formed (invalid token); a value needs plain quotes"

static void hyphens_in_a_comment_are_named_as_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"<!-- loud -- too loud -->", "2:13: " HYPHENS}, {"<!------ doors ------>", "2:7: " HYPHENS},
        {"<!-- doors --->", "2:14: " HYPHENS},           {"<!-- a\n<!-- b --> -->", "3:5: " HYPHENS},
        {"<!-- a --><b c='--<'/>", "2:19: " OTHER},      {"<!--\x01-->", "2:5: " OTHER},
    };
    static const char *const roots[] = {"audio", "SoundGroup"};
    game *played = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t r = 0; r < COUNT(roots); r++) {
            const char *inside = text_of("<%s>\n%s</%s>", roots[r], cases[i][0], roots[r]);
            const char *before = text_of("\n%s<%s/>", cases[i][0], roots[r]);
            for (int form = 0; form < (strstr(cases[i][0], "<b") ? 3 : 4); form++) {
                if (form == 1 || form == 2)
                    write_wide(played->folder, "a.xml", inside, form == 1);
                else
                    write_text(played->folder, "a.xml", form ? before : inside);
                played->watched.text[0] = '\0';
                assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
                assert_contains(played->watched.text, text_of("a.xml:%s", cases[i][1]));
            }
        }
    }
}

static void hyphens_are_found_far_into_a_long_comment(void **state) {
    static char text[40000];
    game *played = *state;
    snprintf(text, sizeof text, "<audio><!--%30000s\n-- --></audio>", "");
    write_text(played->folder, "a.xml", text);
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    assert_contains(played->watched.text, "a.xml:2:3: " HYPHENS);
}

static void an_open_element_is_named_by_every_reader(void **state) {
    static const char *const cases[][2] = {
        {"<audio>\n<group name='g'></audio>", "a.xml:2:19: error: mismatched tag: <group> is not closed"},
        {"<SoundGroup>\n<Gain>1</SoundGroup>", "a.xml:2:10: error: mismatched tag: <Gain> is not closed"},
        {"<audio>\n", "a.xml:2:1: error: the file ends early: <audio> is not closed"},
        {"<SoundGroup>\n", "a.xml:2:1: error: the file ends early: <SoundGroup> is not closed"},
        {"\n <audi\n version='1'/>", "a.xml:2:2: warning: the file is not read, since its root is <audi>"},
    };
    game *played = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text(played->folder, "a.xml", cases[i][0]);
        played->watched.text[0] = '\0';
        load(played, NULL);
        assert_contains(played->watched.text, cases[i][1]);
    }
}

#define GROUP(name) "<group name='" name "'><file>a.wav</file></group>"

static void a_text_gets_a_root_unless_its_first_element_is_one(void **state) {
    static const char *const texts[] = {
        "<!-- no <audio> here -->" GROUP("g"),
        GROUP("g") "<!-- <audio version='1'> -->",
        "<!-- <group> --><audio>" GROUP("g") "</audio>",
        "<?editor <audio>?>" GROUP("g"),
        "<group name='g'><file><![CDATA[a.wav]]></file></group><group name='h'>"
        "<file optional='yes'><![CDATA[<audio>]]></file></group>",
        GROUP("&lt;audio>") GROUP("g"),
        DECLARE("utf-8") GROUP("g"),
        "\n" DECLARE("utf-8") "<audio\n>" GROUP("g") "</audio>",
        MARK GROUP("g"),
        MARK DECLARE("utf-8") "<!-- <audio -->" GROUP("g"),
        MARK "<audio>" GROUP("g") "</audio>",
        "<!DOCTYPE audio SYSTEM 'a><audio>'>" GROUP("g"),
        "<AUDIO>" GROUP("g") "</AUDIO>",
    };
    game *played = *state;
    write_level(played->folder, "a.wav", 0.5);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_int_equal(tocsin_define(played->engine, "text", texts[i]), TOCSIN_OK);
        assert_string_equal(hear(played, "g", NULL), "a.wav");
        assert_int_equal(tocsin_unload(played->engine, "text"), TOCSIN_OK);
    }
    assert_string_equal(played->watched.text, "");
}

static void a_text_that_only_seems_to_have_a_root_is_an_error(void **state) {
    static const char *const cases[][2] = {
        {"\n<audio_x>" GROUP("g") "</audio_x>", ":2:1: error: <audio> cannot hold <audio_x>"},
        {"\n<sounds><audio/></sounds>", ":2:1: error: <audio> cannot hold <sounds>"},
        {GROUP("g") "\n<audio/>", ":2:1: error: <audio> cannot hold <audio>"},
        {"\n<group name='<audio>'/>", ":2:14: error: not well-formed"},
        {"\n<![CDATA[<audio>]]>", ":2:10: error: <audio> cannot hold the text"},
        {"\n<!-- <audio>", ":2:1: error: unclosed token"},
    };
    game *played = *state;
    write_level(played->folder, "a.wav", 0.5);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    for (size_t i = 0; i < COUNT(cases); i++) {
        played->watched.text[0] = '\0';
        assert_int_equal(tocsin_define(played->engine, "text", cases[i][0]), TOCSIN_ERROR_DATA);
        assert_contains(played->watched.text, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(every_reader_follows_the_encoding),
        GAME_TEST(a_column_counts_letters_in_windows_1252),
        GAME_TEST(an_empty_file_is_one_warning_wherever_it_lies),
        GAME_TEST(hyphens_in_a_comment_are_named_as_the_cause),
        GAME_TEST(hyphens_are_found_far_into_a_long_comment),
        GAME_TEST(an_open_element_is_named_by_every_reader),
        GAME_TEST(a_text_gets_a_root_unless_its_first_element_is_one),
        GAME_TEST(a_text_that_only_seems_to_have_a_root_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
