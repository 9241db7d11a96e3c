/* npc.txt: a keyword and its values on each line. */
#include "formats/npc/text.h"

#include "base/memory.h"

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

bool tocsin_npc_read_trait(tocsin_npc_text *text, tocsin_npc_traits *traits) {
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
