/* A source as it is read: its files, and a tree of definitions that says exactly what our XML can say. A reader fills
 * it once, on one thread; after that it never changes, and banks share it.
 *
 * No call here needs checking. A mistake is reported and left out; a refused allocation marks the source, and fails the
 * load at its end; and every call takes a NULL node, and then does nothing. Names and texts are copied. */
#ifndef TOCSIN_BANK_DEFINITIONS_H
#define TOCSIN_BANK_DEFINITIONS_H

#include "bank/properties.h"
#include "base/memory.h"
#include "files/files.h"

/* TOCSIN_ELEMENT_GROUP and so on. */
typedef enum tocsin_element {
#define ELEMENT(id, ...) TOCSIN_ELEMENT_##id,
#include "bank/elements.def"
#undef ELEMENT
    TOCSIN_ELEMENT_COUNT
} tocsin_element;

/* TOCSIN_KEY_GAIN and so on. */
typedef enum tocsin_key {
#define PROPERTY(id, ...) TOCSIN_KEY_##id,
#define ATTRIBUTE(id, ...) TOCSIN_KEY_##id,
#include "bank/keys.def"
#undef PROPERTY
#undef ATTRIBUTE
    TOCSIN_KEY_COUNT,
    TOCSIN_KEY_AND_CURVE_COUNT = 2 * TOCSIN_KEY_COUNT
} tocsin_key;

/* Each key NAME has a second, for NAME_by. */
#define TOCSIN_KEY_BY(key) ((tocsin_key)(TOCSIN_KEY_COUNT + (key)))

/* The key's row says which member holds. */
typedef union tocsin_value {
    double number; /* also a word, by its place in the row's list */
    tocsin_range range;
    tocsin_vec3 triple;
    tocsin_file_time time;
    const char *text;
} tocsin_value;

typedef struct tocsin_setting {
    struct tocsin_setting *next;
    tocsin_location where;
    tocsin_value value;
    tocsin_key key;
} tocsin_setting;

typedef struct tocsin_node {
    struct tocsin_node *next, *children, *last_child;
    tocsin_setting *settings;
    const char *name; /* a file's path; "" for none */
    tocsin_location where;
    tocsin_element element;
} tocsin_node;

typedef struct tocsin_source tocsin_source;

/* The context of the load, for a reader's own allocations. */
const tocsin_context *tocsin_source_context(const tocsin_source *source);
/* For what a reader needs only until the load ends. A refusal here fails the load by itself. */
tocsin_arena *tocsin_source_scratch(tocsin_source *source);
/* As the game or the user gave it. */
const char *tocsin_source_path(const tocsin_source *source);

/* ---- Files ---- */

/* If the source was given as one plain file, that file, and the source's files are those of its folder; else NULL. A
 * reader must then take definitions from this file alone, and from what it leads to. */
const tocsin_file *tocsin_source_only(const tocsin_source *source);

/* Puts a mount's files over all that the source has so far, the loose ones included, so add the weakest first. Takes
 * the caller's reference. */
void tocsin_source_add_mount(tocsin_source *source, tocsin_mount *mount);
/* The same for an archive among the source's files. One that cannot be opened is reported. */
void tocsin_source_add_archive(tocsin_source *source, const tocsin_file *archive);

typedef enum tocsin_reach {
    TOCSIN_THIS_SOURCE,
    TOCSIN_WITH_EARLIER, /* and the sources under it, where this one has no such path or name */
} tocsin_reach;

/* By exact path, letter case and slashes aside. NULL if there is none. */
const tocsin_file *tocsin_source_find_file(const tocsin_source *source, tocsin_reach reach, const char *path);
/* The files whose paths begin with `prefix` and end with `suffix`, in name order, each path once. The list lasts until
 * the load ends. */
const tocsin_file *const *tocsin_source_list(tocsin_source *source, tocsin_reach reach, const char *prefix,
                                             const char *suffix, size_t *count);

