/* The picture of a render: its events by group, its waveform and its spectrogram. Each call takes a NULL plot. */
#ifndef TOCSIN_CLI_PLOT_H
#define TOCSIN_CLI_PLOT_H

#include "cli.h"
#include "tocsin/engine.h"

typedef struct cli_plot cli_plot;

/* NULL, having said why, if there is no memory or the build lacks the libraries. */
cli_plot *cli_plot_create(const tocsin_engine *engine);

/* Adds the events of the engine's last update. */
void cli_plot_collect(cli_plot *plot, const tocsin_engine *engine);
void cli_plot_add(cli_plot *plot, const float *samples, size_t frames);

/* Frees the plot. Unless `path` is NULL, it writes it there and prints the peak and the loudness. Returns an exit
 * status.
 */
int cli_plot_close(cli_plot *plot, const char *path, const char *wav_path);

#endif
