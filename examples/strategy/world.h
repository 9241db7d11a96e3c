/* A very small strategy game, which knows nothing of sound. Places are in pixels of the world. */
#ifndef EXAMPLES_STRATEGY_WORLD_H
#define EXAMPLES_STRATEGY_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WORLD_WIDTH 2400.0F
#define WORLD_HEIGHT 1800.0F
#define TILE_PIXELS 32.0F
#define MOST_UNITS 128

enum {
    NATURE,
    PLAYER,
    RAIDER,
};

typedef enum unit_type {
    VILLAGER,
    SOLDIER,
    TREE,
    TYPE_COUNT
} unit_type;

typedef enum activity {
    STANDING,
    WALKING,
    CHOPPING,
    FIGHTING,
    DYING,
    ACTIVITY_COUNT
} activity;

typedef struct unit {
    unit_type type;
    uint32_t owner;
    float x, y, goal_x, goal_y;
    struct unit *target; /* a tree or an enemy */
    activity doing;
    double doing_seconds;
    uint32_t frame; /* counts on through the cycles */
    int health;
    bool selected;
    struct unit *struck; /* whom it hit in the last step */
} unit;

typedef struct world {
    unit units[MOST_UNITS];
    size_t count;
    double seconds;
} world;

void world_begin(world *game);
/* NULL if the world is full. */
unit *world_add(world *game, unit_type type, uint32_t owner, float x, float y);
void world_raid(world *game);
void world_step(world *game, double seconds);
/* The living unit or tree at a place, or NULL. */
unit *world_find(world *game, float x, float y);

#endif
