/* A top-down shooter on a Quake 3 game folder: its window, its input and its picture. */
#include "crypt.h"
#include "own_sounds.h"
#include "window.h"

#include "tocsin/device.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PIXELS_PER_UNIT 0.5F
#define PIXELS_PER_DEGREE 3
#define DOT_UNITS 28
#define MOST_CORNERS 8

static const char usage[] =
    "usage: crypt [--own-files | FOLDER...]\n"
    "Plays on the example's own baseq3, with any folders that you give over it as mods.\n"
    "With --own-files its audio is read through the game's own file callbacks.\n"
    "  arrows or WASD: walk     click: shoot     Space: open or shut the door     Escape: quit\n";

static void draw_square(window *screen, tocsin_shake shake, uint32_t rgb, tocsin_vec3 centre, float units) {
    window_fill(screen, rgb, (centre.x - units / 2) * PIXELS_PER_UNIT + shake.yaw_degrees * PIXELS_PER_DEGREE,
                (centre.z - units / 2) * PIXELS_PER_UNIT + shake.pitch_degrees * PIXELS_PER_DEGREE,
                units * PIXELS_PER_UNIT, units * PIXELS_PER_UNIT);
}

static uint32_t colour_of(char tile) {
    if (tile == '+')
        return level_is_door_open() ? 0x3E3226 : 0xA87838;
    return tile == '#' ? 0x6A6672 : tile == '~' ? 0x4A1418 : 0x24222A;
}

/* Dots along the way by which the player hears the drips, if one is open. */
static void draw_way(window *screen, tocsin_shake shake, const crypt_game *game) {
    const tocsin_route_end sound = {.position = game->drips}, listener = {.position = game->bodies[0].pose.position};
    tocsin_route route;
    if (!game->paths || tocsin_paths_find(game->paths, sound, listener, &route) != TOCSIN_OK || route.gain == 0)
        return;
    tocsin_vec3 points[MOST_CORNERS + 2] = {sound.position};
    size_t count = tocsin_paths_get_corners(game->paths, sound, listener, points + 1, MOST_CORNERS);
    count = count < MOST_CORNERS ? count : MOST_CORNERS;
    points[count + 1] = listener.position;
    for (const tocsin_vec3 *from = points; from <= points + count; from++) {
        const float x = from[1].x - from->x, z = from[1].z - from->z;
        const int dots = 1 + (int)(hypotf(x, z) / DOT_UNITS);
        for (int dot = 0; dot < dots; dot++) {
            const float part = (float)dot / (float)dots;
            draw_square(screen, shake, 0x3C8098, (tocsin_vec3){from->x + x * part, 0, from->z + z * part}, 6);
        }
    }
}

static void draw(window *screen, const crypt_game *game) {
    static const uint32_t eyes[] = {0x202020, 0xFFE000, 0xFF3020}; /* by state */
    const tocsin_shake shake = tocsin_get_shake(game->engine, 0);
    window_fill(screen, 0, 0, 0, LEVEL_COLUMNS * TILE_UNITS, LEVEL_ROWS * TILE_UNITS);
    for (int row = 0; row < LEVEL_ROWS; row++) {
        for (int column = 0; column < LEVEL_COLUMNS; column++) {
            draw_square(screen, shake, colour_of(level_tile(column, row)), level_centre(column, row), TILE_UNITS);
        }
    }
    draw_way(screen, shake, game);
    draw_square(screen, shake, 0x58C8E8, game->drips, 28);
    for (const body *ogre = game->bodies + 1; ogre < game->bodies + game->body_count; ogre++) {
        const char *texture = tocsin_npc_get_texture(game->world, ogre->npc, "body");
        const uint32_t rgb = !ogre->health ? 0x383430 : texture && strcmp(texture, "red") == 0 ? 0xB06048 : 0x5A9A48;
        draw_square(screen, shake, rgb, ogre->pose.position, 52);
        draw_square(screen, shake, eyes[ogre->health ? ogre->state : 0], ogre->pose.position, 16);
    }
    draw_square(screen, shake, 0x3B6FE0, game->bodies[0].pose.position, 40);
    for (const bolt *flying = game->bolts; flying < game->bolts + MOST_BOLTS; flying++)
        if (flying->shooter)
            draw_square(screen, shake, 0xFFFFFF, flying->position, 10);
}

static void print_events(const tocsin_engine *engine) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(engine, &count);
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == TOCSIN_EVENT_START || events[i].kind == TOCSIN_EVENT_SHAKE)
            printf("%s %s\n", tocsin_event_name(events[i].kind), events[i].group);
    fflush(stdout);
}

static float axis(const window *screen, int less, int less_letter, int more, int more_letter) {
    return (float)((window_is_held(screen, more) || window_is_held(screen, more_letter)) -
                   (window_is_held(screen, less) || window_is_held(screen, less_letter)));
}

static void run(window *screen, crypt_game *game) {
    for (;;) {
        const double seconds = window_show(screen);
        for (input next; window_poll(screen, &next);) {
            if (next.kind == INPUT_QUIT || (next.kind == INPUT_KEY && next.key == '\033'))
                return;
            if (next.kind == INPUT_KEY && next.key == ' ')
                crypt_use_door(game);
            if (next.kind == INPUT_LEFT_DOWN)
                crypt_shoot(game, (tocsin_vec3){next.x / PIXELS_PER_UNIT, 0, next.y / PIXELS_PER_UNIT});
        }
        const tocsin_vec3 direction = {axis(screen, KEY_LEFT, 'a', KEY_RIGHT, 'd'), 0,
                                       axis(screen, KEY_UP, 'w', KEY_DOWN, 's')};
        crypt_advance(game, direction, (uint32_t)(fmin(seconds, 0.05) * 1000));
        print_events(game->engine);
        draw(screen, game);
    }
}

int main(int argc, char **argv) {
    fputs(usage, stderr);
    const bool has_own_files = argc == 2 && strcmp(argv[1], "--own-files") == 0;
    if (argc > 1 && argv[1][0] == '-' && !has_own_files)
        return strcmp(argv[1], "--help") == 0 ? 0 : 2;
    tocsin_engine *engine = NULL;
    if (tocsin_create(NULL, &engine) != TOCSIN_OK)
        return 1;
    /* A mistake in a script has been reported, and costs only that script. */
    tocsin_load(engine, GAME_FOLDER);
    for (int i = 1; i < argc && !has_own_files; i++)
        tocsin_load(engine, argv[i]);
    if (has_own_files)
        own_sounds_open_files(engine, GAME_FOLDER);
    tocsin_set_live_reload(engine, true);
    static crypt_game game;
    tocsin_device *device = NULL;
    window *screen = NULL;
    if (crypt_open(&game, engine) && tocsin_device_open(engine, NULL, &device) == TOCSIN_OK)
        screen = window_open("Tocsin crypt", (int)(LEVEL_COLUMNS * TILE_UNITS * PIXELS_PER_UNIT),
                             (int)(LEVEL_ROWS * TILE_UNITS * PIXELS_PER_UNIT));
    const int status = screen ? 0 : 1;
    if (screen)
        run(screen, &game);
    tocsin_device_close(device);
    crypt_close(&game);
    tocsin_destroy(engine);
    window_close(screen);
    return status;
}
