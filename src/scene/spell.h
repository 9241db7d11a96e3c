/* Writes calls as the words of a scene. Each value reads back as the very same value. */
#ifndef TOCSIN_SCENE_SPELL_H
#define TOCSIN_SCENE_SPELL_H

#include "base/array.h"
#include "engine/api/journal.h"
#include "scene/pack.h"

/* Lines that are not yet in the file. */
typedef struct tocsin_script {
    const tocsin_engine *engine;
    const tocsin_context *context;
    int64_t most_frames; /* of the longest scene */
    TOCSIN_ARRAY(char) text;
    bool failed;                    /* the allocator refused */
    char folder[TOCSIN_PATH_BYTES]; /* of the scene, as a real path */
    tocsin_pack_writer pack;        /* in that folder, for the data that a line cannot hold */
} tocsin_script;

void tocsin_script_print(tocsin_script *script, const char *format, ...) TOCSIN_PRINTF(2);

/* Each adds a blank and a word. The second takes the word at `place` among `choices`, which `|` parts, or the first of
 * them if there are not so many. */
void tocsin_script_word(tocsin_script *script, const char *word);
void tocsin_script_choice(tocsin_script *script, const char *choices, size_t place);

/* Adds a blank and the name by which a recording calls the sound. */
void tocsin_script_sound(tocsin_script *script, tocsin_sound sound);

/* Adds the values of `load_supplied`, for the source that has that part of the pack. */
void tocsin_script_supplied(tocsin_script *script, const char *path, uint32_t part, bool is_listed);

/* Adds a call's verb and values, as its row spells them. False if a scene cannot say it, because it has a stale handle
 * or a value that the engine refuses too; what was added is then of use only as a comment. */
bool tocsin_script_call(tocsin_script *script, tocsin_call_id call, const void *arguments);

/* The verb and the words of a `ray` line. */
void tocsin_script_ray(tocsin_script *script, const tocsin_ray *ray, float answer);

#endif
