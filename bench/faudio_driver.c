/* A crowd, as FAudio plays it. Each member keeps a source voice, so no time goes on making one or finding a free one.
 * FAudio knows nothing of places: the game has F3DAudio work out a voice's gains, and hands them over. */
#include "crowd.h"

#ifdef BENCH_HAVE_FAUDIO

#include <F3DAudio.h>
#include <FAudio.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUANTUM_FRAMES (BENCH_RATE_HZ / 100) /* FAudio always mixes this many at once */
#define FAUDIO_OK(call) BENCH_REQUIRE((call) == 0, "%s failed", #call)

typedef struct faudio_player {
    FAudio *audio;
    FAudioMasteringVoice *master;
    FAudioSourceVoice **voices;
    _Atomic(FAudioEngineCallEXT) mix;

    F3DAUDIO_HANDLE space;
    F3DAUDIO_LISTENER listener;
    F3DAUDIO_EMITTER emitter;
    F3DAUDIO_DSP_SETTINGS placing;
    float azimuths[2], gains[2 * 2];

    float quantum[2 * QUANTUM_FRAMES];
    uint32_t unread_frames; /* at the end of `quantum` */
} faudio_player;

/* The device's thread calls this in place of mixing. It only passes on the function that mixes, for `render` to call.
 * NOLINTNEXTLINE(readability-non-const-parameter): the type is FAudio's */
static void FAUDIOCALL take_mixer(FAudioEngineCallEXT mix, FAudio *audio, float *output, void *user) {
    (void)audio, (void)output;
    faudio_player *self = user;
    atomic_store(&self->mix, mix);
}

/* FAudio insists on a device, so it gets SDL's dummy. */
static void open_engine(faudio_player *self) {
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_AUDIO_DRIVER", "dummy", 1);
    FAUDIO_OK(FAudioCreate(&self->audio, 0, FAUDIO_DEFAULT_PROCESSOR));
    FAudio_SetEngineProcedureEXT(self->audio, take_mixer, self);
    FAUDIO_OK(FAudio_CreateMasteringVoice(self->audio, &self->master, 2, BENCH_RATE_HZ, 0, 0, NULL));
    for (int waited_ms = 0; !atomic_load(&self->mix); waited_ms++) {
        BENCH_REQUIRE(waited_ms < 5000, "FAudio's device never asked for sound");
        usleep(1000);
    }
    uint32_t frames = 0, rate_hz = 0;
    FAudio_GetProcessingQuantum(self->audio, &frames, &rate_hz);
    BENCH_REQUIRE(frames == QUANTUM_FRAMES && rate_hz == BENCH_RATE_HZ, "FAudio mixes %u frames at %u Hz", frames,
                  rate_hz);
}

/* With no curve, the gain is the inverse of the distance, as it is for the other sides. */
static void open_space(faudio_player *self, uint32_t channels) {
    const F3DAUDIO_VECTOR front = {0, 0, 1}, top = {0, 1, 0};
    F3DAudioInitialize(SPEAKER_STEREO, 343.3F, self->space);
    self->listener = (F3DAUDIO_LISTENER){.OrientFront = front, .OrientTop = top};
    self->emitter = (F3DAUDIO_EMITTER){
        .OrientFront = front,
        .OrientTop = top,
        .ChannelCount = channels,
        .pChannelAzimuths = self->azimuths,
        .CurveDistanceScaler = 1,
    };
    self->placing =
        (F3DAUDIO_DSP_SETTINGS){.pMatrixCoefficients = self->gains, .SrcChannelCount = channels, .DstChannelCount = 2};
}

static FAudioSourceVoice *create_voice(const faudio_player *self, const bench_crowd *crowd) {
    const bench_crowd_desc *desc = &crowd->desc;
    const FAudioWaveFormatEx format = {
        .wFormatTag = FAUDIO_FORMAT_PCM,
        .nChannels = (uint16_t)desc->clip_channels,
        .nSamplesPerSec = desc->clip_rate_hz,
        .nAvgBytesPerSec = 2 * desc->clip_channels * desc->clip_rate_hz,
        .nBlockAlign = (uint16_t)(2 * desc->clip_channels),
        .wBitsPerSample = 16,
    };
    const bool filtered = desc->faudio_low_pass_hz > 0;
    FAudioSourceVoice *voice = NULL;
    FAUDIO_OK(FAudio_CreateSourceVoice(self->audio, &voice, &format, filtered ? FAUDIO_VOICE_USEFILTER : 0,
                                       FAUDIO_DEFAULT_FREQ_RATIO, NULL, NULL, NULL));
    FAUDIO_OK(FAudioVoice_SetVolume(voice, crowd->gain, FAUDIO_COMMIT_NOW));
    if (filtered) {
        const FAudioFilterParameters filter = {
            .Type = FAudioLowPassFilter,
            .Frequency = 2 * sinf((float)BENCH_PI * desc->faudio_low_pass_hz / BENCH_RATE_HZ),
            .OneOverQ = 1.4F,
        };
        FAUDIO_OK(FAudioVoice_SetFilterParameters(voice, &filter, FAUDIO_COMMIT_NOW));
    }
    return voice;
}

