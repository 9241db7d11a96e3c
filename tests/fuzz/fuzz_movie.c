/* A movie, played for a while. */
#include "fuzz/harness.h"

#include "tocsin/movie.h"

static double rendered_seconds(void *engine) {
    return (double)tocsin_get_clock(engine).rendered_frame / tocsin_get_desc(engine)->rate_hz;
}

static void look_at(const tocsin_picture *picture) {
    static volatile uint8_t corner;
    for (const tocsin_plane *plane = picture->planes; plane < picture->planes + 4 && plane->bytes; plane++)
        corner = corner ^ plane->bytes[(plane->height - 1) * plane->stride_bytes + plane->width - 1];
    const tocsin_rectangle place = tocsin_movie_place(picture, 640, 480, true);
    REQUIRE(place.x >= 0 && place.y >= 0 && place.x + place.width <= 640 && place.y + place.height <= 480);
}

bool fuzz(const uint8_t *data, size_t bytes) {
    tocsin_movie_silence_ffmpeg();
    tocsin_engine *engine = fuzz_engine();
    fuzz_load(engine, (tocsin_source_desc){"mod", &(tocsin_memory_file){"intro.avi", data, bytes}, .file_count = 1});
    const tocsin_movie_desc desc = {sizeof desc, .format = bytes % 2 ? TOCSIN_PICTURE_PLANES : TOCSIN_PICTURE_RGBA,
                                    .clock_seconds = rendered_seconds, .clock_user = engine};
    tocsin_movie *movie = NULL;
    bool shown = false, ended = !explained(tocsin_movie_open(engine, "intro.avi", &desc, &movie));
    for (int step = 0; step < 10 && !ended; step++) {
        const tocsin_movie_status status = tocsin_movie_update(movie);
        if (status.picture)
            look_at(status.picture);
        shown |= status.is_new_picture;
        ended = status.is_ended;
        tocsin_update(engine);
        fuzz_render(engine, 1500);
    }
    tocsin_movie_close(movie);
    tocsin_destroy(engine);
    return shown;
}
