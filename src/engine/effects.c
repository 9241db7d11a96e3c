/* The effects on each bus: the bank's, the game's own, and night mode. One that comes or goes is faded. */
#include "engine/engine.h"

#include "base/text.h"

#include <string.h>

#define FADE_SECONDS 0.03
/* An effect is freed this long after it was told to fade out, which leaves time for the command to arrive. */
#define LINGER_SECONDS 1
#define HALF_POWER 0.70710678F

enum {
    CENTRE_CHANNEL = 2, /* under headphones, the ambisonic sum */
    LFE_CHANNEL = 3,
};

/* What peaks at full scale comes down by 9 dB, and what is under -34 dB goes up by 12. */
static const char night_settings[] = "threshold=-28 ratio=4 attack=0.0001 release=0.25 knee=12 makeup=12";

int64_t tocsin_effect_fade_frames(const tocsin_engine *engine) {
    return tocsin_to_frames(engine, FADE_SECONDS);
}

void tocsin_effect_free(const tocsin_context *context, void *effect) {
    tocsin_effect_state *state = effect;
    if (state->insert.callbacks.release && !state->keeps_user)
        state->insert.callbacks.release(state->insert.callbacks.user);
    if (state->insert.effect)
        tocsin_effect_destroy(context, state->insert.effect);
    tocsin_free(context, state);
}

/* A reverb must be as loud for a sound between two speakers as for a sound in one, so it cannot hear their plain sum.
 * The left of each pair goes to its even inputs and the right to its odd ones, the centre or the ambisonic sum goes to
 * both, and each pair of a surround layout has signs of its own, so that the speakers add by power. Returns the number
 * of inputs. */
static uint32_t weigh_inputs(uint32_t channels, float *weights) {
    static const float signs[4][4] = {{1, 1, 1, 1}, {1, -1, 1, -1}, {1, 1, -1, -1}, {-1, 1, 1, -1}};
    const uint32_t inputs = channels == 6 || channels == 8 ? TOCSIN_REVERB_MAX_INPUTS : TOCSIN_MIN(channels, 2);
    for (uint32_t input = 0; input < inputs; input++) {
        for (uint32_t c = 0; c < channels; c++) {
            const bool is_heard = channels == TOCSIN_MAX_BUS_CHANNELS ? c <= CENTRE_CHANNEL : c != LFE_CHANNEL;
            const float side = channels == 1 || c == CENTRE_CHANNEL ? 1 : c % 2 == input % 2 ? 1 / HALF_POWER : 0;
            *weights++ = is_heard ? side * signs[c / 2][input / 2] : 0;
        }
    }
    return inputs;
}

/* It comes out of all the speakers but the LFE; under headphones, left and right. */
static void weigh_outputs(uint32_t channels, float *weights) {
    const float even = channels == 1 ? 1 : channels == 6 ? 0.4472136F : channels == 8 ? 0.3779645F : HALF_POWER;
    for (uint32_t c = 0; c < channels; c++)
        weights[c] = (channels == TOCSIN_MAX_BUS_CHANNELS ? c < 2 : c != LFE_CHANNEL) ? even : 0;
}

tocsin_effect_state *tocsin_effect_remake(tocsin_engine *engine, const tocsin_effect_state *effect, uint32_t channels) {
    tocsin_effect_state *made = tocsin_allocate(engine->context, 1, sizeof *made);
    if (!made)
        return NULL;
    /* The insert is the mixer's, but for the callbacks, which never change. */
    memcpy(&made->next, &effect->next, sizeof *made - offsetof(tocsin_effect_state, next));
    made->next = NULL;
    made->channels = channels;
    made->insert.callbacks = effect->insert.callbacks;
    made->insert.input = tocsin_ramp_steady(effect->is_told ? 1 : 0);
    made->insert.output = tocsin_ramp_steady(1);
    memcpy(made->insert.settings, made->settings, sizeof made->settings);
    float inputs[TOCSIN_REVERB_MAX_INPUTS * TOCSIN_MAX_BUS_CHANNELS], outputs[TOCSIN_MAX_BUS_CHANNELS];
    const uint32_t input_count = weigh_inputs(channels, inputs);
    weigh_outputs(channels, outputs);
    const tocsin_effect_desc desc = {
        made->type, &engine->mixer->kernels, engine->desc.rate_hz, channels, made->settings, inputs, outputs,
        input_count};
    if (made->type && !(made->insert.effect = tocsin_effect_create(engine->context, &desc))) {
        tocsin_free(engine->context, made);
        return NULL;
    }
    return made;
}

