#include "support/support.h"
#include "tocsin/npc.h"

#define OK(call) assert_int_equal(call, TOCSIN_OK)
#define NOBODY ((tocsin_npc){0})
#define assert_reacts(npc, why, what, whom)                                                                            \
    do {                                                                                                               \
        assert_int_equal(intent_of(npc).reaction.cause, TOCSIN_NPC_CAUSE_##why);                                       \
        assert_int_equal(intent_of(npc).reaction.action, TOCSIN_NPC_##what);                                           \
        assert_int_equal(intent_of(npc).reaction.target.id, (whom).id);                                                \
    } while (0)
#define assert_state(npc, expected) assert_int_equal(intent_of(npc).state, TOCSIN_NPC_STATE_##expected)

static struct level {
    watcher watched;
    tocsin_npc_world *world;
    tocsin_npc_type monster, neutral;
    const tocsin_npc_intent *intents;
    size_t count;
    bool dark;         /* nothing is seen */
    tocsin_npc hidden; /* or only this one is not */
    bool (*script)(tocsin_npc npc, tocsin_npc_reaction *reaction);
} level;

static bool sees(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to) {
    (void)user, (void)viewer, (void)from, (void)to;
    return !level.dark && (!seen.id || seen.id != level.hidden.id);
}

static bool react(void *user, tocsin_npc npc, tocsin_npc_reaction *reaction) {
    (void)user;
    return !level.script || level.script(npc, reaction);
}

static int open_level(void **state) {
    (void)state;
    memset(&level, 0, sizeof level);
    level.monster = level.neutral = tocsin_npc_type_defaults();
    level.neutral.traits.group = TOCSIN_NPC_NEUTRAL;
    const tocsin_npc_world_desc desc = {.context = watch(&level.watched), .sees = sees, .react = react};
    return (int)tocsin_npc_world_create(&desc, &level.world);
}

static int close_level(void **state) {
    (void)state;
    tocsin_npc_world_destroy(level.world);
    return level.watched.live_blocks != 0;
}

static tocsin_npc add(const tocsin_npc_type *type, float x, float z) {
    tocsin_npc npc;
    OK(tocsin_npc_add(level.world, &(tocsin_npc_desc){.type = type, .pose.position = {x, 0, z}}, &npc));
    return npc;
}

static void move(tocsin_npc npc, float x, float z) {
    OK(tocsin_npc_move(level.world, npc, &(tocsin_npc_pose){.position = {x, 0, z}}));
}

static void command(tocsin_npc npc, tocsin_npc_action action) {
    OK(tocsin_npc_command(level.world, npc, action, NOBODY, (tocsin_vec3){0}));
}

static void fly(tocsin_npc shooter, float origin_x, float x, bool audible) {
    OK(tocsin_npc_projectile_flies(level.world,
                                   &(tocsin_npc_projectile){shooter, {origin_x, 0, 0}, {x, 0, 0}, audible}));
}

static void tick(uint32_t ms) {
    OK(tocsin_npc_tick(level.world, ms, &level.intents, &level.count));
}

static tocsin_npc_intent intent_of(tocsin_npc npc) {
    for (size_t i = 0; i < level.count; i++)
        if (level.intents[i].npc.id == npc.id)
            return level.intents[i];
    fail_msg("the NPC has no intent");
    return (tocsin_npc_intent){0};
}

static void relaxed_sight_is_half_of_alert_sight(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), guard = add(&level.monster, 1537, 0), player = add(NULL, 513, 0);
    command(guard, TOCSIN_NPC_WATCH);
    tick(50);
    assert_int_equal(level.count, 2);
    assert_state(ogre, RELAXED);
    assert_reacts(guard, ENEMY, ATTACK, player);
    move(player, 512, 0);
    tick(50);
    assert_state(ogre, ATTACK);
    assert_true(intent_of(ogre).changed);
    assert_reacts(guard, LOST, INVESTIGATE, player);
    assert_near(intent_of(guard).reaction.goal.x, 513, 0);
    tick(50);
    assert_false(intent_of(ogre).changed);
}

static void a_pack_goes_where_the_enemy_was_last_seen(void **state) {
    (void)state;
    const tocsin_npc pack[] = {add(&level.monster, 0, 0), add(&level.monster, 0, 100)}, player = add(NULL, 400, 0);
    tick(50);
    level.hidden = player;
    for (int i = 0; i < 3; i++) {
        tick(50);
        for (size_t k = 0; k < COUNT(pack); k++) {
            assert_reacts(pack[k], LOST, INVESTIGATE, player);
            assert_near(intent_of(pack[k]).reaction.goal.x, 400, 0);
        }
    }
}

static void attacks_the_closest_seen_and_keeps_to_it(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), distant = add(NULL, 400, 0), near = add(&level.neutral, 0, -300);
    add(&level.monster, 10, 0);
    level.hidden = add(NULL, 100, 0);
    tick(50);
    assert_reacts(ogre, ENEMY, ATTACK, near);
    move(distant, 200, 0);
    tick(50);
    assert_reacts(ogre, ENEMY, ATTACK, near);
    OK(tocsin_npc_hurt(level.world, ogre, near));
    tick(50);
    assert_reacts(ogre, ENEMY, ATTACK, distant);
}

