/* Convolution against its peers; and what distortion, chorus and settings on curves add to a battle. */
#include "crowd.h"
#include "zita/zita.h"

#include "tocsin/load.h"
#include "tocsin/mix.h"

#include <AL/efx.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RESPONSE_FRAMES = 2 * BENCH_RATE_HZ,
    /* A whole number of every side's longest partition. */
    ROUND_FRAMES = 131072,
    MOST_BLOCK_FRAMES = 512,
    CONVOLUTION_EFFECT = 0xA000, /* AL_EFFECT_CONVOLUTION_SOFT */
};

#define NOISE_POWER (0.1 * 0.1 / 3)

/* Stereo: a response that falls by 60 dB and has an energy of 1 on each side, and noise to feed it. */
typedef struct material {
    int16_t response[RESPONSE_FRAMES][2], noise[ROUND_FRAMES][2];
    float response_planes[2][RESPONSE_FRAMES], noise_planes[2][ROUND_FRAMES];
} material;

static material *make_material(void) {
    material *made = bench_allocate(1, sizeof *made);
    uint64_t random = 1;
    const double fall = log(1000) / RESPONSE_FRAMES;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < RESPONSE_FRAMES; i++) {
            made->response[i][side] =
                (int16_t)lrint(bench_random(&random, -32768, 32768) * sqrt(6 * fall) * exp(-fall * (double)i));
            made->response_planes[side][i] = (float)made->response[i][side] / 32768;
        }
        for (size_t i = 0; i < ROUND_FRAMES; i++) {
            made->noise[i][side] = (int16_t)bench_random(&random, -3277, 3277);
            made->noise_planes[side][i] = (float)made->noise[i][side] / 32768;
        }
    }
    return made;
}

static void write_stereo(const char *name, const int16_t *samples, size_t frames) {
    size_t bytes = 0;
    uint8_t *wav = bench_wav(BENCH_RATE_HZ, 2, samples, frames, &bytes);
    bench_write(name, wav, bytes);
    free(wav);
}

/* ---- The sides ---- */

typedef struct runner {
    void (*run_block)(struct runner *self, size_t frame);
    const material *input;
    uint32_t block_frames;
    tocsin_engine *engine;
    bench_openal openal;
    bench_zita *zita;
    float out[2 * MOST_BLOCK_FRAMES];
} runner;

static double process_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* In the CPU time of all threads. */
static double run_round(void *state) {
    runner *self = state;
    const double start_ns = process_ns();
    for (size_t frame = 0; frame < ROUND_FRAMES; frame += self->block_frames)
        self->run_block(self, frame);
    /* Its threads are still at the round's last partitions. */
    if (self->zita)
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    return (process_ns() - start_ns) / ROUND_FRAMES;
}

/* Once the response is full, all of it must be sounding. */
static void check_level(runner *self, const char *name, double tolerance_db) {
    double power = 0;
    for (size_t frame = 0; frame < ROUND_FRAMES; frame += self->block_frames) {
        self->run_block(self, frame);
        power += bench_power(self->out, (size_t)2 * self->block_frames) * self->block_frames / ROUND_FRAMES;
    }
    const double error_db = 10 * log10(power / NOISE_POWER);
    BENCH_REQUIRE(fabs(error_db) <= tolerance_db, "%s is %+.1f dB from the level of the convolution", name, error_db);
}

static void run_tocsin(runner *self, size_t frame) {
    if (frame % 1024 == 0)
        tocsin_update(self->engine);
    tocsin_render(self->engine, self->out, self->block_frames);
}

/* False if this build has no convolution. */
static bool open_tocsin(runner *self, const char *effect) {
    self->run_block = run_tocsin;
    self->engine = bench_create_unthreaded();
    BENCH_OK(tocsin_load(self->engine, bench_folder()));
    if (tocsin_define(self->engine, "room", bench_text("<bus name='room'>%s</bus>", effect)) != TOCSIN_OK)
        return false;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes stream=no bus=room";
    BENCH_REQUIRE(tocsin_play(self->engine, "noise.wav", &desc).id, "Tocsin refused a play");
    return true;
}

static void run_openal(runner *self, size_t frame) {
    (void)frame;
    self->openal.render(self->openal.device, self->out, (ALCsizei)self->block_frames);
}

