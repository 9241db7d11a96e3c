#include "engine/mix/inserts.h"

#include "base/text.h"
#include "engine/mix/mix.h"

#include <string.h>

#define FADE_SECONDS 0.03
/* An effect is freed this long after it was told to fade out, which leaves time for the command to arrive. */
#define LINGER_SECONDS 1
#define HALF_POWER 0.70710678F

enum {
    CENTRE_CHANNEL = 2, /* under headphones, the ambisonic sum */
    LFE_CHANNEL = 3,
};

/* In the order in which they run. */
typedef enum tocsin_effect_origin {
    TOCSIN_EFFECT_WRITTEN,
    TOCSIN_EFFECT_OWN,
    TOCSIN_EFFECT_NIGHT,
} tocsin_effect_origin;

struct tocsin_insert_state {
    tocsin_insert insert;
    struct tocsin_insert_state *next; /* on its bus */
    tocsin_effect_origin origin;
    const tocsin_effect_type *type; /* NULL for the game's own */
    uint64_t name_id;
    uint32_t place; /* among those that the bank gives the bus */
    uint32_t channels;
    float written[TOCSIN_EFFECT_MAX_SETTINGS], settings[TOCSIN_EFFECT_MAX_SETTINGS];
    tocsin_bus_state *side_chain;
    bool is_told;       /* the mixer has been asked to fade it in */
    int64_t gone_frame; /* when it has faded out; TOCSIN_NEVER while it is wanted */
    bool keeps_user;    /* it has passed the game's callbacks on */
};

/* What peaks at full scale comes down by 9 dB, and what is under -34 dB goes up by 12. */
static const char night_settings[] = "threshold=-28 ratio=4 attack=0.0001 release=0.25 knee=12 makeup=12";

static int64_t fade_frames(const tocsin_mix *mix) {
    return tocsin_time_frames(mix->time, FADE_SECONDS);
}

static void free_insert(const tocsin_context *context, void *effect) {
    tocsin_insert_state *state = effect;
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

static tocsin_insert_state *remake(const tocsin_mix *mix, const tocsin_insert_state *effect, uint32_t channels) {
    tocsin_insert_state *made = tocsin_allocate(mix->context, 1, sizeof *made);
    if (!made)
        return NULL;
    /* The insert is the mixer's, but for the callbacks, which never change. */
    memcpy(&made->next, &effect->next, sizeof *made - offsetof(tocsin_insert_state, next));
    made->next = NULL;
    made->channels = channels;
    made->keeps_user = true;
    made->insert.callbacks = effect->insert.callbacks;
    made->insert.input = tocsin_ramp_steady(effect->is_told ? 1 : 0);
    made->insert.output = tocsin_ramp_steady(1);
    memcpy(made->insert.settings, made->settings, sizeof made->settings);
    float inputs[TOCSIN_REVERB_MAX_INPUTS * TOCSIN_MAX_BUS_CHANNELS], outputs[TOCSIN_MAX_BUS_CHANNELS];
    const uint32_t input_count = weigh_inputs(channels, inputs);
    weigh_outputs(channels, outputs);
    const tocsin_effect_desc desc = {
        made->type, &mix->outbox->mixer->kernels, mix->time->rate_hz, channels, made->settings, inputs, outputs,
        input_count};
    if (made->type && !(made->insert.effect = tocsin_effect_create(mix->context, &desc))) {
        tocsin_free(mix->context, made);
        return NULL;
    }
    return made;
}

static bool add(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *like) {
    like->gone_frame = TOCSIN_NEVER;
    memcpy(like->settings, like->written, sizeof like->settings);
    tocsin_insert_state *effect = remake(mix, like, mix->channels);
    if (!effect)
        return false;
    effect->keeps_user = false;
    tocsin_insert_state **link = &bus->inserts;
    while (*link &&
           ((*link)->origin < effect->origin || ((*link)->origin == effect->origin && (*link)->place <= effect->place)))
        link = &(*link)->next;
    effect->next = *link;
    *link = effect;
    mix->graph_changed = true;
    return true;
}

static bool dismiss(tocsin_mix *mix, tocsin_insert_state *effect) {
    const tocsin_command fade_out = {TOCSIN_COMMAND_PRESENCE, 0, 0, {.insert = &effect->insert}, 0, fade_frames(mix)};
    if (!tocsin_outbox_stage(mix->outbox, fade_out, TOCSIN_NOW))
        return false;
    effect->gone_frame = mix->time->now + tocsin_time_frames(mix->time, LINGER_SECONDS);
    mix->graph_changed = true;
    return true;
}

static bool tune(tocsin_mix *mix, tocsin_insert_state *effect, const float *settings) {
    if (!tocsin_outbox_reserve(mix->outbox, TOCSIN_EFFECT_MAX_SETTINGS + 1, 0))
        return false;
    memmove(effect->settings, settings, sizeof effect->settings);
    for (size_t slot = 0; slot <= TOCSIN_EFFECT_MAX_SETTINGS; slot++) {
        const double value = slot < TOCSIN_EFFECT_MAX_SETTINGS ? settings[slot] : 0;
        const tocsin_command command = {TOCSIN_COMMAND_SETTING,      (uint16_t)slot, 0,
                                        {.insert = &effect->insert}, value,          0};
        tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
    }
    return true;
}

/* The first from `effect` on that is wanted and of that origin, or NULL. */
static tocsin_insert_state *next_wanted(tocsin_insert_state *effect, tocsin_effect_origin origin) {
    while (effect && (effect->origin != origin || effect->gone_frame != TOCSIN_NEVER))
        effect = effect->next;
    return effect;
}

bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus) {
    for (tocsin_insert_state *effect = bus->inserts; (effect = next_wanted(effect, TOCSIN_EFFECT_WRITTEN));
         effect = effect->next)
        if (tocsin_effect_is_all_reverb(effect->type, effect->settings))
            return true;
    return false;
}

