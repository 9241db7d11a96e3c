/* Converts read-only sources into a folder that can be edited. The folder is the one that the program chose: the page
 * has no say in where anything is written. */
#include "formats/convert.h"

#include "bank/effects.h"
#include "base/text.h"
#include "files/staging.h"
#include "studio/query.h"

#include <string.h>

typedef struct contents {
    bool has_any, has_xml;
} contents;

static bool note_name(void *user, const char *name) {
    contents *found = user;
    found->has_any |= strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    found->has_xml |= tocsin_name_ends(name, ".xml");
    return !found->has_xml;
}

static contents contents_of(const char *folder) {
    contents found = {0};
    tocsin_failure failure;
    if (*folder)
        tocsin_host_list(folder, note_name, &found, &failure);
    return found;
}

static bool is_wanted(const tocsin_studio *studio) {
    return !TOCSIN_LOAD(&studio->conversion.is_cancelled) && !TOCSIN_LOAD(&studio->is_closing);
}

static bool goes_on(void *user, size_t done, size_t total) {
    tocsin_studio *studio = user;
    TOCSIN_STORE(&studio->conversion.total_files, total);
    TOCSIN_STORE(&studio->conversion.done_files, done);
    return is_wanted(studio);
}

static bool may_leave_sources(tocsin_query *query) {
    if (!*query->studio->convert_path)
        return TOCSIN_REFUSE(query, "this program has named no folder to convert into");
    return !tocsin_has_edits(query->bank) || TOCSIN_REFUSE(query, "save or discard the edits first");
}

/* What could not be read or spelt is the reply's `lost`. */
static bool convert(tocsin_query *query, const char *folder) {
    tocsin_staging staging;
    tocsin_failure failure;
    if (tocsin_staging_open(&staging, folder, &failure) != TOCSIN_OK)
        return TOCSIN_REFUSE(query, "nothing can be converted into %s: %s", folder, failure.message);
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    const tocsin_result result = tocsin_bank_convert_while(&context, query->bank, staging.path, goes_on, query->studio);
    const bool is_cancelled = !is_wanted(query->studio);
    const bool is_whole = !is_cancelled && (result == TOCSIN_OK || result == TOCSIN_ERROR_DATA);
    const char *cause = is_whole || is_cancelled ? NULL : tocsin_result_text(result);
    cJSON_AddBoolToObject(query->reply, "is_cancelled", is_cancelled);
    cJSON *lost = cJSON_AddArrayToObject(query->reply, "lost");
    for (size_t i = 0; i < findings.notes.count; i++) {
        const tocsin_note *note = &findings.notes.items[i];
        if (note->severity != TOCSIN_SEVERITY_ERROR)
            continue;
        tocsin_json_append_text(lost, note->message);
        /* It is the last error that ends a conversion. */
        cause = cause ? note->message : NULL;
    }
    if (tocsin_staging_close(&staging, is_whole, &failure) != TOCSIN_OK)
        cause = failure.message;
    const bool is_granted = !cause || TOCSIN_REFUSE(query, "nothing was converted into %s: %s", folder, cause);
    tocsin_findings_free(&findings);
    return is_granted;
}

/* It holds no lock, so the page's other requests are answered meanwhile. */
bool tocsin_route_convert(tocsin_query *query) {
    tocsin_conversion *conversion = &query->studio->conversion;
    const char *folder = query->studio->convert_path;
    if (!may_leave_sources(query))
        return false;
    if (contents_of(folder).has_any)
        return TOCSIN_REFUSE(query, "%s is not empty: move it away, so that nothing is overwritten", folder);
    if (TOCSIN_EXCHANGE(&conversion->is_running, true))
        return TOCSIN_REFUSE(query, "it is already being converted");
    TOCSIN_STORE(&conversion->is_cancelled, false);
    const bool is_granted = convert(query, folder);
    TOCSIN_STORE(&conversion->done_files, 0);
    TOCSIN_STORE(&conversion->total_files, 0);
    TOCSIN_STORE(&conversion->is_running, false);
    return is_granted;
}

/* How far it is; with `cancel`, it is also told to stop. */
bool tocsin_route_conversion(tocsin_query *query) {
    tocsin_conversion *conversion = &query->studio->conversion;
    const char *folder = query->studio->convert_path;
    const bool is_running = TOCSIN_LOAD(&conversion->is_running);
    if (is_running && tocsin_query_flag(query, "cancel"))
        TOCSIN_STORE(&conversion->is_cancelled, true);
    if (!is_running && *folder && tocsin_query_flag(query, "sweep"))
        tocsin_staging_sweep(folder);
    cJSON_AddBoolToObject(query->reply, "is_running", is_running);
    cJSON_AddNumberToObject(query->reply, "done", (double)TOCSIN_LOAD(&conversion->done_files));
    cJSON_AddNumberToObject(query->reply, "total", (double)TOCSIN_LOAD(&conversion->total_files));
    cJSON_AddBoolToObject(query->reply, "is_there", contents_of(folder).has_xml);
    return true;
}

/* Plays and edits the converted folder from now on, in place of all the sources. */
bool tocsin_route_open_converted(tocsin_query *query) {
    const char *folder = query->studio->convert_path;
    if (!may_leave_sources(query))
        return false;
    if (!contents_of(folder).has_xml)
        return TOCSIN_REFUSE(query, "%s holds no converted sounds", folder);
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    const tocsin_effect_registry *effects = tocsin_stack_effects(query->bank->stack);
    size_t first_own = 0;
    while (tocsin_built_in_effect(first_own))
        first_own++;
    tocsin_bank *empty = NULL, *bank = NULL;
    tocsin_result result = tocsin_bank_create(&quiet, effects->types + first_own, effects->count - first_own, &empty);
    if (empty)
        result = tocsin_bank_load(&quiet, empty, &(tocsin_source_desc){.path = folder}, &bank);
    tocsin_bank_release(empty);
    if (!bank)
        return TOCSIN_REFUSE(query, "%s cannot be opened: %s", folder, tocsin_result_text(result));
    const bool is_open = tocsin_studio_swap(query->studio, query->bank, bank, &query->failure) == TOCSIN_OK;
    tocsin_bank_release(bank);
    if (is_open)
        query->editor->only_path = NULL;
    return is_open && tocsin_route_changes(query);
}
