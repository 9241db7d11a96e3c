#include "engine/mix/reverbs.h"

#include "engine/mix/mix.h"
#include "engine/mix/outlets.h"
#include "engine/mix/room_reverb.h"
#include "engine/space/heard.h"

/* The listener's own room is fed down to this level, and a tail under it may be replaced. */
#define LEAST_HEARD 1e-4F
/* A tail may also give way to a room that is this much louder. */
#define MASKING_RATIO 30
/* A room that is fed keeps its reverb against one that is a little louder, and the listener's own against any. */
#define FED_ADVANTAGE 1.5F
#define INSIDE_ADVANTAGE 1e6F
#define INSIDE_GAIN 0.7F
/* The decay of a designer's bus is not known. Its rooms are weighed as if it were the first, and it is given back after
 * the second. */
#define BORROWED_DECAY_SECONDS 3
#define BORROWED_SECONDS 30
/* A room stays with its reverb however long ago it sounded. */
#define LEAST_LEVEL 1e-9F

/* ---- What the voices feed ---- */

/* The room's slot, or the free one that it would take. The table is never full. */
static size_t slot_of(const tocsin_reverbs *reverbs, uint32_t room) {
    size_t slot = room * 2654435761U >> 24;
    while (reverbs->feeds[slot].is_used && reverbs->feeds[slot].room != room)
        slot = (slot + 1) % TOCSIN_FEED_SLOTS;
    return slot;
}

void tocsin_reverbs_begin(tocsin_mix *mix) {
    tocsin_reverbs *reverbs = &mix->reverbs;
    while (reverbs->fed_count)
        reverbs->feeds[reverbs->fed_slots[--reverbs->fed_count]] = (tocsin_room_feed){0};
}

void tocsin_reverbs_note(tocsin_mix *mix, uint32_t room, float level) {
    tocsin_reverbs *reverbs = &mix->reverbs;
    const size_t slot = slot_of(reverbs, room);
    tocsin_room_feed *feed = &reverbs->feeds[slot];
    if (!feed->is_used) {
        if (reverbs->fed_count == TOCSIN_FEED_SLOTS - 1)
            return;
        reverbs->fed_slots[reverbs->fed_count++] = (uint8_t)slot;
        *feed = (tocsin_room_feed){.is_used = true, .room = room};
    }
    feed->level = TOCSIN_MAX(feed->level, level);
}

tocsin_reverb_inlet tocsin_reverbs_find_inlet(const tocsin_mix *mix, uint32_t room) {
    const tocsin_room_feed *feed = &mix->reverbs.feeds[slot_of(&mix->reverbs, room)];
    const tocsin_room_reverb *reverb = feed->reverb;
    if (!reverb)
        return (tocsin_reverb_inlet){0};
    return (tocsin_reverb_inlet){reverb->bus, reverb->borrowed ? reverb->borrowed : mix->sound,
                                 feed->gain < reverb->gain ? feed->gain / reverb->gain : 1};
}

/* ---- Which room has which reverb ---- */

static void ring(const tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb, tocsin_room_feed *feed) {
    tocsin_ringing_room *room = reverb->rooms;
    for (tocsin_ringing_room *other = reverb->rooms; other < reverb->rooms + TOCSIN_MOST_BUS_ROOMS; other++) {
        if (other->level > 0 && other->index == feed->room) {
            room = other;
            break;
        }
        room = other->level < room->level ? other : room;
    }
    if (room->level < feed->level)
        *room = (tocsin_ringing_room){space->rooms.written->rooms[feed->room].id, feed->room, feed->level};
    reverb->fed_frame = mix->time->now;
    reverb->is_fed = true;
    feed->reverb = reverb;
}

static void borrow(tocsin_mix *mix, const tocsin_space *space, tocsin_room_feed *feed, tocsin_bus_state *bus) {
    tocsin_room_reverb *const first = mix->reverbs.all + TOCSIN_MOST_ROOM_REVERBS, *found = NULL;
    for (tocsin_room_reverb *reverb = first; reverb < first + TOCSIN_MOST_ROOM_BUSES; reverb++)
        if (reverb->borrowed == bus || (!found && !reverb->borrowed && !reverb->has_new_aim))
            found = reverb;
    if (!found)
        return;
    if (!found->borrowed)
        *found = (tocsin_room_reverb){.bus = &bus->mixer, .borrowed = bus};
    ring(mix, space, found, feed);
}

