#include "studio/draft.h"

#include "bank/effects.h"
#include "bank/words.h"
#include "base/text.h"
#include "files/host.h"
#include "formats/xml/parser.h"

#include <stdlib.h>
#include <string.h>

bool tocsin_element_find(const char *name, size_t length, tocsin_element *element) {
    for (*element = 0; *element < TOCSIN_ELEMENT_COUNT; ++*element) {
        const char *own = tocsin_elements[*element].name;
        if (tocsin_span_is((tocsin_span){name, length}, (tocsin_span){own, strlen(own)}))
            return true;
    }
    return false;
}

bool tocsin_part_step(const char **part, tocsin_part_kind *kind, uint32_t *number) {
    const char *colon = strchr(*part, ':');
    if (!colon || colon[1] < '0' || colon[1] > '9')
        return false;
    kind->tag = (tocsin_span){*part, (size_t)(colon - *part)};
    if (!tocsin_element_find(kind->tag.text, kind->tag.length, &kind->element))
        kind->element = TOCSIN_ELEMENT_EFFECT;
    char *end = NULL;
    *number = (uint32_t)strtoul(colon + 1, &end, 10);
    *part = end + (*end == '/');
    return true;
}

static tocsin_part_kind kind_of_node(const tocsin_node *node) {
    const char *tag = tocsin_node_tag(node);
    return (tocsin_part_kind){node->element, {tag, strlen(tag)}};
}

bool tocsin_part_kinds_match(tocsin_part_kind a, tocsin_part_kind b) {
    return a.element == b.element && (a.element != TOCSIN_ELEMENT_EFFECT || tocsin_span_is(a.tag, b.tag));
}

uint32_t tocsin_node_place(const tocsin_node *parent, const tocsin_node *node) {
    uint32_t place = 0;
    for (const tocsin_node *child = parent->children; child != node; child = child->next)
        place += child->element == node->element && tocsin_part_kinds_match(kind_of_node(child), kind_of_node(node));
    return place;
}

const tocsin_node *tocsin_node_find_part(const tocsin_node *definition, const char *part, const tocsin_node **parent) {
    const tocsin_node *node = definition;
    tocsin_part_kind kind;
    for (uint32_t number = 0; node && tocsin_part_step(&part, &kind, &number);) {
        if (parent)
            *parent = node;
        node = node->children;
        while (node && (!tocsin_part_kinds_match(kind_of_node(node), kind) || number--))
            node = node->next;
    }
    return *part ? NULL : node;
}

/* ---- Tags ---- */

static const char *keep(tocsin_draft *draft, const char *text) {
    return text ? tocsin_arena_text(&draft->arena, text, strlen(text)) : NULL;
}

static tocsin_draft_tag *add_tag(tocsin_draft *draft, tocsin_draft_tag *parent, tocsin_element element) {
    tocsin_draft_tag *tag = tocsin_arena_allocate(&draft->arena, 1, sizeof *tag);
    if (!tag)
        return NULL;
    tag->parent = parent;
    tag->element = element;
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->children) = tag;
        parent->last_child = tag;
    }
    return tag;
}

static tocsin_draft_attribute *add_attribute(tocsin_draft *draft, tocsin_draft_tag *tag, const char *name,
                                             const char *saved) {
    const char *kept = keep(draft, saved);
    const tocsin_draft_attribute made = {NULL, keep(draft, name), kept, kept};
    tocsin_draft_attribute **end = &tag->attributes;
    while (*end)
        end = &(*end)->next;
    return *end = made.name ? tocsin_arena_copy(&draft->arena, &made, 1, sizeof made) : NULL;
}

tocsin_draft_attribute *tocsin_draft_tag_find(const tocsin_draft_tag *tag, const char *name) {
    tocsin_draft_attribute *attribute = tag->attributes;
    while (attribute && !tocsin_name_equals(attribute->name, name))
        attribute = attribute->next;
    return attribute;
}

const char *tocsin_draft_tag_get(const tocsin_draft_tag *tag, const char *name) {
    const tocsin_draft_attribute *attribute = tocsin_draft_tag_find(tag, name);
    return attribute ? attribute->value : NULL;
}

