/* Writing WAV files and editing their cues, by the library and by the command. */
#include "fixtures.h"

#include "codec/riff.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

static const char *const tocsin = TOCSIN_COMMAND;
static riff file, list;
static watcher watched;

static const char *write_plain(const char *folder) {
    begin_wav(&file);
    put_chunk(&file, "bext", "odd", 3);
    put_audio(&file, 100001);
    put_chunk(&file, "LIST", "INFOISFT\2\0\0\0x", 14);
    return save_wav(&file, folder, "a.wav");
}

static void assert_alone(const char *folder) {
    assert_string_equal(RUN("ls", "-A", folder).out, "a.wav\n");
}

static void the_command_adds_lists_and_removes(void **state) {
    (void)state;
    const char *path = write_plain(make_folder());
    assert_int_equal(RUN(tocsin, "cue", "add", path, "--at", "0.5", "--label", "\"é\"\n", "--at", "4001f", "--length",
                         "1", "--id", "7", "--at", "0:10")
                         .status,
                     0);
    const char *json = "{\"rate\":8000,\"channels\":1,\"frames\":100001,\"cues\":["
                       "{\"id\":8,\"frame\":4000,\"label\":\"\\\"é\\\"\\n\",\"length\":0},"
                       "{\"id\":7,\"frame\":4001,\"label\":\"\",\"length\":8000},"
                       "{\"id\":9,\"frame\":80000,\"label\":\"\",\"length\":0}],\"loop\":null}\n";
    assert_string_equal(RUN(tocsin, "info", path, "--json").out, json);
    assert_string_equal(RUN(tocsin, "cue", "list", path, "--json").out, json);
    assert_contains(RUN(tocsin, "info", path).out, "frames    100001 (12.500 s)");
    assert_contains(RUN(tocsin, "cue", "list", path).out, "8        4000       0.500           0  \"é\" \n");
    char *edited = read_file(path, NULL);
    assert_memory_equal(edited + 8, file.data + 8, file.bytes - 8);
    free(edited);

    assert_int_equal(RUN(tocsin, "cue", "add", path, "--id", "1", "--label", "chorus", "--at", "11").status, 0);
    const outcome probed =
        RUN("ffprobe", "-v", "error", "-show_entries", "chapter=id,start:chapter_tags", "-of", "csv", path);
    assert_contains(probed.out, "chapter,7,4001\nchapter,9,80000\nchapter,1,88000,chorus\n");

    assert_string_equal(RUN(tocsin, "cue", "remove", path, "7", "--label", "chorus", "--at", "10").out,
                        "removed cue 7\nremoved cue 9\nremoved cue 1\n");
    assert_int_equal(RUN(tocsin, "cue", "remove", path, "--all").status, 0);
    assert_file_holds(path, file.data, file.bytes);
}

static void a_mistake_changes_nothing(void **state) {
    (void)state;
    static const struct {
        const char *words[7];
        int status;
        const char *cause;
    } cases[] = {
        {{"add"}, 2, "needs --at"},
        {{"add", "--at", "0,5"}, 2, "not \"0,5\""},
        {{"add", "--at", "-1"}, 2, "takes a time"},
        {{"add", "--at", "1.5f"}, 2, "takes a time"},
        {{"add", "--at", "nan"}, 2, "takes a time"},
        {{"add", "--at", "1", "--id", "4294967296"}, 2, "whole number"},
        {{"add", "--at", "1", "--label", "a", "--label", "b"}, 2, "its own --at"},
        {{"add", "--at", "1", "--at", "13"}, 1, "not within the audio, which has 100001 frames"},
        {{"add", "--at", "12", "--length", "1"}, 1, "not within the audio"},
        {{"add", "--at=1", "--id=3", "--at=2", "--id=3"}, 1, "the id 3 is taken"},
#ifndef _WIN32 /* whose arguments are UTF-16 */
        {{"add", "--at", "1", "--label", "\xFF"}, 1, "not UTF-8"},
#endif
        {{"remove"}, 2, "needs an id"},
        {{"remove", "5"}, 1, "no cue has --id 5"},
        {{"list", "--all"}, 2, "takes no --all"},
        {{"move"}, 2, "add, list or remove"},
    };
    const char *folder = make_folder(), *path = write_plain(folder);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *const *words = cases[i].words;
        const outcome ran =
            RUN(tocsin, "cue", words[0], path, words[1], words[2], words[3], words[4], words[5], words[6]);
        assert_contains(ran.err, cases[i].cause);
        assert_int_equal(ran.status, cases[i].status);
    }
    assert_file_holds(path, file.data, file.bytes);
    write_bytes(folder, "a.wav", file.data, 5000);
    assert_contains(RUN(tocsin, "cue", "add", path, "--at", "0").err, "nothing was changed: it is cut short");
    assert_file_holds(path, file.data, 5000);
    assert_alone(folder);
    assert_int_equal(RUN(tocsin, "info", folder).status, 1);
}

