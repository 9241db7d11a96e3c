/* usage: fuzz_TARGET SEEDS [FINDS]
 * Runs a target once on each file of the folders, with any compiler. */
#include "fuzz/harness.h"

#include <glob.h>

static bool replay(const char *folder, bool must_be_used) {
    glob_t found;
    if (glob(text_of("%s/*", folder), 0, NULL, &found) != 0) {
        fprintf(stderr, "%s holds no input\n", folder);
        return false;
    }
    bool passed = true;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t bytes = 0;
        char *data = read_file(found.gl_pathv[i], &bytes);
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        if (!fuzz_checked((const uint8_t *)data, bytes) && must_be_used) {
            fprintf(stderr, "This seed is refused, so it no longer leads the fuzzer anywhere.\n");
            passed = false;
        }
        free(data);
    }
    globfree(&found);
    return passed;
}

int main(int argc, char **argv) {
    bool passed = argc > 1;
    for (int i = 1; i < argc; i++)
        passed &= replay(argv[i], i == 1);
    return !passed;
}