static void pain_alerts_and_the_closest_pays(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), sniper = add(NULL, 900, 0), bystander = add(NULL, 0, 700);
    tick(50);
    assert_state(ogre, RELAXED);
    OK(tocsin_npc_hurt(level.world, ogre, sniper));
    tick(50);
    assert_reacts(ogre, ENEMY, ATTACK, bystander);
}

static void pain_makes_it_move_about_until_calm(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 1000, 0);
    OK(tocsin_npc_hurt(level.world, ogre, NOBODY));
    float last_x = 1000;
    for (int i = 0; i < 15; i++) {
        tick(1000);
        assert_reacts(ogre, PAIN, MOVE_ABOUT, NOBODY);
        assert_state(ogre, ALERT);
        const tocsin_vec3 goal = intent_of(ogre).reaction.goal;
        assert_true(hypotf(goal.x - 1000, goal.z) <= 128.01F && goal.x != last_x);
        move(ogre, last_x = goal.x, goal.z);
    }
    tick(1000);
    assert_reacts(ogre, CALM, REST, NOBODY);
}

static void neutrals_fight_monsters_and_whoever_struck_them(void **state) {
    (void)state;
    const tocsin_npc monk = add(&level.neutral, 0, 0), player = add(NULL, 100, 0), other = add(&level.neutral, 50, 0);
    OK(tocsin_npc_weapon_fired(level.world, player));
    tick(50);
    assert_state(monk, RELAXED);
    OK(tocsin_npc_hurt(level.world, monk, player));
    tick(50);
    assert_reacts(monk, ENEMY, ATTACK, player);
    OK(tocsin_npc_hurt(level.world, monk, other));
    tick(50);
    assert_reacts(monk, ENEMY, ATTACK, other);
    assert_reacts(other, FRIEND, INVESTIGATE, monk);

    /* The slot's next owner has done no harm. */
    OK(tocsin_npc_remove(level.world, other));
    OK(tocsin_npc_remove(level.world, player));
    add(NULL, 100, 0);
    tick(50);
    assert_reacts(monk, LOST, MOVE_ABOUT, other);
    const tocsin_npc ogre = add(&level.monster, 300, 0);
    tick(50);
    assert_reacts(monk, ENEMY, ATTACK, ogre);
}

static void monsters_forgive_monsters(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), other = add(&level.monster, 50, 0);
    OK(tocsin_npc_hurt(level.world, ogre, other));
    OK(tocsin_npc_weapon_fired(level.world, other));
    tick(50);
    assert_reacts(ogre, PAIN, MOVE_ABOUT, other);
}

