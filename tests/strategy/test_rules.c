/* The rules, on a game that is defined in XML alone. */
#include "strategy/match.h"

#include "support/command.h"
#include "tocsin/state.h"

#include "tocsin/play.h"

static char folder[256];

static const char definitions[] =
    "<audio version='1'>"
    "<group name='hello'><file>hello.wav</file><file when='civ=2'>salut.wav</file></group>"
    "<group name='music/menu' looping='yes'><file>menu.wav</file></group>"
    "<group name='music/theme'><file>random.wav</file><file when='civ=2'>french.wav</file></group>"
    "<group name='music/lost'><file optional='yes'>absent.wav</file></group>"
    "<playlist name='music/play' order='sequence'><file>one.wav</file><file>two.wav</file></playlist>"
    "<animation name='die' frames='5' play='cry.wav'/>"
    "<animation name='crowd' frames='5' play='many'/><group name='many'><file>crowd/*.wav</file></group>"
    "<actor name='soldier'><on action='select' play='hello'/><on action='move' play='move.wav'/>"
    "  <on action='attack' play='attack.wav'/><on action='trained' play='trained.wav'/></actor>"
    "<actor name='villager' parent='soldier' conditions='kind=villager'>"
    "  <on action='work' when='job=lumberjack' play='wood.wav'/></actor>"
    "<actor name='house' conditions='kind=building'><on action='placed' play='placed.wav'/></actor>"
    "<actor name='wolf' conditions='kind=predator'><on action='select' play='howl.wav'/></actor>"
    "<actor name='boar'/>"
    "<actor name='alarm'><on action='soldier' play='horn.wav'/><on action='villager' play='bell.wav'/>"
    "  <on action='building' play='bell.wav'/><on action='predator' play='howl.wav'/>"
    "  <on action='conversion' play='chant.wav'/></actor>"
    "<actor name='notice'><on action='buy' when='whose=own' play='buy.wav'/><on action='wonder' play='wonder.wav'/>"
    "  <on action='help' when='whose=ally' play='horn.wav'/>"
    "  <on action='chat' when='whose=own' play='chat.wav'/><on action='flare' when='whose=own' "
    "play='flare.wav'/></actor>"
    "<actor name='taunt'><on action='1' play='yes.wav'/><on action='2'/></actor>"
    "</audio>";

enum {
    ME = 1,
    ALLY,
    FOE,
};

static const tocsin_unit soldier = {"soldier", ME}, villager = {"villager", ME}, house = {"house", ME},
                         enemy = {"soldier", FOE}, wolf = {"wolf", TOCSIN_GAIA}, boar = {"boar", TOCSIN_GAIA};

static int write_source(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s", make_folder());
    write_tones(folder, "hello salut menu random french one two cry move attack trained wood placed howl horn bell "
                        "chant buy wonder chat flare yes crowd/a");
    write_text(folder, "audio.xml", definitions);
    return 0;
}

static int open_match(void **state) {
    match *game = *state = match_open(folder);
    tocsin_strategy_set_player(game->strategy, ME, 1, "civ=2");
    tocsin_strategy_set_player(game->strategy, ALLY, 1, NULL);
    return 0;
}

static int close_match(void **state) {
    match_close(*state);
    return 0;
}

static void the_first_own_or_gaia_unit_answers_in_its_owners_tongue(void **state) {
    match *game = *state;
    tocsin_strategy_select(game->strategy, (tocsin_unit[]){enemy, soldier, wolf}, 3);
    assert_hears(game, "salut");
    assert_near(game->samples[1000], TONE_LEVEL / 32768.0, 0);
    assert_near(game->samples[1001], TONE_LEVEL / 32768.0, 0);
    tocsin_strategy_select(game->strategy, (tocsin_unit[]){{"soldier", TOCSIN_GAIA}, soldier}, 2);
    assert_hears(game, "hello");
    tocsin_strategy_select(game->strategy, (tocsin_unit[]){enemy, {"soldier", ALLY}}, 2);
    tocsin_strategy_select(game->strategy, NULL, 0);
    assert_hears(game, "");
}

static void orders_play_their_slot_or_their_job(void **state) {
    match *game = *state;
    tocsin_strategy_order(game->strategy, soldier, "attack", NULL);
    assert_hears(game, "attack");
    tocsin_strategy_order(game->strategy, villager, "work", "lumberjack");
    assert_hears(game, "wood");
    tocsin_strategy_order(game->strategy, villager, "work", "astronaut");
    assert_hears(game, "move");
    tocsin_strategy_order(game->strategy, enemy, "move", NULL);
    tocsin_strategy_order(game->strategy, (tocsin_unit){"soldier", TOCSIN_GAIA}, "move", NULL);
    tocsin_strategy_announce(game->strategy, enemy, "trained");
    assert_hears(game, "");
}

