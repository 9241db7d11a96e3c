/* One definition: its parts, what they play, and each attribute of one part with where its value comes from. */
#include "bank/effects.h"
#include "bank/words.h"
#include "studio/outline.h"
#include "studio/query.h"

#include <string.h>

enum {
    MOST_LISTED = 2000, /* parts, files, users or actions */
    MOST_ANCESTORS = 256,
    MOST_OUTLINE_BYTES = 48 << 10, /* it must fit in a request */
};

typedef struct describing {
    tocsin_query *query;
    tocsin_subject_path subject;
    const tocsin_entry *entry;
    const tocsin_group *group; /* or NULL */
    size_t listed;
} describing;

static void add_choices(describing *job, const tocsin_node *node, cJSON *item) {
    cJSON *files = cJSON_AddArrayToObject(item, "files");
    for (uint32_t layer = 0; job->group && layer < job->group->layer_count; layer++) {
        for (uint32_t i = 0; i < job->group->layers[layer].choice_count; i++) {
            const tocsin_choice *choice = &job->group->layers[layer].choices[i];
            if (choice->node == node && choice->file && job->listed++ < MOST_LISTED)
                tocsin_json_append_text(files, choice->path);
        }
    }
}

static void add_node(describing *job, const tocsin_node *node, const char *part, cJSON *item) {
    cJSON_AddStringToObject(item, "element", tocsin_node_tag(node));
    cJSON_AddStringToObject(item, "name", node->name);
    cJSON_AddStringToObject(item, "part", part);
    tocsin_json_place(job->query, item, node->where);
    cJSON *settings = cJSON_AddObjectToObject(item, "settings");
    tocsin_failure failure;
    const tocsin_subject_path subject = {job->subject.kind, job->subject.name, part};
    const tocsin_draft_tag *tag = tocsin_editor_locate(job->query->editor, job->query->bank, subject, &failure).tag;
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next) {
        char text[TOCSIN_VALUE_BYTES];
        const char *name = tocsin_setting_name(setting), *written = tag ? tocsin_draft_tag_get(tag, name) : NULL;
        cJSON_AddStringToObject(settings, name,
                                written ? written : tocsin_value_write(setting->key, &setting->value, text));
    }
    add_choices(job, node, item);
    cJSON *children = cJSON_AddArrayToObject(item, "children");
    unsigned counts[TOCSIN_ELEMENT_COUNT] = {0};
    for (const tocsin_node *child = node->children; child; child = child->next) {
        char child_part[TOCSIN_PART_BYTES];
        const bool is_listed_effect = child->element == TOCSIN_ELEMENT_EFFECT && job->listed < MOST_LISTED;
        snprintf(child_part, sizeof child_part, "%s%s%s:%u", part, *part ? "/" : "", tocsin_node_tag(child),
                 is_listed_effect ? tocsin_node_place(node, child) : counts[child->element]++);
        if (child->element != TOCSIN_ELEMENT_CUE && job->listed++ < MOST_LISTED)
            add_node(job, child, child_part, tocsin_json_append(children));
    }
}

/* As the designer spelt it, where the file can be read. */
static const char *spelling_of(const describing *job, const tocsin_node *holder, const tocsin_setting *setting,
                               char text[TOCSIN_VALUE_BYTES]) {
    char layer[TOCSIN_PART_BYTES];
    snprintf(layer, sizeof layer, "%.*s", (int)strcspn(job->subject.part, "/"), job->subject.part);
    const tocsin_subject_path subject =
        holder->element == TOCSIN_ELEMENT_LAYER
            ? (tocsin_subject_path){job->subject.kind, job->subject.name, layer}
            : (tocsin_subject_path){tocsin_namespace(holder->element), holder->name, ""};
    tocsin_failure failure;
    const tocsin_draft_tag *tag =
        holder->element == TOCSIN_ELEMENT_FILE
            ? NULL
            : tocsin_editor_locate(job->query->editor, job->query->bank, subject, &failure).tag;
    const char *written = tag ? tocsin_draft_tag_get(tag, tocsin_keys[setting->key].name) : NULL;
    return written ? written : tocsin_value_write(setting->key, &setting->value, text);
}

static void describe_row(cJSON *row, uint32_t key, const char *value, bool is_own, const tocsin_draft_attribute *own) {
    cJSON_AddNumberToObject(row, "key", key);
    cJSON_AddStringToObject(row, "value", value ? value : "");
    cJSON_AddBoolToObject(row, "own", is_own);
    cJSON_AddBoolToObject(row, "edited", own && tocsin_texts_differ(own->saved, own->value));
}

