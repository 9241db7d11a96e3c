/* A type: npc.txt and animations.txt. */
#include "bank/bank.h"
#include "npc/folder.h"
#include "npc/world.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

tocsin_npc_type tocsin_npc_type_defaults(void) {
    return (tocsin_npc_type){.struct_bytes = sizeof(tocsin_npc_type),
                             .traits = {.sight_range = 1024,
                                        .hearing_range = 1330,
                                        .friend_range = 512,
                                        .roam_range = 128,
                                        .reach = 48,
                                        .attack_ms = 1000,
                                        .patience_ms = 15000}};
}

tocsin_result tocsin_npc_parse_file(const tocsin_context *context, const tocsin_file *file,
                                    bool (*parse)(tocsin_npc_text *text, void *result), void *result) {
    tocsin_npc_text text = {0};
    char *data = NULL, name[1024];
    size_t bytes = 0;
    const bool read =
        tocsin_file_read(context, file, TOCSIN_NPC_MOST_FILE_BYTES, &data, &bytes, &text.failure) == TOCSIN_OK &&
        tocsin_npc_text_start(&text, data, bytes) && parse(&text, result);
    tocsin_free(context, data);
    if (read)
        return TOCSIN_OK;
    text.where.file = tocsin_file_describe(file, name, sizeof name);
    return tocsin_fail(context, text.failure.result, text.where, "%s", text.failure.message);
}

static bool parse_traits(tocsin_npc_text *text, void *traits) {
    while (text->next.kind != TOCSIN_TOKEN_END)
        if (!tocsin_npc_read_trait(text, traits))
            return false;
    return true;
}

static bool parse_animations(tocsin_npc_text *text, void *type) {
    return tocsin_npc_read_animations(text, type);
}

static const tocsin_file *find_file(const tocsin_bank *bank, const char *type_name, const char *name) {
    char path[2 * TOCSIN_NPC_NAME_BYTES];
    snprintf(path, sizeof path, TOCSIN_NPC_FOLDER "%s/%s", type_name, name);
    return tocsin_bank_find_file(bank, path);
}

tocsin_result tocsin_npc_type_load(const tocsin_context *context, const tocsin_bank *bank, const char *name,
                                   tocsin_npc_type *type) {
    tocsin_npc_type read = tocsin_npc_type_defaults();
    if (!bank || !name || strlen(name) >= sizeof read.name)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an NPC's type needs a bank, and a name of at most %d bytes", TOCSIN_NPC_NAME_BYTES - 1);
    memcpy(read.name, name, strlen(name) + 1);
    const tocsin_file *animations = find_file(bank, name, TOCSIN_NPC_ANIMATIONS);
    if (!animations)
        animations = find_file(bank, name, TOCSIN_NPC_OLD_ANIMATIONS);
    if (!animations)
        return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                           "there is no NPC type \"%s\": no source has " TOCSIN_NPC_FOLDER "%s/" TOCSIN_NPC_ANIMATIONS,
                           name, name);
    tocsin_result result = tocsin_npc_parse_file(context, animations, parse_animations, &read);
    const tocsin_file *traits = find_file(bank, name, "npc.txt");
    if (result == TOCSIN_OK && traits)
        result = tocsin_npc_parse_file(context, traits, parse_traits, &read.traits);
    if (result == TOCSIN_OK)
        *type = read;
    return result;
}

tocsin_npc_frame tocsin_npc_frame_at(const tocsin_npc_animation *animation, uint64_t elapsed_ms) {
    const uint32_t frames = TOCSIN_MAX(animation->frames, 1), looping = TOCSIN_MIN(animation->looping_frames, frames);
    const double shown = fmax(floor((double)elapsed_ms * animation->frames_per_second / 1000), 0);
    tocsin_npc_frame frame = {.finished = shown >= frames && !looping};
    if (shown < frames)
        frame.step = (uint32_t)shown;
    else
        frame.step = looping ? frames - looping + (uint32_t)fmod(fmin(shown, 0x1p53) - frames, looping) : frames - 1;
    frame.model_frame = animation->first_frame + (animation->backwards ? frames - 1 - frame.step : frame.step);
    return frame;
}
