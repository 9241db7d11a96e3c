/* Renders a scene to a file. */
#include "event_log.h"
#include "player.h"
#include "plot/plot.h"
#include "tocsin/audio_file.h"

#include <stdlib.h>

/* Far more than one step, which is a sixtieth of a second. */
enum {
    BUFFER_FRAMES = 8192
};

/* Cuts the frames where a device with that block size would, as well as at the step's ends. */
static void render_step(tocsin_engine *engine, const tocsin_scene_status *status, size_t block_frames, float *out) {
    const size_t channels = tocsin_get_channels(engine);
    for (size_t done = 0, frames = 0; done < status->step_frames; done += frames) {
        const size_t in_block =
            block_frames ? block_frames - ((uint64_t)status->frame + done) % block_frames : SIZE_MAX;
        frames = in_block < status->step_frames - done ? in_block : status->step_frames - done;
        tocsin_render(engine, out + done * channels, frames);
    }
}

/* The status is still "running" if it had to give up. */
static tocsin_scene_status render_all(cli_player *player, const cli_render_job *job, tocsin_wav_writer *wav,
                                      cli_event_log *log, cli_plot *plot, float *buffer) {
    const size_t channels = tocsin_get_channels(player->engine);
    const double rate_hz = tocsin_get_desc(player->engine)->rate_hz;
    for (size_t held = 0;;) {
        const tocsin_scene_status status = tocsin_scene_step(player->scene);
        if (job->log_path)
            cli_event_log_collect(log, player->engine);
        cli_plot_collect(plot, player->engine);
        if (status.state == TOCSIN_SCENE_FAILED || cli_interrupted())
            return status;
        if (status.state == TOCSIN_SCENE_ENDED) {
            /* A step is written only after the next, which may find that the silence began within it. */
            const size_t silent = (size_t)(status.frame - status.length_frames);
            held = held > silent ? held - silent : 0;
            cli_plot_add(plot, buffer, held);
            tocsin_wav_write(wav, buffer, held); /* closing reports a failure */
            return status;
        }
        if (held + status.step_frames > BUFFER_FRAMES) {
            cli_plot_add(plot, buffer, held);
            if (tocsin_wav_write(wav, buffer, held) != TOCSIN_OK)
                return status;
            held = 0;
            cli_progress(status.length_frames > 0 ? "rendering" : "seconds rendered", (double)status.frame / rate_hz,
                         (double)status.length_frames / rate_hz);
        }
        render_step(player->engine, &status, job->block_frames, buffer + held * channels);
        held += status.step_frames;
    }
}

/* Two spellings of one path can be told only once the file exists. Either path may be NULL. */
static bool collides(const char *path, const char *what, const char *written_path, const char *written) {
    const bool is_same = path && written_path && tocsin_same_file(path, written_path);
    if (is_same)
        cli_bad_data("%s: the %s would overwrite the %s", path, what, written);
    return is_same;
}

int cli_player_render(cli_player *player, tocsin_scene_desc desc, const cli_render_job *job) {
    const char *const outputs[] = {job->wav_path, job->log_path ? job->log_path : job->plot_path, job->plot_path};
    desc.outputs = outputs;
    desc.output_count = 1 + (job->log_path != NULL) + (job->plot_path != NULL);
    const tocsin_engine_desc *engine = tocsin_get_desc(player->engine);
    const uint32_t channels = tocsin_get_channels(player->engine);
    tocsin_wav_writer *wav = NULL;
    if (tocsin_scene_open(player->engine, &desc, &player->scene) != TOCSIN_OK ||
        tocsin_wav_create(&engine->context, job->wav_path, engine->rate_hz, channels, &wav) != TOCSIN_OK)
        return CLI_BAD_DATA;
    float *buffer = calloc((size_t)BUFFER_FRAMES * channels, sizeof *buffer);
    cli_plot *plot = buffer && job->plot_path ? cli_plot_create(player->engine) : NULL;
    if (!buffer || (job->plot_path && !plot)) {
        const int status = buffer ? CLI_BAD_DATA : cli_bad_data("out of memory");
        tocsin_wav_close(wav, false);
        free(buffer);
        return status;
    }

    cli_event_log log = {0};
    const tocsin_scene_status status = render_all(player, job, wav, &log, plot, buffer);
    free(buffer);
    const bool whole = status.state == TOCSIN_SCENE_ENDED && !cli_interrupted();
    const bool kept = tocsin_wav_close(wav, whole) == TOCSIN_OK && whole;
    const bool logs = kept && !collides(job->log_path, "log", job->wav_path, "sound");
    const bool logged = cli_event_log_close(&log, logs ? job->log_path : NULL) == CLI_OK && logs;
    const bool plots = kept && !collides(job->plot_path, "plot", job->wav_path, "sound") &&
                       !collides(job->plot_path, "plot", job->log_path, "log");
    const bool plotted = cli_plot_close(plot, plots ? job->plot_path : NULL, job->wav_path) == CLI_OK && plots;
    return logged && plotted && status.result == TOCSIN_OK ? CLI_OK : CLI_BAD_DATA;
}
