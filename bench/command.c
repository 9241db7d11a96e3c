#include "bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

double bench_run_command(void *state) {
    static int runs;
    const bench_command *given = state;
    const char *words[BENCH_COUNT(given->words) + 1] = {TOCSIN_BUILD_DIR "/tocsin"};
    for (size_t i = 0; given->words[i]; i++)
        words[i + 1] = strcmp(given->words[i], "OUT") ? given->words[i] : bench_text("out%d", runs++);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    int status = 1;
    struct rusage usage = {0};
    BENCH_REQUIRE(posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0 &&
                      wait4(child, &status, 0, &usage) == child && status == 0,
                  "`tocsin %s %s` failed", words[1], words[2]);
    posix_spawn_file_actions_destroy(&actions);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
}
