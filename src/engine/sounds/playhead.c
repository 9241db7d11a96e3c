#include "engine/sounds/playhead.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/records.h"
#include "engine/voices/position.h"

#include <math.h>

static bool read_playhead(const tocsin_sounds *sounds, const tocsin_pick *pick, int64_t frame,
                          tocsin_playhead *playhead) {
    double before = 0, position = 0, intro_seconds = 0;
    if (!tocsin_voices_position_at(sounds->voices, &pick->voice, frame - 1, &before) ||
        !tocsin_voices_position_at(sounds->voices, &pick->voice, frame, &position))
        return false;
    const tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    if (sound->extra && tocsin_pick_follows_intro(pick))
        tocsin_sound_intro_seconds(sound, &intro_seconds);
    const tocsin_sample_source *source = pick->voice.source;
    *playhead = (tocsin_playhead){.frame = frame,
                                  .position = position,
                                  .step = position - before,
                                  .extent = source->extent,
                                  .trimmed_frames = source->trimmed_frames,
                                  .passes_before = pick->passes_before,
                                  .seconds_before = intro_seconds,
                                  .rate_hz = source->rate_hz,
                                  .path_id = pick->path_id};
    return true;
}

void tocsin_playhead_keep(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_pick *lead,
                          int64_t end_frame) {
    tocsin_playhead playhead;
    if (read_playhead(sounds, lead, end_frame, &playhead) && tocsin_sound_edit(sounds, sound))
        sound->extra->last_playhead = playhead;
}

bool tocsin_playhead_get(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t frame,
                         tocsin_playhead *playhead) {
    const tocsin_pick *heard = NULL, *waiting = NULL;
    int64_t heard_since_frame = INT64_MIN;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        if ((!pick->is_lead && !pick->is_intro_lead) || !tocsin_voice_is_sent(&pick->voice))
            continue;
        const int64_t started_frame = tocsin_voices_started_frame(sounds->voices, &pick->voice);
        if (started_frame <= frame && started_frame >= heard_since_frame) {
            heard = pick;
            heard_since_frame = started_frame;
        } else if (started_frame > frame && pick->voice.has_begun && pick->voice.extra->replaced.serial &&
                   !pick->voice.extra->timing.follows_end) {
            waiting = pick;
        }
    }
    if (heard)
        return read_playhead(sounds, heard, frame, playhead);
    if (!sound->extra || frame >= sound->extra->last_playhead.frame)
        return waiting && read_playhead(sounds, waiting, frame, playhead); /* it was moved while paused */
    *playhead = sound->extra->last_playhead;
    playhead->position -= (double)(playhead->frame - frame) * playhead->step;
    return playhead->position >= 0;
}

tocsin_position tocsin_playhead_position(const tocsin_sounds *sounds, const tocsin_playhead *playhead) {
    const tocsin_extent *extent = &playhead->extent;
    const double unwrapped = TOCSIN_CLAMP(playhead->position, 0, (double)tocsin_extent_end(extent));
    const int64_t pass = tocsin_extent_pass(extent, (int64_t)unwrapped);
    const double frame = unwrapped - (double)(pass * tocsin_extent_loop_frames(extent));
    return (tocsin_position){frame + (double)playhead->trimmed_frames,
                             playhead->seconds_before + frame / playhead->rate_hz, pass + playhead->passes_before,
                             tocsin_names_text(sounds->names, playhead->path_id)};
}
