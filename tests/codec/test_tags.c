/* Loops and markers in comments, ID3, APE, AIFF's chunks and FLAC's blocks. */
#include "fixtures.h"

#define PUT_TEXT(to, text) put_bytes(to, text, sizeof(text) - 1)

static const char *folder;
static riff file, part;

/* The audio is 2 s at 48 kHz. */
static int encode_all(void **state) {
    (void)state;
    folder = make_folder();
    static const int16_t silence[96000];
    write_wav(folder, "in.wav", 48000, 1, silence, COUNT(silence));
    ffmpeg(folder, "-i in.wav plain.flac plain.aiff -id3v2_version 0 plain.mp3");
    return 0;
}

static const char *path_of(const char *name) {
    return text_of("%s/%s", folder, name);
}

static const char *save(void) {
    return write_bytes(folder, "tagged", file.data, file.bytes);
}

/* `expected` is the loop, then each cue as id:frame+length:label. */
static void check_marks(const char *path, const char *expected) {
    decoded *audio = decode(path);
    assert_string_equal(audio->watched.text, "");
    assert_int_equal(audio->frames, 96000);
    const tocsin_audio_info *info = audio->info;
    const char *found = text_of("%lld-%lld", (long long)info->loop_start_frame, (long long)info->loop_end_frame);
    for (size_t i = 0; i < info->cue_count; i++)
        found = text_of("%s %u:%lld+%lld:%s", found, info->cues[i].id, (long long)info->cues[i].frame,
                        (long long)info->cues[i].length_frames, info->cues[i].label);
    assert_string_equal(found, expected);
    release(audio);
}

static void a_loop_is_read_in_every_spelling(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"LOOP_START=0.5", "LOOP_END=1.5", "24000-72000"},
        {"LOOP_START=:00.5", "LOOP_END=::01.5", "24000-72000"},
        {"LOOP_START=1.0", "LOOP_END=2.0", "48000-96000"},
        {"LOOP_START=0.5", "LOOP_END=2", "24000-96000"},
        {"LOOPSTART=0.5", "LOOPLENGTH=1000", "24000-25000"},
        {"LOOPSTART=100.0", "LOOPEND=48000.0", "100-48000"},
        {"LOOPSTART=1", "LOOPEND=2", "1-2"},
        {"LOOPPOINT=1234", "TITLE=x", "1234-96000"},
        {"LOOPMS=250", "TITLE=x", "12000-96000"},
        {"COMMENT=LOOPPOINT=77", "TITLE=LOOPEND=99", "77-96000"},
        {"COMMENT=loopstart=later", "TITLE=x", "0-0"},
    };
    const char *arguments = "-i in.wav";
    for (size_t i = 0; i < COUNT(cases); i++)
        arguments = text_of("%s -metadata %s -metadata %s %d.flac", arguments, cases[i][0], cases[i][1], (int)i);
    ffmpeg(folder, arguments);
    for (size_t i = 0; i < COUNT(cases); i++)
        check_marks(text_of("%s/%d.flac", folder, (int)i), cases[i][2]);
}

static void every_format_gives_its_loop_and_chapters(void **state) {
    (void)state;
    write_text(folder, "id3.txt",
               ";FFMETADATA1\nLOOP_START=11025\nLOOP_END=0:01.5\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=500\n"
               "title=é𝄞\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=500\nEND=2000\n");
    write_text(folder, "comments.txt",
               ";FFMETADATA1\nLOOP_START=11025\nLOOP_END=0:01.5\nCHAPTER001NAME=é𝄞\nCHAPTER001=00:00:00.000\n"
               "CHAPTER002=00:00:00.500\nCHAPTER003NAME=no time\nCHAPTER002URL=x\n");
    ffmpeg(folder, "-i in.wav -i id3.txt -i comments.txt -map_metadata 1 4.mp3 -map_metadata 1 -id3v2_version 3 3.mp3 "
                   "-map_metadata 1 -write_id3v2 1 a.aiff");
    ffmpeg(folder, "-i in.wav -i comments.txt -map_metadata 1 a.flac -map_metadata 1 a.oga -map_metadata 1 a.ogg "
                   "-map_metadata 1 a.opus");
    const char *const names[] = {"4.mp3", "3.mp3", "a.aiff", "a.flac", "a.oga", "a.ogg", "a.opus"};
    for (size_t i = 0; i < COUNT(names); i++)
        check_marks(path_of(names[i]),
                    i < 3 ? "11025-72000 1:0+24000:é𝄞 2:24000+72000:" : "11025-72000 1:0+0:é𝄞 2:24000+0:");
}