#define FIND(type, name)                                                                                               \
    type name;                                                                                                         \
    memcpy(&(name), &(void *){peer->get_function(#name)}, sizeof(name))

/* Its effect mixes the input down to one channel, so it has one transform fewer to make than the others. */
static bool open_openal(runner *self) {
    /* NOLINTBEGIN(readability-identifier-naming): these are OpenAL's names */
    const bench_openal *peer = &self->openal;
    if (!bench_openal_open(BENCH_OPENAL_NAMED, &(bench_openal_desc){.sources = 1, .sends = 1}, &self->openal))
        return false;
    FIND(LPALGENEFFECTS, alGenEffects);
    FIND(LPALEFFECTI, alEffecti);
    FIND(LPALGENAUXILIARYEFFECTSLOTS, alGenAuxiliaryEffectSlots);
    FIND(LPALAUXILIARYEFFECTSLOTI, alAuxiliaryEffectSloti);
    FIND(LPALSOURCE3I, alSource3i);
    FIND(LPALGENFILTERS, alGenFilters);
    FIND(LPALFILTERI, alFilteri);
    FIND(LPALFILTERF, alFilterf);
    ALuint buffers[2], effect = 0, slot = 0, source = 0, mute = 0;
    peer->create_buffers(2, buffers);
    peer->fill_buffer(buffers[0], AL_FORMAT_STEREO16, self->input->response, sizeof self->input->response,
                      BENCH_RATE_HZ);
    peer->fill_buffer(buffers[1], AL_FORMAT_STEREO16, self->input->noise, sizeof self->input->noise, BENCH_RATE_HZ);
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, CONVOLUTION_EFFECT);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffers[0]);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    alGenFilters(1, &mute);
    alFilteri(mute, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(mute, AL_LOWPASS_GAIN, 0);
    peer->create_sources(1, &source);
    peer->set_integer(source, AL_BUFFER, (ALint)buffers[1]);
    peer->set_integer(source, AL_LOOPING, AL_TRUE);
    peer->set_integer(source, AL_DIRECT_FILTER, (ALint)mute);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, AL_FILTER_NULL);
    /* NOLINTEND(readability-identifier-naming) */
    peer->play(source);
    BENCH_REQUIRE(peer->get_error() == AL_NO_ERROR, "%s has no convolution", peer->name);
    self->run_block = run_openal;
    return true;
}

#ifdef BENCH_HAVE_ZITA

static void run_zita(runner *self, size_t frame) {
    bench_zita_run(self->zita,
                   (const float *[]){self->input->noise_planes[0] + frame, self->input->noise_planes[1] + frame},
                   (float *[]){self->out, self->out + self->block_frames});
}

static bool open_zita(runner *self, bool is_tuned) {
    self->run_block = run_zita;
    self->zita = bench_zita_open((const float *[]){self->input->response_planes[0], self->input->response_planes[1]},
                                 RESPONSE_FRAMES, self->block_frames, is_tuned);
    BENCH_REQUIRE(self->zita, "zita-convolver would not start");
    return true;
}

#else

static bool open_zita(runner *self, bool is_tuned) {
    (void)self;
    (void)is_tuned;
    return false;
}

#define bench_zita_close(zita) ((void)(zita))

#endif

/* ---- Convolution ---- */

#define CONVOLUTION "<convolution file='response.wav' wet='1' dry='0'/>"

/* Each block's time is the least over several rounds, which leaves out the system's own interruptions. */
static void report_slowest_block(runner *self) {
    const size_t count = ROUND_FRAMES / self->block_frames;
    double *least = bench_allocate(count, sizeof *least), slowest = 0, sum = 0;
    for (int round = 0; round < 30; round++) {
        for (size_t i = 0; i < count; i++) {
            const double start = bench_wall_seconds();
            tocsin_render(self->engine, self->out, self->block_frames);
            const double spent = bench_wall_seconds() - start;
            least[i] = !round || spent < least[i] ? spent : least[i];
        }
        tocsin_update(self->engine);
    }
    for (size_t i = 0; i < count; i++) {
        slowest = fmax(slowest, least[i]);
        sum += least[i];
    }
    bench_within(bench_text("convolution, the slowest block of %u", self->block_frames), "us", slowest * 1e6,
                 "the mean", sum / (double)count * 1e6, 2);
    free(least);
}

static void race_convolution(const material *input, uint32_t block_frames) {
    enum {
        OURS,
        PLAIN,
        SOFT,
        ZITA,
        TUNED_ZITA,
        COUNT
    };
    runner *runners = bench_allocate(COUNT, sizeof *runners);
    for (size_t i = 0; i < COUNT; i++)
        runners[i] = (runner){.input = input, .block_frames = block_frames};
    char work[64];
    snprintf(work, sizeof work, "convolution, 2 s stereo, blocks of %u", block_frames);
    BENCH_REQUIRE(open_tocsin(&runners[OURS], CONVOLUTION), "this build has no convolution");
    const bool is_here[COUNT] = {true, open_tocsin(&runners[PLAIN], ""), open_openal(&runners[SOFT]),
                                 open_zita(&runners[ZITA], false), open_zita(&runners[TUNED_ZITA], true)};
    bench_side sides[COUNT];
    double times_ns[COUNT] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (is_here[i])
            sides[count++] = (bench_side){.round = run_round, .state = &runners[i]};
    bench_race(sides, count);
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t which = (runner *)sides[i].state - runners;
        times_ns[which] = sides[i].best_ns;
        check_level(sides[i].state,
                    which == SOFT  ? "OpenAL"
                    : which < SOFT ? "Tocsin"
                                   : "zita-convolver",
                    which == SOFT ? 6 : 0.5);
    }

    /* OpenAL plays the voice as well. zita-convolver only convolves, so it meets what the effect adds. */
    if (is_here[SOFT]) {
        bench_faster(work, "ns/frame", times_ns[OURS], runners[SOFT].openal.name, times_ns[SOFT], 2);
        bench_openal_close(&runners[SOFT].openal);
    } else {
        bench_skip(work, "against OpenAL Soft 1.25, which was not found");
    }
    for (size_t i = ZITA; i <= TUNED_ZITA && is_here[i]; i++) {
        bench_faster("  the effect alone", "ns/frame", times_ns[OURS] - times_ns[PLAIN],
                     i == ZITA ? "zita-convolver" : "zita, tuned", times_ns[i], 1);
        bench_zita_close(runners[i].zita);
    }
    if (!is_here[ZITA])
        bench_skip(work, "against zita-convolver, which was not found");
    report_slowest_block(&runners[OURS]);
    tocsin_destroy(runners[OURS].engine);
    tocsin_destroy(runners[PLAIN].engine);
    free(runners);
}

