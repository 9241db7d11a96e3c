#include "bank/bank.h"
#include "support/support.h"
#include "tocsin/npc.h"

#define OK(call) assert_int_equal(call, TOCSIN_OK)
#define OGRE "models/npc/ogre/"

static watcher watched;
static tocsin_context context;
static tocsin_bank *bank;
static const char *game;

/* Row N has 10 frames from 100 N, of which the last 4 loop. Row 11 runs backwards. */
static const char *rows(int count, const char *line_end) {
    static char text[4096];
    int at = 0;
    for (int row = 1; row <= count; row++)
        at += sprintf(text + at, "%d\t%d 4 20// row %d%s", 100 * row, row == 11 ? -10 : 10, row, line_end);
    return text;
}

static int make_game(void **state) {
    (void)state;
    static const int16_t samples[64] = {1000};
    memset(&watched, 0, sizeof watched);
    context = watch(&watched);
    bank = NULL;
    game = make_folder();
    write_text(game, OGRE "animations.txt", rows(14, "\n"));
    write_wav(game, "sound/step.wav", 22050, 1, samples, COUNT(samples));
    return 0;
}

static int end_game(void **state) {
    (void)state;
    tocsin_bank_release(bank);
    return watched.live_blocks != 0;
}

static tocsin_result load(const char *folder) {
    tocsin_bank *base = bank;
    watched.text[0] = '\0';
    const tocsin_result result = tocsin_bank_load(&context, base, &(tocsin_source_desc){.path = folder}, &bank);
    tocsin_bank_release(base);
    assert_non_null(bank);
    return result;
}

static void reads_a_type(void **state) {
    (void)state;
    write_text(game, OGRE "animations.txt", text_of("\xEF\xBB\xBF/* ogre */\r\n\r\n%s5 1 0 0", rows(23, "\r\n")));
    write_text(
        game, OGRE "NPC.txt",
        "Group \"Neutral\"\r\nmuzzle 30 -8.5 40\nsight 1 hearing 2\nfriends 3\nroam 4\nreach 5\nattack 6\npatience 7");
    OK(load(game));
    tocsin_npc_type type;
    OK(tocsin_npc_type_load(&context, bank, "Ogre", &type));
    const tocsin_npc_traits *its = &type.traits;
    assert_true(its->group == TOCSIN_NPC_NEUTRAL && its->muzzle_ahead == 30 && its->muzzle_right == -8.5F &&
                its->muzzle_up == 40 && its->sight_range == 1 && its->hearing_range == 2 && its->friend_range == 3 &&
                its->roam_range == 4 && its->reach == 5 && its->attack_ms == 6 && its->patience_ms == 7);
    assert_int_equal(type.animation_count, 24);

    static const uint32_t steps[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 6, 7, 8, 9, 6};
    for (uint64_t i = 0; i < COUNT(steps); i++) {
        const tocsin_npc_frame walk = tocsin_npc_frame_at(&type.animations[8], 50 * i + 49);
        const tocsin_npc_frame back = tocsin_npc_frame_at(&type.animations[10], 50 * i);
        assert_true(walk.step == steps[i] && back.step == steps[i] && !walk.finished);
        assert_int_equal(walk.model_frame, 900 + steps[i]);
        assert_int_equal(back.model_frame, 1109 - steps[i]);
    }
    assert_false(tocsin_npc_frame_at(&type.animations[23], 999).finished);
    assert_true(tocsin_npc_frame_at(&type.animations[23], 1000).finished);
    assert_int_equal(tocsin_npc_frame_at(&type.animations[23], UINT64_MAX).model_frame, 5);
}

static void check_refused(const char *file, const char *text, const char *message) {
    write_text(game, text_of(OGRE "%s", file), text);
    load(game);
    watched.text[0] = '\0';
    tocsin_npc_type type = {.animation_count = 99};
    assert_int_equal(tocsin_npc_type_load(&context, bank, "ogre", &type), TOCSIN_ERROR_DATA);
    assert_contains(watched.text, text_of("%s:%s", file, message));
    assert_int_equal(type.animation_count, 99);
}

