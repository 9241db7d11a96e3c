/* The requests that change an attribute, and take a change back. */
#include "codec/label.h"
#include "studio/query.h"

#include <string.h>

static void add_change(void *user, const tocsin_draft *draft, const tocsin_draft_tag *tag,
                       const tocsin_draft_attribute *attribute) {
    cJSON *change = tocsin_json_append(user);
    cJSON_AddStringToObject(change, "file", draft->name);
    cJSON_AddStringToObject(change, "kind", tocsin_elements[tag->subject.kind].name);
    cJSON_AddStringToObject(change, "name", tag->subject.name);
    cJSON_AddStringToObject(change, "part", tag->subject.part);
    cJSON_AddStringToObject(change, "key", attribute->name);
    if (attribute->saved)
        cJSON_AddStringToObject(change, "saved", attribute->saved);
    if (attribute->value)
        cJSON_AddStringToObject(change, "value", attribute->value);
}

bool tocsin_route_changes(tocsin_query *query) {
    const tocsin_editor *editor = query->editor;
    tocsin_editor_visit(editor, add_change, cJSON_AddArrayToObject(query->reply, "changes"));
    cJSON_AddBoolToObject(query->reply, "can_undo", editor->done > 0);
    cJSON_AddBoolToObject(query->reply, "can_redo", editor->done < editor->history.count);
    cJSON_AddNumberToObject(query->reply, "revision", TOCSIN_LOAD(&query->studio->revision));
    return true;
}

bool tocsin_route_edit(tocsin_query *query) {
    tocsin_step step = {.count = 1};
    if (!tocsin_query_subject(query, &step.subject))
        return false;
    const tocsin_draft_tag *tag = tocsin_editor_locate(query->editor, query->bank, step.subject, &query->failure).tag;
    tocsin_key key;
    if (!tag || !tocsin_key_find(tag->element, tocsin_query_text(query, "key"), &key, &query->failure))
        return false;
    step.names[0] = tocsin_keys[key].name;
    step.values[0] = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(query->given, "value"));
    if (step.values[0] && !tocsin_is_utf8(step.values[0]))
        return TOCSIN_REFUSE(query, "a value must be UTF-8");
    if (step.values[0] && !tocsin_value_check_zero(key, step.values[0], &query->failure))
        return false;
    return tocsin_editor_commit(query->studio, query->bank, step, tocsin_query_flag(query, "merge"), &query->failure) &&
           tocsin_route_changes(query);
}

static bool replay(tocsin_query *query, size_t index, size_t done) {
    tocsin_step *step = &query->editor->history.items[index];
    if (!tocsin_editor_replay(query->studio, query->bank, step, &query->failure))
        return false;
    query->editor->done = done;
    cJSON_AddStringToObject(query->reply, "name", step->subject.name);
    cJSON_AddStringToObject(query->reply, "key", strstr(step->subject.part, "cue:") ? "a cue" : step->names[0]);
    return tocsin_route_changes(query);
}

bool tocsin_route_undo(tocsin_query *query) {
    const size_t done = query->editor->done;
    return done ? replay(query, done - 1, done - 1) : TOCSIN_REFUSE(query, "there is nothing to undo");
}

bool tocsin_route_redo(tocsin_query *query) {
    const size_t done = query->editor->done;
    return done < query->editor->history.count ? replay(query, done, done + 1)
                                               : TOCSIN_REFUSE(query, "there is nothing to redo");
}
