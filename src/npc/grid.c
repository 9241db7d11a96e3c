#include "npc/grid.h"

#include <string.h>

bool tocsin_grid_reset(const tocsin_context *context, tocsin_grid *grid, size_t count, double cell_size) {
    size_t buckets = 1;
    while (buckets < 2 * count)
        buckets *= 2;
    if (!TOCSIN_RESERVE(context, grid->points, count) || !TOCSIN_RESERVE(context, grid->added, count) ||
        !TOCSIN_RESERVE(context, grid->buckets, buckets + 1))
        return false;
    grid->added.count = grid->points.count = 0;
    grid->buckets.count = buckets;
    memset(grid->buckets.items, 0, (buckets + 1) * sizeof *grid->buckets.items);
    grid->cells_per_unit = 1 / cell_size;
    return true;
}

void tocsin_grid_free(const tocsin_context *context, tocsin_grid *grid) {
    TOCSIN_ARRAY_FREE(context, grid->added);
    TOCSIN_ARRAY_FREE(context, grid->points);
    TOCSIN_ARRAY_FREE(context, grid->buckets);
}

/* Counted from far below 0, so that truncating rounds down. */
static int32_t cell_of(const tocsin_grid *grid, double coordinate) {
    const double cell = coordinate * grid->cells_per_unit + 0x1p29;
    return (int32_t)TOCSIN_CLAMP(cell, 0, 0x1p30);
}

/* The cells of a row have neighbouring buckets, so a search reads one run of points for each row. */
static uint32_t bucket_of(const tocsin_grid *grid, int32_t column, int32_t row) {
    const uint64_t start = (uint64_t)row * 0x9E3779B97F4A7C15U >> 32;
    return (uint32_t)((start + (uint64_t)column) & (grid->buckets.count - 1));
}

void tocsin_grid_add(tocsin_grid *grid, tocsin_vec3 position, size_t index) {
    const int32_t row = cell_of(grid, position.z);
    const uint32_t bucket = bucket_of(grid, cell_of(grid, position.x), row);
    grid->added.items[grid->added.count++] = (tocsin_grid_point){position, (uint32_t)index, row, bucket};
    grid->buckets.items[bucket]++;
}

void tocsin_grid_sort(tocsin_grid *grid) {
    uint32_t *ends = grid->buckets.items;
    for (size_t i = 1; i <= grid->buckets.count; i++)
        ends[i] += ends[i - 1];
    for (size_t i = 0; i < grid->added.count; i++)
        grid->points.items[--ends[grid->added.items[i].bucket]] = grid->added.items[i];
    grid->points.count = grid->added.count;
}

static bool is_closer(tocsin_candidate a, tocsin_candidate b) {
    return a.distance_squared != b.distance_squared ? a.distance_squared < b.distance_squared : a.index < b.index;
}

void tocsin_candidates_offer(tocsin_candidates *heap, tocsin_candidate candidate) {
    size_t at = heap->count++;
    for (; at && is_closer(candidate, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = candidate;
}

bool tocsin_candidates_take(tocsin_candidates *heap, tocsin_candidate *closest) {
    if (!heap->count)
        return false;
    *closest = heap->items[0];
    const tocsin_candidate last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && is_closer(heap->items[child + 1], heap->items[child]);
        if (!is_closer(heap->items[child], last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return true;
}

/* Those of the buckets from `first` to before `end`; with a `row` of -1, of any row. */
static void offer_near(const tocsin_grid *grid, size_t first, size_t end, int32_t row, tocsin_vec3 centre, float range,
                       tocsin_candidates *heap) {
    for (uint32_t i = grid->buckets.items[first]; i < grid->buckets.items[end]; i++) {
        const tocsin_grid_point *point = &grid->points.items[i];
        const float distance_squared = tocsin_distance_squared(point->position, centre);
        if (distance_squared <= range * range && (point->row == row || row < 0))
            tocsin_candidates_offer(heap, (tocsin_candidate){distance_squared, point->index});
    }
}

void tocsin_grid_gather(const tocsin_grid *grid, tocsin_vec3 centre, float range, tocsin_candidates *heap) {
    heap->count = 0;
    if (!grid->points.count)
        return;
    /* A little wider, for a point that only rounding puts within range. */
    const double wide = range * 1.0001;
    const int32_t left = cell_of(grid, centre.x - wide), right = cell_of(grid, centre.x + wide);
    const int32_t top = cell_of(grid, centre.z - wide), bottom = cell_of(grid, centre.z + wide);
    if ((uint64_t)(right - left + 1) * (uint64_t)(bottom - top + 1) > grid->points.count) {
        offer_near(grid, 0, grid->buckets.count, -1, centre, range, heap);
        return;
    }
    for (int32_t row = top; row <= bottom; row++) {
        const size_t first = bucket_of(grid, left, row), end = first + (size_t)(right - left) + 1;
        offer_near(grid, first, TOCSIN_MIN(end, grid->buckets.count), row, centre, range, heap);
        if (end > grid->buckets.count)
            offer_near(grid, 0, end - grid->buckets.count, row, centre, range, heap);
    }
}
