/* The log of a render: one JSON object a line. It reaches its file only when the render is over, since until then the
 * file may turn out to be an input. */
#ifndef TOCSIN_CLI_EVENT_LOG_H
#define TOCSIN_CLI_EVENT_LOG_H

#include "tocsin/engine.h"

/* All zeroes is an empty one. */
typedef struct cli_event_log {
    char *text;
    size_t length, capacity;
    bool failed;
} cli_event_log;

/* Adds the events of the engine's last update. */
void cli_event_log_collect(cli_event_log *log, const tocsin_engine *engine);

/* Frees the log, having written it unless `path` is NULL. Returns an exit status. */
int cli_event_log_close(cli_event_log *log, const char *path);

#endif
