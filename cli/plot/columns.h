/* A sound of any length, boiled down to the columns of a picture as it comes. */
#ifndef TOCSIN_CLI_COLUMNS_H
#define TOCSIN_CLI_COLUMNS_H

#include "tocsin/base.h"

/* When they are all full, each two become one. */
#define CLI_MOST_COLUMNS 4096
#define CLI_BANDS 320
#define CLI_LOWEST_HZ 30.0

typedef struct cli_column {
    float least, most; /* of any channel */
    /* The sum over its spectra of each band's power, in the channel where that is greatest. A full-scale sine is 1. The
     * bands are even in pitch, from CLI_LOWEST_HZ to half the rate. */
    float powers[CLI_BANDS];
    uint32_t spectra;
} cli_column;

void cli_column_merge(cli_column *sum, const cli_column *column);

typedef struct cli_columns {
    cli_column items[CLI_MOST_COLUMNS];
    int64_t frames, column_frames;
    struct cli_analyser *analyser;
} cli_columns;

/* NULL with no memory. */
cli_columns *cli_columns_create(uint32_t rate_hz, uint32_t channels);
void cli_columns_destroy(cli_columns *columns);

void cli_columns_add(cli_columns *columns, const float *samples, size_t frames);
/* Takes the last spectra, whose windows reach past the end. */
void cli_columns_finish(cli_columns *columns);

#endif