static void check_id3(int version, int flags, const char *expected) {
    file.bytes = 0;
    put_id3(&file, version, flags, &part);
    put_file(&file, path_of("plain.mp3"));
    check_marks(save(), expected);
    part.bytes = 0;
}

static void id3_is_read_in_each_of_its_forms(void **state) {
    (void)state;
    part.bytes = 0;
    PUT_TEXT(&part, "TXX\0\0\x0C\0LOOPEND\0"
                    "123"
                    "COM\0\0\x10\0eng\0LOOPPOINT=5");
    check_id3(2, 0, "5-123");
    /* An extended head, then UTF-16 whose marks of byte order are unsynchronised. */
    PUT_TEXT(&part, "\0\0\0\6\0\0\0\0\0\0TXXX\0\0\0\x15\0\0\1\xFF\0\xFEL\0O\0O\0P\0M\0S\0\0\0\xFE\xFF\0\0"
                    "9");
    check_id3(3, 0xC0, "432-96000");
    /* One frame that is compressed, and one unsynchronised that states its length. */
    PUT_TEXT(&part, "TXXX\0\0\0\x0A\0\x08\0LOOPEND\0"
                    "9"
                    "TXXX\0\0\0\x1A\0\x03\0\0\0\x15\1\xFF\0\xFEL\0O\0O\0P\0M\0S\0\0\0\xFF\xFE"
                    "2\0");
    check_id3(4, 0, "96-96000");
}

static void a_tag_in_or_after_a_wav_gives_way_to_its_own_loop(void **state) {
    (void)state;
    static riff tag;
    part.bytes = tag.bytes = 0;
    PUT_TEXT(&part, "TXXX\0\0\0\x0C\0\0\0LOOPSTART\0"
                    "7"
                    "CHAP\0\0\0\x12\0\0c\0\0\0\0\1\0\0\0\2........");
    put_id3(&tag, 3, 0, &part);
    for (int kind = 0; kind < 4; kind++) {
        begin_wav(&file);
        put_audio(&file, 96000);
        if (kind == 0)
            PUT_WORDS(&file, "smpl", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 100, 199, 0, 0);
        if (kind < 2)
            put_chunk(&file, "id3 ", tag.data, tag.bytes);
        save_wav(&file, folder, "tagged");
        if (kind == 2)
            put_bytes(&file, tag.data, tag.bytes);
        if (kind == 3) {
            PUT_TEXT(&file, "\1\0\0\0\0\0\0\0LoopStart\0"
                            "7APETAGEX");
            put_bytes(&file, (uint32_t[]){2000, 19 + 32, 1, 0, 0, 0}, 24);
        }
        check_marks(save(), kind ? "7-96000" : "100-200");
    }
}

#define MARKERS                                                                                                        \
    "MARK\0\0\0\x22\0\3"                                                                                               \
    "\0\x09\0\0\0\x64\2in\0"                                                                                           \
    "\0\4\0\0\1\0\3out"                                                                                                \
    "\0\5\0\0\2\0\4tail\0"
#define MARKER_CUES " 9:100+0:in 4:256+0:out 5:512+0:tail"

