#include "effects/callbacks.h"

#include "base/memory.h"

typedef struct callback_type {
    tocsin_effect_type type;
    tocsin_effect_callbacks callbacks;
} callback_type;

static size_t state_bytes(const tocsin_effect_desc *desc) {
    return sizeof *desc;
}

/* The game cannot say when its effect is silent, so it is never idle. */
static tocsin_effect_activity init(void *state, const tocsin_effect_desc *desc) {
    *(tocsin_effect_desc *)state = *desc;
    return TOCSIN_EFFECT_ACTIVE;
}

static tocsin_effect_activity process(void *state, const tocsin_effect_block *block) {
    const tocsin_effect_desc *desc = state;
    const tocsin_effect_callbacks *callbacks = desc->type->user;
    callbacks->process(callbacks->user, block->planes, desc->channels, block->frames);
    return TOCSIN_EFFECT_ACTIVE;
}

tocsin_effect_type *tocsin_callback_type_create(const tocsin_context *context,
                                                const tocsin_effect_callbacks *callbacks) {
    callback_type *made = tocsin_allocate(context, 1, sizeof *made);
    if (!made)
        return NULL;
    made->callbacks = *callbacks;
    made->type = (tocsin_effect_type){
        .name = "", .user = &made->callbacks, .state_bytes = state_bytes, .init = init, .process = process};
    return &made->type;
}

void tocsin_callback_type_destroy(const tocsin_context *context, tocsin_effect_type *type, bool releases) {
    const tocsin_effect_callbacks *callbacks = type ? type->user : NULL;
    if (releases && callbacks && callbacks->release)
        callbacks->release(callbacks->user);
    tocsin_free(context, type);
}
