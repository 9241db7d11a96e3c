/* Keeps the drafts and the sources in step with the disk, and keeps the last whole version of a file that is broken. */
#include "base/random.h"
#include "base/text.h"
#include "files/host.h"
#include "files/mount.h"
#include "studio/studio.h"

#include <string.h>

bool tocsin_source_is_on_host(const tocsin_source *source) {
    return source->mounts.count &&
           (source->mounts.items[0]->kind->is_folder || source->mounts.items[0]->archive_host_path);
}

static const tocsin_mount *folder_of(const tocsin_source *source) {
    return source->mounts.count && source->mounts.items[0]->kind->is_folder ? source->mounts.items[0] : NULL;
}

const tocsin_file *tocsin_source_file_named(const tocsin_source *source, const char *name) {
    const tocsin_mount *mount = folder_of(source);
    if (!mount || !name || !tocsin_name_starts(name, mount->name))
        return NULL;
    const char *path = tocsin_name_after(name, mount->name);
    return tocsin_mount_find(mount, path + (*path == '/'));
}

static const tocsin_file *file_of(const tocsin_draft *draft, const tocsin_bank *bank) {
    const tocsin_file *file = NULL;
    for (size_t i = bank->stack.count; i-- > 1 && !file;)
        file = tocsin_source_file_named(bank->stack.sources[i], draft->name);
    return file;
}

/* 0 for a file that is not there. */
static uint64_t identity_at(const char *host_path) {
    tocsin_host_status status;
    return host_path && tocsin_host_stat(host_path, &status, &(tocsin_failure){0}) == TOCSIN_OK ? status.identity : 0;
}

bool tocsin_source_has_changed(const tocsin_source *source) {
    return tocsin_source_is_on_host(source) && tocsin_mount_changed(source->mounts.items[0]);
}

/* ---- Drafts ---- */

tocsin_draft *tocsin_editor_find_draft(const tocsin_editor *editor, const char *name) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        if (strcmp(editor->drafts.items[i]->name, name) == 0)
            return editor->drafts.items[i];
    return NULL;
}

tocsin_draft *tocsin_editor_draft(tocsin_editor *editor, const tocsin_file *file, const tocsin_bank *wav_bank,
                                  tocsin_failure *failure) {
    char name[TOCSIN_MAX_TEXT_BYTES];
    tocsin_draft *draft = tocsin_editor_find_draft(editor, tocsin_file_describe(file, name, sizeof name));
    if (draft)
        return draft;
    if (!TOCSIN_RESERVE(NULL, editor->drafts, editor->drafts.count + 1)) {
        tocsin_failure_memory(failure);
        return NULL;
    }
    draft = tocsin_draft_open(file, wav_bank, failure);
    if (draft) {
        editor->drafts.items[editor->drafts.count++] = draft;
        editor->must_reread |= draft->text && draft->identity != file->identity;
    }
    return draft;
}

bool tocsin_draft_is_stale(const tocsin_draft *draft) {
    return !draft->disk_identity || identity_at(draft->host_path) != draft->disk_identity;
}

bool tocsin_draft_is_ahead(const tocsin_draft *draft, const tocsin_bank *bank) {
    const tocsin_file *file = file_of(draft, bank);
    return file && file->identity != draft->identity;
}

void tocsin_draft_describe_flaw(const tocsin_draft *draft, tocsin_failure *failure) {
    char line[32] = "";
    if (draft->flaw_line)
        snprintf(line, sizeof line, " at line %lu", (unsigned long)draft->flaw_line);
    tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s is broken%s: %s", draft->host_path + draft->root_length, line,
                       draft->flaw.message);
}

/* Takes over `old`, and returns the draft to use from now on: NULL if the file has gone. */
static tocsin_draft *renew(tocsin_draft *old, const tocsin_file *file, const tocsin_bank *bank) {
    tocsin_failure failure = {0};
    const uint64_t identity = identity_at(old->host_path);
    tocsin_draft *fresh = identity ? tocsin_draft_open(file, old->text ? NULL : bank, &failure) : NULL;
    if (!identity || (fresh && (fresh->root || !old->root))) {
        if (fresh)
            fresh->is_loaded_broken = fresh->flaw.result && old->is_loaded_broken;
        tocsin_draft_close(old);
        return fresh;
    }
    old->disk_identity = identity;
    old->flaw = fresh ? fresh->flaw : failure;
    old->flaw_line = fresh ? fresh->flaw_line : 0;
    if (!old->flaw.result)
        tocsin_failure_set(&old->flaw, TOCSIN_ERROR_DATA, "it does not begin with <audio>");
    tocsin_draft_close(fresh);
    return old;
}

static void renew_drafts(tocsin_editor *editor, const tocsin_bank *bank) {
    size_t count = 0;
    for (size_t i = 0; i < editor->drafts.count; i++) {
        tocsin_draft *draft = editor->drafts.items[i];
        const tocsin_file *file = file_of(draft, bank);
        if (!file) {
            tocsin_draft_close(draft);
            continue;
        }
        if (tocsin_draft_is_stale(draft)) {
            /* A sound file is left to live reload, which waits until a wave editor has written all of it. */
            editor->must_reread |= draft->text != NULL;
            editor->is_engine_behind = true;
            draft = renew(draft, file, bank);
        }
        if (draft)
            editor->drafts.items[count++] = draft;
    }
    editor->drafts.count = count;
}

/* ---- Sources ---- */