static void investigates_friend_then_weapon_then_projectile(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), ally = add(&level.monster, 500, 0), player = add(NULL, 1200, 0);
    const tocsin_npc stranger = add(&level.monster, 0, 0);
    OK(tocsin_npc_move(level.world, stranger, &(tocsin_npc_pose){.position = {100, 0, 0}, .area = 7}));
    command(ally, TOCSIN_NPC_FOLLOW_PATH);
    fly(player, 2000, 100, false);
    tick(50);
    assert_reacts(ogre, PROJECTILE, INVESTIGATE, player);
    assert_near(intent_of(ogre).reaction.goal.x, 2000, 0);

    fly(player, 2000, 50, true);
    OK(tocsin_npc_weapon_fired(level.world, player));
    tick(50);
    assert_reacts(ogre, WEAPON, INVESTIGATE, player);
    assert_near(intent_of(ogre).reaction.goal.x, 1200, 0);
    fly(player, 2000, 50, true);
    command(ally, TOCSIN_NPC_WATCH);
    tick(50);
    assert_reacts(ogre, WEAPON, INVESTIGATE, player);
    assert_state(ally, ATTACK);

    for (int i = 0; i < 2; i++) {
        OK(tocsin_npc_weapon_fired(level.world, player));
        tick(50);
        assert_reacts(ogre, FRIEND, INVESTIGATE, ally);
        assert_near(intent_of(ogre).reaction.goal.x, 500, 0);
        assert_reacts(stranger, WEAPON, INVESTIGATE, player);
    }
}

static void hears_within_range_once_and_goes_there(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 1330), deaf = add(&level.monster, 0, -1331),
                     player = add(NULL, 0, 0);
    level.dark = true;
    OK(tocsin_npc_weapon_fired(level.world, player));
    OK(tocsin_npc_remove(level.world, player));
    tick(50);
    assert_reacts(ogre, WEAPON, INVESTIGATE, player);
    assert_state(deaf, RELAXED);
    move(deaf, 0, -100);
    move(ogre, 0, 40);
    tick(50);
    assert_reacts(ogre, ARRIVED, MOVE_ABOUT, player);
    assert_state(deaf, RELAXED);
}

static void a_projectile_is_seen_or_heard(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0);
    fly(NOBODY, 3000, 600, false);
    fly(NOBODY, 3000, 1400, true);
    fly(ogre, 0, 100, true);
    tick(50);
    level.dark = true;
    fly(NOBODY, 3000, 100, false);
    tick(50);
    assert_state(ogre, RELAXED);
    fly(NOBODY, 3000, 1300, true);
    tick(50);
    assert_reacts(ogre, PROJECTILE, INVESTIGATE, NOBODY);
}

static void a_path_is_left_alone(void **state) {
    (void)state;
    const tocsin_npc monk = add(&level.neutral, 0, 0), player = add(NULL, 100, 0);
    command(monk, TOCSIN_NPC_FOLLOW_PATH);
    OK(tocsin_npc_hurt(level.world, monk, player));
    OK(tocsin_npc_weapon_fired(level.world, player));
    fly(player, 100, 50, true);
    tick(60000);
    assert_reacts(monk, SCRIPT, FOLLOW_PATH, NOBODY);
    command(monk, TOCSIN_NPC_REST);
    tick(50);
    assert_reacts(monk, ENEMY, ATTACK, player);
}

static bool coward(tocsin_npc npc, tocsin_npc_reaction *reaction) {
    assert_int_equal(tocsin_npc_remove(level.world, npc), TOCSIN_ERROR_ARGUMENT);
    reaction->action = TOCSIN_NPC_INVESTIGATE;
    reaction->goal.x = -999;
    return reaction->cause == TOCSIN_NPC_CAUSE_ENEMY || reaction->cause == TOCSIN_NPC_CAUSE_PROJECTILE;
}

static void a_script_changes_or_refuses_reactions(void **state) {
    (void)state;
    const tocsin_npc ogre = add(&level.monster, 0, 0), player = add(NULL, 900, 0);
    level.script = coward;
    OK(tocsin_npc_hurt(level.world, ogre, player));
    OK(tocsin_npc_weapon_fired(level.world, player));
    tick(50);
    assert_state(ogre, RELAXED);
    OK(tocsin_npc_weapon_fired(level.world, player));
    fly(player, 900, 10, true);
    tick(50);
    assert_reacts(ogre, PROJECTILE, INVESTIGATE, player);
    tick(50);
    assert_reacts(ogre, ENEMY, INVESTIGATE, player);
    assert_near(intent_of(ogre).reaction.goal.x, -999, 0);
    assert_int_equal(intent_of(ogre).blow, TOCSIN_NPC_BLOW_NONE);
}

