/* Every format: its samples, its seeks, and what happens when the file, the allocator or the disk fails. */
#include "fixtures.h"

#include "base/random.h"
#include "codec/decoder.h"

enum {
    FRAMES = 150001
};

typedef struct encoding {
    const char *name, *arguments;
    double error;      /* the most RMS difference from the source */
    double seek_error; /* the most difference of one sample from a straight decode */
    size_t padding;    /* frames that the format may add */
} encoding;

/* Up to MAIN_ENCODINGS, each takes a path of its own through the decoders. */
static const encoding encodings[] = {
    {"s16.wav", "", 0, 0, 0},
    {"a.flac", "", 0, 0, 0},
    {"a.ogg", "-c:a libvorbis -q:a 6 -page_duration 100000", 0.01, 0, 0},
    {"vbr.mp3", "-q:a 2", 0.01, 1e-6, 0},
    {"a.opus", "-page_duration 100000", 0.02, 1e-3, 0},
    {"ms.wav", "-c:a adpcm_ms", 0.01, 0, 1012},
    {"a.aiff", "", 0, 0, 0},
    {"a.oga", "-page_duration 100000", 0, 0, 0},
#define MAIN_ENCODINGS 8
    {"u8.wav", "-c:a pcm_u8", 0.01, 0, 0},
    {"s24.wav", "-c:a pcm_s24le", 0, 0, 0},
    {"s32.wav", "-c:a pcm_s32le", 0, 0, 0},
    {"f32.wav", "-c:a pcm_f32le", 0, 0, 0},
    {"f64.wav", "-c:a pcm_f64le", 0, 0, 0},
    {"alaw.wav", "-c:a pcm_alaw", 0.01, 0, 0},
    {"mulaw.wav", "-c:a pcm_mulaw", 0.01, 0, 0},
    {"ima.wav", "-c:a adpcm_ima_wav", 0.01, 0, 1017},
    {"rf64.wav", "-rf64 always", 0, 0, 0},
    {"cbr.mp3", "-b:a 192k", 0.02, 1e-6, 0},
    {"named_wrongly.wav", "-f flac", 0, 0, 0},
};

static const char *folder;

static int encode_all(void **state) {
    (void)state;
    folder = make_folder();
    write_sweeps(folder, "source.wav", 48000, 2, FRAMES);
    const char *arguments = "-i source.wav -ac 1 -ar 8000 -c:a libgsm_ms gsm.wav -q:a 2 -write_xing 0 untagged.mp3 "
                            "-c:a libmp3lame mp3.wav -ar 16000 narrow.opus -t 0.5 b.ogg -t 0.2 c.ogg";
    for (size_t i = 0; i < COUNT(encodings); i++)
        arguments = text_of("%s %s %s", arguments, encodings[i].arguments, encodings[i].name);
    ffmpeg(folder, arguments);
    return 0;
}

static const char *path_of(const char *name) {
    return text_of("%s/%s", folder, name);
}

static double error_from_sweep(const decoded *audio, uint32_t channel, size_t frames, size_t delay) {
    double sum = 0;
    for (size_t i = 0; i < frames; i++)
        sum += pow(audio->samples[(i + delay) * audio->channels + channel] - sweep_sample(i, channel) / 32768.0, 2);
    return sqrt(sum / (double)frames);
}

static void every_encoding_gives_its_source(void **state) {
    (void)state;
    for (const encoding *kind = encodings; kind < encodings + COUNT(encodings); kind++) {
        decoded *audio = decode(path_of(kind->name));
        assert_string_equal(audio->watched.text, "");
        assert_int_equal(audio->info->rate_hz, 48000);
        assert_int_equal(audio->channels, 2);
        assert_int_equal(audio->frames, audio->info->frames);
        assert_in_range(audio->frames, FRAMES, FRAMES + kind->padding);
        for (uint32_t channel = 0; channel < 2; channel++)
            check_near(error_from_sweep(audio, channel, FRAMES, 0), 0, kind->error, kind->name, __FILE__, __LINE__);
        release(audio);
    }
}