static void notes_of_other_cues_and_an_appended_tag_survive(void **state) {
    (void)state;
    list.bytes = 0;
    put_bytes(&list, "adtl", 4);
    put_label(&list, "note", 1, "kept");
    const size_t kept_bytes = list.bytes;
    put_label(&list, "labl", 2, "moved");
    put_label(&list, "labl", 3, "stray");
    begin_wav(&file);
    put_chunk(&file, "LIST", list.data, list.bytes);
    PUT_WORDS(&file, "cue ", 2, 1, 55, 0, 0, 0, 10, 2, 0, 0, 0, 0, 20);
    put_audio(&file, 101);
    put_bytes(&file, "ID3\3 and more", 13);
    const char *path = save_wav(&file, make_folder(), "a.wav");
    const tocsin_cue_edit edit = {(uint32_t[]){2}, 1, (tocsin_cue[]){{2, 30, 0, NULL}, {3, 40, 0, ""}}, 2};
    assert_int_equal(tocsin_wav_edit_cues(NULL, path, &edit), TOCSIN_OK);

    const uint32_t data = 0x61746164;
    begin_wav(&file);
    put_audio(&file, 101);
    PUT_WORDS(&file, "cue ", 3, 1, 55, 0, 0, 0, 10, 2, 30, data, 0, 0, 30, 3, 40, data, 0, 0, 40);
    put_chunk(&file, "LIST", list.data, kept_bytes);
    save_wav(&file, make_folder(), "expected.wav");
    put_bytes(&file, "ID3\3 and more", 13);
    assert_file_holds(path, file.data, file.bytes);
}

static void thousands_of_cues_go_into_rf64(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_sweeps(folder, "in.wav", 8000, 2, 20000);
    ffmpeg(folder, "-i in.wav -rf64 always a.wav");
    static tocsin_cue cues[20000];
    for (uint32_t i = 0; i < COUNT(cues); i++)
        cues[i] = (tocsin_cue){i << 12, i, i % 2, i % 3 ? "beat" : "bar"};
    const char *path = text_of("%s/a.wav", folder);
    assert_int_equal(tocsin_wav_edit_cues(NULL, path, &(tocsin_cue_edit){.add = cues, .add_count = COUNT(cues)}),
                     TOCSIN_OK);
    decoded *audio = decode(path);
    assert_int_equal(audio->frames, 20000);
    assert_int_equal(audio->info->cue_count, COUNT(cues));
    for (size_t i = 0; i < COUNT(cues); i++)
        assert_cue(&audio->info->cues[i], cues[i].id, cues[i].frame, cues[i].length_frames, cues[i].label);
    release(audio);
    size_t bytes = 0;
    char *data = read_file(path, &bytes);
    assert_memory_equal(data + 20, &(uint64_t){bytes - 8}, 8);
    free(data);
}

