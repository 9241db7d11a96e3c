#include "device/sdl.h"

#include <SDL3/SDL.h>
#define SDL_MAIN_HANDLED
#include <SDL3/SDL_main.h>

#include <stdio.h>

tocsin_sdl3_calls tocsin_sdl3_find_calls(void) {
    return (tocsin_sdl3_calls){.version = SDL_GetVersion(),
                               .run_on_main_thread = SDL_RunOnMainThread,
                               .get_playback_devices = SDL_GetAudioPlaybackDevices,
                               .get_device_name = SDL_GetAudioDeviceName,
                               .open_device = SDL_OpenAudioDevice,
                               .close_device = SDL_CloseAudioDevice,
                               .free = SDL_free};
}

bool tocsin_sdl_hold(void) {
    /* SDL would turn Ctrl-C into an event, which a program that only wants sound never reads. */
    const bool quieted = !SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS) && SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    /* Until it is told, SDL 3.2 takes every thread for the main one. */
    SDL_SetMainReady();
    const bool held = SDL_InitSubSystem(SDL_INIT_EVENTS);
    if (quieted) {
        SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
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
    SDL_CleanupTLS();
}

const char *tocsin_sdl_connect(void) {
    return SDL_InitSubSystem(SDL_INIT_AUDIO) ? SDL_GetCurrentAudioDriver() : NULL;
}

void tocsin_sdl_list(void (*add)(void *user, const char *name), void *user) {
    SDL_AudioDeviceID *const ids = SDL_GetAudioPlaybackDevices(NULL);
    for (const SDL_AudioDeviceID *id = ids; id && *id; id++) {
        const char *const name = SDL_GetAudioDeviceName(*id);
        if (name) {
            add(user, name);
        }
    }
    SDL_free(ids);
}

static void SDLCALL fill(void *user, SDL_AudioStream *stream, int needed_bytes, int total_bytes) {
    (void)total_bytes;
    for (int left = needed_bytes; left > 0;) {
        size_t bytes = (size_t)left;
        const void *const samples = tocsin_feed_render(user, &bytes);
        SDL_PutAudioStreamData(stream, samples, (int)bytes);
        left -= (int)bytes;
    }
}

bool tocsin_sdl_open(tocsin_sdl_output *output, const char *name) {
    tocsin_feed *const feed = output->feed;
    const SDL_AudioFormat format = feed->format == TOCSIN_DEVICE_FLOAT ? SDL_AUDIO_F32 : SDL_AUDIO_S16;
    const SDL_AudioSpec rendered = {format, (int)feed->channels, (int)feed->rate_hz};
    SDL_AudioSpec spec = {format, (int)feed->channels, (int)output->rate_hz};
    char frames_text[16];
    snprintf(frames_text, sizeof frames_text, "%u", (unsigned)output->buffer_frames);
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_SAMPLE_FRAMES, frames_text);

    output->watch = tocsin_sdl3_watch_begin(output->sdl3, name);
    output->stream =
        SDL_OpenAudioDeviceStream(name ? output->watch.named_id : SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &spec, fill, feed);
    if (!output->stream) {
        return false;
    }
    output->id = SDL_GetAudioStreamDevice(output->stream);
    tocsin_sdl3_watch_opened(output->sdl3, &output->watch, output->id);
    int frames = 0;
    if (!SDL_SetAudioStreamFormat(output->stream, &rendered, NULL) ||
        !SDL_GetAudioDeviceFormat(output->id, &spec, &frames) || !SDL_ResumeAudioDevice(output->id)) {
        tocsin_sdl_close(output);
        return false;
    }
    output->rate_hz = (uint32_t)spec.freq;
    output->buffer_frames = (uint32_t)frames;
    return true;
}

void tocsin_sdl_close(tocsin_sdl_output *output) {
    SDL_DestroyAudioStream(output->stream);
}

void tocsin_sdl_pause(tocsin_sdl_output *output) {
    SDL_SetAudioStreamGetCallback(output->stream, NULL, NULL);
}

void tocsin_sdl_disconnect(tocsin_sdl_output *paused) {
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    if (paused && SDL_WasInit(SDL_INIT_AUDIO)) { /* the game holds it too */
        tocsin_sdl_close(paused);
    }
}

bool tocsin_sdl_is_lost(tocsin_sdl_output *output) {
    return tocsin_sdl3_is_lost(output->sdl3, &output->watch);
}
