#include "engine/music/put_off.h"

#include "engine/music/change.h"

static void drop_put_off(tocsin_music *music, size_t index) {
    tocsin_free(music->sounds->context, music->put_off.items[index].when.cue);
    for (size_t i = index + 1; i < music->put_off.count; i++)
        music->put_off.items[i - 1] = music->put_off.items[i];
    music->put_off.count--;
}

void tocsin_put_off_call_off(tocsin_music *music) {
    for (size_t i = music->put_off.count; i--;) {
        if (music->put_off.items[i].stopped.id)
            continue;
        tocsin_change_abandon(music, &music->put_off.items[i], TOCSIN_REASON_STOPPED);
        drop_put_off(music, i);
    }
}

tocsin_music_request *tocsin_music_keep_request(tocsin_music *music, tocsin_music_request request, const char *cue) {
    const tocsin_context *context = music->sounds->context;
    request.when.cue = cue ? tocsin_copy_text(context, cue) : NULL;
    if ((!cue || request.when.cue) && tocsin_tracks_reserve(music) && TOCSIN_PUSH(context, music->put_off, request))
        return &music->put_off.items[music->put_off.count - 1];
    tocsin_free(context, request.when.cue);
    return NULL;
}

tocsin_result tocsin_put_off(tocsin_music *music, tocsin_music_request request) {
    if (tocsin_music_keep_request(music, request, request.when.cue))
        return TOCSIN_OK;
    tocsin_change_abandon(music, &request, TOCSIN_REASON_MEMORY);
    return tocsin_fail_memory(music->sounds->context);
}

void tocsin_put_off_run(tocsin_music *music, bool waits) {
    tocsin_tracks_advance(music);
    for (size_t i = 0; i < music->put_off.count;) {
        const tocsin_music_request *request = &music->put_off.items[i];
        if (!waits && tocsin_change_must_wait(music, request)) {
            i++;
            continue;
        }
        tocsin_parting at;
        tocsin_change_hurry_start(music->sounds, waits ? tocsin_change_subject(music, request) : NULL);
        if (tocsin_change_find_parting(music->sounds, tocsin_change_subject(music, request), request, &at) == TOCSIN_OK)
            tocsin_change_run(music, request, &at);
        else
            tocsin_change_abandon(music, request, TOCSIN_REASON_INVALID);
        drop_put_off(music, i);
        tocsin_tracks_advance(music);
    }
}
