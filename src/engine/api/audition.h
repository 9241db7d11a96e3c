/* What an editor does with an engine, and a game does not. Whoever calls holds the engine's lock, as a watcher's hooks
 * do. None of these waits for the loader. */
#ifndef TOCSIN_ENGINE_API_AUDITION_H
#define TOCSIN_ENGINE_API_AUDITION_H

#include "bank/bank.h"
#include "tocsin/music.h"

/* Plays one file of a group of the engine's bank, with the properties that it has there, but with no other layer and
 * whatever the limits. A recording has it as a play of the group. */
tocsin_sound tocsin_play_choice(tocsin_engine *engine, const tocsin_group *group, const tocsin_layer *layer,
                                const tocsin_choice *choice, const tocsin_play_desc *desc);

/* Gives a playing sound other `properties` than its call had, or none for NULL. It goes on from where it is. */
void tocsin_replace_properties(tocsin_engine *engine, tocsin_sound sound, const char *properties);

/* Whether some file of the sound is playing or will, and has not been stopped. */
bool tocsin_is_going(const tocsin_engine *engine, tocsin_sound sound);

/* Whether the loader has yet to open some file of the sound. */
bool tocsin_is_loading(const tocsin_engine *engine, tocsin_sound sound);

/* The name of the sound's group, or "" if it has ended. It lasts until the next call on the engine. */
const char *tocsin_sound_group_name(const tocsin_engine *engine, tocsin_sound sound);

/* The path of the file at `index` among those that the sound has picked, or NULL past the last. It lasts likewise. */
const char *tocsin_sound_file_path(const tocsin_engine *engine, tocsin_sound sound, size_t index);

/* Whether some file of the group names this cue under the conditions; or, for NULL, any cue. Any thread. */
bool tocsin_group_names_cue(const tocsin_group *group, const tocsin_conditions *conditions, const tocsin_cue *cue);

/* tocsin_mix_in, and so it waits if the music is loading. `cue`, unless it is NULL, picks the files in place of the
 * music's own, so that one which is not yet saved can be tried. */
tocsin_result tocsin_mix_in_as_cue(tocsin_engine *engine, const char *name, tocsin_sound music,
                                   const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_sound *sound,
                                   tocsin_place *place);

#endif
