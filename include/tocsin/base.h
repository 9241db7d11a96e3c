/* What every part of Tocsin shares: results, memory and diagnostics. All text is UTF-8.
 *
 * How structs grow, so that a program runs on a later library than it was built with:
 *
 *   - A description with a defaults function must come from that function, and any other is refused. It begins with
 *     `struct_bytes` and ends with `reserved`: leave both alone. New members take the place of `reserved`, so its size
 *     never changes, and it can be returned by value or nested in another. Members past a smaller `struct_bytes` have
 *     their defaults.
 *   - A table of callbacks begins with `struct_bytes`, which the game sets to its `sizeof`. It grows at its end, and
 *     members past `struct_bytes` are 0.
 *   - A description with no defaults function is written as an initialiser, and grows in the same way. Its
 *     `struct_bytes` comes after the members of the first release, and may be left 0 by a game that sets no later one.
 *   - Any other struct that ends with `reserved`, such as an event, grows into that. Arrays of it keep their stride,
 *     and a member that the library or the game does not know is 0.
 *   - The rest, such as tocsin_context, tocsin_when and the handles, never change. */
#ifndef TOCSIN_BASE_H
#define TOCSIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TOCSIN_BEGIN_DECLS extern "C" {
#define TOCSIN_END_DECLS }
#else
#define TOCSIN_BEGIN_DECLS
#define TOCSIN_END_DECLS
#endif

#if defined(TOCSIN_EXPORTING) && defined(_WIN32)
#define TOCSIN_API __declspec(dllexport)
#elif defined(TOCSIN_EXPORTING) && defined(__GNUC__)
#define TOCSIN_API __attribute__((visibility("default")))
#else
#define TOCSIN_API
#endif

#define TOCSIN_VERSION "0.1.0"

TOCSIN_BEGIN_DECLS

/* The TOCSIN_VERSION of the library that is running, which may be later than that of the headers. Any thread. */
TOCSIN_API const char *tocsin_version(void);

/* How every call reports a refusal:
 *
 *   - It returns an error. A call that returns a handle, an id, a count or a bool in place of a result returns 0.
 *   - It sends a diagnostic that gives the cause to the context. An unknown name is reported the first time only, and a
 *     vector that is not finite once in each update. A call that returns nothing has only the diagnostic.
 *   - It changes nothing, and any handle or object that it gives through a pointer is 0. A load that returns
 *     TOCSIN_ERROR_DATA is the exception: it keeps what was right.
 *   - A call that would have started a sound also raises TOCSIN_EVENT_DROP.
 *
 * Three things are no refusal, and report nothing. A handle that is stale or all zeroes does nothing, with TOCSIN_OK. A
 * question about something that is not there answers false or 0. A play that the game's own rules turn down, such as by
 * a cooldown, gives a handle of 0 and TOCSIN_EVENT_DROP, with TOCSIN_OK. */
typedef enum tocsin_result {
    TOCSIN_OK,
    TOCSIN_ERROR_ARGUMENT,    /* the call itself is wrong */
    TOCSIN_ERROR_MEMORY,      /* the allocator refused */
    TOCSIN_ERROR_NOT_FOUND,   /* no such file, group, cue or device */
    TOCSIN_ERROR_IO,          /* the system failed to read or write */
    TOCSIN_ERROR_DATA,        /* a file holds a mistake or is damaged */
    TOCSIN_ERROR_LIMIT,       /* past a limit in docs/limits.md */
    TOCSIN_ERROR_UNSUPPORTED, /* this build lacks the library that it needs */
} tocsin_result;

/* A few words for a result. Any thread. */
TOCSIN_API const char *tocsin_result_text(tocsin_result result);

typedef struct tocsin_vec3 {
    float x, y, z;
} tocsin_vec3;

typedef enum tocsin_severity {
    TOCSIN_SEVERITY_WARNING,
    TOCSIN_SEVERITY_ERROR,
} tocsin_severity;

typedef struct tocsin_diagnostic {
    tocsin_severity severity;
    const char *file; /* NULL when no file is at fault */
    uint32_t line;    /* from 1; 0 when there is none */
    uint32_t column;
    const char *message;
} tocsin_diagnostic;

/* Writes `file:line:column: error: message` as snprintf would. Any thread. */
TOCSIN_API int tocsin_diagnostic_format(const tocsin_diagnostic *diagnostic, char *text, size_t text_bytes);

/* Where memory comes from and where diagnostics go. It is copied wherever it is passed. All zeroes, or a NULL
 * pointer to one, means the C library's allocator and standard error. */
typedef struct tocsin_context {
    /* As realloc; 0 bytes frees. Called from the threads that call Tocsin and from its own, several at once, but never
     * from the mixer's. */
    void *(*reallocate)(void *user, void *memory, size_t bytes);
    /* Called on the thread that called Tocsin, during that call, so perhaps on several at once. An engine may be locked
     * and in the middle of a change: do not call it from here, or wait for a thread that may be calling it. The strings
     * last until it returns. tocsin/log.h has a context for a game that would rather poll. */
    void (*report)(void *user, const tocsin_diagnostic *diagnostic);
    void *user;
} tocsin_context;

/* A file's name can hold any bytes, and a long message can end within a character. This copies such text for whatever
 * takes only valid UTF-8, with U+FFFD for each broken character. Like snprintf, it returns the length of a whole copy,
 * and writes as much as fits with a NUL; it never splits a character. Any thread. */
TOCSIN_API size_t tocsin_copy_valid_utf8(char *copy, size_t capacity, const char *text);

TOCSIN_END_DECLS

#endif
