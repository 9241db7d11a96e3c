#include "codec/speakers.h"

#include "base/memory.h"
#include "codec/decoder.h"

#include <string.h>

/* The bits of WAV's mask. A file's channels are in this order, and so are those of each layout. */
enum {
    LEFT = 1 << 0,
    RIGHT = 1 << 1,
    CENTRE = 1 << 2,
    LFE = 1 << 3,
    BACK_LEFT = 1 << 4,
    BACK_RIGHT = 1 << 5,
    BACK_CENTRE = 1 << 8,
    SIDE_LEFT = 1 << 9,
    SIDE_RIGHT = 1 << 10,
    FRONT = LEFT | RIGHT,
    BACK = BACK_LEFT | BACK_RIGHT,
    SIDES = SIDE_LEFT | SIDE_RIGHT,
    SPEAKERS = 18,
    MIX_FRAMES = 256,
};

#define HALF_POWER 0.70710678F
#define LOUDEST 1024.0F

/* From two channels up. */
static const uint32_t layouts[] = {FRONT,
                                   FRONT | CENTRE,
                                   FRONT | BACK,
                                   FRONT | CENTRE | BACK,
                                   FRONT | CENTRE | LFE | BACK,
                                   FRONT | CENTRE | LFE | BACK_CENTRE | SIDES,
                                   FRONT | CENTRE | LFE | BACK | SIDES};

/* For each bit, the nearest speaker that some layout has. Those beside the centre and overhead have none of their own.
 */
static const uint32_t nearest_speakers[SPEAKERS] = {LEFT, RIGHT,  CENTRE,      LFE,       BACK_LEFT,   BACK_RIGHT,
                                                    LEFT, RIGHT,  BACK_CENTRE, SIDE_LEFT, SIDE_RIGHT,  CENTRE,
                                                    LEFT, CENTRE, RIGHT,       BACK_LEFT, BACK_CENTRE, BACK_RIGHT};

static uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* The smallest of that many channels or more that has the speakers, or else the largest. A lone pair of surrounds may
 * be at the back or at the sides: files say either for the same two speakers. */
static uint32_t pick_layout(uint32_t channels, uint32_t used) {
    const uint32_t swapped = (used & ~(uint32_t)(BACK | SIDES)) | (used & BACK ? SIDES : 0) | (used & SIDES ? BACK : 0);
    const uint32_t *layout = &layouts[channels - 2];
    while (layout < layouts + TOCSIN_COUNT(layouts) - 1 && used & ~*layout && swapped & ~*layout)
        layout++;
    return *layout;
}

/* Adds at most two routes. Folding down is as the mixer's: the centre and the surrounds at half power, and no LFE. */
static void add_routes(tocsin_channel_route **next, uint32_t layout, uint32_t from, uint32_t speaker, float gain) {
    if (speaker & layout) {
        *(*next)++ = (tocsin_channel_route){(uint8_t)from, (uint8_t)count_bits(layout & (speaker - 1)), gain};
    } else if (speaker & (CENTRE | BACK_CENTRE)) {
        add_routes(next, layout, from, speaker == CENTRE ? LEFT : BACK_LEFT, gain * HALF_POWER);
        add_routes(next, layout, from, speaker == CENTRE ? RIGHT : BACK_RIGHT, gain * HALF_POWER);
    } else if (speaker != LFE) {
        const uint32_t side =
            speaker & (BACK_LEFT | SIDE_LEFT) ? LEFT | BACK_LEFT | SIDE_LEFT : RIGHT | BACK_RIGHT | SIDE_RIGHT;
        const uint32_t surround = side & layout & ~(uint32_t)FRONT;
        add_routes(next, layout, from, surround ? surround : side & FRONT, surround ? gain : gain * HALF_POWER);
    }
}

static tocsin_channel_route *follow_mask(tocsin_speaker_map *map, tocsin_channel_route *next, uint32_t mask) {
    uint32_t speakers[SPEAKERS], count = 0, used = 0;
    for (uint32_t bit = 0; bit < SPEAKERS && count < map->file_channels; bit++)
        if (mask >> bit & 1)
            used |= speakers[count++] = nearest_speakers[bit];
    const uint32_t layout = count > TOCSIN_MAX_FILE_CHANNELS ? FRONT : pick_layout(count, used);
    map->channels = count_bits(layout);
    for (uint32_t from = 0; from < count; from++)
        add_routes(&next, layout, from, speakers[from], 1);
    return next;
}

/* With too many, the mean of the odd-numbered channels goes left, and that of the others right. */
static tocsin_channel_route *follow_count(tocsin_speaker_map *map, tocsin_channel_route *next) {
    map->channels = map->file_channels > TOCSIN_MAX_FILE_CHANNELS ? 2 : map->file_channels;
    for (uint32_t from = 0; from < map->file_channels; from++) {
        const uint32_t to = from % map->channels, sharing = (map->file_channels - to - 1) / map->channels + 1;
        *next++ = (tocsin_channel_route){(uint8_t)from, (uint8_t)to, 1 / (float)sharing};
    }
    return next;
}

void tocsin_speaker_map_make(tocsin_speaker_map *map, uint32_t file_channels, uint32_t mask) {
    tocsin_channel_route *routes = map->routes;
    map->file_channels = file_channels;
    /* Mono is for the game to place, and many tools mark it as the left speaker. */
    const bool has_mask = file_channels > 1 && count_bits(mask & ((1U << SPEAKERS) - 1)) >= file_channels;
    map->route_count = (size_t)((has_mask ? follow_mask(map, routes, mask) : follow_count(map, routes)) - routes);
}

