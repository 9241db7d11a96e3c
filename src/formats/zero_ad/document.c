#include "formats/zero_ad/document.h"

#include "base/array.h"
#include "base/text.h"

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

#ifdef TOCSIN_HAVE_EXPAT

#include "formats/xml/syntax.h"

enum {
    MOST_BYTES = 16 << 20,
    MOST_DEPTH = 64,
    HEAD_BYTES = 16 << 10, /* all that is read of a file of another kind */
};

struct tocsin_document_parser {
    tocsin_source *source;
    XML_Parser expat;
    TOCSIN_ARRAY(char) text;

    /* Of the file being read. */
    const tocsin_file *file;
    const tocsin_document_kind *kind;
    tocsin_arena *arena;
    tocsin_location where; /* set once the root is known */
    tocsin_tag *root;
    tocsin_tag *open[MOST_DEPTH];
    tocsin_tag **link; /* where the next element goes */
    uint32_t depth, skipped_depth;
    bool stopped, foreign, is_empty;
    const char *refusal;
};

tocsin_document_parser *tocsin_document_parser_create(tocsin_source *source) {
    tocsin_document_parser *parser = tocsin_allocate(tocsin_source_context(source), 1, sizeof *parser);
    if (parser) {
        parser->source = source;
        parser->expat = XML_ParserCreate(NULL);
    }
    if (parser && parser->expat)
        return parser;
    tocsin_document_parser_destroy(parser);
    tocsin_source_out_of_memory(source);
    return NULL;
}

void tocsin_document_parser_destroy(tocsin_document_parser *parser) {
    if (!parser)
        return;
    const tocsin_context *context = tocsin_source_context(parser->source);
    XML_ParserFree(parser->expat);
    TOCSIN_ARRAY_FREE(context, parser->text);
    tocsin_free(context, parser);
}

static void stop(tocsin_document_parser *parser, const char *refusal) {
    parser->stopped = true;
    parser->refusal = refusal;
    XML_StopParser(parser->expat, XML_FALSE);
}

static void stop_for_memory(tocsin_document_parser *parser) {
    tocsin_source_out_of_memory(parser->source);
    stop(parser, NULL);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && tocsin_name_compare(name, *names) != 0)
        names++;
    return *names != NULL;
}

static tocsin_location locate(tocsin_document_parser *parser) {
    if (!parser->where.file)
        parser->where = tocsin_source_locate(parser->source, parser->file);
    return (tocsin_location){parser->where.file, (uint32_t)XML_GetCurrentLineNumber(parser->expat),
                             (uint32_t)XML_GetCurrentColumnNumber(parser->expat) + 1};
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

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    tocsin_document_parser *parser = user;
    const tocsin_document_kind *kind = parser->kind;
    if (parser->stopped)
        return;
    if (parser->depth + parser->skipped_depth == MOST_DEPTH) {
        stop(parser, "elements are nested more than 64 deep");
    } else if (!parser->depth && !is_among(name, kind->roots)) {
        parser->foreign = true;
        stop(parser, NULL);
    } else if (parser->skipped_depth ||
               (parser->depth && parser->depth <= kind->filtered_depth && !is_among(name, kind->kept))) {
        parser->skipped_depth++;
    } else {
        tocsin_tag *tag = make_tag(parser->arena, name, attributes);
        if (!tag) {
            stop_for_memory(parser);
            return;
        }
        tag->where = locate(parser);
        parser->open[parser->depth++] = *parser->link = tag;
        parser->link = &tag->children;
        parser->text.count = 0;
    }
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    tocsin_document_parser *parser = user;
    if (parser->stopped || parser->skipped_depth || !parser->depth || parser->open[parser->depth - 1]->children)
        return;
    while (!parser->text.count && length && tocsin_is_blank(*text)) {
        text++;
        length--;
    }
    if (!length)
        return;
    if (!TOCSIN_RESERVE(tocsin_source_context(parser->source), parser->text, parser->text.count + (size_t)length)) {
        stop_for_memory(parser);
        return;
    }
    memcpy(parser->text.items + parser->text.count, text, (size_t)length);
    parser->text.count += (size_t)length;
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    tocsin_document_parser *parser = user;
    if (parser->stopped)
        return;
    if (parser->skipped_depth) {
        parser->skipped_depth--;
        return;
    }
    tocsin_tag *tag = parser->open[--parser->depth];
    parser->link = &tag->next;
    size_t length = parser->text.count;
    parser->text.count = 0;
    while (length && tocsin_is_blank(parser->text.items[length - 1]))
        length--;
    if (length)
        tag->text = tocsin_arena_text(parser->arena, parser->text.items, length);
    if (!tag->text)
        stop_for_memory(parser);
}

