#include "formats/zero_ad/placeholders.h"

#include "bank/words.h"
#include "base/unicode.h"

#include <string.h>

enum {
    MOST_KEY_BYTES = 64,
    MOST_PATTERNS = 4096, /* different names with placeholders */
    MOST_NAMES = 1024,    /* the groups that one of them may stand for */
    /* Placeholders side by side can split a name in very many ways, so a source has only so many tries. */
    MOST_STEPS = 1 << 24,
};

tocsin_placeholders tocsin_placeholders_start(const tocsin_mod *mod) {
    return (tocsin_placeholders){.mod = mod, .keys = {"lang", "phenotype"}, .count = 2};
}

void tocsin_placeholders_free(tocsin_placeholders *placeholders) {
    tocsin_map_free(tocsin_source_context(placeholders->mod->source), &placeholders->patterns);
}

/* Earlier releases of the game had {gender} where it now has {phenotype}. */
const char *tocsin_placeholder_fallback(const char *key) {
    static const char *const fallbacks[][2] = {{"lang", "greek"}, {"phenotype", "default"}, {"gender", "male"}};
    for (size_t i = 0; i < TOCSIN_COUNT(fallbacks); i++)
        if (tocsin_name_equals(key, fallbacks[i][0]))
            return fallbacks[i][1];
    return NULL;
}

static bool is_word_byte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-' ||
           (unsigned char)c >= 0x80;
}

/* The key of the placeholder that the text begins with. Its length is 0 if there is none. */
static tocsin_span key_at(const char *text) {
    if (*text != '{')
        return (tocsin_span){text, 0};
    size_t length = 0;
    while (length < MOST_KEY_BYTES && is_word_byte(text[1 + length]))
        length++;
    return (tocsin_span){text + 1, text[1 + length] == '}' ? length : 0};
}

/* Its place among the keys, or their count. */
static size_t find_key(const tocsin_placeholders *placeholders, tocsin_span key) {
    size_t at = key.length ? 0 : placeholders->count;
    while (at < placeholders->count &&
           tocsin_folded_compare(key.text, key.length, placeholders->keys[at], strlen(placeholders->keys[at])) != 0)
        at++;
    return at;
}

void tocsin_placeholders_add(tocsin_placeholders *placeholders, const tocsin_tag *event) {
    tocsin_source *source = placeholders->mod->source;
    for (const char *brace = strchr(event->text, '{'); brace; brace = strchr(brace + 1, '{')) {
        const tocsin_span key = key_at(brace);
        if (!key.length || find_key(placeholders, key) < placeholders->count)
            continue;
        if (placeholders->count == TOCSIN_MOST_PLACEHOLDERS) {
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, event->where,
                                 "the templates have more than %d different placeholders", TOCSIN_MOST_PLACEHOLDERS);
            return;
        }
        placeholders->keys[placeholders->count++] = tocsin_foreign_text(source, key.text, key.length);
    }
}

/* Some plain text, and the placeholder after it. The last piece of a name has none. */
typedef struct piece {
    struct piece *next;
    const char *text;
    size_t length, key;
} piece;

/* NULL if there is no memory. */
static const piece *split(const tocsin_placeholders *placeholders, const char *text) {
    tocsin_source *source = placeholders->mod->source;
    piece *first = NULL, **link = &first;
    for (const char *at = text;; at++) {
        const tocsin_span key = key_at(at);
        const size_t index = find_key(placeholders, key), length = (size_t)(at - text);
        if (*at && index == placeholders->count)
            continue;
        const piece made = {NULL, tocsin_foreign_text(source, text, length), length, index};
        *link = tocsin_arena_copy(tocsin_source_scratch(source), &made, 1, sizeof made);
        if (!*link || !*at)
            return *link ? first : NULL;
        link = &(*link)->next;
        at += key.length + 1;
        text = at + 1;
    }
}

typedef struct matching {
    tocsin_placeholders *placeholders;
    const char *group, *group_end;
    tocsin_span values[TOCSIN_MOST_PLACEHOLDERS];
    tocsin_filled_name **link;
    size_t found;
} matching;

static bool is_over_limit(const matching *job) {
    return job->found > MOST_NAMES || job->placeholders->steps > MOST_STEPS;
}

