#include "engine/mix/output.h"

#include "base/text.h"
#include "engine/mix/mix.h"

#include <string.h>

static void free_decoder(const tocsin_context *context, void *decoder) {
    tocsin_binaural_destroy(context, decoder);
}

static tocsin_result make_decoder(const tocsin_mix *mix, const char *sofa_path, tocsin_binaural **decoder) {
    tocsin_hrtf *hrtf = NULL;
    tocsin_failure failure;
    if (tocsin_hrtf_read_path(mix->context, sofa_path, mix->time->rate_hz, &hrtf, &failure) != TOCSIN_OK)
        return tocsin_fail(mix->context, failure.result, TOCSIN_IN_FILE(sofa_path), "%s", failure.message);
    *decoder = tocsin_binaural_create(mix->context, &mix->outbox->mixer->kernels, hrtf);
    tocsin_hrtf_free(mix->context, hrtf);
    return *decoder ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

tocsin_result tocsin_mix_set_output(tocsin_mix *mix, tocsin_output output, const char *sofa_path, bool *changed) {
    *changed = false;
    tocsin_headphones *headphones = &mix->headphones;
    const bool is_binaural = output == TOCSIN_OUTPUT_HEADPHONES;
    const uint64_t sofa_id = sofa_path ? tocsin_name_hash(sofa_path, strlen(sofa_path)) : 0;
    const bool needs_decoder = is_binaural && (!headphones->decoder || sofa_id != headphones->sofa_id);
    if (mix->sent.graph && output == mix->output && !needs_decoder)
        return TOCSIN_OK;
    tocsin_binaural *decoder = headphones->decoder;
    const tocsin_result result = needs_decoder ? make_decoder(mix, sofa_path, &decoder) : TOCSIN_OK;
    if (result != TOCSIN_OK)
        return result;
    if (!tocsin_graph_send(mix, output, is_binaural ? decoder : NULL, true)) {
        if (needs_decoder)
            tocsin_binaural_destroy(mix->context, decoder);
        return tocsin_fail_memory(mix->context);
    }
    if (needs_decoder) {
        tocsin_outbox_discard(mix->outbox, headphones->decoder, free_decoder);
        *headphones = (tocsin_headphones){decoder, sofa_id};
    }
    mix->output = output;
    mix->channels = tocsin_output_bus_channels(output);
    *changed = true;
    return TOCSIN_OK;
}

void tocsin_output_free(tocsin_mix *mix) {
    tocsin_binaural_destroy(mix->context, mix->headphones.decoder);
}
