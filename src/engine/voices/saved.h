/* Voices in a saved state. The sounds say which there are, and open their files. */
#ifndef TOCSIN_ENGINE_VOICES_SAVED_H
#define TOCSIN_ENGINE_VOICES_SAVED_H

#include "engine/common/archive.h"
#include "engine/voices/capture.h"
#include "engine/voices/life.h"

/* One pass over the voices. Set the first three, and leave the rest all zeroes. */
typedef struct tocsin_voices_pass {
    tocsin_archive *archive;
    tocsin_voices *voices;
    const tocsin_voices_capture *capture; /* when writing */
    /* When applying. */
    tocsin_map by_serial;
    tocsin_voice_array rerouted; /* a patch has moved them to other buses */
} tocsin_voices_pass;

/* A voice between the archive and the table. */
typedef struct tocsin_saved_voice {
    tocsin_voice_state state; /* only its values, and its bus, which may be NULL */
    tocsin_voice_extra extra;
    /* Where it was scattered to, and the properties in `read_mask`, which curves gave at its start. */
    tocsin_own_properties own;
    uint64_t read_mask[2];
    bool has_checkpoint;
    tocsin_checkpoint checkpoint;
} tocsin_saved_voice;

/* Before the first voice. */
void tocsin_voices_begin_pass(const tocsin_voices_pass *pass);

/* Writes `voice`, or with NULL reads into `saved`. */
void tocsin_voice_transfer(tocsin_voices_pass *pass, const tocsin_voice_state *voice, tocsin_saved_voice *saved);

/* The properties that it will have under those settings. Call it once, before it is added. NULL if there is no memory.
 */
const tocsin_properties *tocsin_saved_voice_settle(const tocsin_voices_pass *pass, tocsin_saved_voice *saved,
                                                   const tocsin_voice_settings *settings);

/* Where in its file a stream must be decoded from. */
double tocsin_saved_voice_seconds(const tocsin_saved_voice *saved);

/* Restoring a voice has three steps, of which only the first can fail, for lack of memory. The caller takes a pick
 * after it, and gives the voice the values of its draws between the other two. */
bool tocsin_voices_reserve_restored(tocsin_voices_pass *pass);
void tocsin_voices_add_restored(tocsin_voices_pass *pass, tocsin_voice_state *voice, tocsin_voice_group *group,
                                const tocsin_voice_settings *settings, tocsin_sample_source *source,
                                const tocsin_saved_voice *saved);
void tocsin_voices_resume(tocsin_voices_pass *pass, tocsin_voice_state *voice, const tocsin_saved_voice *saved);

void tocsin_timing_transfer(tocsin_archive *archive, tocsin_voice_timing *timing);
/* Once all are back: the id that a voice has now, from one that was read. */
tocsin_voice_id tocsin_voices_restored_id(const tocsin_voices_pass *pass, tocsin_voice_id id);

/* After the last voice, and the groups' leaders: the commands that they have yet to obey, and their order. */
void tocsin_voices_finish_pass(tocsin_voices_pass *pass);

#endif
