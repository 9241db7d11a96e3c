#include "engine/mix/mix.h"

void tocsin_mix_init(tocsin_mix *mix, const tocsin_context *context, const tocsin_time *time, tocsin_outbox *outbox) {
    mix->context = context;
    mix->time = time;
    mix->outbox = outbox;
    mix->channels = tocsin_output_bus_channels(mix->output);
}

void tocsin_mix_stop(tocsin_mix *mix) {
    for (size_t i = 0; i < mix->buses.all.count; i++)
        tocsin_inserts_cancel(mix->buses.all.items[i]->inserts);
    tocsin_effect_loader_stop(&mix->effect_loader);
}

void tocsin_mix_free(tocsin_mix *mix) {
    tocsin_graph_free(mix);
    for (size_t i = 0; i < mix->buses.all.count; i++)
        tocsin_inserts_free(mix->context, mix->buses.all.items[i]->inserts);
    tocsin_inserts_free(mix->context, mix->unused_inserts);
    tocsin_reverbs_free(mix);
    tocsin_buses_free(mix);
    tocsin_followers_free(mix);
    tocsin_levels_free(mix);
    tocsin_parameters_free(mix->context, &mix->parameters);
    tocsin_output_free(mix);
}

tocsin_result tocsin_mix_bind(tocsin_mix *mix, const tocsin_bank *bank) {
    tocsin_parameters fresh = {0};
    const tocsin_result result =
        tocsin_parameters_prepare(mix, bank, &fresh) ? tocsin_buses_bind(mix, bank) : tocsin_fail_memory(mix->context);
    if (result == TOCSIN_OK) {
        tocsin_parameters_bind(mix, bank, &fresh);
        tocsin_followers_bind(mix);
        tocsin_levels_bind(mix, bank);
        mix->bank = bank;
        mix->inserts_need_update = true;
    }
    tocsin_parameters_free(mix->context, &fresh);
    return result;
}

void tocsin_mix_update(tocsin_mix *mix) {
    tocsin_followers_update(mix);
    tocsin_inserts_tune_night_mode(mix);
    if (mix->inserts_need_update)
        tocsin_inserts_update(mix);
    tocsin_graph_update(mix);
    tocsin_inserts_free_unused(mix);
    if (mix->levels_changed)
        tocsin_levels_update(mix);
    mix->parameters.has_jumped = false;
    tocsin_buses_update(mix);
}
