#include "studio/studio.h"

#include <string.h>

enum {
    MOST_TRIES = 4 /* against a game that keeps swapping its bank */
};

void tocsin_editor_visit(const tocsin_editor *editor, tocsin_edit_visitor *visit, void *user) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        for (const tocsin_draft_tag *tag = editor->drafts.items[i]->edited; tag; tag = tag->next_edited)
            for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
                if (tocsin_texts_differ(attribute->saved, attribute->value))
                    visit(user, editor->drafts.items[i], tag, attribute);
}

void tocsin_editor_free(tocsin_editor *editor) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        tocsin_draft_close(editor->drafts.items[i]);
    TOCSIN_ARRAY_FREE(NULL, editor->drafts);
    TOCSIN_ARRAY_FREE(NULL, editor->history);
    tocsin_arena_free(&editor->arena);
    *editor = (tocsin_editor){0};
}

/* ---- The bank with the edits ---- */

bool tocsin_has_edits(const tocsin_bank *bank) {
    for (size_t i = 0; i < bank->stack.count; i++)
        if (tocsin_is_edits_source(bank->stack.sources[i]))
            return true;
    return false;
}

bool tocsin_source_has_changed(const tocsin_source *source) {
    return tocsin_source_is_on_host(source) && tocsin_mount_changed(source->mounts.items[0]);
}

/* The sources without the edits. One that can no longer be opened stays as it was. NULL with no memory. */
static tocsin_bank *make_base(tocsin_bank *current, bool rereads) {
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    tocsin_bank *bank = NULL;
    if (tocsin_has_edits(current))
        tocsin_bank_unload(&quiet, current, TOCSIN_EDITS_SOURCE, &bank);
    else
        bank = tocsin_bank_retain(current);
    for (size_t i = 0; rereads && bank && i < current->stack.count; i++) {
        tocsin_bank *next = NULL;
        const tocsin_source_desc source = tocsin_source_describe(current->stack.sources[i]);
        if (tocsin_source_has_changed(current->stack.sources[i]))
            tocsin_bank_load(&quiet, bank, &source, &next);
        if (next) {
            tocsin_bank_release(bank);
            bank = next;
        }
    }
    return bank;
}

