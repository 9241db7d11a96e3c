/* Keeps an output open. Any call into SDL's audio may wait on a sound server, so one thread, the keeper, makes them
 * all, and the game only reads what it publishes. */
#include "tocsin/device.h"
#include "tocsin/mix.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/sized.h"
#include "base/thread.h"
#include "device/pump_gate.h"
#include "device/sdl.h"
#include "engine/api/suspension.h"

#include <stdio.h>
#include <string.h>

#define MAX_OUTPUTS 64
#define FIRST_ATTEMPT_SECONDS 2.0
#define CHECK_MS 100
#define LONGEST_RETRY_MS 2000
#define SUSPENDED_MS 3600000
/* Counted in checks, not by the clock, so that a debugger or a suspended machine is no stall. */
#define STALLED_CHECKS 50

typedef struct request {
    tocsin_device_name name;
    uint32_t rate_hz, buffer_frames;
    tocsin_device_format format;
    uint32_t serial;
} request;

typedef struct findings {
    tocsin_device_status status;
    tocsin_device_name names[MAX_OUTPUTS];
    size_t name_count;
} findings;

/* What only the keeper touches. */
typedef struct keeper {
    request request;
    findings found;
    tocsin_sdl3_calls sdl3;
    const char *driver; /* NULL while SDL's audio is stopped */
    bool open;
    bool paused; /* in place of `open`: the output is left for the next disconnection to close */
    bool must_restart;
    uint32_t speakers;  /* that the engine mixes for; the feed may have fewer channels */
    bool named_refused; /* the named output is listed but would not open, so the default is not left for it */
    uint32_t seen_renders, silent_checks;
    uint32_t retry_ms;
    uint32_t seen_suspensions;
    double drained_seconds; /* by the wall clock: when the last of a suspension's fade will have been heard */
    tocsin_sdl_output output;
    tocsin_feed feed;
} keeper;

struct tocsin_device {
    tocsin_engine *engine;
    tocsin_thread thread;
    tocsin_mutex mutex; /* guards the next five, and is never held across a call into SDL */
    request wanted;
    findings published;
    bool closing;
    bool is_roused;  /* the engine has been suspended or resumed since the keeper last looked */
    bool had_output; /* when it was suspended */
    tocsin_condition changed;
    keeper keeper;
};

static void publish(tocsin_device *device) {
    tocsin_mutex_lock(&device->mutex);
    if (device->keeper.request.serial == device->wanted.serial) {
        device->published = device->keeper.found;
        tocsin_condition_wake_all(&device->changed);
    }
    tocsin_mutex_unlock(&device->mutex);
}

static void set_absent(keeper *self, const char *reason) {
    tocsin_device_status *const status = &self->found.status;
    *status = (tocsin_device_status){.state = TOCSIN_DEVICE_ABSENT, .openings = status->openings};
    snprintf(status->reason, sizeof status->reason, "%s", reason);
}

static void close_output(keeper *self) {
    if (self->open) {
        tocsin_sdl_close(&self->output);
        tocsin_set_latency(self->feed.engine, 0);
        self->open = false;
    }
}

static void pause_output(keeper *self) {
    if (self->open) {
        tocsin_sdl_pause(&self->output);
        tocsin_set_latency(self->feed.engine, 0);
        self->open = false;
        self->paused = true;
    }
}

static void disconnect(keeper *self) {
    if (self->driver) {
        tocsin_sdl_disconnect(self->paused ? &self->output : NULL);
    }
    self->driver = NULL;
    self->paused = false;
}

/* SDL never reconnects to a sound server, nor reconsiders its driver, unless its audio is started afresh. False if that
 * must wait for the game to pump its events. */
static bool restart(keeper *self) {
    if (!tocsin_pump_gate_shut(&self->sdl3, CHECK_MS)) {
        return false;
    }
    disconnect(self);
    self->driver = tocsin_sdl_connect();
    tocsin_pump_gate_open();
    if (!self->driver) {
        set_absent(self, tocsin_sdl_error());
    }
    return true;
}

static void add_name(void *user, const char *name) {
    findings *const found = user;
    /* A name that was cut short could not be opened. */
    if (found->name_count < MAX_OUTPUTS && strlen(name) < sizeof found->names[0].text) {
        memcpy(found->names[found->name_count++].text, name, strlen(name) + 1);
    }
}

