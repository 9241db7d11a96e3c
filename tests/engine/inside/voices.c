/* Voices with no sounds over them: the test owns each voice and its group, and takes the mixer's reports itself. */
#include "stack.h"

#include "bank/cut.h"
#include "engine/voices/budget.h"
#include "engine/voices/controls.h"
#include "engine/voices/dispatch.h"
#include "engine/voices/reports.h"

static const char groups[] = "<group name='short'><file>a</file></group>"
                             "<group name='cued' looping='yes'><file>a <cue id='1' at='1000f'/></file></group>"
                             "<group name='loop' looping='yes' distance_model='linear' near='1' far='10'>"
                             "<file>level</file></group>"
                             "<group name='urgent' looping='yes' priority='90'><file>level</file></group>"
                             "<group name='frail' looping='yes' when_over_budget='drop'><file>level</file></group>";

typedef struct player {
    tocsin_voice_state voice; /* first, so that a voice leads back to its player */
    tocsin_voice_group group;
    tocsin_voice_settings settings;
    tocsin_voice_id id;
    int64_t start_frame, end_frame; /* as reported; -1 until then */
    tocsin_event_kind verdict;      /* the last; TOCSIN_EVENT_REAL before any */
    tocsin_reason reason;
    bool is_live;
} player;

static player players[300];
static size_t player_count;
static tocsin_notice notices[16];
static size_t notice_count;

static void free_player(player *played, void (*remove_voice)(tocsin_voices *, tocsin_voice_state *)) {
    remove_voice(&stack.voices, &played->voice);
    tocsin_group_close(&stack.voices, &played->group);
    played->is_live = false;
}

static int close_voices(void **state) {
    for (; player_count; player_count--)
        if (players[player_count - 1].is_live)
            free_player(&players[player_count - 1], tocsin_voices_abandon);
    notice_count = 0;
    if (stack.top == STACK_VOICES)
        tocsin_changes_forget_wide(&stack.voices, false);
    return stack_teardown(state);
}

static player *add(const char *name, float gain, tocsin_emitter_state *emitter) {
    const tocsin_choice *choice = tocsin_bank_find_group(stack.bank, name)->layers->choices;
    const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
    tocsin_asset *asset = tocsin_asset_find(&stack.assets, choice->file, &cut);
    assert_true(player_count < COUNT(players));
    player *added = &players[player_count++];
    *added = (player){
        .settings = {.properties = choice->properties, .bus = tocsin_mix_bus(&stack.mix, choice->properties->bus)},
        .start_frame = -1,
        .end_frame = -1,
        .verdict = TOCSIN_EVENT_REAL,
        .is_live = true};
    assert_true(tocsin_group_open(&stack.voices, &added->group, emitter, 1, 1));
    assert_true(tocsin_voices_reserve(&stack.voices));
    const tocsin_voice_desc desc = {
        .settings = &added->settings,
        .source = tocsin_samples_open(&stack.assets, asset, choice->file, (tocsin_start_place){0}, TOCSIN_LOAD_SOUND),
        .gain = gain,
        .pitch = 1,
        .due_frame = stack.time.now,
        .play = tocsin_voices_next_serial(&stack.voices)};
    tocsin_voices_add(&stack.voices, &added->voice, &added->group, &desc);
    added->id = tocsin_voice_id_of(&added->voice);
    tocsin_asset_release(&stack.assets, asset);
    return added;
}

static void send_all(void) {
    tocsin_cadence_update(&stack.time.cadence, stack.time.now, -1);
    tocsin_mix_update(&stack.mix);
    tocsin_budget_update(&stack.voices);
    for (size_t i = 0; i < stack.voices.verdicts.count; i++) {
        const tocsin_verdict *verdict = &stack.voices.verdicts.items[i];
        ((player *)verdict->voice)->verdict = verdict->kind;
        ((player *)verdict->voice)->reason = verdict->reason;
    }
    for (size_t i = 0; i < player_count; i++)
        if (players[i].is_live && !tocsin_voices_find(&stack.voices, players[i].id))
            free_player(&players[i], tocsin_voices_remove);
    tocsin_assets_update(&stack.assets);
    tocsin_dispatch(&stack.voices, false);
    tocsin_space_end_update(&stack.space);
    tocsin_voices_check(&stack.voices);
}

