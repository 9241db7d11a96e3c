#include "rooms/search.h"

#include <string.h>

/* A way that passes less is 120 dB down, and is dropped. */
#define FAINTEST 1e-6F
/* The part of the search's reach over which it fades out. */
#define FADING_PART 0.2F

tocsin_search *tocsin_search_create(const tocsin_context *context, const tocsin_level_shape *level) {
    tocsin_search *search = tocsin_allocate_uncleared(context, 1, sizeof *search);
    uint16_t *marks = tocsin_allocate(context, (size_t)level->room_count + level->portal_count, sizeof *marks);
    if (!search || !marks) {
        tocsin_free_aligned(context, search);
        tocsin_free(context, marks);
        return NULL;
    }
    memset(search, 0, offsetof(tocsin_search, steps));
    search->level = level;
    search->last_in_room = marks;
    search->last_at_portal = marks + level->room_count;
    return search;
}

void tocsin_search_destroy(const tocsin_context *context, tocsin_search *search) {
    if (search)
        tocsin_free(context, search->last_in_room);
    tocsin_free_aligned(context, search);
}

/* How far from someone the doors other than `portal` leave its influence whole. */
static float zone_of(const tocsin_level_shape *level, const float *openness, const tocsin_place *place,
                     uint32_t portal) {
    float zone = level->door_width;
    for (const tocsin_near_door *other = place->doors; other < place->doors + place->door_count; other++) {
        const float shut = 1 - tocsin_passable(openness[other->door.portal]);
        if (other->door.portal != portal)
            zone = TOCSIN_MIN(zone, other->distance + shut * level->door_width);
    }
    return zone;
}

static TOCSIN_ALWAYS_INLINE void find_near_doors(const tocsin_level_shape *level, const float *openness, bool is_sound,
                                                 tocsin_place *place) {
    const tocsin_vec3 position = place->position;
    const tocsin_cell cell = tocsin_cell_at(&level->doorways, position);
    const uint32_t room = place->room;
    const float fade = level->door_width / 8;
    for (uint32_t i = 0; i < cell.count && place->door_count < TOCSIN_MOST_NEAR_DOORS; i++) {
        const uint32_t portal = level->doorways.things.items[cell.first + i];
        const tocsin_opening *opening = &level->openings[portal];
        /* Most are too far from the portal's plane, which is quicker to tell. */
        if (fabsf(tocsin_dot(tocsin_minus(position, opening->centre), opening->normal)) >= level->door_width)
            continue;
        const float distance = tocsin_opening_distance(opening, position);
        if (!(distance < level->door_width) || (opening->rooms[0] == room) == (opening->rooms[1] == room))
            continue;
        const float shut = is_sound ? TOCSIN_MIN(2 * (1 - openness[portal]), 1) : 0;
        const float bypassed =
            shut > 0 ? shut * tocsin_nearness(tocsin_beyond_portal(level, opening, position), fade) : 0;
        if (openness[portal] > 0 || bypassed > 0)
            place->doors[place->door_count++] =
                (tocsin_near_door){{portal, opening->rooms[opening->rooms[0] == room]}, distance, bypassed};
    }
    /* A sound that leaves by another door leaves this one behind. */
    for (tocsin_near_door *near = place->doors; near < place->doors + place->door_count; near++)
        if (near->bypassed > 0)
            near->bypassed *= 1 - tocsin_nearness(zone_of(level, openness, place, near->door.portal), fade);
}

/* A sound just under a floor has that room's doors and walls, and is outside only as well. */
static void find_touched(const tocsin_level_shape *level, tocsin_place *place) {
    place->touched_count = tocsin_rooms_touched(level, place->position, place->room, place->touched);
    if (place->room == TOCSIN_OUTSIDE && place->touched_count > 0) {
        place->room = place->touched[0];
        place->touched[0] = TOCSIN_OUTSIDE;
    }
}

