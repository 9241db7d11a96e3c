/* The order of a link: which entries are stale, then each kind of them after the kinds that it needs. */
#include "bank/link.h"

#include "bank/changes.h"
#include "bank/link_actors.h"
#include "bank/link_animations.h"
#include "bank/link_boxes.h"
#include "bank/link_buses.h"
#include "bank/link_groups.h"
#include "bank/link_level.h"
#include "bank/link_mix.h"
#include "bank/link_nesting.h"
#include "bank/link_parameters.h"
#include "bank/link_styles.h"
#include "bank/link_transitions.h"

#include <string.h>

static void link_kind(tocsin_linker *linker, tocsin_kind kind, tocsin_link_step *step) {
    linker->phase++;
    linker->step = step;
    if (tocsin_link_is_refused(linker))
        return;
    const tocsin_entry_list *stale = tocsin_changes_list(linker, kind);
    for (size_t i = 0; i < stale->count; i++)
        tocsin_link_entry(linker, stale->items[i]);
}

/* Snapshots share the sends of the buses, so they are linked with the mix. */
static void link_nothing(tocsin_linker *linker, tocsin_entry *entry) {
    (void)linker;
    (void)entry;
}

static void renew_nameless(tocsin_linker *linker, tocsin_kind kind) {
    tocsin_changes_renew(linker, *tocsin_nameless_entry(linker->bank, kind));
}

static void seal_entry(tocsin_linker *linker, tocsin_entry *entry, tocsin_link_problem_list *new_problems) {
    tocsin_bank *bank = linker->bank;
    for (const tocsin_fact *fact = entry->facts; fact; fact = fact->next) {
        tocsin_link_granted(linker,
                            tocsin_tree_put(linker->context, &bank->facts, fact->key, tocsin_fact_filed(fact, entry)));
        if (fact->key >> TOCSIN_FACT_BITS == TOCSIN_FACT_PROBLEM)
            tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, *new_problems, (const tocsin_link_problem *)fact));
    }
    tocsin_cost_add(&bank->cost, entry->cost);
    tocsin_entry_advance(entry, TOCSIN_ENTRY_SEALED);
}

/* Seals the stale entries of the kinds from `first` up to `end`. */
static void seal(tocsin_linker *linker, tocsin_kind first, tocsin_kind end, tocsin_link_problem_list *new_problems) {
    for (const tocsin_entry_list *stale = linker->stale + first; stale < linker->stale + end; stale++)
        for (size_t i = 0; i < stale->count && !tocsin_link_is_refused(linker); i++)
            seal_entry(linker, stale->items[i], new_problems);
}

/* False if the base is of no use after all. */
static bool link_changes(tocsin_linker *linker, uint64_t *ranks, tocsin_link_problem_list *new_problems) {
    tocsin_bank *bank = linker->bank;
    if (!tocsin_changes_take(linker, ranks) || !tocsin_changes_spread(linker))
        return false;

    /* Handles come first, since each that changes makes more entries stale. */
    tocsin_renew_buses(linker);
    link_kind(linker, TOCSIN_ELEMENT_BUS, tocsin_link_bus);
    tocsin_number_parameters(linker);
    /* Every style lies over the defaults, and none notes that. */
    if (!tocsin_changes_spread(linker) || (linker->base && tocsin_changes_reach(linker, TOCSIN_KIND_DEFAULTS)))
        return false;

    link_kind(linker, TOCSIN_ELEMENT_CHANNEL, tocsin_link_channel);
    link_kind(linker, TOCSIN_ELEMENT_PARAMETER, tocsin_link_parameter);
    if (tocsin_changes_reach(linker, TOCSIN_ELEMENT_PARAMETER))
        renew_nameless(linker, TOCSIN_KIND_PARAMETER_LIST);
    link_kind(linker, TOCSIN_KIND_PARAMETER_LIST, tocsin_link_parameter_list);
    link_kind(linker, TOCSIN_KIND_DEFAULTS, tocsin_link_defaults);
    link_kind(linker, TOCSIN_ELEMENT_CLASS, tocsin_link_class);
    link_kind(linker, TOCSIN_ELEMENT_GROUP, tocsin_link_group);
    link_kind(linker, TOCSIN_ELEMENT_TRANSITION, tocsin_link_transition);
    link_kind(linker, TOCSIN_ELEMENT_ACTOR, tocsin_link_actor);
    link_kind(linker, TOCSIN_ELEMENT_ANIMATION, tocsin_link_animation);
    link_kind(linker, TOCSIN_ELEMENT_SNAPSHOT, link_nothing);
    link_kind(linker, TOCSIN_ELEMENT_ROOM, tocsin_link_room);
    link_kind(linker, TOCSIN_ELEMENT_PORTAL, tocsin_link_portal);
    if (tocsin_changes_reach(linker, TOCSIN_ELEMENT_ROOM) || tocsin_changes_reach(linker, TOCSIN_ELEMENT_PORTAL))
        renew_nameless(linker, TOCSIN_KIND_LEVEL);
    link_kind(linker, TOCSIN_KIND_LEVEL, tocsin_link_level);
    tocsin_link_nesting(linker);

    /* The mix comes last, since it asks the filed facts which buses are played on. */
    seal(linker, 0, TOCSIN_KIND_MIX, new_problems);
    if (tocsin_find_buses_played_on(bank) || tocsin_changes_reach(linker, TOCSIN_ELEMENT_BUS) ||
        tocsin_changes_reach(linker, TOCSIN_ELEMENT_SNAPSHOT))
        renew_nameless(linker, TOCSIN_KIND_MIX);
    link_kind(linker, TOCSIN_KIND_MIX, tocsin_link_mix);
    seal(linker, TOCSIN_KIND_MIX, TOCSIN_KIND_COUNT, new_problems);

    bank->is_at_limit |= tocsin_cost_is_over_limit(bank->cost);
    return !linker->base || !bank->is_at_limit;
}

