/* Random voices, changed as they play, must sound as the reference renderer says, whichever path the mixer takes. */
#include "renderer.h"
#include "support/rig.h"

enum {
    VOICES = 3,
    ROUNDS = 6,
    UPDATES_IN_A_ROUND = 6, /* far enough apart for each change to glide as a single one */
    MOST_FRAMES = ROUNDS * UPDATES_IN_A_ROUND * 800 + 100,
    FILE_FRAMES = 9000,
    EDGE_FRAMES = 600,
    LOOP_START_FRAME = 1000,
    LOOP_FRAMES = 3001,
    BUS_LOW_PASS_HZ = 1500,
};

#define PEAK 0.08
/* 66 dB under a voice's peak. */
#define TOLERANCE (PEAK / 2000)
/* The mixer follows a curve in straight pieces, so during some changes it only comes near. */
#define GLIDING_TOLERANCE (PEAK / 4)

static const int rates_hz[] = {48000, 44100, 22050, 96000}, channel_counts[] = {1, 2, 6};
static reference_file files[COUNT(rates_hz) * COUNT(channel_counts)];

/* One sound, as the engine knows it and as the reference does. */
typedef struct player {
    tocsin_sound sound;
    tocsin_emitter emitter;
    float x, z, speed_away;
    bool sends;
    reference_voice voice, leaving; /* the second fades out after a seek */
} player;

static struct {
    uint64_t random;
    int rate_hz, speakers, glide_frames, declick_frames;
    int64_t frame; /* up to which `expected` is filled */
    player players[VOICES];
    reference_filter bus_filter;
    double expected[MOST_FRAMES][MOST_CHANNELS], tolerances[MOST_FRAMES];
} game;

static double fraction(void) {
    return rig_noise((int64_t)game.random++) * 2 + 0.5;
}

static int below(size_t count) {
    return (int)(fraction() * (double)count);
}

/* Each channel has two tones of its own, with whole cycles in the loop, and the file fades in and out. */
static int write_files(void **state) {
    (void)state;
    static int16_t samples[COUNT(files)][FILE_FRAMES * 6];
    for (size_t i = 0; i < COUNT(files); i++) {
        const int channels = channel_counts[i % COUNT(channel_counts)], rate_hz = rates_hz[i / COUNT(channel_counts)];
        for (int at = 0; at < FILE_FRAMES * channels; at++) {
            const int frame = at / channels, channel = at % channels;
            const double edge = sin(PI / 2 * fmin(fmin(frame, FILE_FRAMES - frame) / EDGE_FRAMES, 1));
            const double turn = 2 * PI * frame / LOOP_FRAMES;
            const double tones = sin(turn * (17 + 2 * channel)) + cos(turn * (101 - 6 * channel));
            samples[i][at] = (int16_t)lround(32768 * PEAK / 2 * edge * edge * tones);
        }
        files[i] = (reference_file){rate_hz,   channels, FILE_FRAMES, LOOP_START_FRAME, LOOP_START_FRAME + LOOP_FRAMES,
                                    samples[i]};
        write_wav(rig_folder(), text_of("file%d.wav", (int)i), (uint32_t)rate_hz, (uint32_t)channels, samples[i],
                  FILE_FRAMES);
    }
    return 0;
}

static void tolerate(int64_t first_frame, int64_t frames, double tolerance) {
    for (int64_t frame = first_frame; frame < first_frame + frames && frame < MOST_FRAMES; frame++)
        game.tolerances[frame] += tolerance;
}

/* Runs both until the next update, with the engine in blocks of any size. */
static void run_update(void) {
    rig.block_frames = 1 + below(900);
    rig_run(rig.frame + rig.update_frames);
    for (; game.frame < tocsin_get_clock(rig.engine).earliest_frame; game.frame++) {
        double *out = game.expected[game.frame], sent[MOST_CHANNELS] = {0};
        for (player *one = game.players; one < game.players + VOICES; one++) {
            reference_render(&one->voice, game.speakers, out, sent);
            if (one->leaving.fade.frames)
                reference_render(&one->leaving, game.speakers, out, sent);
        }
        reference_run_filter(&game.bus_filter, game.rate_hz, sent, game.speakers);
        for (int c = 0; c < game.speakers; c++)
            out[c] += sent[c];
        if (game.speakers == 1) /* for an engine that renders more channels than that */
            out[1] = out[0];
    }
}

