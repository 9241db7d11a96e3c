/* What `tocsin check` finds, with the definition that each problem lies in. */
#include "base/text.h"
#include "studio/query.h"
#include "tocsin/bank.h"

#include <stdlib.h>
#include <string.h>

typedef TOCSIN_ARRAY(const tocsin_node *) node_list;

static int compare_places(tocsin_location a, tocsin_location b) {
    const int order = a.file == b.file ? 0 : strcmp(a.file, b.file);
    return order              ? order
           : a.line != b.line ? (a.line > b.line) - (a.line < b.line)
                              : (a.column > b.column) - (a.column < b.column);
}

static int compare_nodes(const void *a, const void *b) {
    return compare_places((*(const tocsin_node *const *)a)->where, (*(const tocsin_node *const *)b)->where);
}

static bool list_definitions(const tocsin_bank *bank, node_list *nodes) {
    for (size_t i = 1; i < bank->stack.count; i++)
        for (const tocsin_node *node = bank->stack.sources[i]->root.children; node; node = node->next)
            if (node->where.file && !TOCSIN_PUSH(NULL, *nodes, node))
                return false;
    if (nodes->count)
        qsort(nodes->items, nodes->count, sizeof *nodes->items, compare_nodes);
    return true;
}

/* The last that begins at or before a place in its file. NULL if there is none, or no line to tell several apart. */
static const tocsin_node *definition_at(const node_list *nodes, tocsin_location where) {
    const tocsin_location sought = {where.file, where.line ? where.line : UINT32_MAX,
                                    where.column ? where.column : UINT32_MAX};
    size_t low = 0;
    for (size_t high = nodes->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_places(nodes->items[middle]->where, sought) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || strcmp(nodes->items[low - 1]->where.file, where.file) != 0)
        return NULL;
    return where.line || low < 2 || strcmp(nodes->items[low - 2]->where.file, where.file) != 0 ? nodes->items[low - 1]
                                                                                               : NULL;
}

/* Whether an edited copy has taken its place. */
static bool is_superseded(const tocsin_bank *bank, const tocsin_node *node) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, tocsin_namespace(node->element), node->name);
    return entry && entry->node != node && tocsin_name_starts(entry->node->where.file, TOCSIN_EDITS_SOURCE);
}

/* With no `nodes`, all belong to `owner`. */
static void add_problems(tocsin_query *query, const tocsin_findings *findings, const node_list *nodes,
                         const tocsin_node *owner) {
    cJSON *problems = cJSON_AddArrayToObject(query->reply, "problems");
    tocsin_mutex_lock(&query->studio->editor_lock);
    query->editor = &query->studio->editor;
    for (size_t i = 0; i < findings->notes.count; i++) {
        const tocsin_note *note = &findings->notes.items[i];
        const tocsin_node *node = nodes ? definition_at(nodes, note->where) : owner;
        cJSON *problem = node && is_superseded(query->bank, node) ? NULL : tocsin_json_append(problems);
        cJSON_AddBoolToObject(problem, "is_error", note->severity == TOCSIN_SEVERITY_ERROR);
        cJSON_AddStringToObject(problem, "message", note->message);
        cJSON_AddStringToObject(problem, "kind", node ? tocsin_elements[tocsin_namespace(node->element)].name : "");
        cJSON_AddStringToObject(problem, "name", node ? node->name : "");
        tocsin_json_place(query, problem, note->where);
    }
    query->editor = NULL;
    tocsin_mutex_unlock(&query->studio->editor_lock);
}

static void add_reported(tocsin_findings *findings, const tocsin_problems *reported) {
    for (const tocsin_problem *problem = reported->first; problem; problem = problem->next)
        tocsin_findings_add(findings, (tocsin_note){problem->severity, problem->where, problem->message});
}

bool tocsin_route_problems(tocsin_query *query) {
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    for (size_t i = 0; i < query->bank->stack.count; i++)
        add_reported(&findings, &query->bank->stack.sources[i]->reported);
    if (tocsin_editor_report_broken(query->studio, query->bank, &findings)) {
        add_reported(&findings, &query->bank->reported);
        tocsin_bank_check(&context, query->bank, NULL, NULL);
    }

    node_list nodes = {0};
    const bool is_whole = list_definitions(query->bank, &nodes) && !findings.arena.failed;
    if (is_whole)
        add_problems(query, &findings, &nodes, NULL);
    TOCSIN_ARRAY_FREE(NULL, nodes);
    tocsin_findings_free(&findings);
    return is_whole || !tocsin_failure_memory(&query->failure);
}

/* Decoding is slow, so it is done for one group at a time, as the page asks. */
bool tocsin_route_listen(tocsin_query *query) {
    const char *name = tocsin_query_text(query, "name");
    const tocsin_entry *entry = tocsin_bank_entry(query->bank, TOCSIN_ELEMENT_GROUP, name);
    if (!entry)
        return TOCSIN_REFUSE(query, "there is no group \"%s\"", name);
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    tocsin_bank_check_audio(&context, query->bank, name, NULL, NULL);
    add_problems(query, &findings, NULL, entry->node);
    tocsin_findings_free(&findings);
    return true;
}
