/* A file has its true length, whatever its last block and its sizes look like. */
#include "fixtures.h"

static riff file, tag;

static size_t find(const char *id) {
    size_t at = 0;
    while (memcmp(file.data + at, id, 4) != 0)
        assert_true(++at < file.bytes);
    return at;
}

static void set_number(size_t at, uint32_t value) {
    memcpy(file.data + at, &value, 4);
}

static void load(const char *folder, const char *name) {
    file.bytes = 0;
    put_file(&file, text_of("%s/%s", folder, name));
}

static void adpcm_ends_within_a_short_block_at_any_rate(void **state) {
    (void)state;
    /* Each keeps two blocks of 1,024 bytes and 103 bytes of the third. */
    static const struct {
        const char *encoder;
        uint32_t channels, frames;
    } cases[] = {{"ms", 1, 2 * 2036 + 2 + 96 * 2},
                 {"ms", 2, 2 * 1012 + 2 + 89},
                 {"ima_wav", 1, 2 * 2041 + 1 + 99 * 2},
                 {"ima_wav", 2, 2 * 1017 + 1 + 11 * 8 + 3 * 2}};
    const char *folder = make_folder();
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        const uint32_t channels = cases[i / 2].channels, frames = cases[i / 2].frames;
        write_sweeps(folder, "in.wav", i % 2 ? 96000 : 8000, channels, 7000);
        ffmpeg(folder, text_of("-y -i in.wav -c:a adpcm_%s whole.wav", cases[i / 2].encoder));
        decoded *whole = decode(text_of("%s/whole.wav", folder));
        assert_string_equal(whole->watched.text, "");
        assert_near(whole->samples[(size_t)1500 * channels], sweep_sample(1500, 0) / 32768.0, 0.01);
        load(folder, "whole.wav");
        set_number(find("data") + 4, 2048 + 103);
        file.bytes = find("data") + 8 + 2048 + 103;
        const uint32_t facts[][2] = {{0, frames}, {frames, frames}, {frames - 3, frames - 3}, {frames + 1, frames}};
        for (size_t j = 0; j < COUNT(facts); j++) {
            set_number(find("fact") + 8, facts[j][0]);
            decoded *audio = decode(save_wav(&file, folder, "short.wav"));
            assert_string_equal(audio->watched.text, "");
            assert_int_equal(audio->info->frames, facts[j][1]);
            assert_int_equal(audio->frames, facts[j][1]);
            assert_memory_equal(audio->samples, whole->samples, audio->frames * channels * sizeof(float));
            release(audio);
        }
        release(whole);
    }
}

/* Adds a cue to the file, and leaves the result in `file`. */
static void check_cue_can_be_added(const char *folder, size_t frames) {
    const char *path = write_bytes(folder, "edited.wav", file.data, file.bytes);
    const tocsin_cue_edit edit = {.add = &(tocsin_cue){1, 500, 0, "here"}, .add_count = 1};
    assert_int_equal(tocsin_wav_edit_cues(NULL, path, &edit), TOCSIN_OK);
    assert_same_audio(path, write_bytes(folder, "unedited.wav", file.data, file.bytes));
    decoded *audio = decode(path);
    assert_int_equal(audio->frames, frames);
    assert_int_equal(audio->info->cue_count, 1);
    assert_cue(audio->info->cues, 1, 500, 0, "here");
    release(audio);
    load(folder, "edited.wav");
}

