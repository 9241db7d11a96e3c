/* Reading cues, regions and loops, from generated files and from the corpus. */
#include "fixtures.h"

static riff file, list;

static void chunks_are_joined_in_any_order_and_with_any_padding(void **state) {
    (void)state;
    for (size_t unpadded = 0; unpadded < 2; unpadded++) {
        list.bytes = 0;
        put_bytes(&list, "adtl", 4);
        PUT_WORDS(&list, "ltxt", 9, 250, 0, 0, 0);
        put_label(&list, "note", 9, "not a label");
        put_label(&list, "labl", 9,
                  "d\xE9"
                  "but \x80!");
        list.bytes -= unpadded;
        put_label(&list, "labl", 0, "\xCE\xA9");
        put_label(&list, "labl", 77, "of no cue");
        begin_wav(&file);
        put_chunk(&file, "list", list.data, list.bytes);
        PUT_WORDS(&file, "cue ", 1000, 9, 0, 0, 0, 0, 700, 0, 67, 0, 0, 0, 0, 4, 0, 0, 0, 0, 99999);
        put_chunk(&file, "junk", "odd", 3);
        file.bytes -= unpadded;
        put_audio(&file, 1001);
        file.bytes -= unpadded;
        PUT_WORDS(&file, "smpl", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 100, 199, 0, 0);
        put_bytes(&file, "TAGa title", 10);
        decoded *audio = decode(save_wav(&file, make_folder(), "a.wav"));
        assert_string_equal(audio->watched.text, "");
        assert_int_equal(audio->frames, 1001);
        assert_near(audio->samples[999], 99 / 128.0, 0);
        assert_int_equal(audio->info->cue_count, 3);
        assert_cue(&audio->info->cues[0], 9, 700, 250, "début €!");
        assert_cue(&audio->info->cues[1], 0, 0, 0, "Ω");
        assert_cue(&audio->info->cues[2], 4, 99999, 0, "");
        assert_int_equal(audio->info->loop_start_frame, 100);
        assert_int_equal(audio->info->loop_end_frame, 200);
        release(audio);
    }
}

static void adpcm_ends_where_fact_says_if_that_is_in_the_last_block(void **state) {
    (void)state;
    static const uint8_t blocks[2][256];
    const uint32_t cases[][2] = {{600, 600}, {505, 1010}, {2000, 1010}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        begin_wav(&file);
        PUT_WORDS(&file, "fmt ", 0x11 | 1 << 16, 8000, 4055, 256 | 4 << 16, 2 | 505 << 16);
        put_chunk(&file, "data", blocks, sizeof blocks);
        PUT_WORDS(&file, "fact", cases[i][0]);
        decoded *audio = decode(save_wav(&file, make_folder(), "a.wav"));
        assert_int_equal(audio->frames, cases[i][1]);
        release(audio);
    }
}

static void check_loop(const char *path, int64_t start, int64_t end, int warnings) {
    decoded *audio = decode(path);
    assert_int_equal(audio->info->loop_start_frame, start);
    assert_int_equal(audio->info->loop_end_frame, end);
    assert_int_equal(audio->watched.warnings, warnings);
    release(audio);
}

