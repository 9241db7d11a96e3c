/* Showing an audio file's cues, for `info` and `cue list`. */
#ifndef TOCSIN_CLI_CUES_H
#define TOCSIN_CLI_CUES_H

#include "tocsin/audio_file.h"

/* A table, or a line that says there are none. */
void cli_print_cues(const tocsin_audio_info *info);

/* A number that only some files have, such as a movie's width. */
typedef struct cli_fact {
    const char *name;
    int64_t value;
} cli_fact;

/* Prints the object of `info --json`, with the facts as further members. Returns the exit status. */
int cli_print_audio_json(const tocsin_audio_info *info, const cli_fact *facts, size_t fact_count);

#endif
