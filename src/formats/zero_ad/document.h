/* 0 A.D.'s XML files as small trees. A game has thousands, so one parser serves them all and keeps only what is asked
 * for. */
#ifndef TOCSIN_FORMATS_ZERO_AD_DOCUMENT_H
#define TOCSIN_FORMATS_ZERO_AD_DOCUMENT_H

#include "bank/definitions.h"

typedef struct tocsin_tag {
    struct tocsin_tag *next, *children;
    const char *name;
    const char *text;        /* without the blanks round it; "" if it has children */
    const char **attributes; /* name, value, and so on up to a NULL */
    tocsin_location where;
} tocsin_tag;

typedef struct tocsin_document_kind {
    const char *const *roots; /* up to a NULL; a file with another root is not of this kind */
    /* Down to this depth, where the root's children are at 1, any element not in `kept` is left out with all that it
     * holds. */
    uint32_t filtered_depth;
    const char *const *kept;
} tocsin_document_kind;

typedef struct tocsin_document_parser tocsin_document_parser;

/* NULL if memory is refused, which fails the load, or if this build cannot read XML. */
tocsin_document_parser *tocsin_document_parser_create(tocsin_source *source);
void tocsin_document_parser_destroy(tocsin_document_parser *parser);

/* Builds the tree in `arena`. NULL for a file of another kind, and for a broken or empty one, which is reported.
 * `*is_of_kind`, if given, tells the two apart; a file that ends or breaks before its root, and shows no sign of one,
 * then counts as another kind. */
const tocsin_tag *tocsin_document_read(tocsin_document_parser *parser, const tocsin_file *file,
                                       const tocsin_document_kind *kind, tocsin_arena *arena, bool *is_of_kind);

/* The first of that name, or NULL. `tag` may be NULL. */
const tocsin_tag *tocsin_tag_child(const tocsin_tag *tag, const char *name);
const char *tocsin_tag_attribute(const tocsin_tag *tag, const char *name);

/* Reads `text`, which `what` names in the error if it is no number. `*number` is then left as it was. */
bool tocsin_tag_number(tocsin_source *source, const tocsin_tag *tag, const char *what, const char *text,
                       double *number);

#endif
