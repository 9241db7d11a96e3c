/* One line on the terminal that shows how far a long job has got. */
#include "cli.h"

#include <stdio.h>
#include <time.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

static int shown_columns;

static double now_seconds(void) {
#ifdef _WIN32
    return (double)GetTickCount64() / 1e3;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
#endif
}

void cli_progress_clear(void) {
    if (shown_columns > 0)
        fprintf(stderr, "\r%*s\r", shown_columns, "");
    shown_columns = 0;
}

void cli_progress(const char *job, double done, double total) {
    static double next_seconds;
    const double now = now_seconds();
    if (next_seconds == 0)
        next_seconds = now + 0.5;
    if (now < next_seconds)
        return;
    next_seconds = now + 0.1;
    if (!isatty(fileno(stderr)))
        return;
    cli_progress_clear();
    shown_columns =
        total > 0 ? fprintf(stderr, "%s: %.0f %%", job, 100 * done / total) : fprintf(stderr, "%s: %.0f", job, done);
}
