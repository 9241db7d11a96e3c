/* Every format on the whitelist, whole and damaged. */
#include "theatre.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/md5.h>
#include <libavutil/mem.h>

#define PATTERN "-f lavfi -i testsrc=size=64x48:rate=30:duration=2 -f lavfi -i sine=sample_rate=22050:duration=2 "
#define INDEO "movies/iv50-s16-22050-stereo.avi"

static const char *roq, *theora, *cinepak;

static int encode_patterns(void **state) {
    (void)state;
    const char *folder = make_folder();
    roq = encode(folder, "pattern.roq", PATTERN "-s 32x32 -af pan=stereo|c0=c0|c1=c0");
    theora = encode(folder, "pattern.ogv", PATTERN "-c:v libtheora -pix_fmt yuv420p -g 60 -c:a libvorbis");
    cinepak = encode(folder, "pattern.avi", PATTERN "-s 16x16 -c:v cinepak -c:a pcm_u8");
    return 0;
}

static void add_planes(struct AVMD5 *sum, const tocsin_picture *picture) {
    assert_int_equal(picture->format, TOCSIN_PICTURE_PLANES);
    for (const tocsin_plane *plane = picture->planes; plane < picture->planes + 3; plane++)
        for (ptrdiff_t row = 0; row < plane->height; row++)
            av_md5_update(sum, plane->bytes + row * plane->stride_bytes, plane->width);
}

/* Plays to the end, and gives the MD5 of the new pictures from a movie time on. */
static const char *checksum(theatre *self, const char *path, double step_seconds, double from_seconds) {
    struct AVMD5 *sum = av_md5_alloc();
    av_md5_init(sum);
    self->desc.format = TOCSIN_PICTURE_PLANES;
    for (theatre_show(self, path);; theatre_step(self, step_seconds)) {
        if (self->status.is_new_picture && self->status.picture->seconds >= from_seconds)
            add_planes(sum, self->status.picture);
        if (self->status.is_ended)
            break;
    }
    uint8_t digest[16];
    av_md5_final(sum, digest);
    av_free(sum);
    assert_string_equal(self->watched.text, "");
    return text_of("%016llx%016llx", (unsigned long long)AV_RB64(digest), (unsigned long long)AV_RB64(digest + 8));
}

static void the_corpus_decodes_to_its_checksums(void **state) {
    theatre *self = *state;
    assert_string_equal(checksum(self, corpus_path("movies/iv50-320x240-u8-22050-mono.avi"), STEP_SECONDS, 0),
                        "cd1258a28c326ca1bfe707b6330fe276");
    assert_int_equal(self->pictures, 25);
    assert_string_equal(checksum(self, corpus_path("movies/pattern.roq"), STEP_SECONDS, 0),
                        "fa1787f47ab5b855df98e5f589295adc");
    const char *unindexed = cut_short(self->folder, corpus_path(INDEO), 8 + (size_t)160 * 16);
    assert_string_equal(checksum(self, corpus_path(INDEO), STEP_SECONDS, 0), "b72503ee5dafd0631c09690d182c6402");
    assert_string_equal(checksum(self, unindexed, STEP_SECONDS, 0), "b72503ee5dafd0631c09690d182c6402");
    assert_int_equal(self->pictures, 80);
}

/* The low byte of an Indeo 5 frame is its start code and its type, and the next is its number. */
static void an_indeo_null_frame_or_a_damaged_one_keeps_the_last(void **state) {
    theatre *self = *state;
    const size_t second_picture = 25680;
    for (int damaged = 0; damaged < 2; damaged++) {
        theatre_show(self, patched(self->folder, corpus_path(INDEO), "RIFF", second_picture, damaged ? 0 : 0x019F));
        theatre_wait(self, 0.1);
        assert_int_equal(self->pictures, 1);
        assert_near(self->status.picture->seconds, 0, 0);
        assert_int_equal(self->watched.warnings, damaged);
        assert_near(theatre_finish(self) + 0.1, 80 * PICTURE_SECONDS, 0.05);
        assert_near(self->status.picture->seconds, 79 * PICTURE_SECONDS, 1e-6);
    }
}

