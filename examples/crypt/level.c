#include "level.h"

#include <math.h>

#define BODY_RADIUS 24.0F

static const char plan[LEVEL_ROWS][LEVEL_COLUMNS + 1] = {
    "####################", /**/
    "#~~~~~~#...........#", /**/
    "#~~~~~~#...o.......#", /**/
    "#~~~~~~#.......##..#", /**/
    "#~~~~~~#.......##..#", /**/
    "###..###...........#", /**/
    "#......#####..######", /**/
    "#......#.*.........#", /**/
    "#......#......o....#", /**/
    "#..@...#...........#", /**/
    "#......#..######...#", /**/
    "#......+..#....#...#", /**/
    "#......+..#........#", /**/
    "#......#..#....#.B.#", /**/
    "####################",
};

static bool is_door_open = true;

char level_tile(int column, int row) {
    return (char)(column < 0 || column >= LEVEL_COLUMNS || row < 0 || row >= LEVEL_ROWS ? '#' : plan[row][column]);
}

static int cell(float units) {
    return (int)floorf(units / TILE_UNITS);
}

char level_tile_at(tocsin_vec3 point) {
    return level_tile(cell(point.x), cell(point.z));
}

tocsin_vec3 level_centre(int column, int row) {
    return (tocsin_vec3){((float)column + 0.5F) * TILE_UNITS, 0, ((float)row + 0.5F) * TILE_UNITS};
}

bool level_is_door_open(void) {
    return is_door_open;
}

void level_set_door_open(bool is_open) {
    is_door_open = is_open;
}

static bool is_solid(char tile) {
    return tile == '#' || (tile == '+' && !is_door_open);
}

bool level_is_solid(tocsin_vec3 point) {
    return is_solid(level_tile_at(point));
}

static char tile_at_corner(float x, float z, int corner) {
    return level_tile(cell(x + (corner & 1 ? BODY_RADIUS : -BODY_RADIUS)),
                      cell(z + (corner & 2 ? BODY_RADIUS : -BODY_RADIUS)));
}

bool level_blocks_door(tocsin_vec3 point) {
    for (int corner = 0; corner < 4; corner++)
        if (tile_at_corner(point.x, point.z, corner) == '+')
            return true;
    return false;
}

bool level_is_clear(tocsin_vec3 from, tocsin_vec3 to) {
    const int steps = 1 + (int)(hypotf(to.x - from.x, to.z - from.z) / 8);
    for (int step = 0; step <= steps; step++) {
        const float part = (float)step / (float)steps;
        if (level_is_solid((tocsin_vec3){from.x + (to.x - from.x) * part, 0, from.z + (to.z - from.z) * part}))
            return false;
    }
    return true;
}

static bool has_room(float x, float z) {
    for (int corner = 0; corner < 4; corner++)
        if (is_solid(tile_at_corner(x, z, corner)))
            return false;
    return true;
}

tocsin_vec3 level_walk(tocsin_vec3 from, tocsin_vec3 direction, float distance) {
    const float scale = distance / fmaxf(hypotf(direction.x, direction.z), 1e-3F);
    if (has_room(from.x + direction.x * scale, from.z))
        from.x += direction.x * scale;
    if (has_room(from.x, from.z + direction.z * scale))
        from.z += direction.z * scale;
    return from;
}

/* A flood from the goal, which stops at the walker's tile. */
tocsin_vec3 level_way(tocsin_vec3 from, tocsin_vec3 goal) {
    static const int sides[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    bool seen[LEVEL_ROWS][LEVEL_COLUMNS] = {{false}};
    int queue[LEVEL_ROWS * LEVEL_COLUMNS + 1][2] = {{cell(goal.x), cell(goal.z)}};
    const bool is_there = cell(goal.x) == cell(from.x) && cell(goal.z) == cell(from.z);
    for (int next = 0, count = !is_there; next < count; next++) {
        for (int side = 0; side < 4; side++) {
            const int column = queue[next][0] + sides[side][0], row = queue[next][1] + sides[side][1];
            if (column == cell(from.x) && row == cell(from.z)) {
                const tocsin_vec3 step = next ? level_centre(queue[next][0], queue[next][1]) : goal;
                return (tocsin_vec3){step.x - from.x, 0, step.z - from.z};
            }
            if (is_solid(level_tile(column, row)) || seen[row][column])
                continue;
            seen[row][column] = true;
            queue[count][0] = column;
            queue[count++][1] = row;
        }
    }
    return (tocsin_vec3){goal.x - from.x, 0, goal.z - from.z};
}
