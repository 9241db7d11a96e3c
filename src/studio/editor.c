#include "studio/studio.h"

#include <string.h>

enum {
    MOST_TRIES = 4 /* against a game that keeps swapping its bank */
};

void tocsin_editor_exchange(tocsin_editor *editor, tocsin_step *steps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tocsin_edit *edit = &editor->edits.items[steps[i].edit];
        const tocsin_edit_values old = edit->values;
        edit->values = steps[i].values;
        steps[i].values = old;
    }
}

void tocsin_editor_free(tocsin_editor *editor) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        tocsin_draft_close(editor->drafts.items[i]);
    TOCSIN_ARRAY_FREE(NULL, editor->drafts);
    TOCSIN_ARRAY_FREE(NULL, editor->edits);
    TOCSIN_ARRAY_FREE(NULL, editor->history);
    tocsin_arena_free(&editor->arena);
    *editor = (tocsin_editor){0};
}

/* ---- The bank with the edits ---- */

/* `base` under the definitions that have edits, under that of `kept`, and under the files that it is too old to have.
 * NULL with no memory. */
static tocsin_bank *make_edited(const tocsin_editor *editor, tocsin_bank *base, tocsin_spot kept,
                                tocsin_findings *findings) {
    tocsin_arena arena = {0};
    tocsin_memory_file *files = tocsin_arena_allocate(&arena, editor->drafts.count + 1, sizeof *files);
    size_t count = 0;
    for (size_t i = 0; !arena.failed && i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        if (!draft->text || !draft->root)
            continue;
        const bool is_ahead = tocsin_draft_is_ahead(draft, base);
        if (!is_ahead && draft != kept.draft && !tocsin_draft_is_edited(draft))
            continue;
        tocsin_byte_array text = {0};
        arena.failed |=
            is_ahead ? !tocsin_draft_patch(draft, &text)
                     : !tocsin_draft_excerpt(draft, kept.tag ? tocsin_draft_tag_definition(kept.tag) : NULL, &text);
        char name[32];
        snprintf(name, sizeof name, "%zu.xml", i);
        files[count++] = (tocsin_memory_file){tocsin_arena_text(&arena, name, strlen(name)),
                                              tocsin_arena_copy(&arena, text.items, text.count, 1), text.count};
        TOCSIN_ARRAY_FREE(NULL, text);
    }
    const tocsin_context context = tocsin_findings_context(findings);
    tocsin_bank *bank = count || arena.failed ? NULL : tocsin_bank_retain(base);
    if (count && !arena.failed)
        tocsin_bank_load(&context, base, &(tocsin_source_desc){TOCSIN_EDITS_SOURCE, files, .file_count = count}, &bank);
    tocsin_arena_free(&arena);
    return bank;
}

/* A definition may have had mistakes before, and those are no reason to refuse an edit of it. */
static bool brings_mistake(tocsin_editor *editor, tocsin_bank *base, tocsin_step *trial,
                           const tocsin_findings *findings, tocsin_failure *failure) {
    if (!tocsin_findings_error(findings, NULL))
        return false;
    tocsin_findings before = {0};
    tocsin_editor_exchange(editor, trial, 1);
    tocsin_editor_merge(editor, base);
    tocsin_bank_release(make_edited(editor, base, editor->edits.items[trial->edit].spot, &before));
    tocsin_editor_exchange(editor, trial, 1);
    tocsin_editor_merge(editor, base);
    const char *mistake = tocsin_findings_error(findings, &before);
    if (mistake)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s", mistake);
    tocsin_findings_free(&before);
    return mistake != NULL;
}

static tocsin_result try_to_apply(tocsin_studio *studio, tocsin_step *trial, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    tocsin_findings findings = {0};
    /* Read first, so that sources which come later are noticed. If it is these that count, one more merge follows. */
    editor->sources_revision = TOCSIN_LOAD(&studio->sources_revision);
    tocsin_bank *current = tocsin_studio_bank(studio), *base = tocsin_editor_reread(editor, current);
    tocsin_bank *bank =
        base && tocsin_editor_merge(editor, base) ? make_edited(editor, base, (tocsin_spot){0}, &findings) : NULL;
    tocsin_result result = bank ? TOCSIN_OK : tocsin_failure_memory(failure);
    if (bank && trial && brings_mistake(editor, base, trial, &findings, failure))
        result = TOCSIN_ERROR_DATA;
    else if (bank && bank != current)
        result = tocsin_studio_swap(studio, current, bank, failure);
    tocsin_findings_free(&findings);
    tocsin_bank_release(bank);
    tocsin_bank_release(base);
    tocsin_bank_release(current);
    return result;
}

bool tocsin_editor_apply(tocsin_studio *studio, tocsin_step *trial, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    const uint32_t sources_revision = editor->sources_revision;
    tocsin_result result = TOCSIN_ERROR_NOT_FOUND;
    for (int tries = 0; tries < MOST_TRIES && result == TOCSIN_ERROR_NOT_FOUND; tries++)
        result = try_to_apply(studio, trial, failure);
    if (result == TOCSIN_OK)
        editor->must_reread = editor->is_engine_behind = false;
    else
        editor->sources_revision = sources_revision;
    tocsin_bank_release(tocsin_studio_bank(studio));
    TOCSIN_ADD(&studio->revision, 1);
    return result == TOCSIN_OK;
}

void tocsin_editor_catch_up(tocsin_studio *studio) {
    tocsin_editor *editor = &studio->editor;
    tocsin_bank_release(tocsin_studio_bank(studio));
    const bool has_new_sources = editor->sources_revision != TOCSIN_LOAD(&studio->sources_revision);
    bool is_due = has_new_sources || editor->must_reread || editor->is_engine_behind;
    for (size_t i = 0; i < editor->drafts.count && !is_due; i++)
        is_due = tocsin_draft_is_stale(editor->drafts.items[i]);
    if (!is_due)
        return;
    tocsin_editor_apply(studio, NULL, &(tocsin_failure){0});
    tocsin_recovery_write(studio);
}
