#include "server.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void sleep_ms(long ms) {
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

/* The child dies with the test, however that ends. */
static pid_t spawn(const char *output_path, const char *const *words) {
    const int output = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_true(output >= 0);
    const pid_t process = fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output, STDOUT_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    close(output);
    assert_true(process > 0);
    return process;
}

static void end(pid_t *process) {
    if (*process > 0) {
        kill(*process, SIGKILL);
        waitpid(*process, NULL, 0);
        *process = 0;
    }
}

static void assert_running(pid_t *process, const char *name) {
    if (waitpid(*process, NULL, WNOHANG) != 0) {
        *process = 0;
        fail_msg("%s stopped, or is not installed", name);
    }
}

void server_prepare(server *self) {
    *self = (server){0};
    snprintf(self->folder, sizeof self->folder, "%s", make_folder());
    static const char *const folders[] = {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH",
                                          "PULSE_STATE_PATH"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        setenv(folders[i], self->folder, 1);
    }
    setenv("PULSE_SERVER", text_of("unix:%s/socket", self->folder), 1);
    setenv("PULSE_CLIENTCONFIG", write_text(self->folder, "client.conf", "autospawn = no\nenable-shm = no\n"), 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", text_of("unix:path=%s/no-bus", self->folder), 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", text_of("unix:path=%s/no-bus", self->folder), 1);
    unsetenv("DISPLAY");
    unsetenv("PULSE_SINK");
    /* Another SDL may have been put under this program, and its libraries are not for the server. */
    unsetenv("LD_PRELOAD");
    /* With the server down, SDL falls back to its dummy driver, and never to real hardware. */
    setenv("SDL_AUDIODRIVER", "pulseaudio,dummy", 1);
    setenv("SDL_AUDIO_DRIVER", "pulseaudio,dummy", 1);
}

/* Without rewinds a null sink works 50 ms at a time, not 2 s, and its monitor hears exactly what was played. */
#define SINK_OPTIONS "format=float32le channels=2 norewinds=1"

void server_start(server *self, uint32_t rate_hz) {
    self->rate_hz = rate_hz;
    unlink(text_of("%s/socket", self->folder));
    const char *const sink = "--load=module-null-sink " SINK_OPTIONS;
    self->process =
        spawn(text_of("%s/log", self->folder),
              (const char *const[]){
                  "pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--realtime=no",
                  "--high-priority=no", "--disable-shm", text_of("--log-target=file:%s/log", self->folder),
                  text_of("%s rate=%u sink_name=speakers sink_properties=device.description=Speakers", sink, rate_hz),
                  text_of("%s rate=%u sink_name=headset sink_properties=device.description=Headset", sink, rate_hz),
                  text_of("--load=module-native-protocol-unix auth-anonymous=1 socket=%s/socket", self->folder), NULL});
    AWAIT(RUN("pactl", "set-default-sink", "speakers").status == 0, assert_running(&self->process, "pulseaudio"));
}

void server_kill(server *self) {
    end(&self->recorder);
    end(&self->process);
}

long server_plug(const char *sink, const char *description) {
    const outcome loaded =
        RUN("pactl", "load-module", "module-null-sink",
            text_of(SINK_OPTIONS " rate=48000 sink_name=%s sink_properties=device.description=%s", sink, description));
    assert_int_equal(loaded.status, 0);
    return strtol(loaded.out, NULL, 10);
}

void server_unplug(long module) {
    assert_int_equal(RUN("pactl", "unload-module", text_of("%ld", module)).status, 0);
}

static void record(server *self, const char *sink, uint32_t channels, const char *speakers) {
    end(&self->recorder);
    self->channels = channels;
    const char *const path = text_of("%s/recording", self->folder);
    self->recorder = spawn(
        path, (const char *const[]){"parec", "--raw", "--format=float32ne", text_of("--channels=%u", channels),
                                    text_of("--channel-map=%s", speakers), "--latency-msec=30",
                                    text_of("--rate=%u", self->rate_hz), text_of("--device=%s.monitor", sink), NULL});
    struct stat file;
    AWAIT(stat(path, &file) == 0 && file.st_size > 0, assert_running(&self->recorder, "parec"));
}

void server_record(server *self, const char *sink) {
    record(self, sink, 2, "front-left,front-right");
}

#define SPEAKERS_7_1 "front-left,front-right,front-center,lfe,rear-left,rear-right,side-left,side-right"

void server_record_cinema(server *self) {
    const char *const options = "format=float32le channels=8 norewinds=1 rate=48000 sink_name=cinema "
                                "sink_properties=device.description=Cinema channel_map=" SPEAKERS_7_1;
    assert_int_equal(RUN("pactl", "load-module", "module-null-sink", options).status, 0);
    record(self, "cinema", 8, SPEAKERS_7_1);
}

float *server_recording(const server *self, size_t *frames) {
    size_t bytes = 0;
    void *const samples = read_file(text_of("%s/recording", self->folder), &bytes);
    *frames = bytes / (self->channels * sizeof(float));
    return samples;
}
