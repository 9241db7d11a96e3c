/* Each codec is found in whatever it is wrapped in, and nothing else is taken for one. */
#include "fixtures.h"

#include "base/random.h"

static const char *const names[] = {"a.wav", "a.aiff", "a.flac", "piped.flac",  "a.ogg",
                                    "a.oga", "a.opus", "a.mp3",  "untagged.mp3"};
static const char *folder;
static riff file, body;

static int encode_all(void **state) {
    (void)state;
    folder = make_folder();
    write_sweeps(folder, "a.wav", 48000, 1, 30001);
    ffmpeg(folder, "-i a.wav a.aiff a.flac a.ogg a.oga a.opus a.mp3 -write_xing 0 -id3v2_version 0 untagged.mp3 "
                   "-f flac - >piped.flac");
    return 0;
}

static const char *path_of(const char *name) {
    return text_of("%s/%s", folder, name);
}

static const char *save(void) {
    return write_bytes(folder, "wrapped", file.data, file.bytes);
}

static void put_fill(riff *to, int byte, size_t count) {
    while (count--)
        put_big(to, (uint64_t)byte, 1);
}

static void every_format_plays_behind_tags_and_padding(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * COUNT(names); i++) {
        file.bytes = body.bytes = 0;
        put_fill(&body, 0, 128);
        const size_t kind = i % 4;
        if (kind < 2)
            put_id3(&file, 3, 0, &body);
        if (kind == 1) {
            put_fill(&file, 0, 33);
            put_id3(&file, 4, 0x10, &body);
        }
        if (kind > 0)
            put_fill(&file, kind == 3 ? 0xFF : 0, kind == 2 ? 70001 : 5);
        put_file(&file, path_of(names[i / 4]));
        assert_same_audio(save(), path_of(names[i / 4]));
    }
}

static void put_ape_end(uint32_t flags) {
    put_bytes(&file, "APETAGEX", 8);
    put_bytes(&file, (uint32_t[]){2000, (uint32_t)body.bytes + 32, 1, flags, 0, 0}, 24);
}

static void every_format_plays_before_tags_and_text(void **state) {
    (void)state;
    /* A picture in a tag may hold any bytes, such as those of packets of MP3. */
    char *packets = read_file(path_of("untagged.mp3"), NULL);
    body.bytes = 0;
    put_bytes(&body, (uint32_t[]){2000, 2}, 8);
    put_bytes(&body, "Cover", 6);
    put_bytes(&body, packets, 2000);
    free(packets);
    for (size_t i = 0; i < 5 * COUNT(names); i++) {
        file.bytes = 0;
        put_file(&file, path_of(names[i / 5]));
        const size_t kind = i % 5;
        if (kind == 1 || kind == 2) {
            put_ape_end(0xA0000000);
            put_bytes(&file, body.data, body.bytes);
            put_ape_end(0x80000000);
        }
        if (kind == 2)
            put_bytes(&file, "LYRICSBEGININD0000200000021LYRICS200", 36);
        if (kind == 0 || kind == 2) {
            put_bytes(&file, "TAGa title", 10);
            put_fill(&file, 0xFF, 118);
        }
        if (kind == 3)
            put_id3(&file, 4, 0x10, &body);
        if (kind == 4)
            put_bytes(&file, "made by some tool\r\n", 19);
        assert_same_audio(save(), path_of(names[i / 5]));
    }
}

#define COPY " -c:v libtheora -c:a copy -page_duration 50000 -metadata:s:a LOOPSTART=9 -f ogg "

static void sound_plays_beside_a_picture(void **state) {
    (void)state;
    const char *const sounds[] = {"a.ogg", "a.opus", "a.oga"};
    for (size_t i = 0; i < COUNT(sounds); i++) {
        /* FFmpeg's copy of Vorbis moves its start, so the sound alone is copied too. */
        ffmpeg(folder,
               text_of("-y -f lavfi -i testsrc=s=32x32:d=1 -i %s -map 1" COPY "alone -map 0 -map 1" COPY "before "
                       "-map 1 -map 0" COPY "after -filter:v trim=end_frame=1 -map 0 -map 1" COPY "cover",
                       sounds[i]));
        const char *const wrapped[] = {"before", "after", "cover"};
        for (size_t j = 0; j < COUNT(wrapped); j++) {
            assert_same_audio(path_of(wrapped[j]), path_of("alone"));
            decoded *audio = decode(path_of(wrapped[j]));
            float sample = 0;
            assert_int_equal(tocsin_audio_file_read(audio->file, 29000, &sample, 1), 1);
            assert_near(sample, audio->samples[29000], 1e-3);
            assert_int_equal(audio->info->loop_start_frame, 9);
            release(audio);
        }
        const outcome shown = RUN_TOCSIN("info", path_of("cover"));
        assert_string_equal(shown.err, "");
        assert_contains(shown.out, "from frame 9 up to ");
    }
}

