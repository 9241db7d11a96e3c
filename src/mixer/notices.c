/* The mixer's end of the ring by which it tells the game of cues, loops and starved streams. */
#include "mixer/mixer.h"

void tocsin_mixer_notice(tocsin_mixer *mixer, tocsin_notice notice) {
    const uint32_t written = TOCSIN_LOAD(&mixer->notices_written);
    if (written - TOCSIN_LOAD(&mixer->notices_read) == TOCSIN_NOTICE_SLOTS) {
        TOCSIN_ADD(&mixer->notices_lost, 1);
        return;
    }
    mixer->notices[written % TOCSIN_NOTICE_SLOTS] = notice;
    TOCSIN_STORE(&mixer->notices_written, written + 1);
}
