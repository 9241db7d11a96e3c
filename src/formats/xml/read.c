/* Reads one file of our XML. What it accepts comes from the tables in bank/keys.h. */
#include "formats/xml/read.h"

#include "bank/effects.h"
#include "bank/source.h"
#include "bank/words.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_SOURCE_MEGABYTES = 256
};

typedef struct xml_reading {
    tocsin_source *source;
    const tocsin_file *file;
    tocsin_xml_parser *parser;
    const char *file_name;       /* once it is needed */
    double bytes, fraction_read; /* of the file */
    bool text_refused;
    tocsin_node *open[TOCSIN_XML_MOST_DEPTH]; /* NULL for one that is passed over, with all that it holds */
    size_t text_starts[TOCSIN_XML_MOST_DEPTH];
    TOCSIN_ARRAY(char) text; /* of the open elements that take one */
} xml_reading;

static const char *file_name(xml_reading *reading) {
    if (!reading->file_name)
        reading->file_name = tocsin_source_locate(reading->source, reading->file).file;
    return reading->file_name;
}

static tocsin_location here(xml_reading *reading) {
    return tocsin_xml_locate(reading->parser, file_name(reading));
}

#define COMPLAIN(reading, where, ...) tocsin_source_report((reading)->source, TOCSIN_SEVERITY_ERROR, where, __VA_ARGS__)

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (tocsin_name_compare(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static bool is_of_known_version(xml_reading *reading, const char **attributes) {
    const char *version = attribute(attributes, "version");
    double number = 1;
    const char *end = version ? tocsin_read_number(tocsin_skip_blanks(version), &number) : "";
    if (end && !*tocsin_skip_blanks(end) && number == 1)
        return true;
    COMPLAIN(reading, here(reading), "the file is of version \"%.40s\", and this Tocsin reads version 1", version);
    return false;
}

static bool is_element(const char *name) {
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        if (tocsin_name_equals(tocsin_elements[i].name, name))
            return true;
    return false;
}

/* In a bus, a name that is no element's is an effect's. One that is unknown may be of a plug-in that this program
 * lacks, so it is kept, and is an error only if it looks misspelt. */
static bool find_element(xml_reading *reading, const tocsin_node *parent, const char *name, tocsin_element *element) {
    for (*element = 0; *element < TOCSIN_ELEMENT_COUNT; ++*element)
        if ((tocsin_elements[*element].parents & TOCSIN_IN(parent->element)) &&
            tocsin_name_compare(tocsin_elements[*element].name, name) == 0)
            return true;
    *element = TOCSIN_ELEMENT_EFFECT;
    const tocsin_effect_registry *effects = tocsin_stack_effects(reading->source->stack);
    const bool is_effect = parent->element == TOCSIN_ELEMENT_BUS && !is_element(name);
    if (is_effect && tocsin_effect_find(effects, name))
        return true;
    tocsin_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        if (tocsin_elements[i].parents & TOCSIN_IN(parent->element))
            tocsin_nearest_offer(&nearest, tocsin_elements[i].name);
    for (size_t i = 0; is_effect && i < effects->count; i++)
        tocsin_nearest_offer(&nearest, effects->types[i]->name);
    if (is_effect && !nearest.best)
        tocsin_source_report(reading->source, TOCSIN_SEVERITY_WARNING, here(reading),
                             "this program has no effect <%.80s>, so it is neither checked nor heard; a game adds "
                             "its plug-ins as `effect_types`",
                             name);
    else
        COMPLAIN(reading, here(reading), "<%s> cannot hold <%.80s>" TOCSIN_HINT, tocsin_node_tag(parent), name,
                 TOCSIN_HINT_OF(nearest.best));
    return is_effect;
}

/* The attribute that is read with the element itself and is no property, or NULL. */
static const char *own_attribute(tocsin_element element) {
    const tocsin_naming naming = tocsin_elements[element].naming;
    if (element == TOCSIN_ELEMENT_AUDIO)
        return "version";
    return naming == TOCSIN_NAMED || naming == TOCSIN_LABELLED ? "name" : NULL;
}

static void refuse_attribute(xml_reading *reading, tocsin_element element, const char *name, tocsin_location where) {
    tocsin_key key;
    tocsin_failure failure = {TOCSIN_ERROR_DATA, ""};
    /* The search for what was meant is slow, and past the limit nobody would see it. */
    if (reading->source->tally.problems < TOCSIN_MOST_PROBLEMS)
        tocsin_key_find(element, name, &key, &failure);
    tocsin_source_fail(reading->source, where, &failure);
}

static void read_attributes(xml_reading *reading, tocsin_element element, tocsin_node *node, const char **attributes) {
    tocsin_xml_tag_cursor cursor = tocsin_xml_open_tag(reading->parser, file_name(reading));
    const char *own = own_attribute(element);
    for (size_t own_count = 0; *attributes; attributes += 2) {
        const tocsin_location where = tocsin_xml_next_attribute(&cursor);
        const bool is_own = own && tocsin_name_equals(attributes[0], own);
        const bool is_for_editors = element == TOCSIN_ELEMENT_AUDIO &&
                                    (tocsin_name_starts(attributes[0], "xmlns") || strchr(attributes[0], ':'));
        if (is_for_editors || (is_own && ++own_count == 1))
            continue;
        tocsin_key key;
        if (is_own)
            COMPLAIN(reading, where, "%s is set twice", own);
        else if (element == TOCSIN_ELEMENT_EFFECT)
            tocsin_effect_node_set(reading->source, node, attributes[0], attributes[1], where);
        else if (!tocsin_key_find(element, attributes[0], &key, NULL))
            refuse_attribute(reading, element, attributes[0], where);
        else if (tocsin_node_get(node, key))
            COMPLAIN(reading, where, "%s is set twice", tocsin_keys[key].name);
        else
            tocsin_node_set(reading->source, node, key, attributes[1], where);
    }
}

static tocsin_span state_in(const char **attributes, tocsin_key key) {
    const char *state = attribute(attributes, tocsin_keys[key].name);
    return state ? tocsin_trim(state, strlen(state)) : (tocsin_span){"*", 1};
}

static const char *name_pair(const char **attributes, char name[TOCSIN_MAX_TEXT_BYTES]) {
    const tocsin_span from = state_in(attributes, TOCSIN_KEY_FROM), to = state_in(attributes, TOCSIN_KEY_TO);
    snprintf(name, TOCSIN_MAX_TEXT_BYTES, "%.*s -> %.*s", (int)TOCSIN_MIN(from.length, TOCSIN_MAX_TEXT_BYTES / 2),
             from.text, (int)TOCSIN_MIN(to.length, TOCSIN_MAX_TEXT_BYTES / 2), to.text);
    return name;
}

static tocsin_node *read_element(xml_reading *reading, tocsin_node *parent, const char *tag, const char **attributes) {
    tocsin_element element;
    if (!parent || !find_element(reading, parent, tag, &element))
        return NULL;
    const char *own = own_attribute(element), *name = own ? attribute(attributes, own) : NULL;
    char trimmed[TOCSIN_MAX_TEXT_BYTES];
    if (name && tocsin_span_copy(tocsin_trim(name, strlen(name)), trimmed, sizeof trimmed))
        name = trimmed;
    if (tocsin_elements[element].naming == TOCSIN_BY_PAIR)
        name = name_pair(attributes, trimmed);
    tocsin_node *node =
        parent->element == TOCSIN_ELEMENT_AUDIO ? tocsin_source_define(reading->source, element, name, here(reading))
        : element == TOCSIN_ELEMENT_EFFECT ? tocsin_node_add_effect(reading->source, parent, tag, name, here(reading))
                                           : tocsin_node_add(reading->source, parent, element, name, here(reading));
    read_attributes(reading, element, node, attributes);
    reading->text_starts[reading->parser->depth] = reading->text.count;
    return node;
}

static bool advance_to(xml_reading *reading, double fraction) {
    const double gained = fraction - reading->fraction_read;
    reading->fraction_read = fraction;
    return tocsin_source_advance(reading->source, gained);
}

static bool on_start(void *user, const char *name, const char **attributes) {
    xml_reading *reading = user;
    const size_t depth = reading->parser->depth;
    reading->text_refused = false;
    if (depth == 1 && !advance_to(reading, (double)tocsin_xml_offset_bytes(reading->parser) / reading->bytes))
        return false;
    if (depth) {
        reading->open[depth] = read_element(reading, reading->open[depth - 1], name, attributes);
        return true;
    }
    if (!is_of_known_version(reading, attributes))
        return false;
    reading->open[0] = &reading->source->root;
    read_attributes(reading, TOCSIN_ELEMENT_AUDIO, NULL, attributes);
    return true;
}

static bool keep_text(xml_reading *reading, const char *text, size_t length) {
    if (!TOCSIN_RESERVE(tocsin_source_context(reading->source), reading->text, reading->text.count + length + 1)) {
        tocsin_source_out_of_memory(reading->source);
        return false;
    }
    memcpy(reading->text.items + reading->text.count, text, length);
    reading->text.count += length;
    return true;
}

static bool on_text(void *user, const char *text, size_t length) {
    xml_reading *reading = user;
    const tocsin_node *node = reading->open[reading->parser->depth - 1];
    if (!node)
        return true;
    if (tocsin_elements[node->element].naming == TOCSIN_BY_CONTENT)
        return keep_text(reading, text, length);
    const tocsin_span stray = tocsin_trim(text, length);
    if (!stray.length || reading->text_refused)
        return true;
    reading->text_refused = true;
    tocsin_location where = here(reading);
    where.column += (uint32_t)(stray.text - text);
    const bool takes_files = tocsin_elements[TOCSIN_ELEMENT_FILE].parents & TOCSIN_IN(node->element);
    COMPLAIN(reading, where, "<%s> cannot hold the text \"%.*s\"%s", tocsin_node_tag(node),
             (int)TOCSIN_MIN(stray.length, 40), stray.text, takes_files ? "; a path goes in <file>" : "");
    return true;
}

static bool on_end(void *user) {
    xml_reading *reading = user;
    const size_t depth = reading->parser->depth;
    tocsin_node *node = reading->open[depth];
    if (!node || tocsin_elements[node->element].naming != TOCSIN_BY_CONTENT)
        return true;
    if (!keep_text(reading, "", 0))
        return false;
    const size_t start = reading->text_starts[depth];
    const tocsin_span path = tocsin_trim(reading->text.items + start, reading->text.count - start);
    reading->text.count = start;
    reading->text.items[(size_t)(path.text - reading->text.items) + path.length] = '\0';
    tocsin_node_rename(reading->source, node, path.text);
    return true;
}

static void warn_of_misspelt_root(xml_reading *reading) {
    const char *name = reading->parser->foreign_root;
    tocsin_nearest nearest = {.wanted = name};
    tocsin_nearest_offer(&nearest, "audio");
    if (nearest.best && nearest.distance == 1)
        tocsin_source_report(reading->source, TOCSIN_SEVERITY_WARNING, here(reading),
                             "the file is not read, since its root is <%s>; did you mean \"audio\"?", name);
}

/* Returns whether it is a file of definitions, as even an empty one is. */
static bool parse(xml_reading *reading, tocsin_reader *reader) {
    static const char *const roots[] = {"audio", NULL};
    static const tocsin_xml_kind kind = {roots,  TOCSIN_XML_MOST_MEGABYTES, on_start, on_text,
                                         on_end, .is_strict = false};
    tocsin_source *source = reading->source;
    tocsin_xml_parser *parser = reading->parser;
    const bool is_named_xml = tocsin_name_ends(reading->file->path, ".xml");
    switch (tocsin_xml_parse(parser, (tocsin_xml_input){.reader = reader}, &kind, reading)) {
    case TOCSIN_XML_WHOLE:
    case TOCSIN_XML_STOPPED:
        break;
    case TOCSIN_XML_EMPTY:
        if (is_named_xml)
            tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(file_name(reading)),
                                 TOCSIN_XML_EMPTY_WARNING);
        return is_named_xml;
    case TOCSIN_XML_FOREIGN:
        warn_of_misspelt_root(reading);
        break;
    case TOCSIN_XML_MALFORMED:
        if (parser->is_of_kind || (is_named_xml && source->only))
            tocsin_source_fail(source, here(reading), &parser->failure);
        break;
    case TOCSIN_XML_TOO_LARGE:
    case TOCSIN_XML_UNREAD:
        tocsin_source_fail(source, TOCSIN_IN_FILE(file_name(reading)), &parser->failure);
        break;
    }
    return parser->is_of_kind;
}

bool tocsin_xml_read(tocsin_source *source, tocsin_xml_parser *parser, const tocsin_file *file, uint64_t *bytes_read) {
    if (!tocsin_xml_is_supported()) {
        if (tocsin_name_ends(file->path, ".xml"))
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tocsin_source_locate(source, file),
                                 TOCSIN_XML_UNSUPPORTED_ERROR);
        return false;
    }
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    const bool is_past_limit = *bytes_read > (uint64_t)MOST_SOURCE_MEGABYTES << 20;
    if (is_past_limit)
        tocsin_failure_set(&failure, TOCSIN_ERROR_LIMIT, "the source has more than %d MB of XML; the rest is left out",
                           MOST_SOURCE_MEGABYTES);
    if (is_past_limit || tocsin_reader_open(file, &reader, &failure) != TOCSIN_OK) {
        tocsin_source_fail(source, tocsin_source_locate(source, file), &failure);
        return !is_past_limit;
    }
    xml_reading reading = {
        .source = source, .file = file, .parser = parser, .bytes = (double)tocsin_reader_bytes(reader)};
    if (parse(&reading, reader) && source->only)
        tocsin_source_claim(source, file->path);
    *bytes_read += parser->bulk_bytes;
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reading.text);
    tocsin_reader_close(reader);
    return advance_to(&reading, 1);
}
