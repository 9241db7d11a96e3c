#include "loading/watcher.h"

#include "bank/linked.h"
#include "base/random.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "codec/riff.h"
#include "files/folder.h"
#include "files/host.h"

#include <math.h>

#define POLL_SECONDS 0.04
/* Watching takes at most this share of a core, however many files there are. */
#define BUSY_SHARE 0.2

/* How long a file must stay as it is before its change counts. A save takes steps, so always until the next poll. */
#define SHORT_REST_SECONDS 0.03
/* If it is gone, or may be half written: a sound that lost its file, or its place in it, would end for good. */
#define LONG_REST_SECONDS 1.0
/* If, besides, it is a WAV whose header does not yet give its length. Some never do. */
#define UNSIZED_REST_SECONDS 5.0
/* How long a complete save waits for other definitions that are still being written. */
#define PATIENCE_SECONDS 0.25

typedef enum change_state {
    CHANGE_UNSEEN,
    CHANGE_SETTLING, /* it has not rested for long enough */
    CHANGE_COMPLETE,
    CHANGE_BROKEN,  /* an audio file that has rested, is not whole, and has been reported */
    CHANGE_IGNORED, /* a new file that nothing has a use for, whatever is written to it later */
} change_state;

/* How a file differs from the one that is loaded. */
typedef struct file_change {
    change_state state;
    uint64_t identity;       /* 0 if it is gone */
    double changed_seconds;  /* when it was first seen with that identity */
    double complete_seconds; /* when it was found complete */
    bool may_be_partial;
} file_change;

typedef struct source_change {
    uint64_t tried; /* a hash of the complete changes when the source was last read again */
} source_change;

/* One of the two may be NULL. Both are, where the source changes only as a whole. */
typedef struct changed_file {
    const tocsin_file *loaded, *now;
    file_change *change;
} changed_file;

/* A look at one source. */
typedef struct survey {
    tocsin_watcher *watcher;
    tocsin_watcher_findings *findings;
    tocsin_bank *bank;
    tocsin_source *source;
    uint64_t id;
    double start_seconds;
    tocsin_mount *mount; /* the source as it is now; NULL if it has not been opened */
    const tocsin_file *only;
    TOCSIN_ARRAY(changed_file) files;
    tocsin_bank_job *job; /* once there is something to hand over */
    bool has_fresh_change;
} survey;

void tocsin_watcher_init(tocsin_watcher *watcher, const tocsin_context *context, tocsin_job_progress *stop,
                         double (*clock_seconds)(void)) {
    *watcher = (tocsin_watcher){.quiet = tocsin_context_quiet(context), .stop = stop, .clock_seconds = clock_seconds};
    watcher->last.arena.context = watcher->quiet;
}

static void free_findings(tocsin_watcher_findings *findings) {
    tocsin_map_free(&findings->arena.context, &findings->files);
    tocsin_map_free(&findings->arena.context, &findings->sources);
    tocsin_arena_free(&findings->arena);
}

void tocsin_watcher_forget(tocsin_watcher *watcher) {
    free_findings(&watcher->last);
}

/* ---- Finding the changes ---- */

/* Of the exact bytes, since a folder may hold two names that differ only in case. */
static uint64_t hash_path(uint64_t hash, const char *path) {
    for (; *path; path++)
        hash = tocsin_hash_pair(hash, (unsigned char)*path);
    return hash;
}

static bool is_audio(changed_file file) {
    const tocsin_file *either = file.now ? file.now : file.loaded;
    return either && tocsin_is_audio_path(either->path);
}

/* With no root it would pass for another program's XML, and its sounds would stop. */
static bool is_emptied(changed_file file) {
    return file.loaded && file.now && tocsin_name_ends(file.now->path, ".xml") && !tocsin_folder_file_bytes(file.now) &&
           tocsin_folder_file_bytes(file.loaded);
}

static bool is_lost(changed_file file) {
    return (!file.now && !file.change->identity) || is_emptied(file);
}

