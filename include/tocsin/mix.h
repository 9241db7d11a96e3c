/* Steering the mix: parameters, snapshots, effects, the output, and languages. docs/mix.md says how each is defined.
 * Any thread; everything takes effect at the next tocsin_update. */
#ifndef TOCSIN_MIX_H
#define TOCSIN_MIX_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

/* Moves a `<parameter>` to a value, over its `smoothing`. An emitter's own value goes over the global one, which a
 * handle of 0 sets. The built-in `occlusion`, from 0 to 1, is for emitters alone. */
TOCSIN_API tocsin_result tocsin_set_parameter(tocsin_engine *engine, tocsin_emitter emitter, const char *name,
                                              float value);

/* Blends a `<snapshot>` in or out, over its fades. A weight is from 0, off, to 1. */
TOCSIN_API tocsin_result tocsin_set_snapshot(tocsin_engine *engine, const char *name, float weight);

/* Glides an effect of a bus to other settings, spelt as in the XML: "preset=cave wet=0.5". `effect` is its name or its
 * kind. They hold until its definition changes. */
TOCSIN_API tocsin_result tocsin_set_effect(tocsin_engine *engine, const char *bus, const char *effect,
                                           const char *settings);

typedef struct tocsin_effect_callbacks {
    size_t struct_bytes; /* sizeof(tocsin_effect_callbacks) */
    void *user;
    /* Changes the samples in place, on the mixer's thread, so it must not block. There is one plane for each speaker;
     * for headphones there are 18: left, right, first-order ambisonics in ACN order and N3D scaling, and 12 that refine
     * it for each ear, and must be treated as it is. */
    void (*process)(void *user, float *const *planes, uint32_t channels, size_t frames);
    /* Optional: called within some later call on the engine, once `process` will not be called again. It must not call
     * the engine. */
    void (*release)(void *user);
} tocsin_effect_callbacks;

/* Fades an effect of the game's own in on a bus, after those of the XML, in place of any that it had under that name.
 * NULL `callbacks` fade that one out. */
TOCSIN_API tocsin_result tocsin_set_own_effect(tocsin_engine *engine, const char *bus, const char *name,
                                               const tocsin_effect_callbacks *callbacks);

/* Narrows the dynamic range, so that quiet sounds are heard without loud ones waking the house. */
TOCSIN_API tocsin_result tocsin_set_night_mode(tocsin_engine *engine, bool on);

/* Mixes for another output, after a dip of 7 ms; effects lose their tails. `sofa_path` is the HRTF for headphones, or
 * NULL for the one built in; reading one takes about half a second. If the call fails, nothing changes.
 * tocsin_render goes on writing as many channels as before, and folds the mix into them, until tocsin_set_channels. The
 * device library does that by itself. */
TOCSIN_API tocsin_result tocsin_set_output(tocsin_engine *engine, tocsin_output output, const char *sofa_path);

/* How many speakers the present output has. Any thread. */
TOCSIN_API uint32_t tocsin_get_speakers(const tocsin_engine *engine);

/* Sets what tocsin_get_channels says: 1, 2, 6 or 8. The thread that renders, between renders. */
TOCSIN_API bool tocsin_set_channels(tocsin_engine *engine, uint32_t channels);

/* Each is a list of languages, the preferred first, such as "pt-BR en"; "pt-BR" falls back on "pt" by itself. Files and
 * captions are chosen by `when="language=pt"`. NULL `captions` means the same as `files`. */
TOCSIN_API tocsin_result tocsin_set_language(tocsin_engine *engine, const char *files, const char *captions);

TOCSIN_END_DECLS

#endif
