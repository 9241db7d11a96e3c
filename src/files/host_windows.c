#include "files/host.h"

#ifdef _WIN32

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    /* An editor may save over a file while it is being streamed. */
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    MOST_BYTES_AT_ONCE = 1 << 30,
    MOST_PLAIN_PATH = MAX_PATH - 13, /* a new folder must leave room for a name of 8.3 and a NUL */
    PREFIX_CHARACTERS = 8,
    MOST_TRIES = 100,
    RETRY_MS = 10,
};

typedef wchar_t wide_path[TOCSIN_PATH_BYTES + PREFIX_CHARACTERS];

static tocsin_result fail(tocsin_failure *failure, DWORD error) {
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND)
        return tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "no such file or directory");
    wchar_t wide[128];
    char text[3 * 128] = "unknown error";
    const DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS;
    if (FormatMessageW(flags, NULL, error, 0, wide, TOCSIN_COUNT(wide), NULL))
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, sizeof text, NULL, NULL);
    text[strcspn(text, ".\r\n")] = '\0';
    text[0] = (char)tocsin_fold(text[0]);
    return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "%s", text);
}

static tocsin_result check(BOOL succeeded, tocsin_failure *failure) {
    return succeeded ? TOCSIN_OK : fail(failure, GetLastError());
}

/* A long path is made absolute and given the prefix \\?\, which lifts the limit of 260 characters whatever the game's
 * manifest and the registry say. A short one stays as it is, since the prefix would hide devices such as NUL. */
static bool widen(const char *path, wide_path wide) {
    wide_path full;
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, TOCSIN_PATH_BYTES) <= 0)
        return false;
    const DWORD length = GetFullPathNameW(wide, TOCSIN_PATH_BYTES, full, NULL);
    if (length >= TOCSIN_PATH_BYTES) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
        return false;
    }
    const bool is_network = length > 2 && full[0] == L'\\' && full[1] == L'\\';
    const bool has_prefix = is_network && (full[2] == L'?' || full[2] == L'.');
    if (!length || (!has_prefix && TOCSIN_MAX(length, wcslen(wide)) <= MOST_PLAIN_PATH))
        return true;
    const wchar_t *prefix = has_prefix ? L"" : is_network ? L"\\\\?\\UNC" : L"\\\\?\\";
    const wchar_t *rest = full + (is_network && !has_prefix);
    wmemcpy(wide, prefix, wcslen(prefix));
    wmemcpy(wide + wcslen(prefix), rest, wcslen(rest) + 1);
    return true;
}

static bool narrow(const wchar_t *wide, char path[TOCSIN_PATH_BYTES]) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, TOCSIN_PATH_BYTES, NULL, NULL) > 0;
}

static HANDLE handle_of(tocsin_host_file file) {
    return (HANDLE)file; /* NOLINT(performance-no-int-to-ptr): a handle is a number */
}

/* Backup semantics let a folder be opened too. */
static tocsin_result open_path(const char *path, DWORD access, DWORD disposition, tocsin_host_file *file,
                               tocsin_failure *failure) {
    wide_path wide;
    HANDLE handle = widen(path, wide)
                        ? CreateFileW(wide, access, SHARE_ALL, NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL)
                        : INVALID_HANDLE_VALUE;
    *file = (tocsin_host_file)handle;
    return check(handle != INVALID_HANDLE_VALUE, failure);
}

static DWORD attributes_of(const char *path) {
    wide_path wide;
    const DWORD attributes = widen(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static tocsin_host_status status_of(tocsin_host_file file) {
    BY_HANDLE_FILE_INFORMATION native;
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle_of(file), &native))
        return (tocsin_host_status){.kind = TOCSIN_HOST_SPECIAL};
    tocsin_host_status status = {
        .kind = native.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? TOCSIN_HOST_FOLDER : TOCSIN_HOST_FILE,
        .bytes = join(native.nFileSizeHigh, native.nFileSizeLow),
        .node = tocsin_hash_pair(native.dwVolumeSerialNumber, join(native.nFileIndexHigh, native.nFileIndexLow))};
    const uint64_t written = join(native.ftLastWriteTime.dwHighDateTime, native.ftLastWriteTime.dwLowDateTime);
    /* Without the node, which on FAT changes when the file is renamed. */
    status.version = tocsin_hash_pair(status.bytes, written);
    status.identity = tocsin_hash_pair(status.node, status.version);
    return status;
}

tocsin_result tocsin_host_stat(const char *path, tocsin_host_status *status, tocsin_failure *failure) {
    tocsin_host_file file = 0;
    if (open_path(path, 0, OPEN_EXISTING, &file, failure) != TOCSIN_OK)
        return failure->result;
    *status = status_of(file);
    status->is_link = attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT;
    tocsin_host_close(file);
    return TOCSIN_OK;
}

