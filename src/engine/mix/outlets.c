#include "engine/mix/outlets.h"

#include "engine/mix/mix.h"
#include "engine/space/heard.h"
#include "engine/space/panning.h"

static void take_aim(tocsin_room_reverb *reverb, const tocsin_outlet_aim *aim) {
    bool is_same = reverb->aim.bus == aim->bus && reverb->aim.kept_gain == aim->kept_gain &&
                   reverb->aim.low_pass_hz == aim->low_pass_hz;
    for (size_t i = 0; i < TOCSIN_MAX_BUS_CHANNELS; i++)
        is_same &= reverb->aim.gains[i] == aim->gains[i];
    reverb->has_new_aim |= !is_same;
    reverb->aim = *aim;
}

void tocsin_outlet_open(tocsin_room_reverb *reverb) {
    take_aim(reverb, &(tocsin_outlet_aim){.bus = reverb->bus, .kept_gain = 1, .low_pass_hz = TOCSIN_LOW_PASS_OPEN_HZ});
}

/* A bus that several rooms share is as loud as the nearest of them, whichever is sounding. So a sound that starts in
 * one does not raise the tail of another. */
static float nearest_gain(const tocsin_mix *mix, const tocsin_space *space, const tocsin_bus_state *bus) {
    float gain = 0;
    for (uint32_t listener = 0; listener < space->listeners.count; listener++) {
        if (!space->listeners.items[listener].exists)
            continue;
        const tocsin_search *search = space->rooms.searches[listener];
        size_t count = 0;
        const uint32_t *rooms = tocsin_search_rooms(search, &count);
        for (size_t i = 0; i < count; i++) {
            const tocsin_bus *written = space->rooms.written->rooms[rooms[i]].bus;
            if (written && tocsin_mix_bus(mix, written) == bus)
                gain = fmaxf(gain, tocsin_search_hear_room(search, rooms[i]).gain);
        }
    }
    return gain;
}

/* The share of its power that comes from one direction is the length of the field's. The reverb's channels are
 * unrelated, but each is part of their sum, so the two ways add to more than their powers. */
static void aim_at(const tocsin_mix *mix, tocsin_room_reverb *reverb, tocsin_room_field field) {
    const float focus = fminf(sqrtf(tocsin_dot(field.direction, field.direction)), 1);
    tocsin_outlet_aim aim = {.bus = reverb->bus, .low_pass_hz = fminf(field.low_pass_hz, TOCSIN_LOW_PASS_OPEN_HZ)};
    const tocsin_path path = {.direction = tocsin_unit(field.direction), .pan_law = TOCSIN_PAN_POWER};
    tocsin_pan(mix->channels, &(tocsin_properties){.pan_width = 1}, &path, aim.gains);
    const uint32_t speakers = tocsin_output_speakers(mix->output);
    float shared = 0;
    for (uint32_t i = 0; i < speakers; i++)
        shared += aim.gains[i] / (float)(speakers > 2 ? speakers - 1 : speakers);
    const float kept = sqrtf(1 - focus), panned = sqrtf(focus), pan_power = speakers == 1 ? shared * shared : 1;
    const float scale = field.gain / sqrtf(1 - focus + focus * pan_power + 2 * kept * panned * shared);
    aim.kept_gain = kept * scale;
    for (uint32_t i = 0; i < TOCSIN_MAX_BUS_CHANNELS; i++)
        aim.gains[i] = i < mix->channels ? aim.gains[i] * panned * scale : 0;
    take_aim(reverb, &aim);
}

void tocsin_outlet_update(const tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb) {
    tocsin_room_field blend = {0};
    float power = 0, period_seconds = 0;
    for (const tocsin_ringing_room *room = reverb->rooms; room < reverb->rooms + TOCSIN_MOST_BUS_ROOMS; room++) {
        if (room->level == 0 || room->index == TOCSIN_NOT_IN_LEVEL)
            continue;
        const tocsin_room_field field = tocsin_hear_room(space, room->index);
        const float weight = fmaxf(room->level * field.gain, 1e-15F), share = weight * weight;
        blend.gain = fmaxf(blend.gain, field.gain);
        blend.direction = tocsin_plus(blend.direction, tocsin_scaled(field.direction, share));
        period_seconds += share / field.low_pass_hz;
        power += share;
    }
    if (power == 0)
        return;
    blend.direction = tocsin_scaled(blend.direction, 1 / power);
    blend.low_pass_hz = period_seconds > 0 ? power / period_seconds : INFINITY;
    if (reverb->borrowed)
        blend.gain = fmaxf(blend.gain, nearest_gain(mix, space, reverb->borrowed));
    reverb->gain = blend.gain;
    aim_at(mix, reverb, blend);
}
