/* What the readers of other games' text formats share. */
#ifndef TOCSIN_FORMATS_FOREIGN_H
#define TOCSIN_FORMATS_FOREIGN_H

#include "bank/definitions.h"

/* These two make texts that last until the load ends. If memory is refused they give "", and the load fails. */
const char *tocsin_foreign_text(tocsin_source *source, const char *text, size_t length);
/* `parts` ends with NULL. */
const char *tocsin_foreign_join(tocsin_source *source, const char *const *parts);
#define TOCSIN_JOIN(source, ...) tocsin_foreign_join(source, (const char *const[]){__VA_ARGS__, NULL})

/* How much of a path is its folder, with the last slash. */
size_t tocsin_foreign_folder_length(const char *path);

/* Games skip a sound whose file is missing, and shipped data relies on that. So a load warns once for all of them,
 * and only `check` has an error for each. All zeroes to begin with. */
typedef struct tocsin_missing {
    size_t count;
    const char *first_path;
    tocsin_location first_where;
} tocsin_missing;

typedef struct tocsin_alternative {
    const char *path; /* must last until the load ends */
    tocsin_location where;
    bool present;
} tocsin_alternative;

/* Adds the files of a group or layer. A missing one stays listed, but is never picked while there is another. */
void tocsin_foreign_add_files(tocsin_source *source, tocsin_node *parent, const tocsin_alternative *files, size_t count,
                              tocsin_missing *missing);
void tocsin_foreign_report_missing(tocsin_source *source, const tocsin_missing *missing);

/* For a message, "; did you mean ...?" with the name, or "" for NULL. */
const char *tocsin_foreign_hint(tocsin_source *source, const char *name);
/* The same with the nearest name in the folder of a missing file. Only the first few that are missing get one. */
const char *tocsin_foreign_file_hint(tocsin_source *source, const char *path, size_t how_many_missing);

#endif
