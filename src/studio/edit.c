/* The requests that list the edits, change an attribute, take a change back, and choose between two. */
#include "bank/effects.h"
#include "codec/label.h"
#include "studio/query.h"

#include <string.h>

/* One for each attribute that an edit changes, or that the file has changed against it. */
static void add_changes(cJSON *changes, const tocsin_edit *edit, size_t id) {
    static const char *const statuses[] = {"ready", "ready", "waiting", "clashing", "orphaned"};
    const bool clashes = edit->status == TOCSIN_EDIT_CLASHING;
    for (size_t i = 0; i < edit->count; i++) {
        const char *theirs = clashes ? tocsin_draft_tag_get(edit->spot.tag, edit->names[i]) : edit->values.seen[i];
        if (!tocsin_texts_differ(theirs, edit->values.wanted[i]))
            continue;
        cJSON *change = tocsin_json_append(changes);
        cJSON_AddNumberToObject(change, "id", (double)id);
        tocsin_json_add_text(change, "status", statuses[edit->status]);
        tocsin_json_add_text(change, "file", edit->file);
        tocsin_json_add_text(change, "kind", tocsin_elements[edit->subject.kind].name);
        tocsin_json_add_text(change, "name", edit->subject.name);
        tocsin_json_add_text(change, "part", edit->subject.part);
        tocsin_json_add_text(change, "key", edit->names[i]);
        tocsin_json_add_text(change, "saved", theirs);
        /* A restored edit may meet one that was made since the studio started. */
        const tocsin_draft_attribute *rival = clashes ? tocsin_draft_tag_find(edit->spot.tag, edit->names[i]) : NULL;
        if (rival && tocsin_texts_differ(rival->saved, rival->value))
            cJSON_AddBoolToObject(change, "meets_edit", true);
        tocsin_json_add_text(change, "value", edit->values.wanted[i]);
    }
}

static void add_broken(const tocsin_query *query) {
    cJSON *broken = cJSON_AddArrayToObject(query->reply, "broken");
    for (size_t i = 0; i < query->editor->drafts.count; i++) {
        const tocsin_draft *draft = query->editor->drafts.items[i];
        if (!draft->flaw.result || !draft->text)
            continue;
        tocsin_failure failure;
        tocsin_draft_describe_flaw(draft, &failure);
        tocsin_json_append_text(broken, failure.message);
    }
}

bool tocsin_route_changes(tocsin_query *query) {
    const tocsin_editor *editor = query->editor;
    cJSON *changes = cJSON_AddArrayToObject(query->reply, "changes");
    for (size_t i = 0; i < editor->edits.count; i++)
        add_changes(changes, &editor->edits.items[i], i);
    add_broken(query);

    const tocsin_recovery *recovery = &query->studio->recovery;
    tocsin_recovery_look(query->studio, query->bank);
    cJSON *offered = cJSON_AddArrayToObject(query->reply, "offered");
    for (size_t i = 0; i < recovery->offered.count; i++)
        add_changes(offered, &recovery->offered.items[i], i);
    tocsin_json_add_text(query->reply, "unprotected", recovery->failure.result ? recovery->failure.message : "");

    cJSON_AddBoolToObject(query->reply, "can_undo", editor->done > 0);
    cJSON_AddBoolToObject(query->reply, "can_redo", editor->done < editor->history.count);
    cJSON_AddNumberToObject(query->reply, "revision", TOCSIN_LOAD(&query->studio->revision));
    return true;
}

/* The attribute that the request names, in a text that lasts. NULL, with a cause, if the tag takes none such. */
static const char *find_key(tocsin_query *query, const tocsin_draft_tag *tag, tocsin_key *key) {
    const char *name = tocsin_query_text(query, "key");
    if (tag->element != TOCSIN_ELEMENT_EFFECT)
        return tocsin_key_find(tag->element, name, key, &query->failure) ? tocsin_keys[*key].name : NULL;
    *key = TOCSIN_KEY_EFFECT_SETTING;
    const tocsin_effect_type *type =
        tag->effect.text ? tocsin_effect_find(tocsin_stack_effects(query->bank->stack), tag->effect.text) : NULL;
    tocsin_effect_key own;
    if (!type)
        tocsin_failure_set(&query->failure, TOCSIN_ERROR_UNSUPPORTED, "this program does not have that plug-in");
    if (!type || !tocsin_effect_key_find(type, name, &own, &query->failure))
        return NULL;
    if (!(name = tocsin_editor_keep(query->editor, own.name)))
        tocsin_failure_memory(&query->failure);
    return name;
}

