/* Converts read-only sources into a folder that can be edited. */
#include "studio/query.h"
#include "tocsin/bank.h"

/* The folder is the one that the program chose: the page has no say in where anything is written. */
bool tocsin_route_convert(tocsin_query *query) {
    const char *folder = query->studio->convert_path;
    if (!*folder)
        return TOCSIN_REFUSE(query, "this program has named no folder to convert into");
    if (tocsin_has_edits(query->bank))
        return TOCSIN_REFUSE(query, "save or discard the edits first");
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings), quiet = tocsin_context_quiet(NULL);
    const tocsin_result result = tocsin_bank_convert(&context, query->bank, folder, NULL, NULL);
    tocsin_bank *bank = NULL;
    if (result == TOCSIN_OK || result == TOCSIN_ERROR_DATA)
        tocsin_bank_load(&quiet, NULL, &(tocsin_source_desc){.path = folder}, &bank);
    const char *cause = tocsin_findings_error(&findings, NULL);
    const bool is_converted = bank ? tocsin_studio_swap(query->studio, query->bank, bank, &query->failure) == TOCSIN_OK
                                   : TOCSIN_REFUSE(query, "%s: %s", folder, cause ? cause : tocsin_result_text(result));
    if (is_converted)
        query->editor->only_path = NULL;
    cJSON *lost = cJSON_AddArrayToObject(query->reply, "lost");
    for (size_t i = 0; i < findings.notes.count; i++)
        if (findings.notes.items[i].severity == TOCSIN_SEVERITY_ERROR)
            tocsin_json_append_text(lost, findings.notes.items[i].message);
    tocsin_bank_release(bank);
    tocsin_findings_free(&findings);
    return is_converted && tocsin_route_changes(query);
}