static bool add(tocsin_engine *engine, tocsin_bus_state *bus, tocsin_effect_state *like) {
    like->gone_frame = TOCSIN_NEVER;
    memcpy(like->settings, like->written, sizeof like->settings);
    tocsin_effect_state *effect = tocsin_effect_remake(engine, like, tocsin_output_bus_channels(engine->buses.output));
    if (!effect)
        return false;
    tocsin_effect_state **link = &bus->effects;
    while (*link &&
           ((*link)->origin < effect->origin || ((*link)->origin == effect->origin && (*link)->place <= effect->place)))
        link = &(*link)->next;
    effect->next = *link;
    *link = effect;
    engine->buses.graph_changed = true;
    return true;
}

static bool dismiss(tocsin_engine *engine, tocsin_effect_state *effect) {
    const tocsin_command fade_out = {TOCSIN_COMMAND_PRESENCE,     0, 0,
                                     {.insert = &effect->insert}, 0, tocsin_effect_fade_frames(engine)};
    if (!tocsin_outbox_stage(&engine->outbox, fade_out, TOCSIN_NOW))
        return false;
    effect->gone_frame = engine->time.now + tocsin_to_frames(engine, LINGER_SECONDS);
    engine->buses.graph_changed = true;
    return true;
}

static bool tune(tocsin_engine *engine, tocsin_effect_state *effect, const float *settings) {
    if (!tocsin_outbox_reserve(&engine->outbox, TOCSIN_EFFECT_MAX_SETTINGS + 1, 0))
        return false;
    memmove(effect->settings, settings, sizeof effect->settings);
    for (size_t slot = 0; slot <= TOCSIN_EFFECT_MAX_SETTINGS; slot++) {
        const double value = slot < TOCSIN_EFFECT_MAX_SETTINGS ? settings[slot] : 0;
        const tocsin_command command = {TOCSIN_COMMAND_SETTING,      (uint16_t)slot, 0,
                                        {.insert = &effect->insert}, value,          0};
        tocsin_outbox_stage(&engine->outbox, command, TOCSIN_NOW);
    }
    return true;
}

/* The first from `effect` on that is wanted and of that origin, or NULL. */
static tocsin_effect_state *next_wanted(tocsin_effect_state *effect, tocsin_effect_origin origin) {
    while (effect && (effect->origin != origin || effect->gone_frame != TOCSIN_NEVER))
        effect = effect->next;
    return effect;
}

bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus) {
    for (tocsin_effect_state *effect = bus->effects; (effect = next_wanted(effect, TOCSIN_EFFECT_WRITTEN));
         effect = effect->next)
        if (tocsin_effect_is_all_reverb(effect->type, effect->settings))
            return true;
    return false;
}

static uint64_t id_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

static bool has_settings(const float *settings, const float *others) {
    for (size_t i = 0; i < TOCSIN_EFFECT_MAX_SETTINGS; i++)
        if (settings[i] != others[i])
            return false;
    return true;
}