/* A whole file with a NUL after it, to free with tocsin_free; or NULL, having reported why. */
char *tocsin_source_read(tocsin_source *source, const tocsin_file *file, size_t most_bytes, size_t *bytes);

/* Shows progress: this many more XML files, or parts of one, have been read. False if the load has been cancelled;
 * it has then failed, and the reader should stop. */
bool tocsin_source_advance(tocsin_source *source, double xml_files);

/* Mounts the loose files under `folder`, which must last, again from there. Each still counts once. */
void tocsin_source_move_root(tocsin_source *source, const char *folder);

/* Says that the XML files whose paths begin with `prefix` are another format's, which spares opening each of them to
 * look for <audio>. */
void tocsin_source_claim(tocsin_source *source, const char *prefix);

/* ---- Problems ---- */

/* The file with no line, under a name that lasts as long as the source. Call it once a file, then set `line` and
 * `column`: the `file` of every location given to a call below must come from here. */
tocsin_location tocsin_source_locate(tocsin_source *source, const tocsin_file *file);

/* Reports a problem. An error makes the load return TOCSIN_ERROR_DATA, with all else loaded. */
void tocsin_source_report(tocsin_source *source, tocsin_severity severity, tocsin_location where, const char *format,
                          ...) TOCSIN_PRINTF(4);
/* A warning that only `check` shows. */
void tocsin_source_note(tocsin_source *source, tocsin_location where, const char *format, ...) TOCSIN_PRINTF(3);
/* An error that only `check` shows, for what a game passes over in silence. */
void tocsin_source_flaw(tocsin_source *source, tocsin_location where, const char *format, ...) TOCSIN_PRINTF(3);
/* Reports a failure as an error. One of TOCSIN_ERROR_MEMORY fails the load. */
void tocsin_source_fail(tocsin_source *source, tocsin_location where, const tocsin_failure *failure);
/* Fails the load, for an allocation of the reader's own that was refused. */
void tocsin_source_out_of_memory(tocsin_source *source);

/* ---- Definitions ---- */

/* Adds a bus, channel, class, group, playlist, actor or animation. A name that the source already has is reported,
 * and gives NULL. Names are resolved only when a bank is linked, so definitions may come in any order. */
tocsin_node *tocsin_source_define(tocsin_source *source, tocsin_element element, const char *name,
                                  tocsin_location where);
/* The same for a format whose last definition wins: an earlier one of that name is emptied and returned. */
tocsin_node *tocsin_source_redefine(tocsin_source *source, tocsin_element element, const char *name,
                                    tocsin_location where);
/* NULL if there is none. Groups and playlists share their names. */
const tocsin_node *tocsin_source_find(const tocsin_source *source, tocsin_reach reach, tocsin_element element,
                                      const char *name);

/* Adds a last child. `name` is a file's path or a layer's name, and otherwise NULL. Here and below, TOCSIN_NOWHERE
 * stands for the place of the node that is given. */
tocsin_node *tocsin_node_add(tocsin_source *source, tocsin_node *parent, tocsin_element element, const char *name,
                             tocsin_location where);

/* Sets any key from text as our XML spells it, such as "-6dB", "0.9..1.1", "linear" or "civ=britons". Each setter
 * replaces an earlier value, and reports one that the key does not allow. */
void tocsin_node_set(tocsin_source *source, tocsin_node *node, tocsin_key key, const char *text, tocsin_location where);
/* Sets a key that takes a number, seconds, yes or no (1 or 0), or a word (by its enum). */
void tocsin_node_set_number(tocsin_source *source, tocsin_node *node, tocsin_key key, double number,
                            tocsin_location where);
void tocsin_node_set_range(tocsin_source *source, tocsin_node *node, tocsin_key key, float low, float high,
                           tocsin_location where);
void tocsin_node_set_triple(tocsin_source *source, tocsin_node *node, tocsin_key key, tocsin_vec3 triple,
                            tocsin_location where);

/* The node's own setting, or NULL. */
const tocsin_setting *tocsin_node_get(const tocsin_node *node, tocsin_key key);

#endif
