#include "fuzz/calls.h"

#include "support/rig.h"

#include <float.h>

#define PICK(...) pick(game, (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

void call_write_noise(uint8_t *data, size_t bytes, uint64_t seed) {
    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)lround(rig_noise((int64_t)(seed << 24 | i)) * 32768);
}

uint8_t call_byte(caller *game) {
    return game->next < game->end ? *game->next++ : 0;
}

static const char *pick(caller *game, const char *const *texts, size_t count) {
    return texts[call_byte(game) % count];
}

/* From 0 to `most`, or now and then absurd. */
static float number(caller *game, float most) {
    static const float absurd[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e-42F,
                                   -1,  1e9F,     1e5F,      -0.0F,   3e19F,    1e-20F};
    const size_t byte = call_byte(game);
    return byte < 240 || game->is_tame ? most * (float)(byte % 17) / 16 : absurd[byte % COUNT(absurd)];
}

static int64_t frame(caller *game) {
    static const int64_t absurd[] = {INT64_MAX, INT64_MIN, INT64_MAX - 100, -2, (int64_t)1 << 62, (int64_t)1 << 40, 0};
    const int64_t byte = call_byte(game);
    if (byte >= 240 && !game->is_tame)
        return absurd[byte % (int64_t)COUNT(absurd)];
    return byte < 128 ? TOCSIN_NOW : tocsin_get_clock(game->engine).earliest_frame + (byte - 150) * 13;
}

static tocsin_vec3 vector(caller *game) {
    const float x = number(game, 16) - 8, y = number(game, 4), z = number(game, 16) - 8;
    return (tocsin_vec3){x, y, z};
}

static tocsin_sound *sound(caller *game) {
    return &game->sounds[call_byte(game) % COUNT(game->sounds)];
}

static tocsin_emitter *emitter(caller *game) {
    return &game->emitters[call_byte(game) % COUNT(game->emitters)];
}

static const char *group(caller *game) {
    return PICK("step", "forest", "yes", "theme", "band", "campaign", "a.wav", "track1", "extra", "lost", "");
}

static const char *bus(caller *game) {
    return PICK("effects", "sound", "music", "master", "voices", "hall", "extra", "lost");
}

static const char *conditions(caller *game) {
    return PICK("", "surface=grass", "surface= time=day", "language=pt", "surface=mud time=night", "=");
}

static tocsin_target target(caller *game) {
    switch (call_byte(game) % 6) {
    case 0:
        return tocsin_on_bus(bus(game));
    case 1:
        return tocsin_on_emitter(*emitter(game));
    case 2:
        return tocsin_on_layer(*sound(game), "wind");
    default:
        return tocsin_on_sound(*sound(game));
    }
}

static tocsin_play_desc play_desc(caller *game) {
    static tocsin_vec3 position;
    tocsin_play_desc desc = tocsin_play_defaults();
    const uint8_t given = call_byte(game);
    if (given & 1)
        desc.emitter = *emitter(game);
    if (given & 2) {
        position = vector(game);
        desc.position = &position;
    }
    if (given & 4)
        desc.gain = number(game, 2);
    if (given & 8)
        desc.pitch = number(game, 4);
    if (given & 16)
        desc.frame = frame(game);
    if (given & 32)
        desc.offset_seconds = number(game, 0.08F);
    if (given & 64)
        desc.conditions = conditions(game);
    if (given & 128)
        desc.properties =
            PICK("looping=yes", "stream=yes", "looping=yes stream=yes pitch=16", "bus=extra", "class=order",
                 "limit=1 when_full=queue", "limit=2 when_full=drop", "class=narration fade_out=0.01",
                 "looping=yes loop_start=7f loop_end=8f", "delay=0.01 fade_in=0.01 priority=90",
                 "pitch=0.0625 low_pass=500", "every=0.01", "trim_start=9", "gain=", "send=hall:1");
    return desc;
}

static tocsin_when when(caller *game) {
    tocsin_when point = {.sync = (tocsin_sync)(call_byte(game) % 5)};
    point.cue = PICK(NULL, "chorus", "2", "lost");
    point.lead_seconds = number(game, 0.05F);
    return point;
}

static void play(caller *game) {
    const tocsin_play_desc desc = play_desc(game);
    const char *name = group(game);
    tocsin_sound *kept = sound(game);
    *kept = tocsin_play(game->engine, name, &desc);
}

static void act(caller *game) {
    const tocsin_play_desc desc = play_desc(game);
    const char *actor = PICK("ox", "beast", "lost"), *action = PICK("walk", "select", "call", "lost");
    tocsin_sound *kept = sound(game);
    *kept = tocsin_play_action(game->engine, actor, action, &desc);
}

