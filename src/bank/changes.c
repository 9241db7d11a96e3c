#include "bank/changes.h"

#include "files/folder.h"

#include <stdlib.h>

/* Between a source and the next that is put on top. It leaves room for one that was read in the background to stay on
 * top of those that came meanwhile. */
#define RANK_GAP 1024U
#define FEW_ENTRIES 1000U

/* ---- Entries ---- */

static void touch(void *user, tocsin_fact_range range) {
    tocsin_linker *linker = user;
    if (!linker->base)
        return;
    TOCSIN_TREE_EACH (cursor, &linker->base->facts, range.first, range.last)
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->touched, cursor.value));
}

void tocsin_changes_touch_name(tocsin_linker *linker, tocsin_element element, const char *name) {
    const uint64_t key = linker->base ? tocsin_fact_of_name(element, name) : 0;
    touch(linker, (tocsin_fact_range){key, key});
}

static void drop_facts(tocsin_linker *linker, const tocsin_entry *entry) {
    tocsin_bank *bank = linker->bank;
    for (const tocsin_fact *fact = entry->facts; fact; fact = fact->next)
        tocsin_link_granted(
            linker, tocsin_tree_remove(linker->context, &bank->facts, fact->key, tocsin_fact_filed(fact, entry)));
    bank->cost.steps -= entry->cost.steps;
    bank->cost.bytes -= entry->cost.bytes;
}

static void swap_nameless(tocsin_linker *linker, tocsin_kind kind, tocsin_entry *entry) {
    tocsin_entry **place = tocsin_nameless_entry(linker->bank, kind);
    tocsin_entry_release(*place);
    *place = tocsin_entry_retain(entry);
}

/* `old` and `entry` may each be NULL. */
static bool swap_named(tocsin_linker *linker, tocsin_element element, tocsin_entry *old, tocsin_entry *entry) {
    /* Sounds hold only the handle of a bus or a parameter, and linking that says whether it has changed. */
    const tocsin_entry *named = old ? old : entry;
    if (named && (!old || !entry || (!tocsin_kind_has_handle(element) && old->state == TOCSIN_ENTRY_SEALED)))
        tocsin_changes_touch_name(linker, element, named->node->name);
    tocsin_table *table = &linker->bank->tables[element];
    return (!old || tocsin_table_remove(linker->context, table, old)) &&
           (!entry || tocsin_table_add(linker->context, table, entry));
}

/* As tocsin_entry_create, and puts the entry in the bank. NULL with no memory, or if no definition is left. */
static tocsin_entry *replace(tocsin_linker *linker, tocsin_kind kind, tocsin_entry *old, const tocsin_definition *added,
                             const tocsin_definition *removed) {
    tocsin_entry *entry = NULL;
    if (!removed || !old || old->hidden_count) {
        entry = tocsin_link_pool(linker) ? tocsin_entry_create(linker->pool, kind, old, added, removed) : NULL;
        if (!tocsin_link_granted(linker, entry && TOCSIN_PUSH(linker->context, linker->stale[kind], entry))) {
            tocsin_entry_release(entry);
            return NULL;
        }
    }
    linker->is_changed[kind] = true;
    if (old && old->state == TOCSIN_ENTRY_SEALED)
        drop_facts(linker, old);
    else if (old)
        tocsin_entry_advance(old, TOCSIN_ENTRY_DROPPED);
    if (kind >= TOCSIN_ELEMENT_COUNT)
        swap_nameless(linker, kind, entry);
    else if (!tocsin_link_granted(linker, swap_named(linker, (tocsin_element)kind, old, entry)))
        return NULL;
    return entry;
}

tocsin_entry *tocsin_changes_renew(tocsin_linker *linker, tocsin_entry *entry) {
    if (tocsin_link_is_refused(linker))
        return NULL;
    return entry->state == TOCSIN_ENTRY_SEALED ? replace(linker, entry->kind, entry, NULL, NULL) : entry;
}

bool tocsin_changes_spread(tocsin_linker *linker) {
    while (linker->touched.count && !tocsin_link_is_refused(linker)) {
        /* To renew an entry takes several times as long as to make one. */
        if (linker->touched.count > FEW_ENTRIES + tocsin_tree_count(&linker->base->facts) / 8)
            return false;
        const tocsin_entry *old = linker->touched.items[--linker->touched.count];
        tocsin_entry *present = old->kind < TOCSIN_ELEMENT_COUNT
                                    ? tocsin_bank_entry(linker->bank, (tocsin_element)old->kind, old->node->name)
                                    : *tocsin_nameless_entry(linker->bank, old->kind);
        if (present)
            tocsin_changes_renew(linker, present);
    }
    return true;
}

static int compare_entries(const void *left, const void *right) {
    const uint64_t a = tocsin_entry_order(*(tocsin_entry *const *)left);
    const uint64_t b = tocsin_entry_order(*(tocsin_entry *const *)right);
    return (a > b) - (a < b);
}

tocsin_entry_list *tocsin_changes_list(tocsin_linker *linker, tocsin_kind kind) {
    tocsin_entry_list *stale = &linker->stale[kind];
    size_t kept = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < stale->count; i++) {
        if (stale->items[i]->state == TOCSIN_ENTRY_DROPPED) {
            tocsin_entry_release(stale->items[i]);
        } else {
            is_sorted = is_sorted && (!kept || compare_entries(&stale->items[kept - 1], &stale->items[i]) < 0);
            stale->items[kept++] = stale->items[i];
        }
    }
    stale->count = kept;
    if (!is_sorted)
        qsort(stale->items, kept, sizeof *stale->items, compare_entries);
    return stale;
}

