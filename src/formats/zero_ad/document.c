#include "formats/zero_ad/document.h"

#include "base/array.h"
#include "base/text.h"
#include "formats/xml/parser.h"

#include <string.h>

const tocsin_tag *tocsin_tag_child(const tocsin_tag *tag, const char *name) {
    const tocsin_tag *child = tag ? tag->children : NULL;
    while (child && !tocsin_name_equals(child->name, name))
        child = child->next;
    return child;
}

const char *tocsin_tag_attribute(const tocsin_tag *tag, const char *name) {
    for (const char **pair = tag ? tag->attributes : NULL; pair && *pair; pair += 2)
        if (tocsin_name_compare(pair[0], name) == 0)
            return pair[1];
    return NULL;
}

bool tocsin_tag_number(tocsin_source *source, const tocsin_tag *tag, const char *what, const char *text,
                       double *number) {
    double value = 0;
    const char *end = tocsin_read_number(text + strspn(text, " "), &value);
    if (end && !end[strspn(end, " ")]) {
        *number = value;
        return true;
    }
    tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, tag->where, "%s takes a number, not \"%s\"%s", what, text,
                         end && *end == ',' ? ": write a point, not a comma" : "");
    return false;
}

enum {
    MOST_MEGABYTES = 16
};

/* Of the file being read. */
typedef struct tree_building {
    const tocsin_file *file;
    const tocsin_document_kind *kind;
    tocsin_arena *arena;
    const char *file_name; /* once it is needed */
    tocsin_tag *root;
    tocsin_tag *open[TOCSIN_XML_MOST_DEPTH];
    tocsin_tag **link; /* where the next element goes */
    uint32_t depth, skipped_depth;
} tree_building;

struct tocsin_document_parser {
    tocsin_source *source;
    tocsin_xml_parser xml;
    TOCSIN_ARRAY(char) text;
    tree_building tree;
};

tocsin_document_parser *tocsin_document_parser_create(tocsin_source *source) {
    /* The reader of our own XML then says that the files need expat. */
    if (!tocsin_xml_is_supported())
        return NULL;
    tocsin_document_parser *parser = tocsin_allocate(tocsin_source_context(source), 1, sizeof *parser);
    if (parser)
        parser->source = source;
    else
        tocsin_source_out_of_memory(source);
    return parser;
}

void tocsin_document_parser_destroy(tocsin_document_parser *parser) {
    if (!parser)
        return;
    const tocsin_context *context = tocsin_source_context(parser->source);
    tocsin_xml_parser_free(&parser->xml);
    TOCSIN_ARRAY_FREE(context, parser->text);
    tocsin_free(context, parser);
}

/* Returns false, for a handler to stop with. */
static bool fail_memory(const tocsin_document_parser *parser) {
    tocsin_source_out_of_memory(parser->source);
    return false;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && tocsin_name_compare(name, *names) != 0)
        names++;
    return *names != NULL;
}

static const char *file_name(tocsin_document_parser *parser) {
    if (!parser->tree.file_name)
        parser->tree.file_name = tocsin_source_locate(parser->source, parser->tree.file).file;
    return parser->tree.file_name;
}

static tocsin_tag *make_tag(tocsin_arena *arena, const char *name, const char **attributes) {
    size_t count = 0;
    while (attributes[count])
        count++;
    tocsin_tag *tag = tocsin_arena_allocate(arena, 1, sizeof *tag);
    const char **copies = tocsin_arena_allocate(arena, count + 1, sizeof *copies);
    if (!tag || !copies)
        return NULL;
    for (size_t i = 0; i < count; i++)
        copies[i] = tocsin_arena_text(arena, attributes[i], strlen(attributes[i]));
    *tag = (tocsin_tag){.name = tocsin_arena_text(arena, name, strlen(name)), .text = "", .attributes = copies};
    return arena->failed ? NULL : tag;
}

static bool on_start(void *user, const char *name, const char **attributes) {
    tocsin_document_parser *parser = user;
    tree_building *tree = &parser->tree;
    if (tree->skipped_depth ||
        (tree->depth && tree->depth <= tree->kind->filtered_depth && !is_among(name, tree->kind->kept))) {
        tree->skipped_depth++;
        return true;
    }
    tocsin_tag *tag = make_tag(tree->arena, name, attributes);
    if (!tag)
        return fail_memory(parser);
    tag->where = tocsin_xml_locate(&parser->xml, file_name(parser));
    tree->open[tree->depth++] = *tree->link = tag;
    tree->link = &tag->children;
    parser->text.count = 0;
    return true;
}

