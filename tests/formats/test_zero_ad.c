/* 0 A.D.'s sound groups, templates and actors, on files that the tests write. */
#include "formats/game.h"

#define TEMPLATES "simulation/templates/"
#define EVENTS(list) "<Sound><SoundGroups>" list "</SoundGroups></Sound>"

/* Writes audio/NAME.xml, whose one sound is audio/NAME.wav. */
static void write_group(const char *folder, const char *name, const char *elements) {
    const char *leaf = strrchr(name, '/') + 1;
    write_level(folder, text_of("audio/%s.wav", name), 0.5);
    write_text(folder, text_of("audio/%s.xml", name),
               text_of("<SoundGroup><Path>audio/%.*s</Path><Sound>%s.wav</Sound>\n%s</SoundGroup>",
                       (int)(leaf - name - 1), name, leaf, elements));
}

static void write_template(const char *folder, const char *name, const char *parent, const char *components) {
    write_text(folder, text_of(TEMPLATES "%s.xml", name),
               text_of("<Entity%s>%s</Entity>", parent ? text_of(" parent=\"%s\"", parent) : "", components));
}

static void write_units(const char *folder) {
    static const char *const groups[] = {"unit/die",         "unit/chop",          "unit/moo",
                                         "voice/greek/male", "voice/greek/female", "voice/latin/male"};
    for (size_t i = 0; i < COUNT(groups); i++)
        write_group(folder, groups[i], "<RandGain>1</RandGain><RandPitch>1</RandPitch>");
    write_template(folder, "unit", NULL,
                   "<Identity><Phenotype datatype=\"tokens\">male</Phenotype></Identity>" EVENTS(
                       "<death>unit/die.xml</death><select>voice/{lang}/{phenotype}.xml</select>"));
    write_template(folder, "mixins/worker", NULL, EVENTS("<gather_tree>unit/chop.xml</gather_tree>"));
    write_template(folder, "mixins/roman", NULL, "<Identity><Lang>latin</Lang></Identity>");
    write_template(folder, "units/woman", "worker|unit", "<Identity><Phenotype>female</Phenotype></Identity>");
    write_template(folder, "units/legionary", "roman|worker|unit", "");
    write_template(folder, "gaia/cow", "unit", EVENTS("<select>unit/moo.xml</select><death disable=\"\"/>"));
    write_template(folder, "gaia/ghost", "unit",
                   "<Sound replace=\"\"><SoundGroups><boo>unit/moo.xml</boo></SoundGroups></Sound>");
    write_text(folder, "art/variants/biped/gather.xml",
               "<variant><animations><animation name=\"gather_tree\" event=\".6\" file=\"a.dae\"/>"
               "<animation name=\"gather_tree\" event=\"0.3\" file=\"b.dae\"/></animations></variant>");
    write_text(folder, "art/actors/units/woman.xml",
               "<actor><group><variant file=\"biped/gather.xml\"/><variant><animations><animation name=\"Walk\"/>"
               "<animation name=\"Attack_ranged\" event=\"0.5\" sound=\"0.1\" load=\"0\"/>"
               "</animations></variant></group></actor>");
}

static void fixed_values_have_the_defaults_and_caps_of_the_game(void **state) {
    game *played = *state;
    write_group(played->folder, "a/bare", "");
    write_group(played->folder, "a/loud", "<Gain>3</Gain><Pitch>1.5</Pitch>");
    write_group(played->folder, "a/unranged",
                "<Gain>.4</Gain><RandGain>2</RandGain><GainLower>0.9</GainLower><Looping>1</Looping>"
                "<Threshold>0</Threshold><ConeOuter>0</ConeOuter><ConeGain>0</ConeGain>");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_string_equal(played->watched.text, "");
    assert_string_equal(hear(played, "a/bare.xml", NULL), "audio/a/bare.wav");
    assert_near(played->left, 0.5 * 0.7, 1e-5);
    hear(played, "a/loud.xml", NULL);
    assert_near(played->gain, 1, 0);
    assert_near(played->pitch, 1.5, 0);
    hear(played, "a/unranged.xml", NULL);
    assert_near(played->left, 0.5 * 0.4, 1e-5);
    for (int i = 0; i < 30; i++)
        listen_to(played);
    assert_near(played->left, 0, 0);
}