static void each_encoded_format_plays_with_its_sound(void **state) {
    theatre *self = *state;
    const char *const paths[] = {
        roq,
        theora,
        cinepak,
        encode(self->folder, "late.ogv", text_of("-i %s -c copy -output_ts_offset 500", theora)),
        encode(self->folder, "opus.ogv", PATTERN "-c:v libtheora -pix_fmt yuv420p -c:a libopus"),
        encode(self->folder, "flac.ogv", PATTERN "-c:v libtheora -pix_fmt yuv420p -c:a flac")};
    for (size_t i = 0; i < COUNT(paths); i++) {
        theatre_show(self, paths[i]);
        assert_near(theatre_finish(self), 2, 0.07);
        assert_int_equal(self->pictures, 60);
        assert_near(self->peak, 0.125, 0.02);
        assert_string_equal(self->watched.text, "");
    }
}

static void bink_and_smacker_play(void **state) {
    theatre *self = *state;
    self->desc.format = TOCSIN_PICTURE_PLANES;
    theatre_show(self, write_bink(self->folder, 4));
    theatre_wait(self, 0.24);
    assert_int_equal(self->status.picture->planes[0].bytes[7], 130);
    assert_int_equal(self->status.picture->planes[1].width, 4);
    assert_near(theatre_finish(self), 0.16, 0.03);
    assert_string_equal(self->watched.text, "");
    theatre_show(self, write_smacker(self->folder, 4));
    theatre_wait(self, 0.24);
    assert_int_equal(picture_rgb(self->status.picture, 7, 7), 0x828282);
    assert_near(self->peak, REEL_BEEP, 1e-3);
    assert_near(theatre_finish(self), 0.16, 0.03);
    assert_string_equal(self->watched.text, "");
}

static void pictures_that_are_passed_over_are_still_decoded(void **state) {
    theatre *self = *state;
    const char *const paths[] = {roq, theora};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const char *last = checksum(self, paths[i], STEP_SECONDS, 1.95);
        assert_string_equal(checksum(self, paths[i], 0.7, 1.95), last);
        assert_int_equal(self->pictures, 4);
        assert_string_not_equal(checksum(self, paths[i], 0.7, 9), last);
    }
}

static void rgba_has_the_right_range_and_matrix(void **state) {
    theatre *self = *state;
    const char *bars = "-f lavfi -i color=0xE02040:size=64x32:rate=30:duration=0.1,drawbox=32:0:32:32:0xF0F0F0:fill";
    const char *const paths[] = {encode(self->folder, "full.roq", bars),
                                 encode(self->folder, "limited.ogv", text_of("%s -q:v 10 -aspect 3:1", bars))};
    for (size_t i = 0; i < COUNT(paths); i++) {
        self->desc.format = TOCSIN_PICTURE_RGBA;
        theatre_show(self, paths[i]);
        for (int shift = 0; shift < 24; shift += 8) {
            assert_near(picture_rgb(self->status.picture, 8, 16) >> shift & 255, 0xE02040 >> shift & 255, 4);
            assert_near(picture_rgb(self->status.picture, 63, 31) >> shift & 255, 0xF0, 4);
        }
        assert_near(self->status.picture->pixel_aspect, i ? 1.5 : 1, 1e-6);
        self->desc.format = TOCSIN_PICTURE_PLANES;
        theatre_show(self, paths[i]);
        assert_int_equal(self->status.picture->full_range, i == 0);
    }
}

static void an_avi_plays_however_it_is_laid_out(void **state) {
    theatre *self = *state;
    for (int layout = 0; layout < 4; layout++) {
        const reel plan = {
            .pictures = 60, .sound_pictures = 60, .lacks_index = layout & 1, .sound_comes_last = layout & 2};
        theatre_show(self, write_reel(self->folder, "reel.avi", plan));
        assert_near(theatre_finish(self), 4, 0.05);
        assert_int_equal(self->pictures, 60);
        assert_int_equal(self->beeps, 4);
        assert_string_equal(self->watched.text, "");
    }
}

static void empty_chunks_keep_the_old_picture(void **state) {
    theatre *self = *state;
    for (int empty_to = 20; empty_to <= 30; empty_to += 10) {
        theatre_show(
            self, write_reel(self->folder, "reel.avi", (reel){.pictures = 30, .empty_from = 10, .empty_to = empty_to}));
        theatre_wait(self, 1.3);
        assert_int_equal(theatre_picture(self), 9);
        assert_false(self->status.is_new_picture);
        assert_near(theatre_finish(self), 0.7, 0.01);
        assert_int_equal(self->pictures, 40 - empty_to);
        assert_string_equal(self->watched.text, "");
    }
}

