/* A saved state, as it is and with its checksum made right, restored over what plays and then played on. */
#include "fuzz/calls.h"
#include "fuzz/harness.h"

#include "engine/common/archive.h"

static void play_on(tocsin_engine *engine) {
    tocsin_sound_info infos[16];
    const size_t count = tocsin_list_sounds(engine, tocsin_on_bus("master"), infos, COUNT(infos));
    for (size_t step = 0; step < 12; step++) {
        const tocsin_target target = tocsin_on_sound(step < count ? infos[step].sound : (tocsin_sound){0});
        if (step % 4 == 1)
            tocsin_seek(engine, target, 0.01, TOCSIN_NOW);
        else if (step % 4 == 2)
            tocsin_set_properties(engine, target, "bus=voices looping=no");
        else if (step % 4 == 3)
            tocsin_stop(engine, target, 0, TOCSIN_NOW);
        if (step == 4)
            tocsin_set_paused(engine, tocsin_on_bus("master"), false, TOCSIN_NOW);
        if (step == 6)
            tocsin_play_music(engine, "theme", NULL, NULL);
        tocsin_play(engine, step % 2 ? "step" : "yes", NULL);
        tocsin_update(engine);
        fuzz_render(engine, 200);
    }
}

bool fuzz(const uint8_t *data, size_t bytes) {
    const tocsin_source_desc source = bundle_source(bundle_sample("tocsin"), "sounds");
    tocsin_engine *engine = fuzz_engine();
    REQUIRE(fuzz_load(engine, source));
    const tocsin_sound forest = tocsin_play(engine, "forest", NULL);
    tocsin_update(engine);
    fuzz_render(engine, 200);
    bool is_restored = explained(tocsin_restore_state(engine, data, bytes));
    if (!is_restored && bytes >= 32) {
        uint8_t *sealed = memcpy(malloc(bytes), data, bytes);
        tocsin_archive_seal(sealed, bytes / 8 * 8);
        is_restored = explained(tocsin_restore_state(engine, sealed, bytes));
        free(sealed);
    }
    REQUIRE(is_restored || tocsin_is_playing(engine, forest));
    if (is_restored) {
        play_on(engine);
        REQUIRE(fuzz_load(engine, source));
        /* Whatever an engine holds, it can restore its own save. */
        const void *state = NULL;
        REQUIRE(tocsin_save_state(engine, &state, &bytes) == TOCSIN_OK);
        REQUIRE(tocsin_restore_state(engine, state, bytes) == TOCSIN_OK);
        play_on(engine);
    }
    tocsin_destroy(engine);
    return is_restored;
}