static void ranges_replace_values_and_stay_with_a_unit(void **state) {
    game *played = *state;
    write_group(played->folder, "a/varied", "<Gain>0.1</Gain><RandGain>1</RandGain><RandPitch>1</RandPitch>");
    write_group(played->folder, "a/odd",
                "<RandGain>1</RandGain><GainLower>2</GainLower><GainUpper>3</GainUpper>"
                "<RandPitch>1</RandPitch><PitchLower>0</PitchLower><PitchUpper>0</PitchUpper>");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    float least = 2, most = 0;
    tocsin_play_desc desc = tocsin_play_defaults();
    for (int unit = 0; unit < 40; unit++) {
        desc.emitter = tocsin_emitter_create(played->engine, (tocsin_vec3){0, 0, -1});
        hear(played, "a/varied.xml", &desc);
        const float gain = played->gain, pitch = played->pitch;
        assert_near(gain, 0.9, 0.1001);
        assert_near(pitch, 1, 0.1001);
        hear(played, "a/varied.xml", &desc);
        assert_true(played->gain == gain && played->pitch == pitch);
        least = fminf(least, gain);
        most = fmaxf(most, gain);
    }
    assert_true(least < 0.85F && most > 0.95F);
    hear(played, "a/odd.xml", NULL);
    assert_near(played->pitch, 1.0 / 16, 0);
    assert_near(played->left, 0.5, 1e-3);
}

static void distance_and_audience_follow_the_flags(void **state) {
    game *played = *state;
    write_group(played->folder, "a/placed", "<Gain>1</Gain>");
    write_group(played->folder, "a/panned", "<Gain>1</Gain><Distanceless>1</Distanceless>");
    write_group(played->folder, "a/everywhere", "<Gain>1</Gain><Omnipresent>1</Omnipresent><HeardBy>owner</HeardBy>");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    hear_at(played, "a/placed.xml", 0, -200);
    assert_near(played->left, 0.5 * sqrt(0.5) * (1 - 0.5 * 199 / 349), 1e-4);
    hear_at(played, "a/panned.xml", 300, 0);
    assert_near(hypot(played->left, played->right), 0.5, 1e-4);
    assert_true(played->right > played->left * 1.5 && played->left > 0.1);
    hear_at(played, "a/everywhere.xml", 300, 0);
    assert_near(played->left, 0.5, 1e-6);
    assert_near(played->right, 0.5, 1e-6);
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = "owner=other";
    assert_string_equal(hear(played, "a/everywhere.xml", &desc), "");
    assert_string_equal(hear(played, "a/placed.xml", &desc), "audio/a/placed.wav");
}

static void a_sound_falls_to_silence_at_699(void **state) {
    static const float distances[] = {1, 350, 524.5F, 690, 699, 2000};
    game *played = *state;
    write_group(played->folder, "a/placed", "<Gain>1</Gain>");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    for (size_t i = 0; i < COUNT(distances); i++) {
        hear_at(played, "a/placed.xml", 0, -distances[i]);
        assert_near(played->left, 0.5 * sqrt(0.5) * fmax(1 - 0.5 * (distances[i] - 1) / (350 - 1), 0), 1e-5);
    }
}

static void mono_pans_as_far_as_35_degrees_and_stereo_not_at_all(void **state) {
    game *played = *state;
    write_group(played->folder, "a/mono", "<Gain>1</Gain>");
    write_group(played->folder, "a/stereo", "<Gain>1</Gain>");
    write_stereo_levels(played->folder, "audio/a/stereo.wav", 0.5, 0.25);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    hear_at(played, "a/mono.xml", 350, 0);
    assert_near(played->left, 0.25 * sqrt((1 - sin(0.62)) / 2), 1e-4);
    assert_near(played->right, 0.25 * sqrt((1 + sin(0.62)) / 2), 1e-4);
    hear_at(played, "a/stereo.xml", 350, 0);
    assert_near(played->left, 0.25, 1e-4);
    assert_near(played->right, 0.125, 1e-4);
}

