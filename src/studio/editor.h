/* The edits: where each belongs, their history, and the bank that has them. One of the server's threads at a time.
 *
 * The edits are a list of changes, each with the value that it replaces. Whenever one of them or a file changes, they
 * are all laid afresh over the files as those now are. The engine hears them through one more source, which holds the
 * edited definitions as they would be saved. */
#ifndef TOCSIN_STUDIO_EDITOR_H
#define TOCSIN_STUDIO_EDITOR_H

#include "studio/draft.h"
#include "studio/findings.h"
#include "tocsin/studio.h"

/* The most attributes that stand or fall together: a cue's `at`, `length` and `label`, in that order. */
#define TOCSIN_MOST_EDIT_VALUES 3

typedef struct tocsin_spot {
    tocsin_draft *draft;
    tocsin_draft_tag *tag;
} tocsin_spot;

/* NULL is an attribute that is absent. Where the two agree, nothing is changed. */
typedef struct tocsin_edit_values {
    const char *seen[TOCSIN_MOST_EDIT_VALUES], *wanted[TOCSIN_MOST_EDIT_VALUES];
} tocsin_edit_values;

typedef enum tocsin_edit_status {
    TOCSIN_EDIT_NONE,     /* it changes nothing, and is kept for the history */
    TOCSIN_EDIT_READY,    /* it is heard, and can be saved */
    TOCSIN_EDIT_WAITING,  /* its file is broken */
    TOCSIN_EDIT_CLASHING, /* the file no longer has the value that was seen, and the designer must choose */
    TOCSIN_EDIT_ORPHANED, /* its element has gone */
} tocsin_edit_status;

/* Its texts are in the editor's arena. */
typedef struct tocsin_edit {
    tocsin_subject_path subject;  /* where it was last found */
    const char *outline;          /* to find it again by: see outline.h. With NULL, the subject holds as it is */
    const char *file, *host_path; /* of its draft */
    size_t count;
    const char *names[TOCSIN_MOST_EDIT_VALUES];
    tocsin_edit_values values;
    const char *handle;  /* by which the page that added a cue knows it, whatever id it comes to have; or NULL */
    bool wrote_built_in; /* saving it put a built-in definition into the file */

    /* As of the last merge. */
    tocsin_edit_status status;
    tocsin_spot spot; /* with no tag if it was not found */
} tocsin_edit;

/* One action of the designer is a run of these. Undoing or redoing it swaps their values with their edits'. */
typedef struct tocsin_step {
    size_t edit;
    tocsin_edit_values values;
    const char *action; /* what to call a run that is not one plain edit; or NULL */
    bool is_first;      /* of its run */
} tocsin_step;

/* All zeroes is an empty one. */
typedef struct tocsin_editor {
    TOCSIN_ARRAY(tocsin_draft *) drafts; /* the edits' source names each file by its index here */
    tocsin_arena arena;
    TOCSIN_ARRAY(tocsin_edit) edits;   /* each keeps its index */
    TOCSIN_ARRAY(tocsin_step) history; /* the first `done` are to undo, and the rest to redo */
    size_t done;
    const char *only_path; /* of the one source that may be edited, in `arena`; NULL for all */

    uint32_t sources_revision;          /* that the edits were last laid over */
    bool is_engine_behind;              /* a draft has been read that its bank does not yet reflect */
    bool must_reread;                   /* the sources are known to have changed */
    uint64_t polled_stamp, taken_stamp; /* of the XML files, at the last poll and at the last that read them */
} tocsin_editor;

/* ---- locate.c ---- */

/* Where something is written, or would be. If it is read-only the tag is NULL, and `failure` says why. */
tocsin_spot tocsin_editor_locate(tocsin_editor *editor, const tocsin_bank *bank, tocsin_subject_path subject,
                                 tocsin_failure *failure);
/* Whether the program lets the page edit a source. */
bool tocsin_editor_may_edit(const tocsin_editor *editor, const tocsin_source *source);
/* Whether it is also a folder with our XML in it. */
bool tocsin_editor_can_write(tocsin_editor *editor, const tocsin_source *source);
/* The name of a file in a diagnostic, with that of the real one in place of one of the edits' source. */
const char *tocsin_editor_file_name(const tocsin_editor *editor, const char *name);

/* ---- reread.c ---- */

