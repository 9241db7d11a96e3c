/* list, explain, check and convert, as a user runs them. */
#include "support/command.h"

#include <unistd.h>

static const char *make_source(const char *body) {
    static char folder[512];
    snprintf(folder, sizeof folder, "%s", make_folder());
    static const char *const names[] = {"a.wav", "Steps/b & c.wav", "Steps/d.wav", "unused.wav"};
    for (size_t n = 0; n < COUNT(names); n++) {
        int16_t samples[2000];
        for (size_t i = 0; i < COUNT(samples); i++)
            samples[i] = (int16_t)(8000 * sin((double)(i * (n + 1)) * 0.05));
        write_wav(folder, names[n], 22050, 1, samples, COUNT(samples));
    }
    write_text(folder, "audio.xml", text_of("<audio>\n%s</audio>", body));
    return folder;
}

static void list_gives_groups_and_files(void **state) {
    (void)state;
    const char *source = make_source("<group name='say \"hi\"'><file>steps/*</file></group><actor name='cow'/>");
    assert_string_equal(RUN_TOCSIN("list", source).out, "say \"hi\"\n  Steps/b & c.wav\n  Steps/d.wav\n");
    assert_string_equal(
        RUN_TOCSIN("list", source, "--json").out,
        "{\"groups\":[{\"name\":\"say \\\"hi\\\"\",\"files\":[\"Steps/b & c.wav\",\"Steps/d.wav\"]}]}\n");
    assert_string_equal(RUN_TOCSIN("list", source, "--actors").out, "cow\n");
    assert_contains(RUN_TOCSIN("list", source, "--files").out, "unused.wav\n");
    assert_int_equal(RUN_TOCSIN("list", text_of("%s/none", source)).status, 1);
    assert_int_equal(RUN_TOCSIN("list").status, 2);
}

static void explain_gives_each_origin(void **state) {
    (void)state;
    const char *source = make_source("<class name='c' near='7'/>\n<group name='step' class='c'>\n"
                                     "<layer every='3..4'><file\nweight='2'>a</file></layer></group>");
    const outcome shown = RUN_TOCSIN("explain", source, "step");
    assert_int_equal(shown.status, 0);
    assert_contains(shown.out, text_of("\nnear                  7                 %s/audio.xml:2 (class c)\n", source));
    assert_contains(shown.out, "\nrolloff               1                 default\n");
    assert_contains(shown.out, text_of("\n  every               3..4              %s/audio.xml:4\n", source));
    assert_contains(shown.out, text_of("\n    weight            2                 %s/audio.xml:5\n", source));
    source = make_source(
        "<group name='step' bus='cave'><file>a <caption>Tap</caption></file></group>\n"
        "<bus name='cave'><reverb decay='3'/></bus><bus name='narration'><duck bus='sound' gain='0.125'/></bus>\n"
        "<snapshot name='deep'><set bus='cave' low_pass='900'/><set bus='music' gain='0.375'/></snapshot>");
    const char *parts[] = {"\n  caption Tap", "\nbus cave", "\n    decay             3 ", "\n  duck",
                           "\nsnapshot deep"};
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_contains(RUN_TOCSIN("explain", source, "step").out, parts[i]);
    assert_null(strstr(RUN_TOCSIN("explain", source, "step").out, "0.375"));
    assert_contains(RUN_TOCSIN("explain", source, "deep").out, "0.375");
    const outcome unknown = RUN_TOCSIN("explain", source, "stpe");
    assert_int_equal(unknown.status, 1);
    assert_contains(unknown.err, "did you mean \"step\"?");
}

static void a_limit_of_zero_loads_as_none_and_check_warns(void **state) {
    (void)state;
    const char *source = make_source("<group name='g' limit='0' burst='none' delay='0'><file>*.wav</file>"
                                     "<file>steps/*</file></group>");
    assert_string_equal(RUN_TOCSIN("list", source).err, "");
    const outcome checked = RUN_TOCSIN("check", source);
    assert_int_equal(checked.status, 0);
    assert_contains(checked.err, "audio.xml:2:17: warning: limit=\"0\" is read as \"none\": write that");
    assert_string_equal(checked.out, "1 group, 1 warning\n");
}

static void check_finds_what_a_load_does_not(void **state) {
    (void)state;
    const char *source = make_source("<group name='g' gain='0.5..2'><file>*.wav</file><file>steps/*</file></group>");
    assert_string_equal(RUN_TOCSIN("check", source).out, "1 group, no problems\n");

    source = make_source("<class name='c' gain='2..3'/>\n<group name='g' class='c'><file>steps/*</file></group>\n"
                         "<group name='h' trim_start='5'><file>a</file></group>");
    outcome checked = RUN_TOCSIN("check", source);
    assert_int_equal(checked.status, 0);
    assert_contains(checked.err, "audio.xml:2:17: warning: gain 2..3 is always capped by max_gain 1");
    assert_contains(checked.err, "audio.xml:4:17: warning: trim_start is past the end of \"a.wav\"");
    assert_contains(checked.err, "warning: \"unused.wav\" is unused");
    assert_string_equal(checked.out, "2 groups, 3 warnings\n");

    write_text(source, "a.wav", "not a sound");
    checked = RUN_TOCSIN("check", source);
    assert_int_equal(checked.status, 1);
    assert_contains(checked.err, "audio.xml:4:32: error: \"a.wav\" cannot be played");
    assert_int_equal(RUN_TOCSIN("check", text_of("%s/a.wav", source)).status, 1);
}

