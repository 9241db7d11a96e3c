/* Movies, kept in time by their soundtracks: the `tocsin_movie` library. It opens no window: the game draws.
 *
 * Any thread, but one at a time for each movie or sequence. Close a movie or a sequence before its engine. */
#ifndef TOCSIN_MOVIE_H
#define TOCSIN_MOVIE_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

typedef enum tocsin_picture_format {
    TOCSIN_PICTURE_RGBA,   /* one plane: red, green, blue and alpha, a byte each */
    TOCSIN_PICTURE_PLANES, /* Y, U and V, a byte a sample, as the decoder left them; then alpha, if there is any */
} tocsin_picture_format;

typedef struct tocsin_plane {
    const uint8_t *bytes; /* the top row; NULL for a plane that is not there */
    ptrdiff_t stride_bytes;
    uint32_t width, height;
} tocsin_plane;

typedef struct tocsin_picture {
    tocsin_picture_format format;
    uint32_t width, height;
    double pixel_aspect; /* a pixel's width over its height */
    double seconds;      /* the movie time at which it was due */
    tocsin_plane planes[4];
    bool full_range; /* of planes: Y runs from 0 to 255, not from 16 to 235. The matrix is always BT.601's. */
} tocsin_picture;

typedef struct tocsin_movie_desc {
    size_t struct_bytes;
    tocsin_picture_format format; /* RGBA. Cinepak and Smacker have no planes, and always give RGBA. */
    /* Real time, which drives a movie while it has no sound. NULL, the default, is the system's monotonic clock. */
    double (*clock_seconds)(void *user);
    void *clock_user;
    uint64_t reserved[8];
} tocsin_movie_desc;

TOCSIN_API tocsin_movie_desc tocsin_movie_defaults(void);

typedef struct tocsin_movie_status {
    const tocsin_picture *picture; /* the latest that is due, or NULL if none is; lasts until the next update */
    bool is_new_picture;           /* it is not the one that the last update gave */
    double seconds;                /* movie time */
    bool is_paused;
    bool is_ended;        /* the last picture has had its time, and the sound has been heard */
    tocsin_result result; /* why it ends early, if it does; the cause has been reported */
    uint64_t reserved[4];
} tocsin_movie_status;

typedef struct tocsin_movie tocsin_movie;

/* Opens a file of a loaded source or, if none has `path`, of the host. The source may be unloaded while it plays.
 * A NULL `desc` means the defaults. Movie time starts at the first update. */
TOCSIN_API tocsin_result tocsin_movie_open(tocsin_engine *engine, const char *path, const tocsin_movie_desc *desc,
                                           tocsin_movie **movie);

/* Its sound fades out at the next tocsin_update. Takes NULL. */
TOCSIN_API void tocsin_movie_close(tocsin_movie *movie);

/* Tops up the sound and decodes every picture that is due. Once a frame, before tocsin_update. */
TOCSIN_API tocsin_movie_status tocsin_movie_update(tocsin_movie *movie);

/* Movie time freezes at once, and the sound at the next tocsin_update. */
TOCSIN_API void tocsin_movie_set_paused(tocsin_movie *movie, bool paused);

/* A start-up sequence: movies in order, which the player may skip. */
typedef struct tocsin_movie_sequence tocsin_movie_sequence;

typedef enum tocsin_movie_input {
    TOCSIN_MOVIE_LEFT_BUTTON, /* these four go on to the next movie */
    TOCSIN_MOVIE_RIGHT_BUTTON,
    TOCSIN_MOVIE_ENTER,
    TOCSIN_MOVIE_SPACE,
    TOCSIN_MOVIE_ESCAPE, /* no more movies; before the first update, no file is even opened */
    TOCSIN_MOVIE_FOCUS_LOST,
    TOCSIN_MOVIE_FOCUS_GAINED,
} tocsin_movie_input;

/* The paths are copied, and each is opened as by tocsin_movie_open when its turn comes. A missing file is passed over
 * in silence, and a bad one with an error. */
TOCSIN_API tocsin_result tocsin_movie_sequence_open(tocsin_engine *engine, const char *const *paths, size_t count,
                                                    const tocsin_movie_desc *desc, tocsin_movie_sequence **sequence);
TOCSIN_API void tocsin_movie_sequence_close(tocsin_movie_sequence *sequence);

/* Give it presses, not releases or a held key's repeats. The last update's picture may not be used afterwards. */
TOCSIN_API void tocsin_movie_sequence_input(tocsin_movie_sequence *sequence, tocsin_movie_input input);

/* As tocsin_movie_update, for the movie that is on. Its final picture stays until movie time reaches a whole second,
 * and then the next begins. `is_ended` is for the whole sequence, and `result` is its first failure. */
TOCSIN_API tocsin_movie_status tocsin_movie_sequence_update(tocsin_movie_sequence *sequence);

/* The place in `paths` of the movie that is on, or their count after the last. */
TOCSIN_API size_t tocsin_movie_sequence_index(const tocsin_movie_sequence *sequence);

typedef struct tocsin_rectangle {
    int32_t x, y, width, height;
} tocsin_rectangle;

/* Where to draw a picture in an area that is otherwise black: centred, with its aspect ratio, and as large as fits,
 * but in a window at no more than twice its size. Any thread. */
TOCSIN_API tocsin_rectangle tocsin_movie_place(const tocsin_picture *picture, int32_t area_width, int32_t area_height,
                                               bool full_screen);

typedef struct tocsin_movie_info {
    uint32_t width, height;
    int64_t pictures;           /* those that decode; a time with no new picture is not one */
    double seconds;             /* of the pictures or the sound, whichever is longer */
    uint32_t rate_hz, channels; /* these three are 0 without sound */
    int64_t frames;
} tocsin_movie_info;

/* Whether a file of the host begins as a movie does. Reports nothing. Any thread. */
TOCSIN_API bool tocsin_is_movie(const tocsin_context *context, const char *path);

/* Decodes a whole file of the host. A damaged one is described as far as it is good, with a warning. Any thread. */
TOCSIN_API tocsin_result tocsin_movie_describe(const tocsin_context *context, const char *path,
                                               tocsin_movie_info *info);

/* FFmpeg prints remarks of its own on a damaged file. This turns its log off, for the whole process. */
TOCSIN_API void tocsin_movie_silence_ffmpeg(void);

TOCSIN_END_DECLS

#endif
