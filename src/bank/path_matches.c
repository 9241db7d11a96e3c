#include "bank/path_matches.h"

#include "files/extensions.h"

#include <stdlib.h>
#include <string.h>

enum {
    STAR_WILDCARD = -1,
    STAR_NUMBER = -2,
    STAR_LANGUAGE = -3,

    MOST_TRIES = 16384, /* for one file */
    TRIES_IN_STEP = 16,

    FEW_FILES = 64,
    STEPS_TO_INDEX_FILE = 64, /* about what it costs, so an index is made once it would have paid for itself */
};

/* ---- Forms ---- */

static int star_of(tocsin_path_form *form, tocsin_span name) {
    const uint64_t key = tocsin_name_hash(name.text, name.length);
    if (name.length == 1 && *name.text == 'n')
        return STAR_NUMBER;
    if (key == tocsin_language_term(0).key) {
        form->has_language = true;
        return STAR_LANGUAGE;
    }
    uint32_t place = 0;
    while (place < form->key_count && form->keys[place] != key)
        place++;
    form->keys[place] = key;
    form->key_count += place == form->key_count;
    return (int)place;
}

bool tocsin_path_form_read(const char *text, tocsin_path_form *form) {
    form->has_wildcards = tocsin_is_pattern(text);
    form->has_language = false;
    form->key_count = form->star_count = 0;
    const char *extension = form->has_wildcards ? NULL : tocsin_path_audio_extension(text);
    form->extension = extension ? extension : text + strlen(text);
    tocsin_span key;
    bool has_key = tocsin_path_next_key(text, &key);
    size_t length = 0;
    for (; text < form->extension && length + 1 < sizeof form->pattern; text++) {
        const bool is_key = has_key && text + 1 == key.text;
        form->pattern[length++] = (char)(is_key ? '*' : *text == '\\' ? '/' : *text);
        if (!is_key && *text != '*')
            continue;
        if (form->star_count == TOCSIN_MAX_PATH_GAPS)
            return false;
        form->stars[form->star_count++] = is_key ? star_of(form, key) : STAR_WILDCARD;
        if (is_key) {
            text = key.text + key.length;
            has_key = tocsin_path_next_key(text, &key);
        }
    }
    form->pattern[length] = '\0';
    return true;
}

void tocsin_path_form_widen(const tocsin_path_form *form, char pattern[TOCSIN_MAX_TEXT_BYTES]) {
    size_t length = strcspn(form->pattern, "*?");
    memcpy(pattern, form->pattern, length);
    for (const char *at = form->pattern + length; at && length + 2 < TOCSIN_MAX_TEXT_BYTES; at = strchr(at + 1, '/')) {
        if (*at == '/')
            pattern[length++] = '/';
        pattern[length++] = '*';
    }
    pattern[length] = '\0';
}

/* ---- One file ---- */

typedef struct matching {
    tocsin_linker *linker;
    const tocsin_path_form *form;
    const tocsin_file *const *files;
    tocsin_location where;
    tocsin_match_list *found;
    size_t place;
    tocsin_span stars[TOCSIN_MAX_PATH_GAPS];
    char known[TOCSIN_MAX_TEXT_BYTES]; /* how the paths begin that are being looked at */
} matching;

/* A key has a value, and the same one wherever it stands. */
static bool take_value(uint64_t *value, tocsin_span span) {
    const uint64_t before = *value;
    *value = tocsin_name_hash(span.text, span.length);
    return span.length && (!before || before == *value);
}

static void note_match(void *user) {
    matching *job = user;
    const tocsin_path_form *form = job->form;
    tocsin_path_match match = {.file = job->files[job->place], .place = job->place};
    uint64_t values[TOCSIN_MAX_PATH_GAPS] = {0};
    for (uint32_t i = 0; i < form->star_count; i++) {
        const tocsin_span span = job->stars[i];
        const int star = form->stars[i];
        if (star == STAR_NUMBER
                ? span.length != 1 || *span.text != '1'
                : star != STAR_WILDCARD && !take_value(star < 0 ? &match.language : &values[star], span))
            return;
        match.number = star == STAR_NUMBER && !match.number ? span.text : match.number;
        match.spelling = star == STAR_LANGUAGE ? span : match.spelling;
    }
    for (uint32_t i = 0; i < form->key_count; i++)
        match.values = tocsin_values_add(match.values, values[i]);
    if (tocsin_link_spend(job->linker, (tocsin_cost){1, sizeof match}, job->where))
        tocsin_link_granted(job->linker, TOCSIN_PUSH(job->linker->context, *job->found, match));
}

static void match_file(matching *job, size_t place) {
    const char *path = job->files[place]->path, *pattern = job->form->pattern;
    tocsin_splitting splitting = {job->stars, path + tocsin_audio_stem_length(path), MOST_TRIES, note_match, job};
    job->place = place;
    tocsin_name_split(&splitting, pattern, path);
    if (*splitting.end && job->form->has_wildcards && strchr(pattern, '.')) {
        splitting.end = path + strlen(path);
        tocsin_name_split(&splitting, pattern, path);
    }
    tocsin_link_spend(job->linker, tocsin_cost_of(1 + (MOST_TRIES - splitting.tries_left) / TRIES_IN_STEP, 0),
                      job->where);
}

/* ---- Narrowing ----
 *
 * Thousands of lines may each have a definition such as `speech/{language}/halt`. To try each on every file would take
 * the square of that, so the plain parts of a path are found by bisection, a folder at a time. */

static bool lies_before(const char *path, const char *known, bool is_past) {
    return tocsin_name_compare(path, known) < 0 || (is_past && tocsin_name_starts(path, known));
}

