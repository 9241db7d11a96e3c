#include "base/report.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_BYTES = 2048
};

const char *tocsin_version(void) {
    return TOCSIN_VERSION;
}

const char *tocsin_result_text(tocsin_result result) {
    switch (result) {
    case TOCSIN_OK:
        return "no error";
    case TOCSIN_ERROR_ARGUMENT:
        return "invalid argument";
    case TOCSIN_ERROR_MEMORY:
        return "out of memory";
    case TOCSIN_ERROR_NOT_FOUND:
        return "not found";
    case TOCSIN_ERROR_IO:
        return "input or output failed";
    case TOCSIN_ERROR_DATA:
        return "bad data";
    case TOCSIN_ERROR_LIMIT:
        return "past a limit";
    case TOCSIN_ERROR_UNSUPPORTED:
        return "not in this build";
    }
    return "unknown result";
}

int tocsin_diagnostic_format(const tocsin_diagnostic *diagnostic, char *text, size_t text_bytes) {
    char place[32] = "";
    if (diagnostic->line)
        snprintf(place, sizeof place, ":%u:%u", diagnostic->line, diagnostic->column ? diagnostic->column : 1);
    return snprintf(text, text_bytes, "%s%s: %s: %s", diagnostic->file ? diagnostic->file : "tocsin", place,
                    diagnostic->severity == TOCSIN_SEVERITY_ERROR ? "error" : "warning", diagnostic->message);
}

static void send(const tocsin_context *context, tocsin_severity severity, tocsin_location where, const char *format,
                 va_list arguments) {
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    /* Names come from mods: one must not forge a line of the log, or drive the terminal. */
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    const tocsin_diagnostic diagnostic = {severity, where.file, where.line, where.column, message};
    if (context && context->report) {
        context->report(context->user, &diagnostic);
        return;
    }
    char line[2 * MESSAGE_BYTES];
    tocsin_diagnostic_format(&diagnostic, line, sizeof line);
    fprintf(stderr, "%s\n", line);
}

void tocsin_report(const tocsin_context *context, tocsin_severity severity, tocsin_location where, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    send(context, severity, where, format, arguments);
    va_end(arguments);
}

tocsin_result tocsin_fail(const tocsin_context *context, tocsin_result result, tocsin_location where,
                          const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send(context, TOCSIN_SEVERITY_ERROR, where, format, arguments);
    va_end(arguments);
    return result;
}

tocsin_result tocsin_fail_memory(const tocsin_context *context) {
    return tocsin_fail(context, TOCSIN_ERROR_MEMORY, TOCSIN_NOWHERE, "out of memory");
}

tocsin_result tocsin_failure_set(tocsin_failure *failure, tocsin_result result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->result = result;
    return result;
}

static void ignore(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
}

tocsin_context tocsin_context_quiet(const tocsin_context *context) {
    tocsin_context quiet = tocsin_context_copy(context);
    quiet.report = ignore;
    return quiet;
}

bool tocsin_context_is_quiet(const tocsin_context *context) {
    return context && context->report == ignore;
}