bool tocsin_draft_tag_set(tocsin_draft *draft, tocsin_draft_tag *tag, const char *name, const char *value) {
    tocsin_draft_attribute *attribute = tocsin_draft_tag_find(tag, name);
    attribute = attribute ? attribute : add_attribute(draft, tag, name, NULL);
    if (!attribute)
        return false;
    attribute->value = value;
    if (!tag->is_listed) {
        tag->is_listed = true;
        tag->next_edited = draft->edited;
        draft->edited = tag;
    }
    return true;
}

void tocsin_draft_revert(tocsin_draft *draft) {
    for (; draft->edited; draft->edited = draft->edited->next_edited) {
        draft->edited->is_listed = draft->edited->is_removed = false;
        for (tocsin_draft_attribute *attribute = draft->edited->attributes; attribute; attribute = attribute->next)
            attribute->value = attribute->saved;
    }
}

bool tocsin_texts_differ(const char *a, const char *b) {
    return a && b ? strcmp(a, b) != 0 : a != b;
}

bool tocsin_draft_tag_is_edited(const tocsin_draft_tag *tag) {
    for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
        if (tocsin_texts_differ(attribute->saved, attribute->value))
            return true;
    return false;
}

bool tocsin_draft_is_edited(const tocsin_draft *draft) {
    for (const tocsin_draft_tag *tag = draft->edited; tag; tag = tag->next_edited)
        if (tocsin_draft_tag_is_edited(tag))
            return true;
    return false;
}

const tocsin_draft_tag *tocsin_draft_tag_definition(const tocsin_draft_tag *tag) {
    while (tag->parent && tag->parent->parent)
        tag = tag->parent;
    return tag;
}

static void add_number(tocsin_draft *draft, tocsin_draft_tag *tag, const char *name, int64_t number, const char *unit) {
    char text[TOCSIN_NUMBER_BYTES];
    snprintf(text, sizeof text, "%lld%s", (long long)number, unit);
    add_attribute(draft, tag, name, text);
}

static tocsin_draft_tag *add_cue(tocsin_draft *draft, tocsin_draft_tag *parent, uint32_t id) {
    tocsin_draft_tag *tag = add_tag(draft, parent, TOCSIN_ELEMENT_CUE);
    if (tag) {
        tag->cue_id = id;
        add_number(draft, tag, "id", id, "");
    }
    return tag;
}

bool tocsin_draft_tag_cue(const tocsin_draft_tag *tag, tocsin_cue *cue) {
    const char *at = tocsin_draft_tag_get(tag, "at"), *length = tocsin_draft_tag_get(tag, "length");
    const char *label = tocsin_draft_tag_get(tag, "label");
    *cue = (tocsin_cue){tag->cue_id, at ? strtoll(at, NULL, 10) : 0, length ? strtoll(length, NULL, 10) : 0,
                        label ? label : ""};
    return at != NULL;
}

bool tocsin_draft_tag_repeats(const tocsin_draft_tag *tag, const tocsin_node *built_in) {
    size_t count = 0;
    for (const tocsin_draft_attribute *attribute = tag->attributes; attribute; attribute = attribute->next)
        count += attribute->value != NULL;
    char text[TOCSIN_VALUE_BYTES];
    for (const tocsin_setting *setting = built_in->settings; setting; setting = setting->next, count--)
        if (tocsin_texts_differ(tocsin_draft_tag_get(tag, tocsin_keys[setting->key].name),
                                tocsin_value_write(setting->key, &setting->value, text)))
            return false;
    /* Its name is left. Whatever stands between two tags, if only a comment, is the designer's. */
    return count == 1 && tag->element == built_in->element && tag->end == tag->content_start;
}

