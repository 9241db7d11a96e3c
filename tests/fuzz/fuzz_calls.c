/* A sequence of API calls with any arguments. After a stop of everything, every sound must end. */
#include "fuzz/calls.h"
#include "fuzz/harness.h"

bool fuzz(const uint8_t *data, size_t bytes) {
    caller game = {data, data + bytes, .source = bundle_source(bundle_sample("tocsin"), "sounds")};
    tocsin_engine_desc desc = fuzz_engine_desc();
    const uint8_t setting = call_byte(&game);
    desc.output = (tocsin_output)(setting % 4);
    desc.rate_hz = setting & 4 ? 22050 : 8000;
    desc.voices = setting & 8 ? 1 : 6;
    desc.cache_bytes = setting & 16 ? 1 : desc.cache_bytes;
    REQUIRE(tocsin_create(&desc, &game.engine) == TOCSIN_OK);
    REQUIRE(tocsin_strategy_create(game.engine, NULL, &game.strategy) == TOCSIN_OK);
    REQUIRE(fuzz_load(game.engine, game.source));
    while (game.next < game.end) {
        call_once(&game);
        const uint8_t pace = call_byte(&game);
        if (pace & 1)
            tocsin_update(game.engine);
        if (pace & 2)
            fuzz_render(game.engine, pace & 4 ? pace * 2 : pace / 8);
    }
    tocsin_strategy_destroy(game.strategy);
    for (int step = 0; step < 8; step++) {
        tocsin_set_paused(game.engine, tocsin_on_bus("master"), false, TOCSIN_NOW);
        tocsin_stop(game.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW);
        tocsin_update(game.engine);
        fuzz_render(game.engine, 200);
    }
    REQUIRE(tocsin_get_stats(game.engine).sounds == 0);
    tocsin_destroy(game.engine);
    return true;
}
