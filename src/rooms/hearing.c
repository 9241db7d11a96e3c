/* How one sound is heard: the ways that a search has found into its room are pulled tight, and the best are blended. */
#include "rooms/search.h"

/* Limits for a room that very many ways lead into. */
enum {
    MOST_FURTHER_STEPS = 16,
    MOST_BLENDED = 16
};

_Static_assert(TOCSIN_MOST_CORNERS > TOCSIN_SEARCH_STEPS, "a way may bend at each step, and at one further");

/* A step into the sound's room. */
typedef struct candidate {
    const tocsin_step *step;
    float passed, presence, least_cost;
    tocsin_crossing guess; /* at its portal */
} candidate;

typedef struct measured_way {
    candidate from;
    float cost, length, own_length, gain, dullness;
    tocsin_vec3 direction, leaving;
} measured_way;

typedef struct query {
    const tocsin_search *search;
    tocsin_place sound;
    float distance;
    float too_costly; /* a way that costs this much has no share */
    uint32_t candidate_count, further_count, way_count;
    candidate candidates[TOCSIN_SEARCH_STEPS + MOST_FURTHER_STEPS];
    tocsin_step further[MOST_FURTHER_STEPS];
    measured_way ways[MOST_BLENDED]; /* the cheapest first */
    tocsin_line line;
} query;

/* ---- One way ---- */

/* Returns whether it bends. The images make a first guess that is seldom far out, and is exact for one portal. */
static bool draw_line(query *asked, const candidate *chosen) {
    const tocsin_search *search = asked->search;
    const float slack = search->level->door_width / 4096;
    tocsin_line *line = &asked->line;
    line->points[0] = asked->sound.position;
    line->is_corner[0] = true;
    uint32_t at = 1;
    for (const tocsin_step *step = chosen->step; step->parent; step = &search->steps[step->parent], at++) {
        line->openings[at] = &search->level->openings[step->portal];
        const tocsin_crossing guess =
            at == 1 ? chosen->guess : tocsin_opening_cross(line->openings[at], line->points[at - 1], step->image);
        line->points[at] = guess.point;
        line->is_corner[at] = guess.miss > slack;
    }
    line->count = at - 1;
    line->points[at] = search->listener.position;
    line->is_corner[at] = true;
    return tocsin_line_tighten(line, slack);
}

/* Returns the right angles in all. A short leg turns the way only in proportion to its length, and so does one that has
 * come only a short distance. */
static float measure_bends(const query *asked, const float *legs, measured_way *way) {
    const tocsin_line *line = &asked->line;
    const float short_leg = tocsin_short_leg(asked->search->level);
    tocsin_vec3 going = {0};
    float right_angles = 0, unsettled = 1;
    for (uint32_t i = 0; i <= line->count; i++) {
        if (legs[i] < 1e-12F)
            continue;
        const tocsin_vec3 next = tocsin_scaled(tocsin_minus(line->points[i + 1], line->points[i]), 1 / legs[i]);
        const float part = 1 - tocsin_nearness(legs[i], short_leg);
        if (unsettled < 1 && tocsin_dot(going, next) < 0.9999998F)
            right_angles += (1 - unsettled) * part * tocsin_right_angles(going, next);
        going = part < 1 ? tocsin_unit(tocsin_between(tocsin_scaled(going, 1 - unsettled), next, part)) : next;
        way->leaving = tocsin_plus(way->leaving, tocsin_scaled(next, unsettled * part));
        unsettled *= 1 - part;
    }
    way->direction = tocsin_scaled(going, -1);
    way->leaving = tocsin_scaled(way->leaving, unsettled < 1 ? 1 / (1 - unsettled) : 0);
    return right_angles;
}

static void set_straight(const query *asked, measured_way *way) {
    const tocsin_vec3 to = tocsin_minus(asked->sound.position, asked->search->listener.position);
    way->length = asked->distance;
    way->direction = asked->distance > 1e-12F ? tocsin_scaled(to, 1 / asked->distance) : tocsin_unit(to);
    way->leaving = tocsin_scaled(way->direction, -1);
}

static float bypassed_at(const tocsin_place *sound, const tocsin_step *step) {
    for (uint32_t i = 0; i < sound->door_count; i++)
        if (sound->doors[i].door.portal == step->portal && sound->room == step->room)
            return sound->doors[i].bypassed;
    return 0;
}

/* What the portals on a way pass, and how much of it the search has kept. A sound that has just come through a portal
 * is about as well heard as it was before. */
