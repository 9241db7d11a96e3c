#include "strategy/match.h"

#include "tocsin/files.h"
#include "tocsin/play.h"

static char folder[256];

static const char definitions[] =
    "<audio version='1'>"
    "<group name='grunt'><file>a.wav</file><file when='civ=2'>b.wav</file></group>"
    "<animation name='work' frames='10'>"
    "  <mark frame='0' play='zero.wav'/><mark frame='3' play='a.wav'/><mark frame='7' play='b.wav'/></animation>"
    "<animation name='run' frames='10' loop_frame='4'>"
    "  <mark frame='1' play='zero.wav'/><mark frame='4' play='a.wav'/></animation>"
    "<animation name='late'  frames='10'><mark frame='10' play='c.wav'/></animation>"
    "<animation name='die' frames='10' play='cry.wav'><mark frame='2' play='grunt'/></animation>"
    "<animation name='burn' frames='1'><include animation='die'/></animation>"
    "<animation name='ride' frames='10' facings='2'>"
    "  <mark frame='5' facing='0' play='a.wav'/><mark frame='5' facing='1' play='b.wav'/>"
    "  <mark frame='5' when='ground=mud' play='c.wav'/></animation>"
    "<animation name='swing'><mark at='0' play='zero.wav'/><mark at='0.5' action='attack'/></animation>"
    "<animation name='roar' frames='10'><mark frame='1' play='grunt'/></animation>"
    "<animation name='idle' frames='10' pick='one'>"
    "  <mark frame='2' play='a.wav'/><mark frame='2' play='b.wav'/><mark frame='2' play='c.wav'/></animation>"
    "<actor name='ogre' conditions='civ=2'><on action='attack' play='grunt'/></actor>"
    "</audio>";

static int write_source(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s", make_folder());
    write_tones(folder, "zero a b c cry");
    write_text(folder, "audio.xml", definitions);
    return 0;
}

/* One entity, already known, at the start of an animation. */
static match *open_with(const char *animation) {
    match *game = match_open(folder);
    game->entities[0] = (tocsin_entity){.id = 7, .animation = match_animation(game, animation)};
    game->count = 1;
    assert_hears(game, "");
    return game;
}

static const char *go_to(match *game, uint32_t frame) {
    game->entities[0].frame = frame;
    return match_hear(game);
}

static void a_later_frame_plays_the_marks_in_between(void **state) {
    (void)state;
    match *game = open_with("work");
    assert_string_equal(go_to(game, 2), "");
    assert_string_equal(go_to(game, 3), "a");
    assert_string_equal(go_to(game, 3), "");
    assert_string_equal(go_to(game, 6), "");
    assert_string_equal(go_to(game, 1), "b zero");
    assert_string_equal(go_to(game, 9), "a b");
    assert_string_equal(go_to(game, 10), "zero");
    assert_string_equal(go_to(game, 14), "a");
    match_close(game);
}

static void a_jump_plays_one_cycle_at_most(void **state) {
    (void)state;
    match *game = open_with(NULL);
    tocsin_animator *animator = NULL; /* with overlap allowed, so that a repeat would be heard */
    assert_int_equal(tocsin_animator_create(game->engine,
                                            &(tocsin_animator_desc){.struct_bytes = sizeof(tocsin_animator_desc)},
                                            &animator),
                     TOCSIN_OK);
    tocsin_entity entity = {.animation = tocsin_animator_find(animator, "work"), .frame = 1};
    tocsin_animate(animator, &entity, 1);
    entity.frame = 4000000001U;
    tocsin_animate(animator, &entity, 1);
    assert_hears(game, "zero a b");
    tocsin_animator_destroy(animator);
    match_close(game);
}

static void a_mark_past_the_last_frame_plays_at_the_wrap(void **state) {
    (void)state;
    match *game = open_with("late");
    assert_string_equal(go_to(game, 9), "");
    assert_string_equal(go_to(game, 0), "c");
    assert_string_equal(go_to(game, 9), "");
    assert_string_equal(go_to(game, 10), "c");
    match_close(game);
}