bool tocsin_route_edit(tocsin_query *query) {
    tocsin_edit_request request = {.count = 1, .continues = tocsin_query_flag(query, "merge")};
    char part[TOCSIN_PART_BYTES];
    if (!tocsin_query_subject(query, &request.subject))
        return false;
    /* Live reload may have given the engine a definition that the drafts have yet to read. */
    const tocsin_subject_path whole = {request.subject.kind, request.subject.name, ""};
    if (!tocsin_editor_locate(query->editor, query->bank, whole, &(tocsin_failure){0}).tag) {
        tocsin_editor_catch_up(query->studio);
        tocsin_bank_release(query->bank);
        query->bank = tocsin_studio_bank(query->studio);
    }
    if (!tocsin_query_follow(query, &request.subject, part))
        return TOCSIN_REFUSE(query, "a text editor has just removed that part, or made another like it");
    const tocsin_draft_tag *tag =
        tocsin_editor_locate(query->editor, query->bank, request.subject, &query->failure).tag;
    tocsin_key key;
    if (!tag || !(request.names[0] = find_key(query, tag, &key)))
        return false;
    if (tag->element == TOCSIN_ELEMENT_CUE)
        return TOCSIN_REFUSE(query, "a cue is edited on its file's waveform");
    request.values[0] = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(query->given, "value"));
    request.shown[0] = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(query->given, "shown"));
    if (request.values[0] && !tocsin_is_utf8(request.values[0]))
        return TOCSIN_REFUSE(query, "a value must be UTF-8");
    if (request.values[0] && !tocsin_value_check_zero(key, request.values[0], &query->failure))
        return false;
    return tocsin_editor_commit(query->studio, query->bank, &request, &query->failure) && tocsin_route_changes(query);
}

static bool replay(tocsin_query *query, bool undoes) {
    const tocsin_step *step = tocsin_editor_replay(query->studio, undoes, &query->failure);
    if (!step)
        return false;
    const tocsin_edit *edit = &query->editor->edits.items[step->edit];
    char action[TOCSIN_MESSAGE_BYTES];
    snprintf(action, sizeof action, "%s of %s", tocsin_edit_is_cue(edit) ? "a cue" : edit->names[0],
             edit->subject.name);
    tocsin_json_add_text(query->reply, "action", step->action ? step->action : action);
    return tocsin_route_changes(query);
}

bool tocsin_route_undo(tocsin_query *query) {
    return replay(query, true);
}

bool tocsin_route_redo(tocsin_query *query) {
    return replay(query, false);
}

static tocsin_step dropping(const tocsin_editor *editor, size_t index) {
    tocsin_step step = {.edit = index, .values = editor->edits.items[index].values};
    memcpy((void *)step.values.wanted, (const void *)step.values.seen, sizeof step.values.wanted);
    return step;
}

/* Drops the edits from `first` on. */
static bool discard(tocsin_query *query, size_t first) {
    const tocsin_editor *editor = query->editor;
    tocsin_step *steps = tocsin_allocate(NULL, editor->edits.count + 1, sizeof *steps);
    if (!steps)
        return !tocsin_failure_memory(&query->failure);
    size_t count = 0;
    for (size_t i = first; i < editor->edits.count; i++)
        if (editor->edits.items[i].status != TOCSIN_EDIT_NONE)
            steps[count++] = dropping(editor, i);
    const bool is_done = tocsin_editor_act(query->studio, "the discarding of edits", steps, count, &query->failure);
    tocsin_free(NULL, steps);
    return is_done;
}

bool tocsin_route_discard(tocsin_query *query) {
    return discard(query, 0) && tocsin_route_changes(query);
}

/* Drops one edit, or with `mine` has it go over the value that it clashes with. */
bool tocsin_route_choose(tocsin_query *query) {
    tocsin_editor *editor = query->editor;
    const size_t index = (size_t)tocsin_query_number(query, "id", 0, (double)editor->edits.count);
    if (index == editor->edits.count)
        return TOCSIN_REFUSE(query, "there is no such edit");
    tocsin_edit *edit = &editor->edits.items[index];
    const bool is_mine = tocsin_query_flag(query, "mine");
    if (edit->status == TOCSIN_EDIT_NONE || (is_mine && edit->status != TOCSIN_EDIT_CLASHING))
        return tocsin_route_changes(query);
    tocsin_step step = is_mine ? (tocsin_step){.edit = index, .values = edit->values} : dropping(editor, index);
    /* Undoing the choice of mine gives the value that it went over, which would otherwise be lost with the save. */
    const tocsin_edit_values before = edit->values;
    for (size_t i = 0; is_mine && i < edit->count; i++)
        step.values.seen[i] = edit->values.seen[i] = edit->values.wanted[i] =
            tocsin_editor_keep(editor, tocsin_draft_tag_get(edit->spot.tag, edit->names[i]));
    if (tocsin_editor_act(query->studio, "the choice of a value", &step, 1, &query->failure))
        return tocsin_route_changes(query);
    edit->values = before;
    editor->is_engine_behind = true;
    return false;
}

/* Edits that are not wanted back are restored and then discarded, so that even that can be undone. */
bool tocsin_route_recover(tocsin_query *query) {
    const size_t first = query->editor->edits.count;
    return tocsin_editor_restore(query->studio, &query->failure) &&
           (!tocsin_query_flag(query, "discard") || discard(query, first)) && tocsin_route_changes(query);
}