static void add_name(matching *job) {
    tocsin_source *source = job->placeholders->mod->source;
    if (++job->found > MOST_NAMES)
        return;
    tocsin_filled_name made = {.group = job->group, .when = ""};
    for (size_t i = 0; i < job->placeholders->count; i++)
        if (job->values[i].length)
            made.when = TOCSIN_JOIN(source, made.when, *made.when ? " " : "", job->placeholders->keys[i], "=",
                                    tocsin_foreign_text(source, job->values[i].text, job->values[i].length));
    *job->link = tocsin_arena_copy(tocsin_source_scratch(source), &made, 1, sizeof made);
    if (*job->link)
        job->link = &(*job->link)->next;
}

/* Each placeholder takes one word, and the same one wherever it comes again. Every way to fit counts, since
 * "{civ}_{rank}" cannot tell which of two underscores is its own. */
static void match(matching *job, const piece *wanted, const char *name) {
    for (;; wanted = wanted->next) {
        job->placeholders->steps += 1 + wanted->length;
        name = tocsin_name_after(name, wanted->text);
        if (name && !wanted->next && !*name)
            add_name(job);
        if (!name || !wanted->next)
            return;
        const tocsin_span known = job->values[wanted->key];
        if (!known.length)
            break;
        job->placeholders->steps += known.length;
        bool is_whole = false;
        name = tocsin_folded_skip(name, (size_t)(job->group_end - name), known.text, known.length, &is_whole);
        if (!name || !is_whole)
            return;
    }
    for (size_t length = 1; is_word_byte(name[length - 1]) && !is_over_limit(job); length++) {
        job->values[wanted->key] = (tocsin_span){name, length};
        if ((name[length] & 0xC0) != 0x80) /* not in the middle of a letter */
            match(job, wanted->next, name + length);
    }
    job->values[wanted->key].length = 0;
}

static void find_names(tocsin_placeholders *placeholders, const tocsin_tag *event, tocsin_name_pattern *result) {
    const tocsin_mod *mod = placeholders->mod;
    tocsin_source *source = mod->source;
    const piece *pieces = split(placeholders, event->text);
    if (!pieces)
        return;
    size_t count = 0;
    const tocsin_file *const *files =
        tocsin_mod_list(mod, TOCSIN_WITH_EARLIER, TOCSIN_JOIN(source, "audio/", pieces->text), &count);
    matching job = {.placeholders = placeholders, .link = &result->names};
    for (size_t i = 0; i < count && !is_over_limit(&job); i++) {
        const size_t found = job.found;
        job.group = tocsin_mod_path_in(mod, "audio/", files[i]);
        job.group_end = job.group + strlen(job.group);
        if (tocsin_source_find(source, TOCSIN_WITH_EARLIER, TOCSIN_ELEMENT_GROUP, job.group))
            match(&job, pieces, job.group);
        result->has_own_group |=
            job.found > found && tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_GROUP, job.group);
    }
    if (job.found > MOST_NAMES)
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, event->where, "\"%s\" matches more than %d groups",
                             event->text, MOST_NAMES);
    else if (is_over_limit(&job))
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, event->where,
                             "\"%s\" is not filled in, since the placeholders have too many ways to split a name",
                             event->text);
}

const tocsin_name_pattern *tocsin_placeholders_expand(tocsin_placeholders *placeholders, const tocsin_tag *event) {
    tocsin_source *source = placeholders->mod->source;
    if (!strchr(event->text, '{'))
        return NULL;
    tocsin_name_pattern *known = tocsin_map_get(&placeholders->patterns, event->text);
    if (!known && placeholders->patterns.count == MOST_PATTERNS) {
        tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, event->where,
                             "more than %d different names have placeholders", MOST_PATTERNS);
    } else if (!known) {
        known = tocsin_arena_allocate(tocsin_source_scratch(source), 1, sizeof *known);
        if (!known)
            return NULL;
        find_names(placeholders, event, known);
        if (!tocsin_map_put(tocsin_source_context(source), &placeholders->patterns, event->text, known))
            tocsin_source_out_of_memory(source);
    }
    return known;
}