static void take_reports(void) {
    tocsin_voices *voices = &stack.voices;
    while (tocsin_changes_next_due(voices))
        tocsin_changes_take_next(voices);
    tocsin_reports_collect(voices);
    notice_count += tocsin_reports_take_notices(voices, notices + notice_count, COUNT(notices) - notice_count);
    for (size_t i = 0; i < voices->reports.count; i++) {
        const tocsin_report_entry *report = &voices->reports.items[i];
        player *reported = (player *)report->voice;
        assert_true(!i || report[-1].frame <= report->frame);
        if (!tocsin_report_is_due(voices, report))
            continue;
        int64_t *frame = report->is_end ? &reported->end_frame : &reported->start_frame;
        assert_int_equal(*frame, -1);
        *frame = report->frame;
        if (report->is_end)
            free_player(reported, tocsin_voices_remove);
        else
            assert_int_equal(tocsin_reports_take_start(voices, report->voice), 0);
    }
    tocsin_reports_finish(voices);
}

static void run_for(int64_t frames) {
    for (; frames > 0; frames -= STEP_FRAMES) {
        send_all();
        stack_render();
        take_reports();
    }
}

/* Once the ramps are over. */
static void assert_settles_at(double gain) {
    run_for(5 * STEP_FRAMES);
    assert_near(stack.level, gain * RIG_LEVEL, 1e-5);
}

static void stop(player *played, int64_t frame, int64_t fade_frames) {
    tocsin_voices_stop(&stack.voices, &played->voice, frame, fade_frames, TOCSIN_REASON_STOPPED);
}

/* ---- Life ---- */

static void a_voice_is_sent_starts_and_ends_and_then_its_id_names_nothing(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    player *played = add("short", 1, NULL);
    assert_false(tocsin_voice_is_sent(&played->voice));
    assert_null(tocsin_voices_find(&stack.voices, (tocsin_voice_id){0}));
    send_all();
    assert_true(tocsin_voice_is_sent(&played->voice));
    run_for(1000);
    assert_int_equal(played->start_frame, 0);
    assert_ptr_equal(tocsin_voices_find(&stack.voices, played->id), &played->voice);
    assert_near(stack.level, RIG_A, 1e-6);
    run_for(4800);
    assert_int_equal(played->end_frame, 4800);
    assert_int_equal(add("short", 1, NULL)->id.slot, played->id.slot);
    assert_null(tocsin_voices_find(&stack.voices, played->id));
}

static void a_voice_that_is_stopped_before_it_is_sent_never_reaches_the_mixer(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    player *cancelled = add("loop", 1, NULL), *later = add("loop", 0.5F, NULL);
    stop(cancelled, 0, 9000);
    stop(later, 4000, 1000);
    assert_null(tocsin_voices_find(&stack.voices, cancelled->id));
    assert_true(tocsin_voice_is_active(&stack.voices, &later->voice));
    assert_settles_at(0.5);
    run_for(4000);
    assert_true(cancelled->start_frame == -1 && cancelled->end_frame == -1);
    assert_int_equal(later->end_frame, 5000);
}

static void a_second_stop_can_only_bring_the_end_forward(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    static const int64_t cases[][3] = {{5000, 9000, 8000}, {5000, 1000, 6000}, {2000, 1000, 3000}, {9000, 500, 8000}};
    for (size_t i = 0; i < COUNT(cases); i++)
        add("loop", 0.1F, NULL);
    run_for(STEP_FRAMES);
    for (size_t i = 0; i < COUNT(cases); i++) {
        stop(&players[i], 4000, 4000);
        stop(&players[i], cases[i][0], cases[i][1]);
    }
    run_for(15000);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(players[i].end_frame, cases[i][2]);
}

/* ---- Reports ---- */

static void voices_on_several_pages_each_report_one_start_and_one_end_in_order(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, COUNT(players));
    int64_t frames[COUNT(players)];
    for (size_t i = 0; i < COUNT(players); i++) {
        if (i >= 200 && i % 5 == 0)
            run_for(STEP_FRAMES);
        frames[i] = stack.time.now + stack_dice(3000);
        tocsin_voices_set_entry(&stack.voices, &add("short", 0.01F, NULL)->voice,
                                &(tocsin_voice_timing){.frame = frames[i]}, 0, 0);
    }
    run_for(9000);
    for (size_t i = 0; i < COUNT(players); i++) {
        assert_int_equal(players[i].start_frame, frames[i]);
        assert_int_equal(players[i].end_frame, frames[i] + 4800);
    }
}