/* `base` under the definitions that have edits, and under that of `kept`. NULL with no memory. */
static tocsin_bank *make_edited(const tocsin_editor *editor, tocsin_bank *base, tocsin_spot kept,
                                tocsin_findings *findings) {
    tocsin_arena arena = {0};
    tocsin_memory_file *files = tocsin_arena_allocate(&arena, editor->drafts.count + 1, sizeof *files);
    size_t count = 0;
    for (size_t i = 0; !arena.failed && i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        if (!draft->text || (draft != kept.draft && !tocsin_draft_is_edited(draft)))
            continue;
        tocsin_byte_array text = {0};
        arena.failed |= !tocsin_draft_excerpt(draft, kept.tag ? tocsin_draft_tag_definition(kept.tag) : NULL, &text);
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

/* An edit that has been made to its tag, and is yet to be accepted. */
typedef struct trial {
    tocsin_spot spot;
    tocsin_step *step;
} trial;

/* Swaps the step's values with the tag's. */
static bool exchange(tocsin_editor *editor, trial edit) {
    bool is_whole = true;
    for (size_t i = 0; i < edit.step->count; i++) {
        const char *old = tocsin_draft_tag_get(edit.spot.tag, edit.step->names[i]);
        const char *kept = old ? tocsin_arena_text(&editor->arena, old, strlen(old)) : NULL;
        is_whole = is_whole && (kept || !old) &&
                   tocsin_draft_tag_set(edit.spot.draft, edit.spot.tag, edit.step->subject, edit.step->names[i],
                                        edit.step->values[i]);
        edit.step->values[i] = kept;
    }
    return is_whole;
}

/* A definition may have had mistakes before, and those are no reason to refuse an edit of it. */
static bool brings_mistake(tocsin_editor *editor, tocsin_bank *base, trial edit, const tocsin_findings *findings,
                           tocsin_failure *failure) {
    if (!tocsin_findings_error(findings, NULL))
        return false;
    tocsin_findings before = {0};
    exchange(editor, edit);
    tocsin_bank_release(make_edited(editor, base, edit.spot, &before));
    exchange(editor, edit);
    const char *mistake = tocsin_findings_error(findings, &before);
    if (mistake)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s", mistake);
    tocsin_findings_free(&before);
    return mistake != NULL;
}

static tocsin_result try_to_apply(tocsin_studio *studio, bool rereads, const trial *edit, tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    tocsin_findings findings = {0};
    tocsin_bank *current = tocsin_studio_bank(studio), *base = make_base(current, rereads);
    tocsin_bank *bank = base ? make_edited(editor, base, (tocsin_spot){0}, &findings) : NULL;
    tocsin_result result = bank ? TOCSIN_OK : tocsin_failure_memory(failure);
    if (bank && edit && brings_mistake(editor, base, *edit, &findings, failure))
        result = TOCSIN_ERROR_DATA;
    else if (bank && bank != current)
        result = tocsin_studio_swap(studio, current, bank, failure);
    tocsin_findings_free(&findings);
    tocsin_bank_release(bank);
    tocsin_bank_release(base);
    tocsin_bank_release(current);
    return result;
}

static bool apply(tocsin_studio *studio, bool rereads, const trial *edit, tocsin_failure *failure) {
    tocsin_result result = TOCSIN_ERROR_NOT_FOUND;
    for (int tries = 0; tries < MOST_TRIES && result == TOCSIN_ERROR_NOT_FOUND; tries++)
        result = try_to_apply(studio, rereads, edit, failure);
    tocsin_bank_release(tocsin_studio_bank(studio));
    TOCSIN_ADD(&studio->revision, 1);
    return result == TOCSIN_OK;
}

bool tocsin_editor_apply(tocsin_studio *studio, bool rereads, tocsin_failure *failure) {
    return apply(studio, rereads, NULL, failure);
}

/* ---- Steps ---- */

static bool take_step(tocsin_studio *studio, const tocsin_bank *bank, tocsin_step *step, bool is_new,
                      tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    const trial edit = {tocsin_editor_locate(editor, bank, step->subject, failure), step};
    if (!edit.spot.tag)
        return false;
    const uint64_t fingerprint = tocsin_draft_tag_fingerprint(edit.spot.tag);
    if (!is_new && fingerprint != step->fingerprint)
        return !tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND,
                                   "the parts of \"%s\" have changed on disk, so that edit no longer has a place",
                                   step->subject.name);
    step->fingerprint = fingerprint;
    if (!exchange(editor, edit))
        return !tocsin_failure_memory(failure);
    if (apply(studio, false, is_new ? &edit : NULL, failure))
        return true;
    exchange(editor, edit);
    return false;
}

bool tocsin_editor_replay(tocsin_studio *studio, const tocsin_bank *bank, tocsin_step *step, tocsin_failure *failure) {
    return take_step(studio, bank, step, false, failure);
}

static bool sets_the_same(const tocsin_step *a, const tocsin_step *b) {
    bool is_same = a->subject.kind == b->subject.kind && strcmp(a->subject.name, b->subject.name) == 0 &&
                   strcmp(a->subject.part, b->subject.part) == 0 && a->count == b->count;
    for (size_t i = 0; is_same && i < a->count; i++)
        is_same = strcmp(a->names[i], b->names[i]) == 0;
    return is_same;
}

bool tocsin_editor_commit(tocsin_studio *studio, const tocsin_bank *bank, tocsin_step step, bool merges,
                          tocsin_failure *failure) {
    tocsin_editor *editor = &studio->editor;
    step.subject.name = tocsin_arena_text(&editor->arena, step.subject.name, strlen(step.subject.name));
    step.subject.part = tocsin_arena_text(&editor->arena, step.subject.part, strlen(step.subject.part));
    if (!step.subject.name || !step.subject.part || !TOCSIN_RESERVE(NULL, editor->history, editor->done + 1))
        return !tocsin_failure_memory(failure);
    const tocsin_step wanted = step;
    if (!take_step(studio, bank, &step, true, failure))
        return false;
    bool is_change = false;
    for (size_t i = 0; i < step.count; i++)
        is_change |= tocsin_texts_differ(step.values[i], wanted.values[i]);
    if (!is_change)
        return true;
    if (!merges || !editor->done || !sets_the_same(&editor->history.items[editor->done - 1], &step))
        editor->history.items[editor->done++] = step;
    editor->history.count = editor->done;
    return true;
}