static void blows_come_from_the_turned_muzzle(void **state) {
    (void)state;
    level.neutral.traits.muzzle_ahead = 30;
    level.neutral.traits.muzzle_right = 10;
    level.neutral.traits.muzzle_up = 40;
    const tocsin_npc monk = add(&level.neutral, 0, 0), ogre = add(&level.monster, 200, 0);
    tick(50);
    assert_int_equal(intent_of(monk).blow, TOCSIN_NPC_BLOW_FAR);
    assert_int_equal(intent_of(ogre).blow, TOCSIN_NPC_BLOW_FAR);
    tocsin_vec3 muzzle = intent_of(monk).muzzle;
    assert_true(muzzle.x == 10 && muzzle.y == 40 && muzzle.z == -30);
    OK(tocsin_npc_move(level.world, monk, &(tocsin_npc_pose){.position = {160, 5, 0}, .facing = {3, 9, 0}}));
    tick(999);
    assert_int_equal(intent_of(monk).blow, TOCSIN_NPC_BLOW_NONE);
    muzzle = intent_of(monk).muzzle;
    assert_true(muzzle.x == 190 && muzzle.y == 45 && muzzle.z == 10);
    tick(1);
    assert_int_equal(intent_of(monk).blow, TOCSIN_NPC_BLOW_MELEE);
}

static uint32_t draw(uint32_t *seed, uint32_t count) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % count;
}

static void the_grid_agrees_with_looking_at_everyone(void **state) {
    enum {
        CROWD = 400
    };
    for (uint32_t round = 0, seed = 1; round < 12; round++) {
        tocsin_npc npcs[CROWD];
        double x[CROWD], z[CROWD], sight[CROWD];
        for (int i = 0; i < CROWD; i++) {
            tocsin_npc_type type = i % 2 ? level.monster : level.neutral;
            sight[i] = type.traits.sight_range = (float)(i < 2 && round % 2 ? 100000 : draw(&seed, 600));
            x[i] = (double)draw(&seed, 200 + 300 * round) - 1000;
            z[i] = (double)draw(&seed, 2000) - 1000;
            npcs[i] = add(&type, (float)x[i], (float)z[i]);
        }
        tick(50);
        for (int i = 0; i < CROWD; i++) {
            tocsin_npc closest = NOBODY;
            double least = INFINITY;
            for (int j = !(i % 2); j < CROWD; j += 2) {
                const double squared = pow(x[i] - x[j], 2) + pow(z[i] - z[j], 2);
                if (squared <= sight[i] * sight[i] / 4 && squared < least) {
                    least = squared;
                    closest = npcs[j];
                }
            }
            assert_int_equal(level.intents[i].reaction.target.id, closest.id);
        }
        assert_int_equal(close_level(state), 0);
        OK(open_level(state));
    }
}

static uint64_t fold(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x100000001B3U;
}

/* A failed call is made again, so one refused allocation must leave no trace in the result. */
#define INSIST(call) assert_true((call) == TOCSIN_OK || (call) == TOCSIN_OK)