static void any_root_gives_the_same_names(void **state) {
    game *played = *state;
    const char *mod = make_subfolder(played, "loose/my_mod");
    write_group(mod, "a/b/door", "");
    write_text(played->folder, "install/mods/public/mod.json", "{}");
    WRITE_ARCHIVE(text_of("%s/install/mods/public/public.zip", played->folder), mod, "audio/a/b/door.xml",
                  "audio/a/b/door.wav");
    static const char *const sources[] = {"loose",
                                          "loose/my_mod",
                                          "loose/my_mod/audio",
                                          "loose/my_mod/audio/a/b",
                                          "loose/my_mod/audio/a/b/door.xml",
                                          "install",
                                          "install/mods/public",
                                          "install/mods/public/public.zip"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        assert_int_equal(load(played, sources[i]), TOCSIN_OK);
        assert_contains(hear(played, "a/b/door.xml", NULL), "door.wav");
        assert_int_equal(tocsin_unload(played->engine, text_of("%s/%s", played->folder, sources[i])), TOCSIN_OK);
    }
    assert_string_equal(played->watched.text, "");
}

static void templates_inherit_and_fill_placeholders(void **state) {
    static const char *const cases[][4] = {
        {"unit", "select", NULL, "audio/voice/greek/male.wav"},
        {"unit", "select", "lang=latin", "audio/voice/latin/male.wav"},
        {"unit", "gather_tree", NULL, ""},
        {"units/woman", "select", NULL, "audio/voice/greek/female.wav"},
        {"units/woman", "select", "lang=latin", ""},
        {"units/woman", "gather_tree", NULL, "audio/unit/chop.wav"},
        {"units/legionary", "select", NULL, "audio/voice/latin/male.wav"},
        {"units/legionary", "death", NULL, "audio/unit/die.wav"},
        {"gaia/cow", "select", NULL, "audio/unit/moo.wav"},
        {"gaia/cow", "death", NULL, ""},
        {"gaia/ghost", "boo", NULL, "audio/unit/moo.wav"},
        {"gaia/ghost", "death", NULL, ""},
    };
    game *played = *state;
    write_units(played->folder);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_string_equal(played->watched.text, "");
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(hear_action(played, cases[i][0], cases[i][1], cases[i][2]), cases[i][3]);
}

static void write_other_placeholders(const char *folder) {
    static const char *const groups[] = {"voice/greek/male",     "voice/greek/female", "shout/gaul_elite",
                                         "shout/old_gaul_elite", "mood/glad/glad",     "mood/glad/sad"};
    for (size_t i = 0; i < COUNT(groups); i++)
        write_group(folder, groups[i], "");
    write_template(folder, "unit", NULL,
                   EVENTS("<select>voice/{lang}/{gender}.xml</select><shout>shout/{civ}_{Rank}.xml</shout>"
                          "<idle>mood/{mood}/{mood}.xml</idle>"));
}

