/* Takes a voice's new placement. Its gains, its pitch and its filters each glide there at the pace of their changes. */
#include "mixer/mixer.h"

#include <string.h>

void tocsin_voice_aim_filters(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t glide_frames) {
    for (size_t i = 0; voice->filters && i < tocsin_voice_signals(voice); i++)
        tocsin_filter_aim(mixer, &voice->filters[i], voice->low_pass_hz, voice->high_pass_hz, glide_frames);
}

void tocsin_voice_aim_balance(const tocsin_mixer *mixer, tocsin_voice *voice) {
    const uint32_t speakers = tocsin_output_speakers(mixer->graph->output);
    tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS];
    const uint32_t count = voice->is_bed ? tocsin_map_bed(mixer->graph->output, voice->balance, mappings)
                                         : tocsin_route_channels(voice->source->channels, speakers, voice->balance,
                                                                 voice->shares, voice->lane_count, mappings);
    /* More lanes may need another path. */
    voice->unsettled |= count != voice->lane_count;
    voice->lane_count = (uint8_t)count;
    for (size_t i = 0; i < voice->lane_count; i++) {
        tocsin_lane *lane = &voice->lanes[i];
        lane->from = mappings[i].from;
        lane->to = mappings[i].to;
        lane->pan_to = mappings[i].gain;
    }
}

void tocsin_voice_map_lanes(const tocsin_mixer *mixer, tocsin_voice *voice) {
    if (voice->start.panned) {
        voice->lane_count = (uint8_t)mixer->graph->channels;
        for (uint8_t lane = 0; lane < voice->lane_count; lane++)
            voice->lanes[lane].to = lane;
        return;
    }
    voice->lane_count = 0;
    tocsin_voice_aim_balance(mixer, voice);
    for (size_t lane = 0; lane < voice->lane_count; lane++)
        voice->lanes[lane].pan_from = voice->lanes[lane].pan_to;
}

void tocsin_voices_remap(tocsin_mixer *mixer) {
    for (tocsin_voice_page *page = TOCSIN_LOAD(&mixer->pages); page; page = TOCSIN_LOAD(&page->next)) {
        for (uint64_t left = page->live; left; left &= left - 1) {
            tocsin_voice *voice = &page->voices[tocsin_lowest_bit(left)];
            tocsin_voice_disturb(mixer, voice);
            memset(voice->lanes, 0, sizeof voice->lanes);
            if (voice->launched)
                tocsin_voice_map_lanes(mixer, voice);
            voice->remapped = true;
            /* The effects are new too, and would echo the edge of a voice that came in at once. */
            if (voice->heard)
                voice->gains[TOCSIN_GAIN_GATE] =
                    voice->silenced ? tocsin_ramp_steady(0)
                                    : (tocsin_ramp){0, 1, mixer->frame, mixer->frame + mixer->declick_frames};
        }
    }
}

static inline bool has_balance(const tocsin_voice *voice, const tocsin_placement *placement) {
    return voice->balance == placement->balance && voice->shares.centre == placement->shares.centre &&
           voice->shares.lfe == placement->shares.lfe;
}

static inline bool has_gains(const tocsin_mixer *mixer, const tocsin_voice *voice, const tocsin_placement *placement) {
    bool is_same = voice->glide.to == placement->gain && voice->min_gain == placement->min_gain &&
                   voice->max_gain == placement->max_gain && (voice->start.panned || has_balance(voice, placement));
    for (size_t i = 0; is_same && voice->start.panned && i < mixer->graph->channels; i++)
        is_same = voice->lanes[i].pan_to == placement->pan[i];
    for (size_t i = 1; is_same && i < voice->route_count; i++)
        is_same = voice->routes[i].level_to == placement->sends[i - 1] && voice->centre_gain == placement->centre_gain;
    return is_same;
}

/* `part` is how far the last glide has come. */
static void aim_bounds(tocsin_voice *voice, const tocsin_placement *placement, float part, int64_t frames) {
    if (frames) {
        part = voice->bounds_glide ? part : 1;
        voice->old_min_gain = tocsin_blend(voice->old_min_gain, voice->min_gain, part);
        voice->old_max_gain = tocsin_blend(voice->old_max_gain, voice->max_gain, part);
    }
    voice->bounds_glide =
        frames && (part < 1 || voice->min_gain != placement->min_gain || voice->max_gain != placement->max_gain);
    voice->min_gain = placement->min_gain;
    voice->max_gain = placement->max_gain;
}