static void aiff_has_markers_and_loops_between_them(void **state) {
    (void)state;
    static const struct {
        uint64_t sustain, release;
        const char *expected;
    } cases[] = {{0x000100090004, 0x000100040005, "100-256" MARKER_CUES},
                 {0x000000090004, 0x000200040005, "256-512" MARKER_CUES},
                 {0x000000090004, 0x000000040005, "0-0" MARKER_CUES},
                 {0x000100090063, 0, "0-0" MARKER_CUES}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        file.bytes = 0;
        put_file(&file, path_of("plain.aiff"));
        PUT_TEXT(&file, "INST\0\0\0\x14\x3C\0\0\x7F\1\x7F\0\0");
        put_big(&file, cases[i].sustain, 6);
        put_big(&file, cases[i].release, 6);
        PUT_TEXT(&file, MARKERS);
        check_marks(save(), cases[i].expected);
    }
}

/* Puts `part` in the FLAC file as a block, after the stream's information. */
static void insert_block(int type) {
    const size_t at = 42, added = 4 + part.bytes, bytes = file.bytes;
    memmove(file.data + at + added, file.data + at, bytes - at);
    file.bytes = at;
    put_big(&file, (uint64_t)type << 24 | part.bytes, 4);
    put_bytes(&file, part.data, part.bytes);
    file.bytes = bytes + added;
    part.bytes = 0;
}

static void begin_flac(void) {
    file.bytes = part.bytes = 0;
    put_file(&file, path_of("plain.flac"));
}

static void put_track(uint64_t frame, uint64_t number, uint64_t first_index, uint64_t indexes) {
    put_big(&part, frame, 8);
    put_big(&part, number, 1);
    put_bytes(&part, (char[26]){0}, 26);
    put_big(&part, indexes, 1);
    for (uint64_t i = 0; i < indexes; i++) {
        put_big(&part, i * 588, 8);
        put_big(&part, (first_index + i) << 24, 4);
    }
}

static void flac_has_a_cue_sheet_or_the_chunks_of_its_source(void **state) {
    (void)state;
    begin_flac();
    put_bytes(&part, (char[396]){[395] = 3}, 396);
    put_track(0, 1, 1, 2);
    put_track(5880, 2, 0, 2);
    put_track(96000, 170, 0, 0);
    insert_block(5);
    check_marks(save(), "0-0 1:0+0: 2:6468+0:");

    begin_flac();
    PUT_TEXT(&part, "riffLIST\x14\0\0\0adtl");
    put_label(&part, "labl", 5, "hit");
    insert_block(2);
    PUT_TEXT(&part, "riff");
    PUT_WORDS(&part, "cue ", 1, 5, 0, 0, 0, 0, 700);
    insert_block(2);
    PUT_TEXT(&part, "riff");
    PUT_WORDS(&part, "smpl", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 100, 199, 0, 0);
    insert_block(2);
    PUT_TEXT(&part, "riffdata\0\xEE\2\0");
    insert_block(2);
    check_marks(save(), "100-200 5:700+0:hit");

    begin_flac();
    PUT_TEXT(&part, "aiff" MARKERS);
    insert_block(2);
    PUT_TEXT(&part, "aiffINST\0\0\0\x14\x3C\0\0\x7F\1\x7F\0\0\0\1\0\x09\0\5\0\0\0\0\0\0");
    insert_block(2);
    check_marks(save(), "100-512" MARKER_CUES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_is_read_in_every_spelling),
        cmocka_unit_test(every_format_gives_its_loop_and_chapters),
        cmocka_unit_test(id3_is_read_in_each_of_its_forms),
        cmocka_unit_test(a_tag_in_or_after_a_wav_gives_way_to_its_own_loop),
        cmocka_unit_test(aiff_has_markers_and_loops_between_them),
        cmocka_unit_test(flac_has_a_cue_sheet_or_the_chunks_of_its_source),
    };
    return cmocka_run_group_tests(tests, encode_all, NULL);
}
