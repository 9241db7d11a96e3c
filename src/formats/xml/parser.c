#include "formats/xml/parser.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/text.h"
#include "codec/label.h"

#include <string.h>

#ifdef TOCSIN_HAVE_EXPAT

#include <expat.h>

enum {
    HEAD_BYTES = 16 << 10 /* all that is read of most files of another kind */
};

bool tocsin_xml_is_supported(void) {
    return true;
}

/* ---- Encodings ---- */

static int XMLCALL on_unknown_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    if (!tocsin_name_equals(name, "windows-1252") && !tocsin_name_equals(name, "cp1252"))
        return XML_STATUS_ERROR;
    for (size_t byte = 0; byte < TOCSIN_COUNT(encoding->map); byte++)
        encoding->map[byte] = (int)tocsin_windows_1252((uint8_t)byte);
    return XML_STATUS_OK;
}

/* As expat tells UTF-16. */
static bool starts_wide(const char *text, size_t bytes) {
    return bytes >= 2 && ((unsigned char)text[0] >= 0xFE || !text[0] || !text[1]);
}

/* An editor that saves a file in Unicode marks it so, and leaves the old declaration as it was. Expat would follow
 * the declaration, and so garble every accent. False with no memory. */
static bool set_encoding(tocsin_xml_parser *parser, const char *head, size_t bytes) {
    const bool is_wide = starts_wide(head, bytes);
    parser->encoding = (tocsin_xml_encoding){.unit_bytes = is_wide ? 2 : 1,
                                             .low_byte = is_wide && ((unsigned char)head[0] == 0xFE || !head[0]),
                                             .has_utf8_mark = bytes >= 3 && memcmp(head, "\xEF\xBB\xBF", 3) == 0};
    if (is_wide || parser->encoding.has_utf8_mark)
        return XML_SetEncoding(parser->expat, is_wide ? "UTF-16" : "UTF-8") == XML_STATUS_OK;
    XML_SetUnknownEncodingHandler(parser->expat, on_unknown_encoding, NULL);
    return true;
}

/* XML allows nothing before its declaration, but people leave blank lines there. */
static void skip_blank_lines(tocsin_xml_parser *parser, const char *head, size_t bytes) {
    size_t at = parser->encoding.has_utf8_mark ? 3 : 0, skipped = at;
    uint32_t lines = 0;
    for (; at < bytes && tocsin_is_blank(head[at]); at++) {
        if (head[at] == '\n' || (head[at] == '\r' && at + 1 < bytes && head[at + 1] != '\n')) {
            lines++;
            skipped = at + 1;
        }
    }
    if (bytes - at >= 2 && memcmp(head + at, "<?", 2) == 0)
        skipped = at;
    /* Expat tells the encoding from the first bytes that it is shown, and must tell the file's own. */
    if (parser->encoding.unit_bytes == 2 || starts_wide(head + skipped, bytes - skipped))
        return;
    parser->skipped_bytes = skipped;
    parser->skipped_lines = lines;
}

/* ---- What expat calls ---- */

/* A file counts as whole until something else is found. Expat may call again after it has been told to stop. */
static bool goes_on(const tocsin_xml_parser *parser) {
    return parser->outcome == TOCSIN_XML_WHOLE;
}

static void stop(tocsin_xml_parser *parser, tocsin_xml_outcome outcome) {
    TOCSIN_ASSERT(goes_on(parser));
    parser->outcome = outcome;
    parser->stopped_at = tocsin_xml_locate(parser, NULL); /* expat goes on to the end of the tag */
    XML_StopParser(parser->expat, XML_FALSE);
}

static bool is_root(const tocsin_xml_kind *kind, const char *name) {
    const char *const *root = kind->roots;
    while (*root && !tocsin_name_equals(name, *root))
        root++;
    return *root != NULL;
}