static void marks_before_the_loop_play_on_the_way_in_alone(void **state) {
    (void)state;
    match *game = open_with("run");
    assert_string_equal(go_to(game, 9), "zero a");
    assert_string_equal(go_to(game, 5), "a");
    assert_string_equal(go_to(game, 2), "zero");
    match_close(game);
}

static void another_animation_plays_its_sound_and_its_marks_so_far(void **state) {
    (void)state;
    match *game = open_with("standing");
    game->entities[0].animation = match_animation(game, "die");
    game->entities[0].conditions = "civ=2";
    assert_string_equal(go_to(game, 2), "cry b");
    assert_string_equal(go_to(game, 9), "");
    game->entities[0].animation = match_animation(game, "work");
    assert_string_equal(go_to(game, 0), "zero");
    match_close(game);
}

static void only_a_created_entity_sounds_when_first_seen(void **state) {
    (void)state;
    match *game = open_with("work");
    game->entities[1] = (tocsin_entity){.id = 8, .animation = match_animation(game, "die"), .frame = 5};
    game->count = 2;
    assert_hears(game, "");
    game->entities[1] = (tocsin_entity){.id = 9, .animation = match_animation(game, "burn"), .created = true};
    assert_hears(game, "cry");
    game->entities[1].created = false;
    assert_hears(game, "");
    match_close(game);
}

static void what_happens_unseen_or_out_of_earshot_is_never_heard(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        match *game = open_with("work");
        tocsin_entity *entity = game->entities;
        entity->hidden = way == 0;
        entity->position.x = way == 1 ? 561 : 0;
        game->count = way != 2;
        assert_string_equal(go_to(game, 4), "");
        entity->animation = match_animation(game, "die");
        entity->created = true;
        assert_string_equal(go_to(game, 0), "");
        *entity = (tocsin_entity){.id = entity->id, .animation = entity->animation, .position.x = 550};
        game->count = 1;
        assert_string_equal(go_to(game, 1), "");
        assert_string_equal(go_to(game, 2), "a");
        match_close(game);
    }
}

static void facing_and_conditions_choose_among_marks(void **state) {
    (void)state;
    match *game = open_with("ride");
    game->entities[0].facing = 6;
    assert_string_equal(go_to(game, 5), "a");
    game->entities[0].facing = 7;
    game->entities[0].conditions = "ground=mud";
    assert_string_equal(go_to(game, 15), "b c");
    match_close(game);
}

static void fractions_play_an_actors_action_on_its_emitter(void **state) {
    (void)state;
    match *game = open_with("swing");
    tocsin_entity *entity = game->entities;
    entity->by_fraction = true;
    entity->actor = "ogre";
    entity->emitter = tocsin_emitter_create(game->engine, (tocsin_vec3){400, 0, 0});
    static const struct {
        float fraction;
        const char *heard;
    } steps[] = {{0.49F, ""}, {0.5F, "b"}, {1, ""}, {0.1F, "zero"}, {1.6F, "zero b"}, {2.1F, "zero"}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        entity->fraction = steps[i].fraction;
        assert_hears(game, steps[i].heard);
    }
    assert_near(game->samples[1000] / game->samples[1001], 0.25, 1e-4);
    entity->by_fraction = false;
    entity->animation = match_animation(game, "roar");
    assert_string_equal(go_to(game, 1), "b");
    match_close(game);
}

/* The sanitizers see it if the fraction is taken for a frame. */
static void a_vast_fraction_may_be_followed_by_frames(void **state) {
    (void)state;
    match *game = open_with("idle");
    game->entities->by_fraction = true;
    game->entities->fraction = 3e19F;
    go_to(game, 0);
    game->entities->by_fraction = false;
    go_to(game, 0);
    go_to(game, 10);
    assert_int_equal(strlen(go_to(game, 15)), 1);
    match_close(game);
}

