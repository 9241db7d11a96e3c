#include "browser.h"

#include <stddef.h>

#ifdef _WIN32

#include <windows.h>

#include <shellapi.h>

bool cli_open_browser(const char *address) {
    return (INT_PTR)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) > 32;
}

#else

#include <spawn.h>

extern char **environ;

bool cli_open_browser(const char *address) {
#ifdef __APPLE__
    char opener[] = "open";
#else
    char opener[] = "xdg-open";
#endif
    char *const words[] = {opener, (char *)address, NULL};
    posix_spawnattr_t attributes;
    if (posix_spawnattr_init(&attributes) != 0)
        return false;
    /* In a process group of its own, the browser outlives a Ctrl-C that is meant for us. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const bool is_started = posix_spawnp(&child, opener, NULL, &attributes, words, environ) == 0;
    posix_spawnattr_destroy(&attributes);
    return is_started;
}

#endif
