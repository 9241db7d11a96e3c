/* The edits: where each belongs, their history, and the bank that has them. One of the server's threads at a time.
 *
 * The engine hears unsaved edits through one more source, which holds the edited definitions as they would be saved. */
#ifndef TOCSIN_STUDIO_EDITOR_H
#define TOCSIN_STUDIO_EDITOR_H

#include "studio/draft.h"
#include "studio/findings.h"
#include "tocsin/studio.h"

/* The most attributes that one action of the designer changes. */
#define TOCSIN_MOST_STEP_VALUES 3

typedef struct tocsin_step {
    tocsin_subject_path subject;
    size_t count;
    const char *names[TOCSIN_MOST_STEP_VALUES];
    const char *values[TOCSIN_MOST_STEP_VALUES]; /* NULL for one that is absent */
    uint64_t fingerprint;                        /* of its tag, once it is in the history */
} tocsin_step;

/* All zeroes is an empty one. */
typedef struct tocsin_editor {
    TOCSIN_ARRAY(tocsin_draft *) drafts; /* one keeps its index, by which the edits' source names its file */
    tocsin_arena arena;
    /* Each holds the values that taking it back would set: the first `done` are to undo, and the rest to redo. */
    TOCSIN_ARRAY(tocsin_step) history;
    size_t done;
    const char *only_path; /* of the one source that may be edited, in `arena`; NULL for all */
} tocsin_editor;

typedef struct tocsin_spot {
    tocsin_draft *draft;
    tocsin_draft_tag *tag;
} tocsin_spot;

/* ---- locate.c ---- */

/* Where something is written, or would be. If it is read-only the tag is NULL, and `failure` says why. */
tocsin_spot tocsin_editor_locate(tocsin_editor *editor, const tocsin_bank *bank, tocsin_subject_path subject,
                                 tocsin_failure *failure);
/* Whether a source is a folder with our XML in it. */
bool tocsin_editor_can_write(tocsin_editor *editor, const tocsin_source *source);
/* The name of a file with edits that is now, on the disk, not XML that can take them. NULL if there is none. */
const char *tocsin_editor_find_broken(const tocsin_editor *editor, const tocsin_bank *bank);
/* The name of a file in a diagnostic, with that of the real one in place of one of the edits' source. */
const char *tocsin_editor_file_name(const tocsin_editor *editor, const char *name);
/* Whether it was loaded by a path of the host, and so can be again. */
bool tocsin_source_is_on_host(const tocsin_source *source);

/* ---- editor.c ---- */

typedef void tocsin_edit_visitor(void *user, const tocsin_draft *draft, const tocsin_draft_tag *tag,
                                 const tocsin_draft_attribute *attribute);
/* Visits each attribute that differs from what is saved. */
void tocsin_editor_visit(const tocsin_editor *editor, tocsin_edit_visitor *visit, void *user);

/* Makes an edit, and has the engine take it. One that brings a mistake into the bank is refused. With `merges`, it is
 * undone together with the last, if that set the same attributes. */
bool tocsin_editor_commit(tocsin_studio *studio, const tocsin_bank *bank, tocsin_step step, bool merges,
                          tocsin_failure *failure);
/* Sets the values of a step of the history, which takes those from before in exchange. It is refused if another
 * element has taken the place of its own. */
bool tocsin_editor_replay(tocsin_studio *studio, const tocsin_bank *bank, tocsin_step *step, tocsin_failure *failure);

/* Gives the engine its sources under the edits as they now are. With `rereads`, those that have changed are read again.
 */
bool tocsin_editor_apply(tocsin_studio *studio, bool rereads, tocsin_failure *failure);

bool tocsin_has_edits(const tocsin_bank *bank);
bool tocsin_source_has_changed(const tocsin_source *source);
void tocsin_editor_free(tocsin_editor *editor);

#endif