static void control(caller *game) {
    const tocsin_target on = target(game);
    const int64_t at = frame(game);
    const float value = number(game, 2), seconds = number(game, 0.04F);
    const uint8_t kind = call_byte(game) % 6;
    if (kind == 0)
        tocsin_stop(game->engine, on, seconds, at);
    else if (kind == 1)
        tocsin_set_gain(game->engine, on, value, seconds, at);
    else if (kind == 2)
        tocsin_set_pitch(game->engine, on, value, seconds, at);
    else if (kind == 3)
        tocsin_seek(game->engine, on, value / 16, at);
    else
        tocsin_set_paused(game->engine, on, kind == 4, at);
}

static void change_emitter(caller *game) {
    tocsin_emitter *its = emitter(game);
    const tocsin_vec3 value = vector(game);
    const uint8_t kind = call_byte(game) % 6;
    if (kind <= 1)
        tocsin_emitter_destroy(game->engine, *its);
    if (kind == 1 || !its->id)
        *its = tocsin_emitter_create(game->engine, value);
    else if (kind == 2)
        tocsin_emitter_move(game->engine, *its, value);
    else if (kind == 3)
        tocsin_emitter_set_velocity(game->engine, *its, value);
    else if (kind == 4)
        tocsin_emitter_set_direction(game->engine, *its, value);
    else
        tocsin_emitter_set_conditions(game->engine, *its, conditions(game));
}

static void change_listener(caller *game) {
    tocsin_listener listener = tocsin_listener_defaults();
    tocsin_vec3 *const vectors[] = {&listener.position, &listener.velocity, &listener.forward, &listener.up};
    float *const numbers[] = {&listener.speed_of_sound, &listener.doppler_factor, &listener.view.edge_gain,
                              &listener.view.earshot,   &listener.view.pan_width, &listener.view.height};
    const uint8_t kind = call_byte(game);
    if (kind & 1)
        listener.view.width = listener.view.height = number(game, 32);
    *vectors[kind / 2 % COUNT(vectors)] = vector(game);
    *numbers[kind / 8 % COUNT(numbers)] = number(game, 2);
    tocsin_set_listener(game->engine, call_byte(game) % 5, kind > 230 ? NULL : &listener);
}

static void change_music(caller *game) {
    const tocsin_play_desc desc = play_desc(game);
    const tocsin_when point = when(game);
    const char *name = group(game);
    const tocsin_sound music = *sound(game);
    tocsin_sound *kept = sound(game);
    const float seconds = number(game, 0.04F);
    const tocsin_place place = {number(game, 1200), frame(game) / 500, 1};
    const uint8_t kind = call_byte(game) % 6;
    if (kind <= 1)
        tocsin_mix_in(game->engine, name, music, &(tocsin_mix_in_desc){desc, point, kind ? &place : NULL}, kept, NULL);
    else if (kind == 2)
        tocsin_stop_when(game->engine, music, point, seconds);
    else
        tocsin_play_music(game->engine, kind == 3 ? NULL : name,
                          &(tocsin_music_desc){desc, point, seconds, kind == 4 ? "step" : NULL}, kept);
}

static void use_stream(caller *game) {
    tocsin_sound *its = sound(game);
    const uint8_t kind = call_byte(game);
    if (kind < 64) {
        static const uint32_t rates_hz[] = {22050, 48000, 8000, 192000, 1, 0, UINT32_MAX};
        tocsin_stream_desc desc = {play_desc(game), rates_hz[kind % COUNT(rates_hz)], kind / 7, 0};
        desc.queue_seconds = number(game, 0.1F);
        tocsin_stream_open(game->engine, &desc, its);
    } else if (kind < 230) {
        float samples[256 * 8];
        const float level = number(game, 1);
        for (size_t i = 0; i < COUNT(samples); i++)
            samples[i] = i % 3 ? level : -level;
        tocsin_stream_push(game->engine, *its, samples, kind);
    } else {
        tocsin_stream_finish(game->engine, *its);
    }
}

static void halve(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user;
    for (uint32_t channel = 0; channel < channels; channel++)
        for (size_t i = 0; i < frames; i++)
            planes[channel][i] /= 2;
}

