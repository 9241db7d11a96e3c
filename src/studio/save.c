/* The requests that go to the disk: saving and reloading. */
#include "files/host.h"
#include "files/output.h"
#include "studio/query.h"
#include "tocsin/bank.h"

#include <string.h>

/* The file may have become a link since it was listed. */
static bool is_inside(const tocsin_draft *draft, tocsin_failure *failure) {
    char real[TOCSIN_PATH_BYTES];
    return tocsin_host_real_path(draft->host_path, real, failure) == TOCSIN_OK &&
           strncmp(real, draft->host_path, draft->root_length) == 0;
}

/* XML goes by its bytes, since an editor may write it without changing it, or change it within one tick of the clock.
 */
static bool is_as_read(const tocsin_draft *draft, tocsin_failure *failure) {
    tocsin_host_status status;
    if (!draft->text)
        return tocsin_host_stat(draft->host_path, &status, failure) == TOCSIN_OK && status.identity == draft->identity;
    tocsin_reader *reader = NULL;
    if (tocsin_reader_open_path(NULL, draft->host_path, &reader, failure) != TOCSIN_OK)
        return false;
    bool is_same = tocsin_reader_bytes(reader) == draft->bytes;
    char piece[4096];
    for (size_t at = 0; is_same && at < draft->bytes; at += sizeof piece) {
        const size_t bytes = TOCSIN_MIN(sizeof piece, draft->bytes - at);
        is_same = tocsin_reader_read(reader, at, piece, bytes) == (int64_t)bytes &&
                  memcmp(piece, draft->text + at, bytes) == 0;
    }
    tocsin_reader_close(reader);
    return is_same;
}

static bool write_xml(const tocsin_draft *draft, tocsin_failure *failure) {
    tocsin_byte_array text = {0};
    const tocsin_result result = tocsin_draft_patch(draft, &text)
                                     ? tocsin_write_file(NULL, draft->host_path, text.items, text.count, failure)
                                     : tocsin_failure_memory(failure);
    TOCSIN_ARRAY_FREE(NULL, text);
    return result == TOCSIN_OK;
}

static bool write_wav(const tocsin_draft *draft, tocsin_failure *failure) {
    TOCSIN_ARRAY(uint32_t) removed = {0};
    TOCSIN_ARRAY(tocsin_cue) added = {0};
    bool is_whole = true;
    for (const tocsin_draft_tag *tag = draft->edited; tag; tag = tag->next_edited) {
        tocsin_cue cue;
        if (tocsin_draft_tag_is_edited(tag) && !tag->is_new)
            is_whole = is_whole && TOCSIN_PUSH(NULL, removed, tag->cue_id);
        if (tocsin_draft_tag_is_edited(tag) && tocsin_draft_tag_cue(tag, &cue))
            is_whole = is_whole && TOCSIN_PUSH(NULL, added, cue);
    }
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    const tocsin_cue_edit edit = {removed.items, removed.count, added.items, added.count};
    const tocsin_result result =
        is_whole ? tocsin_wav_edit_cues(&context, draft->host_path, &edit) : TOCSIN_ERROR_MEMORY;
    const char *cause = tocsin_findings_error(&findings, NULL);
    tocsin_failure_set(failure, result, "%s", cause ? cause : tocsin_result_text(result));
    tocsin_findings_free(&findings);
    TOCSIN_ARRAY_FREE(NULL, removed);
    TOCSIN_ARRAY_FREE(NULL, added);
    return result == TOCSIN_OK;
}

/* It is read again when it is next needed. */
static void forget(tocsin_draft *draft) {
    draft->edited = NULL;
    draft->identity = 0;
}

/* Nothing is written unless every file is as it was read. Those that are not are the reply's `conflicts`. */
bool tocsin_route_save(tocsin_query *query) {
    const tocsin_editor *editor = query->editor;
    cJSON *conflicts = cJSON_AddArrayToObject(query->reply, "conflicts");
    tocsin_failure failure;
    bool is_clear = true;
    for (size_t i = 0; i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        if (tocsin_draft_is_edited(draft) && !(is_inside(draft, &failure) && is_as_read(draft, &failure))) {
            tocsin_json_append_text(conflicts, draft->name);
            is_clear = false;
        }
    }
    if (!is_clear)
        return tocsin_route_changes(query);
    bool is_saved = true;
    for (size_t i = 0; is_saved && i < editor->drafts.count; i++) {
        tocsin_draft *draft = editor->drafts.items[i];
        if (!tocsin_draft_is_edited(draft))
            continue;
        if ((draft->text ? write_xml : write_wav)(draft, &failure))
            forget(draft);
        else
            is_saved = TOCSIN_REFUSE(query, "%s was not saved: %s", draft->name, failure.message);
    }
    if (!tocsin_editor_apply(query->studio, true, &failure) && is_saved)
        return TOCSIN_REFUSE(query, "the edits were saved, but %s", failure.message);
    return is_saved && tocsin_route_changes(query);
}