static void a_movie_plays_from_an_archive_that_is_then_unloaded(void **state) {
    theatre *self = *state;
    write_reel(self->folder, "Avi/Intro.avi", (reel){.pictures = 300, .sound_pictures = 300});
    assert_int_equal(
        RUN("cmake", "-E", "chdir", self->folder, "cmake", "-E", "tar", "cf", "movies.zip", "--format=zip", "Avi")
            .status,
        0);
    const char *archive = text_of("%s/movies.zip", self->folder);
    const tocsin_result loaded = tocsin_load(self->engine, archive);
    if (loaded == TOCSIN_ERROR_UNSUPPORTED)
        skip();
    assert_int_equal(loaded, TOCSIN_OK);
    theatre_show(self, "AVI\\intro.AVI");
    assert_int_equal(tocsin_unload(self->engine, archive), TOCSIN_OK);
    theatre_finish(self);
    assert_int_equal(self->pictures, 300);
    assert_int_equal(self->beeps, 20);
}

static void a_damaged_picture_leaves_the_last_while_the_sound_goes_on(void **state) {
    theatre *self = *state;
    theatre_show(self,
                 write_reel(self->folder, "bad.avi", (reel){.pictures = 30, .sound_pictures = 30, .damaged = 15}));
    theatre_wait(self, 1.04);
    assert_int_equal(theatre_picture(self), 14);
    assert_true(self->is_beeping);
    assert_contains(self->watched.text, "bad.avi: warning: at 1000 ms, a picture is damaged");
    theatre_finish(self);
    assert_int_equal(self->pictures, 29);
    assert_int_equal(self->status.result, TOCSIN_OK);
}

static void a_truncated_file_ends_early_and_says_why(void **state) {
    theatre *self = *state;
    const struct {
        const char *path;
        int pictures;
    } movies[] = {
        {roq, 60}, {theora, 60}, {cinepak, 60}, {write_bink(self->folder, 4), 4}, {write_smacker(self->folder, 4), 4}};
    for (size_t i = 0; i < COUNT(movies); i++) {
        for (size_t percent = 13; percent < 30; percent += 4) {
            theatre_show(self, cut_short(self->folder, movies[i].path, file_bytes(movies[i].path) * percent / 100));
            theatre_finish(self);
            assert_in_range(self->pictures, 1, movies[i].pictures);
            assert_int_equal(self->status.result, TOCSIN_ERROR_DATA);
            assert_int_equal(self->watched.errors, 1);
            assert_contains(self->watched.text, "cut: error: it ends early, at ");
            assert_contains(self->watched.text, "the file is cut short");
        }
    }
    /* Between two packets there is nothing amiss but the size of their list. */
    const char *whole = write_reel(self->folder, "reel.avi", (reel){.pictures = 30, .lacks_index = true});
    theatre_show(self, cut_short(self->folder, whole, (size_t)15 * 64));
    assert_near(theatre_finish(self), 1, 0.01);
    assert_contains(self->watched.text, "it ends early, at 1000 ms: the file is cut short");
}

static void assert_refused(theatre *self, const char *path, tocsin_result result, const char *message) {
    self->watched.text[0] = '\0';
    assert_int_equal(tocsin_movie_open(self->engine, path, NULL, &self->movie), result);
    assert_null(self->movie);
    assert_contains(self->watched.text, path);
    assert_contains(self->watched.text, message);
}

static void what_is_absurd_or_off_the_whitelist_is_refused(void **state) {
    theatre *self = *state;
    const char *folder = self->folder;
    assert_refused(self, patched(folder, cinepak, "strf", 12, 60000), TOCSIN_ERROR_LIMIT, "60000 by 16");
    assert_refused(self, patched(folder, cinepak, "strf", 16, 0), TOCSIN_ERROR_LIMIT, "16 by 0");
    assert_refused(self, patched(folder, roq, "\x01\x10", 8, 0x80008000), TOCSIN_ERROR_LIMIT, "32768 by 32768");
    assert_refused(self, patched(folder, cinepak, "strh", 28, 4000000), TOCSIN_ERROR_LIMIT, "1 a minute");
    assert_refused(self, patched(folder, cinepak, "strf", 24, AV_RL32("MJPG")), TOCSIN_ERROR_UNSUPPORTED,
                   "codec is mjpeg, which Tocsin does not play");
    assert_refused(self, cut_short(folder, cinepak, file_bytes(cinepak) - 100), TOCSIN_ERROR_DATA, "cut short");
    const char *playlist = write_text(folder, "list.avi", text_of("ffconcat version 1.0\nfile %s\n", cinepak));
    assert_refused(self, playlist, TOCSIN_ERROR_DATA, "it is not an AVI");
    assert_refused(self, write_text(folder, "empty.avi", ""), TOCSIN_ERROR_DATA, "it is not an AVI");
    assert_refused(self, text_of("%s/none.avi", folder), TOCSIN_ERROR_NOT_FOUND, "error");
}