static void what_the_mixer_reports_past_the_present_is_kept_until_then(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    const player *once = add("short", 1, NULL);
    add("cued", 1, NULL);
    send_all();
    while (stack.time.heard_frame < 5200)
        stack_render();
    const int64_t mixed_frame = stack.time.now;
    stack.time.now = 0;
    take_reports();
    assert_true(once->start_frame == -1 && !notice_count);
    stack.time.now = 2400;
    take_reports();
    assert_true(once->start_frame == 0 && once->end_frame == -1 && notice_count == 1);
    assert_true(notices[0].kind == TOCSIN_EVENT_CUE && notices[0].frame == 1000);
    stack.time.now = mixed_frame;
    take_reports();
    assert_true(once->end_frame == 4800 && notice_count == 2);
    assert_true(notices[1].kind == TOCSIN_EVENT_LOOP && notices[1].frame == 4800);
}

/* ---- The budget ---- */

/* Any two gains differ by more than the margin that keeps two voices from swapping. */
static void the_budget_mixes_the_highest_priorities_and_then_the_loudest(void **state) {
    (void)state;
    enum {
        BUDGET = 5,
        RANKS = 24
    };
    stack_open(STACK_VOICES, groups, BUDGET);
    player *by_rank[RANKS] = {NULL};
    float gains[RANKS];
    for (size_t rank = 0; rank < RANKS; rank++)
        gains[rank] = 0.2F * powf(0.8F, (float)(rank < 4 ? RANKS + rank : rank));
    for (int round = 0; round < 100; round++) {
        for (uint32_t left = 1 + stack_dice(4); left; left--) {
            const uint32_t rank = stack_dice(RANKS);
            if (by_rank[rank])
                stop(by_rank[rank], stack.time.now, 0);
            by_rank[rank] = by_rank[rank] ? NULL : add(rank < 4 ? "urgent" : "loop", gains[rank], NULL);
        }
        run_for(STEP_FRAMES);
        double sum = 0;
        uint32_t count = 0;
        for (size_t rank = 0; rank < RANKS; rank++) {
            if (!by_rank[rank])
                continue;
            assert_int_equal(by_rank[rank]->verdict, count < BUDGET ? TOCSIN_EVENT_REAL : TOCSIN_EVENT_VIRTUAL);
            sum += count++ < BUDGET ? gains[rank] : 0;
        }
        assert_int_equal(tocsin_budget_count_real(&stack.voices), TOCSIN_MIN(count, BUDGET));
        assert_settles_at(sum);
    }
}

static void a_voice_that_may_not_go_virtual_is_dropped_or_ended(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 1);
    const player *heard = add("frail", 0.5F, NULL);
    run_for(STEP_FRAMES);
    const player *equal = add("frail", 0.5F, NULL);
    assert_settles_at(0.5);
    assert_true(equal->verdict == TOCSIN_EVENT_DROP && equal->reason == TOCSIN_REASON_BUDGET);
    add("urgent", 0.1F, NULL);
    assert_settles_at(0.1);
    assert_true(heard->verdict == TOCSIN_EVENT_END && heard->reason == TOCSIN_REASON_BUDGET && !heard->is_live);
}

static void a_voice_is_virtual_while_its_emitter_is_out_of_earshot(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    tocsin_emitter_state *emitter = tocsin_emitter_make(&stack.space.emitters, *AT(-1, 0, 0), TOCSIN_EMITTER_HELD);
    const player *played = add("loop", 1, emitter);
    assert_settles_at(1);
    tocsin_emitter_set_position(&stack.space.emitters, emitter->id, *AT(-20, 0, 0));
    assert_settles_at(0);
    assert_true(played->verdict == TOCSIN_EVENT_VIRTUAL && played->reason == TOCSIN_REASON_INAUDIBLE);
    tocsin_emitter_set_position(&stack.space.emitters, emitter->id, *AT(-5.5F, 0, 0));
    run_for(SECOND / 4);
    assert_settles_at(0.5);
    assert_int_equal(played->verdict, TOCSIN_EVENT_REAL);
}

