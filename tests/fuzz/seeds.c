/* usage: fuzz_seeds FOLDER
 * Writes the inputs that each target starts from, into a subfolder of its name. */
#include "codec/fixtures.h"
#include "fuzz/calls.h"
#include "genie/install.h"
#include "movie/reels.h"

#include <sys/stat.h>

static const char *out, *scratch;

static void keep(const char *target, const char *path) {
    size_t bytes = 0;
    char *data = read_file(path, &bytes);
    write_bytes(out, text_of("%s%s", target, strrchr(path, '/')), data, bytes);
    free(data);
}

static void keep_sample(const char *target, const char *name) {
    keep(target, text_of("%s%s", SAMPLES, name));
}

static void write_archives(void) {
    static const int terrains[] = {32, 41, 100};
    for (size_t i = 0; i < COUNT(terrains); i++) {
        const dat_bytes dat = small_dat(terrains[i]);
        write_bytes(out, text_of("archives/%d.inflated", terrains[i]), dat.data, dat.count);
        if (i == 0)
            write_dat(out, "archives/packed.dat", dat);
        free(dat.data);
    }
    write_drs(out, "archives/sounds.drs", 5299, 5301, 1000);
    const char *game = bundle_write(bundle_sample("doom"), make_folder());
    assert_int_equal(
        RUN("sh", "-c", "cd \"$0\" && zip -qr -0 \"$1/0.zip\" . && zip -qr -fz \"$1/64.zip\" .", game, scratch).status,
        0);
    keep("archives", text_of("%s/0.zip", scratch));
    keep("archives", text_of("%s/64.zip", scratch));
}

static void write_audio(void) {
    static riff wav, labels;
    begin_wav(&wav);
    put_audio(&wav, 301);
    PUT_WORDS(&wav, "cue ", 2, 1, 10, 0x61746164, 0, 0, 10, 2, 90, 0x61746164, 0, 0, 90);
    put_bytes(&labels, "adtl", 4);
    put_label(&labels, "labl", 1, "verse");
    put_label(&labels, "note", 2, "caf\xE9");
    PUT_WORDS(&labels, "ltxt", 2, 50, 0x206E6772, 0, 0);
    put_chunk(&wav, "LIST", labels.data, labels.bytes);
    PUT_WORDS(&wav, "smpl", 0, 0, 0, 60, 0, 0, 0, 1, 0, 1, 0, 20, 200, 0, 0);
    save_wav(&wav, out, "audio/cues.wav");

    static const char *const encodings[] = {"-c:a pcm_f32le float.wav",
                                            "-c:a pcm_s24le -ac 6 -t 0.01 six.wav",
                                            "-c:a adpcm_ms adpcm.wav",
                                            "-rf64 always rf64.wav",
                                            "sweep.aiff",
                                            "sweep.flac",
                                            "sweep.oga",
                                            "-write_id3v2 1 tagged.aiff",
                                            "-c:a libvorbis sweep.ogg",
                                            "-c:a libopus sweep.opus",
                                            "-q:a 9 sweep.mp3"};
    write_sweeps(scratch, "in.wav", 8000, 1, 700);
    char arguments[2048] = "-i in.wav";
    for (size_t i = 0, at = strlen(arguments); i < COUNT(encodings); i++)
        at += (size_t)sprintf(arguments + at,
                              " -metadata LOOPSTART=100 -metadata LOOPLENGTH=400 -metadata CHAPTER001=00:00:00.020"
                              " -metadata CHAPTER001NAME=verse %s",
                              encodings[i]);
    ffmpeg(scratch, arguments);
    for (size_t i = 0; i < COUNT(encodings); i++) {
        const char *blank = strrchr(encodings[i], ' ');
        keep("audio", text_of("%s/%s", scratch, blank ? blank + 1 : encodings[i]));
    }
    ffmpeg(scratch, "-i in.wav second.ogg third.ogg -ar 48000 wide.ogg second.opus");
    const char *joins =
        "cat sweep.ogg second.ogg third.ogg >chain.ogg; cat sweep.opus wide.ogg second.opus >chain.opus";
    assert_int_equal(RUN("sh", "-ec", text_of("cd \"$0\"; %s", joins), scratch).status, 0);
    keep("audio", text_of("%s/chain.ogg", scratch));
    keep("audio", text_of("%s/chain.opus", scratch));
}