static uint64_t id_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

/* An effect is kept, with its tail, for the next of its kind in the bank. */
bool tocsin_inserts_bind(tocsin_mix *mix, tocsin_bus_state *bus) {
    const uint32_t count = bus->written ? bus->written->effect_count : 0;
    tocsin_insert_state *kept[TOCSIN_MAX_EFFECTS] = {NULL};
    uint32_t first_free = 0;
    for (tocsin_insert_state *effect = bus->inserts; (effect = next_wanted(effect, TOCSIN_EFFECT_WRITTEN));
         effect = effect->next) {
        uint32_t place = first_free;
        while (place < count && bus->written->effects[place].type != effect->type)
            place++;
        if (place < count) {
            kept[effect->place = place] = effect;
            first_free = place + 1;
        } else if (dismiss(mix, effect)) {
            effect->place = first_free;
        } else {
            return false;
        }
    }
    for (uint32_t place = 0; place < count; place++) {
        const tocsin_written_effect *written = &bus->written->effects[place];
        const float *settings = tocsin_bus_effect_settings(bus, bus->written, place);
        tocsin_insert_state like = {.origin = TOCSIN_EFFECT_WRITTEN, .type = written->type, .place = place};
        tocsin_insert_state *effect = kept[place] ? kept[place] : &like;
        if (kept[place] && !tocsin_effect_settings_equal(effect->type, effect->written, settings) &&
            !tune(mix, effect, settings))
            return false;
        memcpy(effect->written, settings, sizeof effect->written);
        effect->name_id = id_of(written->name);
        effect->side_chain = written->side_chain ? tocsin_mix_bus(mix, written->side_chain) : NULL;
        if (!kept[place] && !add(mix, bus, &like))
            return false;
    }
    return true;
}

