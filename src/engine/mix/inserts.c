#include "engine/mix/inserts.h"

#include "base/assert.h"
#include "base/text.h"
#include "effects/callbacks.h"
#include "effects/compressor.h"
#include "effects/settings.h"
#include "engine/mix/mix.h"
#include "engine/mix/night.h"

#include <string.h>

#define FADE_SECONDS 0.03
/* An effect is retired this long after it was told to fade out, which leaves time for the command to arrive. */
#define LINGER_SECONDS 1
/* Giving memory back to the system takes time in proportion to its size. */
#define MOST_FREED_BYTES ((size_t)2 << 20)

/* In the order in which they run. */
typedef enum insert_origin {
    FROM_BANK,
    FROM_GAME,
    FROM_NIGHT_MODE,
} insert_origin;

typedef enum insert_phase {
    NEW,        /* wanted, but in no graph yet */
    RUNNING,    /* wanted, and in the latest graph */
    FADING_OUT, /* in the latest graph, until `gone_frame` */
    CANCELLED,  /* dismissed before any graph had it */
    RETIRED,    /* off its bus, but the mixer may still have an older graph */
    UNUSED,     /* waiting to be freed */
} insert_phase;

/* The arrays of settings that follow an insert's state. */
enum {
    WRITTEN, /* what the bank last gave it */
    WANTED,  /* the same, with the game's changes */
    SENT,    /* what the mixer has been told: the same, but where a curve says otherwise */
    SCRATCH, /* a call's changes, until all of them are known to be right */
    MIXERS,  /* where the mixer gathers them */
    ARRAY_COUNT
};

struct tocsin_insert_state {
    tocsin_insert insert;      /* the mixer's, but for the pointers, which never change */
    tocsin_insert_state *next; /* on its bus, or among the unused */
    tocsin_mix *mix;           /* set when it retires */
    const tocsin_effect_type *type;
    tocsin_effect_type *owned_type; /* the type, if it was made for this insert alone; or NULL */
    insert_origin origin;
    insert_phase phase;
    uint32_t place; /* among those that the bank gives the bus */
    uint32_t channels;
    uint64_t name_id;
    tocsin_bus_state *side_chain; /* or NULL */
    int64_t gone_frame;
    bool is_curved;
    uint64_t files_id;      /* of the files that it was made with; 0 for none */
    tocsin_effect_job *job; /* that is making its successor, with the files of `job_files_id`; or NULL */
    uint64_t job_files_id;
    float settings[];
};

/* ---- One insert ---- */

static float *settings_of(tocsin_insert_state *state, size_t array) {
    return state->settings + array * state->type->setting_count;
}

static uint64_t id_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

static bool is_wanted(const tocsin_insert_state *state) {
    return state->phase == NEW || state->phase == RUNNING;
}

static void enter(tocsin_insert_state *state, insert_phase phase) {
    TOCSIN_ASSERT(phase == UNUSED       ? state->phase == RETIRED
                  : phase == RETIRED    ? state->phase < RETIRED
                  : phase == FADING_OUT ? state->phase == RUNNING
                                        : state->phase == NEW);
    state->phase = phase;
}

static tocsin_effect_desc describe(const tocsin_mix *mix, const tocsin_effect_type *type, const float *settings,
                                   uint32_t channels) {
    return (tocsin_effect_desc){
        sizeof(tocsin_effect_desc), type, &mix->outbox->mixer->kernels, mix->time->rate_hz, channels, settings, NULL};
}

/* A new insert, on no bus yet. It takes the effect, which may be NULL. NULL if there is no memory. */
static tocsin_insert_state *wrap(const tocsin_mix *mix, insert_origin origin, tocsin_effect *effect) {
    tocsin_insert_state *state =
        effect ? tocsin_allocate(mix->context, 1,
                                 sizeof *state + sizeof(float) * effect->type->setting_count * ARRAY_COUNT)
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
    for (size_t array = 0; array < ARRAY_COUNT; array++)
        tocsin_effect_settings_copy(type, effect->settings, settings_of(state, array));
    state->insert.settings = settings_of(state, MIXERS);
    state->insert.output = tocsin_ramp_steady(1);
    return state;
}

