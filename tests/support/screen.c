#include "support/screen.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static int open_log(const screen *self, const char *name) {
    const int log = open(text_of("%s/%s", self->folder, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_true(log >= 0);
    return log;
}

static pid_t spawn(const screen *self, const char *const *words, const char *out_name, const char *err_name) {
    const int out = open_log(self, out_name), err = err_name ? open_log(self, err_name) : dup(out);
    const pid_t child = fork();
    if (child == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        fprintf(stderr, "could not run %s\n", words[0]);
        _exit(127);
    }
    close(out);
    close(err);
    assert_true(child > 0);
    return child;
}

static const char *read_log(screen *self, const char *name) {
    free(self->output);
    self->output = read_file(text_of("%s/%s", self->folder, name), NULL);
    return self->output;
}

const char *screen_output(screen *self) {
    return read_log(self, "output");
}

void screen_pause(screen *self, int attempt, const char *awaited) {
    if (attempt == 1000)
        fail_msg("waited in vain for %s\n%s", awaited, read_log(self, self->program ? "output" : "server"));
    nanosleep(&(struct timespec){0, 20000000}, NULL);
}

void screen_open(screen *self, int width, int height) {
    *self = (screen){.width = width, .height = height};
    snprintf(self->folder, sizeof self->folder, "%s", make_folder());
    /* The server picks a display that is free, and prints its number once it is ready. */
    self->server = spawn(self,
                         (const char *const[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor",
                                               "-extension", "GLX", "-fbdir", self->folder, "-screen", "0",
                                               text_of("%dx%dx24", width, height), NULL},
                         "display", "server");
    SCREEN_AWAIT(self, strchr(read_log(self, "display"), '\n'));
    setenv("DISPLAY", text_of(":%ld", strtol(self->output, NULL, 10)), 1);
    const char *sound = text_of("%s/sound.raw", self->folder), *no_bus = text_of("unix:path=%s/none", self->folder);
    const char *const settings[][2] = {{"SDL_VIDEODRIVER", "x11"},           {"SDL_VIDEO_DRIVER", "x11"},
                                       {"SDL_AUDIODRIVER", "disk"},          {"SDL_AUDIO_DRIVER", "disk"},
                                       {"SDL_DISKAUDIOFILE", sound},         {"SDL_AUDIO_DISK_OUTPUT_FILE", sound},
                                       {"DBUS_SESSION_BUS_ADDRESS", no_bus}, {"DBUS_SYSTEM_BUS_ADDRESS", no_bus}};
    for (size_t i = 0; i < COUNT(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);
}

static void end(pid_t *process, int signal_number) {
    if (*process > 0) {
        kill(*process, signal_number);
        waitpid(*process, NULL, 0);
    }
    *process = 0;
}

void screen_close(screen *self) {
    end(&self->program, SIGKILL);
    end(&self->server, SIGTERM);
    free(self->output);
    self->output = NULL;
}

void screen_start(screen *self, const char *const *words) {
    end(&self->program, SIGKILL);
    self->program = spawn(self, words, "output", NULL);
}

int screen_finish(screen *self) {
    int status = 0;
    SCREEN_AWAIT(self, waitpid(self->program, &status, WNOHANG) == self->program);
    self->program = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* The server keeps its screen in an XWD file, which ends with the rows of pixels. */
static uint32_t *read_pixels(const screen *self) {
    const size_t count = (size_t)self->width * (size_t)self->height;
    uint32_t *pixels = malloc(count * sizeof *pixels);
    FILE *file = fopen(text_of("%s/Xvfb_screen0", self->folder), "rb");
    assert_true(pixels && file && fseek(file, -(long)(count * sizeof *pixels), SEEK_END) == 0 &&
                fread(pixels, sizeof *pixels, count, file) == count && fclose(file) == 0);
    return pixels;
}

int screen_count(const screen *self, uint32_t rgb, int x, int y, int width, int height) {
    uint32_t *pixels = read_pixels(self);
    int count = 0;
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            count += (pixels[row * self->width + column] & 0xFFFFFF) == rgb;
    free(pixels);
    return count;
}

uint32_t screen_pixel(const screen *self, int x, int y) {
    uint32_t *pixels = read_pixels(self);
    const uint32_t rgb = pixels[y * self->width + x] & 0xFFFFFF;
    free(pixels);
    return rgb;
}
