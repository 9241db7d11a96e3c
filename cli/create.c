/* Making the command's own files: logs and pictures. */
#include "cli.h"

#ifdef _WIN32

#include <errno.h>
#include <wchar.h>
#include <windows.h>

enum {
    MOST_CHARACTERS = 4096,
    PREFIX_CHARACTERS = 8,
};

/* Past 260 characters, Windows takes only an absolute path that begins \\?\ or, on a network, \\?\UNC\. */
FILE *cli_create_file(const char *path) {
    wchar_t given[MOST_CHARACTERS], prefixed[PREFIX_CHARACTERS + MOST_CHARACTERS], *full = prefixed + PREFIX_CHARACTERS;
    const DWORD length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, MOST_CHARACTERS)
                             ? GetFullPathNameW(given, MOST_CHARACTERS, full, NULL)
                             : 0;
    if (!length || length >= MOST_CHARACTERS) {
        errno = EINVAL;
        return NULL;
    }
    const bool is_network = full[0] == L'\\';
    if (length < MAX_PATH || (is_network && full[2] == L'?'))
        return _wfopen(full, L"wb");
    const wchar_t *prefix = is_network ? L"\\\\?\\UNC" : L"\\\\?\\";
    return _wfopen(wmemcpy(full + is_network - wcslen(prefix), prefix, wcslen(prefix)), L"wb");
}

#else

FILE *cli_create_file(const char *path) {
    return fopen(path, "wb");
}

#endif
