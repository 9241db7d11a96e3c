/* A strategy game's whole sound layer. Every call to Tocsin is in this file. */
#include "cinema.h"
#include "view.h"

#include "tocsin/actor.h"
#include "tocsin/device.h"
#include "tocsin/live.h"
#include "tocsin/load.h"
#include "tocsin/space.h"
#include "tocsin/state.h"
#include "tocsin/strategy.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: strategy [--no-movies] [FOLDER...]\n"
    "Plays on the example's own sounds, or on those of Age of Kings: give the CD, if any, and then the install.\n"
    "The movies in their Avi folder come first: a click, Enter or Space skips one, and Escape all.\n"
    "  click or drag: select     right click: move, chop or attack     arrows: scroll    W: keep an ear here\n"
    "  a number, Enter: taunt    V: train a villager    F: flare       R: call a raid    Escape: quit\n"
    "  K: quick-save             L: quick-load\n";

/* What the data calls each type of unit, and its animations. */
typedef struct role {
    const char *actor, *animations[ACTIVITY_COUNT];
} role;

static const role own_roles[TYPE_COUNT] = {
    {"villager", {[CHOPPING] = "chopping", [FIGHTING] = "fighting", [DYING] = "dying"}},
    {"soldier", {[FIGHTING] = "fighting", [DYING] = "dying"}},
};
static const role age_of_kings_roles[TYPE_COUNT] = {
    {"unit/83", {"graphic/1284", "graphic/1288", "graphic/1604", "graphic/1278", "graphic/1281"}},
    {"unit/74", {"graphic/1102", "graphic/1106", NULL, "graphic/1096", "graphic/1099"}},
};

/* A real game would write this to a file, and the sound's bytes with it. */
typedef struct quick_save {
    world game;
    view camera;
    tocsin_sound alarm;
    bool keeps_ear;
    const void *sound; /* the engine's, until its next save; NULL for no save */
    size_t sound_bytes;
} quick_save;

typedef struct program {
    window *screen;
    tocsin_engine *engine;
    tocsin_strategy *sound;
    const role *roles;
    tocsin_animation_id animations[TYPE_COUNT][ACTIVITY_COUNT];
    world game;
    view camera;
    tocsin_sound alarm;
    char chat[16];
    quick_save saved;
    bool in_match, keeps_ear, has_loaded, done;
} program;

static tocsin_unit speaker(const program *app, const unit *self) {
    return (tocsin_unit){app->roles[self->type].actor, self->owner};
}

static void select_units(program *app, float from_x, float from_y, float to_x, float to_y) {
    tocsin_unit selection[MOST_UNITS];
    size_t count = 0;
    const unit *clicked = world_find(&app->game, to_x, to_y);
    for (unit *self = app->game.units; self < app->game.units + app->game.count; self++) {
        const bool boxed = (self->x - from_x) * (self->x - to_x) < 0 && (self->y - from_y) * (self->y - to_y) < 0;
        self->selected = self->type != TREE && self->health > 0 && (boxed || self == clicked);
        if (self->selected)
            selection[count++] = speaker(app, self);
    }
    tocsin_strategy_select(app->sound, selection, count);
}

static void order_units(program *app, float x, float y) {
    unit *clicked = world_find(&app->game, x, y);
    int ordered = 0;
    for (unit *self = app->game.units; self < app->game.units + app->game.count; self++) {
        if (!self->selected || self->owner != PLAYER || self->health <= 0)
            continue;
        const bool chops = clicked && clicked->type == TREE && self->type == VILLAGER;
        const bool attacks = clicked && clicked->owner == RAIDER;
        const int column = ordered % 4, row = ordered / 4;
        self->target = chops || attacks ? clicked : NULL;
        self->goal_x = x + (float)column * TILE_PIXELS;
        self->goal_y = y + (float)row * TILE_PIXELS;
        if (ordered++ > 0)
            continue;
        if (chops)
            tocsin_strategy_order(app->sound, speaker(app, self), "work", "lumberjack");
        else
            tocsin_strategy_order(app->sound, speaker(app, self), attacks ? "attack" : "move", NULL);
    }
}

static void save(program *app) {
    app->saved = (quick_save){app->game, app->camera, app->alarm, app->keeps_ear, NULL, 0};
    if (tocsin_save_state(app->engine, &app->saved.sound, &app->saved.sound_bytes) == TOCSIN_OK)
        printf("saved, with %zu bytes of sound\n", app->saved.sound_bytes);
}

/* The music and any line go on from where they were, and the alarm's handle is good again. */
static void go_back(program *app) {
    if (!app->saved.sound || tocsin_restore_state(app->engine, app->saved.sound, app->saved.sound_bytes) != TOCSIN_OK)
        return;
    app->game = app->saved.game;
    app->camera = app->saved.camera;
    app->alarm = app->saved.alarm;
    app->keeps_ear = app->saved.keeps_ear;
    app->has_loaded = true;
    puts("loaded");
}