/* Pitch 1 is the likeliest, since that is where a voice crosses between copying and resampling. A clip is promised to
 * be clean up to four of its frames for each of the engine's. */
static float random_pitch(const reference_file *file) {
    const double highest = file->rate_hz > 48000 ? 1.5 : 2;
    return (float)(double[]){1, 1, highest, 0.5 + (highest - 0.5) * fraction()}[below(4)];
}

static void place(player *one, int frames) {
    const float distance = hypotf(one->x, one->z), speed = one->speed_away / distance;
    tocsin_emitter_move(rig.engine, one->emitter, (tocsin_vec3){one->x, 0, one->z});
    tocsin_emitter_set_velocity(rig.engine, one->emitter, (tocsin_vec3){one->x * speed, 0, one->z * speed});
    if (one->voice.is_placed)
        reference_place(&one->voice, game.speakers, one->x, one->z, one->speed_away, frames);
    tolerate(game.frame, one->voice.is_placed ? frames : 0, GLIDING_TOLERANCE);
}

static void move(player *one, int frames) {
    const double angle = 2 * PI * fraction(), distance = 1 + fraction();
    one->x = (float)(distance * sin(angle));
    one->z = (float)(distance * cos(angle));
    place(one, frames);
}

/* The parameter goes from open, at 0, to a hundred times narrower. */
static void set_filter(player *one, bool is_high_pass, int frames) {
    const float value = below(3) ? (float)(0.5 + fraction() / 2) : 0;
    assert_ok(tocsin_set_parameter(rig.engine, one->emitter, is_high_pass ? "thin" : "dull", value));
    const double cutoff_hz = is_high_pass ? OPEN_HIGH_PASS_HZ * pow(100, value) : OPEN_LOW_PASS_HZ / pow(100, value);
    frames = reference_aim_filter(is_high_pass ? &one->voice.high_pass : &one->voice.low_pass, game.rate_hz, cutoff_hz,
                                  frames);
    /* It then takes a moment to settle, which is longest for a low high-pass. */
    tolerate(game.frame, frames ? frames + (is_high_pass ? 1200 : 400) : 0, GLIDING_TOLERANCE);
}

static void set_send(player *one, int frames) {
    const float level = (float)fraction();
    assert_ok(tocsin_set_parameter(rig.engine, one->emitter, "wet", level));
    reference_aim(&one->voice.send, one->sends ? level : 0, frames);
}

static void start(player *one, int index, bool may_place) {
    const int file = below(COUNT(files));
    const float pitch = random_pitch(&files[file]);
    const double offset_seconds = below(2) ? 0 : (8.0 + below(FILE_FRAMES / 2)) / files[file].rate_hz;
    *one = (player){.emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0}), .sends = index == 0};
    reference_voice *voice = &one->voice;
    *voice = (reference_voice){.file = &files[file],
                               .rate_hz = game.rate_hz,
                               .loops = below(4) > 0,
                               .is_placed = may_place && below(2),
                               .position = round(offset_seconds * files[file].rate_hz),
                               .spread_distance = (double[]){0, 0, 1.7, 3}[(file + index) % 4],
                               .gain.value = 1,
                               .pitch.value = pitch,
                               .distance_gain.value = 1,
                               .doppler.value = 1,
                               .high_pass.is_high_pass = true};
    voice->passes = below(4) ? 0 : 2 + below(5);
    reference_aim(&voice->fade, 1, offset_seconds > 0 ? game.declick_frames : 0);
    reference_aim_filter(&voice->low_pass, game.rate_hz, OPEN_LOW_PASS_HZ, 0);
    reference_aim_filter(&voice->high_pass, game.rate_hz, OPEN_HIGH_PASS_HZ, 0);
    move(one, 0);
    set_send(one, 0);
    for (int filter = 0; filter < 2; filter++)
        if (!below(3 + 2 * (size_t)filter))
            set_filter(one, filter, 0);
    const char *properties =
        text_of("looping=%s loops=%s positioned=%s stream=%s spread=%g %s", voice->loops ? "yes" : "no",
                voice->passes ? text_of("%d", voice->passes) : "none", voice->is_placed ? "yes" : "no",
                below(3) ? "no" : "yes", voice->spread_distance, one->sends ? "send=aside:1" : "");
    one->sound = PLAY(text_of("file%d", file), .properties = properties, .emitter = one->emitter, .pitch = pitch,
                      .offset_seconds = offset_seconds);
    assert_true(one->sound.id);
}