static bool is_xml(const tocsin_source *source, const tocsin_file *file) {
    return file && tocsin_name_ends(file->path, ".xml") && (!source->only || source->only == file);
}

/* Only the files that the reader found fault with can be broken, so no others need be opened. */
static void open_suspects(tocsin_editor *editor, const tocsin_source *source) {
    for (const tocsin_problem *problem = source->reported.first; problem; problem = problem->next) {
        const tocsin_file *file = tocsin_source_file_named(source, problem->where.file);
        if (problem->severity == TOCSIN_SEVERITY_ERROR && file && tocsin_name_ends(file->path, ".xml"))
            tocsin_editor_draft(editor, file, NULL, &(tocsin_failure){0});
    }
}

/* Whether `old` has a whole version of a file that is now broken. */
static bool is_worth_keeping(const tocsin_editor *editor, const tocsin_source *old) {
    for (size_t i = 0; i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        if (draft->text && draft->flaw.result && !draft->is_loaded_broken && tocsin_source_file_named(old, draft->name))
            return true;
    }
    return false;
}

/* While a source is kept as it was, what changes in its whole files reaches the engine with the edits. */
static void open_changed(tocsin_editor *editor, const tocsin_source *old, const tocsin_source *fresh) {
    size_t count = 0;
    const tocsin_file *files = old->only ? NULL : tocsin_mount_list(folder_of(old), "", &count);
    for (size_t i = 0; i < count && folder_of(fresh); i++) {
        const tocsin_file *now = is_xml(old, &files[i]) ? tocsin_mount_find(folder_of(fresh), files[i].path) : NULL;
        if (now && now->identity != files[i].identity)
            tocsin_editor_draft(editor, &files[i], NULL, &(tocsin_failure){0});
    }
}

static void note_loaded_broken(tocsin_editor *editor, const tocsin_bank *bank) {
    for (size_t i = 1; i < bank->stack.count; i++)
        open_suspects(editor, bank->stack.sources[i]);
    for (size_t i = 0; i < editor->drafts.count; i++) {
        tocsin_draft *draft = editor->drafts.items[i];
        const tocsin_file *file = draft->flaw.result ? file_of(draft, bank) : NULL;
        draft->is_loaded_broken |= file && file->identity == draft->disk_identity;
    }
}

/* Takes over `bank`. */
static tocsin_bank *reread_source(tocsin_editor *editor, tocsin_bank *bank, size_t place) {
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    const tocsin_source *old = bank->stack.sources[place];
    const tocsin_source_desc desc = tocsin_source_describe(old);
    tocsin_bank *next = NULL;
    if (tocsin_source_has_changed(old))
        tocsin_bank_load(&quiet, bank, &desc, &next);
    if (!next)
        return bank;
    open_suspects(editor, next->stack.sources[place]);
    const bool keeps = is_worth_keeping(editor, old);
    if (keeps)
        open_changed(editor, old, next->stack.sources[place]);
    tocsin_bank_release(keeps ? next : bank);
    return keeps ? bank : next;
}

tocsin_bank *tocsin_editor_reread(tocsin_editor *editor, tocsin_bank *current) {
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    tocsin_bank *bank = NULL;
    if (tocsin_has_edits(current))
        tocsin_bank_unload(&quiet, current, TOCSIN_EDITS_SOURCE, &bank);
    else
        bank = tocsin_bank_retain(current);
    if (!bank)
        return NULL;
    renew_drafts(editor, bank);
    note_loaded_broken(editor, bank);
    if (!editor->must_reread)
        return bank;
    for (size_t place = 1; place < bank->stack.count; place++)
        bank = reread_source(editor, bank, place);
    renew_drafts(editor, bank);
    note_loaded_broken(editor, bank);
    return bank;
}

uint64_t tocsin_stamp_xml(const tocsin_bank *bank) {
    uint64_t stamp = 0;
    for (size_t place = 1; place < bank->stack.count; place++) {
        const tocsin_source *source = bank->stack.sources[place];
        size_t count = folder_of(source) != NULL;
        const tocsin_file *files =
            source->only || !count ? source->only : tocsin_mount_list(folder_of(source), "", &count);
        for (size_t i = 0; i < count; i++) {
            char path[TOCSIN_PATH_BYTES];
            if (!is_xml(source, &files[i]))
                continue;
            const uint64_t identity = identity_at(tocsin_file_host_path(&files[i], path, sizeof path));
            if (identity != files[i].identity)
                stamp = tocsin_hash_pair(stamp + i, identity) | 1;
        }
    }
    return stamp;
}

bool tocsin_editor_report_broken(tocsin_studio *studio, const tocsin_bank *bank, tocsin_findings *findings) {
    const tocsin_editor *editor = &studio->editor;
    tocsin_mutex_lock(&studio->editor_lock);
    bool is_whole = true;
    for (size_t i = 0; i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        const tocsin_file *file = draft->text && draft->flaw.result ? file_of(draft, bank) : NULL;
        const tocsin_location where = {draft->name, draft->flaw_line, 0};
        tocsin_failure failure;
        tocsin_draft_describe_flaw(draft, &failure);
        if (file && file->identity != draft->disk_identity)
            tocsin_findings_add(findings, (tocsin_note){TOCSIN_SEVERITY_ERROR, where, failure.message});
        is_whole = is_whole && !(file && draft->is_loaded_broken && !draft->root);
    }
    tocsin_mutex_unlock(&studio->editor_lock);
    return is_whole;
}