static void press_key(program *app, int key) {
    const size_t typed = strlen(app->chat);
    if (key >= '0' && key <= '9' && typed + 1 < sizeof app->chat) {
        app->chat[typed] = (char)key;
    } else if (key == '\r') {
        tocsin_strategy_chat(app->sound, PLAYER, app->chat);
        memset(app->chat, 0, sizeof app->chat);
    } else if (key == 'v') {
        const unit *trained = world_add(&app->game, VILLAGER, PLAYER, 300.0F + (float)(app->game.count % 12) * 28, 520);
        if (trained)
            tocsin_strategy_announce(app->sound, speaker(app, trained), "trained");
        else
            tocsin_strategy_notice(app->sound, "housing", PLAYER);
    } else if (key == 'f') {
        tocsin_strategy_flare(app->sound, PLAYER);
    } else if (key == 'w') {
        /* A second listener, as in a split screen, stays where the view now is. */
        const tocsin_listener here = *tocsin_get_listener(app->engine, 0);
        app->keeps_ear = !app->keeps_ear;
        tocsin_set_listener(app->engine, 1, app->keeps_ear ? &here : NULL);
    } else if (key == 'k') {
        save(app);
    } else if (key == 'l') {
        go_back(app);
    } else if (key == 'r') {
        world_raid(&app->game);
        tocsin_strategy_chat(app->sound, RAIDER, "Here we come");
    }
}

static void handle(program *app, input event) {
    view *camera = &app->camera;
    if (event.kind == INPUT_QUIT || event.key == '\033') {
        app->done = true;
    } else if (!app->in_match) {
        /* A release may be that of the click which skipped the last movie. */
        app->in_match = event.kind != INPUT_LEFT_UP;
        if (app->in_match)
            window_set_title(app->screen, "Tocsin strategy");
    } else if (event.kind == INPUT_KEY) {
        press_key(app, event.key);
    } else if (event.kind == INPUT_RIGHT_DOWN) {
        order_units(app, camera->x + event.x, camera->y + event.y);
    } else if (event.kind == INPUT_LEFT_DOWN) {
        camera->dragging = true;
        camera->drag_x = event.x;
        camera->drag_y = event.y;
    } else if (camera->dragging) {
        camera->dragging = false;
        select_units(app, camera->x + camera->drag_x, camera->y + camera->drag_y, camera->x + event.x,
                     camera->y + event.y);
    }
}

static float scrolled(const program *app, float at, int back_key, int forth_key, float most, double seconds) {
    const int direction = window_is_held(app->screen, forth_key) - window_is_held(app->screen, back_key);
    return fminf(fmaxf(at + (float)(direction * seconds * 900), 0), most);
}

/* Named at each frame, so the game need not notice when a soldier halts or falls. Raiders shout as they set off. */
static void march(const program *app, const unit *self) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.position = &(tocsin_vec3){self->x, self->y, 0};
    desc.user_value = (uint64_t)(self - app->game.units) + 1;
    desc.properties = self->owner == RAIDER ? "start_sound=soldier_attack.wav" : NULL;
    tocsin_keep_playing(app->engine, "march", &desc, 0);
}

/* Tells Tocsin where the view is, where each unit is in its animation, and who was hit. */
static void report_frame(program *app) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){app->camera.x + VIEW_WIDTH / 2.0F, app->camera.y + VIEW_HEIGHT / 2.0F, 0};
    listener.view.width = VIEW_WIDTH;
    listener.view.height = VIEW_HEIGHT;
    tocsin_set_listener(app->engine, 0, &listener);

    tocsin_entity entities[MOST_UNITS];
    for (size_t i = 0; i < app->game.count; i++) {
        const unit *self = &app->game.units[i], *victim = self->struck;
        entities[i] = (tocsin_entity){.id = i,
                                      .animation = app->animations[self->type][self->doing],
                                      .frame = self->frame,
                                      .position = {self->x, self->y, 0},
                                      .conditions = tocsin_strategy_conditions(app->sound, self->owner)};
        if (self->type == SOLDIER && self->doing == WALKING && app->roles == own_roles)
            march(app, self);
        if (victim)
            tocsin_strategy_blow(app->sound, &(tocsin_blow){.attacker = speaker(app, self),
                                                            .victim = speaker(app, victim),
                                                            .x = victim->x / TILE_PIXELS,
                                                            .y = victim->y / TILE_PIXELS,
                                                            .game_seconds = app->game.seconds});
    }
    if (app->has_loaded)
        tocsin_strategy_catch_up(app->sound, entities, app->game.count);
    app->has_loaded = false;
    tocsin_strategy_music(app->sound, app->in_match ? "play" : "menu", NULL);
    tocsin_strategy_update(app->sound, entities, app->game.count);
    tocsin_update(app->engine);
}

/* An alarm comes from the side of the attack, and follows it as the view scrolls. */
static void steer_alarm(const program *app) {
    const float across = (app->camera.flash_x - app->camera.x) / VIEW_WIDTH - 0.5F;
    char properties[32];
    snprintf(properties, sizeof properties, "pan=%.2f", fminf(fmaxf(across, -0.8F), 0.8F));
    tocsin_set_properties(app->engine, tocsin_on_sound(app->alarm), properties);
}

