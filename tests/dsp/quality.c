/* What the resamplers do to sines. The output is compared with the ideal one, so an error of level or of timing counts
 * as noise too. */
#include "checks.h"

#include "dsp/filters.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TURN 6.28318530717958647692
#define LEVEL 32000

enum {
    FRAMES = 1500,
    MAX_SOURCE_FRAMES = 4 * FRAMES + 2 * TOCSIN_LONG_MAX_REACH,
    OUT_HZ = 48000
};

typedef struct tone {
    bool is_long;
    double source_hz, pitch, hz;
} tone;

/* How far the output is from the tone at `gain`, in decibels under the tone. */
static double error_db(const subject *tested, tone played, double gain) {
    static int16_t integers[MAX_SOURCE_FRAMES];
    static float floats[MAX_SOURCE_FRAMES], out[FRAMES + TOCSIN_KERNEL_SLACK];
    const double turn = TURN * played.hz / played.source_hz;
    const uint64_t step = (uint64_t)(played.source_hz / OUT_HZ * played.pitch * 0x1p32);
    const uint64_t start = (uint64_t)TOCSIN_LONG_MAX_REACH << 32;
    for (size_t i = 0; i <= ((start + FRAMES * step) >> 32) + tocsin_long_reach(step); i++) {
        floats[i] = (float)(LEVEL * sin(turn * (double)i + 1));
        integers[i] = (int16_t)lrintf(floats[i]);
    }
    if (played.is_long)
        tested->kernels.resample_long(tested->filters, (const float *[]){floats}, 1, start, step, (float *[]){out},
                                      FRAMES);
    else
        tocsin_resample_stages(&tested->kernels, tocsin_short_filter_for(tested->filters, step),
                               (const int16_t *[]){integers}, 1, start, step, (float *[]){out}, FRAMES);
    const double full_scale = played.is_long ? LEVEL : LEVEL * TOCSIN_SHORT_SCALE;
    double energy = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        const double error = out[i] / full_scale - gain * sin(turn * (double)(start + i * step) * 0x1p-32 + 1);
        energy += error * error;
    }
    return -10 * log10(2 * energy / FRAMES);
}

/* Tones from `from_hz` to `to_hz` must come out at `gain`, to within `least_db`. */
static const struct promise {
    const char *name;
    bool is_long;
    double source_hz, low_pitch, high_pitch, from_hz, to_hz, gain, least_db;
} promises[] = {
    {"clips, to 10 kHz", false, 44100, 0.5, 1.3, 250, 10000, 1, 80},
    {"clips, to 15 kHz", false, 44100, 0.5, 1.3, 10000, 15000, 1, 70},
    {"clips of 48 kHz, to 10 kHz", false, 48000, 0.81, 1.21, 250, 10000, 1, 80},
    {"clips at pitch 1.3 to 2, to 5 kHz", false, 48000, 1.3, 2, 250, 5000, 1, 72},
    {"clips at pitch 2 to 4, to 2.5 kHz", false, 48000, 2, 4, 250, 2500, 1, 72},
    {"clips at pitch 4, aliases", false, 48000, 4, 4, 8000, 23500, 0, 60},
    {"clips at pitch 2, aliases", false, 44100, 2, 2, 15000, 22000, 0, 60},
    {"clips of 48 kHz at pitch 2, aliases", false, 48000, 2, 2, 15000, 23500, 0, 60},
    {"streams, to 18 kHz", true, 44100, 1, 1, 250, 18000, 1, 100},
    {"streams of 96 kHz, to 18 kHz", true, 96000, 1, 1, 250, 18000, 1, 90},
    {"streams of 96 kHz, aliases", true, 96000, 1, 1, 24500, 47000, 0, 90},
    {"streams of 192 kHz, aliases", true, 192000, 1, 1, 24500, 95000, 0, 90},
};

static void check_promise(const subject *tested, const struct promise *promise) {
    enum {
        TONES = 20
    };
    const int pitches = promise->high_pitch > promise->low_pitch ? 4 : 0;
    double worst_db = INFINITY;
    for (int i = 0; i <= pitches; i++) {
        for (int j = 0; j <= TONES; j++) {
            const tone played = {promise->is_long, promise->source_hz,
                                 promise->low_pitch + (promise->high_pitch - promise->low_pitch) * i / 4,
                                 promise->from_hz + (promise->to_hz - promise->from_hz) * j / TONES};
            const double db = error_db(tested, played, promise->gain);
            REQUIRE(db >= promise->least_db, "%s: %.1f dB at %.0f Hz and pitch %g, not %g", promise->name, db,
                    played.hz, played.pitch, promise->least_db);
            worst_db = fmin(worst_db, db);
        }
    }
    printf("  %-36s %5.1f dB\n", promise->name, worst_db);
}

/* Whatever the samples, no frame's sum may leave 32 bits, nor a coefficient 16. */
static void check_headroom(const tocsin_filters *filters) {
    for (size_t stage = 0; stage < TOCSIN_SHORT_STAGES; stage++) {
        for (size_t phase = 0; phase < TOCSIN_SHORT_PHASES; phase++) {
            const tocsin_short_row *row = &filters->short_rows[stage * TOCSIN_SHORT_PHASES + phase];
            int sum = 0;
            for (size_t tap = 0; tap < TOCSIN_SHORT_TAPS; tap++) {
                const int greatest = abs(row->centre[tap]) + abs(row->change[tap]);
                REQUIRE(greatest <= INT16_MAX, "stage %zu, phase %zu has a coefficient of %d", stage, phase, greatest);
                sum += greatest;
            }
            REQUIRE(sum < 65536, "stage %zu, phase %zu adds up to %d", stage, phase, sum);
        }
    }
}

void check_quality(const subject *tested) {
    check_headroom(tested->filters);
    for (size_t i = 0; i < TOCSIN_COUNT(promises); i++)
        check_promise(tested, &promises[i]);
}
