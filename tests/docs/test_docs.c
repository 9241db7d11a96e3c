/* Runs every example of README.md and the pages in docs. Each must succeed and report no error or warning.
 *
 * They run with no sound device, in a folder where `sounds` holds the demo's sounds and definitions (demo/sounds).
 * The words after the opening fence say what an example is:
 *
 *   c            a whole program, linked with all of Tocsin's libraries
 *   c fragment   the body of a function that has `tocsin_engine *engine`: the default engine, with `sounds` loaded.
 *                Every public header is included, and math.h, stdio.h, stdlib.h and string.h
 *   xml          definitions, with or without the <audio> around them, loaded over `sounds`. A <file> that the demo
 *                lacks is made: two seconds of tone, with `*` read as 1 and ".wav" added if there is no extension
 *   scene        rendered by the command, with `sounds` loaded
 *
 * An xml example stays loaded for the later fragments, scenes and xml of its page. `xml broken` and `scene broken` show
 * a mistake, and must fail. Any other language, such as `text` for another game's format or `sh`, is not run. */
#include "demo.h"
#include "support/command.h"

#include <unistd.h>

typedef struct example {
    const char *name, *page, *kind;
    const char *built; /* the program or the text; "" if this build lacks a library that it needs */
} example;

static const example examples[] = {
#include "examples.inc"
};

enum {
    MOST_SOURCES = 64,
    TONE_FRAMES = 96000
};

/* What is loaded for the page in hand: `sounds`, then its xml examples. */
static struct {
    const char *page;
    char sources[MOST_SOURCES][32];
    size_t count;
} loaded;

static void write_stand_in(const char *folder, const char *written, size_t length) {
    static int16_t tone[TONE_FRAMES];
    for (size_t i = 0; i < TONE_FRAMES; i++)
        tone[i] = (int16_t)(8000 * sin(2 * PI * 440 * (double)i / 48000));
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)length, written);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '*' || *c == '?' ? '1' : *c == '\\' ? '/' : *c);
    const char *path = text_of("%s%s", name, strchr(name, '.') ? "" : ".wav");
    if (access(text_of("sounds/%s", path), F_OK) != 0)
        write_wav(".", text_of("%s/%s", folder, path), 48000, 1, tone, TONE_FRAMES);
}

static void add_source(const example *it, const char *xml) {
    assert_true(loaded.count < MOST_SOURCES);
    char *folder = loaded.sources[loaded.count++];
    snprintf(folder, sizeof loaded.sources[0], "example_%d", (int)(it - examples));
    FILE *file = fopen(write_text(".", text_of("%s/audio.xml", folder), ""), "w");
    assert_non_null(file);
    fprintf(file, strstr(xml, "<audio") ? "%s" : "<audio version=\"1\">%s</audio>", xml);
    assert_int_equal(fclose(file), 0);
    for (const char *at = strstr(xml, "<file"); at; at = strstr(at, "<file")) {
        at += strcspn(at, ">");
        at += strspn(at, "> \n");
        size_t length = strcspn(at, "<\n");
        while (length && at[length - 1] == ' ')
            length--;
        if (length)
            write_stand_in(folder, at, length);
    }
}

static void add_responses(const char *xml) {
    static const char start[] = "<convolution file=\"";
    for (const char *at = strstr(xml, start); at; at = strstr(at, start)) {
        at += strlen(start);
        write_stand_in(loaded.sources[loaded.count - 1], at, strcspn(at, "\""));
    }
}

static outcome render(const char *scene) {
    FILE *file = fopen("example.scene", "w");
    assert_non_null(file);
    const bool is_recording = strncmp(scene, "recording", strlen("recording")) == 0; /* which loads for itself */
    for (size_t i = 0; i < loaded.count && !is_recording; i++)
        fprintf(file, "load %s\n", loaded.sources[i]);
    fputs(scene, file);
    assert_int_equal(fclose(file), 0);
    return RUN_TOCSIN("render", "example.scene", "-o", "example.wav");
}

static outcome run_c(const example *it, const char *program) {
    const char *words[MOST_SOURCES + 4] = {"timeout", "60", program};
    for (size_t i = 0; i < loaded.count && strcmp(it->kind, "c") != 0; i++)
        words[3 + i] = loaded.sources[i];
    return run_program(words);
}

static bool is_kind(const example *it, const char *kind, const char *other_kind) {
    return strcmp(it->kind, kind) == 0 || strcmp(it->kind, other_kind) == 0;
}

static void example_works(void **state) {
    const example *it = *state;
    if (!loaded.page || strcmp(loaded.page, it->page) != 0)
        loaded.count = 1;
    loaded.page = it->page;
    if (!*it->built)
        skip();
    const char *path = text_of("%s/tests/docs/%s", TOCSIN_BUILD_DIR, it->built);
    const bool is_broken = is_kind(it, "xml broken", "scene broken"), is_xml = is_kind(it, "xml", "xml broken");
    outcome ran = {1, "", "the words after the fence are none of those in tests/docs/test_docs.c"};
    if (is_kind(it, "c", "c fragment")) {
        ran = run_c(it, path);
    } else if (is_xml || is_kind(it, "scene", "scene broken")) {
        char *text = read_file(path, NULL);
        if (is_xml) {
            add_source(it, text);
            add_responses(text);
        }
        ran = render(is_xml ? "" : text);
        free(text);
    }
    const bool complained = strstr(ran.err, "error:") || strstr(ran.err, "warning:");
    if (is_xml && complained)
        loaded.count--;
    if (is_broken ? ran.status != 1 || !complained : ran.status != 0 || complained)
        fail_msg("%s: exit status %d\n%s", it->name, ran.status, ran.err);
}

static int enter_folder(void **state) {
    (void)state;
    if (chdir(make_folder()) != 0)
        return -1;
    const tocsin_source_desc demo = tocsin_demo_source();
    for (size_t i = 0; i < demo.file_count; i++)
        write_bytes(".", text_of("%s/%s", demo.path, demo.files[i].path), demo.files[i].data, demo.files[i].bytes);
    snprintf(loaded.sources[0], sizeof loaded.sources[0], "%s", demo.path);
    return setenv("SDL_AUDIODRIVER", "dummy", 1) | setenv("SDL_AUDIO_DRIVER", "dummy", 1) |
           setenv("SDL_VIDEODRIVER", "dummy", 1) | setenv("SDL_VIDEO_DRIVER", "dummy", 1);
}

int main(void) {
    struct CMUnitTest tests[COUNT(examples)];
    for (size_t i = 0; i < COUNT(examples); i++)
        tests[i] = (struct CMUnitTest){examples[i].name, example_works, NULL, NULL, (void *)&examples[i]};
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
