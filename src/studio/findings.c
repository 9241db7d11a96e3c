#include "studio/findings.h"

#include <string.h>

void tocsin_findings_add(tocsin_findings *findings, tocsin_note note) {
    const char *file = note.where.file ? note.where.file : "";
    note.where.file = tocsin_arena_text(&findings->arena, file, strlen(file));
    note.message = tocsin_arena_text(&findings->arena, note.message, strlen(note.message));
    findings->arena.failed |= !note.where.file || !note.message || !TOCSIN_PUSH(NULL, findings->notes, note);
}

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    const tocsin_location where = {diagnostic->file, diagnostic->line, diagnostic->column};
    tocsin_findings_add(user, (tocsin_note){diagnostic->severity, where, diagnostic->message});
}

tocsin_context tocsin_findings_context(tocsin_findings *findings) {
    return (tocsin_context){.report = report, .user = findings};
}

void tocsin_findings_free(tocsin_findings *findings) {
    tocsin_arena_free(&findings->arena);
    TOCSIN_ARRAY_FREE(NULL, findings->notes);
    *findings = (tocsin_findings){0};
}

const char *tocsin_findings_error(const tocsin_findings *findings, const tocsin_findings *known) {
    for (size_t i = 0; i < findings->notes.count; i++) {
        const tocsin_note *note = &findings->notes.items[i];
        bool is_new = note->severity == TOCSIN_SEVERITY_ERROR;
        for (size_t k = 0; is_new && known && k < known->notes.count; k++)
            is_new = strcmp(known->notes.items[k].message, note->message) != 0;
        if (is_new)
            return note->message;
    }
    return NULL;
}