/* What is round it matters only if its room is near `reach`. */
static TOCSIN_ALWAYS_INLINE void find_place(const tocsin_level_shape *level, const float *openness,
                                            const tocsin_bounds *reach, tocsin_vec3 position, uint32_t room,
                                            bool is_sound, tocsin_place *place) {
    position = tocsin_tame(position);
    const bool is_by_place = room >= level->room_count;
    const tocsin_region *region = is_by_place ? tocsin_region_at(level, position) : NULL;
    if (is_by_place)
        room = tocsin_room_in_region(level, region, position);
    place->position = position;
    place->room = room;
    place->door_count = place->touched_count = 0;
    if (!openness || !tocsin_bounds_meet(&level->rooms[room].wider, reach))
        return;
    if (is_sound && is_by_place && !(region && tocsin_is_well_inside(level, region, position)))
        find_touched(level, place);
    find_near_doors(level, openness, is_sound, place);
}

void tocsin_search_place(const tocsin_search *search, tocsin_vec3 position, uint32_t room, bool is_sound,
                         tocsin_place *place) {
    find_place(search->level, search->openness, &search->reach, position, room, is_sound, place);
}

bool tocsin_sound_is_in_one_room(const tocsin_level_shape *level, const float *openness, tocsin_vec3 position,
                                 uint32_t room) {
    tocsin_place place;
    find_place(level, openness, &TOCSIN_EVERYWHERE, position, room, true, &place);
    for (uint32_t i = 0; i < place.door_count; i++)
        if (place.doors[i].bypassed > 0)
            return false;
    return place.touched_count == 0;
}

float tocsin_search_nearness(const tocsin_search *search, const tocsin_place *place, uint32_t portal, float distance) {
    return tocsin_nearness(distance, zone_of(search->level, search->openness, place, portal));
}

/* ---- The queue. The heap in base is slower, as its nodes are linked. ---- */

static void enqueue(tocsin_search *search, uint32_t lead) {
    uint32_t bits;
    memcpy(&bits, &search->leads[lead].step.cost, sizeof bits);
    const uint64_t key = (uint64_t)bits << 32 | lead;
    uint32_t at = search->queue_count++;
    for (; at > 0 && search->queue[(at - 1) / 2] > key; at = (at - 1) / 2)
        search->queue[at] = search->queue[(at - 1) / 2];
    search->queue[at] = key;
}

static uint32_t dequeue(tocsin_search *search) {
    uint64_t *queue = search->queue;
    const uint32_t lead = (uint32_t)queue[0], count = --search->queue_count;
    const uint64_t last = queue[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += queue[child + 1] < queue[child];
        if (queue[child] >= last)
            break;
        queue[at] = queue[child];
    }
    queue[at] = last;
    return lead;
}

/* ---- Leads ---- */

/* Where two portals share a jamb, the leg between them has no direction to straighten the way along. So a short one is
 * drawn to a point further into the opening. */
static tocsin_vec3 image_beyond(const tocsin_level_shape *level, const tocsin_step *from, const tocsin_opening *opening,
                                tocsin_vec3 point, tocsin_vec3 turn, float before, float after) {
    const float short_leg = tocsin_short_leg(level);
    if (!from->parent)
        return from->image;
    if (after >= short_leg)
        return tocsin_between(turn, point, -before / after);
    const tocsin_vec3 at = tocsin_opening_local(opening, point);
    const float inset = 2 * (short_leg - after);
    point = tocsin_opening_point(opening, tocsin_within(at.x, TOCSIN_MAX(opening->halves[0] - inset, 0)),
                                 tocsin_within(at.y, TOCSIN_MAX(opening->halves[1] - inset, 0)));
    turn = tocsin_opening_cross(&level->openings[from->portal], from->image, point).point;
    after = tocsin_distance(turn, point);
    const tocsin_vec3 image = tocsin_between(turn, point, -tocsin_distance(from->image, turn) / (after + 1e-20F));
    return tocsin_between(image, from->image, tocsin_nearness(after, short_leg));
}

