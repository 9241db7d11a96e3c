/* What the steps of linking share. As in definitions.h, a mistake is reported and left out, and a refused allocation
 * fails the whole job at its end. All of it is for the thread that links.
 *
 * A step may learn of another definition or of a file only through a call that notes the look-up, such as
 * tocsin_link_find, tocsin_link_need and those of link_files.h. Otherwise a later change would leave its entry out of
 * date. */
#ifndef TOCSIN_BANK_LINKER_H
#define TOCSIN_BANK_LINKER_H

#include "bank/link_problems.h"
#include "bank/paths.h"
#include "bank/written_paths.h"

/* How long a chain of parents or includes may be. */
#define TOCSIN_MAX_INHERITANCE 64

typedef struct tocsin_linker tocsin_linker;

/* Makes `entry->linked`. */
typedef void tocsin_link_step(tocsin_linker *linker, tocsin_entry *entry);

typedef TOCSIN_ARRAY(tocsin_entry *) tocsin_entry_list;

struct tocsin_linker {
    const tocsin_context *context;
    tocsin_bank *bank;
    const tocsin_bank *base;   /* whose entries it keeps where it can; NULL if it links all */
    const tocsin_bank *before; /* the bank that it follows, even then; or NULL */
    bool is_refused;
    tocsin_arena scratch;

    tocsin_entry_list stale[TOCSIN_KIND_COUNT]; /* a reference to each new entry */
    bool is_changed[TOCSIN_KIND_COUNT];
    tocsin_entry_list touched; /* entries of `base` that a change has reached */

    uint32_t phase; /* counts the steps that have begun */
    tocsin_link_step *step;
    tocsin_entry *entry;                         /* the one that memory, facts and problems go to */
    tocsin_entry *chain[TOCSIN_MAX_INHERITANCE]; /* those being linked, each needing the next */
    uint32_t depth, deepest_needed;
    tocsin_cost spent;
    bool exhausted; /* past a limit on the whole bank */
    size_t problem_count;

    tocsin_pool *pool;
    size_t pool_bytes;
    tocsin_map styles, plain_channels, shapes, curve_lists; /* what the entries of this pool may share */

    tocsin_map patterns;
    tocsin_file_list listed;
    TOCSIN_ARRAY(tocsin_choice) choices;
    TOCSIN_ARRAY(tocsin_written_path) keyed_paths; /* of those choices */
    TOCSIN_ARRAY(tocsin_mark) marks;
    const tocsin_bus *master;
    uint32_t bus_count;
};

/* Frees all but the bank. */
void tocsin_linker_free(tocsin_linker *linker);

/* Notes whether an allocation outside the arenas was granted, and returns that. */
bool tocsin_link_granted(tocsin_linker *linker, bool granted);

static inline bool tocsin_link_is_refused(const tocsin_linker *linker) {
    return linker->is_refused || linker->scratch.failed;
}

/* The pool that is being filled; NULL with no memory. */
tocsin_pool *tocsin_link_pool(tocsin_linker *linker);

/* Runs the present step on an entry, unless that has been done. */
void tocsin_link_entry(tocsin_linker *linker, tocsin_entry *entry);

/* Memory that lasts as long as the present entry; NULL if it is refused. */
void *tocsin_link_allocate(tocsin_linker *linker, size_t count, size_t item_bytes); /* zeroed */
void *tocsin_link_copy(tocsin_linker *linker, const void *items, size_t count, size_t item_bytes);
char *tocsin_link_text(tocsin_linker *linker, const char *text, size_t length);

#define TOCSIN_ONE_STEP ((tocsin_cost){.steps = 1})

/* A few lines can ask for a great deal, through wildcards, parents and includes. So work and memory are counted, and
 * past the limit these give false and NULL. */
bool tocsin_link_spend(tocsin_linker *linker, tocsin_cost cost, tocsin_location where);
void *tocsin_link_make(tocsin_linker *linker, size_t count, size_t item_bytes, tocsin_location where);
/* Counts what the present entry was spared by sharing, since another link may have nothing for it to share. */
void tocsin_link_spare(tocsin_linker *linker, tocsin_cost cost);
bool tocsin_cost_is_over_limit(tocsin_cost cost);

/* Each gives the present entry a fact. The second takes one that lies in that entry's memory. */
void tocsin_link_note(tocsin_linker *linker, uint64_t key);
void tocsin_link_attach(tocsin_linker *linker, tocsin_fact *fact, uint64_t key);

void tocsin_link_error(tocsin_linker *linker, tocsin_location where, const char *format, ...) TOCSIN_PRINTF(3);
/* An error that ends with "did you mean", if anything is near what was wanted. */
void tocsin_link_unknown(tocsin_linker *linker, tocsin_location where, tocsin_wanted wanted, const char *format, ...)
    TOCSIN_PRINTF(4);

/* The entry of that name, which may not be linked yet; or NULL. */
tocsin_entry *tocsin_link_find(tocsin_linker *linker, tocsin_element element, const char *name);
/* The same, linked. NULL, having said why, if there is none or if it needs the one that is asking. */
const tocsin_entry *tocsin_link_need(tocsin_linker *linker, tocsin_element element, const char *name,
                                     tocsin_location where);

/* The terms of the node's `when` or `conditions`. */
tocsin_terms tocsin_link_terms(tocsin_linker *linker, const tocsin_node *node, tocsin_key key);

#endif
