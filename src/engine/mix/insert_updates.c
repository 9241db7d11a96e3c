/* The bank's effects as their curves move and their files arrive. */
#include "effects/settings.h"
#include "engine/mix/insert_state.h"

/* An insert that had no files passed only its dry sound, which its successor goes on passing, so those two need no
 * fade. Any other fades out, as when its type changes. False if there is no memory. */
static bool hand_over(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *old) {
    tocsin_insert_state *state =
        tocsin_insert_wrap(mix, TOCSIN_INSERT_FROM_BANK, tocsin_effect_job_take(old->job, mix->context));
    if (!state || !tocsin_outbox_reserve(mix->outbox, tocsin_insert_tuning_commands(state) + 1, 0)) {
        tocsin_insert_destroy(mix->context, state);
        return false;
    }
    tocsin_effect_settings_copy(old->type, tocsin_insert_settings_of(old, TOCSIN_INSERT_WRITTEN),
                                tocsin_insert_settings_of(state, TOCSIN_INSERT_WRITTEN));
    tocsin_insert_tune(mix, state, tocsin_insert_settings_of(old, TOCSIN_INSERT_WANTED));
    state->place = old->place;
    state->name_id = old->name_id;
    state->side_chain = old->side_chain;
    state->files_id = old->job_files_id;
    if (!old->files_id && old->phase == TOCSIN_INSERT_RUNNING) {
        state->insert.input = tocsin_ramp_steady(1);
        tocsin_insert_enter(old, TOCSIN_INSERT_FADING_OUT);
        old->gone_frame = mix->time->now;
    } else {
        tocsin_insert_dismiss(mix, old);
    }
    tocsin_insert_add(mix, bus, state);
    return true;
}

/* An insert goes on as it is until one with the bank's files has been made. Returns whether it is still waiting. */
static bool follow_files(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_insert_state *state) {
    const tocsin_written_effect *written = &bus->written->effects[state->place];
    if (state->job && state->job_files_id != written->files_id)
        tocsin_insert_drop_job(state);
    if (state->files_id == written->files_id)
        return false;
    if (!state->job) {
        const tocsin_effect_desc desc = tocsin_insert_describe(
            mix, state->type, tocsin_insert_settings_of(state, TOCSIN_INSERT_SENT), state->channels);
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
    tocsin_insert_drop_job(state);
    return false;
}

static float read_parameter(const void *mix, const tocsin_parameter *parameter) {
    return tocsin_parameter_value(mix, parameter, NULL);
}

static void follow_curves(tocsin_mix *mix, tocsin_insert_state *state, const tocsin_curves *const *curves) {
    float *settings = tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH);
    for (uint32_t i = 0; i < state->type->setting_count; i++)
        settings[i] = curves && curves[i] ? tocsin_curves_value(curves[i], read_parameter, mix)
                                          : tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED)[i];
    if (!tocsin_effect_settings_equal(state->type, settings, tocsin_insert_settings_of(state, TOCSIN_INSERT_SENT))) {
        if (!tocsin_outbox_reserve(mix->outbox, tocsin_insert_tuning_commands(state), 0)) {
            state->is_curved = true;
            return;
        }
        tocsin_insert_send_settings(mix, state, settings);
    }
    state->is_curved = curves != NULL;
}

/* Returns whether the bus needs the next update too. */
static bool update_bus(tocsin_mix *mix, tocsin_bus_state *bus, bool must_bind) {
    if (must_bind && !tocsin_inserts_bind(mix, bus, mix->channels))
        return true;
    bool goes_on = false;
    for (tocsin_insert_state *state = bus->inserts; (state = tocsin_insert_next_wanted(state, TOCSIN_INSERT_FROM_BANK));
         state = state->next) {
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
            const tocsin_insert_state *state = tocsin_insert_find_at(bus, place);
            count += bus->written->effects[place].files_id != (state ? state->files_id : 0);
        }
    }
    return count;
}
