/* Filters, headphones and reverb, against the peers. */
#include "crowd.h"

#include "tocsin/mix.h"

#include <AL/efx.h>
#include <stdlib.h>
#include <string.h>

#define FIND(type, name)                                                                                               \
    type name;                                                                                                         \
    memcpy(&(name), &(void *){peer->get_function(#name)}, sizeof(name))

/* NOLINTBEGIN(readability-identifier-naming): these are OpenAL's names */
static void add_low_pass(const bench_openal *peer, const ALuint *sources, uint32_t count) {
    FIND(LPALGENFILTERS, alGenFilters);
    FIND(LPALFILTERI, alFilteri);
    FIND(LPALFILTERF, alFilterf);
    ALuint filter = 0;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.5F);
    for (uint32_t i = 0; i < count; i++)
        peer->set_integer(sources[i], AL_DIRECT_FILTER, (ALint)filter);
}

static void add_reverb(const bench_openal *peer, const ALuint *sources, uint32_t count) {
    FIND(LPALGENEFFECTS, alGenEffects);
    FIND(LPALEFFECTI, alEffecti);
    FIND(LPALGENAUXILIARYEFFECTSLOTS, alGenAuxiliaryEffectSlots);
    FIND(LPALAUXILIARYEFFECTSLOTI, alAuxiliaryEffectSloti);
    FIND(LPALAUXILIARYEFFECTSLOTF, alAuxiliaryEffectSlotf);
    FIND(LPALSOURCE3I, alSource3i);
    ALuint effect = 0, slot = 0;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    alAuxiliaryEffectSlotf(slot, AL_EFFECTSLOT_GAIN, 0.2F);
    for (uint32_t i = 0; i < count; i++)
        alSource3i(sources[i], AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, AL_FILTER_NULL);
}
/* NOLINTEND(readability-identifier-naming) */

static void filtered(void) {
    bench_crowd_desc desc = bench_battle();
    desc.group_attributes = "low_pass='5000'";
    desc.prepare_openal = add_low_pass;
    desc.faudio_low_pass_hz = 5000;
    bench_crowd_compare("filtered", &desc, (bench_targets){.against_1_25 = 4});
}

static void binaural(void) {
    bench_crowd_desc desc = bench_battle();
    desc.engine.output = TOCSIN_OUTPUT_HEADPHONES;
    tocsin_engine *engine = NULL;
    if (tocsin_create(&desc.engine, &engine) != TOCSIN_OK) {
        bench_skip("binaural", "this build has no HRTF");
        return;
    }
    tocsin_destroy(engine);
    static const char settings[] = "[general]\nhrtf-mode = ambi3\n";
    setenv("ALSOFT_CONF", bench_write("alsoft.conf", settings, strlen(settings)), 1);
    desc.openal.hrtf = true;
    desc.without_faudio = true;
    desc.level_tolerance_db = 9; /* each head has a response of its own */
    bench_crowd_compare("binaural", &desc, (bench_targets){.against_1_25 = 5});
}

/* One voice, so that the time is that of an output frame, and mostly the reverb's. */
static bench_crowd_desc one_voice_with_reverb(void) {
    bench_crowd_desc desc = bench_battle();
    desc.emitters = desc.voices = desc.clips = 1;
    desc.moving = false;
    desc.xml = "<bus name='room'><reverb/></bus>";
    desc.group_attributes = "send='room:0.3'";
    desc.openal.sends = 1;
    desc.prepare_openal = add_reverb;
    desc.without_faudio = true;
    desc.level_tolerance_db = 6;
    return desc;
}

static void reverb(void) {
    const bench_crowd_desc desc = one_voice_with_reverb();
    bench_stage *stage = bench_stage_open(&desc, true);
    bench_stage_race(stage, "reverb, with the one voice that feeds it", "ns/frame", bench_player_round,
                     (bench_targets){.against_1_25 = 5});
    bench_stage_check(stage);
    bench_stage_close(stage);
}

static double slowest_of(const double *times_ns, size_t count) {
    double slowest_ns = 0;
    for (size_t i = 0; i < count; i++)
        slowest_ns = times_ns[i] > slowest_ns ? times_ns[i] : slowest_ns;
    return slowest_ns;
}

/* The slowest second of the two minutes after the sound has stopped, in which any tail would sink into denormals,
 * against the slowest with sound but the first, which warms up. Each second is the least of several runs. */
static void tails(void) {
    enum {
        SOUNDING_SECONDS = 5,
        RUNS = 20
    };
    bench_crowd_desc desc = one_voice_with_reverb();
    desc.xml = "<bus name='room' low_pass='8000'><equaliser gain='3'/><compressor/><delay/><reverb decay='3'/></bus>";
    double least_ns[SOUNDING_SECONDS + 120];
    for (int run = 0; run < RUNS; run++) {
        bench_stage *stage = bench_stage_open(&desc, false);
        bench_player *player = stage->players;
        for (size_t second = 0; second < BENCH_COUNT(least_ns); second++) {
            if (second == SOUNDING_SECONDS)
                bench_player_stop(player);
            const double start_ns = bench_now_ns();
            for (uint32_t frame = 0; frame < BENCH_RATE_HZ; frame += desc.block_frames)
                bench_player_step(player);
            const double spent_ns = (bench_now_ns() - start_ns) / BENCH_RATE_HZ;
            least_ns[second] = !run || spent_ns < least_ns[second] ? spent_ns : least_ns[second];
        }
        BENCH_REQUIRE(bench_power(player->out, desc.block_frames) == 0, "the tail never ended");
        bench_stage_close(stage);
    }
    bench_within("the slowest second of four effects' tails", "ns/frame",
                 slowest_of(least_ns + SOUNDING_SECONDS, BENCH_COUNT(least_ns) - SOUNDING_SECONDS), "with sound",
                 slowest_of(least_ns + 1, SOUNDING_SECONDS - 1), 1);
}

const bench_workload bench_effects[] = {
    {"filtered", "battle with a low-pass on each voice", filtered},
    {"binaural", "battle on headphones", binaural},
    {"reverb", "one reverb", reverb},
    {"tails", "effects after their sound has stopped", tails},
    {0},
};
