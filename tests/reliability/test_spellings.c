/* Each text format, saved as other editors and people would, means the same. */
#include "fuzz/bundle.h"
#include "support/command.h"

typedef struct spelling {
    const char *start, *line_end, *blank;
} spelling;

static const spelling spellings[] = {
    {"", "\n", " "}, {"\xEF\xBB\xBF", "\r\n", " "}, {"", "\r", "\t"}, {"", " \n\n", "  "}, {"", "\n", "\xC2\xA0"}};

/* XML has its own rules for blanks, so there only those in the values of attributes change. */
static void write_as(const char *folder, tocsin_memory_file file, spelling as) {
    const bool is_xml = strstr(file.path, ".xml") != NULL;
    FILE *out = fopen(write_text(folder, file.path, as.start), "ab");
    assert_non_null(out);
    bool quoted = false;
    for (const char *at = file.data, *end = at + file.bytes; at < end; at++) {
        quoted ^= *at == '"';
        if (*at == '\n' || (*at == ' ' && quoted == is_xml))
            fputs(*at == ' ' ? as.blank : as.line_end, out);
        else
            fputc(*at, out);
    }
    assert_int_equal(fclose(out), 0);
}

/* Renders the scene on the source, or without one converts it. Returns the checksums of what comes out. */
static char *use(const char *sample, const char *scene, spelling as) {
    const char *folder = make_folder();
    const bundle *tree = bundle_sample(sample);
    for (const tocsin_memory_file *file = tree->files; file < tree->files + tree->count; file++) {
        const char *path = text_of("sounds/%s", file->path);
        if (strstr(path, ".wav"))
            write_bytes(folder, path, file->data, file->bytes);
        else
            write_as(folder, (tocsin_memory_file){path, file->data, file->bytes}, as);
    }
    if (scene)
        write_as(folder, (tocsin_memory_file){"a.scene", scene, strlen(scene)}, as);
    const outcome ran = RUN("sh", "-c",
                            scene ? "cd \"$0\" && \"$1\" render a.scene -o a.wav >/dev/null && cksum a.wav"
                                  : "cd \"$0\" && \"$1\" convert sounds -o out >/dev/null && cksum out/*.xml",
                            folder, (TOCSIN_COMMAND));
    assert_string_equal(ran.err, "");
    assert_int_equal(ran.status, 0);
    return strdup(ran.out);
}

static void check_spellings(const char *sample, const char *scene) {
    char *plain = use(sample, scene, spellings[0]);
    for (size_t i = 1; i < COUNT(spellings); i++) {
        char *other = use(sample, scene, spellings[i]);
        if (strcmp(other, plain) != 0)
            fail_msg("%s means something else in spelling %zu", sample, i);
        free(other);
    }
    free(plain);
}

static void our_xml_and_scenes(void **state) {
    (void)state;
    char *scene = read_file(SAMPLES "sounds.scene", NULL);
    check_spellings("tocsin", scene);
    free(scene);
}

static void the_formats_of_other_games(void **state) {
    (void)state;
    check_spellings("0ad", NULL);
    check_spellings("quake", NULL);
    check_spellings("doom", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(our_xml_and_scenes),
                                       cmocka_unit_test(the_formats_of_other_games)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
