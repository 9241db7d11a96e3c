/* From text to lines, by the verbs' tables. */
#include "base/text.h"
#include "base/tokens.h"
#include "scene/grammar.h"
#include "scene/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MISTAKES = 100
};

typedef struct reader {
    tocsin_words words;
    tocsin_map verbs;
    const tocsin_verb *verb;
    tocsin_grammar grammar; /* of that verb */
    const char *time_text;
    tocsin_argument time;
    size_t argument_count;
    tocsin_argument arguments[TOCSIN_MAX_FIELDS]; /* none is given twice */
} reader;

static const tocsin_field *find_option(const tocsin_grammar *grammar, const tocsin_word *word) {
    for (size_t i = 0; i < grammar->count; i++)
        if (grammar->fields[i]->keyword && tocsin_word_is(word, grammar->fields[i]->keyword))
            return grammar->fields[i];
    return NULL;
}

static bool fail_unknown_verb(const reader *r) {
    tocsin_nearest nearest = {.wanted = r->words.items[r->words.next].text};
    for (const tocsin_verb *const *table = tocsin_verb_tables; *table; table++)
        for (const tocsin_verb *verb = *table; verb->name; verb++)
            tocsin_nearest_offer(&nearest, verb->name);
    if (r->words.next == r->words.count)
        tocsin_words_fail(&r->words, "a verb must follow the time");
    else if (nearest.best)
        tocsin_words_fail(&r->words, "unknown verb \"%s\"; did you mean \"%s\"?", nearest.wanted, nearest.best);
    else
        tocsin_words_fail(&r->words, "unknown verb \"%s\"", nearest.wanted);
    return false;
}

static bool fail_unknown_option(const reader *r) {
    tocsin_nearest nearest = {.wanted = r->words.items[r->words.next].text};
    char form[640] = "";
    size_t length = 0;
    for (size_t i = 0; i < r->grammar.count; i++) {
        const tocsin_field *f = r->grammar.fields[i];
        if (f->keyword)
            tocsin_nearest_offer(&nearest, f->keyword);
        if (length < sizeof form)
            length += (size_t)snprintf(form + length, sizeof form - length, f->required ? " %s%s%s" : " [%s%s%s]",
                                       f->keyword ? f->keyword : "", f->keyword ? " " : "", f->label);
    }
    if (nearest.best)
        tocsin_words_fail(&r->words, "unexpected \"%s\"; did you mean \"%s\"?", nearest.wanted, nearest.best);
    else
        tocsin_words_fail(&r->words, "unexpected \"%s\"; the form is `%s%s`, and quotes hold blanks", nearest.wanted,
                          r->verb->name, form);
    return false;
}

static bool is_given(const reader *r, const tocsin_field *field) {
    for (size_t i = 0; i < r->argument_count; i++)
        if (r->arguments[i].field == field)
            return true;
    return false;
}

static bool starts_number(const tocsin_word *word) {
    const char c = *word->text;
    return (c >= '0' && c <= '9') || c == '-' || c == '+' || c == '.';
}

static bool read_arguments(reader *r) {
    tocsin_words *words = &r->words;
    r->argument_count = 0;
    const tocsin_grammar *grammar = &r->grammar;
    size_t at = 0;
    for (; at < grammar->count && !grammar->fields[at]->keyword; at++) {
        const tocsin_field *field = grammar->fields[at];
        const tocsin_word *word = &words->items[words->next];
        const bool is_there = field->kind == TOCSIN_FIELD_VECTOR
                                  ? starts_number(word)
                                  : words->next < words->count && !find_option(grammar, word);
        if ((field->required || is_there) && !tocsin_words_read(words, field, &r->arguments[r->argument_count++]))
            return false;
    }
    while (words->next < words->count) {
        const tocsin_field *option = find_option(grammar, &words->items[words->next]);
        if (!option)
            return fail_unknown_option(r);
        if (is_given(r, option)) {
            tocsin_words_fail(words, "\"%s\" is given twice", option->keyword);
            return false;
        }
        words->next++;
        if (!tocsin_words_read(words, option, &r->arguments[r->argument_count++]))
            return false;
    }
    for (; at < grammar->count; at++) {
        const tocsin_field *field = grammar->fields[at];
        if (field->required && !is_given(r, field)) {
            tocsin_words_fail(words, "%s needs `%s %s`", r->verb->name, field->keyword, field->label);
            return false;
        }
    }
    return true;
}

