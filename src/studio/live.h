/* What a studio keeps while the page plays, watches and converts. */
#ifndef TOCSIN_STUDIO_LIVE_H
#define TOCSIN_STUDIO_LIVE_H

#include "base/thread.h"
#include "tocsin/studio.h"

#define TOCSIN_MOST_AUDITIONS 32
#define TOCSIN_EVENT_LOG_ENTRIES 8192

/* What the page has played. The game's thread. */
typedef struct tocsin_auditions {
    tocsin_emitter emitter;
    tocsin_sound sounds[TOCSIN_MOST_AUDITIONS]; /* the oldest first */
} tocsin_auditions;

/* Why something was not heard. */
typedef struct tocsin_event_log_entry {
    int64_t frame;
    const char *event, *reason; /* the engine's names for them, or the studio's own; never freed */
    char group[128], file[128];
    char properties[128]; /* of the call */
} tocsin_event_log_entry;

/* The conversion that is under way. The server's threads. */
typedef struct tocsin_conversion {
    TOCSIN_ATOMIC(bool) is_running, is_cancelled;
    TOCSIN_ATOMIC(size_t) done_files, total_files;
} tocsin_conversion;

/* Adds an entry to the log, for the caller to complete. The game's thread. */
tocsin_event_log_entry *tocsin_event_log_add(tocsin_studio *studio, int64_t frame, const char *group);

#endif