static void picking_one_plays_one_mark_a_cycle(void **state) {
    (void)state;
    match *game = open_with("idle");
    int counts[3] = {0};
    for (uint32_t cycle = 0; cycle < 60; cycle++) {
        const char *heard = go_to(game, 10 * cycle + 5);
        assert_int_equal(strlen(heard), 1);
        counts[*heard - 'a']++;
    }
    assert_true(counts[0] > 8 && counts[1] > 8 && counts[2] > 8);
    match_close(game);
}

static void twenty_woodcutters_do_not_stack(void **state) {
    (void)state;
    match *game = match_open(folder);
    for (; game->count < 20; game->count++)
        game->entities[game->count] = (tocsin_entity){game->count, match_animation(game, "work"), .frame = 2};
    assert_hears(game, "");
    for (size_t i = 0; i < game->count; i++)
        game->entities[i].frame = 3;
    assert_hears(game, "a");
    assert_near(game->samples[1000], TONE_LEVEL / 32768.0, 1e-6);
    match_close(game);
}

static void the_view_gives_the_gain_and_the_pan(void **state) {
    (void)state;
    static const struct {
        float x, y, left, right;
    } places[] = {{0, 0, 1, 1},
                  {200, 0, 0.825F * 0.625F, 0.825F},
                  {-400, 0, 0.65F, 0.65F * 0.25F},
                  {0, -300, 0.65F, 0.65F},
                  {480, 150, 0.325F * 0.25F, 0.325F},
                  {0, 421, 0, 0}};
    match *game = open_with("work");
    for (uint32_t i = 0; i < COUNT(places); i++) {
        game->entities[0].position = (tocsin_vec3){places[i].x, places[i].y, 0};
        go_to(game, 10 * i + 2);
        go_to(game, 10 * i + 3);
        assert_near(game->samples[1000] * 32768 / TONE_LEVEL, places[i].left, 1e-4);
        assert_near(game->samples[1001] * 32768 / TONE_LEVEL, places[i].right, 1e-4);
    }
    match_close(game);
}

static void entities_are_known_in_any_order(void **state) {
    (void)state;
    match *game = match_open(folder);
    uint32_t seed = 1, frames[64] = {0};
    bool present[64] = {false};
    for (int round = 0; round < 300; round++) {
        const uint32_t mover = (seed = seed * 1664525U + 1013904223U) >> 26, stride = seed >> 8 | 1;
        const bool was_present = present[mover];
        frames[mover] += 10;
        game->count = 0;
        for (uint32_t i = 0; i < 64; i++) {
            const uint32_t id = round % 2 ? i : i * stride % 64;
            present[id] = (seed = seed * 1664525U + 1013904223U) >> 29 != 0;
            if (present[id])
                game->entities[game->count++] =
                    (tocsin_entity){(uint64_t)id << 40, match_animation(game, "late"), .frame = frames[id]};
        }
        assert_hears(game, was_present && present[mover] ? "c" : "");
    }
    match_close(game);
}

static void ids_follow_their_names_through_a_swap(void **state) {
    (void)state;
    match *game = open_with("extra");
    const tocsin_animator *animator = tocsin_strategy_animator(game->strategy);
    assert_false(tocsin_animator_is_defined(animator, game->entities[0].animation));
    const char *mod = make_folder();
    write_text(
        mod, "mod.xml",
        "<audio version='1'><animation name='Extra' frames='4'><mark frame='1' play='c.wav'/></animation></audio>");
    assert_int_equal(tocsin_load(game->engine, mod), TOCSIN_OK);
    assert_true(tocsin_animator_is_defined(animator, game->entities[0].animation));
    assert_string_equal(go_to(game, 1), "c");
    assert_int_equal(tocsin_unload(game->engine, mod), TOCSIN_OK);
    assert_string_equal(go_to(game, 5), "");
    match_close(game);
}

static void count_release(void *count) {
    ++*(int *)count;
}

/* Adds a sound that borrows its data, and counts its release. */
static void add_borrowed(const match *game, const char *name, void *count) {
    static const int16_t samples[64];
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    desc.release = count_release;
    desc.user = count;
    assert_int_equal(tocsin_add_sound(game->engine, name, &desc), TOCSIN_OK);
}