/* ---- Changes ---- */

static void change(tocsin_change_kind kind, tocsin_subject subject, double value, int64_t frame) {
    assert_true(tocsin_changes_apply(
        &stack.voices,
        (tocsin_change){.kind = kind, .subject = subject, .value = value, .frame = TOCSIN_MAX(frame, stack.time.now)}));
}

static void the_gains_of_a_group_its_emitter_and_its_bus_multiply(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    tocsin_emitter_state *emitter = tocsin_emitter_make(&stack.space.emitters, *AT(-1, 0, 0), TOCSIN_EMITTER_HELD);
    player *placed = add("loop", 1, emitter);
    add("loop", 0.125F, NULL);
    change(TOCSIN_CHANGE_GAIN, (tocsin_subject){.group = &placed->group}, 0.5, 0);
    assert_settles_at(0.5 + 0.125);
    change(TOCSIN_CHANGE_GAIN, (tocsin_subject){.emitter = emitter}, 0.5, 0);
    assert_settles_at(0.25 + 0.125);
    change(TOCSIN_CHANGE_GAIN, (tocsin_subject){.bus = placed->settings.bus}, 0.5, 0);
    assert_settles_at((0.25 + 0.125) / 2);
    add("loop", 1, emitter);
    assert_settles_at((0.25 + 0.125 + 0.5) / 2);
    tocsin_changes_forget_emitter(&stack.voices, emitter);
    assert_near(tocsin_emitter_controls(&stack.voices, emitter)->gain.to, 1, 0);
}

static void a_scheduled_pause_and_pitch_reach_a_voice_that_is_added_meanwhile(void **state) {
    (void)state;
    stack_open(STACK_VOICES, groups, 8);
    tocsin_emitter_state *emitter = tocsin_emitter_make(&stack.space.emitters, *AT(-1, 0, 0), TOCSIN_EMITTER_HELD);
    change(TOCSIN_CHANGE_PAUSE, (tocsin_subject){.emitter = emitter}, 0, 6000);
    change(TOCSIN_CHANGE_PAUSE, (tocsin_subject){.emitter = emitter}, 1, 1000);
    change(TOCSIN_CHANGE_PITCH, (tocsin_subject){.bus = tocsin_mix_find_bus(&stack.mix, "master")}, 2, 7000);
    assert_int_equal(tocsin_changes_emitter_pause_frame(&stack.voices, emitter), 1000);
    assert_null(tocsin_changes_next_due(&stack.voices));
    const player *played = add("short", 1, emitter);
    assert_settles_at(0);
    assert_true(tocsin_group_is_paused(&stack.voices, &played->group, played->settings.bus));
    run_for(10000);
    /* 2,000 of its frames play by 7,000, and the rest at twice the speed. A fade may shift that by 5 ms. */
    assert_near((double)played->end_frame, 7000 + 1400, 240);
    assert_int_equal(tocsin_changes_emitter_pause_frame(&stack.voices, emitter), TOCSIN_NEVER);
}

#define VOICES_TEST(test) cmocka_unit_test_teardown(test, close_voices)

int test_voices(void) {
    const struct CMUnitTest voices[] = {
        VOICES_TEST(a_voice_is_sent_starts_and_ends_and_then_its_id_names_nothing),
        VOICES_TEST(a_voice_that_is_stopped_before_it_is_sent_never_reaches_the_mixer),
        VOICES_TEST(a_second_stop_can_only_bring_the_end_forward),
        VOICES_TEST(voices_on_several_pages_each_report_one_start_and_one_end_in_order),
        VOICES_TEST(what_the_mixer_reports_past_the_present_is_kept_until_then),
        VOICES_TEST(the_budget_mixes_the_highest_priorities_and_then_the_loudest),
        VOICES_TEST(a_voice_that_may_not_go_virtual_is_dropped_or_ended),
        VOICES_TEST(a_voice_is_virtual_while_its_emitter_is_out_of_earshot),
        VOICES_TEST(the_gains_of_a_group_its_emitter_and_its_bus_multiply),
        VOICES_TEST(a_scheduled_pause_and_pitch_reach_a_voice_that_is_added_meanwhile),
    };
    return cmocka_run_group_tests(voices, NULL, NULL);
}