/* Whether a source was loaded by a path of the host, and so can be again. */
bool tocsin_source_is_on_host(const tocsin_source *source);
/* The file of a folder that a diagnostic would give this name, or NULL. */
const tocsin_file *tocsin_source_file_named(const tocsin_source *source, const char *name);
/* The draft of that name, or NULL. */
tocsin_draft *tocsin_editor_find_draft(const tocsin_editor *editor, const char *name);
/* Opens it if there is none yet. It lasts until the next tocsin_editor_reread. */
tocsin_draft *tocsin_editor_draft(tocsin_editor *editor, const tocsin_file *file, const tocsin_bank *wav_bank,
                                  tocsin_failure *failure);
/* Whether its file has changed since that was last looked at. */
bool tocsin_draft_is_stale(const tocsin_draft *draft);
/* Whether it was read from a later version of its file than `bank` was. */
bool tocsin_draft_is_ahead(const tocsin_draft *draft, const tocsin_bank *bank);
/* Says "audio.xml is broken at line 7", and how. */
void tocsin_draft_describe_flaw(const tocsin_draft *draft, tocsin_failure *failure);
/* Brings the drafts up to date, and returns the sources of `current` without the edits: read again, if need be. One
 * that cannot be opened, or in which a file has just been broken, stays as it was. NULL with no memory. */
tocsin_bank *tocsin_editor_reread(tocsin_editor *editor, tocsin_bank *current);
/* A number that changes with the sources' XML files. 0 while they are as the bank has them. */
uint64_t tocsin_stamp_xml(const tocsin_bank *bank);
/* Adds an error for each broken file that the bank's own problems do not tell of. False if the bank lacks part of such
 * a file, and so cannot be checked without false warnings. It takes the editor's lock itself. */
bool tocsin_editor_report_broken(tocsin_studio *studio, const tocsin_bank *bank, tocsin_findings *findings);
bool tocsin_source_has_changed(const tocsin_source *source);

/* ---- merge.c ---- */

/* A copy in the editor's arena. NULL for NULL, and with no memory. */
const char *tocsin_editor_keep(tocsin_editor *editor, const char *text);
bool tocsin_edit_is_cue(const tocsin_edit *edit);
bool tocsin_edit_changes_anything(const tocsin_edit *edit);
/* Lays the edits over the drafts, and gives each its status. False with no memory. */
bool tocsin_editor_merge(tocsin_editor *editor, const tocsin_bank *base);
/* Notes that a draft has been written, with its edits. */
void tocsin_editor_note_saved(tocsin_editor *editor, tocsin_draft *draft);

/* ---- editor.c ---- */

/* Swaps the values of steps with those of their edits. */
void tocsin_editor_exchange(tocsin_editor *editor, tocsin_step *steps, size_t count);
/* Gives the engine its sources under the edits, both as they now are. `trial` may be NULL, or else a step that has just
 * been exchanged: that is refused if it brings a mistake into the bank. */
bool tocsin_editor_apply(tocsin_studio *studio, tocsin_step *trial, tocsin_failure *failure);
/* The same, if a file or the engine's sources have changed. What fails is tried again the next time. */
void tocsin_editor_catch_up(tocsin_studio *studio);

void tocsin_editor_free(tocsin_editor *editor);

/* ---- history.c ---- */

/* What the designer asks for. Its names must be constants; all else is copied. */
typedef struct tocsin_edit_request {
    tocsin_subject_path subject;
    size_t count;
    const char *names[TOCSIN_MOST_EDIT_VALUES], *values[TOCSIN_MOST_EDIT_VALUES];
    /* Each value as the page had it when the designer began to change it; "" for absent, or NULL for as it is now. */
    const char *shown[TOCSIN_MOST_EDIT_VALUES];
    const char *handle; /* for the edit, or NULL */
    bool continues;     /* as a drag does: it is undone together with the last action, if that made the same edit */
} tocsin_edit_request;

/* Makes an edit, and has the engine take it. One that brings a mistake into the bank is refused. */
bool tocsin_editor_commit(tocsin_studio *studio, const tocsin_bank *bank, const tocsin_edit_request *request,
                          tocsin_failure *failure);
/* Gives edits the values of `steps`, as one action to undo. No two may be of one edit. */
bool tocsin_editor_act(tocsin_studio *studio, const char *action, tocsin_step *steps, size_t count,
                       tocsin_failure *failure);
/* Makes the edits that its recovery offers the studio's own, as one action to undo. */
bool tocsin_editor_restore(tocsin_studio *studio, tocsin_failure *failure);
/* Undoes or redoes one action, and returns its first step. NULL if it fails, or there is none. */
const tocsin_step *tocsin_editor_replay(tocsin_studio *studio, bool undoes, tocsin_failure *failure);

#endif
