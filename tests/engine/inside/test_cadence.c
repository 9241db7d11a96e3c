/* With a device, glides go by the wall clock. A test cannot keep real time, so this one plays the part of both clocks.
 */
#include "support/support.h"

#include "engine/common/cadence.h"
#include "mixer/ramp.h"

enum {
    RATE_HZ = 48000
};

typedef struct device {
    int64_t buffer_frames;
    double updates_hz;
    double drift; /* of its clock against the wall's */
    double stall_seconds;
} device;

/* The game moves a value by 1 a second. Returns the usual change in its lag from one update to the next, in frames,
 * once it has settled. */
static double shake_frames(device output, bool knows_time) {
    tocsin_cadence cadence;
    tocsin_cadence_init(&cadence, RATE_HZ);
    tocsin_pace pace = {0};
    tocsin_ramp ramp = tocsin_ramp_steady(0);
    double last_lag_frames = 0, power = 0;
    for (int update = 0; update < 12 * output.updates_hz; update++) {
        const double seconds = (update + 0.2 * sin(update * update)) / output.updates_hz;
        const double played_seconds = (seconds - fmin(fmax(seconds - 1, 0), output.stall_seconds)) * (1 + output.drift);
        const int64_t frame = (int64_t)(played_seconds * RATE_HZ) / output.buffer_frames * output.buffer_frames;
        tocsin_cadence_update(&cadence, frame, knows_time ? 1000 + seconds : -1);
        const double lag_frames = (double)frame - tocsin_ramp_at(&ramp, frame) * (1 + output.drift) * RATE_HZ;
        power += seconds > 9 ? pow(lag_frames - last_lag_frames, 2) / (3 * output.updates_hz) : 0;
        last_lag_frames = lag_frames;
        const int64_t frames = tocsin_pace_note(&pace, &cadence.timebase, frame);
        assert_true(frames <= RATE_HZ / 8);
        tocsin_ramp_aim(&ramp, (float)seconds, frame, frames ? frames : cadence.timebase.single_frames);
    }
    return sqrt(power);
}

static void a_devices_buffers_do_not_shake_a_movement(void **state) {
    (void)state;
    static const device devices[] = {{512, 60, 0, 0},     {512, 30, 1e-4, 0}, {1024, 60, -1e-4, 0},
                                     {1024, 144, 0, 0.5}, {256, 20, 0, 0.2},  {480, 144, 0, 0}};
    for (size_t i = 0; i < COUNT(devices); i++) {
        const double frames = shake_frames(devices[i], true);
        assert_true(frames < shake_frames(devices[i], false) / 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_devices_buffers_do_not_shake_a_movement)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
