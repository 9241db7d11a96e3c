/* Finds files in a stack of sources, where a later one hides an earlier one of the same path. Any thread. */
#ifndef TOCSIN_BANK_PATHS_H
#define TOCSIN_BANK_PATHS_H

#include "bank/source.h"
#include "bank/words.h"
#include "base/text.h"

typedef TOCSIN_ARRAY(const tocsin_file *) tocsin_file_list;

/* Without a leading `./`. */
const char *tocsin_path_tidy(const char *path);
/* The path of one file as a mount would list it, with single slashes and no `./`. It may be written into `room`. */
const char *tocsin_path_plain(const char *path, char room[TOCSIN_MAX_TEXT_BYTES]);
/* Whether it has a wildcard. */
bool tocsin_is_pattern(const char *name);

/* Whether two paths or names are of one source: a last slash does not count. Never for NULL or "". */
bool tocsin_same_source_path(const char *path, const char *other);
/* How much of the path counts for that. */
size_t tocsin_source_path_length(const char *path);

/* The last dot of an audio file's path; NULL for any other path. */
const char *tocsin_path_audio_extension(const char *path);

/* How much of the first `length` bytes of a path is its folder, with the last slash. */
size_t tocsin_path_folder_length(const char *path, size_t length);

/* `folder` ends with a slash. */
bool tocsin_stack_has_folder(tocsin_stack stack, const char *folder);

/* Each tries the fallbacks of the sources last, and returns NULL if there is none. */
const tocsin_file *tocsin_stack_find(tocsin_stack stack, const char *path);

/* These two search either the sources' own mounts or their fallbacks. The second finds up to two audio files that add
 * only an extension to `stem`, in the last source that has any. `found` must hold NULLs. */
const tocsin_file *tocsin_stack_find_exact(tocsin_stack stack, bool is_fallback, const char *path);
void tocsin_stack_complete(tocsin_stack stack, bool is_fallback, const char *stem, const tocsin_file *found[2]);

/* Merges the two runs, each in name order, that end a list. Of two files with one path, that of the second stays. False
 * with no memory. */
bool tocsin_file_list_join(const tocsin_context *context, tocsin_file_list *list, size_t first, size_t second);

/* Replaces `list` by the files whose paths begin with `prefix` and end with `suffix`, in name order, each path once.
 * False with no memory. */
bool tocsin_stack_list(const tocsin_context *context, tocsin_stack stack, const char *prefix, const char *suffix,
                       tocsin_file_list *list);
/* The same for the fallbacks alone, which that leaves out. */
bool tocsin_stack_list_fallbacks(const tocsin_context *context, tocsin_stack stack, const char *prefix,
                                 tocsin_file_list *list);

/* Whether a name, with any audio extension or without, fits a pattern. `*` and `?` never match a slash. */
bool tocsin_name_matches(const char *pattern, const char *name);
/* The same, but never for a path that is not an audio file's. */
bool tocsin_path_matches(const char *pattern, const char *path);

/* Finds each way in which a name fits a pattern. */
typedef struct tocsin_splitting {
    tocsin_span *stars; /* room for what each `*` of the pattern stands for */
    const char *end;    /* of the name, which is before an ASCII byte */
    size_t tries_left;  /* it gives up when these are spent */
    void (*visit)(void *user);
    void *user;
} tocsin_splitting;

void tocsin_name_split(tocsin_splitting *job, const char *pattern, const char *name);

/* For "did you mean": a search for the audio file that is nearest to a path, which can be done in slices. */
typedef struct tocsin_file_search {
    tocsin_nearest nearest; /* `best` is the path of the nearest so far, or NULL */
    const char *folder;
    size_t folder_length, source, mount;
    const tocsin_file *files; /* what is left of the mount before */
    size_t file_count, files_allowed;
} tocsin_file_search;

/* `path` must last. The search gives up after `most_files`. */
void tocsin_file_search_begin(tocsin_file_search *search, const char *path, size_t most_files);
/* Looks at up to `most_files` more, always of the same stack. True when it is done. */
bool tocsin_file_search_step(tocsin_file_search *search, tocsin_stack stack, size_t most_files);

/* The whole search at once: a file near `path`, or NULL. It examines at most `*budget` files, and takes them from it.
 */
const char *tocsin_stack_nearest(tocsin_stack stack, const char *path, size_t *budget);

#endif
