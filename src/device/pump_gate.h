/* Keeps the game's event pump out of SDL 3's audio while that is stopped and started.
 *
 * Every SDL_PumpEvents takes a lock that stopping the audio destroys. Before that, it runs the callbacks that other
 * threads have queued for it, so one of ours, the gate, can hold it there. Under a true SDL 2 these do nothing. */
#ifndef TOCSIN_DEVICE_PUMP_GATE_H
#define TOCSIN_DEVICE_PUMP_GATE_H

#include "device/sdl3_calls.h"

/* Begins a device's life. The main thread, which must not pump before the first tocsin_pump_gate_shut. */
void tocsin_pump_gate_reset(void);

/* True once the pump cannot reach the audio. False if the game has not come to the gate within `timeout_ms`: the gate
 * then stays shut, so ask again at once, or open it. The device's thread. */
bool tocsin_pump_gate_shut(const tocsin_sdl3_calls *sdl3, uint32_t timeout_ms);
void tocsin_pump_gate_open(void);

#endif