static void mp3_without_a_tag_is_whole_and_keeps_its_delay(void **state) {
    (void)state;
    size_t bytes = 0;
    char *data = read_file(path_of("untagged.mp3"), &bytes), *junk_first = calloc(bytes + 777, 1);
    memcpy(junk_first + 777, data, bytes);
    write_bytes(folder, "junk_first.mp3", junk_first, bytes + 777);
    const char *const names[] = {"untagged.mp3", "junk_first.mp3", "mp3.wav"};
    for (size_t i = 0; i < COUNT(names); i++) {
        decoded *audio = decode(path_of(names[i]));
        assert_string_equal(audio->watched.text, "");
        assert_int_equal(audio->frames, 132 * 1152);
        assert_near(error_from_sweep(audio, 0, FRAMES, 1105), 0, 0.02);
        release(audio);
    }
    free(data);
    free(junk_first);
}

static void opus_counts_at_48_khz(void **state) {
    (void)state;
    decoded *audio = decode(path_of("narrow.opus"));
    assert_int_equal(audio->info->rate_hz, 48000);
    assert_in_range(audio->frames, FRAMES - 3, FRAMES + 3);
    release(audio);
}

static void check_seeks(const char *name, double tolerance) {
    decoded *audio = decode(path_of(name));
    tocsin_random random = {1};
    float samples[2 * 300];
    const size_t ends[] = {0, audio->frames - 1, 1, audio->frames - 200};
    for (size_t i = 0; i < 24; i++) {
        const size_t at = i < COUNT(ends) ? ends[i] : tocsin_random_next(&random) % audio->frames;
        const size_t expected = audio->frames - at < 300 ? audio->frames - at : 300;
        assert_int_equal(tocsin_audio_file_read(audio->file, (int64_t)at, samples, 300), expected);
        for (size_t j = 0; j < expected * audio->channels; j++)
            check_near(samples[j], audio->samples[at * audio->channels + j], tolerance, name, __FILE__, __LINE__);
        const int64_t outside[] = {audio->info->frames, audio->info->frames + 1, INT64_MAX, -1};
        if (i < COUNT(outside))
            assert_int_equal(tocsin_audio_file_read(audio->file, outside[i], samples, 300), 0);
    }
    assert_string_equal(audio->watched.text, "");
    release(audio);
}

static void a_seek_gives_what_a_straight_decode_gives(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(encodings); i++)
        check_seeks(encodings[i].name, encodings[i].seek_error);
    check_seeks("gsm.wav", 0);
    check_seeks("untagged.mp3", 1e-6);
}

static void surround_comes_out_in_one_order(void **state) {
    (void)state;
    write_sweeps(folder, "6.wav", 48000, 6, 12000);
    write_sweeps(folder, "8.wav", 48000, 8, 12000);
    ffmpeg(folder, "-i 6.wav -i 8.wav -map 0 -q:a 8 6.ogg -map 0 -b:a 600k 6.opus -map 0 6.flac -map 0 6x.wav "
                   "-map 1 -q:a 8 8.ogg -map 1 -b:a 800k 8.opus");
    const char *const names[] = {"6.ogg", "6.opus", "6.flac", "6x.wav", "8.ogg", "8.opus"};
    for (size_t i = 0; i < COUNT(names); i++) {
        decoded *audio = decode(path_of(names[i]));
        assert_int_equal(audio->channels, names[i][0] - '0');
        for (uint32_t channel = 0; channel < audio->channels; channel++)
            check_near(error_from_sweep(audio, channel, 12000, 0), 0, 0.08, names[i], __FILE__, __LINE__);
        release(audio);
    }
}

static void more_than_eight_channels_fold_to_stereo(void **state) {
    (void)state;
    const int16_t frame[9] = {5000, 0, 0, 0, 0, 0, 0, -8000, 5000};
    decoded *audio = decode(write_wav(folder, "9.wav", 8000, 9, frame, 1));
    assert_int_equal(audio->info->channels, 9);
    assert_int_equal(audio->channels, 2);
    assert_near(audio->samples[0] * 32768, 2000, 0.01);
    assert_near(audio->samples[1] * 32768, -2000, 0.01);
    release(audio);
}

static void opus_is_known_by_a_header_of_two_segments(void **state) {
    (void)state;
    static const int16_t silence[240 * 960];
    write_wav(folder, "240.wav", 48000, 240, silence, 960);
    ffmpeg(folder, "-i 240.wav -mapping_family 255 240.opus");
    decoded *audio = decode(path_of("240.opus"));
    assert_string_equal(audio->watched.text, "");
    assert_int_equal(audio->info->channels, 240);
    assert_int_equal(audio->frames, 960);
    release(audio);
}