/* The first of those files that begins as `known` does, or with `is_past` the one after the last. */
static size_t bisect(const matching *job, size_t first, size_t end, bool is_past) {
    while (first < end) {
        const size_t middle = first + (end - first) / 2;
        if (lies_before(job->files[middle]->path, job->known, is_past))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* How much of a path its first so many folders are; 0 if it has fewer. */
static size_t folders_length(const char *path, size_t count) {
    const char *at = path;
    for (; at && count; count--)
        at = (at = strchr(at, '/')) ? at + 1 : NULL;
    return at ? (size_t)(at - path) : 0;
}

/* The files all begin with the first `length` bytes of `known`, for which the pattern up to `rest` stands. */
static void narrow(matching *job, size_t first, size_t end, size_t length, const char *rest) {
    const size_t plain_length = strcspn(rest, "*?");
    if (!tocsin_span_copy((tocsin_span){rest, plain_length}, job->known + length, sizeof job->known - length))
        return;
    first = bisect(job, first, end, false);
    end = bisect(job, first, end, true);
    const char *slash = strchr(rest + plain_length, '/');
    size_t depth = 0;
    for (const char *at = job->form->pattern; slash && at <= slash; at++)
        depth += *at == '/';
    while (first < end && tocsin_link_spend(job->linker, tocsin_cost_of(slash ? 8 + depth : 0, 0), job->where)) {
        const char *path = job->files[first]->path;
        const size_t folder_length = slash ? folders_length(path, depth) : 0;
        if (!folder_length || !tocsin_span_copy((tocsin_span){path, folder_length}, job->known, sizeof job->known)) {
            match_file(job, first++);
            continue;
        }
        const size_t next = bisect(job, first + 1, end, true);
        narrow(job, first, next, folder_length, slash + 1);
        first = next;
    }
}

/* ---- The index ----
 *
 * Narrowing cannot use what follows a key within one name, as in `speech/{language}_halt`. Where many such paths share
 * a folder, they look that text up in a suffix array of its files. */

typedef struct tocsin_path_tail {
    const char *text; /* a file's path, from one of its characters on */
    size_t place;
} path_tail;

static int compare_tails(const void *left, const void *right) {
    return tocsin_name_compare(((const path_tail *)left)->text, ((const path_tail *)right)->text);
}

static void make_index(const matching *job, size_t count, tocsin_path_index *index) {
    size_t depth = 0, most = 0;
    for (const char *at = job->form->pattern; *at && *at != '*' && *at != '?'; at++)
        depth += *at == '/';
    for (size_t i = 0; i < count; i++) {
        const char *path = job->files[i]->path;
        const size_t length = strlen(path + folders_length(path, depth));
        if (!tocsin_link_spend(job->linker, tocsin_cost_of(length * (2 + length / 64), 0), job->where))
            return;
        most += length;
    }
    index->tails = tocsin_arena_allocate(&job->linker->scratch, most, sizeof *index->tails);
    if (!index->tails)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *path = job->files[i]->path;
        for (const char *at = path + folders_length(path, depth); *at; at++)
            index->tails[index->tail_count++] = (path_tail){at, i};
    }
    qsort(index->tails, index->tail_count, sizeof *index->tails, compare_tails);
}

/* As bisect. */
static size_t bisect_tails(const matching *job, const tocsin_path_index *index, bool is_past) {
    size_t first = 0;
    for (size_t end = index->tail_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (lies_before(index->tails[middle].text, job->known, is_past))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Tries the files that hold the rarest of the texts that follow the pattern's wildcards. False if none is rare. */
static bool match_by_index(matching *job, size_t count, const tocsin_path_index *index) {
    size_t first = 0, fewest = count;
    for (const char *at = strpbrk(job->form->pattern, "*?"); at; at = strpbrk(at + 1, "*?")) {
        const tocsin_span text = {at + 1, strcspn(at + 1, "*?")};
        if (!text.length || !tocsin_span_copy(text, job->known, sizeof job->known) ||
            !tocsin_link_spend(job->linker, tocsin_cost_of(8, 0), job->where))
            continue;
        const size_t from = bisect_tails(job, index, false), hits = bisect_tails(job, index, true) - from;
        first = hits < fewest ? from : first;
        fewest = hits < fewest ? hits : fewest;
    }
    for (size_t i = 0; fewest < count && i < fewest && !job->linker->exhausted; i++)
        match_file(job, index->tails[first + i].place);
    return fewest < count;
}

/* ---- All files ---- */

static int compare_matches(const void *left, const void *right) {
    const tocsin_path_match *a = left, *b = right;
    if (a->values != b->values)
        return a->values < b->values ? -1 : 1;
    if (a->language != b->language)
        return a->language < b->language ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

void tocsin_path_form_match(tocsin_linker *linker, const tocsin_path_form *form, const tocsin_file *const *files,
                            size_t count, tocsin_path_index *index, tocsin_location where, tocsin_match_list *found) {
    matching job = {.linker = linker, .form = form, .files = files, .where = where, .found = found};
    if (!count)
        return;
    if (!index->tails && index->steps > (uint64_t)STEPS_TO_INDEX_FILE * count && count > FEW_FILES)
        make_index(&job, count, index);
    const uint32_t steps_before = linker->spent.steps;
    if (!index->tails || !match_by_index(&job, count, index))
        narrow(&job, 0, count, 0, form->pattern);
    index->steps += linker->spent.steps - steps_before;
    if (!found->count)
        return;
    qsort(found->items, found->count, sizeof *found->items, compare_matches);
    /* Wildcards may share a name out in several ways that leave the keys the same, and the index may give a file twice.
     */
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++)
        if (compare_matches(&found->items[kept - 1], &found->items[i]))
            found->items[kept++] = found->items[i];
    found->count = kept;
}
