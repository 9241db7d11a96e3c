/* Brings the linker's bank from the sources of its base to new ones, and lists the entries that must be linked: those
 * whose definitions changed, those that looked up something that changed, those that looked those up, and so on. For
 * the thread that links. */
#ifndef TOCSIN_BANK_CHANGES_H
#define TOCSIN_BANK_CHANGES_H

#include "bank/linker.h"

/* Gives each source of the linker's bank its rank, and takes in those that differ from the base. False if so much
 * differs that to link all is quicker, which never happens with no base. */
bool tocsin_changes_take(tocsin_linker *linker, uint64_t *ranks);

/* Puts a stale entry in the place of a sealed one. Returns the entry that then holds, or NULL with no memory. */
tocsin_entry *tocsin_changes_renew(tocsin_linker *linker, tocsin_entry *entry);

/* Says that a look-up of this name would now find something else. */
void tocsin_changes_touch_name(tocsin_linker *linker, tocsin_element element, const char *name);

/* Renews every entry that the changes so far have reached. False if they are so many that to link all is quicker. */
bool tocsin_changes_spread(tocsin_linker *linker);

/* The stale entries of a kind, in order. No more of that kind may become stale after this. */
tocsin_entry_list *tocsin_changes_list(tocsin_linker *linker, tocsin_kind kind);

/* Whether an entry of the kind has been added, renewed or removed. */
static inline bool tocsin_changes_reach(const tocsin_linker *linker, tocsin_kind kind) {
    return linker->is_changed[kind];
}

static inline tocsin_entry **tocsin_nameless_entry(tocsin_bank *bank, tocsin_kind kind) {
    return &bank->nameless[kind - TOCSIN_ELEMENT_COUNT];
}

#endif
