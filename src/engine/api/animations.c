/* Each frame writes a new array of states in the order of the game's entities, reading the last frame's as it goes. So
 * nothing has to be removed, and while the order holds, both are walked straight through. Only the entities that are
 * out of step, and the states that were stepped over, meet afterwards in a hash table. */
#include "tocsin/animation.h"

#include "bank/bank.h"
#include "base/array.h"
#include "base/map.h"
#include "base/random.h"
#include "base/sized.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/sounds/queries.h"
#include "tocsin/load.h"
#include "tocsin/space.h"

#include <math.h>
#include <string.h>

#define MOST_ENTITIES (1U << 24)
#define UNHEARD UINT32_MAX
/* How many entities in a row may leave before the rest fall out of step. */
#define LOOKAHEAD 16

typedef struct entity_state {
    uint64_t id;
    double progress;    /* the frame or the fraction, as the game gave it */
    uint32_t animation; /* or UNHEARD */
    uint32_t picked;    /* the mark that is to play next, of an animation that picks one */
} entity_state;

typedef struct known_animation {
    const char *name;
    const tocsin_animation *definition; /* in the engine's bank, or NULL */
} known_animation;

typedef TOCSIN_ARRAY(entity_state) state_array;

struct tocsin_animator {
    tocsin_engine *engine;
    const tocsin_context *context;
    /* The engine's, when the definitions were found. To hold the bank instead would keep unloaded sources and removed
     * sounds in memory, and make each added sound cost a link. */
    uint64_t swap_count;
    const char *properties;
    tocsin_random random;
    tocsin_arena names;
    tocsin_map ids;                           /* from a name to its place in `animations`, from 1 */
    TOCSIN_ARRAY(known_animation) animations; /* the first is silence */
    state_array last, next;
    TOCSIN_ARRAY(uint32_t) strays;  /* the places of the entities that were out of step */
    TOCSIN_ARRAY(uint32_t) skipped; /* the places in `last` that were stepped over */
    TOCSIN_ARRAY(uint32_t) index;   /* a hash table of those, from 1 */
};

tocsin_animator_desc tocsin_animator_defaults(void) {
    return (tocsin_animator_desc){.struct_bytes = sizeof(tocsin_animator_desc), .properties = "overlap=no"};
}

