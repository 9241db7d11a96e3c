/* Pieces of music, each a tone of its own with a pickup and a tail, and what a render must hold when they are laid out
 * in time. All lengths are frames of output, in every variant. */
#ifndef TOCSIN_TESTS_SCORE_H
#define TOCSIN_TESTS_SCORE_H

#include "variants.h"

typedef struct piece {
    const char *name;
    int64_t pickup_frames, body_frames, tail_frames;
    double period_frames;
} piece;

/* Writes its file, and returns a <file> with its entry and exit. */
const char *score_file(const piece *written);

/* A time of a file, as the XML must have it in this variant. */
const char *score_time(int64_t frames);

typedef struct laid_piece {
    const piece *piece;
    int64_t entry_frame; /* where its entry lies */
    /* Unless 0: it fades in over the 5 ms before the first, and out over those before the second. */
    int64_t first_frame, end_frame;
} laid_piece;

#define WHOLE(piece, entry_frame)                                                                                      \
    { piece, entry_frame, 0, 0 }
#define PART(piece, entry_frame, first_frame, end_frame)                                                               \
    { piece, entry_frame, first_frame, end_frame }

/* The left channel is the sum of these from `first` to before `end`; or silent, in a virtual variant. */
#define assert_score(first, end, ...)                                                                                  \
    score_check(first, end, (const laid_piece[]){__VA_ARGS__, {0}}, __FILE__, __LINE__)
void score_check(int64_t first, int64_t end, const laid_piece *laid, const char *file, int line);

/* Names the music alone. */
tocsin_sound ask_for_state(const char *name);

/* The events of that kind lie at `first`, and then at every `step` until before `end`, and nowhere else. */
#define assert_events_every(kind, first, step, end) score_check_events(kind, first, step, end, __FILE__, __LINE__)
void score_check_events(tocsin_event_kind kind, int64_t first, int64_t step, int64_t end, const char *file, int line);

#endif