static void set_pitch(player *one) {
    const float pitch = random_pitch(one->voice.file);
    const int frames = below(2) ? 0 : game.rate_hz / 20;
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(one->sound), pitch, (float)frames / (float)game.rate_hz,
                               TOCSIN_NOW));
    reference_aim(&one->voice.pitch, pitch, frames);
    tolerate(game.frame, frames ? frames + 1200 : 0, GLIDING_TOLERANCE);
}

static void set_gain(player *one) {
    const float gain = (float)(0.2 + 0.8 * fraction());
    const int frames = below(2) ? 0 : game.rate_hz / 20;
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(one->sound), gain, (float)frames / (float)game.rate_hz,
                              TOCSIN_NOW));
    reference_aim(&one->voice.gain, gain, frames ? frames : game.declick_frames);
}

static void seek(player *one) {
    reference_voice *voice = &one->voice;
    one->leaving = *voice;
    reference_aim(&one->leaving.fade, 0, game.declick_frames);
    voice->position = below(FILE_FRAMES);
    voice->fade = (reference_line){0, 1, game.declick_frames};
    voice->low_pass = (reference_filter){.octaves = voice->low_pass.octaves};
    voice->high_pass = (reference_filter){.is_high_pass = true, .octaves = voice->high_pass.octaves};
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(one->sound), voice->position / voice->file->rate_hz, TOCSIN_NOW));
}

static void set_paused(player *one, bool is_paused) {
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(one->sound), is_paused, TOCSIN_NOW));
    one->voice.is_paused = is_paused;
    one->voice.paused_position = one->voice.position;
    reference_aim(&one->voice.fade, !is_paused, game.declick_frames);
}

static void set_pan(player *one) {
    const double pan = (below(9) - 4) / 4.0;
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(one->sound), text_of("pan=%g", pan)));
    reference_aim(&one->voice.left_cut, fmax(pan, 0), game.glide_frames);
    reference_aim(&one->voice.right_cut, fmax(-pan, 0), game.glide_frames);
}

/* It is not heard until the pass ends. */
static void finish_loop(player *one) {
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(one->sound), "looping=no"));
    one->voice.passes = 1 + (int)fmax((one->voice.position - LOOP_START_FRAME) / LOOP_FRAMES, 0);
}

static void change(player *one) {
    const int kind = below(12);
    if (kind < 2) {
        set_pitch(one);
    } else if (kind < 5) {
        set_filter(one, kind == 4, game.glide_frames);
    } else if (kind == 5) {
        set_gain(one);
        set_send(one, game.glide_frames);
        tolerate(game.frame, one->sends ? game.glide_frames + 200 : 0, GLIDING_TOLERANCE / 10);
    } else if (kind == 6) {
        move(one, game.glide_frames);
        tolerate(game.frame + game.glide_frames, 200, one->sends ? GLIDING_TOLERANCE : 0);
    } else if (kind == 7) {
        one->speed_away = one->speed_away != 0 ? 0 : (float)(60 * fraction() - 30);
        place(one, game.glide_frames);
        tolerate(game.frame + game.glide_frames, one->voice.is_placed ? 1200 : 0, GLIDING_TOLERANCE);
    } else if (kind == 8 && one->voice.loops && !one->voice.passes) {
        seek(one);
    } else if (kind == 10) {
        set_pan(one);
    } else if (kind == 11 && one->voice.loops && !one->voice.passes) {
        finish_loop(one);
    } else {
        set_paused(one, true);
    }
}

static const struct {
    tocsin_output output;
    int speakers;
} outputs[] = {{TOCSIN_OUTPUT_STEREO, 2}, {TOCSIN_OUTPUT_MONO, 1},   {TOCSIN_OUTPUT_5_1, 6},
               {TOCSIN_OUTPUT_7_1, 8},    {TOCSIN_OUTPUT_STEREO, 2}, {TOCSIN_OUTPUT_7_1, 8}};

