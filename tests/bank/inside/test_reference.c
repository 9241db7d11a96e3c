/* docs/properties.md is made from the tables. With TOCSIN_WRITE_DOCS set, this writes it anew. */
#include "bank/effects.h"
#include "support/support.h"

#include "base/text.h"

static void put_words(FILE *page, const char *words) {
    fputc('`', page);
    for (; *words; words++)
        fputs(*words == ' ' ? "`, `" : (char[]){*words, '\0'}, page);
    fputc('`', page);
}

static void put_values(FILE *page, const tocsin_key_row *row) {
    char least[TOCSIN_NUMBER_BYTES], most[TOCSIN_NUMBER_BYTES];
    tocsin_write_double(row->least, least);
    tocsin_write_double(row->most, most);
    const char *bounds = row->most < TOCSIN_VAST_BOUND     ? text_of("%s to %s", least, most)
                         : row->least > -TOCSIN_VAST_BOUND ? text_of("%s or more", least)
                                                           : "a number";
    const char *const texts[] = {
        [TOCSIN_VALUE_NUMBER] = bounds,
        [TOCSIN_VALUE_WHOLE] = text_of("whole, %s", bounds),
        [TOCSIN_VALUE_GAIN] = text_of("%s, or with `dB`", bounds),
        [TOCSIN_VALUE_PITCH] = text_of("%s, or semitones with `st`", bounds),
        [TOCSIN_VALUE_SECONDS] = "seconds",
        [TOCSIN_VALUE_HERTZ] = "hertz",
        [TOCSIN_VALUE_DECIBELS] = text_of("%s dB", bounds),
        [TOCSIN_VALUE_SENDS] = "`bus:level ...`",
        [TOCSIN_VALUE_METRE] = "`3` or `3/4`",
        [TOCSIN_VALUE_TIME] = "seconds, or the file's frames with `f`",
        [TOCSIN_VALUE_TRIPLE] = text_of("`%s`", row->words ? row->words : ""),
        [TOCSIN_VALUE_NAME] = "a name",
        [TOCSIN_VALUE_CONDITIONS] = "`key=value` terms",
    };
    const char *text = (size_t)row->kind < COUNT(texts) ? texts[row->kind] : NULL;
    if (row->kind == TOCSIN_VALUE_WORD)
        put_words(page, row->words);
    else
        fprintf(page, "%s%s", text ? text : row->words, row->field == TOCSIN_FIELD_RANGE ? "; or `a..b`" : "");
}

static void put_row(FILE *page, const tocsin_key_row *row) {
    const tocsin_key by = TOCSIN_KEY_BY(row - tocsin_keys);
    fprintf(page, "| `%s`%s | ", row->name, tocsin_key_elements(by) ? text_of(", `%s`", tocsin_keys[by].name) : "");
    put_values(page, row);
    if (row->fallback)
        fprintf(page, " | %s", row->fallback);
    fprintf(page, " | %s |\n", row->help);
}

static void put_properties(FILE *page, const char *title, tocsin_element lowest, uint64_t below) {
    fprintf(page, "\n## %s\n\n| Property | Values | Default | Meaning |\n|---|---|---|---|\n", title);
    for (const tocsin_key_row *row = tocsin_keys; row < tocsin_keys + TOCSIN_KEY_COUNT; row++)
        if (row->fallback && (row->elements & TOCSIN_IN(lowest)) && !(row->elements & below))
            put_row(page, row);
}

static void put_element(FILE *page, tocsin_element element) {
    const tocsin_element_row *own = &tocsin_elements[element];
    fprintf(page, "\n### `<%s>`\n\n%s", own->name, own->help);
    const char *before = " It stands in ";
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++) {
        if (own->parents & TOCSIN_IN(i)) {
            fprintf(page, "%s`<%s>`", before, tocsin_elements[i].name);
            before = " or ";
        }
    }
    fprintf(page, "%s%s%s\n", own->parents ? "." : "",
            own->naming == TOCSIN_NAMED      ? " It needs a `name`."
            : own->naming == TOCSIN_LABELLED ? " It may have a `name`."
                                             : "",
            tocsin_keys[TOCSIN_KEY_GAIN].elements & TOCSIN_IN(element) ? " It takes properties." : "");
    const char *head = "\n| Attribute | Values | Meaning |\n|---|---|---|\n";
    for (const tocsin_key_row *row = tocsin_keys; row < tocsin_keys + TOCSIN_KEY_COUNT; row++) {
        if (!row->fallback && (row->elements & TOCSIN_IN(element))) {
            fputs(head, page);
            head = "";
            put_row(page, row);
        }
    }
}

