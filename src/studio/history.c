/* The designer's actions: making each, undoing it and redoing it. */
#include "studio/outline.h"
#include "studio/studio.h"

#include <string.h>

/* If the engine does not take the steps, all is as it was. */
static bool take(tocsin_studio *studio, tocsin_step *steps, size_t count, bool is_trial, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    tocsin_editor_exchange(editor, steps, count);
    const bool is_taken = tocsin_editor_apply(studio, is_trial ? steps : NULL, failure);
    if (!is_taken) {
        tocsin_editor_exchange(editor, steps, count);
        tocsin_bank *bank = tocsin_studio_bank(studio);
        tocsin_editor_merge(editor, bank);
        tocsin_bank_release(bank);
    }
    tocsin_recovery_write(studio);
    return is_taken;
}

/* Room was made before the steps were taken. */
static void record(tocsin_editor *editor, const char *action, const tocsin_step *steps, size_t count) {
    editor->history.count = editor->done;
    for (size_t i = 0; i < count; i++)
        editor->history.items[editor->history.count++] = (tocsin_step){steps[i].edit, steps[i].values, action, i == 0};
    editor->done = editor->history.count;
}

bool tocsin_editor_act(tocsin_studio *studio, const char *action, tocsin_step *steps, size_t count,
                       tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    if (!count)
        return true;
    if (!TOCSIN_RESERVE(NULL, editor->history, editor->done + count))
        return !tocsin_failure_memory(failure);
    if (!take(studio, steps, count, false, failure))
        return false;
    record(editor, action, steps, count);
    return true;
}

const tocsin_step *tocsin_editor_replay(tocsin_studio *studio, bool undoes, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    if (editor->done == (undoes ? 0 : editor->history.count)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "there is nothing to %s", undoes ? "undo" : "redo");
        return NULL;
    }
    tocsin_step *steps = editor->history.items;
    size_t first = editor->done - undoes, end = first + 1;
    while (!steps[first].is_first)
        first--;
    while (end < editor->history.count && !steps[end].is_first)
        end++;
    if (!take(studio, steps + first, end - first, false, failure))
        return NULL;
    editor->done = undoes ? first : end;
    return steps + first;
}

/* ---- A new edit ---- */

/* Of several, as after a recovery, it is the last that changes anything, since that one lies on top. */
static tocsin_edit *find_edit(const tocsin_editor *editor, const tocsin_draft_tag *tag, const char *name) {
    tocsin_edit *found = NULL;
    for (size_t i = 0; i < editor->edits.count; i++) {
        tocsin_edit *edit = &editor->edits.items[i];
        if (edit->spot.tag == tag && strcmp(edit->names[0], name) == 0 && (!found || edit->status != TOCSIN_EDIT_NONE))
            found = edit;
    }
    return found;
}

/* One that changes nothing yet. NULL with no memory. */
static tocsin_edit *add_edit(tocsin_editor *editor, tocsin_spot spot, const tocsin_edit_request *request) {
    tocsin_byte_array outline = {0};
    tocsin_edit edit = {
        .subject = {request->subject.kind, tocsin_editor_keep(editor, request->subject.name),
                    tocsin_editor_keep(editor, request->subject.part)},
        .outline = tocsin_outline_write(spot.tag, &outline) ? tocsin_editor_keep(editor, outline.items) : NULL,
        .file = tocsin_editor_keep(editor, spot.draft->name),
        .host_path = tocsin_editor_keep(editor, spot.draft->host_path),
        .count = request->count,
        .spot = spot,
    };
    TOCSIN_ARRAY_FREE(NULL, outline);
    for (size_t i = 0; i < edit.count; i++) {
        edit.names[i] = request->names[i];
        edit.values.seen[i] = edit.values.wanted[i] =
            tocsin_editor_keep(editor, tocsin_draft_tag_get(spot.tag, edit.names[i]));
    }
    if (!edit.outline || editor->arena.failed || !TOCSIN_PUSH(NULL, editor->edits, edit))
        return NULL;
    return &editor->edits.items[editor->edits.count - 1];
}

static bool mean_the_same(tocsin_element element, const char *name, const char *one, const char *other) {
    tocsin_key key;
    tocsin_value values[2];
    char texts[2][TOCSIN_VALUE_BYTES];
    tocsin_failure failure;
    if (!one || !tocsin_texts_differ(one, other))
        return one != NULL;
    return tocsin_key_find(element, name, &key, &failure) && tocsin_value_read(key, one, &values[0], &failure) &&
           tocsin_value_read(key, other, &values[1], &failure) &&
           !tocsin_texts_differ(tocsin_value_write(key, &values[0], texts[0]),
                                tocsin_value_write(key, &values[1], texts[1]));
}

