/* What `tocsin check` finds, with the definition that each problem lies in. */
#include "bank/checking.h"
#include "bank/cut.h"
#include "bank/link_problems.h"
#include "base/random.h"
#include "base/text.h"
#include "studio/places.h"
#include "studio/query.h"
#include "tocsin/bank.h"

#include <string.h>

enum {
    MOST_EXCERPTS = 1000 /* as many as the page lists */
};

/* The page shows only the definition that holds for a name, and not one that a later source has replaced. */
static bool is_in_force(const tocsin_bank *bank, const tocsin_node *node) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, tocsin_namespace(node->element), node->name);
    return entry && entry->node == node;
}

/* Whether an edited copy has taken its place. */
static bool is_superseded(const tocsin_bank *bank, const tocsin_node *node) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, tocsin_namespace(node->element), node->name);
    return entry && entry->node != node && tocsin_name_starts(entry->node->where.file, TOCSIN_EDITS_SOURCE);
}

/* False with no memory. All belong to `owner`, unless that is NULL. The first `unread_count` are about text that the
 * bank has not read, and so lie in none of its definitions. */
static bool add_problems(tocsin_query *query, const tocsin_findings *findings, const tocsin_node *owner,
                         size_t unread_count) {
    cJSON *problems = cJSON_AddArrayToObject(query->reply, "problems");
    tocsin_places places = {0};
    const bool is_whole =
        !findings->arena.failed && (!findings->notes.count || tocsin_places_open(&places, query->bank));
    for (size_t i = 0; is_whole && i < findings->notes.count; i++) {
        const tocsin_note *note = &findings->notes.items[i];
        tocsin_written found =
            i < unread_count ? (tocsin_written){.key = ""} : tocsin_places_find(&places, note->where);
        if (owner && found.definition != owner)
            found = (tocsin_written){owner, owner, "", true};
        if (found.definition && is_superseded(query->bank, found.definition))
            continue;
        cJSON *problem = tocsin_json_append(problems);
        cJSON_AddBoolToObject(problem, "is_error", note->severity == TOCSIN_SEVERITY_ERROR);
        cJSON_AddStringToObject(problem, "message", note->message);
        tocsin_json_subject(problem, found.definition, found.node);
        cJSON_AddStringToObject(problem, "key", found.key);
        cJSON_AddBoolToObject(problem, "is_exact",
                              found.is_exact && found.definition && is_in_force(query->bank, found.definition));
        if (i < MOST_EXCERPTS)
            tocsin_json_excerpt(problem, &places, note->where);
        tocsin_mutex_lock(&query->studio->editor_lock);
        query->editor = &query->studio->editor;
        tocsin_json_place(query, problem, note->where);
        query->editor = NULL;
        tocsin_mutex_unlock(&query->studio->editor_lock);
    }
    tocsin_places_free(&places);
    return is_whole || !tocsin_failure_memory(&query->failure);
}

static uint64_t hash_place(uint64_t hash, tocsin_location where) {
    const char *file = where.file ? where.file : "";
    return tocsin_hash_pair(tocsin_hash_pair(hash, tocsin_name_hash(file, strlen(file))),
                            (uint64_t)where.line << 32 | where.column);
}

/* Two numbers by which the page tells whether listening to a group again could find anything else: one changes with
 * what the check hears, and the other with where its findings would be placed. */
static void add_digest(cJSON *object, const char *name, const tocsin_group *group) {
    uint64_t sound = group->is_playlist, places = 0;
    for (uint32_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        sound = tocsin_hash_pair(sound, tocsin_is_intermittent(layer->properties));
        for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++) {
            const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
            uint64_t gain_bits = 0;
            memcpy(&gain_bits, &choice->properties->gain, sizeof gain_bits);
            sound = tocsin_hash_pair(tocsin_hash_pair(sound, choice->file ? choice->file->identity : 0),
                                     tocsin_hash_pair(tocsin_cut_hash(&cut), gain_bits));
            places = choice->node ? hash_place(places, choice->node->where) : places;
        }
    }
    /* JavaScript's numbers are exact up to 53 bits. */
    const double digest[] = {(double)(sound >> 16), (double)(places >> 16)};
    cJSON *array = object ? cJSON_CreateDoubleArray(digest, TOCSIN_COUNT(digest)) : NULL;
    if (array && !cJSON_AddItemToObject(object, name, array))
        cJSON_Delete(array);
}

