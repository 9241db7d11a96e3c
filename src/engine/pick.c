/* Picks one of a layer's files. */
#include "engine/play.h"

#include "base/text.h"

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

static bool layer_names_cue(const tocsin_layer *layer, const tocsin_conditions *conditions, const tocsin_cue *cue) {
    for (size_t i = 0; i < layer->choice_count; i++)
        if (tocsin_when_holds(layer->choices[i].when, conditions) && names_cue(&layer->choices[i], cue))
            return true;
    return layer->group && tocsin_group_names_cue(layer->group, conditions, cue);
}

bool tocsin_group_names_cue(const tocsin_group *group, const tocsin_conditions *conditions, const tocsin_cue *cue) {
    for (size_t i = 0; i < group->layer_count; i++)
        if (tocsin_when_holds(group->layers[i].when, conditions) && layer_names_cue(&group->layers[i], conditions, cue))
            return true;
    return false;
}

static bool fits(const tocsin_candidates *candidates, const tocsin_choice *choice) {
    return tocsin_when_holds(choice->when, candidates->conditions) &&
           (!candidates->entry || names_cue(choice, candidates->entry));
}

static bool is_candidate(const tocsin_candidates *candidates, const tocsin_choice *choice) {
    return choice->when.count == candidates->terms && choice->weight > 0 && fits(candidates, choice);
}

tocsin_candidates tocsin_candidates_of(const tocsin_layer *layer, const tocsin_conditions *conditions,
                                       const tocsin_cue *entry) {
    tocsin_candidates candidates = {layer, conditions, entry && layer_names_cue(layer, conditions, NULL) ? entry : NULL,
                                    0,     0,          0};
    for (size_t i = 0; i < layer->choice_count; i++) {
        const tocsin_choice *choice = &layer->choices[i];
        if (choice->when.count < candidates.terms || !fits(&candidates, choice))
            continue;
        if (choice->when.count > candidates.terms)
            candidates = (tocsin_candidates){layer, conditions, candidates.entry, choice->when.count, 0, 0};
        candidates.count += choice->weight > 0;
        candidates.weight += choice->weight;
    }
    return candidates;
}

static uint32_t pick_by_weight(tocsin_engine *engine, const tocsin_candidates *candidates) {
    const tocsin_layer *layer = candidates->layer;
    double left = candidates->count > 1 ? tocsin_random_unit(&engine->random) * candidates->weight : 0;
    uint32_t picked = 0;
    for (uint32_t i = 0; i < layer->choice_count && left >= 0; i++) {
        if (is_candidate(candidates, &layer->choices[i])) {
            picked = i;
            left -= layer->choices[i].weight;
        }
    }
    return picked;
}

static uint32_t pick_in_turn(const tocsin_candidates *candidates, const tocsin_picker *picker, bool backwards) {
    const uint32_t count = candidates->layer->choice_count;
    uint32_t at = picker->last ? (picker->last - 1) % count : backwards ? 0 : count - 1;
    do
        at = (at + (backwards ? count - 1 : 1)) % count;
    while (!is_candidate(candidates, &candidates->layer->choices[at]));
    return at;
}

/* One of those that are neither played nor the last, by reservoir; or the count of choices if there is none. */
static uint32_t pick_unplayed(tocsin_engine *engine, const tocsin_candidates *candidates, const tocsin_picker *picker) {
    const tocsin_layer *layer = candidates->layer;
    uint32_t picked = layer->choice_count;
    for (uint32_t i = 0, seen = 0; i < layer->choice_count; i++)
        if (!picker->played[i] && i + 1 != picker->last && is_candidate(candidates, &layer->choices[i]) &&
            !tocsin_random_below(&engine->random, ++seen))
            picked = i;
    return picked;
}

static uint32_t pick_shuffled(tocsin_engine *engine, const tocsin_candidates *candidates, tocsin_picker *picker) {
    const tocsin_layer *layer = candidates->layer;
    if (picker->choice_count != layer->choice_count) {
        tocsin_free(engine->context, picker->played);
        picker->played = tocsin_allocate(engine->context, layer->choice_count, sizeof *picker->played);
        picker->choice_count = picker->played ? layer->choice_count : 0;
    }
    if (!picker->played)
        return pick_in_turn(candidates, picker, false);
    uint32_t picked = pick_unplayed(engine, candidates, picker);
    if (picked == layer->choice_count) {
        for (size_t i = 0; i < layer->choice_count; i++)
            picker->played[i] &= !is_candidate(candidates, &layer->choices[i]);
        picked = pick_unplayed(engine, candidates, picker);
    }
    picker->played[picked] = true;
    return picked;
}

const tocsin_choice *tocsin_pick(tocsin_engine *engine, const tocsin_candidates *candidates, tocsin_order order,
                                 tocsin_picker *picker) {
    uint32_t picked = 0;
    if (!picker || order == TOCSIN_ORDER_RANDOM || candidates->count == 1)
        picked = pick_by_weight(engine, candidates);
    else if (order == TOCSIN_ORDER_SHUFFLE)
        picked = pick_shuffled(engine, candidates, picker);
    else
        picked = pick_in_turn(candidates, picker, order != TOCSIN_ORDER_SEQUENCE);
    if (picker)
        picker->last = picked + 1;
    return &candidates->layer->choices[picked];
}