/* Whether the file's value changed while another was being typed. A page that is only behind an undo has missed
 * nothing. */
static bool is_overtaken(const tocsin_editor *editor, const tocsin_step *step, size_t index, const char *shown) {
    const tocsin_edit *edit = &editor->edits.items[step->edit];
    const tocsin_element element = edit->spot.tag->element;
    if (!shown || !step->values.seen[index])
        return false;
    for (size_t i = editor->done; i < editor->history.count; i++)
        if (editor->history.items[i].edit == step->edit &&
            mean_the_same(element, edit->names[index], editor->history.items[i].values.wanted[index], shown))
            return false;
    return !mean_the_same(element, edit->names[index], step->values.seen[index], shown);
}

bool tocsin_editor_commit(tocsin_studio *studio, const tocsin_bank *bank, const tocsin_edit_request *request,
                          tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    const tocsin_spot spot = tocsin_editor_locate(editor, bank, request->subject, failure);
    if (!spot.tag)
        return false;
    editor->arena.failed = false;
    tocsin_edit *edit = find_edit(editor, spot.tag, request->names[0]);
    edit = edit ? edit : add_edit(editor, spot, request);
    if (!edit || !TOCSIN_RESERVE(NULL, editor->history, editor->done + 1))
        return !tocsin_failure_memory(failure);

    /* During a clash the page shows the file's value, so a new edit has seen that. A drag that was under way has not.
     */
    const bool keeps_seen =
        edit->status != TOCSIN_EDIT_NONE && (edit->status != TOCSIN_EDIT_CLASHING || request->continues);
    tocsin_step step = {.edit = (size_t)(edit - editor->edits.items), .values = edit->values};
    bool is_change = false;
    for (size_t i = 0; i < edit->count; i++) {
        if (!keeps_seen)
            step.values.seen[i] = tocsin_editor_keep(editor, tocsin_draft_tag_get(spot.tag, edit->names[i]));
        step.values.wanted[i] = tocsin_editor_keep(editor, request->values[i]);
        is_change |= tocsin_texts_differ(step.values.seen[i], edit->values.seen[i]) ||
                     tocsin_texts_differ(step.values.wanted[i], edit->values.wanted[i]);
    }
    for (size_t i = 0; i < edit->count; i++) {
        const bool is_pending = keeps_seen && tocsin_texts_differ(edit->values.seen[i], edit->values.wanted[i]);
        if (!is_pending && is_overtaken(editor, &step, i, request->shown[i]))
            step.values.seen[i] = *request->shown[i] ? tocsin_editor_keep(editor, request->shown[i]) : NULL;
    }
    if (request->handle && tocsin_texts_differ(edit->handle, request->handle))
        edit->handle = tocsin_editor_keep(editor, request->handle);
    if (editor->arena.failed)
        return !tocsin_failure_memory(failure);
    if (!take(studio, &step, 1, true, failure))
        return false;
    const tocsin_step *history = editor->history.items;
    const bool continues = request->continues && editor->done && !history[editor->done - 1].action &&
                           history[editor->done - 1].edit == step.edit;
    if (is_change)
        record(editor, NULL, &step, continues ? 0 : 1);
    return true;
}

bool tocsin_editor_restore(tocsin_studio *studio, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    tocsin_recovery *recovery = &studio->recovery;
    const size_t count = recovery->offered.count;
    tocsin_step *steps = tocsin_allocate(NULL, count + 1, sizeof *steps);
    if (!steps || !TOCSIN_RESERVE(NULL, editor->edits, editor->edits.count + count)) {
        tocsin_free(NULL, steps);
        return !tocsin_failure_memory(failure);
    }
    for (size_t i = 0; i < count; i++) {
        tocsin_edit edit = recovery->offered.items[i];
        steps[i] = (tocsin_step){.edit = editor->edits.count, .values = edit.values};
        memcpy((void *)edit.values.wanted, (const void *)edit.values.seen, sizeof edit.values.wanted);
        editor->edits.items[editor->edits.count++] = edit;
    }
    const bool is_restored = tocsin_editor_act(studio, "the restoring of edits", steps, count, failure);
    tocsin_free(NULL, steps);
    if (!is_restored)
        return false;
    recovery->offered.count = 0;
    recovery->sources_revision = 0;
    tocsin_recovery_write(studio);
    return true;
}
