#include "engine/sounds/choosing.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/text.h"
#include "engine/names/languages.h"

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
    return (!candidates->conditions || tocsin_when_holds(tocsin_choice_terms(choice), candidates->conditions)) &&
           (!candidates->cue || names_cue(choice, candidates->cue));
}

/* Some of a layer's choices, which lie together. */
typedef struct choice_span {
    uint32_t first, end;
} choice_span;

const tocsin_path_run *tocsin_path_run_under(const tocsin_written_path *path,
                                             const tocsin_condition_stack *conditions) {
    uint64_t values = 0;
    for (uint32_t i = 0; i < path->key_count; i++)
        values = tocsin_values_add(values, tocsin_condition_value(conditions, path->keys[i]));
    const tocsin_languages languages = path->has_language ? tocsin_languages_under(conditions) : (tocsin_languages){0};
    return tocsin_path_find_run(path, values, &languages);
}

/* With `language` 0, each path falls back by itself. */
static choice_span span_of(const tocsin_written_path *path, const tocsin_condition_stack *conditions,
                           uint64_t language) {
    tocsin_condition_stack under = conditions ? *conditions : (tocsin_condition_stack){0};
    if (language) {
        under.top = tocsin_language_term(language);
        under.languages = NULL;
    }
    if (!tocsin_when_holds(path->when, &under))
        return (choice_span){0};
    if (!tocsin_path_key_count(path))
        return (choice_span){path->first, path->first + path->count};
    const tocsin_path_run *run = tocsin_path_run_under(path, &under);
    return run ? (choice_span){run->first, run->first + run->count} : (choice_span){0};
}

/* The files of a group stand in for one another, so they all take one language: the first that any of them has. */
static uint64_t language_of_group(const tocsin_layer *layer, const tocsin_condition_stack *conditions) {
    const tocsin_languages wanted = tocsin_languages_under(conditions);
    for (uint32_t i = 0; i < wanted.count && wanted.count > 1 && layer->path_count > 1; i++)
        for (const tocsin_written_path *path = layer->paths; path < layer->paths + layer->path_count; path++)
            if ((path->has_language || tocsin_language_of(path->when)) &&
                span_of(path, conditions, wanted.items[i]).end)
                return wanted.items[i];
    return 0;
}

/* A key counts as a term. The parts of a sentence do not hide one another. */
static uint32_t terms_of(const tocsin_layer *layer, const tocsin_written_path *path) {
    return layer->is_sentence ? 0 : path->when.count + tocsin_path_key_count(path);
}

static bool may_pick(const tocsin_candidates *candidates, const tocsin_choice *choice) {
    return choice->weight > 0 && (!candidates->cue || names_cue(choice, candidates->cue));
}

static uint32_t next_of_paths(const tocsin_candidates *candidates, uint32_t index) {
    const tocsin_layer *layer = candidates->layer;
    for (const tocsin_written_path *path = tocsin_layer_path_of(layer, index);
         path && path < layer->paths + layer->path_count; path++) {
        if (terms_of(layer, path) != candidates->term_count)
            continue;
        const choice_span span = span_of(path, candidates->conditions, candidates->language);
        const uint32_t at = TOCSIN_MAX(span.first, index);
        if (at < span.end && may_pick(candidates, &layer->choices[at]))
            return at;
    }
    return layer->choice_count;
}

/* The first candidate at or after an index; or the count of choices. */
static inline uint32_t next_candidate(const tocsin_candidates *candidates, uint32_t index) {
    const tocsin_layer *layer = candidates->layer;
    if (index < TOCSIN_MASKED_CHOICES && candidates->mask >> index)
        return index + tocsin_lowest_bit(candidates->mask >> index);
    index = TOCSIN_MAX(index, TOCSIN_MASKED_CHOICES);
    if (layer->path_count && index < layer->choice_count)
        return next_of_paths(candidates, index);
    for (; index < layer->choice_count; index++) {
        const tocsin_choice *choice = &layer->choices[index];
        if (choice->when.count == candidates->term_count && choice->weight > 0 && fits(candidates, choice))
            return index;
    }
    return layer->choice_count;
}

#define TOCSIN_EACH_CANDIDATE(index, candidates)                                                                       \
    for (uint32_t index = next_candidate(candidates, 0); (index) < (candidates)->layer->choice_count;                  \
         (index) = next_candidate(candidates, (index) + 1))

