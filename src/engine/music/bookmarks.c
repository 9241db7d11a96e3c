#include "engine/music/bookmarks.h"

#include "engine/sounds/playlists.h"
#include "engine/sounds/queries.h"

static bool is_past_exit(const tocsin_point *point) {
    const tocsin_sample_source *source = point->lead->voice.source;
    return tocsin_extent_end(&source->extent) != TOCSIN_NEVER && point->frame >= (double)tocsin_samples_exit(source);
}

double tocsin_point_seconds_from_entry(const tocsin_point *point) {
    const tocsin_sample_source *source = point->lead->voice.source;
    const double frame = TOCSIN_MAX(point->frame, 0);
    const int64_t pass = tocsin_extent_pass(&source->extent, (int64_t)frame);
    const int64_t frames_before = pass * tocsin_extent_loop_frames(&source->extent) + source->entry_frame;
    return is_past_exit(point) ? 0 : (frame - (double)frames_before) / source->rate_hz;
}

const tocsin_bookmark *tocsin_bookmarks_find(const tocsin_bookmarks *bookmarks, uint64_t state_id) {
    for (size_t i = 0; i < bookmarks->count; i++)
        if (bookmarks->items[i].state_id == state_id)
            return &bookmarks->items[i];
    return NULL;
}

void tocsin_bookmarks_forget(tocsin_bookmarks *bookmarks, uint64_t state_id) {
    size_t kept = 0;
    for (size_t i = 0; i < bookmarks->count; i++)
        if (bookmarks->items[i].state_id != state_id)
            bookmarks->items[kept++] = bookmarks->items[i];
    bookmarks->count = kept;
}

void tocsin_bookmarks_note(const tocsin_sounds *sounds, tocsin_bookmarks *bookmarks, const tocsin_point *point) {
    const tocsin_sound_state *sound = tocsin_sound_of(point->lead->voice.group);
    const uint64_t state_id = sound->root.plan->group->id;
    const tocsin_pick *pick = is_past_exit(point) ? tocsin_pick_next_track(sounds, point->lead) : point->lead;
    tocsin_bookmarks_forget(bookmarks, state_id);
    if (bookmarks->count == TOCSIN_MOST_BOOKMARKS)
        tocsin_bookmarks_forget(bookmarks, bookmarks->items[0].state_id);
    if (pick)
        (void)TOCSIN_PUSH(sounds->context, *bookmarks,
                          (tocsin_bookmark){state_id, tocsin_point_seconds_from_entry(point), pick->path_id,
                                            tocsin_playlist_choice(sound, pick)});
}
