/* Plans, the choice of files, limits and their scopes, and the records of sounds. */
#include "stack.h"

#include "engine/sounds/choosing.h"
#include "engine/sounds/limits.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/sounds.h"
#include "engine/sounds/start.h"
#include "engine/sounds/targets.h"

static tocsin_sound play(const char *name, const char *properties, tocsin_reason *reason) {
    return stack_play(stack_request(stack_key(name, properties)), reason);
}

static tocsin_emitter_state *make_emitter(void) {
    return tocsin_emitter_make(&stack.space.emitters, *AT(0, 0, 0), TOCSIN_EMITTER_HELD);
}

static uint32_t count_sounds(void) {
    tocsin_stats stats;
    tocsin_sounds_count(&stack.sounds, &stats);
    return stats.sounds;
}

/* ---- Plans ---- */

static const char planned[] = "<group name='inner' limit='2'><file>b</file></group>"
                              "<group name='outer' gain='0.5' start_sound='inner'>"
                              "<layer><file>a</file></layer><layer play='inner'/></group>";

static void a_plan_is_made_once_for_each_name_properties_and_role(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, planned, 8);
    tocsin_plan_key keys[] = {stack_key("outer", NULL), stack_key("outer", "limit=3 bus=interface"),
                              stack_key("outer", NULL), stack_key("a.wav", NULL)};
    keys[2].is_music = true;
    const tocsin_plan *plans[COUNT(keys)];
    for (size_t i = 0; i < COUNT(keys); i++) {
        assert_null(tocsin_plans_find(&stack.sounds.plans, keys[i]));
        plans[i] = stack_request(keys[i]).plan;
    }
    const long allocations = stack.watched.allocations;
    for (size_t i = 0; i < COUNT(keys); i++)
        assert_ptr_equal(stack_request(keys[i]).plan, plans[i]);
    assert_int_equal(stack.watched.allocations, allocations);
    assert_true(plans[0]->properties->limit == 0 && plans[1]->properties->limit == 3);
    assert_ptr_equal(plans[0]->bus, tocsin_mix_find_bus(&stack.mix, "effects"));
    assert_ptr_equal(plans[1]->bus, tocsin_mix_find_bus(&stack.mix, "interface"));
    assert_ptr_equal(plans[2]->bus, tocsin_mix_find_bus(&stack.mix, "music"));

    tocsin_sounds_set_bank(&stack.sounds, stack.bank);
    assert_null(tocsin_plans_find(&stack.sounds.plans, keys[0]));
}

static void a_calls_properties_reach_its_files_but_its_limits_stay_with_its_group(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, planned, 8);
    tocsin_plans *plans = &stack.sounds.plans;
    tocsin_plan *plan = stack_request(stack_key("outer", "gain=0.5 limit=7 bus=interface")).plan;
    const tocsin_planned_file *file = tocsin_plan_file(plans, plan, &plan->layers[0], 0);
    assert_near(file->gain.low, 0.25, 0);
    assert_ptr_equal(tocsin_plan_file(plans, plan, &plan->layers[0], 0), file);
    tocsin_plan *nested = tocsin_plan_nested(plans, plan, &plan->layers[1]);
    assert_int_equal(nested->properties->limit, 2);
    assert_ptr_equal(tocsin_plan_file(plans, nested, nested->layers, 0)->settings.bus, plan->bus);
    assert_ptr_equal(tocsin_plan_attached(plans, plan, TOCSIN_ROLE_START, NULL)->group, nested->group);
    assert_null(tocsin_plan_attached(plans, plan, TOCSIN_ROLE_START, "nothing"));
}

static void a_plan_that_cannot_be_made_says_why(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, planned, 8);
    tocsin_plans *plans = &stack.sounds.plans;
    tocsin_reason reason = TOCSIN_REASON_NONE;
    const tocsin_plan_key key = stack_key("outer", NULL);
    stack_refuse(0);
    assert_null(tocsin_plans_get(plans, key, &reason));
    assert_int_equal(reason, TOCSIN_REASON_MEMORY);
    stack_expect("memory");
    assert_non_null(tocsin_plans_get(plans, key, &reason));
    assert_null(tocsin_plans_get(plans, stack_key("nothing", NULL), &reason));
    assert_int_equal(reason, TOCSIN_REASON_UNKNOWN);
    for (int i = 0; i < 2; i++) {
        assert_null(tocsin_plans_get(plans, stack_key("outer", "gian=1"), &reason));
        assert_int_equal(reason, TOCSIN_REASON_INVALID);
        stack_expect("in the properties \"gian=1\"");
    }
}

