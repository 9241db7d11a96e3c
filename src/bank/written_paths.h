/* The paths of a layer in which one has a `{key}`. Any thread.
 *
 * The linker finds every file that such a path could mean, and notes the values that each stands for. A play looks its
 * own values up among those. So no value is ever made into a path, and none can lead out of a source. */
#ifndef TOCSIN_BANK_WRITTEN_PATHS_H
#define TOCSIN_BANK_WRITTEN_PATHS_H

#include "bank/bank.h"
#include "bank/words.h"
#include "base/random.h"

/* Keys, wildcards `*` and `{n}` together. */
#define TOCSIN_MAX_PATH_GAPS 8

/* The choices that one set of values stands for. */
typedef struct tocsin_path_run {
    uint64_t values;       /* of all its keys but `language`, by tocsin_values_add */
    uint64_t language;     /* 0 if the path has no such key */
    uint32_t first, count; /* among the layer's choices */
    tocsin_span spelling;  /* of the language */
} tocsin_path_run;

typedef struct tocsin_written_path {
    const char *text;
    tocsin_location where;
    tocsin_terms when;
    uint32_t first, count; /* among the layer's choices */
    const uint64_t *keys;  /* each once, and without `language` */
    uint32_t key_count;
    bool has_language, is_optional;
    const tocsin_path_run *runs; /* in order of `values`, and then of `language` */
    uint32_t run_count;
    const uint64_t *values; /* of each of its choices */
} tocsin_written_path;

static inline uint32_t tocsin_path_key_count(const tocsin_written_path *path) {
    return path->key_count + path->has_language;
}

/* Begin with 0, and add the value of each of `keys`. */
static inline uint64_t tocsin_values_add(uint64_t values, uint64_t value) {
    return tocsin_hash_pair(values, value);
}

/* Finds the next `{key}` or `{n}`, and gives what is between its braces. False if there is none. */
bool tocsin_path_next_key(const char *text, tocsin_span *key);
/* Whether it has one other than `{n}`. */
bool tocsin_path_has_keys(const char *text);

/* The run with those values, in the first of the languages that has one; or NULL. */
const tocsin_path_run *tocsin_path_find_run(const tocsin_written_path *path, uint64_t values,
                                            const tocsin_languages *languages);

/* The path that a choice came from; NULL if the layer has no path with a key. */
const tocsin_written_path *tocsin_layer_path_of(const tocsin_layer *layer, uint32_t choice_index);

/* False for a choice that a `{language}` stands for only in other languages than those, or in a later one of them than
 * has the same line. */
bool tocsin_choice_is_spoken(const tocsin_layer *layer, uint32_t choice_index, const tocsin_languages *languages);

#endif