static inline void aim_gains(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_placement *placement,
                             int64_t frames) {
    tocsin_voice_interrupt(mixer, voice);
    const tocsin_ramp old = voice->glide;
    const float part = old.end_frame <= mixer->frame
                           ? 1
                           : (float)(mixer->frame - old.start_frame) / (float)(old.end_frame - old.start_frame);
    voice->glide = (tocsin_ramp){tocsin_blend(old.from, old.to, part), placement->gain, mixer->frame,
                                 frames ? mixer->frame + frames : 0};
    if (voice->bounds_glide || voice->min_gain != placement->min_gain || voice->max_gain != placement->max_gain)
        aim_bounds(voice, placement, part, frames);
    if (mixer->graph->binaural)
        tocsin_voice_aim_ears(mixer, voice, part);
    for (size_t i = 0; i < (voice->start.panned ? mixer->graph->channels : voice->lane_count); i++) {
        tocsin_lane *lane = &voice->lanes[i];
        lane->pan_from = tocsin_blend(lane->pan_from, lane->pan_to, part);
        lane->pan_to = voice->start.panned ? placement->pan[i] : lane->pan_to;
    }
    /* Until it is launched, a panned voice's file may yet turn out to keep its own channels. */
    if ((!voice->start.panned || !voice->launched) && !has_balance(voice, placement)) {
        voice->balance = placement->balance;
        voice->shares = placement->shares;
        if (voice->launched)
            tocsin_voice_aim_balance(mixer, voice);
    }
    if (voice->indirect)
        voice->routes[0].level_from = tocsin_blend(voice->routes[0].level_from, voice->routes[0].level_to, part);
    for (size_t i = 1; i < voice->route_count; i++) {
        tocsin_route *route = &voice->routes[i];
        route->level_from = tocsin_blend(route->level_from, route->level_to, part);
        route->level_to = placement->sends[i - 1];
        voice->centre_gain = placement->centre_gain;
    }
}

static void place_filters(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_placement *placement,
                          const tocsin_timebase *timebase, bool jumps) {
    if (voice->filters && voice->low_pass_hz == placement->low_pass_hz &&
        voice->high_pass_hz == placement->high_pass_hz)
        return;
    tocsin_voice_disturb(mixer, voice);
    voice->filters = placement->filters;
    voice->low_pass_hz = placement->low_pass_hz;
    voice->high_pass_hz = placement->high_pass_hz;
    /* A silent voice's filters do not run, so they could not glide. */
    if (voice->launched)
        tocsin_voice_aim_filters(
            mixer, voice,
            jumps || !voice->audible ? 0 : tocsin_pace_glide(&voice->filter_pace, timebase, mixer->frame));
}

/* The level of the direct sound is that of the voice's first route. */
static TOCSIN_RARE void place_indirect(const tocsin_mixer *mixer, tocsin_voice *voice,
                                       const tocsin_placement *placement, const tocsin_indirect_aim *aim,
                                       const tocsin_timebase *timebase, bool jumps) {
    tocsin_route *direct = &voice->routes[0];
    /* A checkpoint does not hold these, so a voice that is about to fade in from one takes them at once. */
    const bool is_restored = !voice->indirect && voice->resumption &&
                             (!voice->launched || voice->return_frame == mixer->frame + mixer->declick_frames);
    if (is_restored)
        direct->gain = direct->target = direct->level_from = direct->level_to = aim->direct_gain;
    tocsin_voice_aim_indirect(mixer, voice, aim, timebase, jumps || is_restored);
    if (has_gains(mixer, voice, placement) && direct->level_to == aim->direct_gain)
        return;
    aim_gains(mixer, voice, placement, jumps ? 0 : tocsin_pace_glide(&voice->glide_pace, timebase, mixer->frame));
    direct->level_to = aim->direct_gain;
}

void tocsin_voice_place(const tocsin_mixer *mixer, const tocsin_placement *placement, const tocsin_indirect_aim *aim,
                        const tocsin_timebase *timebase) {
    tocsin_voice *voice = placement->voice;
    if (!tocsin_voice_is(voice, placement->serial))
        return;
    /* A voice that comes back from silence comes back where it now is. */
    const bool is_heard = voice->heard || (voice->started && voice->frame < mixer->frame);
    const bool jumps = !is_heard || voice->remapped || (!voice->audible && voice->envelope == 0);
    if (aim)
        place_indirect(mixer, voice, placement, aim, timebase, jumps);
    else if (!has_gains(mixer, voice, placement))
        aim_gains(mixer, voice, placement, jumps ? 0 : tocsin_pace_glide(&voice->glide_pace, timebase, mixer->frame));
    if (placement->image_count || voice->has_image)
        tocsin_voice_aim_image(mixer, voice, placement->image, placement->image_count, timebase, jumps);
    if (placement->filters)
        place_filters(mixer, voice, placement, timebase, jumps);
    if (placement->pitch != voice->placement_pitch) {
        tocsin_voice_aim(mixer, voice, &voice->pitches[TOCSIN_PITCH_PLACEMENT], placement->pitch,
                         voice->launched ? tocsin_pace_glide(&voice->pitch_pace, timebase, mixer->frame) : 0);
        voice->placement_pitch = placement->pitch;
    }
}