static void samples_that_are_not_numbers_are_silence(void **state) {
    (void)state;
    static riff file;
    const float samples[] = {0.5F, NAN, INFINITY, -INFINITY, 1e30F, -2}, expected[] = {0.5F, 0, 0, 0, 0, -2};
    begin_wav(&file);
    PUT_WORDS(&file, "fmt ", 3 | 1 << 16, 8000, 32000, 4 | 32 << 16);
    put_chunk(&file, "data", samples, sizeof samples);
    decoded *audio = decode(save_wav(&file, folder, "nan.wav"));
    assert_memory_equal(audio->samples, expected, sizeof expected);
    assert_contains(audio->watched.text, "nan.wav: warning: it has samples that are not numbers");
    release(audio);
}

/* Cuts each file in half, or overwrites its middle. */
static void check_spoiled(const char *name, bool cut) {
    decoded *whole = decode(path_of(name));
    size_t bytes = 0;
    char *data = read_file(path_of(name), &bytes);
    if (!cut)
        memset(data + bytes / 2, 0, 1500);
    decoded *part = decode(write_bytes(folder, text_of("spoiled_%s", name), data, cut ? bytes / 2 + 1 : bytes));
    if (part->watched.warnings != 1 || !part->file)
        fail_msg("%s gave \"%s\"", name, part->watched.text);
    assert_contains(part->watched.text, cut ? "cut short" : "damaged");
    assert_in_range(part->frames, FRAMES / 4, whole->frames - 1);
    if (cut)
        assert_int_equal(part->frames, part->info->frames);
    const size_t good = cut ? part->frames : FRAMES / 4;
    for (size_t i = 0; i < good * 2; i++)
        check_near(part->samples[i], whole->samples[i], 1e-6, name, __FILE__, __LINE__);
    /* A looping sound goes back to its start. */
    float again[200];
    assert_int_equal(tocsin_audio_file_read(part->file, 0, again, 100), 100);
    assert_near(again[199], whole->samples[199], 1e-6);
    free(data);
    release(whole);
    release(part);
}

static void a_spoiled_file_plays_as_far_as_it_is_good_and_says_so(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(encodings); i++)
        check_spoiled(encodings[i].name, true);
    check_spoiled("untagged.mp3", true);
    const char *const checked[] = {"a.flac", "a.oga", "a.ogg", "a.opus", "vbr.mp3", "untagged.mp3"};
    for (size_t i = 0; i < COUNT(checked); i++)
        check_spoiled(checked[i], false);
}

static void the_loss_of_the_first_page_of_audio_is_told(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        size_t bytes = 0, at = 0;
        char *data = read_file(path_of(i ? "a.opus" : "a.ogg"), &bytes);
        for (int pages = 0; pages < 3; at++) /* the first two are headers */
            pages += memcmp(data + at, "OggS", 4) == 0;
        data[at] = 0;
        decoded *audio = decode(write_bytes(folder, "headless.ogg", data, bytes));
        assert_contains(audio->watched.text, "its first pages are missing or damaged");
        assert_in_range(audio->frames, FRAMES - 12000, FRAMES - 1);
        release(audio);
        free(data);
    }
}

static void a_length_that_lies_is_not_believed(void **state) {
    (void)state;
    size_t bytes = 0;
    char *data = read_file(path_of("a.flac"), &bytes);
    for (int fill = 0; fill <= 0xFF; fill += 0xFF) {
        memset(data + 22, fill, 4); /* the low bits of STREAMINFO's length, in which 0 means unknown */
        decoded *audio = decode(write_bytes(folder, "lying.flac", data, bytes));
        assert_int_equal(audio->info->frames, FRAMES);
        assert_int_equal(audio->frames, FRAMES);
        assert_int_equal(audio->watched.warnings, fill != 0);
        release(audio);
    }
    free(data);
}

/* What the shell's commands write, in the folder. */
static const char *join(const char *commands) {
    assert_int_equal(RUN("sh", "-c", text_of("cd \"$0\" && (%s) >chain.ogg", commands), folder).status, 0);
    return path_of("chain.ogg");
}

