/* A crowd, as OpenAL Soft plays it. Each member keeps a source, which holds its place and its pitch. */
#include "crowd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct openal_player {
    bench_openal peer;
    ALuint *sources, *buffers;
} openal_player;

static bool open_player(bench_player *player, bench_openal_library library) {
    const bench_crowd *crowd = player->crowd;
    const bench_crowd_desc *desc = &crowd->desc;
    openal_player *self = bench_allocate(1, sizeof *self);
    bench_openal_desc device = desc->openal;
    device.sources = desc->emitters;
    if (!bench_openal_open(library, &device, &self->peer)) {
        free(self);
        return false;
    }
    const bench_openal *peer = &self->peer;
    player->state = self;
    snprintf(player->name, sizeof player->name, "%s", peer->name);
    self->buffers = bench_allocate(desc->clips, sizeof *self->buffers);
    peer->create_buffers((ALsizei)desc->clips, self->buffers);
    for (uint32_t i = 0; i < desc->clips; i++)
        peer->fill_buffer(self->buffers[i], desc->clip_channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                          crowd->clips[i].wav + BENCH_WAV_HEADER_BYTES,
                          (ALsizei)(crowd->clips[i].wav_bytes - BENCH_WAV_HEADER_BYTES), (ALsizei)desc->clip_rate_hz);
    self->sources = bench_allocate(desc->emitters, sizeof *self->sources);
    peer->create_sources((ALsizei)desc->emitters, self->sources);
    for (uint32_t i = 0; i < desc->emitters; i++) {
        const ALuint source = self->sources[i];
        peer->set_float(source, AL_GAIN, crowd->gain);
        peer->set_float(source, AL_PITCH, crowd->members[i].pitch);
        peer->set_integer(source, AL_LOOPING, desc->looping);
        peer->set_integer(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
        peer->set_vector(source, AL_POSITION, crowd->homes[i].x, crowd->homes[i].y, crowd->homes[i].z);
    }
    if (desc->prepare_openal)
        desc->prepare_openal(peer, self->sources, desc->emitters);
    return true;
}

static bool open_named(bench_player *player) {
    return open_player(player, BENCH_OPENAL_NAMED);
}

static bool open_system(bench_player *player) {
    return open_player(player, BENCH_OPENAL_SYSTEM);
}

static void close_player(bench_player *player) {
    openal_player *self = player->state;
    self->peer.delete_sources((ALsizei)player->crowd->desc.emitters, self->sources);
    self->peer.delete_buffers((ALsizei)player->crowd->desc.clips, self->buffers);
    bench_openal_close(&self->peer);
    free(self->sources);
    free(self->buffers);
    free(self);
}

static void begin(bench_player *player) {
    const openal_player *self = player->state;
    self->peer.suspend(self->peer.context);
}

static void commit(bench_player *player) {
    const openal_player *self = player->state;
    self->peer.process(self->peer.context);
}

static void play(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    const openal_player *self = player->state;
    const ALuint source = self->sources[member];
    self->peer.set_integer(source, AL_BUFFER, (ALint)self->buffers[clip]);
    /* In whole frames: a fraction would keep OpenAL off its copy path. */
    if (offset_seconds > 0)
        self->peer.set_integer(source, AL_SAMPLE_OFFSET,
                               (ALint)lrintf(offset_seconds * (float)player->crowd->desc.clip_rate_hz));
    self->peer.play(source);
}

static void stop(bench_player *player) {
    const openal_player *self = player->state;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        self->peer.stop(self->sources[i]);
}

static void move(bench_player *player) {
    const openal_player *self = player->state;
    const tocsin_vec3 *homes = player->crowd->homes, shift = player->shift;
    const uint32_t count = player->crowd->desc.emitters;
    for (uint32_t i = 0; i < count; i++) {
        const tocsin_vec3 place = bench_shifted(homes[i], shift);
        self->peer.set_vector(self->sources[i], AL_POSITION, place.x, place.y, place.z);
    }
}

static void render(bench_player *player) {
    const openal_player *self = player->state;
    self->peer.render(self->peer.device, player->out, (ALCsizei)player->crowd->desc.block_frames);
}

static uint32_t count_mixed(const bench_player *player) {
    const openal_player *self = player->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++) {
        ALint state = 0;
        self->peer.get_integer(self->sources[i], AL_SOURCE_STATE, &state);
        count += state == AL_PLAYING;
    }
    return count;
}

#define DRIVER(opener)                                                                                                 \
    {                                                                                                                  \
        .open = (opener), .close = close_player, .begin = begin, .commit = commit, .play = play, .stop = stop,         \
        .move = move, .render = render, .count_mixed = count_mixed, .panned_power = 1                                  \
    }

const bench_driver bench_named_openal_driver = DRIVER(open_named);
const bench_driver bench_system_openal_driver = DRIVER(open_system);
