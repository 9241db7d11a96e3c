/* The files that some names can play. Any thread. */
#ifndef TOCSIN_BANK_SELECTION_H
#define TOCSIN_BANK_SELECTION_H

#include "bank/cut.h"
#include "base/array.h"
#include "base/map.h"

/* It lasts as long as its bank. */
typedef struct tocsin_selected {
    const tocsin_file *file;
    tocsin_cut cut;
} tocsin_selected;

/* All zeroes is an empty one, once `context` and `bank` are set. */
typedef struct tocsin_selection {
    const tocsin_context *context;
    const tocsin_bank *bank;
    tocsin_languages languages;          /* of a `{language}`, it takes only what these would play */
    TOCSIN_ARRAY(tocsin_selected) files; /* each once for each value of `stream` that it has */
    tocsin_map seen;
    bool failed; /* the allocator refused */
} tocsin_selection;

/* Adds a group with all that it plays, or else a file, or else every group and audio file that fits a pattern. False if
 * there is none. */
bool tocsin_selection_add(tocsin_selection *selection, const char *name);
void tocsin_selection_free(tocsin_selection *selection);

/* A file that is played by its name. */
tocsin_selected tocsin_select_plain(const tocsin_bank *bank, const tocsin_file *file);

/* Walks a bank's groups, and then its audio files, in steps that are each quick. All zeroes is at the start. */
typedef struct tocsin_bank_walk {
    size_t group, layer, choice;
    bool is_unspoken; /* its last step gave a file that a `{language}` stands for, but not in these languages */
    size_t added, source, mount, file;
} tocsin_bank_walk;

bool tocsin_bank_walk_is_done(const tocsin_bank_walk *walk, const tocsin_bank *bank);
/* Whether it is past the groups. */
bool tocsin_bank_walk_is_plain(const tocsin_bank_walk *walk, const tocsin_bank *bank);
/* `file` is NULL for a step that passes none. A file may come more than once. */
tocsin_selected tocsin_bank_walk_step(tocsin_bank_walk *walk, const tocsin_bank *bank,
                                      const tocsin_languages *languages);

#endif