typedef struct carried_edit {
    tocsin_subject_path subject;
    uint64_t fingerprint;
    const char *name, *value;
} carried_edit;

typedef struct carrying {
    tocsin_arena arena;
    TOCSIN_ARRAY(carried_edit) edits;
} carrying;

static const char *keep(carrying *job, const char *text) {
    return text ? tocsin_arena_text(&job->arena, text, strlen(text)) : NULL;
}

static void carry(void *user, const tocsin_draft *draft, const tocsin_draft_tag *tag,
                  const tocsin_draft_attribute *attribute) {
    (void)draft;
    carrying *job = user;
    const tocsin_subject_path subject = {tag->subject.kind, keep(job, tag->subject.name), keep(job, tag->subject.part)};
    const carried_edit edit = {subject, tocsin_draft_tag_fingerprint(tag), keep(job, attribute->name),
                               keep(job, attribute->value)};
    job->arena.failed |= !TOCSIN_PUSH(NULL, job->edits, edit);
}

/* Makes the edits again, on the files as they now are. Those that have lost their element are the reply's `lost`. */
static bool carry_edits_over(tocsin_query *query) {
    tocsin_editor *editor = query->editor;
    tocsin_bank *bank = tocsin_studio_bank(query->studio);
    const char *broken = tocsin_editor_find_broken(editor, bank);
    if (broken) {
        tocsin_bank_release(bank);
        return TOCSIN_REFUSE(query, "%s is broken: mend it, and save again. Your edits are kept", broken);
    }
    carrying job = {0};
    tocsin_editor_visit(editor, carry, &job);
    const bool is_whole = !job.arena.failed;
    for (size_t i = 0; is_whole && i < editor->drafts.count; i++)
        forget(editor->drafts.items[i]);
    /* Its steps count elements, which may have moved. */
    editor->history.count = editor->done = 0;
    cJSON *lost = cJSON_AddArrayToObject(query->reply, "lost");
    for (size_t i = 0; is_whole && i < job.edits.count; i++) {
        const carried_edit *edit = &job.edits.items[i];
        const tocsin_spot spot = tocsin_editor_locate(editor, bank, edit->subject, &query->failure);
        if (spot.tag && tocsin_draft_tag_fingerprint(spot.tag) == edit->fingerprint &&
            tocsin_draft_tag_set(spot.draft, spot.tag, edit->subject, edit->name, edit->value))
            continue;
        char text[512];
        snprintf(text, sizeof text, "%s=\"%s\" on %s", edit->name, edit->value ? edit->value : "", edit->subject.name);
        tocsin_json_append_text(lost, text);
    }
    tocsin_bank_release(bank);
    TOCSIN_ARRAY_FREE(NULL, job.edits);
    tocsin_arena_free(&job.arena);
    return is_whole ? tocsin_editor_apply(query->studio, false, &query->failure)
                    : !tocsin_failure_memory(&query->failure);
}

/* Reads what has changed on disk. The unsaved edits stay on the files as they were, unless `edits` says otherwise. */
bool tocsin_route_reload(tocsin_query *query) {
    const char *edits = tocsin_query_text(query, "edits");
    if (strcmp(edits, "discard") == 0) {
        for (size_t i = 0; i < query->editor->drafts.count; i++)
            forget(query->editor->drafts.items[i]);
        query->editor->history.count = query->editor->done = 0;
    }
    bool is_due = *edits;
    for (size_t i = 0; i < query->bank->stack.count && !is_due; i++)
        is_due = tocsin_source_has_changed(query->bank->stack.sources[i]);
    if (is_due && !tocsin_editor_apply(query->studio, true, &query->failure))
        return false;
    return (strcmp(edits, "carry") != 0 || carry_edits_over(query)) && tocsin_route_changes(query);
}