/* Links what differs from `before`, or all if that is NULL or `links_all`. `*bank` is NULL on TOCSIN_ERROR_MEMORY, and
 * on TOCSIN_ERROR_UNSUPPORTED, which says that the base is of no use. */
static tocsin_result try_link(const tocsin_context *context, tocsin_stack stack, const tocsin_added *added,
                              const tocsin_bank *before, bool links_all, tocsin_link_problem_list *new_problems,
                              tocsin_bank **bank) {
    const tocsin_bank *base = links_all ? NULL : before;
    uint64_t *ranks = NULL;
    *bank = tocsin_bank_begin(context, stack, base, &ranks);
    if (!*bank)
        return TOCSIN_ERROR_MEMORY;
    (*bank)->added = tocsin_added_copy(added);
    tocsin_linker linker = {
        .context = context, .bank = *bank, .base = base, .before = before, .scratch.context = (*bank)->context};
    new_problems->count = 0;
    const bool is_linked = link_changes(&linker, ranks, new_problems), is_refused = tocsin_link_is_refused(&linker);
    tocsin_linker_free(&linker);
    if (is_linked && !is_refused)
        return TOCSIN_OK;
    tocsin_bank_release(*bank);
    *bank = NULL;
    return is_refused ? TOCSIN_ERROR_MEMORY : TOCSIN_ERROR_UNSUPPORTED;
}

static void drop_known(tocsin_link_problem_list *problems, const tocsin_bank *base) {
    size_t kept = 0;
    for (size_t i = 0; i < problems->count; i++) {
        const uint64_t key = problems->items[i]->fact.key;
        if (!tocsin_tree_range(&base->facts, key, key).value)
            problems->items[kept++] = problems->items[i];
    }
    problems->count = kept;
}

tocsin_result tocsin_bank_link_added(const tocsin_context *context, tocsin_stack stack, const tocsin_added *added,
                                     const tocsin_bank *base, tocsin_bank **bank) {
    tocsin_link_problem_list problems = {0};
    tocsin_result result = try_link(context, stack, added, base, base && base->is_at_limit, &problems, bank);
    if (result == TOCSIN_ERROR_UNSUPPORTED)
        result = try_link(context, stack, added, base, true, &problems, bank);
    if (result == TOCSIN_OK && base)
        drop_known(&problems, base);
    if (result == TOCSIN_OK && problems.count) {
        tocsin_link_problems_report(context, *bank, &problems);
        result = TOCSIN_ERROR_DATA;
    }
    TOCSIN_ARRAY_FREE(context, problems);
    return result;
}

tocsin_result tocsin_bank_link(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               tocsin_bank **bank) {
    return tocsin_bank_link_added(context, stack, base ? &base->added : &(tocsin_added){0}, base, bank);
}

tocsin_result tocsin_bank_link_with(const tocsin_context *context, tocsin_stack stack, size_t place,
                                    tocsin_source *source, const tocsin_bank *base, tocsin_bank **bank) {
    tocsin_source **sources = tocsin_reallocate(context, NULL, stack.count + 1, sizeof *sources);
    *bank = NULL;
    if (!sources)
        return TOCSIN_ERROR_MEMORY;
    const size_t over = place < stack.count ? stack.count - place - 1 : 0, first_over = place + (source != NULL);
    memcpy(sources, stack.sources, place * sizeof *sources);
    sources[place] = source;
    memcpy(sources + first_over, stack.sources + stack.count - over, over * sizeof *sources);
    const tocsin_result result = tocsin_bank_link(context, (tocsin_stack){sources, first_over + over}, base, bank);
    tocsin_free(context, sources);
    return result;
}