static void names_each_mistake_in_a_type(void **state) {
    (void)state;
    check_refused("npc.txt", "\nsihgt 5", "2:1: error: expected group, muzzle, sight");
    check_refused("npc.txt", "group hero", "1:7: error: expected monster or neutral, not \"hero\"");
    check_refused("npc.txt", "muzzle 1 2\nsight 5", "1:10: error: the line ends where the distance up should be");
    check_refused("npc.txt", "sight 0,5", "1:7: error: expected a distance");
    check_refused("animations.txt", rows(13, "\n"), "14:1: error: a type needs 14 animations, and this has 13");
    check_refused("animations.txt", rows(25, "\n"), "25:1: error: a type has at most 24");
    check_refused("animations.txt", "0 5 0\n5 5 0 20", "1:5: error: the line ends where the frames a second");
    check_refused("animations.txt", "0 5.5 0 20", "1:3: error: expected the count of frames (a whole number");
    check_refused("animations.txt", "/* 0 5 0 20", "1:1: error: this comment is never closed");
    tocsin_npc_type type;
    assert_int_equal(tocsin_npc_type_load(&context, bank, "troll", &type), TOCSIN_ERROR_NOT_FOUND);
    assert_contains(watched.text, "models/npc/troll/animations.txt");
}

static const tocsin_animation *animation(const char *name, uint32_t mark_count) {
    const tocsin_animation *found = tocsin_bank_find_animation(bank, name);
    assert_non_null(found);
    assert_int_equal(found->mark_count, mark_count);
    return found;
}

static void sounds_become_marks(void **state) {
    (void)state;
    write_text(game, "sound/scripts/filelist.txt", "ogre.sound");
    write_text(game, "sound/scripts/ogre.sound", "roar { sound sound/step.wav voice }");
    write_text(
        game, OGRE "sounds.txt",
        "9 3 sound/step.wav\r\n9 8 \"Sound\\Step.wav\"\r\n11 2 sound/step.wav\n4 0 roar\n-1\n1 0 sound/step.wav");
    OK(load(game));
    assert_string_equal(watched.text, "");
    const tocsin_animation *walk = animation("npc/ogre/9", 2);
    assert_true(walk->frames == 10 && walk->frames_per_second == 20 && walk->picks_one);
    assert_true(walk->marks[0].frame == 3 && walk->marks[1].frame == 8);
    const tocsin_group *step = walk->marks[0].group;
    assert_ptr_equal(step, walk->marks[1].group);
    assert_string_equal(step->layers[0].choices[0].file->path, "sound/step.wav");
    assert_string_equal(step->properties->channel->name, "body");
    assert_near(step->properties->far_distance, 1330, 0);
    assert_int_equal(animation("npc/ogre/11", 1)->marks[0].frame, 7);
    assert_string_equal(animation("npc/ogre/4", 1)->marks[0].group->name, "roar");
    animation("npc/ogre/1", 0);
}

static void a_mod_replaces_the_sounds_and_bad_lines_cost_only_themselves(void **state) {
    (void)state;
    const char *mod = make_folder();
    write_text(game, OGRE "sounds.txt", "1 0 sound/step.wav");
    write_text(mod, OGRE "sounds.txt",
               "15 0 sound/step.wav\n9 10 sound/step.wav\n9 1\n9 2 sound/step.wav\n2 0 gone.wav");
    OK(load(game));
    assert_int_equal(load(mod), TOCSIN_ERROR_DATA);
    assert_contains(watched.text, "sounds.txt:1:1: error: expected the animation (a whole number from 1 to 14)");
    assert_contains(watched.text, "sounds.txt:2:3: error: expected the frame within the animation");
    assert_contains(watched.text, "sounds.txt:3:3: error: the line ends where the sound should be");
    assert_contains(watched.text, "gone.wav");
    assert_int_equal(animation("npc/ogre/9", 1)->marks[0].frame, 2);
    animation("npc/ogre/1", 0);
}

static tocsin_npc_world *make_world(void) {
    tocsin_npc_world *world;
    OK(tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = context, .bank = bank}, &world));
    return world;
}

static const char *skin_of(const tocsin_npc_world *world, tocsin_npc npc) {
    size_t count;
    const tocsin_npc_surface *surfaces = tocsin_npc_get_skin(world, npc, &count);
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = text_of("%s%s%s=%s", text, i ? ";" : "", surfaces[i].object, surfaces[i].texture);
    return text;
}

