#include "loading/reloader.h"

#include "bank/linked.h"
#include "base/random.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "files/mount.h"

#include <string.h>

#define POLL_SECONDS 0.04
/* Watching takes at most this share of a core, however many files there are. */
#define BUSY_SHARE 0.2

/* One source, read again. */
typedef struct attempt {
    tocsin_bank *base; /* NULL for no attempt */
    size_t place;
    tocsin_bank *bank;       /* NULL if the source did not open */
    const tocsin_file *file; /* a file that was saved and is not whole, or NULL */
    tocsin_failure failure;
} attempt;

/* A source that stays as it was, and the state of its files that was refused; NULL if it did not open. */
typedef struct refusal {
    tocsin_source *source;
    tocsin_mount *mount;
} refusal;

struct tocsin_reloader {
    tocsin_context quiet; /* diagnostics are for the game's thread */
    tocsin_thread thread;
    tocsin_mutex mutex;
    tocsin_condition wanted;
    bool has_thread;
    double due_seconds;

    /* Under the mutex. */
    bool quitting;
    bool starts_over; /* the game swapped the bank before it could look at the last attempt */
    tocsin_bank *watched;
    attempt ready;

    /* The watcher's. */
    attempt settling;
    TOCSIN_ARRAY(refusal) refusals;
};

static void drop(attempt *tried) {
    tocsin_bank_release(tried->base);
    tocsin_bank_release(tried->bank);
    *tried = (attempt){0};
}

static tocsin_mount *mount_of(const tocsin_bank *bank, size_t place) {
    const tocsin_source *source = bank ? bank->stack.sources[place] : NULL;
    return source && source->mounts.count ? source->mounts.items[0] : NULL;
}

/* ---- The watcher ---- */

static refusal *refusal_of(const tocsin_reloader *reloader, const tocsin_source *source) {
    for (size_t i = 0; i < reloader->refusals.count; i++)
        if (reloader->refusals.items[i].source == source)
            return &reloader->refusals.items[i];
    return NULL;
}

/* Those of the sources that `bank`, which may be NULL, no longer has. */
static void forget_refusals(tocsin_reloader *reloader, const tocsin_bank *bank) {
    for (size_t i = reloader->refusals.count; i--;) {
        refusal *old = &reloader->refusals.items[i];
        bool is_held = false;
        for (size_t place = 0; bank && place < bank->stack.count; place++)
            is_held |= bank->stack.sources[place] == old->source;
        if (is_held)
            continue;
        tocsin_source_release(old->source);
        tocsin_mount_release(old->mount);
        *old = reloader->refusals.items[--reloader->refusals.count];
    }
}

/* Every attempt is noted as a refusal. One that the game takes brings a new source, and so is forgotten. */
static void note_attempt(tocsin_reloader *reloader, const attempt *tried) {
    tocsin_source *source = tried->base->stack.sources[tried->place];
    refusal *noted = refusal_of(reloader, source);
    if (!noted && TOCSIN_PUSH(&reloader->quiet, reloader->refusals, (refusal){0})) {
        noted = &reloader->refusals.items[reloader->refusals.count - 1];
        noted->source = tocsin_source_retain(source);
    }
    if (!noted)
        return;
    tocsin_mount *mount = mount_of(tried->bank, tried->place);
    tocsin_mount_release(noted->mount);
    noted->mount = mount ? tocsin_mount_retain(mount) : NULL;
}

static bool is_whole(const tocsin_reloader *reloader, const tocsin_file *file, tocsin_failure *failure) {
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    if (tocsin_reader_open(file, &reader, failure) != TOCSIN_OK)
        return false;
    if (!tocsin_is_audio_path(file->path)) {
        /* With no root it would pass for another program's XML, and its sounds would stop. */
        const bool is_empty = !tocsin_reader_bytes(reader) && tocsin_name_ends(file->path, ".xml");
        tocsin_reader_close(reader);
        return !is_empty || !tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is empty");
    }
    if (tocsin_decoder_open(&reloader->quiet, reader, &decoder, failure) != TOCSIN_OK)
        return false;
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    if (damage)
        *failure = *damage;
    tocsin_decoder_close(decoder);
    return !damage;
}

/* An editor may take seconds to write a file, and a loop that was handed half of it would end for good. */
static void check_saved_files(const tocsin_reloader *reloader, attempt *tried) {
    const tocsin_mount *old = mount_of(tried->base, tried->place), *mount = mount_of(tried->bank, tried->place);
    size_t count = 0;
    const tocsin_file *files = mount && mount->kind->is_folder ? tocsin_mount_list(mount, "", &count) : NULL;
    for (size_t i = 0; i < count && !tried->file; i++) {
        const tocsin_file *was = tocsin_mount_find(old, files[i].path);
        if (was && was->identity != files[i].identity && !is_whole(reloader, &files[i], &tried->failure))
            tried->file = &files[i];
    }
}

