/* A voice takes a short cut wherever a block lets it. Through the public API, none may show in the samples. */
#include "support/support.h"

#include "tocsin/load.h"
#include "tocsin/play.h"
#include "tocsin/space.h"

enum {
    CLIP_FRAMES = 3001,
    FRAMES = 12000,
    MOVE_FRAMES = 2000,
    VOICES = 6
};

typedef struct take {
    float samples[2 * FRAMES];
} take;

static const char *const sets[] = {"plain", "sse2", "avx2", "neon"};
static const float pitches[] = {1, 0.83F, 1.19F, 5.3F};

/* mono.wav is the mean of the two channels of stereo.wav. */
static int write_clips(void **folder) {
    static int16_t mono[CLIP_FRAMES], stereo[CLIP_FRAMES][2];
    for (size_t i = 0; i < CLIP_FRAMES; i++) {
        const int16_t side = (int16_t)(12000 * sin(0.41 * (double)i));
        mono[i] = (int16_t)(20000 * sin(0.07 * (double)i));
        stereo[i][0] = (int16_t)(mono[i] + side);
        stereo[i][1] = (int16_t)(mono[i] - side);
    }
    *folder = (void *)make_folder();
    write_wav(*folder, "mono.wav", 48000, 1, mono, CLIP_FRAMES);
    write_wav(*folder, "stereo.wav", 48000, 2, stereo[0], CLIP_FRAMES);
    return 0;
}

/* Loops on a moving emitter. False if this CPU lacks the set. */
static bool record(const char *folder, const char *set, const char *file, float pitch, size_t block_frames, take *out) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    desc.kernels = set;
    tocsin_engine *engine = NULL;
    if (tocsin_create(&desc, &engine) != TOCSIN_OK)
        return false;
    assert_int_equal(tocsin_load(engine, folder), TOCSIN_OK);
    tocsin_play_desc play = tocsin_play_defaults();
    play.emitter = tocsin_emitter_create(engine, (tocsin_vec3){0, 0, -8});
    play.pitch = pitch;
    play.properties = "looping=yes";
    for (int i = 0; i < VOICES; i++)
        assert_true(tocsin_play(engine, file, &play).id);
    for (size_t frame = 0, count = 0; frame < FRAMES; frame += count) {
        const size_t until_move = MOVE_FRAMES - frame % MOVE_FRAMES;
        if (until_move == MOVE_FRAMES) {
            tocsin_emitter_move(engine, play.emitter, (tocsin_vec3){(float)frame / 1000 - 5, 0, -8});
            tocsin_update(engine);
        }
        count = block_frames < until_move ? block_frames : until_move;
        tocsin_render(engine, out->samples + 2 * frame, count);
    }
    tocsin_destroy(engine);
    return true;
}

static void assert_alike(const take *heard, const take *expected, double tolerance) {
    float peak = 0;
    for (size_t i = 0; i < COUNT(heard->samples); i++) {
        assert_near(heard->samples[i], expected->samples[i], tolerance);
        peak = fmaxf(peak, heard->samples[i]);
    }
    assert_true(peak > 0.1F);
}

static void every_set_is_the_same_at_any_block_size_and_close_to_plain(void **folder) {
    static const char *const files[] = {"mono.wav", "stereo.wav"};
    static take plain, whole, cut;
    for (size_t i = 0; i < COUNT(pitches) * COUNT(files); i++) {
        const char *file = files[i % COUNT(files)];
        const float pitch = pitches[i / COUNT(files)];
        assert_true(record(*folder, "plain", file, pitch, 512, &plain));
        for (size_t set = 0; set < COUNT(sets); set++) {
            if (!record(*folder, sets[set], file, pitch, MOVE_FRAMES, &whole))
                continue;
            assert_alike(&whole, &plain, 1e-6);
            assert_true(record(*folder, sets[set], file, pitch, 37, &cut));
            assert_alike(&cut, &whole, 0);
        }
    }
}

static void a_placed_stereo_clip_is_the_mean_of_its_channels(void **folder) {
    static take mono, stereo;
    for (size_t i = 0; i < COUNT(pitches); i++) {
        assert_true(record(*folder, NULL, "mono.wav", pitches[i], 512, &mono));
        assert_true(record(*folder, NULL, "stereo.wav", pitches[i], 512, &stereo));
        assert_alike(&stereo, &mono, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_is_the_same_at_any_block_size_and_close_to_plain),
        cmocka_unit_test(a_placed_stereo_clip_is_the_mean_of_its_channels),
    };
    return cmocka_run_group_tests(tests, write_clips, NULL);
}
