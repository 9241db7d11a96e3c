/* Wine can start the host's programs, but cannot wait for one. So a script runs it, and leaves its status in a file. */
#include "support/command.h"

#include <windows.h>

static void put_quoted(FILE *script, const char *word) {
    fputc('\'', script);
    for (; *word; word++)
        fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, script);
    fputs("' ", script);
}

/* Windows' programs end their lines with CRLF. */
static char *read_lines(const char *folder, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    char *text = read_file(path, NULL), *to = text;
    for (const char *from = text; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from;
    *to = '\0';
    return text;
}

outcome run_program(const char *const *words) {
    static const char *folder;
    static char *texts[3];
    if (!folder)
        folder = make_folder();
    char path[512], line[1024];
    snprintf(path, sizeof path, "%s/run", folder);
    FILE *script = fopen(path, "wb");
    assert_non_null(script);
    for (; *words; words++)
        put_quoted(script, *words);
    /* Without `exec` the shell would read on, into the next command's script. */
    fputs("</dev/null >\"$1/out\" 2>\"$1/err\"\necho $? >\"$1/next\"\nexec mv \"$1/next\" \"$1/status\"\n", script);
    assert_int_equal(fclose(script), 0);

    snprintf(line, sizeof line, "sh \"%s\" \"%s\"", path, folder);
    snprintf(path, sizeof path, "%s/status", folder);
    remove(path);
    STARTUPINFOA startup = {.cb = sizeof startup};
    if (!CreateProcessA("/bin/sh", line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &(PROCESS_INFORMATION){0}))
        fail_msg("could not run the host's shell: these tests need Wine");
    while (access(path, F_OK) != 0)
        Sleep(2);
    for (size_t i = 0; i < COUNT(texts); i++) {
        free(texts[i]);
        texts[i] = read_lines(folder, (const char *[]){"out", "err", "status"}[i]);
    }
    return (outcome){(int)strtol(texts[2], NULL, 10), texts[0], texts[1]};
}