static tocsin_result final_path(const char *path, char real[TOCSIN_PATH_BYTES], tocsin_failure *failure) {
    tocsin_host_file file = 0;
    if (open_path(path, 0, OPEN_EXISTING, &file, failure) != TOCSIN_OK)
        return failure->result;
    wide_path wide;
    const DWORD length = GetFinalPathNameByHandleW(handle_of(file), wide, TOCSIN_PATH_BYTES, 0);
    const DWORD error = length ? ERROR_FILENAME_EXCED_RANGE : GetLastError();
    tocsin_host_close(file);
    if (length == 0 || length >= TOCSIN_PATH_BYTES)
        return fail(failure, error);
    /* It begins \\?\C: or \\?\UNC\server, and that prefix would forbid forward slashes. */
    const bool is_network = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    if (is_network)
        wide[6] = L'\\';
    if (!narrow(wide + (is_network ? 6 : 4), real))
        return fail(failure, error);
    return TOCSIN_OK;
}

/* Wine gives no final path of over 260 characters. Names that are not links can be put back after that of a folder. */
static bool final_path_by_folder(const char *path, char real[TOCSIN_PATH_BYTES]) {
    wide_path given, wide;
    char full[TOCSIN_PATH_BYTES], folder[TOCSIN_PATH_BYTES];
    const DWORD length = widen(path, given) ? GetFullPathNameW(given, TOCSIN_PATH_BYTES, wide, NULL) : 0;
    if (!length || length >= TOCSIN_PATH_BYTES || !narrow(wide, full))
        return false;
    size_t end = strlen(full);
    if (full[end - 1] == '\\')
        full[--end] = '\0';
    memcpy(folder, full, end + 1);
    do {
        const DWORD attributes = attributes_of(folder);
        char *slash = strrchr(folder, '\\');
        if (!attributes || attributes & FILE_ATTRIBUTE_REPARSE_POINT || !slash)
            return false;
        *slash = '\0';
        end = (size_t)(slash - folder);
    } while (final_path(folder, real, &(tocsin_failure){0}) != TOCSIN_OK);
    const size_t used = strlen(real) - tocsin_name_ends(real, "/");
    return (size_t)snprintf(real + used, TOCSIN_PATH_BYTES - used, "%s", full + end) < TOCSIN_PATH_BYTES - used;
}

tocsin_result tocsin_host_real_path(const char *path, char real[TOCSIN_PATH_BYTES], tocsin_failure *failure) {
    const tocsin_result result = final_path(path, real, failure);
    if (result == TOCSIN_ERROR_NOT_FOUND || (result != TOCSIN_OK && !final_path_by_folder(path, real)))
        return result;
    for (char *slash = real; (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
    return TOCSIN_OK;
}

tocsin_result tocsin_host_list(const char *path, bool (*add)(void *user, const char *name), void *user,
                               tocsin_failure *failure) {
    char name[TOCSIN_PATH_BYTES];
    wide_path pattern;
    if (snprintf(name, sizeof name, "%s/*", path) >= TOCSIN_PATH_BYTES)
        return fail(failure, ERROR_FILENAME_EXCED_RANGE);
    WIN32_FIND_DATAW entry;
    HANDLE search = widen(name, pattern) ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) /* the root of a drive has no `.`, so nothing may match */
        return check(GetLastError() == ERROR_FILE_NOT_FOUND, failure);
    while (narrow(entry.cFileName, name) && add(user, name) && FindNextFileW(search, &entry)) {
    }
    FindClose(search);
    return TOCSIN_OK;
}

tocsin_result tocsin_host_make_folder(const char *path, tocsin_failure *failure) {
    wide_path wide;
    if (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY)
        return TOCSIN_OK;
    return check(widen(path, wide) && CreateDirectoryW(wide, NULL), failure);
}

tocsin_result tocsin_host_open(const char *path, tocsin_host_file *file, tocsin_host_status *status,
                               tocsin_failure *failure) {
    if (open_path(path, GENERIC_READ, OPEN_EXISTING, file, failure) != TOCSIN_OK)
        return failure->result;
    *status = status_of(*file);
    if (status->kind == TOCSIN_HOST_FILE)
        return TOCSIN_OK;
    tocsin_host_close(*file);
    return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "it is a %s, not a file",
                              status->kind == TOCSIN_HOST_FOLDER ? "folder" : "device or a pipe");
}

bool tocsin_host_stat_open(tocsin_host_file file, tocsin_host_status *status) {
    *status = status_of(file);
    return status->kind != TOCSIN_HOST_SPECIAL;
}

bool tocsin_host_has_many_open(tocsin_host_file newest) {
    (void)newest; /* a process may have millions of handles */
    return false;
}

