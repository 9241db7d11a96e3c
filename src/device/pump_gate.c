#include "device/pump_gate.h"

#include "base/thread.h"

/* A restart takes milliseconds. One that takes this long is waiting for a hung sound server, and must not hang the
 * game too. */
#define LONGEST_HOLD_SECONDS 1.0

/* There is one for the process, as there is one event queue. SDL cannot take a callback back, so the gate may run
 * after its device has been closed. */
static struct {
    tocsin_mutex mutex;
    bool is_shut;
    bool is_queued;  /* the next pump runs the gate before anything else */
    bool is_holding; /* a pump is waiting in the gate */
    bool game_pumps; /* the gate has run, so a pump may be under way at any moment */
} gate = {.mutex = TOCSIN_MUTEX_INITIALIZER};

/* Restarts are rare and short, so both sides poll. */
static void pause_unlocked(void) {
    tocsin_mutex_unlock(&gate.mutex);
    tocsin_sleep_ms(1);
    tocsin_mutex_lock(&gate.mutex);
}

static void hold_pump(void *user) {
    (void)user;
    const double deadline_seconds = tocsin_wall_seconds() + LONGEST_HOLD_SECONDS;
    tocsin_mutex_lock(&gate.mutex);
    gate.is_queued = false;
    gate.game_pumps = gate.is_holding = true;
    while (gate.is_shut && tocsin_wall_seconds() < deadline_seconds) {
        pause_unlocked();
    }
    gate.is_holding = false;
    tocsin_mutex_unlock(&gate.mutex);
}

void tocsin_pump_gate_reset(void) {
    tocsin_mutex_lock(&gate.mutex);
    gate.is_shut = gate.is_queued = gate.game_pumps = false;
    tocsin_mutex_unlock(&gate.mutex);
}

/* A program that has not pumped since the device was opened need not be waited for: its first pump meets the gate. */
static bool is_pump_kept_out(void) {
    return gate.is_holding || (gate.is_queued && !gate.game_pumps);
}

bool tocsin_pump_gate_shut(const tocsin_sdl3_calls *sdl3, uint32_t timeout_ms) {
    if (!sdl3->version) {
        return true;
    }
    const double deadline_seconds = tocsin_wall_seconds() + timeout_ms / 1000.0;
    tocsin_mutex_lock(&gate.mutex);
    gate.is_shut = true;
    if (!gate.is_queued && !gate.is_holding) {
        gate.is_queued = true;
        tocsin_mutex_unlock(&gate.mutex);
        const bool is_taken = sdl3->run_on_main_thread(hold_pump, NULL, false);
        tocsin_mutex_lock(&gate.mutex);
        gate.is_queued = gate.is_queued && is_taken;
    }
    while (!is_pump_kept_out() && tocsin_wall_seconds() < deadline_seconds) {
        pause_unlocked();
    }
    const bool is_kept_out = is_pump_kept_out();
    tocsin_mutex_unlock(&gate.mutex);
    return is_kept_out;
}

void tocsin_pump_gate_open(void) {
    tocsin_mutex_lock(&gate.mutex);
    gate.is_shut = false;
    tocsin_mutex_unlock(&gate.mutex);
}
