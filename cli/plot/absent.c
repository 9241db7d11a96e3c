/* In place of the rest of this folder, in a build without its libraries. */
#include "plot/plot.h"

cli_plot *cli_plot_create(const tocsin_engine *engine) {
    (void)engine;
    cli_bad_data("--plot needs libpng and KISS FFT, and this build lacks one of them");
    return NULL;
}

void cli_plot_collect(cli_plot *plot, const tocsin_engine *engine) {
    (void)plot, (void)engine;
}

void cli_plot_add(cli_plot *plot, const float *samples, size_t frames) {
    (void)plot, (void)samples, (void)frames;
}

int cli_plot_close(cli_plot *plot, const char *path, const char *wav_path) {
    (void)plot, (void)path, (void)wav_path;
    return CLI_OK;
}
