#include "studio/draft.h"

#include "bank/words.h"
#include "base/text.h"
#include "files/host.h"
#include "formats/xml/syntax.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 64 << 20,
    MOST_DEPTH = 64,
};

bool tocsin_element_find(const char *name, size_t length, tocsin_element *element) {
    for (*element = 0; *element < TOCSIN_ELEMENT_COUNT; ++*element) {
        const char *own = tocsin_elements[*element].name;
        if (tocsin_span_is((tocsin_span){name, length}, (tocsin_span){own, strlen(own)}))
            return true;
    }
    return false;
}

bool tocsin_part_step(const char **part, tocsin_element *element, uint32_t *number) {
    const char *colon = strchr(*part, ':');
    if (!colon || colon[1] < '0' || colon[1] > '9' || !tocsin_element_find(*part, (size_t)(colon - *part), element))
        return false;
    char *end = NULL;
    *number = (uint32_t)strtoul(colon + 1, &end, 10);
    *part = end + (*end == '/');
    return true;
}

const tocsin_node *tocsin_node_find_part(const tocsin_node *definition, const char *part, const tocsin_node **parent) {
    const tocsin_node *node = definition;
    tocsin_element element;
    for (uint32_t number = 0; node && tocsin_part_step(&part, &element, &number);) {
        if (parent)
            *parent = node;
        node = node->children;
        while (node && (node->element != element || number--))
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

static tocsin_draft_tag *find_child(tocsin_draft *draft, tocsin_draft_tag *parent, tocsin_element element,
                                    uint32_t number) {
    tocsin_draft_tag *found = NULL;
    uint32_t count = 0;
    /* Of two cues with one id, the last holds. */
    for (tocsin_draft_tag *child = parent->children; child; child = child->next)
        if (child->element == element && (element == TOCSIN_ELEMENT_CUE ? child->cue_id : count++) == number)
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
    tocsin_element element;
    for (uint32_t number = 0; tag && tocsin_part_step(&subject.part, &element, &number);)
        tag = find_child(draft, tag, element, number);
    return *subject.part || draft->arena.failed ? NULL : tag;
}

/* ---- XML ---- */

typedef struct indexing {
    tocsin_draft *draft;
    XML_Parser expat;
    size_t skipped_bytes, depth;
    tocsin_draft_tag *open;
    bool is_stopped;
    const char *flaw; /* what expat allows, and an edit does not */
} indexing;

static size_t offset_of(const indexing *job) {
    return job->skipped_bytes + (size_t)XML_GetCurrentByteIndex(job->expat);
}

static void XMLCALL on_declaration(void *user, const char *version, const char *encoding, int standalone) {
    (void)version;
    (void)standalone;
    ((indexing *)user)->draft->is_utf8 &= !encoding || tocsin_name_equals(encoding, "utf-8");
}

/* The reader refuses declarations too. What they add to the tree would have no place in the bytes. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system, const char *public_id, int declares) {
    (void)name, (void)system, (void)public_id;
    if (declares)
        XML_StopParser(((indexing *)user)->expat, XML_FALSE);
}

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

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    indexing *job = user;
    tocsin_element element;
    tocsin_element_find(name, strlen(name), &element);
    const bool is_refused = ++job->depth > MOST_DEPTH || (!job->open && element != TOCSIN_ELEMENT_AUDIO);
    tocsin_draft_tag *tag = is_refused ? NULL : add_tag(job->draft, job->open, element);
    /* The root's attributes are never edited, and XML's own tell letter cases apart. */
    if (!tag || (job->open && !add_attributes(job->draft, tag, attributes))) {
        job->flaw = !job->open ? NULL : tag ? "an attribute is given twice" : "its elements are nested too deep";
        job->is_stopped = true;
        XML_StopParser(job->expat, XML_FALSE);
        return;
    }
    tag->start = offset_of(job);
    tag->content_start = tag->start + (size_t)XML_GetCurrentByteCount(job->expat);
    const char *own_name = tocsin_draft_tag_get(tag, "name");
    if (job->depth == 2 && element != TOCSIN_ELEMENT_COUNT && own_name)
        define(job->draft, tag, own_name);
    job->open = tag;
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    const indexing *job = user;
    for (int i = 0; job->open && i < length; i++)
        if (!tocsin_is_blank(text[i]))
            job->open->text_hash = job->open->text_hash * 31 + (unsigned char)text[i];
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

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    indexing *job = user;
    if (job->is_stopped)
        return;
    tocsin_draft_tag *tag = job->open;
    const size_t bytes = (size_t)XML_GetCurrentByteCount(job->expat);
    tag->content_end = bytes ? offset_of(job) : tag->content_start;
    tag->end = tag->content_end + bytes;
    job->open = tag->parent;
    if (!--job->depth)
        job->draft->root = tag;
}

/* As expat tells. */
static bool starts_wide(const tocsin_draft *draft, const char *text) {
    return draft->text + draft->bytes - text >= 2 && ((unsigned char)text[0] >= 0xFE || !text[0] || !text[1]);
}

/* The line is counted as the reader counts it, with the blank ones that expat was not shown. */
static void note_flaw(const indexing *job) {
    tocsin_draft *draft = job->draft;
    const enum XML_Error error = XML_GetErrorCode(job->expat);
    const bool is_foreign = error == XML_ERROR_ABORTED && !job->flaw;
    if (is_foreign || (error == XML_ERROR_NO_ELEMENTS && !job->open))
        return;
    draft->flaw_line = (uint32_t)XML_GetCurrentLineNumber(job->expat);
    for (size_t i = 0; i < job->skipped_bytes; i++)
        draft->flaw_line += draft->text[i] == '\n' || (draft->text[i] == '\r' && draft->text[i + 1] != '\n');
    const bool is_unclosed = error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS;
    if (is_unclosed && job->open && job->open->element != TOCSIN_ELEMENT_COUNT)
        tocsin_failure_set(&draft->flaw, TOCSIN_ERROR_DATA, "<%s> is not closed",
                           tocsin_elements[job->open->element].name);
    else
        tocsin_failure_set(&draft->flaw, TOCSIN_ERROR_DATA, "%s", job->flaw ? job->flaw : XML_ErrorString(error));
}

static bool read_xml(tocsin_draft *draft, const tocsin_file *file, tocsin_failure *failure) {
    if (tocsin_file_read(NULL, file, MOST_BYTES, &draft->text, &draft->bytes, failure) != TOCSIN_OK)
        return false;
    const unsigned char *head = (const unsigned char *)draft->text;
    const bool is_wide = starts_wide(draft, draft->text);
    draft->unit_bytes = is_wide ? 2 : 1;
    draft->low_byte = is_wide && (head[0] == 0xFE || !head[0]);
    draft->is_utf8 = !is_wide;
    /* The reader allows blanks before the declaration. */
    const char *text = draft->text + (strncmp(draft->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    text = is_wide ? text : tocsin_skip_blanks(text);
    if (starts_wide(draft, text) != is_wide) /* it mixes encodings, so an edit would have none */
        return true;
    indexing job = {.draft = draft, .expat = XML_ParserCreate(NULL), .skipped_bytes = (size_t)(text - draft->text)};
    if (!job.expat || !tocsin_xml_set_encodings(job.expat, draft->text, draft->bytes)) {
        XML_ParserFree(job.expat);
        return !tocsin_failure_memory(failure);
    }
    XML_SetUserData(job.expat, &job);
    XML_SetXmlDeclHandler(job.expat, on_declaration);
    XML_SetStartDoctypeDeclHandler(job.expat, on_doctype);
    XML_SetElementHandler(job.expat, on_start, on_end);
    XML_SetCharacterDataHandler(job.expat, on_text);
    if (XML_Parse(job.expat, text, (int)(draft->bytes - job.skipped_bytes), true) != XML_STATUS_OK) {
        draft->root = NULL;
        note_flaw(&job);
    }
    XML_ParserFree(job.expat);
    if (draft->root)
        number_cues(draft->root, 0);
    return true;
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