static void add_reported(tocsin_findings *findings, const tocsin_problems *reported) {
    for (const tocsin_problem *problem = reported->first; problem; problem = problem->next)
        tocsin_findings_add(findings, (tocsin_note){problem->severity, problem->where, problem->message});
}

static tocsin_edited_cues copy_cues(tocsin_arena *arena, const tocsin_draft *draft) {
    size_t room = 1;
    for (const tocsin_draft_tag *tag = draft->root->children; tag; tag = tag->next)
        room++;
    tocsin_cue *cues = tocsin_arena_allocate(arena, room, sizeof *cues);
    size_t count = 0;
    for (const tocsin_draft_tag *tag = draft->root->children; cues && tag; tag = tag->next) {
        if (tocsin_draft_tag_cue(tag, &cues[count])) {
            cues[count].label = tocsin_arena_text(arena, cues[count].label, strlen(cues[count].label));
            count++;
        }
    }
    return (tocsin_edited_cues){tocsin_arena_text(arena, draft->name, strlen(draft->name)), cues, count};
}

/* The bank has the unsaved edits of XML, but not those of a WAV file's cues. They are copied, since checking is slow
 * and must not hold up the editor. */
static void check_with_edits(const tocsin_query *query, tocsin_findings *findings) {
    const tocsin_editor *editor = &query->studio->editor;
    size_t count = 0;
    tocsin_mutex_lock(&query->studio->editor_lock);
    tocsin_edited_cues *edited = tocsin_arena_allocate(&findings->arena, editor->drafts.count + 1, sizeof *edited);
    for (size_t i = 0; edited && i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        if (!draft->text && draft->root && tocsin_draft_is_edited(draft))
            edited[count++] = copy_cues(&findings->arena, draft);
    }
    tocsin_mutex_unlock(&query->studio->editor_lock);
    const tocsin_context context = tocsin_findings_context(findings);
    if (!findings->arena.failed)
        tocsin_bank_check_edited(&context, query->bank, edited, count);
}

bool tocsin_route_problems(tocsin_query *query) {
    tocsin_findings findings = {0};
    const bool can_check = tocsin_editor_report_broken(query->studio, query->bank, &findings);
    const size_t unread_count = findings.notes.count;
    for (size_t i = 0; i < query->bank->stack.count; i++)
        add_reported(&findings, &query->bank->stack.sources[i]->reported);
    if (can_check) {
        const tocsin_problems of_link = tocsin_bank_problems(query->bank, true, &findings.arena);
        add_reported(&findings, &of_link);
        check_with_edits(query, &findings);
    }

    const bool is_whole = add_problems(query, &findings, NULL, unread_count);
    tocsin_findings_free(&findings);

    cJSON *digests = cJSON_AddObjectToObject(query->reply, "digests");
    TOCSIN_EACH_ENTRY (entry, &query->bank->tables[TOCSIN_ELEMENT_GROUP])
        add_digest(digests, entry->group.name, &entry->group);
    return is_whole;
}

/* Decoding is slow, so it is done for one group at a time, as the page asks. */
bool tocsin_route_listen(tocsin_query *query) {
    const char *name = tocsin_query_text(query, "name");
    const tocsin_entry *entry = tocsin_bank_entry(query->bank, TOCSIN_ELEMENT_GROUP, name);
    const tocsin_group *group = tocsin_bank_find_group(query->bank, name);
    if (!entry || !group)
        return TOCSIN_REFUSE(query, "there is no group \"%s\"", name);
    tocsin_findings findings = {0};
    const tocsin_context context = tocsin_findings_context(&findings);
    tocsin_bank_check_audio(&context, query->bank, name, NULL, NULL);
    const bool is_whole = add_problems(query, &findings, entry->node, 0);
    tocsin_findings_free(&findings);
    add_digest(query->reply, "digest", group);
    return is_whole;
}
