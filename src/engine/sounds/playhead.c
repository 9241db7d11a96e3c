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
    const int64_t pass = tocsin_extent_pass(&source->extent, (int64_t)fmax(position, 0));
    const double in_file = position - (double)(pass * tocsin_extent_loop_frames(&source->extent));
    const int64_t exit_frame = tocsin_samples_exit_of_pass(source, pass);
    *playhead = (tocsin_playhead){.frame = frame,
                                  .position = position,
                                  .step = position - before,
                                  .extent = source->extent,
                                  .trimmed_frames = source->trimmed_frames,
                                  .passes_before = pick->passes_before,
                                  .seconds_before = intro_seconds,
                                  .rate_hz = source->rate_hz,
                                  .path_id = pick->path_id,
                                  .entry_frame = pass ? source->extent.loop_start_frame : source->entry_frame,
                                  .exit_frame = exit_frame};
    if (source->has_beats)
        playhead->tempo = *tocsin_tempo_at(source->tempos, source->tempo_count, fmin(in_file, (double)exit_frame - 1));
    return true;
}

void tocsin_playhead_keep(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_pick *lead,
                          int64_t end_frame) {
    tocsin_playhead playhead;
    if (read_playhead(sounds, lead, end_frame, &playhead) && tocsin_sound_edit(sounds, sound))
        sound->extra->last_playhead = playhead;
}

/* Of a lead that has ended in the mixer, but not yet at `frame`. */
static bool get_kept(const tocsin_sound_state *sound, int64_t frame, tocsin_playhead *playhead) {
    if (!sound->extra || frame >= sound->extra->last_playhead.frame)
        return false;
    *playhead = sound->extra->last_playhead;
    playhead->position -= (double)(playhead->frame - frame) * playhead->step;
    return true;
}

static bool is_in_pickup(const tocsin_playhead *playhead) {
    return playhead->entry_frame && playhead->position < (double)playhead->entry_frame - 0.5;
}

bool tocsin_playhead_get(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t frame,
                         tocsin_playhead *playhead) {
    const tocsin_pick *waiting = NULL;
    /* The latest to start holds; but while that is in its pickup, the one before it still does. */
    tocsin_playhead heard[2] = {0};
    int64_t since_frames[2] = {INT64_MIN, INT64_MIN};
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        if (!tocsin_pick_keeps_time(pick) || !tocsin_voice_is_sent(&pick->voice))
            continue;
        const int64_t started_frame = tocsin_voices_started_frame(sounds->voices, &pick->voice);
        const bool was_sought = pick->voice.extra->replaced.serial && !pick->voice.extra->timing.follows_end;
        if (started_frame <= frame && read_playhead(sounds, pick, frame, playhead)) {
            const bool is_early = is_in_pickup(playhead) && !was_sought;
            heard[is_early] = started_frame >= since_frames[is_early] ? *playhead : heard[is_early];
            since_frames[is_early] = TOCSIN_MAX(since_frames[is_early], started_frame);
        } else if (started_frame > frame && pick->voice.has_begun && was_sought) {
            waiting = pick;
        }
    }
    const bool has_entered = since_frames[0] != INT64_MIN;
    if (!has_entered && get_kept(sound, frame, playhead))
        return playhead->position >= 0;
    if (!has_entered && since_frames[1] == INT64_MIN)
        return waiting && read_playhead(sounds, waiting, frame, playhead); /* it was moved while paused */
    *playhead = heard[!has_entered];
    return true;
}

bool tocsin_playhead_beat(const tocsin_playhead *playhead, tocsin_beat *beat) {
    const tocsin_tempo *tempo = &playhead->tempo;
    const int64_t pass = tocsin_extent_pass(&playhead->extent, (int64_t)fmax(playhead->position, 0));
    /* A beat is at the frame that is nearest to it, as its event is. */
    const double frame = playhead->position - (double)(pass * tocsin_extent_loop_frames(&playhead->extent));
    const double reach = frame + fmax(playhead->step, 1) / 2;
    if (tempo->beat_frames <= 0 || reach < (double)playhead->entry_frame || reach >= (double)playhead->exit_frame + 1 ||
        (reach < tempo->frame && !tempo->bar && tempo->beats == 0))
        return false;
    const double last_reach = fmin(reach, (double)playhead->exit_frame - TOCSIN_SAME_PLACE_SECONDS * playhead->rate_hz);
    const double beats = floor(fmax(tocsin_tempo_beats_at(tempo, fmax(last_reach, (double)playhead->entry_frame)), 0));
    *beat =
        (tocsin_beat){.bar = tempo->bar + (uint32_t)fmin(beats / tempo->beats_per_bar, INT32_MAX) + 1,
                      .beat = (uint32_t)fmod(beats, tempo->beats_per_bar) + 1,
                      .beats_per_bar = tempo->beats_per_bar,
                      .fraction = (float)TOCSIN_CLAMP(tocsin_tempo_beats_at(tempo, frame) - beats, 0, 0x1.fffffep-1),
                      .tempo_bpm = (float)(60 * playhead->rate_hz / tempo->beat_frames),
                      .pass = pass + playhead->passes_before};
    return true;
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
