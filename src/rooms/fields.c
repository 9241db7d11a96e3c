/* How a sound that fills a room is heard. The same sums serve the listener's room and the others, so they agree in a
 * doorway. */
#include "rooms/search.h"

#define SPHERE 12.566371F

/* What the listener sees of a step's portal. */
typedef struct view {
    float cover;     /* its share of the sphere, or that of a portal on the way if it is less */
    float closeness; /* 1 in its opening, and near 0 once it or a portal on the way is a few radii off */
    float radius;    /* of a disc with its area */
    float right_angles, turned_back; /* the bends before it, and at it for a listener behind its plane */
    float dullness;
    tocsin_vec3 direction;
} view;

/* The share of the sphere that a rectangle covers from `at`, which is in front of it. Each of its two triangles gives
 * the tangent of half its solid angle, and multiplying them as complex numbers adds the angles. */
static float exact_cover(tocsin_vec3 at, float half_x, float half_y) {
    /* In units of its size, so that nothing overflows; and clear of its plane, where its edges have no answer. */
    const float scale = 1 / (half_x + half_y), z = TOCSIN_MAX(at.z * scale, 1e-5F);
    const double left = (-half_x - at.x) * scale, right = (half_x - at.x) * scale;
    const double low = (-half_y - at.y) * scale, high = (half_y - at.y) * scale, zz = (double)z * z;
    const double a = sqrt(left * left + low * low + zz), b = sqrt(right * right + low * low + zz);
    const double c = sqrt(right * right + high * high + zz), d = sqrt(left * left + high * high + zz);
    const double across = left * right + zz, up = low * high + zz, diagonal = a * c + across + low * high;
    const double first = diagonal * b + (across + low * low) * c + (up + right * right) * a;
    const double second = diagonal * d + (across + high * high) * a + (up + left * left) * c;
    const double volume = (right - left) * (high - low) * z;
    const double cosine = first * second - volume * volume, sine = volume * (first + second);
    const double unit = 1 / sqrt(cosine * cosine + sine * sine + 1e-200);
    return tocsin_right_angles((tocsin_vec3){1, 0, 0}, (tocsin_vec3){(float)(cosine * unit), (float)(sine * unit), 0}) /
           4;
}

/* The same, but from a few times its size away it goes by its area and its slant, which is much quicker. */
static float cover_from(tocsin_vec3 at, float half_x, float half_y) {
    const float size = half_x * half_x + half_y * half_y, square = tocsin_dot(at, at);
    if (at.z <= 0 || half_x * half_y < 1e-20F)
        return 0;
    if (square <= 12 * size)
        return exact_cover(at, half_x, half_y);
    const float distant = 4 / SPHERE * half_x * half_y * at.z / (square * sqrtf(square));
    if (square >= 16 * size)
        return distant;
    return distant + (exact_cover(at, half_x, half_y) - distant) * (16 - square / size) / 4;
}

/* A step's portal as if no other were in the way. One with no height counts as a square. */
static view view_alone(const tocsin_search *search, const tocsin_step *step) {
    const tocsin_opening *opening = &search->level->openings[step->portal];
    const bool is_endless[2] = {opening->halves[0] == TOCSIN_ENDLESS, opening->halves[1] == TOCSIN_ENDLESS};
    const float half_x = is_endless[0] ? opening->width / 2 : opening->halves[0];
    const float half_y = is_endless[1] ? opening->width / 2 : opening->halves[1];
    const tocsin_vec3 local = tocsin_opening_local(opening, step->image);
    const float in_front = !opening->has_sides ? fabsf(local.z) : step->room == opening->rooms[0] ? local.z : -local.z;
    const float cover =
        cover_from((tocsin_vec3){is_endless[0] ? 0 : local.x, is_endless[1] ? 0 : local.y, in_front}, half_x, half_y);

    const float radius_squared = 16 / SPHERE * half_x * half_y + 1e-24F;
    const float closeness = radius_squared / (radius_squared + step->length * step->length);
    /* Sound spreads from an opening, so from afar and edge on it still has half of what it would have face on. */
    const float spread = closeness * (1 - closeness) / 8;
    const float behind = TOCSIN_MAX(-in_front, 0);
    return (view){.cover = TOCSIN_MAX(cover, spread),
                  .closeness = closeness,
                  .radius = sqrtf(radius_squared),
                  .turned_back = behind > 0
                                     ? 2 * behind / (TOCSIN_MAX(step->length, behind) + tocsin_short_leg(search->level))
                                     : 0};
}