tocsin_result tocsin_mix_set_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *effect, const char *settings) {
    if (!tocsin_inserts_bind(mix, bus))
        return tocsin_fail_memory(mix->context);
    tocsin_insert_state *found = bus->inserts;
    while ((found = next_wanted(found, TOCSIN_EFFECT_WRITTEN)) && found->name_id != id_of(effect) &&
           found->type != tocsin_effect_find(effect))
        found = found->next;
    if (!found)
        return tocsin_fail(mix->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "the bus \"%s\" has no effect \"%s\"",
                           bus->name, effect);
    float values[TOCSIN_EFFECT_MAX_SETTINGS];
    memcpy(values, found->settings, sizeof values);
    tocsin_failure failure;
    if (tocsin_effect_settings_read(found->type, settings, values, &failure) != TOCSIN_OK)
        return tocsin_fail(mix->context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    return tune(mix, found, values) ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

tocsin_result tocsin_mix_set_own_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *name,
                                        const tocsin_effect_callbacks *callbacks) {
    if (callbacks && (callbacks->struct_bytes < sizeof *callbacks || !callbacks->process))
        return tocsin_fail(mix->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an effect needs its `struct_bytes` and its `process`");
    tocsin_insert_state like = {.origin = TOCSIN_EFFECT_OWN, .name_id = id_of(name)}, *old = bus->inserts;
    while ((old = next_wanted(old, TOCSIN_EFFECT_OWN)) && old->name_id != like.name_id)
        old = old->next;
    if (callbacks)
        like.insert.callbacks = *callbacks;
    const bool is_set =
        tocsin_outbox_reserve(mix->outbox, 1, 0) && (!callbacks || add(mix, bus, &like)) && (!old || dismiss(mix, old));
    return is_set ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

tocsin_result tocsin_mix_set_night_mode(tocsin_mix *mix, bool on) {
    tocsin_bus_state *master = mix->buses.all.items[0];
    tocsin_insert_state *old = next_wanted(master->inserts, TOCSIN_EFFECT_NIGHT);
    if (on == (old != NULL))
        return TOCSIN_OK;
    tocsin_insert_state like = {.origin = TOCSIN_EFFECT_NIGHT, .type = tocsin_effect_find("compressor")};
    tocsin_failure failure;
    tocsin_effect_settings_read(like.type, night_settings, like.written, &failure);
    return (old ? dismiss(mix, old) : add(mix, master, &like)) ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

size_t tocsin_inserts_count(const tocsin_bus_state *bus) {
    size_t count = 0;
    for (const tocsin_insert_state *effect = bus->inserts; effect; effect = effect->next)
        count++;
    return count;
}

static bool is_gone(const tocsin_mix *mix, const tocsin_insert_state *effect, uint32_t channels) {
    return effect->gone_frame <= mix->time->now ||
           (effect->gone_frame != TOCSIN_NEVER && (!effect->is_told || effect->channels != channels));
}

bool tocsin_inserts_prepare(const tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t channels,
                            tocsin_insert_state **replacements) {
    for (const tocsin_insert_state *effect = bus->inserts; effect; effect = effect->next) {
        if (effect->channels == channels || is_gone(mix, effect, channels))
            continue;
        if (!(*replacements = remake(mix, effect, channels)))
            return false;
        replacements = &(*replacements)->next;
    }
    return true;
}

size_t tocsin_inserts_commit(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels,
                             tocsin_insert_state *replacements, tocsin_graph_insert *slots, int64_t *sweep_frame) {
    for (tocsin_insert_state **link = &bus->inserts; *link;) {
        tocsin_insert_state *effect = *link, *remade = replacements;
        if (is_gone(mix, effect, channels)) {
            *link = effect->next;
        } else if (effect->channels != channels && remade) {
            replacements = remade->next;
            remade->next = effect->next;
            remade->keeps_user = false;
            effect->keeps_user = true;
            *link = remade;
        } else {
            link = &effect->next;
            continue;
        }
        tocsin_outbox_discard(mix->outbox, effect, free_insert);
    }
    size_t count = 0;
    for (tocsin_insert_state *effect = bus->inserts; effect; effect = effect->next) {
        const bool is_wanted = effect->gone_frame == TOCSIN_NEVER;
        slots[count++] =
            (tocsin_graph_insert){&effect->insert, effect->side_chain && is_wanted ? &effect->side_chain->mixer : NULL};
        const tocsin_command fade_in = {TOCSIN_COMMAND_PRESENCE,     0, 0,
                                        {.insert = &effect->insert}, 1, fade_frames(mix)};
        if (!effect->is_told)
            tocsin_outbox_stage(mix->outbox, fade_in, TOCSIN_NOW);
        effect->is_told = true;
        if (!is_wanted)
            *sweep_frame = TOCSIN_MAX(*sweep_frame, effect->gone_frame);
    }
    return count;
}

void tocsin_inserts_free(const tocsin_context *context, tocsin_insert_state *list) {
    for (tocsin_insert_state *next = NULL; list; list = next) {
        next = list->next;
        free_insert(context, list);
    }
}