static void one_voice_speaks_at_a_time_and_announcements_bypass_it(void **state) {
    match *game = *state;
    tocsin_strategy_announce(game->strategy, soldier, "trained");
    tocsin_strategy_select(game->strategy, &soldier, 1);
    assert_string_equal(match_tick(game), "trained salut");
    tocsin_strategy_order(game->strategy, soldier, "move", NULL);
    tocsin_strategy_announce(game->strategy, house, "placed");
    assert_hears(game, "placed");
    tocsin_strategy_order(game->strategy, soldier, "move", NULL);
    assert_hears(game, "move");
}

static const char *strike(match *game, tocsin_unit attacker, tocsin_unit victim, float x, float y, double seconds) {
    tocsin_strategy_blow(game->strategy, &(tocsin_blow){attacker, victim, x, y, seconds, false});
    return match_hear(game);
}

static const char *convert(match *game, float x, double seconds) {
    tocsin_strategy_blow(game->strategy, &(tocsin_blow){enemy, villager, x, 0, seconds, true});
    return match_hear(game);
}

static void each_kind_of_blow_has_its_alarm(void **state) {
    match *game = *state;
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 0), "horn");
    assert_string_equal(strike(game, enemy, villager, 100, 0, 0), "bell");
    assert_string_equal(strike(game, wolf, villager, 200, 0, 0), "howl");
    assert_string_equal(convert(game, 300, 0), "chant");
    assert_string_equal(strike(game, boar, villager, 400, 0, 0), "");
    assert_string_equal(strike(game, (tocsin_unit){"soldier", ALLY}, villager, 400, 0, 0), "");
    assert_string_equal(strike(game, soldier, villager, 400, 0, 0), "");
    assert_string_equal(strike(game, soldier, enemy, 400, 0, 0), "");
    assert_string_equal(strike(game, enemy, (tocsin_unit){"soldier", ALLY}, 400, 0, 0), "");
    assert_string_equal(strike(game, enemy, house, 400, 5, 2), "bell");
    size_t count = 0;
    const tocsin_alarm *alarm = tocsin_strategy_alarms(game->strategy, &count);
    assert_true(count == 1 && alarm->kind == TOCSIN_ALARM_BUILDING && alarm->x == 400 && alarm->y == 5 &&
                alarm->game_seconds == 2);
    assert_string_equal(tocsin_alarm_name(alarm->kind), "building");
    match_tick(game);
    tocsin_strategy_alarms(game->strategy, &count);
    assert_int_equal(count, 0);
}

static void a_battle_is_a_fixed_square_with_one_alarm(void **state) {
    match *game = *state;
    assert_string_equal(strike(game, enemy, soldier, 50, 50, 0), "horn");
    assert_string_equal(strike(game, enemy, villager, 60, 40, 1), "");
    assert_string_equal(strike(game, enemy, villager, 60.5F, 50, 1), "bell");
    assert_string_equal(strike(game, enemy, soldier, 55, 50, 9), ""); /* in both: the older takes it */
    assert_string_equal(strike(game, enemy, soldier, 65, 50, 12), "horn");
    assert_string_equal(strike(game, enemy, soldier, 45, 50, 12), "");
}

static void a_battle_closes_ten_seconds_after_its_last_blow(void **state) {
    match *game = *state;
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 0.1), "horn");
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 10.1), "");
    assert_string_equal(strike(game, soldier, enemy, 0, 0, 20), "");
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 30), "");
    assert_string_equal(convert(game, 0, 39), "");
    assert_string_equal(strike(game, enemy, (tocsin_unit){"soldier", ALLY}, 0, 0, 39), "");
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 40.01), "horn");
}

static void the_data_says_who_hears_a_notice(void **state) {
    match *game = *state;
    static const char *const heard[] = {"wonder", "buy wonder", "wonder horn", "wonder"};
    for (uint32_t player = 0; player < COUNT(heard); player++) {
        tocsin_strategy_notice(game->strategy, "buy", player);
        tocsin_strategy_notice(game->strategy, "wonder", player);
        tocsin_strategy_notice(game->strategy, "help", player);
        assert_hears(game, heard[player]);
    }
}

