#include "support/command.h"

#include <process.h>
#include <windows.h>

int rename_over(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}

char *mkdtemp(char *pattern) {
    /* Wine soon gives a process's number to another, and an earlier test may have left its folder. */
    for (unsigned number = (unsigned)_getpid(); number < 0x100000; number += 0x1001) {
        snprintf(pattern + strlen(pattern) - 6, 7, "%06x", number);
        if (mkdir(pattern, 0700) == 0)
            return pattern;
    }
    return NULL;
}

char *strsep(char **rest, const char *separators) {
    char *start = *rest, *end = start ? strpbrk(start, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return start;
}

/* Wine shows the host's link as another name of its target, as a hard link would be. */
int symlink(const char *target, const char *path) {
    return RUN("ln", "-s", target, path).status;
}

int setenv(const char *name, const char *value, int overwrite) {
    return !overwrite && getenv(name) ? 0 : _putenv_s(name, value);
}
