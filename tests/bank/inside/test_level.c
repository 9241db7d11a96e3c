/* Rooms and portals as definitions: what is read, what is reported, what banks share, and what `check` finds. */
#include "bank/banks.h"
#include "bank/rooms.h"
#include "tocsin/rooms.h"

#define CAVE "<room name='cave' box='-10 0 -12 10 5 -2'/>"
#define MOUTH "<portal name='mouth' box='7 0 -2.2 9 3 -1.8'/>"

static const tocsin_written_level *level(void) {
    assert_non_null(tocsin_bank_level(bank));
    return tocsin_bank_level(bank);
}

static const tocsin_room *room(const char *name) {
    assert_int_not_equal(tocsin_find_room(level(), name), TOCSIN_NOT_IN_LEVEL);
    return &level()->rooms[tocsin_find_room(level(), name)];
}

static const char *room_at(float x, float y, float z) {
    return level()->rooms[tocsin_level_room_at(level()->shape, (tocsin_vec3){x, y, z})].name;
}

/* In the order of their indices. */
static const char *sides_of(const char *portal) {
    const uint32_t *sides = tocsin_level_portal_rooms(level()->shape, tocsin_find_portal(level(), portal));
    return text_of("%s|%s", level()->rooms[TOCSIN_MIN(sides[0], sides[1])].name,
                   level()->rooms[TOCSIN_MAX(sides[0], sides[1])].name);
}

static void a_bank_without_rooms_has_no_level(void **state) {
    (void)state;
    assert_int_equal(load("<group name='a'><file>a</file></group>", "a.wav"), TOCSIN_OK);
    assert_null(tocsin_bank_level(bank));
    assert_int_equal(tocsin_find_room(NULL, "outside"), TOCSIN_NOT_IN_LEVEL);
}

static void each_kind_of_reverb_and_ambience_is_linked(void **state) {
    (void)state;
    assert_int_equal(load("<bus name='hall'><reverb/></bus><group name='drips'><file>a</file></group>"
                          "<room name='plain' absorption='0.5'/><room name='dry' reverb='none' ambience='none'/>"
                          "<room name='preset' reverb='Cave' ambience='drips'/>"
                          "<room name='own' reverb='hall' ambience='a'/>",
                          "a.wav"),
                     TOCSIN_OK);
    assert_ptr_equal(room("outside"), level()->rooms);
    assert_int_equal(room("outside")->reverb, TOCSIN_REVERB_NONE);
    assert_int_equal(room("plain")->reverb, TOCSIN_REVERB_BY_SIZE);
    assert_near(room("plain")->absorption, 0.5, 0);
    assert_near(room("dry")->absorption, 0.2, 1e-7);
    assert_int_equal(room("dry")->reverb, TOCSIN_REVERB_NONE);
    assert_null(room("dry")->ambience);
    assert_int_equal(room("preset")->reverb, TOCSIN_REVERB_PRESET);
    assert_near(room("preset")->preset[0], 3.2, 1e-6);
    assert_ptr_equal(room("preset")->ambience, tocsin_bank_find_group(bank, "drips"));
    assert_int_equal(room("OWN")->reverb, TOCSIN_REVERB_BUS);
    assert_string_equal(room("own")->bus->name, "hall");
    assert_string_equal(room("own")->ambience->name, "a.wav");
}

static void outside_may_be_written_anywhere(void **state) {
    (void)state;
    assert_int_equal(load(CAVE "<room name='Outside' reverb='forest'/>" MOUTH, ""), TOCSIN_OK);
    assert_int_equal(level()->room_count, 2);
    assert_int_equal(level()->rooms[TOCSIN_OUTSIDE].reverb, TOCSIN_REVERB_PRESET);
    assert_string_equal(sides_of("mouth"), "Outside|cave");
}

static void a_room_may_have_several_boxes(void **state) {
    (void)state;
    assert_int_equal(load("<room name='a' box='0 0 0 1 1 1, 2 0 0 3 1 1; 4 0 0 5 1 1 7 1 1 6 0 0'>"
                          "<box>8 0 0 9 1 1</box></room>",
                          ""),
                     TOCSIN_OK);
    for (int x = 0; x < 10; x++)
        assert_string_equal(room_at((float)x + 0.5F, 0.5F, 0.5F), x % 2 ? "outside" : "a");
}