/* ---- Choosing ---- */

static const char choices[] = "<group name='step'><file>a</file><file weight='0'>b</file><file weight='3'>c</file>"
                              "<file when='on=snow'>tone</file><file when='on=snow'>noise</file>"
                              "<file when='on=snow size=big'>level</file><file>count</file></group>";

static tocsin_condition_stack conditions_of(const char *text) {
    const uint32_t id = tocsin_names_intern_conditions(&stack.names, text)->id;
    return (tocsin_condition_stack){.levels = {tocsin_names_terms(&stack.names, id)}};
}

/* The indexes of the next choices, as digits. */
static const char *choose(const char *text, tocsin_order order, tocsin_picker *picker, size_t count) {
    static char digits[5001];
    const tocsin_condition_stack conditions = conditions_of(text);
    const tocsin_candidates candidates =
        tocsin_candidates_of(tocsin_bank_find_group(stack.bank, "step")->layers, &conditions, NULL);
    for (size_t i = 0; i < count; i++)
        digits[i] = (char)('0' + tocsin_choose(stack.context, &stack.random, &candidates, order, picker));
    digits[count] = '\0';
    return digits;
}

static void the_most_specific_choices_hide_the_others(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, choices, 8);
    assert_string_equal(choose("size=big", TOCSIN_ORDER_SEQUENCE, &(tocsin_picker){0}, 5), "02602");
    assert_string_equal(choose("size=big", TOCSIN_ORDER_REVERSE, &(tocsin_picker){0}, 5), "62062");
    assert_string_equal(choose("on=snow", TOCSIN_ORDER_SEQUENCE, &(tocsin_picker){0}, 5), "34343");
    assert_string_equal(choose("on=snow size=big", TOCSIN_ORDER_RANDOM, NULL, 5), "55555");
    const tocsin_group *group = tocsin_bank_find_group(stack.bank, "step");
    const tocsin_condition_stack mud = conditions_of("on=mud"), grass = conditions_of("on=grass"),
                                 snow = conditions_of("on=snow");
    assert_int_equal(tocsin_group_choices_hash(group, &mud), tocsin_group_choices_hash(group, &grass));
    assert_int_not_equal(tocsin_group_choices_hash(group, &mud), tocsin_group_choices_hash(group, &snow));
}

static void a_random_choice_goes_by_weight(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, choices, 8);
    const double expected[] = {1000, 0, 3000, 0, 0, 0, 1000};
    double counts[COUNT(expected)] = {0};
    for (const char *digit = choose("on=mud", TOCSIN_ORDER_RANDOM, NULL, 5000); *digit; digit++)
        counts[*digit - '0']++;
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_near(counts[i], expected[i], expected[i] / 10);
}

static void a_shuffle_plays_each_choice_once_a_round_and_none_twice_running(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, choices, 8);
    tocsin_picker picker = {0};
    const char *digits = choose("on=mud", TOCSIN_ORDER_SHUFFLE, &picker, 300);
    for (const char *at = digits; *at; at++)
        assert_int_not_equal(at[0], at[1]);
    for (const char *at = digits; *at; at += 3)
        assert_true(memchr(at, '0', 3) && memchr(at, '2', 3) && memchr(at, '6', 3));
    assert_true(strstr(digits, "026") && strstr(digits, "062"));
    tocsin_free(stack.context, picker.played);
}

/* ---- Scopes and limits ---- */

static void a_scope_at_an_emitter_is_its_own_and_goes_with_it(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "", 8);
    tocsin_emitter_state *emitters[] = {NULL, make_emitter(), make_emitter()};
    for (int64_t i = 0; i < 60; i++) {
        tocsin_scope *scope = tocsin_scope_get(&stack.sounds, tocsin_index_hash((uint64_t)i / 3), emitters[i % 3]);
        assert_int_equal(scope->due_frame, 0);
        scope->due_frame = i + 1;
    }
    tocsin_targets_destroy_emitter(&stack.sounds, emitters[1]);
    assert_ptr_equal(make_emitter(), emitters[1]);
    for (int64_t i = 0; i < 60; i++)
        assert_int_equal(
            tocsin_scope_get(&stack.sounds, tocsin_index_hash((uint64_t)i / 3), emitters[i % 3])->due_frame,
            i % 3 == 1 ? 0 : i + 1);
}