static void look_for_change(tocsin_reloader *reloader, tocsin_bank *bank) {
    for (size_t place = 1; place < bank->stack.count && !reloader->settling.base; place++) {
        const tocsin_source *source = bank->stack.sources[place];
        const refusal *refused = refusal_of(reloader, source);
        const tocsin_mount *seen = refused && refused->mount ? refused->mount : mount_of(bank, place);
        if (!seen || !tocsin_mount_changed(seen))
            continue;
        attempt tried = {.place = place};
        const tocsin_source_desc desc = tocsin_source_describe(source);
        const tocsin_result result = tocsin_bank_load(&reloader->quiet, bank, &desc, &tried.bank);
        if (result == TOCSIN_ERROR_MEMORY || (!tried.bank && refused && !refused->mount))
            continue;
        tried.base = tocsin_bank_retain(bank);
        check_saved_files(reloader, &tried);
        reloader->settling = tried;
    }
}

static bool opens(const tocsin_reloader *reloader, const attempt *tried) {
    const tocsin_source_desc source = tocsin_source_describe(tried->base->stack.sources[tried->place]);
    tocsin_mount *mount = NULL;
    const tocsin_file *only = NULL;
    const bool is_open =
        tocsin_mount_source(&reloader->quiet, &source, &mount, &only, &(tocsin_failure){0}) == TOCSIN_OK;
    tocsin_mount_release(is_open ? mount : NULL);
    return is_open;
}

/* What has been read is handed over a poll later, and only if no file has changed meanwhile: a save takes steps. */
static void hand_over(tocsin_reloader *reloader, const tocsin_bank *bank) {
    attempt *tried = &reloader->settling;
    const tocsin_mount *mount = mount_of(tried->bank, tried->place);
    if (tried->base != bank || (mount ? tocsin_mount_changed(mount) : opens(reloader, tried))) {
        drop(tried);
        return;
    }
    note_attempt(reloader, tried);
    tocsin_mutex_lock(&reloader->mutex);
    reloader->ready = *tried;
    tocsin_mutex_unlock(&reloader->mutex);
    *tried = (attempt){0};
}

static void poll_sources(tocsin_reloader *reloader) {
    const double start_seconds = tocsin_wall_seconds();
    tocsin_mutex_lock(&reloader->mutex);
    tocsin_bank *bank = reloader->ready.base ? NULL : tocsin_bank_retain(reloader->watched);
    const bool starts_over = reloader->starts_over;
    reloader->starts_over = false;
    tocsin_mutex_unlock(&reloader->mutex);
    if (bank) {
        forget_refusals(reloader, starts_over ? NULL : bank);
        if (reloader->settling.base)
            hand_over(reloader, bank);
        else
            look_for_change(reloader, bank);
        tocsin_bank_release(bank);
    }
    const double seconds = tocsin_wall_seconds();
    const double rest_seconds = reloader->settling.base ? 0 : (seconds - start_seconds) / BUSY_SHARE;
    reloader->due_seconds = seconds + TOCSIN_MAX(rest_seconds, POLL_SECONDS);
}

static void run(void *argument) {
    tocsin_reloader *reloader = argument;
    tocsin_mutex_lock(&reloader->mutex);
    while (!reloader->quitting) {
        const double left_seconds = reloader->due_seconds - tocsin_wall_seconds();
        if (left_seconds > 0) {
            tocsin_condition_wait(&reloader->wanted, &reloader->mutex, (uint32_t)(left_seconds * 1e3) + 1);
            continue;
        }
        tocsin_mutex_unlock(&reloader->mutex);
        poll_sources(reloader);
        tocsin_mutex_lock(&reloader->mutex);
    }
    tocsin_mutex_unlock(&reloader->mutex);
}

/* ---- The game's side ---- */

/* Without its line, which an edit above it moves. */
static uint64_t id_of(const tocsin_problem *problem) {
    const char *file = problem->where.file ? problem->where.file : "";
    return tocsin_hash_pair(tocsin_name_hash(file, strlen(file)),
                            tocsin_name_hash(problem->message, strlen(problem->message)));
}

static bool defines_in(const tocsin_source *source, const char *file) {
    for (const tocsin_node *node = source->root.children; node; node = node->next)
        if (file && node->where.file && strcmp(node->where.file, file) == 0)
            return true;
    return false;
}

/* Reports those that were not there before, and returns whether any is a mistake: an error, or the warning of a file
 * that has lost all its definitions, as to a misspelt root. */