/* Of two with one name, the first holds. */
static void define(tocsin_draft *draft, tocsin_draft_tag *tag, const char *name) {
    const tocsin_span trimmed = tocsin_trim(name, strlen(name));
    const char *kept = tocsin_arena_text(&draft->arena, trimmed.text, trimmed.length);
    tocsin_map *names = &draft->definitions[tocsin_namespace(tag->element)];
    if (kept && !tocsin_map_get(names, kept))
        draft->arena.failed |= !tocsin_map_put(NULL, names, kept, tag);
}

/* A definition replaces a built-in one whole, so it begins with all that that one says. */
static tocsin_draft_tag *add_built_in(tocsin_draft *draft, const tocsin_node *node) {
    tocsin_draft_tag *tag = add_tag(draft, draft->root, node->element);
    if (!tag)
        return NULL;
    tag->is_new = true;
    add_attribute(draft, tag, "name", node->name);
    char text[TOCSIN_VALUE_BYTES];
    for (const tocsin_setting *setting = node->settings; setting; setting = setting->next)
        add_attribute(draft, tag, tocsin_keys[setting->key].name,
                      tocsin_value_write(setting->key, &setting->value, text));
    define(draft, tag, node->name);
    return tag;
}

static tocsin_draft_tag *find_child(tocsin_draft *draft, tocsin_draft_tag *parent, tocsin_part_kind kind,
                                    uint32_t number) {
    const tocsin_element element = kind.element;
    tocsin_draft_tag *found = NULL;
    uint32_t count = 0;
    /* Of two cues with one id, the last holds. */
    for (tocsin_draft_tag *child = parent->children; child; child = child->next)
        if (tocsin_part_kinds_match(tocsin_draft_tag_kind(child), kind) &&
            (element == TOCSIN_ELEMENT_CUE ? child->cue_id : count++) == number)
            found = child;
    const bool can_hold = !draft->text || parent->end != parent->content_start;
    if (!found && element == TOCSIN_ELEMENT_CUE && can_hold) {
        found = add_cue(draft, parent, number);
        if (found)
            found->is_new = true;
    }
    return found;
}

tocsin_draft_tag *tocsin_draft_find(tocsin_draft *draft, tocsin_subject_path subject, const tocsin_node *built_in) {
    tocsin_draft_tag *tag = draft->text ? tocsin_map_get(&draft->definitions[subject.kind], subject.name) : draft->root;
    if (!tag && built_in && draft->root)
        tag = add_built_in(draft, built_in);
    tocsin_part_kind kind;
    for (uint32_t number = 0; tag && tocsin_part_step(&subject.part, &kind, &number);)
        tag = find_child(draft, tag, kind, number);
    return *subject.part || draft->arena.failed ? NULL : tag;
}

/* ---- XML ---- */

typedef struct indexing {
    tocsin_draft *draft;
    tocsin_xml_parser parser;
    tocsin_draft_tag *open;
    bool has_twin_attributes;
} indexing;

/* False if two differ in letter case alone: the reader reports that, and an edit to one would leave the other. */
static bool add_attributes(tocsin_draft *draft, tocsin_draft_tag *tag, const char **attributes) {
    /* Past these, all are mistakes, and a list of millions would be slow. */
    for (size_t i = 0; i < TOCSIN_KEY_COUNT && attributes[2 * i]; i++) {
        if (tocsin_draft_tag_find(tag, attributes[2 * i]))
            return false;
        add_attribute(draft, tag, attributes[2 * i], attributes[2 * i + 1]);
    }
    return true;
}

static bool on_start(void *user, const char *name, const char **attributes) {
    indexing *job = user;
    tocsin_element element;
    if (!tocsin_element_find(name, strlen(name), &element) && job->open && job->open->element == TOCSIN_ELEMENT_BUS)
        element = TOCSIN_ELEMENT_EFFECT;
    tocsin_draft_tag *tag = add_tag(job->draft, job->open, element);
    const char *effect = element == TOCSIN_ELEMENT_EFFECT ? keep(job->draft, name) : NULL;
    if (tag && effect)
        tag->effect = (tocsin_span){effect, strlen(effect)};
    /* The root's attributes are never edited, and XML's own tell letter cases apart. */
    job->has_twin_attributes = tag && job->open && !add_attributes(job->draft, tag, attributes);
    if (!tag || job->has_twin_attributes)
        return false;
    tag->start = tocsin_xml_offset_bytes(&job->parser);
    tag->content_start = tag->start + tocsin_xml_length_bytes(&job->parser);
    const char *own_name = tocsin_draft_tag_get(tag, "name");
    if (job->parser.depth == 1 && element != TOCSIN_ELEMENT_COUNT && own_name)
        define(job->draft, tag, own_name);
    job->open = tag;
    return true;
}

