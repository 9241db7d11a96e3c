/* The game in plain shapes. */
#ifndef EXAMPLES_STRATEGY_VIEW_H
#define EXAMPLES_STRATEGY_VIEW_H

#include "window.h"
#include "world.h"

#define VIEW_WIDTH 800
#define VIEW_HEIGHT 600

typedef struct view {
    float x, y; /* of its top left corner, in the world */
    bool dragging;
    float drag_x, drag_y;   /* in the window */
    float flash_x, flash_y; /* in the world */
    double flash_seconds;   /* until when the minimap flashes there */
} view;

void draw_menu(window *screen);
void draw_world(window *screen, const world *game, const view *camera);

#endif