static void sizes_left_by_a_pipe_are_not_damage(void **state) {
    (void)state;
    /* As from SoX, SoX with 24-bit stereo, arecord, LAME, oggdec, FFmpeg and flac. */
    const uint32_t sizes[] = {0x7FFFF000, 0x7FFFEFFC, 0x80000000, 0x7FFFFFFF, 0x7FFFFFD3, UINT32_MAX, 0};
    const char *folder = make_folder();
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        begin_wav(&file);
        PUT_WORDS(&file, "fact", sizes[i / 2]);
        put_audio(&file, 1001);
        file.bytes--;
        set_number(4, sizes[i / 2] + 48);
        set_number(find("data") + 4, sizes[i / 2]);
        if (i % 2)
            put_bytes(&file, (char[128]){"TAGa title"}, 128);
        check_cue_can_be_added(folder, 1001);
        assert_memory_equal(file.data + find("fact") + 8, &(uint32_t){1001}, 4);
        assert_memory_equal(file.data + find("data") + 4, &(uint32_t){1001}, 4);
        if (i % 2)
            assert_int_equal(find("TAGa"), file.bytes - 128);
    }
    write_sweeps(folder, "in.wav", 8000, 2, 1001);
    ffmpeg(folder, "-i in.wav -rf64 always -f wav - | cat >rf64.wav");
    load(folder, "rf64.wav");
    check_cue_can_be_added(folder, 1001);
    assert_memory_equal(file.data + find("ds64") + 16, ((uint64_t[]){4004, 1001}), 16);
    /* That size is the first chunk of samples' alone. */
    file.bytes = find("cue ");
    PUT_WORDS(&file, "data", 0);
    check_cue_can_be_added(folder, 1001);
}

static void aiff_from_a_pipe_is_whole(void **state) {
    (void)state;
    const char *folder = make_folder(), *source = write_sweeps(folder, "in.wav", 8000, 2, 1001);
    ffmpeg(folder, "-i in.wav -f aiff - | cat >a.aiff");
    /* As from FFmpeg, flac, SoX, and SoX with 24-bit stereo. */
    const uint32_t sizes[] = {0, 8, 0x7F000008, 0x7F000004};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        load(folder, "a.aiff");
        const size_t bytes = file.bytes, sound = find("SSND");
        file.bytes = 4;
        put_big(&file, sizes[i] > 8 ? sizes[i] + sound : 0, 4);
        file.bytes = sound + 4;
        put_big(&file, sizes[i], 4);
        assert_same_audio(write_bytes(folder, "piped.aiff", file.data, bytes), source);
    }
}

static void text_around_a_wav_is_not_damage_and_is_kept(void **state) {
    (void)state;
    const char *const texts[] = {"made by some tool", "data: see the manual\n", "LIST of changes: none"};
    const char *folder = make_folder();
    for (size_t i = 0; i < 3 * COUNT(texts); i++) {
        const char *text = texts[i / 3];
        begin_wav(&file);
        put_audio(&file, 1000);
        set_number(4, (uint32_t)(file.bytes - 8 + (i % 3 == 1 ? strlen(text) : 0)));
        put_bytes(&file, text, strlen(text));
        tag.bytes = 0;
        if (i % 3 == 2) {
            static const riff padding = {.bytes = 21};
            put_id3(&tag, 3, 0, &padding);
            memmove(file.data + tag.bytes, file.data, file.bytes);
            memcpy(file.data, tag.data, tag.bytes);
            file.bytes += tag.bytes;
        }
        check_cue_can_be_added(folder, 1000);
        assert_memory_equal(file.data, tag.data, tag.bytes);
        assert_memory_equal(file.data + file.bytes - strlen(text), text, strlen(text));
        assert_memory_equal(file.data + tag.bytes + 4,
                            &(uint32_t){(uint32_t)(file.bytes - tag.bytes - strlen(text) - 8)}, 4);
    }
}

static void a_cut_in_a_later_chunk_is_still_damage(void **state) {
    (void)state;
    const char *folder = make_folder();
    begin_wav(&file);
    put_audio(&file, 1000);
    PUT_WORDS(&file, "cue ", 1, 5, 0, 0, 0, 0, 700);
    save_wav(&file, folder, "whole.wav");
    decoded *audio = decode(write_bytes(folder, "cut.wav", file.data, file.bytes - 3));
    assert_contains(audio->watched.text, "its \"cue \" chunk lacks 3 bytes");
    release(audio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adpcm_ends_within_a_short_block_at_any_rate),
        cmocka_unit_test(sizes_left_by_a_pipe_are_not_damage),
        cmocka_unit_test(aiff_from_a_pipe_is_whole),
        cmocka_unit_test(text_around_a_wav_is_not_damage_and_is_kept),
        cmocka_unit_test(a_cut_in_a_later_chunk_is_still_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