static bool on_text(void *user, const char *text, size_t length) {
    const indexing *job = user;
    for (size_t i = 0; i < length; i++)
        if (!tocsin_is_blank(text[i]))
            job->open->text_hash = job->open->text_hash * 31 + (unsigned char)text[i];
    return true;
}

/* As the linker does: a group's cues come before those of its files. */
static void number_cues(tocsin_draft_tag *parent, uint32_t highest) {
    for (tocsin_draft_tag *tag = parent->children; tag; tag = tag->next) {
        if (tag->element != TOCSIN_ELEMENT_CUE || !tocsin_draft_tag_get(tag, "at"))
            continue;
        const char *id = tocsin_draft_tag_get(tag, "id");
        tocsin_value value;
        tocsin_failure failure;
        tag->cue_id =
            id && tocsin_value_read(TOCSIN_KEY_CUE_ID, id, &value, &failure) ? (uint32_t)value.number : highest + 1;
        highest = TOCSIN_MAX(highest, tag->cue_id);
    }
    for (tocsin_draft_tag *tag = parent->children; tag; tag = tag->next)
        number_cues(tag, highest);
}

static bool on_end(void *user) {
    indexing *job = user;
    tocsin_draft_tag *tag = job->open;
    const size_t bytes = tocsin_xml_length_bytes(&job->parser);
    tag->content_end = bytes ? tocsin_xml_offset_bytes(&job->parser) : tag->content_start;
    tag->end = tag->content_end + bytes;
    job->open = tag->parent;
    if (!job->open)
        job->draft->root = tag;
    return true;
}

static void note_flaw(const indexing *job) {
    tocsin_draft *draft = job->draft;
    const tocsin_xml_parser *parser = &job->parser;
    draft->flaw_line = tocsin_xml_locate(parser, NULL).line;
    if (job->has_twin_attributes)
        tocsin_failure_set(&draft->flaw, TOCSIN_ERROR_DATA, "an attribute is given twice");
    else if (parser->unclosed) /* the page has one line for it */
        tocsin_failure_set(&draft->flaw, TOCSIN_ERROR_DATA, "<%s> is not closed", parser->unclosed);
    else
        draft->flaw = parser->failure;
}

static bool read_xml(tocsin_draft *draft, const tocsin_file *file, tocsin_failure *failure) {
    static const char *const roots[] = {"audio", NULL};
    static const tocsin_xml_kind kind = {roots,  TOCSIN_XML_MOST_MEGABYTES, on_start, on_text,
                                         on_end, .is_strict = false};
    const size_t most_bytes = (size_t)kind.most_megabytes << 20;
    if (tocsin_file_read(NULL, file, most_bytes, &draft->text, &draft->bytes, failure) != TOCSIN_OK)
        return false;
    indexing job = {.draft = draft};
    const tocsin_xml_input input = {.text = draft->text, .bytes = draft->bytes};
    const tocsin_xml_outcome outcome = tocsin_xml_parse(&job.parser, input, &kind, &job);
    const tocsin_xml_encoding encoding = job.parser.encoding;
    draft->unit_bytes = encoding.unit_bytes;
    draft->low_byte = encoding.low_byte;
    draft->is_utf8 = encoding.unit_bytes == 1 && !encoding.declares_other;
    if (outcome == TOCSIN_XML_WHOLE)
        number_cues(draft->root, 0);
    else
        draft->root = NULL;
    if (outcome == TOCSIN_XML_MALFORMED || job.has_twin_attributes)
        note_flaw(&job);
    tocsin_xml_parser_free(&job.parser);
    if (outcome == TOCSIN_XML_UNREAD)
        *failure = job.parser.failure;
    return outcome != TOCSIN_XML_UNREAD;
}

