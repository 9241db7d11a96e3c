/* The requests that go to the disk: saving, and reading what has changed. */
#include "files/host.h"
#include "files/lock.h"
#include "files/output.h"
#include "studio/query.h"
#include "tocsin/bank.h"

#include <string.h>

enum {
    MOST_TRIES = 8 /* against a program that keeps writing a file */
};

/* One file's turn. `is_outdated` means that it changed after the edits were last merged with it, and was left alone. */
typedef struct saving {
    tocsin_draft *draft;
    bool is_outdated;
    TOCSIN_ARRAY(uint32_t) removed;
    TOCSIN_ARRAY(tocsin_cue) added;
    tocsin_failure failure;
} saving;

/* The file may have become a link since it was listed. */
static bool is_inside(const tocsin_draft *draft, tocsin_failure *failure) {
    char real[TOCSIN_PATH_BYTES];
    return tocsin_host_real_path(draft->host_path, real, failure) == TOCSIN_OK &&
           strncmp(real, draft->host_path, draft->root_length) == 0;
}

/* XML goes by its bytes, since an editor may write it without changing it, or change it within one tick of the clock.
 */
static bool is_as_read(const tocsin_draft *draft, tocsin_failure *failure) {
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

/* A built-in definition that the studio wrote into the file goes again once it says nothing of its own. */
static void remove_repeated_built_ins(const tocsin_query *query, const tocsin_draft *draft) {
    const tocsin_stack stack = query->bank->stack;
    for (size_t i = 0; i < query->editor->edits.count; i++) {
        const tocsin_edit *edit = &query->editor->edits.items[i];
        tocsin_draft_tag *tag = edit->wrote_built_in && edit->spot.draft == draft ? edit->spot.tag : NULL;
        const tocsin_node *built_in = tocsin_map_get(&stack.sources[0]->names[edit->subject.kind], edit->subject.name);
        if (tag && built_in && tocsin_draft_tag_is_edited(tag))
            tag->is_removed = tocsin_draft_tag_repeats(tag, built_in);
    }
}

/* The lock keeps another studio from writing between this one's look at the file and its own writing. */
static bool write_xml(saving *job) {
    tocsin_file_lock lock = {0};
    if (tocsin_lock_file(job->draft->host_path, &lock, &job->failure) != TOCSIN_OK)
        return false;
    job->is_outdated = !is_as_read(job->draft, &job->failure);
    tocsin_byte_array text = {0};
    tocsin_result result = TOCSIN_ERROR_DATA;
    if (!job->is_outdated)
        result = tocsin_draft_patch(job->draft, &text)
                     ? tocsin_write_file(NULL, job->draft->host_path, text.items, text.count, &job->failure)
                     : tocsin_failure_memory(&job->failure);
    TOCSIN_ARRAY_FREE(NULL, text);
    tocsin_unlock_file(&lock);
    return result == TOCSIN_OK;
}

/* The file is locked meanwhile, so no other cue edit can come between this look at it and the writing. */
static tocsin_result plan_cues(void *user, const tocsin_audio_info *info, tocsin_cue_edit *edit) {
    saving *job = user;
    job->is_outdated = !tocsin_draft_has_cues(job->draft, info);
    if (job->is_outdated)
        return TOCSIN_ERROR_DATA;
    bool is_whole = true;
    for (const tocsin_draft_tag *tag = job->draft->edited; tag; tag = tag->next_edited) {
        tocsin_cue cue;
        if (tocsin_draft_tag_is_edited(tag) && !tag->is_new)
            is_whole = is_whole && TOCSIN_PUSH(NULL, job->removed, tag->cue_id);
        if (tocsin_draft_tag_is_edited(tag) && tocsin_draft_tag_cue(tag, &cue))
            is_whole = is_whole && TOCSIN_PUSH(NULL, job->added, cue);
    }
    *edit = (tocsin_cue_edit){job->removed.items, job->removed.count, job->added.items, job->added.count};
    return is_whole ? TOCSIN_OK : TOCSIN_ERROR_MEMORY;
}

static bool write_wav(saving *job) {
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    const tocsin_result result = tocsin_wav_plan_cues(&context, job->draft->host_path, plan_cues, job);
    const char *cause = tocsin_findings_error(&findings, NULL);
    tocsin_failure_set(&job->failure, result, "%s", cause ? cause : tocsin_result_text(result));
    tocsin_findings_free(&findings);
    TOCSIN_ARRAY_FREE(NULL, job->removed);
    TOCSIN_ARRAY_FREE(NULL, job->added);
    return result == TOCSIN_OK;
}

/* Writes each file that has edits and is whole. One that fails holds up no other. */
static bool write_drafts(tocsin_query *query, bool *is_outdated) {
    bool is_saved = true;
    *is_outdated = false;
    for (size_t i = 0; i < query->editor->drafts.count; i++) {
        saving job = {.draft = query->editor->drafts.items[i]};
        if (!tocsin_draft_is_edited(job.draft) || job.draft->flaw.result)
            continue;
        remove_repeated_built_ins(query, job.draft);
        tocsin_failure_set(&job.failure, TOCSIN_ERROR_IO, "it is a link that leads out of the source");
        if (is_inside(job.draft, &job.failure) && (job.draft->text ? write_xml : write_wav)(&job)) {
            tocsin_editor_note_saved(query->editor, job.draft);
            continue;
        }
        if (job.is_outdated)
            job.draft->disk_identity = 0;
        *is_outdated |= job.is_outdated;
        is_saved = TOCSIN_REFUSE(query, "%s was not saved: %s", job.draft->name,
                                 job.is_outdated ? "another program keeps changing it" : job.failure.message);
    }
    return is_saved;
}

/* The edits that cannot be saved yet remain among the reply's changes, each with its reason. */
bool tocsin_route_save(tocsin_query *query) {
    tocsin_failure failure;
    bool is_saved = false, is_applied = false, is_outdated = true;
    for (int tries = 0; tries < MOST_TRIES && is_outdated; tries++) {
        is_saved = write_drafts(query, &is_outdated);
        tocsin_recovery_write(query->studio);
        is_applied = tocsin_editor_apply(query->studio, NULL, &failure);
    }
    if (is_saved && !is_applied)
        return TOCSIN_REFUSE(query, "the edits were saved, but %s", failure.message);
    return is_saved && tocsin_route_changes(query);
}

bool tocsin_route_reload(tocsin_query *query) {
    for (size_t i = 0; i < query->bank->stack.count && !query->editor->must_reread; i++)
        query->editor->must_reread = tocsin_source_has_changed(query->bank->stack.sources[i]);
    tocsin_editor_catch_up(query->studio);
    return tocsin_route_changes(query);
}

/* Live reload may be off, and refuses a file with a mistake, which is just what the page must show. A change is read
 * once two polls in a row have seen it, since an editor saves in steps. */
bool tocsin_route_poll(tocsin_query *query) {
    tocsin_editor *editor = query->editor;
    const uint64_t stamp = tocsin_stamp_xml(query->bank);
    if (stamp && stamp == editor->polled_stamp && stamp != editor->taken_stamp) {
        editor->taken_stamp = stamp;
        editor->must_reread = true;
        tocsin_editor_catch_up(query->studio);
    }
    editor->polled_stamp = stamp;
    editor->taken_stamp = stamp ? editor->taken_stamp : 0;
    cJSON_AddNumberToObject(query->reply, "revision", TOCSIN_LOAD(&query->studio->revision));
    return true;
}
