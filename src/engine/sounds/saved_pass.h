/* What the parts of saving or restoring the sounds share. */
#ifndef TOCSIN_ENGINE_SOUNDS_SAVED_PASS_H
#define TOCSIN_ENGINE_SOUNDS_SAVED_PASS_H

#include "engine/sounds/state.h"
#include "engine/voices/saved.h"

/* Where a pushed stream was, while the emitters are being replaced. */
typedef struct tocsin_stream_place {
    tocsin_sound_state *sound;
    tocsin_vec3 position;
} tocsin_stream_place;

/* Set `archive`, `sounds`, and `voices` as that says, and leave the rest all zeroes. */
typedef struct tocsin_sounds_pass {
    tocsin_archive *archive;
    tocsin_sounds *sounds;
    tocsin_voices_pass voices;

    /* Instances are numbered through all the sounds. A writer keeps the numbers of those in limits; a reader that
     * applies keeps every instance, with NULL for one that is left out. */
    size_t instance_count;
    tocsin_map instance_numbers;
    TOCSIN_ARRAY(tocsin_instance *) instances;

    TOCSIN_ARRAY(tocsin_stream_place) streams;
    tocsin_map warned; /* by the ids of names */
    bool has_left_out; /* some file or nested group of a sound */
} tocsin_sounds_pass;

/* Takes a sound to write, and returns NULL; or, when applying, returns that sound here, or NULL. */
static inline tocsin_sound_state *tocsin_sounds_transfer_handle(tocsin_sounds_pass *pass,
                                                                const tocsin_sound_state *sound) {
    uint64_t id = sound ? sound->id : 0;
    tocsin_archive_handle(pass->archive, &id);
    const bool applies = tocsin_archive_applies(pass->archive) && tocsin_handle_is_of(id, TOCSIN_POOL_SOUNDS);
    return applies ? tocsin_sounds_find_live(pass->sounds, id) : NULL;
}

#endif