/* Flashes the minimap, and prints what is heard. */
static void collect(program *app) {
    size_t count = 0;
    const tocsin_alarm *alarms = tocsin_strategy_alarms(app->sound, &count);
    for (size_t i = 0; i < count; i++) {
        app->camera.flash_x = alarms[i].x * TILE_PIXELS;
        app->camera.flash_y = alarms[i].y * TILE_PIXELS;
        app->camera.flash_seconds = app->game.seconds + 4;
    }
    const tocsin_event *events = tocsin_get_events(app->engine, &count);
    for (size_t i = 0; i < count; i++) {
        const tocsin_event *event = &events[i];
        if (event->kind != TOCSIN_EVENT_START)
            continue;
        if (event->user_value)
            printf("unit %d, ", (int)event->user_value);
        printf("%s: %s\n", event->group, event->file);
        if (strcmp(event->group, "horn") == 0 || strcmp(event->group, "bell") == 0)
            app->alarm = event->sound;
    }
    fflush(stdout);
    steer_alarm(app);
}

static void show_movies(program *app) {
#ifdef EXAMPLE_HAVE_CINEMA
    /* An install's, or else the CD's. The Conquerors has an intro of its own. */
    static const char *const lists[][4] = {
        {"Avi/mslogo.avi", "Avi/eslogo.avi", "Avi/age2.avi", "Avi/age2_x1.avi"},
        {"GAME/Avi/mslogo.avi", "GAME/Avi/eslogo.avi", "GAME/Avi/age2.avi", "GAME/Avi/age2_x1.avi"},
    };
    bool has_shown = false;
    for (size_t i = 0; i < 2 && !has_shown && !app->done; i++) {
        cinema show = {.screen = app->screen, .engine = app->engine};
        if (tocsin_movie_sequence_open(app->engine, lists[i], 4, NULL, &show.movies) != TOCSIN_OK)
            return;
        for (; cinema_step(&show); has_shown = true)
            window_show(app->screen);
        tocsin_movie_sequence_close(show.movies);
        app->done = show.is_closed;
    }
#else
    (void)app;
#endif
}

static void run(program *app) {
    app->roles = tocsin_actor_has_action(app->engine, "unit/83", "select", NULL) ? age_of_kings_roles : own_roles;
    for (size_t type = 0; type < TYPE_COUNT; type++)
        for (size_t doing = 0; doing < ACTIVITY_COUNT; doing++)
            app->animations[type][doing] =
                tocsin_animator_find(tocsin_strategy_animator(app->sound), app->roles[type].animations[doing]);
    tocsin_strategy_set_player(app->sound, PLAYER, 1, "civ=1");
    tocsin_strategy_set_player(app->sound, RAIDER, 2, "civ=2");
    world_begin(&app->game);
    while (!app->done) {
        const double seconds = fmin(window_show(app->screen), 0.1);
        for (input event; window_poll(app->screen, &event);)
            handle(app, event);
        if (app->in_match) {
            app->camera.x = scrolled(app, app->camera.x, KEY_LEFT, KEY_RIGHT, WORLD_WIDTH - VIEW_WIDTH, seconds);
            app->camera.y = scrolled(app, app->camera.y, KEY_UP, KEY_DOWN, WORLD_HEIGHT - VIEW_HEIGHT, seconds);
            world_step(&app->game, seconds);
            draw_world(app->screen, &app->game, &app->camera);
        } else {
            draw_menu(app->screen);
        }
        report_frame(app);
        collect(app);
    }
}

static bool load(tocsin_engine *engine, int count, char **folders) {
    for (int i = 0; i < count; i++)
        if (tocsin_load(engine, folders[i]) != TOCSIN_OK)
            return false;
    return count > 0 || tocsin_load(engine, SOUNDS) == TOCSIN_OK;
}

int main(int argc, char **argv) {
    fputs(usage, stderr);
    bool has_movies = true;
    int folder_count = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--no-movies") == 0)
            has_movies = false;
        else if (argv[i][0] == '-')
            return strcmp(argv[i], "--help") == 0 ? 0 : 2;
        else
            argv[++folder_count] = argv[i];
    }
    const tocsin_strategy_preset preset = tocsin_age_of_kings_preset();
    tocsin_device_desc output = tocsin_device_defaults();
    output.buffer_frames = preset.buffer_frames;
    tocsin_device *device = NULL;
    program app = {0};
    if (tocsin_create(&preset.engine, &app.engine) != TOCSIN_OK)
        return 1;
    if (load(app.engine, folder_count, argv + 1) &&
        tocsin_strategy_create(app.engine, &preset.strategy, &app.sound) == TOCSIN_OK &&
        tocsin_device_open(app.engine, &output, &device) == TOCSIN_OK)
        app.screen = window_open("Tocsin strategy: press any key", VIEW_WIDTH, VIEW_HEIGHT);
    if (app.screen && has_movies)
        show_movies(&app);
    if (app.screen)
        run(&app);
    tocsin_device_close(device);
    tocsin_strategy_destroy(app.sound);
    tocsin_destroy(app.engine);
    window_close(app.screen);
    return app.done ? 0 : 1;
}
