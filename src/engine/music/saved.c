#include "engine/music/saved.h"

#include "engine/music/put_off.h"
#include "engine/names/saved.h"
#include "engine/sounds/start.h"

static void transfer_track(tocsin_archive *archive, tocsin_music *music, tocsin_track track) {
    tocsin_archive_handle(archive, &track.sound.id);
    track.phase = (tocsin_track_phase)tocsin_archive_whole(archive, track.phase, TOCSIN_TRACK_GONE);
    tocsin_archive_bool(archive, &track.is_stinger);
    if (archive->version >= 2)
        tocsin_archive_bool(archive, &track.is_outro);
    const tocsin_sound_state *sound = tocsin_sounds_find(music->sounds, track.sound.id);
    if (tocsin_archive_applies(archive) && sound && !sound->is_pushed && sound->phase != TOCSIN_SOUND_MADE)
        tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, music->tracks, track));
}

/* A sound that has been made is started by one request alone. Marks it as taken, or else makes the handle stale. */
static void claim(const tocsin_music *music, tocsin_sound *handle) {
    tocsin_sound_state *sound = tocsin_sounds_find(music->sounds, handle->id);
    if (sound && sound->phase == TOCSIN_SOUND_MADE && !sound->is_yielding)
        tocsin_sound_set_yielding(sound, true);
    else if (sound)
        tocsin_pool_revoke(&handle->id);
}

static void transfer_rule(tocsin_archive *archive, const tocsin_music *music, tocsin_music_request *request) {
    tocsin_archive_float(archive, &request->fade_in_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    tocsin_archive_float(archive, &request->track_pickup_seconds, 0, 0, TOCSIN_LONGEST_LEAD_SECONDS);
    tocsin_archive_float(archive, &request->stinger_pickup_seconds, 0, 0, TOCSIN_LONGEST_LEAD_SECONDS);
    tocsin_archive_bool(archive, &request->is_outro);
    tocsin_archive_bool(archive, &request->is_by_rule);
    request->fade_shape = (tocsin_fade_shape)tocsin_archive_whole(archive, request->fade_shape, TOCSIN_FADE_AUTO);
    request->start = (tocsin_music_start)tocsin_archive_whole(archive, request->start, TOCSIN_START_LAST);
    if (tocsin_archive_flag(archive, request->via_id != 0))
        request->via_id = tocsin_names_transfer_name(archive, music->sounds->names, request->via_id);
}

static void transfer_bookmarks(tocsin_archive *archive, tocsin_music *music) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    const size_t count = (size_t)tocsin_archive_whole(archive, music->bookmarks.count, TOCSIN_MOST_BOOKMARKS);
    for (size_t i = 0; i < count; i++) {
        tocsin_bookmark bookmark = is_writing ? music->bookmarks.items[i] : (tocsin_bookmark){0};
        tocsin_archive_u64(archive, &bookmark.state_id);
        tocsin_archive_double(archive, &bookmark.seconds, 0);
        bookmark.path_id = tocsin_names_transfer_name(archive, music->sounds->names, bookmark.path_id);
        tocsin_archive_u32(archive, &bookmark.choice_index, INT32_MAX);
        if (tocsin_archive_applies(archive))
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, music->bookmarks, bookmark));
    }
}

static void transfer_request(tocsin_archive *archive, tocsin_music *music, tocsin_music_request request) {
    tocsin_archive_handle(archive, &request.stopped.id);
    tocsin_archive_handle(archive, &request.track.id);
    tocsin_archive_handle(archive, &request.stinger.id);
    request.when.sync = (tocsin_sync)tocsin_archive_whole(archive, request.when.sync, TOCSIN_SYNC_AUTO);
    const char *cue = tocsin_archive_text(archive, request.when.cue);
    tocsin_archive_float(archive, &request.when.lead_seconds, 0, 0, TOCSIN_LONGEST_LEAD_SECONDS);
    tocsin_archive_float(archive, &request.fade_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    tocsin_archive_frame(archive, &request.frame, TOCSIN_NOW);
    tocsin_archive_double(archive, &request.offset_seconds, 0);
    if (archive->version >= 2) {
        transfer_rule(archive, music, &request);
    } else {
        request.fade_in_seconds = request.fade_seconds;
        request.fade_shape = TOCSIN_FADE_AUTO;
    }
    tocsin_archive_require(archive, !request.stopped.id || (!request.track.id && !request.stinger.id));
    if (!tocsin_archive_applies(archive))
        return;
    tocsin_music_request *kept = tocsin_music_keep_request(music, request, cue);
    if (!tocsin_archive_note_memory(archive, kept != NULL) || !kept)
        return;
    claim(music, &kept->track);
    claim(music, &kept->stinger);
}

/* Drops the sounds that were made for a request which has not come back. */
static void drop_unclaimed(const tocsin_music *music) {
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &music->sounds->live) {
        const bool is_claimed = sound->is_yielding;
        tocsin_sound_set_yielding(sound, false);
        if (sound->phase == TOCSIN_SOUND_MADE && !is_claimed)
            tocsin_sounds_refuse(music->sounds, sound, TOCSIN_REASON_MEMORY);
    }
}

void tocsin_music_transfer(tocsin_archive *archive, tocsin_music *music) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    if (tocsin_archive_applies(archive))
        tocsin_music_free(music);
    for (size_t i = 0; is_writing && i < music->tracks.count && tocsin_archive_flag(archive, true); i++)
        transfer_track(archive, music, music->tracks.items[i]);
    while (tocsin_archive_flag(archive, false))
        transfer_track(archive, music, (tocsin_track){0});
    for (size_t i = 0; is_writing && i < music->put_off.count && tocsin_archive_flag(archive, true); i++)
        transfer_request(archive, music, music->put_off.items[i]);
    while (tocsin_archive_flag(archive, false))
        transfer_request(archive, music, (tocsin_music_request){0});
    if (archive->version >= 2)
        transfer_bookmarks(archive, music);
    if (tocsin_archive_applies(archive))
        drop_unclaimed(music);
}