/* `commands` write the named files in turn. */
static void check_chain(const char *commands, const char *const *names, double seek_error) {
    decoded *chain = decode(join(commands));
    assert_string_equal(chain->watched.text, "");
    size_t at = 0;
    for (; *names; names++) {
        decoded *part = decode(path_of(*names));
        assert_string_equal(part->watched.text, "");
        assert_in_range(part->frames, 1, chain->frames - at);
        assert_memory_equal(chain->samples + 2 * at, part->samples, 2 * part->frames * sizeof(float));
        at += part->frames;
        release(part);
    }
    assert_int_equal(chain->info->frames, at);
    release(chain);
    check_seeks("chain.ogg", seek_error);
}

static void a_chain_gives_each_stream_in_turn(void **state) {
    (void)state;
    ffmpeg(folder, "-i source.wav -t 1 -af 'asetpts=PTS+300*gte(N\\,45000)' claims.ogg "
                   "-t 0.3 -map 0 -map 0 -c:a libvorbis two_at_once.ogg -t 0.5 b.opus -t 0.5 b.oga");
    check_chain("cat b.ogg claims.ogg two_at_once.ogg; echo junk; cat a.ogg c.ogg",
                (const char *[]){"b.ogg", "claims.ogg", "two_at_once.ogg", "a.ogg", "c.ogg", NULL}, 0);
    check_chain("cat b.opus a.opus", (const char *[]){"b.opus", "a.opus", NULL}, 1e-3);
    check_chain("cat a.opus b.ogg b.opus", (const char *[]){"a.opus", "b.ogg", "b.opus", NULL}, 1e-3);
    check_chain("cat b.ogg b.oga c.ogg", (const char *[]){"b.ogg", "b.oga", "c.ogg", NULL}, 0);
    check_chain("cat a.opus a.opus", (const char *[]){"a.opus", "a.opus", NULL}, 1e-3);
    check_chain("cat a.ogg a.ogg; head -c 120000 /dev/zero", (const char *[]){"a.ogg", "a.ogg", NULL}, 0);
}

static void long_streams_are_told_apart_by_their_serial_numbers(void **state) {
    (void)state;
    ffmpeg(folder, "-f lavfi -i anoisesrc=d=5:seed=1 -ac 2 -q:a 10 -fflags +bitexact long.ogg "
                   "-t 0.01 -ac 2 -fflags +bitexact brief.ogg -ac 2 -b:a 400k -vbr off long.opus");
    /* These two share theirs, but the second begins among the bytes that are read with the first's headers. */
    check_chain("cat brief.ogg long.ogg", (const char *[]){"brief.ogg", "long.ogg", NULL}, 0);
    const char *const names[] = {"long.ogg", "long.opus"};
    for (size_t i = 0; i < COUNT(names); i++) {
        size_t bytes = 0;
        free(read_file(path_of(names[i]), &bytes));
        assert_true(bytes > 128 << 10);
        decoded *chain = decode(join(text_of("cat a.opus %s", names[i])));
        assert_string_equal(chain->watched.text, "");
        assert_int_equal(chain->frames, FRAMES + 240000);
        release(chain);
        chain = decode(join(text_of("cat %s %s", names[i], names[i])));
        assert_contains(chain->watched.text, "share a serial number");
        assert_int_equal(chain->frames, 240000);
        release(chain);
    }
}

static void every_frame_is_found_in_vorbis_whose_clock_starts_late(void **state) {
    (void)state;
    ffmpeg(folder, "-i source.wav -t 0.5 -page_duration 100000 -output_ts_offset 10 late_10s.ogg "
                   "-t 0.5 -page_duration 100000 -output_ts_offset 0.01 late_10ms.ogg");
    decoded *audio = decode(join("cat late_10s.ogg late_10ms.ogg c.ogg"));
    for (int64_t at = (int64_t)audio->frames - 1; at >= 0; at -= 101) {
        float frame[2];
        assert_int_equal(tocsin_audio_file_read(audio->file, at, frame, 1), 1);
        assert_memory_equal(frame, audio->samples + 2 * at, sizeof frame);
    }
    assert_string_equal(audio->watched.text, "");
    release(audio);
}

