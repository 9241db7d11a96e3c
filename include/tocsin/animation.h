/* The sounds of animations. Once a frame the game says where each entity is in its animation, and the animator plays
 * what has been passed since the frame before. Any thread, but one at a time for each animator.
 *
 *     another animation            its own sound, and its marks up to the present frame
 *     a later frame                the marks in between, never more than one cycle
 *     newly within earshot         nothing until the frame advances
 *     newly created                its animation's own sound
 *     hidden, or out of earshot    nothing */
#ifndef TOCSIN_ANIMATION_H
#define TOCSIN_ANIMATION_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_animator tocsin_animator;

/* An animation's name, as a number that one animator knows. All zeroes is a silent animation. */
typedef struct tocsin_animation_id {
    uint32_t id;
} tocsin_animation_id;

typedef struct tocsin_entity {
    uint64_t id; /* the game's own: any number that no other entity has */
    tocsin_animation_id animation;
    /* From 0. It may go back to 0 with each cycle, or count on through the cycles; so may `fraction`. */
    uint32_t frame;
    float fraction;   /* of the cycle, from 0 to 1 */
    bool by_fraction; /* `fraction` holds, not `frame`; keep to one of them while an animation lasts */
    bool hidden;      /* the player may not see it */
    bool created;     /* it came into the world in this frame */
    tocsin_vec3 position;
    uint32_t facing;        /* taken modulo the animation's facings */
    tocsin_emitter emitter; /* optional: its sounds follow this, though `position` still decides earshot */
    const char *actor;      /* optional: needed by marks that name an action, and its conditions hold */
    const char *conditions; /* optional: as in tocsin_play_desc, such as its owner's "civ=3" */
} tocsin_entity;

typedef struct tocsin_animator_desc {
    size_t struct_bytes;
    const char *properties; /* for every play, as in tocsin_play_desc; copied; "overlap=no" */
    uint64_t reserved[4];
} tocsin_animator_desc;

TOCSIN_API tocsin_animator_desc tocsin_animator_defaults(void);

/* A NULL `desc` means the defaults. */
TOCSIN_API tocsin_result tocsin_animator_create(tocsin_engine *engine, const tocsin_animator_desc *desc,
                                                tocsin_animator **animator);
/* Takes NULL, and may come after tocsin_destroy. Sounds that have begun play out. */
TOCSIN_API void tocsin_animator_destroy(tocsin_animator *animator);

/* The same name always gives the same id, which follows the name through every swap of the bank. A name that the bank
 * lacks is no mistake, since most of a game's animations have no sound. All zeroes if there is no memory. */
TOCSIN_API tocsin_animation_id tocsin_animator_find(tocsin_animator *animator, const char *name);

/* Whether the engine's bank defines it now. */
TOCSIN_API bool tocsin_animator_is_defined(const tocsin_animator *animator, tocsin_animation_id animation);

/* Takes all the entities in or near the view; one that is left out is forgotten. Any order will do, and much the same
 * order as last time is fastest. Set the listener first, and call tocsin_update after. */
TOCSIN_API tocsin_result tocsin_animate(tocsin_animator *animator, const tocsin_entity *entities, size_t count);

/* The same with no sound, for after a load or a jump in a replay: what happened meanwhile is not heard. */
TOCSIN_API tocsin_result tocsin_animator_catch_up(tocsin_animator *animator, const tocsin_entity *entities,
                                                  size_t count);

TOCSIN_END_DECLS

#endif
