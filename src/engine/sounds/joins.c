#include "engine/sounds/joins.h"

#include "bank/cut.h"
#include "base/text.h"

#include <math.h>

enum {
    /* Of the choices and tracks that one question looks at. A wildcard may stand for thousands of files, all alike. */
    MOST_STEPS = 4096,
    ANY_RATE_HZ = 48000,
};

typedef struct walk {
    const tocsin_condition_stack *conditions;
    uint32_t rate_hz, steps_left;
    bool has_entry;
    const char *path;
} walk;

static bool holds(const walk *job, tocsin_terms when) {
    return !job->conditions || tocsin_when_holds(when, job->conditions);
}

static bool fits(const walk *job, const tocsin_choice *choice) {
    return choice->weight > 0 && holds(job, tocsin_choice_terms(choice));
}

static bool take_step(walk *job) {
    job->steps_left -= job->steps_left > 0;
    return job->steps_left > 0;
}

/* ---- Pickups ---- */

static double group_pickup(walk *job, const tocsin_group *group);

static double own_pickup(walk *job, const tocsin_properties *properties) {
    job->has_entry |= properties->entry.value >= 0;
    return tocsin_pickup_seconds(properties, job->rate_hz);
}

/* With `only_first`, of the first choice that fits. */
static double layer_pickup(walk *job, const tocsin_layer *layer, bool only_first) {
    const tocsin_properties *properties = layer->properties;
    if (layer->group) {
        const double seconds = group_pickup(job, layer->group);
        return (seconds > 0 ? seconds : own_pickup(job, properties)) / properties->pitch.low;
    }
    double seconds = 0;
    for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count && take_step(job);
         choice++) {
        if (!fits(job, choice))
            continue;
        seconds = fmax(seconds, choice->is_track ? layer_pickup(job, choice->track, false)
                                                 : own_pickup(job, choice->properties) / choice->properties->pitch.low);
        if (only_first)
            break;
    }
    return seconds;
}

static bool is_stem(const walk *job, const tocsin_layer *layer) {
    return layer->properties->every_seconds.high <= 0 && holds(job, layer->when);
}

static double group_pickup(walk *job, const tocsin_group *group) {
    if (group->is_playlist)
        return group->layer_count ? layer_pickup(job, group->layers, group->properties->order == TOCSIN_ORDER_SEQUENCE)
                                  : 0;
    double seconds = 0;
    for (uint32_t i = 0; i < group->layer_count && take_step(job); i++)
        if (is_stem(job, &group->layers[i]))
            seconds = fmax(seconds, layer_pickup(job, &group->layers[i], false));
    return seconds;
}

double tocsin_group_pickup_seconds(const tocsin_group *group, const tocsin_condition_stack *conditions,
                                   uint32_t rate_hz) {
    return group_pickup(&(walk){.conditions = conditions, .rate_hz = rate_hz, .steps_left = MOST_STEPS}, group);
}

bool tocsin_group_is_staggered(const tocsin_group *group) {
    walk job = {.rate_hz = ANY_RATE_HZ, .steps_left = MOST_STEPS};
    double first_seconds = -1;
    for (uint32_t i = 0; !group->is_playlist && group->layer_count > 1 && i < group->layer_count; i++) {
        if (!is_stem(&job, &group->layers[i]))
            continue;
        const double seconds = layer_pickup(&job, &group->layers[i], false);
        if (first_seconds >= 0 && seconds != first_seconds)
            return true;
        first_seconds = seconds;
    }
    return false;
}

bool tocsin_group_has_entry(const tocsin_group *group) {
    walk job = {.rate_hz = ANY_RATE_HZ, .steps_left = MOST_STEPS};
    group_pickup(&job, group);
    return job.has_entry;
}

/* ---- Paths ---- */

static bool find_path(walk *job, const tocsin_layer *layer, uint32_t *index);

static bool group_has_path(walk *job, const tocsin_group *group) {
    const uint32_t count = group->is_playlist ? TOCSIN_MIN(group->layer_count, 1) : group->layer_count;
    for (const tocsin_layer *layer = group->layers; layer < group->layers + count && take_step(job); layer++)
        if (layer->group ? group_has_path(job, layer->group) : find_path(job, layer, &(uint32_t){0}))
            return true;
    return false;
}

static bool find_path(walk *job, const tocsin_layer *layer, uint32_t *index) {
    for (uint32_t i = 0; i < layer->choice_count && take_step(job); i++) {
        const uint32_t at = (*index + i) % layer->choice_count;
        const tocsin_choice *choice = &layer->choices[at];
        const tocsin_group *track = choice->is_track ? choice->track->group : NULL;
        if (fits(job, choice) &&
            (track ? group_has_path(job, track) : choice->file && tocsin_name_equals(choice->file->path, job->path))) {
            *index = at;
            return true;
        }
    }
    return false;
}

bool tocsin_layer_find_path(const tocsin_layer *layer, const char *path, const tocsin_condition_stack *conditions,
                            uint32_t *index) {
    return find_path(&(walk){.conditions = conditions, .steps_left = MOST_STEPS, .path = path}, layer, index);
}
