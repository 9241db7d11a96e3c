/* How a sound that fills a room is heard. The same sums serve the listener's room and the others, so they agree in a
 * doorway. */
#include "rooms/search.h"

/* What the listener sees of a step's portal. */
typedef struct view {
    float cover; /* its share of the sphere, or that of a portal on the way if it is less */
    float radius;
    float right_angles;
    tocsin_vec3 direction;
} view;

/* Of a disc with the opening's area. One with no height counts as a square. */
static float radius_of(const tocsin_opening *opening) {
    float area = 4;
    for (int i = 0; i < 2; i++)
        area *= opening->halves[i] == TOCSIN_ENDLESS ? opening->width / 2 : opening->halves[i];
    return sqrtf(area / 3.14159265F) + 1e-12F;
}

/* To the middle of an opening from afar, and straight through it from within. */
static tocsin_vec3 direction_of(const tocsin_search *search, const tocsin_step *step, float radius) {
    const tocsin_opening *opening = &search->level->openings[step->portal];
    const tocsin_vec3 listener = search->listener.position, at = tocsin_opening_local(opening, step->point);
    const float across = opening->halves[0] == TOCSIN_ENDLESS ? 0 : tocsin_within(at.x, step->length);
    const float up = opening->halves[1] == TOCSIN_ENDLESS ? 0 : tocsin_within(at.y, step->length);
    const tocsin_vec3 to = tocsin_minus(tocsin_opening_point(opening, at.x - across, at.y - up), listener);
    const bool is_forward = opening->has_sides ? step->room == opening->rooms[1] : tocsin_dot(to, opening->normal) > 0;
    const float push = radius * tocsin_nearness(step->length, radius);
    const tocsin_vec3 aim = tocsin_plus(to, tocsin_scaled(opening->normal, is_forward ? push : -push));
    const float length = tocsin_magnitude(aim);
    return tocsin_scaled(aim, 1 / TOCSIN_MAX(length, radius / 2));
}

static float bend_of(const tocsin_search *search, const tocsin_step *step) {
    const tocsin_vec3 in = tocsin_minus(step->turn, search->steps[step->parent].image);
    const tocsin_vec3 out = tocsin_minus(step->point, step->turn);
    const float before = tocsin_magnitude(in), after = tocsin_magnitude(out), least = TOCSIN_MIN(before, after);
    if (least < 1e-12F)
        return 0;
    return tocsin_right_angles(tocsin_scaled(in, 1 / before), tocsin_scaled(out, 1 / after)) *
           (1 - tocsin_nearness(least, tocsin_short_leg(search->level)));
}

static view view_of(const tocsin_search *search, const tocsin_step *step, const view *before) {
    const float radius = radius_of(&search->level->openings[step->portal]);
    const float slant = sqrtf(step->length * step->length + radius * radius);
    const float cover = radius * radius / (2 * slant * (slant + step->length)); /* (1 - cos) / 2 */
    view seen = {TOCSIN_MIN(cover, before->cover), radius, before->right_angles + bend_of(search, step),
                 before->direction};
    const float within = tocsin_nearness(search->steps[step->parent].length, before->radius);
    if (within > 0)
        seen.direction = tocsin_between(seen.direction, direction_of(search, step, radius), within);
    return seen;
}

static void add(tocsin_field_sums *sums, float power, tocsin_vec3 direction, float dullness) {
    sums->power += power;
    sums->direction = tocsin_plus(sums->direction, tocsin_scaled(direction, power));
    sums->dullness += dullness * power;
}

void tocsin_search_sum_fields(tocsin_search *search) {
    view views[TOCSIN_SEARCH_STEPS + 2];
    views[1] = (view){.cover = 1, .radius = 1};
    for (uint32_t i = 0; i < search->room_count; i++)
        search->fields[i] = (tocsin_field_sums){.power = i == 0 ? 1.0F : 0};
    for (uint32_t i = 2; i <= search->step_count; i++) {
        const tocsin_step *step = &search->steps[i];
        const view *seen = &views[i];
        views[i] = view_of(search, step, &views[step->parent]);
        const float gain = step->passed * step->presence * tocsin_bend_gain(seen->right_angles);
        const float power = seen->cover * gain * gain;
        const tocsin_vec3 mean = tocsin_scaled(seen->direction, 1 - seen->cover);
        add(&search->fields[step->slot], power, mean, tocsin_dullness(seen->right_angles, step->passed));
        /* The room before it loses as much in the doorway, and far less at a distance, where its walls make up for it.
         */
        add(&search->fields[search->steps[step->parent].slot], -2 * power * power, mean, 0);
    }
}

tocsin_room_field tocsin_search_hear_room(const tocsin_search *search, uint32_t room) {
    const uint32_t step = room < search->level->room_count ? search->last_in_room[room] : 0;
    const tocsin_field_sums *sums = step ? &search->fields[search->steps[step].slot] : NULL;
    if (!sums || sums->power < 1e-30F)
        return (tocsin_room_field){.low_pass_hz = INFINITY};
    const tocsin_vec3 mean = tocsin_scaled(sums->direction, 1 / sums->power);
    return (tocsin_room_field){sqrtf(TOCSIN_MIN(sums->power, 1)), tocsin_dot(mean, mean) > 1 ? tocsin_unit(mean) : mean,
                               tocsin_cut_off_hz(sums->dullness / sums->power)};
}