static void one_angle_turns_about_y_or_in_a_flat_game_about_z(void **state) {
    (void)state;
    assert_int_equal(load("<room name='a' box='-5 0 -1 5 1 1' turn='90'/>", ""), TOCSIN_OK);
    assert_string_equal(room_at(0, 0.5F, 4), "a");
    assert_string_equal(room_at(4, 0.5F, 0), "outside");
    assert_int_equal(load("<room name='a' box='-5 -1 0 5 1 0' turn='45'/>", ""), TOCSIN_OK);
    assert_string_equal(room_at(3, 3, 0), "a");
    assert_string_equal(room_at(3, -3, 0), "outside");
    assert_int_equal(load("<room name='a' box='-1 -5 -1 1 5 1' turn='90 0 0'/>", ""), TOCSIN_OK);
    assert_string_equal(room_at(0, 0, 4), "a");
}

/* An L within a square about the origin. A quarter turn about y takes +x to -z, and +z to +x. */
static void a_room_turns_as_a_whole_but_for_a_box_with_its_own_turn(void **state) {
    (void)state;
    assert_int_equal(load("<room name='a' box='-5 0 -5 5 1 -3' turn='90'><box>3 0 -5 5 1 5</box>"
                          "<box turn='0'>20 0 0 30 1 1</box></room>",
                          ""),
                     TOCSIN_OK);
    assert_string_equal(room_at(-4, 0.5F, 4), "a");
    assert_string_equal(room_at(4, 0.5F, -4), "a");
    assert_string_equal(room_at(4, 0.5F, 4), "outside");
    assert_string_equal(room_at(0, 0.5F, 0), "outside");
    assert_string_equal(room_at(29, 0.5F, 0.5F), "a");
}

static void each_mistake_has_its_line_and_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<room name='a' box='0 0 0 1 1'/>", "a box is two opposite corners"},
        {"<room name='a' box='0 0 0 1,5 1 1'/>", "a box is two opposite corners"},
        {"<room name='a' box='0 0 0 1 1 1 2'/>", "a box is two opposite corners"},
        {"<room name='a' box='0 0 0 1 1 1e10'/>", "no number past 1e+09"},
        {"<room name='a'><box/></room>", "a box is two opposite corners"},
        {"<room name='a' box='0 0 0 1 1 1' turn='1 2'/>", "turn takes one angle in degrees, or three"},
        {"<room name='a' reverb='cathedrall'/>", "did you mean \"cathedral\"?"},
        {"<bus name='echoes'/><room name='a' reverb='echos'/>", "did you mean \"echoes\"?"},
        {"<group name='drips'/><room name='a' ambience='drip'/>", "did you mean \"drips\"?"},
        {"<room name='a' absorption='0'/>", "absorption must be from 0.01 to 1"},
        {"<room name='a' wall_gain='-30'/>", "did you mean \"-30dB\"?"},
        {"<room name='outside' box='0 0 0 1 1 1'/>", "takes no box"},
        {"<portal name='p'/>", "needs a `box`"},
        {"<portal name='p' box='0 0 0 1 1 1 0 0 0 2 2 2'/>", "has several boxes"},
        {"<portal name='p' box='0 0 0 1 1 1' open='2'/>", "open must be from 0 to 1"},
        {"<portal name='p' box='0 0 0 1 1 1' rooms='cave'/>", "the names of two rooms"},
        {"<portal name='p' box='0 0 0 1 1 1' rooms='outside cav'/>", "no room \"cav\"; did you mean \"cave\"?"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(load(text_of(CAVE MOUTH "\n%s", cases[i][0]), ""), TOCSIN_ERROR_DATA);
        assert_contains(heard.text, "s.xml:2:");
        assert_contains(heard.text, cases[i][1]);
        assert_int_equal(heard.errors, 1);
        assert_string_equal(sides_of("mouth"), "outside|cave");
    }
}

static void boxes_past_the_limit_are_left_out(void **state) {
    (void)state;
    char *boxes = repeated("<box>%d 0 0 %d 1 1</box>", TOCSIN_MAX_ROOM_BOXES + 1), *body = malloc(strlen(boxes) + 64);
    sprintf(body, "<room name='a'>%s</room>", boxes);
    assert_int_equal(load(body, ""), TOCSIN_ERROR_DATA);
    free(boxes);
    free(body);
    assert_contains(heard.text, "at most 256 boxes");
    assert_string_equal(room_at(255.5F, 0.5F, 0.5F), "a");
    assert_string_equal(room_at(256.5F, 0.5F, 0.5F), "outside");
}