/* Someone who brushes a jamb or the sill sees only a quarter of the other room, and would hear a jump as they crossed.
 * So close to a doorway, what its portals lack of a half is made up, mostly to the nearest. */
static float in_doorway(const tocsin_search *search, const tocsin_step *step) {
    const float zone = tocsin_short_leg(search->level);
    if (step->parent != 1 || step->length >= zone)
        return 0;
    const float nearness = tocsin_nearness(step->length, zone);
    return nearness * nearness * tocsin_passable(search->openness[step->portal]) * step->presence;
}

static float claim_of(const tocsin_search *search, const tocsin_step *step, float within) {
    return within / (step->length + search->level->door_width * 1e-6F);
}

/* Returns the cover that is added for each unit of a claim. */
static float find_top_up(const tocsin_search *search) {
    float most_within = 0, most_claim = 0, claims = 0, covered = 0;
    for (const tocsin_step *step = &search->steps[2]; step <= &search->steps[search->step_count]; step++) {
        const float within = in_doorway(search, step);
        if (within <= 0)
            continue;
        const float claim = claim_of(search, step, within);
        most_within = TOCSIN_MAX(most_within, within);
        most_claim = TOCSIN_MAX(most_claim, claim);
        claims += claim;
        covered += claim * view_alone(search, step).cover;
    }
    return claims > 1e-30F ? TOCSIN_MAX(0.5F - covered / most_claim, 0) * most_within / claims : 0;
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

static view view_of(const tocsin_search *search, const tocsin_step *step, const view *before, float top_up) {
    view seen = view_alone(search, step);
    if (top_up > 0 && step->parent == 1)
        seen.cover += top_up * claim_of(search, step, in_doorway(search, step));
    const float bend = bend_of(search, step);
    seen.cover = TOCSIN_MIN(seen.cover, before->cover);
    seen.closeness = TOCSIN_MIN(seen.closeness, before->closeness);
    seen.right_angles = before->right_angles + TOCSIN_MAX(bend, before->turned_back);
    seen.dullness = tocsin_dullness(seen.right_angles + seen.turned_back, step->passed);
    seen.direction = before->direction;
    const float within = tocsin_nearness(search->steps[step->parent].length, before->radius);
    if (within > 0)
        seen.direction = tocsin_between(seen.direction, direction_of(search, step, seen.radius), within);
    return seen;
}

static void add(tocsin_field_sums *sums, float power, tocsin_vec3 direction, float dullness) {
    sums->power += power;
    sums->direction = tocsin_plus(sums->direction, tocsin_scaled(direction, power));
    sums->dullness += dullness * power;
}

void tocsin_search_sum_fields(tocsin_search *search) {
    view views[TOCSIN_SEARCH_STEPS + 2];
    views[1] = (view){.cover = 1, .closeness = 1, .radius = 1};
    const float top_up = find_top_up(search);
    for (uint32_t i = 0; i < search->room_count; i++)
        search->fields[i] = (tocsin_field_sums){.power = i == 0 ? 1.0F : 0};
    for (uint32_t i = 2; i <= search->step_count; i++) {
        const tocsin_step *step = &search->steps[i];
        const view *seen = &views[i];
        views[i] = view_of(search, step, &views[step->parent], top_up);
        const float gain = step->passed * step->presence * tocsin_bend_gain(seen->right_angles + seen->turned_back);
        const float power = seen->cover * gain * gain;
        const tocsin_vec3 mean = tocsin_scaled(seen->direction, 1 - seen->cover);
        add(&search->fields[step->slot], power, mean, seen->dullness);
        /* The room before it loses as much in the doorway, and far less at a distance, where its walls make up for it.
         */
        add(&search->fields[search->steps[step->parent].slot], -power * seen->closeness, mean,
            views[step->parent].dullness);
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
