/* Reads one file of our XML. What it accepts comes from the tables in bank/keys.h. */
#include "formats/xml/read.h"

#include "bank/source.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

#ifdef TOCSIN_HAVE_EXPAT

#include "formats/xml/syntax.h"

enum {
    HEAD_BYTES = 4096, /* all that is read of most files of another kind */
    MOST_MEGABYTES = 64,
    MOST_SOURCE_MEGABYTES = 256,
    MOST_DEPTH = 64,
};

typedef struct xml_reading {
    tocsin_source *source;
    const tocsin_file *file;
    XML_Parser expat;
    const char *file_name;  /* once it is needed */
    uint32_t skipped_lines; /* blank ones before the first tag */
    bool is_ours, has_root, stopped, text_refused;
    bool has_utf8_mark, is_utf8;   /* for counting columns */
    tocsin_node *open[MOST_DEPTH]; /* NULL for one that is passed over, with all that it holds */
    size_t text_starts[MOST_DEPTH];
    size_t depth;
    TOCSIN_ARRAY(char) text; /* of the open elements that take one */
} xml_reading;

static tocsin_location here(xml_reading *reading) {
    if (!reading->file_name)
        reading->file_name = tocsin_source_locate(reading->source, reading->file).file;
    return (tocsin_location){reading->file_name,
                             (uint32_t)XML_GetCurrentLineNumber(reading->expat) + reading->skipped_lines,
                             (uint32_t)XML_GetCurrentColumnNumber(reading->expat) + 1};
}

#define COMPLAIN(reading, where, ...) tocsin_source_report((reading)->source, TOCSIN_SEVERITY_ERROR, where, __VA_ARGS__)

static void stop(xml_reading *reading) {
    reading->stopped = true;
    XML_StopParser(reading->expat, XML_FALSE);
}

/* ---- The places of attributes ---- */

/* Expat gives only the place of a tag, so this walks the tag's own bytes. */
typedef struct tag_cursor {
    const unsigned char *at, *end;
    size_t width, low_byte; /* of a code unit */
    bool is_utf8;
    tocsin_location where;
} tag_cursor;

static tag_cursor open_tag(xml_reading *reading) {
    int offset = 0, bytes = 0;
    const unsigned char *input = (const unsigned char *)XML_GetInputContext(reading->expat, &offset, &bytes);
    if (!input || bytes - offset < 2)
        return (tag_cursor){.width = 1, .where = here(reading)};
    const unsigned char *tag = input + offset;
    return (tag_cursor){tag, input + bytes, tag[0] && tag[1] ? 1 : 2, tag[0] == 0, reading->is_utf8, here(reading)};
}

/* The next character if it is ASCII, and 0 at the end. */
static char peek(const tag_cursor *cursor) {
    if (!cursor->at || cursor->at + cursor->width > cursor->end)
        return 0;
    const unsigned char low = cursor->at[cursor->low_byte];
    return (char)(low > 127 || (cursor->width == 2 && cursor->at[!cursor->low_byte]) ? '?' : low);
}

static void advance(tag_cursor *cursor) {
    const char passed = peek(cursor);
    if (!passed)
        return;
    cursor->where.column += cursor->width == 2 || !cursor->is_utf8 || (*cursor->at & 0xC0) != 0x80;
    cursor->at += cursor->width;
    if (passed == '\n' || (passed == '\r' && peek(cursor) != '\n')) {
        cursor->where.line++;
        cursor->where.column = 1;
    }
}

static tocsin_location next_attribute(tag_cursor *cursor) {
    while (peek(cursor) && !tocsin_is_blank(peek(cursor)))
        advance(cursor);
    while (tocsin_is_blank(peek(cursor)))
        advance(cursor);
    const tocsin_location where = cursor->where;
    while (peek(cursor) && peek(cursor) != '"' && peek(cursor) != '\'')
        advance(cursor);
    const char quote = peek(cursor);
    do
        advance(cursor);
    while (peek(cursor) && peek(cursor) != quote);
    return where;
}