/* Carries a record over from the last poll, or else makes one of zeroes. NULL with no memory. */
static void *carry(survey *look, tocsin_map *map, const tocsin_map *last, uint64_t id, size_t bytes) {
    tocsin_arena *arena = &look->findings->arena;
    void *record = tocsin_map_get_id(map, id);
    if (record)
        return record;
    const void *old = tocsin_map_get_id(last, id);
    record = old ? tocsin_arena_copy(arena, old, 1, bytes) : tocsin_arena_allocate(arena, 1, bytes);
    if (record && tocsin_map_put_id(&arena->context, map, id, record))
        return record;
    arena->failed = true;
    return NULL;
}

static void note_change(survey *look, changed_file file, const char *path, uint64_t identity) {
    file_change *change = file.change =
        carry(look, &look->findings->files, &look->watcher->last.files, hash_path(look->id, path), sizeof *change);
    if (!change || !TOCSIN_PUSH(&look->watcher->quiet, look->files, file)) {
        look->findings->arena.failed = true;
        return;
    }
    const bool is_first = change->state == CHANGE_UNSEEN;
    if (change->state == CHANGE_IGNORED ? !file.loaded : !is_first && change->identity == identity)
        return;
    /* An export begins by cutting the file short, and then it grows. Some leave it whole at every step. */
    const bool is_shorter =
        file.loaded && file.now && tocsin_folder_file_bytes(file.now) < tocsin_folder_file_bytes(file.loaded);
    *change = (file_change){.state = CHANGE_SETTLING,
                            .identity = identity,
                            .changed_seconds = look->watcher->clock_seconds(),
                            .may_be_partial = is_audio(file) && (is_shorter || !is_first)};
    look->has_fresh_change |= is_first;
}

/* A log, say, is no concern once it is known that nothing reads it. Of a new file that is not known yet. */
static void note_file(void *user, const tocsin_file *loaded, const tocsin_file *now) {
    const changed_file file = {loaded, now, NULL};
    if (loaded && !is_audio(file) && !tocsin_folder_file_is_used(loaded))
        return;
    if (now)
        note_change(user, file, now->path, now->identity);
    else if (loaded)
        note_change(user, file, loaded->path, 0);
}

static void open_source(survey *look) {
    const tocsin_source_desc desc = tocsin_source_describe(look->source);
    const tocsin_stage stage = {look->watcher->stop, 0, 1};
    if (tocsin_mount_source_in_stage(&look->watcher->quiet, &desc, stage, &look->mount, &look->only,
                                     &(tocsin_failure){0}) == TOCSIN_ERROR_MEMORY)
        look->findings->arena.failed = true;
}

/* An archive is slow to open, and changes only as a whole. So does a source that is gone. */
static void find_changes(survey *look) {
    const tocsin_mount *loaded = look->source->mounts.items[0];
    if (tocsin_mount_is_folder(loaded))
        open_source(look);
    if (look->mount && tocsin_folder_compare(loaded, look->mount, note_file, look))
        return;
    tocsin_host_status status;
    const bool exists = tocsin_host_stat(look->source->path, &status, &(tocsin_failure){0}) == TOCSIN_OK;
    note_change(look, (changed_file){0}, "", exists ? status.identity : 0);
}

/* ---- Judging them ---- */

static bool is_unsized_wav(tocsin_reader *reader) {
    tocsin_riff riff;
    if (!tocsin_riff_begin(&riff, reader, 0) && !tocsin_riff_begin_aiff(&riff, reader, 0))
        return false;
    for (tocsin_chunk chunk; riff.awaits_samples && tocsin_riff_next(&riff, &chunk);)
        if (chunk.was_unsized)
            return true;
    return false;
}