bool tocsin_search_extend(const tocsin_search *search, uint32_t parent, tocsin_door door, tocsin_step *step) {
    const tocsin_step *from = &search->steps[parent];
    const tocsin_opening *opening = &search->level->openings[door.portal];
    const tocsin_vec3 point = tocsin_opening_nearest(opening, from->point);
    const tocsin_vec3 turn =
        from->parent ? tocsin_opening_cross(&search->level->openings[from->portal], from->image, point).point
                     : from->point;
    const float before = tocsin_distance(from->image, turn), after = tocsin_distance(turn, point);
    const float openness = search->openness[door.portal];
    *step = (tocsin_step){.portal = door.portal,
                          .room = door.beyond,
                          .parent = (uint16_t)parent,
                          .point = point,
                          .turn = turn,

                          .length = before + after,
                          .openness = openness < 1 ? tocsin_openness_from(opening, openness, before + after) : 1,
                          .weight = from->weight};
    step->image = image_beyond(search->level, from, opening, point, turn, before, after);
    step->passed = from->passed * step->openness;
    step->cost = step->length / (step->passed * step->weight);
    return step->passed * step->weight > FAINTEST;
}

static float distance_to_bounds(const tocsin_bounds *bounds, tocsin_vec3 at) {
    return tocsin_distance(at, (tocsin_vec3){TOCSIN_CLAMP(at.x, bounds->low[0], bounds->high[0]),
                                             TOCSIN_CLAMP(at.y, bounds->low[1], bounds->high[1]),
                                             TOCSIN_CLAMP(at.z, bounds->low[2], bounds->high[2])});
}

static void add_lead(tocsin_search *search, float least_cost) {
    tocsin_lead *lead = &search->leads[search->lead_count];
    lead->step.cost = TOCSIN_MAX(lead->step.cost, least_cost);
    lead->is_weighed = false;
    enqueue(search, search->lead_count++);
}

static void lead_through(tocsin_search *search, uint32_t parent, const tocsin_door *doors, uint32_t count,
                         float least_cost) {
    for (uint32_t i = 0; i < count; i++)
        if (doors[i].portal != search->steps[parent].portal && search->openness[doors[i].portal] > 0 &&
            tocsin_search_extend(search, parent, doors[i], &search->leads[search->lead_count].step))
            add_lead(search, least_cost);
}

static void look_into(tocsin_search *search, uint32_t parent, uint32_t index, float least_cost) {
    const tocsin_level_shape *level = search->level;
    const tocsin_branch *branch = &level->branches.items[index];
    if (branch->door_count <= TOCSIN_FEW_DOORS) {
        lead_through(search, parent, level->branch_doors.items + branch->first_door, branch->door_count, least_cost);
        return;
    }
    const tocsin_step *from = &search->steps[parent];
    for (uint32_t part = branch->parts; part < branch->parts + 2; part++) {
        const float length = from->length + distance_to_bounds(&level->branches.items[part].bounds, from->point);
        tocsin_lead *lead = &search->leads[search->lead_count];
        lead->step = (tocsin_step){
            .portal = TOCSIN_NO_PORTAL, .parent = (uint16_t)parent, .cost = length / (from->passed * from->weight)};
        lead->branch = part;
        add_lead(search, least_cost);
    }
}

/* ---- Steps ---- */

/* It sets out gently, as a small loss of weight is already enough to lose a near tie. */
static float weight_after_losing(float part) {
    const float lost = TOCSIN_CLAMP(part, 0, 1);
    return 1 - lost * lost;
}

/* The most weight that a step has beside a rival at the same portal. It is 1 while it is nearly as good at any
 * corner of the opening, or at its own point. */
