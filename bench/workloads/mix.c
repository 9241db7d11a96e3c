/* What each mechanism of the mix adds to battle. */
#include "crowd.h"

#include "tocsin/tocsin.h"

#define HEAT "<parameter name='heat' smoothing='0.5'/>"

/* Keeps `heat` moving. */
static double heated_round(void *state) {
    bench_player *player = state;
    BENCH_OK(tocsin_set_parameter(player->engine, (tocsin_emitter){0}, "heat", (float)(player->frame % 96000) / 96000));
    return bench_player_round(player);
}

/* Times `changed` beside battle or a relative. `plain` may be NULL for battle itself. */
static void compare(const char *work, const bench_crowd_desc *changed, double (*round)(void *player),
                    const char *plain_name, const bench_crowd_desc *plain) {
    const bench_crowd_desc battle = bench_battle();
    bench_stage *stages[] = {bench_stage_open(changed, false), bench_stage_open(plain ? plain : &battle, false)};
    bench_side sides[] = {{round, stages[0]->players, 0}, {bench_player_round, stages[1]->players, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ns/voice/frame", sides[0].best_ns, plain_name, sides[1].best_ns, 0);
    for (size_t i = 0; i < BENCH_COUNT(stages); i++) {
        bench_stage_check(stages[i]);
        bench_stage_close(stages[i]);
    }
}

static bench_crowd_desc battle_with(const char *xml, const char *group_attributes) {
    bench_crowd_desc desc = bench_battle();
    desc.xml = xml;
    desc.group_attributes = group_attributes;
    return desc;
}

static double reading_round(void *state) {
    const bench_player *player = state;
    const uint32_t count = player->crowd->desc.emitters;
    float sum = 0;
    const double start_ns = bench_now_ns();
    for (uint32_t i = 0; i < count; i++) {
        tocsin_reading level;
        tocsin_get_parameter(player->engine, player->emitters[i], "level", &level);
        sum += level.value;
    }
    const double ns = (bench_now_ns() - start_ns) / count;
    BENCH_REQUIRE(sum > 0.05F * (float)count, "the emitters have no levels");
    return ns;
}

static void levels(void) {
    bench_crowd_desc desc = battle_with("<parameter name='level' level_of='effects'/>", "");
    compare("battle, with its bus's level followed", &desc, bench_player_round, "battle", NULL);
    desc.xml = "<parameter name='level' level_of='effects' per='emitter'/>";
    compare("battle, with each emitter's level followed", &desc, bench_player_round, "battle", NULL);

    bench_stage *stage = bench_stage_open(&desc, false);
    bench_stage_check(stage);
    bench_side side = {reading_round, stage->players, 0};
    bench_race(&side, 1);
    bench_at_most("reading the level of one emitter of 256", "ns", side.best_ns, 0);
    bench_stage_close(stage);
}

static double night_round(void *state) {
    BENCH_OK(tocsin_set_night_mode(((bench_player *)state)->engine, true));
    return heated_round(state);
}

static void mastering(void) {
    bench_crowd_desc desc = battle_with("<bus name='master'><limiter ceiling='-1dB'/></bus>", "");
    compare("battle, under a true-peak ceiling", &desc, bench_player_round, "battle", NULL);

    /* Battle peaks at about -8 dB, so this limiter never lets go. */
    desc.xml = "<bus name='master'><limiter ceiling='-14dB'/></bus>";
    desc.level_tolerance_db = 8;
    compare("battle, held down to a true peak", &desc, bench_player_round, "battle", NULL);

    desc.xml = HEAT "<bus name='master'><night_mode amount_by='heat 0:0.5 1:1'/></bus>";
    compare("battle at night, on a curve", &desc, night_round, "battle", NULL);
}

static void routing(void) {
    bench_crowd_desc desc =
        battle_with(HEAT "<bus name='effects' gain_by='heat 0:0.97 1:1' low_pass_by='heat 0:9000 1:18000'/>", "");
    compare("battle, with its bus on curves", &desc, heated_round, "battle", NULL);

    const bench_crowd_desc plain = battle_with("<bus name='side'/>", "send='side:0.01'");
    desc = battle_with(
        HEAT "<bus name='side'/><class name='sent'><send bus='side' gain='0.01' gain_by='heat 0:0.5 1:1'/></class>",
        "class='sent'");
    compare("battle, each voice's send on a curve", &desc, heated_round, "plain sends", &plain);

    desc = battle_with("", "centre='0.5' lfe='0.5'");
    compare("battle, with centre and lfe", &desc, bench_player_round, "battle", NULL);
}

const bench_workload bench_mix[] = {
    {"levels", "battle with parameters that follow the levels of a bus and of emitters", levels},
    {"mastering", "battle under the true-peak limiter, and at night", mastering},
    {"routing", "battle with a bus and sends on curves, and with centre and lfe", routing},
    {0},
};