/* ---- Elements ---- */

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (tocsin_name_compare(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static void read_root(xml_reading *reading, const char *name, const char **attributes) {
    if (!tocsin_name_equals(name, "audio")) {
        tocsin_nearest nearest = {.wanted = name};
        tocsin_nearest_offer(&nearest, "audio");
        if (nearest.best && nearest.distance == 1)
            tocsin_source_report(reading->source, TOCSIN_SEVERITY_WARNING, here(reading),
                                 "the file is not read, since its root is <%s>; did you mean \"audio\"?", name);
        stop(reading);
        return;
    }
    reading->is_ours = true;
    const char *version = attribute(attributes, "version");
    double number = 1;
    const char *end = version ? tocsin_read_number(tocsin_skip_blanks(version), &number) : "";
    if (!end || *tocsin_skip_blanks(end) || number != 1) {
        COMPLAIN(reading, here(reading), "the file is of version \"%.40s\", and this Tocsin reads version 1", version);
        stop(reading);
    }
    reading->open[reading->depth++] = &reading->source->root;
}

static bool find_element(xml_reading *reading, tocsin_element parent, const char *name, tocsin_element *element) {
    for (*element = 0; *element < TOCSIN_ELEMENT_COUNT; ++*element)
        if ((tocsin_elements[*element].parents & TOCSIN_IN(parent)) &&
            tocsin_name_compare(tocsin_elements[*element].name, name) == 0)
            return true;
    tocsin_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        if (tocsin_elements[i].parents & TOCSIN_IN(parent))
            tocsin_nearest_offer(&nearest, tocsin_elements[i].name);
    COMPLAIN(reading, here(reading), "<%s> cannot hold <%.80s>" TOCSIN_HINT, tocsin_elements[parent].name, name,
             TOCSIN_HINT_OF(nearest.best));
    return false;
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
    tag_cursor cursor = open_tag(reading);
    const char *own = own_attribute(element);
    for (size_t own_count = 0; *attributes; attributes += 2) {
        const tocsin_location where = next_attribute(&cursor);
        const bool is_own = own && tocsin_name_equals(attributes[0], own);
        const bool is_for_editors = element == TOCSIN_ELEMENT_AUDIO &&
                                    (tocsin_name_starts(attributes[0], "xmlns") || strchr(attributes[0], ':'));
        if (is_for_editors || (is_own && ++own_count == 1))
            continue;
        tocsin_key key;
        if (is_own)
            COMPLAIN(reading, where, "%s is set twice", own);
        else if (!tocsin_key_find(element, attributes[0], &key, NULL))
            refuse_attribute(reading, element, attributes[0], where);
        else if (tocsin_node_get(node, key))
            COMPLAIN(reading, where, "%s is set twice", tocsin_keys[key].name);
        else
            tocsin_node_set(reading->source, node, key, attributes[1], where);
    }
}

static tocsin_node *read_element(xml_reading *reading, tocsin_node *parent, const char *tag, const char **attributes) {
    tocsin_element element;
    if (!parent || !find_element(reading, parent->element, tag, &element))
        return NULL;
    const char *own = own_attribute(element), *name = own ? attribute(attributes, own) : NULL;
    char trimmed[TOCSIN_MAX_TEXT_BYTES];
    if (name && tocsin_span_copy(tocsin_trim(name, strlen(name)), trimmed, sizeof trimmed))
        name = trimmed;
    tocsin_node *node = parent->element == TOCSIN_ELEMENT_AUDIO
                            ? tocsin_source_define(reading->source, element, name, here(reading))
                            : tocsin_node_add(reading->source, parent, element, name, here(reading));
    read_attributes(reading, element, node, attributes);
    reading->text_starts[reading->depth] = reading->text.count;
    return node;
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    xml_reading *reading = user;
    reading->text_refused = false;
    if (reading->depth == 0) {
        reading->has_root = true;
        read_root(reading, name, attributes);
        if (!reading->stopped)
            read_attributes(reading, TOCSIN_ELEMENT_AUDIO, NULL, attributes);
    } else if (reading->depth == MOST_DEPTH) {
        COMPLAIN(reading, here(reading), "elements are nested more than %d deep", MOST_DEPTH);
        stop(reading);
    } else {
        reading->open[reading->depth] = read_element(reading, reading->open[reading->depth - 1], name, attributes);
        reading->depth++;
    }
}

static bool keep_text(xml_reading *reading, const char *text, size_t length) {
    if (!TOCSIN_RESERVE(tocsin_source_context(reading->source), reading->text, reading->text.count + length + 1)) {
        tocsin_source_out_of_memory(reading->source);
        stop(reading);
        return false;
    }
    memcpy(reading->text.items + reading->text.count, text, length);
    reading->text.count += length;
    return true;
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    xml_reading *reading = user;
    const tocsin_node *node = reading->stopped || !reading->depth ? NULL : reading->open[reading->depth - 1];
    if (!node)
        return;
    if (tocsin_elements[node->element].naming == TOCSIN_BY_CONTENT) {
        keep_text(reading, text, (size_t)length);
        return;
    }
    const tocsin_span stray = tocsin_trim(text, (size_t)length);
    if (!stray.length || reading->text_refused)
        return;
    reading->text_refused = true;
    tocsin_location where = here(reading);
    where.column += (uint32_t)(stray.text - text);
    const bool takes_files = tocsin_elements[TOCSIN_ELEMENT_FILE].parents & TOCSIN_IN(node->element);
    COMPLAIN(reading, where, "<%s> cannot hold the text \"%.*s\"%s", tocsin_elements[node->element].name,
             (int)TOCSIN_MIN(stray.length, 40), stray.text, takes_files ? "; a path goes in <file>" : "");
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    xml_reading *reading = user;
    tocsin_node *node = reading->stopped ? NULL : reading->open[--reading->depth];
    if (!node || tocsin_elements[node->element].naming != TOCSIN_BY_CONTENT || !keep_text(reading, "", 0))
        return;
    const size_t start = reading->text_starts[reading->depth];
    const tocsin_span path = tocsin_trim(reading->text.items + start, reading->text.count - start);
    reading->text.count = start;
    reading->text.items[(size_t)(path.text - reading->text.items) + path.length] = '\0';
    tocsin_node_rename(reading->source, node, path.text);
}

static void XMLCALL on_declaration(void *user, const char *version, const char *encoding, int standalone) {
    (void)version;
    (void)standalone;
    xml_reading *reading = user;
    reading->is_utf8 = reading->has_utf8_mark || !encoding || tocsin_name_equals(encoding, "utf-8");
}

/* With no declarations there are no entities, so nothing can expand or reach for another file. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system, const char *public_id,
                               int has_declarations) {
    (void)system;
    (void)public_id;
    xml_reading *reading = user;
    reading->is_ours |= tocsin_name_equals(name, "audio");
    if (has_declarations)
        XML_StopParser(reading->expat, XML_FALSE);
}

/* ---- The file ---- */

/* Whether a file that breaks before its root was meant to be ours. This passes over the zeroes of UTF-16. */
static bool mentions_root(const char *head, size_t bytes) {
    static const char root[] = "<audio";
    size_t matched = 0;
    for (size_t i = 0; i < bytes && root[matched]; i++)
        if (head[i])
            matched = (char)tocsin_fold(head[i]) == root[matched] ? matched + 1 : head[i] == '<';
    return !root[matched];
}

static void report_syntax(xml_reading *reading, tocsin_reader *reader, size_t skipped_bytes) {
    const enum XML_Error error = XML_GetErrorCode(reading->expat);
    const tocsin_node *open = reading->depth ? reading->open[reading->depth - 1] : NULL;
    if (error == XML_ERROR_ABORTED) {
        COMPLAIN(reading, here(reading), "a DOCTYPE may not declare entities or anything else");
    } else if (open && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS)) {
        COMPLAIN(reading, here(reading), "%s: <%s> is not closed",
                 error == XML_ERROR_TAG_MISMATCH ? XML_ErrorString(error) : "the file ends early",
                 tocsin_elements[open->element].name);
    } else {
        tocsin_failure failure;
        tocsin_xml_describe_error(reading->expat, reader, skipped_bytes, &failure);
        tocsin_source_fail(reading->source, here(reading), &failure);
    }
}

/* XML allows nothing before its declaration, but people leave blank lines there. Returns how many bytes to pass over.
 */
static size_t skip_blank_lines(xml_reading *reading, const char *head, size_t bytes) {
    reading->has_utf8_mark = bytes >= 3 && memcmp(head, "\xEF\xBB\xBF", 3) == 0;
    size_t at = reading->has_utf8_mark ? 3 : 0, skipped = at;
    for (; at < bytes && tocsin_is_blank(head[at]); at++) {
        if (head[at] == '\n' || (head[at] == '\r' && at + 1 < bytes && head[at + 1] != '\n')) {
            reading->skipped_lines++;
            skipped = at + 1;
        }
    }
    return bytes - at >= 2 && memcmp(head + at, "<?", 2) == 0 ? at : skipped;
}

static bool read_exactly(xml_reading *reading, tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    if (tocsin_reader_read(reader, offset, data, bytes) == (int64_t)bytes)
        return true;
    const tocsin_failure cut = {TOCSIN_ERROR_IO, "the file is shorter than it was"};
    const tocsin_failure *failure = tocsin_reader_failure(reader);
    tocsin_source_fail(reading->source, TOCSIN_IN_FILE(here(reading).file), failure ? failure : &cut);
    return false;
}

/* The head, and then all the rest at once: expat would scan a long token again for every small piece of it. */
static void parse(xml_reading *reading, tocsin_reader *reader, uint64_t *bytes_read) {
    const uint64_t bytes = tocsin_reader_bytes(reader);
    char head[HEAD_BYTES];
    const size_t head_bytes = (size_t)TOCSIN_MIN(bytes, sizeof head);
    if (!read_exactly(reading, reader, 0, head, head_bytes))
        return;
    if (!tocsin_xml_set_encodings(reading->expat, head, head_bytes)) {
        tocsin_source_out_of_memory(reading->source);
        return;
    }
    const size_t skipped = skip_blank_lines(reading, head, head_bytes);
    bool good = XML_Parse(reading->expat, head + skipped, (int)(head_bytes - skipped), bytes == head_bytes);
    if (good && bytes > head_bytes) {
        if (bytes > (uint64_t)MOST_MEGABYTES << 20) {
            COMPLAIN(reading, TOCSIN_IN_FILE(here(reading).file), "the file is larger than %d MB", MOST_MEGABYTES);
            return;
        }
        *bytes_read += bytes;
        const int rest = (int)(bytes - head_bytes);
        void *buffer = XML_GetBuffer(reading->expat, rest);
        if (buffer && !read_exactly(reading, reader, head_bytes, buffer, (size_t)rest))
            return;
        good = buffer && XML_ParseBuffer(reading->expat, rest, true);
    }
    if (good || reading->stopped)
        return;
    const enum XML_Error error = XML_GetErrorCode(reading->expat);
    const bool is_xml = tocsin_name_ends(reading->file->path, ".xml");
    if (error == XML_ERROR_NO_MEMORY) {
        tocsin_source_out_of_memory(reading->source);
    } else if (error == XML_ERROR_NO_ELEMENTS && !reading->has_root && is_xml) {
        reading->is_ours = true;
        tocsin_source_report(reading->source, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(here(reading).file),
                             TOCSIN_XML_EMPTY);
    } else if (reading->is_ours || (is_xml && reading->source->only) || mentions_root(head, head_bytes)) {
        report_syntax(reading, reader, skipped);
    }
}

bool tocsin_xml_read(tocsin_source *source, const tocsin_file *file, uint64_t *bytes_read) {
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
    xml_reading reading = {.source = source, .file = file, .expat = XML_ParserCreate(NULL), .is_utf8 = true};
    if (reading.expat) {
        XML_SetUserData(reading.expat, &reading);
        XML_SetElementHandler(reading.expat, on_start, on_end);
        XML_SetCharacterDataHandler(reading.expat, on_text);
        XML_SetXmlDeclHandler(reading.expat, on_declaration);
        XML_SetStartDoctypeDeclHandler(reading.expat, on_doctype);
        parse(&reading, reader, bytes_read);
        XML_ParserFree(reading.expat);
    } else {
        tocsin_source_out_of_memory(source);
    }
    /* An empty file, or an empty <audio>, is still a file of definitions. */
    if (reading.is_ours && source->only)
        tocsin_source_claim(source, file->path);
    TOCSIN_ARRAY_FREE(tocsin_source_context(source), reading.text);
    tocsin_reader_close(reader);
    return true;
}

#else

bool tocsin_xml_read(tocsin_source *source, const tocsin_file *file, uint64_t *bytes_read) {
    (void)bytes_read;
    if (tocsin_name_ends(file->path, ".xml"))
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tocsin_source_locate(source, file),
                             "this build lacks expat, and cannot read XML");
    return false;
}

#endif