bool tocsin_speaker_map_make_ambix(tocsin_speaker_map *map, uint32_t file_channels, tocsin_ambisonics kind) {
    static const tocsin_channel_route ambix[] = {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {3, 3, 1}};
    /* W at half power, X, Y and Z. With 3, 5 or 7 channels it is level, and has no Z. */
    static const tocsin_channel_route fuma[] = {{0, 0, 1 / HALF_POWER}, {1, 3, 1}, {2, 1, 1}, {3, 2, 1}};
    const bool is_fuma = kind == TOCSIN_AMBISONICS_FUMA;
    if (kind == TOCSIN_AMBISONICS_NONE || file_channels < (is_fuma ? 3U : 4U))
        return false;
    map->file_channels = file_channels;
    map->channels = 4;
    map->route_count = is_fuma && file_channels < 8 && file_channels % 2 ? 3 : 4;
    memcpy(map->routes, is_fuma ? fuma : ambix, sizeof ambix);
    return true;
}

uint32_t tocsin_speaker_map_stored_mask(const tocsin_speaker_map *map) {
    uint32_t mask = 0;
    for (const tocsin_channel_route *route = map->routes; route < map->routes + map->route_count; route++) {
        if (mask >> route->to & 1)
            return 0;
        mask |= 1U << route->to;
    }
    return map->route_count <= map->file_channels ? mask : 0;
}

uint32_t tocsin_bed_planes(const tocsin_audio_info *info) {
    return info->is_ambisonic ? 0xF : count_bits(info->stored_mask) == 4 ? info->stored_mask : 0;
}

/* Copies every `stride`th sample, with silence for one that is past 1024 or not a number, and says whether any was.
 * It tests the bits because compilers vectorise that, but not a comparison of floats that may trap. */
static inline bool copy_strided(float *restrict to, const float *restrict from, size_t stride, size_t frames) {
    const int32_t bits_of_1024 = 0x44800000;
    int32_t any_bad = 0;
    for (size_t i = 0; i < frames; i++) {
        int32_t bits = 0;
        memcpy(&bits, &from[i * stride], sizeof bits);
        const int32_t bad = -((bits & INT32_MAX) > bits_of_1024);
        any_bad |= bad;
        bits &= ~bad;
        memcpy(&to[i], &bits, sizeof bits);
    }
    return any_bad;
}

static bool copy_channel(float *to, const float *from, size_t stride, size_t frames) {
    /* The usual strides are constants, so that each gets a loop of its own. */
    return stride == 1   ? copy_strided(to, from, 1, frames)
           : stride == 2 ? copy_strided(to, from, 2, frames)
                         : copy_strided(to, from, stride, frames);
}

static bool add_channel(float *to, const float *from, size_t stride, size_t frames, float gain) {
    bool any_bad = false;
    for (size_t done = 0; done < frames; done += MIX_FRAMES) {
        float samples[MIX_FRAMES];
        const size_t count = TOCSIN_MIN(frames - done, MIX_FRAMES);
        any_bad |= copy_channel(samples, from + done * stride, stride, count);
        for (size_t i = 0; i < count; i++) {
            const float sum = to[done + i] + samples[i] * gain;
            to[done + i] = TOCSIN_CLAMP(sum, -LOUDEST, LOUDEST);
        }
    }
    return any_bad;
}

bool tocsin_speaker_map_apply(const tocsin_speaker_map *map, const tocsin_block *block, bool is_in_vorbis_order,
                              float *const *planes, size_t at) {
    static const uint8_t from_vorbis[TOCSIN_MAX_FILE_CHANNELS][TOCSIN_MAX_FILE_CHANNELS] = {{0},
                                                                                            {0, 1},
                                                                                            {0, 2, 1},
                                                                                            {0, 1, 2, 3},
                                                                                            {0, 2, 1, 3, 4},
                                                                                            {0, 2, 1, 5, 3, 4},
                                                                                            {0, 2, 1, 6, 5, 3, 4},
                                                                                            {0, 2, 1, 7, 5, 6, 3, 4}};
    const bool reorders = is_in_vorbis_order && map->file_channels <= TOCSIN_MAX_FILE_CHANNELS;
    const size_t stride = block->planes ? 1 : map->file_channels;
    bool any_bad = false, is_filled[TOCSIN_MAX_FILE_CHANNELS] = {false};
    for (const tocsin_channel_route *route = map->routes; route < map->routes + map->route_count; route++) {
        const size_t channel = reorders ? from_vorbis[map->file_channels - 1][route->from] : route->from;
        const float *from = block->planes ? block->planes[channel] : block->interleaved + channel;
        float *to = planes[route->to] + at;
        if (is_filled[route->to])
            any_bad |= add_channel(to, from, stride, block->frames, route->gain);
        else if (route->gain == 1)
            any_bad |= copy_channel(to, from, stride, block->frames);
        else
            any_bad |= add_channel(memset(to, 0, block->frames * sizeof *to), from, stride, block->frames, route->gain);
        is_filled[route->to] = true;
    }
    for (uint32_t i = 0; i < map->channels; i++)
        if (!is_filled[i])
            memset(planes[i] + at, 0, block->frames * sizeof **planes);
    return !any_bad;
}