/* The same with a new effect, whose files are empty. */
static tocsin_insert_state *make(const tocsin_mix *mix, insert_origin origin, const tocsin_effect_type *type,
                                 const float *settings, uint32_t channels) {
    const tocsin_effect_desc desc = describe(mix, type, settings, channels);
    return wrap(mix, origin, tocsin_effect_create(mix->context, &desc));
}

static void drop_job(tocsin_insert_state *state) {
    tocsin_effect_job_release(state->job);
    state->job = NULL;
}

static void destroy(const tocsin_context *context, tocsin_insert_state *state) {
    if (!state)
        return;
    tocsin_effect_destroy(context, state->insert.effect);
    tocsin_callback_type_destroy(context, state->owned_type, true);
    tocsin_free(context, state);
}

static void add(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *state) {
    tocsin_insert_state **link = &bus->inserts;
    while (*link &&
           ((*link)->origin < state->origin || ((*link)->origin == state->origin && (*link)->place <= state->place)))
        link = &(*link)->next;
    state->next = *link;
    *link = state;
    mix->graph_changed = true;
}

/* Room for the commands of these five must have been reserved: one each, or `tuning_commands` for the last two. */

static void stage(tocsin_mix *mix, tocsin_command command) {
    TOCSIN_ASSERT(mix->outbox->staged.count < mix->outbox->staged.capacity);
    tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
}

static void fade(tocsin_mix *mix, tocsin_insert_state *state, float presence) {
    stage(mix, (tocsin_command){.kind = TOCSIN_COMMAND_PRESENCE,
                                .on.insert = &state->insert,
                                .value = presence,
                                .frames = tocsin_time_frames(mix->time, FADE_SECONDS)});
}

static void dismiss(tocsin_mix *mix, tocsin_insert_state *state) {
    if (state->phase == RUNNING)
        fade(mix, state, 0);
    enter(state, state->phase == RUNNING ? FADING_OUT : CANCELLED);
    state->gone_frame = mix->time->now + tocsin_time_frames(mix->time, LINGER_SECONDS);
    mix->graph_changed = true;
}

