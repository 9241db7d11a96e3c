/* The one user of expat. Every kind of XML file gets the same encodings, the same bounds and the same words for a file
 * that is broken. A parser belongs to one thread at a time. */
#ifndef TOCSIN_FORMATS_XML_PARSER_H
#define TOCSIN_FORMATS_XML_PARSER_H

#include "base/report.h"
#include "files/files.h"

#define TOCSIN_XML_MOST_DEPTH 64
#define TOCSIN_XML_MOST_MEGABYTES 64
#define TOCSIN_XML_NAME_BYTES 48

/* The warning for a file that ends before any element. */
#define TOCSIN_XML_EMPTY_WARNING "the file is empty, so it defines nothing"
#define TOCSIN_XML_UNSUPPORTED_ERROR "this build lacks expat, and cannot read XML"

/* A kind of file, and what reads it. A handler returns false to stop the parse, and none is called after that. */
typedef struct tocsin_xml_kind {
    const char *const *roots; /* up to a NULL; a file with another root is not of this kind */
    uint32_t most_megabytes;
    /* `attributes` is a name, a value, and so on up to a NULL. */
    bool (*start)(void *user, const char *name, const char **attributes);
    bool (*text)(void *user, const char *text, size_t length); /* one text may come in many pieces */
    bool (*end)(void *user);
    bool is_strict; /* blank lines before the declaration are an error, as they are to the game that owns the format */
} tocsin_xml_kind;

/* A reader; or, if that is NULL, bytes in memory. */
typedef struct tocsin_xml_input {
    tocsin_reader *reader;
    const char *text;
    size_t bytes;
} tocsin_xml_input;

typedef enum tocsin_xml_outcome {
    TOCSIN_XML_WHOLE,
    TOCSIN_XML_EMPTY,     /* it ends before any element */
    TOCSIN_XML_FOREIGN,   /* its root is of another kind */
    TOCSIN_XML_STOPPED,   /* by a handler */
    TOCSIN_XML_MALFORMED, /* `failure` says how, and tocsin_xml_locate where */
    TOCSIN_XML_TOO_LARGE, /* `failure` gives the limit */
    TOCSIN_XML_UNREAD,    /* `failure` says why: the disk, or no memory */
} tocsin_xml_outcome;

typedef struct tocsin_xml_encoding {
    size_t unit_bytes; /* 2 in UTF-16 */
    size_t low_byte;   /* the place in a unit of the byte that holds ASCII */
    bool has_utf8_mark;
    bool declares_other; /* than UTF-8. A byte order mark goes over that */
} tocsin_xml_encoding;

/* All zeroes is a new one. It may read one file after another. Only parser.c writes it. */
typedef struct tocsin_xml_parser {
    /* What is known of the last file, for the handlers and the caller to read. */
    tocsin_xml_outcome outcome;
    tocsin_failure failure;
    tocsin_xml_encoding encoding;
    bool is_of_kind;          /* it has one of the roots, or breaks before its root and shows a sign of one */
    const char *foreign_root; /* for TOCSIN_XML_FOREIGN, cut to TOCSIN_XML_NAME_BYTES */
    const char *unclosed;     /* the element that was left open, if that is how the file is malformed; else NULL */
    uint64_t bulk_bytes;      /* its size, if more than its head had to be read; else 0 */
    size_t depth;             /* the elements round the present tag; in a text, round that */

    struct XML_ParserStruct *expat;
    const tocsin_xml_kind *kind;
    void *user;
    size_t skipped_bytes;
    uint32_t skipped_lines;
    tocsin_location stopped_at;
    char open[TOCSIN_XML_MOST_DEPTH][TOCSIN_XML_NAME_BYTES];
} tocsin_xml_parser;

/* False in a build without expat, where every parse gives TOCSIN_XML_UNREAD. */
bool tocsin_xml_is_supported(void);

/* A file may be in UTF-8, UTF-16, Latin-1 or windows-1252. Its DOCTYPE may declare nothing. Only the head of a file of
 * another kind is read. */
tocsin_xml_outcome tocsin_xml_parse(tocsin_xml_parser *parser, tocsin_xml_input input, const tocsin_xml_kind *kind,
                                    void *user);
void tocsin_xml_parser_free(tocsin_xml_parser *parser);

/* In a handler, where its tag or text begins; after the parse, where that ended. */
tocsin_location tocsin_xml_locate(const tocsin_xml_parser *parser, const char *file);

/* The rest are for a handler. */

/* Where its tag begins in the file, and how long that is. The end of `<a/>` has no length. */
size_t tocsin_xml_offset_bytes(const tocsin_xml_parser *parser);
size_t tocsin_xml_length_bytes(const tocsin_xml_parser *parser);

/* Walks the bytes of a start tag, to find the places of its attributes. */
typedef struct tocsin_xml_tag_cursor {
    const unsigned char *at, *end;
    tocsin_xml_encoding encoding;
    tocsin_location where;
} tocsin_xml_tag_cursor;

tocsin_xml_tag_cursor tocsin_xml_open_tag(const tocsin_xml_parser *parser, const char *file);
tocsin_location tocsin_xml_next_attribute(tocsin_xml_tag_cursor *cursor);

#endif
