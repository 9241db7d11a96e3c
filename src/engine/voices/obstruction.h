/* How far each voice is obstructed: as the game has set it for the emitter, or as its rays find. The voices that are at
 * one point of one emitter are a spot, and share their rays. The game's thread. */
#ifndef TOCSIN_ENGINE_VOICES_OBSTRUCTION_H
#define TOCSIN_ENGINE_VOICES_OBSTRUCTION_H

#include "base/array.h"
#include "engine/common/archive.h"
#include "mixer/ramp.h"
#include "tocsin/space.h"

struct tocsin_voices;
struct tocsin_voice_extra;

/* What a voice has been told. All zeroes for a new one. */
typedef struct tocsin_voice_rays {
    tocsin_ramp ramp;        /* to the latest answer */
    uint32_t waited_updates; /* since it was last asked about */
    bool is_known;           /* it has had its turn among the new ones, whether or not a ray was left for it */
    bool is_returning;       /* it was virtual until the update that is under way */
} tocsin_voice_rays;

typedef struct tocsin_rays {
    tocsin_ray_callback callback; /* or NULL */
    void *user;
    uint32_t budget;
    uint32_t crowded_updates; /* in a row, in which new sounds took every ray */
    bool is_used;             /* some voice may be obstructed; until then updates leave all this out */

    /* Of the update that is under way. */
    TOCSIN_ARRAY(struct tocsin_spot) spots;
    TOCSIN_ARRAY(struct tocsin_spot *) spot_table; /* by a hash of the point */
    TOCSIN_ARRAY(struct tocsin_spot *) spot_of;    /* by a voice's place among the mixed; NULL if it has none */
} tocsin_rays;

static inline void tocsin_rays_free(const tocsin_context *context, tocsin_rays *rays) {
    TOCSIN_ARRAY_FREE(context, rays->spots);
    TOCSIN_ARRAY_FREE(context, rays->spot_table);
    TOCSIN_ARRAY_FREE(context, rays->spot_of);
}

/* A NULL callback lets go of all that rays have found. */
void tocsin_rays_set_callback(tocsin_rays *rays, tocsin_ray_callback callback, void *user, uint32_t budget);

/* Straight after the budget's update, while its verdicts hold. It calls the game's callback. */
void tocsin_obstruction_update(struct tocsin_voices *voices);

/* For a saved state: the part of one voice, and that of them all. */
void tocsin_obstruction_transfer_voice(tocsin_archive *archive, tocsin_rays *rays, struct tocsin_voice_extra *extra);
void tocsin_obstruction_transfer(tocsin_archive *archive, tocsin_rays *rays);

#endif