static void only_a_change_of_shape_builds_the_shape_again(void **state) {
    (void)state;
    static const char with_sounds[] = "<room name='cave' box='-10 0 -12 10 5 -2' reverb='hall' ambience='drips'/>" MOUTH
                                      "<group name='drips'><file>a</file></group>";
    assert_int_equal(load(with_sounds, "a.wav"), TOCSIN_OK);
    tocsin_bank *first = tocsin_bank_retain(bank);
    const tocsin_written_level *before = level();
    assert_int_equal(load_named("other", "<group name='other'/>", ""), TOCSIN_OK);
    assert_ptr_equal(level(), before);

    assert_int_equal(load_named("mod", "<group name='drips' gain='0.5'><file>a</file></group>", ""), TOCSIN_OK);
    assert_ptr_equal(room("cave")->ambience, tocsin_bank_find_group(bank, "drips"));
    assert_int_equal(load_named("mix", "<bus name='hall'/>", ""), TOCSIN_OK);
    assert_int_equal(room("cave")->reverb, TOCSIN_REVERB_BUS);
    assert_int_equal(load_named("m", CAVE MOUTH, "a.wav"), TOCSIN_OK);
    assert_int_equal(room("cave")->reverb, TOCSIN_REVERB_BY_SIZE);
    assert_ptr_equal(level()->shape, before->shape);

    assert_int_equal(load_named("mod", "<room name='cave' box='-10 0 -20 10 5 -2'/>", ""), TOCSIN_OK);
    assert_ptr_not_equal(level()->shape, before->shape);
    tocsin_bank_release(first);
    assert_string_equal(room_at(0, 1, -15), "cave");
}

static void a_portal_finds_a_room_that_a_later_source_brings(void **state) {
    (void)state;
    assert_int_equal(load(CAVE "<portal name='p' box='0 0 0 1 1 0' rooms='cave \"deep pit\"'/>", ""),
                     TOCSIN_ERROR_DATA);
    assert_int_equal(load_named("pit", "<room name='deep pit'/>", ""), TOCSIN_OK);
    assert_string_equal(sides_of("p"), "cave|deep pit");
}

static void check(const char *body) {
    assert_int_equal(load(body, ""), TOCSIN_OK);
    const tocsin_context context = heard_context();
    assert_int_equal(tocsin_bank_check(&context, bank, NULL, NULL), TOCSIN_OK);
}

#define ISLAND                                                                                                         \
    "<room name='a' box='50 0 0 60 3 5'/>\n<room name='b' box='60 0 0 70 3 5'/>"                                       \
    "<portal name='ab' box='59.9 0 1 60.1 2 2'/>"

static void check_finds_what_is_not_joined(void **state) {
    (void)state;
    check(CAVE "<portal name='mouth' box='7 0 -2.2 9 3 -1.8' open='0'/>");
    assert_string_equal(heard.text, "");
    check(ISLAND);
    assert_string_equal(heard.text, "");

    check(CAVE MOUTH "\n<portal name='lost' box='0 0 20 1 2 20.2'/>\n<room name='vault' box='30 0 0 35 3 5'/>\n" ISLAND
                     "\n<portal name='same' box='0 0 0 1 1 0' rooms='cave cave'/>");
    assert_contains(heard.text, "s.xml:2:1: warning: the portal \"lost\" joins nothing: the room \"outside\" lies on");
    assert_contains(heard.text, "s.xml:3:1: warning: the room \"vault\" has no way in: no portal leads to it");
    assert_contains(heard.text, "s.xml:4:1: warning: the room \"a\" has no way in: none of its portals leads from");
    assert_contains(heard.text, "s.xml:5:1: warning: the room \"b\" has no way in");
    assert_contains(heard.text, "s.xml:6:1: warning: the portal \"same\" joins nothing");
    assert_int_equal(heard.warnings, 5);

    check("<room name='cave' box='-10 0 -12 10 5 -2' reverb='cave' absorption='0.3'/>" MOUTH);
    assert_contains(heard.text, "absorption does nothing");
}