static void write_movies(void) {
    keep("movie", write_reel(scratch, "reel.avi", (reel){.pictures = 4, .sound_pictures = 2}));
    keep("movie", write_bink(scratch, 3));
    keep("movie", write_smacker(scratch, 3));
    ffmpeg(scratch, "-f lavfi -i testsrc=s=32x32:r=30:d=0.15 -f lavfi -i sine=r=22050:d=0.1"
                    " film.roq -c:v libtheora -c:a libvorbis film.ogv");
    keep("movie", text_of("%s/film.roq", scratch));
    keep("movie", text_of("%s/film.ogv", scratch));
}

/* Any bytes are a sequence of calls. */
static void write_calls(void) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint8_t data[600];
        call_write_noise(data, sizeof data, seed);
        write_bytes(out, text_of("calls/%d", (int)seed), data, sizeof data);
    }
}

/* The states of games that have made such calls. */
static void write_states(void) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        uint8_t data[4000];
        call_write_noise(data, sizeof data, seed);
        static watcher watched;
        caller game = {data, data + sizeof data, .source = bundle_source(bundle_sample("tocsin"), "sounds"),
                       .is_tame = true};
        tocsin_engine_desc desc = tocsin_engine_defaults();
        desc.context = watch(&watched);
        desc.threads = false;
        desc.rate_hz = 22050;
        desc.voices = 6;
        assert_int_equal(tocsin_create(&desc, &game.engine), TOCSIN_OK);
        assert_int_equal(tocsin_strategy_create(game.engine, NULL, &game.strategy), TOCSIN_OK);
        for (size_t calls = 0; game.next < game.end; calls++) {
            static const char *const names[] = {"forest", "yes", "theme", "campaign", "step"};
            float samples[8 * 64];
            tocsin_bank *bank = NULL;
            if (calls % 16 == 0 && tocsin_bank_load(&desc.context, NULL, &game.source, &bank) == TOCSIN_OK)
                tocsin_set_bank(game.engine, bank);
            tocsin_bank_release(bank);
            if (calls % 8 == 0)
                game.sounds[calls / 8 % COUNT(game.sounds)] =
                    tocsin_play(game.engine, names[calls / 8 % COUNT(names)], NULL);
            call_once(&game);
            if (calls % 3 == 0) {
                tocsin_update(game.engine);
                tocsin_render(game.engine, samples, 64);
            }
        }
        assert_int_equal(tocsin_save_state(game.engine, &game.state, &game.state_bytes), TOCSIN_OK);
        write_bytes(out, text_of("states/%d", (int)seed), game.state, game.state_bytes);
        tocsin_strategy_destroy(game.strategy);
        tocsin_destroy(game.engine);
    }
}

static void write_edits(void) {
    static const char text[] =
        "<?xml version='1.0'?>\r\n<!DOCTYPE audio>\r\n<audio><!-- <group name='no'/> -->\r\n"
        "\t<group name = 'a>b' gain=\"&#48;.5\"\r\n pitch='1'><cue at='1'/><file>a.wav</file></group>"
        "<class name='c' near='2'/><bus name='d'><![CDATA[<]]><reverb/></bus></audio>";
    char wide[2 * sizeof text] = "\xFF\xFE";
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    write_text(out, "edits/narrow.xml", text);
    write_bytes(out, "edits/wide.xml", wide, sizeof wide);
}

static void write_packs(void) {
    static const char xml[] = "<audio><group name='g'><file>own/hum.ogg</file></group></audio>";
    write_text(out, "packs/game.sounds",
               text_of("tocsin sounds 1\n1 4 own/hum\nabcd2 0 audio.xml\n2 0 notes.txt\n2 %zu audio.xml\n%s",
                       strlen(xml), xml));
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    out = argv[1];
    mkdir(out, 0777);
    scratch = make_folder();
    keep_sample("definitions", "tocsin.txt");
    keep_sample("games", "0ad.txt");
    keep_sample("games", "quake.txt");
    keep_sample("games", "doom.txt");
    keep_sample("scene", "sounds.scene");
    keep_sample("scene", "strategy.scene");
    write_calls();
    write_states();
    write_edits();
    write_packs();
    write_archives();
    write_audio();
    write_movies();
    return 0;
}
