#include "device/sdl.h"

#include <SDL3/SDL.h>

#include <stdio.h>
#include <string.h>

bool tocsin_sdl_hold(void) {
    /* SDL would turn Ctrl-C into an event, which a program that only wants sound never reads. */
    const bool quieted = !SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS) && SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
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

void tocsin_sdl_disconnect(void) {
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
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

/* Returns 0 if no output has that name. */
static SDL_AudioDeviceID find(const char *wanted) {
    SDL_AudioDeviceID found = 0;
    SDL_AudioDeviceID *const ids = SDL_GetAudioPlaybackDevices(NULL);
    for (const SDL_AudioDeviceID *id = ids; id && *id && !found; id++) {
        const char *const name = SDL_GetAudioDeviceName(*id);
        found = name && strcmp(name, wanted) == 0 ? *id : 0;
    }
    SDL_free(ids);
    return found;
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

    output->stream =
        SDL_OpenAudioDeviceStream(name ? find(name) : SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &spec, fill, feed);
    if (!output->stream) {
        return false;
    }
    output->id = SDL_GetAudioStreamDevice(output->stream);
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

/* SDL announces a loss only through the game's event queue, but it also takes the output off its list. */
bool tocsin_sdl_is_lost(const tocsin_sdl_output *output) {
    const char *const name = SDL_GetAudioDeviceName(output->id);
    return !name || !find(name);
}
