/* What the mixer holds of each voice that it has been sent, all at one frame, for a save. */
#ifndef TOCSIN_ENGINE_VOICES_CAPTURE_H
#define TOCSIN_ENGINE_VOICES_CAPTURE_H

#include "engine/voices/state.h"

/* All zeroes before it is first taken. It must not move. */
typedef struct tocsin_voices_capture {
    const tocsin_capture *taken; /* one of the next two; its voices are by slot */
    tocsin_capture own, mixers;
} tocsin_voices_capture;

/* It waits for one block of the mixer's at most. False if there is no memory. */
bool tocsin_capture_take(const tocsin_voices *voices, tocsin_voices_capture *capture);
void tocsin_capture_free(const tocsin_context *context, tocsin_voices_capture *capture);

/* Once the engine has come to the capture's frame: a voice's checkpoint, in seconds. False if it has none, since the
 * mixer has yet to launch it. */
bool tocsin_capture_get(const tocsin_voices_capture *capture, const tocsin_voice_state *voice,
                        tocsin_checkpoint *point);
bool tocsin_capture_has(const tocsin_voices_capture *capture, const tocsin_voice_state *voice);

#endif
