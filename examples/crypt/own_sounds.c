#include "own_sounds.h"

#include <math.h>
#include <stdio.h>

enum {
    RATE_HZ = 11025
};

/* ---- The game's file system ---- */

static void *open_file(void *folder, const char *path, uint64_t *bytes) {
    char whole[8192];
    snprintf(whole, sizeof whole, "%s/%s", (const char *)folder, path);
    FILE *file = fopen(whole, "rb");
    if (file && fseek(file, 0, SEEK_END) == 0)
        *bytes = (uint64_t)ftell(file);
    return file;
}

static int64_t read_file(void *folder, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)folder;
    return fseek(file, (long)offset, SEEK_SET) == 0 ? (int64_t)fread(data, 1, bytes, file) : -1;
}

static void close_file(void *folder, void *file) {
    (void)folder;
    fclose(file);
}

void own_sounds_open_files(tocsin_engine *engine, const char *folder) {
    const tocsin_file_callbacks callbacks = {.struct_bytes = sizeof callbacks,
                                             .user = (void *)folder,
                                             .open = open_file,
                                             .read = read_file,
                                             .close = close_file,
                                             .game_thread_only = true};
    const tocsin_source_desc source = {.path = "own files", .callbacks = &callbacks};
    tocsin_bank *bank = NULL;
    tocsin_bank_load(NULL, tocsin_get_bank(engine), &source, &bank);
    if (bank)
        tocsin_set_bank(engine, bank);
    tocsin_bank_release(bank);
}

/* ---- Sounds that the game makes ---- */

static bool add_ricochet(tocsin_engine *engine) {
    int16_t samples[RATE_HZ / 4];
    for (int i = 0; i < RATE_HZ / 4; i++) {
        const double seconds = (double)i / RATE_HZ;
        samples[i] = (int16_t)(9000 * exp(-25 * seconds) * sin(18000 * seconds * (1 - 1.5 * seconds)));
    }
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    desc.rate_hz = RATE_HZ;
    return tocsin_add_sound(engine, RICOCHET, &desc) == TOCSIN_OK;
}

own_level own_sounds_begin_level(tocsin_engine *engine) {
    own_level level = {.has_added = !tocsin_has_sound(engine, RICOCHET) && add_ricochet(engine)};
    const char *const names[] = {"sound/crypt/*"};
    tocsin_memory_cost cost;
    level.is_held =
        tocsin_get_cost(engine, names, 1, &cost) == TOCSIN_OK && tocsin_hold(engine, "level", names, 1) == TOCSIN_OK;
    if (level.is_held)
        printf("holding %u clips in %zu KB\n", cost.clips, cost.bytes >> 10);
    return level;
}

void own_sounds_end_level(tocsin_engine *engine, own_level level) {
    if (level.is_held)
        tocsin_release(engine, "level");
    if (level.has_added)
        tocsin_remove_sound(engine, RICOCHET);
}

void own_sounds_ring_ears(tocsin_engine *engine, tocsin_sound *stream) {
    if (tocsin_is_playing(engine, *stream)) {
        tocsin_stream_flush(engine, *stream); /* a new blow does not wait for the last one's ringing */
    } else {
        tocsin_stream_desc desc = tocsin_stream_defaults();
        desc.rate_hz = RATE_HZ;
        desc.channels = 1;
        desc.play.gain = 0.03F;
        tocsin_stream_open(engine, &desc, stream);
    }
    tocsin_length cry;
    uint8_t samples[RATE_HZ];
    const int frames = tocsin_get_length(engine, "pain", &cry) ? (int)(fmin(cry.seconds, 1) * RATE_HZ) : 0;
    for (int i = 0; i < frames; i++)
        samples[i] = (uint8_t)lround(128 + 127 * sin(1.7 * i) * (frames - i) / frames);
    tocsin_stream_push_pcm(engine, *stream, TOCSIN_DATA_U8, samples, (size_t)frames);
}