static float weight_beside(const tocsin_search *search, const tocsin_step *step, const tocsin_step *rival) {
    const tocsin_opening *opening = &search->level->openings[step->portal];
    const float factor = 1 / step->passed, rival_factor = 1 / (rival->passed * rival->weight);
    const float tie =
        tocsin_near_tie(search->level, step->length * factor, step->length) + tocsin_short_leg(search->level);
    float behind = step->length * factor - tocsin_distance(rival->image, step->point) * rival_factor;
    if (behind <= tie)
        return 1;
    const tocsin_vec3 a = tocsin_opening_local(opening, step->image), b = tocsin_opening_local(opening, rival->image);
    const tocsin_vec3 own = tocsin_opening_local(opening, step->point);
    static const float signs[2][4] = {{-1, 1, -1, 1}, {-1, -1, 1, 1}};
    const bool is_endless[2] = {opening->halves[0] == TOCSIN_ENDLESS, opening->halves[1] == TOCSIN_ENDLESS};
    const float middle_x = is_endless[0] ? own.x : 0, half_x = is_endless[0] ? 0 : opening->halves[0];
    const float middle_y = is_endless[1] ? own.y : 0, half_y = is_endless[1] ? 0 : opening->halves[1];
    float at_corners[4];
    for (int i = 0; i < 4; i++) {
        const tocsin_vec3 corner = {middle_x + signs[0][i] * half_x, middle_y + signs[1][i] * half_y, 0};
        at_corners[i] = tocsin_distance(a, corner) * factor - tocsin_distance(b, corner) * rival_factor;
    }
    for (int i = 0; i < 4; i++)
        behind = TOCSIN_MIN(behind, at_corners[i]);
    return weight_after_losing(behind / tie - 1);
}

/* A way back into a room is never the shortest. One into the listener's own counts just after they have come in, since
 * it was a way like any other until then. */
static float weight_of_return(const tocsin_search *search, const tocsin_step *step) {
    for (const tocsin_step *left_by = step; left_by->parent; left_by = &search->steps[left_by->parent])
        if (search->steps[left_by->parent].room == step->room)
            return left_by->parent == 1
                       ? weight_after_losing(
                             1 - tocsin_search_nearness(search, &search->listener, left_by->portal, left_by->length))
                       : 0;
    return 1;
}

/* Returns whether the lead is still the cheapest. If not it has been put back, or dropped. */
static bool weigh(tocsin_search *search, uint32_t index) {
    tocsin_lead *lead = &search->leads[index];
    tocsin_step *step = &lead->step;
    float left = search->last_in_room[step->room] ? weight_of_return(search, step) : 1;
    left = TOCSIN_MIN(left, step->weight);
    for (uint32_t i = search->last_at_portal[step->portal]; i && left > 0; i = search->steps[i].next_at_portal) {
        const float beside = weight_beside(search, step, &search->steps[i]);
        left = TOCSIN_MIN(left, beside);
    }
    if (left == step->weight)
        return true;
    lead->is_weighed = true;
    if (step->passed * left > FAINTEST) {
        step->cost *= step->weight / left;
        step->weight = left;
        enqueue(search, index);
    }
    return false;
}

static void take(tocsin_search *search, const tocsin_step *lead) {
    const uint16_t index = (uint16_t)++search->step_count;
    tocsin_step *step = &search->steps[index];
    *step = *lead;
    step->next_in_room = search->last_in_room[step->room];
    search->last_in_room[step->room] = index;
    step->slot = step->next_in_room ? search->steps[step->next_in_room].slot : (uint16_t)search->room_count++;
    search->rooms[step->slot] = step->room;
    if (step->parent) {
        step->next_at_portal = search->last_at_portal[step->portal];
        search->last_at_portal[step->portal] = index;
    }
    const tocsin_level_room *room = &search->level->rooms[step->room];
    if (room->door_count <= TOCSIN_FEW_DOORS)
        lead_through(search, index, search->level->doors + room->first_door, room->door_count, step->cost);
    else
        look_into(search, index, room->trunk, step->cost);
}

