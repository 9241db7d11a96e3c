/* Finds the SDL 3 that lies under sdl2-compat. It is asked when the program runs, since a game that was built with a
 * true SDL 2 gets sdl2-compat on a system that has only that. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr */

#include "device/sdl3_calls.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <string.h>

#ifdef _WIN32
#include <windows.h>

static void *library_at(const void *address) {
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE library = NULL;
    return GetModuleHandleExA(flags, address, &library) ? library : NULL;
}
#else
#include <dlfcn.h>

static void *library_at(const void *address) {
    Dl_info info;
    void *const library = dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    /* Whatever loaded it first keeps it loaded. */
    if (library) {
        dlclose(library);
    }
    return library;
}
#endif

/* `call` points to a function pointer, to which C does not let an object pointer be cast. */
static bool find(void *library, const char *name, void *call) {
    void *const address = SDL_LoadFunction(library, name);
    memcpy(call, &address, sizeof address);
    return address != NULL;
}

tocsin_sdl3_calls tocsin_sdl3_find_calls(void) {
    /* A driver's name is a constant of the library that has the drivers, whatever its file is called. */
    void *const library = library_at(SDL_GetAudioDriver(0));
    tocsin_sdl3_calls calls = {0};
    int (*get_version)(void) = NULL;
    if (!library || !find(library, "SDL_RunOnMainThread", &calls.run_on_main_thread) ||
        !find(library, "SDL_GetAudioPlaybackDevices", &calls.get_playback_devices) ||
        !find(library, "SDL_GetAudioDeviceName", &calls.get_device_name) ||
        !find(library, "SDL_OpenAudioDevice", &calls.open_device) ||
        !find(library, "SDL_CloseAudioDevice", &calls.close_device) || !find(library, "SDL_free", &calls.free) ||
        !find(library, "SDL_GetVersion", &get_version)) {
        SDL_ClearError();
        return (tocsin_sdl3_calls){0};
    }
    calls.version = get_version();
    return calls;
}