static void weigh_portals(const query *asked, const tocsin_step *step, float *passed, float *presence) {
    const tocsin_search *search = asked->search;
    *passed = step->passed;
    *presence = step->presence;
    if (*passed * *presence == 1)
        return;
    const tocsin_opening *openings = search->level->openings;
    float distance = tocsin_opening_distance(&openings[step->portal], asked->sound.position);
    const float presence_before = search->steps[step->parent].presence;
    const float before = presence_before * tocsin_search_nearness(search, &asked->sound, step->portal, distance);
    *presence = TOCSIN_MAX(*presence, before);
    float bypassed = bypassed_at(&asked->sound, step);
    for (*passed = 1; step->passed < 1; step = &search->steps[step->parent]) {
        const tocsin_opening *opening = &openings[step->portal];
        const float to_opening = tocsin_opening_distance(opening, asked->sound.position);
        distance = TOCSIN_MAX(distance, to_opening);
        if (distance >= search->level->door_width && 4 * distance >= opening->width)
            break;
        float openness = tocsin_openness_from(opening, step->openness, distance);
        if (bypassed > 0) {
            /* That part of the sound is as if it were already through the last door. */
            openness += (1 - openness) * bypassed;
            *presence += (presence_before - *presence) * (bypassed / openness);
            bypassed = 0;
        }
        *passed *= openness;
    }
    *passed *= step->passed;
}

static void measure(query *asked, const candidate *chosen, measured_way *way) {
    const tocsin_line *line = &asked->line;
    const bool bends = draw_line(asked, chosen);
    float legs[TOCSIN_SEARCH_STEPS + 2];
    float length = legs[0] = tocsin_distance(line->points[0], line->points[1]);
    for (uint32_t i = 1; i <= line->count; i++)
        length += legs[i] = tocsin_distance(line->points[i], line->points[i + 1]);
    const float left = chosen->passed * chosen->presence;
    *way = (measured_way){.from = *chosen, .length = length, .own_length = legs[0]};
    if (!bends)
        set_straight(asked, way);
    const float right_angles = bends ? measure_bends(asked, legs, way) : 0;
    way->cost = way->length / left;
    way->gain = left * tocsin_bend_gain(right_angles);
    way->dullness = tocsin_dullness(right_angles, chosen->passed);
}

/* ---- The best ways ---- */

static void add_candidate(query *asked, const tocsin_step *step) {
    candidate *next = &asked->candidates[asked->candidate_count];
    next->step = step;
    weigh_portals(asked, step, &next->passed, &next->presence);
    if (next->passed * next->presence < 1e-9F)
        return;
    const tocsin_vec3 sound = asked->sound.position;
    next->guess = tocsin_opening_cross(&asked->search->level->openings[step->portal], sound, step->image);
    next->least_cost = (tocsin_distance(sound, next->guess.point) + tocsin_distance(next->guess.point, step->image)) /
                       (next->passed * next->presence);
    asked->candidate_count++;
}

static bool has_taken(const tocsin_search *search, uint32_t parent, uint32_t portal) {
    uint32_t i = search->last_at_portal[portal];
    while (i && search->steps[i].parent != parent)
        i = search->steps[i].next_at_portal;
    return i != 0;
}

/* A sound that walks out of the search's reach fades as it leaves the doorway, by steps that the run did not take.
 * Those also lead to a shut door's own sound. */
static void add_further_steps(query *asked, tocsin_door near, bool is_bypassed) {
    const tocsin_search *search = asked->search;
    const tocsin_door back = {near.portal, asked->sound.room};
    for (uint32_t i = search->last_in_room[near.beyond]; i && asked->further_count < MOST_FURTHER_STEPS;
         i = search->steps[i].next_in_room) {
        tocsin_step *step = &asked->further[asked->further_count];
        if (search->steps[i].portal == near.portal || has_taken(search, i, near.portal) ||
            !(tocsin_search_extend(search, i, back, step) || is_bypassed))
            continue;

        asked->further_count++;
        add_candidate(asked, step);
    }
}

/* It narrows to nothing for a way that is open and straight, which is then heard alone. */
static float tie_with(const query *asked, const measured_way *way) {
    const float tie = tocsin_near_tie(asked->search->level, way->cost, way->length);
    return TOCSIN_MIN(tie, (way->cost - asked->distance) / 2);
}

static void measure_best(query *asked) {
    asked->too_costly = INFINITY;
    while (asked->candidate_count > 0 && asked->way_count < MOST_BLENDED) {
        candidate *next = &asked->candidates[0];
        for (uint32_t i = 1; i < asked->candidate_count; i++)
            next = asked->candidates[i].least_cost < next->least_cost ? &asked->candidates[i] : next;
        if (next->least_cost >= asked->too_costly)
            break;
        measured_way way;
        measure(asked, next, &way);
        *next = asked->candidates[--asked->candidate_count];
        if (way.cost >= asked->too_costly)
            continue;
        uint32_t at = asked->way_count++;
        for (; at > 0 && asked->ways[at - 1].cost > way.cost; at--)
            asked->ways[at] = asked->ways[at - 1];
        asked->ways[at] = way;
        const float outdoes = way.cost + tie_with(asked, &way);
        asked->too_costly = TOCSIN_MIN(asked->too_costly, outdoes);
    }
}