static void a_loop_stays_within_the_audio(void **state) {
    (void)state;
    const uint32_t cases[][4] = {{10, 1000, 10, 1000}, {0, UINT32_MAX, 0, 1000}, {2000, 3000, 0, 0}, {50, 10, 0, 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        begin_wav(&file);
        put_audio(&file, 1000);
        PUT_WORDS(&file, "smpl", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, cases[i][0], cases[i][1], 0, 0);
        check_loop(save_wav(&file, make_folder(), "a.wav"), cases[i][2], cases[i][3], 0);
    }
}

static void a_recording_that_was_never_finished_plays(void **state) {
    (void)state;
    for (int fill = 0; fill <= 0xFF; fill += 0xFF) {
        begin_wav(&file);
        put_audio(&file, 1000);
        memset(file.data + 40, fill, 4);
        decoded *audio = decode(write_bytes(make_folder(), "a.wav", file.data, file.bytes));
        assert_int_equal(audio->frames, 1000);
        release(audio);
    }
}

static void ogg_comments_give_the_loop(void **state) {
    (void)state;
    static const struct {
        const char *name, *first, *second;
        int start, end, warnings;
    } cases[] = {
        {"length.ogg", "LOOPSTART=100", "LOOPLENGTH=400", 100, 500, 0},
        {"reversed.ogg", "looplength=400", "LoopStart=100", 100, 500, 0},
        {"end.ogg", "LOOP_END=900", "LOOP-START=100", 100, 900, 0},
        {"start.ogg", "LOOPSTART=100", "LOOPS=3", 100, 24000, 0},
        {"time.ogg", "LOOPSTART=0:00.25", "LOOPEND=00:00:09", 12000, 24000, 0},
        {"wrong.ogg", "LOOPSTART=soon", "TITLE=x", 0, 0, 1},
        {"length.opus", "LOOPSTART=100", "LOOPLENGTH=400", 100, 500, 0},
    };
    const char *folder = make_folder(), *arguments = "-i in.wav";
    write_sweeps(folder, "in.wav", 48000, 1, 24000);
    for (size_t i = 0; i < COUNT(cases); i++)
        arguments =
            text_of("%s -metadata %s -metadata %s %s", arguments, cases[i].first, cases[i].second, cases[i].name);
    ffmpeg(folder, arguments);
    for (size_t i = 0; i < COUNT(cases); i++)
        check_loop(text_of("%s/%s", folder, cases[i].name), cases[i].start, cases[i].end, cases[i].warnings);
}

/* The cues and the regions as expected.tsv writes them. */
static void describe(const tocsin_audio_info *info, FILE *cues, FILE *regions) {
    for (const tocsin_cue *cue = info->cues; cue < info->cues + info->cue_count; cue++) {
        fprintf(cues, "%s%u:%lld:", ftell(cues) ? ";" : "", cue->id, (long long)cue->frame);
        for (const unsigned char *c = (const unsigned char *)cue->label; *c; c++)
            fprintf(cues, *c < ' ' || *c > '~' || strchr("%:;", *c) ? "%%%02X" : "%c", *c);
        if (cue->length_frames)
            fprintf(regions, "%s%u:%lld", ftell(regions) ? ";" : "", cue->id, (long long)cue->length_frames);
    }
    fputs(ftell(cues) ? "" : "-", cues);
    fputs(ftell(regions) ? "" : "-", regions);
}

static void check_row(char *row) {
    enum {
        NAME,
        RATE,
        CHANNELS,
        FRAMES,
        CUES,
        LOOPS,
        REGIONS,
        COLUMNS
    };
    const char *column[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        column[i] = strsep(&row, "\t");
    decoded *audio = decode(corpus_path(text_of("wav/%s", column[NAME])));
    assert_non_null(audio->file);
    assert_int_equal(audio->watched.warnings, strstr(column[NAME], "early-eof") != NULL);
    assert_string_equal(text_of("%u %u %zu", audio->info->rate_hz, audio->info->channels, audio->frames),
                        text_of("%s %s %s", column[RATE], column[CHANNELS], column[FRAMES]));
    assert_int_equal(audio->info->frames, audio->frames);

    const char *folder = make_folder();
    FILE *cue_text = fopen(text_of("%s/cues", folder), "wb"), *region_text = fopen(text_of("%s/regions", folder), "wb");
    describe(audio->info, cue_text, region_text);
    fclose(cue_text);
    fclose(region_text);
    char *cues = read_file(text_of("%s/cues", folder), NULL), *regions = read_file(text_of("%s/regions", folder), NULL);
    /* The table has a label's own bytes, and one is in Windows-1252. */
    const char *legacy = strstr(column[CUES], "%E9");
    assert_string_equal(cues, legacy ? text_of("%.*s%%C3%%A9%s", (int)(legacy - column[CUES]), column[CUES], legacy + 3)
                                     : column[CUES]);
    assert_string_equal(regions, column[REGIONS]);
    free(cues);
    free(regions);

    /* The table's loops are as stored; Tocsin keeps the first, within the audio. */
    char *after = NULL;
    const int64_t start = strtoll(column[LOOPS], &after, 10),
                  stored_end = *after == ':' ? strtoll(after + 1, NULL, 10) : 0;
    const int64_t end = stored_end < audio->info->frames ? stored_end : audio->info->frames;
    assert_int_equal(audio->info->loop_start_frame, start < end ? start : 0);
    assert_int_equal(audio->info->loop_end_frame, start < end ? end : 0);
    release(audio);
}

static void the_corpus_agrees_with_its_table(void **state) {
    (void)state;
    char *table = read_file(corpus_path("wav/expected.tsv"), NULL), *rest = table;
    strsep(&rest, "\n");
    int rows = 0;
    for (; rest && *rest; rows++)
        check_row(strsep(&rest, "\n"));
    assert_true(rows >= 60);
    free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_are_joined_in_any_order_and_with_any_padding),
        cmocka_unit_test(adpcm_ends_where_fact_says_if_that_is_in_the_last_block),
        cmocka_unit_test(a_loop_stays_within_the_audio),
        cmocka_unit_test(a_recording_that_was_never_finished_plays),
        cmocka_unit_test(ogg_comments_give_the_loop),
        cmocka_unit_test(the_corpus_agrees_with_its_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