/* For a choice that fits, and has no fewer terms than any so far. */
static inline void offer(tocsin_candidates *candidates, uint32_t index, uint32_t term_count) {
    const float weight = candidates->layer->choices[index].weight;
    if (term_count > candidates->term_count) {
        candidates->term_count = term_count;
        candidates->count = 0;
        candidates->weight = 0;
        candidates->mask = 0;
    }
    if (weight > 0 && !candidates->count++)
        candidates->first = index;
    candidates->weight += weight;
    if (weight > 0 && index < TOCSIN_MASKED_CHOICES)
        candidates->mask |= (uint64_t)1 << index;
}

static void offer_paths(tocsin_candidates *candidates) {
    const tocsin_layer *layer = candidates->layer;
    if (candidates->conditions && !layer->is_sentence)
        candidates->language = language_of_group(layer, candidates->conditions);
    for (const tocsin_written_path *path = layer->paths; path < layer->paths + layer->path_count; path++) {
        const uint32_t term_count = terms_of(layer, path);
        if (term_count < candidates->term_count)
            continue;
        const choice_span span = span_of(path, candidates->conditions, candidates->language);
        for (uint32_t i = span.first; i < span.end; i++)
            if (!candidates->cue || names_cue(&layer->choices[i], candidates->cue))
                offer(candidates, i, term_count);
    }
}

tocsin_candidates tocsin_candidates_of(const tocsin_layer *layer, const tocsin_condition_stack *conditions,
                                       const tocsin_cue *cue) {
    tocsin_candidates candidates = {.layer = layer, .conditions = conditions};
    candidates.cue = cue && layer_has_cue(layer, conditions, NULL) ? cue : NULL;
    if (layer->path_count) {
        offer_paths(&candidates);
        return candidates;
    }
    for (uint32_t i = 0; i < layer->choice_count; i++) {
        const tocsin_choice *choice = &layer->choices[i];
        if (choice->when.count >= candidates.term_count && fits(&candidates, choice))
            offer(&candidates, i, choice->when.count);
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
        TOCSIN_EACH_CANDIDATE (k, &candidates)
            hash = tocsin_hash_pair(hash, k);
    }
    return hash;
}

/* ---- Orders ---- */

static uint32_t choose_by_weight(tocsin_random *random, const tocsin_candidates *candidates) {
    const tocsin_layer *layer = candidates->layer;
    double left = tocsin_random_unit(random) * candidates->weight;
    uint32_t chosen = 0;
    TOCSIN_EACH_CANDIDATE (i, candidates) {
        chosen = i;
        if ((left -= layer->choices[i].weight) < 0)
            break;
    }
    return chosen;
}

/* A part of a sentence is not said again with the values that its keys have taken since. */
static uint32_t index_after(const tocsin_candidates *candidates, uint32_t last) {
    const tocsin_written_path *part =
        candidates->layer->is_sentence ? tocsin_layer_path_of(candidates->layer, last) : NULL;
    return part && next_candidate(candidates, last) != last ? part->first + part->count : last + 1;
}

uint32_t tocsin_candidates_left(const tocsin_candidates *candidates, const tocsin_picker *picker) {
    const uint32_t end = candidates->layer->choice_count;
    uint32_t count = 0;
    for (uint32_t index = picker->last ? index_after(candidates, (picker->last - 1) % end) : 0;
         (index = next_candidate(candidates, index)) < end; index++)
        count++;
    return count;
}

static uint32_t choose_in_turn(const tocsin_candidates *candidates, const tocsin_picker *picker, bool backwards) {
    const uint32_t count = candidates->layer->choice_count;
    const uint32_t last = picker->last ? (picker->last - 1) % count : count;
    if (!backwards) {
        const uint32_t next = next_candidate(candidates, index_after(candidates, last));
        return next < count ? next : candidates->first;
    }
    /* The one before the last; or, with none, it goes round to the end. */
    const uint32_t end = last > candidates->first ? last : count;
    uint32_t chosen = candidates->first;
    for (uint32_t next = chosen; next < end; next = next_candidate(candidates, next + 1))
        chosen = next;
    return chosen;
}

/* One of those that are neither played nor the last, by reservoir; or the count of choices if there is none. */
static uint32_t choose_unplayed(tocsin_random *random, const tocsin_candidates *candidates,
                                const tocsin_picker *picker) {
    uint32_t chosen = candidates->layer->choice_count, seen = 0;
    TOCSIN_EACH_CANDIDATE (i, candidates)
        if (!picker->played[i] && i + 1 != picker->last && !tocsin_random_below(random, ++seen))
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
        TOCSIN_EACH_CANDIDATE (i, candidates)
            picker->played[i] = false;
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
