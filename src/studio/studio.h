/* The inside of a studio.
 *
 * Requests are answered on the server's threads, from a bank, which never changes. For what needs the engine, such a
 * thread leaves an errand and waits; the game's thread runs it at its next update, and takes no lock. */
#ifndef TOCSIN_STUDIO_STUDIO_H
#define TOCSIN_STUDIO_STUDIO_H

#include "base/thread.h"
#include "studio/editor.h"
#include "studio/http.h"
#include "studio/live.h"
#include "studio/recovery.h"
#include "tocsin/studio.h"

#define TOCSIN_STUDIO_THREADS TOCSIN_HTTP_MOST_CONNECTIONS
#define TOCSIN_STUDIO_TOKEN_LENGTH 32

/* The name of the source that holds the definitions with unsaved edits. */
#define TOCSIN_EDITS_SOURCE "(unsaved edits)"

typedef struct tocsin_errand {
    void (*run)(tocsin_studio *studio, void *argument);
    void *argument;
    TOCSIN_ATOMIC(bool) is_done;
} tocsin_errand;

struct tocsin_studio {
    /* Fixed at opening. */
    tocsin_engine *engine;
    tocsin_http_server server;
    char token[TOCSIN_STUDIO_TOKEN_LENGTH + 1];
    char address[64];
    int port;
    char *convert_path, *notice;

    /* The game's. */
    tocsin_bank *published;
    bool is_watched;
    double watched_seconds; /* when a page last asked */
    tocsin_auditions auditions;
    tocsin_event_log_entry *log; /* a ring */
    uint64_t logged;

    /* Between the game and the server. */
    TOCSIN_ATOMIC(tocsin_errand *) errands[TOCSIN_STUDIO_THREADS];
    TOCSIN_ATOMIC(bool) has_errands, is_closing;
    TOCSIN_ATOMIC(tocsin_bank *) fresh_bank;

    /* The server's. One revision counts every change, and the other only those of the sources. */
    TOCSIN_ATOMIC(bool) is_serving;
    TOCSIN_ATOMIC(uint32_t) revision, sources_revision;
    tocsin_mutex bank_lock, editor_lock;
    tocsin_mutex parser_lock; /* cJSON keeps where its last parse failed in a global */
    tocsin_bank *bank;
    tocsin_editor editor;
    tocsin_recovery recovery; /* under the editor's lock */
    tocsin_conversion conversion;
};

/* ---- errands.c ---- */

/* The engine's bank as of its last update, to release. The server's threads. */
tocsin_bank *tocsin_studio_bank(tocsin_studio *studio);

/* Has the game's thread call `run`, and waits. False if the game did not update in time, and then it never runs. */
bool tocsin_studio_ask(tocsin_studio *studio, void (*run)(tocsin_studio *, void *), void *argument,
                       tocsin_failure *failure);

/* Gives the engine `bank`, unless it no longer has `expected`: that is TOCSIN_ERROR_NOT_FOUND. */
tocsin_result tocsin_studio_swap(tocsin_studio *studio, const tocsin_bank *expected, tocsin_bank *bank,
                                 tocsin_failure *failure);

/* Notes that a page is open. The game's thread. */
void tocsin_studio_watch(tocsin_studio *studio);

/* Lets the server have the engine's bank, if that is new. The game's thread. */
void tocsin_studio_publish(tocsin_studio *studio);

/* Runs those that wait. The game's thread. */
void tocsin_studio_run_errands(tocsin_studio *studio);

bool tocsin_is_edits_source(const tocsin_source *source);
bool tocsin_has_edits(const tocsin_bank *bank);

/* ---- server.c ---- */

bool tocsin_server_start(tocsin_studio *studio, uint16_t port, tocsin_failure *failure);

/* ---- audition.c and profile.c, for the game's thread ---- */

void tocsin_audition_end(tocsin_studio *studio);
void tocsin_event_log_collect(tocsin_studio *studio);

#endif
