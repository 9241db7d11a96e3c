/* The command line, as a user waits for it: the CPU time of whole runs, on a small and a large input. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The large input is ten times the small. */
static void compare(const char *work, bench_command small, bench_command large) {
    bench_side sides[] = {{bench_run_command, &small, 0}, {bench_run_command, &large, 0}};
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

static void time_on_game(const char *verb, bench_command run) {
    bench_at_most(bench_text("tocsin %s, all of 0 A.D.", verb), "ms", bench_run_command(&run) / 1e6, 0);
}

static void commands(void) {
    BENCH_REQUIRE(chdir(bench_folder()) == 0, "cannot enter %s", bench_folder());
    write_source("small", 1000);
    write_source("large", 10000);
    compare("tocsin list, 10,000 groups", (bench_command){{"list", "small"}}, (bench_command){{"list", "large"}});
    compare("tocsin explain, 10,000 groups", (bench_command){{"explain", "small", "g7"}},
            (bench_command){{"explain", "large", "g7"}});
    compare("tocsin check, 10,000 groups", (bench_command){{"check", "small"}}, (bench_command){{"check", "large"}});
    compare("tocsin convert, 10,000 groups", (bench_command){{"convert", "small", "-o", "OUT"}},
            (bench_command){{"convert", "large", "-o", "OUT"}});
    compare("tocsin render, 10,000 plays in 100 s", (bench_command){{"render", "small.scene", "-o", "out.wav"}},
            (bench_command){{"render", "large.scene", "-o", "out.wav"}});
    compare("tocsin info, 10 minutes", (bench_command){{"info", "small.wav"}}, (bench_command){{"info", "large.wav"}});
    compare("tocsin cue add, 10 minutes", (bench_command){{"cue", "add", "small.wav", "--at", "1"}},
            (bench_command){{"cue", "add", "large.wav", "--at", "1"}});
    const char *game = getenv("TOCSIN_0AD");
    if (!game) {
        bench_skip("tocsin on all of 0 A.D.", "set TOCSIN_0AD to the public.zip of Debian's 0ad-data");
        return;
    }
    time_on_game("list", (bench_command){{"list", game}});
    time_on_game("check", (bench_command){{"check", game}});
    time_on_game("convert", (bench_command){{"convert", game, "-o", "OUT"}});
}

const bench_workload bench_commands[] = {
    {"commands", "each command, on inputs of two sizes", commands},
    {0},
};