static void send_settings(tocsin_mix *mix, tocsin_insert_state *state, const float *settings) {
    float *sent = settings_of(state, SENT);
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

/* The update puts the curves back over these, in the same batch. */
static void tune(tocsin_mix *mix, tocsin_insert_state *state, const float *settings) {
    tocsin_effect_settings_copy(state->type, settings, settings_of(state, WANTED));
    send_settings(mix, state, settings);
}

static size_t tuning_commands(const tocsin_insert_state *state) {
    return state->type->setting_count + 1;
}

/* The first from `state` on that is wanted and of that origin, or NULL. */
static tocsin_insert_state *next_wanted(tocsin_insert_state *state, insert_origin origin) {
    while (state && (state->origin != origin || !is_wanted(state)))
        state = state->next;
    return state;
}

/* ---- The bank's effects ---- */

/* An effect is kept, with its tail, for the next of its type in the bank. Puts those in `kept`, by their new places,
 * and returns the most commands that binding can need. */
static size_t match(const tocsin_bus_state *bus, uint32_t count, tocsin_insert_state **kept) {
    size_t commands = 0;
    uint32_t first_free = 0;
    for (tocsin_insert_state *state = bus->inserts; (state = next_wanted(state, FROM_BANK)); state = state->next) {
        uint32_t place = first_free;
        while (place < count && bus->written->effects[place].type != state->type)
            place++;
        if (place < count) {
            kept[place] = state;
            first_free = place + 1;
        }
        commands += tuning_commands(state);
    }
    return commands;
}

/* One that is dismissed fades out where it was: straight after the last one before it that is kept. */
static void dismiss_unmatched(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t count,
                              tocsin_insert_state *const *kept) {
    uint32_t first_free = 0;
    for (tocsin_insert_state *state = bus->inserts; (state = next_wanted(state, FROM_BANK)); state = state->next) {
        uint32_t place = first_free;
        while (place < count && kept[place] != state)
            place++;
        state->place = place < count ? place : first_free;
        if (place < count)
            first_free = place + 1;
        else
            dismiss(mix, state);
    }
}

/* The game's changes to the settings hold until the bank's own differ. */
static void follow_written(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t place, tocsin_insert_state *state) {
    const tocsin_written_effect *written = &bus->written->effects[place];
    const float *settings = tocsin_bus_effect_settings(bus, bus->written, place);
    mix->inserts_need_update |= written->curves || written->files_id != state->files_id;
    state->place = place;
    state->name_id = id_of(written->name);
    state->side_chain = written->side_chain ? tocsin_mix_bus(mix, written->side_chain) : NULL;
    if (!tocsin_effect_settings_equal(state->type, settings_of(state, WRITTEN), settings)) {
        tocsin_effect_settings_copy(state->type, settings, settings_of(state, WRITTEN));
        tune(mix, state, settings);
    }
}

bool tocsin_inserts_bind(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels) {
    const uint32_t count = bus->written ? bus->written->effect_count : 0;
    tocsin_insert_state *kept[TOCSIN_MAX_EFFECTS] = {NULL}, *made[TOCSIN_MAX_EFFECTS] = {NULL};
    if (!tocsin_outbox_reserve(mix->outbox, match(bus, count, kept), 0))
        return false;
    for (uint32_t place = 0; place < count; place++) {
        if (kept[place])
            continue;
        made[place] = make(mix, FROM_BANK, bus->written->effects[place].type,
                           tocsin_bus_effect_settings(bus, bus->written, place), channels);
        if (!made[place]) {
            while (place--)
                destroy(mix->context, made[place]);
            return false;
        }
    }
    dismiss_unmatched(mix, bus, count, kept);
    for (uint32_t place = 0; place < count; place++) {
        if (kept[place])
            follow_written(mix, bus, place, kept[place]);
        if (made[place]) {
            follow_written(mix, bus, place, made[place]);
            add(mix, bus, made[place]);
        }
    }
    return true;
}

bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus) {
    for (tocsin_insert_state *state = bus->inserts; state; state = state->next)
        if (is_wanted(state) && state->type->is_diffuse && !state->is_curved &&
            state->type->is_diffuse(settings_of(state, WANTED)))
            return true;
    return false;
}

static tocsin_insert_state *find_at(const tocsin_bus_state *bus, uint32_t place) {
    tocsin_insert_state *state = bus->inserts;
    while ((state = next_wanted(state, FROM_BANK)) && state->place != place)
        state = state->next;
    return state;
}

tocsin_insert_settings tocsin_inserts_get_settings(const tocsin_bus_state *bus, uint32_t place) {
    tocsin_insert_state *state = find_at(bus, place);
    if (!state)
        return (tocsin_insert_settings){0};
    return (tocsin_insert_settings){state->type, settings_of(state, WRITTEN), settings_of(state, WANTED),
                                    settings_of(state, SCRATCH)};
}

static bool take_scratch(tocsin_mix *mix, tocsin_insert_state *state) {
    if (!tocsin_outbox_reserve(mix->outbox, tuning_commands(state), 0))
        return false;
    tune(mix, state, settings_of(state, SCRATCH));
    return true;
}

bool tocsin_inserts_take_scratch(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t place) {
    return take_scratch(mix, find_at(bus, place));
}

/* ---- The game's calls ---- */

