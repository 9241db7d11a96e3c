#include "bench.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define BENCH_TOPIC(name) extern const bench_workload bench_##name[];
#include "topics.inc"
#undef BENCH_TOPIC

static const bench_workload *const topics[] = {
#define BENCH_TOPIC(name) bench_##name,
#include "topics.inc"
#undef BENCH_TOPIC
};

#define FOLDER_VARIABLE "TOCSIN_BENCH_FOLDER"

const char *bench_folder(void) {
    return getenv(FOLDER_VARIABLE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool run(const bench_workload *workload) {
    char folder[] = TOCSIN_BUILD_DIR "/bench-XXXXXX";
    if (!mkdtemp(folder) || setenv(FOLDER_VARIABLE, folder, 1) != 0) {
        perror(folder);
        return false;
    }
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        workload->run();
        exit(0);
    }
    int status = 0;
    const bool passed = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    if (!passed)
        printf("%-44s FAILED\n", workload->name);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed;
}

/* The workloads of all topics as one list. NULL past its end. */
static const bench_workload *workload_at(size_t index) {
    for (size_t topic = 0; topic < BENCH_COUNT(topics); topic++)
        for (const bench_workload *workload = topics[topic]; workload->name; workload++)
            if (index-- == 0)
                return workload;
    return NULL;
}

static const bench_workload *workload_named(const char *name) {
    for (size_t i = 0; workload_at(i); i++)
        if (strcmp(workload_at(i)->name, name) == 0)
            return workload_at(i);
    return NULL;
}

static void print_usage(FILE *file) {
    fputs("usage: tocsin_bench [WORKLOAD...]\n\nWith none, it runs them all:\n", file);
    for (size_t i = 0; workload_at(i); i++)
        fprintf(file, "  %-18s %s\n", workload_at(i)->name, workload_at(i)->summary);
    fputs("\nTOCSIN_OPENAL         a libopenal to compare with, beside the system's\n"
          "TOCSIN_BENCH_SECONDS  how long to time each comparison; 1\n"
          "TOCSIN_BENCH_KERNELS  the kernels of the mixing workloads, such as avx2; the best\n",
          file);
}

int main(int argument_count, char **arguments) {
    for (int i = 1; i < argument_count; i++) {
        if (strcmp(arguments[i], "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (!workload_named(arguments[i])) {
            fprintf(stderr, "tocsin_bench: there is no workload named %s\n", arguments[i]);
            print_usage(stderr);
            return 2;
        }
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%-44s %10s %-14s %-20s %10s %7s %9s\n", "Work", "Tocsin", "Unit", "Against", "Theirs", "Ratio", "Target");
    bool passed = true;
    for (int i = 1; i < argument_count; i++)
        passed &= run(workload_named(arguments[i]));
    for (size_t i = 0; argument_count == 1 && workload_at(i); i++)
        passed &= run(workload_at(i));
    return passed ? 0 : 1;
}