static void each_npc_has_its_own_skin(void **state) {
    (void)state;
    write_text(game, OGRE "red.skin",
               "body,red.tga\r\ntag_head,\r\nTag_gun\r\n\r\n// axe\r\n axe , \"old axe\"\r\nbody,b");
    write_text(game, OGRE "blue.skin", "\xEF\xBB\xBF\"body\",\"blue.tga\"");
    write_text(game, OGRE "bad.skin", "body,a.tga\naxe\nhead,b.tga");
    OK(load(game));
    tocsin_npc_type type;
    OK(tocsin_npc_type_load(&context, bank, "ogre", &type));
    tocsin_npc_world *world = make_world();
    tocsin_npc one, other;
    OK(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type, .skin = "Red"}, &one));
    OK(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type}, &other));
    assert_string_equal(skin_of(world, one), "body=red.tga;axe=old axe;body=b");
    assert_null(tocsin_npc_get_texture(world, other, "body"));
    OK(tocsin_npc_set_skin(world, other, "blue.skin"));
    assert_string_equal(tocsin_npc_get_texture(world, one, "BODY"), "red.tga");

    assert_int_equal(tocsin_npc_set_skin(world, other, "bad"), TOCSIN_ERROR_DATA);
    assert_contains(watched.text, "bad.skin:2:1: error: a line of a skin is object,texture");
    assert_int_equal(tocsin_npc_set_skin(world, other, "green"), TOCSIN_ERROR_NOT_FOUND);
    assert_string_equal(skin_of(world, other), "body=blue.tga");
    OK(tocsin_npc_set_skin(world, other, NULL));
    assert_string_equal(skin_of(world, other), "");
    tocsin_npc_world_destroy(world);

    for (long refused = 1, fails = 1; fails; refused++) {
        world = make_world();
        OK(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type}, &one));
        watched.refuse_allocation = watched.allocations + refused;
        fails = tocsin_npc_set_skin(world, one, "red") == TOCSIN_ERROR_MEMORY;
        watched.refuse_allocation = 0;
        assert_string_equal(skin_of(world, one), fails ? "" : "body=red.tga;axe=old axe;body=b");
        tocsin_npc_world_destroy(world);
    }
}

static void the_corpus_reads_as_expected(void **state) {
    (void)state;
    char *table = read_file(corpus_path("scripts/expected-models.tsv"), NULL);
    load(corpus_path("scripts/made/baseq3"));
    load(corpus_path("scripts/openarena/baseoa"));
    tocsin_npc_type type;
    OK(tocsin_npc_type_load(&context, bank, "ogre", &type));
    const char *values = "";
    for (uint32_t i = 0; i < type.animation_count; i++) {
        const tocsin_npc_animation *row = &type.animations[i];
        values = text_of("%s%s%u,%s%u,%u,%g", values, i ? ";" : "", row->first_frame, row->backwards ? "-" : "",
                         row->frames, row->looping_frames, row->frames_per_second);
    }
    assert_contains(table, text_of("animations.txt\t16\t%s\n", values));
    animation("npc/ogre/9", 2);

    tocsin_npc_world *world = make_world();
    tocsin_npc npc;
    OK(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type}, &npc));
    int skins = 0;
    for (char *line = strtok(table, "\n"); line; line = strtok(NULL, "\n")) {
        if (!strstr(line, ".skin\t"))
            continue;
        const char *path = strstr(line, "models/");
        OK(tocsin_npc_set_skin(world, npc, text_of("%.*s", (int)strcspn(path, "\t"), path)));
        assert_string_equal(skin_of(world, npc), strrchr(line, '\t') + 1);
        skins++;
    }
    assert_int_equal(skins, 8);
    tocsin_npc_world_destroy(world);
    free(table);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_game, end_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reads_a_type),
        TEST(names_each_mistake_in_a_type),
        TEST(sounds_become_marks),
        TEST(a_mod_replaces_the_sounds_and_bad_lines_cost_only_themselves),
        TEST(each_npc_has_its_own_skin),
        TEST(the_corpus_reads_as_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