static void a_number_is_a_taunt_and_any_other_line_is_chat(void **state) {
    match *game = *state;
    static const char *const lines[][3] = {{"1", "yes", "yes"}, {" 01\r\n", "yes", "yes"}, {"2", "", ""},
                                           {"3", "", "chat"},   {"1 more", "", "chat"},    {"-1", "", "chat"},
                                           {"0", "", "chat"},   {"4294967297", "", "chat"}};
    for (size_t i = 0; i < COUNT(lines); i++) {
        tocsin_strategy_chat(game->strategy, ME, lines[i][0]);
        assert_hears(game, lines[i][1]);
        tocsin_strategy_chat(game->strategy, FOE, lines[i][0]);
        assert_hears(game, lines[i][2]);
    }
}

static void report_a_busy_frame(match *game) {
    game->count = 1;
    match_tick(game);
    tocsin_strategy_chat(game->strategy, ME, "1");
    tocsin_strategy_flare(game->strategy, ME);
    tocsin_strategy_notice(game->strategy, "buy", ME);
    tocsin_strategy_blow(game->strategy, &(tocsin_blow){.attacker = enemy, .victim = soldier});
    game->entities[0].animation = match_animation(game, "die");
}

static void a_frame_is_animations_then_events_then_own_chat(void **state) {
    report_a_busy_frame(*state);
    assert_hears(*state, "cry buy horn yes flare");
}

static void catching_up_discards_the_backlog(void **state) {
    match *game = *state;
    report_a_busy_frame(game);
    assert_int_equal(tocsin_strategy_catch_up(game->strategy, game->entities, 1), TOCSIN_OK);
    assert_hears(game, "");
    size_t count = 1;
    tocsin_strategy_alarms(game->strategy, &count);
    assert_int_equal(count, 0);
    assert_string_equal(strike(game, enemy, soldier, 0, 0, 0), "horn");
}

static void narration_replaces_narration(void **state) {
    match *game = *state;
    tocsin_strategy_narrate(game->strategy, "one", TOCSIN_EVERY_PLAYER);
    assert_string_equal(match_tick(game), "one");
    tocsin_strategy_narrate(game->strategy, "two", ME);
    tocsin_strategy_narrate(game->strategy, "yes", FOE);
    assert_string_equal(match_tick(game), "two");
    assert_near(game->samples[1400], TONE_LEVEL / 32768.0, 1e-6);
    tocsin_strategy_narrate(game->strategy, NULL, ME);
    match_tick(game);
    assert_near(game->samples[1400], 0, 0);
}

static void music_follows_the_state(void **state) {
    match *game = *state;
    for (int tick = 0; tick < 10; tick++) {
        assert_int_equal(tocsin_strategy_music(game->strategy, "menu", NULL), TOCSIN_OK);
        assert_string_equal(match_tick(game), tick ? "" : "menu");
        assert_near(game->samples[1400], TONE_LEVEL / 32768.0, 1e-6);
    }
    tocsin_strategy_music(game->strategy, "lost", NULL);
    assert_hears(game, "");
    tocsin_strategy_music(game->strategy, "theme", "civ=2");
    assert_hears(game, "french");
    tocsin_strategy_music(game->strategy, "theme", NULL);
    assert_hears(game, "random");
    tocsin_strategy_music(game->strategy, "play", NULL);
    assert_hears(game, "one two");
}

static void restored_music_goes_on_if_it_is_the_states(void **state) {
    match *game = *state;
    tocsin_strategy_music(game->strategy, "menu", NULL);
    assert_string_equal(match_tick(game), "menu");
    const void *saved = NULL;
    size_t bytes = 0;
    assert_int_equal(tocsin_save_state(game->engine, &saved, &bytes), TOCSIN_OK);
    for (int is_menu = 0; is_menu < 2; is_menu++) {
        tocsin_strategy_music(game->strategy, "theme", NULL);
        match_tick(game);
        assert_int_equal(tocsin_restore_state(game->engine, saved, bytes), TOCSIN_OK);
        assert_int_equal(tocsin_strategy_catch_up(game->strategy, NULL, 0), TOCSIN_OK);
        tocsin_strategy_music(game->strategy, is_menu ? "menu" : "theme", NULL);
        assert_string_equal(match_tick(game), is_menu ? "" : "random");
        assert_near(game->samples[1400], TONE_LEVEL / 32768.0, 1e-6);
    }
}

