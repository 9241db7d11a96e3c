/* Tocsin's own XML: a bundle, loaded and then reloaded while it plays. */
#include "fuzz/harness.h"

bool fuzz(const uint8_t *data, size_t bytes) {
    static bundle files;
    bundle_parse(&files, data, bytes);
    tocsin_engine *engine = fuzz_engine();
    const bool used = fuzz_source(engine, bundle_source(&files, "mod"));
    tocsin_set_snapshot(engine, "pause", 1);
    files.count -= files.count > 0 && bytes % 2;
    fuzz_load(engine, bundle_source(&files, "mod"));
    tocsin_update(engine);
    fuzz_render(engine, 400);
    tocsin_destroy(engine);
    return used;
}
