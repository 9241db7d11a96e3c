#include "device/sdl3_loss.h"

#include <string.h>

/* SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK. It has a name from SDL 3.4 on. */
#define DEFAULT_OUTPUT_ID 0xFFFFFFFFU

uint32_t tocsin_sdl3_find_output(const tocsin_sdl3_calls *sdl3, const char *name) {
    uint32_t found = 0;
    uint32_t *const ids = sdl3->get_playback_devices(NULL);
    for (const uint32_t *id = ids; id && *id && !found; id++) {
        const char *const listed = sdl3->get_device_name(*id);
        found = listed && strcmp(listed, name) == 0 ? *id : 0;
    }
    sdl3->free(ids);
    return found;
}

/* Whether the named output has left the list since the last look; with none named, whether any has. Ids only grow, and
 * an output that is plugged in again gets a new one. */
static bool has_left_list(const tocsin_sdl3_calls *sdl3, tocsin_sdl3_watch *watch) {
    const tocsin_sdl3_watch before = *watch;
    uint32_t kept = 0;
    bool has_named = false;
    watch->count = 0;
    uint32_t *const ids = sdl3->get_playback_devices(NULL);
    for (const uint32_t *id = ids; id && *id; id++) {
        has_named = has_named || *id == watch->named_id;
        kept += *id <= before.newest_id;
        watch->newest_id = *id > watch->newest_id ? *id : watch->newest_id;
        watch->count++;
    }
    sdl3->free(ids);
    return watch->named_id ? !has_named : kept < before.count;
}

tocsin_sdl3_watch tocsin_sdl3_watch_begin(const tocsin_sdl3_calls *sdl3, const char *name) {
    tocsin_sdl3_watch watch = {.named_id = name ? tocsin_sdl3_find_output(sdl3, name) : 0,
                               .default_id = name ? 0 : DEFAULT_OUTPUT_ID};
    has_left_list(sdl3, &watch);
    return watch;
}

void tocsin_sdl3_watch_opened(const tocsin_sdl3_calls *sdl3, tocsin_sdl3_watch *watch, uint32_t logical_id) {
    /* Asked to name a logical device, 3.2.12 crashes. 3.2.8 and 3.2.14 are the nearest that are known not to. */
    const bool crashes = sdl3->version > TOCSIN_SDL3_VERSION(2, 8) && sdl3->version < TOCSIN_SDL3_VERSION(2, 14);
    if (watch->default_id && !crashes) {
        watch->default_id = logical_id;
    }
}

/* Before 3.2.22 a lost output stays listed until events are pumped, which a program may never do. It does refuse to be
 * opened once more, which costs nothing while it is open anyway. */
static bool is_listed_but_lost(const tocsin_sdl3_calls *sdl3, uint32_t id) {
    if (sdl3->version >= TOCSIN_SDL3_VERSION(2, 22)) {
        return false;
    }
    const uint32_t logical_id = sdl3->open_device(id, NULL);
    if (logical_id) {
        sdl3->close_device(logical_id);
    }
    return !logical_id;
}

/* Where SDL does not say which output is playing, any that goes away may have been ours. Opening ours again for nothing
 * costs a short gap, and missing its loss would cost all sound. */
bool tocsin_sdl3_is_lost(const tocsin_sdl3_calls *sdl3, tocsin_sdl3_watch *watch) {
    const bool has_left = has_left_list(sdl3, watch);
    const char *const name = watch->default_id ? sdl3->get_device_name(watch->default_id) : NULL;
    const uint32_t id = name ? tocsin_sdl3_find_output(sdl3, name) : watch->named_id;
    return (name ? !id : has_left) || (id && is_listed_but_lost(sdl3, id));
}
