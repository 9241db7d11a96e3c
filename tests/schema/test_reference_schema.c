/* docs/tocsin.xsd is made from the tables, and xmllint says what it accepts. TOCSIN_WRITE_DOCS writes it anew. */
#include "bank/effects.h"
#include "schema.h"
#include "support/command.h"

#define SCHEMA TOCSIN_SOURCE_DIR "/docs/tocsin.xsd"

enum {
    INVALID = 3 /* xmllint's status for a document that a sound schema refuses */
};

static void the_schema_is_current(void **state) {
    (void)state;
    char path[1024];
    snprintf(path, sizeof path, "%s", getenv("TOCSIN_WRITE_DOCS") ? SCHEMA : text_of("%s/schema", make_folder()));
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    write_schema(out);
    assert_int_equal(fclose(out), 0);
    if (RUN("cmp", path, (SCHEMA)).status != 0)
        fail_msg("docs/tocsin.xsd is stale: run TOCSIN_WRITE_DOCS=1 ctest -R test_reference in the build folder");
}

static outcome validate(const char *path) {
    return RUN("xmllint", "--noout", "--nonet", "--schema", (SCHEMA), path);
}

static void it_accepts_the_projects_own_definitions(void **state) {
    (void)state;
    const char *script = "find \"$0/demo\" \"$0/examples\" -name '*.xml' -exec grep -l '<audio' {} + | "
                         "xargs -d '\\n' xmllint --noout --nonet --schema \"$1\"";
    const outcome ran = RUN("sh", "-c", script, TOCSIN_SOURCE_DIR, (SCHEMA));
    if (ran.status != 0)
        fail_msg("%s", ran.err);
    assert_contains(ran.err, "audio_group.xml validates");
}

static void it_judges_the_structure(void **state) {
    (void)state;
    static const struct {
        const char *xml, *complaint;
    } cases[] = {
        {"<audio xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xsi:noNamespaceSchemaLocation='tocsin.xsd'/>",
         NULL},
        {"<audio><group name='a'><cue at='1'/><file>x <cue at='2'> </cue></file><layer/><file>y</file></group>"
         "<class name='a'>\n</class></audio>",
         NULL},
        {"<sounds/>", "sounds"},
        {"<audio version='2'/>", "version"},
        {"<audio><grup name='a'/></audio>", "grup"},
        {"<audio><group/></audio>", "'name' is required"},
        {"<audio><group name='a' gian='1'/></audio>", "gian"},
        {"<audio><group name='a'>step.wav</group></audio>", "Character content"},
        {"<audio><group name='a'><file limit='2'>x</file></group></audio>", "limit"},
        {"<audio><group name='a'><cue/></group></audio>", "'at' is required"},
        {"<audio><playlist name='a'><layer/></playlist></audio>", "layer"},
        {"<audio><file>x</file></audio>", "file"},
        {"<audio><group name='a'/><group name='a'/></audio>", "one_group_of_a_name"},
    };
    const char *folder = make_folder();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome ran = validate(write_text(folder, "a.xml", cases[i].xml));
        if (ran.status != (cases[i].complaint ? INVALID : 0))
            fail_msg("status %d for %s\n%s", ran.status, cases[i].xml, ran.err);
        assert_contains(ran.err, cases[i].complaint ? cases[i].complaint : "validates");
    }
}

/* The schema checks no bounds in a value with a unit, a range or a triple, so it may let those through. */
static const struct {
    const char *text;
    bool is_exact;
} samples[] = {
    {"0", true},
    {"1", true},
    {"0.5", true},
    {" .25 ", true},
    {"-3", true},
    {"60", true},
    {"440", true},
    {"25000", true},
    {"2000000", true},
    {"1e-2", true},
    {"1e39", true},
    {"0,5", true},
    {"loud", true},
    {"", true},
    {"none", true},
    {"unbounded", true},
    {"yes", true},
    {"off", true},
    {"auto", true},
    {"shuffle", true},
    {"emitter", true},
    {"low_shelf", true},
    {"1 2", true},
    {"1 2 3", true},
    {"1, 2, 3", true},
    {"3/4", true},
    {"4410f", true},
    {"1.5f", true},
    {"2m", true},
    {"civ=britons", true},
    {"1..", true},
    {"-6dB", false},
    {"-6 db", false},
    {"+2st", false},
    {"250ms", false},
    {"0.2s", false},
    {"4kHz", false},
    {"800 Hz", false},
    {"0.4..0.6", false},
    {"-6..0dB", false},
    {"-1st..1st", false},
    {"1 .. 2", false},
    {"speed 0:0.5 10:1", false},
};

