#include "bank/banks.h"

watcher heard;
tocsin_bank *bank;

tocsin_context heard_context(void) {
    static tocsin_context context;
    if (!context.report)
        context = watch(&heard);
    return context;
}

tocsin_result load_over(const tocsin_source_desc *source) {
    const tocsin_context context = heard_context();
    heard.text[0] = '\0';
    heard.errors = heard.warnings = 0;
    tocsin_bank *made = NULL;
    const tocsin_result result = tocsin_bank_load(&context, bank, source, &made);
    if (made) {
        tocsin_bank_release(bank);
        bank = made;
    }
    return result;
}

tocsin_result load_named(const char *name, const char *body, const char *paths) {
    const size_t bytes = strlen(body) + 32;
    char *xml = malloc(bytes), names[1024];
    tocsin_memory_file files[32] = {{"s.xml", xml, (size_t)snprintf(xml, bytes, "<audio>%s</audio>", body)}};
    size_t count = 1;
    snprintf(names, sizeof names, "%s", paths);
    for (char *path = strtok(names, " "); path; path = strtok(NULL, " "))
        files[count++] = (tocsin_memory_file){path, "", 0};
    const tocsin_result result = load_over(&(tocsin_source_desc){.path = name, .files = files, .file_count = count});
    free(xml);
    return result;
}

tocsin_result load(const char *body, const char *paths) {
    assert_int_equal(drop_bank(NULL), 0);
    return load_named("m", body, paths);
}

int drop_bank(void **state) {
    (void)state;
    tocsin_bank_release(bank);
    bank = NULL;
    return heard.live_blocks != 0;
}

static char answer[4096];

static void add_path(void *user, const char *path, bool present) {
    (void)user;
    const size_t length = strlen(answer);
    snprintf(answer + length, sizeof answer - length, "%s%s%s", length ? " " : "", path, present ? "" : "?");
}

const char *files_of(const char *group) {
    answer[0] = '\0';
    assert_int_equal(tocsin_bank_list_files(NULL, bank, group, add_path, NULL), TOCSIN_OK);
    return answer;
}

static void take_property(void *wanted, const tocsin_explanation *row) {
    if (row->name && !row->layer && !row->path && strcmp(row->name, wanted) == 0)
        snprintf(answer, sizeof answer, "%s%s%s", row->value, row->file ? " from " : "", row->origin_name);
}

const char *property_of(const char *group, const char *property) {
    answer[0] = '\0';
    assert_int_equal(tocsin_bank_explain(NULL, bank, group, take_property, (void *)property), TOCSIN_OK);
    return answer;
}

char *repeated(const char *format, int count) {
    const size_t bytes = (strlen(format) + 32) * (size_t)count + 1;
    char *text = calloc(bytes, 1);
    size_t length = 0;
    for (int i = 0; i < count; i++)
        length += (size_t)snprintf(text + length, bytes - length, format, i, i + 1, i + 1);
    return text;
}
