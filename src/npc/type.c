/* A type: npc.txt and animations.txt. */
#include "bank/bank.h"
#include "npc/folder.h"
#include "npc/world.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

tocsin_npc_type tocsin_npc_type_defaults(void) {
    return (tocsin_npc_type){.traits = {.sight_range = 1024,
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

static bool read_group(tocsin_npc_text *text, tocsin_npc_group *group) {
    const tocsin_token word = text->next;
    if (!tocsin_token_is(&word, "monster") && !tocsin_token_is(&word, "neutral"))
        return tocsin_npc_text_expect(text, "monster or neutral");
    *group = tocsin_token_is(&word, "monster") ? TOCSIN_NPC_MONSTER : TOCSIN_NPC_NEUTRAL;
    tocsin_npc_text_take(text);
    return true;
}

static bool read_units(tocsin_npc_text *text, const char *what, double least, float *value) {
    double number = 0;
    const bool read = tocsin_npc_text_number(text, what, least, TOCSIN_NPC_MOST_UNITS, &number);
    *value = (float)number;
    return read;
}

static bool read_ms(tocsin_npc_text *text, uint32_t *value) {
    int32_t whole = 0;
    const bool read = tocsin_npc_text_whole(text, "milliseconds", 0, 1000000000, &whole);
    *value = (uint32_t)whole;
    return read;
}

static bool read_trait(tocsin_npc_text *text, tocsin_npc_traits *traits) {
    static const char *const keywords[] = {"sight", "hearing", "friends", "roam",    "reach",
                                           "group", "muzzle",  "attack",  "patience"};
    float *const ranges[] = {&traits->sight_range, &traits->hearing_range, &traits->friend_range, &traits->roam_range,
                             &traits->reach};
    const tocsin_token word = text->next;
    size_t found = 0;
    while (found < TOCSIN_COUNT(keywords) && !tocsin_token_is(&word, keywords[found]))
        found++;
    if (found == TOCSIN_COUNT(keywords))
        return tocsin_npc_text_expect(text, "group, muzzle, sight, hearing, friends, roam, reach, attack or patience");
    tocsin_npc_text_begin_row(text);
    tocsin_npc_text_take(text);
    if (found < TOCSIN_COUNT(ranges))
        return read_units(text, "a distance", 0, ranges[found]);
    if (tocsin_token_is(&word, "group"))
        return read_group(text, &traits->group);
    if (tocsin_token_is(&word, "muzzle"))
        return read_units(text, "the distance ahead", -TOCSIN_NPC_MOST_UNITS, &traits->muzzle_ahead) &&
               read_units(text, "the distance to the right", -TOCSIN_NPC_MOST_UNITS, &traits->muzzle_right) &&
               read_units(text, "the distance up", -TOCSIN_NPC_MOST_UNITS, &traits->muzzle_up);
    return read_ms(text, tocsin_token_is(&word, "attack") ? &traits->attack_ms : &traits->patience_ms);
}

static bool parse_traits(tocsin_npc_text *text, void *traits) {
    while (text->next.kind != TOCSIN_TOKEN_END)
        if (!read_trait(text, traits))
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