static bool open_player(bench_player *player) {
    const bench_crowd_desc *desc = &player->crowd->desc;
    if (desc->without_faudio)
        return false;
    faudio_player *self = player->state = bench_allocate(1, sizeof *self);
    const uint32_t version = FAudioLinkedVersion();
    snprintf(player->name, sizeof player->name, "FAudio %u.%02u", version / 10000 % 100, version / 100 % 100);
    open_engine(self);
    open_space(self, desc->clip_channels);
    self->voices = bench_allocate(desc->emitters, sizeof(FAudioSourceVoice *));
    for (uint32_t i = 0; i < desc->emitters; i++)
        self->voices[i] = create_voice(self, player->crowd);
    return true;
}

static void close_player(bench_player *player) {
    faudio_player *self = player->state;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        FAudioVoice_DestroyVoice(self->voices[i]);
    FAudioVoice_DestroyVoice(self->master);
    FAudio_Release(self->audio);
    free(self->voices);
    free(self);
}

/* Nothing has a velocity, so Doppler is not asked for. F3DAudio is left-handed. */
static void place(bench_player *player, uint32_t member) {
    faudio_player *self = player->state;
    const tocsin_vec3 position = bench_shifted(player->crowd->homes[member], player->shift);
    self->emitter.Position = (F3DAUDIO_VECTOR){position.x, position.y, -position.z};
    F3DAudioCalculate(self->space, &self->listener, &self->emitter, F3DAUDIO_CALCULATE_MATRIX, &self->placing);
    FAUDIO_OK(FAudioVoice_SetOutputMatrix(self->voices[member], self->master, self->placing.SrcChannelCount, 2,
                                          self->gains, FAUDIO_COMMIT_NOW));
}

static void play(bench_player *player, uint32_t member, uint32_t clip_index, float offset_seconds) {
    const faudio_player *self = player->state;
    const bench_crowd *crowd = player->crowd;
    const bench_clip *clip = &crowd->clips[clip_index];
    const uint32_t first_frame = (uint32_t)(offset_seconds * (float)crowd->desc.clip_rate_hz);
    const FAudioBuffer buffer = {
        .Flags = FAUDIO_END_OF_STREAM,
        .AudioBytes = (uint32_t)(clip->wav_bytes - BENCH_WAV_HEADER_BYTES),
        .pAudioData = clip->wav + BENCH_WAV_HEADER_BYTES,
        .PlayBegin = first_frame,
        .PlayLength = (uint32_t)clip->frames - first_frame,
        .LoopLength = crowd->desc.looping ? (uint32_t)clip->frames : 0,
        .LoopCount = crowd->desc.looping ? FAUDIO_LOOP_INFINITE : 0,
    };
    FAudioSourceVoice *voice = self->voices[member];
    place(player, member);
    FAUDIO_OK(FAudioSourceVoice_SetFrequencyRatio(voice, crowd->members[member].pitch, FAUDIO_COMMIT_NOW));
    FAUDIO_OK(FAudioSourceVoice_SubmitSourceBuffer(voice, &buffer, NULL));
    FAUDIO_OK(FAudioSourceVoice_Start(voice, 0, FAUDIO_COMMIT_NOW));
}

/* Its "stop" only pauses; its header says to flush as well. */
static void stop(bench_player *player) {
    const faudio_player *self = player->state;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++) {
        FAUDIO_OK(FAudioSourceVoice_Stop(self->voices[i], 0, FAUDIO_COMMIT_NOW));
        FAUDIO_OK(FAudioSourceVoice_FlushSourceBuffers(self->voices[i]));
    }
}

static void move(bench_player *player) {
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        place(player, i);
}

static void render(bench_player *player) {
    faudio_player *self = player->state;
    const size_t block_frames = player->crowd->desc.block_frames;
    for (size_t done = 0; done < block_frames;) {
        if (self->unread_frames == 0) {
            memset(self->quantum, 0, sizeof self->quantum);
            const FAudioEngineCallEXT mix = atomic_load(&self->mix);
            mix(self->audio, self->quantum);
            self->unread_frames = QUANTUM_FRAMES;
        }
        const size_t frames = block_frames - done < self->unread_frames ? block_frames - done : self->unread_frames;
        memcpy(player->out + 2 * done, self->quantum + (size_t)2 * (QUANTUM_FRAMES - self->unread_frames),
               frames * 2 * sizeof(float));
        self->unread_frames -= (uint32_t)frames;
        done += frames;
    }
}

static uint32_t count_mixed(const bench_player *player) {
    const faudio_player *self = player->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++) {
        FAudioVoiceState state;
        FAudioSourceVoice_GetState(self->voices[i], &state, FAUDIO_VOICE_NOSAMPLESPLAYED);
        count += state.BuffersQueued > 0;
    }
    return count;
}

const bench_driver bench_faudio_driver = {
    .open = open_player,
    .close = close_player,
    .play = play,
    .stop = stop,
    .move = move,
    .render = render,
    .count_mixed = count_mixed,
    .panned_power = 2.0 / 3, /* its two gains add up to 1, and are linear in the bearing */
};

#else

static bool open_player(bench_player *player) {
    (void)player;
    return false;
}

const bench_driver bench_faudio_driver = {.open = open_player};

#endif