static void convolution(void) {
    material *input = make_material();
    write_stereo("response.wav", input->response[0], RESPONSE_FRAMES);
    write_stereo("noise.wav", input->noise[0], ROUND_FRAMES);
    race_convolution(input, 512);
    race_convolution(input, 256);
    race_convolution(input, 64);
    free(input);
}

/* ---- In a battle ---- */

typedef struct battle {
    bench_stage *stage;
    uint32_t step;
} battle;

static double battle_round(void *state) {
    enum {
        BLOCKS = 32
    };
    battle *self = state;
    bench_player *player = self->stage->players;
    const double start_ns = bench_now_ns();
    for (int block = 0; block < BLOCKS; block++) {
        BENCH_OK(tocsin_set_parameter(player->engine, (tocsin_emitter){0}, "p", (float)(self->step++ % 100) / 100));
        bench_player_step(player);
    }
    return (bench_now_ns() - start_ns) / BLOCKS / player->crowd->desc.block_frames;
}

/* A parameter moves in every update, whether or not anything follows it. */
static void compare_battles(const char *work, const char *effects, const char *peer, const char *peer_effects) {
    battle battles[2] = {{0}};
    bench_side sides[2];
    for (size_t i = 0; i < 2; i++) {
        bench_crowd_desc desc = bench_battle();
        desc.xml = bench_text("<parameter name='p'/><bus name='effects'>%s</bus>", i ? peer_effects : effects);
        desc.level_tolerance_db = 6;
        battles[i].stage = bench_stage_open(&desc, false);
        sides[i] = (bench_side){.round = battle_round, .state = &battles[i]};
    }
    bench_race(sides, 2);
    bench_within(work, "ns/frame", sides[0].best_ns, peer, sides[1].best_ns, 0);
    for (size_t i = 0; i < 2; i++) {
        bench_stage_check(battles[i].stage);
        bench_stage_close(battles[i].stage);
    }
}

static void inserts(void) {
    material *input = make_material();
    write_stereo("response.wav", input->response[0], RESPONSE_FRAMES);
    free(input);
    compare_battles("256 voices through a distortion", "<distortion drive='12'/>", "with no effect", "");
    compare_battles("256 voices through a chorus", "<chorus/>", "with no effect", "");
    compare_battles("256 voices through a 2 s convolution", "<convolution file='response.wav'/>", "with no effect", "");
    compare_battles("256 voices, four settings on curves",
                    "<equaliser frequency_by='p 0:300 1:3000' gain_by='p 0:-3 1:3'/>"
                    "<reverb wet_by='p 0:0.2 1:0.4' decay_by='p 0:1 1:2'/>",
                    "with fixed ones", "<equaliser gain='3'/><reverb/>");
}

const bench_workload bench_inserts[] = {
    {"convolution", "one convolution, against OpenAL Soft and zita-convolver", convolution},
    {"inserts", "battle through distortion, chorus, convolution, and settings on curves", inserts},
    {0},
};