static bool read_line(reader *r) {
    static const tocsin_field time_field = TOCSIN_NEEDS("TIME", FRAME);
    tocsin_words *words = &r->words;
    tocsin_scene *scene = words->scene;
    if (!words->count)
        return true;
    /* Most lines of a long scene repeat the time and the verb of the one before. */
    const bool is_timed = starts_number(&words->items[0]);
    if (is_timed && r->time_text && strcmp(r->time_text, words->items[0].text) == 0)
        words->next++;
    else if (is_timed && tocsin_words_read(words, &time_field, &r->time))
        r->time_text = words->items[0].text;
    else if (is_timed)
        return false;
    const tocsin_word *word = &words->items[words->next];
    if (!r->verb || strcmp(r->verb->name, word->text) != 0) {
        r->verb = tocsin_map_get(&r->verbs, word->text);
        if (!r->verb)
            return fail_unknown_verb(r);
        tocsin_verb_grammar(r->verb, &r->grammar);
    }
    if (!r->verb->run && !is_timed) {
        tocsin_words_fail(words, "`end` needs a time before it; without the line, the scene lasts until all is silent");
        return false;
    }
    words->next++;
    if (!read_arguments(r))
        return false;
    const tocsin_line line = {
        .frame = is_timed ? r->time.frame : 0,
        .verb = r->verb,
        .arguments = r->argument_count
                         ? tocsin_arena_copy(&scene->arena, r->arguments, r->argument_count, sizeof *r->arguments)
                         : NULL,
        .number = words->line,
        .column = (uint16_t)TOCSIN_MIN(word->column, UINT16_MAX),
        .argument_count = (uint16_t)r->argument_count,
    };
    if (!TOCSIN_PUSH(scene->context, scene->lines, line))
        scene->arena.failed = true;
    return !scene->arena.failed;
}

static int compare_lines(const void *left, const void *right) {
    const tocsin_line *a = left, *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Sorts the lines, and keeps those before the first `end`. */
static void arrange(tocsin_scene *scene) {
    tocsin_line *lines = scene->lines.items;
    size_t at = 1;
    while (at < scene->lines.count && lines[at - 1].frame <= lines[at].frame)
        at++;
    if (at < scene->lines.count)
        qsort(lines, scene->lines.count, sizeof *lines, compare_lines);
    for (at = 0; at < scene->lines.count && lines[at].verb->run;)
        at++;
    if (at + 1 < scene->lines.count)
        tocsin_report(scene->context, TOCSIN_SEVERITY_WARNING, tocsin_line_location(scene, &lines[at + 1]),
                      "the scene has ended by now, at line %u, so this line and any later ones do not run",
                      lines[at].number);
    if (at < scene->lines.count)
        scene->status.length_frames = lines[at].frame;
    scene->lines.count = at;
}

tocsin_result tocsin_scene_read(tocsin_scene *scene, size_t bytes) {
    const tocsin_location file = TOCSIN_IN_FILE(scene->desc.path);
    tocsin_tokens start;
    tocsin_failure failure;
    if (tocsin_tokens_start(&start, scene->text, bytes, &failure) != TOCSIN_OK)
        return tocsin_fail(scene->context, failure.result, file, "%s", failure.message);

    reader r = {.words = {.scene = scene}};
    for (const tocsin_verb *const *table = tocsin_verb_tables; *table; table++)
        for (const tocsin_verb *verb = *table; verb->name; verb++)
            scene->arena.failed |= !tocsin_map_put(scene->context, &r.verbs, verb->name, verb);
    size_t mistakes = 0;
    char *line = scene->text + (start.at - scene->text);
    while (*line && !scene->arena.failed && mistakes < MOST_MISTAKES)
        mistakes += !tocsin_words_split(&r.words, &line) || !read_line(&r);
    tocsin_map_free(scene->context, &r.verbs);

    if (scene->arena.failed)
        return tocsin_fail_memory(scene->context);
    if (*line)
        return tocsin_fail(scene->context, TOCSIN_ERROR_DATA, file, "gave up after %d mistakes", MOST_MISTAKES);
    if (mistakes)
        return TOCSIN_ERROR_DATA;
    arrange(scene);
    return TOCSIN_OK;
}
