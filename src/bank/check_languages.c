/* The lines that a language lacks, where others have them. */
#include "bank/checking.h"
#include "bank/paths.h"
#include "bank/written_paths.h"

#include <string.h>

enum {
    MOST_LANGUAGES = 256, /* that are compared under one folder */
    MOST_LISTED = 8,      /* for one path and language; the rest are counted */
};

/* The languages of all the paths whose `{language}` lies under one folder. */
typedef struct language_set {
    const tocsin_path_run *runs[MOST_LANGUAGES];
    size_t count;
} language_set;

typedef struct language_check {
    tocsin_checking *job;
    tocsin_map sets;     /* by the hash of the folder */
    tocsin_map shortest; /* by file: the run in which it has the shortest language */
    bool (*step)(struct language_check *check, const tocsin_layer *layer, const tocsin_written_path *path);
} language_check;

/* `halt_{language}` also fits "halt_2_en", which another path may show to be "en". */
static bool note_shortest(language_check *check, const tocsin_layer *layer, const tocsin_written_path *path) {
    for (const tocsin_path_run *run = path->runs; run < path->runs + path->run_count; run++) {
        const char *file = layer->choices[run->first].path;
        const tocsin_path_run *other = tocsin_map_get(&check->shortest, file);
        if ((!other || run->spelling.length < other->spelling.length) &&
            !tocsin_map_put(check->job->context, &check->shortest, file, run))
            return false;
    }
    return true;
}

static bool is_meant(const language_check *check, const tocsin_layer *layer, const tocsin_path_run *run) {
    const tocsin_path_run *shortest = tocsin_map_get(&check->shortest, layer->choices[run->first].path);
    return shortest->language == run->language;
}

static uint64_t folder_of(const tocsin_written_path *path) {
    const char *text = path->text;
    tocsin_span key = {text, 0};
    while (tocsin_path_next_key(key.text, &key) &&
           tocsin_name_hash(key.text, key.length) != tocsin_language_term(0).key)
        continue;
    return tocsin_name_hash(text, tocsin_path_folder_length(text, (size_t)(key.text - text)));
}

static bool note_languages(language_check *check, const tocsin_layer *layer, const tocsin_written_path *path) {
    language_set *set = tocsin_map_get_id(&check->sets, folder_of(path));
    if (!set && (!(set = tocsin_arena_allocate(&check->job->arena, 1, sizeof *set)) ||
                 !tocsin_map_put_id(check->job->context, &check->sets, folder_of(path), set)))
        return false;
    for (const tocsin_path_run *run = path->runs; run < path->runs + path->run_count; run++) {
        size_t place = 0;
        while (place < set->count && set->runs[place]->language != run->language)
            place++;
        if (place == set->count && place < MOST_LANGUAGES && is_meant(check, layer, run))
            set->runs[set->count++] = run;
    }
    return true;
}

/* "pt-BR" need hold only what differs from "pt". */
static tocsin_languages with_fallbacks(tocsin_span name) {
    tocsin_languages languages = {0};
    tocsin_languages_add(&languages, name.text, name.length);
    return languages;
}

static void warn_of_language(language_check *check, const tocsin_layer *layer, const tocsin_written_path *path,
                             tocsin_span name) {
    const tocsin_languages languages = with_fallbacks(name);
    const tocsin_path_run *last = NULL;
    size_t count = 0;
    for (const tocsin_path_run *run = path->runs; run < path->runs + path->run_count; run++) {
        if ((last && last->values == run->values) || !is_meant(check, layer, run))
            continue;
        last = run;
        if (!tocsin_path_find_run(path, run->values, &languages) && ++count <= MOST_LISTED)
            tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, path->where,
                                "the language \"%.*s\" lacks a line that \"%.*s\" has: \"%s\"", (int)name.length,
                                name.text, (int)run->spelling.length, run->spelling.text,
                                layer->choices[run->first].path);
    }
    if (count > MOST_LISTED)
        tocsin_checking_say(check->job, TOCSIN_SEVERITY_WARNING, path->where,
                            "the language \"%.*s\" lacks %llu more lines of \"%s\"", (int)name.length, name.text,
                            (unsigned long long)count - MOST_LISTED, path->text);
}

static bool warn(language_check *check, const tocsin_layer *layer, const tocsin_written_path *path) {
    const language_set *set = tocsin_map_get_id(&check->sets, folder_of(path));
    for (size_t i = 0; i < set->count && !path->is_optional; i++)
        warn_of_language(check, layer, path, set->runs[i]->spelling);
    return true;
}

/* Each layer is met once for each of its files. */
static bool visit_use(void *user, const tocsin_use *use) {
    language_check *check = user;
    const tocsin_layer *layer = use->layer;
    const uint32_t index = (uint32_t)(use->choice - layer->choices);
    const tocsin_written_path *path = tocsin_layer_path_of(layer, index);
    return !path || !path->has_language || index != path->first || check->step(check, layer, path);
}

bool tocsin_check_languages(tocsin_checking *job) {
    language_check check = {.job = job, .step = note_shortest};
    bool granted = tocsin_bank_visit_uses(job->bank, visit_use, &check);
    check.step = note_languages;
    granted = granted && (!check.shortest.count || tocsin_bank_visit_uses(job->bank, visit_use, &check));
    check.step = warn;
    granted = granted && (!check.shortest.count || tocsin_bank_visit_uses(job->bank, visit_use, &check));
    tocsin_map_free(job->context, &check.sets);
    tocsin_map_free(job->context, &check.shortest);
    return granted;
}
