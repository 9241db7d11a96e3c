/* The command line, as a user waits for it: the CPU time of whole runs, on a small and a large input. */
#include "bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The word OUT stands for a path that is new at each run. */
typedef struct command {
    const char *words[8];
} command;

static double run_command(void *state) {
    static int runs;
    const command *given = state;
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

/* The large input is ten times the small. */
static void compare(const char *work, command small, command large) {
    bench_side sides[] = {{run_command, &small, 0}, {run_command, &large, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ms", sides[1].best_ns / 1e6, "a tenth of it", sides[0].best_ns / 1e6, 12);
}

/* Each group has two layers, and there is a file for every five groups. The scene plays 100 of them a second. */
static void write_source(const char *name, int groups) {
    BENCH_REQUIRE(mkdir(name, 0700) == 0, "mkdir failed");
    FILE *xml = fopen(bench_text("%s/audio.xml", name), "w"), *scene = fopen(bench_text("%s.scene", name), "w");
    BENCH_REQUIRE(xml && scene, "cannot write to %s", bench_folder());
    fputs("<audio><class name='c' parent='human' near='3'/>\n", xml);
    fprintf(scene, "load %s\n", name);
    for (int i = 0; i < groups; i++) {
        if (i % 5 == 0)
            bench_write_noise(bench_text("%s/%d.wav", name, i / 5), 11025);
        fprintf(xml,
                "<group name='g%d' class='c' gain='0.1..0.2'><layer pitch='0.9..1.1'><file>%d</file></layer>"
                "<layer every='3..6'><file>0.wav</file></layer></group>\n",
                i, i / 5);
        fprintf(scene, "%df play g%d at %d 0 -4\n", i * BENCH_RATE_HZ / 100, i, i % 9 - 4);
    }
    fputs("</audio>\n", xml);
    BENCH_REQUIRE(fclose(xml) == 0 && fclose(scene) == 0, "cannot write to %s", bench_folder());
    bench_write_noise(bench_text("%s.wav", name), (size_t)groups * 2646);
}

static void time_on_game(const char *verb, command run) {
    bench_at_most(bench_text("tocsin %s, all of 0 A.D.", verb), "ms", run_command(&run) / 1e6, 0);
}

static void commands(void) {
    BENCH_REQUIRE(chdir(bench_folder()) == 0, "cannot enter %s", bench_folder());
    write_source("small", 1000);
    write_source("large", 10000);
    compare("tocsin list, 10,000 groups", (command){{"list", "small"}}, (command){{"list", "large"}});
    compare("tocsin explain, 10,000 groups", (command){{"explain", "small", "g7"}},
            (command){{"explain", "large", "g7"}});
    compare("tocsin check, 10,000 groups", (command){{"check", "small"}}, (command){{"check", "large"}});
    compare("tocsin convert, 10,000 groups", (command){{"convert", "small", "-o", "OUT"}},
            (command){{"convert", "large", "-o", "OUT"}});
    compare("tocsin render, 10,000 plays in 100 s", (command){{"render", "small.scene", "-o", "out.wav"}},
            (command){{"render", "large.scene", "-o", "out.wav"}});
    compare("tocsin info, 10 minutes", (command){{"info", "small.wav"}}, (command){{"info", "large.wav"}});
    compare("tocsin cue add, 10 minutes", (command){{"cue", "add", "small.wav", "--at", "1"}},
            (command){{"cue", "add", "large.wav", "--at", "1"}});
    const char *game = getenv("TOCSIN_0AD");
    if (!game) {
        bench_skip("tocsin on all of 0 A.D.", "set TOCSIN_0AD to the public.zip of Debian's 0ad-data");
        return;
    }
    time_on_game("list", (command){{"list", game}});
    time_on_game("check", (command){{"check", game}});
    time_on_game("convert", (command){{"convert", game, "-o", "OUT"}});
}

const bench_workload bench_commands[] = {
    {"commands", "each command, on inputs of two sizes", commands},
    {0},
};