static void to_ask_of_the_limits_takes_no_place_and_stops_nothing(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "<group name='one' limit='1' cooldown='0.1'><file>level</file></group>", 8);
    const tocsin_sound_request request = stack_request(stack_key("one", NULL));
    const tocsin_sound first = stack_play(request, NULL);
    for (int is_cool = 0; is_cool < 2; is_cool++) {
        tocsin_limit_claim claim;
        tocsin_sound_state *asker = tocsin_sounds_make(&stack.sounds, &request);
        asker->root.frame = stack.time.now;
        assert_int_equal(tocsin_limits_ask(&stack.sounds, asker, &asker->root, &claim),
                         is_cool ? TOCSIN_REASON_NONE : TOCSIN_REASON_COOLDOWN);
        tocsin_sounds_withdraw(&stack.sounds, asker);
        stack_run(stack.time.now + (is_cool ? 1000 : 4800));
        assert_non_null(stack_find(first));
    }
    assert_true(stack_play(request, NULL).id);
    stack_run(stack.time.now + 1000);
    assert_null(stack_find(first));
}

/* The model is a list, the oldest first. */
static void a_full_limit_replaces_the_oldest_of_the_lowest_priority_or_refuses(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "<group name='few' limit='4' looping='yes' gain='0.1'><file>level</file></group>", 32);
    struct {
        tocsin_sound sound;
        uint32_t priority;
    } model[4];
    size_t count = 0, refusals = 0;
    for (int step = 0; step < 400; step++) {
        size_t gone = count;
        if (count && !stack_dice(4)) {
            gone = stack_dice(count);
            tocsin_targets_stop_sound(&stack.sounds, stack_find(model[gone].sound), stack.time.now, 0);
            memmove(&model[gone], &model[gone + 1], (--count - gone) * sizeof *model);
            continue;
        }
        const uint32_t priority = stack_dice(3);
        for (size_t i = 0; count == COUNT(model) && i < count; i++)
            if (model[i].priority <= priority && (gone == count || model[i].priority < model[gone].priority))
                gone = i;
        tocsin_reason reason;
        const tocsin_sound sound = play("few", text_of("priority=%u", (unsigned)priority), &reason);
        const bool is_refused = gone == COUNT(model);
        assert_int_equal(reason, is_refused ? TOCSIN_REASON_LIMIT : TOCSIN_REASON_NONE);
        refusals += is_refused;
        if (gone < count)
            memmove(&model[gone], &model[gone + 1], (--count - gone) * sizeof *model);
        if (!is_refused) {
            model[count].sound = sound;
            model[count++].priority = priority;
        }
        if (stack_dice(2))
            continue;
        stack_run(stack.time.now + 2 * STEP_FRAMES);
        assert_int_equal(count_sounds(), count);
        for (size_t i = 0; i < count; i++)
            assert_non_null(stack_find(model[i].sound));
    }
    assert_true(refusals > 0);
}

static void queued_sounds_start_in_turn_and_one_that_is_stopped_leaves_the_queue(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "<channel name='radio' when_full='queue'/>", 8);
    play("a.wav", "channel=radio", NULL);
    const tocsin_sound stopped = play("level.wav", "channel=radio", NULL);
    play("c.wav", "channel=radio", NULL);
    play("b.wav", "channel=radio", NULL);
    assert_int_equal(stack_find(stopped)->phase, TOCSIN_SOUND_QUEUED);
    tocsin_targets_stop_sound(&stack.sounds, stack_find(stopped), 0, 0);
    const double levels[] = {RIG_A, RIG_C, RIG_B, 0};
    for (int64_t i = 0; i < 4; i++) {
        stack_run(2400 + i * 5280);
        assert_near(stack.level, levels[i], 1e-6);
    }
    assert_int_equal(count_sounds(), 0);
}

/* ---- Records ---- */

