/* Real files of 0 A.D. and of id Tech games, against tables that were made from them by other means. */
#include "formats/game.h"
#include "tocsin/bank.h"

#include <strings.h>

enum {
    MOST_FIELDS = 24,
    MOST_STAND_INS = 2048
};

/* The text of a table in the corpus, to free. `*rows` is set past its heading. */
static char *read_table(const char *name, char **rows) {
    char *text = read_file(corpus_path(name), NULL);
    *rows = strchr(text, '\n') + 1;
    return text;
}

static double number_or(const char *field, double fallback) {
    return strcmp(field, "-") == 0 ? fallback : strtod(field, NULL);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

/* The corpus lacks most of the audio, so one file of level 0.25 stands in for every path: under the source, where its
 * reader looks, and over it. */
static void load_with_stand_ins(game *played, const char *source, const char *const *paths, size_t count) {
    static tocsin_memory_file files[MOST_STAND_INS];
    static int16_t samples[2400];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = 8192;
    size_t bytes = 0;
    char *wav = read_file(write_wav(played->folder, "level.wav", 48000, 1, samples, COUNT(samples)), &bytes);
    for (size_t i = 0; i < count; i++)
        files[i] = (tocsin_memory_file){paths[i], wav, bytes};
    const tocsin_source_desc sources[] = {
        {"under", files, .file_count = count}, {.path = source}, {"over", files, .file_count = count}};
    tocsin_bank *bank = NULL;
    for (size_t i = 0; i < COUNT(sources); i++) {
        tocsin_bank *base = bank;
        assert_int_equal(tocsin_bank_load(&tocsin_get_desc(played->engine)->context, base, &sources[i], &bank),
                         TOCSIN_OK);
        tocsin_bank_release(base);
    }
    tocsin_set_bank(played->engine, bank);
    tocsin_bank_release(bank);
    free(wav);
}

/* `range` is the flag, the lower bound and the upper. */
static void check_drawn(double drawn, double fixed, const char *const *range, double lower, double upper) {
    const bool is_random = number_or(range[0], 0) == 1;
    lower = is_random ? number_or(range[1], lower) : fixed;
    upper = is_random ? number_or(range[2], upper) : fixed;
    assert_near(drawn, (lower + upper) / 2, (upper - lower) / 2 + 1e-6);
}

static void every_sound_group_plays_as_written(void **state) {
    enum {
        NAME,
        GAIN = 3,
        PITCH,
        RANDOM_GAIN = 8,
        RANDOM_PITCH = 11,
        OMNIPRESENT = 14,
        DISTANCELESS,
        HEARD_BY,
        PATH = 21
    };
    static const char *paths[MOST_STAND_INS];
    game *played = *state;
    const char *row[MOST_FIELDS];
    size_t count = 0;
    char *rows = NULL, *oggs = read_table("0ad/oggs.tsv", &rows);
    while (count < MOST_STAND_INS && next_row(&rows, row, MOST_FIELDS))
        paths[count++] = row[0];
    load_with_stand_ins(played, corpus_path("0ad"), paths, count);
    char *groups = read_table("0ad/groups.tsv", &rows);
    for (count = 0; next_row(&rows, row, MOST_FIELDS); count++) {
        const char *name = row[NAME] + strlen("audio/");
        assert_contains(hear_at(played, name, 0, -350), row[PATH]);
        check_drawn(played->gain, fmin(number_or(row[GAIN], 0.7), 1), row + RANDOM_GAIN, 0.8, 1);
        check_drawn(played->pitch, number_or(row[PITCH], 1), row + RANDOM_PITCH, 0.9, 1.1);
        const bool is_everywhere = *row[OMNIPRESENT] == '1';
        const double gain = fmin(played->gain * (is_everywhere || *row[DISTANCELESS] == '1' ? 1 : 0.5), 1);
        assert_near(played->left, 0.25 * gain * (is_everywhere ? 1 : sqrt(0.5)), 1e-3);
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.conditions = "owner=other";
        assert_int_equal(*hear(played, name, &desc) == '\0', strcmp(row[HEARD_BY], "owner") == 0);
    }
    assert_int_equal(count, 359);
    free(groups);
    free(oggs);
}

static void check_listed_groups(const char *source, size_t count) {
    const outcome listed = RUN_TOCSIN("list", source, "--json");
    assert_int_equal(listed.status, 0);
    assert_int_equal(count_of(listed.out, "\"name\""), count);
}

static void lists_every_group_even_without_its_audio(void **state) {
    (void)state;
    check_listed_groups(corpus_path("0ad"), 359);
    check_listed_groups(corpus_path("scripts/made/baseq3/sound/scripts"), 9);
    check_listed_groups(corpus_path("scripts/et"), 37);
    check_listed_groups(corpus_path("scripts/doom3/drap"), 102);
}

static double parameter(const char *parameters, const char *name, double fallback) {
    const char *found = strstr(parameters, name);
    return found ? strtod(found + strlen(name), NULL) : fallback;
}

enum {
    SCRIPT_FILE,
    SCRIPT_NAME,
    CHANNEL,
    FLAGS,
    PARAMETERS,
    SOUNDS
};

static void check_script(game *played, const char *const *row) {
    const bool is_doom = strstr(row[SCRIPT_FILE], ".sndshd") != NULL, is_global = strstr(row[FLAGS], "global") != NULL;
    const double near_metres = parameter(row[PARAMETERS], "mindistance=", 1);
    const double far_metres = parameter(row[PARAMETERS], "maxdistance=", 10);
    const bool fades = near_metres < far_metres;
    const double halfway = is_doom ? ((fades ? near_metres : 0) + far_metres) / 2 / 0.0254 : 705;
    assert_string_not_equal(hear_at(played, row[SCRIPT_NAME], 0, (float)-halfway), "");
    double gain = is_global || !fades ? 1 : 0.5 * 0.5;
    if (is_doom) {
        gain = fmin(gain * exp2(parameter(row[PARAMETERS], "volume=", 1) / 6), 1);
        gain *= is_global || strstr(row[FLAGS], "omnidirectional") ? 1 : sqrt(0.5);
    }
    assert_near(played->left, 0.25 * gain, 1e-4);
    if (is_doom)
        return;
    const outcome explained =
        RUN_TOCSIN("explain", corpus_path(text_of("scripts/%s", row[SCRIPT_FILE])), row[SCRIPT_NAME]);
    const char *line = strstr(explained.out, "channel ");
    char channel[32] = "";
    assert_true(line && sscanf(line, "channel %31s", channel) == 1);
    assert_string_equal(channel, strcmp(row[CHANNEL], "auto") == 0 ? "none" : row[CHANNEL]);
}

static void every_script_plays_as_written(void **state) {
    game *played = *state;
    const char *row[MOST_FIELDS];
    size_t scripts = 0;
    char *rows = NULL, *table = read_table("scripts/expected.tsv", &rows);
    for (; next_row(&rows, row, MOST_FIELDS); scripts++) {
        char sounds[4096];
        const char *paths[32];
        size_t count = 0;
        snprintf(sounds, sizeof sounds, "%s", row[SOUNDS]);
        for (const char *path = strtok(sounds, ";"); path && count < COUNT(paths); path = strtok(NULL, ";"))
            paths[count++] = path;
        load_with_stand_ins(played, corpus_path(text_of("scripts/%s", row[SCRIPT_FILE])), paths, count);
        check_script(played, row);
    }
    assert_int_equal(scripts, 161);
    free(table);
}

/* ---- The whole of 0 A.D. ---- */

static const char *whole_game(void) {
    const char *path = getenv("TOCSIN_0AD");
    if (!path || !*path) {
        print_message("skipped: TOCSIN_0AD does not name public.zip\n");
        skip();
    }
    return path;
}

static void the_whole_game_has_no_error(void **state) {
    (void)state;
    check_listed_groups(whole_game(), 359);
    assert_int_equal(RUN_TOCSIN("check", whole_game()).status, 0);
}

static const char *fill(const char *name, const char *placeholder, const char *value) {
    const char *at = strstr(name, placeholder);
    return at ? text_of("%.*s%s%s", (int)(at - name), name, value, at + strlen(placeholder)) : name;
}

static void every_template_plays_its_groups(void **state) {
    game *played = *state;
    const char *source = whole_game(), *row[MOST_FIELDS];
    char *rows = NULL, *table = read_table("0ad/template-sounds.tsv", &rows);
    assert_int_equal(tocsin_load(played->engine, source), TOCSIN_OK);
    assert_string_equal(played->watched.text, "");
    size_t count = 0;
    for (; next_row(&rows, row, MOST_FIELDS); count++) {
        hear_action(played, fill(row[0], ".xml", ""), row[2], "lang=greek phenotype=male");
        assert_string_equal(played->group, fill(fill(row[3], "{lang}", "greek"), "{phenotype}", "male"));
    }
    assert_int_equal(count, 562);
    hear_action(played, "units/rome/support_female_citizen", "select", NULL);
    assert_string_equal(played->group, "voice/latin/civ/civ_female_select.xml");
    assert_true(played->left != 0);
    free(table);
}

static bool has_animation(const tocsin_bank *bank, const char *wanted) {
    for (size_t i = 0;; i++) {
        const char *name = tocsin_bank_name(bank, TOCSIN_DEFINITION_ANIMATION, i);
        if (!name || strcasecmp(name, wanted) == 0)
            return name != NULL;
    }
}

static void every_timed_animation_is_there(void **state) {
    game *played = *state;
    const char *source = whole_game(), *row[MOST_FIELDS];
    char *rows = NULL, *table = read_table("0ad/animation-events.tsv", &rows);
    assert_int_equal(tocsin_load(played->engine, source), TOCSIN_OK);
    size_t count = 0;
    for (; next_row(&rows, row, MOST_FIELDS); count++) {
        const char *name = text_of("%s:%s", row[0] + strlen("art/"), row[1]);
        if (!has_animation(tocsin_get_bank(played->engine), name))
            fail_msg("there is no %s", name);
    }
    assert_int_equal(count, 649);
    free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(every_sound_group_plays_as_written), GAME_TEST(lists_every_group_even_without_its_audio),
        GAME_TEST(every_script_plays_as_written),      GAME_TEST(the_whole_game_has_no_error),
        GAME_TEST(every_template_plays_its_groups),    GAME_TEST(every_timed_animation_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