static void keep_name(char kept[TOCSIN_XML_NAME_BYTES], const char *name) {
    size_t length = TOCSIN_MIN(strlen(name), TOCSIN_XML_NAME_BYTES - 1);
    while (length && (name[length] & 0xC0) == 0x80) /* a letter is kept whole or not at all */
        length--;
    memcpy(kept, name, length);
    kept[length] = '\0';
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    tocsin_xml_parser *parser = user;
    if (!goes_on(parser))
        return;
    if (parser->depth == TOCSIN_XML_MOST_DEPTH) {
        tocsin_failure_set(&parser->failure, TOCSIN_ERROR_DATA, "elements are nested more than %d deep",
                           TOCSIN_XML_MOST_DEPTH);
        stop(parser, TOCSIN_XML_MALFORMED);
        return;
    }
    keep_name(parser->open[parser->depth], name);
    if (!parser->depth)
        parser->is_of_kind = is_root(parser->kind, name);
    if (!parser->is_of_kind) {
        parser->foreign_root = parser->open[0];
        stop(parser, TOCSIN_XML_FOREIGN);
    } else if (parser->kind->start(parser->user, name, attributes)) {
        parser->depth++;
    } else {
        stop(parser, TOCSIN_XML_STOPPED);
    }
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    tocsin_xml_parser *parser = user;
    if (goes_on(parser) && !parser->kind->text(parser->user, text, (size_t)length))
        stop(parser, TOCSIN_XML_STOPPED);
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    tocsin_xml_parser *parser = user;
    if (!goes_on(parser))
        return;
    parser->depth--;
    if (!parser->kind->end(parser->user))
        stop(parser, TOCSIN_XML_STOPPED);
}

static void XMLCALL on_declaration(void *user, const char *version, const char *encoding, int standalone) {
    (void)version;
    (void)standalone;
    ((tocsin_xml_parser *)user)->encoding.declares_other = encoding && !tocsin_name_equals(encoding, "utf-8");
}

/* With no declarations there are no entities, so nothing can expand or reach for another file. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system, const char *public_id,
                               int has_declarations) {
    (void)system;
    (void)public_id;
    tocsin_xml_parser *parser = user;
    parser->is_of_kind = is_root(parser->kind, name);
    if (!has_declarations)
        return;
    tocsin_failure_set(&parser->failure, TOCSIN_ERROR_DATA, "a DOCTYPE may not declare entities or anything else");
    stop(parser, TOCSIN_XML_MALFORMED);
}

/* ---- The file ---- */

static bool read_exactly(tocsin_xml_input input, uint64_t offset, void *data, size_t bytes) {
    if (input.reader)
        return tocsin_reader_read(input.reader, offset, data, bytes) == (int64_t)bytes;
    memcpy(data, input.text + offset, bytes);
    return true;
}

/* Whether a file that breaks before its root was meant to have this one. This passes over the zeroes of UTF-16. */
static bool mentions(const char *root, const char *head, size_t bytes) {
    const char *rest = NULL; /* of the root, while a tag matches it */
    for (size_t i = 0; i < bytes && (!rest || *rest); i++)
        if (head[i])
            rest = head[i] == '<' ? root : rest && tocsin_fold(head[i]) == tocsin_fold(*rest) ? rest + 1 : NULL;
    return rest && !*rest;
}

/* Whether the file's first `bytes` end with two hyphens inside a comment. This passes over the zeroes of UTF-16. */
static bool ends_in_comment_with_hyphens(tocsin_xml_input input, uint64_t bytes) {
    char block[1024], last[4] = {0};
    bool in_comment = false;
    for (uint64_t offset = 0; offset < bytes; offset += sizeof block) {
        const size_t count = (size_t)TOCSIN_MIN(bytes - offset, sizeof block);
        if (!read_exactly(input, offset, block, count))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (!block[i])
                continue;
            memmove(last, last + 1, 3);
            last[3] = block[i];
            if (!in_comment && memcmp(last, "<!--", 4) == 0) {
                in_comment = true;
                memset(last, 0, sizeof last);
            } else if (memcmp(last + 1, "-->", 3) == 0) {
                in_comment = false;
            }
        }
    }
    return in_comment && memcmp(last + 2, "--", 2) == 0;
}

static tocsin_xml_outcome fail_memory(tocsin_xml_parser *parser) {
    tocsin_failure_memory(&parser->failure);
    return TOCSIN_XML_UNREAD;
}

static tocsin_xml_outcome fail_read(tocsin_xml_parser *parser, tocsin_xml_input input) {
    const tocsin_failure cut = {TOCSIN_ERROR_IO, "the file is shorter than it was"};
    const tocsin_failure *failure = tocsin_reader_failure(input.reader);
    parser->failure = failure ? *failure : cut;
    return TOCSIN_XML_UNREAD;
}

