/* A game's folder to fill, and an engine to hear it with. */
#ifndef TOCSIN_TESTS_FORMATS_GAME_H
#define TOCSIN_TESTS_FORMATS_GAME_H

#include "support/command.h"
#include "tocsin/load.h"
#include "tocsin/play.h"
#include "tocsin/space.h"

typedef struct game {
    const char *folder;
    char subfolder[1024];
    watcher watched;
    tocsin_engine *engine;
    /* What the last listen_to heard: the last frame, and the last file that began, or "". */
    double left, right;
    char file[256], group[256];
    float gain, pitch;
    float shake_scale;
    double shake_seconds;
} game;

/* The test's state is then a `game`. The teardown fails if memory has leaked. */
int game_set_up(void **state);
int game_tear_down(void **state);
#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, game_set_up, game_tear_down)

/* Makes a folder in the game's. The path lasts until the next call. */
const char *make_subfolder(game *played, const char *name);

/* Half a second of one value in each channel. The first is mono. */
void write_level(const char *folder, const char *name, double level);
void write_stereo_levels(const char *folder, const char *name, double left, double right);

/* Packs the files of `folder` that `names` has, up to a NULL. */
void write_archive(const char *path, const char *folder, const char *const *names);
#define WRITE_ARCHIVE(path, folder, ...) write_archive(path, folder, (const char *const[]){__VA_ARGS__, NULL})

/* Loads the game's folder, or a path inside it. */
tocsin_result load(game *played, const char *inside);

/* Updates, and renders for longer than any ramp. */
void listen_to(game *played);

/* Stops everything, plays the name by itself, and listens. Returns the file. */
const char *hear(game *played, const char *name, const tocsin_play_desc *desc);
const char *hear_at(game *played, const char *name, float x, float z);
const char *hear_action(game *played, const char *actor, const char *action, const char *conditions);

/* Renders `scene` on the source and on what `convert` makes of it, and wants the same samples, and some sound. */
void check_round_trip(const char *source, const char *scene);

/* Refuses each allocation of the load in turn. */
void check_refusals(const char *source);

/* Cuts the next row off a table of tab-separated text, in place. Returns how many fields it has, or 0 at the end. */
size_t next_row(char **table, const char **fields, size_t most);

#endif
