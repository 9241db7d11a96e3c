#include "bank/link_actors.h"

#include "bank/link_files.h"
#include "bank/words.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct tocsin_actor_actions action_table;

static const action_table no_actions = {0};

typedef struct written_action {
    uint64_t id;
    size_t place;
    tocsin_action action;
} written_action;

static int compare_written(const void *left, const void *right) {
    const written_action *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static action_table *make_table(tocsin_linker *linker, size_t most_sets, tocsin_location where) {
    return tocsin_link_make(linker, 1, sizeof(action_table) + most_sets * sizeof(tocsin_action_set), where);
}

static const action_table *own_actions(tocsin_linker *linker, const tocsin_node *actor) {
    const size_t most = tocsin_node_count(actor, TOCSIN_ELEMENT_ON);
    written_action *written = most ? tocsin_arena_allocate(&linker->scratch, most, sizeof *written) : NULL;
    if (!written)
        return &no_actions;
    size_t count = 0;
    for (const tocsin_node *node = actor->children; node; node = node->next) {
        const char *name = tocsin_node_text(node, TOCSIN_KEY_ACTION, "");
        if (!*name) {
            tocsin_link_error(linker, node->where, "<on> needs an `action`");
            continue;
        }
        const tocsin_action action = {tocsin_link_terms(linker, node, TOCSIN_KEY_WHEN),
                                      tocsin_link_sound(linker, tocsin_node_get(node, TOCSIN_KEY_PLAY))};
        written[count] = (written_action){tocsin_name_hash(name, strlen(name)), count, action};
        count++;
    }
    qsort(written, count, sizeof *written, compare_written);
    action_table *table = make_table(linker, count, actor->where);
    tocsin_action *actions = tocsin_link_make(linker, count, sizeof *actions, actor->where);
    if (!table || !actions)
        return &no_actions;
    for (size_t i = 0; i < count; i++) {
        actions[i] = written[i].action;
        if (i == 0 || written[i].id != written[i - 1].id)
            table->sets[table->count++] = (tocsin_action_set){written[i].id, &actions[i], 0};
        table->sets[table->count - 1].count++;
    }
    return table;
}

static bool has_all(tocsin_terms terms, tocsin_terms wanted) {
    for (uint32_t w = 0; w < wanted.count; w++) {
        const tocsin_term term = wanted.items[w];
        bool found = false;
        for (uint32_t t = 0; t < terms.count && !found; t++)
            found = terms.items[t].key == term.key && terms.items[t].value == term.value &&
                    terms.items[t].negated == term.negated;
        if (!found)
            return false;
    }
    return true;
}

static bool is_replaced(const tocsin_action *inherited, tocsin_action_set over) {
    for (uint32_t i = 0; i < over.count; i++)
        if (has_all(inherited->when, over.items[i].when))
            return true;
    return false;
}

static tocsin_action_set overlay_set(tocsin_linker *linker, tocsin_action_set under, tocsin_action_set over,
                                     tocsin_location where) {
    if (under.items == over.items || is_replaced(&(tocsin_action){0}, over) ||
        !tocsin_link_spend(linker, tocsin_cost_of((uint64_t)under.count * over.count, 0), where))
        return over;
    tocsin_action *items = tocsin_link_make(linker, (size_t)under.count + over.count, sizeof *items, where);
    if (!items)
        return over;
    memcpy(items, over.items, over.count * sizeof *items);
    tocsin_action_set set = {over.id, items, over.count};
    for (uint32_t i = 0; i < under.count; i++)
        if (!is_replaced(&under.items[i], over))
            items[set.count++] = under.items[i];
    return set;
}

static const action_table *overlay(tocsin_linker *linker, const action_table *under, const action_table *over,
                                   tocsin_location where) {
    if (!under->count || !over->count)
        return over->count ? over : under;
    action_table *table = make_table(linker, under->count + over->count, where);
    if (!table)
        return over;
    const tocsin_action_set *u = under->sets, *u_end = u + under->count, *o = over->sets, *o_end = o + over->count;
    while (u < u_end || o < o_end) {
        if (o == o_end || (u < u_end && u->id < o->id))
            table->sets[table->count++] = *u++;
        else if (u == u_end || o->id < u->id)
            table->sets[table->count++] = *o++;
        else
            table->sets[table->count++] = overlay_set(linker, *u++, *o++, where);
    }
    return table;
}

void tocsin_link_actor(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    tocsin_actor actor = {.name = node->name, .actions = &no_actions};
    tocsin_conditions conditions;
    conditions.count = 0;
    const tocsin_setting *parents = tocsin_node_get(node, TOCSIN_KEY_PARENTS);
    /* One parent whose name has a blank needs no quotes. */
    const bool is_one = parents && tocsin_link_find(linker, TOCSIN_ELEMENT_ACTOR, parents->value.text);
    tocsin_span word;
    for (const char *rest = parents ? parents->value.text : ""; parents && tocsin_next_word(&rest, &word);) {
        char copy[TOCSIN_MAX_TEXT_BYTES];
        const char *name = is_one ? parents->value.text : tocsin_span_copy(word, copy, sizeof copy);
        const tocsin_entry *needed = tocsin_link_need(linker, TOCSIN_ELEMENT_ACTOR, name, parents->where);
        const tocsin_actor *parent = needed ? needed->linked : NULL;
        if (parent) {
            actor.actions = overlay(linker, actor.actions, parent->actions, node->where);
            tocsin_conditions_merge(&conditions, parent->conditions);
        }
        if (is_one)
            break;
    }
    actor.actions = overlay(linker, actor.actions, own_actions(linker, node), node->where);
    tocsin_conditions_merge(&conditions, tocsin_link_terms(linker, node, TOCSIN_KEY_CONDITIONS));
    tocsin_term *terms = tocsin_link_make(linker, conditions.count, sizeof *terms, node->where);
    if (terms)
        actor.conditions =
            (tocsin_terms){memcpy(terms, conditions.items, conditions.count * sizeof *terms), conditions.count};
    entry->linked = tocsin_link_copy(linker, &actor, 1, sizeof actor);
}
