#include "random_game.h"

static const char definitions[] =
    "<channel name='line' when_full='queue'/>"
    "<group name='shot' pitch='%s' gain='0.3..1' limit='3'><file>noise</file><file>a</file><file>%s</file></group>"
    "<group name='hum' looping='yes' fade_in='0.02' fade_out='0.03' start_sound='b.wav' stop_sound='c.wav'>"
    "  <layer><file loop_start='100f' loop_end='1133f'>tone</file></layer>"
    "  <layer every='0.05..0.2'><file>a</file></layer></group>"
    "<group name='line' channel='line' delay='0..0.05'><file>b</file></group>"
    "<group name='brief' when_over_budget='drop' priority='70' spread='4'><file>stereo</file></group>"
    "<group name='theme' looping='yes' tempo='600'><cue id='1' at='0.1'/><cue id='2' at='0.3'/>"
    "  <layer name='low'><file>count</file></layer><layer name='high'><file>%s</file></layer></group>"
    "<playlist name='list' looping='yes' crossfade='0.02' order='shuffle'><file>a</file><file>b</file><file>c</file>"
    "</playlist>";

static uint64_t state_of_dice;

void dice_seed(uint64_t seed) {
    state_of_dice = seed;
}

int dice(int sides) {
    state_of_dice = state_of_dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((state_of_dice >> 33) % (uint64_t)sides);
}

float fraction(void) {
    return (float)dice(101) / 100;
}

tocsin_vec3 point(void) {
    tocsin_vec3 at = {0};
    at.x = (float)dice(9) - 4;
    at.z = (float)dice(9) - 4;
    return at;
}

static void call_music(world *game, const char *list, tocsin_sound *sound) {
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    music.play.properties = mix_in.play.properties = game->play.properties;
    music.when.sync = mix_in.when.sync = (tocsin_sync)dice(5);
    music.crossfade_seconds = mix_in.when.lead_seconds = fraction() / 10;
    const int kind = dice(6);
    if (kind < 2)
        tocsin_play_music(rig.engine, kind ? "theme" : list, &music, &game->music);
    else if (kind < 5)
        tocsin_mix_in(rig.engine, "shot", game->music, &mix_in, sound, NULL);
    else
        tocsin_stop_when(rig.engine, *sound, music.when, music.crossfade_seconds);
}

static void call_live(const world *game, tocsin_target target, tocsin_emitter emitter, tocsin_sound *sound) {
    static const char *const changes[] = {"looping=no",    "looping=yes", "loops=2",       "loops=none",
                                          "bus=interface", "bus=effects", "fade_out=0.04", "pan=-0.5"};
    static const char *const movements[] = {"near=3 max_gain=0.5", "emitter_offset='1 0 0' extent='3 1 2'",
                                            "low_pass=900",        "pitch=1.2",
                                            "positioned=no",       "positioned=yes"};
    const int kind = dice(6);
    if (kind < 4) {
        const bool moves = game->how.resamples && !kind;
        tocsin_set_properties(rig.engine, target,
                              moves ? movements[dice(COUNT(movements))] : changes[dice(COUNT(changes))]);
    } else if (kind == 4) {
        tocsin_play_desc play = game->play;
        play.emitter = emitter;
        play.frame = TOCSIN_NOW;
        play.gain = fraction();
        const char *name = dice(2) ? "hum" : "b.wav";
        *sound = tocsin_keep_playing(rig.engine, name, &play, fraction() / 2);
    } else if (target.kind != TOCSIN_TARGET_BUS) {
        tocsin_set_user_value(rig.engine, target, (uint64_t)dice(3) << 40);
    }
}

void random_call(world *game) {
    const script *how = &game->how;
    /* A playlist picks its next track once the last is open, so streaming changes the order of the draws. */
    const char *list = how->resamples ? "list" : "theme";
    const char *const names[] = {"shot", "shot", "hum", "line", "brief", "theme", list};
    static const char *const buses[] = {"effects", "sound", "music", "master"};
    tocsin_emitter *emitter = &game->emitters[dice(COUNT(game->emitters))];
    tocsin_sound *sound = &game->sounds[dice(COUNT(game->sounds))];
    const tocsin_target targets[] = {tocsin_on_sound(*sound), tocsin_on_sound(*sound), tocsin_on_sound(game->music),
                                     tocsin_on_emitter(*emitter), tocsin_on_bus(buses[dice(4)])};
    const tocsin_target target = targets[dice(COUNT(targets))];
    const int64_t frame = dice(2) ? TOCSIN_NOW : rig.frame + dice(3000);
    const float seconds = dice(2) ? 0 : fraction() / 10;
    const int kind = dice(21);
    if (kind < 5) {
        game->play.emitter = dice(2) ? *emitter : (tocsin_emitter){0};
        game->play.frame = frame;
        *sound = tocsin_play(rig.engine, names[dice(COUNT(names))], &game->play);
    } else if (kind < 7) {
        call_music(game, list, sound);
    } else if (kind == 7) {
        tocsin_stop(rig.engine, target, seconds, frame);
    } else if (kind < 10) {
        tocsin_set_paused(rig.engine, target, !dice(4), frame);
    } else if (kind == 10 && !(game->keeps_faders && target.kind == TOCSIN_TARGET_BUS)) {
        tocsin_set_gain(rig.engine, target, 2 * fraction(), seconds, frame);
    } else if (kind == 11 && how->resamples) {
        tocsin_set_pitch(rig.engine, target, 0.5F + fraction(), seconds, frame);
    } else if (kind == 12) {
        tocsin_seek(rig.engine, target, dice(60) / 100.0, frame);
    } else if (kind == 13 && how->resamples) {
        const tocsin_vec3 velocity = point(), line[] = {velocity, {0, 1, 0}, {-velocity.z, 0, velocity.x}};
        tocsin_emitter_set_velocity(rig.engine, *emitter, velocity);
        tocsin_emitter_set_line(rig.engine, *emitter, line, velocity.x > 0 ? COUNT(line) : 0);
    } else if (kind == 14 && !dice(3)) {
        tocsin_emitter_destroy(rig.engine, *emitter);
        *emitter = tocsin_emitter_create(rig.engine, point());
    } else if (kind == 15 && !dice(3)) {
        rig_reload(game->xml);
    } else if (kind >= 18) {
        call_live(game, target, *emitter, sound);
    } else if (how->resamples) {
        tocsin_emitter_move(rig.engine, *emitter, point());
    }
}

void random_begin(world *game, script how) {
    *game = (world){.how = how, .play = tocsin_play_defaults()};
    const char *other = how.resamples ? "slow" : "inverse";
    snprintf(game->xml, sizeof game->xml, definitions, how.resamples ? "0.7..1.4" : "1", other, other);
    snprintf(game->properties, sizeof game->properties, "stream=%s", how.stream);
    game->play.properties = game->properties;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = RANDOM_GAME_VOICES;
    desc.seed = state_of_dice = how.seed;
    desc.threads = how.threads;
    rig_open_recording(desc, game->xml, how.recording);
    rig.block_frames = how.block_frames;
    for (size_t i = 0; i < COUNT(game->emitters); i++)
        game->emitters[i] = tocsin_emitter_create(rig.engine, point());
}

uint64_t seeds(uint64_t usual) {
    const char *text = getenv("TOCSIN_SEEDS");
    return text ? strtoull(text, NULL, 10) : usual;
}

int write_random_files(void **state) {
    (void)state;
    rig_write("slow.wav", 22050, 11025, rig_noise);
    return 0;
}