tocsin_result tocsin_animator_create(tocsin_engine *engine, const tocsin_animator_desc *desc,
                                     tocsin_animator **animator) {
    const tocsin_engine_desc *engine_desc = tocsin_get_desc(engine);
    const tocsin_context *context = &engine_desc->context;
    tocsin_animator_desc given;
    *animator = NULL;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_animator_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    const char *properties = given.properties;
    tocsin_animator *made = *animator = tocsin_allocate(context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    *made = (tocsin_animator){.engine = engine,
                              .context = &made->names.context,
                              .random = {tocsin_hash_pair(engine_desc->seed, 0)},
                              .names.context = *context};
    if (properties && *properties)
        made->properties = tocsin_arena_text(&made->names, properties, strlen(properties));
    if (!made->names.failed && TOCSIN_PUSH(context, made->animations, (known_animation){"", NULL}))
        return TOCSIN_OK;
    tocsin_animator_destroy(made);
    *animator = NULL;
    return tocsin_fail_memory(context);
}

void tocsin_animator_destroy(tocsin_animator *animator) {
    if (!animator)
        return;
    const tocsin_context copy = *animator->context, *context = &copy;
    tocsin_arena_free(&animator->names);
    tocsin_map_free(context, &animator->ids);
    tocsin_free(context, animator->animations.items);
    tocsin_free(context, animator->last.items);
    tocsin_free(context, animator->next.items);
    tocsin_free(context, animator->strays.items);
    tocsin_free(context, animator->skipped.items);
    tocsin_free(context, animator->index.items);
    tocsin_free(context, animator);
}

tocsin_animation_id tocsin_animator_find(tocsin_animator *animator, const char *name) {
    if (!name || !*name)
        return (tocsin_animation_id){0};
    const tocsin_animation_id *known = tocsin_map_get(&animator->ids, name);
    if (known)
        return *known;
    const tocsin_animation_id id = {(uint32_t)animator->animations.count};
    tocsin_lock(animator->engine);
    const tocsin_animation *definition = tocsin_bank_find_animation(animator->engine->bank, name);
    tocsin_unlock(animator->engine);
    const known_animation entry = {tocsin_arena_text(&animator->names, name, strlen(name)), definition};
    known = tocsin_arena_copy(&animator->names, &id, 1, sizeof id);
    if (entry.name && known && TOCSIN_PUSH(animator->context, animator->animations, entry) &&
        tocsin_map_put(animator->context, &animator->ids, entry.name, known))
        return id;
    tocsin_fail_memory(animator->context);
    return (tocsin_animation_id){0};
}

bool tocsin_animator_is_defined(const tocsin_animator *animator, tocsin_animation_id animation) {
    tocsin_lock(animator->engine);
    return tocsin_unlock_with_answer(animator->engine,
                                     animation.id && animation.id < animator->animations.count &&
                                         tocsin_bank_find_animation(tocsin_get_bank(animator->engine),
                                                                    animator->animations.items[animation.id].name));
}

static void follow_bank(tocsin_animator *animator, const tocsin_bank *bank) {
    if (animator->swap_count == animator->engine->swap_count)
        return;
    animator->swap_count = animator->engine->swap_count;
    for (size_t i = 1; i < animator->animations.count; i++)
        animator->animations.items[i].definition = tocsin_bank_find_animation(bank, animator->animations.items[i].name);
}

/* ---- Playing ---- */

static bool holds(tocsin_engine *engine, tocsin_terms when, const tocsin_entity *entity, const tocsin_play_desc *desc) {
    const tocsin_actor *actor = entity->actor ? tocsin_bank_find_actor(engine->bank, entity->actor) : NULL;
    uint32_t conditions_id = 0;
    tocsin_check_conditions(engine, desc, &conditions_id);
    const tocsin_condition_stack conditions = tocsin_call_conditions(
        &engine->sounds, conditions_id, tocsin_emitter_find(&engine->space.emitters, desc->emitter.id),
        actor ? actor->conditions : (tocsin_terms){0});
    return tocsin_when_holds(when, &conditions);
}

static void play_mark(tocsin_animator *animator, const tocsin_entity *entity, const tocsin_animation *animation,
                      const tocsin_mark *mark) {
    if (mark->facing != TOCSIN_ANY_FACING && (uint32_t)mark->facing != entity->facing % animation->facings)
        return;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = entity->emitter;
    desc.position = entity->emitter.id ? NULL : &entity->position;
    desc.conditions = entity->conditions;
    desc.properties = animator->properties;
    if (mark->when.count && !holds(animator->engine, mark->when, entity, &desc))
        return;
    if (mark->group)
        tocsin_play_by(animator->engine, mark->group->name, entity->actor, &desc);
    else if (mark->action && entity->actor)
        tocsin_play_action(animator->engine, entity->actor, mark->action, &desc);
}

static uint32_t pick_mark(tocsin_animator *animator, const tocsin_animation *animation) {
    return animation->picks_one ? tocsin_random_below(&animator->random, animation->mark_count) : 0;
}

/* Plays the marks that lie after `from`, up to and including `to`. */
static void play_span(tocsin_animator *animator, const tocsin_entity *entity, const tocsin_animation *animation,
                      entity_state *state, double from, double to) {
    for (uint32_t i = 0; i < animation->mark_count; i++) {
        const tocsin_mark *mark = &animation->marks[i];
        const double at = entity->by_fraction ? (double)mark->fraction : mark->frame;
        if (at <= from || at > to || (animation->picks_one && i != state->picked))
            continue;
        play_mark(animator, entity, animation, mark);
        if (animation->picks_one) {
            state->picked = pick_mark(animator, animation);
            return;
        }
    }
}

/* A fraction of exactly 1 is the end of its cycle, where an animation that plays once comes to rest. */
static double within_cycle(double progress, double cycle, bool by_fraction) {
    if (progress < cycle)
        return progress;
    /* The progress of the frame before may have been a fraction, of any size. */
    return by_fraction ? progress + 1 - ceil(progress) : (uint32_t)TOCSIN_MIN(progress, UINT32_MAX) % (uint32_t)cycle;
}

/* `before` is negative for an animation that has just begun. */
static void play_marks(tocsin_animator *animator, const tocsin_entity *entity, const tocsin_animation *animation,
                       entity_state *state, double before) {
    const double cycle = entity->by_fraction ? 1 : animation->frames ? (double)animation->frames : INFINITY;
    const double from = within_cycle(before, cycle, entity->by_fraction);
    const double to = within_cycle(state->progress, cycle, entity->by_fraction);
    if (state->progress - TOCSIN_MAX(before, 0) >= cycle) {
        play_span(animator, entity, animation, state, -1, INFINITY);
    } else if (to > from) {
        play_span(animator, entity, animation, state, from, to);
    } else if (to < from) {
        play_span(animator, entity, animation, state, from, INFINITY);
        /* From just before the frame that it goes back to, unless the game has begun it again. */
        const double back =
            (animation->loop_frame - 0.5) / (entity->by_fraction ? TOCSIN_MAX(animation->frames, 1) : 1);
        play_span(animator, entity, animation, state, to > back ? back : -1, to);
    }
}

static void play_change(tocsin_animator *animator, const tocsin_entity *entity, entity_state *state,
                        const entity_state *before) {
    const tocsin_animation *animation = animator->animations.items[state->animation].definition;
    const bool known = before->animation != UNHEARD && !entity->created;
    const bool goes_on = known && before->animation == state->animation;
    if (!goes_on || state->picked >= animation->mark_count)
        state->picked = pick_mark(animator, animation);
    for (uint32_t i = 0; !goes_on && (known || entity->created) && i < animation->sound_count; i++)
        play_mark(animator, entity, animation, &animation->sounds[i]);
    if (known)
        play_marks(animator, entity, animation, state, goes_on ? before->progress : -1);
}

/* ---- A frame ---- */

/* tocsin_in_earshot, worked out once for a frame. */
typedef struct earshot {
    bool everywhere;
    size_t count;
    struct {
        float x, y, half_width, half_height;
    } views[TOCSIN_MAX_LISTENERS];
} earshot;

static earshot find_earshot(const tocsin_engine *engine) {
    earshot area = {0};
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++) {
        const tocsin_listener *listener = tocsin_get_listener(engine, i);
        if (!listener)
            continue;
        area.everywhere |= listener->view.width == 0;
        area.views[area.count].x = listener->position.x;
        area.views[area.count].y = listener->position.y;
        area.views[area.count].half_width = listener->view.width * listener->view.earshot / 2;
        area.views[area.count++].half_height = listener->view.height * listener->view.earshot / 2;
    }
    return area;
}

