#include "rooms/cells.h"

enum {
    CROWDED = 12, /* a cell with more things becomes a grid */
    DEEPEST = 5,
    CELLS_PER_THING = 8,
    ENTRIES_PER_THING = 32,    /* in one grid */
    ALL_ENTRIES_PER_THING = 96 /* in all of them: overlaps cannot make the work grow faster than the level */
};

typedef struct builder {
    const tocsin_context *context;
    tocsin_cells *cells;
    const tocsin_bounds *bounds;
    uint64_t entries_left;
} builder;

/* The things of one grid, and the part of the world that it is for. */
typedef struct crowd {
    uint32_t first, count;
    tocsin_bounds within;
} crowd;

static const tocsin_bounds *bounds_of(const builder *build, const crowd *things, uint32_t index) {
    return &build->bounds[build->cells->things.items[things->first + index]];
}

/* Cells of half the size of a usual thing, over all but the huge ones. Returns how many that takes. */
static float measure_axis(const builder *build, const crowd *things, int axis, float *start, float *span) {
    const uint32_t usual_count = things->count - things->count / 4;
    float usual = 0, low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < usual_count; i++) {
        const tocsin_bounds *bounds = bounds_of(build, things, i);
        usual += (bounds->high[axis] - bounds->low[axis]) / (float)usual_count;
    }
    for (uint32_t i = 0; i < things->count; i++) {
        const tocsin_bounds *bounds = bounds_of(build, things, i);
        if (bounds->high[axis] - bounds->low[axis] <= 16 * usual) {
            low = TOCSIN_MIN(low, bounds->low[axis]);
            high = TOCSIN_MAX(high, bounds->high[axis]);
        }
    }
    low = TOCSIN_MAX(low, things->within.low[axis]);
    high = TOCSIN_MIN(high, things->within.high[axis]);
    const bool is_spread = high - low > 1e-9F && high - low > usual * 1.01F;
    *start = is_spread ? low : 0;
    *span = is_spread ? high - low : 1;
    return !is_spread ? 1 : *span < usual * 32768 ? 2 * *span / usual : 65536;
}

static uint64_t count_entries(const builder *build, const crowd *things, const tocsin_cell_grid *grid) {
    uint64_t entries = 0;
    for (uint32_t i = 0; i < things->count; i++) {
        const tocsin_bounds *bounds = bounds_of(build, things, i);
        uint64_t covered = 1;
        for (int axis = 0; axis < 3; axis++)
            covered *= tocsin_cell_along(grid, axis, bounds->high[axis]) -
                       tocsin_cell_along(grid, axis, bounds->low[axis]) + 1;
        entries += covered;
    }
    return entries;
}

/* Returns the number of cells. */
static uint32_t plan_grid(const builder *build, const crowd *things, tocsin_cell_grid *grid, uint64_t *entries) {
    float wanted[3], spans[3];
    for (int axis = 0; axis < 3; axis++)
        wanted[axis] = measure_axis(build, things, axis, &grid->start[axis], &spans[axis]);
    for (;;) {
        uint64_t cell_count = 1;
        for (int axis = 0; axis < 3; axis++) {
            const uint32_t along = wanted[axis] > 1 ? (uint32_t)wanted[axis] : 1;
            grid->strides[axis] = (uint32_t)cell_count;
            grid->last[axis] = (float)(along - 1);
            grid->cells_per_unit[axis] = (float)along / spans[axis];
            cell_count *= along;
            wanted[axis] *= 0.8F;
        }
        if (cell_count > 1 && cell_count > (uint64_t)things->count * CELLS_PER_THING)
            continue;
        *entries = count_entries(build, things, grid);
        if (*entries <= (uint64_t)things->count * ENTRIES_PER_THING)
            return (uint32_t)cell_count;
    }
}

/* Counts each cell's things, or also writes them down. */
static void spread(builder *build, const crowd *things, const tocsin_cell_grid *grid, bool writes) {
    tocsin_cell *cells = build->cells->cells.items + grid->first_cell;
    uint32_t *all = build->cells->things.items;
    for (uint32_t i = 0; i < things->count; i++) {
        const tocsin_bounds *bounds = bounds_of(build, things, i);
        uint32_t low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = tocsin_cell_along(grid, axis, bounds->low[axis]);
            high[axis] = tocsin_cell_along(grid, axis, bounds->high[axis]);
        }
        for (uint32_t z = low[2]; z <= high[2]; z++)
            for (uint32_t y = low[1]; y <= high[1]; y++)
                for (uint32_t x = low[0]; x <= high[0]; x++) {
                    tocsin_cell *cell = &cells[x + y * grid->strides[1] + z * grid->strides[2]];
                    if (writes)
                        all[cell->first + cell->count] = all[things->first + i];
                    cell->count++;
                }
    }
}

