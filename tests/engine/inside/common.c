/* The containers, the queue of events, and the way to the mixer. */
#include "stack.h"

/* ---- Pools and slabs ---- */

typedef struct item {
    uint64_t id, value;
} item;

static void a_pool_finds_each_live_handle_and_no_stale_one(void **state) {
    (void)state;
    static struct {
        uint64_t id;
        item *place; /* NULL once it has been given back */
    } model[3000];
    tocsin_pool pool = tocsin_pool_empty(TOCSIN_POOL_SOUNDS);
    assert_null(tocsin_pool_find(&pool, 0, sizeof(item)));
    for (size_t count = 0; count < COUNT(model); count++) {
        item *taken = tocsin_pool_take(stack.context, &pool, sizeof *taken);
        taken->value = count;
        model[count].id = taken->id;
        model[count].place = taken;
        const size_t other = stack_dice(count + 1);
        if (!model[other].place)
            continue;
        /* A handle may be made stale before its item is given back. */
        if (stack_dice(2)) {
            tocsin_pool_revoke(model[other].place);
            assert_null(tocsin_pool_find(&pool, model[other].id, sizeof(item)));
        }
        tocsin_pool_give(&pool, model[other].place);
        assert_null(tocsin_pool_find(&pool, model[other].place->id, sizeof(item)));
        model[other].place = NULL;
    }
    for (size_t i = 0; i < COUNT(model); i++) {
        assert_ptr_equal(tocsin_pool_find(&pool, model[i].id, sizeof(item)), model[i].place);
        assert_true(!model[i].place || model[i].place->value == i);
    }
    assert_null(tocsin_pool_find(&pool, 0, sizeof(item)));
    assert_null(tocsin_pool_find(&pool, UINT64_MAX, sizeof(item)));
    tocsin_pool_free(stack.context, &pool);
}

static void a_pool_that_is_refused_memory_can_be_asked_again(void **state) {
    (void)state;
    for (long granted = 0, is_refused = true; is_refused; granted++) {
        tocsin_pool pool = tocsin_pool_empty(TOCSIN_POOL_SOUNDS);
        stack_refuse(granted);
        is_refused = !tocsin_pool_take(stack.context, &pool, sizeof(item));
        assert_true(is_refused || granted);
        stack.watched.refuse_allocation = 0;
        const item *taken = tocsin_pool_take(stack.context, &pool, sizeof *taken);
        assert_ptr_equal(tocsin_pool_find(&pool, taken->id, sizeof *taken), taken);
        tocsin_pool_free(stack.context, &pool);
    }
}

static void a_slab_gives_clear_aligned_records_and_uses_them_again(void **state) {
    (void)state;
    static const uint8_t zeroes[72];
    uint8_t *records[100];
    tocsin_slab slab = {0};
    stack_refuse(0);
    assert_null(tocsin_slab_take(stack.context, &slab, sizeof zeroes));
    for (int round = 0; round < 3; round++) {
        const long allocations = stack.watched.allocations;
        for (size_t i = 0; i < COUNT(records); i++) {
            records[i] = tocsin_slab_take(stack.context, &slab, sizeof zeroes);
            assert_int_equal((uintptr_t)records[i] % TOCSIN_LINE_BYTES, 0);
            assert_memory_equal(records[i], zeroes, sizeof zeroes);
            memset(records[i], (int)i + 1, sizeof zeroes);
        }
        assert_int_equal(stack.watched.allocations == allocations, round > 0);
        for (size_t i = 0; i < COUNT(records); i++) {
            assert_true(records[i][0] == i + 1 && records[i][sizeof zeroes - 1] == i + 1);
            if (round < 2)
                tocsin_slab_give(&slab, records[i]);
        }
    }
    tocsin_slab_free(stack.context, &slab);
}

/* ---- Indexes ---- */

