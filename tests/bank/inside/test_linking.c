/* What the engine is given: folded properties, overrides, actions and marks. */
#include "bank/bank.h"
#include "bank/banks.h"

static void properties_are_folded_and_shared(void **state) {
    (void)state;
    assert_int_equal(load("<bus name='stems' parent='score'/><bus name='score' parent='music'/><bus name='music'/>"
                          "<channel name='voice' when_full='drop'/><class name='c' channel='voice' shake='1 2 3'/>"
                          "<group name='g' class='c' gain='0.5'><cue at='1'/><cue at='2'/>"
                          "<layer pitch='2' bus='stems'><file>a</file>"
                          "<file gain='0.25' cue='1, \"verse 2\"'>a<cue id='1' at='9f'/></file></layer></group>"
                          "<group name='same' gain='0.5' class='c'/>",
                          "a.wav"),
                     TOCSIN_OK);
    const tocsin_group *group = tocsin_bank_find_group(bank, "g");
    assert_ptr_equal(group->properties, tocsin_bank_find_group(bank, "same")->properties);
    assert_int_equal(group->properties->when_full, TOCSIN_FULL_DROP);
    assert_near(group->properties->shake_seconds, 3, 0);
    const tocsin_choice *choices = group->layers[0].choices;
    assert_ptr_equal(choices[0].properties, group->layers[0].properties);
    assert_near(choices[0].properties->gain.low, 0.5, 0);
    assert_near(choices[1].properties->gain.low, 0.25, 0);
    assert_near(choices[1].properties->pitch.high, 2, 0);
    assert_string_equal(choices[1].entries[1], "verse 2");
    assert_int_equal(choices[1].cue_count, 2);
    assert_true(choices[1].cues[1].id == 1 && choices[1].cues[1].at.in_frames);

    const tocsin_bus *bus = choices[0].properties->bus;
    assert_false(bus->budgeted);
    assert_true(bus->index > bus->parent->index);
    assert_string_equal(bus->parent->parent->parent->name, "master");
}

static void a_call_multiplies_gain_and_replaces_the_rest(void **state) {
    (void)state;
    load("<group name='g' gain='0.5..1' priority='7' limit='2'/>", "");
    tocsin_overrides overrides;
    tocsin_failure failure;
    assert_int_equal(tocsin_overrides_read(bank, "bus=music class=narration gain=0.5 direction='0 1 0' limit=none",
                                           &overrides, &failure),
                     TOCSIN_OK);
    tocsin_properties properties = *tocsin_bank_find_group(bank, "g")->properties;
    tocsin_overrides_apply(&overrides, &properties);
    assert_near(properties.gain.low, 0.25, 0);
    assert_near(properties.direction.y, 1, 0);
    assert_true(properties.priority == 7 && properties.limit == 0);
    assert_string_equal(properties.bus->name, "music");
    assert_string_equal(properties.channel->name, "narration");
    assert_int_equal(tocsin_overrides_read(bank, "loping=yes", &overrides, &failure), TOCSIN_ERROR_DATA);
    assert_contains(failure.message, "did you mean \"looping\"?");
}

/* The groups whose terms hold, the actor's own first. */
static const char *actions_of(const char *name, const char *action, const char *given) {
    const tocsin_actor *actor = tocsin_bank_find_actor(bank, name);
    tocsin_conditions conditions = {0};
    tocsin_failure failure;
    tocsin_conditions_merge(&conditions, actor->conditions);
    assert_int_equal(tocsin_conditions_read(&conditions, given, &failure), TOCSIN_OK);
    uint32_t count = 0;
    const tocsin_action *actions = tocsin_actor_find_actions(actor, action, &count);
    const char *names = "";
    for (uint32_t i = 0; i < count; i++)
        if (tocsin_terms_hold(actions[i].when, &conditions))
            names = text_of("%s%s", names, actions[i].group ? actions[i].group->name : "-");
    return names;
}

static void actors_inherit_what_they_do_not_replace(void **state) {
    (void)state;
    assert_int_equal(
        load("<group name='a'/><group name='b'/><group name='c'/>"
             "<actor name='beast' conditions='on=grass'><on action='walk' play='a'/>"
             "<on action='walk' when='on=grass' play='b'/><on action='die' when='on!=ice' play='a'/></actor>"
             "<actor name='cow' parent='beast'><on action='WALK' when='on = Grass' play='c'/></actor>"
             "<actor name='mute'><on action='walk'/></actor><actor name='ghost' parent='cow, mute'/>",
             ""),
        TOCSIN_OK);
    assert_string_equal(actions_of("cow", "walk", ""), "ca");
    assert_string_equal(actions_of("cow", "walk", "on="), "a");
    assert_string_equal(actions_of("ghost", "walk", ""), "-");
    assert_string_equal(actions_of("ghost", "die", "on="), "a");
    assert_string_equal(actions_of("ghost", "die", "on=ice"), "");
}

static void included_marks_take_the_outer_frames_and_facings(void **state) {
    (void)state;
    assert_int_equal(load("<animation name='outer' frames='20' facings='8'><mark frame='25' action='last'/>"
                          "<include animation='inner'/><mark at='0.1' action='first'/></animation>"
                          "<animation name='inner' frames='10' facings='4' play='a'>"
                          "<mark frame='7' facing='1' action='inner'/></animation>",
                          "a.wav"),
                     TOCSIN_OK);
    const tocsin_animation *outer = tocsin_bank_find_animation(bank, "outer");
    assert_int_equal(outer->sound_count, 1);
    assert_string_equal(outer->sounds[0].group->name, "a.wav");
    const char *marks = "";
    for (const tocsin_mark *mark = outer->marks; mark < outer->marks + outer->mark_count; mark++)
        marks = text_of("%s%s %u %d, ", marks, mark->action, mark->frame, mark->facing);
    assert_string_equal(marks, "first 2 -1, inner 14 2, inner 14 3, last 20 -1, ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BANK_TEST(properties_are_folded_and_shared),
        BANK_TEST(a_call_multiplies_gain_and_replaces_the_rest),
        BANK_TEST(actors_inherit_what_they_do_not_replace),
        BANK_TEST(included_marks_take_the_outer_frames_and_facings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