static uint64_t hash_of_a_brawl(void) {
    enum {
        CROWD = 40
    };
    tocsin_npc npcs[CROWD];
    tocsin_npc_pose poses[CROWD] = {0};
    uint32_t seed = 5, causes = 0;
    uint64_t hash = 0;
    for (int i = 0; i < CROWD; i++) {
        poses[i].position.x = (float)draw(&seed, 9000);
        poses[i].position.z = (float)draw(&seed, 5000);
        const tocsin_npc_desc desc = {.type = i % 4 ? &level.monster : &level.neutral, .pose = poses[i]};
        INSIST(tocsin_npc_add(level.world, &desc, &npcs[i]));
    }
    for (int step = 0; step < 300; step++) {
        const tocsin_npc one = npcs[draw(&seed, CROWD)], other = npcs[draw(&seed, CROWD)];
        const tocsin_npc_projectile rocket = {one, poses[0].position, poses[step % CROWD].position, true};
        level.dark = step > 150;
        if (step < 100)
            INSIST(step % 3 == 0   ? tocsin_npc_hurt(level.world, one, other)
                   : step % 3 == 1 ? tocsin_npc_weapon_fired(level.world, one)
                                   : tocsin_npc_projectile_flies(level.world, &rocket));
        INSIST(tocsin_npc_tick(level.world, 200, &level.intents, &level.count));
        for (size_t i = 0; i < level.count; i++) {
            const tocsin_npc_reaction *now = &level.intents[i].reaction;
            uint32_t bits;
            memcpy(&bits, &now->goal.x, sizeof bits);
            hash = fold(fold(fold(hash, bits), now->target.id), now->action * 4 + level.intents[i].blow);
            causes |= 1U << now->cause;
            poses[i].position.x += (now->goal.x - poses[i].position.x) / 16;
            poses[i].position.z += (now->goal.z - poses[i].position.z) / 16;
            OK(tocsin_npc_move(level.world, npcs[i], &poses[i]));
        }
    }
    assert_int_equal(causes, (2U << TOCSIN_NPC_CAUSE_CALM) - 1);
    return hash;
}

static void a_brawl_is_the_same_everywhere_even_short_of_memory(void **state) {
    const uint64_t pinned = 0x73919747F1FB254EU;
    assert_int_equal(hash_of_a_brawl(), pinned);
    const long allocations = level.watched.allocations;
    for (long refused = 2; refused <= allocations; refused++) {
        assert_int_equal(close_level(state), 0);
        OK(open_level(state));
        level.watched.refuse_allocation = refused;
        assert_int_equal(hash_of_a_brawl(), pinned);
        assert_int_equal(level.watched.errors, 1);
    }
}

static void bad_calls_change_nothing(void **state) {
    (void)state;
    tocsin_npc ogre = add(&level.monster, 1e9F, -1e9F), none;
    tocsin_npc gone;
    OK(tocsin_npc_add(level.world, &(tocsin_npc_desc){.user = &level}, &gone));
    assert_ptr_equal(tocsin_npc_get_user(level.world, gone), &level);
    OK(tocsin_npc_remove(level.world, gone));
    assert_null(tocsin_npc_get_user(level.world, gone));
    OK(tocsin_npc_remove(level.world, gone));
    const tocsin_npc player = add(NULL, 1e9F, -1e9F);
    move(gone, 0, 0);
    assert_int_equal(tocsin_npc_move(level.world, player, &(tocsin_npc_pose){.position.y = NAN}),
                     TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_npc_command(level.world, ogre, TOCSIN_NPC_WATCH, NOBODY, (tocsin_vec3){INFINITY, 0, 0}),
                     TOCSIN_ERROR_ARGUMENT);
    level.monster.traits.hearing_range = -1;
    assert_int_equal(tocsin_npc_add(level.world, &(tocsin_npc_desc){.type = &level.monster}, &none),
                     TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(level.watched.errors, 3);
    tick(50);
    assert_int_equal(level.count, 1);
    assert_reacts(ogre, ENEMY, ATTACK, player);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(relaxed_sight_is_half_of_alert_sight),
        TEST(a_pack_goes_where_the_enemy_was_last_seen),
        TEST(attacks_the_closest_seen_and_keeps_to_it),
        TEST(pain_alerts_and_the_closest_pays),
        TEST(pain_makes_it_move_about_until_calm),
        TEST(neutrals_fight_monsters_and_whoever_struck_them),
        TEST(monsters_forgive_monsters),
        TEST(investigates_friend_then_weapon_then_projectile),
        TEST(hears_within_range_once_and_goes_there),
        TEST(a_projectile_is_seen_or_heard),
        TEST(a_path_is_left_alone),
        TEST(a_script_changes_or_refuses_reactions),
        TEST(blows_come_from_the_turned_muzzle),
        TEST(the_grid_agrees_with_looking_at_everyone),
        TEST(a_brawl_is_the_same_everywhere_even_short_of_memory),
        TEST(bad_calls_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
