/* A studio's life, and all that passes between the server's threads and the game's. */
#include "studio/studio.h"

#include "engine/watch.h"
#include "tocsin/load.h"

#include <string.h>

/* A game that has not updated for this long is paused, or in a debugger. */
#define ERRAND_PATIENCE_SECONDS 2.0
/* A page that has not asked for this long is gone. */
#define PAGE_PATIENCE_SECONDS 3.0

/* ---- The game's thread ---- */

static void publish(tocsin_studio *studio) {
    tocsin_bank *bank = tocsin_get_bank(studio->engine);
    if (bank == studio->published)
        return;
    tocsin_bank_release(studio->published);
    studio->published = tocsin_bank_retain(bank);
    tocsin_bank_release(TOCSIN_EXCHANGE(&studio->fresh_bank, tocsin_bank_retain(bank)));
}

void tocsin_studio_watch(tocsin_studio *studio) {
    studio->is_watched = true;
    studio->watched_seconds = tocsin_wall_seconds();
    tocsin_set_metered(studio->engine, true);
}

static void unwatch(tocsin_studio *studio) {
    studio->is_watched = false;
    tocsin_set_metered(studio->engine, false);
    tocsin_audition_end(studio);
}

static void update(void *user) {
    tocsin_studio *studio = user;
    publish(studio);
    if (studio->is_watched)
        tocsin_log_collect(studio);
    if (TOCSIN_LOAD(&studio->has_errands) && TOCSIN_EXCHANGE(&studio->has_errands, false)) {
        for (size_t i = 0; i < TOCSIN_STUDIO_THREADS; i++) {
            tocsin_errand *errand = TOCSIN_EXCHANGE(&studio->errands[i], NULL);
            if (errand) {
                errand->run(studio, errand->argument);
                TOCSIN_STORE(&errand->is_done, true);
            }
        }
    }
    if (studio->is_watched && tocsin_wall_seconds() - studio->watched_seconds > PAGE_PATIENCE_SECONDS)
        unwatch(studio);
}

/* ---- The server's threads ---- */

bool tocsin_is_edits_source(const tocsin_source *source) {
    return strcmp(source->path, TOCSIN_EDITS_SOURCE) == 0;
}

static bool has_sources_of(const tocsin_bank *bank, const tocsin_bank *other) {
    for (size_t i = 0; i < other->stack.count; i++) {
        bool has = tocsin_is_edits_source(other->stack.sources[i]);
        for (size_t k = 0; k < bank->stack.count && !has; k++)
            has = bank->stack.sources[k] == other->stack.sources[i];
        if (!has)
            return false;
    }
    return true;
}

tocsin_bank *tocsin_studio_bank(tocsin_studio *studio) {
    tocsin_mutex_lock(&studio->bank_lock);
    tocsin_bank *fresh = TOCSIN_EXCHANGE(&studio->fresh_bank, NULL), *old = fresh ? studio->bank : NULL;
    if (fresh) {
        studio->bank = fresh;
        TOCSIN_ADD(&studio->revision, 1);
        TOCSIN_ADD(&studio->sources_revision, !old || !has_sources_of(fresh, old) || !has_sources_of(old, fresh));
    }
    tocsin_bank *bank = tocsin_bank_retain(studio->bank);
    tocsin_mutex_unlock(&studio->bank_lock);
    tocsin_bank_release(old);
    return bank;
}

bool tocsin_studio_ask(tocsin_studio *studio, void (*run)(tocsin_studio *, void *), void *argument,
                       tocsin_failure *failure) {
    tocsin_errand errand = {.run = run, .argument = argument};
    /* There are as many slots as threads, so one is free. */
    size_t slot = 0;
    for (tocsin_errand *none = NULL; !TOCSIN_REPLACE(&studio->errands[slot], &none, &errand); none = NULL)
        slot = (slot + 1) % TOCSIN_STUDIO_THREADS;
    TOCSIN_EXCHANGE(&studio->has_errands, true);
    for (const double began = tocsin_wall_seconds(); !TOCSIN_LOAD(&errand.is_done); tocsin_sleep_ms(2)) {
        tocsin_errand *waiting = &errand;
        if ((TOCSIN_LOAD(&studio->is_closing) || tocsin_wall_seconds() - began > ERRAND_PATIENCE_SECONDS) &&
            TOCSIN_REPLACE(&studio->errands[slot], &waiting, NULL)) {
            tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the game is paused: it is not calling tocsin_update");
            return false;
        }
    }
    return true;
}

typedef struct swap {
    const tocsin_bank *expected;
    tocsin_bank *bank;
    tocsin_result result;
} swap;

static void run_swap(tocsin_studio *studio, void *argument) {
    swap *job = argument;
    job->result = tocsin_get_bank(studio->engine) == job->expected ? tocsin_set_bank(studio->engine, job->bank)
                                                                   : TOCSIN_ERROR_NOT_FOUND;
    publish(studio);
}

