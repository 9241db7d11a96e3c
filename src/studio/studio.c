/* A studio's life, and its part in each update of the engine. */
#include "studio/studio.h"

#include "base/sized.h"
#include "engine/api/watch.h"
#include "tocsin/load.h"

#include <string.h>

/* A page that has not asked for this long is gone. */
#define PAGE_PATIENCE_SECONDS 3.0

/* ---- The game's thread ---- */

static void unwatch(tocsin_studio *studio) {
    studio->is_watched = false;
    tocsin_set_metered(studio->engine, false);
    tocsin_audition_end(studio);
}

static void update(void *user) {
    tocsin_studio *studio = user;
    tocsin_studio_publish(studio);
    if (studio->is_watched)
        tocsin_event_log_collect(studio);
    tocsin_studio_run_errands(studio);
    if (studio->is_watched && tocsin_wall_seconds() - studio->watched_seconds > PAGE_PATIENCE_SECONDS)
        unwatch(studio);
}

/* ---- Opening and closing ---- */

tocsin_studio_desc tocsin_studio_defaults(void) {
    return (tocsin_studio_desc){.struct_bytes = sizeof(tocsin_studio_desc)};
}

static void leave(void *user) {
    tocsin_studio_close(user);
}

static tocsin_result open_studio(tocsin_engine *engine, const tocsin_studio_desc *desc, tocsin_studio **studio) {
    const tocsin_context *context = &tocsin_get_desc(engine)->context;
    if (tocsin_has_watcher(engine))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a studio needs an engine that has none");
    tocsin_studio_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_studio_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_studio *made = tocsin_allocate(NULL, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    made->engine = engine;
    tocsin_mutex_init(&made->bank_lock);
    tocsin_mutex_init(&made->editor_lock);
    tocsin_mutex_init(&made->parser_lock);
    made->log = tocsin_allocate(NULL, TOCSIN_EVENT_LOG_ENTRIES, sizeof *made->log);
    made->convert_path = tocsin_copy_text(NULL, given.convert_path ? given.convert_path : "");
    made->notice = tocsin_copy_text(NULL, given.notice ? given.notice : "");
    if (given.editable_path)
        made->editor.only_path =
            tocsin_arena_text(&made->editor.arena, given.editable_path, strlen(given.editable_path));
    tocsin_studio_publish(made);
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

tocsin_result tocsin_studio_open(tocsin_engine *engine, const tocsin_studio_desc *desc, tocsin_studio **studio) {
    if (studio)
        *studio = NULL;
    if (!engine)
        return tocsin_fail(NULL, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a studio needs an engine");
    tocsin_lock_engine(engine);
    const tocsin_result result = open_studio(engine, desc, studio);
    tocsin_unlock_engine(engine);
    return result;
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
    tocsin_lock_engine(engine);
    tocsin_set_watcher(engine, NULL, NULL, NULL);
    unwatch(studio);
    warn_of_edits(studio);
    tocsin_recovery_close(&studio->recovery);
    tocsin_editor_free(&studio->editor);
    if (tocsin_has_edits(tocsin_get_bank(engine)))
        tocsin_unload(engine, TOCSIN_EDITS_SOURCE);
    tocsin_unlock_engine(engine);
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
