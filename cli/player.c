#include "player.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
#endif

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
    signal(number, SIG_DFL); /* so that a second one ends even a long load */
}

bool cli_interrupted(void) {
    return caught_signal != 0;
}

void cli_sleep(double seconds) {
#ifdef _WIN32
    Sleep((DWORD)(seconds * 1e3) + 1);
#else
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
#endif
}

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    cli_player *player = user;
    tocsin_diagnostic located = {.severity = diagnostic->severity};
    tocsin_scene_locate(player->scene, &located);
    /* A diagnostic with no line of its own is easier to trace from the scene's. */
    char message[4096];
    snprintf(message, sizeof message, "%s%s%s", diagnostic->file ? diagnostic->file : "", diagnostic->file ? ": " : "",
             diagnostic->message);
    located.message = message;
    if (diagnostic->line || !located.line)
        located = *diagnostic;
    player->errors += located.severity == TOCSIN_SEVERITY_ERROR;
    char text[4096];
    tocsin_diagnostic_format(&located, text, sizeof text);
    cli_progress_clear();
    fprintf(stderr, "%s\n", text);
}

static bool read_output(const cli_arguments *arguments, tocsin_output *output) {
    static const char *const names[] = {
        [TOCSIN_OUTPUT_STEREO] = "stereo",
        [TOCSIN_OUTPUT_MONO] = "mono",
        [TOCSIN_OUTPUT_5_1] = "5.1",
        [TOCSIN_OUTPUT_7_1] = "7.1",
        [TOCSIN_OUTPUT_HEADPHONES] = "headphones",
    };
    const char *given = cli_value(arguments, "--output");
    for (size_t i = 0; given && i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(given, names[i]) == 0) {
            *output = (tocsin_output)i;
            return true;
        }
    }
    if (given)
        cli_bad_usage(arguments, "--output takes mono, stereo, 5.1, 7.1 or headphones, not \"%s\"", given);
    return !given;
}

int cli_player_open(cli_player *player, const cli_arguments *arguments, bool threads) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    if (player->scene_path)
        tocsin_scene_describe_engine(player->scene_path, &desc);
    uint64_t rate_hz = desc.rate_hz, voices = desc.voices;
    if (!cli_number(arguments, "--rate", 8000, 192000, &rate_hz) ||
        !cli_number(arguments, "--voices", 1, 65536, &voices) ||
        !cli_number(arguments, "--seed", 0, UINT64_MAX, &desc.seed) || !read_output(arguments, &desc.output))
        return CLI_BAD_USAGE;
    desc.rate_hz = (uint32_t)rate_hz;
    desc.voices = (uint32_t)voices;
    desc.threads = threads;
    desc.follow_links = cli_value(arguments, "--follow-links") != NULL;
    desc.context = (tocsin_context){.report = report, .user = player};
    if (tocsin_create(&desc, &player->engine) != TOCSIN_OK)
        return CLI_BAD_DATA;
    signal(SIGINT, catch_signal);
    signal(SIGTERM, catch_signal);
    return CLI_OK;
}

int cli_player_close(cli_player *player, int status) {
#ifdef TOCSIN_HAVE_DEVICE
    tocsin_device_close(player->device);
#endif
    tocsin_scene_close(player->scene);
    player->scene = NULL;
    if (player->engine)
        tocsin_destroy(player->engine);
    cli_progress_clear();
    if (caught_signal)
        raise(caught_signal);
    const bool had_errors = player->errors > 0;
    *player = (cli_player){0};
    return status == CLI_OK && had_errors ? CLI_BAD_DATA : status;
}

const char *cli_player_find_device(cli_player *player, const char *name) {
#ifdef TOCSIN_HAVE_DEVICE
    static tocsin_device_status status;
    tocsin_device_desc desc = tocsin_device_defaults();
    desc.name = name;
    const tocsin_result result = tocsin_device_open(player->engine, &desc, &player->device);
    if (result != TOCSIN_OK)
        return tocsin_result_text(result);
    status = tocsin_device_get_status(player->device);
    if (status.state != TOCSIN_DEVICE_PLAYING)
        return *status.reason ? status.reason : "the sound system does not answer";
    if (*status.reason)
        fprintf(stderr, "tocsin: warning: %s\n", status.reason);
    return NULL;
#else
    (void)player;
    (void)name;
    return "this build lacks SDL";
#endif
}

int cli_player_play(cli_player *player, const tocsin_scene_desc *desc) {
    if (tocsin_scene_open(player->engine, desc, &player->scene) != TOCSIN_OK)
        return CLI_BAD_DATA;
    const double rate_hz = tocsin_get_desc(player->engine)->rate_hz;
    tocsin_scene_status status = tocsin_scene_step(player->scene);
    while (status.state == TOCSIN_SCENE_RUNNING && !cli_interrupted()) {
        if (status.frame >= 0)
            cli_progress(status.length_frames > 0 ? "playing" : "seconds played", (double)status.frame / rate_hz,
                         (double)status.length_frames / rate_hz);
        cli_sleep((double)status.step_frames / rate_hz);
        status = tocsin_scene_step(player->scene);
    }
    return status.result == TOCSIN_OK ? CLI_OK : CLI_BAD_DATA;
}