/* Says why expat did not come to the end. */
static tocsin_xml_outcome explain(tocsin_xml_parser *parser, tocsin_xml_input input) {
    if (!goes_on(parser))
        return parser->outcome;
    const enum XML_Error error = XML_GetErrorCode(parser->expat);
    if (error == XML_ERROR_NO_MEMORY)
        return fail_memory(parser);
    if (error == XML_ERROR_NO_ELEMENTS && !parser->open[0][0])
        return TOCSIN_XML_EMPTY;
    const char *cause = XML_ErrorString(error), *advice = "";
    if (parser->depth && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS)) {
        parser->unclosed = parser->open[parser->depth - 1];
        tocsin_failure_set(&parser->failure, TOCSIN_ERROR_DATA, "%s: <%s> is not closed",
                           error == XML_ERROR_TAG_MISMATCH ? cause : "the file ends early", parser->unclosed);
        return TOCSIN_XML_MALFORMED;
    }
    if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
        advice = "; save the file as UTF-8, and declare that or no encoding";
    } else if (error == XML_ERROR_INVALID_TOKEN) {
        if (XML_GetCurrentByteIndex(parser->expat) > 0 &&
            ends_in_comment_with_hyphens(input, tocsin_xml_offset_bytes(parser)))
            cause = "a comment may not hold \"--\" before the \"-->\" that ends it, nor another comment";
        else
            advice = "; a value needs plain quotes, & is written &amp;, and a file that is not UTF-8 must declare its "
                     "encoding";
    }
    tocsin_failure_set(&parser->failure, TOCSIN_ERROR_DATA, "%s%s", cause, advice);
    return TOCSIN_XML_MALFORMED;
}

/* The head, and then all the rest at once: expat would scan a long token again for every small piece of it. */
static tocsin_xml_outcome feed(tocsin_xml_parser *parser, tocsin_xml_input input, char *head, size_t head_bytes,
                               uint64_t bytes) {
    if (!read_exactly(input, 0, head, head_bytes))
        return fail_read(parser, input);
    if (!set_encoding(parser, head, head_bytes))
        return fail_memory(parser);
    if (!parser->kind->is_strict)
        skip_blank_lines(parser, head, head_bytes);
    const size_t skipped = parser->skipped_bytes;
    if (XML_Parse(parser->expat, head + skipped, (int)(head_bytes - skipped), bytes == head_bytes) != XML_STATUS_OK)
        return explain(parser, input);
    if (bytes == head_bytes)
        return TOCSIN_XML_WHOLE;
    if (bytes > (uint64_t)parser->kind->most_megabytes << 20) {
        tocsin_failure_set(&parser->failure, TOCSIN_ERROR_DATA, "the file is larger than %u MB",
                           parser->kind->most_megabytes);
        return TOCSIN_XML_TOO_LARGE;
    }
    parser->bulk_bytes = bytes;
    const int rest_bytes = (int)(bytes - head_bytes);
    void *rest = XML_GetBuffer(parser->expat, rest_bytes);
    if (!rest)
        return fail_memory(parser);
    if (!read_exactly(input, head_bytes, rest, (size_t)rest_bytes))
        return fail_read(parser, input);
    return XML_ParseBuffer(parser->expat, rest_bytes, true) == XML_STATUS_OK ? TOCSIN_XML_WHOLE
                                                                             : explain(parser, input);
}

tocsin_xml_outcome tocsin_xml_parse(tocsin_xml_parser *parser, tocsin_xml_input input, const tocsin_xml_kind *kind,
                                    void *user) {
    TOCSIN_ASSERT(kind->most_megabytes <= TOCSIN_XML_MOST_MEGABYTES);
    XML_Parser expat = parser->expat;
    if (expat)
        XML_ParserReset(expat, NULL);
    else
        expat = XML_ParserCreate(NULL);
    *parser = (tocsin_xml_parser){.outcome = TOCSIN_XML_WHOLE, .expat = expat, .kind = kind, .user = user};
    if (!expat)
        return parser->outcome = fail_memory(parser);
    XML_SetUserData(expat, parser);
    XML_SetElementHandler(expat, on_start, on_end);
    XML_SetCharacterDataHandler(expat, on_text);
    XML_SetXmlDeclHandler(expat, on_declaration);
    XML_SetStartDoctypeDeclHandler(expat, on_doctype);

    char head[HEAD_BYTES];
    const uint64_t bytes = input.reader ? tocsin_reader_bytes(input.reader) : input.bytes;
    const size_t head_bytes = (size_t)TOCSIN_MIN(bytes, sizeof head);
    parser->outcome = feed(parser, input, head, head_bytes, bytes);
    for (const char *const *root = kind->roots; parser->outcome == TOCSIN_XML_MALFORMED && *root; root++)
        parser->is_of_kind = parser->is_of_kind || mentions(*root, head, head_bytes);
    return parser->outcome;
}