static void forget(tocsin_search *search) {
    for (uint32_t i = 1; i <= search->step_count; i++) {
        search->last_in_room[search->steps[i].room] = 0;
        if (search->steps[i].parent)
            search->last_at_portal[search->steps[i].portal] = 0;
    }
    search->step_count = search->room_count = search->lead_count = search->queue_count = 0;
}

/* Returns the cost of the first lead that there was no time for. */
static float follow_leads(tocsin_search *search) {
    for (uint32_t followed = 0; search->queue_count > 0;) {
        const uint32_t index = dequeue(search);
        const tocsin_lead *lead = &search->leads[index];
        const bool is_step = lead->step.portal != TOCSIN_NO_PORTAL;
        if (is_step && !lead->is_weighed && !weigh(search, index))
            continue;
        if (followed++ == TOCSIN_SEARCH_STEPS)
            return lead->step.cost;
        if (is_step)
            take(search, &lead->step);
        else
            look_into(search, lead->step.parent, lead->branch, lead->step.cost);
    }
    return INFINITY;
}

/* The margin is for a sound that is just past a door which the search did not go through. */
static void bound_earshot(tocsin_search *search) {
    const tocsin_level_shape *level = search->level;
    search->earshot = search->last_in_room[TOCSIN_OUTSIDE] ? TOCSIN_EVERYWHERE : tocsin_bounds_none();
    tocsin_bounds_add(&search->earshot, &search->reach, 2 * level->door_width);
    search->most_wall_gain = level->rooms[search->listener.room].wall_gain;
    for (uint32_t i = 0; i < search->listener.door_count; i++)
        search->most_wall_gain =
            TOCSIN_MAX(search->most_wall_gain, level->rooms[search->listener.doors[i].door.beyond].wall_gain);
}

float tocsin_search_most_gain(const tocsin_search *search, tocsin_vec3 position) {
    return tocsin_bounds_hold(&search->earshot, position) ? 1 : search->most_wall_gain;
}

uint32_t tocsin_search_run(tocsin_search *search, const float *openness, tocsin_vec3 position, uint32_t room) {
    forget(search);
    search->openness = openness;
    search->reach = TOCSIN_EVERYWHERE;
    tocsin_search_place(search, position, room, false, &search->listener);
    search->is_from_sound = false;
    position = search->listener.position;
    take(search, &(tocsin_step){.portal = TOCSIN_NO_PORTAL,
                                .room = search->listener.room,
                                .point = position,
                                .image = position,
                                .openness = 1,
                                .passed = 1,
                                .weight = 1,
                                .presence = 1});
    const float horizon = follow_leads(search);
    for (uint32_t i = 2; i <= search->step_count; i++) {
        const float fade = tocsin_nearness(search->steps[i].cost, horizon) / FADING_PART;
        search->steps[i].presence = search->steps[i].weight * TOCSIN_MIN(fade, 1);
    }
    search->reach = tocsin_bounds_none();
    for (uint32_t i = 0; i < search->room_count; i++)
        if (search->rooms[i] != TOCSIN_OUTSIDE)
            tocsin_bounds_add(&search->reach, &search->level->rooms[search->rooms[i]].near, 0);
    bound_earshot(search);
    tocsin_search_sum_fields(search);
    return search->listener.room;
}

void tocsin_search_run_from_sound(tocsin_search *search, const float *openness, tocsin_vec3 position, uint32_t room) {
    tocsin_search_run(search, openness, position, room);
    search->is_from_sound = true;
}

const uint32_t *tocsin_search_rooms(const tocsin_search *search, size_t *count) {
    *count = search->room_count;
    return search->rooms;
}

size_t tocsin_search_doorways(const tocsin_search *search, uint32_t room, tocsin_vec3 *points, size_t capacity) {
    size_t count = 0;
    for (uint32_t i = 2; i <= search->step_count && count < capacity; i++)
        if (room == TOCSIN_ROOM_BY_PLACE || search->steps[i].room == room)
            points[count++] = search->steps[i].point;
    return count;
}