/* One whose effect is for another output is in no graph. */
static bool is_running(const tocsin_mix *mix, const tocsin_room_reverb *reverb) {
    return reverb->insert && reverb->insert->effect->channels == mix->channels && reverb->rooms[0].level > 0;
}

static tocsin_room_reverb *find_own(tocsin_mix *mix, uint32_t room) {
    for (tocsin_room_reverb *reverb = mix->reverbs.all; reverb < mix->reverbs.all + mix->reverbs.own_count; reverb++)
        if (reverb->rooms[0].index == room && is_running(mix, reverb))
            return reverb;
    return NULL;
}

/* NULL if each still has a tail that would be missed. */
static tocsin_room_reverb *find_spare(tocsin_mix *mix, float heard_level) {
    tocsin_reverbs *reverbs = &mix->reverbs;
    tocsin_room_reverb *quietest = NULL;
    float least = INFINITY;
    for (tocsin_room_reverb *reverb = reverbs->all; reverb < reverbs->all + reverbs->own_count; reverb++) {
        /* A tail behind a shut door may yet be heard, so it goes last among those that are not. */
        const float level = is_running(mix, reverb) ? reverb->rooms[0].level * fmaxf(reverb->gain, LEAST_HEARD) : 0;
        if (!reverb->is_fed && level < least) {
            least = level;
            quietest = reverb;
        }
    }
    const bool is_over = quietest && (least == 0 || quietest->rooms[0].level < LEAST_HEARD);
    if (!is_over && reverbs->own_count < TOCSIN_MOST_ROOM_REVERBS)
        return &reverbs->all[reverbs->own_count];
    return least < fmaxf(LEAST_HEARD, heard_level / MASKING_RATIO) ? quietest : NULL;
}

typedef struct candidate {
    float score;
    tocsin_room_feed *feed;
    tocsin_room_reverb *reverb; /* that it has already, or NULL */
} candidate;

static void consider(tocsin_mix *mix, tocsin_room_feed *feed, float least_level,
                     candidate best[TOCSIN_MOST_FED_REVERBS]) {
    candidate next = {feed->level * feed->gain, feed, find_own(mix, feed->room)};
    next.score *= next.reverb && next.reverb->fed_frame == mix->reverbs.updated_frame ? FED_ADVANTAGE : 1;
    if (next.score < (feed->gain > INSIDE_GAIN ? LEAST_HEARD : least_level))
        return;
    next.score *= feed->gain > INSIDE_GAIN ? INSIDE_ADVANTAGE : 1;
    for (size_t i = 0; i < TOCSIN_MOST_FED_REVERBS; i++) {
        if (next.score <= best[i].score)
            continue;
        const candidate pushed = best[i];
        best[i] = next;
        next = pushed;
    }
}

static void choose(tocsin_mix *mix, const tocsin_space *space, float least_level) {
    candidate best[TOCSIN_MOST_FED_REVERBS] = {{0}};
    for (size_t i = 0; i < mix->reverbs.fed_count; i++) {
        tocsin_room_feed *feed = &mix->reverbs.feeds[mix->reverbs.fed_slots[i]];
        const tocsin_bus *bus = space->rooms.written->rooms[feed->room].bus;
        feed->gain = tocsin_hear_room(space, feed->room).gain;
        if (bus && feed->gain > 0)
            borrow(mix, space, feed, tocsin_mix_bus(mix, bus));
        else if (!bus)
            consider(mix, feed, least_level, best);
    }
    /* Those that have a reverb keep it before the others look for one. */
    for (const candidate *chosen = best; chosen < best + TOCSIN_MOST_FED_REVERBS && chosen->feed; chosen++) {
        if (!chosen->reverb)
            continue;
        tocsin_room_reverb_tune(mix, space, chosen->reverb, chosen->feed->room);
        ring(mix, space, chosen->reverb, chosen->feed);
    }
    for (const candidate *chosen = best; chosen < best + TOCSIN_MOST_FED_REVERBS && chosen->feed; chosen++) {
        tocsin_room_feed *feed = chosen->feed;
        tocsin_room_reverb *reverb = chosen->reverb ? NULL : find_spare(mix, feed->level * feed->gain);
        if (!reverb || !tocsin_room_reverb_start(mix, space, reverb, feed->room))
            continue;
        reverb->rooms[0].level = 0;
        reverb->is_new = true;
        ring(mix, space, reverb, feed);
    }
}

