/* The crypt's floor plan, in the game's units. x runs to the right of the screen and z down it. */
#ifndef EXAMPLES_CRYPT_LEVEL_H
#define EXAMPLES_CRYPT_LEVEL_H

#include "tocsin/base.h"

enum {
    LEVEL_COLUMNS = 20,
    LEVEL_ROWS = 15,
    TILE_UNITS = 80,
};

/* '#' is wall, '+' the door, '~' the slaughterhouse and '*' where water drips; '@' is where the player starts, and 'o'
 * and 'B' an ogre and the butcher. baseq3/rooms.xml has the same plan as rooms and portals. */
char level_tile(int column, int row);
char level_tile_at(tocsin_vec3 point);
tocsin_vec3 level_centre(int column, int row);

/* The door is open at first. While it is shut it is solid, as a wall is. */
bool level_is_door_open(void);
void level_set_door_open(bool is_open);
bool level_is_solid(tocsin_vec3 point);
/* Whether a body that stands there is in the door's way. */
bool level_blocks_door(tocsin_vec3 point);

bool level_is_clear(tocsin_vec3 from, tocsin_vec3 to);

/* Goes `distance` along a direction of any length, sliding along the walls. */
tocsin_vec3 level_walk(tocsin_vec3 from, tocsin_vec3 direction, float distance);

/* The direction in which to walk to reach a goal, round the walls. */
tocsin_vec3 level_way(tocsin_vec3 from, tocsin_vec3 goal);

#endif
