/* A tree of files as one run of bytes, which a fuzzer can mutate. Each file begins with a line "=== PATH", and an empty
 * one whose name ends with ".wav" stands for a tone of 50 ms. */
#ifndef TOCSIN_TESTS_FUZZ_BUNDLE_H
#define TOCSIN_TESTS_FUZZ_BUNDLE_H

#include "tocsin/source.h"

#define BUNDLE_MARK "=== "
#define SAMPLES TOCSIN_SOURCE_DIR "/tests/fuzz/samples/"

typedef struct bundle {
    tocsin_memory_file files[64]; /* they point into the bytes that were parsed */
    char paths[64][256];
    size_t count;
} bundle;

void bundle_parse(bundle *parsed, const void *data, size_t bytes);
/* Parses tests/fuzz/samples/NAME.txt. The result lasts until the next call. */
const bundle *bundle_sample(const char *name);
/* Returns the folder. */
const char *bundle_write(const bundle *parsed, const char *folder);

static inline tocsin_source_desc bundle_source(const bundle *parsed, const char *name) {
    return (tocsin_source_desc){.path = name, .files = parsed->files, .file_count = parsed->count};
}

#endif
