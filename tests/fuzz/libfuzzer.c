#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t bytes); // NOLINT(readability-identifier-naming): libFuzzer's name

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    fuzz_checked(data, bytes);
    return 0;
}