static void check_warns_of_a_cue_that_no_music_has(void **state) {
    (void)state;
    const char *source = make_source("<group name='theme'><file>a <cue id='1' at='0' label='refrain'/></file></group>\n"
                                     "<group name='band'><file cue='1 Refrain verse coda chorus 9 refrian'>steps/d"
                                     "</file></group>");
    /* The XML replaces the first of these cues. The last is in music that a game can only play by its file's name. */
    static const char *const cues[][2] = {{"a.wav", "chorus"}, {"a.wav", "verse"}, {"unused.wav", "coda"}};
    for (size_t i = 0; i < COUNT(cues); i++)
        assert_int_equal(
            RUN_TOCSIN("cue", "add", text_of("%s/%s", source, cues[i][0]), "--at", "0", "--label", cues[i][1]).status,
            0);
    const outcome checked = RUN_TOCSIN("check", source);
    const char *said = text_of("%s%s", checked.out, checked.err);
    assert_int_equal(checked.status, 0);
    assert_contains(said,
                    "audio.xml:3:26: warning: no music has a cue \"chorus\", so \"Steps/d.wav\" is never mixed in");
    assert_contains(said, "a cue \"9\"");
    assert_contains(said, "did you mean \"refrain\"?");
    static const char *const known[] = {"1", "Refrain", "verse", "coda"};
    for (size_t i = 0; i < COUNT(known); i++)
        assert_null(strstr(said, text_of("a cue \"%s\"", known[i])));
}

static void a_mod_is_checked_over_its_base(void **state) {
    (void)state;
    const char *base = make_source("<class name='c'/>"), *mod = make_folder();
    write_text(mod, "mod.xml", "<audio><group name='g' class='c'><file>a</file></group></audio>");
    assert_int_equal(RUN_TOCSIN("check", mod).status, 1);
    assert_int_equal(RUN_TOCSIN("check", mod, "--base", base).status, 0);
}

static char *render(const char *source, size_t *bytes) {
    const char *folder = make_folder(), *wav = text_of("%s/out.wav", folder);
    const char *scene = write_text(folder, "s.scene",
                                   text_of("load \"%s\"\nemitter e 3 0 -4\n0 play <g> on e\n0.1 play <g> with k=v\n"
                                           "0.2 action cow moo on e\n0.3 play unused\n0.4 play list\n1 end\n",
                                           source));
    assert_int_equal(RUN_TOCSIN("render", scene, "-o", wav, "--seed", "5").status, 0);
    return read_file(wav, bytes);
}

static void a_converted_source_renders_the_same_samples(void **state) {
    (void)state;
    const char *source = make_source(
        "<bus name='own' gain='-3.3dB'/><class name='human' bus='own' pitch='-1.7..2.1st' far='33.3' burst='2'/>"
        "<group name='&lt;g>' class='human' burst='none' direction='0 0.1 1' cone_outer_angle='20'>"
        "<layer name='l' gain='0.3..0.7'><file weight='0.3' trim_start='17f'>steps/b &amp; c<cue at='0.01'/></file>"
        "<file when='k=v'>steps/d</file></layer><layer play='a' delay='13ms'/></group>"
        "<playlist name='list'><file>steps/*</file></playlist>"
        "<actor name='cow'><on action='moo' play='&lt;g>'/></actor>");
    char first[512], second[512];
    snprintf(first, sizeof first, "%s/new/out", make_folder());
    snprintf(second, sizeof second, "%s", make_folder());
    assert_int_equal(RUN_TOCSIN("convert", source, "-o", first).status, 0);
    size_t bytes = 0, converted_bytes = 0, sounding = 0;
    char *original = render(source, &bytes), *converted = render(first, &converted_bytes);
    assert_int_equal(bytes, converted_bytes);
    assert_memory_equal(original, converted, bytes);
    for (size_t i = 0; i < bytes; i++)
        sounding += original[i] != 0;
    assert_true(sounding > bytes / 4);
    free(original);
    free(converted);

    assert_int_equal(RUN_TOCSIN("convert", first, "-o", second).status, 0);
    assert_int_equal(RUN("diff", "-r", first, second).status, 0);
}

static void convert_overwrites_nothing(void **state) {
    (void)state;
    const char *source = make_source("<group name='g'><file>a</file></group>"), *other = make_folder();
    const char *link = text_of("%s/link", other), *mine = write_text(other, "a.wav", "mine");
    assert_int_equal(symlink(source, link), 0);
    const char *const refused[] = {source, text_of("%s/in/side", source), text_of("%s/side", link), other};
    for (size_t i = 0; i < COUNT(refused); i++)
        assert_int_equal(RUN_TOCSIN("convert", source, "-o", refused[i]).status, 2);
    assert_int_equal(RUN_TOCSIN("convert", text_of("%s/audio.xml", source), "-o", source).status, 2);
    assert_int_equal(RUN_TOCSIN("convert", source).status, 2);
    assert_string_equal(RUN("env", "LC_ALL=C", "ls", "-A", source).out, "Steps\na.wav\naudio.xml\nunused.wav\n");
    assert_string_equal(RUN("cat", mine).out, "mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(list_gives_groups_and_files),
        cmocka_unit_test(explain_gives_each_origin),
        cmocka_unit_test(check_finds_what_a_load_does_not),
        cmocka_unit_test(a_limit_of_zero_loads_as_none_and_check_warns),
        cmocka_unit_test(check_warns_of_a_cue_that_no_music_has),
        cmocka_unit_test(a_mod_is_checked_over_its_base),
        cmocka_unit_test(a_converted_source_renders_the_same_samples),
        cmocka_unit_test(convert_overwrites_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