/* Wraps an element in those that lead to it from <audio>. */
static const char *nested(size_t element, const tocsin_key_row *row, const char *value, size_t line) {
    const char *text = "";
    for (; element != TOCSIN_ELEMENT_AUDIO; element = first_in(tocsin_elements[element].parents), row = NULL) {
        const char *attributes = tocsin_elements[element].naming == TOCSIN_NAMED ? text_of(" name='n%zu'", line) : "";
        for (const tocsin_key_row *each = tocsin_keys; each < tocsin_keys + TOCSIN_KEY_COUNT; each++)
            if (each == row || (is_required(each) && (each->elements & TOCSIN_IN(element))))
                attributes = text_of("%s %s='%s'", attributes, each->name, each == row ? value : "1");
        const char *name = tocsin_elements[element].name;
        text = text_of("<%s%s>%s</%s>", name, attributes, text, name);
    }
    return text;
}

static const char *in_bus(const tocsin_effect_type *type, const tocsin_key_row *row, const char *value, size_t line) {
    const char *attributes = text_of(" %s='%s'", row->name, value);
    for (const tocsin_effect_setting *each = type->settings; each < type->settings + type->setting_count; each++)
        if (each->unit == TOCSIN_EFFECT_FILE && strcmp(each->name, row->name) != 0)
            attributes = text_of("%s %s='1'", attributes, each->name);
    return text_of("<bus name='n%zu'><%s%s/></bus>", line, type->name, attributes);
}

/* `type` is NULL for a row of the table. */
static int disagreements_on(const tocsin_effect_type *type, const tocsin_key_row *row, const char *folder) {
    FILE *file = fopen(text_of("%s/a.xml", folder), "w");
    assert_non_null(file);
    fputs("<audio>", file);
    for (size_t i = 0; i < COUNT(samples); i++)
        fprintf(file, "%s\n",
                type ? in_bus(type, row, samples[i].text, i)
                     : nested(first_in(row->elements), row, samples[i].text, i));
    fputs("</audio>", file);
    assert_int_equal(fclose(file), 0);

    const outcome ran = validate(text_of("%s/a.xml", folder));
    assert_true(ran.status == 0 || ran.status == INVALID);
    int count = 0;
    for (size_t i = 0; i < COUNT(samples); i++) {
        const bool is_read = type ? tocsin_row_parse(row, samples[i].text, &(tocsin_value){0}, &(tocsin_failure){0})
                                  : tocsin_value_read((tocsin_key)(row - tocsin_keys), samples[i].text,
                                                      &(tocsin_value){0}, &(tocsin_failure){0});
        const bool is_valid = !strstr(ran.err, text_of("a.xml:%zu:", i + 1));
        if (is_read != is_valid && (is_read || samples[i].is_exact)) {
            print_error("only the %s takes %s=\"%s\"\n", is_read ? "reader" : "schema", row->name, samples[i].text);
            count++;
        }
    }
    return count;
}

static void it_agrees_with_the_reader_on_every_key(void **state) {
    (void)state;
    const char *folder = make_folder();
    int disagreements = 0;
    for (tocsin_key key = 0; key < TOCSIN_KEY_COUNT; key++)
        if (key != TOCSIN_KEY_EFFECT_SETTING)
            disagreements += disagreements_on(NULL, &tocsin_keys[key], folder);
    const tocsin_effect_type *type = NULL;
    tocsin_effect_key key;
    for (size_t i = 0; (type = tocsin_built_in_effect(i)); i++)
        for (uint32_t index = 0; index < tocsin_effect_key_count(type); index++)
            if (tocsin_effect_key_at(type, index, &key) && key.role != TOCSIN_EFFECT_KEY_CURVES)
                disagreements += disagreements_on(type, &key.row, folder);
    assert_int_equal(disagreements, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_is_current),
        cmocka_unit_test(it_accepts_the_projects_own_definitions),
        cmocka_unit_test(it_judges_the_structure),
        cmocka_unit_test(it_agrees_with_the_reader_on_every_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