/* ---- WAV ---- */

static bool read_wav(tocsin_draft *draft, const tocsin_bank *bank, const tocsin_file *file, tocsin_failure *failure) {
    tocsin_audio_file *audio = NULL;
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    const tocsin_result result = tocsin_audio_file_open_in_bank(&quiet, bank, file->path, &audio);
    if (result != TOCSIN_OK)
        return !tocsin_failure_set(failure, result, "\"%s\" cannot be read", file->path);
    const tocsin_audio_info *info = tocsin_audio_file_info(audio);
    draft->root = add_tag(draft, NULL, TOCSIN_ELEMENT_FILE);
    for (size_t i = 0; i < info->cue_count && !draft->arena.failed; i++) {
        const tocsin_cue *cue = &info->cues[i];
        tocsin_draft_tag *tag = add_cue(draft, draft->root, cue->id);
        if (tag)
            add_number(draft, tag, "at", cue->frame, "f");
        if (tag && cue->length_frames)
            add_number(draft, tag, "length", cue->length_frames, "f");
        if (tag && *cue->label)
            add_attribute(draft, tag, "label", cue->label);
    }
    tocsin_audio_file_close(audio);
    return true;
}

static int64_t saved_frames(const tocsin_draft_tag *tag, const char *name) {
    const tocsin_draft_attribute *attribute = tocsin_draft_tag_find(tag, name);
    return attribute && attribute->saved ? strtoll(attribute->saved, NULL, 10) : 0;
}

bool tocsin_draft_has_cues(const tocsin_draft *draft, const tocsin_audio_info *info) {
    const tocsin_draft_tag *tag = draft->root->children;
    for (const tocsin_cue *cue = info->cues; cue && cue < info->cues + info->cue_count; cue++, tag = tag->next) {
        if (!tag || tag->is_new || tag->cue_id != cue->id || saved_frames(tag, "at") != cue->frame ||
            saved_frames(tag, "length") != cue->length_frames)
            return false;
        const tocsin_draft_attribute *label = tocsin_draft_tag_find(tag, "label");
        if (strcmp(label && label->saved ? label->saved : "", cue->label) != 0)
            return false;
    }
    return !tag || tag->is_new;
}

tocsin_draft *tocsin_draft_open(const tocsin_file *file, const tocsin_bank *wav_bank, tocsin_failure *failure) {
    char path[TOCSIN_PATH_BYTES];
    if (!tocsin_file_host_path(file, path, sizeof path)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it is in an archive, or the game supplies it");
        return NULL;
    }
    tocsin_draft *draft = tocsin_allocate(NULL, 1, sizeof *draft);
    if (!draft) {
        tocsin_failure_memory(failure);
        return NULL;
    }
    draft->arena.context = tocsin_context_copy(NULL);
    draft->host_path = keep(draft, path);
    draft->root_length = strlen(path) - strlen(file->path);
    char name[TOCSIN_MAX_TEXT_BYTES];
    draft->name = keep(draft, tocsin_file_describe(file, name, sizeof name));
    /* The identity is taken first, so that a write during the reading shows as a change. */
    tocsin_host_status status = {0};
    bool is_good = tocsin_host_stat(path, &status, failure) == TOCSIN_OK &&
                   (wav_bank ? read_wav(draft, wav_bank, file, failure) : read_xml(draft, file, failure));
    draft->identity = draft->disk_identity = status.identity;
    if (is_good && draft->arena.failed)
        is_good = !tocsin_failure_memory(failure);
    if (is_good)
        return draft;
    tocsin_draft_close(draft);
    return NULL;
}

void tocsin_draft_close(tocsin_draft *draft) {
    if (!draft)
        return;
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        tocsin_map_free(NULL, &draft->definitions[i]);
    tocsin_free(NULL, draft->text);
    tocsin_arena_free(&draft->arena);
    tocsin_free(NULL, draft);
}
