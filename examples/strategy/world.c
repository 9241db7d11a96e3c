#include "world.h"

#include <math.h>

#define REACH 26.0F
#define SIGHT 140.0F
#define PIXELS_PER_SECOND 110.0F
#define FRAMES_PER_SECOND 10

unit *world_add(world *game, unit_type type, uint32_t owner, float x, float y) {
    if (game->count == MOST_UNITS)
        return NULL;
    unit *added = &game->units[game->count++];
    *added = (unit){type, owner, x, y, x, y, .health = type == SOLDIER ? 6 : 4};
    return added;
}

void world_begin(world *game) {
    *game = (world){0};
    for (int i = 0; i < 8; i++) {
        unit *tree = world_add(game, TREE, NATURE, 110.0F + (float)(i % 2) * 40, 120.0F + (float)i * 48);
        if (i < 5)
            world_add(game, VILLAGER, PLAYER, tree->x + 30 + (float)i * 34, tree->y)->target = tree;
    }
    for (int i = 0; i < 12; i++)
        world_add(game, TREE, NATURE, 1100.0F + (float)(i * 170 % 900), 300.0F + (float)(i * 310 % 1200));
    world_add(game, VILLAGER, PLAYER, 400, 300);
    for (int i = 0; i < 3; i++)
        world_add(game, SOLDIER, PLAYER, 520.0F + (float)i * 36, 420);
}

void world_raid(world *game) {
    for (int i = 0; i < 2; i++)
        world_add(game, SOLDIER, RAIDER, 380.0F + (float)i * 50, 20);
}

static unit *nearest(world *game, float x, float y, float within, const unit *enemy_of) {
    unit *best = NULL;
    for (unit *other = game->units; other < game->units + game->count; other++) {
        const float distance = hypotf(other->x - x, other->y - y);
        const bool wanted = !enemy_of || (other->owner != NATURE && other->owner != enemy_of->owner);
        if (wanted && other->health > 0 && distance < within) {
            best = other;
            within = distance;
        }
    }
    return best;
}

unit *world_find(world *game, float x, float y) {
    return nearest(game, x, y, 20, NULL);
}

static activity decide(world *game, unit *self, float seconds) {
    if (self->health <= 0)
        return DYING;
    if (self->target && self->target->health <= 0) {
        self->target = NULL;
        self->goal_x = self->x;
        self->goal_y = self->y;
    }
    if (!self->target && self->type == SOLDIER && self->doing == STANDING)
        self->target = nearest(game, self->x, self->y, self->owner == RAIDER ? WORLD_WIDTH : SIGHT, self);
    const float dx = (self->target ? self->target->x : self->goal_x) - self->x;
    const float dy = (self->target ? self->target->y : self->goal_y) - self->y;
    const float distance = hypotf(dx, dy), stride = fminf(PIXELS_PER_SECOND * seconds, distance);
    if (distance <= (self->target ? REACH : 1))
        return !self->target ? STANDING : self->target->type == TREE ? CHOPPING : FIGHTING;
    self->x += dx / distance * stride;
    self->y += dy / distance * stride;
    return WALKING;
}

void world_step(world *game, double seconds) {
    game->seconds += seconds;
    for (unit *self = game->units; self < game->units + game->count; self++) {
        const activity doing = decide(game, self, (float)seconds);
        const uint32_t last_frame = self->frame;
        self->doing_seconds = doing == self->doing ? self->doing_seconds + seconds : 0;
        self->doing = doing;
        self->frame = (uint32_t)(self->doing_seconds * FRAMES_PER_SECOND);
        if (doing == DYING && self->frame > 14)
            self->frame = 14;
        /* The blow lands on the sixth frame of ten. */
        self->struck = doing == FIGHTING && (self->frame + 4) / 10 > (last_frame + 4) / 10 ? self->target : NULL;
        if (self->struck)
            self->struck->health--;
    }
}