static inline entity_state state_of(const tocsin_animator *animator, const earshot *area, const tocsin_entity *entity) {
    unsigned within = area->everywhere;
    for (size_t i = 0; i < area->count; i++)
        within |= (unsigned)(fabsf(entity->position.x - area->views[i].x) < area->views[i].half_width) &
                  (unsigned)(fabsf(entity->position.y - area->views[i].y) < area->views[i].half_height);
    entity_state state = {entity->id, entity->frame, entity->animation.id, UINT32_MAX};
    if (entity->by_fraction)
        state.progress = entity->fraction > 0 && entity->fraction < INFINITY ? entity->fraction : 0;
    if (!within || entity->hidden)
        state.animation = UNHEARD;
    else if (state.animation >= animator->animations.count)
        state.animation = 0;
    return state;
}

/* Most entities have nothing to play, each for its own reason, so the reasons are combined without a branch. */
static inline void compare(tocsin_animator *animator, const tocsin_entity *entity, entity_state *state,
                           const entity_state *before) {
    if (state->animation == UNHEARD)
        return;
    const unsigned has_sound = animator->animations.items[state->animation].definition != NULL;
    const unsigned changed = (unsigned)(before->animation != state->animation) |
                             (unsigned)(before->progress < state->progress) |
                             (unsigned)(before->progress > state->progress) | (unsigned)entity->created;
    state->picked = before->picked;
    if (has_sound & changed)
        play_change(animator, entity, state, before);
}

static size_t index_size(size_t states) {
    size_t size = 2;
    while (size < 2 * states)
        size *= 2;
    return size;
}

