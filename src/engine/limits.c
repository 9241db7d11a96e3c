/* Cooldowns, bursts, limits and channels. */
#include "engine/control.h"
#include "engine/play.h"

#define BURST_SECONDS 0.02

enum {
    MOST_QUEUED = 1024,
    COOLDOWN_KEY = TOCSIN_SEAT_KINDS,
};

static tocsin_part *seated(const tocsin_scope *scope, tocsin_link *link) {
    const tocsin_seat *seat = TOCSIN_ITEM(tocsin_seat, link, &scope->seats, link);
    return seat ? seat->part : NULL;
}

static tocsin_scope *scope_of(tocsin_engine *engine, const tocsin_part *part, uint64_t id, unsigned kind,
                              bool per_emitter) {
    return tocsin_scope_get(engine, id + kind, per_emitter ? part->sound->emitter : NULL);
}

/* False if it is full and there is none to replace. */
static bool find_room(const tocsin_part *part, tocsin_seat_kind kind, uint32_t limit, tocsin_ticket *ticket) {
    tocsin_scope *scope = ticket->scopes[kind];
    const bool queues = part->properties->when_full == TOCSIN_FULL_QUEUE;
    const bool is_behind = queues && scope->queue_count && part->sound->queued_at != scope;
    if (scope->seat_count < limit && !is_behind)
        return true;
    uint32_t count = 0;
    tocsin_part *least = NULL;
    TOCSIN_EACH (const tocsin_seat, seat, link, &scope->seats) {
        if (seat->part->stop_frame <= part->frame || seat->part == ticket->victims[TOCSIN_SEAT_LIMIT] ||
            seat->part == ticket->victims[TOCSIN_SEAT_BURST])
            continue;
        count++;
        if (!least || seat->part->properties->priority < least->properties->priority)
            least = seat->part;
    }
    if (count < limit && !is_behind)
        return true;
    ticket->queue = queues ? scope : NULL;
    if (!least || part->properties->when_full != TOCSIN_FULL_REPLACE ||
        least->properties->priority > part->properties->priority)
        return false;
    ticket->victims[kind] = least;
    return true;
}

/* Of the plays in a burst the loudest are kept, as far as the others have not yet been heard. */
static bool find_room_in_burst(tocsin_engine *engine, tocsin_part *part, tocsin_ticket *ticket) {
    const tocsin_scope *scope = ticket->scopes[TOCSIN_SEAT_BURST];
    const int64_t frames = tocsin_to_frames(engine, BURST_SECONDS);
    tocsin_bearing bearing;
    tocsin_locate(engine, part->properties, part->sound->emitter, &bearing);
    part->loudness = bearing.gain * part->gain * part->sound->controls.gain.to;
    uint32_t count = 0;
    tocsin_part *quietest = NULL;
    for (tocsin_link *link = scope->seats.previous; link != &scope->seats; link = link->previous) {
        tocsin_part *other = seated(scope, link);
        if (other->frame <= part->frame - frames)
            break;
        if (other->frame >= part->frame + frames)
            continue;
        count++;
        if (!other->heard && (!quietest || other->loudness < quietest->loudness))
            quietest = other;
    }
    if (count >= part->properties->burst && quietest && quietest->loudness < part->loudness)
        ticket->victims[TOCSIN_SEAT_BURST] = quietest;
    return count < part->properties->burst || ticket->victims[TOCSIN_SEAT_BURST];
}