/* Joins the two that are most alike, while they are the same or there are too many. Returns how many are left. */
static uint32_t join_directions(tocsin_way *ways, uint32_t count) {
    while (count > 1) {
        uint32_t kept = 0, gone = 1;
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i + 1; j < count; j++)
                if (tocsin_dot(ways[i].direction, ways[j].direction) >
                    tocsin_dot(ways[kept].direction, ways[gone].direction)) {
                    kept = i;
                    gone = j;
                }
        if (count <= TOCSIN_MOST_WAYS && tocsin_dot(ways[kept].direction, ways[gone].direction) < 0.9999F)
            break;
        const float share = ways[kept].share + ways[gone].share;
        ways[kept] = (tocsin_way){
            share, tocsin_unit(tocsin_between(ways[kept].direction, ways[gone].direction, ways[gone].share / share))};
        ways[gone] = ways[--count];
    }
    return count;
}

static void take_whole(const measured_way *way, tocsin_hearing *hearing) {
    hearing->way_count = 1;
    hearing->ways[0] = (tocsin_way){1, way->direction};
    hearing->length = way->length;
    hearing->own_length = way->own_length;
    hearing->leaving = way->leaving;
    hearing->gain = way->gain;
    hearing->low_pass_hz = tocsin_cut_off_hz(way->dullness);
}

static void blend(const query *asked, tocsin_hearing *hearing) {
    const float tie = asked->too_costly - asked->ways[0].cost;
    tocsin_way ways[MOST_BLENDED] = {{1, asked->ways[0].direction}};
    measured_way mean = asked->ways[0];
    float total = 1;
    uint32_t count = 1;
    for (; count < asked->way_count; count++) {
        const measured_way *way = &asked->ways[count];
        const float share = tocsin_nearness(way->cost - asked->ways[0].cost, tie);
        if (share <= 0)
            break;
        total += share;
        const float part = share / total;
        ways[count] = (tocsin_way){share, way->direction};
        mean.length += (way->length - mean.length) * part;
        mean.own_length += (way->own_length - mean.own_length) * part;
        mean.gain += (way->gain - mean.gain) * part;
        mean.dullness += (way->dullness - mean.dullness) * part;
        mean.leaving = tocsin_between(mean.leaving, way->leaving, part);
    }
    take_whole(&mean, hearing);
    hearing->way_count = join_directions(ways, count);
    for (uint32_t i = 0; i < hearing->way_count; i++) {
        const tocsin_way way = {ways[i].share / total, ways[i].direction};
        uint32_t at = i;
        for (; at > 0 && hearing->ways[at - 1].share < way.share; at--)
            hearing->ways[at] = hearing->ways[at - 1];
        hearing->ways[at] = way;
    }
}

/* ---- The wall ---- */

/* Someone in a doorway is partly in the room beyond it. Returns the number of rooms. */
static uint32_t rooms_of(const tocsin_search *search, const tocsin_place *place, uint32_t *rooms, float *parts) {
    rooms[0] = place->room;
    parts[0] = 1;
    uint32_t count = 1;
    for (const tocsin_near_door *near = place->doors; near < place->doors + place->door_count; near++) {
        rooms[count] = near->door.beyond;
        const float in_doorway = tocsin_nearness(near->distance, tocsin_short_leg(search->level));
        const float nearest = tocsin_search_nearness(search, place, near->door.portal, near->distance);
        parts[count] = TOCSIN_MIN(in_doorway, nearest) * tocsin_passable(search->openness[near->door.portal]);
        parts[count] = TOCSIN_MAX(parts[count], near->bypassed);
        count += parts[count] > 0;
    }
    return count;
}

