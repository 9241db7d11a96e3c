#include "cinema.h"

static void pass_input(cinema *self) {
    for (input event; window_poll(self->screen, &event);) {
        self->is_closed |= event.kind == INPUT_QUIT;
        if (self->is_closed || event.key == '\033')
            tocsin_movie_sequence_input(self->movies, TOCSIN_MOVIE_ESCAPE);
        else if (event.kind == INPUT_LEFT_DOWN)
            tocsin_movie_sequence_input(self->movies, TOCSIN_MOVIE_LEFT_BUTTON);
        else if (event.kind == INPUT_RIGHT_DOWN)
            tocsin_movie_sequence_input(self->movies, TOCSIN_MOVIE_RIGHT_BUTTON);
        else if (event.key == '\r')
            tocsin_movie_sequence_input(self->movies, TOCSIN_MOVIE_ENTER);
        else if (event.key == ' ')
            tocsin_movie_sequence_input(self->movies, TOCSIN_MOVIE_SPACE);
    }
    tocsin_movie_sequence_input(self->movies,
                                window_has_focus(self->screen) ? TOCSIN_MOVIE_FOCUS_GAINED : TOCSIN_MOVIE_FOCUS_LOST);
}

bool cinema_step(cinema *self) {
    pass_input(self);
    const tocsin_movie_status status = tocsin_movie_sequence_update(self->movies);
    tocsin_update(self->engine);
    /* A click on a paused movie's window should resume it, not skip it. */
    window_set_click_through(!status.is_paused);

    int width = 0, height = 0;
    window_size(self->screen, &width, &height);
    window_fill(self->screen, 0x000000, 0, 0, (float)width, (float)height);
    const tocsin_picture *picture = status.picture;
    if (picture) {
        if (status.is_new_picture)
            window_set_image(self->screen, picture->planes[0].bytes, picture->planes[0].stride_bytes,
                             (int)picture->width, (int)picture->height);
        const tocsin_rectangle at = tocsin_movie_place(picture, width, height, self->full_screen);
        window_draw_image(self->screen, (float)at.x, (float)at.y, (float)at.width, (float)at.height);
    }
    return !status.is_ended;
}