static void a_chain_goes_on_in_time_after_a_stream_that_ends_early(void **state) {
    (void)state;
    ffmpeg(folder, "-i source.wav -t 1 -page_duration 100000 -af 'asetpts=PTS+300*gte(N\\,12000)' jumps.ogg");
    decoded *chain = decode(join("cat jumps.ogg b.ogg")), *last = decode(path_of("b.ogg"));
    assert_contains(chain->watched.text, "frames 47700 to 48000 are silent");
    assert_int_equal(chain->frames, 48000 + last->frames);
    for (size_t i = 47700; i < 48000; i++)
        assert_near(chain->samples[2 * i], 0, 0);
    assert_memory_equal(chain->samples + (size_t)2 * 48000, last->samples, 2 * last->frames * sizeof(float));
    release(chain);
    release(last);
}

static void a_chain_goes_on_from_the_damage_in_a_stream_to_the_next(void **state) {
    (void)state;
    decoded *last = decode(path_of("b.ogg"));
    for (int i = 0; i < 4; i++) {
        const char *path = path_of(i % 2 ? "a.opus" : "a.ogg");
        size_t bytes = 0;
        char *data = read_file(path, &bytes);
        memset(data + bytes / 2, 0, 1500);
        write_bytes(folder, "spoiled.ogg", data, i < 2 ? bytes : bytes / 2);
        decoded *chain = decode(join("cat spoiled.ogg b.ogg")), *whole = decode(path);
        assert_contains(chain->watched.text, "its stream 1 is damaged or cut short");
        const size_t good = chain->frames - last->frames;
        assert_in_range(good, FRAMES / 4, FRAMES * 3 / 4);
        assert_memory_equal(chain->samples, whole->samples, 2 * good * sizeof(float));
        assert_memory_equal(chain->samples + 2 * good, last->samples, 2 * last->frames * sizeof(float));
        release(chain);
        release(whole);
        free(data);
    }
    release(last);
}

static void a_stream_of_a_chain_is_no_longer_than_its_bytes_allow(void **state) {
    (void)state;
    ffmpeg(folder, "-i a.opus -c copy -page_duration 100000 -bsf:a 'setts=ts=TS+1e12*gte(N\\,50)' leaps.opus");
    size_t bytes = 0;
    const char *path = join("cat leaps.opus b.ogg");
    free(read_file(path, &bytes));
    tocsin_audio_file *file = NULL;
    assert_int_equal(tocsin_audio_file_open(NULL, path, &file), TOCSIN_OK);
    assert_in_range(tocsin_audio_file_info(file)->frames, FRAMES, bytes * 4096);
    tocsin_audio_file_close(file);
}

static void opus_whose_clock_starts_late_loses_its_delay_too(void **state) {
    (void)state;
    ffmpeg(folder, "-i a.opus -c copy -output_ts_offset 100 late.opus");
    decoded *late = decode(path_of("late.opus")), *plain = decode(path_of("a.opus"));
    assert_int_equal(late->frames, FRAMES);
    assert_memory_equal(late->samples, plain->samples, sizeof(float) * 2 * FRAMES);
    release(late);
    release(plain);
    check_seeks("late.opus", 1e-3);
}

static void a_chain_ends_before_a_stream_that_cannot_be_played(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"cat mono.ogg c.ogg", "it ends at frame 174001, before stream 3 of its chain: its rate or channels differ"},
        {"cat speex.spx c.ogg", "it ends at frame 174001, before stream 3 of its chain: its pages begin with no whole"},
        {"tail -c +10 c.ogg", "it ends at frame 174001, before stream 3 of its chain: its pages begin with no whole"},
        {"head -c 2000 c.ogg", "it is cut short"},
    };
    ffmpeg(
        folder,
        "-i source.wav -t 0.5 -ac 1 mono.ogg -t 0.5 -ar 8000 speex.spx -t 0.5 -map 0 -map 0 -c:a libvorbis pair.ogg");
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        decoded *audio = decode(join(text_of("cat a.ogg %s; %s", i % 2 ? "pair.ogg" : "b.ogg", cases[i / 2][0])));
        assert_contains(audio->watched.text, cases[i / 2][1]);
        assert_int_equal(audio->frames, FRAMES + 24000);
        assert_int_equal(audio->info->frames, FRAMES + 24000);
        release(audio);
    }
}