tocsin_result tocsin_studio_swap(tocsin_studio *studio, const tocsin_bank *expected, tocsin_bank *bank,
                                 tocsin_failure *failure) {
    swap job = {expected, bank, TOCSIN_OK};
    if (!tocsin_studio_ask(studio, run_swap, &job, failure))
        return failure->result;
    if (job.result == TOCSIN_ERROR_NOT_FOUND)
        return tocsin_failure_set(failure, job.result, "the game loaded other sounds meanwhile");
    return job.result == TOCSIN_OK
               ? TOCSIN_OK
               : tocsin_failure_set(failure, job.result, "the engine refused: %s", tocsin_result_text(job.result));
}

/* ---- Opening and closing ---- */

tocsin_studio_desc tocsin_studio_defaults(void) {
    return (tocsin_studio_desc){0};
}

static void leave(void *user) {
    tocsin_studio_close(user);
}

tocsin_result tocsin_studio_open(tocsin_engine *engine, const tocsin_studio_desc *desc, tocsin_studio **studio) {
    const tocsin_studio_desc given = desc ? *desc : tocsin_studio_defaults();
    if (studio)
        *studio = NULL;
    const tocsin_context *context = engine ? &tocsin_get_desc(engine)->context : NULL;
    if (!engine || tocsin_has_watcher(engine))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a studio needs an engine that has none");
    tocsin_studio *made = tocsin_allocate(NULL, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    made->engine = engine;
    tocsin_mutex_init(&made->bank_lock);
    tocsin_mutex_init(&made->editor_lock);
    tocsin_mutex_init(&made->parser_lock);
    made->log = tocsin_allocate(NULL, TOCSIN_LOG_ENTRIES, sizeof *made->log);
    made->convert_path = tocsin_copy_text(NULL, given.convert_path ? given.convert_path : "");
    made->notice = tocsin_copy_text(NULL, given.notice ? given.notice : "");
    if (given.editable_path)
        made->editor.only_path =
            tocsin_arena_text(&made->editor.arena, given.editable_path, strlen(given.editable_path));
    publish(made);
    tocsin_failure failure;
    tocsin_failure_memory(&failure);
    if (!made->log || !made->convert_path || !made->notice || made->editor.arena.failed ||
        !tocsin_server_start(made, given.port, &failure)) {
        tocsin_studio_close(made);
        return tocsin_fail(context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    }
    tocsin_set_watcher(engine, update, leave, made);
    if (studio)
        *studio = made;
    else
        fprintf(stderr, "Tocsin's studio is at %s\n", made->address);
    return TOCSIN_OK;
}

const char *tocsin_studio_address(const tocsin_studio *studio) {
    return studio->address;
}

static void warn_of_edits(const tocsin_studio *studio) {
    const tocsin_context *context = &tocsin_get_desc(studio->engine)->context;
    const tocsin_editor *editor = &studio->editor;
    for (const tocsin_edit *edit = editor->edits.items; edit && edit < editor->edits.items + editor->edits.count;
         edit++)
        for (size_t i = 0; i < edit->count; i++)
            if (tocsin_texts_differ(edit->values.seen[i], edit->values.wanted[i]))
                tocsin_report(context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(edit->file),
                              "an edit was not saved: %s=\"%s\" on \"%s\"%s%s%s", edit->names[i],
                              edit->values.wanted[i] ? edit->values.wanted[i] : "", edit->subject.name,
                              *edit->subject.part ? ", " : "", edit->subject.part,
                              studio->recovery.failure.result ? ""
                                                              : "; the studio will offer it back at its next start");
}

void tocsin_studio_close(tocsin_studio *studio) {
    if (!studio)
        return;
    tocsin_engine *engine = studio->engine;
    TOCSIN_STORE(&studio->is_closing, true);
    tocsin_http_stop(&studio->server);
    tocsin_set_watcher(engine, NULL, NULL, NULL);
    unwatch(studio);
    warn_of_edits(studio);
    tocsin_recovery_close(&studio->recovery);
    tocsin_editor_free(&studio->editor);
    if (tocsin_has_edits(tocsin_get_bank(engine)))
        tocsin_unload(engine, TOCSIN_EDITS_SOURCE);
    tocsin_bank_release(studio->published);
    tocsin_bank_release(TOCSIN_LOAD(&studio->fresh_bank));
    tocsin_bank_release(studio->bank);
    tocsin_mutex_destroy(&studio->bank_lock);
    tocsin_mutex_destroy(&studio->editor_lock);
    tocsin_mutex_destroy(&studio->parser_lock);
    tocsin_free(NULL, studio->log);
    tocsin_free(NULL, studio->convert_path);
    tocsin_free(NULL, studio->notice);
    tocsin_free(NULL, studio);
}
