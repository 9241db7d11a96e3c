/* Finds the points near a place, closest first. The ground is cut into square cells, which are hashed, so empty space
 * costs nothing. The order of the results does not depend on the size of the cells. */
#ifndef TOCSIN_NPC_GRID_H
#define TOCSIN_NPC_GRID_H

#include "base/array.h"

typedef struct tocsin_grid_point {
    tocsin_vec3 position;
    uint32_t index; /* the caller's; the lower wins a tie */
    int32_t row;
    uint32_t bucket;
} tocsin_grid_point;

/* All zeroes is an empty one. */
typedef struct tocsin_grid {
    TOCSIN_ARRAY(tocsin_grid_point) added, points; /* the latter by bucket */
    TOCSIN_ARRAY(uint32_t) buckets; /* where each begins in `points`: a power of two of them, and then the end */
    double cells_per_unit;
} tocsin_grid;

/* Empties the grid and makes room for `count` points. */
bool tocsin_grid_reset(const tocsin_context *context, tocsin_grid *grid, size_t count, double cell_size);
void tocsin_grid_add(tocsin_grid *grid, tocsin_vec3 position, size_t index);
/* Comes after the last point, and before any search. */
void tocsin_grid_sort(tocsin_grid *grid);
void tocsin_grid_free(const tocsin_context *context, tocsin_grid *grid);

typedef struct tocsin_candidate {
    float distance_squared;
    uint32_t index;
} tocsin_candidate;

/* A heap. Its owner reserves room for all that may be offered. */
typedef TOCSIN_ARRAY(tocsin_candidate) tocsin_candidates;

static inline float tocsin_distance_squared(tocsin_vec3 a, tocsin_vec3 b) {
    const float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

void tocsin_candidates_offer(tocsin_candidates *heap, tocsin_candidate candidate);
/* Takes out the closest. False when none is left. */
bool tocsin_candidates_take(tocsin_candidates *heap, tocsin_candidate *closest);

/* Makes the heap hold the points within `range`, its edge included. */
void tocsin_grid_gather(const tocsin_grid *grid, tocsin_vec3 centre, float range, tocsin_candidates *heap);

#endif
