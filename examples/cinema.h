/* A start-up sequence in a window: all that a game has to add to tocsin/movie.h. */
#ifndef EXAMPLES_CINEMA_H
#define EXAMPLES_CINEMA_H

#include "window.h"

#include "tocsin/movie.h"

typedef struct cinema {
    window *screen;
    tocsin_engine *engine;
    tocsin_movie_sequence *movies; /* giving RGBA */
    bool full_screen;
    bool is_closed; /* the player closed the window */
} cinema;

/* Takes the input, updates the movies and the engine, and draws, for window_show. False when there are no more. */
bool cinema_step(cinema *self);

#endif
