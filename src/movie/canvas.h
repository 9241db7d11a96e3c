/* A decoded picture in the form that the game asked for. */
#ifndef TOCSIN_MOVIE_CANVAS_H
#define TOCSIN_MOVIE_CANVAS_H

#include "base/report.h"
#include "tocsin/movie.h"

#include <libavutil/frame.h>

/* All zeroes is a blank one. */
typedef struct tocsin_canvas {
    tocsin_picture picture;
    struct SwsContext *converter;
    uint8_t *pixels;
    int width, height, pixel_format; /* what those two were made for */
    bool full_range;
} tocsin_canvas;

/* Fills `picture` but for its time and aspect. Planes point into `frame`. False if memory ran out. */
bool tocsin_canvas_show(tocsin_canvas *canvas, const tocsin_context *context, const AVFrame *frame,
                        tocsin_picture_format format);
void tocsin_canvas_clear(tocsin_canvas *canvas, const tocsin_context *context);

#endif