static void any_placeholder_takes_its_value_from_identity(void **state) {
    static const char *const cases[][4] = {
        {"unit", "select", NULL, "audio/voice/greek/male.wav"},
        {"unit", "select", "gender=female", "audio/voice/greek/female.wav"},
        {"unit", "shout", NULL, ""},
        {"unit", "shout", "civ=gaul rank=elite", "audio/shout/gaul_elite.wav"},
        {"unit", "idle", NULL, ""},
        {"unit", "idle", "mood=glad", "audio/mood/glad/glad.wav"},
        {"unit", "idle", "mood=sad", ""},
        {"queen", "select", NULL, "audio/voice/greek/female.wav"},
        {"queen", "shout", NULL, "audio/shout/old_gaul_elite.wav"},
    };
    game *played = *state;
    /* First the queen is of a game under the mod that brings the placeholders, and then of the mod itself. */
    const char *const homes[] = {make_folder(), played->folder};
    write_template(homes[0], "unit", NULL, "");
    write_other_placeholders(played->folder);
    for (size_t h = 0; h < COUNT(homes); h++) {
        write_template(homes[h], "queen", "unit",
                       "<Identity><Gender>female</Gender><Civ>old_gaul</Civ><Rank>Elite</Rank></Identity>");
        assert_int_equal(tocsin_load(played->engine, homes[0]), TOCSIN_OK);
        assert_int_equal(load(played, NULL), TOCSIN_OK);
        assert_string_equal(played->watched.text, "");
        for (size_t i = 0; i < COUNT(cases); i++)
            assert_string_equal(hear_action(played, cases[i][0], cases[i][1], cases[i][2]), cases[i][3]);
    }
    check_round_trip(played->folder, "action queen select\n0.2 action queen shout\n0.4 action unit select\n");
}

static void a_placeholder_never_splits_a_letter(void **state) {
    game *played = *state;
    write_group(played->folder, "a/\xC3\xA9\xC3\xA0", "");
    write_template(played->folder, "unit", NULL, EVENTS("<x>a/{one}{two}.xml</x>"));
    check_round_trip(played->folder, "conditions one=\xC3\xA9 two=\xC3\xA0\naction unit x\n");
}

static void placeholders_that_multiply_are_refused(void **state) {
    game *played = *state;
    write_group(played->folder, "a/a_name_that_is_long_enough_to_split_in_very_many_ways", "");
    write_template(played->folder, "slow", NULL, EVENTS("<x>a/{a}{b}{c}{d}{e}{f}{g}{h}{i}{j}{k}{l}{m}{n}!</x>"));
    write_template(played->folder, "too_many", NULL, EVENTS("<x>a/{o}.xml</x>"));
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    assert_contains(played->watched.text, "too many ways to split a name");
    assert_contains(played->watched.text, "too_many.xml:1:29: error: the templates have more than 16 different");
}

static void a_mod_reaches_the_templates_under_it(void **state) {
    game *played = *state;
    const char *base = make_folder();
    write_units(base);
    write_group(played->folder, "voice/persian/male", "");
    write_template(played->folder, "mixins/worker", NULL, EVENTS("<gather_tree>unit/moo.xml</gather_tree>"));
    write_template(played->folder, "units/immortal", "unit", "<Identity><Lang>persian</Lang></Identity>");
    assert_int_equal(tocsin_load(played->engine, base), TOCSIN_OK);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_string_equal(hear_action(played, "units/immortal", "select", NULL), "audio/voice/persian/male.wav");
    assert_string_equal(hear_action(played, "units/woman", "gather_tree", NULL), "audio/unit/moo.wav");
}

static void animation_times_become_marks(void **state) {
    static const char *const cases[][2] = {
        {"variants/biped/gather.xml:gather_tree", "at=\"0.6\" action=\"gather_tree\""},
        {"actors/units/woman.xml:gather_tree", "at=\"0.6\" action=\"gather_tree\""},
        {"actors/units/woman.xml:gather_tree:b.dae", "at=\"0.3\" action=\"gather_tree\""},
        {"actors/units/woman.xml:Attack_ranged", "at=\"0.1\" action=\"Attack_ranged\""},
    };
    const game *played = *state;
    const char *folder = make_folder();
    write_units(played->folder);
    assert_int_equal(RUN_TOCSIN("convert", played->folder, "-o", folder).status, 0);
    char *xml = read_file(text_of("%s/audio_group.xml", folder), NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = text_of("<animation name=\"%s\"", cases[i][0]);
        assert_contains(xml, name);
        const char *start = strstr(xml, name);
        assert_contains(text_of("%.*s", (int)(strstr(start, "</animation>") - start), start), cases[i][1]);
    }
    assert_null(strstr(xml, "Walk"));
    free(xml);
}

