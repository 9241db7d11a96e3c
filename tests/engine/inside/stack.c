#include "stack.h"

#include "engine/sounds/reports.h"
#include "engine/sounds/sounds.h"
#include "engine/sounds/start.h"
#include "engine/sounds/targets.h"
#include "engine/voices/budget.h"
#include "engine/voices/dispatch.h"

module_stack stack;

static void open_voices(uint32_t budget) {
    tocsin_kernels kernels;
    bool has_changed = false;
    stack.time.rate_hz = stack.desc.rate_hz;
    tocsin_cadence_init(&stack.time.cadence, stack.time.rate_hz);
    tocsin_space_init(&stack.space, stack.context);
    tocsin_mix_init(&stack.mix, stack.context, &stack.time, &stack.outbox);
    tocsin_voices_init(&stack.voices, &(tocsin_voices_desc){stack.context, &stack.time, &stack.outbox, &stack.assets,
                                                            &stack.space, &stack.mix, budget});
    assert_true(tocsin_kernels_pick(NULL, &kernels));
    assert_true(tocsin_outbox_init(&stack.outbox, stack.context, stack.time.rate_hz, &kernels));
    assert_true(tocsin_assets_start(&stack.assets, &stack.desc));
    assert_ok(tocsin_mix_bind(&stack.mix, stack.bank));
    assert_ok(tocsin_mix_set_output(&stack.mix, TOCSIN_OUTPUT_STEREO, NULL, &has_changed));
}

static void open_sounds(void) {
    tocsin_events_init(&stack.events, stack.context);
    tocsin_names_init(&stack.names, stack.context);
    tocsin_sounds_init(&stack.sounds,
                       &(tocsin_sounds_desc){&stack.events, &stack.names, &stack.space, &stack.voices, 1, false});
    tocsin_sounds_set_bank(&stack.sounds, stack.bank);
}

void stack_open(stack_top top, const char *xml, uint32_t budget) {
    stack_close();
    stack.desc = rig_defaults();
    stack.desc.context = watch(&stack.watched);
    stack.context = &stack.desc.context;
    if (xml) {
        write_text(rig_folder(), "audio.xml", text_of("<audio version='1'>%s</audio>", xml));
        if (tocsin_bank_load(stack.context, NULL, &(tocsin_source_desc){.path = rig_folder()}, &stack.bank))
            fail_msg("%s", stack.watched.text);
    }
    stack.top = top;
    if (top >= STACK_VOICES)
        open_voices(budget);
    if (top >= STACK_SOUNDS)
        open_sounds();
    if (top >= STACK_MUSIC)
        tocsin_music_init(&stack.music, &stack.sounds);
}

void stack_close(void) {
    if (stack.top >= STACK_MUSIC)
        tocsin_music_free(&stack.music);
    if (stack.top >= STACK_SOUNDS) {
        tocsin_sounds_free(&stack.sounds);
        tocsin_names_free(&stack.names);
        tocsin_events_free(&stack.events);
    }
    if (stack.top >= STACK_VOICES) {
        tocsin_voices_free(&stack.voices);
        tocsin_space_free(&stack.space);
        tocsin_assets_stop(&stack.assets);
        tocsin_outbox_destroy(&stack.outbox);
        tocsin_mix_free(&stack.mix);
    }
    tocsin_bank_release(stack.bank);
    const long live_blocks = stack.watched.live_blocks;
    const char *unexpected = text_of("%.500s", stack.watched.text);
    memset(&stack, 0, sizeof stack);
    assert_string_equal(unexpected, "");
    assert_int_equal(live_blocks, 0);
}

void stack_expect(const char *part) {
    assert_contains(stack.watched.text, part);
    stack.watched.text[0] = '\0';
    stack.watched.errors = stack.watched.warnings = 0;
}

int stack_setup(void **state) {
    (void)state;
    stack_open(STACK_CONTEXT, NULL, 0);
    return 0;
}

int stack_teardown(void **state) {
    (void)state;
    stack_close();
    return 0;
}

uint32_t stack_dice(size_t count) {
    return tocsin_random_below(&stack.random, (uint32_t)count);
}

void stack_refuse(long granted) {
    stack.watched.refuse_allocation = stack.watched.allocations + granted + 1;
}

void stack_render(void) {
    float samples[2 * STEP_FRAMES];
    tocsin_mixer_render(stack.outbox.mixer, samples, STEP_FRAMES, 2);
    stack.level = samples[2 * (STEP_FRAMES - 1)];
    stack.time.now = TOCSIN_LOAD(&stack.outbox.mixer->mixed_frame);
    stack.time.heard_frame = TOCSIN_LOAD(&stack.outbox.mixer->rendered_frame);
}

void stack_run(int64_t frame) {
    while (stack.time.heard_frame < frame) {
        tocsin_cadence_update(&stack.time.cadence, stack.time.now, -1);
        if (stack.top >= STACK_MUSIC)
            tocsin_music_update(&stack.music);
        tocsin_sounds_update(&stack.sounds);
        tocsin_mix_update(&stack.mix);
        tocsin_budget_update(&stack.voices);
        tocsin_sounds_take_verdicts(&stack.sounds);
        tocsin_assets_update(&stack.assets);
        tocsin_dispatch(&stack.voices, false);
        tocsin_space_end_update(&stack.space);
        tocsin_voices_check(&stack.voices);
        tocsin_sounds_check(&stack.sounds);
        stack_render();
        tocsin_targets_catch_up(&stack.sounds);
        tocsin_sounds_take_reports(&stack.sounds);
        tocsin_events_deliver(&stack.events, stack.time.heard_frame);
        tocsin_sounds_expire(&stack.sounds, stack.time.heard_frame);
    }
}

tocsin_plan_key stack_key(const char *name, const char *properties) {
    tocsin_texts *sets = &stack.names.property_sets;
    return (tocsin_plan_key){
        tocsin_names_intern(&stack.names, name),
        tocsin_texts_keep(sets, properties ? tocsin_texts_intern(stack.context, sets, properties) : NULL), false};
}

tocsin_sound_request stack_request(tocsin_plan_key key) {
    tocsin_reason reason;
    tocsin_plan *plan = tocsin_plans_get(&stack.sounds.plans, key, &reason);
    assert_non_null(plan);
    return (tocsin_sound_request){.plan = plan, .gain = 1, .pitch = 1, .properties_id = key.properties_id};
}

tocsin_sound stack_play(tocsin_sound_request request, tocsin_reason *reason) {
    tocsin_sound_state *sound = tocsin_sounds_make(&stack.sounds, &request);
    assert_non_null(sound);
    const tocsin_sound handle = {sound->id};
    tocsin_start start = tocsin_start_at(&stack.sounds, TOCSIN_NOW);
    start.may_queue = true;
    const tocsin_reason refusal = tocsin_sounds_start(&stack.sounds, sound, &start);
    if (reason)
        *reason = refusal;
    return refusal ? (tocsin_sound){0} : handle;
}

tocsin_sound_state *stack_find(tocsin_sound sound) {
    return tocsin_sounds_find_live(&stack.sounds, sound.id);
}