static bool has_node(const tocsin_index *index, const tocsin_index_node *wanted, uint64_t hash) {
    tocsin_index_node *node = tocsin_index_find(index, hash);
    for (; node && node != wanted; node = tocsin_index_from(node->next, hash))
        assert_int_equal(node->hash, hash);
    return node != NULL;
}

/* Three nodes share each hash. */
static void an_index_holds_what_was_added_and_not_removed(void **state) {
    (void)state;
    static tocsin_index_node nodes[1500];
    bool is_in[COUNT(nodes)] = {false};
    tocsin_index index = {0};
    int refusals = 0;
    for (int step = 0; step < 6000; step++) {
        const size_t at = stack_dice(COUNT(nodes));
        assert_int_equal(has_node(&index, &nodes[at], tocsin_index_hash(at / 3)), is_in[at]);
        stack.watched.refuse_allocation = step % 2 ? 0 : stack.watched.allocations + 1;
        if (is_in[at]) {
            tocsin_index_remove(&index, &nodes[at]);
            is_in[at] = false;
        } else {
            is_in[at] = tocsin_index_add(stack.context, &index, &nodes[at], tocsin_index_hash(at / 3));
            assert_true(is_in[at] || step % 2 == 0);
            refusals += !is_in[at];
        }
    }
    assert_true(refusals > 0);
    for (size_t at = 0; at < COUNT(nodes); at++)
        assert_int_equal(has_node(&index, &nodes[at], tocsin_index_hash(at / 3)), is_in[at]);
    tocsin_index_free(stack.context, &index);
    assert_null(tocsin_index_find(&index, tocsin_index_hash(0)));
}

/* ---- Events ---- */

static tocsin_event *raise_for(tocsin_events *events, uint64_t sound_id, int64_t frame) {
    tocsin_event *event = tocsin_events_raise(events, TOCSIN_EVENT_CUE, frame);
    assert_non_null(event);
    event->sound.id = sound_id;
    return event;
}

/* Each event's sound is its place in the order of raising. Some lie in the past, and some far ahead. */
static void events_come_once_heard_by_frame_and_then_as_raised(void **state) {
    (void)state;
    static int64_t frames[2000]; /* TOCSIN_NEVER once delivered */
    size_t count = 0, delivered_count = 0;
    tocsin_events events;
    tocsin_events_init(&events, stack.context);
    for (int64_t heard_frame = 10; delivered_count < COUNT(frames); heard_frame += 5) {
        for (uint32_t left = stack_dice(5); left && count < COUNT(frames); left--, count++) {
            frames[count] = heard_frame - 8 + stack_dice(heard_frame % 200 < 100 ? 30 : 9);
            tocsin_event *event = raise_for(&events, count, frames[count]);
            event->text = tocsin_events_keep_text(&events, event, text_of("%d", (int)count), NULL, "");
        }
        tocsin_events_deliver(&events, heard_frame);
        for (size_t place = 0;; place++, delivered_count++) {
            size_t next = 0;
            for (size_t i = 0; i < count; i++)
                next = frames[i] < frames[next] ? i : next;
            if (!count || frames[next] > heard_frame) {
                assert_int_equal(events.delivered.count, place);
                break;
            }
            assert_true(place < events.delivered.count);
            assert_int_equal(events.delivered.items[place].sound.id, next);
            assert_string_equal(events.delivered.items[place].text, text_of("%d", (int)next));
            frames[next] = TOCSIN_NEVER;
        }
    }
    tocsin_events_free(&events);
}

static void a_text_and_its_note_last_as_long_as_their_event(void **state) {
    (void)state;
    tocsin_events events;
    tocsin_events_init(&events, stack.context);
    tocsin_event *event = raise_for(&events, 1, 100);
    assert_string_equal(event->group, "");
    stack_refuse(0);
    assert_string_equal(tocsin_events_keep_text(&events, event, "lost", NULL, "spare"), "spare");
    const char *text = tocsin_events_keep_text(&events, event, "text", "note", "");
    assert_string_equal(tocsin_events_note_of(&events, "text"), "");
    tocsin_events_deliver(&events, 99);
    tocsin_events_deliver(&events, 100);
    assert_string_equal(text, "text");
    assert_string_equal(tocsin_events_note_of(&events, text), "note");
    const long live_blocks = stack.watched.live_blocks;
    tocsin_events_deliver(&events, 100);
    assert_int_equal(stack.watched.live_blocks, live_blocks - 1);
    tocsin_events_free(&events);
}

