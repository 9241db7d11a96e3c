/* Lays the edits over the files as they now are. An edit holds only where the file still has the value that it saw. */
#include "base/text.h"
#include "studio/editor.h"
#include "studio/outline.h"

#include <stdlib.h>
#include <string.h>

const char *tocsin_editor_keep(tocsin_editor *editor, const char *text) {
    return text ? tocsin_arena_text(&editor->arena, text, strlen(text)) : NULL;
}

bool tocsin_edit_is_cue(const tocsin_edit *edit) {
    return edit->count > 1;
}

static bool changes(const tocsin_edit *edit, size_t i) {
    return tocsin_texts_differ(edit->values.seen[i], edit->values.wanted[i]);
}

bool tocsin_edit_changes_anything(const tocsin_edit *edit) {
    bool does = false;
    for (size_t i = 0; i < edit->count; i++)
        does |= changes(edit, i);
    return does;
}

/* The file has taken one of an edit's values, so undoing and redoing now start from that. */
static void settle(tocsin_editor *editor, tocsin_edit *edit, size_t i) {
    edit->values.seen[i] = edit->values.wanted[i];
    for (size_t k = 0; k < editor->history.count; k++)
        if (&editor->edits.items[editor->history.items[k].edit] == edit)
            editor->history.items[k].values.seen[i] = edit->values.wanted[i];
}

void tocsin_editor_note_saved(tocsin_editor *editor, tocsin_draft *draft) {
    for (size_t k = 0; k < editor->edits.count; k++) {
        tocsin_edit *edit = &editor->edits.items[k];
        if (!edit->spot.tag || edit->spot.draft != draft)
            continue;
        edit->outline = NULL; /* saving changes how parts look, and moves none */
        if (edit->status != TOCSIN_EDIT_READY)
            continue;
        edit->wrote_built_in |= edit->spot.tag->is_new && !*edit->subject.part;
        for (size_t i = 0; i < edit->count; i++)
            if (changes(edit, i))
                settle(editor, edit, i);
    }
    draft->disk_identity = 0;
    editor->must_reread = true;
}

/* ---- Finding an edit's element ---- */

static void renew_text(tocsin_editor *editor, const char **kept, const char *text) {
    const char *copy = tocsin_texts_differ(*kept, text) ? tocsin_editor_keep(editor, text) : NULL;
    *kept = copy ? copy : *kept;
}

static void move_to(tocsin_editor *editor, tocsin_edit *edit, tocsin_spot spot, const char *part) {
    edit->spot = spot;
    if (!spot.tag)
        return;
    tocsin_byte_array outline = {0};
    if (tocsin_outline_write(spot.tag, &outline))
        renew_text(editor, &edit->outline, outline.items);
    else
        editor->arena.failed = true;
    TOCSIN_ARRAY_FREE(NULL, outline);
    renew_text(editor, &edit->subject.part, part);
    renew_text(editor, &edit->file, spot.draft->name);
    renew_text(editor, &edit->host_path, spot.draft->host_path);
}

static bool is_in_broken_file(const tocsin_editor *editor, const tocsin_edit *edit) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        if (editor->drafts.items[i]->flaw.result && strcmp(editor->drafts.items[i]->host_path, edit->host_path) == 0)
            return true;
    return false;
}

static void find(tocsin_editor *editor, const tocsin_bank *base, tocsin_edit *edit) {
    tocsin_subject_path subject = {edit->subject.kind, edit->subject.name, ""};
    const tocsin_spot whole = tocsin_editor_locate(editor, base, subject, &(tocsin_failure){0});
    char part[TOCSIN_PART_BYTES];
    edit->spot = (tocsin_spot){0};
    /* What a broken file defines may seem to be built in, or another file's. */
    if (!whole.tag || (!whole.draft->flaw.result && is_in_broken_file(editor, edit)) ||
        !tocsin_outline_follow(edit->outline ? edit->outline : "", whole.tag, edit->subject.part, part))
        return;
    subject.part = part;
    move_to(editor, edit, (tocsin_spot){whole.draft, tocsin_draft_find(whole.draft, subject, NULL)}, part);
}

/* ---- Cues that were added on both sides ---- */

static uint32_t highest_cue_id(const tocsin_draft_tag *parent) {
    uint32_t highest = parent->cue_id;
    for (const tocsin_draft_tag *tag = parent->children; tag; tag = tag->next) {
        const uint32_t id = highest_cue_id(tag);
        highest = TOCSIN_MAX(highest, id);
    }
    return highest;
}