static void with_24_voices_taken_the_quieter_is_lost(void **state) {
    match *game = *state;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "when_over_budget=drop";
    desc.gain = 0.8F;
    for (int i = 0; i < 24; i++)
        tocsin_play(game->engine, "one", &desc);
    match_tick(game);
    game->entities[0] = (tocsin_entity){1, match_animation(game, "die"), .created = true, .position.y = 300};
    game->entities[1] = (tocsin_entity){2, match_animation(game, "crowd"), .created = true};
    game->count = 2;
    assert_string_equal(match_tick(game), "a");
    const tocsin_stats stats = tocsin_get_stats(game->engine);
    assert_int_equal(stats.real_voices, 24);
    assert_int_equal(stats.virtual_voices, 0);
}

static void limits_are_reported(void **state) {
    match *game = *state;
    for (int i = 0; i < 2000; i++)
        tocsin_strategy_blow(game->strategy, &(tocsin_blow){enemy, soldier, (float)i * 30, 0, 0, false});
    match_hear(game);
    assert_string_equal(strike(game, enemy, soldier, 1999 * 30, 0, 1), "");
    assert_int_equal(game->watched.errors, 1);
    assert_contains(game->watched.text, "more than 256 sounds");
    assert_int_equal(tocsin_strategy_set_player(game->strategy, 64, 0, NULL), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_strategy_set_player(game->strategy, ME, 0, text_of("civ=%0300d", 1)), TOCSIN_ERROR_LIMIT);
    assert_string_equal(tocsin_strategy_conditions(game->strategy, ME), "civ=2");
    assert_string_equal(strike(game, enemy, soldier, NAN, 0, 0), "");
    assert_int_equal(game->watched.errors, 4);
    game->watched.text[0] = '\0';
}

static void a_scene_has_a_verb_for_each_call(void **state) {
    (void)state;
    const char *work = make_folder();
    const char *scene = write_text(
        work, "a.scene",
        text_of("load \"%s\"\nstrategy 2 battle_seconds 0.2\nplayer 2 team 1 with civ=2\nlistener 0 0 0 view 800 600\n"
                "entity a 10 0 0\n0.1 entity a animation die\n0.2 select soldier\n"
                "0.3 order villager work job lumberjack\n0.4 announce house placed\n0.5 blow house 3 4 from 1\n"
                "0.6 blow soldier 3 4 from 1\n0.9 blow soldier 3 4 by wolf from 0\n1 notice buy\n1.1 chat 1 from 3\n"
                "1.2 flare\n1.3 narrate one\n1.4 music_state theme with civ=2\n1.5 notice wonder\n1.5 catch_up\n",
                folder));
    const outcome ran = RUN_TOCSIN("render", scene, "-o", text_of("%s/a.wav", work), "--log", text_of("%s/log", work));
    assert_string_equal(ran.status ? ran.err : "", "");
    char *log = read_file(text_of("%s/log", work), NULL), heard[256] = "";
    for (const char *at = log; (at = strstr(at, "\"start\"")); at++) {
        const char *name = strstr(at, ".wav");
        size_t length = 0;
        for (; name[-1] != '"'; name--)
            length++;
        snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%.*s ", (int)length, name);
    }
    free(log);
    assert_string_equal(heard, "cry salut wood placed bell howl buy yes flare one french ");
    const outcome wrong = RUN_TOCSIN("render", write_text(work, "b.scene", text_of("load \"%s\"\nnotice by\n", folder)),
                                     "-o", text_of("%s/a.wav", work));
    assert_int_equal(wrong.status, 1);
    assert_contains(wrong.err, "b.scene:2:1: error: the actor \"notice\" has no action \"by\"");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_match, close_match)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_own_or_gaia_unit_answers_in_its_owners_tongue),
        TEST(orders_play_their_slot_or_their_job),
        TEST(one_voice_speaks_at_a_time_and_announcements_bypass_it),
        TEST(each_kind_of_blow_has_its_alarm),
        TEST(a_battle_is_a_fixed_square_with_one_alarm),
        TEST(a_battle_closes_ten_seconds_after_its_last_blow),
        TEST(the_data_says_who_hears_a_notice),
        TEST(a_number_is_a_taunt_and_any_other_line_is_chat),
        TEST(a_frame_is_animations_then_events_then_own_chat),
        TEST(catching_up_discards_the_backlog),
        TEST(narration_replaces_narration),
        TEST(music_follows_the_state),
        TEST(restored_music_goes_on_if_it_is_the_states),
        TEST(with_24_voices_taken_the_quieter_is_lost),
        TEST(limits_are_reported),
        cmocka_unit_test(a_scene_has_a_verb_for_each_call),
    };
    return cmocka_run_group_tests(tests, write_source, NULL);
}