static tocsin_result define_level(const tocsin_room_desc *rooms, size_t room_count, const tocsin_portal_desc *portal) {
    drop_bank(NULL);
    heard.text[0] = '\0';
    const tocsin_context context = heard_context();
    tocsin_level_desc desc = tocsin_level_defaults();
    desc.rooms = rooms;
    desc.room_count = room_count;
    desc.portals = portal;
    desc.portal_count = portal != NULL;
    return tocsin_bank_define_level(&context, NULL, "floor", &desc, &bank);
}

static void structs_give_the_level_that_the_xml_does(void **state) {
    (void)state;
    assert_int_equal(load("<room name='Tom&apos;s &lt;den>' box='0.1 0 0 4 3 4' wall_gain='0.25' wall_low_pass='900'"
                          " absorption='0.4'><box turn='1 2 3'>4 0 0 9 3 2</box></room>"
                          "<room name='a \"b\"' reverb='plate'/>"
                          "<portal name='p' box='0 0 1 0 2 2' turn='5' open='0.5'"
                          " rooms='&quot;Tom&apos;s &lt;den>&quot; &apos;a \"b\"&apos;'/>",
                          ""),
                     TOCSIN_OK);
    const uint64_t fingerprint = level()->layout->fingerprint;
    const tocsin_turned_box boxes[] = {{.corner = {0.1F, 0, 0}, .opposite = {4, 3, 4}},
                                       {{4, 0, 0}, {9, 3, 2}, {1, 2, 3}}};
    tocsin_room_desc rooms[] = {tocsin_room_defaults(), tocsin_room_defaults()};
    rooms[0].name = "Tom's <den>";
    rooms[0].boxes = boxes;
    rooms[0].box_count = COUNT(boxes);
    rooms[0].wall_gain = 0.25F;
    rooms[0].wall_low_pass_hz = 900;
    rooms[0].absorption = 0.4F;
    rooms[1].name = "a \"b\"";
    rooms[1].reverb = "plate";
    tocsin_portal_desc portal = tocsin_portal_defaults();
    portal.name = "p";
    portal.box = (tocsin_turned_box){{0, 0, 1}, {0, 2, 2}, {0, 5, 0}};
    portal.openness = 0.5F;
    portal.rooms[0] = rooms[0].name;
    portal.rooms[1] = rooms[1].name;
    assert_int_equal(define_level(rooms, 2, &portal), TOCSIN_OK);
    assert_true(level()->layout->fingerprint == fingerprint);
    assert_near(room(rooms[0].name)->absorption, 0.4F, 0);
    assert_int_equal(room(rooms[1].name)->reverb, TOCSIN_REVERB_PRESET);
    assert_near(level()->portals->openness, 0.5, 0);

    portal.box.corner.x = NAN;
    assert_int_equal(define_level(rooms, 2, &portal), TOCSIN_ERROR_DATA);
    assert_contains(heard.text, ":3:");
    assert_int_equal(level()->room_count, 3);
    rooms[1].name = "\x01";
    assert_int_equal(define_level(rooms, 2, NULL), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(define_level(NULL, 2, NULL), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(define_level(&(tocsin_room_desc){.name = "a"}, 1, NULL), TOCSIN_ERROR_ARGUMENT);
    assert_contains(heard.text, "tocsin_room_defaults");
    assert_null(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BANK_TEST(a_bank_without_rooms_has_no_level),
        BANK_TEST(each_kind_of_reverb_and_ambience_is_linked),
        BANK_TEST(outside_may_be_written_anywhere),
        BANK_TEST(a_room_may_have_several_boxes),
        BANK_TEST(one_angle_turns_about_y_or_in_a_flat_game_about_z),
        BANK_TEST(a_room_turns_as_a_whole_but_for_a_box_with_its_own_turn),
        BANK_TEST(each_mistake_has_its_line_and_its_cause),
        BANK_TEST(boxes_past_the_limit_are_left_out),
        BANK_TEST(only_a_change_of_shape_builds_the_shape_again),
        BANK_TEST(a_portal_finds_a_room_that_a_later_source_brings),
        BANK_TEST(check_finds_what_is_not_joined),
        BANK_TEST(structs_give_the_level_that_the_xml_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
