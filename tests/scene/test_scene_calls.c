/* The table of calls agrees with the public headers, the verbs and the manual. */
#include "scene/grammar.h"
#include "support/support.h"

#include <ctype.h>
#include <dirent.h>

/* Adds a file to `text`, with one blank for each run of white space. */
static void append_file(char *text, size_t capacity, const char *path) {
    size_t bytes = 0, length = strlen(text);
    char *file = read_file(path, &bytes);
    assert_true(length + bytes < capacity);
    for (const char *at = file; *at; at++)
        if (!isspace((unsigned char)*at) || !isspace((unsigned char)at[1]))
            text[length++] = (char)(isspace((unsigned char)*at) ? ' ' : *at);
    text[length] = '\0';
    free(file);
}

static char headers[1 << 19];

static int read_headers(void **state) {
    (void)state;
    DIR *folder = opendir(TOCSIN_SOURCE_DIR "/include/tocsin");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strstr(entry->d_name, ".h"))
            append_file(headers, sizeof headers, text_of(TOCSIN_SOURCE_DIR "/include/tocsin/%s", entry->d_name));
    return folder ? closedir(folder) : 1;
}

static const char *declaration(tocsin_type_id type, const char *name) {
    const char *c_type = tocsin_types[type].c_type;
    return text_of("%s%s%s", c_type, c_type[strlen(c_type) - 1] == '*' ? "" : " ", name);
}

static void each_row_gives_the_prototype_of_its_function(void **state) {
    (void)state;
    for (const tocsin_call_row *row = tocsin_call_rows; row < tocsin_call_rows + TOCSIN_CALL_COUNT; row++) {
        const char *prototype = text_of("%s(tocsin_engine *engine", declaration(row->result, row->function));
        for (const tocsin_member *parameter = row->parameters; parameter->name; parameter++)
            prototype = text_of("%s, %s", prototype, declaration(parameter->type, parameter->name));
        if (row != &tocsin_call_rows[TOCSIN_CALL_play_by] && !strstr(headers, text_of("TOCSIN_API %s);", prototype)))
            fail_msg("no public header declares %s)", prototype);
    }
}

static bool has_row(const char *function) {
    for (size_t i = 0; i < TOCSIN_CALL_COUNT; i++)
        if (strcmp(tocsin_call_rows[i].function, function) == 0)
            return true;
    return false;
}

static void each_public_call_that_may_change_an_engine_has_a_row(void **state) {
    (void)state;
    /* These drive the engine or end it, and whoever runs a scene or the fuzzer makes them. */
    static const char drivers[] = " tocsin_destroy tocsin_update tocsin_render tocsin_set_channels "
                                  "tocsin_stop_recording tocsin_suspend tocsin_resume ";
    size_t rows = 0;
    for (const char *at = headers; (at = strstr(at, "(tocsin_engine *engine")); at++) {
        const char *name = at;
        while (name[-1] == '_' || isalnum((unsigned char)name[-1]))
            name--;
        const char *function = text_of("%.*s", (int)(at - name), name);
        /* Such as a scene or a device, which changes the engine by the calls of the table. */
        const bool makes_object = strstr(text_of("%.*s", (int)strcspn(at, ";"), at), "**") != NULL;
        rows += has_row(function);
        if (*function && !has_row(function) && !makes_object && !strstr(drivers, text_of(" %s ", function)))
            fail_msg("%s has no row in src/engine/api/calls.def", function);
    }
    assert_int_equal(rows, TOCSIN_CALL_COUNT - 1);
}

static void each_struct_s_row_has_all_its_members(void **state) {
    (void)state;
    for (const tocsin_type *type = tocsin_types; type < tocsin_types + TOCSIN_TYPE_END; type++) {
        const char *at = type->members ? strstr(headers, text_of("typedef struct %s {", type->c_type)) : "}";
        assert_non_null(at);
        for (; *at != '}'; at++) {
            if (at[0] == '/' && at[1] == '*')
                at = strstr(at, "*/") + 1;
            if (*at != ';' && *at != ',')
                continue;
            const char *name = at;
            while (name[-1] == '_' || isalnum((unsigned char)name[-1]))
                name--;
            const size_t length = (size_t)(at - name);
            const tocsin_member *member = type->members;
            while (member->name && (strcspn(member->name, ".") != length || memcmp(member->name, name, length) != 0))
                member++;
            /* The defaults function sets the size, and `reserved` ends in a bracket, so no name is found for it. */
            if (!member->name && length && strncmp(name, "struct_bytes;", length + 1) != 0)
                fail_msg("the row of %s lacks %.*s", type->c_type, (int)length, name);
        }
    }
}

static size_t count_verbs(const char *name) {
    size_t count = 0;
    for (const tocsin_verb *const *table = tocsin_verb_tables; *table; table++)
        for (const tocsin_verb *verb = *table; verb->name; verb++)
            count += strcmp(verb->name, name) == 0;
    return count;
}

static void each_row_s_verb_exists_once(void **state) {
    (void)state;
    for (const tocsin_call_row *row = tocsin_call_rows; row < tocsin_call_rows + TOCSIN_CALL_COUNT; row++)
        if (row->line_of != TOCSIN_CALL_COUNT && count_verbs(tocsin_call_rows[row->line_of].verb) != 1)
            fail_msg("%s needs one verb", row->function);
}

static void each_verb_and_option_is_in_the_manual(void **state) {
    (void)state;
    /* The page on scenes links to the verbs of strategy games and of recordings. */
    static char scenes[1 << 17], with_links[1 << 18];
    append_file(scenes, sizeof scenes, TOCSIN_SOURCE_DIR "/docs/scenes.md");
    append_file(with_links, sizeof with_links, TOCSIN_SOURCE_DIR "/docs/scenes.md");
    append_file(with_links, sizeof with_links, TOCSIN_SOURCE_DIR "/docs/strategy.md");
    append_file(with_links, sizeof with_links, TOCSIN_SOURCE_DIR "/docs/live.md");
    for (const tocsin_verb *const *table = tocsin_verb_tables; *table; table++) {
        const char *manual = *table == tocsin_strategy_verbs || *table == tocsin_replay_verbs ? with_links : scenes;
        for (const tocsin_verb *verb = *table; verb->name; verb++) {
            if (!strstr(manual, text_of("| `%s`", verb->name)) && !strstr(manual, text_of("| `%s ", verb->name)) &&
                !strstr(manual, text_of("`, `%s ", verb->name)))
                fail_msg("no table of docs/scenes.md has the verb `%s`", verb->name);
            tocsin_grammar grammar;
            tocsin_verb_grammar(verb, &grammar);
            assert_true(grammar.count < TOCSIN_MAX_FIELDS);
            for (size_t i = 0; i < grammar.count; i++) {
                const char *keyword = grammar.fields[i]->keyword;
                if (keyword && !strstr(manual, text_of("`%s ", keyword)) && !strstr(manual, text_of("[%s ", keyword)) &&
                    !strstr(manual, text_of(" %s %s", keyword, grammar.fields[i]->label)))
                    fail_msg("docs/scenes.md lacks the option `%s` of `%s`", keyword, verb->name);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_gives_the_prototype_of_its_function),
        cmocka_unit_test(each_public_call_that_may_change_an_engine_has_a_row),
        cmocka_unit_test(each_struct_s_row_has_all_its_members),
        cmocka_unit_test(each_row_s_verb_exists_once),
        cmocka_unit_test(each_verb_and_option_is_in_the_manual),
    };
    return cmocka_run_group_tests(tests, read_headers, NULL);
}