static uint32_t *index_slot(const tocsin_animator *animator, uint64_t id) {
    const size_t mask = animator->index.count - 1;
    tocsin_random mixer = {id};
    size_t at = (size_t)tocsin_random_next(&mixer) & mask;
    while (animator->index.items[at] && animator->last.items[animator->index.items[at] - 1].id != id)
        at = (at + 1) & mask;
    return &animator->index.items[at];
}

static void compare_strays(tocsin_animator *animator, const tocsin_entity *entities) {
    static const entity_state unknown = {.animation = UNHEARD};
    animator->index.count = index_size(animator->skipped.count);
    memset(animator->index.items, 0, animator->index.count * sizeof *animator->index.items);
    for (size_t i = 0; i < animator->skipped.count; i++) {
        const uint32_t place = animator->skipped.items[i];
        *index_slot(animator, animator->last.items[place].id) = place + 1;
    }
    for (size_t i = 0; i < animator->strays.count; i++) {
        const uint32_t place = animator->strays.items[i], found = *index_slot(animator, entities[place].id);
        compare(animator, &entities[place], &animator->next.items[place],
                found ? &animator->last.items[found - 1] : &unknown);
    }
}

static void skip_states(tocsin_animator *animator, size_t from, size_t to) {
    while (from < to)
        animator->skipped.items[animator->skipped.count++] = (uint32_t)from++;
}

static void compare_all(tocsin_animator *animator, const earshot *area, const tocsin_entity *entities, size_t count) {
    const state_array last = animator->last;
    entity_state *states = animator->next.items;
    size_t expected = 0;
    animator->strays.count = animator->skipped.count = 0;
    for (size_t i = 0; i < count; i++) {
        states[i] = state_of(animator, area, &entities[i]);
        const size_t end = TOCSIN_MIN(expected + LOOKAHEAD, last.count);
        size_t found = expected;
        while (found < end && last.items[found].id != entities[i].id)
            found++;
        if (found == end) {
            animator->strays.items[animator->strays.count++] = (uint32_t)i;
            continue;
        }
        skip_states(animator, expected, found);
        expected = found + 1;
        compare(animator, &entities[i], &states[i], &last.items[found]);
    }
    if (animator->strays.count) {
        skip_states(animator, expected, last.count);
        compare_strays(animator, entities);
    }
}

static tocsin_result step(tocsin_animator *animator, const tocsin_entity *entities, size_t count, bool audible) {
    const tocsin_context *context = animator->context;
    const state_array last = animator->last;
    if (count && !entities)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "the array of entities is NULL");
    if (count > MOST_ENTITIES)
        return tocsin_fail(context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE, "a frame may have at most %u entities",
                           MOST_ENTITIES);
    if (!TOCSIN_RESERVE(context, animator->next, count) || !TOCSIN_RESERVE(context, animator->strays, count) ||
        !TOCSIN_RESERVE(context, animator->skipped, last.count) ||
        !TOCSIN_RESERVE(context, animator->index, index_size(last.count)))
        return tocsin_fail_memory(context);
    /* A play can swap the bank, if there was no memory to take in the added sounds here. */
    tocsin_bank *bank = tocsin_borrow_bank(animator->engine);
    follow_bank(animator, bank);
    const earshot area = find_earshot(animator->engine);
    if (audible)
        compare_all(animator, &area, entities, count);
    for (size_t i = 0; !audible && i < count; i++)
        animator->next.items[i] = state_of(animator, &area, &entities[i]);
    tocsin_return_bank(animator->engine, bank);
    animator->last = animator->next;
    animator->last.count = count;
    animator->next = last;
    return TOCSIN_OK;
}

tocsin_result tocsin_animate(tocsin_animator *animator, const tocsin_entity *entities, size_t count) {
    tocsin_lock(animator->engine);
    return tocsin_unlock_with(animator->engine, step(animator, entities, count, true));
}

tocsin_result tocsin_animator_catch_up(tocsin_animator *animator, const tocsin_entity *entities, size_t count) {
    tocsin_lock(animator->engine);
    return tocsin_unlock_with(animator->engine, step(animator, entities, count, false));
}
