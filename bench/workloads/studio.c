/* What the studio adds to battle, on the threads of the game and the mixer. A socket asks what the page's Profile view
 * does, which is the most that a page asks for. */
#include "crowd.h"

#ifdef BENCH_HAVE_STUDIO

#include "tocsin/studio.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCKS_A_PULSE = 9, /* the page asks ten times a second */
    SETTLING_MS = 5,
    MOST_TRIES = 50,
};

typedef struct watched_battle {
    bench_stage *stage;
    tocsin_studio *studio;
    bool has_page;
    char response[1 << 18];
} watched_battle;

static int ask_for_pulse(const tocsin_studio *studio) {
    static const char body[] = "{\"voices\":true}";
    char *path = NULL;
    const long port = strtol(strrchr(tocsin_studio_address(studio), ':') + 1, &path, 10);
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int page = socket(AF_INET, SOCK_STREAM, 0);
    BENCH_REQUIRE(connect(page, (const struct sockaddr *)&address, sizeof address) == 0, "the studio does not listen");
    dprintf(page, "POST %sapi/pulse HTTP/1.1\r\nHost: 127.0.0.1:%ld\r\nContent-Length: %zu\r\n\r\n%s", path, port,
            strlen(body), body);
    return page;
}

/* False if the request came too late for the blocks that were timed. */
static bool take_pulse(watched_battle *battle, int page) {
    bool was_in_time = true;
    for (; poll(&(struct pollfd){page, POLLIN, 0}, 1, 200) == 0; was_in_time = false)
        bench_player_step(&battle->stage->players[0]);
    size_t length = 0;
    for (ssize_t count = 0; (count = read(page, battle->response + length, sizeof battle->response - 1 - length)) > 0;)
        length += (size_t)count;
    battle->response[length] = '\0';
    close(page);
    uint32_t voices = 0;
    for (const char *at = battle->response; (at = strstr(at, "\"is_virtual\":false")); at++)
        voices++;
    BENCH_REQUIRE(voices == battle->stage->crowd.desc.voices, "the page was told of %u voices", voices);
    return was_in_time;
}

/* Every side rests alike before its blocks, since a core that has slept is slower. */
static double round_of(void *state) {
    watched_battle *battle = state;
    const bench_crowd_desc *desc = &battle->stage->crowd.desc;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        const int page = battle->has_page ? ask_for_pulse(battle->studio) : -1;
        poll(NULL, 0, SETTLING_MS);
        const double began_ns = bench_now_ns();
        for (int block = 0; block < BLOCKS_A_PULSE; block++)
            bench_player_step(&battle->stage->players[0]);
        const double spent_ns = bench_now_ns() - began_ns;
        if (!battle->has_page || take_pulse(battle, page))
            return spent_ns / (BLOCKS_A_PULSE * (double)desc->block_frames * desc->voices);
    }
    bench_fail("the studio never took a request within %d ms", SETTLING_MS);
}

static void studio(void) {
    enum {
        ALONE,
        NO_PAGE,
        PAGE,
        SIDES
    };
    const bench_crowd_desc desc = bench_battle();
    watched_battle *battles = bench_allocate(SIDES, sizeof *battles);
    bench_side sides[SIDES];
    for (size_t i = 0; i < SIDES; i++) {
        battles[i].stage = bench_stage_open(&desc, false);
        bench_stage_check(battles[i].stage);
        battles[i].has_page = i == PAGE;
        if (i != ALONE)
            BENCH_OK(tocsin_studio_open(battles[i].stage->players[0].engine, NULL, &battles[i].studio));
        sides[i] = (bench_side){.round = round_of, .state = &battles[i]};
    }
    bench_race(sides, SIDES);
    bench_within("battle, studio with no page", "ns/voice/frame", sides[NO_PAGE].best_ns, "battle",
                 sides[ALONE].best_ns, 1.05);
    bench_within("battle, studio's page open", "ns/voice/frame", sides[PAGE].best_ns, "battle", sides[ALONE].best_ns,
                 1.05);
    for (size_t i = 0; i < SIDES; i++) {
        bench_stage_check(battles[i].stage);
        bench_stage_close(battles[i].stage);
    }
    free(battles);
}

#else

static void studio(void) {
    bench_skip("battle, studio's page open", "this build lacks the studio");
}

#endif

const bench_workload bench_studio[] = {
    {"studio", "battle while the studio's page is open", studio},
    {0},
};
