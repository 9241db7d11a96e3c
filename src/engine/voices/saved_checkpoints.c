#include "engine/voices/saved_checkpoints.h"

#include "engine/common/checks.h"

#include <float.h>

#define MOST_PLACED_GAIN 1e12F
#define MOST_PAN 4.0F
#define MOST_DELAY_FRAMES 1e3F
#define MOST_SIGNAL 1e3F /* in a filter, of full scale */

/* Headphones have many lanes, so only where each is gliding to is kept exactly: the mixer compares that with the next
 * placement. */
static void transfer_lanes(tocsin_archive *archive, tocsin_checkpoint_placement *placement, bool is_gliding) {
    tocsin_archive_u8(archive, &placement->lane_count, TOCSIN_MAX_BUS_CHANNELS);
    for (size_t i = 0; i < placement->lane_count; i++) {
        float *pan = placement->pans[i];
        tocsin_archive_float(archive, &pan[1], 0, -MOST_PAN, MOST_PAN);
        if (is_gliding && tocsin_archive_flag(archive, pan[0] != pan[1]))
            tocsin_archive_share(archive, &pan[0], MOST_PAN);
        else
            pan[0] = pan[1];
    }
    tocsin_archive_bool(archive, &placement->has_lane_gains);
    if (!placement->has_lane_gains)
        return;
    float most = FLT_MIN;
    for (size_t i = 0; i < placement->lane_count; i++)
        most = fmaxf(most, fabsf(placement->lane_gains[i]));
    tocsin_archive_float(archive, &most, FLT_MIN, FLT_MIN, TOCSIN_MOST_GAIN);
    for (size_t i = 0; i < placement->lane_count; i++)
        tocsin_archive_share(archive, &placement->lane_gains[i], most);
}

static void transfer_image(tocsin_archive *archive, tocsin_checkpoint_placement *placement) {
    tocsin_image *image = &placement->image;
    tocsin_archive_u8(archive, &placement->image_count, TOCSIN_IMAGE_GAINS);
    if (!placement->image_count)
        return;
    tocsin_ramp glide = {0, 1, image->start_frame, image->end_frame};
    glide = glide.end_frame > archive->now ? glide : tocsin_ramp_steady(1);
    tocsin_archive_ramp(archive, &glide, 0, 1);
    image->start_frame = glide.start_frame;
    image->end_frame = glide.end_frame;
    tocsin_archive_pace(archive, &image->pace);
    for (size_t i = 0; i < placement->image_count; i++) {
        tocsin_archive_float(archive, &image->to[i], 0, -MOST_PAN, MOST_PAN);
        tocsin_archive_float(archive, &image->from[i], image->to[i], -MOST_PAN, MOST_PAN);
    }
}

static void transfer_section(tocsin_archive *archive, tocsin_section_checkpoint *section) {
    tocsin_archive_bool(archive, &section->running);
    if (!section->running)
        return;
    tocsin_archive_u32(archive, &section->mix, UINT8_MAX);
    tocsin_archive_float(archive, &section->present_hz, 0, 1, TOCSIN_MOST_GAIN);
    if (section->present_hz > 0) {
        tocsin_archive_float(archive, &section->step_ratio, 1, 1, 2);
        tocsin_archive_u32(archive, &section->step_groups, UINT16_MAX);
    }
    tocsin_archive_u32(archive, &section->waiting_groups, UINT16_MAX);
    tocsin_two_pole_memory *memory = &section->memory;
    tocsin_archive_u32(archive, &memory->held_count, TOCSIN_GROUP - 1);
    for (size_t i = 0; i < TOCSIN_COUNT(memory->state); i++)
        tocsin_archive_float(archive, &memory->state[i], 0, -MOST_SIGNAL, MOST_SIGNAL);
    for (size_t i = 0; i < memory->held_count; i++)
        tocsin_archive_float(archive, &memory->held[i], 0, -MOST_SIGNAL, MOST_SIGNAL);
}