static void add_origin(const describing *job, cJSON *row, const tocsin_node *holder, tocsin_location where) {
    cJSON *origin = cJSON_AddObjectToObject(row, "origin");
    cJSON_AddStringToObject(origin, "element", tocsin_node_tag(holder));
    cJSON_AddStringToObject(origin, "name", holder->name);
    tocsin_json_place(job->query, origin, where);
}

static void add_row(const describing *job, const tocsin_node *node, const tocsin_node *parent,
                    const tocsin_draft_tag *tag, tocsin_key key, cJSON *row) {
    const tocsin_node *holder = node;
    const tocsin_setting *setting = tocsin_node_get(node, key);
    if (!setting && tocsin_keys[key].fallback) {
        const tocsin_node *layer = parent && parent->element == TOCSIN_ELEMENT_LAYER ? parent : NULL;
        setting = tocsin_bank_origin(job->query->bank, job->entry, layer, NULL, key, &holder);
    }
    /* The tag may have a value that the reader refused, and that the designer is here to mend. */
    const tocsin_draft_attribute *own = tag ? tocsin_draft_tag_find(tag, tocsin_keys[key].name) : NULL;
    const bool is_own = (own && own->value) || (setting && holder == node);
    char text[TOCSIN_VALUE_BYTES];
    const char *value = own && own->value ? own->value
                        : is_own          ? tocsin_value_write(key, &setting->value, text)
                        : setting         ? spelling_of(job, holder, setting, text)
                                          : tocsin_keys[key].fallback;
    describe_row(row, key, value, is_own, own);
    if (setting || is_own)
        add_origin(job, row, is_own ? node : holder,
                   setting && (holder == node || !is_own) ? setting->where : node->where);
}

/* A value that is not written is shown as the effect has it: its preset's, or else its type's. */
static const char *effect_default(const describing *job, const tocsin_node *node, const tocsin_effect_key *key,
                                  char text[TOCSIN_VALUE_BYTES]) {
    const tocsin_bus *handle = job->entry->linked;
    const tocsin_bus *bus = handle ? &job->query->bank->buses[handle->index] : NULL;
    for (uint32_t i = 0; bus && key->role == TOCSIN_EFFECT_KEY_VALUE && i < bus->effect_count; i++) {
        if (bus->effects[i].node != node)
            continue;
        const float value = bus->effects[i].settings[bus->is_played_on][key->setting];
        if (key->row.kind != TOCSIN_VALUE_WORD)
            return tocsin_write_float(value, text);
        tocsin_span word;
        const char *words = key->row.words;
        for (int place = 0; tocsin_next_word(&words, &word); place++)
            if (place == (int)value)
                return tocsin_span_copy(word, text, TOCSIN_VALUE_BYTES);
    }
    return NULL;
}

static void add_effect_rows(const describing *job, const tocsin_node *node, const tocsin_draft_tag *tag, cJSON *rows) {
    const tocsin_effect_type *type = tocsin_node_effect_type(node);
    if (!type) {
        cJSON_ReplaceItemInObject(job->query->reply, "read_only",
                                  cJSON_CreateString("this program does not have that plug-in"));
        return;
    }
    const uint32_t first_id = tocsin_catalogue_first_key(job->query->bank, type);
    tocsin_effect_key key;
    for (uint32_t index = 0; index < tocsin_effect_key_count(type); index++) {
        if (!tocsin_effect_key_at(type, index, &key))
            continue;
        const tocsin_setting *setting = tocsin_effect_node_get(node, key.name);
        const tocsin_draft_attribute *own = tag ? tocsin_draft_tag_find(tag, key.name) : NULL;
        const char *written = own && own->value ? own->value : setting ? setting->value.text : NULL;
        char text[TOCSIN_VALUE_BYTES];
        cJSON *row = tocsin_json_append(rows);
        describe_row(row, first_id + index, written ? written : effect_default(job, node, &key, text), written, own);
        if (written)
            add_origin(job, row, node, setting ? setting->where : node->where);
    }
}

static void add_rows(const describing *job, const tocsin_node *node, const tocsin_node *parent) {
    tocsin_query *query = job->query;
    tocsin_failure failure;
    const tocsin_draft_tag *tag = tocsin_editor_locate(query->editor, query->bank, job->subject, &failure).tag;
    cJSON_AddStringToObject(query->reply, "read_only", tag ? "" : failure.message);
    cJSON_AddStringToObject(query->reply, "part", job->subject.part);
    tocsin_byte_array outline = {0};
    if (tag && tocsin_outline_write(tag, &outline) && outline.count <= MOST_OUTLINE_BYTES)
        cJSON_AddStringToObject(query->reply, "outline", outline.items);
    TOCSIN_ARRAY_FREE(NULL, outline);
    cJSON *rows = cJSON_AddArrayToObject(query->reply, "rows");
    if (node->element == TOCSIN_ELEMENT_EFFECT) {
        add_effect_rows(job, node, tag, rows);
        return;
    }
    for (tocsin_key key = 0; key < TOCSIN_KEY_AND_CURVE_COUNT; key++)
        if (tocsin_key_elements(key) & TOCSIN_IN(node->element))
            add_row(job, node, parent, tag, key, tocsin_json_append(rows));
}

