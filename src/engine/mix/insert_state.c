#include "engine/mix/insert_state.h"

#include "base/assert.h"
#include "effects/callbacks.h"
#include "effects/settings.h"

#define FADE_SECONDS 0.03
/* An effect is retired this long after it was told to fade out, which leaves time for the command to arrive. */
#define LINGER_SECONDS 1

float *tocsin_insert_settings_of(tocsin_insert_state *state, size_t array) {
    return state->settings + array * state->type->setting_count;
}

bool tocsin_insert_is_wanted(const tocsin_insert_state *state) {
    return state->phase == TOCSIN_INSERT_NEW || state->phase == TOCSIN_INSERT_RUNNING;
}

void tocsin_insert_enter(tocsin_insert_state *state, tocsin_insert_phase phase) {
    TOCSIN_ASSERT(phase == TOCSIN_INSERT_UNUSED       ? state->phase == TOCSIN_INSERT_RETIRED
                  : phase == TOCSIN_INSERT_RETIRED    ? state->phase < TOCSIN_INSERT_RETIRED
                  : phase == TOCSIN_INSERT_FADING_OUT ? state->phase == TOCSIN_INSERT_RUNNING
                                                      : state->phase == TOCSIN_INSERT_NEW);
    state->phase = phase;
}

tocsin_effect_desc tocsin_insert_describe(const tocsin_mix *mix, const tocsin_effect_type *type, const float *settings,
                                          uint32_t channels) {
    return (tocsin_effect_desc){
        sizeof(tocsin_effect_desc), type, &mix->outbox->mixer->kernels, mix->time->rate_hz, channels, settings, NULL};
}

tocsin_insert_state *tocsin_insert_wrap(const tocsin_mix *mix, tocsin_insert_origin origin, tocsin_effect *effect) {
    tocsin_insert_state *state =
        effect
            ? tocsin_allocate(mix->context, 1,
                              sizeof *state + sizeof(float) * effect->type->setting_count * TOCSIN_INSERT_ARRAY_COUNT)
            : NULL;
    if (!state) {
        tocsin_effect_destroy(mix->context, effect);
        return NULL;
    }
    const tocsin_effect_type *type = effect->type;
    state->insert.effect = effect;
    state->type = type;
    state->origin = origin;
    state->channels = effect->channels;
    for (size_t array = 0; array < TOCSIN_INSERT_ARRAY_COUNT; array++)
        tocsin_effect_settings_copy(type, effect->settings, tocsin_insert_settings_of(state, array));
    state->insert.settings = tocsin_insert_settings_of(state, TOCSIN_INSERT_MIXERS);
    state->insert.output = tocsin_ramp_steady(1);
    return state;
}

tocsin_insert_state *tocsin_insert_make(const tocsin_mix *mix, tocsin_insert_origin origin,
                                        const tocsin_effect_type *type, const float *settings, uint32_t channels) {
    const tocsin_effect_desc desc = tocsin_insert_describe(mix, type, settings, channels);
    return tocsin_insert_wrap(mix, origin, tocsin_effect_create(mix->context, &desc));
}

void tocsin_insert_drop_job(tocsin_insert_state *state) {
    tocsin_effect_job_release(state->job);
    state->job = NULL;
}

void tocsin_insert_destroy(const tocsin_context *context, tocsin_insert_state *state) {
    if (!state)
        return;
    tocsin_effect_destroy(context, state->insert.effect);
    tocsin_callback_type_destroy(context, state->owned_type, true);
    tocsin_free(context, state);
}

void tocsin_insert_add(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *state) {
    tocsin_insert_state **link = &bus->inserts;
    while (*link &&
           ((*link)->origin < state->origin || ((*link)->origin == state->origin && (*link)->place <= state->place)))
        link = &(*link)->next;
    state->next = *link;
    *link = state;
    mix->graph_changed = true;
}

static void stage(tocsin_mix *mix, tocsin_command command) {
    TOCSIN_ASSERT(mix->outbox->staged.count < mix->outbox->staged.capacity);
    tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
}

void tocsin_insert_fade(tocsin_mix *mix, tocsin_insert_state *state, float presence) {
    stage(mix, (tocsin_command){.kind = TOCSIN_COMMAND_PRESENCE,
                                .on.insert = &state->insert,
                                .value = presence,
                                .frames = tocsin_time_frames(mix->time, FADE_SECONDS)});
}

void tocsin_insert_dismiss(tocsin_mix *mix, tocsin_insert_state *state) {
    if (state->phase == TOCSIN_INSERT_RUNNING)
        tocsin_insert_fade(mix, state, 0);
    tocsin_insert_enter(state,
                        state->phase == TOCSIN_INSERT_RUNNING ? TOCSIN_INSERT_FADING_OUT : TOCSIN_INSERT_CANCELLED);
    state->gone_frame = mix->time->now + tocsin_time_frames(mix->time, LINGER_SECONDS);
    mix->graph_changed = true;
}

void tocsin_insert_send_settings(tocsin_mix *mix, tocsin_insert_state *state, const float *settings) {
    float *sent = tocsin_insert_settings_of(state, TOCSIN_INSERT_SENT);
    tocsin_command command = {.kind = TOCSIN_COMMAND_SETTING, .on.insert = &state->insert};
    for (uint32_t i = 0; i < state->type->setting_count; i++) {
        if (sent[i] == settings[i])
            continue;
        command.slot = (uint16_t)i;
        command.value = sent[i] = settings[i];
        stage(mix, command);
    }
    command.slot = TOCSIN_APPLY_SETTINGS;
    stage(mix, command);
}

void tocsin_insert_tune(tocsin_mix *mix, tocsin_insert_state *state, const float *settings) {
    tocsin_effect_settings_copy(state->type, settings, tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED));
    tocsin_insert_send_settings(mix, state, settings);
}

size_t tocsin_insert_tuning_commands(const tocsin_insert_state *state) {
    return state->type->setting_count + 1;
}

tocsin_insert_state *tocsin_insert_next_wanted(tocsin_insert_state *state, tocsin_insert_origin origin) {
    while (state && (state->origin != origin || !tocsin_insert_is_wanted(state)))
        state = state->next;
    return state;
}

tocsin_insert_state *tocsin_insert_find_at(const tocsin_bus_state *bus, uint32_t place) {
    tocsin_insert_state *state = bus->inserts;
    while ((state = tocsin_insert_next_wanted(state, TOCSIN_INSERT_FROM_BANK)) && state->place != place)
        state = state->next;
    return state;
}
