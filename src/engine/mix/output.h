/* The speakers that the mix is made for, and the decoder for headphones. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_OUTPUT_H
#define TOCSIN_ENGINE_MIX_OUTPUT_H

#include "engine/mix/types.h"
#include "mixer/bus.h"

typedef struct tocsin_headphones {
    tocsin_binaural *decoder; /* kept once it is made, since that is slow */
    uint64_t sofa_id;         /* the hash of the path of its HRTF, or 0 for the built-in one */
} tocsin_headphones;

/* Sends the mixer a graph for `output`, which must be one of the enum. Reading an HRTF is slow. `*changed` says whether
 * a graph was sent: placements for the old output must then be kept apart from those for the new, and every voice be
 * placed again. A failure is reported and changes nothing. */
tocsin_result tocsin_mix_set_output(tocsin_mix *mix, tocsin_output output, const char *sofa_path, bool *changed);

/* ---- For the module's own files ---- */

void tocsin_output_free(tocsin_mix *mix);

#endif