int64_t tocsin_host_read(tocsin_host_file file, uint64_t offset, void *data, size_t bytes, tocsin_failure *failure) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    DWORD got = 0;
    if (ReadFile(handle_of(file), data, (DWORD)TOCSIN_MIN(bytes, MOST_BYTES_AT_ONCE), &got, &place))
        return got;
    return check(GetLastError() == ERROR_HANDLE_EOF, failure) == TOCSIN_OK ? 0 : -1;
}

void tocsin_host_close(tocsin_host_file file) {
    CloseHandle(handle_of(file));
}

tocsin_result tocsin_host_write_target(const char *path, char target[TOCSIN_PATH_BYTES], tocsin_failure *failure) {
    if (tocsin_host_real_path(path, target, &(tocsin_failure){0}) != TOCSIN_OK &&
        snprintf(target, TOCSIN_PATH_BYTES, "%s", path) >= TOCSIN_PATH_BYTES)
        return fail(failure, ERROR_FILENAME_EXCED_RANGE);
    return attributes_of(target) & FILE_ATTRIBUTE_READONLY ? fail(failure, ERROR_ACCESS_DENIED) : TOCSIN_OK;
}

tocsin_result tocsin_host_create(const char *path, const char *target, tocsin_host_file *file,
                                 tocsin_failure *failure) {
    (void)target; /* both take their permissions from the folder */
    return open_path(path, GENERIC_WRITE, CREATE_NEW, file, failure);
}

tocsin_result tocsin_host_open_special(const char *path, tocsin_host_file *file, tocsin_failure *failure) {
    return open_path(path, GENERIC_WRITE, OPEN_EXISTING, file, failure);
}

tocsin_result tocsin_host_write(tocsin_host_file file, const void *data, size_t bytes, tocsin_failure *failure) {
    for (size_t done = 0; done < bytes;) {
        const DWORD step = (DWORD)TOCSIN_MIN(bytes - done, MOST_BYTES_AT_ONCE);
        DWORD written = 0;
        if (!WriteFile(handle_of(file), (const char *)data + done, step, &written, NULL))
            return fail(failure, GetLastError());
        if (written == 0)
            return fail(failure, ERROR_DISK_FULL);
        done += written;
    }
    return TOCSIN_OK;
}

bool tocsin_host_rewind(tocsin_host_file file) {
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK && SetFilePointer(handle_of(file), 0, NULL, FILE_BEGIN) == 0;
}

/* Access is denied to a file that is being deleted, too. */
static bool may_be_in_use(DWORD error) {
    return error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED;
}

static tocsin_result move(const char *path, const char *target, DWORD flags, tocsin_failure *failure) {
    wide_path from, to;
    if (!widen(path, from) || !widen(target, to))
        return fail(failure, GetLastError());
    /* A file cannot be replaced while another program has it open, as a virus scanner does for a moment. */
    for (int tries = 1; !MoveFileExW(from, to, flags); tries++) {
        const DWORD error = GetLastError();
        if (tries == MOST_TRIES || !may_be_in_use(error))
            return fail(failure, error);
        Sleep(RETRY_MS);
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_host_commit(tocsin_host_file file, const char *path, const char *target, tocsin_failure *failure) {
    const tocsin_result flushed = check(FlushFileBuffers(handle_of(file)), failure);
    tocsin_host_close(file);
    if (flushed != TOCSIN_OK)
        return flushed;
    return move(path, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH, failure);
}

void tocsin_host_remove(const char *path) {
    wide_path wide;
    if (widen(path, wide))
        DeleteFileW(wide);
}

void tocsin_host_remove_folder(const char *path) {
    wide_path wide;
    if (widen(path, wide))
        RemoveDirectoryW(wide);
}

tocsin_result tocsin_host_rename_folder(const char *path, const char *target, tocsin_failure *failure) {
    return move(path, target, MOVEFILE_WRITE_THROUGH, failure);
}

tocsin_result tocsin_host_lock(const char *path, tocsin_host_file *file, tocsin_failure *failure) {
    wide_path wide;
    if (!widen(path, wide))
        return fail(failure, GetLastError());
    for (int tries = 1;; tries++) {
        const DWORD flags = FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT;
        HANDLE handle = CreateFileW(wide, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, flags, NULL);
        *file = (tocsin_host_file)handle;
        if (handle != INVALID_HANDLE_VALUE)
            return TOCSIN_OK;
        const DWORD error = GetLastError();
        if (error == ERROR_SHARING_VIOLATION)
            return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "another program is editing it");
        if (tries == MOST_TRIES || !may_be_in_use(error))
            return fail(failure, error);
        Sleep(RETRY_MS);
    }
}

void tocsin_host_unlock(const char *path, tocsin_host_file file) {
    (void)path; /* closing deletes it */
    tocsin_host_close(file);
}

#endif
