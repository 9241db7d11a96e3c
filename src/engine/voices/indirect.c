#include "engine/voices/indirect.h"

#include "engine/space/panning.h"
#include "engine/voices/controls.h"
#include "engine/voices/shaping.h"
#include "engine/voices/table.h"

#include <float.h>
#include <string.h>

/* What comes from another room fades out between twice the threshold and the threshold, so that a large level costs
 * only what is near. While many such voices are mixed, they mask the faintest, and the threshold rises by steps. */
#define THRESHOLD_STEP 1.06F
enum {
    MANY_VOICES = 64,
    FEW_VOICES = 56,
};

/* Rooms must have taken a quarter off a sound before the whole threshold holds, so that one in sight through a doorway
 * is as it would be in the listener's room. */
static float audible_part(const tocsin_voices *voices, float level, float taken) {
    const float threshold = voices->room_threshold * TOCSIN_MIN(4 * taken, 1);
    return level >= 2 * threshold ? 1 : TOCSIN_MAX(level / threshold - 1, 0);
}

/* `gain` is the voice's own, with the game's. */
static void cut_faint_parts(const tocsin_voices *voices, const tocsin_voice_state *voice, float gain,
                            tocsin_room_effects *effects) {
    const float direct = effects->far_gain * effects->bend_gain;
    if (direct >= 1)
        return;
    const float level = gain * voice->path.gain, least = voice->properties->min_gain;
    effects->bend_gain *=
        audible_part(voices, TOCSIN_MAX(level * effects->far_gain, least) * effects->bend_gain, 1 - direct);
    effects->wall_gain *= audible_part(voices, TOCSIN_MAX(level, least) * effects->wall_gain, 1);
}

static void step_threshold(tocsin_voices *voices, size_t count) {
    const float step = count > MANY_VOICES ? THRESHOLD_STEP : count < FEW_VOICES ? 1 / THRESHOLD_STEP : 1;
    voices->room_threshold =
        TOCSIN_CLAMP(voices->room_threshold * step, TOCSIN_LEAST_ROOM_THRESHOLD, TOCSIN_MOST_ROOM_THRESHOLD);
}

/* Designing a filter costs more than running it for an update, so a cut-off moves in steps of up to 3 %. */
static float stepped_hz(float hz) {
    uint32_t bits = 0;
    memcpy(&bits, &hz, sizeof bits);
    bits = (bits + (1U << 17)) & ~((1U << 18) - 1);
    memcpy(&hz, &bits, sizeof hz);
    return hz;
}

void tocsin_indirect_find_path(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_properties *properties = voice->properties;
    if (!tocsin_is_located(properties, voice->emitter)) {
        tocsin_find_path(&voices->space->listeners, properties, voice->emitter, &voice->path);
        if (voice->extra->is_in_level)
            tocsin_voices_edit(voices, voice)->is_in_level = false;
        return;
    }
    tocsin_room_effects effects;
    const float gain = voice->gain * (voice->has_steady_fader ? voice->fader : tocsin_voices_fader(voices, voice));
    const float least_gain = properties->min_gain > 0 ? 0 : voices->room_threshold / TOCSIN_MAX(gain, FLT_MIN);
    tocsin_hear_in_level(voices->space, properties, voice->emitter, least_gain, &voice->path, &effects);
    cut_faint_parts(voices, voice, gain, &effects);
    voice->path.gain *= tocsin_heard_share(&effects);
    /* Most of a large level is out of earshot, and has no need to touch more memory. */
    if (voice->path.gain == 0 && properties->min_gain == 0 && voice->extra == &tocsin_plain_voice_extra)
        return;
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->rooms = effects;
    extra->is_in_level = voice->needs_locating = true;
}

static const tocsin_room_effects *effects_of(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    return voice->extra->is_in_level && voices->space->rooms.level ? &voice->extra->rooms : &tocsin_no_room_effects;
}

tocsin_vec3 tocsin_heard_direction(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_room_effects *effects = effects_of(voices, voice);
    return effects->wall_gain > effects->far_gain * effects->bend_gain ? effects->wall_direction
                                                                       : voice->path.direction;
}

/* Its level before rooms and before the bounds. */
static float open_level(const tocsin_voice_state *voice, const tocsin_room_effects *effects) {
    const float share = tocsin_heard_share(effects);
    return share > 0 ? voice->gain * voice->path.gain / share : 0;
}

static float bounded(const tocsin_voice_state *voice, float level) {
    return TOCSIN_CLAMP(level, voice->properties->min_gain, voice->properties->max_gain);
}

