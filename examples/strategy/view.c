#include "view.h"

#include <math.h>

#define MAP_SCALE (1 / 15.0F)
#define MAP_X (VIEW_WIDTH - 10 - WORLD_WIDTH * MAP_SCALE)
#define MAP_Y (VIEW_HEIGHT - 10 - WORLD_HEIGHT * MAP_SCALE)

static const uint32_t owner_colours[] = {0x1F5226, 0x3B6FE0, 0xC8402F};

void draw_menu(window *screen) {
    window_fill(screen, 0x1C1A24, 0, 0, VIEW_WIDTH, VIEW_HEIGHT);
    for (int i = 0; i < 100; i++) /* a sign for "play" */
        window_fill(screen, 0xE8D9A8, 360.0F + (float)i, 240 + (float)i * 0.6F, 1, 120 - (float)i * 1.2F);
}

static void draw_unit(window *screen, const unit *self, float x, float y) {
    const uint32_t colour = owner_colours[self->owner];
    if (self->type == TREE) {
        window_fill(screen, 0x5B3D22, x - 3, y, 6, 18);
        window_fill(screen, colour, x - 15, y - 22, 30, 28);
        return;
    }
    if (self->doing == DYING) {
        window_fill(screen, 0x555048, x - 11, y + 4, 22, 7);
        return;
    }
    const float half = self->type == SOLDIER ? 9 : 6;
    window_fill(screen, colour, x - half, y - 6, 2 * half, 17);
    window_fill(screen, self->type == SOLDIER ? 0xB8BCC4 : 0xE6BE96, x - 4, y - 14, 8, 8);
    if (self->doing == CHOPPING || self->doing == FIGHTING) {
        const bool lowered = self->doing == CHOPPING ? self->frame % 15 >= 10 : self->frame % 10 >= 6;
        const float side = self->target && self->target->x < self->x ? -1 : 1;
        window_fill(screen, 0xF0F0F0, x + side * 13 - (lowered ? 7.0F : 1.0F), lowered ? y : y - 16, lowered ? 14 : 3,
                    lowered ? 3 : 14);
    }
    if (self->selected)
        window_outline(screen, 0xFFFFFF, x - 14, y - 18, 28, 33);
}

static void draw_minimap(window *screen, const world *game, const view *camera) {
    window_fill(screen, 0x2F4A2A, MAP_X, MAP_Y, WORLD_WIDTH * MAP_SCALE, WORLD_HEIGHT * MAP_SCALE);
    window_outline(screen, 0x000000, MAP_X, MAP_Y, WORLD_WIDTH * MAP_SCALE, WORLD_HEIGHT * MAP_SCALE);
    for (const unit *self = game->units; self < game->units + game->count; self++)
        if (self->health > 0)
            window_fill(screen, self->type == TREE ? 0x6FA85C : owner_colours[self->owner],
                        MAP_X + self->x * MAP_SCALE - 1, MAP_Y + self->y * MAP_SCALE - 1, 3, 3);
    window_outline(screen, 0xFFFFFF, MAP_X + camera->x * MAP_SCALE, MAP_Y + camera->y * MAP_SCALE,
                   VIEW_WIDTH * MAP_SCALE, VIEW_HEIGHT * MAP_SCALE);
    const double left_seconds = camera->flash_seconds - game->seconds;
    const float half = 3 + 18 * (float)fmod(left_seconds, 0.5);
    if (left_seconds > 0)
        window_fill(screen, 0xFFE000, MAP_X + camera->flash_x * MAP_SCALE - half,
                    MAP_Y + camera->flash_y * MAP_SCALE - half, 2 * half, 2 * half);
}

void draw_world(window *screen, const world *game, const view *camera) {
    const float patch = 4 * TILE_PIXELS;
    for (int row = (int)(camera->y / patch); (float)row * patch < camera->y + VIEW_HEIGHT; row++)
        for (int column = (int)(camera->x / patch); (float)column * patch < camera->x + VIEW_WIDTH; column++)
            window_fill(screen, (row + column) % 2 ? 0x6B9A4C : 0x659246, floorf((float)column * patch - camera->x),
                        floorf((float)row * patch - camera->y), patch, patch);
    for (const unit *self = game->units; self < game->units + game->count; self++)
        draw_unit(screen, self, self->x - camera->x, self->y - camera->y);
    if (camera->dragging) {
        float x = 0, y = 0;
        window_pointer(screen, &x, &y);
        window_outline(screen, 0xFFFFFF, fminf(x, camera->drag_x), fminf(y, camera->drag_y), fabsf(x - camera->drag_x),
                       fabsf(y - camera->drag_y));
    }
    draw_minimap(screen, game, camera);
}