static const tocsin_cue_edit one_cue = {.add = &(const tocsin_cue){4242, 0, 0, "new"}, .add_count = 1};

#ifndef _WIN32 /* which has neither modes nor a limit on a file's size */
static void an_edit_follows_a_link_and_keeps_permissions(void **state) {
    (void)state;
    const char *path = write_plain(make_folder()), *link = text_of("%s/link.wav", make_folder());
    assert_int_equal(chmod(path, 0640) | symlink(path, link), 0);
    assert_int_equal(tocsin_wav_edit_cues(NULL, link, &one_cue), TOCSIN_OK);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_true((size_t)status.st_size > file.bytes);
    assert_true(tocsin_same_file(path, link));
    assert_false(tocsin_same_file(path, write_plain(make_folder())));
}

static void a_full_disk_a_kill_or_a_refused_allocation_loses_nothing(void **state) {
    (void)state;
    const char *folder = make_folder(), *path = write_plain(folder);
    tocsin_context context = watch(&watched);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, usual.rlim_max});
    tocsin_result result = tocsin_wav_edit_cues(&context, path, &one_cue);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_DFL);
    assert_int_equal(result, TOCSIN_ERROR_IO);
    assert_contains(watched.text, "nothing was changed");
    assert_alone(folder);

    const outcome killed =
        RUN("sh", "-c", "ulimit -c 0; ulimit -f 50; exec \"$0\" cue add \"$1\" --at 1", tocsin, path);
    assert_int_equal(killed.status, 128 + SIGXFSZ);
    assert_file_holds(path, file.data, file.bytes);

    assert_int_equal(RUN(tocsin, "cue", "add", path, "--at", "1", "--label", "old").status, 0);
    size_t bytes = 0;
    char *before = read_file(path, &bytes);
    for (long n = 1; result != TOCSIN_OK; n++) {
        assert_file_holds(path, before, bytes);
        context = watch(&watched);
        watched.refuse_allocation = n;
        result = tocsin_wav_edit_cues(&context, path, &one_cue);
        assert_int_equal(result, watched.allocations < n ? TOCSIN_OK : TOCSIN_ERROR_MEMORY);
        assert_int_equal(watched.live_blocks, 0);
    }
    free(before);
}
#endif

static void check_edit_of(const char *original) {
    size_t bytes = 0;
    char *data = read_file(original, &bytes);
    const char *path = write_bytes(make_folder(), "a.wav", data, bytes);
    free(data);
    assert_int_equal(tocsin_wav_edit_cues(NULL, path, &one_cue), TOCSIN_OK);
    decoded *before = decode(original), *after = decode(path);
    assert_string_equal(after->watched.text, "");
    assert_int_equal(after->frames, before->frames);
    assert_memory_equal(after->samples, before->samples, before->frames * before->channels * sizeof(float));
    assert_int_equal(after->info->loop_end_frame, before->info->loop_end_frame);
    assert_int_equal(after->info->cue_count, before->info->cue_count + 1);
    const tocsin_cue *cue = after->info->cues;
    for (const tocsin_cue *old = before->info->cues; old < before->info->cues + before->info->cue_count; old++)
        assert_cue(cue++, old->id, old->frame, old->length_frames, old->label);
    assert_cue(cue, 4242, 0, 0, "new");
    release(before);
    release(after);
}

static void every_whole_wav_of_the_corpus_takes_a_cue(void **state) {
    (void)state;
    char *paths = strdup(RUN("find", corpus_path("wav/"), "-name", "*.wav", "!", "-name", "*early-eof*").out);
    int count = 0;
    for (char *rest = paths; rest && *rest; count++)
        check_edit_of(strsep(&rest, "\n"));
    assert_true(count >= 45);
    free(paths);
}