/* An effect is kept, with its tail, for the next of its kind in the bank. */
bool tocsin_effects_bind(tocsin_engine *engine, tocsin_bus_state *bus) {
    const uint32_t count = bus->written ? bus->written->effect_count : 0;
    tocsin_effect_state *kept[TOCSIN_MAX_EFFECTS] = {NULL};
    uint32_t first_free = 0;
    for (tocsin_effect_state *effect = bus->effects; (effect = next_wanted(effect, TOCSIN_EFFECT_WRITTEN));
         effect = effect->next) {
        uint32_t place = first_free;
        while (place < count && bus->written->effects[place].type != effect->type)
            place++;
        if (place < count) {
            kept[effect->place = place] = effect;
            first_free = place + 1;
        } else if (dismiss(engine, effect)) {
            effect->place = first_free;
        } else {
            return false;
        }
    }
    for (uint32_t place = 0; place < count; place++) {
        const tocsin_written_effect *written = &bus->written->effects[place];
        const float *settings = written->settings[bus->written->is_played_on || bus->is_played_on];
        tocsin_effect_state like = {.origin = TOCSIN_EFFECT_WRITTEN, .type = written->type, .place = place};
        tocsin_effect_state *effect = kept[place] ? kept[place] : &like;
        if (kept[place] && !has_settings(effect->written, settings) && !tune(engine, effect, settings))
            return false;
        memcpy(effect->written, settings, sizeof effect->written);
        effect->name_id = id_of(written->name);
        effect->side_chain = written->side_chain ? engine->binding->buses[written->side_chain->index] : NULL;
        if (!kept[place] && !add(engine, bus, &like))
            return false;
    }
    return true;
}

tocsin_result tocsin_set_effect(tocsin_engine *engine, const char *bus, const char *effect, const char *settings) {
    tocsin_bus_state *state = tocsin_bus_find(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    TOCSIN_NOTE(engine, "effect %t %t %k", bus, effect ? effect : "", settings ? settings : "");
    if (!tocsin_effects_bind(engine, state))
        return tocsin_fail_memory(engine->context);
    effect = effect ? effect : "";
    tocsin_effect_state *found = state->effects;
    while ((found = next_wanted(found, TOCSIN_EFFECT_WRITTEN)) && found->name_id != id_of(effect) &&
           found->type != tocsin_effect_find(effect))
        found = found->next;
    if (!found)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                           "the bus \"%s\" has no effect \"%s\"", bus, effect);
    float values[TOCSIN_EFFECT_MAX_SETTINGS];
    memcpy(values, found->settings, sizeof values);
    tocsin_failure failure;
    if (tocsin_effect_settings_read(found->type, settings ? settings : "", values, &failure) != TOCSIN_OK)
        return tocsin_fail(engine->context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    return tune(engine, found, values) ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_set_own_effect(tocsin_engine *engine, const char *bus, const char *name,
                                    const tocsin_effect_callbacks *callbacks) {
    tocsin_bus_state *state = tocsin_bus_find(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    if (callbacks && (callbacks->struct_bytes < sizeof *callbacks || !callbacks->process))
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an effect needs its `struct_bytes` and its `process`");
    tocsin_observe(engine);
    tocsin_effect_state like = {.origin = TOCSIN_EFFECT_OWN, .name_id = id_of(name ? name : "")}, *old = state->effects;
    while ((old = next_wanted(old, TOCSIN_EFFECT_OWN)) && old->name_id != like.name_id)
        old = old->next;
    if (callbacks)
        like.insert.callbacks = *callbacks;
    const bool is_set = tocsin_outbox_reserve(&engine->outbox, 1, 0) && (!callbacks || add(engine, state, &like)) &&
                        (!old || dismiss(engine, old));
    return is_set ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_set_night_mode(tocsin_engine *engine, bool on) {
    TOCSIN_NOTE(engine, on ? "night on" : "night off");
    tocsin_observe(engine);
    tocsin_bus_state *master = engine->buses.all.items[0];
    tocsin_effect_state *old = next_wanted(master->effects, TOCSIN_EFFECT_NIGHT);
    if (on == (old != NULL))
        return TOCSIN_OK;
    tocsin_effect_state like = {.origin = TOCSIN_EFFECT_NIGHT, .type = tocsin_effect_find("compressor")};
    tocsin_failure failure;
    tocsin_effect_settings_read(like.type, night_settings, like.written, &failure);
    return (old ? dismiss(engine, old) : add(engine, master, &like)) ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}
