/* Movies made for the tests. Each returns the file's path, which lasts until the program ends. */
#ifndef TOCSIN_TESTS_MOVIE_REELS_H
#define TOCSIN_TESTS_MOVIE_REELS_H

#include "support/command.h"

#define REEL_PICTURE_RATE 15
#define REEL_RATE_HZ 12000
#define REEL_BEEP 0.5

/* An AVI of Cinepak and 16-bit mono. A picture is `rgb`, but for two grey blocks at the top left that spell its number.
 * The sound is REEL_BEEP during pictures 0, 15, 30 and so on, and otherwise silent. */
typedef struct reel {
    int pictures;
    int sound_pictures; /* how long the sound lasts; 0 for none */
    int sound_start;    /* the picture at which the header says that it begins */
    int width, height;  /* 16 by 8 unless given */
    uint32_t rgb;       /* as near as Cinepak comes */
    int empty_from, empty_to;
    int damaged; /* a picture after the first that will not decode */
    bool lacks_index, sound_comes_last;
} reel;

const char *write_reel(const char *folder, const char *name, reel plan);

/* 8 by 8 at 10 a second. Picture N is a flat grey: Bink's Y, or Smacker's red, green and blue, is 65 times N. */
const char *write_bink(const char *folder, int pictures);
/* With 8-bit sound at REEL_BEEP throughout. */
const char *write_smacker(const char *folder, int pictures);

/* Runs ffmpeg with words that spaces part, then the file. */
const char *encode(const char *folder, const char *name, const char *words);

/* A copy without its last bytes. */
const char *cut_short(const char *folder, const char *path, size_t lost_bytes);
/* A copy in which 32 bits are replaced, `offset` bytes after the first `mark`. */
const char *patched(const char *folder, const char *path, const char *mark, size_t offset, uint32_t value);

size_t file_bytes(const char *path);

#endif
