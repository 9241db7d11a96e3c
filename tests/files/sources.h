/* Making sources whose files each hold one level, and hearing which of them plays. */
#ifndef TOCSIN_TESTS_FILES_SOURCES_H
#define TOCSIN_TESTS_FILES_SOURCES_H

#include "support/command.h"
#include "support/rig.h"
#include "tocsin/audio_file.h"

static inline void shell(const char *folder, const char *commands) {
    const outcome ran = RUN("sh", "-ec", text_of("cd \"$0\"; %s", commands), folder, (TOCSIN_COMMAND));
    if (ran.status != 0)
        fail_msg("\"%s\" exits with %d:\n%.600s", commands, ran.status, ran.err);
}

static inline const char *write_level(const char *folder, const char *name, double level) {
    int16_t samples[480];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)(level * 32768);
    return write_wav(folder, name, 48000, 1, samples, COUNT(samples));
}

/* The peak of one play, which must be over in an eighth of a second. */
static inline double level_of(rig_call call) {
    const int64_t start = rig.frame;
    rig_play(call);
    rig_run(start + 6000);
    return rig_peak(start, rig.frame);
}

#define assert_plays(sound, level) assert_near(level_of((rig_call){.name = (sound)}), level, 1e-4)

#endif