/* The game's files have no DTD, and refusing one rules out entities that expand. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system, const char *public_id,
                               int has_subset) {
    (void)system;
    (void)public_id;
    tocsin_document_parser *parser = user;
    if (!has_subset)
        return;
    parser->foreign = !is_among(name, parser->kind->roots);
    locate(parser);
    stop(parser, "a DOCTYPE may declare nothing");
}

/* Whether a file that breaks before its root was meant to be of the kind. */
static bool seems_of_kind(const tocsin_document_kind *kind, const char *head) {
    for (const char *tag = strchr(head, '<'); tag; tag = strchr(tag + 1, '<'))
        for (const char *const *root = kind->roots; *root; root++)
            if (tocsin_keyword_at(tag + 1, *root))
                return true;
    return false;
}

/* `chunk` is what the parser was last fed, with room for a NUL; or NULL. */
static void describe_error(tocsin_document_parser *parser, tocsin_reader *reader, char *chunk, int chunk_bytes,
                           tocsin_failure *failure) {
    if (parser->stopped) {
        if (parser->refusal)
            tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s", parser->refusal);
        return;
    }
    parser->is_empty = !parser->root && XML_GetErrorCode(parser->expat) == XML_ERROR_NO_ELEMENTS;
    if (parser->is_empty)
        return;
    if (chunk && !parser->where.file) {
        chunk[chunk_bytes] = '\0';
        if (seems_of_kind(parser->kind, chunk))
            locate(parser);
    }
    tocsin_xml_describe_error(parser->expat, reader, 0, failure);
}

/* Feeds the file to the parser. On failure, `failure` has a result unless there is nothing more to say. */
static bool parse(tocsin_document_parser *parser, tocsin_reader *reader, tocsin_failure *failure) {
    const uint64_t bytes = tocsin_reader_bytes(reader);
    uint64_t offset = 0;
    do {
        /* After the head comes all the rest at once: expat would scan a long token again for every piece of it. */
        const int chunk_bytes = (int)(offset ? bytes - offset : TOCSIN_MIN(bytes, HEAD_BYTES));
        char *chunk = XML_GetBuffer(parser->expat, chunk_bytes + 1);
        if (chunk && tocsin_reader_read(reader, offset, chunk, (size_t)chunk_bytes) != chunk_bytes) {
            *failure = *tocsin_reader_failure(reader);
            return false;
        }
        if (chunk && !offset && !tocsin_xml_set_encodings(parser->expat, chunk, (size_t)chunk_bytes))
            return !tocsin_failure_memory(failure);
        offset += (uint64_t)chunk_bytes;
        if (!chunk || XML_ParseBuffer(parser->expat, chunk_bytes, offset == bytes) != XML_STATUS_OK) {
            describe_error(parser, reader, chunk, chunk_bytes, failure);
            return false;
        }
        if (bytes > MOST_BYTES) {
            tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the file is larger than 16 MB");
            return false;
        }
    } while (offset < bytes);
    return true;
}

const tocsin_tag *tocsin_document_read(tocsin_document_parser *parser, const tocsin_file *file,
                                       const tocsin_document_kind *kind, tocsin_arena *arena, bool *is_of_kind) {
    *parser = (tocsin_document_parser){.source = parser->source,
                                       .expat = parser->expat,
                                       .text = parser->text,
                                       .file = file,
                                       .kind = kind,
                                       .arena = arena,
                                       .link = &parser->root};
    XML_ParserReset(parser->expat, NULL);
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser->expat, on_text);
    XML_SetStartDoctypeDeclHandler(parser->expat, on_doctype);

    tocsin_failure failure;
    failure.result = TOCSIN_OK;
    tocsin_reader *reader = NULL;
    const bool whole = tocsin_reader_open(file, &reader, &failure) == TOCSIN_OK && parse(parser, reader, &failure);
    if (reader)
        tocsin_reader_close(reader);
    /* One that may be of any kind is left to the reader of our own XML, which gives the same warning. */
    if (parser->is_empty && !is_of_kind)
        tocsin_source_report(parser->source, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(locate(parser).file),
                             TOCSIN_XML_EMPTY);
    const bool known = parser->where.file && !parser->foreign;
    if (is_of_kind)
        *is_of_kind = known;
    /* A file that could not be read might have been of the kind. */
    if (failure.result == TOCSIN_ERROR_MEMORY || failure.result == TOCSIN_ERROR_IO ||
        (failure.result && !parser->foreign && (known || !is_of_kind)))
        tocsin_source_fail(parser->source, locate(parser), &failure);
    return whole ? parser->root : NULL;
}

#else

/* The reader of our own XML then says that the files need expat. */
tocsin_document_parser *tocsin_document_parser_create(tocsin_source *source) {
    (void)source;
    return NULL;
}

void tocsin_document_parser_destroy(tocsin_document_parser *parser) {
    (void)parser;
}

const tocsin_tag *tocsin_document_read(tocsin_document_parser *parser, const tocsin_file *file,
                                       const tocsin_document_kind *kind, tocsin_arena *arena, bool *is_of_kind) {
    (void)parser;
    (void)file;
    (void)kind;
    (void)arena;
    if (is_of_kind)
        *is_of_kind = false;
    return NULL;
}

#endif