static void write_floats(const char *path, uint32_t channels, const float *samples, size_t frames, bool keep) {
    const tocsin_context context = watch(&watched);
    tocsin_wav_writer *writer = NULL;
    assert_int_equal(tocsin_wav_create(&context, path, 44100, channels, &writer), TOCSIN_OK);
    assert_int_equal(tocsin_wav_write(writer, samples, 1), TOCSIN_OK);
    assert_int_equal(tocsin_wav_write(writer, samples + channels, frames - 1), TOCSIN_OK);
    assert_int_equal(tocsin_wav_close(writer, keep), TOCSIN_OK);
    assert_int_equal(watched.live_blocks, 0);
}

static void the_writer_keeps_every_bit_and_names_the_speakers(void **state) {
    (void)state;
    static float samples[8 * 5000];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = 1.5F * sinf((float)i);
    const char *const layouts[] = {[2] = "2,", [6] = "6,5.1\n", [8] = "8,7.1\n"}, *folder = make_folder();
    for (uint32_t channels = 1; channels <= 8; channels++) {
        const char *path = text_of("%s/a.wav", folder);
        write_floats(path, channels, samples, 5000, true);
        write_floats(path, 1, samples, 10, false);
        decoded *audio = decode(path);
        assert_string_equal(audio->watched.text, "");
        assert_int_equal(audio->frames, 5000);
        assert_memory_equal(audio->samples, samples, sizeof(float) * 5000 * channels);
        release(audio);
        if (layouts[channels])
            assert_contains(RUN("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,channels,channel_layout",
                                "-of", "csv", path)
                                .out,
                            text_of("pcm_f32le,%s", layouts[channels]));
    }
    assert_alone(folder);
    const tocsin_context context = watch(&watched);
    tocsin_wav_writer *writer = NULL;
    assert_int_equal(tocsin_wav_create(&context, text_of("%s/no/a.wav", folder), 8000, 1, &writer),
                     TOCSIN_ERROR_NOT_FOUND);
    assert_contains(watched.text, "no/a.wav: error: cannot write it");
}

/* The samples are a hole in a sparse file, so that the test writes only the head. */
static void past_4_gb_a_file_is_rf64(void **state) {
    (void)state;
    tocsin_wav_layout layout = {.format_bytes = 16, .data_bytes = 5000000000, .frames = 1250000000};
    memcpy(layout.format, (uint32_t[]){3 | 1 << 16, 8000, 32000, 4 | 32 << 16}, 16);
    uint8_t head[TOCSIN_WAV_HEAD_BYTES];
    const size_t head_bytes = tocsin_wav_put_head(&layout, head);
    assert_memory_equal(head, "RF64", 4);
    const char *path = write_bytes(make_folder(), "a.wav", head, head_bytes);
    FILE *end = fopen(path, "r+b");
    assert_int_equal(fseeko(end, (off_t)(head_bytes + layout.data_bytes - 4), SEEK_SET), 0);
    fwrite(&(float){0.25F}, 4, 1, end);
    fclose(end);
    tocsin_audio_file *audio = NULL;
    assert_int_equal(tocsin_audio_file_open(NULL, path, &audio), TOCSIN_OK);
    float last[2];
    assert_int_equal(tocsin_audio_file_read(audio, 1249999999, last, 2), 1);
    assert_near(last[0], 0.25, 0);
    tocsin_audio_file_close(audio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_adds_lists_and_removes),
        cmocka_unit_test(a_mistake_changes_nothing),
        cmocka_unit_test(notes_of_other_cues_and_an_appended_tag_survive),
        cmocka_unit_test(thousands_of_cues_go_into_rf64),
#ifndef _WIN32
        cmocka_unit_test(an_edit_follows_a_link_and_keeps_permissions),
        cmocka_unit_test(a_full_disk_a_kill_or_a_refused_allocation_loses_nothing),
#endif
        cmocka_unit_test(every_whole_wav_of_the_corpus_takes_a_cue),
        cmocka_unit_test(the_writer_keeps_every_bit_and_names_the_speakers),
        cmocka_unit_test(past_4_gb_a_file_is_rf64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