static void vorbis_that_claims_a_little_too_much_is_not_called_damaged(void **state) {
    (void)state;
    ffmpeg(folder, "-i source.wav -af 'asetpts=PTS+300*gte(N\\,147000)' late.ogg");
    decoded *audio = decode(path_of("late.ogg"));
    assert_string_equal(audio->watched.text, "");
    assert_int_equal(audio->frames, audio->info->frames);
    release(audio);
}

static void check_refused(const char *path, tocsin_result result, const char *cause) {
    decoded *audio = decode(path);
    assert_int_equal(audio->result, result);
    assert_null(audio->file);
    assert_int_equal(audio->watched.errors, 1);
    assert_contains(audio->watched.text, path);
    assert_contains(audio->watched.text, cause);
    release(audio);
}

static void what_is_not_audio_is_refused_with_its_cause(void **state) {
    (void)state;
    check_refused(path_of("absent.wav"), TOCSIN_ERROR_NOT_FOUND, "no such file");
    check_refused(folder, TOCSIN_ERROR_IO, "folder");
    check_refused(write_text(folder, "empty.wav", ""), TOCSIN_ERROR_DATA, "empty");
    check_refused(write_text(folder, "page.mp3", "<html>Not found</html>"), TOCSIN_ERROR_DATA, "it is not WAV");
    check_refused(write_text(folder, "head.wav", "RIFF....WAVE"), TOCSIN_ERROR_DATA, "no whole \"fmt \" chunk");
    check_refused(write_text(folder, "head.ogg", "OggS"), TOCSIN_ERROR_DATA, "no whole page");
    check_refused(write_wav(folder, "fast.wav", 5000000, 1, (int16_t[]){0}, 1), TOCSIN_ERROR_LIMIT, "5000000 Hz");
    static uint64_t noise[20000];
    tocsin_random random = {2};
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < COUNT(noise); i++)
            noise[i] = tocsin_random_next(&random);
        check_refused(write_bytes(folder, "noise.mp3", noise, sizeof noise), TOCSIN_ERROR_DATA, "it is not WAV");
    }
}

static void mangled_heads_give_clean_samples_or_an_error(void **state) {
    (void)state;
    tocsin_random random = {3};
    for (size_t i = 0; i < (size_t)MAIN_ENCODINGS * 40; i++) {
        char *data = read_file(path_of(encodings[i % MAIN_ENCODINGS].name), NULL);
        for (int changes = 0; changes < 2; changes++)
            data[tocsin_random_next(&random) % 100] = (char)tocsin_random_next(&random);
        decoded *audio = decode(write_bytes(folder, "mangled", data, 1 + tocsin_random_next(&random) % 9000));
        assert_int_equal(audio->watched.errors, !audio->file);
        for (size_t j = 0; j < audio->frames * audio->channels; j++)
            assert_true(fabsf(audio->samples[j]) <= 1024);
        release(audio);
        free(data);
    }
}

/* A game's file system of one file, whose Nth read fails. */
typedef struct flaky {
    char *data;
    size_t bytes;
    long reads, fail_read, open_files;
} flaky;

static bool flaky_list(void *user, void (*add)(void *listing, const char *path), void *listing) {
    (void)user;
    add(listing, "sound");
    return true;
}

static void *flaky_open(void *user, const char *path, uint64_t *bytes) {
    flaky *disk = user;
    (void)path;
    disk->open_files++;
    *bytes = disk->bytes;
    return disk->data;
}

static int64_t flaky_read(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    flaky *disk = user;
    memcpy(data, (char *)file + offset, bytes);
    return ++disk->reads == disk->fail_read ? -1 : (int64_t)bytes;
}

static void flaky_close(void *user, void *file) {
    (void)file;
    ((flaky *)user)->open_files--;
}