static void a_wav_may_hold_mp3_or_ogg(void **state) {
    (void)state;
    for (int is_ogg = 0; is_ogg < 2; is_ogg++) {
        const char *plain = path_of(is_ogg ? "a.ogg" : "a.mp3");
        body.bytes = 0;
        put_file(&body, plain);
        begin_wav(&file);
        PUT_WORDS(&file, "fmt ", (is_ogg ? 0x674F : 0x55) | 1 << 16, 48000, 8000, 1);
        put_chunk(&file, "data", body.data, body.bytes);
        PUT_WORDS(&file, "cue ", 1, 5, 0, 0, 0, 0, 700);
        const char *path = save_wav(&file, folder, "holder.wav");
        assert_same_audio(path, plain);
        decoded *audio = decode(path);
        assert_int_equal(audio->info->cue_count, 1);
        release(audio);
    }
}

static void check_refused(const char *cause) {
    decoded *audio = decode(save());
    assert_int_equal(audio->result, TOCSIN_ERROR_DATA);
    assert_contains(audio->watched.text, cause);
    release(audio);
}

static void a_damaged_first_page_does_not_pick_another_streams_codec(void **state) {
    (void)state;
    /* Opus with a wrong checksum, then Vorbis, which must not go to the library that was chosen for Opus. */
    ffmpeg(folder, "-f lavfi -i testsrc=s=32x32:d=0.1 -i a.opus -i a.ogg -map 0 -map 1 -map 2" COPY "three");
    file.bytes = 0;
    put_file(&file, path_of("three"));
    size_t at = 0;
    while (memcmp(file.data + at, "OpusHead", 8) != 0)
        at++;
    file.data[at + 12] ^= 1;
    check_refused("the first page of its sound is damaged");
}

static void bytes_like_mp3_are_not_mp3(void **state) {
    (void)state;
    /* Records of one size, each with what could be the head of a packet in the free format: of Layer I, II and III. */
    for (uint64_t head = 0xFFFB0001; head <= 0xFFFF0001; head += 0x20000) {
        file.bytes = 0;
        put_bytes(&file, "a table", 7);
        for (int i = 0; i < 16; i++) {
            put_big(&file, head, 4);
            put_fill(&file, 0, 550);
        }
        check_refused("it is not WAV");
    }
    /* Quiet 16-bit samples with no header. */
    file.bytes = 0;
    for (int i = 0; i < 4096; i++)
        put_big(&file, 0xFFFF1000, 4);
    check_refused("it is not WAV");

    /* Real packets, as a small part of something else, and in a format that is known. */
    file.bytes = 0;
    put_fill(&file, 'x', 20000);
    put_file(&file, path_of("untagged.mp3"));
    check_refused("it is not WAV");
    file.bytes = 0;
    put_bytes(&file, "IMPM", 4);
    put_file(&file, path_of("a.mp3"));
    check_refused("but a tracker module");
}

static void mp3_may_follow_a_little_junk(void **state) {
    (void)state;
    tocsin_random random = {1};
    file.bytes = 0;
    for (int i = 0; i < 1000; i++)
        put_big(&file, tocsin_random_next(&random) % 255, 1);
    put_file(&file, path_of("untagged.mp3"));
    assert_same_audio(save(), path_of("untagged.mp3"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_plays_behind_tags_and_padding),
        cmocka_unit_test(every_format_plays_before_tags_and_text),
        cmocka_unit_test(sound_plays_beside_a_picture),
        cmocka_unit_test(a_wav_may_hold_mp3_or_ogg),
        cmocka_unit_test(a_damaged_first_page_does_not_pick_another_streams_codec),
        cmocka_unit_test(bytes_like_mp3_are_not_mp3),
        cmocka_unit_test(mp3_may_follow_a_little_junk),
    };
    return cmocka_run_group_tests(tests, encode_all, NULL);
}
