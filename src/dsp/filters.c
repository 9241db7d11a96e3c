#include "dsp/filters.h"

#include "base/memory.h"

#include <math.h>

#define PI 3.14159265358979323846
#define STEP(frames) ((uint64_t)((frames)*4294967296.0))

/* The filter for every step up to max_step that no earlier band takes. */
typedef struct band {
    uint64_t max_step;
    uint32_t taps, phases;
    double cutoff; /* the -6 dB point, in cycles per source frame */
    double beta;   /* the window's shape: more gives a deeper stop band and a wider transition */
} band;

/* In place of a window's shape: the coefficients are fitted by least squares. */
#define FITTED 0

/* The first band filters nothing out: what folds back up to its last step lands above 3/8 of the output's rate. From
 * there to a step of 4, what would land below about 1/3 is stopped, and it takes more and more stages to leave the
 * first quarter flat. Past that, one stage only softens the aliases. */
#define SHORT_BAND(max_step, stages, cutoff, beta)                                                                     \
    { STEP(max_step), (stages)*TOCSIN_SHORT_TAPS, TOCSIN_SHORT_PHASES, cutoff, beta }
static const band short_bands[TOCSIN_SHORT_BANDS] = {
    SHORT_BAND(1.25, 1, 0.5, FITTED), SHORT_BAND(1.4, 1, 0.34, 8),
    SHORT_BAND(1.7, 2, 0.29, 8.6),    SHORT_BAND(2.05, 2, 0.23, 8.6),
    SHORT_BAND(2.8, 3, 0.175, 8.6),   SHORT_BAND(4.05, 5, 0.122, 8.6),
    SHORT_BAND(7, 1, 0.06, 5),        SHORT_BAND(TOCSIN_MAX_STEP, 1, 0.01, 5),
};

/* Going down, the stop band starts at half the output's rate, and the length grows with the step until it is the most
 * allowed. The edges are the ratios of the usual rates, so that those lose no treble to a wider band. */
#define LONG_BAND(max_step, taps, phases)                                                                              \
    { STEP(max_step), taps, phases, 0.5 / (max_step)-3.55 / (taps), 11 }
static const band long_bands[TOCSIN_LONG_BANDS] = {
    {STEP(1), TOCSIN_LONG_UP_TAPS, 32, 0.5, 11.4},
    LONG_BAND(1.089, 88, 28),
    LONG_BAND(1.25, 96, 24),
    LONG_BAND(1.5, 120, 20),
    LONG_BAND(1.838, 136, 16),
    LONG_BAND(2, 144, 14),
    LONG_BAND(2.177, 168, 14),
    LONG_BAND(3, 232, 10),
    LONG_BAND(4, 288, 7),
    LONG_BAND(6.5, 512, 5),
    LONG_BAND(16, 512, 2),
    {STEP(TOCSIN_MAX_STEP), 512, 1, 0.006, 11},
};

static size_t band_index(const band *bands, size_t count, uint64_t step) {
    size_t index = 0;
    while (index + 1 < count && step > bands[index].max_step)
        index++;
    return index;
}

tocsin_short_filter tocsin_short_filter_for(const tocsin_filters *filters, uint64_t step) {
    return filters->short_filters[band_index(short_bands, TOCSIN_SHORT_BANDS, step)];
}

uint32_t tocsin_short_reach(uint64_t step) {
    return short_bands[band_index(short_bands, TOCSIN_SHORT_BANDS, step)].taps / 2;
}

const tocsin_long_filter *tocsin_long_filter_for(const tocsin_filters *filters, uint64_t step) {
    return &filters->long_filters[band_index(long_bands, TOCSIN_LONG_BANDS, step)];
}

uint32_t tocsin_long_reach(uint64_t step) {
    return long_bands[band_index(long_bands, TOCSIN_LONG_BANDS, step)].taps / 2;
}

/* The window is the exponential of a semicircle, which is close to Kaiser's and needs no Bessel function. */
static void window_sinc(const band *filter, double fraction, double *taps) {
    const double reach = filter->taps / 2.0, turn = 2 * PI * filter->cutoff;
    const double first = 1 - reach - fraction, twice_cosine = 2 * cos(turn);
    double sine = sin(turn * first), previous_sine = sin(turn * (first - 1));
    for (uint32_t i = 0; i < filter->taps; i++) {
        const double time = first + i, edge = time / reach;
        const double window = exp(filter->beta * (sqrt(TOCSIN_MAX(1 - edge * edge, 0)) - 1));
        taps[i] = window * (fabs(time) < 1e-9 ? turn : sine / time);
        const double next_sine = twice_cosine * sine - previous_sine;
        previous_sine = sine;
        sine = next_sine;
    }
}

/* The autocorrelation of the sound that a fit expects: flat spectra, each up to an edge, and stronger to lower ones. */
static double correlation(double time) {
    static const struct { double edge, weight; } spectra[] = {{10500 / 44100.0, 10}, {15400 / 44100.0, 1}, {0.5, 1e-9}};
    double sum = 0;
    for (size_t i = 0; i < TOCSIN_COUNT(spectra); i++) {
        const double turn = 2 * PI * spectra[i].edge;
        sum += spectra[i].weight * (fabs(time) < 1e-9 ? turn : sin(turn * time) / time);
    }
    return sum;
}

/* With so few taps, a window cannot be both clean at 10 kHz and flat to 15. This solves the normal equations, which
 * are positive definite and so need no pivots. */