static void sound_off_the_whitelist_is_left_out(void **state) {
    theatre *self = *state;
    theatre_show(self, encode(self->folder, "mp2.avi", text_of("-i %s -c:v copy -c:a mp2", cinepak)));
    assert_near(theatre_finish(self), 2, 0.1);
    assert_near(self->peak, 0, 0);
    assert_contains(self->watched.text, "which Tocsin does not play; it plays without sound");
}

static void any_allocation_may_be_refused(void **state) {
    theatre *self = *state;
    const char *const paths[] = {write_reel(self->folder, "reel.avi", (reel){.pictures = 3, .sound_pictures = 3})};
    for (long refused = 1; refused == 1 || self->watched.allocations >= self->watched.refuse_allocation; refused++) {
        self->watched.text[0] = '\0';
        self->watched.refuse_allocation = self->watched.allocations + refused;
        self->status.is_ended = false;
        if (tocsin_movie_sequence_open(self->engine, paths, 1, &self->desc, &self->sequence) == TOCSIN_OK)
            theatre_finish(self);
        if (!self->sequence || self->status.result != TOCSIN_OK)
            assert_contains(self->watched.text, "memory");
        tocsin_movie_sequence_close(self->sequence);
        self->sequence = NULL;
    }
    assert_int_equal(self->status.result, TOCSIN_OK);
}

static void info_describes_a_movie(void **state) {
    theatre *self = *state;
    const reel plan = {.pictures = 30, .sound_pictures = 15, .empty_from = 10, .empty_to = 15};
    outcome ran = RUN_TOCSIN("info", write_reel(self->folder, "reel.avi", plan), "--json");
    assert_string_equal(ran.out, "{\"rate\":12000,\"channels\":1,\"frames\":12000,\"cues\":[],\"loop\":null,"
                                 "\"width\":16,\"height\":8,\"pictures\":25,\"length_ms\":2000}\n");
    ran = RUN_TOCSIN("info", write_bink(self->folder, 4));
    assert_contains(ran.out, "sound     none\nwidth     8\nheight    8\npictures  4\n");
    ran = RUN_TOCSIN("info", cut_short(self->folder, cinepak, file_bytes(cinepak) / 2));
    assert_int_equal(ran.status, 0);
    assert_contains(ran.err, "warning: it ends early");
    assert_int_equal(RUN_TOCSIN("info", patched(self->folder, cinepak, "strf", 12, 60000)).status, 1);
    assert_true(tocsin_is_movie(NULL, theora));
    assert_false(tocsin_is_movie(NULL, encode(self->folder, "sound.ogg", text_of("-i %s -vn -c copy", theora))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        THEATRE_TEST(the_corpus_decodes_to_its_checksums),
        THEATRE_TEST(an_indeo_null_frame_or_a_damaged_one_keeps_the_last),
        THEATRE_TEST(each_encoded_format_plays_with_its_sound),
        THEATRE_TEST(bink_and_smacker_play),
        THEATRE_TEST(pictures_that_are_passed_over_are_still_decoded),
        THEATRE_TEST(rgba_has_the_right_range_and_matrix),
        THEATRE_TEST(an_avi_plays_however_it_is_laid_out),
        THEATRE_TEST(empty_chunks_keep_the_old_picture),
        THEATRE_TEST(a_movie_plays_from_an_archive_that_is_then_unloaded),
        THEATRE_TEST(a_damaged_picture_leaves_the_last_while_the_sound_goes_on),
        THEATRE_TEST(a_truncated_file_ends_early_and_says_why),
        THEATRE_TEST(what_is_absurd_or_off_the_whitelist_is_refused),
        THEATRE_TEST(sound_off_the_whitelist_is_left_out),
        THEATRE_TEST(any_allocation_may_be_refused),
        THEATRE_TEST(info_describes_a_movie),
    };
    return cmocka_run_group_tests(tests, encode_patterns, NULL);
}