static bool is_listed(const findings *found, const char *name) {
    for (size_t i = 0; i < found->name_count; i++) {
        if (strcmp(found->names[i].text, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Before 3.4, SDL tells PulseAudio that the last two of eight channels are for speakers beside the centre one, so the
 * sides would be heard from the front. No number of channels that it takes has a map with sides. */
static bool misplaces_sides(const keeper *self) {
    return strcmp(self->driver, "pulseaudio") == 0 && self->sdl3.version < TOCSIN_SDL3_VERSION(4, 0);
}

static bool open_output(keeper *self, const char *name) {
    const bool folds_sides = self->speakers == 8 && misplaces_sides(self);
    self->feed.channels = folds_sides ? 6 : self->speakers;
    tocsin_set_channels(self->feed.engine, self->feed.channels);
    self->feed.format = self->request.format;
    self->output = (tocsin_sdl_output){.feed = &self->feed,
                                       .sdl3 = &self->sdl3,
                                       .rate_hz = self->request.rate_hz,
                                       .buffer_frames = self->request.buffer_frames};
    self->open = tocsin_sdl_open(&self->output, name);
    if (!self->open) {
        set_absent(self, tocsin_sdl_error());
        return false;
    }
    /* SDL reports no latency. One buffer is playing while the next is filled. */
    const uint64_t latency_frames = 2ULL * self->output.buffer_frames * self->feed.rate_hz / self->output.rate_hz;
    tocsin_device_status *const status = &self->found.status;
    *status = (tocsin_device_status){.state = TOCSIN_DEVICE_PLAYING,
                                     .rate_hz = self->output.rate_hz,
                                     .buffer_frames = self->output.buffer_frames,
                                     .latency_frames = (uint32_t)latency_frames,
                                     .openings = status->openings + 1};
    if (name) {
        status->name = self->request.name;
    }
    if (folds_sides) {
        snprintf(status->reason, sizeof status->reason,
                 "7.1 plays as 5.1: on PulseAudio, SDL before 3.4 sends the side channels to the front");
    }
    tocsin_set_latency(self->feed.engine, status->latency_frames);
    self->silent_checks = 0;
    return true;
}

/* Opens the named output where it can be had, and otherwise the default. */
static void choose_output(keeper *self) {
    tocsin_device_status *const status = &self->found.status;
    const char *const name = self->request.name.text;
    const bool listed = *name && is_listed(&self->found, name);
    self->named_refused = self->named_refused && listed && self->open;
    if (listed && !self->named_refused && !(self->open && *status->name.text)) {
        close_output(self);
        self->named_refused = !open_output(self, name);
    }
    if (self->open) {
        return;
    }
    if (self->found.name_count == 0) {
        /* Trying the default regardless would have ALSA print a page of complaints at each retry. */
        set_absent(self, "the system has no sound output");
    } else if (open_output(self, NULL) && *name) {
        snprintf(status->reason, sizeof status->reason, "\"%.200s\" %s", name,
                 listed ? "would not open" : "is missing");
    }
}

static bool is_lost(keeper *self) {
    const uint32_t renders = TOCSIN_LOAD(&self->feed.renders);
    self->silent_checks = renders == self->seen_renders ? self->silent_checks + 1 : 0;
    self->seen_renders = renders;
    return self->silent_checks >= STALLED_CHECKS || tocsin_sdl_is_lost(&self->output);
}

/* Closes the output once the fade has played out. Returns as `tend` does. */
static uint32_t let_go(tocsin_device *device, const tocsin_clock *clock) {
    keeper *const self = &device->keeper;
    tocsin_device_status *const status = &self->found.status;
    const double seconds = tocsin_wall_seconds();
    if (!clock->faded_out || clock->suspensions != self->seen_suspensions) {
        /* The fade may come as late as the next check, and the system has buffers of its own. */
        self->drained_seconds = seconds + (double)status->latency_frames / self->feed.rate_hz + 1.5 * CHECK_MS / 1000;
        self->seen_suspensions = clock->suspensions;
    }
    if (self->open && seconds < self->drained_seconds) {
        return CHECK_MS;
    }
    close_output(self);
    *status = (tocsin_device_status){.state = TOCSIN_DEVICE_SUSPENDED, .openings = status->openings};
    publish(device);
    return SUSPENDED_MS;
}

/* Returns how many milliseconds may pass before the next call. */
static uint32_t tend(tocsin_device *device, const request *wanted) {
    keeper *const self = &device->keeper;
    if (self->open && is_lost(self)) {
        set_absent(self, "the output was lost");
        publish(device);
        pause_output(self);
        self->must_restart = true;
        /* SDL 2 frees its list before it stops the thread that adds to it, and one output often comes just as another
         * goes. So let that pass. */
        return CHECK_MS;
    }
    const uint32_t speakers = tocsin_get_speakers(self->feed.engine);
    if (wanted->serial != self->request.serial || speakers != self->speakers) {
        self->request = *wanted;
        self->speakers = speakers;
        close_output(self);
        tocsin_set_channels(self->feed.engine, speakers);
    }
    const tocsin_clock clock = tocsin_get_clock(self->feed.engine);
    if (clock.suspended) {
        return let_go(device, &clock);
    }
    self->found.name_count = 0;
    if (self->must_restart && !restart(self)) {
        publish(device);
        return 0;
    }
    if (self->driver && strcmp(self->driver, "dummy") == 0) {
        set_absent(self, "SDL has only its dummy driver");
    } else if (self->driver) {
        tocsin_sdl_list(add_name, &self->found);
        choose_output(self);
    }
    publish(device);
    self->must_restart = !self->open;
    self->retry_ms = self->open ? CHECK_MS : TOCSIN_MIN(self->retry_ms + CHECK_MS, LONGEST_RETRY_MS);
    return self->retry_ms;
}

static void keep(void *argument) {
    tocsin_device *const device = argument;
    tocsin_mutex_lock(&device->mutex);
    while (!device->closing) {
        const request wanted = device->wanted;
        device->is_roused = false;
        tocsin_mutex_unlock(&device->mutex);
        const uint32_t wait_ms = tend(device, &wanted);
        tocsin_mutex_lock(&device->mutex);
        if (!device->closing && !device->is_roused && device->wanted.serial == wanted.serial) {
            tocsin_condition_wait(&device->changed, &device->mutex, wait_ms);
        }
    }
    tocsin_mutex_unlock(&device->mutex);
    /* The main thread is waiting in tocsin_device_close, so it is not pumping. */
    tocsin_pump_gate_open();
    pause_output(&device->keeper);
    disconnect(&device->keeper);
    tocsin_sdl_leave_thread();
}

/* After a resume the engine waits for the output that it had, so that no sound is skipped while that opens. */
static double rouse(void *user) {
    tocsin_device *const device = user;
    tocsin_mutex_lock(&device->mutex);
    const tocsin_device_state state = device->published.status.state;
    if (state != TOCSIN_DEVICE_SUSPENDED) {
        device->had_output = state != TOCSIN_DEVICE_ABSENT;
    }
    const bool expects_output = device->had_output;
    device->is_roused = true;
    tocsin_condition_wake_all(&device->changed);
    tocsin_mutex_unlock(&device->mutex);
    return expects_output ? FIRST_ATTEMPT_SECONDS : 0;
}

void tocsin_device_sleep_ms(uint32_t ms) {
    tocsin_sleep_ms(ms);
}

tocsin_device_desc tocsin_device_defaults(void) {
    return (tocsin_device_desc){
        .struct_bytes = sizeof(tocsin_device_desc), .format = TOCSIN_DEVICE_FLOAT, .buffer_frames = 512};
}

tocsin_result tocsin_device_switch(tocsin_device *device, const tocsin_device_desc *desc) {
    const tocsin_engine_desc *const engine_desc = tocsin_get_desc(device->engine);
    const tocsin_context *const context = &engine_desc->context;
    tocsin_device_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_device_defaults)) {
        return TOCSIN_ERROR_ARGUMENT;
    }
    const char *const name = given.name ? given.name : "";
    request wanted = {.rate_hz = given.rate_hz ? given.rate_hz : engine_desc->rate_hz,
                      .buffer_frames = given.buffer_frames,
                      .format = given.format};
    if (wanted.rate_hz < 8000 || wanted.rate_hz > 192000) {
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a device's rate must be 8000 to 192000 Hz, not %u", (unsigned)wanted.rate_hz);
    }
    if (wanted.buffer_frames < 32 || wanted.buffer_frames > 16384) {
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a device's buffer must be 32 to 16384 frames, not %u", (unsigned)wanted.buffer_frames);
    }
    if (wanted.format != TOCSIN_DEVICE_FLOAT && wanted.format != TOCSIN_DEVICE_16_BIT) {
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a device's format must be float or 16-bit");
    }
    if (strlen(name) >= sizeof wanted.name.text) {
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a device's name must be under %zu bytes",
                           sizeof wanted.name.text);
    }
    memcpy(wanted.name.text, name, strlen(name) + 1);

    tocsin_mutex_lock(&device->mutex);
    wanted.serial = device->wanted.serial + 1;
    device->wanted = wanted;
    device->published.status =
        (tocsin_device_status){.state = TOCSIN_DEVICE_OPENING, .openings = device->published.status.openings};
    tocsin_condition_wake_all(&device->changed);
    tocsin_mutex_unlock(&device->mutex);
    return TOCSIN_OK;
}

static void free_device(tocsin_device *device) {
    tocsin_set_suspension_hook(device->engine, (tocsin_suspension_hook){0});
    tocsin_condition_destroy(&device->changed);
    tocsin_mutex_destroy(&device->mutex);
    tocsin_free(&tocsin_get_desc(device->engine)->context, device);
}

static tocsin_result start_keeper(tocsin_device *device, const tocsin_context *context) {
    if (!tocsin_sdl_hold()) {
        return tocsin_fail(context, TOCSIN_ERROR_IO, TOCSIN_NOWHERE, "cannot start SDL: %s", tocsin_sdl_error());
    }
    device->keeper.sdl3 = tocsin_sdl3_find_calls();
    tocsin_pump_gate_reset();
    if (!tocsin_thread_start(&device->thread, keep, device)) {
        tocsin_sdl_release();
        return tocsin_fail(context, TOCSIN_ERROR_IO, TOCSIN_NOWHERE, "cannot start the device's thread");
    }
    const double deadline_seconds = tocsin_wall_seconds() + FIRST_ATTEMPT_SECONDS;
    tocsin_mutex_lock(&device->mutex);
    while (device->published.status.state == TOCSIN_DEVICE_OPENING && tocsin_wall_seconds() < deadline_seconds) {
        tocsin_condition_wait(&device->changed, &device->mutex, CHECK_MS);
    }
    tocsin_mutex_unlock(&device->mutex);
    return TOCSIN_OK;
}

tocsin_result tocsin_device_open(tocsin_engine *engine, const tocsin_device_desc *desc, tocsin_device **device) {
    *device = NULL;
    const tocsin_engine_desc *const engine_desc = tocsin_get_desc(engine);
    const tocsin_context *const context = &engine_desc->context;
    if (!engine_desc->threads) {
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a device needs an engine that was made with threads");
    }
    tocsin_device *const made = tocsin_allocate(context, 1, sizeof *made);
    if (!made) {
        return tocsin_fail_memory(context);
    }
    made->engine = made->keeper.feed.engine = engine;
    made->keeper.feed.rate_hz = engine_desc->rate_hz;
    made->keeper.must_restart = true;
    tocsin_mutex_init(&made->mutex);
    tocsin_condition_init(&made->changed);
    tocsin_set_suspension_hook(engine, (tocsin_suspension_hook){rouse, made});

    tocsin_result result = tocsin_device_switch(made, desc);
    if (result == TOCSIN_OK) {
        result = start_keeper(made, context);
    }
    if (result == TOCSIN_OK) {
        *device = made;
    } else {
        free_device(made);
    }
    return result;
}

void tocsin_device_close(tocsin_device *device) {
    if (!device) {
        return;
    }
    tocsin_mutex_lock(&device->mutex);
    device->closing = true;
    tocsin_condition_wake_all(&device->changed);
    tocsin_mutex_unlock(&device->mutex);
    tocsin_thread_join(&device->thread);
    tocsin_sdl_release();
    free_device(device);
}

tocsin_device_status tocsin_device_get_status(tocsin_device *device) {
    tocsin_mutex_lock(&device->mutex);
    const tocsin_device_status status = device->published.status;
    tocsin_mutex_unlock(&device->mutex);
    return status;
}

size_t tocsin_device_list(tocsin_device *device, tocsin_device_name *names, size_t capacity) {
    tocsin_mutex_lock(&device->mutex);
    const size_t count = device->published.name_count;
    for (size_t i = 0; i < TOCSIN_MIN(count, capacity); i++) {
        names[i] = device->published.names[i];
    }
    tocsin_mutex_unlock(&device->mutex);
    return count;
}
