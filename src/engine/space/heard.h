/* How a sound is heard in a level: from the doorways that lead to it, through the wall, and in its room's reverb. */
#ifndef TOCSIN_ENGINE_SPACE_HEARD_H
#define TOCSIN_ENGINE_SPACE_HEARD_H

#include "engine/space/space.h"
#include "rooms/ways.h"

/* What rooms make of a sound. Each gain multiplies that of its path. */
typedef struct tocsin_room_effects {
    uint32_t room;   /* the sound's */
    float far_gain;  /* of the way's being longer than the straight line */
    float bend_gain; /* of its bends, and of doors that are ajar */
    float wall_gain, reverb_gain;
    float low_pass_hz, wall_low_pass_hz; /* INFINITY for none */
    tocsin_vec3 wall_direction;          /* as a path has them, for the straight line */
    float wall_spread;
} tocsin_room_effects;

/* Those of a sound that rooms do nothing to. */
extern const tocsin_room_effects tocsin_no_room_effects;

#define TOCSIN_MOST_HEARD_PATHS (TOCSIN_MAX_LISTENERS * TOCSIN_MOST_WAYS)

/* As tocsin_find_path, for a sound that is located, in a space that has a level. The path's direction and distance are
 * those of the way, but its gain is not yet lessened by `effects`. One that only a wall passes, at under `least_gain`,
 * may be found not to be heard. */
void tocsin_hear_in_level(const tocsin_space *space, const tocsin_properties *properties,
                          const tocsin_emitter_state *emitter, float least_gain, tocsin_path *path,
                          tocsin_room_effects *effects);

/* Of the path's gain, the most that reaches the listener by either route. */
static inline float tocsin_heard_share(const tocsin_room_effects *effects) {
    const float direct = effects->far_gain * effects->bend_gain;
    return TOCSIN_MAX(direct, effects->wall_gain);
}

/* For any sound and any space: the path at the gain at which it is heard. */
void tocsin_hear(const tocsin_space *space, const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                 tocsin_path *path);

/* As tocsin_find_shared_paths, in any space: one for each way to each listener. Those for `walls` are the straight
 * lines. */
size_t tocsin_find_heard_paths(const tocsin_space *space, const tocsin_properties *properties,
                               const tocsin_emitter_state *emitter, bool walls,
                               tocsin_shared_path paths[TOCSIN_MOST_HEARD_PATHS]);

/* How a sound that fills a room is heard, with its direction in the listener's space. It is as loud as the listener who
 * hears it loudest would have it. */
tocsin_room_field tocsin_hear_room(const tocsin_space *space, uint32_t room);

#endif
