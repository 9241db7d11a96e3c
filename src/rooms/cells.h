/* Finds the few things that may hold a point, in a time that does not grow with their number. It is a grid whose
 * crowded cells are grids in turn. The outermost cells of a grid have no end. */
#ifndef TOCSIN_ROOMS_CELLS_H
#define TOCSIN_ROOMS_CELLS_H

#include "base/array.h"
#include "rooms/box.h"

/* Where more things than this cannot be told apart by place, the later ones are left out. */
#define TOCSIN_MOST_IN_A_CELL 256U
#define TOCSIN_CELL_IS_A_GRID UINT32_MAX

typedef struct tocsin_cell {
    uint32_t first, count; /* of `things`; or a grid's index, and TOCSIN_CELL_IS_A_GRID */
} tocsin_cell;

typedef struct tocsin_cell_grid {
    float start[3], cells_per_unit[3], last[3];
    uint32_t strides[3], first_cell;
} tocsin_cell_grid;

/* All zeroes is ready to be built or freed. */
typedef struct tocsin_cells {
    TOCSIN_ARRAY(tocsin_cell_grid) grids;
    TOCSIN_ARRAY(tocsin_cell) cells;
    TOCSIN_ARRAY(uint32_t) things;
} tocsin_cells;

/* The smaller things should come first. False if there is no memory. */
bool tocsin_cells_build(const tocsin_context *context, tocsin_cells *cells, const tocsin_bounds *bounds,
                        uint32_t count);
void tocsin_cells_free(const tocsin_context *context, tocsin_cells *cells);

static inline uint32_t tocsin_cell_along(const tocsin_cell_grid *grid, int axis, float place) {
    const float cell = (place - grid->start[axis]) * grid->cells_per_unit[axis];
    const float below = cell < grid->last[axis] ? cell : grid->last[axis];
    return (uint32_t)(int32_t)(below > 0 ? below : 0);
}

/* Its things are in rising order. */
static inline tocsin_cell tocsin_cell_at(const tocsin_cells *cells, tocsin_vec3 position) {
    tocsin_cell cell = {0};
    do {
        const tocsin_cell_grid *grid = &cells->grids.items[cell.first];
        cell = cells->cells.items[grid->first_cell + tocsin_cell_along(grid, 0, position.x) +
                                  tocsin_cell_along(grid, 1, position.y) * grid->strides[1] +
                                  tocsin_cell_along(grid, 2, position.z) * grid->strides[2]];
    } while (cell.count == TOCSIN_CELL_IS_A_GRID);
    return cell;
}

#endif
