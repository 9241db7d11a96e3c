/* What a scene costs beyond the calls that it stands for. Each round is a whole render, from an empty engine to the
 * last sample, and the scene's includes reading its text. Only the command's row starts a process and writes a file.
 */
#include "bench.h"
#include "tocsin/audio_file.h"
#include "tocsin/scene.h"
#include "tocsin/tocsin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    VOICES = 256,
    STEP_FRAMES = BENCH_RATE_HZ / 60,
    MOST_STEPS = 1800,
    CLIP_FRAMES = 44100,
    LINE_BYTES = 64,
};

typedef struct job {
    int steps, steps_per_move;
    bool by_command;
    char source[512], scene[512];
    tocsin_vec3 places[MOST_STEPS][VOICES];
    float out[2 * STEP_FRAMES];
    double power;
} job;

static double finish(job *work, tocsin_engine *engine, double start_ns) {
    const double ns = bench_now_ns() - start_ns;
    const double power = bench_power(work->out, BENCH_COUNT(work->out));
    BENCH_REQUIRE(tocsin_get_stats(engine).real_voices == VOICES && power > 0, "the voices were not mixed");
    BENCH_REQUIRE(work->power == 0 || work->power == power, "the scene and the calls sound different");
    work->power = power;
    tocsin_destroy(engine);
    return ns / ((double)work->steps * STEP_FRAMES * VOICES);
}

static double by_calls(void *state) {
    job *work = state;
    const double start_ns = bench_now_ns();
    tocsin_engine *engine = bench_create_unthreaded();
    BENCH_OK(tocsin_load(engine, work->source));
    tocsin_wav_writer *wav = NULL;
    if (work->by_command)
        BENCH_OK(tocsin_wav_create(NULL, bench_text("%s/out.wav", bench_folder()), BENCH_RATE_HZ, 2, &wav));
    tocsin_emitter emitters[VOICES];
    tocsin_play_desc desc = tocsin_play_defaults();
    for (int i = 0; i < VOICES; i++) {
        desc.emitter = emitters[i] = tocsin_emitter_create(engine, work->places[0][i]);
        tocsin_play(engine, "noise", &desc);
    }
    for (int step = 0; step < work->steps; step++) {
        for (int i = 0; step && step % work->steps_per_move == 0 && i < VOICES; i++)
            tocsin_emitter_move(engine, emitters[i], work->places[step][i]);
        tocsin_update(engine);
        tocsin_render(engine, work->out, STEP_FRAMES);
        if (wav)
            BENCH_OK(tocsin_wav_write(wav, work->out, STEP_FRAMES));
    }
    if (wav)
        BENCH_OK(tocsin_wav_close(wav, true));
    return finish(work, engine, start_ns);
}

static double by_scene(void *state) {
    job *work = state;
    const double start_ns = bench_now_ns();
    tocsin_engine *engine = bench_create_unthreaded();
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = work->scene;
    tocsin_scene *scene = NULL;
    BENCH_OK(tocsin_scene_open(engine, &desc, &scene));
    tocsin_scene_status status;
    while ((status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING)
        tocsin_render(engine, work->out, status.step_frames);
    BENCH_OK(status.result);
    tocsin_scene_close(scene);
    return finish(work, engine, start_ns);
}

static double by_command(void *state) {
    const job *work = state;
    bench_command render = {{"render", work->scene, "-o", bench_text("%s/out.wav", bench_folder())}};
    return bench_run_command(&render) / ((double)work->steps * STEP_FRAMES * VOICES);
}

static void write_scene(job *work) {
    tocsin_engine *engine = bench_create_unthreaded();
    const int lookahead_frames = (int)tocsin_get_clock(engine).lookahead_frames;
    tocsin_destroy(engine);
    char *text = bench_allocate((size_t)(work->steps + 2) * VOICES, LINE_BYTES), *to = text;
    to += snprintf(to, LINE_BYTES, "load audio.xml\n");
    uint64_t seed = 1;
    for (int step = 0; step < work->steps; step += work->steps_per_move) {
        for (int i = 0; i < VOICES; i++) {
            tocsin_vec3 *place = &work->places[step][i];
            *place = (tocsin_vec3){roundf(bench_random(&seed, -3e4F, 3e4F)) / 1e3F, 0,
                                   roundf(bench_random(&seed, -3e4F, 3e4F)) / 1e3F};
            to += snprintf(to, LINE_BYTES, "%df emitter unit%d %.3f 0 %.3f\n",
                           step ? step * STEP_FRAMES + lookahead_frames : 0, i, place->x, place->z);
            if (!step)
                to += snprintf(to, LINE_BYTES, "play noise on unit%d\n", i);
        }
    }
    to += snprintf(to, LINE_BYTES, "%df end\n", work->steps * STEP_FRAMES);
    snprintf(work->scene, sizeof work->scene, "%s", bench_write("bench.scene", text, (size_t)(to - text)));
    free(text);
}

static void race(const char *name, int steps, int steps_per_move, double (*round)(void *state)) {
    job *work = bench_allocate(1, sizeof *work);
    work->steps = steps;
    work->steps_per_move = steps_per_move;
    work->by_command = round == by_command;
    static const char xml[] = "<audio version='1'><group name='noise' looping='yes' gain='0.1' pitch='0.8..1.2'>"
                              "<file>noise.wav</file></group></audio>";
    snprintf(work->source, sizeof work->source, "%s", bench_write("audio.xml", xml, sizeof xml - 1));
    write_scene(work);
    bench_side sides[] = {{round, work, 0}, {by_calls, work, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(name, "ns a voice-frame", sides[0].best_ns, "the same calls", sides[1].best_ns, 1.15);
    free(work);
}

static void scenes(void) {
    bench_write_noise("noise.wav", CLIP_FRAMES);
    race("scene, moves at 2 Hz", 120, 30, by_scene);
    race("scene, moves at 60 Hz", 120, 1, by_scene);
    race("tocsin render, 30 s, moves at 2 Hz", MOST_STEPS, 30, by_command);
    race("tocsin render, 2 s, moves at 2 Hz", 120, 30, by_command);
}

const bench_workload bench_scenes[] = {
    {"scene", "a scene of 256 moving sounds, against the same calls made directly", scenes},
    {0},
};
