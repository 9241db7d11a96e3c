/* Where each state of the music left off, so that a transition can go on from there. */
#ifndef TOCSIN_ENGINE_MUSIC_BOOKMARKS_H
#define TOCSIN_ENGINE_MUSIC_BOOKMARKS_H

#include "engine/music/points.h"

/* Past this, the oldest is forgotten. */
#define TOCSIN_MOST_BOOKMARKS 256

typedef struct tocsin_bookmark {
    uint64_t state_id;
    double seconds;        /* of its file, from the entry */
    uint32_t path_id;      /* that file */
    uint32_t choice_index; /* of a playlist: the track that holds it */
} tocsin_bookmark;

typedef TOCSIN_ARRAY(tocsin_bookmark) tocsin_bookmarks;

/* How far a point is from its file's entry, in seconds of that file, within one pass. An exit is the next entry. */
double tocsin_point_seconds_from_entry(const tocsin_point *point);

/* Notes that a sound gives way at a point. Without the memory for that, it will start again from its entry. */
void tocsin_bookmarks_note(const tocsin_sounds *sounds, tocsin_bookmarks *bookmarks, const tocsin_point *point);

/* NULL if there is none. */
const tocsin_bookmark *tocsin_bookmarks_find(const tocsin_bookmarks *bookmarks, uint64_t state_id);
void tocsin_bookmarks_forget(tocsin_bookmarks *bookmarks, uint64_t state_id);

#endif