static void a_sound_goes_through_its_phases_and_its_handle_lasts_until_its_end_is_heard(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "", 8);
    const tocsin_sound_request request = stack_request(stack_key("a.wav", NULL));
    tocsin_sound_state *sound = tocsin_sounds_make(&stack.sounds, &request);
    const uint64_t id = sound->id;
    assert_int_equal(sound->phase, TOCSIN_SOUND_MADE);
    const tocsin_start start = tocsin_start_at(&stack.sounds, 1);
    assert_int_equal(tocsin_sounds_begin(&stack.sounds, sound, &start).id, id);
    assert_int_equal(sound->phase, TOCSIN_SOUND_PENDING);
    stack_run(STEP_FRAMES);
    assert_int_equal(sound->phase, TOCSIN_SOUND_PLAYING);
    /* The mixer is ahead of the speakers. */
    stack_run(4800);
    assert_null(tocsin_sounds_find_live(&stack.sounds, id));
    assert_ptr_equal(tocsin_sounds_find(&stack.sounds, id), sound);
    stack_run(4801);
    assert_null(tocsin_sounds_find(&stack.sounds, id));
    assert_int_equal(stack.events.delivered.count, 1);
    assert_int_equal(stack.events.delivered.items[0].kind, TOCSIN_EVENT_END);
}

static void a_refused_sound_raises_a_drop_and_a_withdrawn_one_nothing(void **state) {
    (void)state;
    stack_open(STACK_SOUNDS, "", 8);
    tocsin_sound_request request = stack_request(stack_key("a.wav", NULL));
    request.position = AT(1, 0, 0);
    tocsin_vec3 listed[4];
    tocsin_sound_state *refused = tocsin_sounds_make(&stack.sounds, &request);
    const uint64_t id = refused->id;
    tocsin_sounds_withdraw(&stack.sounds, tocsin_sounds_make(&stack.sounds, &request));
    assert_int_equal(tocsin_emitters_list(&stack.space.emitters, listed, COUNT(listed)), 1);
    tocsin_sounds_refuse(&stack.sounds, refused, TOCSIN_REASON_COOLDOWN);
    assert_int_equal(tocsin_emitters_list(&stack.space.emitters, listed, COUNT(listed)), 0);
    assert_int_equal(count_sounds(), 0);
    stack_run(STEP_FRAMES);
    assert_int_equal(stack.events.delivered.count, 1);
    const tocsin_event *event = stack.events.delivered.items;
    assert_true(event->kind == TOCSIN_EVENT_DROP && event->reason == TOCSIN_REASON_COOLDOWN && event->sound.id == id);
}

static void a_sound_that_there_is_no_memory_for_leaves_nothing_behind(void **state) {
    (void)state;
    for (long granted = 0;; granted++) {
        stack_open(STACK_SOUNDS, "", 8);
        tocsin_sound_request request = stack_request(stack_key("a.wav", NULL));
        request.emitter = make_emitter();
        request.actor_id = tocsin_names_intern(&stack.names, "ox");
        stack_refuse(granted);
        if (tocsin_sounds_make(&stack.sounds, &request)) {
            assert_true(granted > 2);
            return;
        }
        stack_expect("memory");
        assert_int_equal(count_sounds(), 0);
        assert_null(tocsin_emitter_first_group(&stack.voices, request.emitter));
        assert_true(tocsin_emitter_release(request.emitter));
    }
}

int test_sounds(void) {
    const struct CMUnitTest sounds[] = {
        STACK_TEST(a_plan_is_made_once_for_each_name_properties_and_role),
        STACK_TEST(a_calls_properties_reach_its_files_but_its_limits_stay_with_its_group),
        STACK_TEST(a_plan_that_cannot_be_made_says_why),
        STACK_TEST(the_most_specific_choices_hide_the_others),
        STACK_TEST(a_random_choice_goes_by_weight),
        STACK_TEST(a_shuffle_plays_each_choice_once_a_round_and_none_twice_running),
        STACK_TEST(a_scope_at_an_emitter_is_its_own_and_goes_with_it),
        STACK_TEST(to_ask_of_the_limits_takes_no_place_and_stops_nothing),
        STACK_TEST(a_full_limit_replaces_the_oldest_of_the_lowest_priority_or_refuses),
        STACK_TEST(queued_sounds_start_in_turn_and_one_that_is_stopped_leaves_the_queue),
        STACK_TEST(a_sound_goes_through_its_phases_and_its_handle_lasts_until_its_end_is_heard),
        STACK_TEST(a_refused_sound_raises_a_drop_and_a_withdrawn_one_nothing),
        STACK_TEST(a_sound_that_there_is_no_memory_for_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(sounds, NULL, NULL);
}