static void an_idle_animator_keeps_no_removed_sound(void **state) {
    (void)state;
    match *game = open_with("work");
    int count = 0;
    add_borrowed(game, "own", &count);
    assert_string_equal(go_to(game, 1), "");
    assert_int_equal(tocsin_remove_sound(game->engine, "own"), TOCSIN_OK);
    tocsin_update(game->engine);
    assert_int_equal(count, 1);
    assert_string_equal(go_to(game, 3), "a");
    match_close(game);
}

static void an_animator_makes_no_added_sound_cost_a_new_bank(void **state) {
    (void)state;
    match *game = open_with("work");
    const tocsin_bank *bank = tocsin_get_bank(game->engine);
    int count = 0;
    add_borrowed(game, "own", &count);
    assert_string_equal(go_to(game, 3), "a");
    assert_ptr_equal(tocsin_get_bank(game->engine), bank);
    match_close(game);
    assert_int_equal(count, 1);
}

static void nonsense_is_harmless(void **state) {
    (void)state;
    match *game = open_with("swing");
    const tocsin_animation_id swing = game->entities[0].animation;
    game->entities[0] = (tocsin_entity){7, swing, .fraction = NAN, .by_fraction = true};
    game->entities[1] = (tocsin_entity){7, swing, .fraction = -INFINITY, .by_fraction = true};
    game->entities[2] = (tocsin_entity){8, {123456}, .created = true, .position = {NAN, INFINITY, 0}};
    game->count = 3;
    assert_hears(game, "");
    assert_hears(game, "");
    match_close(game);
}

static void every_allocation_may_be_refused(void **state) {
    (void)state;
    match *game = match_open(folder);
    bool refused = true;
    for (long allocation = 1; refused; allocation++) {
        const long blocks = game->watched.live_blocks;
        game->watched.refuse_allocation = game->watched.allocations + allocation;
        tocsin_strategy *strategy = NULL;
        if (tocsin_strategy_create(game->engine, NULL, &strategy) == TOCSIN_OK) {
            const tocsin_entity entity = {.animation =
                                              tocsin_animator_find(tocsin_strategy_animator(strategy), "work")};
            tocsin_strategy_update(strategy, &entity, 1);
        }
        tocsin_strategy_destroy(strategy);
        refused = game->watched.allocations >= game->watched.refuse_allocation;
        assert_int_equal(strstr(game->watched.text, "memory") != NULL, refused);
        assert_int_equal(game->watched.live_blocks, blocks);
        game->watched.text[0] = '\0';
    }
    game->watched.refuse_allocation = 0;
    match_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_frame_plays_the_marks_in_between),
        cmocka_unit_test(a_jump_plays_one_cycle_at_most),
        cmocka_unit_test(a_mark_past_the_last_frame_plays_at_the_wrap),
        cmocka_unit_test(marks_before_the_loop_play_on_the_way_in_alone),
        cmocka_unit_test(another_animation_plays_its_sound_and_its_marks_so_far),
        cmocka_unit_test(only_a_created_entity_sounds_when_first_seen),
        cmocka_unit_test(what_happens_unseen_or_out_of_earshot_is_never_heard),
        cmocka_unit_test(facing_and_conditions_choose_among_marks),
        cmocka_unit_test(fractions_play_an_actors_action_on_its_emitter),
        cmocka_unit_test(a_vast_fraction_may_be_followed_by_frames),
        cmocka_unit_test(picking_one_plays_one_mark_a_cycle),
        cmocka_unit_test(twenty_woodcutters_do_not_stack),
        cmocka_unit_test(the_view_gives_the_gain_and_the_pan),
        cmocka_unit_test(entities_are_known_in_any_order),
        cmocka_unit_test(ids_follow_their_names_through_a_swap),
        cmocka_unit_test(an_idle_animator_keeps_no_removed_sound),
        cmocka_unit_test(an_animator_makes_no_added_sound_cost_a_new_bank),
        cmocka_unit_test(nonsense_is_harmless),
        cmocka_unit_test(every_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, write_source, NULL);
}