static bool has_lost_its_id(const tocsin_edit *edit) {
    if (!tocsin_edit_is_cue(edit) || edit->values.seen[0] || !edit->values.wanted[0] ||
        !tocsin_draft_tag_get(edit->spot.tag, edit->names[0]))
        return false;
    bool is_another = false;
    for (size_t i = 0; i < edit->count; i++)
        is_another |= tocsin_texts_differ(tocsin_draft_tag_get(edit->spot.tag, edit->names[i]), edit->values.wanted[i]);
    return is_another;
}

/* Every edit has its tag by now, so an id above all the tags' is free of the other new cues too. */
static void renumber(tocsin_editor *editor, tocsin_edit *edit) {
    tocsin_draft *draft = edit->spot.draft;
    const uint32_t highest = highest_cue_id(draft->text ? tocsin_draft_tag_definition(edit->spot.tag) : draft->root);
    const char *colon = strrchr(edit->subject.part, ':');
    if (!colon || highest == UINT32_MAX)
        return;
    char part[TOCSIN_PART_BYTES];
    snprintf(part, sizeof part, "%.*s:%lu", (int)(colon - edit->subject.part), edit->subject.part, highest + 1UL);
    const tocsin_subject_path subject = {edit->subject.kind, edit->subject.name, part};
    move_to(editor, edit, (tocsin_spot){draft, tocsin_draft_find(draft, subject, NULL)}, part);
}

/* ---- Laying ---- */

static bool clashes(const tocsin_edit *edit) {
    const tocsin_edit_values *values = &edit->values;
    const bool is_cue = tocsin_edit_is_cue(edit), removes_cue = is_cue && values->seen[0] && !values->wanted[0];
    if (is_cue && values->seen[0] && values->wanted[0] && !tocsin_draft_tag_get(edit->spot.tag, edit->names[0]))
        return tocsin_edit_changes_anything(edit);
    for (size_t i = 0; i < edit->count; i++) {
        const char *now = tocsin_draft_tag_get(edit->spot.tag, edit->names[i]);
        if ((changes(edit, i) || removes_cue) && tocsin_texts_differ(now, values->seen[i]) &&
            tocsin_texts_differ(now, values->wanted[i]))
            return true;
    }
    return false;
}

static tocsin_edit_status lay(tocsin_editor *editor, tocsin_edit *edit) {
    if (edit->spot.tag && has_lost_its_id(edit))
        renumber(editor, edit);
    if (!edit->spot.tag)
        return is_in_broken_file(editor, edit) ? TOCSIN_EDIT_WAITING : TOCSIN_EDIT_ORPHANED;
    if (clashes(edit))
        return TOCSIN_EDIT_CLASHING;
    for (size_t i = 0; i < edit->count; i++) {
        const char *now = tocsin_draft_tag_get(edit->spot.tag, edit->names[i]);
        const bool is_there = !tocsin_texts_differ(now, edit->values.wanted[i]);
        if (changes(edit, i) && is_there)
            settle(editor, edit, i);
        else if (changes(edit, i))
            editor->arena.failed |=
                !tocsin_draft_tag_set(edit->spot.draft, edit->spot.tag, edit->names[i], edit->values.wanted[i]);
        else if (!is_there)
            edit->values.seen[i] = edit->values.wanted[i] = tocsin_editor_keep(editor, now);
    }
    return edit->spot.draft->flaw.result ? TOCSIN_EDIT_WAITING : TOCSIN_EDIT_READY;
}

bool tocsin_editor_merge(tocsin_editor *editor, const tocsin_bank *base) {
    editor->arena.failed = false;
    for (size_t i = 0; i < editor->drafts.count; i++)
        tocsin_draft_revert(editor->drafts.items[i]);
    for (size_t i = 0; i < editor->edits.count; i++)
        find(editor, base, &editor->edits.items[i]);
    for (size_t i = 0; i < editor->edits.count; i++) {
        tocsin_edit *edit = &editor->edits.items[i];
        const tocsin_edit_status status = lay(editor, edit);
        edit->status = tocsin_edit_changes_anything(edit) ? status : TOCSIN_EDIT_NONE;
    }
    return !editor->arena.failed;
}