tocsin_result tocsin_mix_set_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *effect, const char *settings) {
    /* The bank may have changed since the last update. */
    if (!tocsin_inserts_bind(mix, bus, mix->channels))
        return tocsin_fail_memory(mix->context);
    const uint64_t name_id = id_of(effect);
    tocsin_insert_state *state = bus->inserts;
    while ((state = next_wanted(state, FROM_BANK)) && state->name_id != name_id &&
           !tocsin_name_equals(state->type->name, effect))
        state = state->next;
    if (!state)
        return tocsin_fail(mix->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "the bus \"%s\" has no effect \"%s\"",
                           bus->name, effect);
    float *changed = settings_of(state, SCRATCH);
    tocsin_effect_settings_copy(state->type, settings_of(state, WANTED), changed);
    tocsin_failure failure;
    if (tocsin_effect_settings_read(state->type, settings, changed, &failure) != TOCSIN_OK)
        return tocsin_fail(mix->context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    return take_scratch(mix, state) ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

/* If this fails the game keeps its `user`, and so `release` is not called. */
static tocsin_insert_state *make_own(const tocsin_mix *mix, const tocsin_effect_callbacks *callbacks,
                                     uint64_t name_id) {
    tocsin_effect_type *type = tocsin_callback_type_create(mix->context, callbacks);
    tocsin_insert_state *state = type ? make(mix, FROM_GAME, type, NULL, mix->channels) : NULL;
    if (!state) {
        tocsin_callback_type_destroy(mix->context, type, false);
        return NULL;
    }
    state->owned_type = type;
    state->name_id = name_id;
    return state;
}

tocsin_result tocsin_mix_set_own_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *name,
                                        const tocsin_effect_callbacks *callbacks) {
    if (callbacks && (callbacks->struct_bytes < sizeof *callbacks || !callbacks->process))
        return tocsin_fail(mix->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an effect needs its `struct_bytes` and its `process`");
    const uint64_t name_id = id_of(name);
    tocsin_insert_state *old = bus->inserts, *made = NULL;
    while ((old = next_wanted(old, FROM_GAME)) && old->name_id != name_id)
        old = old->next;
    if (!tocsin_outbox_reserve(mix->outbox, 1, 0) || (callbacks && !(made = make_own(mix, callbacks, name_id))))
        return tocsin_fail_memory(mix->context);
    if (made)
        add(mix, bus, made);
    if (old)
        dismiss(mix, old);
    return TOCSIN_OK;
}

tocsin_result tocsin_mix_set_night_mode(tocsin_mix *mix, bool on) {
    tocsin_bus_state *master = mix->buses.by_index[0];
    tocsin_insert_state *old = next_wanted(master->inserts, FROM_NIGHT_MODE);
    if (on && !old) {
        float night_settings[TOCSIN_COMPRESSOR_SETTINGS];
        tocsin_night_settings(mix, night_settings);
        tocsin_insert_state *made = make(mix, FROM_NIGHT_MODE, &tocsin_compressor, night_settings, mix->channels);
        if (!made)
            return tocsin_fail_memory(mix->context);
        add(mix, master, made);
    } else if (old && !on) {
        if (!tocsin_outbox_reserve(mix->outbox, 1, 0))
            return tocsin_fail_memory(mix->context);
        dismiss(mix, old);
    }
    return TOCSIN_OK;
}

void tocsin_inserts_tune_night_mode(tocsin_mix *mix) {
    tocsin_insert_state *state = next_wanted(mix->buses.by_index[0]->inserts, FROM_NIGHT_MODE);
    if (!state)
        return;
    tocsin_night_settings(mix, settings_of(state, SCRATCH));
    if (!tocsin_effect_settings_equal(state->type, settings_of(state, SCRATCH), settings_of(state, WANTED)))
        take_scratch(mix, state);
}

/* ---- Files and curves ---- */

/* An insert that had no files passed only its dry sound, which its successor goes on passing, so those two need no
 * fade. Any other fades out, as when its type changes. False if there is no memory. */
static bool hand_over(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *old) {
    tocsin_insert_state *state = wrap(mix, FROM_BANK, tocsin_effect_job_take(old->job, mix->context));
    if (!state || !tocsin_outbox_reserve(mix->outbox, tuning_commands(state) + 1, 0)) {
        destroy(mix->context, state);
        return false;
    }
    tocsin_effect_settings_copy(old->type, settings_of(old, WRITTEN), settings_of(state, WRITTEN));
    tune(mix, state, settings_of(old, WANTED));
    state->place = old->place;
    state->name_id = old->name_id;
    state->side_chain = old->side_chain;
    state->files_id = old->job_files_id;
    if (!old->files_id && old->phase == RUNNING) {
        state->insert.input = tocsin_ramp_steady(1);
        enter(old, FADING_OUT);
        old->gone_frame = mix->time->now;
    } else {
        dismiss(mix, old);
    }
    add(mix, bus, state);
    return true;
}

/* An insert goes on as it is until one with the bank's files has been made. Returns whether it is still waiting. */
static bool follow_files(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *state) {
    const tocsin_written_effect *written = &bus->written->effects[state->place];
    if (state->job && state->job_files_id != written->files_id)
        drop_job(state);
    if (state->files_id == written->files_id)
        return false;
    if (!state->job) {
        const tocsin_effect_desc desc = describe(mix, state->type, settings_of(state, SENT), state->channels);
        state->job_files_id = written->files_id;
        state->job = tocsin_effect_loader_begin(&mix->effect_loader, mix->context, &desc, written,
                                                mix->outbox->mixer->filters, mix->outbox->exactness);
    }
    if (!state->job || !tocsin_effect_job_is_done(state->job))
        return true;
    /* To try again would be to read the files in every update. */
    if (!hand_over(mix, bus, state)) {
        tocsin_report(mix->context, TOCSIN_SEVERITY_WARNING, written->node->where,
                      "out of memory: <%s> goes without its file", state->type->name);
        state->files_id = written->files_id;
    }
    drop_job(state);
    return false;
}

static float read_parameter(const void *mix, const tocsin_parameter *parameter) {
    return tocsin_parameter_value(mix, parameter, NULL);
}

static void follow_curves(tocsin_mix *mix, tocsin_insert_state *state, const tocsin_curves *const *curves) {
    float *settings = settings_of(state, SCRATCH);
    for (uint32_t i = 0; i < state->type->setting_count; i++)
        settings[i] =
            curves && curves[i] ? tocsin_curves_value(curves[i], read_parameter, mix) : settings_of(state, WANTED)[i];
    if (!tocsin_effect_settings_equal(state->type, settings, settings_of(state, SENT))) {
        if (!tocsin_outbox_reserve(mix->outbox, tuning_commands(state), 0)) {
            state->is_curved = true;
            return;
        }
        send_settings(mix, state, settings);
    }
    state->is_curved = curves != NULL;
}

/* Returns whether the bus needs the next update too. */
static bool update_bus(tocsin_mix *mix, tocsin_bus_state *bus, bool must_bind) {
    if (must_bind && !tocsin_inserts_bind(mix, bus, mix->channels))
        return true;
    bool goes_on = false;
    for (tocsin_insert_state *state = bus->inserts; (state = next_wanted(state, FROM_BANK)); state = state->next) {
        const tocsin_curves *const *curves = bus->written->effects[state->place].curves;
        if (curves || state->is_curved)
            follow_curves(mix, state, curves);
        goes_on |= state->is_curved;
        /* Its successor comes after it, and so gets its curves too. */
        goes_on |= follow_files(mix, bus, state);
    }
    return goes_on;
}

void tocsin_inserts_update(tocsin_mix *mix) {
    const bool must_bind = mix->graph_changed;
    bool goes_on = false;
    for (size_t i = 0; i < mix->buses.bound_count; i++)
        if (mix->buses.by_index[i]->written->effect_count)
            goes_on |= update_bus(mix, mix->buses.by_index[i], must_bind);
    mix->inserts_need_update = goes_on;
}

uint32_t tocsin_inserts_count_loading(const tocsin_mix *mix) {
    uint32_t count = 0;
    for (size_t i = 0; mix->inserts_need_update && i < mix->buses.bound_count; i++) {
        const tocsin_bus_state *bus = mix->buses.by_index[i];
        for (uint32_t place = 0; place < bus->written->effect_count; place++) {
            const tocsin_insert_state *state = find_at(bus, place);
            count += bus->written->effects[place].files_id != (state ? state->files_id : 0);
        }
    }
    return count;
}

/* ---- A new graph ---- */

size_t tocsin_inserts_count(const tocsin_bus_state *bus) {
    size_t count = 0;
    for (const tocsin_insert_state *state = bus->inserts; state; state = state->next)
        count++;
    return count;
}

bool tocsin_inserts_prepare(const tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t channels,
                            tocsin_insert_state **replacements) {
    for (tocsin_insert_state *state = bus->inserts; state; state = state->next) {
        if (!is_wanted(state) || state->channels == channels)
            continue;
        if (!(*replacements = make(mix, state->origin, state->type, settings_of(state, WANTED), channels)))
            return false;
        replacements = &(*replacements)->next;
    }
    return true;
}

/* The mix dips for a change of channels, so a replacement for one that was running needs no fade. */
static void take_over(tocsin_insert_state *replacement, tocsin_insert_state *old) {
    tocsin_effect_settings_copy(old->type, settings_of(old, WRITTEN), settings_of(replacement, WRITTEN));
    replacement->place = old->place;
    replacement->name_id = old->name_id;
    replacement->side_chain = old->side_chain;
    replacement->owned_type = old->owned_type;
    old->owned_type = NULL;
    if (old->phase == RUNNING) {
        replacement->insert.input = tocsin_ramp_steady(1);
        enter(replacement, RUNNING);
    }
}

/* The outbox calls this once the mixer has done with the insert. Hundreds may come at once, so freeing them waits. */
static void note_unused(const tocsin_context *context, void *memory) {
    tocsin_insert_state *state = memory;
    enter(state, UNUSED);
    tocsin_callback_type_destroy(context, state->owned_type, true);
    state->owned_type = NULL;
    state->next = state->mix->unused_inserts;
    state->mix->unused_inserts = state;
}

/* Takes an insert off its bus. */
static void retire(tocsin_mix *mix, tocsin_insert_state **link) {
    tocsin_insert_state *state = *link;
    *link = state->next;
    enter(state, RETIRED);
    drop_job(state);
    state->mix = mix;
    tocsin_outbox_discard(mix->outbox, state, note_unused);
}

size_t tocsin_inserts_commit(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels,
                             tocsin_insert_state *replacements, tocsin_graph_insert *slots, int64_t *sweep_frame) {
    size_t count = 0;
    for (tocsin_insert_state **link = &bus->inserts; *link;) {
        tocsin_insert_state *state = *link;
        if (replacements && is_wanted(state) && state->channels != channels) {
            tocsin_insert_state *replacement = replacements;
            replacements = replacement->next;
            take_over(replacement, state);
            mix->inserts_need_update = true;
            replacement->next = state->next;
            state->next = replacement;
        }
        if (state->channels != channels || state->phase == CANCELLED ||
            (state->phase == FADING_OUT && state->gone_frame <= mix->time->now)) {
            retire(mix, link);
            continue;
        }
        if (state->phase == NEW) {
            fade(mix, state, 1);
            enter(state, RUNNING);
        } else if (state->phase == FADING_OUT) {
            *sweep_frame = TOCSIN_MAX(*sweep_frame, state->gone_frame);
        }
        slots[count++] = (tocsin_graph_insert){
            &state->insert, state->side_chain && is_wanted(state) ? &state->side_chain->mixer : NULL};
        link = &state->next;
    }
    return count;
}

void tocsin_inserts_free_unused(tocsin_mix *mix) {
    for (size_t bytes = 0; mix->unused_inserts && bytes < MOST_FREED_BYTES;) {
        tocsin_insert_state *state = mix->unused_inserts;
        mix->unused_inserts = state->next;
        bytes += state->insert.effect->bytes;
        destroy(mix->context, state);
    }
}

void tocsin_inserts_cancel(tocsin_insert_state *list) {
    for (; list; list = list->next)
        drop_job(list);
}

void tocsin_inserts_free(const tocsin_context *context, tocsin_insert_state *list) {
    while (list) {
        tocsin_insert_state *next = list->next;
        destroy(context, list);
        list = next;
    }
}
