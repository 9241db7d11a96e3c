/* Edits of one file's cues that come at once take turns. */
#include "files/sources.h"

#include <pthread.h>

enum {
    EDITORS = 8
};

/* Long enough that edits overlap. */
static const char *write_theme(const char *folder) {
    static const int16_t samples[1 << 20];
    return write_wav(folder, "theme.wav", 48000, 1, samples, COUNT(samples));
}

/* A bit for each cue's frame. */
static unsigned marked_frames(const char *folder) {
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, text_of("%s/theme.wav", folder), &file));
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    unsigned frames = 0;
    for (size_t i = 0; i < info->cue_count; i++)
        frames |= 1U << info->cues[i].frame;
    tocsin_audio_file_close(file);
    return frames;
}

static void run_at_once(const char *folder, const char *command) {
    shell(folder,
          text_of("for i in 0 1 2 3 4 5 6 7; do %s & all=\"$all $!\"; done; for one in $all; do wait $one; done",
                  command));
}

static void commands_keep_every_change(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_theme(folder);
    run_at_once(folder, "\"$1\" cue add theme.wav --at ${i}f");
    assert_int_equal(marked_frames(folder), 0xFF);
    run_at_once(folder, "if [ $i -lt 4 ]; then \"$1\" cue remove theme.wav --at ${i}f; "
                        "else \"$1\" cue add \"../${PWD##*/}/theme.wav\" --at $((i + 4))f; fi");
    assert_int_equal(marked_frames(folder), 0xFF0);
    assert_string_equal(RUN("ls", "-A", folder).out, "theme.wav\n");
}

typedef struct editor {
    pthread_t thread;
    const char *path;
    tocsin_cue cue;
    tocsin_result result;
} editor;

static void *add_cue(void *argument) {
    editor *own = argument;
    own->result = tocsin_wav_edit_cues(NULL, own->path, &(tocsin_cue_edit){.add = &own->cue, .add_count = 1});
    return NULL;
}

static void threads_keep_every_change(void **state) {
    (void)state;
    const char *folder = make_folder(), *path = write_theme(folder);
    editor editors[EDITORS];
    for (uint32_t i = 0; i < EDITORS; i++) {
        editors[i] = (editor){.path = path, .cue = {.id = i, .frame = i}};
        assert_int_equal(pthread_create(&editors[i].thread, NULL, add_cue, &editors[i]), 0);
    }
    for (size_t i = 0; i < EDITORS; i++)
        pthread_join(editors[i].thread, NULL);
    for (size_t i = 0; i < EDITORS; i++)
        assert_ok(editors[i].result);
    assert_int_equal(marked_frames(folder), 0xFF);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_keep_every_change),
        cmocka_unit_test(threads_keep_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