/* `failure` has a result if the file is not whole. */
static void examine_audio(const tocsin_context *context, const tocsin_file *file, bool *is_unsized,
                          tocsin_failure *failure) {
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    if (tocsin_reader_open(file, &reader, failure) != TOCSIN_OK)
        return;
    *is_unsized = is_unsized_wav(reader);
    if (tocsin_decoder_open(context, reader, &decoder, failure) != TOCSIN_OK)
        return;
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    *failure = damage ? *damage : (tocsin_failure){TOCSIN_OK, ""};
    if (!damage && !tocsin_decoder_info(decoder)->frames)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it has no samples");
    tocsin_decoder_close(decoder);
}

static tocsin_bank_job *job_of(survey *look) {
    if (!look->job)
        look->job = tocsin_bank_job_create_reload(&look->watcher->quiet, look->bank, look->source);
    look->findings->arena.failed |= !look->job;
    return look->job;
}

static void complain(survey *look, const tocsin_file *file, const char *message) {
    char name[TOCSIN_MAX_TEXT_BYTES];
    if (job_of(look))
        tocsin_bank_job_complain(look->job, TOCSIN_SEVERITY_ERROR, tocsin_file_describe(file, name, sizeof name),
                                 message);
}

static change_state judge_audio(survey *look, changed_file file, double rested_seconds) {
    bool is_unsized = false;
    tocsin_failure failure = {TOCSIN_OK, ""};
    examine_audio(&look->watcher->quiet, file.now, &is_unsized, &failure);
    if (failure.result == TOCSIN_OK)
        return is_unsized && file.change->may_be_partial && rested_seconds < UNSIZED_REST_SECONDS ? CHANGE_SETTLING
                                                                                                  : CHANGE_COMPLETE;
    file.change->may_be_partial = true;
    if (rested_seconds < LONG_REST_SECONDS || failure.result == TOCSIN_ERROR_MEMORY)
        return CHANGE_SETTLING;
    /* A new file takes nothing away, and a play of it will say what is wrong. */
    if (!file.loaded)
        return CHANGE_COMPLETE;
    complain(look, file.now, failure.message);
    return CHANGE_BROKEN;
}

static void judge(survey *look, changed_file file) {
    file_change *change = file.change;
    const double rested_seconds = look->start_seconds - change->changed_seconds;
    if (change->state != CHANGE_SETTLING ||
        rested_seconds < (change->may_be_partial || is_lost(file) ? LONG_REST_SECONDS : SHORT_REST_SECONDS))
        return;
    change->state = file.now && is_audio(file) ? judge_audio(look, file, rested_seconds) : CHANGE_COMPLETE;
    change->complete_seconds = look->start_seconds;
}

/* A hash of the changes that are complete, or 0 if none is. */
static uint64_t hash_complete_changes(const survey *look) {
    uint64_t hash = 0;
    for (size_t i = 0; i < look->files.count; i++) {
        const changed_file file = look->files.items[i];
        if (file.change->state == CHANGE_COMPLETE)
            hash += tocsin_hash_pair(file.loaded ? file.loaded->identity : 0, file.change->identity);
    }
    return hash;
}

/* An audio file that is still being written can be left as it was, but a lost file and a definition cannot. */
static bool must_wait(const survey *look) {
    double complete_seconds = INFINITY;
    bool is_saving = false;
    for (size_t i = 0; i < look->files.count; i++) {
        const changed_file file = look->files.items[i];
        if (file.change->state == CHANGE_COMPLETE)
            complete_seconds = TOCSIN_MIN(complete_seconds, file.change->complete_seconds);
        if (file.change->state != CHANGE_SETTLING)
            continue;
        if (is_lost(file))
            return true;
        is_saving |= file.loaded && !is_audio(file);
    }
    return is_saving && look->start_seconds - complete_seconds < PATIENCE_SECONDS;
}

/* ---- Reading again ---- */