static void change_mix(caller *game) {
    static const tocsin_effect_callbacks effect = {sizeof effect, .process = halve};
    const uint8_t kind = call_byte(game), detail = kind / 8;
    const float value = number(game, 1);
    if (kind % 8 == 0)
        tocsin_set_parameter(game->engine, *emitter(game), detail % 2 ? "speed" : "occlusion", value);
    else if (kind % 8 == 1)
        tocsin_set_snapshot(game->engine, "pause", value);
    else if (kind % 8 == 2)
        tocsin_set_effect(game->engine, detail % 2 ? "hall" : "voices", detail % 2 ? "room" : "delay",
                          PICK("wet=4", "preset=cave", "time=0.3 feedback=0.95", "dry=1 wet=0", "lost=1"));
    else if (kind % 8 == 3)
        tocsin_set_own_effect(game->engine, bus(game), "halve", detail % 2 ? &effect : NULL);
    else if (kind % 8 == 4)
        tocsin_set_night_mode(game->engine, detail % 2);
    else if (kind % 8 == 5) /* not headphones, whose HRTF takes half a second to read */
        tocsin_set_output(game->engine, (tocsin_output)(detail % 4), NULL);
    else if (kind % 8 == 6)
        tocsin_set_language(game->engine, PICK("pt-BR en", "en", ""), detail % 2 ? "en" : NULL);
    else
        tocsin_set_conditions(game->engine, conditions(game));
}

static void change_sources(caller *game) {
    const uint8_t kind = call_byte(game) % 8;
    if (kind == 0) {
        tocsin_unload(game->engine, PICK("extra", "extra", game->source.path));
    } else if (kind <= 2) {
        tocsin_bank *bank = NULL;
        tocsin_bank_load(&tocsin_get_desc(game->engine)->context, tocsin_get_bank(game->engine), &game->source, &bank);
        if (bank)
            tocsin_set_bank(game->engine, bank);
        tocsin_bank_release(bank);
    } else if (kind == 3) {
        tocsin_preload(game->engine, group(game));
    } else {
        tocsin_define(
            game->engine, "extra",
            PICK("<bus name='extra' send='hall:1'><delay/></bus><group name='extra' bus='extra'><file>b</file></group>",
                 "<bus name='extra' parent='music'/><bus name='voices' parent='extra'/><bus name='hall'/>",
                 "<group name='forest' pitch='2' looping='yes'><file>a</file></group><channel name='orders'/>",
                 "<group name='campaign'><layer play='forest'/><layer play='theme'/></group>",
                 "<playlist name='theme'><file>track*</file></playlist><animation name='cart'/>",
                 "<group name='step' stop_sound='step' start_sound='yes'><file>a</file></group>", "<group"));
    }
}

static void run_strategy(caller *game) {
    if (!game->strategy)
        return;
    const tocsin_unit unit = {"ox", call_byte(game) % 3U};
    tocsin_entity entity = {.id = unit.player, .actor = "ox"};
    entity.animation = tocsin_animator_find(tocsin_strategy_animator(game->strategy), PICK("cart", "walk", "lost"));
    entity.fraction = number(game, 2);
    entity.position = vector(game);
    entity.emitter = *emitter(game);
    entity.frame = (uint32_t)frame(game);
    const uint8_t kind = call_byte(game);
    entity.by_fraction = kind & 8;
    entity.created = kind & 16;
    entity.facing = kind;
    if (kind % 4 == 0)
        tocsin_strategy_select(game->strategy, &unit, 1);
    else if (kind % 4 == 1)
        tocsin_strategy_blow(
            game->strategy,
            &(tocsin_blow){{"beast", 2}, unit, entity.position.x, entity.position.z, entity.fraction * 20, true});
    else if (kind % 4 == 2)
        tocsin_strategy_narrate(game->strategy, group(game), unit.player);
    else
        tocsin_strategy_music(game->strategy, kind & 4 ? "menu" : NULL, NULL);
    tocsin_strategy_update(game->strategy, &entity, 1);
}

static void ask(caller *game) {
    const tocsin_sound its = *sound(game);
    tocsin_position position;
    tocsin_stream_status status;
    if (tocsin_get_position(game->engine, its, &position) && (!isfinite(position.frame) || !position.file))
        abort();
    if (tocsin_stream_get_status(game->engine, its, &status) && (status.queued_frames < 0 || status.free_frames < 0))
        abort();
    if (!isfinite(tocsin_get_shake(game->engine, call_byte(game) % 5).yaw_degrees))
        abort();
    tocsin_in_earshot(game->engine, vector(game));
    tocsin_set_shake_scale(game->engine, number(game, 2));
    tocsin_set_latency(game->engine, call_byte(game));
}

void call_once(caller *game) {
    static void (*const calls[])(caller *) = {play,         play,           play,
                                              act,          control,        control,
                                              control,      change_emitter, change_listener,
                                              change_music, change_music,   use_stream,
                                              change_mix,   change_sources, run_strategy,
                                              ask};
    calls[call_byte(game) % COUNT(calls)](game);
}