static void fit(double fraction, double *taps) {
    enum {
        TAPS = TOCSIN_SHORT_TAPS
    };
    double matrix[TAPS][TAPS];
    for (int i = 0; i < TAPS; i++) {
        taps[i] = correlation(i - (TOCSIN_SHORT_REACH - 1) - fraction);
        const double diagonal = correlation(i);
        for (int j = i; j < TAPS; j++)
            matrix[j][j - i] = matrix[j - i][j] = diagonal;
    }
    for (int i = 0; i < TAPS; i++) {
        for (int row = i + 1; row < TAPS; row++) {
            const double factor = matrix[row][i] / matrix[i][i];
            for (int j = i; j < TAPS; j++)
                matrix[row][j] -= factor * matrix[i][j];
            taps[row] -= factor * taps[i];
        }
    }
    for (int i = TAPS - 1; i >= 0; i--) {
        for (int j = i + 1; j < TAPS; j++)
            taps[i] -= matrix[i][j] * taps[j];
        taps[i] /= matrix[i][i];
    }
}

/* The coefficients for a position `fraction` past a source frame, adding up to 1. */
static void design(const band *filter, double fraction, double *taps) {
    if (filter->beta == FITTED)
        fit(fraction, taps);
    else
        window_sinc(filter, fraction, taps);
    double sum = 0;
    for (uint32_t i = 0; i < filter->taps; i++)
        sum += taps[i];
    const double scale = 1 / sum;
    for (uint32_t i = 0; i < filter->taps; i++)
        taps[i] *= scale;
}

/* Rounding the running sum keeps the total exact, and moves the rounding noise to the treble. */
static int16_t quantise(double tap, double *sum) {
    const long given = lrint(*sum);
    *sum += tap * TOCSIN_SHORT_SCALE;
    return (int16_t)(lrint(*sum) - given);
}

static void fill_short(const band *filter, tocsin_short_row *rows) {
    double start[2 * TOCSIN_LONG_MAX_REACH], end[2 * TOCSIN_LONG_MAX_REACH];
    design(filter, 0, start);
    for (uint32_t phase = 0; phase < filter->phases; phase++) {
        double centres = 0, changes = 0;
        design(filter, (phase + 1.0) / filter->phases, end);
        for (size_t i = 0; i < filter->taps; i++) {
            tocsin_short_row *row = &rows[i / TOCSIN_SHORT_TAPS * TOCSIN_SHORT_PHASES + phase];
            row->centre[i % TOCSIN_SHORT_TAPS] = quantise((start[i] + end[i]) / 2, &centres);
            row->change[i % TOCSIN_SHORT_TAPS] = quantise((end[i] - start[i]) / 2, &changes);
            start[i] = end[i];
        }
    }
}

static void fill_long(const band *filter, tocsin_long_group *groups) {
    double start[2 * TOCSIN_LONG_MAX_REACH], middle[2 * TOCSIN_LONG_MAX_REACH], end[2 * TOCSIN_LONG_MAX_REACH];
    design(filter, 0, start);
    for (uint32_t phase = 0; phase < filter->phases; phase++, groups += filter->taps / 8) {
        design(filter, (phase + 0.5) / filter->phases, middle);
        design(filter, (phase + 1.0) / filter->phases, end);
        for (uint32_t i = 0; i < filter->taps; i++) {
            groups[i / 8].value[i % 8] = (float)middle[i];
            groups[i / 8].slope[i % 8] = (float)(end[i] - start[i]);
            groups[i / 8].curve[i % 8] = (float)(2 * (start[i] + end[i]) - 4 * middle[i]);
            if (i < 8 || i >= filter->taps - 8) { /* the line nearest to the parabola */
                groups[i / 8].value[i % 8] += groups[i / 8].curve[i % 8] / 12;
                groups[i / 8].curve[i % 8] = 0;
            }
            start[i] = end[i];
        }
    }
}

tocsin_filters *tocsin_filters_create(const tocsin_context *context) {
    tocsin_filters *filters = tocsin_allocate_aligned(context, 1, sizeof *filters);
    if (!filters)
        return NULL;
    size_t group_count = 0;
    for (size_t i = 0; i < TOCSIN_LONG_BANDS; i++)
        group_count += (size_t)long_bands[i].phases * long_bands[i].taps / 8;
    tocsin_long_group *groups = tocsin_allocate_aligned(context, group_count, sizeof *groups);
    if (!groups) {
        tocsin_free_aligned(context, filters);
        return NULL;
    }
    filters->long_groups = groups;

    for (size_t i = 0, stage = 0; i < TOCSIN_SHORT_BANDS; stage += short_bands[i++].taps / TOCSIN_SHORT_TAPS) {
        tocsin_short_row *rows = &filters->short_rows[stage * TOCSIN_SHORT_PHASES];
        filters->short_filters[i] = (tocsin_short_filter){rows, short_bands[i].taps / 2};
        fill_short(&short_bands[i], rows);
    }
    for (size_t i = 0; i < TOCSIN_LONG_BANDS; i++) {
        const band *filter = &long_bands[i];
        filters->long_filters[i] = (tocsin_long_filter){groups, filter->phases, filter->taps / 8};
        fill_long(filter, groups);
        groups += (size_t)filter->phases * filter->taps / 8;
    }
    return filters;
}

void tocsin_filters_destroy(const tocsin_context *context, tocsin_filters *filters) {
    if (!filters)
        return;
    tocsin_free_aligned(context, filters->long_groups);
    tocsin_free_aligned(context, filters);
}