static bool on_text(void *user, const char *text, size_t length) {
    tocsin_document_parser *parser = user;
    const tree_building *tree = &parser->tree;
    if (tree->skipped_depth || tree->open[tree->depth - 1]->children)
        return true;
    while (!parser->text.count && length && tocsin_is_blank(*text)) {
        text++;
        length--;
    }
    if (!length)
        return true;
    if (!TOCSIN_RESERVE(tocsin_source_context(parser->source), parser->text, parser->text.count + length))
        return fail_memory(parser);
    memcpy(parser->text.items + parser->text.count, text, length);
    parser->text.count += length;
    return true;
}

static bool on_end(void *user) {
    tocsin_document_parser *parser = user;
    tree_building *tree = &parser->tree;
    if (tree->skipped_depth) {
        tree->skipped_depth--;
        return true;
    }
    tocsin_tag *tag = tree->open[--tree->depth];
    tree->link = &tag->next;
    size_t length = parser->text.count;
    parser->text.count = 0;
    while (length && tocsin_is_blank(parser->text.items[length - 1]))
        length--;
    if (length)
        tag->text = tocsin_arena_text(tree->arena, parser->text.items, length);
    return tag->text || fail_memory(parser);
}

/* A file that may be of any kind, and shows no sign of this one, is left to the reader of our own XML. */
static void report_outcome(tocsin_document_parser *parser, bool must_be_of_kind) {
    const tocsin_xml_parser *xml = &parser->xml;
    const bool is_meant = must_be_of_kind || xml->is_of_kind;
    if (xml->outcome == TOCSIN_XML_EMPTY && must_be_of_kind)
        tocsin_source_report(parser->source, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(file_name(parser)),
                             TOCSIN_XML_EMPTY_WARNING);
    else if (xml->outcome == TOCSIN_XML_MALFORMED && is_meant)
        tocsin_source_fail(parser->source, tocsin_xml_locate(xml, file_name(parser)), &xml->failure);
    else if (xml->outcome == TOCSIN_XML_TOO_LARGE && is_meant)
        tocsin_source_fail(parser->source, TOCSIN_IN_FILE(file_name(parser)), &xml->failure);
}

const tocsin_tag *tocsin_document_read(tocsin_document_parser *parser, const tocsin_file *file,
                                       const tocsin_document_kind *kind, tocsin_arena *arena, bool *is_of_kind) {
    if (!tocsin_source_advance(parser->source, 0))
        return NULL;
    parser->tree = (tree_building){.file = file, .kind = kind, .arena = arena, .link = &parser->tree.root};
    const tocsin_xml_kind xml_kind = {kind->roots, MOST_MEGABYTES, on_start, on_text, on_end, .is_strict = true};
    tocsin_xml_parser *xml = &parser->xml;
    tocsin_failure failure;
    tocsin_reader *reader = NULL;
    tocsin_xml_outcome outcome = TOCSIN_XML_UNREAD;
    if (tocsin_reader_open(file, &reader, &failure) == TOCSIN_OK)
        outcome = tocsin_xml_parse(xml, (tocsin_xml_input){.reader = reader}, &xml_kind, parser);
    const bool is_known = reader && xml->is_of_kind && outcome != TOCSIN_XML_EMPTY;
    const tocsin_failure *unread = reader ? &xml->failure : &failure;
    tocsin_reader_close(reader);
    tocsin_source_advance(parser->source, is_known);
    if (is_of_kind)
        *is_of_kind = is_known;
    if (outcome != TOCSIN_XML_UNREAD)
        report_outcome(parser, !is_of_kind);
    /* A file that the disk did not give might have been of the kind. */
    else if (is_known || !is_of_kind || unread->result == TOCSIN_ERROR_MEMORY || unread->result == TOCSIN_ERROR_IO)
        tocsin_source_fail(parser->source, TOCSIN_IN_FILE(file_name(parser)), unread);
    return outcome == TOCSIN_XML_WHOLE ? parser->tree.root : NULL;
}
