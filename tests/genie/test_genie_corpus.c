/* The games' own dats, against values that were measured with another reader. */
#include "genie/install.h"

#include "formats/genie/dat.h"
#include "tocsin/actor.h"
#include "tocsin/play.h"

static const struct version {
    const char *name;
    long sounds, items, resource_sum, probability_sum, graphic_slots, with_sound, cues, tasks, unit_slots, units;
} versions[] = {
    {"age-of-kings/aok-2.0a.dat", 496, 1427, 8044996, 85286, 5577, 796, 1313, 942, 750, 720},
    {"age-of-kings/tc-1.0c.dat", 506, 1730, 10056920, 100277, 7367, 1020, 1899, 1200, 866, 842},
};

static void the_counts_and_sums_agree(void **state) {
    (void)state;
    for (const struct version *version = versions; version < versions + COUNT(versions); version++) {
        tocsin_reader *packed = NULL;
        tocsin_genie_dat dat = {0};
        tocsin_failure failure;
        assert_int_equal(tocsin_reader_open_path(NULL, corpus_path(version->name), &packed, &failure), TOCSIN_OK);
        assert_int_equal(tocsin_genie_dat_read(NULL, packed, &dat, &failure), TOCSIN_OK);
        struct version found = {.sounds = (long)dat.sounds.count,
                                .items = (long)dat.items.count,
                                .graphic_slots = (long)dat.graphics.count,
                                .tasks = (long)dat.tasks.count,
                                .name = version->name,
                                .unit_slots = (long)dat.units.count};
        for (size_t i = 0; i < dat.items.count; i++) {
            found.resource_sum += dat.items.items[i].resource;
            found.probability_sum += dat.items.items[i].probability;
        }
        for (size_t i = 0; i < dat.graphics.count; i++) {
            const tocsin_genie_graphic *graphic = &dat.graphics.items[i];
            found.with_sound += graphic->sound >= 0;
            for (uint32_t k = 0; k < graphic->cues.count; k++)
                found.cues += dat.cues.items[graphic->cues.first + k].angle < 0 ? graphic->angles : 1;
        }
        for (size_t i = 0; i < dat.units.count; i++)
            found.units += dat.units.items[i].type != 0;
        assert_memory_equal(&found, version, sizeof found);
        tocsin_genie_dat_free(NULL, &dat);
        tocsin_reader_close(packed);
    }
}

/* The group that began, or "". */
static const char *group_heard(match *game) {
    tocsin_strategy_update(game->strategy, game->entities, game->count);
    tocsin_update(game->engine);
    tocsin_render(game->engine, game->samples, TICK_FRAMES);
    tocsin_update(game->engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(game->engine, &count);
    const char *group = text_of("%s", count ? events[0].group : "");
    match_hear(game);
    return group;
}

static void check_jobs(match *game) {
    static const struct {
        const char *job;
        int sounds[2];
    } jobs[] = {{"builder", {295, 437}},     {"repairer", {302, 444}},   {"lumberjack", {299, 442}},
                {"stone_miner", {300, 443}}, {"gold_miner", {300, 443}}, {"farmer", {455, 438}},
                {"forager", {297, 440}},     {"shepherd", {297, 440}},   {"hunter", {298, 441}},
                {"fisher", {448, 487}},      {"unheard_of", {301, 434}}};
    for (size_t i = 0; i < COUNT(jobs); i++)
        for (int woman = 0; woman <= 1; woman++) {
            tocsin_strategy_order(game->strategy, (tocsin_unit){woman ? "unit/218" : "unit/83", 1}, "work",
                                  jobs[i].job);
            assert_string_equal(group_heard(game), text_of("sound/%d", jobs[i].sounds[woman]));
        }
}

static void check_graphics(match *game) {
    static const uint32_t graphics[][4] = {{1281, 0, 0, 294},  {1604, 10, 3, 310}, {937, 5, 2, 330}, {937, 5, 3, 336},
                                           {1096, 10, 0, 329}, {4503, 0, 0, 324},  {38, 0, 0, 323},  {1598, 6, 7, 308}};
    game->count = 1;
    for (size_t i = 0; i < COUNT(graphics); i++) {
        game->entities[0] = (tocsin_entity){0};
        match_tick(game);
        game->entities[0] = (tocsin_entity){0, match_animation(game, text_of("graphic/%u", graphics[i][0])),
                                            graphics[i][1], .facing = graphics[i][2]};
        assert_string_equal(group_heard(game), text_of("sound/%u", graphics[i][3]));
    }
}

static void the_spot_values_are_heard(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(versions); i++) {
        match *game = match_open(corpus_path(versions[i].name));
        assert_int_equal(tocsin_load(game->engine, write_drs(make_folder(), "a.drs", 5000, 6800, 99)), TOCSIN_OK);
        tocsin_strategy_set_player(game->strategy, 1, 0, "civ=15");
        tocsin_strategy_select(game->strategy, &(tocsin_unit){"unit/83", 1}, 1);
        assert_in_range(strtol(match_hear(game), NULL, 10), i ? 6754 : 5526, i ? 6756 : 5526);
        tocsin_strategy_set_player(game->strategy, 1, 0, "civ=1");
        tocsin_strategy_order(game->strategy, (tocsin_unit){"unit/74", 1}, "attack", NULL);
        assert_string_equal(group_heard(game), "sound/422");
        tocsin_strategy_announce(game->strategy, (tocsin_unit){"unit/109", 1}, "placed");
        assert_string_equal(group_heard(game), "sound/17");
        tocsin_strategy_announce(game->strategy, (tocsin_unit){"unit/125", 1}, "trained");
        assert_string_equal(group_heard(game), "sound/469");
        assert_false(tocsin_actor_has_action(game->engine, "unit/276", "placed", NULL));
        check_jobs(game);
        check_graphics(game);
        static const int hunters[] = {89, 126, 202, 812}, boars[] = {48, 810, 822};
        for (size_t k = 0; k < 3 + i; k++)
            assert_true(tocsin_actor_is(game->engine, text_of("unit/%d", hunters[k]), "kind=predator"));
        for (size_t k = 0; k < COUNT(boars); k++)
            assert_false(tocsin_actor_is(game->engine, text_of("unit/%d", boars[k]), "kind=predator"));
        assert_true(tocsin_actor_is(game->engine, "unit/50", "kind=building"));
        match_close(game);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_counts_and_sums_agree),
                                       cmocka_unit_test(the_spot_values_are_heard)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
