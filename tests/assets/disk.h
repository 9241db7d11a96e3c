/* A game's file system that counts what is done with it, and can stall the reads of one file. */
#ifndef TOCSIN_TESTS_ASSETS_DISK_H
#define TOCSIN_TESTS_ASSETS_DISK_H

#include "support/rig.h"

#define DISK_RATE_HZ 48000
#define DISK_HEADER_BYTES 44

/* Forgets all files and counts. Nothing may be using them. */
void disk_clear(void);

/* Adds STEM0.wav, STEM1.wav and so on: mono floats, in which frame i holds sample(i). */
void disk_add(const char *stem, int count, int64_t frames, double (*sample)(int64_t frame));
/* Spoils, or mends, the first bytes of every file with that stem. */
void disk_spoil(const char *stem, bool is_spoilt);
/* Has every read of them fail from that frame on. */
void disk_fail_from(const char *stem, int64_t frame);

/* A bank of `base`, which may be NULL, and the disk's files, with `xml` inside its <audio>. */
tocsin_bank *disk_bank(const tocsin_context *context, const tocsin_bank *base, const char *xml);
/* The same, given to the rig's engine. */
void disk_load(const char *xml);

/* A read that reaches past that frame of the file waits, until another stall is set or the disk is released. */
void disk_stall(const char *name, int64_t frame);
void disk_await_stalled(void);
void disk_release(void);

typedef struct disk_counts {
    int opens, open_files, most_open_files;
    int64_t bytes;
} disk_counts;

/* Of the audio files. */
disk_counts disk_count(void);
/* The first letter of each file that was opened, in order, for the first few hundred. */
const char *disk_opened(void);

/* Polls. The limit is only there so that a fault fails the test rather than hanging it. */
#define AWAIT(condition)                                                                                               \
    for (int tries = 0; !(condition); tries++)                                                                         \
    disk_pause(tries)
void disk_pause(int tries);

#endif
