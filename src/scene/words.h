/* The words of one line, and the values that they spell. */
#ifndef TOCSIN_SCENE_WORDS_H
#define TOCSIN_SCENE_WORDS_H

#include "scene/scene.h"

#define TOCSIN_MAX_WORDS 256

typedef struct tocsin_word {
    const char *text;
    uint32_t column;
    bool quoted; /* so never a keyword */
} tocsin_word;

typedef struct tocsin_words {
    tocsin_scene *scene;
    uint32_t line;
    size_t next, count;
    tocsin_word items[TOCSIN_MAX_WORDS + 1]; /* one more, empty, marks the end of the line */
} tocsin_words;

/* Those that return bool have reported the cause when they are false, unless it is that the arena has failed. */

/* Cuts the first line of `*text` in place, and moves past it even if it is malformed. */
bool tocsin_words_split(tocsin_words *words, char **text);

/* Reads the field's value from the next words. */
bool tocsin_words_read(tocsin_words *words, const tocsin_field *field, tocsin_argument *argument);

/* Reports an error at the next word. */
void tocsin_words_fail(const tocsin_words *words, const char *format, ...) TOCSIN_PRINTF(2);

bool tocsin_word_is(const tocsin_word *word, const char *keyword);

#endif
