#include "studio/query.h"

#include "bank/inventory.h"

#include <string.h>

bool tocsin_query_has(const tocsin_query *query, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(query->given, name) != NULL;
}

const char *tocsin_query_text(const tocsin_query *query, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(query->given, name));
    return text ? text : "";
}

double tocsin_query_number(const tocsin_query *query, const char *name, double least, double most) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(query->given, name);
    const double value = cJSON_IsNumber(item) ? item->valuedouble : 0;
    return TOCSIN_CLAMP(value, least, most);
}

bool tocsin_query_flag(const tocsin_query *query, const char *name) {
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(query->given, name));
}

bool tocsin_query_subject(tocsin_query *query, tocsin_subject_path *subject) {
    const char *kind = tocsin_query_text(query, "kind");
    *subject =
        (tocsin_subject_path){.name = tocsin_query_text(query, "name"), .part = tocsin_query_text(query, "part")};
    if (!tocsin_element_find(kind, strlen(kind), &subject->kind) ||
        !(tocsin_elements[subject->kind].parents & TOCSIN_IN(TOCSIN_ELEMENT_AUDIO)))
        return TOCSIN_REFUSE(query, "there is no kind of definition called \"%s\"", kind);
    subject->kind = tocsin_namespace(subject->kind);
    return true;
}

bool tocsin_query_follow(tocsin_query *query, tocsin_subject_path *subject, char part[TOCSIN_PART_BYTES]) {
    const char *outline = tocsin_query_text(query, "outline");
    const tocsin_subject_path whole = {subject->kind, subject->name, ""};
    const tocsin_draft_tag *tag =
        *outline ? tocsin_editor_locate(query->editor, query->bank, whole, &(tocsin_failure){0}).tag : NULL;
    if (!tag)
        return true;
    const bool is_found = tocsin_outline_follow(outline, tag, subject->part, part);
    subject->part = is_found ? part : "";
    return is_found;
}

/* A source that is one plain file can reach the whole of its folder, but only what it uses is part of it. */
static bool is_part_of(const tocsin_bank *bank, const tocsin_file *file) {
    bool is_beside = false;
    for (size_t i = 0; i < bank->stack.count; i++)
        is_beside |= bank->stack.sources[i]->only && bank->stack.sources[i]->only->mount == file->mount;
    tocsin_file_list files = {0};
    bool is_listed = false;
    if (is_beside && tocsin_bank_inventory(NULL, bank, &files))
        for (size_t i = 0; i < files.count && !is_listed; i++)
            is_listed = strcmp(files.items[i]->path, file->path) == 0;
    TOCSIN_ARRAY_FREE(NULL, files);
    return !is_beside || is_listed;
}

const tocsin_file *tocsin_query_audio(tocsin_query *query, const char *path) {
    const tocsin_file *file = tocsin_bank_find_file(query->bank, path);
    if (file && is_part_of(query->bank, file))
        return file;
    tocsin_failure_set(&query->failure, TOCSIN_ERROR_NOT_FOUND, "the sources have no \"%s\"", path);
    return NULL;
}

cJSON *tocsin_json_append(cJSON *array) {
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}

void tocsin_json_append_text(cJSON *array, const char *text) {
    if (array)
        cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

bool tocsin_json_add_text(cJSON *object, const char *name, const char *text) {
    return !text || cJSON_AddStringToObject(object, name, text);
}

void tocsin_json_place(const tocsin_query *query, cJSON *object, tocsin_location where) {
    cJSON_AddStringToObject(object, "file", where.file ? tocsin_editor_file_name(query->editor, where.file) : "");
    cJSON_AddNumberToObject(object, "line", where.line);
    cJSON_AddNumberToObject(object, "column", where.column);
}
