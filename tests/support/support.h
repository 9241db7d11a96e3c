/* What every test needs: cmocka, scratch folders, generated WAV files and captured diagnostics. */
#ifndef TOCSIN_TESTS_SUPPORT_H
#define TOCSIN_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tocsin/base.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include "support/windows/posix.h"
#endif

#define PI 3.14159265358979323846
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *text, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* As sprintf. The text lasts for the next 63 calls. */
const char *text_of(const char *format, ...);

/* A new, empty folder. It is removed when the program exits. */
const char *make_folder(void);

/* Each makes the folders that `name` needs, and returns the file's path as text_of does. */
const char *write_bytes(const char *folder, const char *name, const void *data, size_t bytes);
const char *write_text(const char *folder, const char *name, const char *text);
const char *write_wav(const char *folder, const char *name, uint32_t rate_hz, uint32_t channels, const int16_t *samples,
                      size_t frames);

/* A whole file with a NUL after it, to free. `bytes` may be NULL. */
char *read_file(const char *path, size_t *bytes);

/* The number in an environment variable, by which a test can be made longer; or `usual`. */
long setting(const char *name, long usual);

/* A path in the corpus. Skips the test when TOCSIN_CORPUS is not set. */
const char *corpus_path(const char *name);

/* Collects diagnostics as lines of text, counts the memory in use, and can refuse one allocation. */
typedef struct watcher {
    char text[65536];
    int errors, warnings;
    atomic_long live_blocks, live_bytes, most_bytes, allocations;
    long refuse_allocation; /* counted from 1; 0 for none */
} watcher;

tocsin_context watch(watcher *watched);
/* The size of a block that a watched context gave out; 0 for NULL. */
size_t watched_bytes(const void *memory);

#endif