void tocsin_indirect_update(tocsin_voices *voices) {
    size_t muffled_count = 0;
    tocsin_reverbs_begin(voices->mix);
    for (size_t i = 0; i < voices->mixed.count; i++) {
        const tocsin_voice_state *voice = voices->mixed.items[i];
        const tocsin_room_effects *effects = effects_of(voices, voice);
        muffled_count += effects->far_gain * effects->bend_gain < 1 && voice->path.gain > 0;
        /* One that is frozen has not been located since the rooms last changed. */
        if (effects->reverb_gain > 0 && !voice->is_frozen && voice->phase != TOCSIN_VOICE_CANCELLED)
            tocsin_reverbs_note(voices->mix, effects->room,
                                bounded(voice, open_level(voice, effects)) * effects->reverb_gain *
                                    voice->bus->loudness);
    }
    tocsin_reverbs_update(voices->mix, voices->space, voices->room_threshold);
    step_threshold(voices, muffled_count);
}

static void aim_wall(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_room_effects *effects,
                     tocsin_indirect_aim *aim) {
    const uint32_t channels = voices->mix->channels;
    const tocsin_path straight = {
        .direction = effects->wall_direction, .spread = effects->wall_spread, .pan_law = voice->path.pan_law};
    if (!voice->is_panned || (voice->pans_only_mono && tocsin_shape_count_signals(voice) > 1)) {
        /* As a mono file with no place is. */
        aim->wall_gains[0] = aim->wall_gains[1] = 1;
    } else if (voices->space->listeners.count > 1) {
        tocsin_shared_path paths[TOCSIN_MOST_HEARD_PATHS];
        const size_t count = tocsin_find_heard_paths(voices->space, voice->properties, voice->emitter, true, paths);
        tocsin_pan_blended(channels, voice->properties, paths, count, aim->wall_gains);
    } else {
        tocsin_pan(channels, voice->properties, &straight, aim->wall_gains);
    }
    for (size_t i = 0; i < channels; i++)
        aim->wall_gains[i] *= effects->wall_gain;
    aim->wall_low_pass_hz = fminf(effects->wall_low_pass_hz, TOCSIN_LOW_PASS_OPEN_HZ);
}

/* It is fed from the centre, so that it answers alike wherever the listener faces. */
static void aim_reverb(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_room_effects *effects,
                       tocsin_indirect_aim *aim) {
    const tocsin_reverb_inlet inlet = tocsin_reverbs_find_inlet(voices->mix, effects->room);
    const uint32_t channels = voices->mix->channels;
    aim->reverb = inlet.bus;
    if (!inlet.bus)
        return;
    const float gain = effects->reverb_gain * inlet.gain * tocsin_send_gain(voice->bus, inlet.under) *
                       tocsin_centre_gain(channels, &voice->path);
    if (channels > 2)
        aim->reverb_gains[TOCSIN_CENTRE_CHANNEL] = gain;
    else
        aim->reverb_gains[0] = aim->reverb_gains[1] = gain;
}

/* NULL if there is no memory. */
static tocsin_indirect_aim *claim_aim(const tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice,
                                      tocsin_placement *placement) {
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    if (!extra->indirect)
        extra->indirect =
            tocsin_allocate(voices->context, 1,
                            sizeof *extra->indirect + tocsin_shape_count_signals(voice) * sizeof(tocsin_voice_filter));
    if (!extra->indirect ||
        (!placement->indirect && !TOCSIN_RESERVE(voices->context, batch->indirects, batch->indirects.count + 1)))
        return NULL;
    if (!placement->indirect)
        placement->indirect = (uint32_t)++batch->indirects.count;
    tocsin_indirect_aim *aim = &batch->indirects.items[placement->indirect - 1];
    memset(aim, 0, sizeof *aim);
    aim->indirect = extra->indirect;
    return aim;
}

void tocsin_indirect_place(const tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice,
                           tocsin_placement *placement) {
    const tocsin_properties *properties = voice->properties;
    const tocsin_room_effects *effects = effects_of(voices, voice);
    tocsin_indirect_aim *aim = claim_aim(voices, batch, voice, placement);
    if (!aim)
        return;
    /* The bounds hold for the way's length, and the bends and the walls come after them. */
    placement->gain = open_level(voice, effects);
    const float level = bounded(voice, placement->gain), obstruction = voice->extra->obstruction;
    const float way_gain =
        level > 0 ? effects->bend_gain * bounded(voice, placement->gain * effects->far_gain) / level : 0;
    for (size_t i = 0; i < voice->send_count; i++)
        placement->sends[i] *= way_gain;
    aim->direct_gain = way_gain * tocsin_blend(1, properties->obstructed_gain, obstruction);
    aim->direct_low_pass_hz =
        fminf(stepped_hz(effects->low_pass_hz), tocsin_shut_low_pass(properties->obstructed_low_pass_hz, obstruction));
    if (effects->wall_gain > 0)
        aim_wall(voices, voice, effects, aim);
    if (effects->reverb_gain > 0)
        aim_reverb(voices, voice, effects, aim);
}