static void put_effect(FILE *page, const tocsin_effect_type *type) {
    fprintf(page, "\n### `<%s>`\n\n%s\n\n| Attribute | Values | Meaning |\n|---|---|---|\n", type->name, type->help);
    tocsin_effect_key key, by;
    for (uint32_t i = 0; i < tocsin_effect_key_count(type); i++) {
        if (!tocsin_effect_key_at(type, i, &key) || key.role == TOCSIN_EFFECT_KEY_CURVES)
            continue;
        const bool has_curves = key.role == TOCSIN_EFFECT_KEY_VALUE && tocsin_effect_key_at(type, i + 1, &by);
        fprintf(page, "| `%s`%s | ", key.name, has_curves ? text_of(", `%s`", by.name) : "");
        if (key.row.kind == TOCSIN_VALUE_SECONDS || key.row.kind == TOCSIN_VALUE_HERTZ)
            fprintf(page, "%g to %g ", key.row.least, key.row.most);
        if (key.role == TOCSIN_EFFECT_KEY_FILE)
            fputs("a path", page);
        else
            put_values(page, &key.row);
        fprintf(page, " | %s |\n", key.row.help);
    }
}

static void the_page_is_current(void **state) {
    (void)state;
    const char *kept_path = TOCSIN_SOURCE_DIR "/docs/properties.md";
    char path[1024];
    snprintf(path, sizeof path, "%s", getenv("TOCSIN_WRITE_DOCS") ? kept_path : text_of("%s/page", make_folder()));
    FILE *page = fopen(path, "wb");
    assert_non_null(page);
    fputs("<!-- Made from src/bank/keys.def and elements.def by: TOCSIN_WRITE_DOCS=1 ctest -R test_reference -->\n"
          "# Properties and elements\n\n"
          "Every name in Tocsin's XML. [Sound definitions](definitions.md) shows how they fit together.\n\n"
          "`a..b` is drawn at each play. Seconds may have `s` or `ms`. A property whose default is `none` or\n"
          "`unbounded` takes that word, to undo what it inherits. `NAME_by` takes [curves](mix.md#parameters), whose\n"
          "points are values of `NAME`, or `none`.\n",
          page);
    put_properties(page, "Properties of a class, group, layer or file", TOCSIN_ELEMENT_FILE, 0);
    put_properties(page, "Properties of a class, group or layer", TOCSIN_ELEMENT_LAYER, TOCSIN_IN(TOCSIN_ELEMENT_FILE));
    put_properties(page, "Properties of a class or group", TOCSIN_ELEMENT_GROUP, TOCSIN_IN(TOCSIN_ELEMENT_LAYER));
    fputs("\n## Elements\n", page);
    for (tocsin_element element = 0; element < TOCSIN_ELEMENT_COUNT; element++)
        if (element != TOCSIN_ELEMENT_EFFECT)
            put_element(page, element);
    fputs(
        "\n## Effects\n\nEach stands in `<bus>`, and may have a `name`. [Effects](effects.md) shows how to use them.\n",
        page);
    for (size_t i = 0; tocsin_built_in_effect(i); i++)
        put_effect(page, tocsin_built_in_effect(i));
    assert_int_equal(fclose(page), 0);

    char *made = read_file(path, NULL), *kept = read_file(kept_path, NULL);
    const bool is_current = strcmp(made, kept) == 0;
    free(made);
    free(kept);
    if (!is_current)
        fail_msg("docs/properties.md is stale: run TOCSIN_WRITE_DOCS=1 ctest -R test_reference in the build folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_is_current)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
