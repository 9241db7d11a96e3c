/* The points of a piece of music: its beats, bars, cues and ends. */
#ifndef TOCSIN_ENGINE_MUSIC_POINTS_H
#define TOCSIN_ENGINE_MUSIC_POINTS_H

#include "engine/sounds/state.h"
#include "tocsin/music.h"

typedef struct tocsin_point {
    tocsin_pick *lead; /* the file that it lies in */
    double frame;      /* in that, unwrapped */
    int64_t pass;
    const tocsin_cue *cue; /* or NULL */
} tocsin_point;

/* What narrows the choice of cues. */
typedef struct tocsin_cue_filter {
    const char *name;          /* or NULL */
    const tocsin_group *group; /* only the cues that its files name; or NULL */
    const tocsin_condition_stack *conditions;
} tocsin_cue_filter;

/* Whether finding such a point in the sound would wait for a file's header. */
bool tocsin_points_must_wait(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_sync sync);

/* The sound's lead once its file's header has been read; NULL if it does not play. `sound` may be NULL. */
tocsin_pick *tocsin_points_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound);

typedef struct tocsin_point_search {
    tocsin_when when;
    tocsin_cue_filter filter;
    double pickup_seconds; /* a beat or a bar must be so far off */
    bool or_end;           /* music that has no such point left gives its exit, which may have passed */
    bool never_fails;      /* so does music that lacks the cue; and without a tempo, a beat is now */
} tocsin_point_search;

/* The next such point. A failure is reported. */
tocsin_result tocsin_point_find(const tocsin_sounds *sounds, tocsin_pick *lead, tocsin_point_search search,
                                tocsin_point *point);

/* Whether it lies in the past, as the exit does of a file whose tail is ringing. */
bool tocsin_point_has_passed(const tocsin_sounds *sounds, const tocsin_point *point);

/* Whether it is where a transition's segment hands over to music of which nothing has sounded. */
bool tocsin_point_ends_segment(const tocsin_sounds *sounds, const tocsin_point *point);

/* The same for a sound that has only layers with `every`: the frame, with its bars counted from its start. It has no
 * cues and no end, so those are now. */
tocsin_result tocsin_point_find_frame(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_when when,
                                      int64_t *frame);

/* Between a point and the place that another machine can be told. A failure is reported. */
tocsin_result tocsin_point_of_place(const tocsin_sounds *sounds, tocsin_pick *lead, const tocsin_place *place,
                                    const tocsin_cue_filter *filter, tocsin_point *point);
tocsin_place tocsin_place_of_point(const tocsin_point *point);

/* Its lead's own time. */
double tocsin_point_seconds(const tocsin_point *point);
/* For messages: the path of its file, or the name of its group. */
const char *tocsin_point_file_name(const tocsin_sounds *sounds, const tocsin_pick *lead);

/* Has a sound that has just been made enter at the point, and follow that music until then, or with `is_locked` for
 * good. False if there is no memory. */
bool tocsin_point_lock(tocsin_sounds *sounds, const tocsin_point *point, tocsin_sound_state *sound, bool is_locked,
                       tocsin_start *start);

#endif
