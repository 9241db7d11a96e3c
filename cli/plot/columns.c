#include "plot/columns.h"

#include <kiss_fftr.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846

enum {
    WINDOW_FRAMES = 2048,
    BINS = WINDOW_FRAMES / 2 + 1,
    FIRST_COLUMN_FRAMES = 16,
    MOST_CHANNELS = 8,
};

typedef struct cli_analyser {
    kiss_fftr_cfg transform;
    uint32_t channels;
    int64_t heard_frames;
    float edges[CLI_BANDS + 1]; /* in bins */
    float window[WINDOW_FRAMES];
    float rings[MOST_CHANNELS][WINDOW_FRAMES];
} cli_analyser;

cli_columns *cli_columns_create(uint32_t rate_hz, uint32_t channels) {
    cli_columns *columns = calloc(1, sizeof *columns);
    cli_analyser *analyser = columns ? columns->analyser = calloc(1, sizeof *analyser) : NULL;
    if (analyser)
        analyser->transform = kiss_fftr_alloc(WINDOW_FRAMES, 0, NULL, NULL);
    if (!analyser || !analyser->transform) {
        cli_columns_destroy(columns);
        return NULL;
    }
    columns->column_frames = FIRST_COLUMN_FRAMES;
    analyser->channels = channels;
    for (int i = 0; i < WINDOW_FRAMES; i++)
        analyser->window[i] = (float)((1 - cos(2 * PI * i / WINDOW_FRAMES)) * 2 / WINDOW_FRAMES);
    const double span = rate_hz / 2.0 / CLI_LOWEST_HZ;
    for (int band = 0; band <= CLI_BANDS; band++)
        analyser->edges[band] = (float)(CLI_LOWEST_HZ * pow(span, (double)band / CLI_BANDS) * WINDOW_FRAMES / rate_hz);
    return columns;
}

void cli_columns_destroy(cli_columns *columns) {
    if (columns && columns->analyser) {
        kiss_fftr_free(columns->analyser->transform);
        free(columns->analyser);
    }
    free(columns);
}

void cli_column_merge(cli_column *sum, const cli_column *column) {
    sum->least = fminf(sum->least, column->least);
    sum->most = fmaxf(sum->most, column->most);
    sum->spectra += column->spectra;
    for (size_t band = 0; band < CLI_BANDS; band++)
        sum->powers[band] += column->powers[band];
}

static void halve(cli_columns *columns) {
    for (size_t i = 0; i < CLI_MOST_COLUMNS / 2; i++) {
        cli_column merged = columns->items[2 * i];
        cli_column_merge(&merged, &columns->items[2 * i + 1]);
        columns->items[i] = merged;
    }
    memset(&columns->items[CLI_MOST_COLUMNS / 2], 0, sizeof columns->items / 2);
    columns->column_frames *= 2;
}

/* A band that is narrower than a bin lies between two, and a wider one has the greatest of its own. */
static float power_of(const float *powers, float low, float high) {
    const float middle = (low + high) / 2;
    const int under = (int)middle;
    float power = powers[under] + (powers[under + 1] - powers[under]) * (middle - (float)under);
    for (int bin = (int)ceilf(low); (float)bin < high; bin++)
        power = fmaxf(power, powers[bin]);
    return power;
}

static void analyse(const cli_analyser *analyser, cli_column *column) {
    float powers[BINS] = {0};
    for (uint32_t channel = 0; channel < analyser->channels; channel++) {
        float windowed[WINDOW_FRAMES];
        kiss_fft_cpx bins[BINS];
        for (int64_t i = 0; i < WINDOW_FRAMES; i++)
            windowed[i] = analyser->window[i] * analyser->rings[channel][(analyser->heard_frames + i) % WINDOW_FRAMES];
        kiss_fftr(analyser->transform, windowed, bins);
        for (size_t i = 0; i < BINS; i++)
            powers[i] = fmaxf(powers[i], bins[i].r * bins[i].r + bins[i].i * bins[i].i);
    }
    for (size_t band = 0; band < CLI_BANDS; band++)
        column->powers[band] += power_of(powers, analyser->edges[band], analyser->edges[band + 1]);
    column->spectra++;
}

/* A spectrum belongs to the frame in the middle of its window. */
static void hear(cli_columns *columns, const float *frame) {
    cli_analyser *analyser = columns->analyser;
    for (uint32_t channel = 0; channel < analyser->channels; channel++)
        analyser->rings[channel][analyser->heard_frames % WINDOW_FRAMES] = frame[channel];
    const int64_t middle = ++analyser->heard_frames - WINDOW_FRAMES / 2;
    const int64_t hop = columns->column_frames < WINDOW_FRAMES / 2 ? columns->column_frames : WINDOW_FRAMES / 2;
    if (middle >= 0 && middle < columns->frames && middle % hop == 0)
        analyse(analyser, &columns->items[middle / columns->column_frames]);
}

void cli_columns_add(cli_columns *columns, const float *samples, size_t frames) {
    const uint32_t channels = columns->analyser->channels;
    for (const float *frame = samples; frame < samples + frames * channels; frame += channels) {
        if (columns->frames == CLI_MOST_COLUMNS * columns->column_frames)
            halve(columns);
        cli_column *column = &columns->items[columns->frames++ / columns->column_frames];
        for (uint32_t channel = 0; channel < channels; channel++) {
            column->least = fminf(column->least, frame[channel]);
            column->most = fmaxf(column->most, frame[channel]);
        }
        hear(columns, frame);
    }
}

void cli_columns_finish(cli_columns *columns) {
    static const float silence[MOST_CHANNELS];
    for (int i = 0; i < WINDOW_FRAMES / 2; i++)
        hear(columns, silence);
}
