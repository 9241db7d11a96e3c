/* What the mixer says has happened: starts and ends, and in between cues, loops and streams that ran dry. Only what it
 * reported in a block before `now` is due, so that the game acts alike however far the mixer has run on. */
#ifndef TOCSIN_ENGINE_VOICES_REPORTS_H
#define TOCSIN_ENGINE_VOICES_REPORTS_H

#include "engine/voices/table.h"

/* Takes the mixer's starts and ends into `reports`. Then act on the starts that are due, the notices and the ends that
 * are due, in that order, and finish. */
void tocsin_reports_collect(tocsin_voices *voices);
/* Keeps those that are not yet due. */
void tocsin_reports_finish(tocsin_voices *voices);

/* An orphan's never are: the call above deals with those. */
static inline bool tocsin_report_is_due(const tocsin_voices *voices, const tocsin_report_entry *report) {
    return report->block_frame < voices->time->now && report->voice != &voices->orphan;
}

/* Notes a start. Returns by how many frames it was late. */
static inline int64_t tocsin_reports_take_start(const tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_STARTED);
    voice->has_begun = true;
    return tocsin_voices_page(voices, voice->slot)->mixer.starts[voice->slot % TOCSIN_PAGE_VOICES].late_frames;
}

/* Copies up to `capacity` of the notices that are due, in order, and returns how many. It reports any that were lost.
 */
size_t tocsin_reports_take_notices(tocsin_voices *voices, tocsin_notice *notices, size_t capacity);

#endif
