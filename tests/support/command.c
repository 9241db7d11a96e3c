#include "support/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

outcome run_program(const char *const *words) {
    static const char *folder;
    static char *texts[2];
    if (!folder)
        folder = make_folder();
    char paths[2][512];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    for (int i = 0; i < 2; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%d", folder, i);
        posix_spawn_file_actions_addopen(&actions, i + 1, paths[i], O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail_msg("could not run %s: %s", words[0], strerror(error));
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    for (int i = 0; i < 2; i++) {
        free(texts[i]);
        texts[i] = read_file(paths[i], NULL);
    }
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), texts[0], texts[1]};
}
