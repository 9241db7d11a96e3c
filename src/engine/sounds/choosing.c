#include "engine/sounds/choosing.h"

#include "base/memory.h"
#include "base/text.h"

/* ---- Cues ---- */

bool tocsin_cue_is(const tocsin_cue *cue, const char *text) {
    double id = 0;
    const char *end = tocsin_read_number(text, &id);
    return (end && !*end && id == cue->id) || (*text && tocsin_name_equals(cue->label, text));
}

static bool names_cue(const tocsin_choice *choice, const tocsin_cue *cue) {
    for (size_t i = 0; i < choice->entry_count; i++)
        if (!cue || tocsin_cue_is(cue, choice->entries[i]))
            return true;
    return false;
}

static bool layer_has_cue(const tocsin_layer *layer, const tocsin_condition_stack *conditions, const tocsin_cue *cue) {
    for (size_t i = 0; i < layer->choice_count; i++)
        if (tocsin_when_holds(layer->choices[i].when, conditions) && names_cue(&layer->choices[i], cue))
            return true;
    return layer->group && tocsin_group_has_cue(layer->group, conditions, cue);
}

bool tocsin_group_has_cue(const tocsin_group *group, const tocsin_condition_stack *conditions, const tocsin_cue *cue) {
    for (size_t i = 0; i < group->layer_count; i++)
        if (tocsin_when_holds(group->layers[i].when, conditions) && layer_has_cue(&group->layers[i], conditions, cue))
            return true;
    return false;
}

/* ---- Candidates ---- */

static inline bool fits(const tocsin_candidates *candidates, const tocsin_choice *choice) {
    return (!candidates->conditions || tocsin_when_holds(choice->when, candidates->conditions)) &&
           (!candidates->cue || names_cue(choice, candidates->cue));
}

static inline bool is_candidate(const tocsin_candidates *candidates, uint32_t index) {
    if (index < TOCSIN_MASKED_CHOICES)
        return candidates->mask >> index & 1;
    const tocsin_choice *choice = &candidates->layer->choices[index];
    return choice->when.count == candidates->term_count && choice->weight > 0 && fits(candidates, choice);
}

tocsin_candidates tocsin_candidates_of(const tocsin_layer *layer, const tocsin_condition_stack *conditions,
                                       const tocsin_cue *cue) {
    tocsin_candidates candidates = {.layer = layer, .conditions = conditions};
    candidates.cue = cue && layer_has_cue(layer, conditions, NULL) ? cue : NULL;
    for (uint32_t i = 0; i < layer->choice_count; i++) {
        const tocsin_choice *choice = &layer->choices[i];
        if (choice->when.count < candidates.term_count || !fits(&candidates, choice))
            continue;
        if (choice->when.count > candidates.term_count) {
            candidates.term_count = choice->when.count;
            candidates.count = 0;
            candidates.weight = 0;
            candidates.mask = 0;
        }
        if (choice->weight > 0 && !candidates.count++)
            candidates.first = i;
        candidates.weight += choice->weight;
        if (choice->weight > 0 && i < TOCSIN_MASKED_CHOICES)
            candidates.mask |= (uint64_t)1 << i;
    }
    return candidates;
}

uint64_t tocsin_group_choices_hash(const tocsin_group *group, const tocsin_condition_stack *conditions) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        if (!tocsin_when_holds(layer->when, conditions))
            continue;
        hash = tocsin_hash_pair(hash + i, layer->group ? tocsin_group_choices_hash(layer->group, conditions) : 0);
        const tocsin_candidates candidates = tocsin_candidates_of(layer, conditions, NULL);
        for (uint32_t k = 0; k < layer->choice_count; k++)
            hash = is_candidate(&candidates, k) ? tocsin_hash_pair(hash, k) : hash;
    }
    return hash;
}

/* ---- Orders ---- */

static uint32_t choose_by_weight(tocsin_random *random, const tocsin_candidates *candidates) {
    const tocsin_layer *layer = candidates->layer;
    double left = tocsin_random_unit(random) * candidates->weight;
    uint32_t chosen = 0;
    for (uint32_t i = candidates->first; i < layer->choice_count && left >= 0; i++) {
        if (is_candidate(candidates, i)) {
            chosen = i;
            left -= layer->choices[i].weight;
        }
    }
    return chosen;
}

static uint32_t choose_in_turn(const tocsin_candidates *candidates, const tocsin_picker *picker, bool backwards) {
    const uint32_t count = candidates->layer->choice_count;
    uint32_t at = picker->last ? (picker->last - 1) % count : backwards ? 0 : count - 1;
    do
        at = (at + (backwards ? count - 1 : 1)) % count;
    while (!is_candidate(candidates, at));
    return at;
}

/* One of those that are neither played nor the last, by reservoir; or the count of choices if there is none. */
static uint32_t choose_unplayed(tocsin_random *random, const tocsin_candidates *candidates,
                                const tocsin_picker *picker) {
    const uint32_t count = candidates->layer->choice_count;
    uint32_t chosen = count;
    for (uint32_t i = 0, seen = 0; i < count; i++)
        if (!picker->played[i] && i + 1 != picker->last && is_candidate(candidates, i) &&
            !tocsin_random_below(random, ++seen))
            chosen = i;
    return chosen;
}

static uint32_t choose_shuffled(const tocsin_context *context, tocsin_random *random,
                                const tocsin_candidates *candidates, tocsin_picker *picker) {
    const uint32_t count = candidates->layer->choice_count;
    if (picker->choice_count != count) {
        tocsin_free(context, picker->played);
        picker->played = tocsin_allocate(context, count, sizeof *picker->played);
        picker->choice_count = picker->played ? count : 0;
    }
    if (!picker->played)
        return choose_in_turn(candidates, picker, false);
    uint32_t chosen = choose_unplayed(random, candidates, picker);
    if (chosen == count) {
        for (uint32_t i = 0; i < count; i++)
            picker->played[i] &= !is_candidate(candidates, i);
        chosen = choose_unplayed(random, candidates, picker);
    }
    picker->played[chosen] = true;
    return chosen;
}

uint32_t tocsin_choose(const tocsin_context *context, tocsin_random *random, const tocsin_candidates *candidates,
                       tocsin_order order, tocsin_picker *picker) {
    uint32_t chosen = 0;
    if (candidates->count == 1)
        chosen = candidates->first;
    else if (!picker || order == TOCSIN_ORDER_RANDOM)
        chosen = choose_by_weight(random, candidates);
    else if (order == TOCSIN_ORDER_SHUFFLE)
        chosen = choose_shuffled(context, random, candidates, picker);
    else
        chosen = choose_in_turn(candidates, picker, order != TOCSIN_ORDER_SEQUENCE);
    if (picker)
        picker->last = chosen + 1;
    return chosen;
}

const tocsin_action *tocsin_choose_action(tocsin_random *random, const tocsin_action *actions, uint32_t count,
                                          const tocsin_condition_stack *conditions) {
    const tocsin_action *chosen = NULL;
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        if ((chosen && actions[i].when.count < chosen->when.count) || !tocsin_when_holds(actions[i].when, conditions))
            continue;
        seen = chosen && actions[i].when.count == chosen->when.count ? seen + 1 : 1;
        if (seen == 1 || !tocsin_random_below(random, seen))
            chosen = &actions[i];
    }
    return chosen;
}
