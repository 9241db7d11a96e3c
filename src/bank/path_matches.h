/* The files that a path with a `{key}` could mean, and the values that each stands for. For the thread that links. */
#ifndef TOCSIN_BANK_PATH_MATCHES_H
#define TOCSIN_BANK_PATH_MATCHES_H

#include "bank/linker.h"

/* A path with each key and `{n}` turned into a `*`. */
typedef struct tocsin_path_form {
    char pattern[TOCSIN_MAX_TEXT_BYTES];
    const char *extension; /* that was written, and has been left out of `pattern`; or "" */
    bool has_wildcards, has_language;
    uint32_t key_count, star_count;
    uint64_t keys[TOCSIN_MAX_PATH_GAPS]; /* as in tocsin_written_path */
    int stars[TOCSIN_MAX_PATH_GAPS]; /* what each stands for: a place in `keys`, or one of the kinds in the source */
} tocsin_path_form;

/* False if it has too many keys and wildcards. `text` must outlast the form. */
bool tocsin_path_form_read(const char *text, tocsin_path_form *form);

/* A wider pattern that many lines of one folder share, so that they are all served by one listing. */
void tocsin_path_form_widen(const tocsin_path_form *form, char pattern[TOCSIN_MAX_TEXT_BYTES]);

typedef struct tocsin_path_match {
    const tocsin_file *file;
    uint64_t values, language;
    tocsin_span spelling; /* of the language */
    const char *number;   /* where the file's path has the 1 of a `{n}`; or NULL */
    size_t place;         /* of the file, among those offered */
} tocsin_path_match;

typedef TOCSIN_ARRAY(tocsin_path_match) tocsin_match_list;

/* What the paths that share a wider pattern keep for one another, in the linker's scratch memory. It begins as zeroes.
 */
typedef struct tocsin_path_index {
    uint64_t steps; /* that they have taken */
    struct tocsin_path_tail *tails;
    size_t tail_count;
} tocsin_path_index;

/* Adds one match for each way in which a file fits, in order of values, language and place. `files` are those of the
 * wider pattern, in name order, and `index` is theirs. */
void tocsin_path_form_match(tocsin_linker *linker, const tocsin_path_form *form, const tocsin_file *const *files,
                            size_t count, tocsin_path_index *index, tocsin_location where, tocsin_match_list *found);

#endif
