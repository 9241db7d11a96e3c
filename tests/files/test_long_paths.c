/* Paths past the 260 characters at which Windows stops unless it is asked in a special way. */
#include "files/sources.h"

#define NAME "a_folder_whose_name_has_sixty_characters_so_that_five_suffice"
#define DEEP NAME "/" NAME "/" NAME "/" NAME "/" NAME

static void every_command_reads_and_writes_a_long_path(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "mod/bell.wav", RIG_B);
    write_text(folder, "mod/audio.xml", "<audio><group name='g'><file>" DEEP "/bell</file></group></audio>");
    write_text(folder, "a.scene", "load mod.zip\nload ../" NAME "/./mod\nplay g");
    shell(folder, "d=" DEEP "; mkdir -p $d mod/$d; mv mod/bell.wav mod/$d; (cd mod; zip -qr ../mod.zip .); "
                  "mv mod mod.zip a.scene $d");
    shell(folder, "d=" DEEP "; \"$1\" cue add $d/mod/$d/bell.wav --at 7f --label here; "
                  "\"$1\" convert $d/mod -o $d/new/converted; \"$1\" check \"$PWD/$d/new/converted\"; "
                  "\"$1\" render $d/a.scene -o $d/a.wav --log $d/a.jsonl; test -s $d/a.wav; grep -q here $d/a.jsonl; "
                  "rm -r " NAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_command_reads_and_writes_a_long_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