/* If the source was read again only for new files, and has no use for them, ignores them from now on. */
static bool ignore_unused_files(const survey *look) {
    for (size_t i = 0; i < look->files.count; i++) {
        const changed_file file = look->files.items[i];
        if (file.change->state == CHANGE_COMPLETE &&
            (file.loaded || !file.now || is_audio(file) || tocsin_folder_file_is_used(file.now)))
            return false;
    }
    for (size_t i = 0; i < look->files.count; i++)
        if (look->files.items[i].change->state == CHANGE_COMPLETE)
            look->files.items[i].change->state = CHANGE_IGNORED;
    return true;
}

static void read_again(survey *look) {
    if (!look->mount)
        open_source(look);
    if (look->findings->arena.failed || !job_of(look))
        return;
    if (!look->mount) {
        tocsin_bank_job_refuse(look->job, "it cannot be opened now");
        return;
    }
    for (size_t i = 0; i < look->files.count; i++) {
        const changed_file file = look->files.items[i];
        if (file.loaded && file.now && is_audio(file) && file.change->state != CHANGE_COMPLETE)
            tocsin_folder_file_hold_back(file.now, file.loaded);
        else if (file.change->state == CHANGE_COMPLETE && is_emptied(file))
            complain(look, file.now, "it is empty");
    }
    tocsin_bank_job_run_mounted(look->job, tocsin_mount_retain(look->mount), look->only, look->watcher->stop);
    if (look->job->bank && !look->job->diagnostics.count && ignore_unused_files(look)) {
        tocsin_bank_job_destroy(look->job);
        look->job = NULL;
    }
}

/* Only one source is handed over in a poll, so with `may_read` off the changes are only noted. */
static void survey_source(survey *look, bool may_read) {
    const tocsin_map *last = &look->watcher->last.sources;
    const tocsin_mount *loaded = look->source->mounts.items[0];
    if (!(tocsin_map_get_id(last, look->id) && tocsin_mount_is_folder(loaded)) && !tocsin_mount_changed(loaded))
        return;
    look->start_seconds = look->watcher->clock_seconds();
    find_changes(look);
    source_change *noted =
        look->files.count ? carry(look, &look->findings->sources, last, look->id, sizeof *noted) : NULL;
    if (!noted || !may_read || look->findings->arena.failed)
        return;
    for (size_t i = 0; i < look->files.count; i++)
        judge(look, look->files.items[i]);
    const uint64_t complete = hash_complete_changes(look);
    /* The report of a broken file goes alone, or it would count as a mistake in the save. */
    if (look->job || complete == noted->tried || (complete && must_wait(look)))
        return;
    noted->tried = complete;
    if (complete)
        read_again(look);
}

tocsin_bank_job *tocsin_watcher_poll(tocsin_watcher *watcher, tocsin_bank *bank) {
    const double start_seconds = watcher->clock_seconds();
    tocsin_watcher_findings findings = {.arena.context = watcher->quiet};
    tocsin_bank_job *job = NULL;
    bool has_fresh_change = false;
    for (size_t place = 1; place < bank->stack.count; place++) {
        tocsin_source *source = bank->stack.sources[place];
        survey look = {watcher, &findings, bank, source, .id = hash_path(0, source->path)};
        if (source->mounts.count)
            survey_source(&look, !job);
        job = job ? job : look.job;
        has_fresh_change |= look.has_fresh_change;
        TOCSIN_ARRAY_FREE(&watcher->quiet, look.files);
        tocsin_mount_release(look.mount);
    }
    free_findings(&watcher->last);
    watcher->last = findings;
    if (findings.arena.failed || (job && job->result == TOCSIN_ERROR_MEMORY)) {
        tocsin_watcher_forget(watcher);
        tocsin_bank_job_destroy(job);
        job = NULL;
    }
    /* A change that has just been seen is looked at again soon, however long a poll takes. */
    watcher->has_hurried = has_fresh_change && !watcher->has_hurried;
    const double seconds = watcher->clock_seconds();
    const double rest_seconds = watcher->has_hurried ? 0 : (seconds - start_seconds) / BUSY_SHARE;
    watcher->due_seconds = seconds + TOCSIN_MAX(rest_seconds, POLL_SECONDS);
    return job;
}