static void add_users(const describing *job) {
    cJSON *users = cJSON_AddArrayToObject(job->query->reply, "users");
    if (job->subject.kind != TOCSIN_ELEMENT_CLASS)
        return;
    size_t count = 0;
    TOCSIN_EACH_ENTRY (group, &job->query->bank->tables[TOCSIN_ELEMENT_GROUP]) {
        const tocsin_entry *class_entry = group->parent;
        while (class_entry && class_entry != job->entry)
            class_entry = class_entry->parent;
        if (class_entry && count++ < MOST_LISTED)
            tocsin_json_append_text(users, group->node->name);
    }
}

static void add_action(const tocsin_actor *actor, const char *name, cJSON *actions) {
    uint32_t count = 0;
    const tocsin_action *entries = tocsin_actor_find_actions(actor, name, &count);
    cJSON *groups = count && !cJSON_HasObjectItem(actions, name) ? cJSON_AddArrayToObject(actions, name) : NULL;
    for (uint32_t i = 0; i < count; i++)
        if (entries[i].group)
            tocsin_json_append_text(groups, entries[i].group->name);
}

/* A linked actor keeps only the hashes of its actions' names, so the names come from it and its ancestors. */
static void add_actions(const describing *job) {
    const tocsin_bank *bank = job->query->bank;
    const tocsin_actor *actor = job->subject.kind == TOCSIN_ELEMENT_ACTOR ? job->entry->linked : NULL;
    cJSON *actions = cJSON_AddObjectToObject(job->query->reply, "actions");
    const tocsin_node *line[MOST_ANCESTORS] = {job->entry->node};
    for (size_t i = 0, count = 1, listed = 0; actor && i < count; i++) {
        for (const tocsin_node *on = line[i]->children; on && listed++ < MOST_LISTED; on = on->next)
            add_action(actor, tocsin_node_text(on, TOCSIN_KEY_ACTION, ""), actions);
        const char *parents = tocsin_node_text(line[i], TOCSIN_KEY_PARENTS, "");
        for (tocsin_span word; count < MOST_ANCESTORS && tocsin_next_word(&parents, &word);) {
            char name[TOCSIN_MAX_TEXT_BYTES];
            const tocsin_entry *parent =
                tocsin_span_copy(word, name, sizeof name) ? tocsin_bank_entry(bank, TOCSIN_ELEMENT_ACTOR, name) : NULL;
            if (parent)
                line[count++] = parent->node;
        }
    }
}

bool tocsin_route_definition(tocsin_query *query) {
    describing job = {.query = query};
    if (!tocsin_query_subject(query, &job.subject))
        return false;
    job.entry = tocsin_bank_entry(query->bank, job.subject.kind, job.subject.name);
    if (!job.entry)
        return TOCSIN_REFUSE(query, "there is no %s \"%s\"", tocsin_elements[job.subject.kind].name, job.subject.name);
    job.group = job.subject.kind == TOCSIN_ELEMENT_GROUP ? job.entry->linked : NULL;
    char part[TOCSIN_PART_BYTES];
    tocsin_query_follow(query, &job.subject, part);
    const tocsin_node *parent = NULL, *node = tocsin_node_find_part(job.entry->node, job.subject.part, &parent);
    if (!node) {
        node = job.entry->node;
        parent = NULL;
        job.subject.part = "";
    }
    add_node(&job, job.entry->node, "", cJSON_AddObjectToObject(query->reply, "node"));
    cJSON_AddBoolToObject(query->reply, "is_cut_short", job.listed > MOST_LISTED);
    cJSON *classes = cJSON_AddArrayToObject(query->reply, "classes");
    if (job.subject.kind == TOCSIN_ELEMENT_GROUP || job.subject.kind == TOCSIN_ELEMENT_CLASS)
        for (const tocsin_entry *entry = job.entry->parent; entry; entry = entry->parent)
            tocsin_json_append_text(classes, entry->node->name);
    add_rows(&job, node, parent);
    add_users(&job);
    add_actions(&job);
    return true;
}