static void mistakes_name_their_place_and_spare_the_rest(void **state) {
    static const char *const messages[] = {
        "typo.xml:2:1: error: a sound group has no <Gian>; did you mean \"Gain\"?",
        "comma.xml:2:1: error: Gain takes a number, not \"0,5\": write a point, not a comma",
        "reversed.xml:2:1: warning: GainLower is above GainUpper",
        "torn.xml:2:",
        "empty.xml:1:1: error: a sound group needs a <Path>",
        "blank.xml: warning: the file is empty",
        "late.xml:2:1: error: XML or text declaration not at start",
        "inherits from itself",
        "orphan.xml:1:1: warning: there is no template \"nobody\"",
        "self.xml includes itself",
    };
    game *played = *state;
    write_group(played->folder, "a/typo", "<Gian>1</Gian>");
    write_group(played->folder, "a/comma", "<Gain>0,5</Gain>");
    write_group(played->folder, "a/reversed", "<GainLower>1.5</GainLower><RandGain>1</RandGain>");
    write_group(played->folder, "a/torn", "<Gain>");
    write_text(played->folder, "audio/a/empty.xml", "<SoundGroup/>");
    write_text(played->folder, "audio/a/blank.xml", "");
    write_text(played->folder, "audio/a/late.xml", "\n<?xml version=\"1.0\"?><SoundGroup/>");
    write_template(played->folder, "egg", "hen", "");
    write_template(played->folder, "hen", "egg", "");
    write_template(played->folder, "orphan", "nobody", EVENTS("<select>a/typo.xml</select>"));
    write_text(played->folder, "art/variants/self.xml", "<variant file=\"self.xml\"/>");
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    for (size_t i = 0; i < COUNT(messages); i++)
        assert_contains(played->watched.text, messages[i]);
    assert_int_equal(played->watched.errors, 7);
    assert_string_equal(hear_action(played, "orphan", "select", NULL), "audio/a/typo.wav");
}

static void templates_that_multiply_are_refused(void **state) {
    game *played = *state;
    write_template(played->folder, "t0", NULL, "");
    for (int i = 1; i < 60; i++)
        write_template(played->folder, text_of("t%d", i), text_of("t%d|t%d", i - 1, i - 1), "<Sound replace=\"\"/>");
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    assert_contains(played->watched.text, "inherits from more than 256 templates");
}

static void converts_to_the_same_samples(void **state) {
    const game *played = *state;
    write_units(played->folder);
    check_round_trip(played->folder, "emitter a 30 0 -40\nemitter b -9 0 -90\nplay unit/die.xml on a\n"
                                     "0.1 play unit/die.xml on b\n0.2 action units/legionary select on a\n"
                                     "0.3 action units/woman gather_tree on b\n");
}

static void survives_every_refused_allocation(void **state) {
    const game *played = *state;
    write_units(played->folder);
    check_refusals(played->folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(fixed_values_have_the_defaults_and_caps_of_the_game),
        GAME_TEST(ranges_replace_values_and_stay_with_a_unit),
        GAME_TEST(distance_and_audience_follow_the_flags),
        GAME_TEST(a_sound_falls_to_silence_at_699),
        GAME_TEST(mono_pans_as_far_as_35_degrees_and_stereo_not_at_all),
        GAME_TEST(any_root_gives_the_same_names),
        GAME_TEST(templates_inherit_and_fill_placeholders),
        GAME_TEST(any_placeholder_takes_its_value_from_identity),
        GAME_TEST(a_placeholder_never_splits_a_letter),
        GAME_TEST(placeholders_that_multiply_are_refused),
        GAME_TEST(a_mod_reaches_the_templates_under_it),
        GAME_TEST(animation_times_become_marks),
        GAME_TEST(mistakes_name_their_place_and_spare_the_rest),
        GAME_TEST(templates_that_multiply_are_refused),
        GAME_TEST(converts_to_the_same_samples),
        GAME_TEST(survives_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