static tocsin_bounds bounds_of_cell(const tocsin_cell_grid *grid, uint32_t cell, tocsin_bounds within) {
    for (int axis = 0; axis < 3; axis++) {
        const float along = (float)(uint32_t)(cell / grid->strides[axis] % ((uint32_t)grid->last[axis] + 1));
        if (along > 0)
            within.low[axis] = grid->start[axis] + along / grid->cells_per_unit[axis];
        if (along < grid->last[axis])
            within.high[axis] = grid->start[axis] + (along + 1) / grid->cells_per_unit[axis];
    }
    return within;
}

/* Makes a grid of the things and points `*made` at it, unless that would not help. */
static bool divide(builder *build, const crowd *things, int depth, tocsin_cell *made) {
    tocsin_cells *cells = build->cells;
    tocsin_cell_grid grid = {.first_cell = (uint32_t)cells->cells.count};
    *made = (tocsin_cell){things->first, TOCSIN_MIN(things->count, TOCSIN_MOST_IN_A_CELL)};
    if (depth > 0 && (things->count <= CROWDED || depth == DEEPEST || things->count > build->entries_left))
        return true;
    uint64_t entries;
    const uint32_t cell_count = plan_grid(build, things, &grid, &entries);
    if (depth > 0 && (entries > build->entries_left || entries * 4 > (uint64_t)cell_count * things->count * 3)) {
        build->entries_left -= things->count;
        return true;
    }
    build->entries_left -= entries;
    *made = (tocsin_cell){(uint32_t)cells->grids.count, TOCSIN_CELL_IS_A_GRID};
    if (!TOCSIN_PUSH(build->context, cells->grids, grid) ||
        !TOCSIN_RESERVE(build->context, cells->cells, cells->cells.count + cell_count) ||
        !TOCSIN_RESERVE(build->context, cells->things, cells->things.count + (size_t)entries))
        return false;
    for (uint32_t i = 0; i < cell_count; i++)
        cells->cells.items[cells->cells.count++] = (tocsin_cell){0};
    spread(build, things, &grid, false);
    for (uint32_t i = 0; i < cell_count; i++) {
        tocsin_cell *cell = &cells->cells.items[grid.first_cell + i];
        cell->first = (uint32_t)cells->things.count;
        cells->things.count += cell->count;
        cell->count = 0;
    }
    spread(build, things, &grid, true);
    for (uint32_t i = 0; i < cell_count; i++) {
        tocsin_cell cell = cells->cells.items[grid.first_cell + i];
        if (cell.count <= CROWDED)
            continue;
        const crowd inner = {cell.first, cell.count, bounds_of_cell(&grid, i, things->within)};
        if (!divide(build, &inner, depth + 1, &cell))
            return false;
        cells->cells.items[grid.first_cell + i] = cell;
    }
    return true;
}

bool tocsin_cells_build(const tocsin_context *context, tocsin_cells *cells, const tocsin_bounds *bounds,
                        uint32_t count) {
    cells->grids.count = cells->cells.count = cells->things.count = 0;
    if (count > UINT32_MAX / (2 * ALL_ENTRIES_PER_THING) || !TOCSIN_RESERVE(context, cells->things, (size_t)count + 1))
        return false;
    for (uint32_t i = 0; i < count; i++)
        cells->things.items[cells->things.count++] = i;
    builder build = {context, cells, bounds, (uint64_t)count * ALL_ENTRIES_PER_THING};
    const crowd all = {0, count, TOCSIN_EVERYWHERE};
    tocsin_cell root;
    return divide(&build, &all, 0, &root);
}

void tocsin_cells_free(const tocsin_context *context, tocsin_cells *cells) {
    TOCSIN_ARRAY_FREE(context, cells->grids);
    TOCSIN_ARRAY_FREE(context, cells->cells);
    TOCSIN_ARRAY_FREE(context, cells->things);
}
