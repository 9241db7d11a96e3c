#include "support/support.h"

#include <ftw.h>
#include <sys/stat.h>

void check_near(double value, double expected, double tolerance, const char *text, const char *file, int line) {
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not within %g of %.9g\n", text, value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text);
    _fail(file, line);
}

const char *text_of(const char *format, ...) {
    static char texts[64][4096];
    static size_t next;
    char *text = texts[next++ % COUNT(texts)];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof texts[0], format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof texts[0] - 1);
    return text;
}

static char root[256];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *make_folder(void) {
    static char folders[1024][sizeof root + 16];
    static size_t count;
    if (!count) {
        const char *parent = getenv("TMPDIR");
        snprintf(root, sizeof root, "%s/tocsin-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(root));
        atexit(remove_root);
    }
    assert_true(count < COUNT(folders));
    char *folder = folders[count++];
    snprintf(folder, sizeof folders[0], "%s/%u", root, (unsigned)count);
    assert_int_equal(mkdir(folder, 0700), 0);
    return folder;
}

const char *write_bytes(const char *folder, const char *name, const void *data, size_t bytes) {
    char *path = (char *)text_of("%s/%s", folder, name);
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *folder, const char *name, const char *text) {
    return write_bytes(folder, name, text, strlen(text));
}

const char *write_wav(const char *folder, const char *name, uint32_t rate_hz, uint32_t channels, const int16_t *samples,
                      size_t frames) {
    const uint32_t bytes = (uint32_t)(frames * channels * 2);
    uint32_t header[] = {
        0, bytes + 36, 0, 0, 16, 1 | channels << 16, rate_hz, rate_hz * channels * 2, channels * 2 | 16 << 16,
        0, bytes};
    memcpy(&header[0], "RIFF", 4);
    memcpy(&header[2], "WAVEfmt ", 8);
    memcpy(&header[9], "data", 4);
    const char *path = write_bytes(folder, name, header, sizeof header);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    assert_int_equal(fwrite(samples, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return path;
}

char *read_file(const char *path, size_t *bytes) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *data = calloc(length + 1, 1);
    assert_int_equal(fread(data, 1, length, file), length);
    fclose(file);
    if (bytes)
        *bytes = length;
    return data;
}

long setting(const char *name, long usual) {
    const char *given = getenv(name);
    return given && *given ? strtol(given, NULL, 10) : usual;
}

const char *corpus_path(const char *name) {
    const char *corpus = getenv("TOCSIN_CORPUS");
    if (!corpus || !*corpus) {
        print_message("skipped: TOCSIN_CORPUS is not set\n");
        skip();
    }
    return text_of("%s/%s", corpus, name);
}

enum {
    HEADER_WORDS = 2
};

size_t watched_bytes(const void *memory) {
    return memory ? ((const size_t *)memory)[-HEADER_WORDS] : 0;
}

static void *watch_memory(void *user, void *memory, size_t bytes) {
    watcher *watched = user;
    size_t *block = memory ? (size_t *)memory - HEADER_WORDS : NULL;
    const size_t old_bytes = block ? block[0] : 0;
    if (bytes && ++watched->allocations == watched->refuse_allocation)
        return NULL;
    watched->live_blocks += (bytes != 0) - (block != NULL);
    const long change = (long)bytes - (long)old_bytes;
    const long live_bytes = atomic_fetch_add(&watched->live_bytes, change) + change;
    if (live_bytes > watched->most_bytes)
        watched->most_bytes = live_bytes;
    if (!bytes) {
        free(block);
        return NULL;
    }
    size_t *grown = realloc(block, bytes + HEADER_WORDS * sizeof *block);
    if (!grown)
        abort();
    grown[0] = bytes;
    return grown + HEADER_WORDS;
}

static void watch_report(void *user, const tocsin_diagnostic *diagnostic) {
    watcher *watched = user;
    char line[4096];
    tocsin_diagnostic_format(diagnostic, line, sizeof line);
    const size_t used = strlen(watched->text);
    snprintf(watched->text + used, sizeof watched->text - used, "%s\n", line);
    *(diagnostic->severity == TOCSIN_SEVERITY_ERROR ? &watched->errors : &watched->warnings) += 1;
}

tocsin_context watch(watcher *watched) {
    memset(watched, 0, sizeof *watched);
    return (tocsin_context){watch_memory, watch_report, watched};
}