static void a_sounds_events_can_be_taken_back_or_disowned(void **state) {
    (void)state;
    tocsin_events events;
    tocsin_events_init(&events, stack.context);
    for (int64_t frame = 10; frame <= 40; frame += 10) {
        raise_for(&events, 1, frame);
        raise_for(&events, 2, frame);
    }
    assert_int_equal(tocsin_events_cancel_after(&events, (tocsin_sound){1}, 20), 20);
    tocsin_events_disown(&events, 3, (tocsin_sound){2});
    tocsin_events_deliver(&events, 100);
    const uint64_t sounds[] = {1, 2, 1, 0, 0, 0};
    assert_int_equal(events.delivered.count, COUNT(sounds));
    for (size_t i = 0; i < COUNT(sounds); i++)
        assert_int_equal(events.delivered.items[i].sound.id, sounds[i]);
    assert_true(tocsin_events_cancel_after(&events, (tocsin_sound){1}, 0) >= 20);
    tocsin_events_free(&events);
}

static void past_the_limit_of_events_only_ends_are_kept(void **state) {
    (void)state;
    tocsin_events events;
    tocsin_events_init(&events, stack.context);
    for (size_t i = 0; i < TOCSIN_MOST_WAITING_EVENTS; i++)
        raise_for(&events, 1, 0);
    assert_null(tocsin_events_raise(&events, TOCSIN_EVENT_START, 0));
    assert_non_null(tocsin_events_raise(&events, TOCSIN_EVENT_END, 0));
    assert_null(tocsin_events_raise(&events, TOCSIN_EVENT_START, 0));
    tocsin_events_free(&events);
}

/* ---- The outbox ---- */

static void open_outbox(tocsin_outbox *outbox) {
    tocsin_kernels kernels;
    memset(outbox, 0, sizeof *outbox);
    assert_true(tocsin_kernels_pick(NULL, &kernels));
    assert_true(tocsin_outbox_init(outbox, stack.context, 48000, &kernels));
}

static void count_destruction(const tocsin_context *context, void *memory) {
    (void)context;
    ++*(int *)memory;
}

static void send_batch(tocsin_outbox *outbox) {
    tocsin_outbox_send(outbox, tocsin_outbox_open(outbox, 0, 0));
}

/* A command for a frame that is never reached, so that the mixer only keeps it. */
static void stage_one(tocsin_outbox *outbox) {
    assert_true(tocsin_outbox_stage(outbox, (tocsin_command){0}, TOCSIN_LAST_FRAME));
}

static void garbage_is_destroyed_once_and_only_after_the_mixer_has_taken_its_batch(void **state) {
    (void)state;
    tocsin_outbox outbox;
    int destroyed[2] = {0};
    open_outbox(&outbox);
    assert_true(tocsin_outbox_reserve(&outbox, 1, 2));
    stage_one(&outbox);
    tocsin_outbox_discard(&outbox, &destroyed[0], count_destruction);
    send_batch(&outbox);
    send_batch(&outbox);
    assert_int_equal(destroyed[0], 0);
    tocsin_mixer_skip(outbox.mixer, 1000);
    stage_one(&outbox);
    tocsin_outbox_discard(&outbox, &destroyed[1], count_destruction);
    send_batch(&outbox);
    assert_true(destroyed[0] == 1 && destroyed[1] == 0);
    tocsin_outbox_destroy(&outbox);
    assert_true(destroyed[0] == 1 && destroyed[1] == 1);
}

