/* A scene, run for its first steps. It can load the sample as `sounds`, and no path of the host. */
#include "fuzz/harness.h"

#include "files/host.h"
#include "tocsin/scene.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names for --wrap */
tocsin_result __wrap_tocsin_host_stat(const char *path, tocsin_host_status *status, tocsin_failure *failure);
tocsin_result __wrap_tocsin_host_open(const char *path, tocsin_host_file *file, uint64_t *bytes,
                                      tocsin_failure *failure);

tocsin_result __wrap_tocsin_host_stat(const char *path, tocsin_host_status *status, tocsin_failure *failure) {
    (void)path, (void)status;
    return tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "the host is out of reach");
}

tocsin_result __wrap_tocsin_host_open(const char *path, tocsin_host_file *file, uint64_t *bytes,
                                      tocsin_failure *failure) {
    (void)file, (void)bytes;
    return __wrap_tocsin_host_stat(path, NULL, failure);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

bool fuzz(const uint8_t *data, size_t bytes) {
    const tocsin_source_desc source = bundle_source(bundle_sample("tocsin"), "sounds");
    char *text = memcpy(calloc(bytes + 1, 1), data, bytes);
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.text = text;
    desc.sources = &source;
    desc.source_count = 1;
    tocsin_engine *engine = fuzz_engine();
    tocsin_scene *scene = NULL;
    bool used = explained(tocsin_scene_open(engine, &desc, &scene));
    for (int step = 0; scene && step < 60; step++) {
        const tocsin_scene_status status = tocsin_scene_step(scene);
        used = status.result == TOCSIN_OK;
        if (status.state != TOCSIN_SCENE_RUNNING)
            break;
        REQUIRE(status.step_frames <= tocsin_get_desc(engine)->rate_hz / 60 + 1);
        fuzz_render(engine, status.step_frames);
    }
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
    free(text);
    return used;
}
