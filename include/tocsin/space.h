/* Emitters and listeners. Any thread; everything takes effect at the next tocsin_update.
 *
 * Coordinates are right-handed: x to the right, y up, and a listener faces -z unless turned. Velocities are in units a
 * second. A vector that is not finite is reported and ignored, and an emitter that is made at one stands at 0. */
#ifndef TOCSIN_SPACE_H
#define TOCSIN_SPACE_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

/* Returns a handle of 0 if there is no memory. */
TOCSIN_API tocsin_emitter tocsin_emitter_create(tocsin_engine *engine, tocsin_vec3 position);

/* Its loops stop. Its other sounds play out where it last was. If it is paused, they all end, with no `stop_sound`. */
TOCSIN_API void tocsin_emitter_destroy(tocsin_engine *engine, tocsin_emitter emitter);

TOCSIN_API void tocsin_emitter_move(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position);
/* The same for each of `count` emitters. */
TOCSIN_API void tocsin_emitters_move(tocsin_engine *engine, const tocsin_emitter *emitters,
                                     const tocsin_vec3 *positions, size_t count);

/* Once set, these two replace the `velocity` and `direction` of the emitter's sounds. */
TOCSIN_API void tocsin_emitter_set_velocity(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 velocity);
TOCSIN_API void tocsin_emitter_set_direction(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 direction);

#define TOCSIN_MAX_LINE_POINTS 4096

/* Makes the emitter a line through these points, such as a river. They are copied, and are measured from its position.
 * Each of its sounds still takes one voice, is as loud as the nearest part, and is as wide as the line looks. With no
 * points it is a point again. On failure nothing changes. */
TOCSIN_API tocsin_result tocsin_emitter_set_line(tocsin_engine *engine, tocsin_emitter emitter,
                                                 const tocsin_vec3 *points, size_t count);

/* As tocsin_set_conditions, for this emitter's sounds. */
TOCSIN_API tocsin_result tocsin_emitter_set_conditions(tocsin_engine *engine, tocsin_emitter emitter,
                                                       const char *conditions);

#define TOCSIN_MAX_LISTENERS 4

/* The view as listener: a rectangle about the listener's x and y, in the emitters' units. With dx and dy a sound's
 * offsets over half the width and half the height, and r the greater of their sizes, the gain falls linearly from 1 at
 * r = 0 to `edge_gain` at 1, then to 0 at `earshot`. The pan is `pan_width` times dx, clamped, under the balance law.
 * It replaces the sounds' distance models, cones and Doppler; one whose model is `none` is only panned. */
typedef struct tocsin_view {
    float width, height; /* 0, the default, for a listener in 3D */
    float edge_gain;     /* 0.65 */
    float earshot;       /* 1.4 */
    float pan_width;     /* 0.75 */
} tocsin_view;

typedef struct tocsin_listener {
    size_t struct_bytes;
    tocsin_vec3 position, velocity;
    tocsin_vec3 forward, up; /* of any length; (0, 0, -1) and (0, 1, 0) */
    float speed_of_sound;    /* units a second; 343.3. It also tells a room's reverb how large a unit is */
    float doppler_factor;    /* scales both velocities; 1, and 0 turns Doppler off */
    tocsin_view view;
    uint64_t reserved[4];
} tocsin_listener;

TOCSIN_API tocsin_listener tocsin_listener_defaults(void);

/* Listener 0 always exists. Further ones are for a split screen: each sound takes one voice, is as loud as the listener
 * who hears it loudest would have it, and has a blend of their pans and Doppler shifts. A NULL `listener` removes one,
 * or resets the first. */
TOCSIN_API tocsin_result tocsin_set_listener(tocsin_engine *engine, uint32_t index, const tocsin_listener *listener);

/* NULL if there is none of that index. It points into the engine: if another thread may set that listener, read it
 * under tocsin_lock_engine. */
TOCSIN_API const tocsin_listener *tocsin_get_listener(const tocsin_engine *engine, uint32_t index);

/* False only if every listener is a view, and the point is past the earshot of each. */
TOCSIN_API bool tocsin_in_earshot(const tocsin_engine *engine, tocsin_vec3 position);

/* A question to the game: what stands between a listener and a sound? */
typedef struct tocsin_ray {
    tocsin_vec3 from;       /* the listener's position */
    tocsin_vec3 to;         /* the sound's, with its offset and scatter; of a wide sound, the nearest part */
    uint32_t listener;      /* its index */
    tocsin_emitter emitter; /* 0 for a sound that has none, or whose emitter has been destroyed */
    uint64_t user_value;    /* that emitter's */
} tocsin_ray;

/* Returns from 0 for a clear line to 1 for one that is wholly blocked, or NAN to leave the sound as it is. It runs
 * inside tocsin_update, on that thread, while the engine is locked and in the middle of a change: do not call the
 * engine from here, or wait for a thread that may be calling it. */
typedef float (*tocsin_ray_callback)(void *user, const tocsin_ray *ray);

#define TOCSIN_MAX_RAYS 1024

/* Has each update ask about the sounds that are heard in a listener's room, with at most `rays_per_update` calls: new
 * sounds first, and then the others in turn, the loud ones more often. The answers are smoothed, and dull the direct
 * sound by its `obstructed_gain` and `obstructed_low_pass`. NULL, or 0 rays, ends that; once this has returned, the old
 * callback is not called again. */
TOCSIN_API tocsin_result tocsin_set_ray_callback(tocsin_engine *engine, tocsin_ray_callback callback, void *user,
                                                 uint32_t rays_per_update);

#define TOCSIN_BY_RAYS (-1.0F)

/* Obstructs an emitter's sounds by 0 to 1, smoothly and in any room. No ray is cast for them until it is set back to
 * TOCSIN_BY_RAYS, which is the default. */
TOCSIN_API tocsin_result tocsin_emitter_set_obstruction(tocsin_engine *engine, tocsin_emitter emitter,
                                                        float obstruction);

typedef struct tocsin_shake {
    float strength; /* on the scale of the `shake` property, times the player's; 0 for none */
    /* Smooth offsets for the view, each within `strength` degrees either way. A 2D game can take them as pixels. */
    float pitch_degrees, yaw_degrees, roll_degrees;
} tocsin_shake;

/* The strongest shake at a listener at this moment. It fades linearly with distance and with time, and depends neither
 * on the volume nor on there being a device. */
TOCSIN_API tocsin_shake tocsin_get_shake(const tocsin_engine *engine, uint32_t listener);

/* The player's setting: 1 by default, and 0 turns shaking off. */
TOCSIN_API tocsin_result tocsin_set_shake_scale(tocsin_engine *engine, float scale);

TOCSIN_END_DECLS

#endif