static bool report_new(const tocsin_context *context, const attempt *tried, const tocsin_problems *old,
                       const tocsin_problems *now) {
    tocsin_map known = {0};
    bool has_mistake = false;
    for (const tocsin_problem *problem = old->first; problem; problem = problem->next)
        tocsin_map_put_id(context, &known, id_of(problem), problem);
    for (const tocsin_problem *problem = now->first; problem; problem = problem->next) {
        if (tocsin_map_get_id(&known, id_of(problem)))
            continue;
        tocsin_report(context, problem->severity, problem->where, "%s", problem->message);
        has_mistake = has_mistake || problem->severity == TOCSIN_SEVERITY_ERROR ||
                      (!defines_in(tried->bank->stack.sources[tried->place], problem->where.file) &&
                       defines_in(tried->base->stack.sources[tried->place], problem->where.file));
    }
    tocsin_map_free(context, &known);
    return has_mistake;
}

static bool accepts(const tocsin_context *context, const attempt *tried) {
    const tocsin_source *old = tried->base->stack.sources[tried->place];
    char path[TOCSIN_MAX_TEXT_BYTES];
    bool is_refused = !tried->bank || tried->file;
    if (tried->file)
        tocsin_report(context, TOCSIN_SEVERITY_ERROR,
                      TOCSIN_IN_FILE(tocsin_file_describe(tried->file, path, sizeof path)), "%s",
                      tried->failure.message);
    if (tried->bank) {
        is_refused |= report_new(context, tried, &old->reported, &tried->bank->stack.sources[tried->place]->reported);
        is_refused |= report_new(context, tried, &tried->base->reported, &tried->bank->reported);
    }
    if (is_refused)
        tocsin_report(context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(old->path),
                      "%s, so its sounds stay as they were",
                      tried->bank ? "it was saved with a mistake" : "it cannot be opened now");
    return !is_refused;
}

tocsin_bank *tocsin_reloader_poll(tocsin_reloader *reloader, const tocsin_context *context, tocsin_bank *current) {
    if (!reloader->has_thread && tocsin_wall_seconds() >= reloader->due_seconds)
        poll_sources(reloader);
    tocsin_mutex_lock(&reloader->mutex);
    attempt tried = reloader->ready;
    tocsin_mutex_unlock(&reloader->mutex);
    const bool is_stale = tried.base && tried.base != current;
    tocsin_bank *next = tried.base && !is_stale && accepts(context, &tried) ? tocsin_bank_retain(tried.bank) : NULL;
    tocsin_bank *old = reloader->watched;
    if (!tried.base && old == current)
        return NULL;
    tocsin_mutex_lock(&reloader->mutex);
    reloader->watched = tocsin_bank_retain(next ? next : current);
    reloader->starts_over |= is_stale;
    if (tried.base)
        reloader->ready = (attempt){0};
    tocsin_mutex_unlock(&reloader->mutex);
    tocsin_bank_release(old);
    drop(&tried);
    return next;
}

static void free_reloader(tocsin_reloader *reloader) {
    const tocsin_context context = reloader->quiet;
    drop(&reloader->ready);
    drop(&reloader->settling);
    forget_refusals(reloader, NULL);
    TOCSIN_ARRAY_FREE(&context, reloader->refusals);
    tocsin_bank_release(reloader->watched);
    tocsin_condition_destroy(&reloader->wanted);
    tocsin_mutex_destroy(&reloader->mutex);
    tocsin_free(&context, reloader);
}

tocsin_result tocsin_reloader_start(const tocsin_context *context, bool has_thread, tocsin_bank *current,
                                    tocsin_reloader **started) {
    tocsin_reloader *reloader = tocsin_allocate(context, 1, sizeof *reloader);
    if (!reloader)
        return tocsin_fail_memory(context);
    reloader->quiet = tocsin_context_quiet(context);
    reloader->has_thread = has_thread;
    reloader->watched = tocsin_bank_retain(current);
    tocsin_mutex_init(&reloader->mutex);
    tocsin_condition_init(&reloader->wanted);
    if (has_thread && !tocsin_thread_start(&reloader->thread, run, reloader)) {
        free_reloader(reloader);
        return tocsin_fail(context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                           "the thread for live reload would not start");
    }
    *started = reloader;
    return TOCSIN_OK;
}

void tocsin_reloader_stop(tocsin_reloader *reloader) {
    tocsin_mutex_lock(&reloader->mutex);
    reloader->quitting = true;
    tocsin_condition_wake_all(&reloader->wanted);
    tocsin_mutex_unlock(&reloader->mutex);
    if (reloader->has_thread)
        tocsin_thread_join(&reloader->thread);
    free_reloader(reloader);
}