/* ---- Time ---- */

static void decay(const tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb) {
    const float seconds = (float)(mix->time->now - mix->reverbs.updated_frame) / (float)mix->time->rate_hz;
    const float decay_seconds = reverb->borrowed ? BORROWED_DECAY_SECONDS : reverb->settings[TOCSIN_REVERB_DECAY];
    const float factor = decay_seconds > 0 ? powf(1e-3F, seconds / decay_seconds) : 0;
    for (tocsin_ringing_room *room = reverb->rooms; room < reverb->rooms + TOCSIN_MOST_BUS_ROOMS; room++) {
        if (room->level == 0)
            continue;
        room->level = fmaxf(room->level * factor, LEAST_LEVEL);
        if (mix->reverbs.level_serial != space->rooms.serial)
            room->index = tocsin_find_room_by_id(space->rooms.written, room->id);
    }
    reverb->is_fed = false;
}

void tocsin_reverbs_update(tocsin_mix *mix, const tocsin_space *space, float least_level) {
    tocsin_reverbs *reverbs = &mix->reverbs;
    tocsin_room_reverb *const end = reverbs->all + TOCSIN_COUNT(reverbs->all);
    for (tocsin_room_reverb *reverb = reverbs->all; reverb < end; reverb++)
        if (reverb->bus)
            decay(mix, space, reverb);
    reverbs->level_serial = space->rooms.serial;
    /* A voice may not be sent to a bus that the mixer lacks. */
    if (tocsin_mix_is_sent(mix))
        choose(mix, space, least_level);
    for (tocsin_room_reverb *reverb = reverbs->all; reverb < end; reverb++) {
        const bool is_given_back =
            reverb->borrowed && (!space->rooms.level ||
                                 mix->time->now - reverb->fed_frame > tocsin_time_frames(mix->time, BORROWED_SECONDS));
        if (is_given_back) {
            tocsin_outlet_open(reverb);
            reverb->borrowed = NULL;
        } else if (reverb->borrowed || reverb->insert) {
            tocsin_outlet_update(mix, space, reverb);
        }
        reverbs->is_used |= reverb->bus != NULL;
    }
    reverbs->updated_frame = mix->time->now;
}

void tocsin_reverbs_place(tocsin_mix *mix, tocsin_batch *batch) {
    for (tocsin_room_reverb *reverb = mix->reverbs.all; reverb < mix->reverbs.all + TOCSIN_COUNT(mix->reverbs.all);
         reverb++) {
        if (!reverb->has_new_aim && !reverb->is_new)
            continue;
        /* While the mixer lags, a newer aim overwrites the one that the batch has. */
        size_t at = 0;
        while (at < batch->outlets.count && batch->outlets.items[at].bus != reverb->bus)
            at++;
        if (at == batch->outlets.count && !TOCSIN_PUSH(mix->context, batch->outlets, reverb->aim))
            return;
        reverb->aim.jumps = reverb->is_new || batch->outlets.items[at].jumps;
        batch->outlets.items[at] = reverb->aim;
        reverb->aim.jumps = reverb->has_new_aim = reverb->is_new = false;
    }
}

void tocsin_reverbs_free(tocsin_mix *mix) {
    for (size_t i = 0; i < mix->reverbs.own_count; i++)
        tocsin_room_reverb_free(mix->context, &mix->reverbs.all[i]);
}