static void while_the_mixer_lags_the_last_batch_is_taken_back(void **state) {
    (void)state;
    tocsin_outbox outbox;
    open_outbox(&outbox);
    stage_one(&outbox);
    stack_refuse(0);
    assert_null(tocsin_outbox_open(&outbox, 0, 0));
    const tocsin_batch *last = NULL;
    size_t batch_count = 0, earlier_count = 0, last_count = 0; /* the last two of commands */
    for (size_t staged_count = 1; staged_count <= 100; staged_count++) {
        tocsin_batch *batch = tocsin_outbox_open(&outbox, 0, 0);
        const size_t count = batch->commands.count;
        earlier_count += batch != last ? last_count : 0;
        batch_count += batch != last;
        assert_int_equal(earlier_count + count, staged_count);
        tocsin_outbox_send(&outbox, batch);
        last = batch;
        last_count = count;
        stage_one(&outbox);
    }
    assert_in_range(batch_count, 2, 8);
    tocsin_outbox_keep_apart(&outbox);
    tocsin_batch *apart = tocsin_outbox_open(&outbox, 0, 0);
    assert_ptr_not_equal(apart, last);
    tocsin_outbox_send(&outbox, apart);
    tocsin_outbox_destroy(&outbox);
}

static void a_recording_learns_when_each_batch_was_taken_and_a_replay_holds_it_until_then(void **state) {
    (void)state;
    tocsin_outbox outbox;
    int64_t frame = 0;
    open_outbox(&outbox);
    tocsin_outbox_set_exactness(&outbox, TOCSIN_EXACT_RECORDING);
    tocsin_mixer_skip(outbox.mixer, 1000);
    const int64_t taken_frame = TOCSIN_LOAD(&outbox.mixer->mixed_frame);
    send_batch(&outbox);
    assert_false(tocsin_outbox_next_taken(&outbox, &frame));
    tocsin_mixer_skip(outbox.mixer, 1000);
    assert_true(tocsin_outbox_next_taken(&outbox, &frame));
    assert_int_equal(frame, taken_frame);
    assert_false(tocsin_outbox_next_taken(&outbox, &frame));
    tocsin_outbox_destroy(&outbox);

    open_outbox(&outbox);
    tocsin_outbox_set_exactness(&outbox, TOCSIN_EXACT_REPLAYING);
    tocsin_outbox_hold_until(&outbox, taken_frame);
    send_batch(&outbox);
    assert_int_equal(tocsin_outbox_let_go(&outbox), taken_frame);
    tocsin_mixer_skip(outbox.mixer, 1000);
    assert_int_equal(TOCSIN_LOAD(&outbox.mixer->batch_serial), 0);
    assert_int_equal(tocsin_outbox_let_go(&outbox), TOCSIN_NEVER);
    tocsin_mixer_skip(outbox.mixer, 1000);
    assert_int_equal(TOCSIN_LOAD(&outbox.mixer->batch_serial), 1);
    tocsin_outbox_destroy(&outbox);
}

int test_common(void) {
    const struct CMUnitTest common[] = {
        STACK_TEST(a_pool_finds_each_live_handle_and_no_stale_one),
        STACK_TEST(a_pool_that_is_refused_memory_can_be_asked_again),
        STACK_TEST(a_slab_gives_clear_aligned_records_and_uses_them_again),
        STACK_TEST(an_index_holds_what_was_added_and_not_removed),
        STACK_TEST(events_come_once_heard_by_frame_and_then_as_raised),
        STACK_TEST(a_text_and_its_note_last_as_long_as_their_event),
        STACK_TEST(a_sounds_events_can_be_taken_back_or_disowned),
        STACK_TEST(past_the_limit_of_events_only_ends_are_kept),
        STACK_TEST(garbage_is_destroyed_once_and_only_after_the_mixer_has_taken_its_batch),
        STACK_TEST(while_the_mixer_lags_the_last_batch_is_taken_back),
        STACK_TEST(a_recording_learns_when_each_batch_was_taken_and_a_replay_holds_it_until_then),
    };
    return cmocka_run_group_tests(common, NULL, NULL);
}