/* Decodes the first second, and returns what was said to be wrong. */
static tocsin_result play_from(flaky *disk, watcher *watched, long refuse_allocation) {
    const tocsin_context context = watch(watched);
    watched->refuse_allocation = refuse_allocation;
    disk->reads = 0;
    const tocsin_file_callbacks callbacks = {.struct_bytes = sizeof callbacks,
                                             .user = disk,
                                             .list = flaky_list,
                                             .open = flaky_open,
                                             .read = flaky_read,
                                             .close = flaky_close};
    tocsin_mount *mount = NULL;
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    tocsin_failure failure = {0};
    if (tocsin_mount_source(&context, &(tocsin_source_desc){.callbacks = &callbacks}, &mount, NULL, &failure) ==
            TOCSIN_OK &&
        tocsin_reader_open(tocsin_mount_find(mount, "sound"), &reader, &failure) == TOCSIN_OK &&
        tocsin_decoder_open(&context, reader, &decoder, &failure) == TOCSIN_OK) {
        static float left[48000], right[48000];
        const size_t frames = tocsin_decoder_read(decoder, (float *[]){left, right}, COUNT(left));
        if (tocsin_decoder_damage(decoder))
            failure = *tocsin_decoder_damage(decoder);
        else
            assert_int_equal(frames, COUNT(left));
        assert_in_range(watched->live_bytes, 1, 64 << 10);
    }
    tocsin_decoder_close(decoder);
    tocsin_mount_release(mount);
    assert_int_equal(watched->live_blocks, 0);
    assert_int_equal(disk->open_files, 0);
    assert_int_equal(failure.message[0] != '\0', failure.result != TOCSIN_OK);
    return failure.result;
}

static void any_failed_read_or_allocation_is_told_and_leaks_nothing(void **state) {
    (void)state;
    static watcher watched;
    ffmpeg(folder, "-i source.wav -t 1.1 -metadata CHAPTER1=0:01 -metadata CHAPTER1NAME=one tagged.oga");
    for (size_t i = 0; i <= MAIN_ENCODINGS + 1; i++) {
        flaky disk = {0};
        const char *links = i == MAIN_ENCODINGS ? "cat c.ogg b.ogg a.opus" : "cat tagged.oga";
        disk.data = read_file(i < MAIN_ENCODINGS ? path_of(encodings[i].name) : join(links), &disk.bytes);
        assert_int_equal(play_from(&disk, &watched, 0), TOCSIN_OK);
        const long reads = disk.reads, allocations = watched.allocations;
        for (long n = 1; n <= allocations; n++)
            assert_int_equal(play_from(&disk, &watched, n), TOCSIN_ERROR_MEMORY);
        for (disk.fail_read = 1; disk.fail_read <= reads; disk.fail_read++)
            assert_int_equal(play_from(&disk, &watched, 0), TOCSIN_ERROR_IO);
        free(disk.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_its_source),
        cmocka_unit_test(mp3_without_a_tag_is_whole_and_keeps_its_delay),
        cmocka_unit_test(opus_counts_at_48_khz),
        cmocka_unit_test(a_seek_gives_what_a_straight_decode_gives),
        cmocka_unit_test(surround_comes_out_in_one_order),
        cmocka_unit_test(more_than_eight_channels_fold_to_stereo),
        cmocka_unit_test(opus_is_known_by_a_header_of_two_segments),
        cmocka_unit_test(samples_that_are_not_numbers_are_silence),
        cmocka_unit_test(a_spoiled_file_plays_as_far_as_it_is_good_and_says_so),
        cmocka_unit_test(the_loss_of_the_first_page_of_audio_is_told),
        cmocka_unit_test(a_length_that_lies_is_not_believed),
        cmocka_unit_test(a_chain_gives_each_stream_in_turn),
        cmocka_unit_test(long_streams_are_told_apart_by_their_serial_numbers),
        cmocka_unit_test(every_frame_is_found_in_vorbis_whose_clock_starts_late),
        cmocka_unit_test(a_chain_goes_on_in_time_after_a_stream_that_ends_early),
        cmocka_unit_test(a_chain_goes_on_from_the_damage_in_a_stream_to_the_next),
        cmocka_unit_test(a_stream_of_a_chain_is_no_longer_than_its_bytes_allow),
        cmocka_unit_test(opus_whose_clock_starts_late_loses_its_delay_too),
        cmocka_unit_test(a_chain_ends_before_a_stream_that_cannot_be_played),
        cmocka_unit_test(vorbis_that_claims_a_little_too_much_is_not_called_damaged),
        cmocka_unit_test(what_is_not_audio_is_refused_with_its_cause),
        cmocka_unit_test(mangled_heads_give_clean_samples_or_an_error),
        cmocka_unit_test(any_failed_read_or_allocation_is_told_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, encode_all, NULL);
}