tocsin_reason tocsin_limits_ask(tocsin_engine *engine, tocsin_part *part, tocsin_ticket *ticket) {
    const tocsin_properties *properties = part->properties;
    const tocsin_channel *channel = properties->channel;
    const uint64_t id = part->group->id;
    tocsin_scope **scopes = ticket->scopes;
    *ticket = (tocsin_ticket){0};
    scopes[TOCSIN_SEAT_COUNT] = tocsin_count_scope(engine, id);
    if (properties->cooldown_seconds.high > 0) {
        if (!(ticket->cooldown = scope_of(engine, part, id, COOLDOWN_KEY, properties->limit_per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (part->frame >= ticket->cooldown->played_frame && part->frame < ticket->cooldown->due_frame)
            return TOCSIN_REASON_COOLDOWN;
    }
    if (properties->burst) {
        /* A loop that is dropped is never heard, so the torches of a level may all be lit at once. */
        if (!(scopes[TOCSIN_SEAT_BURST] = scope_of(engine, part, id, TOCSIN_SEAT_BURST, properties->looping)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room_in_burst(engine, part, ticket))
            return TOCSIN_REASON_BURST;
    }
    if (properties->limit) {
        if (!(scopes[TOCSIN_SEAT_LIMIT] = scope_of(engine, part, id, TOCSIN_SEAT_LIMIT, properties->limit_per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room(part, TOCSIN_SEAT_LIMIT, properties->limit, ticket))
            return TOCSIN_REASON_LIMIT;
    }
    if (channel) {
        if (!(scopes[TOCSIN_SEAT_CHANNEL] =
                  scope_of(engine, part, channel->id, TOCSIN_SEAT_CHANNEL, channel->per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room(part, TOCSIN_SEAT_CHANNEL, channel->limit, ticket))
            return TOCSIN_REASON_CHANNEL;
    }
    return TOCSIN_REASON_NONE;
}

void tocsin_limits_take(tocsin_engine *engine, tocsin_part *part, const tocsin_ticket *ticket) {
    static const tocsin_reason reasons[TOCSIN_SEAT_KINDS] = {TOCSIN_REASON_LIMIT, TOCSIN_REASON_CHANNEL,
                                                             TOCSIN_REASON_BURST};
    if (ticket->cooldown) {
        ticket->cooldown->played_frame = part->frame;
        ticket->cooldown->due_frame =
            part->frame + tocsin_to_frames(engine, tocsin_draw(engine, part->properties->cooldown_seconds));
    }
    for (size_t kind = 0; kind < TOCSIN_SEAT_KINDS; kind++) {
        tocsin_scope *scope = ticket->scopes[kind];
        if (!scope)
            continue;
        part->seats[kind] = (tocsin_seat){.scope = scope, .part = part};
        tocsin_list_append(&scope->seats, &part->seats[kind].link);
        scope->seat_count++;
    }
    for (size_t kind = 0; kind < TOCSIN_SEAT_KINDS; kind++) {
        tocsin_part *victim = ticket->victims[kind];
        if (!victim)
            continue;
        const int64_t frame = kind == TOCSIN_SEAT_BURST ? engine->time.now : TOCSIN_MAX(part->frame, engine->time.now);
        const tocsin_halt halt = {.frame = frame, .reason = reasons[kind], .part = victim};
        tocsin_sound_stop(engine, victim->sound, &halt);
        tocsin_part_unseat(victim);
    }
}

bool tocsin_limits_queue(tocsin_engine *engine, tocsin_sound_state *sound, tocsin_scope *scope) {
    if (sound->queued_at == scope)
        return true;
    tocsin_sound_unqueue(sound);
    if (scope->queue_count >= MOST_QUEUED)
        return false;
    sound->queued_at = scope;
    scope->queue_count++;
    tocsin_list_append(&scope->queue, &sound->in_queue);
    if (tocsin_list_is_empty(&scope->in_queues))
        tocsin_list_append(&engine->queues, &scope->in_queues);
    return true;
}

void tocsin_queues_advance(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_scope, scope, in_queues, &engine->queues) {
        for (tocsin_sound_state *sound = NULL; (sound = TOCSIN_FIRST(tocsin_sound_state, in_queue, &scope->queue));) {
            tocsin_conditions conditions;
            tocsin_sound_conditions(sound, &conditions);
            tocsin_opening opening = tocsin_opening_at(
                engine, &conditions, sound->root.frame > engine->time.now ? sound->root.frame : TOCSIN_NOW);
            opening.offset_seconds = sound->offset_seconds;
            opening.may_queue = true;
            tocsin_part_start(engine, &sound->root, &opening);
            if (sound->queued_at == scope)
                break;
            tocsin_sound_unsettle(engine, sound);
        }
        if (!scope->queue_count)
            tocsin_list_remove(&scope->in_queues);
    }
}