static tocsin_wall wall_to(const tocsin_search *search, const tocsin_place *sound) {
    if (search->listener.door_count + sound->door_count == 0)
        return tocsin_wall_between(search->level, search->listener.room, sound->room);
    uint32_t here[TOCSIN_MOST_NEAR_DOORS + 1], there[TOCSIN_MOST_NEAR_DOORS + 1];
    float here_parts[TOCSIN_MOST_NEAR_DOORS + 1], there_parts[TOCSIN_MOST_NEAR_DOORS + 1];
    const uint32_t here_count = rooms_of(search, &search->listener, here, here_parts);
    const uint32_t there_count = rooms_of(search, sound, there, there_parts);
    if (here_count + there_count == 2)
        return tocsin_wall_between(search->level, here[0], there[0]);
    float total = 0, gain = 0, dullness = 0;
    for (uint32_t i = 0; i < here_count; i++)
        for (uint32_t j = 0; j < there_count; j++) {
            const float part = here[i] == there[j] ? 0 : here_parts[i] * there_parts[j];
            const tocsin_wall one = tocsin_wall_between(search->level, here[i], there[j]);
            total += part;
            gain += part * one.gain;
            dullness += part / one.low_pass_hz;
        }
    return (tocsin_wall){gain / total, tocsin_cut_off_hz(dullness / total)};
}

/* ---- The calls ---- */

static bool is_in_room(const tocsin_place *sound, uint32_t room) {
    for (uint32_t i = 0; i < sound->touched_count; i++)
        if (sound->touched[i] == room)
            return true;
    return sound->room == room;
}

/* A sound that is in several rooms feeds the reverb of the one in which it is heard. */
static void choose_room(const query *asked, tocsin_hearing *hearing) {
    const tocsin_step *step = asked->ways[0].from.step;
    hearing->room = step->room;
    if (bypassed_at(&asked->sound, step) > 0.5F) {
        const tocsin_step *before = &asked->search->steps[step->parent];
        hearing->room = before->room;
        hearing->own_length = tocsin_distance(asked->sound.position, before->point);
    }
}

static void hear(query *asked, const tocsin_search *search, tocsin_vec3 position, uint32_t room,
                 tocsin_hearing *hearing) {
    asked->search = search;
    asked->candidate_count = asked->further_count = asked->way_count = 0;
    tocsin_search_place(search, position, room, !search->is_from_sound, &asked->sound);
    room = asked->sound.room;
    asked->distance = tocsin_distance(asked->sound.position, search->listener.position);
    measured_way straight = {.own_length = asked->distance, .gain = 1};
    set_straight(asked, &straight);
    take_whole(&straight, hearing);
    hearing->ways[1] = hearing->ways[2] = (tocsin_way){0};
    hearing->is_same_room = is_in_room(&asked->sound, search->listener.room);
    hearing->room = hearing->is_same_room ? search->listener.room : room;
    hearing->wall_gain = 0;
    hearing->wall_low_pass_hz = INFINITY;
    if (hearing->is_same_room)
        return;

    for (uint32_t i = search->last_in_room[room]; i; i = search->steps[i].next_in_room)
        add_candidate(asked, &search->steps[i]);
    for (uint32_t other = 0; other < asked->sound.touched_count; other++)
        for (uint32_t i = search->last_in_room[asked->sound.touched[other]]; i; i = search->steps[i].next_in_room)
            add_candidate(asked, &search->steps[i]);
    for (uint32_t i = 0; i < asked->sound.door_count; i++)
        add_further_steps(asked, asked->sound.doors[i].door, asked->sound.doors[i].bypassed > 0);
    measure_best(asked);
    if (asked->way_count > 1) {
        blend(asked, hearing);
    } else if (asked->way_count == 1) {
        take_whole(&asked->ways[0], hearing);
    } else {
        hearing->way_count = 0;
        hearing->gain = 0;
    }
    if (asked->way_count > 0)
        choose_room(asked, hearing);
    const tocsin_wall between = wall_to(search, &asked->sound);
    hearing->wall_gain = between.gain * (1 - hearing->gain);
    hearing->wall_low_pass_hz = between.low_pass_hz;
}

void tocsin_search_hear(const tocsin_search *search, tocsin_vec3 position, uint32_t room, tocsin_hearing *hearing) {
    query asked;
    hear(&asked, search, position, room, hearing);
}

bool tocsin_search_shares_room(const tocsin_search *search, tocsin_vec3 position, uint32_t room) {
    tocsin_place sound;
    tocsin_search_place(search, position, room, true, &sound);
    return is_in_room(&sound, search->listener.room);
}

size_t tocsin_search_trace(const tocsin_search *search, tocsin_vec3 position, uint32_t room, tocsin_hearing *hearing,
                           tocsin_vec3 *corners, size_t capacity) {
    query asked;
    hear(&asked, search, position, room, hearing);
    if (asked.way_count == 0 || !draw_line(&asked, &asked.ways[0].from))
        return 0;
    size_t count = 0;
    for (uint32_t i = asked.line.count; i > 0; i--) {
        if (asked.line.is_corner[i] && count < capacity)
            corners[count] = asked.line.points[i];
        count += asked.line.is_corner[i];
    }
    return count;
}
