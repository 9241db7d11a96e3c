/* The audio that the pinned scenes play. It is made with integers alone, so it is the same on every machine. */
#ifndef TOCSIN_TESTS_PINNED_SOUNDS_H
#define TOCSIN_TESTS_PINNED_SOUNDS_H

/* Writes the sources `sounds` and `mod` into `folder`. The table in sounds.c lists their files. */
void write_pinned_sounds(const char *folder);

#endif