/* The whole mix dips as the output changes. */
static void change_output(void) {
    const int index = below(COUNT(outputs));
    if (outputs[index].speakers == game.speakers)
        return;
    assert_ok(tocsin_set_output(rig.engine, outputs[index].output, NULL));
    game.speakers = outputs[index].speakers;
    for (int i = 0; i < VOICES; i++)
        place(&game.players[i], 0);
    tolerate(game.frame - game.rate_hz / 500, game.rate_hz / 500 + game.declick_frames + 200, 3 * VOICES * PEAK);
}

static void open_game(uint64_t seed) {
    memset(&game, 0, sizeof game);
    game.random = seed << 20;
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = below(3) ? 48000 : 44100;
    desc.kernels = below(4) ? NULL : "plain";
    desc.output = outputs[seed % COUNT(outputs)].output;
    char xml[4096] = "<parameter name='dull' smoothing='0'/><parameter name='thin' smoothing='0'/>"
                     "<parameter name='wet' smoothing='0'/><bus name='aside' low_pass='1500'/>"
                     "<class name='shaped' low_pass_by='dull 0:20000 1:200' high_pass_by='thin 0:10 1:1000' "
                     "send_by='wet 0:0 1:1'/>";
    for (int i = 0; i < (int)COUNT(files); i++)
        snprintf(xml + strlen(xml), sizeof xml - strlen(xml),
                 "<group name='file%d' class='shaped'><file loop_start='%df' loop_end='%df'>file%d.wav</file></group>",
                 i, LOOP_START_FRAME, LOOP_START_FRAME + LOOP_FRAMES, i);
    rig_open_with(desc, xml);
    game.rate_hz = (int)desc.rate_hz;
    game.speakers = outputs[seed % COUNT(outputs)].speakers;
    game.glide_frames = game.rate_hz / 60;
    game.declick_frames = game.rate_hz / 200;
    reference_aim_filter(&game.bus_filter, game.rate_hz, BUS_LOW_PASS_HZ, 0);
}

static void play_game(bool may_place, bool may_change_output) {
    for (int i = 0; i < VOICES; i++)
        start(&game.players[i], i, may_place);
    for (int update = 1; update < ROUNDS * UPDATES_IN_A_ROUND; update++) {
        run_update();
        const bool is_round = update % UPDATES_IN_A_ROUND == 0;
        if (is_round && may_change_output && !below(3)) {
            change_output();
            continue;
        }
        for (player *one = game.players; one < game.players + VOICES; one++) {
            if (is_round)
                change(one);
            else if (one->voice.is_paused)
                set_paused(one, false);
        }
    }
}

/* Returns the share of the frames that were held to the close tolerance. */
static double compare(uint64_t seed) {
    int64_t close_frames = 0;
    for (int64_t frame = 0; frame < rig.frame; frame++) {
        const double tolerance = VOICES * TOLERANCE + game.tolerances[frame];
        close_frames += game.tolerances[frame] == 0;
        for (uint32_t c = 0; c < rig.channels; c++)
            if (!(fabs(rig_sample(frame, c) - game.expected[frame][c]) <= tolerance))
                fail_msg("seed %d, frame %d, channel %u: %g, and the reference has %g", (int)seed, (int)frame, c,
                         rig_sample(frame, c), game.expected[frame][c]);
    }
    return (double)close_frames / (double)rig.frame;
}

static void random_voices_sound_as_the_reference_says(void **state) {
    (void)state;
    const uint64_t seeds = (uint64_t)setting("TOCSIN_SEEDS", 48);
    double close_share = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        open_game(seed);
        /* Eight channels have room for every other layout. */
        play_game(true, game.speakers == 8);
        close_share += compare(seed) / (double)seeds;
    }
    assert_true(close_share > 0.5);
}

/* The reference has no HRTF, so this is for the sounds that go round it. */
static void on_headphones_sounds_with_no_place_do_too(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4 * COUNT(outputs); seed += COUNT(outputs)) {
        open_game(seed);
        if (tocsin_set_output(rig.engine, TOCSIN_OUTPUT_HEADPHONES, NULL) != TOCSIN_OK) {
            rig_expect("");
            skip();
        }
        play_game(false, false);
        compare(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(random_voices_sound_as_the_reference_says),
                                       RIG_TEST(on_headphones_sounds_with_no_place_do_too)};
    return cmocka_run_group_tests(tests, write_files, NULL);
}
