/* The inside of a source, for the code that loads, links and writes one. Readers need only definitions.h. */
#ifndef TOCSIN_BANK_SOURCE_H
#define TOCSIN_BANK_SOURCE_H

#include "bank/keys.h"
#include "bank/problems.h"
#include "bank/words.h"
#include "base/array.h"
#include "base/atomic.h"
#include "base/map.h"
#include "effects/registry.h"
#include "files/supplied.h"

/* The longest name, path or attribute. */
#define TOCSIN_MAX_TEXT_BYTES 4096

/* Sources, the weakest first. */
typedef struct tocsin_stack {
    tocsin_source *const *sources;
    size_t count;
} tocsin_stack;

typedef struct tocsin_note {
    tocsin_severity severity;
    tocsin_location where;
    const char *message;
} tocsin_note;

struct tocsin_source {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_arena arena;
    const char *path;
    const tocsin_file *only;
    bool follows_links;
    /* Or NULL: the same files under other paths, for a path or a pattern that no source has. */
    tocsin_mount *fallback;
    const char *moved_root;              /* or NULL */
    TOCSIN_ARRAY(tocsin_mount *) mounts; /* the weakest first */
    tocsin_node root;                    /* its children are the definitions */
    tocsin_map names[TOCSIN_ELEMENT_COUNT];
    TOCSIN_ARRAY(tocsin_note) notes;
    tocsin_problems reported;
    tocsin_effect_registry effects; /* of the built-in source alone */
    size_t item_count;              /* its nodes and listed files: a measure of what it costs to free */

    /* While it is being read. */
    tocsin_stack stack; /* ends with this source */
    tocsin_arena scratch;
    tocsin_map claims; /* by the hash of each prefix */
    size_t node_count;
    tocsin_tally tally;
    const tocsin_context *reporter; /* the context of the load itself, of which the arena has only a copy */
    tocsin_stage stage;
    double xml_files, xml_files_read; /* by which the stage is measured */
};

/* Puts a new, empty source over the `earlier` ones. They and `context` must last until it is finished. NULL with no
 * memory. */
tocsin_source *tocsin_source_create(const tocsin_context *context, const char *path, tocsin_stack earlier);
/* Has the reading show its progress. Call the second once the source has all its mounts. */
void tocsin_source_set_stage(tocsin_source *source, tocsin_stage stage);
void tocsin_source_count_xml_files(tocsin_source *source);
/* Ends the reading. TOCSIN_ERROR_MEMORY is not yet reported. */
tocsin_result tocsin_source_finish(tocsin_source *source);
tocsin_source *tocsin_source_retain(tocsin_source *source);
void tocsin_source_release(tocsin_source *source);

/* How to read a source of the host again. */
static inline tocsin_source_desc tocsin_source_describe(const tocsin_source *source) {
    return (tocsin_source_desc){.path = source->path, .follow_links = source->follows_links};
}

/* Each of its mounts in turn, then its fallback, then NULL. */
static inline const tocsin_mount *tocsin_source_mount(const tocsin_source *source, size_t index) {
    return index < source->mounts.count    ? source->mounts.items[index]
           : index == source->mounts.count ? source->fallback
                                           : NULL;
}

/* The mount that the source is, which holds any others. NULL for the built-in source. */
static inline tocsin_mount *tocsin_source_root(const tocsin_source *source) {
    return source->mounts.count ? source->mounts.items[0] : NULL;
}

/* Whether it has files that it does not list. */
static inline bool tocsin_source_is_unlisted(const tocsin_source *source) {
    return source->mounts.count && tocsin_mount_supply(tocsin_source_root(source)) == TOCSIN_SUPPLY_UNLISTED;
}

/* Whether only the game's thread may read its files. */
static inline bool tocsin_source_is_bound(const tocsin_source *source) {
    return source->mounts.count && tocsin_mount_is_bound(tocsin_source_root(source));
}

bool tocsin_source_is_claimed(const tocsin_source *source, const char *path);

/* Adds the buses and classes that every bank begins with. */
void tocsin_source_define_built_in(tocsin_source *source);

/* The element under whose names this one is filed. */
static inline tocsin_element tocsin_namespace(tocsin_element element) {
    return element == TOCSIN_ELEMENT_PLAYLIST ? TOCSIN_ELEMENT_GROUP : element;
}

/* As tocsin_node_add, for a node that begins a struct of so many bytes. */
tocsin_node *tocsin_node_add_sized(tocsin_source *source, tocsin_node *parent, tocsin_element element, const char *name,
                                   tocsin_location where, size_t bytes);
/* A copy that lasts as long as the source. NULL if it is too long, which is reported, or there is no memory. */
const char *tocsin_source_keep_text(tocsin_source *source, tocsin_span text, tocsin_location where);

/* Gives a child its name, once that is known. */
void tocsin_node_rename(tocsin_source *source, tocsin_node *node, const char *name);

/* The node's own number or text for a key, or else the fallback. */
double tocsin_node_number(const tocsin_node *node, tocsin_key key, double fallback);
const char *tocsin_node_text(const tocsin_node *node, tocsin_key key, const char *fallback);
size_t tocsin_node_count(const tocsin_node *parent, tocsin_element element);

#endif
