/* One effect of any type, as it runs on a bus.
 *
 * Create and destroy on any thread but the mixer's. The rest is for one thread at a time, and never allocates or locks.
 */
#ifndef TOCSIN_EFFECTS_EFFECT_H
#define TOCSIN_EFFECTS_EFFECT_H

#include "effects/type.h"

/* Only effect.c writes it. */
typedef struct tocsin_effect {
    const tocsin_effect_type *type;
    void *state;
    void (*release)(void *state);
    const tocsin_kernels *checker; /* with which its samples are made finite; or NULL */
    uint32_t channels;
    size_t bytes;                    /* of its one allocation; never changes, so any thread may read it */
    tocsin_effect_activity activity; /* after the last block */
    float settings[];
} tocsin_effect;

/* `desc->settings` are taken as tocsin_effect_set takes them, and NULL `files` as empty ones. NULL if the allocator
 * refuses. */
tocsin_effect *tocsin_effect_create(const tocsin_context *context, const tocsin_effect_desc *desc);
/* `effect` may be NULL. Its type is not touched, and may have gone. */
void tocsin_effect_destroy(const tocsin_context *context, tocsin_effect *effect);

/* Gives it a value for each setting, clamped to its range. NaN means the initial value, and NULL all the initial ones.
 * The type hears of it only if something has changed. */
void tocsin_effect_set(tocsin_effect *effect, const float *settings);

void tocsin_effect_process(tocsin_effect *effect, const tocsin_effect_block *block);

#endif
