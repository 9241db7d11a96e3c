/* What a studio keeps while the page plays, watches and converts. */
#ifndef TOCSIN_STUDIO_LIVE_H
#define TOCSIN_STUDIO_LIVE_H

#include "base/thread.h"
#include "tocsin/tocsin.h"

#define TOCSIN_MOST_AUDITIONS 32
#define TOCSIN_LOG_ENTRIES 8192

/* What the page has played. The game's thread. */
typedef struct tocsin_auditions {
    tocsin_emitter emitter;
    tocsin_sound sounds[TOCSIN_MOST_AUDITIONS]; /* the oldest first */
} tocsin_auditions;

/* Why something was not heard. */
typedef struct tocsin_log_entry {
    int64_t frame;
    tocsin_event_kind kind;
    tocsin_reason reason;
    char group[128], file[128];
} tocsin_log_entry;

/* The conversion that is under way. The server's threads. */
typedef struct tocsin_conversion {
    TOCSIN_ATOMIC(bool) is_running;
} tocsin_conversion;

#endif
