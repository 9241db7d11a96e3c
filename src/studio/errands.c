/* All that passes between the server's threads and the game's. */
#include "engine/api/watch.h"
#include "studio/studio.h"
#include "tocsin/load.h"

#include <string.h>

/* A game that has not updated for this long is paused, or in a debugger. */
#define ERRAND_PATIENCE_SECONDS 2.0

/* ---- The game's thread ---- */

void tocsin_studio_publish(tocsin_studio *studio) {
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

void tocsin_studio_run_errands(tocsin_studio *studio) {
    if (TOCSIN_LOAD(&studio->has_errands) && TOCSIN_EXCHANGE(&studio->has_errands, false)) {
        for (size_t i = 0; i < TOCSIN_STUDIO_THREADS; i++) {
            tocsin_errand *errand = TOCSIN_EXCHANGE(&studio->errands[i], NULL);
            if (errand) {
                errand->run(studio, errand->argument);
                TOCSIN_STORE(&errand->is_done, true);
            }
        }
    }
}

/* ---- The server's threads ---- */

bool tocsin_is_edits_source(const tocsin_source *source) {
    return strcmp(source->path, TOCSIN_EDITS_SOURCE) == 0;
}

bool tocsin_has_edits(const tocsin_bank *bank) {
    for (size_t i = 0; i < bank->stack.count; i++)
        if (tocsin_is_edits_source(bank->stack.sources[i]))
            return true;
    return false;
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
    tocsin_studio_publish(studio);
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
