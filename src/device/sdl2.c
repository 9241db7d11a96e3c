#include "device/sdl.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <string.h>

bool tocsin_sdl_hold(void) {
    /* SDL would turn Ctrl-C into an event, which a program that only wants sound never reads. */
    const bool quieted =
        !SDL_GetHintBoolean(SDL_HINT_NO_SIGNAL_HANDLERS, SDL_FALSE) && SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetMainReady();
    const bool held = SDL_InitSubSystem(SDL_INIT_EVENTS) == 0;
    if (quieted) {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "0");
    }
    return held;
}

void tocsin_sdl_release(void) {
    SDL_QuitSubSystem(SDL_INIT_EVENTS);
}

const char *tocsin_sdl_error(void) {
    return SDL_GetError();
}

void tocsin_sdl_leave_thread(void) {
    SDL_TLSCleanup();
}

const char *tocsin_sdl_connect(void) {
    return SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 ? SDL_GetCurrentAudioDriver() : NULL;
}

void tocsin_sdl_list(void (*add)(void *user, const char *name), void *user) {
    const int count = SDL_GetNumAudioDevices(0);
    for (int i = 0; i < count; i++) {
        const char *const name = SDL_GetAudioDeviceName(i, 0);
        if (name) {
            add(user, name);
        }
    }
}

static void SDLCALL fill_directly(void *user, Uint8 *out, int out_bytes) {
    const tocsin_sdl_output *const output = user;
    for (size_t done = 0, bytes = 0; done < (size_t)out_bytes; done += bytes) {
        bytes = (size_t)out_bytes - done;
        const void *const samples = tocsin_feed_render(output->feed, &bytes);
        memcpy(out + done, samples, bytes);
    }
}

static void SDLCALL fill_resampled(void *user, Uint8 *out, int out_bytes) {
    const tocsin_sdl_output *const output = user;
    bool fed = true;
    while (fed && SDL_AudioStreamAvailable(output->stream) < out_bytes) {
        size_t bytes = (size_t)out_bytes;
        const void *const samples = tocsin_feed_render(output->feed, &bytes);
        fed = SDL_AudioStreamPut(output->stream, samples, (int)bytes) == 0;
    }
    memset(out, 0, (size_t)out_bytes);
    SDL_AudioStreamGet(output->stream, out, out_bytes);
}

bool tocsin_sdl_open(tocsin_sdl_output *output, const char *name) {
    const tocsin_feed *const feed = output->feed;
    const bool resampled = output->rate_hz != feed->rate_hz;
    const SDL_AudioSpec wanted = {
        .freq = (int)output->rate_hz,
        .format = feed->format == TOCSIN_DEVICE_FLOAT ? AUDIO_F32SYS : AUDIO_S16SYS,
        .channels = (Uint8)feed->channels,
        .samples = (Uint16)output->buffer_frames,
        .callback = resampled ? fill_resampled : fill_directly,
        .userdata = output,
    };
    SDL_AudioSpec granted;
    output->stream = NULL;
    if (output->sdl3->version) {
        output->watch = tocsin_sdl3_watch_begin(output->sdl3, name);
    }
    output->id = SDL_OpenAudioDevice(name, 0, &wanted, &granted, SDL_AUDIO_ALLOW_SAMPLES_CHANGE);
    if (!output->id) {
        return false;
    }
    if (resampled) {
        output->stream = SDL_NewAudioStream(wanted.format, wanted.channels, (int)feed->rate_hz, wanted.format,
                                            wanted.channels, wanted.freq);
        if (!output->stream) {
            tocsin_sdl_close(output);
            return false;
        }
    }
    output->buffer_frames = granted.samples;
    SDL_PauseAudioDevice(output->id, 0);
    return true;
}

void tocsin_sdl_close(tocsin_sdl_output *output) {
    SDL_CloseAudioDevice(output->id);
    SDL_FreeAudioStream(output->stream);
}

void tocsin_sdl_pause(tocsin_sdl_output *output) {
    SDL_PauseAudioDevice(output->id, 1);
    SDL_FreeAudioStream(output->stream);
    output->stream = NULL;
}

void tocsin_sdl_disconnect(tocsin_sdl_output *paused) {
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    if (paused && SDL_WasInit(SDL_INIT_AUDIO)) { /* the game holds it too */
        tocsin_sdl_close(paused);
    }
}

/* The callback of a lost output goes on being called, so only its status tells. In sdl2-compat not even that does. */
bool tocsin_sdl_is_lost(tocsin_sdl_output *output) {
    return output->sdl3->version ? tocsin_sdl3_is_lost(output->sdl3, &output->watch)
                                 : SDL_GetAudioDeviceStatus(output->id) == SDL_AUDIO_STOPPED;
}