static void transfer_placement(tocsin_archive *archive, tocsin_checkpoint_placement *placement) {
    const bool is_gliding = tocsin_archive_flag(archive, placement->glide.end_frame > archive->now);
    if (!is_gliding)
        placement->glide = tocsin_ramp_steady(placement->glide.to);
    tocsin_archive_ramp(archive, &placement->glide, 0, MOST_PLACED_GAIN);
    tocsin_archive_float(archive, &placement->min_gain, 0, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_float(archive, &placement->max_gain, 1, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_bool(archive, &placement->is_panned);
    transfer_lanes(archive, placement, is_gliding);
    tocsin_archive_u8(archive, &placement->route_count, TOCSIN_MAX_ROUTES);
    for (size_t i = 1; i < placement->route_count; i++) {
        float *level = placement->sends[i];
        tocsin_archive_float(archive, &level[1], 0, 0, TOCSIN_MOST_GAIN);
        tocsin_archive_float(archive, &level[0], level[1], 0, TOCSIN_MOST_GAIN);
    }
    if ((placement->bounds_glide = tocsin_archive_flag(archive, placement->bounds_glide && is_gliding))) {
        tocsin_archive_float(archive, &placement->old_min_gain, 0, 0, TOCSIN_MOST_GAIN);
        tocsin_archive_float(archive, &placement->old_max_gain, 1, 0, TOCSIN_MOST_GAIN);
    }
    tocsin_archive_float(archive, &placement->centre_gain, 0, 0, MOST_PAN);
    tocsin_archive_float(archive, &placement->balance, 0, -1, 1);
    if (archive->version >= 2) {
        tocsin_archive_float(archive, &placement->shares.centre, 0, 0, 1);
        tocsin_archive_float(archive, &placement->shares.lfe, 0, 0, 1);
        if (is_gliding && placement->lane_count == TOCSIN_MAX_BUS_CHANNELS)
            tocsin_archive_float(archive, &placement->from_delay_frames, 0, -MOST_DELAY_FRAMES, MOST_DELAY_FRAMES);
        transfer_image(archive, placement);
    }
    tocsin_archive_bool(archive, &placement->has_filters);
    if (!placement->has_filters)
        return;
    tocsin_archive_float(archive, &placement->low_pass_hz, TOCSIN_LOW_PASS_OPEN_HZ, 1, TOCSIN_MOST_GAIN);
    tocsin_archive_float(archive, &placement->high_pass_hz, 0, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_u8(archive, &placement->filter_count, TOCSIN_CHECKPOINT_SIGNALS);
    for (size_t i = 0; i < placement->filter_count; i++) {
        transfer_section(archive, &placement->filters[i].low);
        transfer_section(archive, &placement->filters[i].high);
    }
}

static void transfer_ramps(tocsin_archive *archive, tocsin_checkpoint *point) {
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++) {
        tocsin_ramp *gain = &point->gains[slot];
        /* One that is over matters no more, unless a pause has yet to put it off. */
        if (gain->end_frame <= (point->paused_frame ? point->paused_frame : point->frame))
            *gain = tocsin_ramp_steady(gain->to);
        tocsin_archive_ramp(archive, gain, 0, slot < TOCSIN_GAIN_FADE_IN ? TOCSIN_MOST_GAIN : 1);
    }
    for (size_t slot = 0; slot < TOCSIN_PITCH_SLOTS; slot++)
        tocsin_archive_ramp(archive, &point->pitches[slot], TOCSIN_LEAST_SAVED_PITCH, TOCSIN_MOST_SAVED_PITCH);
    tocsin_archive_pace(archive, &point->glide_pace);
    tocsin_archive_pace(archive, &point->pitch_pace);
    tocsin_archive_pace(archive, &point->filter_pace);
}

void tocsin_checkpoint_transfer(tocsin_archive *archive, tocsin_checkpoint *point) {
    point->is_in_seconds = true;
    tocsin_archive_moment(archive, &point->frame);
    tocsin_archive_double(archive, &point->position, 0);
    tocsin_archive_double(archive, &point->entry_seconds, 0);
    bool *const flags[] = {
        &point->heard,         &point->started,        &point->end_fading,   &point->pause_holds_wait,
        &point->stops_on_mark, &point->is_replacement, &point->has_placement};
    for (size_t i = 0; i < TOCSIN_COUNT(flags); i++)
        tocsin_archive_bool(archive, flags[i]);
    tocsin_archive_u8(archive, &point->silenced, TOCSIN_MUTED_STARVED - 1);
    tocsin_archive_moment(archive, &point->first_frame);
    tocsin_archive_moment(archive, &point->enter_frame);
    int64_t *const frames[] = {&point->retire_frame, &point->leave_frame, &point->stop_frame, &point->freeze_frame,
                               &point->wait_paused_frame};
    for (size_t i = 0; i < TOCSIN_COUNT(frames); i++)
        tocsin_archive_frame(archive, frames[i], TOCSIN_NEVER);
    tocsin_archive_frame(archive, &point->paused_frame, 0);
    if (point->freeze_frame != TOCSIN_NEVER)
        tocsin_archive_double(archive, &point->paused_position, 0);
    tocsin_archive_frames(archive, &point->crossfade_frames);
    tocsin_archive_frames(archive, &point->late_frames);
    tocsin_archive_frames(archive, &point->stop_fade_frames);
    tocsin_archive_double(archive, &point->stop_seconds, INFINITY);
    tocsin_archive_float(archive, &point->end_fade_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    if (archive->version >= 2) {
        tocsin_archive_bool(archive, &point->stops_by_power);
        tocsin_archive_bool(archive, &point->fades_out_by_power);
    }
    transfer_ramps(archive, point);
    if (point->has_placement)
        transfer_placement(archive, &point->placement);
}