void tocsin_xml_parser_free(tocsin_xml_parser *parser) {
    XML_ParserFree(parser->expat);
    parser->expat = NULL;
}

/* ---- Places ---- */

tocsin_location tocsin_xml_locate(const tocsin_xml_parser *parser, const char *file) {
    if (parser->stopped_at.line)
        return (tocsin_location){file, parser->stopped_at.line, parser->stopped_at.column};
    return (tocsin_location){file, (uint32_t)XML_GetCurrentLineNumber(parser->expat) + parser->skipped_lines,
                             (uint32_t)XML_GetCurrentColumnNumber(parser->expat) + 1};
}

size_t tocsin_xml_offset_bytes(const tocsin_xml_parser *parser) {
    return parser->skipped_bytes + (size_t)XML_GetCurrentByteIndex(parser->expat);
}

size_t tocsin_xml_length_bytes(const tocsin_xml_parser *parser) {
    return (size_t)XML_GetCurrentByteCount(parser->expat);
}

tocsin_xml_tag_cursor tocsin_xml_open_tag(const tocsin_xml_parser *parser, const char *file) {
    int offset = 0, bytes = 0;
    const unsigned char *input = (const unsigned char *)XML_GetInputContext(parser->expat, &offset, &bytes);
    return (tocsin_xml_tag_cursor){input ? input + offset : NULL, input ? input + bytes : NULL, parser->encoding,
                                   tocsin_xml_locate(parser, file)};
}

#else

/* Nothing parses a file in this build, so these only let the readers link. */

bool tocsin_xml_is_supported(void) {
    return false;
}

tocsin_xml_outcome tocsin_xml_parse(tocsin_xml_parser *parser, tocsin_xml_input input, const tocsin_xml_kind *kind,
                                    void *user) {
    (void)input, (void)kind, (void)user;
    tocsin_failure_set(&parser->failure, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_XML_UNSUPPORTED_ERROR);
    return parser->outcome = TOCSIN_XML_UNREAD;
}

void tocsin_xml_parser_free(tocsin_xml_parser *parser) {
    (void)parser;
}

tocsin_location tocsin_xml_locate(const tocsin_xml_parser *parser, const char *file) {
    (void)parser;
    return TOCSIN_IN_FILE(file);
}

size_t tocsin_xml_offset_bytes(const tocsin_xml_parser *parser) {
    (void)parser;
    return 0;
}

size_t tocsin_xml_length_bytes(const tocsin_xml_parser *parser) {
    (void)parser;
    return 0;
}

tocsin_xml_tag_cursor tocsin_xml_open_tag(const tocsin_xml_parser *parser, const char *file) {
    return (tocsin_xml_tag_cursor){.where = tocsin_xml_locate(parser, file)};
}

#endif

static bool is_utf8(tocsin_xml_encoding encoding) {
    return encoding.unit_bytes == 1 && (encoding.has_utf8_mark || !encoding.declares_other);
}

/* The next character if it is ASCII, and 0 at the end. */
static char peek(const tocsin_xml_tag_cursor *cursor) {
    if (!cursor->at || cursor->at + cursor->encoding.unit_bytes > cursor->end)
        return 0;
    const unsigned char low = cursor->at[cursor->encoding.low_byte];
    return (char)(low > 127 || (cursor->encoding.unit_bytes == 2 && cursor->at[!cursor->encoding.low_byte]) ? '?'
                                                                                                            : low);
}

static void advance(tocsin_xml_tag_cursor *cursor) {
    const char passed = peek(cursor);
    if (!passed)
        return;
    cursor->where.column += !is_utf8(cursor->encoding) || (*cursor->at & 0xC0) != 0x80;
    cursor->at += cursor->encoding.unit_bytes;
    if (passed == '\n' || (passed == '\r' && peek(cursor) != '\n')) {
        cursor->where.line++;
        cursor->where.column = 1;
    }
}

tocsin_location tocsin_xml_next_attribute(tocsin_xml_tag_cursor *cursor) {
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