/* ---- Sources ---- */

typedef struct change {
    tocsin_source *source;
    uint64_t rank;
} change;

typedef TOCSIN_ARRAY(change) change_list;

typedef struct difference {
    change_list added, removed;
    size_t changed_items;
} difference;

static void note_change(tocsin_linker *linker, difference *found, change_list *list, change one) {
    tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, *list, one));
    found->changed_items += one.source->item_count;
}

/* A source of the base is kept if it is still over all that were kept before it, with room for those put between. */
static void compare_stacks(tocsin_linker *linker, uint64_t *ranks, difference *found) {
    const tocsin_bank *base = linker->base;
    const tocsin_stack stack = linker->bank->stack, old = base ? base->stack : (tocsin_stack){0};
    size_t next = 0;
    for (size_t i = 0; i < stack.count; i++) {
        tocsin_source *source = stack.sources[i];
        size_t place = next;
        while (place < old.count && old.sources[place] != source)
            place++;
        if (place < old.count && (i == 0 || base->ranks[place] > ranks[i - 1])) {
            for (; next < place; next++)
                note_change(linker, found, &found->removed, (change){old.sources[next], base->ranks[next]});
            ranks[i] = base->ranks[next++];
        } else {
            ranks[i] = i == 0 ? 0 : ranks[i - 1] + (next < old.count ? 1 : RANK_GAP);
            note_change(linker, found, &found->added, (change){source, ranks[i]});
        }
    }
    for (; next < old.count; next++)
        note_change(linker, found, &found->removed, (change){old.sources[next], base->ranks[next]});
}

/* False if it cannot tell which files the mount has. */
static bool touch_files(tocsin_linker *linker, const tocsin_source *source, const tocsin_mount *mount) {
    size_t count = 0;
    if (tocsin_mount_supply(mount) == TOCSIN_SUPPLY_UNLISTED)
        return false;
    if (!source->only || source->only->mount != mount) {
        for (const tocsin_file *file = tocsin_mount_list(mount, "", &count); count; count--, file++)
            tocsin_facts_near_file(file->path, touch, linker);
        return true;
    }
    /* The folder of a source that is one file may be anything, so only its top is read. */
    const tocsin_file *names = NULL;
    if (!tocsin_folder_root_names(mount, &names, &count))
        return false;
    for (size_t i = 0; i < count; i++)
        tocsin_facts_near_root_name(names[i].path, touch, linker);
    tocsin_facts_near_root_name(source->only->path, touch, linker);
    return true;
}

static bool touch_sources(tocsin_linker *linker, const change_list *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        const tocsin_source *source = changes->items[i].source;
        for (size_t m = 0; tocsin_source_mount(source, m); m++)
            if (!touch_files(linker, source, tocsin_source_mount(source, m)))
                return false;
    }
    return true;
}

static void touch_added(void *linker, const tocsin_file *file) {
    tocsin_facts_near_added(file->path, touch, linker);
}

static void take_definitions(tocsin_linker *linker, const change_list *changes, bool adds) {
    for (size_t i = 0; i < changes->count; i++) {
        tocsin_definition definition = {changes->items[i].rank << TOCSIN_PLACE_BITS,
                                        changes->items[i].source->root.children};
        for (; definition.node && !tocsin_link_is_refused(linker); definition.node = definition.node->next) {
            const tocsin_element element = tocsin_namespace(definition.node->element);
            replace(linker, element, tocsin_bank_entry(linker->bank, element, definition.node->name),
                    adds ? &definition : NULL, adds ? NULL : &definition);
            definition.order++;
        }
    }
}

static void take_sources(tocsin_linker *linker, const difference *found) {
    const tocsin_context *context = linker->context;
    tocsin_bank *bank = linker->bank;
    /* The old ones leave the index first, since a new one may have the same rank. */
    for (size_t i = 0; i < found->removed.count; i++) {
        const change one = found->removed.items[i];
        tocsin_link_granted(linker, tocsin_source_index_remove(context, &bank->sources, one.source, one.rank));
        bank->item_count -= one.source->item_count;
    }
    for (size_t i = 0; i < found->added.count; i++) {
        const change one = found->added.items[i];
        tocsin_link_granted(linker, tocsin_source_index_add(context, &bank->sources, one.source, one.rank));
        bank->item_count += one.source->item_count;
    }
    /* But their definitions leave last, so that a name in both keeps its handle. */
    take_definitions(linker, &found->added, true);
    take_definitions(linker, &found->removed, false);
    for (tocsin_kind kind = TOCSIN_ELEMENT_COUNT; !linker->base && kind < TOCSIN_KIND_COUNT; kind++)
        replace(linker, kind, NULL, NULL, NULL);
    touch(linker, tocsin_facts_of_type(TOCSIN_FACT_CYCLE));
}

bool tocsin_changes_take(tocsin_linker *linker, uint64_t *ranks) {
    const tocsin_bank *base = linker->base;
    difference found = {0};
    compare_stacks(linker, ranks, &found);
    const bool is_taken = !base || (found.changed_items < base->item_count / 2 &&
                                    ranks[linker->bank->stack.count - 1] <= TOCSIN_MOST_RANK &&
                                    touch_sources(linker, &found.added) && touch_sources(linker, &found.removed));
    if (is_taken && base)
        tocsin_added_compare(&base->added, &linker->bank->added, touch_added, linker);
    if (is_taken)
        take_sources(linker, &found);
    TOCSIN_ARRAY_FREE(linker->context, found.added);
    TOCSIN_ARRAY_FREE(linker->context, found.removed);
    return is_taken;
}
